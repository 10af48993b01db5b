"""The trace of a move. Text, JSON, the recap and the snapshots are all views of it.

Facts hold only plain data, so that they can be written to the journal and read back.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, get_args

from movebook.grammar.diagnostic import Span
from movebook.interpreter.model.values import Raw


class MoveBegun(NamedTuple):
    title: str
    actor: str


class Answered(NamedTuple):
    """`how` is `supplied`, `asked`, `usual`, `default` or `passed` (by the move that played this one)."""

    name: str
    value: Raw
    who: str
    how: str


class WorkedOut(NamedTuple):
    """A top-level `let`. `constant` marks a plain setting."""

    name: str
    value: Raw
    constant: bool


class RollBegun(NamedTuple):
    """`name` is empty for plain dice. Each term is a label, a value and the place that it was written."""

    serial: int
    name: str
    who: str
    terms: list[tuple[str, int, str]]


class Thrown(NamedTuple):
    """`again` marks a reroll."""

    dice: str
    faces: list[int]
    again: bool = False


class Rerolled(NamedTuple):
    """The table picked up dice that showed `old`, and they fell as `new`. The next `Thrown` has the new faces."""

    old: list[int]
    new: list[int]
    because: str | None

    @property
    def text(self) -> str:
        old, new = (" ".join(map(str, faces)) for faces in (self.old, self.new))
        return f"Rerolled {old} → {new}{f', because {self.because}' if self.because else ''}"


class Rolled(NamedTuple):
    """A later one with the same serial revises it."""

    serial: int
    dice: list[int]
    total: int
    outcome: str | None
    flags: list[str]
    revised: bool = False


class Kept(NamedTuple):
    total: int
    outcome: str | None


class Said(NamedTuple):
    text: str


class Picked(NamedTuple):
    """An option whose block is about to run. `shown` says that a `reveal` has given its text already."""

    who: str
    label: str
    text: str
    times: int = 1
    shown: bool = False


class Offered(NamedTuple):
    who: str
    label: str
    text: str


class SecretKept(NamedTuple):
    who: str
    name: str


class Revealed(NamedTuple):
    who: str
    label: str
    text: str


class Changed(NamedTuple):
    """`path` runs from a sheet's name, through fields and entries, to the field."""

    path: list[str]
    old: Raw
    new: Raw


class Adjusted(NamedTuple):
    """A rule changed a name of the move, roll or procedure that it is around."""

    name: str
    old: Raw
    new: Raw


class Created(NamedTuple):
    """`path` is a new sheet's name, or ends with a new entry's."""

    path: list[str]
    kind: str


class Removed(NamedTuple):
    path: list[str]


class Gave(NamedTuple):
    sheet: str
    title: str
    uses: int | None
    until: str | None


class Lifted(NamedTuple):
    """A lasting rule was used or ended. `left` counts the uses that remain."""

    sheet: str
    title: str
    left: int = 0


class Cancelled(NamedTuple):
    name: str


class Ended(NamedTuple):
    period: str


Fact: TypeAlias = (
    MoveBegun | Answered | WorkedOut | RollBegun | Thrown | Rolled | Kept | Said | Picked | Offered | SecretKept
    | Revealed | Changed | Adjusted | Created | Removed | Gave | Lifted | Cancelled | Ended | Rerolled
)  # fmt: skip

_FACTS = {fact.__name__: fact for fact in get_args(Fact)}


class Event(NamedTuple):
    """A fact with the line that caused it, the rule that was running, and how many played moves deep it is.

    `audience` is None for everyone, or the one who alone may know it.
    """

    fact: Fact
    span: Span
    rule: str | None = None
    depth: int = 0
    audience: str | None = None

    def to_json(self) -> dict[str, object]:
        place = {"place": list(self.span), "rule": self.rule, "depth": self.depth}
        return {"event": type(self.fact).__name__, **self.fact._asdict(), **place}


def event_from_json(data: Mapping[str, Any]) -> Event:
    shape = _FACTS[data["event"]]
    fact = shape(**{name: data[name] for name in shape._fields if name in data})
    return Event(fact, Span(*data["place"]), data["rule"], data["depth"])


def public(events: Iterable[Event]) -> tuple[Event, ...]:
    """The one filter for secrets. Everything that is shown or saved passes through it."""
    return tuple(event for event in events if event.audience is None)
