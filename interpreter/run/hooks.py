"""The places at which odds take a hand in the evaluator. Real play has no use for them, and does not import this."""

from collections.abc import Callable, Hashable, Sequence
from typing import Protocol

from movebook.grammar.diagnostic import Span
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.values import Outcome, Ref, Value
from movebook.interpreter.run.machine import Frame, Passed
from movebook.interpreter.run.omissions import Needed


class Shortcuts(Protocol):
    """Other ways to the same results, for odds. Each stands in for one call, and may make that call itself."""

    def played(self, unit: Unit, actor: Ref, span: Span, passed: Passed, is_read: bool) -> Outcome | None:
        """For `statements.play`. Unless it `is_read`, the outcome may be left out."""

    def make_roll(self, frame: Frame, node: c.Roll) -> None:
        """For `rolls.make_roll`."""

    def arguments_of(self, node: c.Roll, frame: Frame, names: dict[str, Value]) -> Sequence[Value]:
        """For `rolls.arguments_of`, where the roll has a name."""

    def result_of_roll(self, frame: Frame) -> Outcome | None:
        """That of a named roll, once the rules after it have run. It may be without its total."""

    def plain_roll(self, node: c.Roll, frame: Frame, make: Callable[[], Outcome]) -> Outcome:
        """For making a roll that has no name."""

    def readers_at(self, readers: list[c.Reader], total: int) -> list[c.Reader]:
        """Those of a plain roll's `on` blocks that may match this total."""

    def stands_in_for(self, node: c.Let | c.Change, frame: Frame) -> bool:
        """Whether it has done all that this line is needed for, so that the line is not to be run."""

    def meets(self, condition: c.Expression, frame: Frame) -> Value:
        """For evaluating the condition of a band or a flag."""

    def ignores_order(self, loop: c.ForEach) -> bool:
        """Whether a loop over dice may take them sorted."""


class Omissions:
    """`needed` holds the details that are kept, and `unwritten` the fields to which some change has been left out."""

    def __init__(self) -> None:
        self.needed: set[Hashable] = set()
        self.unwritten: set[str] = set()

    def use_field(self, key: str) -> None:
        if key in self.unwritten:
            raise Needed(key)
        self.needed.add(key)
