"""Finds a band with an `if` that lies across other bands, whose blocks then run along with its own."""

from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.names import listed
from movebook.grammar.nodes import walk
from movebook.grammar.printer import range_text
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.bounds import range_of
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import can_hold
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Scoring, Unit

PAGE = Page(
    "two-outcomes",
    "warning",
    "A band with `if` lies across other bands, so a roll can be both a win and a loss.",
    """
    A band with `if` names the outcome, but the roll is still in every other band that its total fits, and their blocks
    still run. That suits a critical, which lies inside a success. One that also reaches down into a miss would print
    the critical and then the miss.

    To overrule the total, make the band a `flag`, and have a rule `set outcome`. If it is an extra that can come with
    any result, the `flag` alone is enough.
    """,
    bad="""
    roll basic:
      let thrown = 2d6
      total thrown
      band miss 6-
      band hit 7+
      band doubles 2+ if lowest(thrown) is highest(thrown)
      on doubles: > Doubles always win.
      on miss: > You lose.
    """,
    good="""
    roll basic:
      let thrown = 2d6
      total thrown
      band miss 6-
      band hit 7+
      flag doubles if lowest(thrown) is highest(thrown)
      on doubles: > Doubles always win.
      on miss: > You lose.

    rule "Doubles" after roll basic:
      if doubles: set outcome to hit
    """,
)


_MOST_BANDS = 20


def check(survey: Survey) -> Iterator[Diagnostic]:
    conditions = Conditions(survey, overestimate=False)
    for unit in (outline.unit for outline in survey.error_free):
        bands = unit.scoring.bands.values() if unit.scoring else ()
        for band in [band for band in bands if band.condition and not band.flag][-_MOST_BANDS:]:
            if finding := _finding_for(conditions, unit, band):
                yield survey.at_amendment(finding, ("roll", unit.key))


def _finding_for(conditions: Conditions, roll: Unit, band: Band) -> Diagnostic | None:
    survey = conditions.survey
    if not band.condition or not roll.scoring:
        return None
    crossed = _crossed(conditions, roll, roll.scoring, band, band.condition)
    if not crossed or any(_tests(survey.units[r].body, band) and survey.outcome_may_change(r) for r in roll.after):
        return None
    # A band such as `12-` is meant for bad rolls, so it is the best band that contradicts it. Otherwise, the worst.
    opposite, *_, meant = crossed[::-1] if band.low is None else crossed
    if not (block := _block_for_both(conditions, roll, band, ns.overlap(range_of(band), range_of(opposite)))):
        return None
    names = listed(f"`{other.name}`" for other in crossed)
    message = f"A roll in `{band.name}` is also in {names}, so the blocks for `{opposite.name}` can run with it."
    help = (
        f"Make this line `flag {band.name} if {survey.text(band.condition.span)}`. For it to overrule the total, also "
        f'add `rule "{band.name}" after roll {roll.name}: if {band.name}: set outcome to {meant.name}`, with the band '
        f"that it should count as. Or, if it needs the total too, narrow it to `{range_text(meant.low, meant.high)}`."
    )
    return PAGE.finding(message, band.span, help, ("This block runs too.", block.span))


def _crossed(conditions: Conditions, roll: Unit, scoring: Scoring, band: Band, test: c.Expression) -> list[Band]:
    """The outcomes that a roll in this band may also have, worst first. Empty if one band holds them all."""
    bounds, plain = conditions.bounds, [other for other in scoring.bands.values() if not other.condition]
    if any(not ns.without(range_of(band), range_of(other)) for other in plain):
        return []
    possible = [bounds.scores(*use, band) for use in conditions.survey.uses_of(roll)]
    scores = ns.overlap(range_of(band), ns.union(*possible or [bounds.scores_of(roll, band=band)]))
    crossed = []
    for other in (scoring.bands[key] for key in scoring.ladder if not scoring.bands[key].condition):
        shared = ns.overlap(scores, range_of(other))
        if shared and (scoring.judge or bounds.may_hold(test, roll, shared)):
            crossed.append(other)
    ranges = ns.union(*map(range_of, crossed))
    return crossed if all(ns.without(ns.hull(ranges), range_of(other)) for other in plain) else []


def _block_for_both(conditions: Conditions, roll: Unit, band: Band, scores: ns.Numbers) -> c.On | None:
    """An `on` block that is not written for the band, and runs when a roll is in the band and has these scores."""
    uses = conditions.survey.uses_of(roll)
    # A move's block for the band stands in for the roll's own blocks.
    replaced = bool(uses) and all(_tests(tuple(use.readers), band) for use, _ in uses)
    in_band = c.InBand(band.span, c.LatestRoll(band.span), band.key)
    for on, place in conditions.survey.readers.get(roll.id, ()):
        if (replaced and place.unit is roll and not on.reader.added) or _tests(on, band):
            continue
        claims = (conditions.matched(on.reader, place), conditions.holds(in_band, place), conditions.reached(place))
        named = (conditions.bands(place).get(selector.band or "") for selector in on.reader.selectors)
        is_for_a_total = any(not other or not other.condition for other in named)
        if is_for_a_total and can_hold(*claims, conditions.scored(scores, place)):
            return on
    return None


def _tests(code: object, band: Band) -> bool:
    return any(isinstance(node, c.InBand | c.Selector) and node.band == band.key for node in walk(code))
