"""Movebook: tabletop RPG rules as plain text that runs. These names are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.public.results import Needs, Option, Result, Roll
from movebook.interpreter.public.ruleset import Ruleset, lint, load

# These bring in fractions, YAML or the store, so they are imported when first used.
_LAZY = {"Odds": "odds", "OddsRow": "odds", "Step": "steps", "Table": "table", "Waiting": "pending"}

if TYPE_CHECKING:
    from movebook.interpreter.public.odds import Odds, OddsRow
    from movebook.interpreter.public.pending import Waiting
    from movebook.interpreter.public.steps import Step
    from movebook.interpreter.public.table import Table
else:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'movebook' has no attribute '{name}'")
        return getattr(import_module(f"movebook.interpreter.public.{_LAZY[name]}"), name)


__all__ = [
    "Diagnostic",
    "MovebookError",
    "Needs",
    "Odds",
    "OddsRow",
    "Option",
    "Result",
    "Roll",
    "Ruleset",
    "Step",
    "Table",
    "Waiting",
    "lint",
    "load",
]
