"""What is in view at a point in the rules, and the tables that send each node to the function that checks it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.interpreter.load.locations import SHIPPED
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Unit
from movebook.interpreter.model.types import ANY, Type, widened

if TYPE_CHECKING:
    from movebook.interpreter.load.resolve.units import Resolver


class Typed(NamedTuple):
    code: c.Expression
    type: Type


class Binding(NamedTuple):
    """A name in view. A secret keeps its checked `options`, and an offer the text of its own."""

    span: Span
    slot: str
    name: str
    type: Type
    ask: c.Ask | None = None
    options: tuple[Any, ...] = ()


class RollView(NamedTuple):
    """What is known of the roll that `on` reads. `sites` collect its readers; `certain` is off for a played move's."""

    bands: dict[str, Band]
    sites: tuple[list[c.Reader], ...] = ()
    certain: bool = True


def either_roll(first: RollView | None, second: RollView | None) -> RollView | None:
    if first is None or second is None or first is second:
        return first or second
    sites = {id(site): site for site in (*first.sites, *second.sites)}
    return RollView(first.bands | second.bands, tuple(sites.values()), first.certain and second.certain)


_Check = TypeVar("_Check", bound=Callable[..., object])
EXPRESSIONS: dict[type, Callable[["Scope", Any, Type | None], Typed]] = {}
STATEMENTS: dict[type, Callable[["Scope", Any], c.Statement | None]] = {}


def checks(table: dict[type, Any], *shapes: type) -> Callable[[_Check], _Check]:
    def register(function: _Check) -> _Check:
        table.update(dict.fromkeys(shapes, function))
        return function

    return register


@dataclass
class Scope:
    resolver: "Resolver"
    unit: Unit
    kind: str
    locals: dict[str, Binding] = field(default_factory=dict)
    # Every name that the unit has declared, those of finished loops too.
    declared: dict[str, Binding] = field(default_factory=dict)
    # Keys declared by the open blocks, which cannot be declared again.
    settled: list[set[str]] = field(default_factory=lambda: [set()])
    lists: dict[str, n.PickList] = field(default_factory=dict)
    open_lists: list[str] = field(default_factory=list)
    roll: RollView | None = None
    first_roll: RollView | None = None
    # Rolls made in a `let`, which `keep` may hand to the `on` blocks.
    kept_roll: RollView | None = None
    # For a rule: the names of the roll or procedure that it is around, and of its move.
    host: "Scope | None" = None
    move: "Scope | None" = None
    timing: str = ""
    # The types given to `return`, where it is allowed.
    returns: list[Type] | None = None
    # In a roll's own lines, dice are kept for when it is worked out again.
    keeps_dice: bool = False
    # In examples, names that stand for themselves.
    loose: dict[str, str] | None = None
    # The `let`s that hold dice, or something worked out from dice.
    thrown: set[str] = field(default_factory=set)
    # Every effect so far, in order. A check notes its length, to learn afterwards what one expression did.
    trail: list[str] = field(default_factory=list)

    def expression(self, node: n.Expression, expected: Type | None = None) -> Typed:
        """`expected` only helps to read a bare word; `fit` checks it."""
        return EXPRESSIONS[type(node)](self, node, expected)

    def block(self, statements: Iterable[n.Statement]) -> c.Block:
        statements = tuple(statements)
        self._declare_lists(statements)
        self.settled.append(set())
        checked = [STATEMENTS[type(statement)](self, statement) for statement in statements]
        self.settled.pop()
        return tuple([statement for statement in checked if statement])

    def inner_block(self, statements: n.Block) -> c.Block:
        """A block whose rolls are forgotten when it ends."""
        roll = self.roll
        block = self.block(statements)
        self.roll = roll
        return block

    def declare(self, name: n.Name, type: Type, ask: c.Ask | None = None, options: tuple[Any, ...] = ()) -> Binding:
        old = self.locals.get(name.key)
        if old and any(name.key in keys for keys in self.settled):
            help = f"To change it, write `set {name.text} to ...`."
            first = Diagnostic("duplicate", "It is first declared here.", old.span)
            self.resolver.diagnostics.append(
                Diagnostic("duplicate", f"`{name.text}` already has a value here.", name.span, help, related=(first,))
            )
        # Two branches may each give the name a value; if they differ in type, they must not share a slot.
        type = widened(type)
        slot = name.key if not old else old.slot if old.type == type or ANY in (old.type, type) else str(name.span)
        binding = Binding(name.span, slot, name.text, type, ask, options)
        self.locals[name.key] = self.declared[name.key] = binding
        self.settled[-1].add(name.key)
        return binding

    @contextmanager
    def briefly(self, name: n.Name | None = None, type: Type = ANY) -> Iterator[list[str]]:
        """Names declared inside, `name` first, end with it. The list that it gives then holds their slots."""
        outer, slots = self.locals.copy(), list[str]()
        self.settled.append(set())
        if name and name.key == "it":
            self.locals["it"] = Binding(name.span, "it", "it", type)
        elif name:
            self.locals.pop(name.key, None)
            binding = self.declare(name, type)
            if name.key in outer:
                self.locals[name.key] = binding._replace(slot=str(name.span))
        yield slots
        self.settled.pop()
        kept = {key: now for key, old in outer.items() if (now := self.locals[key]).slot == old.slot}
        slots += [binding.slot for key, binding in self.locals.items() if key not in kept]
        self.locals = outer | kept

    def thrown_in(self, node: n.Expression) -> list[n.Name]:
        """The names in an expression whose values come from dice that were thrown above."""
        return (
            [name for name in n.walk(node) if type(name) is n.Name and name.key in self.thrown] if self.thrown else []
        )

    def is_shipped(self, span: Span) -> bool:
        """Whether this is in a shipped ruleset, which an author cannot edit."""
        file = self.resolver.book.files.get(span.file)
        return file is not None and file.path.startswith(SHIPPED)

    def does(self, *effects: str) -> None:
        self.trail += effects
        self.unit.effects.update(effects)

    def refer(self, use: Span, declaration: Span) -> None:
        self.resolver.references[use] = declaration

    def report(self, code: str, message: str, span: Span, help: str = "") -> Typed:
        self.resolver.diagnostics.append(Diagnostic(code, message, span, help))
        return Typed(c.Const(span, None), ANY)

    def unknown(self, what: str, name: n.Name, known: Iterable[str], help: str = "", quote: str = "`") -> Typed:
        book = self.resolver.book
        if name.key in book.unread:
            return Typed(c.Const(name.span, None), ANY)
        message = f"There is no {what} called {quote}{name.text}{quote}."
        if not what:
            message = f"Nothing here is called `{name.text}`."
        self.resolver.report_unknown(message, name, known, quote, help)
        return Typed(c.Const(name.span, None), ANY)

    def _declare_lists(self, statements: tuple[n.Statement, ...]) -> None:
        for statement in statements:
            if type(statement) is n.PickList:
                old = self.lists.setdefault(statement.name.key, statement)
                if old is not statement:
                    self.report("duplicate", f"There is already a list called `{old.name.text}`.", statement.name.span)
