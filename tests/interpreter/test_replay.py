"""Overruling a roll and rerolling dice, of a waiting move or a finished one."""

from pathlib import Path

import pytest

from movebook import MovebookError, Table
from movebook.grammar import limits
from movebook.interpreter.model.events import Rerolled
from support.command import movebook
from support.tables import edit, open_table

pytestmark = pytest.mark.usefixtures("write")


def missed():
    """Step 1 is a miss that does 2 damage."""
    table = open_table()
    table.run("hold", {"gate": "North Gate"}, actor="Ada", dice=[1, 2])
    return Table.open("t.yaml")


def damage(table):
    return table.sheets()["North Gate"]["damage"]


def rerolls(step):
    return [tuple(event.fact) for event in step.events if isinstance(event.fact, Rerolled)]


def test_a_move_is_overruled_from_another_process_and_undone_as_one_step():
    table = missed()
    result = table.overrule("strong", because="the bar holds")
    assert [(step.id, step.outcome, step.because) for step in table.log()] == [
        (result.step_id, "strong", "the bar holds")
    ]
    assert (damage(table), table.overrule("miss").outcome, damage(table)) == (0, "miss", 2)
    table.undo()
    assert (damage(table), list(table.log())) == (0, []) and "{size: 6}" in Path("t.yaml").read_text()


@pytest.mark.parametrize("replay", [lambda t: t.overrule("weak"), lambda t: t.reroll([1], dice=[4])])
def test_the_move_stands_until_its_new_play_is_finished(replay):
    table = missed()
    table.abandon(replay(table).id)
    earlier, needs = replay(table), replay(table)
    assert ([step.outcome for step in table.log()], damage(table), len(table.waiting())) == (["miss"], 2, 1)
    Table.open("t.yaml").answer(needs.id, picks=["tired", "none"])
    assert ([step.outcome for step in table.log()], damage(table)) == (["weak"], 0)
    with pytest.raises(MovebookError, match="Step 1 is not in the log"):
        table.run("hold", auto=True, resume=earlier.resume)


def test_an_earlier_step_is_overruled_under_steps_that_have_nothing_to_do_with_it():
    table = missed()
    table.set("Bo", {"scars": 1})
    table.overrule("strong", step=1)
    assert ([step.id for step in table.log()], damage(table), table.sheets()["Bo"]["scars"]) == ([3, 2], 0, 1)
    assert [table.undo().id, table.undo().id, list(table.log())] == [3, 2, []]


@pytest.mark.parametrize(
    ("later", "says"),
    [
        (lambda t: t.set("North Gate", {"damage+": 1}), "step 2.* has changed North Gate's damage since"),
        (lambda t: t.set("Ada", {"nerve": 1}), "sheets or rules that it used have changed"),
        (lambda t: edit("t.yaml", "damage: 2", "damage: 5"), "North Gate's damage is now 5, not 2"),
        (lambda t: Path(".t.yaml.moves").unlink(), "too late to overrule"),
    ],
)
def test_a_step_is_not_overruled_where_that_is_unsafe(later, says):
    table = missed()
    later(table)
    before = table.sheets(), list(table.log())
    with pytest.raises(MovebookError, match=says):
        table.overrule("strong", step=1)
    assert (table.sheets(), list(table.log())) == before


def test_a_waiting_overrule_does_not_replace_a_step_of_a_new_journal():
    table = missed()
    needs = table.overrule("weak")
    Path("t.journal.jsonl").unlink()
    table.set("Bo", {"scars": 1})
    assert "no longer in the log" in table.waiting()[0].problem
    with pytest.raises(MovebookError, match="no longer in the log"):
        table.answer(needs.id, auto=True)
    assert table.sheets()["Bo"]["scars"] == 1


def test_only_so_many_finished_moves_are_kept(monkeypatch):
    monkeypatch.setattr(limits, "MOVES_TO_REPLAY", 2)
    table = missed()
    table.roll("d6")
    table.roll("d6")
    with pytest.raises(MovebookError, match="too late to reroll"):
        table.reroll(step=1)
    assert table.reroll(dice=[6], step=2).rolls[0].total == 6


def test_a_reroll_shows_in_the_events_and_the_log():
    table = missed()
    table.reroll([2], dice=[3], because="it fell off the table")
    result = table.reroll([1], dice=[6], because="a lucky charm")
    assert (result.outcome, result.rolls[0].dice, damage(table)) == ("strong", [6, 3], 0)
    assert rerolls(result) == [([2], [3], "it fell off the table"), ([1], [6], "a lucky charm")]
    [step] = table.log()
    assert (step.dice, step.because) == ([6, 3], "a lucky charm")
    assert [event["old"] for event in step.events if event["event"] == "Rerolled"] == [[2], [1]]
    for command in ("log t.yaml", "log t.yaml --full"):
        told = movebook(command).out
        assert "Rerolled 2 → 3, because it fell off the table" in told
        assert told.count("a lucky charm") == 1


def test_only_the_chosen_dice_are_thrown_again():
    table = open_table()
    table.roll("3d6", dice=[1, 2, 3])
    seen = {tuple(table.reroll([2], seed=seed).rolls[0].dice) for seed in range(30)}
    assert seen == {(1, face, 3) for face in range(1, 7)}


