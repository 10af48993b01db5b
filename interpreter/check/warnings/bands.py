"""Warnings about the totals of a roll: those that nothing covers, that cannot come up, or that mean two things."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from movebook.grammar.basics import range_text, walk
from movebook.grammar.diagnostic import Span
from movebook.grammar.names import listed
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.bounds import Bounds
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import can_hold, negated, ranges_tested, rules_out
from movebook.interpreter.check.numbers import Numbers, range_of
from movebook.interpreter.check.outline import Outline, Place, find_in, whole_number
from movebook.interpreter.check.survey import Finding, Survey, Verdicts
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Scoring, Unit

# ------------------------------------------------------------ band-gap

_MOST_CALLS = 200
_MOST_RULES = 20
_MOST_BANDS = 20


class _Use(NamedTuple):
    """A roll and all the blocks that read it. `open` says that a caller not yet written may add more."""

    span: Span
    unit: Unit
    readers: list[c.Reader]
    open: bool = False


def band_gap(survey: Survey) -> Iterator[Finding]:
    """Finds totals that can be rolled and that have no band, or no `on` block."""
    conditions = Conditions.of(survey, overestimate=False)
    for outline in survey.error_free:
        if outline.unit.scoring:
            yield from _gaps_in_bands(survey, outline.unit, outline.unit.scoring)
        for roll, place in outline.rolls:
            if _may_be_shown(survey, roll, place) and survey.rows.isdisjoint([each.span for each in roll.readers]):
                yield from _gaps_in_blocks(conditions, roll, place)


def _may_be_shown(survey: Survey, roll: c.Roll, place: Place) -> bool:
    """A base's roll matters too if its callers can read it, or if the linted files have changed how it is made."""
    if survey.concerns(place.unit) or not all(reader.selectors for reader in roll.readers):
        return True
    return roll.unit is not None and bool(survey.amendments(survey.units[roll.unit]))


def _banded(scoring: Scoring, without: frozenset[str] = frozenset()) -> Numbers:
    """The totals that are sure to be in some band."""
    return range_of(*(band for band in scoring.bands.values() if ns.is_plain(band) and band.key not in without))


def _gaps_in_bands(survey: Survey, roll: Unit, scoring: Scoring) -> Iterator[Finding]:
    """Totals with no band. Each is reported at the roll, unless it takes a line of the linted files to get there."""
    banded = _banded(scoring)
    if banded == ns.EVERYTHING or all(band.flag or band.wins for band in scoring.bands.values()):
        return
    uses = survey.uses_of(roll)
    causes = _own_rules(survey, roll)

    @cache
    def gap_with(rules: int, move: str | None = None, own_uses: bool = True) -> Numbers:
        """With the first so many of the linted files' rules, in one move or in any."""
        later = list(causes)[rules:]
        bounds = Bounds(survey, False, lambda rule: rule.within in (None, move) and rule.id not in later)
        if not uses:
            return _never_won(bounds, roll, ns.without(bounds.scores_of(roll), banded))
        here = [use for use in uses if move in (None, use[1].unit.key) or use[1].unit.sort != "move"]
        scores = [bounds.scores(*use) for use in here if own_uses or not survey.is_own(use[0].span)]
        gap = ns.without(ns.union(ns.overlap(bounds.scores_of(roll), ns.hull(banded)), *scores), banded)
        return _never_won(bounds, roll, gap, here)

    if gap := gap_with(0) and ns.overlap(gap_with(0), gap_with(len(causes))):
        help = f"Widen a band, or add one: `band NAME {ns.as_code(gap)}`."
        ranged = (band for band in scoring.bands.values() if not (band.flag or band.wins))
        if any(band.condition and ns.overlap(range_of(band), gap) for band in ranged):
            help += " A band with `if` is not enough, since its condition may fail."
        finding = Finding(f"`{roll.name}` has no band for {_totals(gap, scoring)}.", roll.span, help)
        settings = [("value", survey.units[link].key) for link in sorted(roll.links)]
        finding = survey.at_amendment(finding, *settings, roll)
        if not survey.is_own(finding.span) and (new := ns.without(gap, gap_with(0, own_uses=False))):
            bounds = Bounds(survey, False)
            spans = (use[0].span for use in uses if survey.is_own(use[0].span) and ns.overlap(bounds.scores(*use), new))
            widen = f"add a band in `amend roll {roll.name}:`"
            help = f"Keep what it is given within bounds, with `min` or `max`, or {widen}."
            finding = finding._replace(span=next(spans, roll.span), help=help)
        yield finding
    for number, (rule, span) in enumerate(causes.items()):
        move = survey.units[rule].within
        gap = gap_with(len(causes), move)
        gap = gap and ns.overlap(ns.without(gap_with(number + 1, move), gap_with(number, move)), gap)
        if gap:
            totals = _totals(gap, scoring)
            message = f"After this, `{roll.name}` can have {totals}, which is in no band and has no outcome."
            yield Finding(message, span, _clamp_advice(roll, rule, gap, scoring))


