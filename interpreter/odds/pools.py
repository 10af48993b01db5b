"""The chances of what is read from one throw, without listing the ways that its dice can fall.

A read is the sum, the count or the sorted faces of some of the dice. Several reads of one throw depend on each other,
so they are worked out together, and the last is then looked up by the answers to those before it.

Reads that treat each die alone are added up one die at a time. Reads that take the highest or lowest few go through
the faces in order instead, deciding for each how many of the remaining dice show it, in "n choose k" ways. Ways that
leave every read in the same place are merged, and one that no later face can change is finished at once.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations_with_replacement, dropwhile, starmap
from math import comb, factorial
from typing import Any, NamedTuple, TypeAlias

from movebook.grammar import limits
from movebook.interpreter.model.values import Die, Measure, Sieve, read_from
from movebook.interpreter.odds.weights import Budget, Spread

# Sieves and a measure; or the key of a test that `Pools.add_test` was given, and "test".
Read: TypeAlias = tuple[Any, Any]
Reading: TypeAlias = int | tuple[int, ...]
_Branches: TypeAlias = list[tuple[Reading, int]]
# The weight of each combination of readings.
_Joint: TypeAlias = dict[tuple[Any, ...], int]
_MOST_LISTED = 300
# The reads of the highest die alone and of the lowest, each with the way to go through the faces from worst to best.
_EXTREMES: dict[tuple[Read, ...], int] = {(((("highest", 1),), "sum"),): 1, (((("lowest", 1),), "sum"),): -1}


class Pools:
    """Works out each table of chances once, and charges the budget for it."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._tables: dict[tuple[Die, int, tuple[Read, ...], int | None], dict[Any, _Branches]] = {}
        self._totals: dict[tuple[Die, frozenset[int]], tuple[Die, int]] = {}
        # For throws with few results: each set of sorted faces with its weight, and what each read gives for each set.
        self._listed: dict[tuple[Die, int], dict[tuple[int, ...], int]] = {}
        self._columns: dict[tuple[Die, int, Read], list[Reading]] = {}

    def add_test(self, die: Die, amount: int, key: Hashable, test: Callable[[tuple[int, ...]], int]) -> bool:
        """Makes a test of the sorted faces into a read, if they are few enough to list."""
        if (die, amount, (key, "test")) not in self._columns:
            if comb(len(die.faces) + amount - 1, amount) > _MOST_LISTED:
                return False
            if (die, amount) not in self._listed:
                self._listed[die, amount] = _listed(_faces_of(die), amount)
            self._budget.spend(20 * len(self._listed[die, amount]))
            self._columns[die, amount, (key, "test")] = list(map(test, self._listed[die, amount]))
        return True

    def _from_list(self, die: Die, amount: int, reads: tuple[Read, ...]) -> _Joint:
        listed = self._listed[die, amount]
        for sieves, measure in reads:
            if (die, amount, (sieves, measure)) not in self._columns:
                self._columns[die, amount, (sieves, measure)] = _column(_faces_of(die), amount, sieves, measure)
        self._budget.spend(len(listed) * len(reads))
        joint: _Joint = {}
        rows = zip(*[self._columns[die, amount, read] for read in reads], strict=True)
        for values, weight in zip(rows, listed.values(), strict=True):
            joint[values] = joint.get(values, 0) + weight
        return joint

    def readings(self, die: Die, amount: int, reads: tuple[Read, ...], earlier: tuple[Reading, ...]) -> _Branches:
        """What the last read may give, each with its weight, when the others gave `earlier`."""
        # Once the best die is known, the throws that have another are not worked out: most are never read again.
        best: Any = earlier[0] if earlier and reads[:1] in _EXTREMES and (die, amount) not in self._listed else None
        table = self._tables.get((die, amount, reads, best))
        if table is None:
            joint = self._joint(die, amount, reads, best)
            table = self._tables[die, amount, reads, best] = {}
            for values, weight in joint.items():
                table.setdefault(values[:-1], []).append((values[-1], weight))
        return table[earlier]

    def _joint(self, die: Die, amount: int, reads: tuple[Read, ...], best: int | None) -> _Joint:
        takes_each_alone = all(starmap(_takes_each_die_alone, reads))
        if (die, amount) in self._listed and not takes_each_alone:
            return self._from_list(die, amount, reads)
        faces = _faces_of(die)
        self._budget.spend(len(faces) * len(reads))
        if reads in _EXTREMES:
            self._budget.spend(len(faces) * (amount // 100))
            return _extreme(faces[:: _EXTREMES[reads]], amount)
        if not takes_each_alone:
            return _by_face(faces, amount, reads, best, self._budget)
        one: _Joint = {}
        worths = zip(*[_worths(faces, *read) for read in reads], strict=True)
        for worth, (_, weight) in zip(worths, faces, strict=True):
            one[worth] = one.get(worth, 0) + weight
        return _by_die(one, amount, self._budget)

    def added_up(self, die: Die, again: frozenset[int]) -> tuple[Die, int]:
        """A die that is thrown again on some faces, as one whose faces are the totals.

        The second value is what its weights are out of. They fall short by the runs that were too long to follow.
        """
        if (die, again) not in self._totals:
            self._totals[die, again] = self._added_up(die, again)
        return self._totals[die, again]

    def _added_up(self, die: Die, again: frozenset[int]) -> tuple[Die, int]:
        sides = len(die.faces)
        counts = Counter(die.faces)
        finished: Counter[int] = Counter()
        going, total = Counter({0: 1}), 1
        for _ in range(limits.THROWS_AGAIN + 1):
            self._budget.spend(len(going) * len(counts) + len(finished))
            finished = Counter({worth: weight * sides for worth, weight in finished.items()})
            earlier, going, total = going, Counter(), total * sides
            for worth, weight in earlier.items():
                for face, count in counts.items():
                    (going if face in again else finished)[worth + face] += weight * count
            if going.total() * limits.ODDS_CUT_OFF < total:
                break
        return Die(die.name, tuple(finished), tuple(finished.values())), total


def _faces_of(die: Die) -> list[tuple[int, int]]:
    """Each face once, lowest first, with its weight."""
    if isinstance(die.faces, range):
        return [(face, 1) for face in die.faces]
    return sorted(zip(die.faces, die.weights, strict=True) if die.weights else Counter(die.faces).items())


def _listed(faces: list[tuple[int, int]], amount: int) -> dict[tuple[int, ...], int]:
    sides, all_orders = dict(faces), factorial(amount)
    found = {}
    for throw in combinations_with_replacement(sides, amount):
        weight, run, previous = all_orders, 0, None
        for face in throw:
            run, previous = run + 1 if face == previous else 1, face
            weight = weight // run * sides[face]
        found[throw] = weight
    return found


def _takes_each_die_alone(sieves: tuple[Sieve, ...], measure: Measure) -> bool:
    return measure in ("sum", "count") and all(how == "where" for how, _ in sieves)


def _worths(faces: list[tuple[int, int]], sieves: tuple[Any, ...], measure: Measure) -> list[int]:
    """What each face adds to a read that takes each die alone."""
    kept = {face for face, _ in faces}.intersection(*[which for _, which in sieves])
    return [(face if measure == "sum" else 1) if face in kept else 0 for face, _ in faces]


def _column(faces: list[tuple[int, int]], amount: int, sieves: tuple[Sieve, ...], measure: Measure) -> list[Reading]:
    """What a read gives for each throw, in the order of `_listed`."""
    if _takes_each_die_alone(sieves, measure):
        return list(map(sum, combinations_with_replacement(_worths(faces, sieves, measure), amount)))
    return [read_from(throw, sieves, measure) for throw in combinations_with_replacement(dict(faces), amount)]


def _extreme(faces: list[tuple[int, int]], amount: int) -> _Joint:
    """The best face, of these from worst to best: no die is better, less the ways in which all are worse."""
    found, sides, all_worse = [], 0, 0
    for face, weight in faces:
        sides += weight
        found.append(((face,), sides**amount - all_worse))
        all_worse = sides**amount
    return dict(reversed(found))


def _by_die(one: _Joint, amount: int, budget: Budget) -> _Joint:
    """`one` is what a single die adds to each read."""
    size = 1 + amount * sum(one.values()).bit_length() // 2000
    low, high = min(one), max(one)
    if amount > 2 and len(low) == 1 and high[0] - low[0] < 4 * len(one):
        budget.spend((high[0] - low[0]) * amount * (len(one) + 4) * size // 2)
        terms = _power({worth - low[0]: weight for (worth,), weight in one.items()}, amount)
        return {(low[0] * amount + step,): weight for step, weight in enumerate(terms) if weight}
    joint = one
    for _ in range(amount - 1):
        budget.spend(len(joint) * len(one) * size)
        earlier, joint = joint, {}
        for values, weight in earlier.items():
            for worth, ways in one.items():
                sums = tuple(map(int.__add__, values, worth))
                joint[sums] = joint.get(sums, 0) + weight * ways
    return joint


def _power(polynomial: dict[int, int], exponent: int) -> list[int]:
    """The coefficients of the result. Each follows from those before it, because q = p**n satisfies p q' = n p' q."""
    first = polynomial.pop(0)
    terms = [first**exponent]
    for k in range(1, max(polynomial, default=0) * exponent + 1):
        parts = [((exponent + 1) * j - k) * weight * terms[k - j] for j, weight in polynomial.items() if j <= k]
        terms.append(sum(parts) // (k * first))
    return terms


class _Plan(NamedTuple):
    """A read, for faces met in order. Each step is a set of faces to keep, or else `take` or `skip` with a counter.

    `rest` holds sieves that cannot be applied on the way, and so wait for the faces to be collected.
    """

    steps: tuple[frozenset[int] | str, ...]
    counters: tuple[int, ...]
    rest: tuple[Sieve, ...]
    gathers: Measure
    measure: Measure


def _plan(read: Read, amount: int, first: str) -> _Plan:
    sieves, measure = read
    steps: list[frozenset[int] | str] = []
    counters = []
    size: int | None = amount
    for place, (how, which) in enumerate(sieves):
        if isinstance(which, frozenset):
            steps.append(which)
            size = None
        elif how == first:
            steps.append("take")
            counters.append(which)
            size = size and min(size, which)
        elif size is not None:
            steps.append("skip")
            counters.append(max(size - which, 0))
            size = min(size, which)
        else:
            return _Plan(tuple(steps), tuple(counters), sieves[place:], "sorted", measure)
    return _Plan(tuple(steps), tuple(counters), (), measure, measure)


# A read part of the way through: its counters, or None once nothing can change it; and its value so far.
_Progress: TypeAlias = tuple[tuple[int, ...] | None, Any]


def _advanced(plan: _Plan, progress: _Progress, face: int, count: int, is_last: bool) -> _Progress:
    counters, value = progress
    if counters is None:
        return progress
    left: list[int] = []
    for step in plan.steps:
        if step == "take" or step == "skip":
            counter = counters[len(left)]
            used = count if count < counter else counter
            left.append(counter - used)
            if step == "take":
                count, is_last = used, is_last or used == counter
            else:
                count -= used
        elif face not in step:
            count = 0
    gain = (face,) * count if plan.gathers == "sorted" else count if plan.gathers == "count" else face * count
    return None if is_last else tuple(left), value + gain


def _last_face(plan: _Plan, faces: Sequence[tuple[int, int]]) -> int:
    """The last face that can change the read."""
    sets = [step for step in plan.steps if isinstance(step, frozenset)]
    return next((face for face, _ in reversed(faces) if all(face in kept for kept in sets)), faces[0][0])


def _by_face(
    faces: list[tuple[int, int]], amount: int, reads: tuple[Read, ...], best: int | None, budget: Budget
) -> _Joint:
    """With `best`, only the throws in which that is the first face met.

    `going` is keyed by the dice still unplaced and each read's progress. `later` weighs the faces still to come.
    """
    first = next((how for sieves, _ in reads for how, _ in sieves if how != "where"), "highest")
    faces = faces[::-1] if first == "highest" else faces
    faces = faces if best is None else list(dropwhile(lambda each: each[0] != best, faces))
    plans = [_plan(read, amount, first) for read in reads]
    last_faces = [_last_face(plan, faces) for plan in plans]
    skips = any("skip" in plan.steps for plan in plans)
    later = sum([weight for _, weight in faces])
    cost = (1 + len(reads)) * (1 + amount * later.bit_length() // 2000)
    # Collected faces cost memory as well as time.
    cost += 15 + amount // 4 if any(plan.gathers == "sorted" for plan in plans) else 0
    start: list[_Progress] = [(plan.counters, () if plan.gathers == "sorted" else 0) for plan in plans]
    going = {(amount, tuple(start)): 1}
    finished: _Joint = {}
    for face, sides in faces:
        if not going:
            break
        later -= sides
        earlier, going = going, {}
        for (dice, progress), weight in earlier.items():
            if dice == amount and best not in (None, face):
                continue
            ways = weight if later else weight * sides**dice
            unspent, previous = weight * (sides + later) ** dice, None
            for count in range(0 if later else dice, dice + 1):
                budget.spend(cost)
                parts = zip(plans, progress, last_faces, strict=True)
                onward = tuple([_advanced(p, at, face, count, face == end or count == dice) for p, at, end in parts])
                share = ways * later ** (dice - count)
                if any(counters is not None for counters, _ in onward):
                    going[dice - count, onward] = going.get((dice - count, onward), 0) + ways
                elif onward == previous and not skips:
                    # If one more die of this face changes nothing, nor will any number more.
                    finished[onward] += unspent
                    break
                else:
                    finished[onward] = finished.get(onward, 0) + share
                unspent, previous = unspent - share, onward
                ways = ways * sides * (dice - count) // (count + 1)
    joint: _Joint = {}
    for progress, weight in finished.items():
        values = tuple([_result(plan, value) for plan, (_, value) in zip(plans, progress, strict=True)])
        joint[values] = joint.get(values, 0) + weight
    return joint


def _result(plan: _Plan, value: Any) -> Any:
    return read_from(value, plan.rest, plan.measure) if plan.gathers == "sorted" else value


def orders(faces: tuple[int, ...], budget: Budget) -> Spread[tuple[int, ...]]:
    """Every order in which these faces can have been thrown. All are equally likely."""
    found: list[tuple[int, ...]] = [()]
    for face in faces:
        budget.spend(len(found) * len(faces))
        # Putting each face after those equal to it makes every order exactly once.
        found = [
            (*order[:place], face, *order[place:])
            for order in found
            for place in range(len(order) + 1)
            if face not in order[place:]
        ]
    return Spread(dict.fromkeys(found, 1), len(found))
