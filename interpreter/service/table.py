"""A saved table: its sheets, the steps that change them, and its history."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeVar

from movebook.grammar.diagnostic import Diagnostic, MovebookError, fault
from movebook.grammar.names import fold, title_key
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.reach import find_move
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import checked_text
from movebook.interpreter.run import editing
from movebook.interpreter.run.answers import whole_number
from movebook.interpreter.run.creation import answers_among, has_creation
from movebook.interpreter.run.request import Command, Inputs, Request, pairs
from movebook.interpreter.run.rewind import overruled, rerolled
from movebook.interpreter.run.script import Answers
from movebook.interpreter.run.transaction import find_actor, read_only_machine
from movebook.interpreter.run.visibility import state_seen_by
from movebook.interpreter.service.hidden_changes import hidden_in
from movebook.interpreter.service.pending import MovesInPlay, Waiting
from movebook.interpreter.service.playing import Playable, answers_from, given_by, resumed
from movebook.interpreter.service.results import Needs, Result
from movebook.interpreter.service.ruleset import Ruleset
from movebook.interpreter.service.stepping import retiring
from movebook.interpreter.service.steps import HIDDEN, Step, as_one_step, lost_steps_of, step_of, with_recap
from movebook.interpreter.service.table_rules import program_for
from movebook.interpreter.service.titles import picks_in
from movebook.interpreter.store import history
from movebook.interpreter.store.commit import EditedMeanwhile, locked
from movebook.interpreter.store.diff import Change, renaming
from movebook.interpreter.store.journal import Record, Story
from movebook.interpreter.store.table_file import Reading, TableFile, Version

if TYPE_CHECKING:
    from movebook.interpreter.service.lines import SetLine
    from movebook.interpreter.service.move_line import MoveLine
    from movebook.interpreter.service.sheets import Sheet
    from movebook.interpreter.service.vocabulary import Vocabulary

_Done = TypeVar("_Done")
_TRIES = 3


class Table(Playable):
    """Every call reads the file as it stands, so it may be edited by hand, or by other programs, between calls.

    A call that raises MovebookError or gives Needs has changed no sheet. `warnings` are those of the latest call.
    """

    # The role or sheet that all it gives is fit for, or None for whoever keeps the file. See `seen_by`.
    _viewer: str | None = None

    def __init__(self, file: TableFile, program: Program) -> None:
        self._file = file
        self._program = program
        self.warnings: list[Diagnostic] = []

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, seen_by: str | None = None) -> "Table":
        file = TableFile(os.fspath(path))
        table = cls(file, program_for(file))
        if seen_by is not None:
            return table.seen_by(seen_by)
        table._read()
        return table

    @classmethod
    def create(cls, path: str | os.PathLike[str], rules: str | Iterable[str], *, example: bool = False) -> "Table":
        """Starts a table for these rules, blank or with the game's `example` sheets. It never overwrites a file."""
        from movebook.interpreter.service.starter import new_table

        warnings = new_table(os.fspath(path), [rules] if isinstance(rules, str) else list(rules), example)
        table = cls.open(path)
        table.warnings += warnings
        return table

    def seen_by(self, viewer: str | None) -> "Table":
        """The same table for one role or sheet, or for "everyone": all that it gives or raises is fit to send to them.

        What is hidden from them is left out, and they cannot name it. Raises MovebookError if there is no such viewer.
        """
        from movebook.interpreter.service.seat import Seat

        return Seat(self._file, self._program, viewer)

    def for_the_keeper(self) -> "Table":
        """The same table with nothing hidden left out, as it is first opened."""
        return Table(self._file, self._program)

    @property
    def viewer(self) -> str | None:
        """Who it is `seen_by`, as players know them; or None if it is for whoever keeps the file."""
        return None

    def side_file(self, ending: str) -> str | None:
        """Where a front end may keep a hidden file of its own beside the table; None if it is part of Movebook."""
        return None if self._file.places.is_shipped else self._file.places.hidden(ending)

    @property
    def path(self) -> str:
        return self._file.places.shown

    @property
    def ruleset(self) -> Ruleset:
        return Ruleset(self._program)

    def reload(self) -> bool:
        """Takes up any edits to the rules, and says whether there were some. If they are broken, the old ones stay."""
        program = program_for(self._file)
        texts = [[(file.path, file.text) for file in each.book.files.values()] for each in (program, self._program)]
        if texts[0] == texts[1]:
            return False
        self._file.read(program)
        self._program = program
        return True

    def sheets(self, kind: str | None = None) -> dict[str, dict[str, object]]:
        """Every sheet, or those of one kind, by name. Each has every field, the worked-out ones too."""
        from movebook.interpreter.service.sheets import SheetReader

        reader = SheetReader(self._program, self._read().version.contents.state, self._viewer)
        state = reader.machine.world.state()
        wanted = (sheet for sheet in state if not sheet.ref.owner and (kind is None or sheet.kind == fold(kind)))
        return {sheet.name: reader.data(sheet.ref) for sheet in wanted}

    def full_sheets(self, name: str | None = None, *, during: Needs | None = None) -> "list[Sheet]":
        """Every sheet, or one by its name, or those of a kind; as they stand, or as a paused move has them so far."""
        from movebook.interpreter.service.sheets import chosen_sheets

        reading = self._read()
        state = reading.version.contents.state
        if during and (during.id or during.resume):
            state = MovesInPlay(reading).state_so_far(during.id or during.resume)
        return chosen_sheets(self._program, state, name, self._viewer)

    def handout(self, sheet: str, *, format: str = "markdown", full: bool = False) -> str:
        """One sheet filled in, with its abilities and moves. It has only what its viewer, or else that sheet, sees."""
        from movebook.interpreter.service import handouts

        return handouts.written(handouts.of_sheet(self, sheet, full), format)

    def _state_for(self, move: str, actor: str | None) -> State:
        """Odds cannot tell which fields a move uses, so any of the actor's that the rules do not allow stops them."""
        contents = self._read().version.contents
        if contents.bad_values:
            unit = find_move(self._program, move)
            request = Request(unit.key, Answers(), actor)
            acting = find_actor(read_only_machine(self._program, contents.state), unit, request)
            if bad := [
                found for ref, its in contents.bad_values.items() if ref.root == acting for found in its.values()
            ]:
                raise MovebookError(*bad)
        return self._known(contents.state)

    def _known(self, state: State) -> State:
        return state if self._viewer is None else state_seen_by(read_only_machine(self._program, state), self._viewer)

    def vocabulary(self) -> "Vocabulary":
        """What can be named at the table just now, for reading and completing typed lines."""
        from movebook.interpreter.service.vocabulary import Vocabulary

        return Vocabulary(self._program, self._known(self._read().version.contents.state))

    def enter(
        self, line: "str | MoveLine | SetLine", *, dice: Iterable[int] | None = None, seed: int | None = None
    ) -> Result | Needs:
        """Carries out a line as the shell takes it: a move, or a change such as `alarm +1`. Its own dice come first."""
        from movebook.interpreter.service.lines import SetLine, read_line

        read = read_line(self.vocabulary(), line) if isinstance(line, str) else line
        if isinstance(read, SetLine):
            return self.set(read.sheet, read.values, because=read.because, dice=dice, seed=seed)
        dice = dice if read.dice is None else read.dice
        return self.run(
            read.move, read.inputs, picks=read.picks, auto=read.auto, actor=read.actor, dice=dice, seed=seed
        )

    def waiting(self) -> list[Waiting]:
        """The moves that wait for an answer, whoever began them, with the oldest question first."""
        return MovesInPlay(self._read()).waiting()

    def answer(
        self,
        paused: Needs | int,
        inputs: Inputs | None = None,
        *,
        dice: Iterable[int] | None = None,
        picks: Iterable[str | int] = (),
        seed: int | None = None,
        auto: bool = False,
    ) -> Result | Needs:
        """Answers a question, or the one with this id, once, and plays on. If the answer is refused, it waits on."""
        return self._answer(self._viewer, paused, inputs, dice=dice, picks=picks, seed=seed, auto=auto)

    def _answer(
        self, giver: str | None, paused: Needs | int, inputs: Inputs | None = None, **others: Any
    ) -> Result | Needs:
        given = given_by(giver if self._program.has_secrets else None, answers_from(inputs, **others))
        given.picks = picks_in(self._program, given.picks)
        key = paused if isinstance(paused, int) else paused.id or paused.resume
        return self._with_moves(lambda moves: moves.answer(key, given))

    def reply(self, paused: Needs | int, text: str, *, by: str | None = None) -> Result | Needs:
        """Answers with what someone typed. If it is `by` a sheet, it must be that sheet's question; a role may answer
        any but another's secret. Neither can name what is hidden from them.
        """
        from movebook.interpreter.service.replies import reply_to

        id = paused if isinstance(paused, int) else paused.id
        needs = self._needs(id) if id else paused
        assert isinstance(needs, Needs)
        giver = self._viewer if by is None else by
        shown = needs if giver is None else needs.seen_by(giver)
        may_answer = by is None or fold(by) == fold(needs.who) or fold(by) in self._program.book.roles
        if shown.is_withheld or not may_answer:
            raise fault("bad-answer", f"That question is for {self._program.book.spoken(shown.who)}.")
        # A viewer's copy has no token, which is all that a move has to go by if it could not be saved.
        return reply_to(
            shown, text, lambda step, **given: self._answer(giver, needs if step is shown else step, **given)
        )

    def _needs(self, id: int) -> Needs:
        return MovesInPlay(self._read()).needs(id)

    def ask_again(self, id: int) -> Result | Needs:
        """Takes back a paused move's latest answer, and gives that question again. Its dice stay as they fell."""
        return self._with_moves(lambda moves: moves.ask_again(id))

    def put_aside(self, id: int) -> None:
        """Has a paused move wait on even if its sheet plays the same move again, which would otherwise replace it."""
        self._with_moves(lambda moves: moves.put_aside(id))

    def abandon(self, resume: str | int) -> None:
        """Gives up a paused move, by its token or its question's id, so that playing it again throws new dice."""
        self._with_moves(lambda moves: moves.abandon(resume))

    def overrule(
        self, result: str | int, *, because: str | None = None, resume: str | int | None = None, step: int | None = None
    ) -> Result | Needs:
        """Makes a roll come out as this band or total, and plays on from there.

        It is the roll of a paused move, given its token or its question's id as `resume`; or of the `step` with this
        id; or else of the last step. A step stands until its new play is finished, which then takes its place.
        """
        ruling, reason = result if (total := whole_number(result)) is None else total, _reason(because)
        return self._with_moves(
            lambda moves: moves.replay(
                "overrule", lambda played: overruled(played, ruling, reason), step, resume or None
            )
        )

    def reroll(
        self,
        which: Iterable[int] | None = None,
        *,
        showing: Iterable[int] | None = None,
        because: str | None = None,
        dice: Iterable[int] | None = None,
        seed: int | None = None,
        resume: str | int | None = None,
        step: int | None = None,
    ) -> Result | Needs:
        """Throws some of a move's dice again, and plays on from there. The move is chosen as for `overrule`.

        `which` gives their places among the move's dice, from 1, or `showing` their faces; with neither, all are
        thrown. `dice` gives real faces.
        """
        places, shown, faces = (None if each is None else list(each) for each in (which, showing, dice))
        reason = _reason(because)
        return self._with_moves(
            lambda moves: moves.replay(
                "reroll", lambda played: rerolled(played, places, shown, faces, seed, reason), step, resume or None
            )
        )

    def set(
        self,
        sheet: str,
        values: Inputs,
        *,
        because: str | None = None,
        inputs: Inputs | None = None,
        dice: Iterable[int] | None = None,
        picks: Iterable[str | int] = (),
        seed: int | None = None,
        auto: bool = False,
        resume: str | None = None,
    ) -> Result | Needs:
        """Overrules fields: `{"hold": 2}`. A name that ends in + or - adds or takes away, and can set off rules."""
        command = Command("set", sheet, pairs(values), because)
        key = f"set {fold(sheet)} {command.values}"
        return self._play(Request(key, answers_from(inputs, dice, picks, seed, auto), command=command), resume)

    def add(
        self,
        kind: str,
        name: str,
        values: Inputs | None = None,
        *,
        inputs: Inputs | None = None,
        dice: Iterable[int] | None = None,
        picks: Iterable[str | int] = (),
        seed: int | None = None,
        auto: bool = False,
        resume: str | None = None,
    ) -> Result | Needs:
        """Makes a sheet and runs its `at creation` blocks, whose questions the `values` answer too.

        It needs an answer, `meant`, if the name is nearly that of another.
        """
        command = Command("add", name, pairs(values), kind)
        given = [*(() if resume else answers_among(self._program, kind, command.values)), *pairs(inputs)]
        answers = answers_from(given, dice, picks, seed, auto or not has_creation(self._program, kind))
        return self._play(Request(f"add {fold(name)}", answers, command=command), resume)

    def start(
        self,
        period: str,
        inputs: Inputs | None = None,
        *,
        dice: Iterable[int] | None = None,
        picks: Iterable[str | int] = (),
        seed: int | None = None,
        auto: bool = False,
        resume: str | None = None,
    ) -> Result | Needs:
        """Marks the start of one of the game's periods, and runs the rules that wait for it."""
        return self._mark("start", period, answers_from(inputs, dice, picks, seed, auto), resume)

    def end(
        self,
        period: str,
        inputs: Inputs | None = None,
        *,
        dice: Iterable[int] | None = None,
        picks: Iterable[str | int] = (),
        seed: int | None = None,
        auto: bool = False,
        resume: str | None = None,
    ) -> Result | Needs:
        """Marks the end of one of the game's periods, and runs the rules that wait for it. Any game has evenings."""
        return self._mark("end", period, answers_from(inputs, dice, picks, seed, auto), resume)

    def _mark(self, kind: str, period: str, answers: Answers, resume: str | None) -> Result | Needs:
        command = Command(kind, period.strip())
        return self._play(Request(f"{kind} {fold(command.name)}", answers, command=command), resume)

    def roll(
        self,
        what: str,
        *,
        purpose: str | None = None,
        by: str | None = None,
        dice: Iterable[int] | None = None,
        seed: int | None = None,
        resume: str | None = None,
    ) -> Result | Needs:
        """Rolls dice that belong to no move, such as "3d6 + 1", or the random table of this title; and logs it.

        Plain dice are logged as thrown `by` that person.
        """
        moves = self._program.moves
        if title_key(what) in moves and self._program.move(title_key(what)).is_table:
            return self.run(what, dice=dice, seed=seed, resume=resume)
        command = Command("roll", what.strip(), (), purpose)
        return self._play(Request(f"roll {what}", answers_from(dice=dice, seed=seed), by, command=command), resume)

    def rename(self, sheet: str, name: str) -> Step:
        """Renames a sheet, or an entry given by its path with dots. Fields that refer to it follow."""

        def changes(version: Version) -> list[Change]:
            world = version.ledger.world
            ref = editing.find_sheet(world, sheet)
            return renaming(version.ledger, ref, editing.usable_name(world, name, ref))

        return self._record(Story("rename"), changes)

    def retire(self, sheet: str, *, because: str | None = None) -> Step:
        """Takes a sheet off the table. The journal keeps it, so `undo` brings it back."""
        return self._record(Story("retire", because=because), lambda version: retiring(version, sheet))

    def note(self, text: str, *, by: str | None = None) -> Step:
        if not text.strip():
            raise fault("bad-answer", "A note needs some text.")
        return self._record(Story("note", checked_text(text.strip(), None), by), lambda _: [])

    def undo(self, step: int | None = None, *, keep_edits: bool = False) -> Step:
        """Takes back the last step, or the one with this id.

        It refuses if an edit or a later step has touched the same values, unless told to keep those as they are.
        If the last steps are `lost`, it does `accept_loss`, and gives them as one step.
        """
        return as_one_step(
            self._program, self._wound(lambda reading: history.undo(reading, step, keep_edits)), self._viewer
        )

    def redo(self, *, keep_edits: bool = False) -> Step:
        """Puts back the step that was last undone, just as it was; or, after a `reverted` warning, does `restore`."""
        return as_one_step(self._program, self._wound(lambda reading: history.redo(reading, keep_edits)), self._viewer)

    def log(self, *, after: int | None = None) -> Iterator[Step]:
        """The steps that stand, latest first, back to the one with the id `after`. Each is read when asked for."""
        records = self._read().standing(after=after or 0)
        return self._known_steps(takewhile(lambda record: record.step_id != after, records))

    def whole_log(self) -> Iterator[Step]:
        """Every step that stands, oldest first. It holds only one at a time, however many there are."""
        return self._known_steps(self._read().standing(oldest_first=True))

    def _known_steps(self, records: Iterable[Record]) -> Iterator[Step]:
        return (step for record in records if (step := step_of(self._program, record, self._viewer)).kind != HIDDEN)

    def lost(self) -> list[Step]:
        """The steps that an older copy of the file was last saved over, oldest first, until they are restored."""
        loss = history.latest_loss(self._read())
        return lost_steps_of(self._program, loss.records if loss else (), self._viewer)

    def restore(self, *, keep_edits: bool = False) -> list[Step]:
        """Puts back all the `lost` steps. It refuses as `undo` does; what `keep_edits` leaves out is in `warnings`."""
        return lost_steps_of(
            self._program, self._wound(lambda reading: history.restore(reading, keep_edits)), self._viewer
        )

    def accept_loss(self) -> list[Step]:
        """Ends the warning about the `lost` steps, for an edit that was meant."""
        return lost_steps_of(self._program, self._locked(history.accept_loss), self._viewer)

    def _read(self) -> Reading:
        reading = self._file.read(self._program)
        reading.warnings[:0] = self._program.warnings
        self.warnings = reading.warnings
        return reading

    def _locked(self, work: Callable[[Reading], _Done]) -> _Done:
        """An editor takes no lock, so a save of its own can cross ours. The work is then done again on the new text."""
        for _ in range(_TRIES):
            with suppress(EditedMeanwhile), locked(self._file.places):
                return work(self._read())
        raise fault("cannot-save", "Something else keeps changing the table.", help="Nothing has changed. Try again.")

    def _wound(self, work: Callable[[Reading], list[Record]]) -> list[Record]:
        """Takes steps back, or puts them back."""
        return self._locked(work)

    def _with_moves(self, work: Callable[[MovesInPlay], _Done]) -> _Done:
        return self._locked(lambda reading: work(MovesInPlay(reading)))

    def _play(self, request: Request, resume: str | None) -> Result | Needs:
        request.answers.picks = picks_in(self._program, request.answers.picks)
        request = resumed(request, resume) if resume else request
        return self._with_moves(lambda moves: moves.resume(request, resume) if resume else moves.start(request))

    def _record(self, story: Story, work_out: Callable[[Version], list[Change]]) -> Step:
        def save(reading: Reading) -> Record:
            changes = work_out(reading.version)
            told = with_recap(self._program, story, (), changes)
            if self._program.has_secrets and changes:
                before, after = reading.version, reading.version.patched(changes)[0]
                hidden = hidden_in(self._program, before.contents.state, after.contents.state, changes)
                told = told._replace(hidden=tuple(hidden.items()))
            return history.save(reading, told, changes)

        return step_of(self._program, self._locked(save), self._viewer)


def _reason(because: str | None) -> str | None:
    return checked_text(because, None) if because else None
