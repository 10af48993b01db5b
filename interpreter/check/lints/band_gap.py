"""Finds totals that can be rolled and that have no band, or no `on` block."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.printer import range_text
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.bounds import Bounds, range_of
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import can_hold, negated, tests_in
from movebook.interpreter.check.numbers import Numbers
from movebook.interpreter.check.outline import Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Scoring, Unit

PAGE = Page(
    "band-gap",
    "warning",
    "A total that can be rolled has no band, or no `on` block.",
    """
    If that total came up at the table, the move would say nothing and do nothing. Usually one range is mistyped.

    A number with no declared range can be anything, so a roll that adds one needs open ends such as `6-` and `10+`. A
    band with an `if` covers nothing, since its condition may fail. A roll's own `on` blocks count, and so do those of
    a move that has a procedure make the roll. A roll with no `on` blocks is left alone.

    A rule can also take a roll past its bands, by adding to the total or by changing the dice. The roll would then have
    no outcome at all.
    """,
    bad="""
    move "Pick a Lock":
      roll 2d6
      on 11+: > It opens.
      on 7-9: > It opens, noisily.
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

_MOST_CALLS = 200
_MOST_RULES = 20


class _Use(NamedTuple):
    """A roll and all the blocks that read it. `open` says that a caller not yet written may add more."""

    span: Span
    unit: Unit
    readers: list[c.Reader]
    open: bool = False


def check(survey: Survey) -> Iterator[Diagnostic]:
    conditions = Conditions(survey, overestimate=False)
    for outline in survey.error_free:
        if outline.unit.scoring:
            yield from _in_definition(survey, outline.unit, outline.unit.scoring)
        for roll, place in outline.rolls:
            yield from _at_roll(conditions, roll, place)


def _banded(scoring: Scoring, without: frozenset[str] = frozenset()) -> Numbers:
    bands = (band for band in scoring.bands.values() if not band.condition and band.key not in without)
    return ns.union(*map(range_of, bands))


def _in_definition(survey: Survey, roll: Unit, scoring: Scoring) -> Iterator[Diagnostic]:
    """Totals with no band. Each is reported at the roll, unless it takes a line of the linted files to get there."""
    banded = _banded(scoring)
    if banded == ns.EVERYTHING or all(band.flag for band in scoring.bands.values()):
        return
    uses = survey.uses_of(roll)
    causes = _own_rules(survey, roll)

    @cache
    def gap_with(rules: int, move: str | None = None, own_uses: bool = True) -> Numbers:
        """With the first so many of the linted files' rules, in one move or in any."""
        later = list(causes)[rules:]
        bounds = Bounds(survey, False, lambda rule: rule.within in (None, move) and rule.id not in later)
        if not uses:
            return ns.without(bounds.scores_of(roll), banded)
        here = [use for use in uses if move in (None, use[1].unit.key) or use[1].unit.sort != "move"]
        scores = [bounds.scores(*use) for use in here if own_uses or not survey.is_own(use[0].span)]
        return ns.without(ns.union(ns.overlap(bounds.scores_of(roll), ns.hull(banded)), *scores), banded)

    if gap := ns.overlap(gap_with(0), gap_with(len(causes))):
        help = f"Widen a band, or add one: `band NAME {range_text(*ns.as_range(gap[0]))}`."
        if any(band.condition and ns.overlap(range_of(band), gap) for band in scoring.bands.values() if not band.flag):
            help += " A band with `if` is not enough, since its condition may fail."
        finding = PAGE.finding(f"`{roll.name}` has no band for {_totals(gap, scoring)}.", roll.span, help)
        settings = [("value", survey.units[link].key) for link in sorted(roll.links)]
        finding = survey.at_amendment(finding, *settings, ("roll", roll.key))
        if finding.span and not survey.is_own(finding.span) and (new := ns.without(gap, gap_with(0, own_uses=False))):
            bounds = Bounds(survey, False)
            spans = (use[0].span for use in uses if survey.is_own(use[0].span) and ns.overlap(bounds.scores(*use), new))
            help = (
                f"Keep what it is given within bounds, with `min` or `max`, or add a band in `amend roll {roll.name}:`."
            )
            finding = finding._replace(span=next(spans, roll.span), help=help)
        yield finding
    for number, (rule, span) in enumerate(causes.items()):
        move = survey.units[rule].within
        gap = ns.overlap(ns.without(gap_with(number + 1, move), gap_with(number, move)), gap_with(len(causes), move))
        if gap:
            message = (
                f"After this, `{roll.name}` can have {_totals(gap, scoring)}, which is in no band and has no outcome."
            )
            yield PAGE.finding(message, span, _clamp_advice(roll, rule, gap, scoring))


def _own_rules(survey: Survey, roll: Unit) -> dict[int, Span]:
    """The linted files' rules that change a roll's total or its names, each with the first line that does."""
    found: dict[int, Span] = {}
    for rule in (*roll.before, *roll.after):
        for node, place in survey.outline(rule).changes if survey.is_own(survey.units[rule].span) else ():
            is_name = isinstance(node.target, c.Local) and survey.slot_of(node.target, place.unit).unit == roll.id
            if (is_name or isinstance(node.target, c.Total)) and len(found) < _MOST_RULES:
                found.setdefault(rule, node.span)
    return found


def _clamp_advice(roll: Unit, rule: int, gap: Numbers, scoring: Scoring) -> str:
    widen = f"give those totals a band, in `amend roll {roll.name}:`."
    total = "total"
    for low, high in ns.hull(_banded(scoring)):
        total = f"max({total}, {low})" if gap[0][0] < low else total
        total = f"min({total}, {high})" if gap[-1][1] > high else total
    if total == "total" or scoring.judge:
        return f"Change the rule, or {widen}"
    if rule in roll.after:
        return f"Add a line `set total to {total}` below this one. Or {widen}"
    return f'Add `rule "In bounds" after roll {roll.name}: set total to {total}`. Or {widen}'


