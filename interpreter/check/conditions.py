"""Turns conditions, `on` blocks and options into claims, so that a lint can ask what may be true at a place.

`overestimate` is as in bounds.py. With it, anything but the roll is assumed to change between two conditions, so "this
can never hold" is safe to report. Without it, nothing is assumed to change, so "this can happen" is.
"""

from collections.abc import Hashable
from functools import cached_property

from movebook.grammar.diagnostic import Span
from movebook.grammar.names import fold
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.bounds import Bounds
from movebook.interpreter.check.logic import Claim, Within, all_of, any_of, negated
from movebook.interpreter.check.numbers import COMPARISONS, Numbers, range_of
from movebook.interpreter.check.outline import Guard, LastRoll, Place
from movebook.interpreter.check.survey import Slot, Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Scoring
from movebook.interpreter.model.types import Type

_YES_OR_NO = ns.between(0, 1)
_MAY_NOT_RUN = (c.ForEach, c.Repeat, c.Each, c.Where, c.Let, c.Toggle)
_UNREPEATABLE = (c.Throw, c.Call, c.Roll, c.Play)
_MIRRORED = {"is": "is", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Conditions:
    def __init__(self, survey: Survey, overestimate: bool) -> None:
        self.survey = survey
        self.overestimate = overestimate
        self.bounds = Bounds(survey, overestimate)
        self._scores: dict[LastRoll, Numbers] = {}
        self._guards: dict[Guard, Claim] = {}
        self._scorings: dict[LastRoll, Scoring | None] = {}
        self._in_bands: dict[tuple[LastRoll, str, bool], Claim] = {}

    @classmethod
    def of(cls, survey: Survey, overestimate: bool) -> "Conditions":
        """The one that all lints share, since they ask about the same places."""
        if overestimate not in survey.conditions:
            survey.conditions[overestimate] = cls(survey, overestimate)
        return survey.conditions[overestimate]

    # ------------------------------------------------------------ rolls

    def scores(self, place: Place) -> Numbers:
        """What the latest roll may have come to."""
        latest = place.roll
        if latest not in self._scores:
            self._scores[latest] = self._scores_at(place)
        return self._scores[latest]

    def _scores_at(self, place: Place) -> Numbers:
        survey, rolls = self.survey, place.roll.rolls
        if self.overestimate and (not place.roll.certain or survey.outcome_may_change(place.unit.id)):
            return ns.EVERYTHING
        if not rolls:
            return range_of(*(b for b in self.bands(place).values() if not (b.flag or b.wins))) or ns.EVERYTHING
        scores, won = list[Numbers](), list[Numbers]()
        for roll, made in rolls:
            if self.overestimate and survey.outcome_may_change(roll.unit, made.unit.id):
                return ns.EVERYTHING
            scores.append(self.bounds.scores(roll, made))
            if self.overestimate and roll.unit is not None and (scoring := survey.units[roll.unit].scoring):
                won += filter(None, [ns.counted_as(scoring.bands)])
        return ns.union(*scores, *won) if any(scores) else ns.NOTHING

    def _scoring(self, place: Place) -> Scoring | None:
        """How the latest roll is judged, unless it may be one of several kinds."""
        if place.roll not in self._scorings:
            units = [None if roll.unit is None else self.survey.units[roll.unit] for roll, _ in place.roll.rolls]
            first, *others = units or [place.unit if place.unit.scoring else self.survey.hosts.get(place.unit.id)]
            is_one = first and (not others or all(unit and unit.key == first.key for unit in others))
            self._scorings[place.roll] = first.scoring if first and is_one else None
        return self._scorings[place.roll]

    def bands(self, place: Place) -> dict[str, Band]:
        return scoring.bands if (scoring := self._scoring(place)) else {}

    def may_be_outcome(self, band: Band, place: Place) -> bool:
        """False if narrower bands cover the whole of this one, as `7-9` and `10+` do `7+`."""
        rolls = [roll for roll, _ in place.roll.rolls]
        host = self.survey.hosts.get(place.unit.id)
        units = (place.unit.id, host.id if host else None, *(roll.unit for roll in rolls))
        if any(roll.without for roll in rolls) or self.survey.outcome_may_change(*units):
            return True
        return band.flag or band.wins or not (scoring := self._scoring(place)) or band.key in scoring.ladder

    @cached_property
    def _bands_with(self) -> dict[str, dict[str, Band]]:
        scorings = [unit.scoring for unit in self.survey.units if unit.scoring]
        return {key: scoring.bands for scoring in scorings for key in scoring.bands}

    def scored(self, numbers: Numbers, place: Place) -> Claim:
        return Within(place.roll, numbers, self.scores(place))

    def _roll_is_stable(self, place: Place) -> bool:
        """Whether two tests of the latest roll are sure to agree."""
        return not self.overestimate or (place.roll.certain and not self.survey.outcome_may_change(place.unit.id))

    def _in_band(self, key: str, place: Place, only: bool = False) -> Claim:
        if (claim := self._in_bands.get((place.roll, key, only))) is None:
            claim = self._in_bands[place.roll, key, only] = self._band_claim(key, place, only)
        return claim

    def _band_claim(self, key: str, place: Place, only: bool) -> Claim:
        bands = self.bands(place)
        if key not in bands and not self.overestimate:
            bands = self._bands_with.get(key, {})
        if key not in bands:
            return _unknown((place.roll, key))
        if place.roll.certain and all(key in roll.without for roll, _ in place.roll.rolls):
            return False
        band = bands[key]
        if band.flag or (band.wins and not band.beside):
            claim = True if ns.is_plain(band) else _unknown((place.roll, key))
        else:
            claim = self._in_range(bands[band.beside] if band.beside else band, place)
            claim = claim if ns.is_plain(band) else all_of(claim, _unknown((place.roll, key)))
        if not only or band.flag:
            return claim
        if self.overestimate:
            return all_of(claim, _unknown((place.roll, key, "only")))
        others = (other.key for other in bands.values() if _outranks(other, band))
        return all_of(claim, *(negated(self._in_band(other, place)) for other in others))

    def _in_range(self, ends: Band | c.Selector, place: Place) -> Claim:
        """A band that wins by itself leaves the roll in no range."""
        alone = [_unknown((place.roll, b.key)) for b in self.bands(place).values() if b.wins and not b.beside]
        claim = self.scored(range_of(ends), place)
        return all_of(claim, *map(negated, alone)) if alone else claim

    def matched(self, reader: c.Reader, place: Place) -> Claim:
        if not self._roll_is_stable(place):
            return _unknown(reader.span)
        return any_of(*[self._selected(selector, place, reader.only) for selector in reader.selectors])

    def _selected(self, selector: c.Selector, place: Place, only: bool) -> Claim:
        if selector.band:
            return self._in_band(selector.band, place, only)
        claim = self._in_range(selector, place)
        return all_of(claim, _unknown((place.roll, selector.span))) if only and self.overestimate else claim

    # ------------------------------------------------------------ conditions

    def reached(self, place: Place, most: int | None = None) -> Claim:
        """That every guard on the way to this place holds, or the nearest `most` of them. Early exits are ignored."""
        claims, guard = list[Claim](), place.guard
        while guard and len(claims) != most:
            claims.append(self._guard(guard, place))
            guard = guard.outer
        return all_of(*claims)

    def _guard(self, guard: Guard, place: Place) -> Claim:
        if guard not in self._guards:
            test, place = guard.test, Place(place.unit, place.order, guard.outer, guard.roll)
            if isinstance(test, c.Reader):
                claim = self.matched(test, place)
            elif isinstance(test, c.Option):
                claim = _unknown(id(test)) if self.overestimate else self.picked(test)
            elif isinstance(test, _MAY_NOT_RUN):
                claim = _unknown(id(test))
            else:
                claim = self.holds(test, place)
            self._guards[guard] = claim if guard.holds else negated(claim)
        return self._guards[guard]

    def picked(self, option: c.Option) -> Claim:
        subject = ("picked", option.span if option.key.isdecimal() else option.key)
        return Within(subject, ns.between(1, None), ns.COUNTS)

    def holds(self, node: c.Expression, place: Place, whole: c.Expression | None = None) -> Claim:
        """`whole` is the condition that the node is a part of."""
        whole = whole or node
        if isinstance(node, c.Const) and isinstance(node.value, bool):
            return node.value
        if isinstance(node, c.InBand) and isinstance(node.roll, c.LatestRoll) and self._roll_is_stable(place):
            if node.operator == "is":
                return self._in_band(node.band, place)
        elif isinstance(node, c.Operation):
            if node.name in ("not", "and", "or"):
                parts = [self.holds(each, place, whole) for each in node.operands]
                return negated(parts[0]) if node.name == "not" else (all_of if node.name == "and" else any_of)(*parts)
            if node.name in COMPARISONS:
                left, right = node.operands
                claim = self._compared(left, node.name, right, place, whole)
                if claim := claim or self._compared(right, _MIRRORED[node.name], left, place, whole):
                    return claim
        return _unknown(self._subject(node, whole))

    def _compared(
        self, left: c.Expression, operator: str, right: c.Expression, place: Place, whole: c.Expression
    ) -> Claim | None:
        value = right.value if isinstance(right, c.Const) else None
        if isinstance(value, str) and fold(value) in (words := sorted(set(self.survey.words_of(left, place)))):
            # A word may also be none.
            domain = ns.between(-self.overestimate, len(words) - 1)
            return Within(self._subject(left, whole), ns.exactly(words.index(fold(value))), domain)
        if type(value) is not int:
            return None
        numbers = ns.plus(COMPARISONS[operator], ns.exactly(value))
        if isinstance(left, c.Picked) and not self.overestimate:
            return Within(("picked", left.label), numbers, ns.COUNTS)
        if isinstance(left, c.Total) and isinstance(left.roll, c.LatestRoll) and self._total_is_score(place):
            return self.scored(numbers, place)
        # A `let` may have other bounds at another test of it, so only a field or a question gets a range here.
        domain = self.bounds.of(left, place) if self._is_declared(left, place) else ns.EVERYTHING
        return Within(self._subject(left, whole), numbers, domain or ns.EVERYTHING)

    def _is_declared(self, node: c.Expression, place: Place) -> bool:
        if isinstance(node, c.Local) and node.home == "own":
            return isinstance(self.survey.only_write(Slot(place.unit.id, node.slot)), c.Ask)
        return isinstance(node, c.Field | c.Shared)

    def _total_is_score(self, place: Place) -> bool:
        units = [self.survey.units[roll.unit] for roll, _ in place.roll.rolls if roll.unit is not None]
        if self.overestimate and self.survey.outcome_may_change(*(unit.id for unit in units)):
            return False
        scorings = [self._scoring(place), *(unit.scoring for unit in units)]
        if any(band.wins for scoring in scorings if scoring for band in scoring.bands.values()):
            return False
        return self._roll_is_stable(place) and not any(unit.scoring and unit.scoring.judge for unit in units)

    def _subject(self, node: c.Expression, whole: c.Expression) -> Hashable:
        return (id(whole), expression_key(node)) if self.overestimate else expression_key(node)


def _unknown(subject: Hashable) -> Claim:
    """A claim that may go either way, but goes the same way wherever its subject comes up."""
    return Within(subject, ns.ONE, _YES_OR_NO)


def _outranks(other: Band, band: Band) -> bool:
    """Whether a roll that is in both has the other as its outcome."""
    if other is band or other.flag:
        return False
    if other.wins or band.wins:
        return other.wins and (not band.wins or other.span > band.span)
    if other.condition:
        return not band.condition or other.span > band.span
    return not band.condition and range_of(other) != range_of(band) and not ns.without(range_of(other), range_of(band))


def expression_key(node: object) -> Hashable:
    """The same for two expressions that are written alike, unless they throw dice or call a procedure."""
    if not isinstance(node, tuple) or type(node) is Type:
        return node
    if type(node) is c.Local:
        return node.slot
    if isinstance(node, _UNREPEATABLE):
        return node.span
    return (type(node), *[expression_key(part) for part in node if type(part) is not Span])
