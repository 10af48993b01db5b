"""What a step did to a table, as plain data that can be checked and reversed without running any rule."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold
from movebook.interpreter.model import ready_mades
from movebook.interpreter.model.program import Field, Kind, Program
from movebook.interpreter.model.state import LASTING_RULES, Sheet, State, World
from movebook.interpreter.model.values import Ref, Value, is_list
from movebook.interpreter.store.document import field_key
from movebook.interpreter.store.tree import Plain


class Change(NamedTuple):
    """`path` is a kind and a sheet's name, then fields and entries' names by turns, all as they were before the step.

    At a field, `old` and `new` are its values. At a sheet or an entry they are its fields, or None where there is no
    such sheet; or they are its two names, if it was renamed. A tie, which is a number kept for another sheet, is an
    entry named after that sheet, with the number in place of fields.
    """

    path: tuple[str, ...]
    old: Plain
    new: Plain

    @property
    def is_of_sheet(self) -> bool:
        return len(self.path) % 2 == 0

    @property
    def is_of_tie(self) -> bool:
        return self.is_of_sheet and int in (type(self.old), type(self.new))

    @property
    def renames(self) -> bool:
        return self.is_of_sheet and isinstance(self.new, str)

    @property
    def pins(self) -> bool:
        """Whether it only writes down a value that the file had left unsaid."""
        return not self.is_of_sheet and self.old == self.new

    @property
    def removes(self) -> bool:
        return self.is_of_sheet and self.new is None


def path_key(name: str, depth: int) -> str:
    return fold(name.strip()) if depth % 2 else field_key(name)


def keys_of(path: Sequence[str]) -> tuple[str, ...]:
    return tuple([path_key(name, depth) for depth, name in enumerate(path)])


def after_renaming(path: tuple[str, ...], changes: Sequence[Change]) -> tuple[str, ...]:
    renamed = list(path)
    for change in changes:
        if change.renames and path[: len(change.path)] == change.path:
            renamed[len(change.path) - 1] = str(change.new)
    return tuple(renamed)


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
    names += [fold(change.path[-1])] * change.is_of_tie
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

    def fields(self, ref: Ref) -> Plain:
        """A sheet's fields that are not at their defaults, with its lasting rules and unknown keys; a tie's number."""
        sheet = self.world[ref]
        if self.world.kind_of(ref).for_each:
            return self.plain(sheet.values[0])
        data: dict[str, Plain] = {}
        pinned = self.pinned(ref)
        for field in self.world.kind_of(ref).fields.values():
            if field.entry_kind and (entries := self.entries(sheet, field)):
                data[field.name] = {self.world[entry].name: self.fields(entry) for entry in entries}
            elif (value := self.plain(sheet.values[field.position])) != self.plain(
                field.initial
            ) or field.key in pinned:
                data[field.name] = value
        like = self.world.kind_of(ref).like_field
        if like in data:
            title = data.pop(like)
            data = {like: title} | data if like in pinned else data
        return data | ({LASTING_RULES: self.lasting(sheet)} if sheet.effects else {}) | self.extras.get(ref, {})

    def pinned(self, ref: Ref) -> tuple[str, ...]:
        """The fields that are saved even at their defaults, so that no later change to a ready-made alters a copy.

        Which one it is a copy of is left out only where its name says as much.
        """
        sheet, kind = self.world[ref], self.world.kind_of(ref)
        if not kind.like_field:
            return ()
        ready, title = ready_mades.original(kind, sheet.values), sheet.values[kind.fields[kind.like_field].position]
        if ready:
            is_plain = ready is ready_mades.named(kind, sheet.name) and not ready.creation
            return ready.sets if is_plain else (kind.like_field, *ready.sets)
        is_in_doubt = title or ready_mades.named(kind, sheet.name) or ready_mades.nearly(kind, sheet.name)
        return (kind.like_field,) if is_in_doubt else ()

    def at(self, path: Sequence[str]) -> Plain:
        """What the path leads to now. Raises KeyError if what would hold it is gone."""
        kind, *keys = keys_of(self._present_path(path)[0])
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
        return alike(found, self.in_present_names(change).old)

    def in_present_names(self, change: Change) -> Change:
        """A change that may have been saved before the rules renamed some of its fields."""
        path, kind = self._present_path(change.path)
        return Change(path, self._present_fields(kind, change.old), self._present_fields(kind, change.new))

    def _present_path(self, path: Sequence[str]) -> tuple[tuple[str, ...], Kind | None]:
        """With the kind of the sheet or entry that it leads to, if it does."""
        names, kind = list(path), self.world.kinds.get(field_key(path[0]))
        for depth in range(2, len(names), 2):
            names[depth], kind = self._present_field(kind, names[depth])
        return tuple(names), kind

    def _present_field(self, kind: Kind | None, name: str) -> tuple[str, Kind | None]:
        """Its name, and the kind of its entries."""
        key = field_key(name)
        field = kind.fields.get(kind.renamed.get(key, key)) if kind else None
        if field is None:
            return name, None
        return name if field.key == key else field.name, self.world.kinds.get(field.entry_kind or "")

    def _present_fields(self, kind: Kind | None, fields: Plain) -> Plain:
        if not (kind and isinstance(fields, dict)):
            return fields
        present = {}
        for written, value in fields.items():
            name, inner = self._present_field(kind, written)
            if inner and isinstance(value, dict):
                value = {entry: self._present_fields(inner, own) for entry, own in value.items()}
            # A sheet that had both names keeps both.
            present[written if name in fields else name] = value
        return present


def differences(before: Ledger, after: Ledger) -> list[Change]:
    old, new = before.world.sheets, after.world.sheets
    # A sheet that the step left alone is the very same object on both sides, and mostly in the same place.
    pairs = zip_longest(old.values(), new.values())
    touched = {sheet.ref.root for was, now in pairs if was is not now for sheet in (was, now) if sheet}
    # Going through the table puts them in order, which a single one does not need.
    orders = (old, new) if len(touched) > 1 else (touched & old.keys(), touched & new.keys())
    olds, news = (list(filter(touched.__contains__, order)) for order in orders)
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
    if before.world.kind_of(ref).for_each:
        yield from [Change(before.path(ref), before.fields(ref), after.fields(ref))] if old != new else []
        return
    kind = before.world.kind_of(ref)
    was_like, is_like = (ready_mades.original(kind, sheet.values) for sheet in (old, new))
    # A value that the file left out would now come from another ready-made.
    unsure = () if was_like is is_like else {key for each in (was_like, is_like) if each for key in each.sets}
    for field in kind.fields.values():
        if field.entry_kind:
            yield from _in_sheets(
                before, after, before.entries(old, field), after.entries(new, field), keeps_order=True
            )
        elif old.values[field.position] != new.values[field.position] or field.key in unsure:
            was, now = before.plain(old.values[field.position]), after.plain(new.values[field.position])
            if was != now or field.key in unsure:
                yield Change((*before.path(ref), field.name), was, now)
    if old.effects != new.effects:
        yield Change((*before.path(ref), LASTING_RULES), before.lasting(old), after.lasting(new))


def renaming(ledger: Ledger, ref: Ref, name: str) -> list[Change]:
    """The new name, each tie to it, and each field that refers to the sheet or to an entry of it."""
    world = ledger.world
    changes = [Change(ledger.path(ref), world[ref].name, name)]
    kind = world.kind_of(ref)
    if kind.like_field and ready_mades.named(kind, name) is not ready_mades.named(kind, world[ref].name):
        # Its name will no longer say which ready-made it is a copy of, so the file must.
        like = kind.fields[kind.like_field]
        title = ledger.plain(world[ref].values[like.position])
        changes.append(Change((*ledger.path(ref), like.name), title, title))
    for tie in world.ties_to(ref):
        if fold(name) != tie.path[-1] and Ref((*tie.path[:-1], fold(name))) in world.sheets:
            holder, number = world.path(tie)[-3:-1]
            message = f"{holder} has `{number}` with both {world[ref].name} and {name}."
            raise fault("duplicate", message, help="Remove one of the two first.")
        changes.append(Change(ledger.path(tie), world[tie].name, name))
    for sheet in world.state():
        for field in world.kinds[sheet.kind].fields.values():
            value = sheet.values[field.position]
            if isinstance(value, Ref) and value.path[: len(ref.path)] == ref.path:
                renamed = ".".join(after_renaming(ledger.path(value), changes[:1])[1:])
                changes.append(Change((*ledger.path(sheet.ref), field.name), ledger.plain(value), renamed))
    return changes
