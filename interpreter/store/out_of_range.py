"""Stops a move at the moment that it uses a value which the rules do not allow. Any other move can still be played."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.model.state import Sheet, World
from movebook.interpreter.model.values import Ref, Value
from movebook.interpreter.run.machine import Machine

OutOfRange = dict[Ref, dict[int, Diagnostic]]


class _Values(tuple[Value, ...]):
    findings: dict[int, Diagnostic]

    def __getitem__(self, position: Any) -> Any:
        if type(position) is int and position in self.findings:
            raise MovebookError(self.findings[position])
        return super().__getitem__(position)


class _GuardedWorld(World):
    findings: OutOfRange

    def __getitem__(self, ref: Ref) -> Sheet:
        sheet = super().__getitem__(ref)
        if ref not in self.findings:
            return sheet
        values = _Values(sheet.values)
        values.findings = self.findings[ref]
        return sheet._replace(values=values)


@contextmanager
def guarding(findings: OutOfRange, machine: Machine) -> Iterator[None]:
    if not findings:
        yield
        return
    plain, guarded = machine.world, _GuardedWorld(machine.program, ())
    guarded.sheets, guarded.named, guarded.unborn, guarded.removed = (
        plain.sheets,
        plain.named,
        plain.unborn,
        plain.removed,
    )
    guarded.findings, machine.world = findings, guarded
    try:
        yield
    finally:
        machine.world = plain
        for ref in findings.keys() & plain.sheets.keys():
            plain.put(plain[ref]._replace(values=tuple(plain[ref].values)))