def _never_won(bounds: Bounds, roll: Unit, gap: Numbers, uses: Sequence[tuple[c.Roll, Place]] = ()) -> Numbers:
    """Leaves out the totals at which a band that wins is sure to, as `if natural is 1` may be at a total of 1."""
    assert roll.scoring
    for band in [band for band in roll.scoring.bands.values() if band.wins][-_MOST_BANDS:]:
        if gap and band.condition:
            fails = c.Operation(band.span, "not", (band.condition,))
            losing = band._replace(key=f"not {band.key}", condition=fails)
            scores = [bounds.scores(*use, losing) for use in uses] or [bounds.scores_of(roll, band=losing)]
            gap = ns.overlap(gap, ns.union(*scores))
            if not roll.scoring.judge:
                cuts = (ns.exactly(number) for number in map(whole_number, walk(fails)) if number is not None)
                gap = ns.union(*(piece for piece in ns.cut(gap, cuts) if bounds.may_hold(fails, roll, piece)))
    return gap


def _own_rules(survey: Survey, roll: Unit) -> dict[int, Span]:
    """The linted files' rules that change a roll's total, names or bonus, each with the first line that does."""
    found: dict[int, Span] = {}
    for rule in (survey.units[each] for each in (*roll.before, *roll.after)):
        if not survey.is_own(rule.span) or len(found) == _MOST_RULES:
            continue
        for node, place in survey.outline(rule.id).changes:
            is_name = isinstance(node.target, c.Local) and survey.slot_of(node.target, place.unit).unit == roll.id
            if is_name or isinstance(node.target, c.Total):
                found.setdefault(rule.id, node.span)
        for bonus, _ in survey.bonuses_in(rule):
            found.setdefault(rule.id, bonus.span)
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


def _gaps_in_blocks(conditions: Conditions, roll: c.Roll, place: Place) -> Iterator[Finding]:
    survey = conditions.survey
    unit = None if roll.unit is None else survey.units[roll.unit]
    scoring = unit.scoring if unit else None
    if unit and not scoring:
        return
    if scoring and roll.without:
        lost = ns.without(_banded(scoring), _banded(scoring, roll.without))
        if gap := ns.overlap(lost, conditions.bounds.scores(roll, place)):
            message = f"With that left out, this roll has no band for {_totals(gap, scoring)}."
            yield Finding(message, roll.span, "Leave out only a band that lies inside another.")
    for use in _uses(survey, roll, place):
        if not survey.is_error_free(use.unit) or not _has_blocks(use, scoring):
            continue
        covered = _covered([*use.readers, *(on.reader for on in (scoring.ons if scoring else ()))], scoring, roll)
        gap = ns.without(ns.hull(covered) if use.open else ns.EVERYTHING, covered)
        if gap and scoring and any(not (band.flag or band.wins) for band in scoring.bands.values()):
            # A total with no band at all is reported once, where the bands are.
            gap = ns.overlap(gap, _banded(scoring, roll.without))
        gap = gap and ns.overlap(gap, conditions.bounds.scores(roll, place))
        gap = _never_won(conditions.bounds, unit, gap, [(roll, place)]) if unit and gap else gap
        gap = gap and _without_early_exits(conditions, gap, roll, place)
        if gap and not _reads_another_roll(use, roll, place):
            message = f"No `on` block runs for {_totals(gap, scoring)}."
            finding = Finding(message, use.span, _block_advice(gap, scoring))
            yield survey.at_amendment(finding, use.unit, ("roll", unit.key if unit else ""))


