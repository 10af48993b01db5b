"""The part of the machine for exact odds that makes rolls.

- A roll that depends only on its arguments is explored once for each list of them, and plain dice only once.
- Arguments that are long to work out are not worked out again for each way that their roll falls.
- If only words follow a move's roll, one play of the move serves for all its results.
- A band's condition on a few dice is one read of them, however many it is written as.
- A roll's own names and its exact total are left out, until something reads them.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias, cast

from movebook.grammar.names import fold
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import Dice, Outcome, Value, View, checked, sift
from movebook.interpreter.odds.analysis import Alone, Analysis
from movebook.interpreter.odds.explore import Explorer
from movebook.interpreter.odds.omitting import all_but_one_sum, counts_effects, without_its_total
from movebook.interpreter.odds.rows import FEWEST_ROWS
from movebook.interpreter.odds.trial import TrialMachine
from movebook.interpreter.odds.weights import WEIGHT, Halt, Spread, gathered
from movebook.interpreter.run.bonuses import TO_TOTAL
from movebook.interpreter.run.dice import ORDERINGS, few
from movebook.interpreter.run.hooks import Omissions
from movebook.interpreter.run.machine import Frame
from movebook.interpreter.run.omissions import FACES, OMITTED, TOTALS
from movebook.interpreter.run.outcomes import narrowest_range, scoring_in
from movebook.interpreter.run.reading import as_list, read_number
from movebook.interpreter.run.rolls import arguments_of, judge_roll, make_roll
from movebook.interpreter.run.terms import TERMS

_PLAIN = {int, bool, str}
# No name in a rule can start with a space.
_ARGUMENTS = " arguments"
_Names: TypeAlias = dict[str, Value]
_Results: TypeAlias = Spread[Outcome | Halt | None]


def _are_plain_but_for_terms(names: dict[str, Value]) -> bool:
    return all(type(value) in _PLAIN or slot == TERMS for slot, value in names.items())


class RollShortcuts(TrialMachine):
    def __init__(
        self, program: Program, state: State, explorer: Explorer, analysis: Analysis, omissions: Omissions
    ) -> None:
        super().__init__(program, state, explorer)
        self.omissions = self._omissions = omissions
        self.keeps_faces = FACES in omissions.needed
        self._explorer = explorer
        self._analysis = analysis
        self._omitted_names: dict[Unit, dict[str, Value]] = {}
        # The results of a move's `last_roll`, with their weights, once a play has gone past it without taking one.
        self.last_results: list[tuple[Outcome | Halt | None, int]] = []

    def _keeps_totals(self, roll: int | None) -> bool:
        return TOTALS in self._omissions.needed or (TOTALS, roll) in self._omissions.needed

    def arguments_of(self, node: c.Roll, frame: Frame, names: _Names) -> Sequence[Value]:
        if not self._analysis.has_long_arguments(node):
            return arguments_of(self, node, frame, names)

        def only_pass(_: int) -> bool:
            # A later way comes straight to the end of this pass, with only what the machine held there.
            traced: _Names = {}
            arguments = arguments_of(self, node, frame, traced)
            frame.names[_ARGUMENTS] = traced.get(TERMS), *arguments
            return False

        self._explorer.fold(self, only_pass, will_fork=True)
        terms, *arguments = cast(tuple[Value, ...], frame.names.pop(_ARGUMENTS))
        names |= {} if terms is None else {TERMS: terms}
        return arguments

    def make_roll(self, frame: Frame, node: c.Roll) -> None:
        unit, names = frame.unit, frame.names
        assert unit
        omitted = self._omitted_names.get(unit)
        if omitted is None:
            omitted = self._omitted_names[unit] = self._names_to_omit(unit)
        if not omitted or not (_PLAIN.issuperset(map(type, names.values())) or _are_plain_but_for_terms(names)):
            return make_roll(self, frame, node)
        # What it says would count as that rule's doing.
        if len(self.frames) > 2 and (alone := self._analysis.alone(unit)) and alone.says and counts_effects(self):
            return make_roll(self, frame, node)
        key = (unit.id, tuple(names.items()), frame.preset, node.without)
        work = partial(self._roll_alone, node, frame, names)
        if node is self._analysis.last_roll and len(self.frames) == 2 and frame.move.outcome is None:
            self.last_results, frame.rolls[0] = self._explorer.results_of(self, key, work), None
        else:
            frame.rolls[0] = self._explorer.cached_fork(self, key, work)
        frame.names = names | omitted
        return None

    def _names_to_omit(self, roll: Unit) -> dict[str, Value]:
        """It is empty unless the roll can be explored by itself and nothing reads its own names afterwards."""
        alone = self._analysis.alone(roll)
        if alone is None or any((roll.id, slot) in self._omissions.needed for slot in alone.slots):
            return {}
        return dict.fromkeys(alone.slots, OMITTED)

    def _roll_alone(self, node: c.Roll, frame: Frame, names: _Names) -> _Results:
        """Ways that part only when the roll is judged share one running of its lines."""
        unit = frame.unit
        alone = unit and self._analysis.alone(unit)
        assert unit and alone
        frame.names, frame.rolls[0] = names.copy(), None
        is_exact = self._keeps_totals(unit.id) or self.keeps_faces or node.without or TO_TOTAL in names
        if is_exact or not alone.total or "total" in frame.preset:
            self.execute(unit.body, frame)
        else:
            self.execute(alone.opening, frame)
            rest, view = all_but_one_sum(self, alone.total, frame)
            if view and (sums := self._explorer.sums(view)):
                return gathered(self._by_stretch(alone, rest, view, sums, node, frame))
            rest += read_number(self, Dice((view,)), "sum") if view else 0
            frame.names["total"] = checked(rest, alone.total.span)
        return self._explorer.explore(self, partial(self._judged, node, frame, frame.names))

    def _by_stretch(
        self, alone: Alone, rest: int, view: View, sums: list[tuple[int, int]], node: c.Roll, frame: Frame
    ) -> Iterator[tuple[Outcome | Halt | None, int, int]]:
        """Judges a total of `rest` and some dice once for each stretch of totals that the bands cannot tell apart."""
        assert alone.total
        edges, is_plain, names, span = alone.edges, alone.is_plain, frame.names, alone.total.span
        out_of = sum(map(WEIGHT, sums))
        judge = partial(self._judged, node, frame, names)
        # What a roll was rolled with is part of its result, if any rule reads that.
        results = {} if self.traces else alone.results
        stretches: dict[int, int] = {}
        for reading, weight in sums:
            place = bisect(edges, rest + reading)
            if place in stretches:
                stretches[place] += weight
                continue
            names["total"] = checked(rest + reading, span)
            if is_plain[place]:
                stretches[place] = weight
                results[place] = results.get(place) or judge()
            else:
                shares, total = self._explorer.given_sum(self, view, reading, judge)
                yield from [(each, weight * share, out_of * total) for each, share in shares.items()]
        yield from [(results[place], weight, out_of) for place, weight in stretches.items()]

    def _judged(self, node: c.Roll, frame: Frame, names: _Names) -> Outcome | None:
        frame.names, frame.rolls[0] = names.copy(), None
        judge_roll(self, frame, node)
        return self.result_of_roll(frame)

    def result_of_roll(self, frame: Frame) -> Outcome | None:
        roll = frame.rolls[0]
        if roll is None or roll.name is None or roll.between or self._keeps_totals(roll.unit):
            return roll
        band = scoring_in(frame).bands[fold(roll.name)]
        return roll if band.wins else without_its_total(roll, band)

    def plain_roll(self, node: c.Roll, frame: Frame, make: Callable[[], Outcome]) -> Outcome:
        # A bonus may be waiting for it, and a procedure's roll is read by whoever called that.
        if self.world.passing.ahead or frame.readers or not self._analysis.is_only_dice(node):
            return make()

        def work() -> Outcome:
            self.caught = [] if self.keeps_faces else None
            roll = make()
            if roll.name is None or self._keeps_totals(None):
                return roll
            band = narrowest_range(self, roll, node.readers)
            return without_its_total(roll, band) if band else roll

        return self._explorer.cached_fork(self, id(node), work)  # type: ignore[no-any-return]

    def readers_at(self, readers: list[c.Reader], total: int) -> list[c.Reader]:
        if len(readers) < FEWEST_ROWS or not (rows := self._analysis.rows(readers)).are_apart:
            return readers
        return [] if (place := rows.place_of(total, total)) is None else [readers[place]]

    def meets(self, condition: c.Expression, frame: Frame) -> Value:
        if type(condition) is c.Operation and condition.name == "and":
            return self.meets(condition.operands[0], frame) and self.meets(condition.operands[1], frame)
        if type(condition) is c.Operation and condition.name in ORDERINGS:
            counted, mark = condition.operands
            is_count = type(counted) is c.Operation and counted.name == "count"
            if is_count and type(mark) is c.Const and type(mark.value) is int:
                most = mark.value + (condition.name in (">", "<="))
                return ORDERINGS[condition.name](self._count_up_to(counted, most, frame), mark.value)
        return self._as_one_read(condition, frame)

    def _count_up_to(self, node: Any, most: int, frame: Frame) -> int:
        """Counting no further than matters spares a branch for each higher count."""
        items = self.evaluate(node.operands[0], frame)
        if type(items) is not Dice:
            return len(as_list(self, items, node.span))
        return read_number(self, few(self, items, "highest", max(most, 0)) if len(items.parts) == 1 else items, "count")

    def _as_one_read(self, condition: c.Expression, frame: Frame) -> Value:
        slot = self._analysis.tested_slot(condition)
        dice = frame.names.get(slot) if slot else None
        if not (slot and type(dice) is Dice and len(dice.parts) == 1 and type(view := dice.parts[0]) is View):
            return self.evaluate(condition, frame)

        def test(faces: tuple[int, ...]) -> int:
            frame.names[slot] = Dice((sift(faces, view.sieves),))
            try:
                return bool(self.evaluate(condition, frame))
            finally:
                frame.names[slot] = dice

        met = self._explorer.read_test(view.throw, (id(condition), view.sieves), test)
        return self.evaluate(condition, frame) if met is None else bool(met)
