"""How each line of a rule is told."""

import json
import re
import textwrap
from dataclasses import asdict

import pytest

from movebook.interpreter.load.program import load_program
from movebook.interpreter.views.handout.page import lay_out
from support.command import movebook


def told(handout, body, rest="", flags="", house=""):
    """The card for a move with this body, on one line."""
    page = handout(f'{rest}\nmove "Trial":\n{textwrap.indent(body, "  ")}\n', house, flags)
    card = re.split(r"\n#", page.split("### Trial")[1])[0]
    return " ".join(card.replace("**", "").replace("\\", "").split())


def test_a_whole_page(handout, snapshot):
    assert handout() == snapshot


@pytest.mark.parametrize(
    ("prose", "picks", "card"),
    [
        ("You do it, but choose one:", "choose 1", "You do it, but choose one: - Left"),
        ("Then choose up to 2.", "choose up to 2", "Then choose up to 2. - Left"),
        ("You do it, but choose one:", "choose 2", "but choose one: Choose 2: - Left"),
        ("You do it, but choose one:", "gm chooses 1", "but choose one: The GM chooses 1: - Left"),
    ],
)
def test_a_list_is_not_announced_twice(handout, prose, picks, card):
    assert card in told(handout, f"> {prose}\n{picks}:\n  - Left\n  - Right\n  - Back")


def test_a_page_is_plain_data(handout):
    handout()
    data = json.loads(json.dumps(asdict(lay_out(load_program("game.rules")))))
    (move,) = data["sections"]["Moves"]
    assert [item["kind"] for item in move["items"]] == ["trigger", "question", "roll", "band"]
    (picks,) = move["items"][-1]["children"]
    (mark,) = picks["children"][1]["children"]
    assert (mark["kind"], "".join(piece["text"] for piece in mark["text"])) == ("effect", "−2 coins")


@pytest.mark.parametrize(
    ("body", "card"),
    [
        ("when you wait\nroll - 1", "When you wait, roll 2d6 − 1."),
        ("roll + (1 if armed else 0)", "Roll 2d6 + (1 if armed, otherwise 0)."),
        ("roll + 1 if armed else 0", "Roll 2d6 (+1 if armed, otherwise 0)."),
        ("roll basic(2) without hit", "Make the basic roll (bonus: 2), with no hit."),
        ("add 2 to coins\nsubtract 3 from strain", "[+2 coins] [−3 strain]"),
        ("add -2 to coins\nsubtract -3 from strain", "[−2 coins] [+3 strain]"),
        ("add toll to coins", "[+2 coins]"),
        ("let tip = nerve\nadd tip to coins", "[tip = nerve] [add tip to coins]"),
        ("ask foe: character\nsubtract 2 from foe.strain", "Which character is the foe? [foe: strain −2]"),
        ("add (nerve + 1) * 2 to strain", "[add (nerve + 1) × 2 to strain]"),
        ("add coins / 2 to strain", "[add (coins ÷ 2, rounded down) to strain]"),
        ("set strain to max(nerve - 1, 1)", "[set strain to the higher of (nerve − 1) and 1]"),
        ("set armed to no\nclear coins\nlower nerve", "[armed → no] [reset coins] [lower nerve by 1]"),
        ("set strain to coins", "[set strain to coins]"),
        ("spend 2 from coins", "[spend 2 coins]"),
        ("add 1 to coins\nsubtract 1 from coins\nspend 1 from coins", "[coins +1] [coins −1] [spend 1 from coins]"),
        ("choose 1:\n  - [a, cost 1 coins, cost 1 strain] A", "Choose 1: - A (costs 1 from coins; costs 1 strain)"),
        ('add "cut" to wounds with depth = 2', "[add “cut” to wounds (depth: 2)]"),
        ("if not armed and coins < 1: add 1 to strain", "[if not armed and coins < 1: +1 strain]"),
        ("if armed or coins is 0 and nerve >= 1: stop", "[if armed or (coins = 0 and nerve ≥ 1): the move ends]"),
        ("if not coins > 1: stop", "[if not (coins > 1): the move ends]"),
        ("if armed: > Fight.\nelse: > Run.", "If armed: Fight. Otherwise: Run."),
        ('ask a: yes/no "Do you hide?"\nif not a: add 1 to strain', "Do you hide? [if not: +1 strain]"),
        ('ask gm for a: number 1..3 "How far?"\nadd a to coins', "How far? (*a*; ask the GM; 1 to 3) [add a to coins]"),
        ("refuse if coins < 2: > Too poor.\n> Done.", "Not allowed if coins < 2: Too poor. Done."),
        ("> It costs {toll}, and {strain} more.", "It costs 2, and *strain* more."),
        (
            "roll + 0\non a hit: > A.\non miss, 12+: > B.",
            "Roll 2d6 + 0. On a hit (7+): A. On miss (6 or less) or 12+: B.",
        ),
        ('ask a: number "How many?"\nchoose a:\n  - A\n  - B', "How many? Choose that many: - A - B"),
        ("choose nerve:\n  - A\n  - B", "Choose as many as *nerve*: - A - B"),
        ('ask a: number "Your bonus?"\nroll + a', "Your bonus? Roll 2d6 + that."),
        (
            "roll + nerve - 1\non hit: > A.\nclear coins",
            "Roll 2d6 + nerve − 1. On hit (7+): A. In any case: [reset coins]",
        ),
        ("gm chooses up to 2:\n  - A\n  - B", "The GM chooses up to 2: - A - B"),
        (
            "spend coins:\n  - [a, cost 2, repeat, if armed] Ale.",
            "Spend coins on these, at 1 each unless marked: - Ale. (only if armed; costs 2; repeatable)",
        ),
        (
            "choose up to 1:\n  - [a] Duck.\nif not picked(a): stop",
            "Choose up to 1: - Duck. [if “Duck” is not picked: the move ends]",
        ),
        ('play "Stand Firm" with foe = you', "[go to Stand Firm (foe: you)]"),
        ("do wear(you, 3)", "[+3 strain]"),
        ("do wear(you, 1d6)", "[see wear (who: you; amount: 1d6)]"),
    ],
)
def test_plain_lines(handout, body, card):
    assert told(handout, body) == card


