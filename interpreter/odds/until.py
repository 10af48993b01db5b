"""Checks the condition that ends a chain."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import MovebookError, Span, errors_in, fault
from movebook.interpreter.load import cache
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Program

_PLACE = "until"


class Until(NamedTuple):
    """The condition runs only in this `program`. One that `reads_move` tests the roll or picks just made."""

    program: Program
    condition: c.Expression
    reads_move: bool


def check_until(program: Program, text: str, kind: str, names: Iterable[str]) -> Until:
    """`names` are those of the sheets. The parser is slow to import, so what has been checked is cached."""
    texts = [(file.name, file.path, file.text) for file in program.book.files.values()]
    key = ("until", text, kind, sorted(names), texts)
    until: Until | None = cache.recall(key)
    if until is None:
        until = _checked(program, text, kind, key[3])
        cache.keep(key, until)
    return until


def _checked(program: Program, text: str, kind: str, names: Iterable[str]) -> Until:
    """Checking can add to a program, so it is done in a new one."""
    from movebook.interpreter.load.sources import parser
    from movebook.interpreter.resolve.examples import loose_scope
    from movebook.interpreter.resolve.fitting import condition
    from movebook.interpreter.resolve.units import resolve

    text = " ".join(text.split("\n"))
    span = Span(_PLACE, 1, 1, len(text) + 1)
    try:
        node = parser().expression(text, span)
        resolver = resolve(replace(program.book, examples=[]))
        found = len(resolver.diagnostics)
        scope = loose_scope(resolver, n.Name(span, _PLACE, _PLACE), kind, names)
        code = condition(scope, node)
        for _, label in resolver.tested_labels:
            if label.key not in resolver.index.labels:
                scope.unknown("option", label, [each.text for each in resolver.index.labels.values()])
        if errors := errors_in(resolver.diagnostics[found:]):
            raise MovebookError(*errors)
        if scope.unit.effects & {"throws", "changes"}:
            raise fault("type-mismatch", "This condition must not throw dice or change anything.", span)
    except MovebookError as error:
        placed = (each._replace(source=text) if each.file == _PLACE else each for each in error.diagnostics)
        raise MovebookError(*placed) from None
    reads_move = any(isinstance(each, c.LatestRoll | c.Picked) for each in n.walk(code))
    return Until(resolver.program, code, reads_move)
