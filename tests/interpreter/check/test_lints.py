"""Each lint on the cases in cases.toml: what it must find, and what it must leave alone."""

import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from movebook import lint
from movebook.interpreter.check.outline import WALKS
from movebook.interpreter.model import code

HERE = Path(__file__).parent
CASES = tomllib.loads((HERE / "cases.toml").read_text("utf-8"))
MARK = re.compile(r"\s*#! (?:([a-z-]+): )?(.*)")


@pytest.mark.parametrize(("table", "name"), [(table, name) for table, cases in CASES.items() for name in cases])
def test_case(write, table, name):
    lines, wanted = ['extends "game.rules"'], []
    for line in CASES[table][name].split("\n"):
        if mark := MARK.search(line):
            wanted.append((len(lines) + 1, mark[1] or table, mark[2]))
        if not mark or mark.start():
            lines.append(MARK.sub("", line))
    write((HERE / "game.rules").read_text("utf-8"), "game.rules")
    found = lint(write("\n".join(lines)))
    assert sorted({(each.line, each.code) for each in found}) == [want[:2] for want in wanted], list(map(str, found))
    assert all(each.file == "a.rules" for each in found)
    for line, _, words in wanted:
        assert any(words in str(each) for each in found if each.line == line), list(map(str, found))


def test_the_outline_walks_every_kind_of_node():
    assert {*get_args(code.Expression), *get_args(code.Statement)} - set(WALKS) == set()
