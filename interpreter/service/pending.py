"""The life of a move at a table: it waits for answers, is saved once, and may be wound back and played on again.

A waiting move is kept as its resume token, and each of its questions gets an id. Every token of one move carries the
same mark. The journal records that mark with the finished step, so no other token can save the move a second time.

To overrule or reroll a finished move, its answers are wound back to the roll, and it is played again on the table as
it would be without that step. The old step stays in the log until the new play is saved in its place.
"""

import time
from collections.abc import Callable, Iterable
from copy import deepcopy
from datetime import UTC, datetime
from typing import NamedTuple

from movebook.grammar import limits
from movebook.grammar.diagnostic import Diagnostic, MovebookError, fault
from movebook.grammar.names import fold, listed
from movebook.interpreter.model.events import SOMETHING_HIDDEN, Adjusted, Answered, Created, Rolled, seen_by
from movebook.interpreter.model.state import State, indexed
from movebook.interpreter.model.values import raw_text
from movebook.interpreter.run.answers import items_in
from movebook.interpreter.run.request import Request, check_answers
from movebook.interpreter.run.rewind import wind_back
from movebook.interpreter.run.script import Answers, Entry, dice_in
from movebook.interpreter.run.token import from_token, to_token
from movebook.interpreter.run.transaction import Played, reporting
from movebook.interpreter.service.hidden_changes import hidden_in
from movebook.interpreter.service.playing import add_answers, report
from movebook.interpreter.service.results import Needs, Result
from movebook.interpreter.service.stepping import changes_of, key_of, play_on, story_of, title_of, unit_of
from movebook.interpreter.service.steps import with_recap
from movebook.interpreter.store import history
from movebook.interpreter.store.document import digest
from movebook.interpreter.store.journal import Record, Story
from movebook.interpreter.store.lost_steps import step_name
from movebook.interpreter.store.open_moves import OpenMoves, Pause
from movebook.interpreter.store.table_file import Reading, Version

# A move that is started again after this long is a new one, with new dice.
_HOURS_THAT_DICE_ARE_KEPT = 12
# Begins the mark of a token that came with none: one from the first release, or from a move played away from a table.
_UNMARKED = "token "
_DECIDING = [fact.__name__ for fact in (Adjusted, Answered, Created, Rolled)]


class Waiting(NamedTuple):
    """A move that waits at a table. If the table or its rules have changed under it, `problem` replaces `needs`."""

    id: int
    title: str
    actor: str | None
    time: datetime
    needs: Needs | None
    problem: str | None

    def to_json(self, viewer: str | None = None) -> dict[str, object]:
        shown = self if viewer is None else self.seen_by(viewer)
        needs = shown.needs.for_the_keeper().to_json()["needs"] if shown.needs else None
        return {**shown._asdict(), "time": self.time.isoformat(), "needs": needs}

    def seen_by(self, viewer: str | None) -> "Waiting":
        """A move that the viewer may not know of has no title or actor of its own."""
        if self.needs is None:
            return self
        needs = self.needs.seen_by(viewer)
        if self.needs.events and not needs.events and needs.is_withheld:
            return self._replace(title=SOMETHING_HIDDEN.capitalize(), actor=None, needs=needs)
        return self._replace(needs=needs)


