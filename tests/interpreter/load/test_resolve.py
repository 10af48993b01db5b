"""Faults in names and types are found before anything runs, each once."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path
from typing import get_args

import pytest

from movebook.grammar import nodes as n
from movebook.interpreter import resolve
from movebook.interpreter.load.analysis import analyse
from movebook.interpreter.resolve.scope import EXPRESSIONS, STATEMENTS

GAME = """\
roles gm
sheet character:
  strain: number 0..5
  stance: one of calm, broken
  mood: one of up, down
  notes: many text
  let steady = 5 - strain
sheet crew:
  fame: number
default roll basic(bonus):
  total 2d6 + bonus
  band miss 6-
  band hit 7+
procedure wear(who, amount):
  add amount to who.strain
  return amount
rule "Always" after roll basic: > Rolled.
move "Other":
  ask size: number
"""

IN_A_MOVE = [
    ("add 1 to strian", "unknown-name", "`strain`"),
    ("add 1 to fame", "unknown-name", "the crew.fame"),
    ("add 1 to crew_fame", "unknown-name", "`the crew.fame`"),
    ("clear 1 from strain", "type-mismatch", "`subtract 1 from strain`"),
    ('choose 1:\n    - [note] One.\n  add "x" to note', "unknown-name", "Did you mean `notes`?"),
    ("choose 1:\n    - [note] One.\n  if note: stop", "unknown-name", "To test it, write `picked(note)`"),
    ("add 1 to steady", "type-mismatch", "worked out"),
    ('add "lots" to strain', "type-mismatch", "a number is needed"),
    ("add 1 to stance", "type-mismatch", "`raise`"),
    ("set stance to up", "type-mismatch", "one of calm, broken"),
    ("set stance to clam", "unknown-name", "`calm`"),
    ("set strain to none", "type-mismatch", "none"),
    ("if stance is mood: stop", "type-mismatch", "never"),
    ("if strain: stop", "type-mismatch", "`strain > 0`"),
    ("> {count(3d6 where it is 5 or 6)}", "type-mismatch", "`it is 6`"),
    ("if wear(you, 1) > 0: stop", "type-mismatch", "change nothing"),
    ("> {wear(you, 1)}", "type-mismatch", "change nothing"),
    ("do wear(you)", "type-mismatch", "wear(who, amount)"),
    ("do waer(you, 1)", "unknown-name", "`wear`"),
    ("roll strain", "type-mismatch", "roll + strain"),
    ("roll basci(1)", "unknown-name", "`basic`"),
    ("on hit: stop", "unknown-name", "no roll"),
    ("roll + 1\n  on hti: stop", "unknown-name", "`hit`"),
    ("roll 2d6\n  on hit: stop", "unknown-name", "range"),
    ("roll + 1\n  set total to 3", "type-mismatch", "after roll"),
    ("> {it}", "unknown-name", "where"),
    ("> {excess}", "unknown-name", "whenever"),
    ("let strain = 1\n  > {strain}", "ambiguous-name", "you.strain"),
    ("let x = 1\n  let x = 2", "duplicate", "set x to"),
    ("for each x in notes: let y = x\n  > {y}", "unknown-name", "loop"),
    ("for each x in strain: stop", "type-mismatch", "a list"),
    ('play "Ohter"', "unknown-name", '"Other"'),
    ('play "Other" with sise = 1', "unknown-name", "`size`"),
    ('play "Other" with size = "big"', "type-mismatch", "a number"),
    ("mc chooses 1:\n    - A.", "unknown-name", "roles mc"),
    ("choose 1:\n    - [a] A.\n    - [a] B.", "duplicate", "`a`"),
    ("choose 1:\n    - [guard] A.\n  if picked(gaurd): stop", "unknown-name", "`guard`"),
    ("choose 1:\n    - [a, cost 2] A.", "type-mismatch", "paid in"),
    ("choose 1 from l\n  list l:\n    - A.\n      choose 1 from l", "cycle", "its own options"),
    ('give "Always"', "type-mismatch", "lasting rule"),
    ("do p()\nprocedure p():\n  cancel", "type-mismatch", "before"),
    ("return 1", "type-mismatch", "`stop`"),
    ("end scene", "unknown-name", "periods scene"),
    ("ask n: numbr", "unknown-name", "`number`"),
    ("> {2 fate dice}", "unknown-name", "die fate"),
]

AT_TOP_LEVEL = [
    ('example "E":\n  given fame = 11', "unknown-name", "`the crew.fame`"),
    ("let a = b\nlet b = a", "cycle", "from itself"),
    ("amend sheet character:\n  let a = a + 1", "cycle", "from itself"),
    ("amend sheet character:\n  strain: number", "duplicate", "replace"),
    ("amend sheet character:\n  luck: number 0..7 = 9", "type-mismatch", "outside"),
    ("amend sheet character:\n  luck: number = strain", "type-mismatch", "before play"),
    ('move "other":\n  stop', "duplicate", "replace"),
    ("default roll second:\n  total d6", "duplicate", "default"),
    ("roll second:\n  band any 1+", "type-mismatch", "no total"),
    ("procedure idle:\n  add 1 to strian", "unknown-name", "`strain`"),
    ('rule "R" after roll basci: stop', "unknown-name", "`basic`"),
    ('rule "R" after basic: stop', "unknown-name", "after roll"),
    ('rule "R" before procedure wear: cancel', "type-mismatch", "cannot be cancelled"),
    ('rule "R" after roll basic in "Ohter": stop', "unknown-name", '"Other"'),
    ('rule "R" after roll basic for crew: add 1 to strain', "unknown-name", "another kind"),
    ('rule "R" whenever fame reaches 3: stop', "unknown-name", "crew.fame"),
    ('rule "R" whenever steady reaches 3: stop', "type-mismatch", "worked out"),
    ('remove move "Ohter"', "unknown-name", '"Other"'),
    ("set cost to 1", "unknown-name", "setting"),
    ('amend move "Other":\n  remove option a', "unknown-name", "option"),
    ('amend move "Other":\n  replace on 7-9: stop', "unknown-name", "leave out `replace`"),
    ('amend move "Other":\n  add before roll: stop', "unknown-name", "no `roll` line"),
    ("words w: a, b\nask q: one of w\namend words q:\n  add c", "type-mismatch", "amend words w"),
    ("amend roll basic:\n  remove band mis", "unknown-name", "`miss`"),
    ('example "E":\n  given strian = 1', "unknown-name", "`strain`"),
    ('example "E":\n  dice 1', "syntax", "`play`"),
]


def faults(write, text):
    return analyse(write(GAME + text + "\n")).diagnostics


def test_the_game_itself_is_sound(write):
    assert faults(write, "") == []


@pytest.mark.parametrize(
    ("text", "code", "says"), [*((f'move "M":\n  {line}', *rest) for line, *rest in IN_A_MOVE), *AT_TOP_LEVEL]
)
def test_one_mistake_makes_one_finding(write, text, code, says):
    (found,) = faults(write, text)
    assert found.code == code
    assert found.line > GAME.count("\n")
    assert says in f"{found.message} {found.help}"


def test_a_wrong_argument_shows_the_call_too(write):
    (found,) = faults(write, 'move "M":\n  do wear(you, "a lot")')
    assert (found.source, found.related[0].source) == ("  add amount to who.strain", '  do wear(you, "a lot")')


def test_using_a_broken_declaration_is_no_second_fault(write):
    found = faults(write, 'procedure rest(\n  stop\nmove "M":\n  do rest(1)\n  add 1 to strian')
    assert [each.code for each in found] == ["syntax", "unknown-name"]


def test_every_statement_and_expression_has_a_check():
    assert set(STATEMENTS) == set(get_args(n.Statement))
    assert set(EXPRESSIONS) == set(get_args(n.Expression))


def test_the_resolvers_modules_import_in_no_circle():
    imports = {}
    for path in Path(resolve.__file__).parent.glob("*.py"):
        lines = [line for line in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(line, ast.ImportFrom)]
        names = {f"{line.module}.{name.name}" for line in lines for name in line.names}
        inside = {name.removeprefix(f"{resolve.__name__}.") for name in names if name.startswith(resolve.__name__)}
        imports[path.stem] = {name.split(".")[0] for name in inside}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("scope") < order.index("units")
