"""Searches all that a seat was ever sent for what it may not know."""

import contextlib
import random
from pathlib import Path

import pytest

from support.pages import Refused, any_answer

# What manor.yaml and these tests plant, which Bo may not see.
PLANTED = ("quillon", "zircon", "wraithe", "marrowby", "oubliette", "vesper", "ninefold", "lurker")
DUEL = """
    roles gm
    sheet character:
      hurt: number
    move "Duel":
      ask rival: character
      rival secretly chooses 1 as guard:
        - [high] High.
          ask boast: text "What do you whisper?"
        - [low] Low.
      ask blow: number 1..3 "How hard?"
      reveal guard
"""


def leaks(page):
    return [word for word in PLANTED if word in page.everything.lower()]


def try_everything(page, gm, generator):
    """Plays each move that the page offers, with any answers, and reads all that it can."""
    actors = [(sheet["id"], move) for sheet in page.sheets.values() for move in sheet["moves"] if move != "unveil"]
    for actor, move in actors:
        with contextlib.suppress(Refused):
            page.start({"move": move, "actor": actor, "answers": {}})
            for each in page.preview["inputs"]:
                choices = [choice["value"] for choice in each["control"].get("choices", ())]
                # A charm is made for Ada, since its owner sees it.
                choices = ["Ada"] if each["label"] == "Target" else choices
                page.tap({each["id"]: generator.choice(choices) if choices else any_answer(each)})
            page.roll()
        for _ in range(5):
            with contextlib.suppress(Refused, StopIteration):
                asked = gm.question["input"]
                gm.answer("vesper" if asked["prompt"] == "Title?" else any_answer(asked))
        for waiting in gm["waiting"]:
            gm.call("abandon", question=waiting["id"])


def read_everything(page):
    for step in range(1, 60):
        for method, params in (("detail", {"step": step}), ("older", {"before": step}), ("undo", {"step": -step})):
            with contextlib.suppress(Refused):
                page.call(method, **params)


@pytest.mark.parametrize("seed", range(2))
def test_an_evening_of_secrets_never_reaches_another_seat(manor, seed):
    ada, bo, guest, gm = manor.seat("Ada"), manor.seat("Bo"), manor.guest(), manor.gm
    gm.call("addSheet", kind="ghost", name="Lurker", values={})
    gm.set("Lurker", "Grudge", to="ninefold")
    for page in (ada, bo, gm, bo):
        try_everything(page, gm, random.Random(seed))
    gm.call("rename", sheet="lurker", name="Lurker Below")
    gm.call("period", period="end night")
    gm.call("undo", step=gm.log[0]["id"])
    gm.call("redo")
    read_everything(bo)
    later = manor.restarted().page(bo.token)

    assert len(bo.log) > 10 and "fenwick" in bo.everything
    assert leaks(bo) == leaks(later) == leaks(guest) == [] and "fenwick" not in guest.everything + ada.everything
    assert leaks(gm) == list(PLANTED)
    assert {"quillon", "zircon"} <= set(leaks(ada)) and not {"wraithe", "marrowby", "lurker"} & set(leaks(ada))
    assert not any(token in bo.everything for token in (manor.hub.gm_token, ada.token, "mb1"))


def test_a_hidden_number_counts_in_the_roll_and_not_in_the_odds(manor):
    ada, gm = manor.seat("Ada"), manor.gm
    ada.open("Search")
    gm.open("Search", "Ada")
    assert (ada.odds["Hit"], gm.odds["Hit"]) == ("7/12", "5/18")
    ada.roll(4, 4)
    assert ada.log[0]["rolls"][0]["modifiers"] == [{"label": "Something hidden", "text": "?"}]
    assert "luck" not in ada.everything.lower()


