"""Undo and redo, hand edits, damaged journals, and journals from other releases."""

import json
import shutil
from pathlib import Path

import pytest

from movebook import MovebookError, Table
from support.command import movebook
from support.tables import edit, open_table

pytestmark = pytest.mark.usefixtures("write")
JOURNAL = Path("t.journal.jsonl")


def titles(table):
    return [step.title for step in table.log()][::-1]


def noted(*notes):
    table = open_table()
    for note in notes:
        table.note(note)
    return table


def test_undo_and_redo_are_stacks_and_a_new_step_ends_redo():
    table = noted("a", "b", "c")
    assert [table.undo().title, table.undo().title, table.redo().title] == ["c", "b", "b"]
    table.note("d")
    assert titles(table) == ["a", "b", "d"]
    with pytest.raises(MovebookError, match="nothing to redo"):
        table.redo()
    assert [table.undo().title for _ in range(3)] == ["d", "b", "a"]
    with pytest.raises(MovebookError, match="nothing to undo"):
        table.undo()


def test_records_are_found_whatever_their_length_and_line_ends():
    notes = [str(number) * (1, 30, 9000)[number % 3] for number in range(10)]
    table = noted(*notes)
    JOURNAL.write_bytes(b"\xef\xbb\xbf" + JOURNAL.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    assert titles(table) == notes
    assert [table.undo().title for _ in notes] == notes[::-1]
    assert table.warnings == []


def test_undo_runs_no_rules_and_redo_rolls_no_dice():
    table = open_table()
    result = table.set("Ada", {"strain+": 9}, auto=True)
    played = table.run("scavenge", actor="Ada", auto=True)
    after = table.sheets()
    assert (result.sheets["Ada"]["strain"], result.sheets["Ada"]["scars"]) == (0, 1)
    table.undo()
    assert table.undo().changes == ["Ada's strain 0 → 1", "Ada's scars 1 → 0"]
    table.redo()
    assert (table.redo().dice, table.sheets()) == (played.rolls[0].dice, after)


def test_undo_keeps_a_hand_edit_elsewhere_and_records_it():
    table = open_table()
    table.run("rest", actor="Ada")
    edit("t.yaml", "nerve: +2", "nerve: 3  # promoted")
    table.undo()
    assert "nerve: 3  # promoted\n    strain: 1   # a long day" in Path("t.yaml").read_text()
    assert [json.loads(line)["type"] for line in JOURNAL.read_text().splitlines()] == ["step", "edit", "undo"]


def test_undo_names_a_field_that_was_edited_since():
    table = open_table()
    table.set("Ada", {"strain": 3, "scars": 2})
    edit("t.yaml", "strain: 3", "strain: 4")
    before = Path("t.yaml").read_bytes()
    ran = movebook("undo t.yaml")
    assert ran.code == 2 and "t.yaml:6:" in ran.err and "Ada's strain is now 4, not 3" in ran.err
    assert Path("t.yaml").read_bytes() == before
    assert movebook("undo t.yaml --keep-edits").out == "Undone: Set by hand\n  Ada's scars 2 → 0\n"
    table.redo()
    assert [table.sheets()["Ada"][field] for field in ("strain", "scars")] == [4, 2]


def test_undo_does_not_remove_a_sheet_that_was_written_on_since():
    table = open_table()
    table.add("guard", "Cy")
    edit("t.yaml", "Cy: {}", "Cy: {notes: a spy}")
    with pytest.raises(MovebookError, match="Cy has been"):
        table.undo()


def test_an_editor_that_saves_an_older_copy_is_noticed():
    table, stale = open_table(), Path("t.yaml").read_text()
    table.run("rest", actor="Ada")
    Path("t.yaml").write_text(stale.replace("the sergeant", "the captain"))
    assert "The last step (Ada: Rest) is missing" in movebook("sheet t.yaml").err
    table.redo()
    assert (table.sheets()["Ada"]["strain"], table.warnings, titles(table)) == (0, [], ["Rest"])
    assert "the captain" in Path("t.yaml").read_text()


def test_a_torn_last_line_is_named_and_then_trimmed():
    table = noted("a", "b")
    JOURNAL.write_bytes(JOURNAL.read_bytes()[:-20])
    ran = movebook("log t.yaml")
    assert (ran.code, ran.out) == (0, "Note: a\n") and "t.journal.jsonl:2:1" in ran.err and "cut short" in ran.err
    table.note("c")
    assert (titles(table), table.warnings) == (["a", "c"], [])


@pytest.mark.parametrize("damage", [b"\xff\0garbage", b"[]", b'{"format": 1, "id": 2}', b"[" * 100_000], ids=len)
def test_a_damaged_line_is_named_and_kept(damage):
    table = noted("a", "b", "c")
    first, _, last = JOURNAL.read_bytes().splitlines(keepends=True)
    JOURNAL.write_bytes(first + damage + b"\n" + last)
    assert titles(table) == ["a", "c"]
    assert str(table.warnings[0].span) == "t.journal.jsonl:2:1"
    table.undo()
    with pytest.raises(MovebookError, match="missing or damaged"):
        table.undo()
    table.note("d")
    assert damage in JOURNAL.read_bytes()


def test_a_newer_journal_is_refused():
    noted("a")
    edit(JOURNAL, '"format":1', '"format":2')
    ran = movebook("run t.yaml rest --as Ada")
    assert ran.code == 2 and "t.journal.jsonl:1:1" in ran.err and "Upgrade" in ran.err


@pytest.mark.parametrize("events", [[{"event": "Unheard"}], [{"event": "Said", "place": 3}], [7], {"a": 1}, None])
def test_the_recap_does_not_depend_on_the_shape_of_events(events):
    open_table().run("hold", actor="Ada", dice=[6, 6])
    recap = movebook("log t.yaml").out
    assert movebook("log t.yaml --full").out != recap
    JOURNAL.write_text(json.dumps(json.loads(JOURNAL.read_text()) | {"events": events, "new key": 1}) + "\n")
    assert movebook("log t.yaml").out == movebook("log t.yaml --full").out == recap


def test_a_table_and_journal_of_format_1_still_work():
    """The files in `version-1` were written by the first release. Never write them again."""
    shutil.copytree(Path(__file__).with_name("version-1"), ".", dirs_exist_ok=True)
    table = Table.open("t.yaml")
    assert table.warnings == []
    assert movebook("log t.yaml --last 99").out == Path("recap.txt").read_text("utf-8")
    steps, sheets = len(titles(table)), table.sheets()
    assert table.redo().title == "never mind"
    for _ in range(steps + 1):
        table.undo()
    assert Table.open("first.yaml").sheets() == table.sheets()
    for _ in range(steps):
        table.redo()
    assert table.sheets() == sheets
