"""Moves that wait at a table: listed, answered once, and saved once."""

import base64
import json
import pickle
import time
import zlib
from pathlib import Path

import pytest

from movebook import MovebookError, Table, load
from movebook.grammar import limits
from movebook.interpreter.run import token as tokens
from support.command import movebook
from support.tables import edit, open_table

pytestmark = pytest.mark.usefixtures("write")


def hold(table, actor="Ada"):
    """It waits for the GM to pick."""
    return table.run("hold", actor=actor, dice=[3, 3])


def test_a_move_waits_for_any_process_and_each_question_is_answered_once():
    first = hold(open_table())
    table = Table.open("t.yaml")
    [waiting] = table.waiting()
    assert (waiting.id, waiting.title, waiting.actor, waiting.needs) == (first.id, "Hold the Door", "Ada", first)
    second = table.answer(first.id, picks=["hurt", "none"])
    assert [(each.needs.id, each.needs.name) for each in table.waiting()] == [(second.id, "where_hurt")]
    with pytest.raises(MovebookError, match="answered or abandoned already"):
        table.answer(first.id, picks=["tired"])
    result = table.answer(second.id, {"where_hurt": "knee"})
    assert (list(result.sheets["Ada"]["wounds"]), result.step_id, table.waiting()) == (["knee"], 1, [])
    with pytest.raises(MovebookError, match="no question 9"):
        table.answer(9)


def test_a_refused_answer_leaves_the_question_waiting():
    table = open_table()
    needs = hold(table)
    with pytest.raises(MovebookError, match="Did you mean `tired`"):
        table.answer(needs.id, picks=["tierd"])
    assert table.answer(needs.id, picks=["tired", "none"]).sheets["Ada"]["strain"] == 3


def with_a_question_at_the_end_of_a_watch():
    open_table()
    edit("keep.rules", "at end of watch:", "at end of watch:\n  ask gm for calm: yes/no")
    return Table.open("t.yaml")


COMMANDS = {
    "move": (lambda t, **how: t.run("hold", actor="Ada", dice=[3, 3], **how), {"picks": ["tired", "none"]}),
    "set": (lambda t, **how: t.set("Ada", {"strain+": 5}, because="a fall", **how), {"inputs": {"scarred": True}}),
    "add": (lambda t, **how: t.add("gate", "North Gat", {"size": 9}, **how), {"inputs": {"meant": "new"}}),
    "end": (lambda t, **how: t.end("watch", **how), {"inputs": [("calm", True), ("calm", True)]}),
    "roll": (lambda t, dice=(), **how: t.roll("2d6", purpose="rain", dice=dice, **how), {"dice": [1, 2]}),
}


@pytest.mark.parametrize("kind", COMMANDS)
def test_an_id_and_a_token_save_the_same_step_and_only_once(kind):
    table, (call, answer) = with_a_question_at_the_end_of_a_watch(), COMMANDS[kind]
    needs = call(table)
    by_id = Table.open("t.yaml").answer(needs.id, **answer)
    with pytest.raises(MovebookError, match="saved already, as step 1"):
        call(table, resume=needs.resume, **answer)
    step = table.undo()
    assert call(table, resume=needs.resume, **answer) == by_id
    assert [each[:7] for each in table.log()] == [step[:7]] and step.kind == kind
    table.undo()
    table.redo()
    Path(".t.yaml.moves").unlink()
    with pytest.raises(MovebookError, match="saved already"):
        call(table, resume=needs.resume, **answer)


def test_the_command_refuses_a_token_that_has_been_used():
    open_table()
    token = movebook("run t.yaml hold --as Ada --dice 3,3 --format json").json["resume"]
    runs = [movebook(f"run t.yaml hold --resume {token} --pick tired --auto") for _ in range(2)]
    assert [ran.code for ran in runs] == [0, 2] and "strain: 3" in Path("t.yaml").read_text()


def test_all_the_tokens_of_one_move_are_one():
    table = open_table()
    first = hold(table)
    second = table.run("hold", picks=["hurt"], resume=first.resume)
    afresh = table.run("hold", actor="Ada")
    assert len(table.waiting()) == 1
    table.answer(afresh.id, auto=True)
    for needs in (first, second, afresh):
        with pytest.raises(MovebookError, match="saved already"):
            table.run("hold", auto=True, resume=needs.resume)


def test_tokens_made_away_from_a_table_are_saved_once_too():
    table, rules = open_table(), load("keep.rules")
    first = hold(rules)
    second = rules.run("hold", picks=["hurt"], resume=first.resume)
    table.run("hold", auto=True, resume=second.resume)
    with pytest.raises(MovebookError, match="saved already"):
        table.run("hold", auto=True, resume=first.resume)
    assert table.run("hold", auto=True, resume=rules.run("hold", actor="Ada", dice=[3, 4]).resume).step_id == 2


