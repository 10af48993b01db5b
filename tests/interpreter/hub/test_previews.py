"""How an open move puts its dice, its odds and its questions."""

import pytest

from support.pages import Evening, Refused

RULES = """
sheet character:
  hp: number 0..9 = 9
  nerve: number 0..99 = 50
roll check(bonus):
  let natural = 1d20
  total natural + bonus
  band failure 9-
  band success 10+
  band fumble below failure if natural is 1
move "Check":
  roll check(0)
move "Save":
  roll 1d20
  on 10+: > You hold on.
  on 1-9: > You slip.
  on 20: set hp to 1
move "Steel Yourself":
  roll 1d100 - nerve
  on 1+: subtract 1 from nerve
  on 0-: > You hold.
move "Best of Two":
  roll 2d20kh1
move "Bleed":
  ask amount: number 1..9
  subtract amount from hp
move "Shove":
  ask target: character, usually "Someone" "Whom?"
  roll check(0)
move "Bribe":
  > The guard waits.
  choose 1:
    - Pay.
    - Leave.
rule "Dying" whenever hp falls to 0: play "Save"
"""


@pytest.fixture
def ada(homebrew):
    return homebrew(RULES).seat("Ada")


def test_a_failure_is_bad_even_with_something_worse_below_it(ada):
    outcomes = ada.open("Check")["odds"]["outcomes"]
    assert [(each["label"], each["tone"]) for each in outcomes] == [
        ("Fumble", "bad"), ("Failure", "bad"), ("Success", "good"),
    ]  # fmt: skip


def test_a_range_says_which_narrower_one_it_leaves_out(ada):
    ada.open("Save")
    assert ada.odds == {"1–9": "9/20", "10+, but not 20": "1/2", "20": "1/20"}


def test_dice_that_are_kept_are_put_in_words(ada):
    assert ada.open("Best of Two")["pool"] == "2d20, keeping the highest"
    ada.roll(3, 17)
    assert ada.log[0]["rolls"][0]["label"] == "2d20, keeping the highest"


def test_a_move_that_rolls_only_by_setting_off_a_rule_is_played_and_not_rolled(ada):
    listed = next(each for each in ada["game"]["moves"] if each["title"] == "Bleed")
    preview = ada.open("Bleed")
    assert (listed["rolls"], listed["mayRoll"], preview["button"], preview["oddsNotes"]) == (False, True, "Play", [])


def test_a_made_up_sheet_is_not_chosen_for_the_player_though_the_odds_are_shown(ada):
    assert ada.open("Shove")["odds"] and (ada.input("Target")["missing"], ada.input("Target")["value"]) == (True, None)
    ada.roll()
    assert ada.question["input"]["prompt"] == "Whom?"
    ada.answer("Bo")
    assert [each["name"] for each in ada.sheets.values()] == ["Ada", "Bo"]


def test_a_pick_comes_with_the_words_that_lead_up_to_it(ada):
    assert [each["prompt"] for each in ada.open("Bribe")["inputs"]] == ["The guard waits. Choose 1."]


def test_a_stat_is_shown_at_a_glance_once_it_is_worn_down(ada):
    nerve = ada.field("Ada", "Nerve")["id"]
    assert nerve not in ada.sheet("Ada")["glance"]
    ada.open("Steel Yourself")
    ada.roll(90)
    assert nerve in ada.sheet("Ada")["glance"]


def test_a_roll_that_is_read_as_a_number_has_the_odds_of_each_number(write):
    vex = Evening.of("blades-campaign").seat("Vex")
    vex.open("Resist")
    assert list(vex.odds) == ["1", "2", "3", "4", "5", "6"]


def test_an_entry_with_a_long_track_is_offered_with_its_full_boxes(write):
    sefa = Evening.of("ironsworn").seat("Sefa")
    sefa.open("Reach a Milestone")
    assert sefa.input("Vow")["control"]["choices"][0]["badge"] == "2/10"


def test_a_period_that_the_gm_has_a_move_to_end_is_not_offered_twice(write):
    labels = [each["label"] for each in Evening.of("dungeon-world-campaign").gm["board"]["periods"]]
    assert "End the battle" not in labels and "End the evening" in labels


@pytest.mark.parametrize("is_seated", [False, True])
def test_a_seated_player_answers_for_themselves_in_another_sheets_move(write, is_seated):
    evening = Evening.of("city-of-mist-campaign")
    gm, ida = evening.gm, evening.seat("Ida") if is_seated else None
    gm.open("Threaten", "Watchman", victim="Ida")
    assert (gm.input("Helping")["editable"], gm.input("Helping")["decider"]) == (not is_seated, "Ida" * is_seated)
    gm.roll()
    if ida:
        assert [each["answer"] for each in ida.question["lines"][:2]] == ["hurt", "2"]
        ida.answer(["sharp eyes"])
        ida.answer([])
    entry = gm.log[0]
    assert [(roll["label"], roll["isInline"]) for roll in entry["rolls"]] == [(f"Ida: Power +{int(is_seated)}", True)]
    assert gm.call("recap", whole=False)["steps"][0]["result"] == ""


def test_the_gm_is_offered_a_hidden_tag_and_cannot_send_it(write):
    evening = Evening.of("city-of-mist-campaign")
    gm, ida = evening.gm, evening.seat("Ida")
    ida.open("Convince")
    gm.open("Convince", "Ida", helping=["gambling debts"])
    marks = {each["label"]: each["hidden"] for each in gm.input("Helping")["control"]["choices"] if each["hidden"]}
    assert marks == {"gambling debts": "Hidden from Ida"} and gm.odds["Miss"] == "5/18"
    with pytest.raises(Refused, match="hidden from Ida"):
        gm.call("setUp", move="convince", actor="ida", answers={"helping": ["gambling debts"]})
    gm.roll(1, 4)
    assert gm.log[0]["rolls"][0]["total"] == "6"
    ida.call("detail", step=ida.log[0]["id"])
    assert "gambling" not in ida.everything


def test_a_question_with_words_of_its_own_is_not_folded_away(write):
    gm = Evening.of("blades-campaign").gm
    gm.open("Payoff", "Lamplighters")
    assert gm.input("Haul")["place"] == "main"


def test_a_move_with_no_dice_of_its_own_takes_no_bonus(write):
    gm = Evening.of("city-of-mist-campaign").gm
    labels = [[each["label"] for each in gm.open(move, "Watchman")["inputs"]] for move in ("Give a Status", "Threaten")]
    assert ["Bonus" in each for each in labels] == [False, True]
