"""What a step did to a table, as plain data that can be checked and reversed without running any rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from movebook.grammar.names import fold
from movebook.interpreter.model.program import Field, Program
from movebook.interpreter.model.state import LASTING_RULES, Sheet, State, World
from movebook.interpreter.model.values import Ref, Value, is_list
from movebook.interpreter.store.document import Plain, field_key


class Change(NamedTuple):
    """`path` is a kind and a sheet's name, then fields and entries' names by turns, all as they were before the step.

    At a field, `old` and `new` are its values. At a sheet or an entry they are its fields, or None where there is no
    such sheet; or they are its two names, if it was renamed.
    """

    path: tuple[str, ...]
    old: Plain
    new: Plain

    @property
    def is_of_sheet(self) -> bool:
        return len(self.path) % 2 == 0

    @property
    def renames(self) -> bool:
        return self.is_of_sheet and isinstance(self.new, str)

    @property
    def removes(self) -> bool:
        return self.is_of_sheet and self.new is None


def path_key(name: str, depth: int) -> str:
    return fold(name.strip()) if depth % 2 else field_key(name)


def keys_of(path: Sequence[str]) -> tuple[str, ...]:
    return tuple([path_key(name, depth) for depth, name in enumerate(path)])


def after_renaming(path: tuple[str, ...], changes: Sequence[Change]) -> tuple[str, ...]:
    for change in changes:
        if change.renames and path[: len(change.path)] == change.path:
            return (*change.path[:-1], str(change.new), *path[len(change.path) :])
    return path


def inverse(changes: Sequence[Change]) -> list[Change]:
    renamings = [change for change in changes if change.renames]
    return [Change(after_renaming(path, renamings), new, old) for path, old, new in changes]


def overlap(change: Change, other: Change) -> bool:
    """Whether they touch the same value, or one adds, removes or renames a sheet that the other is in or refers to."""
    ours, theirs = keys_of(change.path), keys_of(other.path)
    return ours == theirs or _is_about(other, change) or _is_about(change, other)


def _is_about(change: Change, of_sheet: Change) -> bool:
    """Whether the first is inside, or has as its value, the sheet that the second adds, removes or renames."""
    if not of_sheet.is_of_sheet:
        return False
    paths = [change.path, after_renaming(change.path, [change])]
    names = [".".join(keys_of(path)[1:]) for path in paths]
    names += [fold(value) for value in (change.old, change.new) if isinstance(value, str) and not change.is_of_sheet]
    sheets = [".".join(keys_of(path)[1:]) for path in (of_sheet.path, after_renaming(of_sheet.path, [of_sheet]))]
    return any(f"{name}.".startswith(f"{sheet}.") for name in names for sheet in sheets)


def alike(left: Plain, right: Plain) -> bool:
    """Equal, but for how a name is spelled, or whether a number is in quotes."""
    if isinstance(left, dict) and isinstance(right, dict):
        ours, theirs = ({field_key(name): value for name, value in side.items()} for side in (left, right))
        return ours.keys() == theirs.keys() and all(alike(ours[key], theirs[key]) for key in ours)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(alike, left, right))
    return left == right or str(left) == str(right)


class Ledger:
    """A state as its table file would spell it. `extras` holds the keys that the rules do not know."""

    def __init__(self, program: Program, state: State, extras: dict[Ref, dict[str, Plain]]) -> None:
        self.world = World(program, state)
        self.extras = extras

    def path(self, ref: Ref) -> tuple[str, ...]:
        return (self.world.kind_of(ref.root).name, *self.world.path(ref))

    def plain(self, value: Value) -> Plain:
        if isinstance(value, Ref):
            return ".".join(self.world.path(value)) if value in self.world.sheets else None
        if is_list(value):
            return [self.plain(item) for item in value]
        return value if isinstance(value, int | str) else None

    def entries(self, sheet: Sheet, field: Field) -> list[Ref]:
        value = sheet.values[field.position]
        return [entry for entry in value if isinstance(entry, Ref)] if is_list(value) else []

    def lasting(self, sheet: Sheet) -> Plain:
        written = ({name: part for name, part in each._asdict().items() if part} for each in sheet.effects)
        return [parts if len(parts) > 1 else parts["title"] for parts in written]

    def fields(self, ref: Ref) -> dict[str, Plain]:
        """A sheet's fields that are not at their defaults, with its lasting rules and unknown keys."""
        sheet = self.world[ref]
        data: dict[str, Plain] = {}
        for field in self.world.kind_of(ref).fields.values():
            if field.entry_kind and (entries := self.entries(sheet, field)):
                data[field.name] = {self.world[entry].name: self.fields(entry) for entry in entries}
            elif (value := self.plain(sheet.values[field.position])) != self.plain(field.initial):
                data[field.name] = value
        return data | ({LASTING_RULES: self.lasting(sheet)} if sheet.effects else {}) | self.extras.get(ref, {})

    def at(self, path: Sequence[str]) -> Plain:
        """What the path leads to now. Raises KeyError if what would hold it is gone."""
        kind, *keys = keys_of(path)
        ref = Ref(tuple(keys if len(keys) % 2 else keys[:-1]))
        if len(keys) % 2:
            if ref.owner and ref.owner not in self.world.sheets:
                raise KeyError(path)
            return self.fields(ref) if ref in self.world.sheets else None
        sheet = self.world.sheets[ref]
        if self.world[ref.root].kind != kind:
            raise KeyError(path)
        if field := self.world.kind_of(ref).fields.get(keys[-1]):
            return self.plain(sheet.values[field.position])
        if keys[-1] == field_key(LASTING_RULES):
            return self.lasting(sheet)
        return {field_key(name): value for name, value in self.extras.get(ref, {}).items()}[keys[-1]]

    def is_ready_for(self, change: Change) -> bool:
        """Whether the table holds what the change starts from."""
        try:
            found = self.at(change.path)
            if change.renames:
                taken = self.at((*change.path[:-1], str(change.new))) is not None
                return found is not None and (not taken or fold(str(change.new)) == fold(change.path[-1]))
        except KeyError:
            return False
        return alike(found, change.old)


