"""Sheets with all that is needed to draw them: each field's description, value and present range."""

from typing import Any, NamedTuple

from movebook.grammar.diagnostic import MovebookError
from movebook.grammar.names import fold
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.state import Effect, State
from movebook.interpreter.model.values import Raw, Ref, ref_named
from movebook.interpreter.run.editing import find_sheet
from movebook.interpreter.run.machine import Machine, Move
from movebook.interpreter.run.sheets import field_bounds
from movebook.interpreter.run.transaction import read_only_machine, sheet_data
from movebook.interpreter.service.game import Field, Kind, kind_of


class Value(NamedTuple):
    """The field's type has the range that it has on this sheet just now. A field of entries has their names.

    `text` is the value as players read it.
    """

    field: Field
    value: Raw
    text: str
    entries: "tuple[Sheet, ...]" = ()


class Sheet(NamedTuple):
    """`path` is the name, or for an entry the way to it with dots. `data` is as in `Table.sheets`."""

    name: str
    path: str
    kind: Kind
    values: tuple[Value, ...]
    lasting: tuple[Effect, ...]
    data: dict[str, Any]


def chosen_sheets(program: Program, state: State, name: str | None) -> list[Sheet]:
    """Every sheet; or the sheet or entry of this name; or else all of this kind."""
    reader = SheetReader(program, state)
    world = reader.machine.world
    refs = [ref for ref in world.sheets if ref.owner is None]
    if name is not None:
        kind = next((key for key in (fold(name), fold(name).removesuffix("s")) if key in world.kinds), None)
        refs = world.of_kind(kind) if kind and ref_named(name) not in refs else [find_sheet(world, name)]
    return list(map(reader.sheet, refs))


class SheetReader:
    def __init__(self, program: Program, state: State) -> None:
        self.machine: Machine = read_only_machine(program, state)
        self._kinds: dict[str, Kind] = {}

    def sheet(self, ref: Ref) -> Sheet:
        world = self.machine.world
        held, declared = world[ref], world.kind_of(ref)
        if held.kind not in self._kinds:
            self._kinds[held.kind] = kind_of(self.machine.program, declared)
        kind = self._kinds[held.kind]
        data: dict[str, Any] = sheet_data(self.machine, ref)
        values = tuple(self._value(ref, field, data[field.name]) for field in kind.fields)
        return Sheet(held.name, ".".join(world.path(ref)), kind, values, held.effects, data)

    def _value(self, ref: Ref, field: Field, value: Any) -> Value:
        key = fold(field.name)
        declared = self.machine.world.kind_of(ref).fields.get(key)
        if declared and declared.entry_kind:
            refs = self.machine.world.entries_in(ref, declared)
            return Value(field, list(value), ", ".join(value), tuple(map(self.sheet, refs)))
        if declared and key in self.machine.world.kind_of(ref).tied:
            try:
                low, high = field_bounds(self.machine, ref, declared, Move(None, ref).frame)
            except MovebookError:
                low = high = None
            field = field._replace(type=field.type._replace(low=low, high=high))
        return Value(field, value, self.machine.program.book.spoken(value))
