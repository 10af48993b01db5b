"""What the GM is shown to overrule or reroll, and how the log tells of it."""

import pytest

from support.pages import Refused

RULES = """
sheet character:
  luck: number = 5
die odd: -1, 0, 2
roll test(rating):
  total 2d6 + rating
  band miss 6-
  band hit 7+
move "Strike":
  roll test(1)
  subtract 1d4 + 1 odd die from luck
  play "Recover"
move "Recover":
  roll test(0)
move "Guess":
  roll 1d20 + luck
  on 10+: > Yes.
  on 9-: > No.
move "Bleed":
  subtract 1d4 from luck
table "Weather":
  - Fog
  - Rain
table "Trinket":
  roll 1d10
  1-4: A key.
  5-10: A map, in {roll on "Weather"}.
move "Burst":
  roll 2d6!
move "Linger":
  roll test(0)
  play "Recover"
  choose 1:
    - Stay.
    - Go.
"""


@pytest.fixture
def evening(homebrew):
    return homebrew(RULES)


def played(page, move, *throws):
    page.open(move, "Ada")
    done = page.roll(*throws[0])
    for faces in throws[1:]:
        done = page.answer(list(faces))
    return done


def struck(gm):
    return played(gm, "Strike", (1, 2), (3,), (2,), (6, 5))["step"]


def test_dice_are_grouped_by_what_they_were_thrown_for(evening):
    handfuls = evening.gm.call("ruling", step=struck(evening.gm))["handfuls"]
    assert [(each["title"], each["isMain"]) for each in handfuls] == [
        ("2d6 +1", True), ("1d4 and 1 odd die", False), ("Recover · 2d6", False),
    ]  # fmt: skip
    throws = [throw for each in handfuls for throw in each["throws"]]
    assert [[die["face"] for die in each["dice"]] for each in throws] == [[1, 2], [3], [2], [6, 5]]
    assert [each["control"]["faces"] for each in throws[1:3]] == [[1, 2, 3, 4], [-1, 0, 2]]


def test_a_finished_move_is_overruled_at_its_own_roll_and_a_waiting_one_at_its_latest(evening):
    gm = evening.gm
    ruling = gm.call("ruling", step=struck(gm))
    assert [(each["label"], each["tone"], each["isNow"]) for each in ruling["results"]] == [
        ("Miss", "bad", True), ("Hit", "good", False),
    ]  # fmt: skip
    ruling = gm.call("ruling", question=played(gm, "Linger", (1, 2), (6, 5))["question"])
    assert (ruling["roll"]["outcome"], [each["isMain"] for each in ruling["handfuls"]]) == ("Hit", [False, True])


def test_a_roll_with_no_named_results_is_overruled_from_its_total(evening):
    ruling = evening.gm.call("ruling", step=played(evening.gm, "Guess", (3,))["step"])
    assert (ruling["results"], ruling["total"]) == ([], 8)


def test_dice_for_an_amount_can_be_rerolled_but_not_overruled(evening):
    detail = evening.gm.call("detail", step=played(evening.gm, "Bleed", (3,))["step"])
    assert detail["rulings"] == {"canOverrule": False, "canReroll": True}


def test_a_player_is_not_shown_a_ruling(evening):
    step = struck(evening.gm)
    with pytest.raises(Refused, match="not-allowed"):
        evening.seat("Ada").call("ruling", step=step)


def test_a_rerolled_roll_says_what_its_dice_were_and_gives_each_reason_once(evening):
    gm = evening.gm
    step = gm.call("reroll", step=struck(gm), dice=[0, 1], faces=[4, 4])["step"]
    gm.call("reroll", step=step, dice=[1], faces=[6], because="it was cocked")
    entry = gm.log[0]
    assert [roll["note"] for roll in entry["rolls"]] == [
        "Rerolled from 1 and 2; then from 4, because it was cocked",
        "",
        "",
    ]
    assert entry["because"] == "" and not any("Rerolled" in each["text"] for each in entry["lines"])


def test_dice_for_one_amount_are_drawn_together(evening):
    struck(evening.gm)
    amount = evening.gm.log[0]["rolls"][1]
    assert (amount["label"], [die["face"] for die in amount["dice"]]) == ("1d4 and 1 odd die", [3, 2])