def differences(before: Ledger, after: Ledger) -> list[Change]:
    olds, news = ([ref for ref in side.world.sheets if ref.owner is None] for side in (before, after))
    return list(_in_sheets(before, after, olds, news, keeps_order=False))


def _in_sheets(before: Ledger, after: Ledger, olds: list[Ref], news: list[Ref], keeps_order: bool) -> Iterator[Change]:
    places, remaining = {ref: place for place, ref in enumerate(olds)}, set(news)
    for ref in olds:
        if ref not in remaining:
            yield Change(before.path(ref), before.fields(ref), None)
    reached = -1
    for ref in news:
        place = places.get(ref)
        if place is None or (keeps_order and place < reached):
            # It is new, or was taken out and put back; either way, it and all after it go at the end.
            reached = len(olds)
            yield Change(after.path(ref), None if place is None else before.fields(ref), after.fields(ref))
        else:
            reached = place
            yield from _in_fields(before, after, ref)


def _in_fields(before: Ledger, after: Ledger, ref: Ref) -> Iterator[Change]:
    old, new = before.world[ref], after.world[ref]
    for field in before.world.kind_of(ref).fields.values():
        if field.entry_kind:
            yield from _in_sheets(
                before, after, before.entries(old, field), after.entries(new, field), keeps_order=True
            )
        elif old.values[field.position] != new.values[field.position]:
            was, now = before.plain(old.values[field.position]), after.plain(new.values[field.position])
            if was != now:
                yield Change((*before.path(ref), field.name), was, now)
    if old.effects != new.effects:
        yield Change((*before.path(ref), LASTING_RULES), before.lasting(old), after.lasting(new))


def renaming(ledger: Ledger, ref: Ref, name: str) -> list[Change]:
    """The new name, and each field that refers to the sheet or to an entry of it."""
    world = ledger.world
    changes = [Change(ledger.path(ref), world[ref].name, name)]
    for sheet in world.state():
        for field in world.kinds[sheet.kind].fields.values():
            value = sheet.values[field.position]
            if isinstance(value, Ref) and value.path[: len(ref.path)] == ref.path:
                renamed = ".".join(after_renaming(ledger.path(value), changes[:1])[1:])
                changes.append(Change((*ledger.path(sheet.ref), field.name), ledger.plain(value), renamed))
    return changes
