"""Stops a move at the moment that it uses a value which the rules do not allow. Any other move can still be played."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.model.state import Sheet
from movebook.interpreter.model.values import Ref, Value
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.world import World

Misfits = dict[Ref, dict[int, Diagnostic]]


class _Values(tuple[Value, ...]):
    misfits: dict[int, Diagnostic]

    def __getitem__(self, position: Any) -> Any:
        if type(position) is int and position in self.misfits:
            raise MovebookError(self.misfits[position])
        return super().__getitem__(position)


class _WaryWorld(World):
    misfits: Misfits

    def __getitem__(self, ref: Ref) -> Sheet:
        sheet = super().__getitem__(ref)
        if ref not in self.misfits:
            return sheet
        values = _Values(sheet.values)
        values.misfits = self.misfits[ref]
        return sheet._replace(values=values)


@contextmanager
def wary_of(misfits: Misfits, machine: Machine) -> Iterator[None]:
    if not misfits:
        yield
        return
    plain, wary = machine.world, _WaryWorld(machine.program, ())
    wary.sheets, wary.named, wary.unborn, wary.removed = plain.sheets, plain.named, plain.unborn, plain.removed
    wary.misfits, machine.world = misfits, wary
    try:
        yield
    finally:
        machine.world = plain
        for ref in misfits.keys() & plain.sheets.keys():
            plain.put(plain[ref]._replace(values=tuple(plain[ref].values)))
