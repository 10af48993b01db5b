"""How questions are put: together, ahead of time by the GM, and with how many are left."""

import pytest

from movebook import Table
from support.pages import Evening, Refused, any_answer

RULES = """
roles gm
sheet character:
  heat: number
  trust: number 0..3 for each character
sheet trap:
  armed: yes/no = yes
  only gm sees it while armed
sheet plot:
  afoot: yes/no
  only gm sees afoot

move "Fallout":
  ask gm for noticed: yes/no, usually yes "Was it noticed?"
  if noticed:
    ask gm for noise: number 0..6, usually 2 "How loud was it?"
    add noise to heat
  ask gm for deaths: number 0.., usually (1 if noticed else 0) "How many died?"
  ask gm for war: yes/no, usually no "Is it war?"
  add 10 * deaths + (100 if war else 0) to heat
  roll 1d6
  ask gm for later: number, usually 0 "And after the dice?"

move "Pry":
  roll 1d6
  ask open: yes/no, usually yes "Do you open it?"
  if open and the plot.afoot:
    ask dodge: yes/no, usually no "Do you dodge the dart?"
  ask hum: yes/no, usually no "Do you hum?"

move "Sneak":
  ask gm for danger: number 0..3, usually 1 "How dangerous is it? 3 is deadly."
  ask gm for watched: yes/no, usually no "Is anyone watching?"
  ask style: one of quick, quiet, usually quiet "How do you go?"
  ask snare: trap, usually none "Which trap?"
  roll 2d6 - danger

move "Help":
  ask ally: character, usually first(others) "Whom?"
move "Push":
  ask victim: character "Whom?"
  refuse if victim is you: > Not yourself.
move "Heal":
  ask patient: character "Whom?"
move "Hit":
  roll 1d6
  ask foe: character, usually "Someone"
move "Name":
  ask friend: text, usually "a friend" "Who?"
  > Hello, {friend}.
let others = every character where it is not you
"""
SHEETS = "character: {Ada: , Bo: , Cy: }\ntrap: {Pit: }\nplot: {Coup: {afoot: yes}}"


@pytest.fixture
def evening(homebrew):
    return homebrew(RULES, SHEETS)


def prompts(page):
    return [each["prompt"] for each in (page.question["input"], *page.question["following"])]


def answer_all(page, first, *following):
    return page.call("answer", question=page.question["id"], value=first, following=list(following))


def test_one_persons_short_questions_come_together_up_to_the_dice(evening):
    ada, gm = evening.seat("Ada"), evening.gm
    ada.open("Fallout")
    ada.roll()
    assert prompts(gm) == ["Was it noticed?", "How loud was it?", "How many died?", "Is it war?"]
    assert ada["waiting"][0]["following"] == []
    with pytest.raises(Refused, match="from 0 up to 6"):
        answer_all(gm, True, 7, 1, False)
    answer_all(gm, True, 4, 1, True)
    assert prompts(gm) == ["And after the dice?"]
    gm.answer(0)
    assert evening.table.sheets()["Ada"]["heat"] == 114


@pytest.mark.parametrize(("deaths", "asked"), [(1, "How many died?"), (3, "And after the dice?")])
def test_a_question_whose_usual_answer_has_changed_is_asked_again_unless_it_was_answered(evening, deaths, asked):
    ada, gm = evening.seat("Ada"), evening.gm
    ada.open("Fallout")
    ada.roll()
    answer_all(gm, False, 2, deaths, False)
    assert prompts(gm)[0] == asked


def test_questions_to_come_give_nothing_hidden_away(evening):
    ada = evening.seat("Ada")
    ada.open("Pry")
    ada.roll()
    assert prompts(ada) == ["Do you open it?", "Do you hum?"] and "dart" not in ada.everything
    answer_all(ada, True, True)
    assert prompts(ada)[0] == "Do you dodge the dart?"


