import re
import textwrap

import pytest


def told(handout, body, rest="", flags=""):
    """The entry for a move with this body, on one line."""
    page = handout(f'{rest}\nmove "Trial":\n{textwrap.indent(body, "  ")}\n', flags=flags)
    return " ".join(re.split(r"\n#", page.split("### Trial")[1])[0].replace("**", "").split())


def test_a_whole_page(handout, snapshot):
    assert handout() == snapshot


@pytest.mark.parametrize(
    ("body", "english"),
    [
        ("when you wait\nroll - 1", "When you wait, roll 2d6 − 1."),
        ("add 1 to coins\nsubtract 2 from strain", "Gain 1 coin. Lose 2 strain."),
        ("add nerve + 1 to strain", "Gain strain equal to your nerve + 1."),
        ("add (nerve + 1) * 2 to strain", "Gain strain equal to (your nerve + 1) × 2."),
        ("add max(nerve, 1) to strain", "Gain strain equal to your nerve (at least 1)."),
        ("set strain to 0\nset armed to yes", "Clear your strain. Mark armed."),
        ("if not armed and coins < 1: add 1 to strain", "If you are not armed and you have no coins, gain 1 strain."),
        ("if not (armed and nerve > 1): stop", "If you are not armed or your nerve is at most 1, the move ends there."),
        ("if armed: > Fight.\nelse: > Run.", "If you are armed: Fight. Otherwise: Run."),
        ('ask a: yes/no "Do you hide?"\nif not a: add 1 to strain', "If you do not hide, gain 1 strain."),
        ('ask gm for a: yes/no "Dark?"\nif a: add 1 to strain', "Ask the GM, “Dark?” If so, gain 1 strain."),
        ('ask a: number "How many?"\nadd a to coins', "How many? Gain that many coins."),
        ("refuse if coins < 2: > No.\n> Done.", "You cannot do this if you have less than 2 coins. Done."),
        ("if count(3d6 where it > 4) >= 2: stop", "If at least 2 of 3d6 are more than 4, the move ends there."),
        (
            "spend coins:\n  - [a, cost 2, repeat] Ale",
            "Spend your coins, 1 for 1, on any of these: - Ale. (Costs 2; repeatable.)",
        ),
        ("gm chooses up to 2:\n  - A\n  - B", "The GM chooses up to 2: - A - B"),
        (
            "choose up to 1:\n  - [a] Duck.\nif not picked(a): stop",
            "Choose up to 1: - Duck. If “Duck” was not chosen, the move ends there.",
        ),
        ("for each w in wounds: add 1 to w.depth", "For each of your wounds, add 1 to that w’s depth."),
        ('play "Stand Firm"', "Go to Stand Firm."),
        ("do wear(you, 3)", "Gain 3 strain."),
        (
            "let debt = strain\nclear strain\nadd debt to coins",
            "The debt is your strain. Clear your strain. Gain coins equal to the debt.",
        ),
        (
            "let debt = strain\ndo wear(you, 1)\nadd debt to coins",
            "The debt is your strain. Gain 1 strain. Gain coins equal to the debt.",
        ),
    ],
)
def test_lines_in_plain_english(handout, body, english):
    assert told(handout, body) == english


@pytest.mark.parametrize(
    ("body", "english"),
    [
        ("> You strain {strain}.", "You strain your strain."),
        ("> Take 2 strain.\nadd 2 to strain", "Take 2 strain."),
        ("> Take two strain.\nadd 3 to strain", "Take two strain. Gain 3 strain."),
        ("> The strain shows.\nadd 1 to strain", "The strain shows. Gain 1 strain."),
        ('> It stings.\nadd "cut" to wounds as cut\nset cut.dressed to no', "It stings."),
        ("> It stings.\nask foe: character\nlet spare = nerve * 2", "It stings."),
    ],
)
def test_only_what_the_prose_says_or_no_player_needs_is_left_out(handout, body, english):
    assert told(handout, body) == english


def test_full_leaves_nothing_out(handout):
    body = '> Take 2 strain.\nadd 2 to strain\nadd "cut" to wounds'
    assert told(handout, body, flags="--full") == "Take 2 strain. Gain 2 strain. Add “cut” to your wounds."


