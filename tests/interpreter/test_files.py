"""Saving whole files, and waiting for one that Windows has locked."""

import errno
import os
import sys
import threading
from pathlib import Path

import pytest

from movebook.interpreter import files

pytestmark = pytest.mark.usefixtures("write")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks a file that is open")


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture
def refuse(monkeypatch):
    """`refuse(owner, name, times)` makes that function fail as it does on Windows while the file is in use."""
    monkeypatch.setattr(files, "_OPEN_FILES_ARE_LOCKED", True)
    Path("a").write_bytes(b"old")

    def refuse_at_first(owner, name, times):
        real, calls = getattr(owner, name, open), []

        def refusing(*arguments):
            calls.append(arguments)
            if len(calls) <= times:
                raise PermissionError(errno.EACCES, "Access is denied")
            return real(*arguments)

        monkeypatch.setattr(owner, name, refusing, raising=False)
        return calls

    return refuse_at_first


def test_saving_waits_for_a_file_in_use(refuse):
    refuse(os, "replace", 3)
    files.save_all({"a": b"new"})
    assert folder() == {"a": b"new"}


def test_reading_waits_for_a_file_being_replaced(refuse):
    refuse(files, "open", 3)
    assert files.read("a") == b"old"


def test_a_file_that_stays_in_use_is_left_alone_with_advice(refuse, monkeypatch):
    monkeypatch.setattr(files, "SECONDS_FOR_A_BUSY_FILE", 0)
    refuse(os, "replace", 1)
    with pytest.raises(OSError) as raised:
        files.save_all({"a": b"new"})
    cause, advice = files.explain(raised.value)
    assert (raised.value.filename, folder()) == ("a", {"a": b"old"})
    assert cause.startswith("another program has it open") and advice.startswith("Close it")


def test_a_rename_is_called_off_by_what_happened_while_waiting(refuse):
    tries = refuse(os, "replace", 1)
    files.write_draft("draft", b"new", "a")

    def check():
        if tries:
            raise ValueError

    with pytest.raises(ValueError):
        files.replace("draft", "a", check)
    assert Path("a").read_bytes() == b"old"


def test_a_protected_folder_is_not_waited_for(refuse):
    tries = refuse(os, "open", 1)
    with pytest.raises(PermissionError):
        files.save_all({"b": b"new"})
    assert len(tries) == 1


def test_a_disposable_file_is_not_waited_for(refuse):
    refuse(os, "replace", 1)
    files.save_disposable("a", b"new")
    assert folder() == {"a": b"old"}


def test_one_draft_that_cannot_be_written_changes_no_file():
    Path("a").write_bytes(b"old")
    with pytest.raises(FileNotFoundError) as raised:
        files.save_all({"a": b"new", "nowhere/b": b"new"})
    assert (raised.value.filename, folder()) == ("nowhere/b", {"a": b"old"})


def test_a_new_file_has_ordinary_permissions_and_its_own_line_ends():
    Path("ordinary").touch()
    files.save_all({"a": b"one\ntwo\r\n"})
    assert (os.stat("a").st_mode, files.read("a")) == (os.stat("ordinary").st_mode, b"one\ntwo\r\n")


@on_windows
def test_a_file_that_is_really_open(monkeypatch):
    Path("a").write_bytes(b"old")
    with open("a", "rb") as reader:
        with monkeypatch.context() as briefly, pytest.raises(OSError, match="another program"):
            briefly.setattr(files, "SECONDS_FOR_A_BUSY_FILE", 0)
            files.save_all({"a": b"new"})
        threading.Timer(0.1, reader.close).start()
        files.save_all({"a": b"new"})
    assert folder() == {"a": b"new"}
