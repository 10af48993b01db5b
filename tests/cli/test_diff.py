import pytest

from support.command import movebook

GAME = """
    sheet character:
      wits: number -1..3
      strain: number 0..5
    let cost = 1
    die fancy: 1, 2
    default roll basic(bonus):
      total 2d6 + bonus
      band miss 6-
      band hit 7+
    list prices:
      - [tire] You tire.
        add cost to strain
    move "Guess":
      roll + wits
    move "Force":
      ask might: number
      roll + might
      on miss: choose 1 from prices
    move "Barge":
      play "Force" with might = 1
    move "Flip":
      roll 1 fancy die
      on 1: > Heads.
      on 2: > Tails.
"""


@pytest.fixture
def diff(write):
    write(GAME, "game.rules")

    def run(house_rule, more=""):
        write(f'extends "game.rules"\n{house_rule}\n', "house.rules")
        return movebook(f"diff game.rules house.rules {more}")

    return run


def squeezed(text):
    return [" ".join(line.split()) for line in text.split("\n")]


@pytest.mark.parametrize(
    ("house_rule", "moves"),
    [
        ("amend roll basic:\n  replace total 2d8 + bonus", ["Guess", "Force", "Barge"]),
        ('rule "Edge" before roll basic in "Guess": add 1 to bonus', ["Guess"]),
        ("set cost to 2", ["Force", "Barge"]),
        ("amend list prices:\n  add option:\n    - [pay] You pay.", ["Force", "Barge"]),
        ("replace die fancy: 1, 2, 2", ["Flip"]),
        ("amend sheet character:\n  replace strain: number 0..9", ["Force", "Barge"]),
        ('rule "Spent" whenever strain reaches 5: set strain to 0', ["Force", "Barge"]),
        ("amend sheet character:\n  luck: number", []),
    ],
)
def test_a_change_reaches_moves_through_what_they_share(diff, house_rule, moves):
    assert [entry["move"] for entry in diff(house_rule, "--format json").json["moves"]] == moves


def test_moves_added_removed_and_changed_are_shown_as_rule_text(diff):
    lines = squeezed(diff('remove move "Flip"\nmove "Nap":\n  > Zzz.\namend move "Guess":\n  on hit: > Aha.').out)
    assert {'Removed: move "Flip"', "- roll 1 fancy die", 'Added: move "Nap"', "+ > Zzz."} <= set(lines)
    assert lines[:5] == ['Changed: move "Guess"', 'move "Guess":', "roll + wits", "+ on hit:", "+ > Aha."]


def test_with_no_inputs_it_picks_some_and_says_which(diff):
    lines = squeezed(diff('rule "Edge" before roll basic: add 1 to bonus').out)
    assert {"Guess --set wits=-1..3", "Force might=-1..3", "wits=0 41.7% → 27.8% 58.3% → 72.2%"} <= set(lines)


def test_a_change_to_a_cost_shows_in_the_field(diff):
    assert "mean strain 0.28 → 0.56" in squeezed(diff("set cost to 2", "might=1").out)


def test_a_move_that_needs_an_answer_not_given_has_no_odds(diff):
    lines = squeezed(diff('rule "Edge" before roll basic: add 1 to bonus', "--set wits=1").out)
    assert lines[lines.index("Force") + 1] == ("No odds. It needs an answer: add might=VALUE.")
    assert "hit 72.2% → 83.3%" in lines


def test_a_new_question_is_answered_for_the_side_that_asks_it(diff):
    text = diff('rule "Aid" before roll basic in "Guess":\n  ask aid: number\n  add aid to bonus').out
    assert {"Guess aid=1 --set wits=-1..3", "`aid` is a new question."} <= set(squeezed(text))


def test_comments_and_layout_are_no_change(write):
    write(GAME, "game.rules")
    write(GAME.replace("let cost = 1", "# A note.\n    let   cost=1"), "copy.rules")
    assert movebook("diff game.rules copy.rules").out == "These two have the same rules.\n"


def test_rules_in_another_order_are_a_change(write):
    rules = ['    rule "More" after cost: add 1 to cost\n', '    rule "Double" after cost: set cost to cost * 2\n']
    write(GAME + "".join(rules), "one.rules")
    write(GAME + "".join(reversed(rules)), "two.rules")
    text = movebook("diff one.rules two.rules might=1").out
    assert "different order" in text and "1.11 → 0.83" in text


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("migt=1", "Did you mean `might`"),
        ("wits=1", "--set wits"),
        ("--set wit=1", "`wits`"),
        ("might=lots", "must be a whole number"),
    ],
)
def test_mistakes_are_explained(diff, more, message):
    ran = diff("set cost to 2", more)
    assert ran.code == 2 and message in ran.err
