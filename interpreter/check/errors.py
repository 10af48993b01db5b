"""The two errors that need the checked program: ranges that cross, and calls that never end.

These run whenever rules are loaded, so this module imports little.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from movebook.grammar.diagnostic import Span
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.outline import Outline, Place
from movebook.interpreter.check.survey import Finding, Lints, Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Unit

# ------------------------------------------------------------ band-overlap


class _Range(NamedTuple):
    """`span` is the range as written, and `holder` is the `band` or `on` line that it is in."""

    low: float
    high: float
    span: Span
    holder: Span
    name: str = ""

    def __str__(self) -> str:
        text = ns.as_code(((self.low, self.high),))
        return f"`{self.name}` ({text})" if self.name else f"`{text}`"


def band_overlap(survey: Survey) -> Iterator[Finding]:
    """Finds ranges that cross: bands of one roll, or `on` blocks that stand side by side and read one roll."""
    for outline in survey.error_free:
        if scoring := outline.unit.scoring:
            bands = [band for band in scoring.bands.values() if ns.is_plain(band)]
            for pair in _crossing([_range(band, band.span, band.span) for band in bands]):
                yield _overlap_finding(survey, *pair)
        for ranges in _side_by_side(survey, outline) if outline.ons else ():
            for first, second in _crossing(ranges):
                if first.holder != second.holder and not (first.name and second.name):
                    yield _overlap_finding(survey, first, second)


def _range(ends: Band | c.Selector, span: Span, holder: Span) -> _Range:
    low, high = -inf if ends.low is None else ends.low, inf if ends.high is None else ends.high
    return _Range(low, high, span, holder, ends.name if isinstance(ends, Band) else "")


def _side_by_side(survey: Survey, outline: Outline) -> list[list[_Range]]:
    groups: dict[object, list[_Range]] = defaultdict(list)
    if None in [selector.band for on, _ in outline.ons for selector in on.reader.selectors]:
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
    return band if band and ns.is_plain(band) else None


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


def _overlap_finding(survey: Survey, lower: _Range, upper: _Range) -> Finding:
    earlier, later = sorted((lower, upper), key=lambda each: (survey.is_own(each.span), each.span))
    message = f"{later} crosses {earlier}: a total of {ns.spelled(ns.between(upper.low, lower.high))} is in both."
    apart = (lower.low, upper.low - 1) if later is lower else (lower.high + 1, upper.high)
    help = f"Did you mean `{ns.as_code((apart,))}`? Ranges may be apart, or one wholly inside the other."
    return Finding(message, later.span, help, [("The other is here.", earlier.span)])


# ------------------------------------------------------------ cycle

_Calls = dict[int, list[tuple[int, c.Call | c.Play, Place]]]
_MOST_NAMED = 8


def cycle(survey: Survey) -> Iterator[Finding]:
    """Finds moves and procedures that must go on running one another for ever.

    Every unit that can lead to a cycle of calls starts in the set `endless`. One leaves the set if some path through it
    calls nothing in the set, and its callers are then tried again. The cycles among those that remain are the findings.
    """
    calls: _Calls = {}
    callers: dict[int, set[int]] = defaultdict(set)
    for outline in survey.error_free:
        for node, place in outline.calls:
            target = node.unit if isinstance(node, c.Call) else survey.program.moves[node.move]
            calls.setdefault(outline.unit.id, []).append((target, node, place))
            callers[target].add(outline.unit.id)
    endless = _leading_to_cycles(calls, callers)
    pending = set(endless)
    while pending:
        unit = pending.pop()
        if _has_way_out(survey, survey.units[unit], [place for target, _, place in calls[unit] if target in endless]):
            endless.remove(unit)
            pending |= callers[unit] & endless
    seen: set[int] = set()
    for unit in sorted(endless):
        trail: dict[int, c.Call | c.Play] = {}
        while unit not in seen:
            seen.add(unit)
            trail[unit], unit = next((node, target) for target, node, _ in calls[unit] if target in endless)
        if unit in trail:
            circle = list(trail)[list(trail).index(unit) :]
            yield _cycle_finding([survey.units[each] for each in circle], trail[circle[-1]])


def _leading_to_cycles(calls: _Calls, callers: dict[int, set[int]]) -> set[int]:
    onward = {unit: {target for target, _, _ in made} for unit, made in calls.items()}
    ends = [unit for unit in callers if unit not in onward]
    for end in ends:
        for caller in callers.get(end, ()):
            onward[caller].remove(end)
            if not onward[caller]:
                ends.append(caller)
    return {unit for unit, targets in onward.items() if targets}


def _has_way_out(survey: Survey, unit: Unit, endless_calls: list[Place]) -> bool:
    # Few rulesets have a cycle at all, so few pay for importing these.
    from movebook.interpreter.check.conditions import Conditions
    from movebook.interpreter.check.logic import can_hold, negated
    from movebook.interpreter.model.reach import reach

    conditions, outline = Conditions.of(survey, overestimate=True), survey.outline(unit.id)
    for end in [outline.end, *(place for _, place in outline.exits)]:
        avoided = [negated(conditions.reached(call)) for call in endless_calls if call.order < end.order]
        if can_hold(conditions.reached(end), *avoided) is not False:
            return True
    others = [survey.outline(other.id) for other in reach(survey.program, unit, through_plays=False)[1:]]
    return any(not isinstance(end, c.Leave) or end.how != "return" for other in others for end, _ in other.exits)


def _cycle_finding(cycle: list[Unit], closing: c.Call | c.Play) -> Finding:
    def name(unit: Unit) -> str:
        return f'"{unit.name}"' if unit.sort == "move" or unit.is_table else f"`{unit.name}`"

    def verb(unit: Unit) -> str:
        return "plays" if unit.sort == "move" else "rolls on" if unit.is_table else "runs"

    steps = [f"{verb(unit)} {name(unit)}" for unit in (*cycle[1:], cycle[0])]
    if len(steps) > _MOST_NAMED:
        steps[_MOST_NAMED - 1 :] = [f"leads back to {name(cycle[0])}"]
    story = ", which ".join(steps) if len(cycle) > 1 else f"{verb(cycle[0])} itself"
    message = f"{name(cycle[0])} always {story}, so it would go on until it met a limit."
    return Finding(message, closing.span, "Put this line under an `if`, an `on` or an option.")


ERRORS: Lints = {"band-overlap": band_overlap, "cycle": cycle}
