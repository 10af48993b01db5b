"""A step of a table's history."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from movebook.grammar.names import fold
from movebook.interpreter.model import events as e
from movebook.interpreter.model.change_text import ChangeText
from movebook.interpreter.model.program import Program
from movebook.interpreter.service.hidden_changes import changes_seen_by
from movebook.interpreter.store.diff import Change, inverse
from movebook.interpreter.store.journal import Record, Story
from movebook.interpreter.views.recap import recap
from movebook.interpreter.views.transcript import transcript, unsaid_changes
from movebook.interpreter.views.wording import HIDDEN_MARK, Line, capitalised, marked

# The kind of a step that a viewer may know nothing of.
HIDDEN = "hidden"
# The keys of a saved event that not everyone may read whole.
MARKS = frozenset(["only", "numbers_only"])
# A break this long means that the table has packed up.
_BETWEEN_EVENINGS = timedelta(hours=8)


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
    """`kind` is `move`, `set`, `add`, `rename`, `retire`, `start`, `end`, `note` or `roll`.

    `recap` and `changes` are in words. `events` is the trace as JSON, in the shape of the release that saved it. `id`
    lasts through undo and redo. If even its headline is hidden, `only` names those who see it.
    """

    id: int = 0
    # The changes, less those that are only bookkeeping.
    shown_changes: list[str]
    only: e.Viewers = None
    # Whether any of its words are marked as hidden.
    tells_secrets = False
    _program: Program

    @property
    def headline(self) -> str:
        return self._headline(self.because)

    def _headline(self, because: str | None) -> str:
        if self.kind == "note":
            return f"Note from {self.actor}: {self.title}" if self.actor else f"Note: {self.title}"
        title = f"{self.actor}: {self.title}" if self.actor else self.title
        return marked(self._program.book, self.only, f"{title} (because {because})" if because else title)

    def lines(self, full: bool = False) -> list[Line]:
        """Its recap, in a line or two; or in `full`, as it was played. A recap is pasted, so is never wrapped."""
        # A reroll's reason is told beside its dice, and once is enough.
        because = None if any(f", because {self.because}" in text for text in self.recap[:1]) else self.because
        # Another release may have saved events of any shape. If these cannot be told, the recap stands in.
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            is_retold = full and self.kind == "move"
            lines = transcript(self._program, map(e.event_from_json, self.events)) if is_retold else []
            if lines and all(isinstance(line.text, str) for line in lines):
                return [*lines, *([Line(f"Because {because}", indent=2)] if because else [])]
        first = " — ".join([self._headline(because), *self.recap[:1]])
        return [Line(first, wraps=False), *(Line(text, "change", 2, wraps=False) for text in self.recap[1:])]

    def to_json(self) -> dict[str, object]:
        return {**self._asdict(), "time": self.time and self.time.isoformat(), "id": self.id}


def is_new_evening(earlier: Step, later: Step) -> bool:
    if earlier.kind == "end" and earlier.title.endswith(" evening") and later.kind not in ("end", "note"):
        return True
    if later.kind == "start" and later.title.endswith(" evening"):
        return True
    return bool(earlier.time and later.time and later.time - earlier.time > _BETWEEN_EVENINGS)


def latest_evening(latest_first: Iterable[Step]) -> list[Step]:
    """Its steps, in order."""
    steps: list[Step] = []
    for step in latest_first:
        if steps and is_new_evening(step, steps[-1]):
            break
        steps.append(step)
    return steps[::-1]


def with_recap(program: Program, story: Story, events: Iterable[e.Event], changes: Sequence[Change]) -> Story:
    """Adds the dice, the recap and the events, leaving out whatever is secret."""
    known = e.seen_by(events)
    if not story.title:
        # It is known by the sheet that it adds, renames or retires.
        main = _main(changes)
        story = story._replace(title=ChangeText(program).saved(*main))
        changes = [change for change in changes if change is not main]
    lines = recap(program, story.actor, known, [change for change in changes if not change.pins])
    return story._replace(dice=_dice(known), recap=tuple(lines), events=tuple(event.to_json() for event in known))


def step_of(program: Program, record: Record, viewer: str | None = None, recaps: bool = True) -> Step:
    """If the viewer may know nothing of it, its kind is `hidden`.

    A step with something hidden in it needs a recap written for the viewer. Unless it `recaps`, it is left with none.
    """
    story, words = record.story, ChangeText(program)
    seen = changes_seen_by(record.changes, dict(story.hidden), viewer)
    seen, only = [each for each in seen if not each[0].pins], None
    if story.hidden or any(isinstance(each, dict) and not MARKS.isdisjoint(each) for each in story.events):
        story, only = _retold(program, record, viewer, recaps)
        seen = [] if story.kind == HIDDEN else seen
    changes = [marked(program.book, mark, words.saved(*change)) for change, mark in seen]
    step = Step(
        story.kind, story.title, story.actor, story.outcome, story.because, list(story.dice), list(story.recap),
        changes, _local_time(record.time), list(story.events),
    )  # fmt: skip
    unsaid = unsaid_changes(words, [change.path for change, _ in seen])
    step.shown_changes = [text for text, (each, _) in zip(changes, seen, strict=True) if each.path not in unsaid]
    step.id, step._program = record.step_id, program
    marks = (only, *(mark for _, mark in seen), *(() for text in story.recap if text.startswith(HIDDEN_MARK)))
    step.only, step.tells_secrets = only, any(each is not None for each in marks)
    return step


def _retold(program: Program, record: Record, viewer: str | None, recaps: bool) -> tuple[Story, e.Viewers]:
    """A step with something hidden in it, as this viewer knows it; and who may read its headline."""
    story, nothing = record.story, Story(HIDDEN, capitalised(e.SOMETHING_HIDDEN))
    played = inverse(record.changes) if record.type == "undo" else record.changes
    seen = changes_seen_by(played, dict(story.hidden), viewer)
    is_whole = [change for change, _ in seen] == list(played)
    # Another release may have saved events of any shape. If these cannot be sifted, a viewer gets none of it.
    with suppress(LookupError, TypeError, ValueError, AttributeError, StopIteration):
        every = list(map(e.event_from_json, story.events))
        events, only = e.seen_by(every, viewer), e.whole_move(every) if story.kind == "move" else None
        if story.kind in ("add", "rename", "retire"):
            path = _main(played).path
            if not (main := next((each for each in seen if each[0].path == path), None)):
                return nothing, None
            seen = [each for each in seen if each != main and not each[0].pins]
            story, only = story._replace(title=ChangeText(program).saved(*main[0])), main[1]
        elif played and not seen and (story.kind == "set" or _is_a_bare_title(program, story, events)):
            return nothing, None
        if not e.is_among(viewer, only):
            return nothing, None
        # The reason for a change to something hidden is likely to be about it.
        if story.kind != "move" and not is_whole:
            story = story._replace(because=None)
        elif story.kind != "move" and story.because:
            only = e.seeing_all((only, *(mark for _, mark in seen)))
        lines = _marked_recap(program, story.actor, events, seen, only) if recaps else ()
        return story._replace(dice=_dice(events), recap=lines, events=tuple(each.to_json() for each in events)), only
    return (story, ()) if viewer is None else (nothing, None)


def _is_a_bare_title(program: Program, story: Story, events: Sequence[e.Event]) -> bool:
    """Whether it is a move that no sheet played, and the viewer would learn only that something was done in secret."""
    is_a_roles = story.kind == "move" and (not story.actor or fold(story.actor) in program.book.roles)
    return is_a_roles and len(transcript(program, events)) <= 1


def _marked_recap(
    program: Program,
    actor: str | None,
    events: Sequence[e.Event],
    seen: list[tuple[Change, e.Viewers]],
    whole: e.Viewers,
) -> tuple[str, ...]:
    """What all who know of the step may hear comes first, and then a line for each smaller circle."""
    lines = []
    marks = [whole, *(event.only for event in events), *(mark for _, mark in seen)]
    for only in dict.fromkeys(e.seeing_all((mark, whole)) for mark in marks):
        its_events = [event for event in events if e.seeing_all((event.only, whole)) == only]
        its_changes = [change for change, mark in seen if e.seeing_all((mark, whole)) == only]
        told = recap(program, actor, its_events, its_changes)
        lines += told if only == whole else [marked(program.book, only, text) for text in told]
    return tuple(lines)


def _main(changes: Iterable[Change]) -> Change:
    return next(change for change in changes if change.is_of_sheet and not change.is_of_tie)


def _dice(events: Iterable[e.Event]) -> tuple[int, ...]:
    return tuple(face for event in events if isinstance(event.fact, e.Thrown) for face in event.fact.faces)


def lost_steps_of(program: Program, records: Iterable[Record], viewer: str | None = None) -> list[Step]:
    """An undo can be lost too. It is given as a step of the kind `undo`."""

    def as_step(undo: Record) -> Record:
        undone = step_of(program, undo, viewer)
        story = Story("undo", f"Undo of {undone._headline(None)}", hidden=undo.story.hidden)
        undo = undo._replace(type="step", changes=() if undone.kind == HIDDEN else undo.changes)
        return undo._replace(story=with_recap(program, story, (), undo.changes))

    return [step_of(program, as_step(record) if record.type == "undo" else record, viewer) for record in records]


def as_one_step(program: Program, records: Sequence[Record], viewer: str | None = None) -> Step:
    """What an undo or a redo did. Lost steps go together, as a step of the kind `lost`."""
    if len(records) == 1:
        return step_of(program, records[0], viewer)
    headlines = (step_of(program, each, viewer)._headline(None) for each in records)
    title = f"{len(records)} missing steps ({'; '.join(headlines)})"
    story = Story("lost", title, hidden=tuple(each for record in records for each in record.story.hidden))
    changes = tuple(change for record in records for change in record.changes)
    return step_of(program, records[-1]._replace(story=story, changes=changes), viewer)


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
