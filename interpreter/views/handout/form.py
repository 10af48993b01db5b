"""A sheet as it is laid out on paper, blank or filled in: its sections, and a place for each field."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from movebook.interpreter.views.wording import capitalised, signed

if TYPE_CHECKING:
    from movebook.interpreter.service.game import Field, Kind
    from movebook.interpreter.service.sheets import Sheet, Value

# Past these, a number is written in, and so is a word.
_LONGEST_TRACK = 40
_MOST_CHOICES = 12
# An entry with more fields than this gets a plain line on a blank sheet.
_MOST_IN_A_ROW = 3
_BLANK_ROWS = 3
_BLANK_PANELS = 4


@dataclass(frozen=True)
class Track:
    """`style` is `dots`, `boxes` or `clock`."""

    style: str
    filled: int
    size: int


@dataclass(frozen=True)
class Slot:
    """The place for one field, which is drawn by its `shape`. `room` is how many lines are left to write on.

    `choices` pairs each word with whether it is ticked. `most` is what a number is out of.
    """

    shape: Literal["number", "track", "tick", "choices", "lines", "entries"]
    label: str
    text: str = ""
    note: str = ""
    most: str = ""
    track: Track | None = None
    is_ticked: bool = False
    choices: tuple[tuple[str, bool], ...] = ()
    entries: tuple[Entry, ...] = ()
    room: int = 0


@dataclass(frozen=True)
class Entry:
    """It takes one row, unless it holds entries of its own and so `is_panel`."""

    name: str
    slots: tuple[Slot, ...]
    note: str = ""
    is_panel: bool = False


@dataclass
class Form:
    """By heading. The fields that are in no section come first, under the name of their kind."""

    sections: dict[str, list[Slot]] = field(default_factory=dict)


def blank_form(kind: Kind, slots: Mapping[str, Slot]) -> Form:
    return _in_sections(kind, {"": Slot("lines", "Name", room=1), **slots})


def blank_slots(
    kind: Kind, kinds: Mapping[str, Kind], left_out: Container[tuple[str, str]], made: Container[str]
) -> dict[str, Slot]:
    """By field. `left_out` holds the names of kinds with their fields. Creation sets those that are `made`."""

    def entries(held: Field, inner: Kind) -> Slot:
        fields = [each for each in _shown(inner, left_out) if not (each.worked_out or each.bookkeeping)]
        slots = [replace(_blank(each, True), note="") for each in fields]
        slot = Slot("entries", capitalised(held.label), note=held.about)
        if any(each.type.many and each.type.kind for each in fields):
            return replace(slot, entries=(Entry("", tuple(slots), is_panel=True),) * _BLANK_PANELS)
        row = _with_one_empty_box(slots)
        if 0 < len(row) <= _MOST_IN_A_ROW and all(each.shape in ("number", "track", "tick") for each in row):
            return replace(slot, entries=(Entry("", row),) * _BLANK_ROWS)
        # An entry with much to say may well take two lines.
        return replace(slot, shape="lines", room=_BLANK_ROWS * (2 if len(row) > 2 * _MOST_IN_A_ROW else 1))

    def slot(each: Field) -> Slot:
        inner = kinds.get(each.type.kind or "") if each.type.many and not each.worked_out else None
        return entries(each, inner) if inner else _blank(each, each.name not in made)

    return {each.name: slot(each) for each in _shown(kind, left_out) if not each.bookkeeping}


def filled_slots(sheet: Sheet, left_out: Container[tuple[str, str]]) -> dict[str, Slot]:
    return {each.field.name: _filled(each, left_out) for each in _values(sheet, left_out)}


def filled_form(sheet: Sheet, slots: Mapping[str, Slot]) -> Form:
    form = _in_sections(sheet.kind, dict(slots))
    if in_play := _in_play(sheet):
        form.sections.setdefault("Uses and effects", []).extend(in_play)
    return form


def _in_sections(kind: Kind, slots: dict[str, Slot]) -> Form:
    sections = [(title, [slots.pop(name) for name in names if name in slots]) for title, names in kind.sections]
    form = Form()
    for title, held in [(capitalised(kind.label), list(slots.values())), *sections]:
        if held:
            form.sections.setdefault(title, []).extend(held)
    return form


def _shown(kind: Kind, left_out: Container[tuple[str, str]]) -> list[Field]:
    """Its playbook, its abilities and what it is a copy of are told elsewhere on the page."""
    apart = (kind.playbook_field, kind.abilities_field, kind.like_field)
    fields = (each for each in kind.fields if not (each.counts_uses or each.name in apart))
    return [each for each in fields if (kind.name, each.name) not in left_out]


def _values(sheet: Sheet, left_out: Container[tuple[str, str]]) -> list[Value]:
    """A number shows what it is out of, so that field needs no place. Nor does bookkeeping at its start."""
    names = {each.name for each in _shown(sheet.kind, left_out)}
    values = [each for each in sheet.values if each.field.name in names and not each.is_left_off]
    values = [each for each in values if not (each.field.bookkeeping and _is_at_rest(each))]
    sizes = {each.field.size for each in values if each.value is not None and each.field.type.high}
    return [each for each in values if each.field.name not in sizes]


def _is_at_rest(each: Value) -> bool:
    return each.field.worked_out or each.value in (each.field.start, [])


def _in_play(sheet: Sheet) -> list[Slot]:
    slots = [
        Slot("track", capitalised(each.label), note=each.text, track=Track("boxes", each.times - each.left, each.times))
        if each.times <= _LONGEST_TRACK
        else Slot("lines", capitalised(each.label), each.text)
        for each in sheet.uses
    ]
    return [*slots, Slot("lines", "Lasting", ", ".join(map(str, sheet.lasting)))] if sheet.lasting else slots


def _blank(field: Field, keeps_start: bool) -> Slot:
    start = field.start if keeps_start else None
    slot = _slot(field, start)
    if slot.shape == "number":
        low, high = field.type.low, field.type.high
        limits = f"{_number(field, low)} to {_number(field, high)}" if low and high is not None else ""
        starts = f"starts at {slot.text}" if start else ""
        return replace(slot, text="", note=_notes([field.about, limits, starts]))
    return replace(slot, text=start) if slot.shape == "lines" and isinstance(start, str) else slot


def _filled(each: Value, left_out: Container[tuple[str, str]]) -> Slot:
    field, slot = each.field, _slot(each.field, each.value)
    slot = replace(slot, note=_notes([_mark(each), ", ".join(source.text for source in each.sources) or slot.note]))
    if each.entries:
        return replace(slot, shape="entries", entries=tuple(_entry(inner, left_out) for inner in each.entries), room=1)
    if field.for_each:
        return replace(slot, text=", ".join(f"{name} {_number(field, n)}" for name, n in each.numbers.items()), room=1)
    if each.value in (None, "", []):
        return replace(slot, room=min(slot.room, 1))
    if slot.shape == "lines" or (slot.shape == "choices" and not field.type.many):
        return replace(slot, shape="lines", text=each.text, choices=(), room=0)
    return slot


def _entry(sheet: Sheet, left_out: Container[tuple[str, str]]) -> Entry:
    """To keep it short, no field is described, and what is blank or worked out has no place."""
    slots = []
    for each in _values(sheet, left_out):
        slot = replace(_filled(each, left_out), note=_mark(each))
        is_nothing = each.value in (None, "", []) or (slot.shape == "number" and each.value == each.field.start == 0)
        if not (is_nothing or each.field.worked_out):
            slots.append(replace(slot, shape="lines", text=each.text, choices=()) if slot.choices else slot)
    is_panel = any(each.field.type.many and each.field.type.kind for each in sheet.values)
    return Entry(sheet.name, _with_one_empty_box([*slots, *_in_play(sheet)]), _mark(sheet), is_panel)


def _with_one_empty_box(slots: list[Slot]) -> tuple[Slot, ...]:
    empty = [slot for slot in slots if slot.shape == "tick" and not slot.is_ticked]
    return tuple(slot for slot in slots if slot not in empty[1:])


def _slot(field: Field, value: object) -> Slot:
    type, slot = field.type, Slot("lines", capitalised(field.label), note=field.about)
    if field.for_each:
        return replace(slot, room=_BLANK_ROWS)
    if type.choices and len(type.choices) <= _MOST_CHOICES and not field.worked_out:
        held = [str(each) for each in (value if isinstance(value, list) else [value])]
        # A word that is held twice, or is not allowed, could not be told by ticks.
        if value is None or len(held) == sum(each.value in held for each in type.choices):
            ticks = tuple((each.label, each.value in held) for each in type.choices)
            return replace(slot, shape="choices", choices=ticks)
    if type.many or type.choices or type.form not in ("number", "yes/no"):
        return replace(slot, room=(_BLANK_ROWS if type.kind else 2) if type.many else 1)
    if type.form == "yes/no":
        return replace(slot, shape="tick", is_ticked=value is True)
    number = 0 if value is None else value
    if not isinstance(number, int):
        return replace(slot, room=1)
    counts_up = type.high is not None and not (type.low and type.low < 0)
    if field.drawn and counts_up and type.high and 0 <= number <= type.high <= _LONGEST_TRACK:
        return replace(slot, shape="track", track=Track(field.drawn, number, type.high))
    most = str(type.high) if counts_up and type.high and (field.size or not type.low) else ""
    return replace(slot, shape="number", text="" if value is None else _number(field, number), most=most)


def _number(field: Field, number: int) -> str:
    is_signed = number < 0 or (number > 0 and (field.type.low or 0) < 0)
    return signed(number) if is_signed else str(number)


def _mark(each: Sheet | Value) -> str:
    return each.mark.strip("[]")


def _notes(notes: Iterable[str]) -> str:
    return "; ".join(filter(None, notes))
