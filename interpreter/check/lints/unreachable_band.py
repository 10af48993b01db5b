"""Finds bands and `on` blocks that no roll can land in."""

from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.printer import range_text
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.bounds import range_of
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import can_hold
from movebook.interpreter.check.numbers import Numbers
from movebook.interpreter.check.outline import Outline, Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey, true_of_every_use
from movebook.interpreter.model import code as c

PAGE = Page(
    "unreachable-band",
    "warning",
    "No roll can land in this band or `on` block.",
    """
    The dice and what is added to them never come to these totals, so what is written for them never happens. Often
    the bonus has been left off the roll, or the block is indented under another that rules it out.

    Anything that a player can supply, or that a rule changes, is taken to be able to reach any total.
    """,
    bad="""
    move "Leap":
      roll 2d6
      on 13+: > You fly.
      on 7-12: > You make it.
      on 6-: > You fall.
    """,
    good="""
    move "Leap":
      ask agility: number 0..3
      roll 2d6 + agility
      on 13+: > You fly.
      on 7-12: > You make it.
      on 6-: > You fall.
    """,
)


def check(survey: Survey) -> Iterator[Diagnostic]:
    conditions = Conditions(survey, overestimate=True)
    # A rule with an error in it may be the one that changes the total.
    if not any(unit.sort == "rule" and not survey.is_error_free(unit) for unit in survey.units):
        yield from true_of_every_use(
            verdict for outline in survey.error_free for verdict in _findings_by_span(conditions, outline)
        )


def _findings_by_span(conditions: Conditions, outline: Outline) -> Iterator[tuple[Span, Diagnostic | None]]:
    survey, unit = conditions.survey, outline.unit
    if unit.scoring:
        makers = (place.unit.id for _, place in survey.callers.get(unit.id, ()))
        scores = ns.EVERYTHING if survey.outcome_may_change(unit.id, *makers) else conditions.bounds.scores_of(unit)
        for band in unit.scoring.bands.values():
            missed = scores and not ns.overlap(scores, range_of(band))
            finding = _out_of_range(f"`{band.name}`", band.span, scores) if missed else None
            yield band.span, finding and survey.at_amendment(finding, ("roll", unit.key))
    for on, place in outline.ons:
        for selector in on.reader.selectors:
            finding = _finding_for(conditions, selector, place) if place.roll.certain else None
            finding = finding or (_never_the_outcome(conditions, selector, place) if on.reader.only else None)
            yield selector.span, finding and survey.at_amendment(finding, (unit.sort, unit.key))


def _finding_for(conditions: Conditions, selector: c.Selector, place: Place) -> Diagnostic | None:
    band = conditions.bands(place).get(selector.band) if selector.band else None
    if selector.band and not band:
        return None
    name = f"`{band.name if band else range_text(selector.low, selector.high)}`"
    if band and all(band.key in roll.without for roll, _ in place.roll.rolls):
        message = f"This roll is made without {name}, so this block never runs."
        return PAGE.finding(message, selector.span, "Remove the block, or the `without`.")
    scores, wanted = conditions.scores(place), range_of(band or selector)
    if scores and not ns.overlap(scores, wanted):
        units = [conditions.survey.units[roll.unit] for roll, _ in place.roll.rolls if roll.unit is not None]
        # A band that no use of the roll can reach is reported where it is declared.
        if band and not any(ns.overlap(conditions.bounds.scores_of(unit), wanted) for unit in units):
            return None
        return _out_of_range(name, selector.span, scores)
    if any(guard.roll is place.roll for guard in place.guards()):
        way, matched = conditions.reached(place), conditions.matched(c.Reader(selector.span, (selector,)), place)
        if can_hold(way, matched) is False and can_hold(way):
            message = f"The block around this one rules out {name}, so it never runs."
            help = "If it should stand by itself, move it left, to line up with the block above."
            return PAGE.finding(message, selector.span, help)
    return None


def _never_the_outcome(conditions: Conditions, selector: c.Selector, place: Place) -> Diagnostic | None:
    bands = conditions.bands(place)
    band = bands.get(selector.band or "")
    if not band or conditions.may_be_outcome(band, place):
        return None
    message = f"This block never runs: `only` asks for the outcome, and a narrower band always beats `{band.name}`."
    return PAGE.finding(message, selector.span, "Leave out `only`, or name the narrower band that you mean.")


def _out_of_range(name: str, span: Span, scores: Numbers) -> Diagnostic:
    message = f"No roll can land in {name}: this one only comes to {ns.spelled(scores)}."
    return PAGE.finding(message, span, "Check the range, the dice and what is added to them.")
