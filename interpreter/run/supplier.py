"""The only way that a move reaches outside. Play, examples, resuming, simulation and odds differ only here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from enum import Enum
from typing import TYPE_CHECKING

from movebook.grammar.basics import Node
from movebook.grammar.diagnostic import Span
from movebook.interpreter.model.code import Option
from movebook.interpreter.model.types import Type
from movebook.interpreter.model.values import Die, Measure, Raw, Throw, Value, View, read_from

if TYPE_CHECKING:
    from movebook.interpreter.model.program import Unit
    from movebook.interpreter.run.machine import Machine


class Absent(Enum):
    """Stands for no answer at all, as distinct from the answer `none`."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT


class Question(Node):
    """`choices` pairs each answer on offer with its description; it is empty when the answer is free.

    `among` holds the values behind the choices, if they come from a list. If it `is_open`, a new name will do too.
    """

    span: Span
    name: str
    key: str
    who: str
    prompt: str
    type: Type
    low: int | None = None
    high: int | None = None
    choices: tuple[tuple[str, str], ...] = ()
    optional: bool = False
    usual: Raw | Absent = ABSENT
    secret: bool = False
    among: tuple[Value, ...] | None = None
    is_open: bool = False
    # Whether the usual answer is spelled out in the rules, and so tells nothing about the sheets.
    usual_is_fixed: bool = False


class Offer(Node):
    """`text` and `price` are empty for a supplier that does not narrate."""

    option: Option
    text: str
    price: str


class Choice(Node):
    """One more pick from a list. `fewest` and `most` count the picks still to come; at `fewest` 0 it may be closed.

    It is `forced` when everything on offer must be taken, so that there is nothing to ask.
    """

    span: Span
    who: str
    manner: str
    offers: tuple[Offer, ...]
    taken: tuple[str, ...]
    fewest: int
    most: int | None
    forced: bool
    purse: str
    secret: bool
    heading: str = ""

    def offered(self, key: str) -> Option | None:
        """The option on offer with this label or number."""
        return next((offer.option for offer in self.offers if offer.option.is_called(key)), None)

    def automatic(self) -> Option | None:
        """What `--auto` does: no more than it must, defaults first and then from the top."""
        if not self.fewest:
            return None
        fresh = [offer.option for offer in self.offers if offer.option.label not in self.taken]
        options = fresh or [offer.option for offer in self.offers]
        return next((option for option in options if option.default), options[0])


class Supplier(ABC):
    # Whether anyone will read the events. If not, no prose is worked out and no dice are read for show.
    narrates = True
    # Whether it wants to hear of every optional rule that is on offer, even those that are off.
    lists_toggles = False
    # Whether a question offers even what is hidden from whoever decides, since the table's keeper will answer it.
    offers_hidden = False

    @abstractmethod
    def throw(self, die: Die, amount: int, span: Span) -> Throw: ...

    def throw_and_add(self, die: Die, again: frozenset[int], amount: int, span: Span) -> Throw | None:
        """Dice that are thrown again on some faces, as their totals; or None to have them thrown one at a time."""
        return None

    def read(self, view: View, measure: Measure) -> int | tuple[int, ...]:
        assert view.throw.faces is not None
        return read_from(view.throw.faces, view.sieves, measure)

    def possible_faces(self, throw: Throw) -> Iterable[int]:
        """At least all that it shows."""
        return throw.faces or throw.die.faces

    @abstractmethod
    def supplied(self, key: str) -> Raw | Absent:
        """Uses up a value that was given ahead for an `ask` or a top-level `let`."""

    def giver(self, key: str, raw: Raw) -> str | None:
        """The viewer who gave this answer, unless it came from whoever keeps the table's file."""
        return None

    @abstractmethod
    def upcoming(self, key: str) -> Raw | Absent:
        """What `supplied` would give next, without using it up."""

    def decided(self, key: str, decide: Callable[[], bool]) -> bool:
        """Something that depends on what was given ahead, and so must not change when a paused move is given more."""
        return decide()

    def offered(self, rule: "Unit", is_on: bool) -> None:  # noqa: B027
        """Hears of an optional rule that is on offer, if it `lists_toggles`."""

    @abstractmethod
    def ask(self, question: Question) -> Raw | Absent:
        """ABSENT takes the usual answer, and may be given only if there is one."""

    @abstractmethod
    def pick(self, choice: Choice) -> Option | None:
        """None closes the list, and may be given only if `fewest` is 0."""

    def answered(self, question: Callable[[], Question], answer: Raw, how: str) -> None:  # noqa: B027
        """Hears of every question that is reached, even one that is never put. `how` is as in `events.Answered`."""

    def ruling(self, depth: int, serial: int) -> Raw:
        """What the table says the result just reached must be instead: a band, or a total. None lets it stand."""
        return None

    def fold(self, machine: "Machine", one_pass: Callable[[int], bool], endless: bool = False) -> None:
        """Runs a loop: pass 0, pass 1 and so on, until one says that there was nothing left to do.

        All that a pass changes is in `machine.snapshot()`, so odds can merge the ways that lead to the same place.
        An `endless` loop has no last pass, and each pass does the same whatever its number.
        """
        number = 0
        while one_pass(number):
            number += 1


class WouldAsk(Exception):
    """Something that was only to be looked at needs an answer or dice."""


class LookingOnly(Supplier):
    """Sees the dice that have been thrown and the answers that were given ahead, and uses none of them up."""

    narrates = False

    def __init__(self, real: Supplier) -> None:
        self._real = real

    def read(self, view: View, measure: Measure) -> int | tuple[int, ...]:
        return self._real.read(view, measure)

    def possible_faces(self, throw: Throw) -> Iterable[int]:
        return self._real.possible_faces(throw)

    def upcoming(self, key: str) -> Raw | Absent:
        return self._real.upcoming(key)

    def supplied(self, key: str) -> Raw | Absent:
        return self._real.upcoming(key)

    def throw(self, die: Die, amount: int, span: Span) -> Throw:
        raise WouldAsk

    def ask(self, question: Question) -> Raw | Absent:
        raise WouldAsk

    def pick(self, choice: Choice) -> Option | None:
        if choice.forced:
            return choice.automatic()
        raise WouldAsk
