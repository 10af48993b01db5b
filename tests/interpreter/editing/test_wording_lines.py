"""Completion and go to definition in `show` and `bookkeeping` lines. In a line, `‸` marks the cursor."""

import pytest

from movebook.interpreter.editing.completion import completions
from movebook.interpreter.editing.definition import definition
from movebook.interpreter.editing.document import Document
from movebook.interpreter.editing.workspace import Workspace

GAME = """\
roles gm
periods scene
sheet character:
  ready: yes/no
  fame: number
sheet crew:
  fame: number 0..9
move "Rest":
  let turns = 1
  choose 1:
    - [rest] Sleep.
let turns = 0
lasting rule "Ready" at end of scene: > Gone.
"""


@pytest.fixture
def at(tmp_path):
    def place(line):
        workspace = Workspace()
        workspace.put(document := Document(str(tmp_path / "a.rules"), GAME + line.replace("‸", ""), "a"))
        return workspace, document, GAME.count("\n") + 1, line.index("‸") + 1

    return place


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("show ‸", ["gm", "scene", "character", "ready", "fame", "crew", "turns", "rest"]),
        ("show fame ‸", ["as"]),
        ('show fame as "‸', []),
        ("bookkeeping ‸", ["ready", "fame", "turns", '"Ready"']),
        ("bookkeeping turns, crew.‸", ["fame"]),
        ('bookkeeping turns and "‸', ['"Ready"']),
    ],
)
def test_only_what_fits_is_offered(at, line, offered):
    assert [offer.written for offer in completions(*at(line)).offers] == offered


def test_both_keywords_are_offered_at_the_left_edge(at):
    assert {"show", "bookkeeping"} <= {offer.written for offer in completions(*at("‸")).offers}


@pytest.mark.parametrize(
    ("line", "declared"),
    [
        ('show fa‸me as "renown"', "fame: number"),
        ("bookkeeping turns, rea‸dy", "ready: yes/no"),
        ("bookkeeping cr‸ew.fame", "sheet crew:"),
        ("bookkeeping crew.fa‸me", "fame: number 0..9"),
        ("bookkeeping tur‸ns", "let turns = 0"),
        ('bookkeeping "Rea‸dy"', 'lasting rule "Ready" at end of scene: > Gone.'),
        ('show g‸m as "Keeper"', "roles gm"),
        ('show sce‸ne as "act"', "periods scene"),
        ('show re‸st as "a nap"', "- [rest] Sleep."),
    ],
)
def test_a_name_leads_to_its_declaration(at, line, declared):
    assert GAME.split("\n")[definition(*at(line)).line - 1].strip() == declared
