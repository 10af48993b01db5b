"""Sets fields from outside the rules, as `--set` and `given` do. Nothing is set off."""

from collections.abc import Iterable
from typing import NamedTuple

from movebook.grammar.diagnostic import Span, fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Field
from movebook.interpreter.model.values import Raw, Ref, ref_named
from movebook.interpreter.run.answers import check_range, items_in
from movebook.interpreter.run.machine import Frame, Machine, Move
from movebook.interpreter.run.naming import sheet_named, without_article
from movebook.interpreter.run.questions import fitted
from movebook.interpreter.run.reading import raw_text
from movebook.interpreter.run.sheets import (
    add_entry,
    entries_in,
    field_bounds,
    keep_in_range,
    remove_sheet,
    store,
    stored_field,
)  # fmt: skip

# Marks what was typed on a command line or passed by a program.
OUTSIDE = Span("", 0, 0, 0)


class Setting(NamedTuple):
    """The path starts at a field of the acting sheet, or at another sheet's name; `kind` makes it the latter."""

    path: tuple[str, ...]
    value: Raw
    span: Span = OUTSIDE
    kind: str | None = None


def locate(machine: Machine, you: Ref, path: tuple[str, ...], span: Span, kind: str | None = None) -> tuple[Ref, Field]:
    """The sheet and field at the end of a path. Sheets and entries on the way are made if need be."""
    world = machine.world
    if len(path) > 1 and not kind:
        path = (without_article(machine, path[0]), *path[1:])
    ref, head = you, fold(path[0])
    if kind or (len(path) > 1 and head not in world.kind_of(you).fields):
        if kind is None and ref_named(path[0]) not in world.sheets and head != "you":
            kinds = [each.key for each in world.kinds.values() if fold(path[1]) in each.fields]
            fields = [field.name for field in world.kind_of(you).fields.values()]
            if not kinds or len(path) % 2:
                raise fault(
                    "unknown-name", f"There is no field or sheet called `{path[0]}`.", span, suggest(path[0], fields)
                )
            kind = head if head in kinds else kinds[0]
        ref, path = sheet_named(machine, path[0], kind or "", you, span), path[1:]
    while True:
        field = stored_field(machine, ref, fold(path[0]), span)
        if len(path) == 1:
            return ref, field
        if len(path) == 2 or not field.entry_kind:
            help = f"Write `{field.name}.NAME.FIELD`, or `{field.name}=NAME`." if field.entry_kind else ""
            raise fault("unknown-name", f"`{'.'.join(path)}` does not lead to a field.", span, help)
        ref, path = add_entry(machine, ref, field, path[1], span), path[2:]


def apply_settings(machine: Machine, you: Ref, settings: Iterable[Setting]) -> None:
    """Ranges are checked last, so the order of the settings does not matter."""
    frame = Move(None, you).frame
    written: list[tuple[Ref, Field, Span]] = []
    for path, raw, span, kind in settings:
        ref, field = locate(machine, you, path, span, kind)
        if field.entry_kind:
            _set_entries(machine, ref, field, raw, span)
        else:
            store(machine, ref, field, fitted(machine, field.name, raw, field.shape, you, c.You(span)), span)
            written.append((ref, field, span))
    for ref, field, span in written:
        value = machine.world[ref].values[field.position]
        check_range(field.name, value, *field_bounds(machine, ref, field, frame), span)
    for ref, _, span in written:
        keep_in_range(machine, ref, Frame(None, ref, frame.move), span)


def _set_entries(machine: Machine, ref: Ref, field: Field, raw: Raw, span: Span) -> None:
    wanted = {add_entry(machine, ref, field, raw_text(name), span) for name in items_in(raw)}
    for entry in entries_in(machine, ref, field):
        if isinstance(entry, Ref) and entry not in wanted:
            remove_sheet(machine, entry, span)
