"""Finds `whenever` rules that wait for a number that their field can never hold."""

from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c

PAGE = Page(
    "unreachable-threshold",
    "warning",
    "A `whenever` rule waits for a number outside its field's range.",
    """
    A field stays within its range, so this rule never runs. To catch what would go past the end, wait for the end
    itself: inside the rule, `excess` is what did not fit.
    """,
    bad="""
    sheet character:
      strain: number 0..5

    rule "Breaking point" whenever strain reaches 6:
      > You break.
    """,
    good="""
    sheet character:
      strain: number 0..5

    rule "Breaking point" whenever strain reaches 5:
      > You break.
    """,
)


def check(survey: Survey) -> Iterator[Diagnostic]:
    for key, watchers in survey.program.watchers.items():
        for rule in map(survey.units.__getitem__, watchers):
            field = survey.program.kinds[rule.kind].fields[key]
            end, mark = field.shape.low if rule.falls else field.shape.high, rule.threshold
            if not (isinstance(end, c.Const) and isinstance(mark, c.Const)):
                continue
            if type(end.value) is int and type(mark.value) is int and (mark.value - end.value) * (-1) ** rule.falls > 0:
                message = f'"{rule.name}" never runs: `{field.name}` stops at {end.value}, short of {mark.value}.'
                finding = PAGE.finding(message, mark.span, "Change the number, or the range.")
                yield survey.at_amendment(finding, ("sheet", rule.kind)) if survey.is_own(end.span) else finding
