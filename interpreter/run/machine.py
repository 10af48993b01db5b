"""The evaluator's working memory, and the table that sends each node of code to the function that runs it.

The evaluator walks the checked tree. A `Machine` holds the sheets and the events so far, a `Move` what one playing of a
move shares, and a `Frame` the names of one running body. The functions for each kind of node are in the modules beside
this one, and register themselves with `runs`. Importing `statements` loads them all. The busiest of them look their
parts up in `HANDLERS` themselves, which is `Machine.evaluate` with one call fewer.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, TypeVar

from movebook.grammar import limits
from movebook.grammar.basics import Node
from movebook.grammar.diagnostic import MovebookError, Span, fault, past_limit
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import Event, Fact, Modifier
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.state import State, World
from movebook.interpreter.model.values import Dice, Outcome, Ref, Value
from movebook.interpreter.run.omissions import Needed
from movebook.interpreter.run.supplier import Supplier

if TYPE_CHECKING:
    from movebook.interpreter.run.hooks import Omissions, Shortcuts

_Run = TypeVar("_Run", bound=Callable[..., Value])
Passed = dict[str, tuple[Value, ...]]
# One term of a roll, as it is written and by its sources.
Told = tuple[list[tuple[str, int, str]], list[Modifier]]
HANDLERS: dict[type, Callable[["Machine", Any, "Frame"], Value]] = {}


def runs(shape: type) -> Callable[[_Run], _Run]:
    """Registers the function that evaluates one kind of expression, or executes one kind of statement."""

    def register(function: _Run) -> _Run:
        HANDLERS[shape] = function
        return function

    return register


class Leaving(Exception):
    """Raised by `return`, `stop` or `cancel`, and caught by whatever that statement ends."""

    def __init__(self, value: Value = None) -> None:
        self.value = value


class Returned(Leaving):
    pass


class Stopped(Leaving):
    pass


class Cancelling(Leaving):
    pass


class Move:
    """One playing of a move: what all its frames share. `unit` is None for work outside any move.

    `values` holds the top-level values read so far. For the transcript, `given` holds those that did not come from
    their own line, and `adjustments` what each rule added to them.
    """

    __slots__ = ("adjustments", "frame", "given", "outcome", "passed", "picked", "unit", "values")

    def __init__(self, unit: Unit | None, actor: Ref, passed: Passed | None = None) -> None:
        self.unit = unit
        self.passed = passed or {}
        self.values: dict[tuple[str, Ref], Value] = {}
        self.given: set[tuple[str, Ref]] = set()
        self.adjustments: dict[tuple[str, Ref], list[tuple[str, int, Span]]] = {}
        self.picked: dict[str, int] = {}
        self.outcome: Outcome | None = None
        self.frame = Frame(unit, actor, self)


class Swap(Node):
    """A `set` of a roll's dice, waiting for their line; with the frame and the title of the rule that has it."""

    change: c.Change
    frame: "Frame"
    rule: str | None


_NO_SWAPS: Mapping[str, Swap] = {}
_NOT_NOTING = nullcontext()
_NO_SLOTS: frozenset[str] = frozenset()


