"""The sheets: a plain, hashable `State` between moves, and a `World` while a move is changing them."""

from collections.abc import Hashable
from typing import Any, TypeAlias, cast

from movebook.grammar.basics import Node
from movebook.grammar.diagnostic import Span, fault
from movebook.interpreter.model import ready_mades
from movebook.interpreter.model.program import Field, Kind, Program
from movebook.interpreter.model.values import Ref, Value

# Where a sheet's lasting rules go among its fields. It has a space, so no field can share it.
LASTING_RULES = "lasting rules"


class Effect(Node):
    """A lasting rule that a sheet holds: for some uses, until a period ends, or until cleared."""

    title: str
    uses: int | None = None
    until: str | None = None

    def __str__(self) -> str:
        if self.uses:
            return f"{self.title} ({self.uses} use{'s' * (self.uses > 1)})"
        return f"{self.title} (until the {self.until} ends)" if self.until else self.title


class Sheet(Node):
    """`values` follows the order of its kind's fields. A `many` of sheets holds the refs of its entries."""

    ref: Ref
    kind: str
    name: str
    values: tuple[Value, ...]
    effects: tuple[Effect, ...] = ()


# Every sheet and every entry, side by side, in the order they were made.
State: TypeAlias = tuple[Sheet, ...]


class Indexed(tuple[Sheet, ...]):
    """A state that several worlds will start from. Copying its index is many times quicker than making one."""

    by_ref: dict[Ref, Sheet]


def indexed(sheets: dict[Ref, Sheet]) -> Indexed:
    state = Indexed(sheets.values())
    state.by_ref = sheets.copy()
    return state


def blank_sheet(kind: Kind, ref: Ref, name: str) -> Sheet:
    return Sheet(ref, kind.key, name, tuple([field.initial for field in kind.fields.values()]))


def new_sheet(kind: Kind, ref: Ref, name: str) -> Sheet:
    """Blank, unless its name is a ready-made's."""
    ready = ready_mades.named(kind, name)
    return Sheet(ref, kind.key, name, ready.values) if ready else blank_sheet(kind, ref, name)


class Ahead(Node):
    """A change that waits for a sheet's next roll: an `amount` to add, or to stand `instead_of` a term.

    `names` are those that the amount leads to. It lapses with the move that made it, which is `depth` moves deep.
    """

    who: Ref
    amount: int
    source: str
    span: Span
    depth: int
    instead_of: str | None = None
    names: tuple[str, ...] = ()


class Passing(Node):
    """What a move shares with the moves that it plays, and is never saved. Optional rules are held by their keys."""

    ahead: tuple[Ahead, ...] = ()
    switched_on: frozenset[str] = frozenset()
    paid_for: frozenset[str] = frozenset()


NOTHING_PASSING = Passing()
# Parts an optional rule's key from that of the teammate whom it is switched on for.
TEAMMATES = "\n"


def toggle_of(teammate: Ref, key: str) -> str:
    return f"{key}{TEAMMATES}{teammate.path[0]}"


class World:
    """A working copy of a state. Besides the real `sheets`, two sorts can still be read: the `removed`, and the
    `unborn`, which were only looked at or named in secret, and come to exist when first changed.
    """

    __slots__ = ("kinds", "named", "passing", "removed", "sheets", "unborn")

    def __init__(self, program: Program, state: State) -> None:
        self.kinds = program.kinds
        self.sheets = state.by_ref.copy() if type(state) is Indexed else {sheet.ref: sheet for sheet in state}
        self.removed: dict[Ref, Sheet] = {}
        self.unborn: dict[Ref, Sheet] = {}
        # The top-level sheets that the move has named or changed, in order.
        self.named: dict[Ref, None] = {}
        self.passing = NOTHING_PASSING

    def __getitem__(self, ref: Ref) -> Sheet:
        return self.sheets.get(ref) or self.unborn.get(ref) or self.removed.get(ref) or self._ready_made(ref)

    def _ready_made(self, ref: Ref) -> Sheet:
        if not (ref.is_ready_made and (ready := ready_mades.titled(self.kinds[ref.path[0]], ref.path[1]))):
            raise KeyError(ref)
        return Sheet(ref, ref.path[0], ready.title, ready.values)

    def check_is_real(self, ref: Ref, span: Span | None = None) -> None:
        if ref.is_ready_made:
            message = f'"{self[ref].name}" is the ready-made itself, which cannot be changed or kept in a field.'
            raise fault("type-mismatch", message, span, "Use a copy, as made by `add ... to ... as NAME`.")

    def state(self) -> State:
        return tuple(self.sheets.values())

    def sheets_removed(self) -> dict[Ref, Sheet]:
        """Those of their own that are gone, with their entries, as they last stood."""
        return {ref: sheet for ref, sheet in self.removed.items() if ref.root not in self.sheets}

    def kind_of(self, ref: Ref) -> Kind:
        return self.kinds[self[ref].kind]

    def of_kind(self, kind: str, within: Ref | None = None) -> list[Ref]:
        """`within` keeps to one sheet and its entries."""
        found = [sheet.ref for sheet in self.sheets.values() if sheet.kind == kind]
        return [ref for ref in found if ref.path[: len(within.path)] == within.path] if within else found

    def put(self, sheet: Sheet) -> None:
        if sheet.ref in self.sheets:
            self.sheets[sheet.ref] = sheet
        else:
            self.check_is_real(sheet.ref)
            self.removed[sheet.ref] = sheet

    def store(self, ref: Ref, position: int, value: Value) -> None:
        _, kind, name, values, effects = self[ref]
        self.put(Sheet(ref, kind, name, (*values[:position], value, *values[position + 1 :]), effects))

    def entries(self, ref: Ref) -> list[Ref]:
        """Every entry that a sheet owns directly."""
        return [entry for field in self.kind_of(ref).fields.values() for entry in self.entries_in(ref, field)]

    def entries_in(self, ref: Ref, field: Field) -> tuple[Ref, ...]:
        """Empty unless the field is a `many` of sheets."""
        return cast(tuple[Ref, ...], self[ref].values[field.position] or ()) if field.entry_kind else ()

    def ties_to(self, ref: Ref) -> list[Ref]:
        """The numbers that are kept for this sheet."""
        if ref.owner:
            return []
        named = (sheet for sheet in self.sheets.values() if sheet.ref.path[-1] == ref.path[0])
        return [sheet.ref for sheet in named if self.kinds[sheet.kind].for_each == self[ref].kind]

    def path(self, ref: Ref) -> list[str]:
        """The way to a sheet or an entry, with each name as it is spelled."""
        owner = ref.owner
        if owner is None:
            return [self[ref].name]
        return [*self.path(owner), self.kind_of(owner).fields[ref.path[-2]].name, self[ref].name]

    def snapshot(self) -> Hashable:
        removed, unborn = (
            tuple(self.removed.values()) if self.removed else (),
            tuple(self.unborn.values()) if self.unborn else (),
        )
        return tuple(self.sheets.values()), removed, unborn, self.passing

    def begin_at(self, state: State) -> None:
        self.restore((state, (), (), NOTHING_PASSING))

    def restore(self, snapshot: Any) -> None:
        sheets, removed, unborn, self.passing = snapshot
        self.sheets = {sheet.ref: sheet for sheet in sheets}
        self.removed = {sheet.ref: sheet for sheet in removed} if removed else {}
        self.unborn = {sheet.ref: sheet for sheet in unborn} if unborn else {}
