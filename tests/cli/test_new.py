import re
from pathlib import Path

import pytest

from movebook.interpreter.load.locations import shipped_games
from support.command import movebook


def assert_works(file):
    assert movebook(f"lint {file}").text == ""
    assert "1 passed, 0 failed" in movebook(f"test {file}").out
    assert movebook(f"run {file} 'Try Your Luck' --seed 1 --auto").code == 0


@pytest.mark.parametrize("game", [None, *shipped_games()])
def test_a_starter_lints_tests_and_runs(write, game):
    assert movebook("new ours.rules" + (f" --extends {game}" if game else "")).code == 0
    assert_works("ours.rules")
    starter, _, hints = Path("ours.rules").read_text().partition("to try them.\n")
    assert bool(hints) == bool(game)
    assert movebook(f"lint {write(starter + chr(10) + re.sub('(?m)^# ', '', hints))}").text == ""


def test_a_base_is_named_from_the_new_file_and_its_names_are_avoided(write):
    movebook("new base.rules")
    assert movebook("new sub/ours --extends base.rules").code == 0
    assert 'extends "../base.rules"' in Path("sub/ours.rules").read_text()
    assert_works("sub/ours.rules")


@pytest.mark.parametrize("line", ["new a.rules", "new b.rules --extends nowhere", "new b.docx", "new b.yaml"])
def test_a_refusal_leaves_the_folder_as_it_was(write, line):
    write("# mine")
    assert movebook(line).code == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.rules": "# mine"}