@pytest.mark.parametrize(
    ("body", "card"),
    [
        ("add count(3d6 where it > 4) to coins", "`add count(3d6 where it > 4) to coins`"),
        ("if count(3d6 where it > 4) >= 2: > Luck.", "If `count(3d6 where it > 4) >= 2`: Luck."),
        ("let big_ones = 3d6 where it > 4", "`let big ones = 3d6 where it > 4`"),
        ("let a = 3d6\nreroll a where it is 1", "[a = 3d6] `reroll a where it is 1`"),
    ],
)
def test_any_other_line_is_its_own_text(handout, body, card):
    assert told(handout, body) == card


def test_prose_never_stands_in_for_an_effect(handout):
    assert told(handout, "> Take 2 coins.\nadd 2 to coins") == "Take 2 coins. [+2 coins]"


def test_a_setting_that_a_rule_adjusts_is_not_given_as_a_number(handout):
    assert told(handout, "add toll to coins", 'rule "Dear" after toll: add 1 to toll') == "[add toll to coins]"


def test_a_number_added_to_a_list_is_not_a_sum(handout):
    assert told(handout, "add 2 to omens", "amend sheet character:\n  omens: many number") == "[add 2 to omens]"


def test_a_line_after_a_list_is_not_one_of_its_options(handout):
    page = handout('move "Trial":\n  if armed:\n    choose 1:\n      - Left.\n      - Right.\n    stop\n')
    assert "If armed:\n\n- Choose 1:\n  - Left.\n  - Right.\n- [the move ends]" in page


def test_in_a_rule_about_another_sheet_you_is_that_sheet(handout):
    page = handout('rule "Deep" whenever wound.depth reaches 3: > {you} festers.\n')
    assert "When any wound's depth reaches 3: *the wound* festers." in page


def test_procedures_that_call_each_other_are_each_told(handout):
    rest = "procedure ping:\n  add 1 to coins\n  if coins < 3: do pong()\n"
    rest += "procedure pong:\n  add 1 to strain\n  do ping()\n"
    page = handout(f'{rest}move "Trial":\n  do ping()\n')
    assert "[coins +1]" in page
    assert "[+1 strain]" in page


def test_a_long_chain_of_procedures_is_told_to_its_end(handout):
    chain = "".join(f"procedure p{n}:\n  do p{n + 1}()\n  do p{n + 1}()\n" for n in range(14))
    assert "The far end." in handout(f'{chain}procedure p14:\n  > The far end.\nmove "Trial":\n  do p0()\n')


def test_one_of_a_named_set_lists_its_words(handout):
    card = told(handout, 'ask manner: one of mood "How are you?"', "words mood: calm, on_edge")
    assert card == "How are you? (calm or on edge)"


