"""Who acts when nobody is named, and what a result holds besides what the move touched."""

from pathlib import Path

import pytest

from movebook import Table
from support.command import movebook

RULES = """
sheet character:
  wounds: number 0..
sheet crew:
  coin: number 0..
ask edge: number = 0
default roll basic(bonus):
  total 2d6 + bonus
  band miss 6-
  band hit 7+
move "Strike":
  roll + edge
  on hit:
    ask foe: character
    ask others: many character = none
    for each who in [foe] + others: add 1 to who.wounds
  on miss: add 1 to wounds
move "Weather":
  roll d6
move "Trap":
  ask victim: character, usually you
  ask depth: number
  add depth to victim.wounds
move "Payday" for crew:
  add 2 to coin
"""
PAIR = "character:\n  Ada: {}\n  Bo: {wounds: 2}\n"


@pytest.fixture(autouse=True)
def _game(write):
    Path("game.rules").write_text(RULES, "utf-8")


def lay(sheets):
    path = Path("t.yaml")
    path.write_text(f"rules: game.rules\n{sheets}", "utf-8")
    return path


def test_a_sheet_named_for_a_question_never_reached_is_shown_and_not_saved():
    table = lay(PAIR)
    sheets = movebook("run t.yaml strike --as Ada foe=bo others=Cy,Di --dice 1,1 --format json").json["sheets"]
    assert {name: sheet["wounds"] for name, sheet in sheets.items()} == {"Ada": 1, "Bo": 2, "Cy": 0, "Di": 0}
    assert "Cy" not in table.read_text("utf-8")


@pytest.mark.parametrize("actor", ["", "--as Crows"])
def test_a_move_that_reads_no_actor_needs_none(actor):
    table = lay(f"{PAIR}crew:\n  Crows: {{}}\n")
    before = table.read_bytes()
    assert movebook(f"run t.yaml weather {actor} --dice 3").code == 0
    assert movebook(f"odds t.yaml weather {actor}").code == 0
    assert table.read_bytes() == before


def test_an_actor_is_needed_only_for_a_usual_answer_that_may_be_taken():
    lay(PAIR)
    assert "Say who acts" in movebook("run t.yaml trap depth=1 --auto").err
    token = movebook("run t.yaml trap victim=Bo --format json").json["resume"]
    assert movebook(f"run t.yaml trap depth=1 --resume {token} --format json").json["sheets"] == {"Bo": {"wounds": 3}}


@pytest.mark.parametrize(("move", "saved"), [("payday", "coin: 2"), ("strike --dice 1,1", "wounds: 1")])
def test_an_empty_table_gets_a_blank_sheet(move, saved):
    table = lay("")
    assert "created" in movebook(f"run t.yaml {move}").out
    assert saved in table.read_text("utf-8")
    assert movebook("undo t.yaml").code == 0
    assert saved not in table.read_text("utf-8")


def test_a_top_level_value_may_be_given_to_a_move_that_has_no_use_for_it():
    ran = movebook("run game.rules weather edge=1 --dice 3")
    assert (ran.code, ran.err) == (0, "This time the move did not need `edge`.\n")
    assert movebook("run game.rules weather depth=1 --dice 3").code == 2


def test_a_pause_for_more_dice_shows_those_given():
    assert movebook("run game.rules strike --dice 3 --format json").json["dice"] == [3]


def test_a_roll_made_before_another_is_listed_before_it():
    Path("omen.rules").write_text('extends "game.rules"\nrule "Omen" before roll basic: roll d6\n', "utf-8")
    rolls = movebook("run omen.rules strike --dice 5,1,2 --format json").json["rolls"]
    assert [roll["dice"] for roll in rolls] == [[5], [1, 2]]


def test_a_field_called_refused_hides_the_built_in():
    text = 'sheet character:\n  refused: number = 2\nexample "Own name":\n  expect refused is 2\n'
    Path("own.rules").write_text(text, "utf-8")
    assert movebook("test own.rules").code == 0


PATHS = """
sheet character:
  partner: character = none
  old_wounds: many wound
sheet wound:
  depth: number 0..
move "Wait":
  > Time passes.
"""


def test_a_path_reads_the_same_for_set_and_for_odds():
    Path("game.rules").write_text(PATHS, "utf-8")
    lay("character:\n  Ada: {partner: Bo}\n  Bo:\n    old_wounds:\n      St. Elmo's burn: {depth: 1}\n")
    path = "partner.old wounds.St. Elmo's burn.depth"
    assert movebook(["set", "t.yaml", "Ada", f"{path}+=1"]).code == 0
    assert Table.open("t.yaml").sheets()["Bo"]["old_wounds"] == {"St. Elmo's burn": {"depth": 2}}
    [row] = Table.open("t.yaml").odds("wait", actor="Ada", show=[path]).rows
    assert row.fields == {path: {2: 1}}
    assert "names no sheet yet" in movebook("set t.yaml Bo partner.old_wounds=cut").err


def test_an_entry_set_after_its_list_is_kept():
    Path("game.rules").write_text(PATHS, "utf-8")
    lay("character:\n  Ada: {}\n")
    assert movebook("set t.yaml Ada old_wounds=cut old_wounds.burn.depth=2").code == 0
    assert Table.open("t.yaml").sheets()["Ada"]["old_wounds"] == {"cut": {"depth": 0}, "burn": {"depth": 2}}