def test_naming_something_hidden_is_like_naming_nothing(manor):
    bo, gm = manor.seat("Bo"), manor.gm

    def replies(owner, charm):
        found = [bo.open("Invoke", charm=charm)["inputs"]]
        for method, params in (
            ("set", {"field": f'["{owner}","charms","{charm}","power"]', "value": 1, "was": 2}),
            ("preview", {"draft": "d", "move": "haunt", "actor": owner, "answers": {}}),
            ("take", {"sheet": owner}),
        ):
            with pytest.raises(Refused) as refused:
                bo.call(method, **params)
            found.append(str(refused.value))
        return found

    assert replies("ada", "zircon")[:2] == replies("ada", "no such")[:2]
    assert replies("wraithe", "x") == replies("nobody", "x")
    assert leaks(bo) == [] and gm.log == []


def test_a_refusal_that_names_a_hidden_sheet_is_not_passed_on(manor):
    bo = manor.seat("Bo")
    manor.gm.set("Wraithe", "Chill", to=1)
    bo.open("Trespass")
    with pytest.raises(Refused, match="cannot be done just now"):
        bo.roll()
    assert leaks(bo) == [] and bo.log == []


def test_a_hidden_sheets_waiting_move_is_not_listed(manor):
    bo, gm = manor.seat("Bo"), manor.gm
    sent = len(bo.received)
    gm.open("Haunt", "Wraithe")
    gm.roll()
    assert gm.question["actor"] == "Wraithe" and len(bo.received) == sent


def test_a_hidden_sheet_is_not_listed_while_it_is_made(homebrew):
    rules = """
        roles gm
        sheet character:
          hurt: number
        sheet trap:
          only gm sees it
          at creation:
            > Something is afoot.
            ask gm for depth: number
    """
    evening = homebrew(rules)
    ada = evening.seat("Ada")
    evening.gm.call("addSheet", kind="trap", name="Oubliette", values={})
    assert evening.gm.question["isCreation"] and ada["waiting"] == []
    evening.gm.answer(3)
    assert leaks(ada) == []


def test_a_broken_file_is_quoted_to_the_gm_alone(manor):
    bo, table = manor.seat("Bo"), Path("manor.yaml")
    good = table.read_text()
    for broken in (good.replace("{grudge: marrowby}", "{grudge: marrowby"), good.replace("luck: -2", "luck: quillon")):
        table.write_text(broken)
        manor.settle()
        assert manor.gm["notices"][0]["detail"]
        with contextlib.suppress(Refused):
            bo.call("note", text="Anyone there?")
    assert leaks(bo) == [] and "manor.yaml" not in bo.everything


def test_revealing_shows_a_sheet_and_not_its_past(manor):
    bo, gm = manor.seat("Bo"), manor.gm
    gm.set("Wraithe", "Chill", to=4)
    secrecy = gm.sheet("Wraithe")["secrecy"]
    assert (secrecy["hidden"], secrecy["label"]) == (True, "Only the GM sees this")
    gm.call("reveal", toggle=secrecy["toggle"])
    with pytest.raises(Refused, match="stale"):
        gm.call("reveal", toggle=secrecy["toggle"])
    assert bo.field("Wraithe", "Chill")["value"] == 4 and len(bo.log) == 1 and leaks(bo) == ["wraithe"]
    gm.call("reveal", toggle=gm.sheet("Wraithe")["secrecy"]["toggle"])
    assert "wraithe" not in bo.sheets


def test_the_recap_for_players_has_no_secret(manor):
    manor.gm.set("Ada", "Motive", to="vesper")
    assert ["vesper" in manor.gm.call("recap", whole=whole)["text"] for whole in (False, True)] == [False, True]


def test_a_name_that_is_used_again_opens_no_old_secrets(manor):
    manor.gm.set("Ada", "Motive", to="vesper")
    manor.gm.call("retire", sheet="ada")
    newcomer = manor.guest()
    newcomer.call("create", kind="guest", name="Ada")
    read_everything(newcomer)
    assert newcomer["you"]["sheet"] == "ada" and leaks(newcomer) == []


