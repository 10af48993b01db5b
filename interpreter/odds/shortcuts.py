"""The machine for exact odds. It runs the same code as any other, but merges ways early and repeats little.

- A block that throws dice several times runs as a loop over its stages, each of which opens with a throw.
- A played move is explored once for each state of the sheets that it starts from.
- A roll that depends only on its arguments is explored once for each list of them.
- A band's condition on a few dice is one read of them, however many it is written as.
"""

from collections.abc import Iterator
from typing import Any

from movebook.grammar.diagnostic import Span
from movebook.grammar.nodes import walk
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import Dice, Outcome, Ref, Value, View, sift
from movebook.interpreter.odds.explore import Explorer, throws_in
from movebook.interpreter.run.machine import Frame, Machine, Passed, Shortcuts
from movebook.interpreter.run.rolls import make_roll
from movebook.interpreter.run.statements import play

# With fewer stages, merging costs more than it saves.
_FEWEST_STAGES = 3
# Code made only of these reads nothing but its own frame, and changes nothing else.
_SELF_CONTAINED = (
    c.Const, c.Local, c.Throw, c.Once, c.Terms, c.Term, c.Operation, c.Convert, c.Conditional, c.Where,
    c.Let, c.If, c.Branch, c.InBand, c.LatestRoll,
)  # fmt: skip
_BLIND_TO_ORDER = {"+", "-", "*", "<", "<=", ">", ">=", "is", "in", "not", "and", "or", "list", "count"}
_BLIND_TO_ORDER |= {"highest", "lowest", "highest few", "lowest few"}


