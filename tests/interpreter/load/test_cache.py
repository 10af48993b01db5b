"""A damaged, stale or unusable cache never changes a result."""

import os
import subprocess
import sys

import pytest

from movebook import load
from movebook.interpreter.load import cache, sources


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("MOVEBOOK_CACHE", str(folder))
    return folder


def said(rules="a.rules"):
    return load(rules).run("m").text


def test_an_edit_is_seen_even_with_the_same_size_and_time(write, home):
    write('move "M":\n  > one', "base.rules")
    write('extends "base.rules"')
    assert said() == ["one"]
    before = os.stat("base.rules")
    write('move "M":\n  > two', "base.rules")
    os.utime("base.rules", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert said() == ["two"]


def test_a_new_file_in_a_folder_is_seen(write, home):
    write('move "M":\n  > one', "game/ruleset.rules")
    assert said("game") == ["one"]
    write('amend move "M":\n  > two', "game/more.rules")
    assert said("game") == ["one", "two"]


def test_a_name_that_now_leads_elsewhere_is_seen(write, home):
    write('move "M":\n  > file', "base.rules")
    write('extends "base"')
    assert said() == ["file"]
    write('move "M":\n  > folder', "base/ruleset.rules")
    assert said() == ["folder"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"one", b"two")]
)
def test_damage_is_a_miss(write, home, damage):
    write('move "M":\n  > one')
    said()
    for entry in home.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert said() == ["one"]


def test_damaged_parser_tables_are_rebuilt(home):
    sources.parser.__wrapped__()
    (tables,) = home.glob("*.lark")
    tables.write_bytes(tables.read_bytes().replace(b"choose", b"chouse"))
    assert "choose" in sources.parser.__wrapped__().keywords


@pytest.mark.parametrize("place", ["", "a.rules/below-a-file"])
def test_no_usable_folder(write, monkeypatch, place):
    write('move "M":\n  > one')
    monkeypatch.setenv("MOVEBOOK_CACHE", place)
    assert said() == said() == ["one"]
    assert os.listdir() == ["a.rules"]


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs POSIX permissions")
def test_a_folder_that_others_can_write_is_not_trusted(home):
    cache.keep("key", 1)
    assert cache.recall("key") == 1
    home.chmod(0o777)
    assert cache.recall("key") is None


def test_old_entries_are_dropped_and_other_files_left(home):
    (home / "notes.txt").write_text("mine")
    for number in range(450):
        cache.keep(number, number)
    assert len(list(home.iterdir())) < 400
    assert (cache.recall(449), (home / "notes.txt").read_text()) == (449, "mine")


def test_a_warm_run_imports_nothing_heavy(write, home):
    write('move "M":\n  > one')
    said()
    script = "import sys; from movebook.cli.main import execute; execute(['run', 'a.rules', 'm']); print(*sys.modules)"
    words = subprocess.run(
        [sys.executable, "-c", script], input="", capture_output=True, text=True, check=True
    ).stdout.split()
    assert "one" in words
    assert not {"lark", "ruamel.yaml", "rich", "jinja2", "prompt_toolkit", "filelock"} & set(words)