def test_procedures_that_call_each_other_are_each_told(handout):
    rest = "procedure ping:\n  add 1 to coins\n  if coins < 3: do pong()\n"
    rest += "procedure pong:\n  add 1 to strain\n  do ping()\n"
    page = handout(f'{rest}move "Trial":\n  do ping()\n')
    assert "ain 1 coin" in page
    assert "ain 1 strain" in page


def test_a_long_chain_of_procedures_is_told_to_its_end(handout):
    chain = "".join(f"procedure p{n}:\n  do p{n + 1}()\n  do p{n + 1}()\n" for n in range(14))
    assert "The far end." in handout(f'{chain}procedure p14:\n  > The far end.\nmove "Trial":\n  do p0()\n')


def test_a_comment_rewords_or_hides_a_line(handout):
    body = "# handout: Pay up,\n# handout: twice.\nsubtract 2 from coins\nadd 1 to strain  # handout: hide\n> Done."
    assert told(handout, body) == "Pay up, twice. Done."
    assert told(handout, body, flags="--full") == "Lose 2 coins. Gain 1 strain. Done."


def test_a_comment_gives_way_to_a_house_rule(handout):
    game = '# handout: Rest a while.\nmove "Rest":\n  subtract 1 from strain\n'
    assert "Rest a while." in handout(game)
    page = handout(game, 'amend move "Rest":\n  add 1 to coins\n')
    assert "Lose 1 strain. ◆ Gain 1 coin." in page
    assert "Rest a while." not in page


@pytest.mark.parametrize(
    ("house", "marked"),
    [
        ("set toll to 1", "Pay ◆ 1 coins."),
        ('amend move "Stand Firm":\n  add option:\n    - Run.', "- ◆ Run."),
        ('amend move "Stand Firm":\n  remove option bribe', "### Stand Firm\n\n◆ *changed by Ours*"),
        ("amend roll basic:\n  band triumph 12+", "- ◆ **Triumph** on 12+."),
        ("replace procedure wear(who, amount):\n  add 9 to who.coins", "◆ Add 9 to the foe’s coins."),
        ('rule "Calm" before roll basic in "Stand Firm":\n  add 1 to bonus', "◆ See also Calm."),
        ('rule "Cut" after roll basic:\n  if miss: add "cut" to wounds as cut', "add “cut” to your wounds."),
        ('move "Flee":\n  > Gone.', "### Flee\n\n◆ *Ours*"),
        ('amend sheet character:\n  luck: number 0..7 "Second chances"', "◆ **Luck** (0 to 7) Second chances."),
    ],
)
def test_house_rules_are_told_and_marked(handout, house, marked):
    assert marked in handout(house=f"{house}\n")
    assert "◆" not in handout()


def test_charts_are_exact_and_count_house_rules(handout):
    assert "| +0 | 42% | 42% | 17% |" in handout()
    assert "| +0 | 28% | 44% | 28% |" in handout(house='rule "Easy" before roll basic:\n  add 1 to bonus\n')


def test_plain_dice_get_a_chart_of_their_own(handout):
    entry = told(handout, "roll 1d4\non 1: > No.\non 2-4: > Yes.")
    assert "| Odds | 1 | 2–4 |" in entry
    assert "| 25% | 75% |" in entry


def test_a_roll_whose_odds_need_an_impossible_amount_of_work_has_no_chart(handout):
    page = handout("roll vast(size):\n  total 1000d10000\n  band low 5000000-\n  band high 5000001+\n")
    assert "**High** on 5000001+." in page
    assert "| Low |" not in page


def test_one_of_a_named_set_lists_its_words(handout):
    entry = told(handout, 'ask manner: one of mood "How are you?"\n> Be {manner}.', "words mood: calm, rattled")
    assert "How are you? Calm or rattled." in entry


def test_the_default_roll_with_a_conditional_bonus_keeps_its_dice(handout):
    assert told(handout, "roll + 1 if armed else 0").startswith("Roll 2d6 + (1 if you are armed).")