class MovesInPlay:
    """One call on a table, made on one reading of it. To change anything, the caller holds the lock."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._moves = OpenMoves(reading)
        # A waiting move is replayed to find its question, which is the same until the table changes.
        version, known = reading.file.questions
        tokens = {pause.token for pause in self._moves.waiting} if version is reading.version else set()
        self._questions: dict[str, Needs] = {token: needs for token, needs in known.items() if token in tokens}
        reading.file.questions = reading.version, self._questions

    def start(self, request: Request) -> Result | Needs:
        """Takes the place of the same move if that waits, and its dice too, so that starting again is no reroll."""
        request, key = deepcopy(request), key_of(self._reading.version, request)
        answers, waiting = request.answers, self._moves.take(key)
        earlier = _answers_of(waiting) if waiting else Answers()
        thrown = dice_in(earlier.transcript)
        wind_back(earlier, 0)
        is_recent = waiting and time.time() - waiting.time <= _HOURS_THAT_DICE_ARE_KEPT * 3600
        if waiting and is_recent and any(earlier.kept.values()) and not answers.dice and answers.seed is None:
            answers.kept, answers.rerolled = earlier.kept, earlier.rerolled
            self._warn(
                "kept-dice",
                "This move stopped for an answer earlier, so this play takes its place, with the same dice.",
            )
            return self._play(request._replace(mark=waiting.mark))
        step = self._play(request)
        if [*dice_in(answers.transcript), *(answers.dice or ())][: len(thrown)] != thrown:
            self._warn("stale", "The same move was waiting for an answer with other dice. This play takes its place.")
        return step

    def resume(self, request: Request, token: str) -> Result | Needs:
        """`request` is the token's own, with more answers."""
        return self._go_on(deepcopy(request)._replace(mark=self._unsaved(token).mark))

    def needs(self, id: int) -> Needs:
        found = self._waiting(self._pause(id))
        if found.needs is None:
            raise fault("stale", found.problem or "")
        return found.needs

    def answer(self, paused: int | str, given: Answers) -> Result | Needs:
        request, program = self._request(paused), self._reading.version.program
        if not request.command:
            with reporting(program):
                check_answers(program, unit_of(program, request), given.inputs, given.picks)
        add_answers(request.answers, given)
        return self._go_on(request)

    def ask_again(self, id: int) -> Result | Needs:
        """Takes back the latest answer that was asked for, with the rest of its pick-list. Dice stay as they fell."""
        request = self._request(id)
        answered = (place for place, entry in enumerate(request.answers.transcript) if entry[0] in ("ask", "pick"))
        for length in reversed(list(answered)):
            earlier = deepcopy(request)
            wind_back(earlier.answers, length)
            trial = deepcopy(earlier)
            need = play_on(self._start_of(trial), trial).need
            if need and len(trial.answers.transcript) == length and not getattr(need, "taken", ()):
                return self._play(earlier, self._pause(id)._replace(course=_digest([])))
        raise fault("bad-answer", "Nothing has been answered yet.")

    def put_aside(self, id: int) -> None:
        pause = self._pause(id)
        self._moves.waiting = [each._replace(key="") if each is pause else each for each in self._moves.waiting]
        self._moves.save(self._reading.last.id)

    def abandon(self, paused: int | str) -> None:
        self._moves.remove(self._pause(paused).mark if isinstance(paused, int) else _marked(paused).mark)
        if not self._moves.save(self._reading.last.id):
            raise MovebookError(self._reading.warnings.pop()._replace(severity="error"))

    def replay(
        self, verb: str, rewound: Callable[[Played], Answers], step: int | None, paused: int | str | None
    ) -> Result | Needs:
        """Plays on from a roll of a paused move, of the step with this id, or else of the last step."""
        if paused is not None and step is not None:
            raise fault("bad-answer", f"Name a step or a waiting move to {verb}, not both.")
        if paused is None:
            request, played = self._finished(verb, self._last_roll(verb) if step is None else step)
            self._moves.take(key_of(self._reading.version, request))
        else:
            request = self._request(paused)
            played = play_on(self._start_of(request), request)
        return self._play(request._replace(answers=rewound(played)))

    def as_played(self, step: int | None, paused: int | None) -> Played:
        """What `replay` would start from, of the step with this id or of a paused move. Nothing changes."""
        if paused is None:
            return self._finished("change", step or 0)[1]
        request = self._request(paused)
        return play_on(self._start_of(request), request)

    def waiting(self) -> list[Waiting]:
        return list(map(self._waiting, self._moves.waiting))

    @property
    def pauses(self) -> list[Pause]:
        """As they are kept, in the same order as `waiting`."""
        return self._moves.waiting

    @property
    def last_question(self) -> int:
        return self._moves.last_id

    def state_so_far(self, paused: int | str) -> State:
        request = self._request(paused)
        if request.move not in self._reading.version.program.moves:
            return self._reading.version.contents.state
        return play_on(self._start_of(request), request).machine.world.state()

    def _go_on(self, request: Request) -> Result | Needs:
        thrown = tuple(dice_in(request.answers.transcript))
        try:
            return self._play(request, next((each for each in self._moves.waiting if each.mark == request.mark), None))
        except MovebookError as error:
            raise _with_dice(error, thrown) if error.code == "stale" else error from None

    def _play(self, request: Request, pause: Pause | None = None) -> Result | Needs:
        """A paused move is replayed on the sheets as they are now, so it says if that changes what was already told."""
        replacing = self._replaced_by(request)
        version = (replacing or self._reading).version
        played = play_on(version, request)
        request = _with_actor(version, request, played)
        story = story_of(version, request, played)
        course = _course([event.to_json() for event in seen_by(played.machine.events)])
        summary = _digest(course)
        if pause and pause.course != _digest(course[: pause.length]):
            self._check_nobody_is_gone(pause, played)
            summary = pause.course
            self._warn(
                "stale", f'The table has changed since "{pause.title}" began, and so has the start of that move.'
            )
        if played.need:
            key = pause.key if pause else key_of(version, request)
            return self._save_pause(request, played, story, key, summary)
        changes = changes_of(version, played)
        story = story._replace(pauses=(request.mark,) if request.mark else ())
        story = with_recap(version.program, story, played.machine.events, changes)
        hidden = hidden_in(version.program, version.contents.state, indexed(played.machine.world.sheets), changes)
        story = story._replace(hidden=tuple(hidden.items()))
        try:
            record = history.save(self._reading, story, changes, replacing)
        except MovebookError as error:
            raise _with_dice(error, story.dice) from None
        self._moves.remove(request.mark)
        if _has_roll(story):
            self._moves.add_finished(record.id, to_token(request))
        self._moves.save(record.id)
        result = report(story.title if story.kind != "add" else story.kind, played, request)
        assert isinstance(result, Result)
        result.step_id = record.id
        result.notes.extend(_notes(version, request))
        return result

    def _save_pause(self, request: Request, played: Played, story: Story, key: str, course: str) -> Needs:
        id, last = self._moves.last_id + 1, self._reading.last.id
        # The mark tells how far back in the journal to look for the move.
        mark = request.mark or f"{last} {id} {digest(ascii(key).encode())[:6]}"
        needs = report(story.title, played, request._replace(mark=mark))
        assert isinstance(needs, Needs)
        title = story.title or (f"Add {request.command.name}" if request.command else "")
        self._moves.add(Pause(id, mark, key, title, story.actor, int(time.time()), needs.resume, course))
        needs.id = id if self._moves.save(last) else None
        self._remember(request, needs.resume, needs)
        return needs

    def _request(self, paused: int | str) -> Request:
        return from_token(self._pause(paused).token) if isinstance(paused, int) else self._unsaved(paused)

    def _pause(self, id: int) -> Pause:
        if pause := self._moves.find(id):
            return pause
        if 0 < id <= self._moves.last_id:
            raise fault("stale", f"Question {id} has been answered or abandoned already.", help="Nothing has changed.")
        raise fault("unknown-name", f"There is no question {id} waiting at this table.")

    def _waiting(self, pause: Pause) -> Waiting:
        entry = Waiting(pause.id, pause.title, pause.actor, datetime.fromtimestamp(pause.time, UTC), None, None)
        if (known := self._questions.get(pause.token)) and known.id == pause.id:
            return entry._replace(needs=known)
        thrown = dice_in(_answers_of(pause).transcript)
        try:
            request = from_token(pause.token)
            played = play_on(self._start_of(request), request)
            self._check_nobody_is_gone(pause, played)
        except MovebookError as error:
            found = _with_dice(error, tuple(thrown)).diagnostics[-1]
            return entry._replace(problem=f"{found.message} {found.help}".strip())
        # Dice that were thrown just now would not be the ones that are saved, so they are never shown.
        if not played.need or dice_in(request.answers.transcript) != thrown:
            return entry._replace(problem="This move no longer needs that answer. Answer it with nothing to go on.")
        needs = report(pause.title, played, request)
        assert isinstance(needs, Needs)
        needs.id = pause.id
        self._remember(request, pause.token, needs)
        return entry._replace(needs=needs)

    def _check_nobody_is_gone(self, pause: Pause, played: Played) -> None:
        """An answer that named a sheet which has been removed since would make a new one of that name."""
        course = _course([event.to_json() for event in seen_by(played.machine.events)])[: pause.length]
        facts, began = [event.fact for event in played.machine.events], pause.mark.partition(" ")[0]
        made = {fold(fact.path[0]) for fact in facts if isinstance(fact, Created) and not fact.path[1:]}
        answers = (item for fact in facts if isinstance(fact, Answered) for item in items_in(fact.value))
        names = made.intersection(fold(raw_text(item)) for item in answers)
        if not (names and began.isdecimal() and len(began) < 20) or pause.course == _digest(course):
            return
        for record in self._reading.file.journal.standing(self._reading.tail, lost=None, after=int(began)):
            for path, _, new in record.changes:
                if len(path) == 2 and new is None and fold(path[1]) in names:
                    message = f'A sheet that "{pause.title}" named has left the table since that move began.'
                    raise fault("stale", message, help=f"Abandon the move, or undo step {record.step_id}.")

    def _remember(self, request: Request, token: str, needs: Needs) -> None:
        """One that plays a step again depends on the journal too."""
        if not request.replaces:
            self._questions[token] = needs

    def _unsaved(self, token: str) -> Request:
        """The paused move, unless a step that finished it stands."""
        request = _marked(token)
        if any(pause.mark == request.mark for pause in self._moves.waiting):
            return request
        began, last = (request.mark or "").partition(" ")[0], self._reading.last.id
        # Ids start again if the journal is deleted, so the latest records are searched whatever the mark says.
        after = min(int(began) if began.isdecimal() and len(began) < 20 else last, last - limits.RECORDS_SEARCHED)
        for record in self._reading.file.journal.standing(self._reading.tail, lost=None, after=after):
            if request.mark in record.story.pauses or self._is_same_play(request, record):
                message = f'This move has been saved already, as step {record.step_id} ("{record.story.headline}").'
                help = "Nothing has changed. To answer it differently, undo that step first."
                raise fault("stale", message, help=help)
        return request

    def _is_same_play(self, request: Request, record: Record) -> bool:
        """Tokens that came with no mark are of one move if they agree as far as its first throw."""
        marks = (request.mark or "", *record.story.pauses[:1])
        token = self._moves.finished.get(record.step_id)
        if not (token and record.story.pauses and all(mark.startswith(_UNMARKED) for mark in marks)):
            return False
        saved, opening = from_token(token), _opening(request.answers.transcript)
        actor = request.actor or saved.actor
        is_same_move = (saved.move, saved.actor, saved.settings) == (request.move, actor, request.settings)
        return is_same_move and _opening(saved.answers.transcript)[: len(opening)] == opening

    def _replaced_by(self, request: Request) -> history.Reversal | None:
        if not request.replaces:
            return None
        record, later = history.find_step(self._reading, request.replaces)
        # Ids start again if the journal is deleted, so this may be another step with the same id.
        title = title_of(self._reading.version.program, request)
        if record.story.title != title if title else record.story.kind != "add":
            raise fault("stale", "The step that this plays again is no longer in the log.", help="Abandon it.")
        return history.reversal_of(self._reading, record, later, "replay")

    def _start_of(self, request: Request) -> Version:
        return (self._replaced_by(request) or self._reading).version

    def _last_roll(self, verb: str) -> int:
        last = history.last_step(self._reading)
        if not last and (loss := self._reading.loss):
            name = step_name(self._reading.version.program, loss.records[-1])
            help = "Restore it first, or name an earlier step."
            raise fault("stale", f"The last step, {name}, is missing from this file.", help=help)
        if not last or not (last.story.kind == "move" or _has_roll(last.story)):
            help = "The last step is not one. Name an earlier step, or use `set` to change a sheet."
            raise fault("bad-answer", f"There is no move to {verb}.", help=help if last else "")
        return last.step_id

    def _finished(self, verb: str, step: int) -> tuple[Request, Played]:
        """A saved step, played again just as it was."""
        record, later = history.find_step(self._reading, step)
        version = history.reversal_of(self._reading, record, later, verb).version
        story, advice = record.story, "Undo it and play it again, or use `set`."
        if not _has_roll(story):
            raise fault("bad-answer", f'"{story.headline}" made no roll to {verb}.', help="`set` changes a sheet.")
        if step not in self._moves.finished:
            message = f'The answers to "{story.headline}" are no longer kept, so it is too late to {verb} it.'
            raise fault("stale", message, help=advice)
        request = from_token(self._moves.finished[step])._replace(mark=None, replaces=step)
        played = play_on(version, request)
        again = with_recap(version.program, story, played.machine.events, ())
        # The last step's total may differ: only an edit by hand can have changed it, and that correction should count.
        if played.need or again.dice != story.dice or (later and _course(again.events) != _course(story.events)):
            message = f'Cannot {verb} "{story.headline}": the sheets or rules that it used have changed since.'
            raise fault("stale", message, help=f"Nothing has changed. {advice}")
        return request, played

    def _warn(self, code: str, message: str) -> None:
        self._reading.warnings.append(Diagnostic(code, message, severity="warning"))