class Shapes:
    """What can be told from the code alone. Code is known by its id; `kept` stops a block's from being used again."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.stages: dict[int, list[c.Block]] = {}
        self.kept: list[c.Block] = []
        self.lone_rolls: dict[int, bool] = {}
        self.tested_slots: dict[int, str | None] = {}

    def split(self, block: c.Block) -> list[c.Block]:
        starts = [place for place, statement in enumerate(block) if any(map(self._throws, _code(statement)))]
        if len(starts) < _FEWEST_STAGES:
            return []
        return [block[start:end] for start, end in zip([0, *starts[1:]], [*starts[1:], len(block)], strict=True)]

    def _throws(self, node: Any) -> bool:
        if type(node) is c.Call:
            return "throws" in self._program.units[node.unit].effects
        return type(node) in (c.Throw, c.Roll, c.Play)

    def stands_alone(self, roll: Unit) -> bool:
        """Whether its result follows from its names alone, and nothing looks at those names afterwards."""
        assert roll.scoring
        conditions = tuple(band.condition for band in roll.scoring.bands.values())
        for node in _code((roll.body, roll.scoring.judge, conditions)):
            if not isinstance(node, _SELF_CONTAINED) or (type(node) is c.Operation and node.name == "this move"):
                return False
        for node in _code(tuple(self._program.units[rule].body for rule in roll.after)):
            if (type(node) is c.Local and node.home == "host") or (
                type(node) is c.Change and type(node.target) is c.Total
            ):
                return False
        return not any(type(node) is c.Local for node in _code(roll.scoring.ons))


def _code(tree: object) -> Iterator[Any]:
    return (node for node in walk(tree) if type(node).__module__ == c.__name__)


def _tested_slot(condition: c.Expression) -> str | None:
    """The one name that a condition reads, if it reads it several times, and reads nothing else."""
    slots = []
    for node in _code(condition):
        if type(node) is c.Local and node.slot != "it":
            slots.append(node.slot)
        elif type(node) is c.Operation and node.name not in _BLIND_TO_ORDER:
            return None
        elif not isinstance(node, c.Const | c.Local | c.Operation | c.Where | c.Convert):
            return None
        elif (type(node) is c.Convert and node.to != "number") or (type(node) is c.Where and not node.by_face):
            return None
        elif type(node) is c.Operation and node.name in ("is", "in", "list") and _holds_a_list(node):
            return None
    return slots[0] if len(slots) > 1 and len(set(slots)) == 1 else None


def _holds_a_list(node: c.Operation) -> bool:
    """Lists of faces are equal only in the same order."""
    operands = node.operands[:1] if node.name == "in" else node.operands
    return any(
        type(each) is c.Where
        or (type(each) is c.Local and each.slot != "it")
        or (type(each) is c.Operation and each.name.endswith("few"))
        for each in operands
    )


class OddsMachine(Machine, Shortcuts):
    def __init__(self, program: Program, state: State, explorer: Explorer, shapes: Shapes) -> None:
        super().__init__(program, state, explorer)
        self.shortcuts = self
        self._explorer = explorer
        self._shapes = shapes

    def execute(self, block: c.Block, frame: Frame) -> None:
        if len(block) < _FEWEST_STAGES:
            return Machine.execute(self, block, frame)
        stages = self._shapes.stages.get(id(block))
        if stages is None:
            stages = self._shapes.split(block)
            self._shapes.stages[id(block)] = stages
            self._shapes.kept.append(block)
        if not stages:
            return Machine.execute(self, block, frame)

        def one_pass(number: int) -> bool:
            Machine.execute(self, stages[number], frame)
            return number + 1 < len(stages)

        return self._explorer.fold(self, one_pass)

    def played(self, unit: Unit, actor: Ref, span: Span, passed: Passed, is_read: bool) -> Outcome | None:
        if any(True for _ in throws_in(list(passed.values()))):
            return play(self, unit, actor, span, passed).outcome
        explorer, sheets = self._explorer, self.world.snapshot()
        answers = explorer.used, explorer.picks

        def work() -> tuple[Any, ...]:
            self.world.restore(sheets)
            explorer.used, explorer.picks = answers
            outcome = play(self, unit, actor, span, dict(passed)).outcome
            return self.world.snapshot(), explorer.used, explorer.picks, outcome if is_read else None

        # Rules look at which of them are running, and at the move that is playing this one.
        open_units = [frame.unit for frame in self.frames if frame.unit]
        around = frozenset([each.key for each in open_units if each.sort == "rule"]), id(self.frames[-1].move.unit)
        key = (unit.id, actor, frozenset(passed.items()), sheets, answers, around, self.audience, is_read)
        plays_itself = any(each is unit for each in open_units)
        after, explorer.used, explorer.picks, outcome = explorer.settle(self, key, work, plays_itself)
        self.world.restore(after)
        self.deeds += 1
        return outcome  # type: ignore[no-any-return]

    def make_roll(self, frame: Frame, node: c.Roll) -> None:
        unit, names = frame.unit, frame.names
        assert unit
        alone = self._shapes.lone_rolls.get(unit.id)
        if alone is None:
            alone = self._shapes.lone_rolls[unit.id] = self._shapes.stands_alone(unit)
        if not alone or any([type(value) not in (int, bool, str) for value in names.values()]):
            return make_roll(self, frame, node)

        def work() -> Outcome | None:
            frame.names, frame.rolls[0] = names.copy(), None
            make_roll(self, frame, node)
            return frame.rolls[0]

        key = (unit.id, tuple(names.items()), frame.preset, node.without)
        frame.rolls[0] = self._explorer.settle(self, key, work)
        frame.names = names
        return None

    def meets(self, condition: c.Expression, frame: Frame) -> Value:
        slots = self._shapes.tested_slots
        if id(condition) not in slots:
            slots[id(condition)] = _tested_slot(condition)
        slot = slots[id(condition)]
        dice = frame.names.get(slot) if slot else None
        if not (slot and type(dice) is Dice and len(dice.parts) == 1 and type(view := dice.parts[0]) is View):
            return self.evaluate(condition, frame)

        def test(faces: tuple[int, ...]) -> int:
            frame.names[slot] = Dice((sift(faces, view.sieves),))
            try:
                return bool(self.evaluate(condition, frame))
            finally:
                frame.names[slot] = dice

        met = self._explorer.read_test(view.throw, (id(condition), view.sieves), test)
        return self.evaluate(condition, frame) if met is None else bool(met)