def _uses(survey: Survey, roll: c.Roll, place: Place) -> Iterator[_Use]:
    """A roll that outlives its procedure is read once for each call."""
    pending = [(_Use(roll.span, place.unit, []), place.unit, roll.readers)]
    seen: set[int] = set()
    while pending and len(seen) < _MOST_CALLS:
        use, unit, readers = pending.pop()
        use = _Use(use.span, use.unit, use.readers + (blocks := [reader for reader in readers if reader.selectors]))
        if len(blocks) == len(readers):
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
    """A block that a house rule adds, or one for a band with no range, is an extra, and need not cover every total."""
    flags = {key for key, band in scoring.bands.items() if band.flag or band.wins} if scoring else set()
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
    """The totals at which one of these blocks is sure to run."""
    bands = scoring.bands if scoring else {}
    sure = {key: band for key, band in bands.items() if ns.is_plain(band) and key not in roll.without}
    ranges = [sure.get(each.band) if each.band else each for reader in readers for each in reader.selectors]
    return range_of(*filter(None, ranges))


def _without_early_exits(conditions: Conditions, gap: Numbers, roll: c.Roll, place: Place) -> Numbers:
    """Leaves out the totals at which the move has ended before any block could read them."""
    for _, end in conditions.survey.outline(place.unit.id).exits:
        if gap and any(made is roll for made, _ in end.roll.rolls):
            way, ends = conditions.reached(place), conditions.reached(end)
            pieces = ns.cut(gap, ranges_tested(end.roll, ends))
            gap = ns.union(*(each for each in pieces if can_hold(way, negated(ends), conditions.scored(each, end))))
    return gap


def _totals(gap: Numbers, scoring: Scoring | None) -> str:
    return f"a {'score' if scoring and scoring.judge else 'total'} of {ns.spelled(gap)}"


def _block_advice(gap: Numbers, scoring: Scoring | None) -> str:
    bands = [band for band in scoring.bands.values() if ns.is_plain(band)] if scoring else []
    holding = [band for band in bands if not ns.without(gap[:1], range_of(band))]
    missing = ns.as_code(gap)
    if holding and ns.size(gap[:1]) * 2 >= min(ns.size(range_of(band)) for band in holding):
        missing = min(holding, key=lambda band: len(ns.without(range_of(band), gap)) + (band.high is None)).name
    return f"Widen a range, or add `on {missing}:`. If nothing should happen, write `# allow band-gap` above this line."


# ------------------------------------------------------------ unreachable-band


def unreachable_band(survey: Survey) -> Iterator[Finding]:
    """Finds bands and `on` blocks that no roll can land in."""
    conditions = Conditions.of(survey, overestimate=True)
    # A rule with an error in it may be the one that changes the total.
    if not any(unit.sort == "rule" and not survey.is_error_free(unit) for unit in survey.units):
        judge = partial(_unreachable_in, conditions)
        yield from survey.true_of_every_use(judge, lambda outline: outline.ons or outline.unit.scoring)


