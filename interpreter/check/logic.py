"""Claims about numbers, joined by `and` and `or`, and a small search for a way to make them true.

The search is depth-first. It narrows each subject by all that must hold, then tries each side of one `or` in turn.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.numbers import Numbers

_MOST_STEPS = 3_000


@dataclass(slots=True)
class Within:
    """That the subject, which can be any of `domain`, is one of `numbers`."""

    subject: Hashable
    numbers: Numbers
    domain: Numbers


@dataclass(slots=True)
class Joined:
    needs_all: bool
    parts: "list[Claim]"


Claim: TypeAlias = Within | Joined | bool


def _joined(needs_all: bool, claims: Sequence[Claim]) -> Claim:
    parts: list[Claim] = []
    for claim in claims:
        if type(claim) is not bool:
            parts.append(claim)
        elif claim is not needs_all:
            return claim
    return Joined(needs_all, parts) if len(parts) > 1 else parts[0] if parts else needs_all


def all_of(*claims: Claim) -> Claim:
    return claims[0] if len(claims) == 1 else _joined(True, claims)


def any_of(*claims: Claim) -> Claim:
    return claims[0] if len(claims) == 1 else _joined(False, claims)


def negated(claim: Claim) -> Claim:
    if isinstance(claim, Within):
        return Within(claim.subject, ns.outside(claim.numbers), claim.domain)
    return Joined(not claim.needs_all, list(map(negated, claim.parts))) if isinstance(claim, Joined) else not claim


def ranges_tested(subject: Hashable, *claims: Claim) -> Iterator[Numbers]:
    for claim in claims:
        if isinstance(claim, Joined):
            yield from ranges_tested(subject, *claim.parts)
        elif isinstance(claim, Within) and claim.subject is subject:
            yield claim.numbers


def rules_out(way: Claim, claim: Claim) -> bool:
    """Whether `way` can hold, but never together with `claim`."""
    return can_hold(way, claim) is False and can_hold(way) is True


def can_hold(*claims: Claim) -> bool | None:
    """Whether they can all be true at once; None if finding out would take too long."""
    branches: list[tuple[list[Claim], dict[Hashable, Numbers]]] = [(list(claims), {})]
    steps = 0
    while branches:
        pending, left = branches.pop()
        choices: list[Joined] = []
        while pending:
            steps += 1
            claim = pending.pop()
            if isinstance(claim, Within):
                left[claim.subject] = ns.overlap(left.get(claim.subject, claim.domain), claim.numbers)
                if not left[claim.subject]:
                    break
            elif isinstance(claim, Joined):
                if claim.needs_all:
                    pending += claim.parts
                else:
                    choices.append(claim)
            elif not claim:
                break
        else:
            if not choices:
                return True
            first = choices.pop()
            steps += len(first.parts) * len(choices)
            if steps <= _MOST_STEPS:
                branches += [([*choices, part], dict(left)) for part in first.parts]
        if steps > _MOST_STEPS:
            return None
    return False