class Frame:
    """One running body. `rolls` has a place for each open block that forgets its rolls, innermost last.

    `host` is the roll or procedure that a rule is around. `preset` holds slots that a rule filled ahead of their line.
    With `aside`, a roll made here is never the move's outcome.
    `sources` gives the code behind each name that is unchanged since, with the caller's frame if it is a parameter.
    A roll `is_open` to bonuses while its `before` rules run. A phrase that reads the latest roll has its `caller`.
    """

    __slots__ = (
        "aside", "caller", "host", "is_open", "move", "names", "preset", "readers", "rolls", "sources", "swaps", "unit",
        "you",
    )  # fmt: skip

    def __init__(
        self, unit: Unit | None, you: Ref, move: Move, host: "Frame | None" = None, aside: bool = False
    ) -> None:
        self.unit = unit
        self.you = you
        self.move = move
        self.host = host
        self.aside = aside
        self.is_open = False
        self.caller: Frame | None = None
        self.names: dict[str, Value] = {}
        self.preset = _NO_SLOTS
        self.rolls: list[Outcome | None] = [None]
        self.readers: list[c.Reader] = []
        self.sources: dict[str, tuple[c.Expression | None, Frame | None]] = {}
        self.swaps = _NO_SWAPS

    def asks_for(self, slot: str) -> bool:
        return self.unit is not None and any(ask.slot == slot for ask in self.unit.asks)

    def needs(self, slot: str) -> Needed:
        """For a name whose value odds have left out."""
        return Needed((self.unit and self.unit.id, slot))

    def holder_of_roll(self) -> "tuple[Frame, int] | None":
        """Where the latest roll is kept. A rule with none of its own sees that of its roll, or of its move."""
        frames = (self, self.host, self.move.frame) if self.unit and self.unit.sort == "rule" else (self,)
        for frame in frames:
            for place in range(len(frame.rolls) - 1, -1, -1) if frame else ():
                if frame and frame.rolls[place]:
                    return frame, place
        return self.caller.holder_of_roll() if self.caller else None

    def latest_roll(self) -> Outcome | None:
        if roll := self.rolls[-1]:
            return roll
        found = self.holder_of_roll()
        return found[0].rolls[found[1]] if found else None


def home_of(node: c.Local, frame: Frame) -> Frame:
    if node.home == "own":
        return frame
    return frame.host if node.home == "host" and frame.host else frame.move.frame