def _unreachable_in(conditions: Conditions, outline: Outline) -> Verdicts:
    survey, unit = conditions.survey, outline.unit
    if unit.scoring:
        makers = (place.unit.id for _, place in survey.callers.get(unit.id, ()))
        scores = ns.EVERYTHING if survey.outcome_may_change(unit.id, *makers) else conditions.bounds.scores_of(unit)
        won = ns.counted_as(unit.scoring.bands)
        for band in unit.scoring.bands.values():
            missed = scores and not ns.overlap(ns.union(scores, won), range_of(band))
            finding = _out_of_range(f"`{band.name}`", band.span, scores) if missed else None
            yield band.span, finding and survey.at_amendment(finding, unit)
    for on, place in outline.ons:
        for selector in on.reader.selectors if on.span not in survey.rows else ():
            finding = _unreachable_block(conditions, selector, place) if place.roll.certain else None
            finding = finding or (_never_the_outcome(conditions, selector, place) if on.reader.only else None)
            yield selector.span, finding and survey.at_amendment(finding, unit)


def _unreachable_block(conditions: Conditions, selector: c.Selector, place: Place) -> Finding | None:
    band = conditions.bands(place).get(selector.band) if selector.band else None
    if selector.band and not band:
        return None
    name = f"`{band.name if band else range_text(selector.low, selector.high)}`"
    if band and all(band.key in roll.without for roll, _ in place.roll.rolls):
        message = f"This roll is made without {name}, so this block never runs."
        return Finding(message, selector.span, "Remove the block, or the `without`.")
    scores, wanted = conditions.scores(place), range_of(band or selector)
    if scores and not ns.overlap(scores, wanted):
        units = [conditions.survey.units[roll.unit] for roll, _ in place.roll.rolls if roll.unit is not None]
        # A band that no use of the roll can reach is reported where it is declared.
        if band and not any(ns.overlap(conditions.bounds.scores_of(unit), wanted) for unit in units):
            return None
        return _out_of_range(name, selector.span, scores)
    if place.guard and any(guard.roll is place.roll for guard in place.guards()):
        way, matched = conditions.reached(place), conditions.matched(c.Reader(selector.span, (selector,)), place)
        if rules_out(way, matched):
            message = f"The block around this one rules out {name}, so it never runs."
            help = "If it should stand by itself, move it left, to line up with the block above."
            return Finding(message, selector.span, help)
    return None


def _never_the_outcome(conditions: Conditions, selector: c.Selector, place: Place) -> Finding | None:
    bands = conditions.bands(place)
    band = bands.get(selector.band or "")
    if not band or conditions.may_be_outcome(band, place):
        return None
    message = f"This block never runs: `only` asks for the outcome, and a narrower band always beats `{band.name}`."
    return Finding(message, selector.span, "Leave out `only`, or name the narrower band that you mean.")


def _out_of_range(name: str, span: Span, scores: Numbers) -> Finding:
    message = f"No roll can land in {name}: this one only comes to {ns.spelled(scores)}."
    return Finding(message, span, "Check the range, the dice and what is added to them.")


# ------------------------------------------------------------ two-outcomes


def two_outcomes(survey: Survey) -> Iterator[Finding]:
    """Finds a band with an `if` that lies across other bands, whose blocks then run along with its own."""
    conditions = Conditions.of(survey, overestimate=False)
    for unit in [outline.unit for outline in survey.error_free if outline.unit.scoring]:
        bands = unit.scoring.bands.values() if unit.scoring else ()
        for band in [band for band in bands if band.condition and not (band.flag or band.wins)][-_MOST_BANDS:]:
            if finding := _second_outcome(conditions, unit, band):
                yield survey.at_amendment(finding, unit)


