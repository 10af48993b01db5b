"""How changes and kept rolls read."""

from support.command import movebook


def test_what_an_entry_starts_with_shares_its_line(write):
    rules = """
        sheet hero:
          bag: many thing
        sheet thing:
          weight: number
          worth: number
        move "Loot":
          add "idol" to bag with weight = 2, worth = 9 as found
          add 1 to found.worth
    """
    lines = movebook(["run", write(rules), "loot"]).out.splitlines()
    assert lines[1:] == ["  You gain the thing idol (weight 2, worth 10)"]


def test_keeping_the_roll_that_counts_already_says_nothing(write):
    rules = """
        move "Try":
          roll 1d6
          keep
          roll 1d6
          keep
    """
    out = movebook(["run", write(rules), "try", "--dice", "2,5"]).out
    assert [line.strip() for line in out.splitlines() if "counts" in line] == ["What counts: 5"]


def test_a_term_does_not_repeat_who_rolls(write):
    rules = """
        sheet hero:
          nerve: number = 1
        let grit = nerve + 1
        move "Try":
          ask friend: hero
          roll 1d6 + grit of friend as friend
    """
    assert "Ash rolls 1d6, grit +2" in movebook(["run", write(rules), "try", "friend=Ash", "--dice", "2"]).out