@pytest.mark.parametrize(("move", "names"), [("Help", "Bo Cy"), ("Push", "Bo Cy"), ("Heal", "Bo Cy Ada")])
def test_oneself_comes_last_or_not_at_all(evening, move, names):
    choices = evening.seat("Ada").open(move)["inputs"][0]["control"]["choices"]
    assert [each["label"] for each in choices] == names.split()


def test_a_sheet_that_would_be_made_up_is_offered_but_not_chosen(evening):
    ada = evening.seat("Ada")
    ada.open("Hit")
    ada.roll()
    asked = ada.question["input"]
    assert asked["missing"] and [each["label"] for each in asked["control"]["choices"]] == [
        "Bo",
        "Cy",
        "Ada",
        "Someone",
    ]
    ada.answer("Someone")
    assert ada.log[0]["title"] == "Hit"


def test_an_emptied_box_goes_back_to_its_usual_words(evening):
    ada = evening.seat("Ada")
    assert not ada.open("Name", friend="Di")["inputs"][0]["isUsual"]
    assert ada.tap(friend="")["inputs"][0]["isUsual"]
    ada.roll()
    assert ada.log[0]["lines"][-1]["text"] == "Hello, a friend."


def test_the_gm_sets_up_a_move_before_its_player_opens_it(evening):
    ada, bo, gm = evening.seat("Ada"), evening.seat("Bo"), evening.gm
    assert (gm.open("Sneak", "Cy")["sendTo"], gm.open("Sneak", "Ada")["sendTo"]) == ("", "Ada")
    gm.call("setUp", move="sneak", actor="ada", answers={"danger": 3, "style": "quick"})
    told = [(line["text"], line["answer"]) for line in ada["setUps"][0]["lines"]]
    assert told == [("How dangerous is it?", "3"), ("Is anyone watching?", "No"), ("How do you go?", "Quick")]
    assert bo["setUps"] == [] and bo.open("Sneak") and bo.input("Danger")["value"] == 1

    ada.open("Sneak", danger=0)
    assert (ada.input("Danger")["value"], ada.input("Style")["value"]) == (3, "quick")
    ada.tap(style="quiet")
    assert ada.input("Style")["value"] == "quiet"
    ada.roll(6, 6)
    assert ada.log[0]["rolls"][0]["total"] == "9" and ada["setUps"] == gm["setUps"] == []
    assert ada.open("Sneak") and ada.input("Danger")["value"] == 1


def test_a_set_up_outlasts_a_restart_until_it_is_played_or_dropped(evening):
    ada, bo = evening.seat("Ada"), evening.seat("Bo")
    for actor in ("ada", "bo"):
        evening.gm.call("setUp", move="sneak", actor=actor, answers={"danger": 3})
    bo.call("dropSetUp", actor="bo")
    again = evening.restarted()
    woken = again.page(ada.token)
    assert woken["setUps"] == ada["setUps"] and len(again.gm["setUps"]) == 1
    woken.open("Sneak")
    woken.roll(6, 6)
    assert woken.log[0]["rolls"][0]["total"] == "9" and again.restarted().gm["setUps"] == []


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_stop_while_a_set_up_is_played_keeps_it_only_if_the_move_was_not(evening, monkeypatch, is_saved):
    ada, run = evening.seat("Ada"), Table.run

    def stop(*arguments, **keywords):
        if is_saved:
            run(*arguments, **keywords)
        raise KeyboardInterrupt

    evening.gm.call("setUp", move="sneak", actor="ada", answers={"danger": 3})
    ada.open("Sneak")
    monkeypatch.setattr(Table, "run", stop)
    with pytest.raises(KeyboardInterrupt):
        ada.roll()
    gm = evening.restarted().gm
    assert (len(gm.log), len(gm["setUps"])) == (is_saved, not is_saved)


