"""Sheets as they look at the table. A number with a short range from 0 is a track; one that fills to another field
is a clock.
"""

from movebook import MovebookError, Table
from movebook.cli.render.terminal import Line
from movebook.grammar.names import fold
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Field
from movebook.interpreter.model.state import Effect
from movebook.interpreter.model.values import Ref, ref_named
from movebook.interpreter.public.ruleset import program_of
from movebook.interpreter.public.table import state_of
from movebook.interpreter.run.editing import find_sheet
from movebook.interpreter.run.machine import Machine, Move
from movebook.interpreter.run.sheets import entries_in, field_bounds
from movebook.interpreter.run.views import onlooker, sheet_data

_LONGEST_TRACK = 12
_DIAL = "○◔◑◕●"
_ROOM = 76


def _chosen(table: Table, name: str | None, resume: str | None = None) -> tuple[Machine, list[Ref]]:
    machine = onlooker(program_of(table.ruleset), state_of(table, resume))
    sheets = [ref for ref in machine.world.sheets if ref.owner is None]
    if name is None:
        return machine, sheets
    kind = next((key for key in (fold(name), fold(name).removesuffix("s")) if key in machine.world.kinds), None)
    if kind and ref_named(name) not in sheets:
        return machine, machine.world.of_kind(kind)
    return machine, [find_sheet(machine.world, name)]


def sheets_json(table: Table, name: str | None) -> dict[str, object]:
    machine, refs = _chosen(table, name)
    return {"sheets": {".".join(machine.world.path(ref)): sheet_data(machine, ref) for ref in refs}}


def sheets_lines(table: Table, name: str | None, resume: str | None = None) -> list[Line]:
    """One sheet or one kind in full; or else all of them, with only what is not at its default."""
    machine, refs = _chosen(table, name, resume)
    drawer = _Drawer(machine)
    if not refs:
        return [Line("There are no such sheets at this table yet.", note="`add KIND NAME` makes one.")]
    lines: list[Line] = []
    above: list[Line] = []
    for drawn in (drawer.sheet(ref, whole=name is not None) for ref in refs):
        lines += [Line(), *drawn] if above and len(above + drawn) > 2 else drawn
        above = drawn
    return lines


def _label(name: str) -> str:
    return name.replace("_", " ")


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value)) or "-"
    if value is None or isinstance(value, bool):
        return {None: "-", True: "yes", False: "no"}[value]
    return str(value) or "-"


def _lasting(effect: Effect) -> str:
    if effect.uses:
        return f"{effect.title} ({effect.uses} use{'s' * (effect.uses > 1)})"
    return f"{effect.title} (until the {effect.until} ends)" if effect.until else effect.title


