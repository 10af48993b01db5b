"""Exact odds for a move played once, or again and again on the same sheets.

Each state of the sheets is explored once, however often the chain comes back to it. After that a play is arithmetic:
the weight on each state is shared among those that follow it. The ways to stop need not be followed play by play,
since they depend only on how much weight has passed through each state in all.
"""

from __future__ import annotations

from functools import partial
from math import lcm
from typing import NamedTuple

from movebook.interpreter.model.state import State
from movebook.interpreter.odds.analysis import Analysis
from movebook.interpreter.odds.explore import Explorer
from movebook.interpreter.odds.shortcuts import OddsMachine
from movebook.interpreter.odds.trial import Played, Tally, Trial
from movebook.interpreter.odds.weights import Budget, Halt, Spread


class _Links(NamedTuple):
    """What one play does from a state. `onward` merges the ways that go on, by the number of the next state."""

    ways: Spread[Played | Halt]
    onward: list[tuple[int, int]]


def enumerate_ways(trial: Trial, explorer: Explorer, analysis: Analysis, budget: Budget) -> Tally:
    """Raises Needed if it comes to read a detail that it has left out."""
    machine = OddsMachine(trial.program, trial.start, explorer, analysis, trial.watcher.omissions)

    def ways_from(state: State) -> Spread[Played | Halt]:
        machine.steps = 0
        return explorer.explore(machine, partial(_play, trial, machine, explorer, state))

    if trial.repeat == 1:
        return _tally_of_one_play(trial, ways_from(trial.start))
    states, numbers = [trial.start], {trial.start: 0}
    links: dict[int, _Links] = {}

    def links_from(state: State) -> _Links:
        ways, onward = ways_from(state), dict[int, int]()
        for way, weight in ways.weights.items():
            if isinstance(way, Played) and not way.is_met:
                number = numbers.setdefault(way.state, len(states))
                if number == len(states):
                    states.append(way.state)
                onward[number] = onward.get(number, 0) + weight
        return _Links(ways, list(onward.items()))

    # Weights out of `total`: on each state now, and on each state at all earlier plays together.
    going, passed, total = {0: 1}, dict[int, int](), 1
    for left in reversed(range(trial.repeat)):
        links.update({number: links_from(states[number]) for number in going if number not in links})
        scale = lcm(*[links[number].ways.total for number in going])
        if not left or not going:
            break
        # Long numbers cost more to multiply.
        size = 1 + total.bit_length() // 1500
        budget.spend((len(passed) + sum([len(links[number].onward) for number in going])) * size // 4)
        earlier, going, total = going, {}, total * scale
        for number, weight in earlier.items():
            passed[number] = passed.get(number, 0) + weight
            weight *= scale // links[number].ways.total
            for after, share in links[number].onward:
                going[after] = going.get(after, 0) + weight * share
        passed = {number: weight * scale for number, weight in passed.items()}

    scale = lcm(*[each.ways.total for each in links.values()])
    tally = Tally(total * scale, len(trial.watcher.values(trial.start)))
    ends: dict[State, int] = {}
    for number, (ways, _) in links.items():
        last = going.get(number, 0) * (scale // ways.total)
        every = last + passed.get(number, 0) * (scale // ways.total)
        budget.spend(len(ways.weights) * (1 + total.bit_length() // 1500))
        for way, share in ways.weights.items():
            tally.plays += every * share if way is not Halt.REFUSED else 0
            # A way that goes on ends the chain only in the last play. Any other ends it wherever it is met.
            if weight := (last if isinstance(way, Played) and not way.is_met else every) * share:
                tally.add_ending(way, weight)
                if tally.columns and way is not Halt.UNRESOLVED:
                    state = way.state if isinstance(way, Played) else states[number]
                    ends[state] = ends.get(state, 0) + weight
    for state, weight in ends.items():
        tally.add_values(trial.watcher.values(state), weight)
    return tally


def _play(trial: Trial, machine: OddsMachine, explorer: Explorer, state: State) -> Played | Spread[Played | Halt]:
    machine.last_results = []
    played = trial.play(machine, explorer, state)
    if not (results := machine.last_results):
        return played
    endings = {
        each if isinstance(each, Halt) else Played(played.state, each, False): weight for each, weight in results
    }
    return Spread(endings, sum(endings.values()))


def _tally_of_one_play(trial: Trial, ways: Spread[Played | Halt]) -> Tally:
    tally = Tally(ways.total, len(trial.watcher.values(trial.start)))
    ends: dict[State, int] = {}
    for way, weight in ways.weights.items():
        tally.add_ending(way, weight)
        if tally.columns and way is not Halt.UNRESOLVED:
            state = way.state if isinstance(way, Played) else trial.start
            ends[state] = ends.get(state, 0) + weight
    tally.plays = ways.total - tally.halts[Halt.REFUSED]
    for state, weight in ends.items():
        tally.add_values(trial.watcher.values(state), weight)
    return tally
