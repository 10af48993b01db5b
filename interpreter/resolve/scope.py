"""The state of a check: a `Scope` for what is in view at one point in the rules, and one `Resolver` for the book.

Checks call one another through `EXPRESSIONS`, `STATEMENTS` and `UNITS`, which map a node's type to its check. Each
module adds its own with `@checks`, so this one imports none of them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from movebook.grammar import declarations as d
from movebook.grammar import limits
from movebook.grammar import nodes as n
from movebook.grammar.basics import is_private
from movebook.grammar.declarations import SORTS
from movebook.grammar.diagnostic import NOWHERE, Diagnostic, Span, past_limit
from movebook.grammar.names import fold, suggest, title_key
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Program, Unit
from movebook.interpreter.model.types import ANY, Type, widened
from movebook.interpreter.resolve.index import Index, declared_band

# Finding the nearest name is slow, and nobody reads a thousand of them.
_MOST_SUGGESTIONS = 100
_TITLED = (
    "move",
    "table",
    "rule",
    "lasting rule",
    "ability",
    "group of abilities",
    "ready-made",
    "ability or ready-made",
)


class Typed(NamedTuple):
    code: c.Expression
    type: Type


def failed(span: Span) -> Typed:
    """Stands in for an expression whose fault has been reported."""
    return Typed(c.Const(span, None), ANY)


def unknown_name(what: str, name: n.Name, known: Iterable[str], help: str = "") -> Diagnostic:
    """A near miss among the `known` names is offered in place of `help`."""
    names, quote = tuple(known), '"' if what in _TITLED else "`"
    message = f"There is no {what} called" if what else "Nothing here is called"
    suggestion = suggest(name.text, names, quote)
    help = suggestion if suggestion.startswith("Did") or not help else help
    return Diagnostic("unknown-name", f"{message} {quote}{name.text}{quote}.", name.span, help, known=names)


def duplicate(message: str, name: n.Name, first: Span, help: str) -> Diagnostic:
    earlier = Diagnostic("duplicate", "It is first declared here.", first)
    return Diagnostic("duplicate", message, name.span, help, related=(earlier,))


class Binding(NamedTuple):
    """A name in view. A secret keeps its checked `options`, and an offer the text of its own."""

    span: Span
    slot: str
    name: str
    type: Type
    ask: c.Ask | None = None
    options: tuple[Any, ...] = ()


class RollView(NamedTuple):
    """What is known of the roll that an `on` block would read.

    Each `on` is added to all of `sites`: a list for each `roll` line that may have made the roll. `certain` is off
    when the roll could be any in the book, as a played move's could. `line` is the one line that made it, if this
    unit has one; for the best of everyone's rolls, it is the block that makes them all again.
    """

    bands: dict[str, Band]
    sites: tuple[list[c.Reader], ...] = ()
    certain: bool = True
    line: c.Roll | c.Block | None = None


def either_roll(first: RollView | None, second: RollView | None) -> RollView | None:
    if first is None or second is None or first is second:
        return first or second
    sites = {id(site): site for site in (*first.sites, *second.sites)}
    line = first.line if first.line is second.line else None
    return RollView(first.bands | second.bands, tuple(sites.values()), first.certain and second.certain, line)


_Definition = TypeVar("_Definition", bound=d.Definition)
_Check = TypeVar("_Check", bound=Callable[..., object])
EXPRESSIONS: dict[type, Callable[["Scope", Any, Type | None], Typed]] = {}
# A statement that is short for several gives a block.
STATEMENTS: dict[type, Callable[["Scope", Any], c.Statement | c.Block | None]] = {}
# For the definition of a procedure, roll or value. Its check fills in `scope.unit`.
UNITS: dict[type, Callable[["Scope", Any], None]] = {}


def checks(table: dict[type, Any], *shapes: type) -> Callable[[_Check], _Check]:
    def register(function: _Check) -> _Check:
        table.update(dict.fromkeys(shapes, function))
        return function

    return register


@dataclass(slots=True)
class Scope:
    resolver: "Resolver"
    unit: Unit
    kind: str
    locals: dict[str, Binding] = field(default_factory=dict)
    # Every name that the unit has declared, those of finished loops too.
    declared: dict[str, Binding] = field(default_factory=dict)
    # For each open block, the keys that it has declared. They cannot be declared again until it ends.
    open_blocks: list[set[str]] = field(default_factory=lambda: [set()])
    lists: dict[str, n.PickList] = field(default_factory=dict)
    open_lists: list[str] = field(default_factory=list)
    roll: RollView | None = None
    first_roll: RollView | None = None
    # Rolls made in a `let`, which `keep` may hand to the `on` blocks.
    kept_roll: RollView | None = None
    # For a phrase: the roll of whatever runs it, which is the latest until the phrase makes its own.
    callers_roll: RollView | None = None
    # For a rule: the names of the roll or procedure that it is around, and of its move.
    host: "Scope | None" = None
    move: "Scope | None" = None
    timing: str = ""
    # Where `return` is allowed: each one so far that gives a value, with the type of that value.
    returns: list[tuple[c.Leave, Type]] | None = None
    # On in a roll's definition, whose total is worked out again after a rule changes it, from the same dice.
    keeps_dice: bool = False
    # In examples, the names of sheets and entries, which need no quotes there.
    loose: dict[str, str] | None = None
    # The `let`s that hold dice, or something worked out from dice.
    thrown: set[str] = field(default_factory=set)
    # Every effect so far, in order. A check notes its length, to learn afterwards what one expression did.
    effects: list[str] = field(default_factory=list)

    def expression(self, node: n.Expression, expected: Type | None = None) -> Typed:
        """`expected` only helps to read a bare word; `fit` checks it."""
        return EXPRESSIONS[type(node)](self, node, expected)

    def block(self, statements: Sequence[n.Statement]) -> c.Block:
        if not statements:
            return ()
        for statement in statements:
            if type(statement) is n.PickList:
                self._declare_list(statement)
        self.open_blocks.append(set())
        checked: list[Any] = []
        for statement in statements:
            if type(code := STATEMENTS[type(statement)](self, statement)) is tuple:
                checked += code
            elif code:
                checked.append(code)
        self.open_blocks.pop()
        return tuple(checked)

    def declare(self, name: n.Name, type: Type, options: tuple[Any, ...] = ()) -> Binding:
        old = self.locals.get(name.key)
        if old and any(name.key in keys for keys in self.open_blocks):
            help = f"To change it, write `set {name.text} to ...`."
            self.resolver.diagnostics.append(
                duplicate(f"`{name.text}` already has a value here.", name, old.span, help)
            )
        # Two branches may each give the name a value; if they differ in type, they must not share a slot.
        type = widened(type)
        slot = name.key if not old else old.slot if old.type == type or ANY in (old.type, type) else str(name.span)
        self.open_blocks[-1].add(name.key)
        return self.bind(name.key, Binding(name.span, slot, name.text, type, None, options))

    def bind(self, key: str, binding: Binding) -> Binding:
        self.locals[key] = self.declared[key] = binding
        return binding

    @contextmanager
    def local_names(self, name: n.Name | None = None, type: Type = ANY) -> Iterator[list[str]]:
        """Names declared inside, `name` first, end with it. The list that it gives then holds their slots."""
        outer, slots = self.locals.copy(), list[str]()
        self.open_blocks.append(set())
        if name and name.key == "it":
            self.locals["it"] = Binding(name.span, "it", "it", type)
        elif name:
            self.locals.pop(name.key, None)
            binding = self.declare(name, type)
            if name.key in outer:
                self.locals[name.key] = binding._replace(slot=str(name.span))
        yield slots
        self.open_blocks.pop()
        kept = {key: now for key, old in outer.items() if (now := self.locals[key]).slot == old.slot}
        slots += [binding.slot for key, binding in self.locals.items() if key not in kept]
        self.locals = outer | kept

    def thrown_in(self, node: n.Expression) -> list[n.Name]:
        """The names in an expression whose values come from dice that were thrown above."""
        parts = n.walk(node) if self.thrown else ()
        return [name for name in parts if type(name) is n.Name and name.key in self.thrown]

    def is_shipped(self, span: Span) -> bool:
        """Whether this is in a shipped ruleset, which an author cannot edit."""
        file = self.resolver.book.files.get(span.file)
        return file is not None and file.is_shipped

    def does(self, *effects: str) -> None:
        self.effects += effects
        self.unit.effects.update(effects)

    def refer(self, use: Span, declaration: Span) -> None:
        # A field that Movebook adds, such as `abilities`, is declared nowhere.
        if declaration.file:
            self.resolver.references[use] = declaration

    def report(self, code: str, message: str, span: Span, help: str = "", *related: Diagnostic) -> Typed:
        self.resolver.diagnostics.append(Diagnostic(code, message, span, help, related=related))
        return failed(span)

    def unknown(self, what: str, name: n.Name, known: Iterable[str], help: str = "") -> Typed:
        if name.key not in self.resolver.book.unread:
            found = self.resolver.diagnostics
            if owner := self.resolver.private_names.get(name.key):
                known, help = (), f'It is private to "{owner}", so only that ruleset can use it.'
            found.append(unknown_name(what, name, known if len(found) < _MOST_SUGGESTIONS else (), help))
        return failed(name.span)

    def find(self, shape: type[_Definition], name: n.Name, help: str = "") -> _Definition | None:
        """The top-level definition that a name refers to. Reports it if there is none."""
        book = self.resolver.book
        found = book.find(shape, name.key)
        if not found and shape is d.Move and (move := book.move_titled(name.key)):
            found = book.find(shape, move.name.key)
        if found:
            self.refer(name.span, found.name.span)
        else:
            self.unknown(SORTS[shape], name, book.names(SORTS[shape], name.span.file), help)
        return found

    def has_band(self, name: n.Name, bands: Mapping[str, Band], help: str = "") -> bool:
        """Whether a name refers to one of these bands. Reports it if not."""
        if name.key in bands:
            self.refer(name.span, bands[name.key].span)
        else:
            self.unknown("band of this roll", name, [band.name for band in bands.values()], help)
        return name.key in bands

    def _declare_list(self, line: n.PickList) -> None:
        old = self.lists.setdefault(line.name.key, line)
        if old is not line:
            self.report("duplicate", f"There is already a list called `{old.name.text}`.", line.name.span)


class Resolver:
    """What all the checks of one book share. It makes a unit for a procedure, roll or value when first asked for it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.book = program.book
        self.diagnostics: list[Diagnostic] = []
        self.references: dict[Span, Span] = {}
        self.read_by_word: set[str] = set()
        # The scope of each finished unit, for the rules that see into it.
        self.scopes: dict[int, Scope] = {}
        # Set when a move passes the limit on lists opened. Other moves then open none, to save finding that again.
        self.lists_ran_away = False
        # Labels in `picked(...)`, and names after `with`, which can be checked only when every move has been.
        self.tested_labels: list[tuple[Scope, n.Name]] = []
        self.passed: list[tuple[Scope, d.Move, n.Name]] = []
        self.derived_lines = {
            (sheet.name.key, line.name.key): line
            for sheet in self.book.all(d.Sheet)
            for line in sheet.lines
            if isinstance(line, n.Let)
        }
        # The units of playbooks' and abilities' blocks, by where they are; and each unit that can gain an ability.
        self.blocks: dict[Span, Unit] = {}
        self.gainers: list[tuple[Unit, str]] = []
        # Each unit that adds an entry, with the entry's kind, and its name if that is written out.
        self.copiers: list[tuple[Unit, str, str | None]] = []
        # The units of tables that are rolled on, by key, acting kind and whether the row is read out.
        self.tables: dict[tuple[str, str, bool], Unit] = {}
        self.instances: dict[tuple[type, str], dict[tuple[str, tuple[Type, ...]], Unit]] = {}
        # The bands of each roll that has been made, without their conditions.
        self.bands: dict[str, dict[str, Band]] = {}
        # The units that are being checked, outermost first.
        self._open: list[Unit] = []

    def new_unit(self, sort: Any, name: n.Name, span: Span, kind: str) -> Unit:
        unit = Unit(len(self.program.units), sort, name.text, name.key, span, kind)
        self.program.units.append(unit)
        return unit

    def bare_scope(self, kind: str = "") -> Scope:
        """For checking what belongs to no unit."""
        kind = kind or self.program.first_kind
        return Scope(self, Unit(-1, "derived", "", "", NOWHERE, kind), kind)

    def instance(self, line: d.Procedure | d.RollDefinition, kind: str, types: tuple[Type, ...], span: Span) -> Unit:
        forms = self.instances.setdefault((type(line), line.name.key), {})
        if known := forms.get((kind, types)):
            return known
        what = "different kinds of values passed to one procedure"
        if self.exceeds(len(forms) + 1, limits.FORMS_OF_A_PROCEDURE, what, span):
            return next(iter(forms.values()))
        sort = "procedure" if isinstance(line, d.Procedure) else "roll"
        unit = forms[kind, types] = self.new_unit(sort, line.name, line.span, kind)
        found = len(self.diagnostics)
        self.check_unit(unit, span, line, zip(line.parameters, types, strict=True))
        if len(self.diagnostics) > found and any(type != ANY for type in types):
            call = Diagnostic("type-mismatch", "It is given these values here.", span)
            self.diagnostics[found:] = [
                each._replace(related=(call,)) if each.code == call.code and not each.related else each
                for each in self.diagnostics[found:]
            ]
        return unit

    def value(self, name: n.Name, kind: str) -> Unit:
        if (name.key, kind) not in self.program.values:
            line = self.book.definitions["value"][name.key]
            assert isinstance(line, n.Let | n.Ask)
            unit = self.new_unit("value", line.name, line.span, kind)
            self.program.values[name.key, kind] = unit.id
            self.check_unit(unit, name.span, line)
        return self.program.units[self.program.values[name.key, kind]]

    def derived(self, kind: str, name: n.Name) -> Unit:
        known = self.program.kinds[kind].derived
        if name.key not in known:
            line = self.derived_lines[kind, name.key]
            unit = self.new_unit("derived", line.name, line.span, kind)
            known[name.key] = unit.id
            self.check_unit(unit, name.span, line)
            if "changes" in unit.effects:
                message = f"`{unit.name}` is worked out on every read, so it must change nothing."
                self.diagnostics.append(Diagnostic("type-mismatch", message, line.span))
        return self.program.units[known[name.key]]

    def check_unit(self, unit: Unit, span: Span, line: object, parameters: Iterable[tuple[n.Name, Type]] = ()) -> None:
        unit.result = ANY
        if self.exceeds(len(self._open) + 1, limits.DEPTH, "procedures and values inside one another", span):
            return
        self._open.append(unit)
        scope = Scope(self, unit, unit.kind)
        unit.parameters = tuple([scope.declare(*pair).slot for pair in parameters])
        UNITS[type(line)](scope, line)
        self._open.pop()
        self.scopes[unit.id] = scope

    def exceeds(self, amount: int, limit: int, what: str, span: Span) -> bool:
        """Whether an amount is past its limit. Reports it if so."""
        if amount > limit:
            self.diagnostics += past_limit(what, limit, span).diagnostics
        return amount > limit

    def report_if_open(self, unit: Unit, span: Span) -> None:
        """Reports a value that is read while it is still being worked out."""
        if any(other is unit for other in self._open):
            help = "Work it out from other values, or give one of the two another name."
            self.diagnostics.append(Diagnostic("cycle", f"`{unit.name}` is worked out from itself.", span, help))

    def is_kind(self, name: n.Name | None) -> bool:
        """Whether a `for` names a kind of sheet, or is absent. Reports it if not."""
        if name and name.key not in self.program.kinds:
            self.bare_scope().unknown("kind of sheet", name, self.book.names("sheet"))
            return False
        if name and (sheet := self.book.find(d.Sheet, name.key)):
            self.references[name.span] = sheet.name.span
        return True

    def kind_of(self, move: d.Move) -> str:
        is_named = move.kind and move.kind.key in self.program.kinds and not self.role_of(move)
        return move.kind.key if move.kind and is_named else self.program.first_kind

    def role_of(self, move: d.Move) -> n.Name | None:
        """A kind of the same name comes first, unless an author has added it to the shipped game that has the move."""
        if move.kind is None or move.kind.key not in self.book.roles:
            return None
        sheet, files = self.book.find(d.Sheet, move.kind.key), self.book.files
        is_a_kind = sheet and (files[sheet.span.file].is_shipped or not files[move.span.file].is_shipped)
        return None if is_a_kind else self.book.roles[move.kind.key]

    def kind_of_rule(self, rule: d.Rule) -> str:
        """The kind that it names; else that of the move it is around or in; else the first."""
        trigger, named = rule.trigger, rule.kind
        if isinstance(trigger, d.Whenever) and isinstance(trigger.field, n.Member):
            owner = trigger.field.owner
            named = owner if isinstance(owner, n.Name) and owner.key != "you" else named
        if named and named.key in self.program.kinds:
            return named.key
        holder = self.book.holder(rule.owner) if rule.owner and not rule.facing else None
        if holder and (kind := self.book.kind_of(holder)) in self.program.kinds:
            is_carried = self.book.definitions["ready-made"] and not isinstance(trigger, d.Whenever)
            is_own = isinstance(trigger, d.Around) and (kind, trigger.name.key) in self.derived_lines
            return self.carrier_of(kind) if is_carried and not is_own and self.is_ready_made(holder) else kind
        titles = trigger.moves if isinstance(trigger, d.AroundAny) else rule.moves
        if isinstance(trigger, d.Around) and trigger.sort == "move":
            titles = (trigger.name,)
        for title in titles:
            if move := self.book.find(d.Move, title.key):
                return self.kind_of(move)
        return self.program.first_kind

    def is_ready_made(self, holder: d.Holder) -> bool:
        """Whether it is one, or is an ability that is written in one."""
        name = holder.playbook if isinstance(holder, d.Ability) else holder.name
        return bool(name and self.book.find(d.ReadyMade, name.key))

    def carrier_of(self, kind: str) -> str:
        """The first kind of sheet that has entries of this kind, at any depth; or else the kind itself."""
        seen = [kind]
        while outer := next((each for each in self.holding_kinds.get(seen[-1], ()) if each not in seen), None):
            seen.append(outer)
        return seen[-1]

    @cached_property
    def holding_kinds(self) -> dict[str, list[str]]:
        """For each kind of entry, the kinds that have a field of them."""
        found: dict[str, list[str]] = {}
        for kind in self.program.kinds.values():
            for entry in filter(None, (each.entry_kind for each in kind.fields.values())):
                found.setdefault(entry, []).append(kind.key)
        return found

    @cached_property
    def private_names(self) -> dict[str, str]:
        """The ruleset that each private name belongs to."""
        book = self.book
        private = (line for sort in book.definitions.values() for key, line in sort.items() if is_private(key))
        return {fold(line.name.text): book.files[line.span.file].ruleset for line in private}

    @cached_property
    def moves_titled(self) -> dict[str, list[d.Move]]:
        """`Book.moves_titled` for every key at once."""
        found: dict[str, list[d.Move]] = {}
        for move in self.book.all(d.Move) if self.book.has_playbooks else ():
            for key in {title_key(move.name.text), title_key(self.book.full_title(move))}:
                if move.owner or move.name.key == key:
                    found.setdefault(key, []).append(move)
        return found

    @cached_property
    def every_band(self) -> dict[str, Band]:
        lines = (line for roll in self.book.all(d.RollDefinition) for line in roll.lines)
        return {line.name.key: declared_band(line) for line in lines if isinstance(line, d.Band)}

    @cached_property
    def any_roll(self) -> RollView:
        return RollView(self.every_band, certain=False)

    @cached_property
    def index(self) -> Index:
        return Index(self.book)
