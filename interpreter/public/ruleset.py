"""Loading, linting and playing a ruleset."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.model.program import Program
from movebook.interpreter.public.playing import make_request, report
from movebook.interpreter.public.results import Needs, Result
from movebook.interpreter.run.request import Inputs
from movebook.interpreter.run.transaction import perform
from movebook.interpreter.store.places import is_table

if TYPE_CHECKING:
    from movebook.interpreter.public.odds import Odds


class Ruleset:
    """A game with its house rules applied, checked and ready to play. Get one from `load`."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @property
    def name(self) -> str:
        return self._program.book.name

    @property
    def about(self) -> str:
        return self._program.book.about

    @property
    def credits(self) -> list[str]:
        return list(self._program.book.credits)

    @property
    def moves(self) -> list[str]:
        return self._program.book.names("move")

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
        """Plays one move on a blank sheet, after giving it the values in `sheet`. Nothing is saved.

        `inputs` answers questions by name; give pairs to answer one name several times. Without `dice`, they are
        rolled. With `auto`, whatever has a usual answer takes it. Raises MovebookError if the move cannot be played.
        """
        program = self._program
        request = make_request(program, move, inputs, dice, picks, seed, auto, sheet, actor, resume)
        title = program.move(request.move).name
        return report(title, perform(program, (), request), request)

    def odds(
        self,
        move: str,
        inputs: Inputs | None = None,
        *,
        picks: Iterable[str | int] = (),
        sheet: Inputs | None = None,
        actor: str | None = None,
        show: Iterable[str] = (),
        repeat: int | None = None,
        until: str | None = None,
        simulate: int | None = None,
        seed: int | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> "Odds | Needs":
        """The exact odds of a move, played as `run` plays it with `auto`; or the question that it needs answered.

        A value in `inputs` or `sheet` may be a `range`, or text such as "-1..4", for a row each. `show` names fields
        to report. `repeat` plays it that many times, or `until` a condition holds. `simulate` takes that many samples
        instead, telling `progress` how many are done out of how many. Raises MovebookError, with the code `too-large`
        if only sampling can answer.
        """
        from movebook.interpreter.public.weighing import weigh

        return weigh(
            self._program, None, move, inputs, picks=picks, sheet=sheet, actor=actor, show=show,
            repeat=repeat, until=until, simulate=simulate, seed=seed, progress=progress,
        )  # fmt: skip


def program_of(ruleset: Ruleset) -> Program:
    """For the rest of Movebook; not part of the public API."""
    return ruleset._program


def load(rules: str | os.PathLike[str]) -> Ruleset:
    """Loads a shipped ruleset, a rules file or folder, or a table's rules. Raises MovebookError if they have errors."""
    if is_table(os.fspath(rules)):
        from movebook.interpreter.public.table_rules import program_of_table

        return Ruleset(program_of_table(os.fspath(rules)))
    from movebook.interpreter.load.program import load_program

    return Ruleset(load_program(os.fspath(rules)))


def lint(rules: str | os.PathLike[str]) -> list[Diagnostic]:
    """Every error and warning in a ruleset or a table. Raises MovebookError only if there is nothing to read."""
    if is_table(os.fspath(rules)):
        from movebook.interpreter.public.table_rules import lint_table

        return lint_table(os.fspath(rules))
    from movebook.interpreter.check.lint import lint_rules

    return lint_rules(os.fspath(rules))