def _second_outcome(conditions: Conditions, roll: Unit, band: Band) -> Finding | None:
    survey = conditions.survey
    assert band.condition and roll.scoring
    crossed = _crossed(conditions, roll, roll.scoring, band, band.condition)
    if not crossed or any(_tests_band(survey.units[r].body, band) and survey.outcome_may_change(r) for r in roll.after):
        return None
    # A band such as `12-` is meant for bad rolls, so it is the best band that contradicts it. Otherwise, the worst.
    opposite, *_, meant = crossed[::-1] if band.low is None else crossed
    if not (block := _block_for_both(conditions, roll, band, ns.overlap(range_of(band), range_of(opposite)))):
        return None
    names = listed(f"`{other.name}`" for other in crossed)
    message = f"A roll in `{band.name}` is also in {names}, so the blocks for `{opposite.name}` can run with it."
    side, test = "below" if band.low is None else "above", survey.text(band.condition.span)
    if not all(ns.overlap(range_of(band), each) == each for each in _scores_in(conditions, roll, band)):
        # A band that wins has no range, so the condition has to say what the range did.
        test = _with_range(test, band, survey.text(roll.scoring.judge.span) if roll.scoring.judge else "total")
    help = (
        f"For it to overrule the total, write `band {band.name} {side} {meant.name} if {test}`, with the band that it "
        f"should count as. If it comes on top of any result, write `flag {band.name} if {test}`. "
        f"Or, if it needs the total too, narrow it to `{range_text(meant.low, meant.high)}`."
    )
    return Finding(message, band.span, help, [("This block runs too.", block.span)])


def _scores_in(conditions: Conditions, roll: Unit, band: Band) -> list[Numbers]:
    """For each use of the roll, the scores at which the band's condition may hold."""
    uses = conditions.survey.uses_of(roll)
    return [conditions.bounds.scores(*use, band) for use in uses] or [conditions.bounds.scores_of(roll, band=band)]


def _with_range(test: str, band: Band, score: str) -> str:
    ends = [f"{score} {sign} {end}" for sign, end in ((">=", band.low), ("<=", band.high)) if end is not None]
    return " and ".join([f"({test})" if " or " in test or " if " in test else test, *ends])


def _crossed(conditions: Conditions, roll: Unit, scoring: Scoring, band: Band, test: c.Expression) -> list[Band]:
    """The outcomes that a roll in this band may also have, worst first. Empty if one band holds them all."""
    bounds, plain = conditions.bounds, [other for other in scoring.bands.values() if ns.is_plain(other)]
    if any(not ns.without(range_of(band), range_of(other)) for other in plain):
        return []
    scores = ns.overlap(range_of(band), ns.union(*_scores_in(conditions, roll, band)))
    crossed = []
    for other in (scoring.bands[key] for key in scoring.ladder if ns.is_plain(scoring.bands[key])):
        shared = ns.overlap(scores, range_of(other))
        if shared and (scoring.judge or bounds.may_hold(test, roll, shared)):
            crossed.append(other)
    ranges = range_of(*crossed)
    return crossed if all(ns.without(ns.hull(ranges), range_of(other)) for other in plain) else []


def _block_for_both(conditions: Conditions, roll: Unit, band: Band, scores: ns.Numbers) -> c.On | None:
    """An `on` block that is not written for the band, and runs when a roll is in the band and has these scores."""
    uses = conditions.survey.uses_of(roll)
    # A move's block for the band stands in for the roll's own blocks.
    replaced = bool(uses) and all(_tests_band(tuple(use.readers), band) for use, _ in uses)
    in_band = c.InBand(band.span, c.LatestRoll(band.span), band.key)
    for on, place in conditions.survey.readers.get(roll.id, ()):
        if (replaced and place.unit is roll and not on.reader.added) or _tests_band(on, band):
            continue
        claims = (conditions.matched(on.reader, place), conditions.holds(in_band, place), conditions.reached(place))
        named = (conditions.bands(place).get(selector.band or "") for selector in on.reader.selectors)
        is_for_a_total = any(not other or ns.is_plain(other) for other in named)
        if is_for_a_total and can_hold(*claims, conditions.scored(scores, place)):
            return on
    return None


def _tests_band(code: object, band: Band) -> bool:
    return any(node.band == band.key for node in find_in(code, c.InBand, c.Selector))
