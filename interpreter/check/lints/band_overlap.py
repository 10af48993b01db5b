"""Finds ranges that cross: bands of one roll, or `on` blocks that stand side by side and read one roll."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.printer import range_text
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.outline import Outline, Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band

PAGE = Page(
    "band-overlap",
    "error",
    "Two ranges cross, such as `7-10` and `10+`.",
    """
    A total in both would have two outcomes, and both blocks would run. One range may lie wholly inside another, as
    `7-9` does in `7+`, and a band with an `if` may lie anywhere.
    """,
    bad="""
    move "Pick a Lock":
      roll 2d6
      on 10+: > It opens.
      on 7-10: > It opens, noisily.
      on 6-: > It stays shut.
    """,
    good="""
    move "Pick a Lock":
      roll 2d6
      on 10+: > It opens.
      on 7-9: > It opens, noisily.
      on 6-: > It stays shut.
    """,
)


class _Range(NamedTuple):
    """`holder` is the line that it is on."""

    low: float
    high: float
    span: Span
    holder: Span
    name: str = ""

    def __str__(self) -> str:
        text = range_text(*ns.as_range((self.low, self.high)))
        return f"`{self.name}` ({text})" if self.name else f"`{text}`"


def check(survey: Survey) -> Iterator[Diagnostic]:
    for outline in survey.error_free:
        if scoring := outline.unit.scoring:
            bands = [band for band in scoring.bands.values() if not band.condition]
            for pair in _crossing([_range(band, band.span, band.span) for band in bands]):
                yield _finding(survey, *pair)
        for ranges in _side_by_side(survey, outline):
            for first, second in _crossing(ranges):
                if first.holder != second.holder and not (first.name and second.name):
                    yield _finding(survey, first, second)


def _range(ends: Band | c.Selector, span: Span, holder: Span) -> _Range:
    low, high = -inf if ends.low is None else ends.low, inf if ends.high is None else ends.high
    return _Range(low, high, span, holder, ends.name if isinstance(ends, Band) else "")


def _side_by_side(survey: Survey, outline: Outline) -> list[list[_Range]]:
    groups: dict[object, list[_Range]] = defaultdict(list)
    if any(selector.band is None for on, _ in outline.ons for selector in on.reader.selectors):
        for on, place in outline.ons:
            for selector in on.reader.selectors:
                if ends := _band(survey, selector.band, place) if selector.band else selector:
                    groups[place.guard, place.roll].append(_range(ends, selector.span, on.span))
    return list(groups.values())


def _band(survey: Survey, key: str, place: Place) -> Band | None:
    units = {roll.unit for roll, _ in place.roll.rolls}
    unit = units.pop() if len(units) == 1 else None
    scoring = (place.unit if unit is None else survey.units[unit]).scoring
    band = scoring.bands.get(key) if scoring else None
    return band if band and not band.condition else None


def _crossing(ranges: list[_Range]) -> Iterator[tuple[_Range, _Range]]:
    """Pairs that cross, the lower first. Taken in order, ranges that nest open and close like brackets."""
    around: list[_Range] = []
    for each in sorted(ranges, key=lambda each: (each.low, -each.high)):
        while around and around[-1].high < each.low:
            around.pop()
        while around and around[-1].high < each.high:
            crossed = around.pop()
            if crossed.high >= each.low:
                yield crossed, each
        around.append(each)


def _finding(survey: Survey, lower: _Range, upper: _Range) -> Diagnostic:
    earlier, later = sorted((lower, upper), key=lambda each: (survey.is_own(each.span), each.span))
    message = f"{later} crosses {earlier}: a total of {ns.spelled(ns.between(upper.low, lower.high))} is in both."
    apart = (lower.low, upper.low - 1) if later is lower else (lower.high + 1, upper.high)
    help = f"Did you mean `{range_text(*ns.as_range(apart))}`? Ranges may be apart, or one wholly inside the other."
    return PAGE.finding(message, later.span, help, ("The other is here.", earlier.span))
