"""The one way to get a program that is fit to run."""

from movebook.grammar.diagnostic import MovebookError
from movebook.interpreter.check.lint import findings
from movebook.interpreter.load.analysis import analyse
from movebook.interpreter.model.program import Program


def load_program(rules: str, folder: str = "") -> Program:
    """`rules` is a shipped name, or a path from `folder`. Errors are raised; warnings do not stop it."""
    analysis = analyse(rules, folder)
    if errors := [found for found in findings(analysis, errors_only=True) if found.severity == "error"]:
        raise MovebookError(*errors)
    return analysis.program
