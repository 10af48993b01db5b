"""What is known of some dice or a list of numbers. A plain number is a pool of one."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.numbers import Numbers
from movebook.interpreter.model.values import Die

_EXACT_THROWS_AGAIN = 4
_MOST_THROWS = 130


class Pool(NamedTuple):
    """`shown` holds the very faces, lowest first, where they are known."""

    sum: Numbers
    faces: Numbers
    amount: Numbers
    shown: tuple[int, ...] | None = None


UNKNOWN = Pool(ns.EVERYTHING, ns.EVERYTHING, ns.COUNTS)
IMPOSSIBLE = Pool(ns.NOTHING, ns.NOTHING, ns.NOTHING)


def single(numbers: Numbers) -> Pool:
    # Most expressions come through here, and a named tuple's own constructor is slow.
    return tuple.__new__(Pool, (numbers, numbers, ns.ONE, None))


def showing(faces: Iterable[int]) -> Pool:
    shown = tuple(sorted(faces))
    return Pool(ns.exactly(sum(shown)), ns.exactly(*shown), ns.exactly(len(shown)), shown)


@lru_cache(maxsize=256)
def thrown(faces: Numbers, count: Numbers) -> Pool:
    return Pool(ns.sums(faces, count), faces, count)


def either(*pools: Pool) -> Pool:
    if len(pools) == 1:
        return pools[0]
    sums, faces, amounts, _ = zip(IMPOSSIBLE, *pools, strict=True)
    return Pool(ns.union(*sums), ns.union(*faces), ns.union(*amounts))


def joined(pools: list[Pool]) -> Pool:
    if all(pool.shown is not None for pool in pools):
        return showing(face for pool in pools for face in pool.shown or ())
    return Pool(
        reduce(ns.plus, (pool.sum for pool in pools)),
        ns.union(*(pool.faces for pool in pools)),
        reduce(ns.plus, (pool.amount for pool in pools)),
    )


def few(pool: Pool, how: str, amount: Numbers) -> Pool:
    """The highest or lowest few."""
    amount = ns.larger(amount, ns.ZERO)
    if pool.shown is not None and ns.size(amount) == 1:
        return showing(sorted(pool.shown, reverse=how == "highest")[: int(amount[0][0])])
    return thrown(pool.faces, ns.smaller(pool.amount, amount))


def dropping(pool: Pool, how: str, amount: Numbers) -> Pool:
    """All but the highest or lowest few."""
    left = ns.minus(pool.amount, ns.larger(amount, ns.ZERO))
    return few(pool, "lowest" if how == "highest" else "highest", left)


def most_alike(pool: Pool) -> Numbers:
    if pool.shown is not None:
        return ns.exactly(max(Counter(pool.shown).values(), default=0))
    return pool.amount and ns.between(min(pool.amount[0][0], 1), pool.amount[-1][1])


@lru_cache(maxsize=256)
def faces_of(die: Die, again: frozenset[int]) -> Numbers:
    """What one die can be worth, with all that is added when it is thrown again."""
    faces = ns.between(die.faces.start, die.faces.stop - 1) if isinstance(die.faces, range) else ns.exactly(*die.faces)
    onward = ns.exactly(*again)
    last = ns.without(faces, onward)
    if not again:
        return last
    if min(again) <= 0:
        return ns.EVERYTHING
    found = [last]
    for _ in range(_EXACT_THROWS_AGAIN):
        found.append(ns.plus(found[-1], onward))
    return ns.union(*found, ns.plus(found[-1], ns.between(min(again), None)))


def possible_throws(faces: Numbers, amount: int) -> list[Pool]:
    """Every way for these dice to land, or none if there are too many to try."""
    size = ns.size(faces)
    if 0 < amount < _MOST_THROWS and 0 < size < _MOST_THROWS and comb(int(size) + amount - 1, amount) <= _MOST_THROWS:
        return [showing(way) for way in combinations_with_replacement(ns.members(faces), amount)]
    return []
