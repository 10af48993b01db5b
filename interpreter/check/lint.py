"""Gathers every finding for a ruleset."""

from movebook.grammar.diagnostic import Diagnostic, MovebookError, in_reading_order
from movebook.interpreter.check import codes
from movebook.interpreter.check.allow import without_allowed
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.load.analysis import Analysis, analyse
from movebook.interpreter.load.collector import collector_paused
from movebook.interpreter.model.depth import room_to_nest


def findings(analysis: Analysis, errors_only: bool = False) -> list[Diagnostic]:
    """The errors in a ruleset and in its bases, and the warnings in its own files."""
    survey = Survey(analysis)
    found = [each for each in analysis.diagnostics if each.severity == "error" or not errors_only]
    if not survey.lacks_a_base:
        with room_to_nest(), collector_paused():
            found += [each for code in codes.ERRORS for each in codes.check_for(code)(survey)]
            if not errors_only:
                found += _warnings(survey)
    if survey.errors:
        from movebook.interpreter.check.lints.wrapped_option import with_causes

        found = with_causes(survey, found)
    return survey.book.with_sources(in_reading_order(without_allowed(survey.book, found)))


def _warnings(survey: Survey) -> list[Diagnostic]:
    wanted = codes.WARNINGS if survey.errors else (*codes.WARNINGS, *codes.WARNINGS_ON_SOUND_RULES)
    found = (each for code in wanted for each in codes.check_for(code)(survey))
    return [each for each in found if each.span and survey.is_own(each.span)]


def lint_rules(rules: str, folder: str = "") -> list[Diagnostic]:
    """A file that is there but cannot be used is a finding; one that is not there is an error."""
    try:
        return findings(analyse(rules, folder))
    except MovebookError as error:
        if error.diagnostics[0].span is None:
            raise
        return list(error.diagnostics)