def test_the_same_move_can_be_played_twice_with_the_same_dice():
    table = open_table()
    paused = [hold(table), hold(table)]
    assert [table.run("hold", auto=True, resume=needs.resume).step_id for needs in paused] == [1, 2]


def test_a_move_still_waits_next_week_but_starting_it_again_throws_afresh(monkeypatch):
    table, next_week = open_table(), time.time() + 7 * 24 * 3600
    hold(table)
    monkeypatch.setattr(time, "time", lambda: next_week)
    assert table.waiting()[0].needs.dice == [3, 3]
    assert table.run("hold", actor="Ada", dice=[]).kind == "dice"


def test_moves_wait_side_by_side_and_can_be_abandoned():
    table = open_table()
    ada, bo = hold(table), hold(table, "Bo")
    table.abandon(ada.id)
    assert [each.id for each in table.waiting()] == [bo.id]
    table.abandon(bo.resume)
    assert (table.waiting(), list(table.log())) == ([], [])


def test_a_move_that_no_longer_fits_is_listed_with_the_cause():
    table = open_table()
    ada, bo = table.run("hold", actor="Ada", dice=[3, 3], picks=["hurt", "none"]), hold(table, "Bo")
    table.set("Ada", {"nerve": -1})
    table.retire("Bo")
    assert [each.needs for each in table.waiting()] == [None, None]
    assert ["no longer fit" in table.waiting()[0].problem, '"Bo"' in table.waiting()[1].problem] == [True, True]
    table.abandon(ada.id)
    table.abandon(bo.resume)
    assert table.waiting() == []


def test_a_move_whose_question_has_gone_goes_on_with_no_answer():
    table = open_table()
    needs = table.set("Ada", {"strain+": 4})
    table.run("rest", actor="Ada")
    assert "no longer needs" in table.waiting()[0].problem
    assert table.answer(needs.id).sheets["Ada"]["strain"] == 4


def test_a_move_waits_through_a_new_setting_in_its_rules():
    table = open_table()
    needs = hold(table)
    edit("keep.rules", "  ask footing: one of firm, slick = firm", "  ask lit: yes/no = yes")
    assert Table.open("t.yaml").answer(needs.id, auto=True).outcome == "weak"


def test_only_so_many_moves_wait(monkeypatch):
    monkeypatch.setattr(limits, "WAITING_MOVES", 2)
    table = open_table()
    for sides in (4, 6, 8):
        table.roll(f"d{sides}", dice=[])
    assert '"Roll d4", was abandoned' in table.warnings[0].message
    assert [each.title for each in table.waiting()] == ["Roll d6", "Roll d8"]


@pytest.mark.parametrize("damage", ["", "[]", '{"waiting": [{"id": 1}]}', "[" * 100_000], ids=len)
def test_a_damaged_list_of_moves_is_named_and_tokens_still_work(damage):
    table = open_table()
    needs = hold(table)
    Path(".t.yaml.moves").write_text(damage)
    assert table.waiting() == [] and ".t.yaml.moves cannot be read" in table.warnings[0].message
    table.run("hold", auto=True, resume=needs.resume)
    assert (table.waiting(), table.warnings) == ([], [])


def test_ids_are_not_among_the_fields_that_callers_unpack():
    table = open_table()
    needs = hold(table)
    result = table.answer(needs.id, auto=True)
    assert (len(needs), len(result), len(next(table.log()))) == (16, 8, 10)
    assert (pickle.loads(pickle.dumps(needs)).id, needs.to_json()["id"], result.to_json()["step_id"]) == (1, 1, 1)


def opened(token):
    sealed = base64.urlsafe_b64decode(token[3:] + "==")
    return json.loads(zlib.decompress(tokens._scrambled(sealed[6:], sealed[:6]), wbits=-15))


def sealed(fields):
    data = zlib.compress(json.dumps(fields).encode(), wbits=-15)
    return "mb1" + base64.urlsafe_b64encode(tokens._check(data) + tokens._scrambled(data, tokens._check(data))).decode()


def spoiled(value):
    """Every way to put something else in place of one part."""
    yield from (None, True, -1, 10**30, 1.5, "x", [], [None], [[]], {"x": None})
    for place, part in enumerate(value) if isinstance(value, list) else ():
        yield from ([*value[:place], other, *value[place + 1 :]] for other in spoiled(part))


def test_a_resealed_token_of_any_shape_plays_or_is_refused():
    table, rules = open_table(), load("keep.rules")
    needs = table.run("hold", {"brace": True}, actor="Ada", dice=[3, 3], picks=["hurt"], sheet={"scars": 1})
    fields = opened(table.reroll([1], dice=[4], resume=needs.id).resume)
    assert rules.run("hold", auto=True, resume=sealed(fields)).outcome == "weak"
    refused = 0
    for other in spoiled(fields):
        try:
            rules.run("hold", auto=True, resume=sealed(other))
        except MovebookError:
            refused += 1
    assert refused > 300
