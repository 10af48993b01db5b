"""Loading, linting and playing a ruleset."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.files import saves_finished as saves_finished
from movebook.interpreter.model.program import Program as Program
from movebook.interpreter.run.request import Inputs
from movebook.interpreter.run.transaction import perform
from movebook.interpreter.service.playing import make_request, odds_or_needs, report
from movebook.interpreter.service.results import Needs, Result
from movebook.interpreter.store.places import is_table as is_table

if TYPE_CHECKING:
    from movebook.interpreter.odds.results import Odds
    from movebook.interpreter.service.authoring import Tests
    from movebook.interpreter.service.game import Game
    from movebook.interpreter.service.preview import Preview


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

    def answer(
        self,
        paused: Needs,
        inputs: Inputs | None = None,
        *,
        dice: Iterable[int] | None = None,
        picks: Iterable[str | int] = (),
        seed: int | None = None,
        auto: bool = False,
    ) -> Result | Needs:
        """Plays a paused move on, as `run` does when given its token."""
        from movebook.interpreter.run.token import from_token

        move = from_token(paused.resume).move
        return self.run(move, inputs, dice=dice, picks=picks, seed=seed, auto=auto, resume=paused.resume)

    def reply(self, paused: Needs, text: str) -> Result | Needs:
        """Answers with what someone typed: a number from the menu, a label or part of one, or nothing."""
        from movebook.interpreter.service.replies import reply_to

        return reply_to(paused, text, self.answer)

    def preview(
        self,
        move: str,
        inputs: Inputs | None = None,
        *,
        picks: Iterable[str | int] = (),
        sheet: Inputs | None = None,
        actor: str | None = None,
        viewer: str | None = None,
        odds: bool = True,
    ) -> "Preview":
        """Plays a move up to its first dice: every question on the way with its present answer, the roll, and its odds.

        A secret question is listed only for the `viewer` who answers it.
        """
        from movebook.interpreter.service.preview import preview

        return preview(
            self._program, None, move, inputs, picks=picks, sheet=sheet, actor=actor, viewer=viewer, odds=odds
        )

    def describe(self) -> "Game":
        from movebook.interpreter.service.game import described

        return described(self._program)

    def test(self) -> "Tests":
        """Runs its examples."""
        from movebook.interpreter.service.authoring import run_tests

        return run_tests(self._program)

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
        return odds_or_needs(
            self._program, None, move, inputs, picks=picks, sheet=sheet, actor=actor, show=show,
            repeat=repeat, until=until, simulate=simulate, seed=seed, progress=progress,
        )  # fmt: skip


def program_of(ruleset: Ruleset) -> Program:
    """What the views take. It is not part of the public API."""
    return ruleset._program


def load(rules: str | os.PathLike[str], *, texts: Mapping[str, str] | None = None) -> Ruleset:
    """Loads a shipped ruleset, a rules file or folder, or a table's rules. Raises MovebookError if they have errors.

    `texts` maps the paths of rule files to unsaved text, which stands in for whatever is on disk, if anything is.
    """
    if is_table(os.fspath(rules)):
        from movebook.interpreter.service.table_rules import program_of_table

        return Ruleset(program_of_table(os.fspath(rules), texts))
    from movebook.interpreter.load.program import load_program

    return Ruleset(load_program(os.fspath(rules), unsaved=texts))


def lint(rules: str | os.PathLike[str], *, texts: Mapping[str, str] | None = None) -> list[Diagnostic]:
    """Every error and warning in a ruleset or a table. Raises MovebookError only if there is nothing to read."""
    if is_table(os.fspath(rules)):
        from movebook.interpreter.service.table_rules import lint_table

        return lint_table(os.fspath(rules), texts)
    from movebook.interpreter.check.lint import lint_rules

    return lint_rules(os.fspath(rules), unsaved=texts)