def test_a_secret_pick_is_kept_from_the_gm_too(homebrew):
    evening = homebrew(DUEL)
    ada, bo, gm = evening.seat("Ada"), evening.seat("Bo"), evening.gm
    ada.open("Duel", rival="Bo")
    ada.roll()
    bo.answer("high")
    assert bo.question["input"]["secret"] and gm["waiting"][0]["input"] is None
    with pytest.raises(Refused, match="not yours"):
        gm.call("answer", question=gm["waiting"][0]["id"], value="guess")
    bo.answer("vesper")
    assert not any(word in page.everything for page in (ada, gm) for word in ("vesper", "whisper", "High"))
    ada.answer(2)
    assert leaks(ada) == ["vesper"]


def test_on_one_laptop_the_gm_enters_a_secret_pick(homebrew):
    gm = homebrew(DUEL).gm
    gm.open("Duel", "Ada", rival="Bo")
    gm.roll()
    assert gm.question["input"]["secret"]
    gm.answer("low")
    assert "Low" not in str(gm["waiting"])


AMBUSH = """
roles gm
sheet character:
  might: number = 2
  marks: many mark
  ward: number = 13
  only gm sees ward
  let guard = ward
sheet mark:
  hidden: yes/no
  only gm sees it while hidden
roll check(bonus, against):
  total 1d20 + bonus
  judge by total - against
  band failure ..-1
  band success 0+
move "Attack":
  roll check(might, ward)
procedure warded(): return ward
move "Called":
  roll check(might, warded())
move "Worked Out":
  roll check(might, guard)
move "Asked":
  ask gm for against: number = ward
  roll check(might, against)
move "Brand":
  ask brand: text, usually "cursed" "Which mark?"
  ask quietly: yes/no = no
  if quietly: add brand to marks with hidden = yes
"""


def test_a_hidden_number_in_a_roll_that_changes_nothing_is_not_sent(homebrew):
    evening = homebrew(AMBUSH, "character: {Ada: {ward: 7391}}")
    ada = evening.seat("Ada")
    assert [each["text"] for each in ada.open("Attack")["modifiers"]] == ["+2", "?"]
    step = ada.roll(12)["step"]
    ada.call("detail", step=step)
    again = evening.page(ada.token)
    assert ada.log[0]["rolls"][0]["outcome"] == "Failure" and "7391" in evening.gm.log[0]["rolls"][0]["label"]
    assert "7391" not in ada.everything + again.everything


@pytest.mark.parametrize("move", ["Called", "Worked Out", "Asked"])
def test_a_hidden_number_is_not_sent_if_it_comes_to_the_roll_by_way_of_something_else(homebrew, move):
    evening = homebrew(AMBUSH, "character: {Ada: {ward: 7391}}")
    ada = evening.seat("Ada")
    ada.open(move)
    ada.call("detail", step=ada.roll(12)["step"])
    assert "7391" in evening.gm.everything and "7391" not in ada.everything


@pytest.mark.parametrize("quietly", [False, True])
def test_a_usual_answer_is_hidden_only_if_the_step_hides_something_of_that_name(homebrew, quietly):
    evening = homebrew(AMBUSH, "character: {Ada: , Bo: {marks: {cursed: {hidden: yes}}}}")
    ada = evening.seat("Ada")
    evening.gm.open("Brand", "Ada", quietly=quietly)
    evening.gm.roll()
    assert ("cursed" in [each["answer"] for each in ada.log[0]["lines"]]) is not quietly


@pytest.mark.parametrize("is_aloud", [False, True])
def test_a_gms_move_that_does_nothing_in_the_open_is_not_in_a_players_log(homebrew, is_aloud):
    rules = """
        roles gm
        sheet character:
          doom: number
          only gm sees doom
        move "Brood" for gm:
          ask aloud: yes/no = no
          if aloud: > A chill passes.
          for each one in every character: add 1 to one.doom
    """
    evening = homebrew(rules, "character: {Ada: }")
    ada = evening.seat("Ada")
    evening.gm.open("Brood", None, **{"aloud": True} if is_aloud else {})
    evening.gm.roll()
    assert [[each["title"] for each in page.log] for page in (evening.gm, ada)] == [["Brood"], ["Brood"] * is_aloud]