def test_a_comment_rewords_or_hides_a_line(handout):
    body = "# handout: Pay up,\n# handout: twice.\nsubtract 2 from coins\nadd 1 to strain  # handout: hide\n> Done."
    assert told(handout, body) == "Pay up, twice. Done."
    assert told(handout, body, flags="--full") == "[−2 coins] [+1 strain] Done."


def test_a_comment_on_a_branch_or_a_band_leaves_the_others(handout):
    assert (
        told(handout, "if armed: stop  # handout: Armed, you stop.\nelse: > Go.") == "Armed, you stop. Otherwise: Go."
    )
    assert told(handout, "roll + 1\n# handout: Win.\non hit: stop") == "Roll 2d6 + 1. On hit (7+): Win."


def test_a_procedures_comment_is_said_at_each_call(handout):
    rest = "# handout: {who} pays {price}, and the {toll} {coin toll}\nprocedure pay(who, price):\n  stop"
    assert told(handout, "do pay(you, 3)", rest) == "[you pays 3, and the 2 {coin toll}]"


def test_prose_only_keeps_the_words_and_their_structure(handout):
    body = (
        "# handout: prose only\nchoose 1:\n  - Take 2 coins.\n    add 2 to coins\n  - Wait.\n    if armed: stop\nstop"
    )
    assert told(handout, body) == "Choose 1: - Take 2 coins. - Wait. [the move ends]"


PAY = "procedure pay:\n  do count_out()\nprocedure count_out:\n  subtract toll from coins"


@pytest.mark.parametrize(
    ("line", "house"),
    [
        ("do pay()", "set toll to 3"),
        ("do pay()", "replace procedure count_out:\n  add 1 to coins"),
        ("roll + 1", "amend roll basic:\n  replace let thrown = 3d6"),
        ("add tip to coins", 'amend move "Trial":\n  replace let tip = 2'),
        ("add worth to coins", "amend sheet character:\n  replace let worth = 2"),
        ("choose 1:\n  - [a] A.\n  - [b] B.", 'amend move "Trial":\n  remove option a'),
        ("choose 1:\n  - [a] A.\n  - [b] B.", 'amend move "Trial":\n  add option:\n    - C.'),
    ],
)
@pytest.mark.parametrize("hint", ["As it was.", "hide"])
def test_a_comment_stops_counting_once_a_later_file_changes_what_it_describes(handout, line, house, hint):
    rest = f"{PAY}\namend sheet character:\n  let worth = 1"
    body = f"let tip = 1\n# handout: {hint}\n{line}"
    assert told(handout, body, rest) == "[tip = 1]" + " As it was." * (hint != "hide")
    assert told(handout, body, rest, house=house) == told(handout, body, rest, "--full", house)


@pytest.mark.parametrize("house", ['amend move "Trial":\n  > More.', "set toll to 3"])
def test_a_comment_outlasts_a_change_to_something_else(handout, house):
    assert "Rest." in told(handout, "# handout: Rest.\nsubtract 1 from strain", house=house)


def test_a_comment_outlasts_a_change_to_what_it_names_in_braces(handout):
    assert told(handout, "# handout: Pay {toll}.\ndo pay()", PAY, house="set toll to 3") == "Pay ◆ 3."


def test_a_later_file_may_describe_what_an_earlier_one_changed(write):
    write('let toll = 1\nmove "A": > {toll}', "game.rules")
    write('extends "game.rules"\nset toll to 2', "dear.rules")
    rules = write('extends "dear.rules"\n# handout: Pay 2.\nmove "B": > {toll}!')
    assert "Pay 2." in movebook(["handout", rules]).out


def test_a_comment_on_a_setting_describes_the_question(handout):
    game = '# handout: Usually dark.\nask dark: yes/no = yes\nmove "Trial":\n  if dark: stop\n'
    page = handout(game, "# handout: Usually light.\nset dark to no")
    assert ("Usually light." in page, "Usually dark." in page) == (True, False)


def test_a_comment_over_an_amendment_describes_the_whole(handout):
    house = '# handout: Rest, and be paid.\namend move "Trial":\n\n  # More.\n  add 1 to coins'
    assert told(handout, "subtract 1 from strain", house=house) == "◆ *changed by Ours* Rest, and be paid."


def test_a_shared_refusal_counts_the_moves_whose_comment_stands_for_it(handout):
    moves = "".join(f'move "M{number}":\n  refuse if armed: > Disarm.\n  > Go.\n' for number in range(4))
    assert "(in every move but Stand Firm)" in handout(f"# handout: Just go.\n{moves}")