class Machine:
    """`careful` is for a saved table: a name that is nearly an existing sheet's is questioned, not created."""

    def __init__(self, program: Program, state: State, supplier: Supplier, careful: bool = False) -> None:
        self.program = program
        self.units = program.units
        self.supplier = supplier
        self.careful = careful
        self.shortcuts: Shortcuts | None = None
        self.omissions: Omissions | None = None
        self.world = World(program, state)
        self.narrates = supplier.narrates
        self.events: list[Event] = []
        self.frames: list[Frame] = []
        self.steps = 0
        # Counts whatever was changed or said, which tells whether a lasting rule was used.
        self.effects_made = 0
        self.rule: str | None = None
        # Whether standing rules are being run again on a roll that has changed.
        self.revising = False
        self.depth = 0
        self.audience: str | None = None
        # The faces thrown for each roll so far, by serial from 1, and the serial of the roll being made.
        self.dice: list[list[int]] = [[]]
        self.serial = 0
        # For each roll so far, by serial: what its `RollBegun` says of each term, so that one can be told anew.
        self.told: dict[int, list[Told]] = {}
        # Whether to note what each number leads to, and each roll's faces. See terms.py and `Outcome`.
        self.traces = program.traces_terms
        self.keeps_faces = program.reads_dice
        # While a plain roll is being made, if its faces are kept: the dice that it has thrown.
        self.caught: list[Dice] | None = None
        # If the rules hide anything: the sheets and fields that went into each text, or into each part of a question.
        self.mentions: dict[str | tuple[Span | int, str], list[tuple[Ref, str]]] = {}
        # While one of those is being worked out: its frame, the sheets and fields that its own code has read, and
        # whether a hidden number counts even if it is read by something that this code calls.
        self.reads: tuple[Frame, list[tuple[Ref, str]], bool] | None = None
        # The role or sheet who typed the names that are being read, or None for whoever keeps the table's file.
        self.speaker: str | None = None
        # For coverage: if it is a set, it gains the span of each move, rule, `on` block and option that runs.
        self.visited: set[Span] | None = None

    def evaluate(self, node: c.Expression, frame: Frame) -> Value:
        return HANDLERS[type(node)](self, node, frame)

    def execute(self, block: c.Block, frame: Frame) -> None:
        for statement in block:
            self.steps += 1
            if self.steps > limits.STEPS:
                self.spend(0, statement.span)
            HANDLERS[type(statement)](self, statement, frame)

    def result_of(self, block: c.Block, frame: Frame) -> Value:
        """Runs a block as far as its `return`, and gives what that returns."""
        try:
            self.execute(block, frame)
        except Returned as returned:
            return returned.value
        return None

    def execute_inner(self, block: c.Block, frame: Frame, roll: Outcome | None = None) -> None:
        """Runs a block whose rolls are forgotten when it ends."""
        frame.rolls.append(roll)
        try:
            self.execute(block, frame)
        finally:
            frame.rolls.pop()

    def spend(self, steps: int, span: Span) -> None:
        self.steps += steps
        if self.steps > limits.STEPS:
            raise past_limit("steps in one move", limits.STEPS, span, "Look for a loop that never ends.")

    def enter(self, frame: Frame, span: Span) -> None:
        """The caller pops `frames` when it is done."""
        self.steps += 1
        if self.steps > limits.STEPS:
            self.spend(0, span)
        if len(self.frames) >= limits.DEPTH:
            help = "Look for something that sets itself off with no way out."
            raise past_limit("moves, rules and procedures inside one another", limits.DEPTH, span, help)
        self.frames.append(frame)
        if self.visited is not None and frame.unit:
            self.visited.add(frame.unit.span)

    def visit(self, span: Span) -> None:
        if self.visited is not None:
            self.visited.add(span)

    def emit(self, fact: Fact, span: Span) -> None:
        """A caller tests `narrates` itself where the fact would cost odds time to make, or would read dice."""
        if self.narrates:
            self.events.append(Event(fact, span, self.rule, self.depth, self.audience))

    @contextmanager
    def crediting(self, rule: str | None) -> Iterator[None]:
        """Marks the events made meanwhile as this rule's doing."""
        outer, self.rule = self.rule, rule
        try:
            yield
        finally:
            self.rule = outer

    @contextmanager
    def noting_reads(self, frame: Frame, found: list[tuple[Ref, str]], is_deep: bool = False) -> Iterator[None]:
        """Adds to `found` each field that this frame reads meanwhile, in case it is hidden."""
        outer, self.reads = self.reads, (frame, found, is_deep)
        try:
            yield
        finally:
            self.reads = outer

    def noting_numbers(self, frame: Frame, place: Span | int) -> AbstractContextManager[None]:
        """Notes the fields behind the numbers of the roll with this serial, or of the bonus at this place."""
        if not (self.narrates and self.program.has_secrets):
            return _NOT_NOTING
        return self.noting_reads(frame, self.mentions.setdefault((place, "numbers"), []), is_deep=True)

    def snapshot(self) -> Hashable:
        """All that the rest of the move can depend on, apart from what the supplier holds."""
        frames: list[Hashable] = []
        for frame in self.frames:
            move, shared = frame.move, None
            if move.frame is frame:
                passed, values, picked = move.passed, move.values, move.picked
                shared = (
                    frozenset(passed.items()) if passed else (),
                    frozenset(values.items()) if values else (),
                    frozenset(picked.items()) if picked else (),
                    move.outcome,
                )
            frames.append((frozenset(frame.names.items()), frame.preset, tuple(frame.rolls), shared))
        return self.world.snapshot(), tuple(frames), None if self.caught is None else tuple(self.caught)

    def restore(self, snapshot: Any) -> None:
        """Goes back to a snapshot that was taken with these same frames open."""
        world, frames, caught = snapshot
        self.world.restore(world)
        self.caught = None if caught is None else list(caught)
        for place, frame in enumerate(self.frames):
            names, frame.preset, rolls, shared = frames[place]
            frame.names, frame.rolls = dict(names), list(rolls)
            if shared:
                move = frame.move
                passed, values, picked, move.outcome = shared
                move.passed = dict(passed) if passed else {}
                move.values = dict(values) if values else {}
                move.picked = dict(picked) if picked else {}


def no_value(what: str, span: Span) -> MovebookError:
    return fault(
        "no-value", f"{what} is needed here, but there is none.", span, "Test it first: `if ... is not none:`."
    )
