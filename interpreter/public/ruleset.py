"""Loading, linting and playing a ruleset."""

import os
from collections.abc import Iterable

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.model.program import Program
from movebook.interpreter.public.playing import make_request, report
from movebook.interpreter.public.results import Needs, Result
from movebook.interpreter.run.request import Inputs
from movebook.interpreter.run.transaction import perform
from movebook.interpreter.store.places import is_table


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
        title = program.units[program.moves[request.move]].name
        return report(title, perform(program, (), request), request)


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