def _at_roll(conditions: Conditions, roll: c.Roll, place: Place) -> Iterator[Diagnostic]:
    survey = conditions.survey
    unit = None if roll.unit is None else survey.units[roll.unit]
    scoring = unit.scoring if unit else None
    if unit and not scoring:
        return
    if scoring and roll.without:
        lost = ns.without(_banded(scoring), _banded(scoring, roll.without))
        if gap := ns.overlap(lost, conditions.bounds.scores(roll, place)):
            message = f"With that left out, this roll has no band for {_totals(gap, scoring)}."
            yield PAGE.finding(message, roll.span, "Leave out only a band that lies inside another.")
    for use in _uses(survey, roll, place):
        if not survey.is_error_free(use.unit) or not _has_blocks(use, scoring) or _reads_another_roll(use, roll, place):
            continue
        covered = _covered([*use.readers, *(on.reader for on in (scoring.ons if scoring else ()))], scoring, roll)
        gap = ns.without(ns.hull(covered) if use.open else ns.EVERYTHING, covered)
        if scoring and any(not band.flag for band in scoring.bands.values()):
            # A total with no band at all is reported once, where the bands are.
            gap = ns.overlap(gap, _banded(scoring, roll.without))
        gap = gap and ns.overlap(gap, conditions.bounds.scores(roll, place))
        if gap := gap and _without_early_exits(conditions, gap, roll, place):
            message = f"No `on` block runs for {_totals(gap, scoring)}."
            finding = PAGE.finding(message, use.span, _advice(gap, scoring))
            yield survey.at_amendment(finding, (use.unit.sort, use.unit.key), ("roll", unit.key if unit else ""))


def _uses(survey: Survey, roll: c.Roll, place: Place) -> Iterator[_Use]:
    """A roll that outlives its procedure is read once for each call."""
    pending = [(_Use(roll.span, place.unit, []), place.unit, roll.readers)]
    seen: set[int] = set()
    while pending and len(seen) < _MOST_CALLS:
        use, unit, readers = pending.pop()
        use = use._replace(readers=[*use.readers, *(reader for reader in readers if reader.selectors)])
        if all(reader.selectors for reader in readers):
            yield use
        elif not survey.callers.get(unit.id):
            yield use._replace(open=True)
        else:
            for call, called in survey.callers[unit.id]:
                if id(call) not in seen:
                    seen.add(id(call))
                    reads = any(reader.selectors for reader in call.readers)
                    onward = use._replace(span=call.span, unit=called.unit) if reads else use
                    pending.append((onward, called.unit, call.readers))


def _has_blocks(use: _Use, scoring: Scoring | None) -> bool:
    """A block that a house rule adds, or one for a flag, is an extra: it does not set out to cover every total."""
    flags = {key for key, band in scoring.bands.items() if band.flag} if scoring else set()
    return any(each.band not in flags for reader in use.readers if not reader.added for each in reader.selectors)


def _reads_another_roll(use: _Use, roll: c.Roll, place: Place) -> bool:
    """Whether the blocks may be for another roll: after `keep`, the resolver gives them to every named roll above."""
    if not any(isinstance(line, c.Keep) for line in place.unit.body):
        return False
    made = [line.value for line in place.unit.body if isinstance(line, c.Let) and isinstance(line.value, c.Roll)]
    return any(other is roll for other in made) and any(
        isinstance(other, c.Roll) and other is not roll and (other.unit is None or other.unit != roll.unit)
        for other in made
    )


def _covered(readers: list[c.Reader], scoring: Scoring | None, roll: c.Roll) -> Numbers:
    bands = scoring.bands if scoring else {}
    ranges = [
        range_of(bands[selector.band] if selector.band else selector)
        for reader in readers
        for selector in reader.selectors
        if not selector.band
        or (selector.band in bands and not bands[selector.band].condition and selector.band not in roll.without)
    ]
    return ns.union(*ranges)


def _without_early_exits(conditions: Conditions, gap: Numbers, roll: c.Roll, place: Place) -> Numbers:
    """Leaves out the totals at which the move has ended before any block could read them."""
    for _, end in conditions.survey.outline(place.unit.id).exits:
        if gap and any(made is roll for made, _ in end.roll.rolls):
            way, ends = conditions.reached(place), conditions.reached(end)
            pieces = ns.cut(gap, [test.numbers for test in tests_in(ends) if test.subject is end.roll])
            gap = ns.union(*(each for each in pieces if can_hold(way, negated(ends), conditions.scored(each, end))))
    return gap


def _totals(gap: Numbers, scoring: Scoring | None) -> str:
    return f"a {'score' if scoring and scoring.judge else 'total'} of {ns.spelled(gap)}"


def _advice(gap: Numbers, scoring: Scoring | None) -> str:
    bands = [band for band in scoring.bands.values() if not band.condition] if scoring else []
    holding = [band for band in bands if not ns.without(gap[:1], range_of(band))]
    missing = range_text(*ns.as_range(gap[0]))
    if holding and ns.size(gap[:1]) * 2 >= min(ns.size(range_of(band)) for band in holding):
        missing = min(holding, key=lambda band: len(ns.without(range_of(band), gap)) + (band.high is None)).name
    return f"Widen a range, or add `on {missing}:`. If nothing should happen, write `# allow band-gap` above this line."
