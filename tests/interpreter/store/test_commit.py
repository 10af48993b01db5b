"""The saving protocol: crashes, other writers, and disks that refuse."""

import errno
import json
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock

from movebook import MovebookError, Table
from movebook.grammar import limits
from movebook.interpreter import files
from movebook.interpreter.load.locations import SHIPPED
from support.tables import edit, lay_table, open_table

pytestmark = pytest.mark.usefixtures("write")
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def journal():
    return [json.loads(line) for line in Path("t.journal.jsonl").read_bytes().splitlines()]


def in_a_process(work, *arguments):
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    return process


def add_a_scar(table):
    table.set("Ada", {"scars+": 1})


def die_at(moment, work=add_a_scar):
    """The moments are just before and just after each call that touches the disk, and halfway through each write."""
    moments = count()

    def maybe_die(*_):
        if next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def mortal(call):
        return lambda *arguments: (maybe_die(), call(*arguments), maybe_die())[1]

    def write_in_halves(path, data, mode, append=False, sync=True, whole=files.write):
        whole(path, data[: len(data) // 2], mode, append)
        whole(path, data[len(data) // 2 :], mode, append=True)

    table = Table.open("t.yaml")
    files.write = write_in_halves
    for name in ("fsync", "replace", "remove", "chmod"):
        setattr(os, name, mortal(getattr(os, name)))
    work(table)


@forks
@pytest.mark.parametrize("after", ["a step", "an edit", "a crash"])
def test_a_process_killed_at_each_moment_of_saving(after, tmp_path, monkeypatch):
    seen, rules = [], lay_table().resolve().with_name("keep.rules")
    for moment in count():
        (tmp_path / str(moment)).mkdir()
        monkeypatch.chdir(tmp_path / str(moment))
        table = Table.open(lay_table(f"rules: {rules}\nguard:\n  Ada: {{}} # hi\n".encode()))
        table.note("begun")
        if after == "an edit":
            edit("t.yaml", "# hi", "# hello")
        if after == "a crash":
            in_a_process(die_at, 13).join()
            assert Path("t.yaml.2.tmp").exists() and len(journal()) == 2
        (process := in_a_process(die_at, moment)).join()

        seen.append(scars := table.sheets()["Ada"]["scars"])
        assert len(list(table.log())) == 1 + scars
        table.set("Ada", {"scars+": 10})
        assert [record["id"] for record in journal()] == list(range(1, len(journal()) + 1))
        assert not list(Path().glob("*.tmp"))
        for _ in range(1 + scars):
            table.undo()
        assert (table.sheets()["Ada"]["scars"], table.undo().title, table.warnings) == (0, "begun", [])
        if process.exitcode == 0:
            break
        assert process.exitcode == -signal.SIGKILL
    assert seen == sorted(seen) and seen.count(0) > 10 and seen.count(1) > 1


def at_each_moment(tmp_path, monkeypatch, prepare, work):
    """Gives the table after `work` has been killed at each moment in turn, and last after it has finished."""
    rules = lay_table().resolve().with_name("keep.rules")
    for moment in count():
        (tmp_path / str(moment)).mkdir()
        monkeypatch.chdir(tmp_path / str(moment))
        prepare(table := Table.open(lay_table(f"rules: {rules}\nguard:\n  Ada: {{}}\ngate:\n  Keep:\n".encode())))
        (process := in_a_process(die_at, moment, work)).join()
        yield table
        if process.exitcode == 0:
            return


@forks
def test_a_move_waits_or_is_saved_whenever_its_answer_is_killed(tmp_path, monkeypatch):
    def pause(table):
        assert table.run("hold", dice=[3, 3]).id == 1

    tables = at_each_moment(tmp_path, monkeypatch, pause, lambda table: table.answer(1, picks=["tired", "none"]))
    seen = {(len(table.waiting()), len(list(table.log())), table.sheets()["Ada"]["strain"]) for table in tables}
    assert seen == {(1, 0, 0), (0, 1, 2)}


@forks
def test_an_overrule_is_whole_whenever_it_is_killed(tmp_path, monkeypatch):
    def miss(table):
        table.run("hold", {"gate": "Keep"}, dice=[1, 1])

    tables = at_each_moment(tmp_path, monkeypatch, miss, lambda table: table.overrule("strong"))
    seen = {(*(step.outcome for step in table.log()), table.sheets()["Keep"]["damage"]) for table in tables}
    assert seen == {("miss", 2), ("strong", 0)}


def tire():
    Table.open("t.yaml").answer(1, picks=["tired"], auto=True)


@forks
def test_of_four_answers_at_once_one_counts():
    table = open_table()
    table.run("hold", actor="Ada", dice=[3, 3])
    answerers = [in_a_process(tire) for _ in range(4)]
    for answerer in answerers:
        answerer.join()
    assert sorted(answerer.exitcode for answerer in answerers) == [0, 1, 1, 1]
    assert table.sheets()["Ada"]["strain"] == 3


@pytest.mark.parametrize("then", ["nothing", "an edit"])
def test_a_temporary_file_that_comes_back_voids_nothing(then):
    table = open_table()
    add_a_scar(table)
    Path("t.yaml.1.tmp").write_bytes(Path("t.yaml").read_bytes())
    if then == "an edit":
        edit("t.yaml", "the sergeant", "the captain")
    assert (len(list(table.log())), table.warnings) == (1, [])
    table.undo()
    assert (table.sheets()["Ada"]["scars"], list(Path().glob("*.tmp"))) == (0, [])


def add_scars(times):
    table = Table.open("t.yaml")
    for _ in range(times):
        table.set("Ada", {"scars+": 1})


@forks
def test_four_writers_at_once_lose_nothing():
    table = open_table()
    original = Path("t.yaml").read_bytes()
    writers = [in_a_process(add_scars, 15) for _ in range(4)]
    for writer in writers:
        writer.join()
    assert [writer.exitcode for writer in writers] == [0] * 4
    assert [record["changes"][0][2] for record in journal()] == list(range(1, 61))
    for _ in range(60):
        table.undo()
    assert Path("t.yaml").read_bytes() == original


def test_an_editor_that_saves_in_mid_save_is_not_overwritten(monkeypatch):
    table, write, edits = open_table(), files.write, [("strain: 1", "strain: 2")]

    def write_while_edited(*arguments, **options):
        write(*arguments, **options)
        while edits:
            edit("t.yaml", *edits.pop())

    monkeypatch.setattr(files, "write", write_while_edited)
    result = table.run("hold", {"brace": True}, actor="Ada", auto=True, picks=["hurt"])
    assert table.sheets()["Ada"]["strain"] == 3
    assert [record["dice"] for record in journal()] == [result.rolls[0].dice]


@pytest.mark.parametrize("failing", range(2))
def test_a_full_disk_leaves_all_as_it_was_and_gives_the_dice(failing, monkeypatch):
    table, write, writes = open_table(), files.write, count()
    table.note("begun")
    before = {path: path.read_bytes() for path in Path().iterdir()}

    def write_until_full(path, data, *how, **options):
        is_full = next(writes) == failing
        write(path, data[:9] if is_full else data, *how, **options)
        if is_full:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files, "write", write_until_full)
    with pytest.raises(MovebookError, match=r"t.yaml cannot be saved: the disk is full.*The dice were 6,5"):
        table.run("hold", actor="Ada", dice=[6, 5])
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_read_only_folder_can_be_read_but_not_saved(monkeypatch):
    table = open_table()

    def refuse(path, flags, *_, real=os.open, **__):
        if flags & os.O_CREAT:
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return real(path, flags)

    # Permissions do not bind the superuser, whom tests often run as.
    monkeypatch.setattr(os, "open", refuse)
    assert table.sheets()["Ada"]["strain"] == 1
    with pytest.raises(MovebookError, match=r"t.yaml cannot be saved: permission denied.*its folder"):
        table.run("rest", actor="Ada")


def test_a_read_only_file_is_respected():
    table = open_table()
    Path("t.yaml").chmod(0o444)
    with pytest.raises(MovebookError, match="the file is read-only"):
        table.run("rest", actor="Ada")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_saving_keeps_a_link_and_the_permissions():
    lay_table(name="real.yaml").chmod(0o640)
    Path("t.yaml").symlink_to("real.yaml")
    Table.open("t.yaml").run("rest", actor="Ada")
    assert Path("t.yaml").is_symlink() and "strain: 0" in Path("real.yaml").read_text()
    assert {Path(name).stat().st_mode & 0o777 for name in ("real.yaml", "real.journal.jsonl")} == {0o640}


def test_a_lock_that_is_never_let_go(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_FOR_A_LOCK", 0)
    table = open_table()
    holder = FileLock(".t.yaml.lock", thread_local=False)
    with ThreadPoolExecutor() as pool:
        pool.submit(holder.acquire).result()
    with pytest.raises(MovebookError, match="Another Movebook"):
        table.note("hello")
    holder.release()


def test_a_shipped_table_is_never_written_to():
    folder = Path(SHIPPED, "city-of-mist")
    before = sorted(folder.iterdir())
    with pytest.raises(MovebookError, match="Make your own copy"):
        Table.open(folder / "example.yaml").note("hello")
    assert sorted(folder.iterdir()) == before
