"""Everything that lasts from one move to the next. Plain and hashable."""

from typing import NamedTuple, TypeAlias

from movebook.interpreter.model.values import Ref, Value


class Effect(NamedTuple):
    """A lasting rule that a sheet holds: for some uses, until a period ends, or until cleared."""

    title: str
    uses: int | None = None
    until: str | None = None


class Sheet(NamedTuple):
    """`values` follows the order of its kind's fields. A `many` of sheets holds the refs of its entries."""

    ref: Ref
    kind: str
    name: str
    values: tuple[Value, ...]
    effects: tuple[Effect, ...] = ()


# Every sheet and every entry, side by side, in the order they were made.
State: TypeAlias = tuple[Sheet, ...]