def _answers_of(pause: Pause) -> Answers:
    try:
        return from_token(pause.token).answers
    except MovebookError:
        return Answers()


def _with_actor(version: Version, request: Request, played: Played) -> Request:
    """Names the only sheet that could act, so that the move stays that sheet's when others come and go."""
    actor = next(iter(played.machine.world.named), None)
    if request.command or request.actor or not actor or actor.owner or actor not in version.ledger.world.sheets:
        return request
    return request._replace(actor=version.ledger.world[actor].name)


def _marked(token: str) -> Request:
    request = from_token(token)
    return request if request.mark else request._replace(mark=f"{_UNMARKED}{digest(to_token(request).encode())}")


def _opening(transcript: list[Entry]) -> list[Entry]:
    """The answers given, up to the first throw."""
    end = next((place + 1 for place, entry in enumerate(transcript) if entry[0] == "throw"), len(transcript))
    return [entry for entry in transcript[:end] if entry[2:]]


def _course(events: Iterable[object]) -> list[list[object]]:
    """What decided how a move went. Its changes and its prose are left out, since they follow the sheets harmlessly."""
    deciding = (each for each in events if isinstance(each, dict) and each.get("event") in _DECIDING)
    return [
        [event.get(key) for key in ("event", "name", "value", "new", "total", "outcome", "path")] for event in deciding
    ]


def _digest(course: list[list[object]]) -> str:
    return f"{len(course)} {digest(ascii(course).encode())}"


def _has_roll(story: Story) -> bool:
    return bool(story.dice) or any(event[0] == Rolled.__name__ for event in _course(story.events))


def _notes(version: Version, request: Request) -> list[str]:
    """Marking the evening runs no rules in a game whose own periods are others, which may surprise the table."""
    command, program = request.command, version.program
    waiting = {"start": program.beginnings, "end": program.endings}.get(command.kind) if command else None
    if not (command and waiting) or fold(command.name) in program.book.periods:
        return []
    others = listed(f"`{command.kind} {other}`" for other in waiting)
    return [f"No rule waits for the evening to {command.kind}. This game's rules wait for {others}."]


def _with_dice(error: MovebookError, dice: tuple[int, ...]) -> MovebookError:
    """Adds the dice to an error, so that the roll is not lost."""
    *others, last = error.diagnostics
    said = f"{last.help} The dice were {','.join(map(str, dice))}." if dice else last.help
    return MovebookError(*others, last._replace(help=said.strip()))
