"""Gathers every finding for a ruleset."""

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.load.analysis import Analysis, analyse


def findings(analysis: Analysis, errors_only: bool = False) -> list[Diagnostic]:
    return [found for found in analysis.diagnostics if found.severity == "error" or not errors_only]


def lint_rules(rules: str, folder: str = "") -> list[Diagnostic]:
    """A file that is there but cannot be used is a finding; one that is not there is an error."""
    try:
        return findings(analyse(rules, folder))
    except MovebookError as error:
        if error.diagnostics[0].span is None:
            raise
        return list(error.diagnostics)
