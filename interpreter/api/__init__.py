"""Movebook: tabletop RPG rules as plain text that runs. These names are the whole public API."""

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.public.results import Needs, Option, Result, Roll
from movebook.interpreter.public.ruleset import Ruleset, lint, load

__all__ = ["Diagnostic", "MovebookError", "Needs", "Option", "Result", "Roll", "Ruleset", "lint", "load"]