def _in_columns(rows: list[tuple[str, str]]) -> list[Line]:
    """Down and then across, so that a long run of ratings takes a few lines."""
    columns = [rows]
    for count in (2, 3):
        height = -(-len(rows) // count)
        split = [rows[start : start + height] for start in range(0, len(rows), height or 1)]
        if height >= 3 and sum(len(_padded(column)[0]) + 4 for column in split) <= _ROOM:
            columns = split
    padded = [_padded(column) for column in columns]
    texts = ("    ".join(column[row] for column in padded if row < len(column)) for row in range(len(padded[0])))
    return [Line(text.rstrip(), indent=2, wraps=len(columns) == 1) for text in texts]


def _padded(rows: list[tuple[str, str]]) -> list[str]:
    left, right = (max((len(row[side]) for row in rows), default=0) for side in (0, 1))
    return [f"{label.ljust(left)}  {value.ljust(right)}" for label, value in rows]


class _Drawer:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.world = machine.world

    def sheet(self, ref: Ref, whole: bool) -> list[Line]:
        sheet, kind, data = self.world[ref], self.world.kind_of(ref), sheet_data(self.machine, ref)
        numbers: list[tuple[str, str]] = []
        others: list[tuple[str, str]] = []
        clocks = [field for field in kind.fields.values() if self._is_clock(ref, field)]
        for field in self._worth_showing(ref):
            if field.entry_kind and entries_in(self.machine, ref, field):
                continue
            if whole or sheet.values[field.position] != field.initial or self._is_clock(ref, field):
                row = _label(field.name), self._drawn(ref, field, data[field.name] or sheet.values[field.position])
                (numbers if field.shape.type.form == "number" else others).append(row)
        for name in (self.machine.units[unit].name for unit in kind.derived.values()) if whole else ():
            (numbers if type(data[name]) is int else others).append((_label(name), f"= {_text(data[name])}"))
        if sheet.effects:
            others.append(("lasting", ", ".join(map(_lasting, sheet.effects))))
        name = ".".join(self.world.path(ref))
        if clocks and len(numbers) == 1:
            name += f"  {numbers.pop()[1]}"
        lines = [Line(name, "title", note=f"({kind.name})"), *_in_columns(numbers)]
        return [*lines, *(Line(text.rstrip(), indent=2) for text in _padded(others)), *self._entries(ref, 2, whole)]

    def _entries(self, ref: Ref, indent: int, whole: bool) -> list[Line]:
        lines = []
        for field in self.world.kind_of(ref).fields.values():
            entries = [each for each in entries_in(self.machine, ref, field) if isinstance(each, Ref)]
            if not (field.entry_kind and entries):
                continue
            briefs = [(self.world[entry].name, self._brief(entry, whole)) for entry in entries]
            listed = ", ".join(f"{name} ({brief})" if brief else name for name, brief in briefs)
            if not any(map(self.world.entries, entries)) and not any(mark in listed for mark in ("□", "■")):
                lines.append(Line(f"{_label(field.name)}: {listed}", indent=indent))
                continue
            lines.append(Line(f"{_label(field.name)}:", indent=indent))
            for entry, text in zip(entries, _padded(briefs), strict=True):
                lines += [Line(text.rstrip(), indent=indent + 2), *self._entries(entry, indent + 4, whole)]
        return lines

    def _brief(self, ref: Ref, whole: bool) -> str:
        """A yes/no is shown by its name, so one that is no, as it starts, goes unsaid; and so does a blank."""
        sheet, data, parts = self.world[ref], sheet_data(self.machine, ref), []
        for field in self._worth_showing(ref):
            value = f'"{data[field.name]}"' if field.shape.type.form == "text" else data[field.name]
            held = sheet.values[field.position]
            is_blank = held is False or held in (None, "", ())
            if not field.entry_kind and (
                held != field.initial or self._is_clock(ref, field) or (whole and not is_blank)
            ):
                parts.append(_label(field.name) + ("" if value is True else f" {self._drawn(ref, field, value)}"))
        return ", ".join([*parts, *map(_lasting, sheet.effects)])

    def _worth_showing(self, ref: Ref) -> list[Field]:
        """A clock shows its own size."""
        fields, values = self.world.kind_of(ref).fields, self.world[ref].values
        clocks = (each for each in fields.values() if self._is_clock(ref, each) and values[each.position] is not None)
        sizes = {clock.shape.high.key for clock in clocks if isinstance(clock.shape.high, c.Field)}
        return [field for field in fields.values() if field.key not in sizes]

    def _is_clock(self, ref: Ref, field: Field) -> bool:
        """It runs up to another field, which is never 0."""
        high = field.shape.high
        size = self.world.kind_of(ref).fields.get(str(high.key)) if isinstance(high, c.Field) else None
        return size is not None and type(size.initial) is int and size.initial > 0

    def _drawn(self, ref: Ref, field: Field, value: object) -> str:
        if type(value) is not int:
            return "-" if value == () else _text(value)
        try:
            low, high = field_bounds(self.machine, ref, field, Move(None, ref).frame)
        except MovebookError:
            return str(value)
        if low is not None and low < 0:
            return f"{value:+}" if value else "0"
        if low is None or not high or not low <= value <= high:
            return f"{value}/{high}" if self._is_clock(ref, field) else str(value)
        if self._is_clock(ref, field):
            dial = _DIAL[0 if not value else 4 if value == high else min(max(round(4 * value / high), 1), 3)]
            segments = f"{'■' * value}{'□' * (high - value)} " if high <= 2 * _LONGEST_TRACK else ""
            return f"{dial} {segments}{value}/{high}"
        return f"{'■' * value}{'□' * (high - value)} {value}" if high <= _LONGEST_TRACK else f"{value}/{high}"
