"""How a step is told in the log."""

import pytest

from support.pages import Evening, any_answer

RULES = """
sheet character:
  luck: number = 5
words noise:
  1 "Hardly a ripple"
  3 "A loud mess"
move "Gamble":
  ask stake: number, usually 0 "How much do you stake? Most stake nothing."
  ask noise: noise, usually 1 "How loud are you?"
  ask skill: number, usually 2
  add 1 to luck
  > The cards turn.
  add 2 to luck
  > They turn again.
  subtract 1 from luck
move "Duel":
  ask foe: character "Against whom?"
  roll 1d6
  > They answer.
  play "Parry" as foe
move "Parry":
  roll 1d8
  subtract 1d4 from luck
"""


def test_an_answer_follows_its_question_and_an_untouched_zero_goes_unsaid(homebrew):
    ada = homebrew(RULES).seat("Ada")
    ada.open("Gamble")
    ada.roll()
    answers = [(line["text"], line["answer"]) for line in ada.log[0]["lines"] if line["answer"]]
    assert answers == [("How loud are you?", "Hardly a ripple")]
    assert ada.call("detail", step=ada.log[0]["id"])["lines"][1]["answer"] == "2"
    ada.open("Gamble", stake=40)
    ada.roll()
    assert (ada.log[0]["lines"][0]["text"], ada.log[0]["lines"][0]["answer"]) == ("How much do you stake?", "40")


def test_the_recap_has_results_and_changes_but_no_dice(homebrew):
    evening = homebrew(RULES)
    evening.gm.open("Gamble", "Ada", stake=40)
    evening.gm.roll()
    assert evening.gm.call("recap", whole=False)["text"].splitlines() == [
        "Ada: Gamble",
        "  How loud are you? Hardly a ripple. The cards turn. They turn again.",
        "  Luck 5 → 8; Luck 8 → 7",
    ]


def test_a_number_that_goes_on_moving_one_way_is_told_once(homebrew):
    ada = homebrew(RULES).seat("Ada")
    ada.open("Gamble")
    ada.roll()
    assert [line["text"] for line in ada.log[0]["changes"]] == ["Luck 5 → 8", "Luck 8 → 7"]


def test_later_dice_stay_in_their_place_and_a_change_says_whose_it_is(homebrew):
    evening = homebrew(RULES)
    gm = evening.gm
    gm.open("Duel", "Ada", foe="Bo")
    gm.roll(6)
    gm.answer([7])
    gm.answer([2])
    entry = gm.log[0]
    assert [roll["isInline"] for roll in entry["rolls"]] == [False, True, True]
    told = [line["roll"]["dice"][0]["face"] if line["roll"] else line["text"] for line in entry["lines"]]
    assert told[-4:] == ["They answer.", "Parry (Bo)", 7, 2]
    assert [line["text"] for line in entry["changes"]] == ["Bo's luck 5 → 3"]


def test_dice_that_a_total_must_beat_are_set_apart(write):
    gm = Evening.of("ironsworn", example=False).gm
    gm.call("addSheet", kind="character", name="Ada", values={})
    gm.open("Gather Information", "Ada")
    gm.roll(4)
    gm.answer([3, 9])
    dice = gm.log[0]["rolls"][0]["dice"]
    assert [(die["face"], die["opposes"]) for die in dice] == [(4, False), (3, True), (9, True)]
    terms = gm.call("detail", step=gm.log[0]["id"])["arithmetic"][0]["terms"]
    assert [tuple(term.values()) for term in terms] == [
        ("Action die", "4"), ("Wits", "+1"), ("Total", "5"), ("Challenge", "3, 9"),
    ]  # fmt: skip


def test_the_recap_says_what_a_change_by_hand_did(write):
    evening = Evening.of("city-of-mist")
    evening.table.set("Watchman", {"statuses.bugged.tier": 2, "statuses.bugged.hidden": True})
    evening.settle()
    gm = evening.gm
    assert gm.call("recap", whole=False) == {"steps": [], "text": "", "hasHidden": True}
    gm.call("reveal", toggle=gm.field("Watchman", "Statuses", "bugged")["secrecy"]["toggle"])
    gm.set("Ida", "Clues", to=2)
    assert gm.call("recap", whole=False)["text"] == "Watchman's “bugged” is no longer hidden\nIda's Clues 1 → 2"


def test_the_recap_sets_a_result_beside_its_title_and_names_an_inner_move(write):
    gm = Evening.of("ironsworn").gm
    gm.open("Face Danger", "Sefa", stat="edge")
    gm.roll(2)
    for answer in ([4, 9], "afraid", [6], [1, 2]):
        gm.answer(answer)
    gm.answer(any_answer(gm.question["input"]))
    recap = gm.call("recap", whole=False)
    (step,) = recap["steps"]
    assert (step["result"], step["tone"], recap["hasHidden"]) == ("Weak hit", "mixed", False)
    assert recap["text"].startswith("Sefa: Face Danger — Weak hit\n") and "Endure Stress: Strong hit." in recap["text"]


def test_the_recap_says_who_picked_what_where_two_people_pick(write):
    gm = Evening.of("blades-in-the-dark").gm
    gm.open("Action Roll", "Vex", action="survey")
    gm.roll(2)
    for answer in ("complication", "accept"):
        gm.answer(answer)
    assert "GM: There is a complication. Vex: Accept the complication." in gm.call("recap", whole=False)["text"]


