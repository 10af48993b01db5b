"""Sheets as plain data, worked-out fields included."""

from movebook.grammar.diagnostic import MovebookError
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.state import LASTING_RULES as LASTING_RULES
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import Raw, Ref
from movebook.interpreter.run.expressions import read_field
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.reading import as_raw
from movebook.interpreter.run.script import Answers, Paused, Script
from movebook.interpreter.run.settings import OUTSIDE
from movebook.interpreter.run.sheets import entries_in
from movebook.interpreter.run.transaction import outside_any_move


def read_only_machine(program: Program, state: State) -> Machine:
    """A machine for looking only. It has no dice, and gives no answer but the usual one."""
    return Machine(program, state, Script(Answers(dice=[], auto=True)))


def sheet_data(machine: Machine, ref: Ref) -> dict[str, object]:
    """A worked-out field that needs dice or an answer is None."""
    world = machine.world
    sheet, kind = world[ref], world.kind_of(ref)
    data: dict[str, object] = {}
    for field in kind.fields.values():
        if field.entry_kind:
            entries = (entry for entry in entries_in(machine, ref, field) if isinstance(entry, Ref))
            data[field.name] = {world[entry].name: sheet_data(machine, entry) for entry in entries}
        else:
            data[field.name] = as_raw(machine, sheet.values[field.position])
    for key, unit in kind.derived.items():
        data[machine.units[unit].name] = _worked_out(machine, ref, key)
    if sheet.effects:
        data[LASTING_RULES] = [effect._asdict() for effect in sheet.effects]
    return data


def _worked_out(machine: Machine, ref: Ref, key: str) -> Raw:
    machine.steps = 0
    try:
        with outside_any_move(machine, ref) as frame:
            return as_raw(machine, read_field(machine, ref, key, frame, OUTSIDE))
    except (Paused, MovebookError):
        pass
    return None
