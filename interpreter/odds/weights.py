"""Chances as whole-number weights, and the allowance of work for finding them."""

from collections.abc import Hashable, Iterable
from enum import Enum
from math import gcd, lcm
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from movebook.grammar import limits
from movebook.grammar.diagnostic import Advice, fault

_Result = TypeVar("_Result", bound=Hashable)
# That of a result paired with its weight.
WEIGHT = itemgetter(1)


class Halt(Enum):
    """The ways that a move can fail to finish."""

    REFUSED = "refused"
    UNRESOLVED = "unresolved"


class Spread(NamedTuple, Generic[_Result]):
    """Each result has its weight out of `total`."""

    weights: dict[_Result, int]
    total: int


def gathered(parts: Iterable[tuple[_Result, int, int]]) -> Spread[_Result]:
    """Adds up chances, each given as a result, a weight and what the weight is out of."""
    by_total: dict[int, dict[_Result, int]] = {}
    for result, weight, out_of in parts:
        group = by_total.get(out_of)
        if group is None:
            group = by_total[out_of] = {}
        group[result] = group.get(result, 0) + weight
    total = lcm(*by_total)
    weights = by_total.pop(total, {})
    for out_of, group in by_total.items():
        scale = total // out_of
        for result, weight in group.items():
            weights[result] = weights.get(result, 0) + weight * scale
    common = gcd(total, *weights.values())
    if common == 1:
        return Spread(weights, total)
    return Spread({result: weight // common for result, weight in weights.items()}, total // common)


class Budget:
    """Work is counted, not timed, so that a question gets the same answer on every machine.

    One unit is about a microsecond. Each row of a sweep may take `allowance`, and all of them a few times that.
    """

    def __init__(self, allowance: int = limits.ODDS_WORK) -> None:
        self._allowance = self._left = allowance
        self._reserve = allowance * limits.ODDS_SPARE_ROWS

    def start_row(self) -> None:
        refill = min(self._allowance - self._left, self._reserve)
        self._left += refill
        self._reserve -= refill

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            message = "There are too many ways for this to go to work out its exact odds."
            raise fault("too-large", message, help=Advice("Sampling can estimate them.", "simulate"))
