"""Lets odds merge between the rolls of a block, as they do between the passes of a loop."""

from movebook.grammar.nodes import walk
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.state import State
from movebook.interpreter.run.machine import Frame, Machine
from movebook.interpreter.run.supplier import Supplier

# With fewer stages, merging costs more than it saves.
_FEWEST_STAGES = 3


class StagedMachine(Machine):
    """Runs a block that throws dice several times as a loop over its stages, each of which opens with a throw."""

    def __init__(self, program: Program, state: State, supplier: Supplier) -> None:
        super().__init__(program, state, supplier)
        self._stages: dict[int, tuple[c.Block, list[c.Block]]] = {}

    def execute(self, block: c.Block, frame: Frame) -> None:
        if len(block) < _FEWEST_STAGES:
            return Machine.execute(self, block, frame)
        if id(block) not in self._stages:
            # Keeping the block keeps its id from being used again.
            self._stages[id(block)] = block, self._split(block)
        stages = self._stages[id(block)][1]
        if len(stages) < _FEWEST_STAGES:
            return Machine.execute(self, block, frame)

        def one_pass(number: int) -> bool:
            Machine.execute(self, stages[number], frame)
            return number + 1 < len(stages)

        return self.supplier.fold(self, one_pass)

    def _split(self, block: c.Block) -> list[c.Block]:
        starts = [place for place, statement in enumerate(block) if any(map(self._throws, walk(statement)))]
        return [block[start:end] for start, end in zip([0, *starts[1:]], [*starts[1:], len(block)], strict=True)]

    def _throws(self, node: object) -> bool:
        if type(node) is c.Call:
            return "throws" in self.units[node.unit].effects
        return type(node) in (c.Throw, c.Roll, c.Play)