def test_a_waiting_move_is_rerolled_and_its_old_question_is_closed():
    table = open_table()
    first = table.run("hold", actor="Ada", dice=[3, 3], picks=["hurt"])
    second = table.reroll(dice=[2, 4], because="cocked", resume=first.id)
    assert (second.dice, second.taken, rerolls(second)) == ([2, 4], (), [([3, 3], [2, 4], "cocked")])
    with pytest.raises(MovebookError, match="already"):
        table.answer(first.id, auto=True)
    assert rerolls(table.run("hold", actor="Ada", auto=True)) == rerolls(second)


def test_other_throws_keep_their_faces_and_their_rerolls():
    table = open_table()
    table.run("stand together", {"team": "Bo"}, actor="Ada", dice=[1, 1, 2, 2])
    table.reroll([4], dice=[5])
    result = table.reroll([3, 1], dice=[6, 3])
    assert [roll.dice for roll in result.rolls] == [[3, 1], [6, 5]]
    assert [old for old, *_ in rerolls(result)] == [[1], [2], [2]]
    assert [roll.dice for roll in table.overrule("miss").rolls] == [[3, 1], [6, 5]]


def test_a_throw_that_no_longer_happens_does_not_lend_its_faces_to_another(write):
    open_table()
    write('extends "keep.rules"\nmove "Luck":\n  roll 1d6\n  on 1: roll 1d6\n  roll 1d6\n', "luck.rules")
    edit("t.yaml", "keep.rules", "luck.rules")
    table = Table.open("t.yaml")
    table.run("luck", actor="Ada", dice=[1, 2, 3])
    assert [roll.total for roll in table.reroll([1], dice=[6]).rolls] == [6, 3]


def test_a_reroll_ends_the_ruling_on_its_roll():
    table = missed()
    table.overrule("strong", because="luck")
    assert (table.reroll([1], dice=[2]).outcome, next(table.log()).because) == ("miss", None)


@pytest.mark.parametrize(
    ("which", "dice", "says"),
    [([3], None, "thrown 2 dice"), ([1, 1], None, "once"), ([], None, "from 1 to 2"), ([1], [7], "no face 7"),
     (None, [1], "2, not 1")],
)  # fmt: skip
def test_a_bad_reroll_changes_nothing(which, dice, says):
    table = missed()
    with pytest.raises(MovebookError, match=says):
        table.reroll(which, dice=dice)
    assert ([step.id for step in table.log()], damage(table)) == ([1], 2)


def test_a_secret_outlasts_its_move_outside_the_journal():
    table = open_table()
    table.run("bargain", {"curse": "lycanthropy"}, picks=["cursed"], actor="Ada", dice=[1, 1])
    table.reroll([1], dice=[2])
    assert not any(word in Path("t.journal.jsonl").read_text() for word in ("lycanthropy", "cursed", "mb1"))
    assert "lycanthropy" not in Path(".t.yaml.moves").read_text()
    assert list(Table.open("t.yaml").overrule("weak").sheets["Ada"]["wounds"]) == ["lycanthropy"]


def test_a_token_is_saved_once_though_the_journal_was_started_afresh():
    table = missed()
    token = table.run("hold", actor="Ada", dice=[3, 3]).resume
    Path("t.journal.jsonl").unlink()
    table.run("hold", picks=["tired", "none"], resume=token)
    with pytest.raises(MovebookError, match="saved already"):
        table.run("hold", picks=["tired", "none"], resume=token)


def test_a_move_stays_with_the_only_sheet_that_could_act_when_another_is_added():
    table = open_table("guard:\n  Ada:\n")
    needs = table.run("hold", dice=[3, 3])
    table.add("guard", "Bo")
    step = table.answer(needs.id, picks=["tired", "none"]).step_id
    assert [sheet["strain"] for sheet in table.sheets().values()] == [2, 0]
    table.overrule("strong", step=step)
    assert next(table.log()).actor == "Ada"


def test_a_waiting_move_does_not_pass_to_the_sheet_that_replaces_its_actor():
    table = open_table("guard:\n  Ada:\n")
    needs = table.run("hold", dice=[3, 3])
    table.retire("Ada")
    table.add("guard", "Bo")
    with pytest.raises(MovebookError, match='no sheet called "Ada"'):
        table.answer(needs.id, picks=["tired", "none"])


@pytest.mark.parametrize(("dice", "warnings"), [([3, 3], 0), ([6, 6], 1)])
def test_a_waiting_roll_is_not_replaced_by_other_dice_in_silence(dice, warnings):
    table = open_table()
    table.run("hold", actor="Ada", dice=[3, 3])
    table.run("hold", actor="Ada", dice=dice, auto=True)
    assert ["with other dice" in found.message for found in table.warnings] == [True] * warnings


def test_a_waiting_move_with_an_impossible_time_is_damage():
    table, moves = open_table(), Path(".t.yaml.moves")
    table.run("hold", actor="Ada", dice=[3, 3])
    moves.write_text(moves.read_text().replace('"time": ', '"time": 9999999'))
    assert table.waiting() == [] and "cannot be read" in table.warnings[0].message
