"""A step of a table's history."""

from datetime import datetime
from typing import NamedTuple

from movebook.interpreter.store.changes import described
from movebook.interpreter.store.journal import Record


class Step(NamedTuple):
    """`kind` is `move`, `set`, `add`, `rename`, `retire`, `end`, `note` or `roll`. `recap` and `changes` are in words.

    `events` is the trace as JSON, in the shape of the release that saved it.
    """

    kind: str
    title: str
    actor: str | None
    outcome: str | None
    because: str | None
    dice: list[int]
    recap: list[str]
    changes: list[str]
    time: datetime | None
    events: list[dict[str, object]]

    def to_json(self) -> dict[str, object]:
        return {**self._asdict(), "time": self.time and self.time.isoformat()}


def step_of(record: Record) -> Step:
    try:
        time = datetime.fromisoformat(record.time).astimezone()
    except (ValueError, OverflowError):
        time = None
    kind, title, actor, outcome, because, dice, recap, events = record.story
    changes = list(map(described, record.changes))
    return Step(kind, title, actor, outcome, because, list(dice), list(recap), changes, time, list(events))
