"""The machine for exact odds. It runs the same code as any other, but merges ways early and repeats little.

- A block that throws dice several times runs as a loop over its stages, each of which opens with a throw.
  A move's lines before its dice are a stage too, and so are those after a roll that can fall in many ways.
- A played move is explored once for each state of the sheets that it starts from.
- So is a table that rolls on itself.
- The orders of dice are one way, in a loop that only counts.
- Details that nothing reads are left out, by omitting.py. Rolls have shortcuts of their own, in roll_shortcuts.py.
- If only the result is wanted, play stops once that is settled. If no sheet is shown and nothing can refuse, it goes
  on in case of questions and faults, but stops where a move or a table comes back to itself.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from movebook.grammar.diagnostic import Span
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import Outcome, Ref
from movebook.interpreter.odds.analysis import FEWEST_STAGES, Analysis, Stage, Table
from movebook.interpreter.odds.explore import Explorer, throws_in
from movebook.interpreter.odds.omitting import omit_change, omit_name
from movebook.interpreter.odds.roll_shortcuts import RollShortcuts
from movebook.interpreter.run.hooks import Omissions, Shortcuts
from movebook.interpreter.run.machine import Cancelling, Frame, Leaving, Machine, Passed
from movebook.interpreter.run.outcomes import matches
from movebook.interpreter.run.statements import play


class _Settled(Leaving):
    """Ends the outermost move, since nothing that is shown can change any more."""


class OddsMachine(RollShortcuts, Shortcuts):
    def __init__(
        self, program: Program, state: State, explorer: Explorer, analysis: Analysis, omissions: Omissions
    ) -> None:
        super().__init__(program, state, explorer, analysis, omissions)
        self.shortcuts = self
        self._sorts_that_matter = ("rule", "move") if analysis.has_rules_during else ("rule",)
        # Whether the outermost move is in its own lines, and not in the rules around them.
        self._is_in_body = False

    def execute(self, block: c.Block, frame: Frame) -> None:
        unit = frame.unit
        if unit and block is unit.body and self.shortcuts:
            if frame is self.frames[0]:
                return self._run_outermost(unit, frame)
            if unit.sort == "move":
                return self._in_stages(block, frame, self._analysis.stages_of_move(block))
            if unit.is_table and self._can_set_apart(frame):
                return self._roll_on_itself(unit, frame)
        if len(block) < FEWEST_STAGES or not (self.shortcuts and (stages := self._analysis.stages(block))):
            return Machine.execute(self, block, frame)
        return self._in_stages(block, frame, stages)

    def _run_outermost(self, move: Unit, frame: Frame) -> None:
        self._is_in_body = True
        try:
            block, stages = move.body, self._analysis.stages_of_move
            if parts := self._analysis.settled_parts(move):
                self._in_stages(parts[0], frame, stages(parts[0]))
                if frame.move.outcome is not None:
                    raise Cancelling
                block = parts[1]
            self._in_stages(block, frame, stages(block))
        except _Settled:
            raise Cancelling from None
        finally:
            self._is_in_body = False

    def _has_its_result(self) -> bool:
        return self._is_in_body and self.frames[0].move.outcome is not None

    def _stop_if_settled(self) -> None:
        if self._has_its_result() and self._analysis.can_stop_early:
            raise _Settled

    def _in_stages(self, block: c.Block, frame: Frame, stages: list[Stage]) -> None:
        if not stages:
            return Machine.execute(self, block, frame)
        if len(stages) == 1:
            return self._run_stage(stages[0], frame)

        def one_pass(number: int) -> bool:
            self._run_stage(stages[number], frame)
            return number + 1 < len(stages)

        return self._explorer.fold(self, one_pass, will_fork=True)

    def _run_stage(self, stage: Stage, frame: Frame) -> None:
        for piece in stage:
            if isinstance(piece, Table):
                self._run_table(piece, frame)
            else:
                Machine.execute(self, piece, frame)

    def _run_table(self, table: Table, frame: Frame) -> None:
        """A block may change the roll, and so lead on to a later one."""
        done = -1
        while (roll := frame.latest_roll()) and (place := table.rows.place_for(roll)) is not None:
            if not matches(self, table.blocks[place].reader, roll) or place <= done:
                return
            Machine.execute(self, (table.blocks[place],), frame)
            done = place

    def stands_in_for(self, node: c.Let | c.Change, frame: Frame) -> bool:
        if isinstance(node, c.Change):
            return omit_change(self, self._analysis, self._omissions, node, frame)
        return id(node) in self._analysis.spare_lets and omit_name(self, self._analysis, self._omissions, node, frame)

    def _can_set_apart(self, table: Frame) -> bool:
        """Whether a table is rolling on itself, and can reach no dice or roll that its move does not hold."""
        outer, move = self.frames[:-1], table.move
        if table.unit is move.unit or self.caught is not None or not any(each.unit is table.unit for each in outer):
            return False
        held = [*table.names.values(), *move.frame.names.values(), *move.values.values(), *move.passed.values()]
        return not (any(each.unit and each.unit.scoring for each in outer) or any(True for _ in throws_in(held)))

    def _roll_on_itself(self, unit: Unit, table: Frame) -> None:
        self._stop_if_settled()
        explorer, frames = self._explorer, self.frames

        def on_its_own(action: Callable[[], Any]) -> Any:
            """The frames between the move and the table are out of its reach, and would make every depth differ."""
            self.frames = [table.move.frame, table]
            try:
                return action()
            finally:
                self.frames = frames

        def go_to(place: tuple[Any, ...]) -> None:
            on_its_own(lambda: self.restore(place[0]))
            explorer.used, explorer.picks = place[1:3]

        def work() -> tuple[Any, ...]:
            go_to(start)
            leaving = None
            try:
                self._in_stages(unit.body, table, self._analysis.stages(unit.body))
            except Leaving as left:
                leaving = type(left), left.value
            table.names, table.rolls = {}, [None]
            return on_its_own(self.snapshot), explorer.used, explorer.picks, leaving

        start = on_its_own(self.snapshot), explorer.used, explorer.picks
        rolled_with = next((roll.names for each in frames[::-1] for roll in each.rolls[::-1] if roll), None)
        end = explorer.cached_fork(self, (unit.id, table.you, start, self._around(), rolled_with), work, True)
        go_to(end)
        self.effects_made += 1
        if end[3]:
            raise end[3][0](end[3][1])

    def _around(self) -> Hashable:
        """What a result can depend on besides the sheets: the rules that are running, and the moves that led here."""
        open_units = [frame.unit for frame in self.frames if frame.unit]
        running = frozenset([(each.sort, each.key) for each in open_units if each.sort in self._sorts_that_matter])
        return running, id(self.frames[-1].move.unit), self.audience, self._has_its_result()

    def played(self, unit: Unit, actor: Ref, span: Span, passed: Passed, is_read: bool) -> Outcome | None:
        if self.caught is not None or any(True for _ in throws_in(list(passed.values()))):
            return play(self, unit, actor, span, passed).outcome
        if plays_itself := any(each.unit is unit for each in self.frames):
            self._stop_if_settled()
        explorer, sheets = self._explorer, self.world.snapshot()
        answers = explorer.used, explorer.picks

        def work() -> tuple[Any, ...] | None:
            self.world.restore(sheets)
            explorer.used, explorer.picks = answers
            try:
                outcome = play(self, unit, actor, span, dict(passed)).outcome
            except _Settled:
                return None
            return self.world.snapshot(), explorer.used, explorer.picks, outcome if is_read else None

        key = (unit.id, actor, frozenset(passed.items()), sheets, answers, self._around(), is_read)
        if (end := explorer.cached_fork(self, key, work, plays_itself)) is None:
            self.world.restore(sheets)
            raise _Settled
        after, explorer.used, explorer.picks, outcome = end
        self.world.restore(after)
        self.effects_made += 1
        return outcome  # type: ignore[no-any-return]

    def ignores_order(self, loop: c.ForEach) -> bool:
        return self._analysis.ignores_order(loop)
