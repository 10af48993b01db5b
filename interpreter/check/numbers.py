"""Sets of whole numbers, as sorted stretches that may be open at either end, and arithmetic on them.

Every operation is exact while its sets are small, and otherwise gives a wider set, never a narrower one.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from math import inf
from operator import add
from typing import TypeAlias

from movebook.grammar import limits
from movebook.grammar.basics import range_text
from movebook.grammar.names import listed
from movebook.interpreter.model.code import Selector
from movebook.interpreter.model.program import Band

Numbers: TypeAlias = tuple[tuple[float, float], ...]

NOTHING: Numbers = ()
EVERYTHING: Numbers = ((-inf, inf),)
COUNTS: Numbers = ((0, inf),)
ZERO: Numbers = ((0, 0),)
ONE: Numbers = ((1, 1),)
# For each comparison, the values of `left - right` at which it holds.
COMPARISONS: dict[str, Numbers] = {"is": ZERO, "<": ((-inf, -1),), "<=": ((-inf, 0),), ">": ((1, inf),), ">=": COUNTS}
_MOST_PAIRS = 2_500
_MOST_EXACT_DICE = 30
_MOST_NAMED = 8


def between(low: float | None, high: float | None) -> Numbers:
    low, high = -inf if low is None else low, inf if high is None else high
    return ((low, high),) if low <= high else NOTHING


def range_of(*bands: Band | Selector) -> Numbers:
    if len(bands) == 1:
        return between(bands[0].low, bands[0].high)
    return _merged([stretch for band in bands for stretch in between(band.low, band.high)])


def is_plain(band: Band) -> bool:
    """Whether its range alone says when a roll is in it."""
    return not (band.condition or band.wins)


def counted_as(bands: dict[str, Band]) -> Numbers:
    """The ranges that a roll may be put in by a band that wins, whatever its total."""
    return range_of(*[bands[band.beside] for band in bands.values() if band.beside])


def exactly(*numbers: float) -> Numbers:
    return _merged(zip(numbers, numbers, strict=True))


def _merged(stretches: Iterable[tuple[float, float]]) -> Numbers:
    result: list[tuple[float, float]] = []
    for low, high in sorted(stretches):
        if not result or low > result[-1][1] + 1:
            result.append((low, high))
        elif high > result[-1][1]:
            result[-1] = (result[-1][0], high)
    return tuple(result)


def union(*sets: Numbers) -> Numbers:
    return sets[0] if len(sets) == 1 else _merged(chain(*sets))


def overlap(first: Numbers, second: Numbers) -> Numbers:
    if len(first) == 1 == len(second):
        ((a, b),), ((c, d),) = first, second
        return ((c if c > a else a, d if d < b else b),) if a <= d and c <= b else NOTHING
    shared, i, j = [], 0, 0
    while i < len(first) and j < len(second):
        (a, b), (c, d) = first[i], second[j]
        if a <= d and c <= b:
            shared.append((max(a, c), min(b, d)))
        i, j = i + (b <= d), j + (d <= b)
    return tuple(shared)


def outside(numbers: Numbers) -> Numbers:
    ends = pairwise([(-inf, -inf), *numbers, (inf, inf)])
    return tuple([(above + 1, below - 1) for (_, above), (below, _) in ends if above != inf and below != -inf])


def without(numbers: Numbers, others: Numbers) -> Numbers:
    return overlap(numbers, outside(others))


def hull(numbers: Numbers) -> Numbers:
    return numbers and ((numbers[0][0], numbers[-1][1]),)


def size(numbers: Numbers) -> float:
    return sum(high - low + 1 for low, high in numbers)


def members(numbers: Numbers) -> Iterator[int]:
    for low, high in numbers:
        yield from range(int(low), int(high) + 1)


def cut(numbers: Numbers, by: Iterable[Numbers]) -> Iterator[Numbers]:
    """The pieces of a set within which each of the others is all in or all out."""
    starts = sorted({-inf, inf, *(end for each in by for low, high in each for end in (low, high + 1))})
    return (piece for low, after in pairwise(starts) if (piece := overlap(numbers, ((low, after - 1),))))


def _by_ends(first: Numbers, second: Numbers, combine: Callable[[float, float], float]) -> Numbers:
    """For an operation that never falls when either side rises."""
    if len(first) == 1 == len(second):
        return (_in_bounds(combine(first[0][0], second[0][0]), combine(first[0][1], second[0][1])),)
    if not (first and second):
        return NOTHING
    if len(first) * len(second) > _MOST_PAIRS:
        first, second = hull(first), hull(second)
    return _merged(_in_bounds(combine(a, c), combine(b, d)) for a, b in first for c, d in second)


def _in_bounds(low: float, high: float) -> tuple[float, float]:
    """No move can work with a number past the limit, so such an end is as good as open."""
    most = limits.NUMBER_SIZE
    if low >= -most and high <= most:
        return low, high
    return -inf if low < -most else min(low, most), inf if high > most else max(high, -most)


def plus(first: Numbers, second: Numbers) -> Numbers:
    return _by_ends(first, second, add)


def minus(first: Numbers, second: Numbers) -> Numbers:
    return plus(first, tuple([(-high, -low) for low, high in reversed(second)]))


def compared(first: Numbers, operator: str, second: Numbers) -> bool | None:
    """Whether a comparison holds, if that is the same for every pair of their numbers."""
    difference = minus(first, second)
    holding = overlap(difference, COMPARISONS[operator])
    return bool(holding) if difference and holding in (difference, NOTHING) else None


def larger(first: Numbers, second: Numbers) -> Numbers:
    return _by_ends(first, second, max)


def smaller(first: Numbers, second: Numbers) -> Numbers:
    return _by_ends(first, second, min)


def times(first: Numbers, second: Numbers) -> Numbers:
    if not first or not second:
        return NOTHING
    if size(first) * size(second) <= _MOST_PAIRS:
        return _merged(_in_bounds(a * b, a * b) for a in members(first) for b in members(second))
    corners = [a * b if a and b else 0 for a in hull(first)[0] for b in hull(second)[0]]
    return (_in_bounds(min(corners), max(corners)),)


def divided(first: Numbers, second: Numbers) -> Numbers:
    second = without(second, ZERO)
    if not first or not second:
        return NOTHING
    if size(first) * size(second) <= _MOST_PAIRS:
        return exactly(*(a // b for a in members(first) for b in members(second)))
    divisors = [max(-limits.NUMBER_SIZE, min(end, limits.NUMBER_SIZE)) for stretch in second for end in stretch]
    corners = [a * b if abs(a) == inf else a // b for a in hull(first)[0] for b in divisors]
    return between(min(corners), max(corners))


def sums(faces: Numbers, counts: Numbers) -> Numbers:
    """What any of these counts of dice can add up to, each showing one of these faces."""
    few = overlap(counts, between(0, _MOST_EXACT_DICE))
    many = overlap(counts, between(_MOST_EXACT_DICE + 1, None))
    found = [hull(times(hull(faces), hull(many)))]
    total, thrown = ZERO, 0
    for count in members(few):
        for _ in range(count - thrown):
            total = plus(total, faces)
        thrown = count
        found.append(total)
    return union(*found)


def spelled(numbers: Numbers, last: str = "or") -> str:
    """As a rulebook would say it: `2-4, 10 or 13 and up`."""
    parts = [_stretch_text(low, high) for low, high in numbers[:_MOST_NAMED]]
    return listed(parts + ["others"] * (len(numbers) > _MOST_NAMED), last)


def _stretch_text(low: float, high: float) -> str:
    if low == -inf:
        return "any number" if high == inf else f"{high} and below"
    if high == inf:
        return f"{low} and up"
    return str(low) if low == high else f"{low}-{high}" if low >= 0 else f"{low} to {high}"


def as_code(numbers: Numbers) -> str:
    """Its lowest stretch as a rule file would write it: `7-9`, `10+` or `6-`."""
    return range_text(*(None if abs(end) == inf else int(end) for end in numbers[0]))
