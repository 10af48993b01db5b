"""A saved table: its sheets, the steps that change them, and its history."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Any

from movebook.grammar.diagnostic import Diagnostic, MovebookError, fault
from movebook.grammar.names import fold, listed, suggest
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.reach import find_move
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import Outcome
from movebook.interpreter.public.playing import bare_request, make_request, report
from movebook.interpreter.public.results import Needs, Result
from movebook.interpreter.public.ruleset import Ruleset
from movebook.interpreter.public.stepping import (
    Action,
    LastMove,
    changes_of,
    despite_edits,
    overruled,
    played_on,
    with_dice,
)
from movebook.interpreter.public.steps import Step, step_of
from movebook.interpreter.public.table_rules import program_for
from movebook.interpreter.run import editing
from movebook.interpreter.run.answers import whole_number
from movebook.interpreter.run.loose_dice import roll_loose
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.overrule import OUTSIDE
from movebook.interpreter.run.reading import checked_text
from movebook.interpreter.run.request import Inputs, Request, pairs
from movebook.interpreter.run.sheets import remove_sheet
from movebook.interpreter.run.statements import play
from movebook.interpreter.run.token import from_token
from movebook.interpreter.run.transaction import find_actor, prepare
from movebook.interpreter.run.views import onlooker, sheet_data
from movebook.interpreter.store.changes import Change, renaming
from movebook.interpreter.store.commit import locked
from movebook.interpreter.store.journal import Record, Story
from movebook.interpreter.store.kept_dice import KeptDice, faces_by_die
from movebook.interpreter.store.misfits import wary_of
from movebook.interpreter.store.places import places_of
from movebook.interpreter.store.recap import told
from movebook.interpreter.store.table_file import Reading, TableFile, Version

if TYPE_CHECKING:
    from movebook.interpreter.public.odds import Odds


class Table:
    """Every call reads the file as it stands, so it may be edited by hand, or by other programs, between calls.

    A call that raises MovebookError or gives Needs has changed nothing. `warnings` are those of the latest call.
    """

    def __init__(self, file: TableFile, program: Program) -> None:
        self._file = file
        self._program = program
        self._kept = KeptDice(file.places)
        self._last: LastMove | None = None
        self.warnings: list[Diagnostic] = []

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Table":
        file = TableFile(places_of(os.fspath(path)))
        table = cls(file, program_for(file.document(), file.places))
        table._read()
        return table

    @property
    def path(self) -> str:
        return self._file.places.shown

    @property
    def ruleset(self) -> Ruleset:
        return Ruleset(self._program)

    def reload(self) -> bool:
        """Takes up any edits to the rules, and says whether there were some. If they are broken, the old ones stay."""
        program = program_for(self._file.document(), self._file.places)
        texts = [[(file.path, file.text) for file in each.book.files.values()] for each in (program, self._program)]
        if texts[0] == texts[1]:
            return False
        self._file.read(program)
        self._program, self._last = program, None
        return True

    def sheets(self, kind: str | None = None) -> dict[str, dict[str, object]]:
        """Every sheet, or those of one kind, by name. Each has every field, the worked-out ones too."""
        state = self._read().version.contents.state
        looker = onlooker(self._program, state)
        wanted = (sheet for sheet in state if not sheet.ref.owner and (kind is None or sheet.kind == fold(kind)))
        return {sheet.name: sheet_data(looker, sheet.ref) for sheet in wanted}

    def run(
        self,
        move: str,
        inputs: Inputs | None = None,
        *,
        dice: Iterable[int] | None = None,
        picks: Iterable[str | int] = (),
        seed: int | None = None,
        auto: bool = False,
        sheet: Inputs | None = None,
        actor: str | None = None,
        resume: str | None = None,
    ) -> Result | Needs:
        """Plays one move as `Ruleset.run` does, and saves it. `actor` may be left out if only one sheet could act."""
        request = make_request(self._program, move, inputs, dice, picks, seed, auto, sheet, actor, resume)
        return self._play(request, is_fresh=not resume)

    def odds(self, move: str, inputs: Inputs | None = None, **options: Any) -> "Odds | Needs":
        """Takes what `Ruleset.odds` takes, and starts from the real sheets. Nothing is saved."""
        from movebook.interpreter.public.weighing import weigh

        contents = self._read().version.contents
        if contents.misfits:
            # Odds cannot tell which fields a move uses, so any of the actor's that the rules do not allow stops them.
            unit = find_move(self._program, move)
            request = bare_request(unit.key)._replace(actor=options.get("actor"))
            actor = find_actor(onlooker(self._program, contents.state), unit, request)
            unfit = [found for ref, its in contents.misfits.items() if ref.root == actor for found in its.values()]
            if unfit:
                raise MovebookError(*unfit)
        return weigh(self._program, contents.state, move, inputs, **options)

    def overrule(self, result: str | int, *, because: str | None = None, resume: str | None = None) -> Result | Needs:
        """Makes a roll come out as this band or total, and plays on from there. Answer any Needs through `run`.

        It is the roll of the paused move, given its token; or else that of the last step, if this object played it.
        """
        ruling = result if (total := whole_number(result)) is None else total
        if resume:
            request, version = from_token(resume), self._read().version
            played = played_on(version, request, partial(self._move, version, request))
            return self._play(overruled(request, played, ruling, because))
        last, tail = self._last, self._read().tail
        if not last or not tail.last or tail.last.undo != last.record:
            help = "Only the move just played can be. `set` changes a sheet, and `undo` takes back any step."
            raise fault("bad-answer", "There is no move to overrule.", help=help)
        request = overruled(last.request, last.played, ruling, because)
        trial = deepcopy(request)
        played_on(last.before, trial, partial(self._move, last.before, trial))
        self.undo()
        return self._play(request)

    def abandon(self, resume: str) -> None:
        """Gives up a paused move, so that playing it again throws new dice."""
        request = from_token(resume)
        if request.move in self._program.moves:
            with self._locked() as reading:
                self._kept.keep(self._dice_key(reading.version, request), {})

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
        changes = pairs(values)
        request = bare_request(f"set {fold(sheet)} {changes}", inputs, dice, picks, seed, auto, resume)

        def action(machine: Machine) -> None:
            editing.change_fields(machine, editing.find_sheet(machine.world, sheet), changes)

        return self._step(request, Story("set", "Set by hand", because=because), action)

    def add(
        self,
        kind: str,
        name: str,
        values: Inputs | None = None,
        *,
        inputs: Inputs | None = None,
        resume: str | None = None,
    ) -> Result | Needs:
        """Makes a sheet. It needs an answer, `meant`, if the name is nearly that of another."""
        changes = pairs(values)
        request = bare_request(f"add {fold(name)}", inputs, None, (), None, True, resume)

        def action(machine: Machine) -> None:
            editing.change_fields(machine, editing.add_sheet(machine, kind, name), changes)

        return self._step(request, Story("add"), action)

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
        key, known = fold(period.strip()), dict.fromkeys([*self._program.book.periods, "evening"])
        if key not in known:
            raise fault("unknown-name", f"These rules have no period called `{period}`.", help=suggest(period, known))
        request = bare_request(f"end {key}", inputs, dice, picks, seed, auto, resume)
        step = self._step(request, Story("end", f"End of the {key}"), partial(editing.end_period, period=key))
        if isinstance(step, Result) and key not in self._program.book.periods and self._program.endings:
            others = listed(f"`end {other}`" for other in self._program.endings)
            step.notes.append(f"No rule waits for the evening to end. This game's rules wait for {others}.")
        return step

    def roll(
        self,
        what: str,
        *,
        purpose: str | None = None,
        dice: Iterable[int] | None = None,
        seed: int | None = None,
        resume: str | None = None,
    ) -> Result | Needs:
        """Rolls dice that belong to no move, such as "3d6 + 1", and logs them."""
        request = bare_request(f"roll {what}", None, dice, (), seed, False, resume)
        title = f"Roll {what.strip()}{f' for {purpose}' if purpose else ''}"
        return self._step(request, Story("roll", title), partial(roll_loose, text=what.strip()))

    def rename(self, sheet: str, name: str) -> Step:
        """Renames a sheet, or an entry given by its path with dots. Fields that refer to it follow."""

        def changes(version: Version) -> list[Change]:
            world = version.ledger.world
            ref = editing.find_sheet(world, sheet)
            return renaming(version.ledger, ref, editing.usable_name(world, name, ref))

        return self._record(Story("rename"), changes)

    def retire(self, sheet: str, *, because: str | None = None) -> Step:
        """Takes a sheet off the table. The journal keeps it, so `undo` brings it back."""

        def changes(version: Version) -> list[Change]:
            def action(machine: Machine) -> None:
                remove_sheet(machine, editing.find_sheet(machine.world, sheet), OUTSIDE)

            return changes_of(version, played_on(version, bare_request("retire"), action))

        return self._record(Story("retire", because=because), changes)

    def note(self, text: str) -> Step:
        if not text.strip():
            raise fault("bad-answer", "A note needs some text.")
        return self._record(Story("note", checked_text(text.strip(), None)), lambda _: [])

    def undo(self, *, keep_edits: bool = False) -> Step:
        """Takes back the last step. It refuses if that has been edited since, unless told to keep the edits."""
        return self._saved(lambda reading: self._file.undo(reading, keep_edits))

    def redo(self, *, keep_edits: bool = False) -> Step:
        """Puts back the step that was last undone, just as it was."""
        return self._saved(lambda reading: self._file.redo(reading, keep_edits))

    def log(self) -> Iterator[Step]:
        """The steps that stand, latest first. They are read as they are asked for."""
        tail = self._read().tail
        return map(step_of, self._file.journal.standing(tail, self.warnings))

    def _read(self) -> Reading:
        reading = self._file.read(self._program)
        self.warnings = reading.warnings
        return reading

    @contextmanager
    def _locked(self) -> Iterator[Reading]:
        with locked(self._file.places):
            yield self._read()

    def _saved(self, save: Callable[[Reading], Record]) -> Step:
        def attempt() -> Record:
            with self._locked() as reading:
                return save(reading)

        return step_of(despite_edits(attempt))

    def _record(self, story: Story, work_out: Callable[[Version], list[Change]]) -> Step:
        def save(reading: Reading) -> Record:
            changes = work_out(reading.version)
            return self._file.save(reading, told(story, (), changes), changes)

        return self._saved(save)

    def _step(self, request: Request, story: Story, action: Action) -> Result | Needs:
        def attempt() -> Result | Needs:
            with self._locked() as reading:
                played = played_on(reading.version, request, action)
                if not played.need:
                    changes = changes_of(reading.version, played)
                    self._file.save(reading, told(story, played.machine.events, changes), changes)
                return report(story.title or story.kind, played, request)

        return despite_edits(attempt)

    def _dice_key(self, version: Version, request: Request) -> str:
        unit = self._program.move(request.move)
        actor = find_actor(onlooker(self._program, version.contents.state), unit, request)
        return f"{request.move} {'.'.join(actor.path)}"

    def _move(self, version: Version, request: Request, machine: Machine) -> Outcome | None:
        unit = self._program.move(request.move)
        actor = prepare(machine, unit, request, at_table=True)
        # A setting may just have mended one.
        before, now = version.ledger.world, machine.world
        misfits = {
            ref: {at: found for at, found in its.items() if now[ref].values[at] == before[ref].values[at]}
            for ref, its in version.contents.misfits.items()
        }
        with wary_of(misfits, machine):
            return play(machine, unit, actor, unit.span).outcome

    def _play(self, request: Request, is_fresh: bool = False) -> Result | Needs:
        answers, title = request.answers, self._program.move(request.move).name

        def attempt() -> Result | Needs:
            with self._locked() as reading:
                version, key = reading.version, self._dice_key(reading.version, request)
                if is_fresh and not (answers.dice or answers.transcript) and answers.seed is None:
                    answers.kept = self._kept.recall(key)
                    if answers.kept:
                        message = "This move stopped for an answer earlier, so it goes on with the same dice."
                        self.warnings.append(Diagnostic("kept-dice", message, severity="warning"))
                played = played_on(version, request, partial(self._move, version, request))
                if played.need:
                    faces = faces_by_die([*answers.transcript, *(["throw", *kept] for kept in answers.kept.items())])
                    if any(faces.values()):
                        self._kept.keep(key, faces)
                    return report(title, played, request)
                machine, changes = played.machine, changes_of(version, played)
                actor = machine.world[next(iter(machine.world.named))].name
                story = Story("move", title, actor, played.outcome.name if played.outcome else None, answers.because)
                story = told(story, machine.events, changes)
                try:
                    record = self._file.save(reading, story, changes)
                except MovebookError as error:
                    raise with_dice(error, story.dice) from None
                self._kept.keep(key, {})
                self._last = LastMove(record.id, request, played, version)
                return report(title, played, request)

        return despite_edits(attempt)


def state_of(table: Table, resume: str | None = None) -> State:
    """The sheets as they stand, or as a paused move has them so far. Not part of the public API."""
    version = table._read().version
    request = from_token(resume) if resume else None
    if request is None or request.move not in version.program.moves:
        return version.contents.state
    return played_on(version, request, partial(table._move, version, request)).machine.world.state()


def version_of(table: Table) -> Version:
    """For the rest of Movebook; not part of the public API."""
    return table._read().version