def test_what_a_later_file_of_the_same_game_declares_is_no_change(write):
    write('ruleset "G"\nlet toll = 1\nmove "A":\n  # handout: Pay.\n  do pay()', "game/ruleset.rules")
    write("procedure pay: > Paid.", "game/more.rules")
    assert "Pay." in movebook(["handout", write('extends "game"\nset toll to 2')]).out


def test_a_refusal_that_opens_many_moves_is_told_once(handout):
    page = handout("".join(f'move "M{number}":\n  refuse if armed: > Disarm.\n  > Go.\n' for number in range(4)))
    assert page.count("Disarm.") == 1
    assert "Not allowed if armed: Disarm. (in every move but Stand Firm)" in page


def test_prose_only_never_speaks_for_a_line_that_a_house_rule_adds(handout):
    game = '# handout: prose only\nmove "Trial":\n  play "Stand Firm" with foe = you\n'
    page = handout(game, 'amend move "Trial":\n  play "Stand Firm" with foe = you\n  add 1 to coins')
    assert "[go to Stand Firm] ◆ [go to Stand Firm (foe: you)] ◆ [coins +1]" in page


def test_prose_only_shows_just_the_lines_that_were_changed(handout):
    body = "# handout: prose only\nif armed:\n  > Pay 2.\n  do pay()\n  add 1 to strain"
    assert told(handout, body, PAY, house="set toll to 3") == "If armed: Pay 2. [see pay]"


@pytest.mark.parametrize(
    ("house", "marked"),
    [
        ("set toll to 1", "Pay ◆ 1 coins. (strong hit only) [coins ◆ −1]"),
        ('amend move "Stand Firm":\n  add option:\n    - Run.', "- ◆ Run."),
        ('amend move "Stand Firm":\n  remove option bribe', "### Stand Firm\n\n◆ *changed by Ours*"),
        ("amend roll basic:\n  band triumph 12+", "- ◆ **Triumph** on 12+."),
        ("replace procedure wear(who, amount):\n  add 9 to who.coins", "◆ [foe: coins +9]"),
        ('rule "Calm" before roll basic in "Stand Firm":\n  add 1 to bonus', "◆ See also Calm."),
        ('rule "Mercy" before procedure wear:\n  cancel', "◆ See also Mercy.\n\n## Standing"),
        ('move "Flee":\n  > Gone.', "### Flee\n\n◆ *Ours*"),
        ('amend sheet character:\n  luck: number 0..7 "Second chances"', "◆ **Luck** Second chances (0 to 7)"),
    ],
)
def test_house_rules_are_told_and_marked(handout, house, marked):
    assert marked in handout(house=f"{house}\n")
    assert "◆" not in handout()


def test_charts_are_exact_and_count_house_rules(handout):
    assert "| +0 | 42% | 42% | 17% |" in handout()
    assert "| +0 | 28% | 44% | 28% |" in handout(house='rule "Easy" before roll basic:\n  add 1 to bonus\n')


def test_plain_dice_get_a_chart_of_their_own(handout):
    card = told(handout, "roll 1d4\non 1: > No.\non 2-4: > Yes.")
    assert "| Odds | 1 | 2–4 |" in card
    assert "| 25% | 75% |" in card


def test_a_roll_whose_odds_need_an_impossible_amount_of_work_has_no_chart(handout):
    page = handout("roll vast(size):\n  total 1000d10000\n  band low 5000000-\n  band high 5000001+\n")
    assert "**High** on 5000001+." in page
    assert "| Low |" not in page


def test_show_gives_the_card_and_then_the_rule_text(handout):
    handout(house='amend move "Stand Firm":\n  add option:\n    - [run] Run.')
    card, rule_text = movebook("show ours.rules stand").out.split("\n\n")[:2]
    assert card.splitlines() == [
        "Stand Firm",
        "  When you refuse to back down: Which character is the foe? Roll 2d6 + nerve.",
        "  On a hit (7+), choose 1:",
        "    • You wear ‹foe› down. [foe: strain +2]",
        "    • Pay 2 coins. (strong hit only) [−2 coins]",
        "    • ◆ Run.",
    ]
    assert rule_text.startswith('move "Stand Firm":')
    assert "- [run] Run.  ← Ours" in rule_text


def test_a_group_roll_says_when_a_house_rule_can_skip_it(handout):
    body, house = (
        "everyone rolls basic(1):\n  on 10+: add 1 to coins",
        'amend move "Trial": replace let best = roll basic(2)',
    )
    assert "best roll yet" not in told(handout, body)
    assert "If there is no best roll yet, have everyone make" in told(handout, body, house=house)