def test_what_the_gm_sets_in_an_open_move_outlasts_a_restart(evening):
    ada = evening.seat("Ada")
    evening.gm.call("adjust", draft=ada.open("Sneak")["draft"], input="danger", value=3)
    woken = evening.restarted().page(ada.token)
    woken.start(ada._draft)
    assert woken.input("Danger")["value"] == 3
    assert woken.open("Sneak") and woken.input("Danger")["value"] == 1


@pytest.mark.parametrize("kept", ["{", "[]", '{"setUps": [[1, 2, 3, 4, 5]], "rulings": [[1]]}'])
def test_damaged_set_ups_are_dropped(evening, kept):
    evening.host.keep(evening.path, "stakes", kept)
    assert evening.restarted().gm["setUps"] == []


def test_a_set_up_reaches_a_move_that_is_open_and_only_its_own_people_can_drop_it(evening):
    ada, bo, gm = evening.seat("Ada"), evening.seat("Bo"), evening.gm
    ada.open("Sneak")
    gm.call("setUp", move="sneak", actor="ada", answers={"danger": 2})
    assert ada.input("Danger")["value"] == 2
    with pytest.raises(Refused, match="not-allowed"):
        bo.call("setUp", move="sneak", actor="ada", answers={})
    bo.call("dropSetUp", actor="ada")
    assert ada["setUps"]
    ada.call("dropSetUp", actor="ada")
    assert ada["setUps"] == gm["setUps"] == []


def test_a_set_up_cannot_name_what_is_hidden_and_goes_with_its_seat(evening):
    ada, gm = evening.seat("Ada"), evening.gm
    with pytest.raises(Refused, match="“Pit” is hidden from Ada"):
        gm.call("setUp", move="sneak", actor="ada", answers={"snare": "Pit"})
    assert "Pit" not in ada.everything
    gm.call("setUp", move="sneak", actor="ada", answers={"danger": 2})
    ada.call("leave")
    assert evening.seat("Ada")["setUps"] == gm["setUps"] == []


@pytest.mark.parametrize("rules", ["blades-campaign", "city-of-mist-campaign"])
def test_making_a_character_shows_how_far_along_it_is(write, rules):
    evening = Evening.of(rules, example=False)
    page, shares = evening.guest(), []
    page.checks = evening.gm.checks = False
    page.call("create", kind="character", name="Quill")
    assert page.question["input"]["missing"]
    while page["waiting"]:
        asked = page.question
        shares.append(asked["progress"]["share"])
        first = asked["input"]["control"].get("choices", [{}])[0].get("value") if not shares[1:] else None
        values = [any_answer(each) for each in (asked["input"], *asked["following"])]
        values = [f"word {len(shares)} {n}" if each == "something" else each for n, each in enumerate(values)]
        answer_all(page, first or values[0], *values[1:])
    assert shares[0] == 0 and shares[-1] > 0.6 and shares == sorted(shares)
    assert asked["progress"]["text"] == "The last step"
    assert page.log[0]["changes"] == [] and len(page.call("detail", step=page.log[0]["id"])["lines"]) > 5


def test_numbers_kept_for_others_leave_out_the_gms_own_characters(write):
    evening = Evening.of("city-of-mist-campaign")
    ida = evening.seat("Ida")
    assert [each["label"] for each in ida.field("Ida", "Help")["fields"]] == ["Bram"]
    evening.table.set("Ida", {"hurt_points.Watchman": 1})
    evening.settle()
    assert [each["label"] for each in ida.field("Ida", "Hurt")["fields"]] == ["Bram", "Watchman"]


def test_advice_for_a_terminal_is_put_as_the_pages_question(write):
    gm = Evening.of("dungeon-world", example=False).gm
    gm.call("addSheet", kind="character", name="Ada", values={})
    gm.set("Ada", "Rations", to=0)
    assert gm.open("Make Camp", "Ada")["refusal"].endswith("answer yes to “Does an inn or a host feed you?”")
    assert "fed_by_host" not in str(gm.call("card", card=gm.preview["card"]))
