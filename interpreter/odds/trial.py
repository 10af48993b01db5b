"""One row of a question: a move, the sheets that it starts from, and what is wanted of it."""

from collections.abc import Sequence
from typing import NamedTuple

from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import Outcome, Ref
from movebook.interpreter.odds.policy import Policy
from movebook.interpreter.odds.until import Until
from movebook.interpreter.odds.watch import Shown, Watcher
from movebook.interpreter.odds.weights import Halt
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.statements import play


class Played(NamedTuple):
    """`is_met` says that the chain's condition now holds."""

    state: State
    roll: Outcome | None
    is_met: bool


class Tally:
    """How a row's plays ended, as weights out of `total`. `plays` is the weighted sum of how many were made."""

    def __init__(self, total: int, columns: int) -> None:
        self.total = total
        self.rolls: dict[Outcome | None, int] = {}
        self.columns: list[dict[Shown, int]] = [{} for _ in range(columns)]
        self.halts = dict.fromkeys(Halt, 0)
        self.met = self.plays = 0

    def add_ending(self, ending: Played | Halt, weight: int) -> None:
        if isinstance(ending, Halt):
            self.halts[ending] += weight
        else:
            self.rolls[ending.roll] = self.rolls.get(ending.roll, 0) + weight
            self.met += weight if ending.is_met else 0

    def add_values(self, values: Sequence[Shown], weight: int) -> None:
        for column, value in zip(self.columns, values, strict=True):
            column[value] = column.get(value, 0) + weight


class Trial(NamedTuple):
    program: Program
    move: Unit
    actor: Ref
    start: State
    watcher: Watcher
    repeat: int
    until: Until | None

    def play(self, machine: Machine, policy: Policy, state: State) -> Played:
        policy.begin()
        machine.world.restore((state, (), ()))
        move = play(machine, self.move, self.actor, self.move.span)
        after = machine.world.state()
        return Played(after, move.outcome, self.until is not None and self.watcher.holds(self.until, after, move))

    def is_met_already(self) -> bool:
        return self.until is not None and not self.until.reads_move and self.watcher.holds(self.until, self.start)