def test_someone_with_real_dice_can_have_the_rest_thrown_for_them(evening):
    ada = evening.seat("Ada")
    ada.open("Strike")
    ada.roll(1, 2)
    assert ada.answer(None)["step"] and ada["waiting"] == []
    dice = [die["face"] for roll in ada.log[0]["rolls"] for die in roll["dice"]]
    assert dice[:2] == [1, 2] and len(dice) == 6


def test_each_sum_of_a_step_with_several_says_whose_it_is(evening):
    sums = evening.gm.call("detail", step=struck(evening.gm))["arithmetic"]
    assert [(each["title"], each["terms"][-1], each["result"]) for each in sums] == [
        ("2d6 +1", {"label": "Total", "text": "4"}, "Miss"),
        ("Recover · 2d6", {"label": "Total", "text": "11"}, "Hit"),
    ]


def test_a_table_is_overruled_by_its_own_rows_and_not_by_those_of_one_that_it_rolls_on(evening):
    gm = evening.gm
    gm.open("Trinket", None)
    gm.roll(7)
    step = gm.answer([2])["step"]
    rows = gm.call("ruling", step=step)["results"]
    assert [(each["label"], each["value"], each["isNow"]) for each in rows] == [
        ("A key.", 4, False), ("A map, in [roll on “Weather”].", 7, True),
    ]  # fmt: skip
    gm.call("overrule", step=step, result=4)
    assert [each["text"] for each in gm.log[0]["lines"]] == ["A key."]
    assert gm.log[0]["rolls"][0]["note"] == "Overruled from 7"


def test_a_group_roll_is_headed_by_what_counts_and_overruled_there(blades):
    gm = blades.gm
    gm.open("Lead", "Vex", action="prowl", team=["Moth"])
    gm.roll(5, 5)
    gm.answer([1] * gm.question["input"]["control"]["count"])
    assert [(roll["label"].split()[0], roll["outcome"], roll["isInline"]) for roll in gm.question["rolls"]] == [
        ("Vex:", "Partial success", True), ("Moth:", "Failure", True), ("What", "Partial success", False),
    ]  # fmt: skip
    ruling = gm.call("ruling", question=gm.question["id"])
    assert (ruling["roll"]["label"], ruling["roll"]["dice"]) == ("What counts, of 2 rolls", [])
    assert [each["isMain"] for each in ruling["handfuls"]] == [True, True]
    gm.call("overrule", question=gm.question["id"], result="success")
    assert [(roll["outcome"], roll["note"]) for roll in gm.log[0]["rolls"]] == [
        ("Partial success", ""), ("Failure", ""), ("Success", "Overruled from Partial success"),
    ]  # fmt: skip
    assert gm.call("recap", whole=False)["text"].startswith("Vex: Lead — Success\n")
    assert len(gm.call("detail", step=gm.log[0]["id"])["arithmetic"]) == 2


def test_loose_dice_can_be_rerolled_but_not_overruled(evening):
    gm = evening.gm
    step = gm.call("roll", dice="2d6 + 1")["step"]
    assert gm.call("detail", step=step)["rulings"] == {"canOverrule": False, "canReroll": True}
    assert len(gm.call("ruling", step=step)["handfuls"]) == 1
    gm.call("reroll", step=step, dice=[0, 1], faces=[6, 6])
    assert [entry["rolls"][0]["total"] for entry in gm.log] == ["13"]


def test_a_die_that_explodes_is_told_from_the_one_that_it_brings(evening):
    step = played(evening.gm, "Burst", (6, 2), (3,))["step"]
    assert [(die["face"], die["name"]) for die in evening.gm.log[0]["rolls"][0]["dice"]] == [
        (6, ""), (2, ""), (3, "added on"),
    ]  # fmt: skip
    (handful,) = evening.gm.call("ruling", step=step)["handfuls"]
    assert [each["isAgain"] for each in handful["throws"]] == [False, True]


def test_a_step_that_a_later_one_has_built_on_is_refused_before_the_gm_chooses(evening):
    gm = evening.gm
    step = played(gm, "Bleed", (3,))["step"]
    gm.set("Ada", "Luck", to=9)
    with pytest.raises(Refused, match="a later step, “Set by hand”, has changed Ada's luck since"):
        gm.call("ruling", step=step)
    assert gm["notices"] == []
