"""Movebook: tabletop RPG rules as plain text that runs. These names are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.service.results import Needs, Option, Result, Roll, as_json
from movebook.interpreter.service.ruleset import Ruleset, lint, load

# Playing a move needs none of these, so each is imported when it is first used.
_LAZY = {
    **dict.fromkeys(["Odds", "OddsRow"], "odds.results"),
    "Game": "service.game",
    "Preview": "service.preview",
    "Question": "service.questions",
    "Sheet": "service.sheets",
    "Step": "service.steps",
    "Table": "service.table",
    "Waiting": "service.pending",
}

if TYPE_CHECKING:
    from movebook.interpreter.odds.results import Odds, OddsRow
    from movebook.interpreter.service.game import Game
    from movebook.interpreter.service.pending import Waiting
    from movebook.interpreter.service.preview import Preview
    from movebook.interpreter.service.questions import Question
    from movebook.interpreter.service.sheets import Sheet
    from movebook.interpreter.service.steps import Step
    from movebook.interpreter.service.table import Table
else:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'movebook' has no attribute '{name}'")
        return getattr(import_module(f"movebook.interpreter.{_LAZY[name]}"), name)


__all__ = [
    "Diagnostic", "Game", "MovebookError", "Needs", "Odds", "OddsRow", "Option", "Preview", "Question", "Result",
    "Roll", "Ruleset", "Sheet", "Step", "Table", "Waiting", "as_json", "lint", "load",
]  # fmt: skip
