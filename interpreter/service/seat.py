"""A table as one role or sheet has it. The rules still see everything; the viewer is told only what they may know.

It keeps secrets, and grants no rights: a front end decides who may play, set or undo what.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from movebook.grammar.diagnostic import Diagnostic, MovebookError, fault
from movebook.grammar.names import fold, listed
from movebook.interpreter.model.events import EVERYONE, SOMETHING_HIDDEN, is_among
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.state import State, World
from movebook.interpreter.model.values import ref_named
from movebook.interpreter.run.editing import find_sheet
from movebook.interpreter.run.naming import name_in_use
from movebook.interpreter.run.request import Request
from movebook.interpreter.run.script import Answers
from movebook.interpreter.run.transaction import find_actor, read_only_machine, transact
from movebook.interpreter.run.visibility import HiddenFault
from movebook.interpreter.service.hidden_changes import hidden_in
from movebook.interpreter.service.pending import MovesInPlay, Waiting
from movebook.interpreter.service.playing import given_by
from movebook.interpreter.service.results import Needs, Result
from movebook.interpreter.service.stepping import carry_out
from movebook.interpreter.service.steps import Step, step_of
from movebook.interpreter.service.table import Table
from movebook.interpreter.store.journal import Record
from movebook.interpreter.store.table_file import Reading, TableFile
from movebook.interpreter.views.wording import capitalised, in_a_sentence

if TYPE_CHECKING:
    from movebook.interpreter.odds.results import Odds
    from movebook.interpreter.service.preview import Preview

_Done = TypeVar("_Done")
_ABOUT_HISTORY = ("edited", "reverted")
_ASK_THE_KEEPER = "Whoever keeps the table's file can see why."


class Seat(Table):
    _viewer: str

    def __init__(self, file: TableFile, program: Program, viewer: str | None) -> None:
        super().__init__(file, program)
        self._viewer = EVERYONE
        state = self._read().version.contents.state
        names = {role: capitalised(program.book.spoken(role)) for role in program.book.roles}
        names |= {sheet.ref.path[0]: sheet.name for sheet in state if sheet.ref.owner is None}
        key = EVERYONE if viewer is None else fold(viewer.strip())
        self._viewer = EVERYONE if key == "everyone" else key
        if self._viewer not in (*names, EVERYONE):
            # The mistake may be made with the players watching, so no hidden sheet is listed.
            self._viewer = EVERYONE
            known = [*program.book.roles, *(sheet.name for sheet in self._known(state) if sheet.ref.owner is None)]
            message = f'There is no role or sheet called "{viewer}" at this table.'
            raise fault("unknown-name", message, help=f"It can be seen by {listed([*known, 'everyone'])}.")
        self._name = names.get(self._viewer, "everyone")

    @property
    def viewer(self) -> str:
        return self._name

    def preview(self, move: str, *args: Any, **others: Any) -> "Preview":
        found = super().preview(move, *args, **{**others, "viewer": self._viewer})
        return found._replace(odds=self._with_caveat(found.odds)).having(**found.added()) if found.odds else found

    def odds(self, move: str, *args: Any, **others: Any) -> "Odds | Needs":
        found = super().odds(move, *args, **others)
        return found if isinstance(found, Needs) else self._with_caveat(found)

    def _with_caveat(self, odds: "Odds") -> "Odds":
        """It is given whether or not anything is hidden just now, since that would be news itself."""
        who = in_a_sentence(
            self._program.book, self._viewer if self._viewer in self._program.book.roles else self._name
        )
        caveat = [f"These odds are as far as {who} knows."] if self._program.has_secrets else []
        return odds._replace(notes=[*odds.notes, *caveat])

    def waiting(self) -> list[Waiting]:
        found = [self._without_reason(move.seen_by(self._viewer)) for move in super().waiting()]
        return [move for move in found if move.title != capitalised(SOMETHING_HIDDEN)]

    def _without_reason(self, move: Waiting) -> Waiting:
        if move.needs or not self._program.has_secrets:
            return move
        is_hidden = move.actor and self._is_hidden(move.actor)
        title = capitalised(SOMETHING_HIDDEN) if is_hidden else move.title
        return move._replace(title=title, problem=f"This move cannot go on as it was. {_ASK_THE_KEEPER}")

    def _needs(self, id: int) -> Needs:
        try:
            return super()._needs(id)
        except MovebookError:
            if stuck := next((move for move in super().waiting() if move.id == id), None):
                raise fault("stale", self._without_reason(stuck).problem or "") from None
            raise

    def rename(self, sheet: str, name: str) -> Step:
        ref = find_sheet(self._world(), sheet)
        if self._is_hidden(name, ref.path[:-1]):
            raise name_in_use(name)
        return super().rename(sheet, name)

    def retire(self, sheet: str, *, because: str | None = None) -> Step:
        find_sheet(self._world(), sheet)
        return super().retire(sheet, because=because)

    def overrule(self, result: str | int, **others: Any) -> Result | Needs:
        self._check_replay(others.get("resume"), others.get("step"))
        return super().overrule(result, **others)

    def reroll(self, which: Iterable[int] | None = None, **others: Any) -> Result | Needs:
        self._check_replay(others.get("resume"), others.get("step"))
        return super().reroll(which, **others)

    def _check_replay(self, paused: str | int | None, id: int | None) -> None:
        """Any other refusal would quote the step as its keeper knows it."""
        if paused or not self._program.has_secrets:
            return
        record = next((each for each in self._read().standing() if id in (None, each.step_id)), None)
        if not (record and step_of(self._program, record, self._viewer).dice):
            raise fault("bad-answer", f"{'That' if id else 'The last'} step has no roll that is seen by {self._name}.")

    def reload(self) -> bool:
        with self._discreetly():
            return super().reload()

    def _world(self) -> World:
        return World(self._program, self._known(self._read().version.contents.state))

    def _is_hidden(self, name: str, within: tuple[str, ...] = ()) -> bool:
        state, path = self._read().version.contents.state, (*within, *ref_named(name.strip()).path)
        whole, known = ({sheet.ref.path for sheet in each} for each in (state, self._known(state)))
        return path in whole - known

    def _play(self, request: Request, resume: str | None) -> Result | Needs:
        if self._program.has_secrets:
            given_by(self._viewer, request.answers)
            if not resume:
                request.answers.givers.append(["", None, self._viewer])
                request = self._checked(request)
        return super()._play(request, resume)

    def _checked(self, request: Request) -> Request:
        """Tries its names on the sheets that the viewer knows, so that a hidden one is refused as a wrong one is."""
        program, state = self._program, self._read().version.contents.state
        known = self._known(state)
        if command := request.command:
            if command.kind == "add" and self._is_hidden(command.name):
                raise name_in_use(command.name)
            try:
                trial = request._replace(answers=Answers(auto=True, seed=0))
                transact(program, known, trial.answers, lambda machine: carry_out(trial, machine), True)
            except MovebookError as error:
                if error.code == "unknown-name":
                    raise
            return request
        unit, reader = program.move(request.move), read_only_machine(program, known)
        actor = find_actor(reader, unit, request)
        if any(sheet.ref == actor for sheet in known):
            return request if actor.owner else request._replace(actor=reader.world[actor].name)
        # They know of no sheet that could act, so a hidden one must not be taken to be meant.
        with suppress(MovebookError):
            if find_actor(read_only_machine(program, state), unit, request) == actor:
                return request
        raise fault("ambiguous-name", f'Say who plays "{unit.name}".')

    def _state_for(self, move: str, actor: str | None) -> State:
        if self._program.has_secrets and actor is not None:
            self._checked(self._request(move, Answers(), None, actor))
        with self._discreetly():
            return super()._state_for(move, actor)

    def _with_moves(self, work: Callable[[MovesInPlay], _Done]) -> _Done:
        done: Any = super()._with_moves(work)
        return self._seen(done) if isinstance(done, Result | Needs) else done  # type: ignore[return-value]

    def _seen(self, done: Result | Needs) -> Result | Needs:
        return done.seen_by(self._viewer)

    def _wound(self, work: Callable[[Reading], list[Record]]) -> list[Record]:
        """Their changes are in today's names, so what is hidden today is kept back too."""
        before = self._read().version.contents.state
        records = super()._wound(work)
        after = self._file.read(self._program).version.contents.state

        def with_more(record: Record) -> Record:
            hidden = {**hidden_in(self._program, after, before, record.changes), **dict(record.story.hidden)}
            return record._replace(story=record.story._replace(hidden=tuple(hidden.items())))

        return list(map(with_more, records))

    def _read(self) -> Reading:
        with self._discreetly():
            return super()._read()

    def _locked(self, work: Callable[[Reading], _Done]) -> _Done:
        with self._discreetly():
            return super()._locked(work)

    @property
    def warnings(self) -> list[Diagnostic]:
        return [found for found in self._warnings if not self._may_tell_too_much(found)]

    @warnings.setter
    def warnings(self, found: list[Diagnostic]) -> None:
        self._warnings = found

    def _may_tell_too_much(self, found: Diagnostic) -> bool:
        """A finding about the table's file or its history quotes them, hidden parts and all."""
        is_in_the_file = bool(found.span and found.span.file == self.path)
        return self._program.has_secrets and (is_in_the_file or found.code in _ABOUT_HISTORY)

    @contextmanager
    def _discreetly(self) -> Iterator[None]:
        try:
            yield
        except MovebookError as error:
            is_hidden = isinstance(error, HiddenFault) and not is_among(self._viewer, error.only)
            if is_hidden or any(map(self._may_tell_too_much, error.diagnostics)):
                raise fault(error.code, "That cannot be done just now.", help=_ASK_THE_KEEPER) from None
            raise
