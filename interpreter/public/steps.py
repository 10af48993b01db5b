"""A step of a table's history."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from movebook.interpreter.store.changes import described
from movebook.interpreter.store.journal import Record, Story


# Callers unpack a Step by position, so its tuple never grows. Later attributes go on the subclass.
class _Step(NamedTuple):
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


class Step(_Step):
    """`kind` is `move`, `set`, `add`, `rename`, `retire`, `end`, `note` or `roll`. `recap` and `changes` are in words.

    `events` is the trace as JSON, in the shape of the release that saved it. `id` lasts through undo and redo.
    """

    id: int = 0

    def to_json(self) -> dict[str, object]:
        return {**self._asdict(), "time": self.time and self.time.isoformat(), "id": self.id}


def step_of(record: Record) -> Step:
    story, changes = record.story, list(map(described, record.changes))
    step = Step(
        story.kind, story.title, story.actor, story.outcome, story.because, list(story.dice), list(story.recap),
        changes, _local_time(record.time), list(story.events),
    )  # fmt: skip
    step.id = record.step_id
    return step


def lost_steps_of(records: Iterable[Record]) -> list[Step]:
    """An undo can be lost too. It is given as a step of the kind `undo`."""

    def as_step(undo: Record) -> Record:
        recap = tuple(map(described, undo.changes))
        return undo._replace(story=Story("undo", f"Undo of {undo.story.headline}", recap=recap))

    return [step_of(as_step(record) if record.type == "undo" else record) for record in records]


def as_one_step(records: Sequence[Record]) -> Step:
    """What an undo or a redo did. Lost steps go together, as a step of the kind `lost`."""
    if len(records) == 1:
        return step_of(records[0])
    title = f"{len(records)} missing steps ({'; '.join(record.story.headline for record in records)})"
    story = Story("lost", title)
    changes = tuple(change for record in records for change in record.changes)
    return step_of(records[-1]._replace(story=story, changes=changes))


def _local_time(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    try:
        return time.astimezone()
    except (ValueError, OverflowError, OSError):
        # Windows knows no local time before 1970.
        return time if time.tzinfo else time.replace(tzinfo=UTC)
