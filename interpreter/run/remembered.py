"""Keeps what is worked out on sheets from one state to the next. Most moves change little that it depends on."""

from itertools import zip_longest
from typing import Any

from movebook.interpreter.model.program import SEARCH, Program
from movebook.interpreter.model.state import Sheet
from movebook.interpreter.model.values import Ref
from movebook.interpreter.run.machine import Machine

# By a sheet, the key of a field that is in its kind's `reads`, and what was found out about that field.
Known = dict[tuple[Ref, str, str], Any]
_VIEWERS_REMEMBERED = 16


def remembered_for(machine: Machine, viewer: str | None = None) -> Known:
    """Where to keep what is worked out on these sheets. It starts with all that still holds of the last ones.

    The sheets that a `viewer` knows are most like those that they knew before, so each has a place of their own.
    """
    now, kept = machine.world.sheets.copy(), machine.program.worked_out
    then, known = kept.pop(viewer, ({}, {}))
    if len(kept) >= _VIEWERS_REMEMBERED:
        kept.clear()
    known = _still_true(machine.program, now, then, known) if known else {}
    kept[viewer] = now, known
    return known


def _still_true(program: Program, now: dict[Ref, Sheet], then: dict[Ref, Sheet], known: Known) -> Known:
    # A sheet that was left alone is the very same object on both sides, and mostly in the same place.
    pairs = [(new, old) for new, old in zip_longest(now.values(), then.values()) if new is not old]
    news, olds = ({pair[side].ref: pair[side] for pair in pairs if pair[side]} for side in (0, 1))
    changed = set() if list(news) == list(olds) else {SEARCH}
    for ref, new in news.items():
        if (old := olds.get(ref, new)) != new:
            if (keys := _sources_changed(program, new, old)) is None:
                return {}
            changed |= keys
    if not changed:
        return known
    still = {
        key: {field for field, reads in kind.reads.items() if reads is not None and changed.isdisjoint(reads)}
        for key, kind in program.kinds.items()
    }
    return {at: found for at, found in known.items() if (sheet := now.get(at[0])) and at[1] in still[sheet.kind]}


def _sources_changed(program: Program, new: Sheet, old: Sheet) -> set[str] | None:
    """The keys of the fields that differ and may be read; or None if anything at all may now be otherwise."""
    if (new.kind, new.name, new.effects) != (old.kind, old.name, old.effects):
        return None
    kind = program.kinds[new.kind]
    fields = list(kind.fields.values())
    differing = [fields[at] for at in kind.sources if new.values[at] != old.values[at]]
    # These decide which rules apply, and whose, though no line need name them.
    built_in = (kind.playbook_field, kind.abilities_field, kind.like_field, kind.uses_field)
    if any(field.key in built_in or field.shape.type.form == "sheet" for field in differing):
        return None
    return {field.key for field in differing}