def test_a_word_that_changes_and_comes_back_is_not_among_the_changes(homebrew):
    rules = """
        sheet character:
          mood: one of calm, cross, grim
        move "Sulk":
          ask last: one of calm, grim
          set mood to cross
          > Time passes.
          set mood to last
    """
    ada = homebrew(rules).seat("Ada")
    for last in ("calm", "grim"):
        ada.open("Sulk", last=last)
        ada.roll()
    assert [[each["text"] for each in entry["changes"]] for entry in ada.log] == [["Mood: calm → grim"], []]


def test_the_odds_say_which_question_they_wait_for(blades):
    preview = blades.seat("Vex").open("Action Roll")
    assert preview["oddsNotes"] == ["The odds wait for an answer to “Which action do you roll?”"]


CHANGES = """
sheet character:
  retired: yes/no
  armour: yes/no = yes
  mood: one of calm, angry = calm
  luck: number
  scars: many text
  vows: many track
  wounds: many wound
sheet track:
  ticks: number
  rank: number = 1
sheet wound:
  bandaged: yes/no
rule "Mood" whenever luck reaches 1: set mood to angry
rule "Spite" whenever luck reaches 2: add "a sneer" to scars
procedure heal(amount): > You heal.
rule "Balm" before procedure heal: add 2 to amount
move "Do":
  let bo = first(every character where it is not you)
  let vow = first(vows)
  {}
"""
PARTY = "character: {Ada: {scars: [a burn], vows: {find the well: }}, Bo: {wounds: {cut: }}}"


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("set retired to yes", "Now retired"),
        ("set bo.retired to yes", "Bo is now retired"),
        ("set bo.armour to no", "Unticked for Bo: armour"),
        ("set bo.mood to angry", "Bo's mood: calm → angry"),
        ("subtract 1 from luck", "Luck 0 → −1"),
        ('add "a limp" to bo.scars', "Added to Bo's scars: a limp"),
        ("clear scars", "Crossed off scars: a burn"),
        ('add new "avenge her" to vows with rank = 3', "Added to vows: avenge her (rank 3)"),
        ('add new "bite" to bo.wounds', "New wound for Bo: bite"),
        ("add 4 to vow.ticks", "“find the well” ticks 0 → 4"),
        ("remove vow", "Crossed off vows: find the well"),
        ("for each hurt in bo.wounds: set hurt.bandaged to yes", "Bo's “cut” is now bandaged"),
        ("do heal(1)", "Balm: +2"),
        ("add 1 to luck", "Mood: calm → angry"),
        ("add 2 to luck", "Spite · Added to scars: a sneer"),
    ],
)
def test_a_change_is_told_as_a_mark_on_a_sheet(homebrew, line, told):
    ada = homebrew(CHANGES.format(line), PARTY).seat("Ada")
    ada.open("Do")
    ada.roll()
    assert ada.log[0]["changes"][-1]["text"] == told


def test_an_entry_that_is_written_afresh_is_told_once_and_a_bare_label_has_a_colon(homebrew):
    lines = 'ask name: text\n  remove vow\n  add new "find the well" to vows'
    ada = homebrew(CHANGES.format(lines), PARTY).seat("Ada")
    ada.open("Do", name="Marl")
    ada.roll()
    assert [(line["text"], line["answer"]) for line in ada.log[0]["lines"]] == [("Name:", "Marl")]
    assert [line["text"] for line in ada.log[0]["changes"]] == ["Added to vows: find the well"]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("add 8 to vow.ticks", "“find the well”: 0 → 2 of 10 boxes"),
        ("add 1 to vow.ticks", "“find the well”: 0 → ¼ of 10 boxes"),
        ("add 10 to vow.ticks", "“find the well”: 0 → 2½ of 10 boxes"),
        ("add 7 to fame", "Fame: 0 → 1 2/5 of 10 boxes"),
        ("add 7 to luck", "Luck 0 → 7"),
    ],
)
def test_a_long_track_is_told_in_the_boxes_that_the_sheet_draws(homebrew, line, told):
    rules = f"""
        sheet character:
          vows: many track
          fame: number 0..50
          luck: number 0..40
          draw fame as boxes
        sheet track:
          ticks: number 0..40
          draw ticks as boxes
        move "Go":
          ask vow: one from vows
          {line}
    """
    ada = homebrew(rules, "character: {Ada: {vows: {find the well: {ticks: 0}}}}").seat("Ada")
    ada.open("Go", vow="find the well")
    ada.roll()
    assert [each["text"] for each in ada.log[0]["changes"]] == [told]


@pytest.mark.parametrize(("face", "tone"), [(3, "bad"), (4, "mixed"), (5, "good")])
def test_a_total_is_not_followed_by_the_range_that_it_is_in(homebrew, face, tone):
    rules = """
        sheet character:
          luck: number = 0
        move "Go":
          roll 2d6 + luck
          on 10+: > Yes.
          on 7-9: > Perhaps.
          on 6-: > No.
    """
    ada = homebrew(rules).seat("Ada")
    ada.open("Go")
    ada.roll(face, face)
    (roll,) = ada.log[0]["rolls"]
    assert (roll["total"], roll["outcome"], roll["tone"]) == (str(2 * face), "", tone)
    assert ada.call("detail", step=ada.log[0]["id"])["arithmetic"][0]["result"] == str(2 * face)


def test_a_new_sheet_is_told_with_its_die(write):
    evening = Evening.of("dungeon-world", example=False)
    evening.table.add("character", "Ada", {"damage_die": 10, "strength": 12})
    assert "(damage die d10, strength 12)" in evening.restarted().gm.log[0]["title"]
