"""The supplier for exact odds. It plays the move once for each way that the dice can be read.

Dice are thrown face down. Reading them is a fork, with a branch for each answer that earlier reads of that throw allow.
The trail lists the forks that the current play has passed; the next play follows it again, and turns off at the last
fork that has a branch left.

A loop would multiply the branches with each pass. So it is explored by itself, a pass at a time, merging the ways that
leave the machine in the same state, and then stands in the trail as one fork with a branch for each way to leave it.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError, Span
from movebook.interpreter.model.values import (
    Dice,
    Die,
    Held,
    Measure,
    Raw,
    Throw,
    Value,
    View,
    is_list,
    read_from,
    sift,
)
from movebook.interpreter.odds.pools import Pools, Read, Reading, orders
from movebook.interpreter.odds.trial import Policy
from movebook.interpreter.odds.weights import WEIGHT, Budget, Halt, Spread, gathered
from movebook.interpreter.run.machine import Leaving, Machine

_Result = TypeVar("_Result", bound=Hashable)
# What is known of a throw: the reads so far, and their answers. Once every face is known, that is the only read.
_Seen: TypeAlias = tuple[tuple[Read, ...], tuple[Any, ...]]
_UNSEEN: _Seen = (), ()
_SORTED: Read = ((), "sorted")
_IN_ORDER: Read = ((), "faces")
_NO_THROWS: frozenset[tuple[int, _Seen]] = frozenset()
_WORK_IN_A_STEP = 3
# The `return`, `stop` or `cancel` that ended a loop, with its value.
_Exit: TypeAlias = tuple[type[Leaving], Value] | None
_RARE = 1 / limits.ODDS_RARE


class _Place(NamedTuple):
    """Where a loop has got to: everything that its later passes, and the rest of the move, can depend on."""

    machine: Hashable
    throws: frozenset[tuple[int, _Seen]]
    used: tuple[str, ...]
    picks: tuple[str, ...]
    did_something: bool
    goes_on: bool
    leaving: _Exit


class _Fork:
    """Each branch is a result with its weight. `taken` is the one that the current play follows."""

    __slots__ = ("branches", "taken", "total")

    def __init__(self, branches: Sequence[tuple[Any, int]]) -> None:
        self.branches = branches
        self.total = sum(map(WEIGHT, branches))
        self.taken = 0


class _Halted(Exception):
    def __init__(self, halt: Halt) -> None:
        self.halt = halt


class _Forked(Exception):
    """A loop that was being tried as a plain loop has read dice that can fall in more than one way."""


class Explorer(Policy):
    def __init__(self, inputs: Mapping[str, Sequence[Raw]], picks: Sequence[str], pools: Pools, budget: Budget) -> None:
        super().__init__(inputs, picks)
        self._pools = pools
        self._budget = budget
        self._throws: dict[int, _Seen] = {}
        self._trail: list[_Fork] = []
        self._passed = 0
        self._in_plain_loop = False
        # Roughly how likely it is that play gets as far as the start of this trail.
        self._chance = 1.0
        self._cached: dict[Hashable, tuple[list[tuple[Any, int]], float]] = {}

    def explore(self, machine: Machine, play: Callable[[], _Result | Spread[_Result | Halt]]) -> Spread[_Result | Halt]:
        """Everything that `play` may give. It must start from the same state each time, except for the dice.

        A play may end by exploring the rest of itself, and give that spread. Later forks then replay only the rest.
        """
        outer = self._trail, self._passed, self._throws, self._in_plain_loop, self._chance
        steps = machine.steps
        self._in_plain_loop, self._chance = False, self._chance_here()
        try:
            return gathered(self._ways(machine, play))
        finally:
            self._trail, self._passed, self._throws, self._in_plain_loop, self._chance = outer
            machine.steps = steps

    def _ways(self, machine: Machine, play: Callable[[], Any]) -> Iterator[tuple[Any, int, int]]:
        trail: list[_Fork] = []
        self._trail, throws, steps = trail, self._throws, machine.steps
        while True:
            self._passed, self._throws, machine.steps = 0, throws.copy(), steps
            try:
                result = play()
            except _Halted as halted:
                result = halted.halt
            except MovebookError as error:
                if error.code != "refused" and not (error.code == "limit" and self._chance_here() < _RARE):
                    raise
                result = Halt.REFUSED if error.code == "refused" else Halt.UNRESOLVED
            weight = total = 1
            for fork in trail:
                weight *= fork.branches[fork.taken][1]
                total *= fork.total
            work = 25 + _WORK_IN_A_STEP * (machine.steps - steps) + 2 * len(machine.world.sheets)
            self._budget.spend(work + total.bit_length() // 50)
            if type(result) is Spread:
                yield from [(each, weight * share, total * result.total) for each, share in result.weights.items()]
            else:
                yield result, weight, total
            while trail and trail[-1].taken == len(trail[-1].branches) - 1:
                trail.pop()
            if not trail:
                return
            trail[-1].taken += 1

    def _chance_here(self) -> float:
        chance = self._chance
        for fork in self._trail[: self._passed]:
            chance *= fork.branches[fork.taken][1] / fork.total
        return chance

    def _branch(self, branches: Callable[..., Sequence[tuple[Any, int]]], *arguments: object) -> Any:
        """The branch to take at the next fork. They are listed only when it is first met."""
        if self._in_plain_loop:
            found = branches(*arguments)
            if len(found) > 1:
                raise _Forked
            return found[0][0]
        if self._passed == len(self._trail):
            self._trail.append(_Fork(branches(*arguments)))
        fork = self._trail[self._passed]
        self._passed += 1
        return fork.branches[fork.taken][0]

    def cached_fork(self, machine: Machine, key: Hashable, work: Callable[[], Any], is_recursive: bool = False) -> Any:
        """Forks on the results of `work`, which are found once for each key. It must not read dice already thrown."""
        result = self._branch(self.results_of, machine, key, work, is_recursive)
        if type(result) is Halt:
            raise _Halted(result)
        return result

    def results_of(
        self, machine: Machine, key: Hashable, work: Callable[[], Any], is_recursive: bool = False
    ) -> list[tuple[Any, int]]:
        chance = self._chance_here()
        results, good_up_to = self._cached.get(key, ([], -1.0))
        if chance <= good_up_to:
            return results
        if is_recursive and chance < _RARE:
            return [(Halt.UNRESOLVED, 1)]
        weights = self.explore(machine, work).weights
        # What was cut short for being rare must be followed further if it turns up somewhere likelier.
        self._cached[key] = list(weights.items()), chance * 10 if Halt.UNRESOLVED in weights else 1.0
        return self._cached[key][0]

    # ------------------------------------------------------------ dice

    def throw(self, die: Die, amount: int, span: Span) -> Throw:
        # The lowest free number, so that ways which differ only in dice long forgotten are equal.
        serial = 0
        while serial in self._throws:
            serial += 1
        # The machine counts a step for each die, but dice thrown face down take no work.
        self._budget.spend(serial // 10 - _WORK_IN_A_STEP * amount)
        self._throws[serial] = _UNSEEN
        return Throw(die, amount, None, serial)

    def throw_and_add(self, die: Die, again: frozenset[int], amount: int, span: Span) -> Throw:
        totals, out_of = self._pools.added_up(die, again)
        if not self._branch(_all_finish, sum(totals.weights), out_of, amount):
            raise _Halted(Halt.UNRESOLVED)
        return self.throw(totals, amount, span)

    def read(self, view: View, measure: Measure) -> Reading:
        throw = view.throw
        reads, readings = seen = self._throws[throw.serial]
        if measure == "faces" and _IN_ORDER not in reads:
            return self._faces_in_order(view)
        if reads and reads[0] in (_SORTED, _IN_ORDER):
            return read_from(readings[0], view.sieves, measure)
        return self._reading(throw, seen, (view.sieves, measure))

    def sums(self, view: View) -> list[tuple[Any, int]]:
        """Each sum that these dice may have, with its weight, without a fork. It is empty if they have been read."""
        die, amount, _, serial = view.throw
        return self._pools.readings(die, amount, ((view.sieves, "sum"),), ()) if self._throws[serial] == _UNSEEN else []

    def given_sum(
        self, machine: Machine, view: View, reading: int, play: Callable[[], _Result]
    ) -> Spread[_Result | Halt]:
        """Explores the rest of a play in which dice that are so far unread have this sum."""
        self._throws[view.throw.serial] = ((view.sieves, "sum"),), (reading,)
        return self.explore(machine, play)

    def read_test(self, throw: Throw, key: Hashable, test: Callable[[tuple[int, ...]], int]) -> Reading | None:
        """Reads any function of a throw's sorted faces, known by `key`; or gives None if they can be too many."""
        seen = self._throws[throw.serial]
        if _SORTED in seen[0] or _IN_ORDER in seen[0] or not self._pools.add_test(throw.die, throw.amount, key, test):
            return None
        return self._reading(throw, seen, (key, "test"))

    def _reading(self, throw: Throw, seen: _Seen, read: Read) -> Reading:
        reads, readings = seen
        if read in reads:
            return readings[reads.index(read)]  # type: ignore[no-any-return]
        reads += (read,)
        reading: Reading = self._branch(self._pools.readings, throw.die, throw.amount, reads, readings)
        self._throws[throw.serial] = ((read,), (reading,)) if read == _SORTED else (reads, (*readings, reading))
        return reading

    def _faces_in_order(self, view: View) -> tuple[int, ...]:
        kept: Any = self.read(view, "sorted")
        if len(set(kept)) < 2:
            return tuple(kept)
        every: Any = self.read(View(view.throw), "sorted")
        faces = self._branch(lambda: list(orders(every, self._budget).weights.items()))
        self._throws[view.throw.serial] = (_IN_ORDER,), (faces,)
        return sift(faces, view.sieves)

    # ------------------------------------------------------------ loops

    def fold(
        self, machine: Machine, one_pass: Callable[[int], bool], endless: bool = False, will_fork: bool = False
    ) -> None:
        if self._in_plain_loop:
            return super().fold(machine, one_pass)
        if self._passed < len(self._trail):
            fork = self._trail[self._passed]
        else:
            start = self._place(machine, self._throws, did_something=False, goes_on=True, left=None)
            steps, effects_made = machine.steps, machine.effects_made
            if not will_fork:
                # Most loops read no dice, so each is first tried as a plain loop. A branch of None stands for that.
                self._trail.append(_Fork([(None, 1)]))
                try:
                    return self.fold(machine, one_pass)
                except _Forked:
                    self._trail.pop()
                    self._passed -= 1
                self._budget.spend(_WORK_IN_A_STEP * (machine.steps - steps))
                machine.steps, machine.effects_made = steps, effects_made
            fork = self._ways_out(machine, one_pass, start, endless)
            self._trail.append(fork)
            machine.steps, machine.effects_made = steps, effects_made
        self._passed += 1
        place = fork.branches[fork.taken][0]
        if place is None:
            self._in_plain_loop = True
            try:
                return super().fold(machine, one_pass)
            finally:
                self._in_plain_loop = False
        if isinstance(place, Halt):
            raise _Halted(place)
        self._go_to(machine, place, machine.effects_made)
        if place.leaving:
            raise place.leaving[0](place.leaving[1])
        return None

    def _ways_out(self, machine: Machine, one_pass: Callable[[int], bool], start: _Place, endless: bool) -> _Fork:
        """Every place at which the loop can end, with its weight."""
        effects_made, steps = machine.effects_made, machine.steps
        outer_chance = self._chance
        # Dice thrown before the loop may be held where no snapshot shows them.
        held = [serial for serial, _ in start.throws]

        def play_pass() -> _Place:
            self._go_to(machine, here, effects_made)
            try:
                goes_on, leaving = one_pass(number), None
            except Leaving as left:
                goes_on, leaving = False, (type(left), left.value)
            live = (*held, *throws_in(_values_in(machine, leaving and leaving[1]))) if self._throws else ()
            return self._place(machine, live, machine.effects_made != effects_made, goes_on, leaving)

        going: Spread[_Place] = Spread({start: 1}, 1)
        out: list[tuple[_Place | Halt, int, int]] = []
        known: dict[_Place, Spread[_Place | Halt]] = {}
        number = 0
        while going.weights:
            if endless and sum(going.weights.values()) * limits.ODDS_CUT_OFF < going.total:
                out.append((Halt.UNRESOLVED, sum(going.weights.values()), going.total))
                break
            onward: list[tuple[_Place, int, int]] = []
            for here, weight in going.weights.items():
                ways = known.get(here) if endless else None
                if ways is None:
                    machine.steps, self._chance = steps, outer_chance * (weight / going.total)
                    ways = self.explore(machine, play_pass)
                    if endless:
                        known[here] = ways
                total = going.total * ways.total
                self._budget.spend(len(ways.weights) * (12 + total.bit_length() // 100))
                for there, share in ways.weights.items():
                    if isinstance(there, _Place) and there.goes_on:
                        onward.append((there, weight * share, total))
                    else:
                        out.append((there, weight * share, total))
            going, number = gathered(onward), number + 1
        self._chance = outer_chance
        return _Fork(list(gathered(out).weights.items()))

    def _place(
        self, machine: Machine, live: Collection[int], did_something: bool, goes_on: bool, left: _Exit
    ) -> _Place:
        """`live` holds the serials of the throws that can still be read."""
        throws = frozenset([(serial, self._throws[serial]) for serial in live]) if live else _NO_THROWS
        return _Place(machine.snapshot(), throws, self.used, self.picks, did_something, goes_on, left)

    def _go_to(self, machine: Machine, place: _Place, effects_made: int) -> None:
        snapshot, throws, self.used, self.picks, did_something, _, _ = place
        machine.restore(snapshot)
        machine.effects_made = effects_made + did_something
        self._throws = dict(throws) if throws else {}


def _all_finish(finishing: int, out_of: int, amount: int) -> list[tuple[bool, int]]:
    ways = [(True, finishing**amount), (False, out_of**amount - finishing**amount)]
    return [way for way in ways if way[1]]


def _values_in(machine: Machine, *others: Value) -> list[Value]:
    values = [*others, *(machine.caught or ())]
    for frame in machine.frames:
        values += frame.names.values()
        if frame.move.frame is frame:
            values += frame.move.values.values()
            values += frame.move.passed.values()
    return values


def throws_in(values: list[Value]) -> Iterator[int]:
    """The serials of the throws that can be read through these values."""
    for value in values:
        if is_list(value):
            values += value
        elif type(value) is Dice:
            yield from [part.throw.serial for part in value.parts if type(part) is View]
        elif type(value) is Held:
            values += [answer for pick in value.picks for _, answer in pick.names]
