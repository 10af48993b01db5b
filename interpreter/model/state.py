"""Everything that lasts from one move to the next. Plain and hashable."""

from typing import NamedTuple, TypeAlias

from movebook.interpreter.model.values import Ref, Value

# Where a sheet's lasting rules go among its fields. It has a space, so no field can share it.
LASTING_RULES = "lasting rules"


class Effect(NamedTuple):
    """A lasting rule that a sheet holds: for some uses, until a period ends, or until cleared."""

    title: str
    uses: int | None = None
    until: str | None = None

    def __str__(self) -> str:
        if self.uses:
            return f"{self.title} ({self.uses} use{'s' * (self.uses > 1)})"
        return f"{self.title} (until the {self.until} ends)" if self.until else self.title


class Sheet(NamedTuple):
    """`values` follows the order of its kind's fields. A `many` of sheets holds the refs of its entries."""

    ref: Ref
    kind: str
    name: str
    values: tuple[Value, ...]
    effects: tuple[Effect, ...] = ()


# Every sheet and every entry, side by side, in the order they were made.
State: TypeAlias = tuple[Sheet, ...]
