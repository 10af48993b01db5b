"""Makes the units of a program: each move, and each form of a procedure, roll and value that something reaches."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from movebook.grammar import declarations as d
from movebook.grammar import limits
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import NOWHERE, Diagnostic, Span, past_limit
from movebook.grammar.names import suggest

# Importing a module of checks registers them.
from movebook.interpreter.load.resolve import calls, changes, expressions, picks  # noqa: F401
from movebook.interpreter.load.resolve.examples import check_example
from movebook.interpreter.load.resolve.index import Index
from movebook.interpreter.load.resolve.rolls import check_definition, declared_band
from movebook.interpreter.load.resolve.rules import attach_rules
from movebook.interpreter.load.resolve.scope import Scope
from movebook.interpreter.load.resolve.shapes import check_words, checked_field, type_of
from movebook.interpreter.load.resolve.statements import ask, returning
from movebook.interpreter.model import code as c
from movebook.interpreter.model.book import Book
from movebook.interpreter.model.program import Band, Field, Kind, Program, Unit
from movebook.interpreter.model.reach import inputs, reach
from movebook.interpreter.model.types import ANY, Type

# Finding the nearest name is slow, and nobody reads a thousand of them.
_MOST_SUGGESTIONS = 100


def resolve(book: Book) -> "Resolver":
    resolver = Resolver(Program(book))
    resolver.check_all()
    return resolver


class Resolver:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.book = program.book
        self.diagnostics: list[Diagnostic] = []
        self.references: dict[Span, Span] = {}
        self.read_by_word: set[str] = set()
        # The scope of each finished unit, for the rules that see into it.
        self.scopes: dict[int, Scope] = {}
        self.returned: dict[Span, Type] = {}
        # Once one move has opened too many lists, every other that uses them would spend as long to say the same.
        self.lists_ran_away = False
        # Names that can be judged only when everything else is known.
        self.tested_labels: list[tuple[Scope, n.Name]] = []
        self.passed: list[tuple[Scope, d.Move, n.Name]] = []
        self.derived_lines = {
            (sheet.name.key, line.name.key): line
            for sheet in self.book.all(d.Sheet)
            for line in sheet.lines
            if isinstance(line, n.Let)
        }
        self._instances: dict[tuple[type, str], dict[tuple[str, tuple[Type, ...]], Unit]] = {}
        self._open: list[Unit] = []

    def check_all(self) -> None:
        self._check_kinds()
        for words in self.book.all(d.Words):
            check_words(self.bare_scope(), words.words)
        for move in self.book.all(d.Move):
            self._check_move(move)
        attach_rules(self, self._check_unreached)
        self.program.examples = [check_example(self, example) for example in self.book.examples]
        self._check_labels()
        self._check_passed()

    # ------------------------------------------------------------ units

    def new_unit(self, sort: Any, name: n.Name, span: Span, kind: str) -> Unit:
        unit = Unit(len(self.program.units), sort, name.text, name.key, span, kind)
        self.program.units.append(unit)
        return unit

    def bare_scope(self, kind: str = "") -> Scope:
        """For checking what belongs to no unit."""
        kind = kind or self.program.first_kind
        return Scope(self, Unit(-1, "derived", "", "", NOWHERE, kind), kind)

    def instance(self, line: d.Procedure | d.RollDefinition, kind: str, types: tuple[Type, ...], span: Span) -> Unit:
        forms = self._instances.setdefault((type(line), line.name.key), {})
        if (kind, types) in forms:
            return forms[kind, types]
        if len(forms) >= limits.FORMS_OF_A_PROCEDURE:
            what = "different kinds of values passed to one procedure"
            self.diagnostics += past_limit(what, limits.FORMS_OF_A_PROCEDURE, span).diagnostics
            return next(iter(forms.values()))
        sort = "procedure" if isinstance(line, d.Procedure) else "roll"
        unit = forms[kind, types] = self.new_unit(sort, line.name, line.span, kind)

        def check(scope: Scope) -> None:
            unit.parameters = tuple(scope.declare(*pair).slot for pair in zip(line.parameters, types, strict=True))
            if isinstance(line, d.RollDefinition):
                return check_definition(scope, line)
            unit.body, unit.result = returning(scope, line)
            for site in scope.roll.sites if scope.roll else ():
                site.append(c.Reader(line.span, ()))
            return None

        found = len(self.diagnostics)
        self._check(unit, span, check)
        if any(type != ANY for type in types):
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
            self._check(unit, name.span, lambda scope: self._check_value(scope, line))
        return self.program.units[self.program.values[name.key, kind]]

    def derived(self, kind: str, name: n.Name) -> Unit:
        known = self.program.kinds[kind].derived
        if name.key not in known:
            line = self.derived_lines[kind, name.key]
            unit = self.new_unit("derived", line.name, line.span, kind)
            known[name.key] = unit.id
            self._check(unit, name.span, lambda scope: self._check_value(scope, line))
            if "changes" in unit.effects:
                message = f"`{unit.name}` is worked out on every read, so it must change nothing."
                self.diagnostics.append(Diagnostic("type-mismatch", message, line.span))
        return self.program.units[known[name.key]]

    def _check(self, unit: Unit, span: Span, check: Callable[[Scope], None]) -> None:
        unit.result = ANY
        if len(self._open) >= limits.DEPTH:
            self.diagnostics += past_limit("procedures and values inside one another", limits.DEPTH, span).diagnostics
            return
        self._open.append(unit)
        scope = Scope(self, unit, unit.kind)
        check(scope)
        self._open.pop()
        self.scopes[unit.id] = scope

    def report_if_open(self, unit: Unit, span: Span) -> None:
        """For a value that is read from the sheet it is being worked out for."""
        if any(other is unit for other in self._open):
            help = "Work it out from other values, or give one of the two another name."
            self.diagnostics.append(Diagnostic("cycle", f"`{unit.name}` is worked out from itself.", span, help))

    def _check_value(self, scope: Scope, line: n.Let | n.Ask) -> None:
        unit = scope.unit
        if isinstance(line, n.Let):
            unit.body, unit.result = returning(scope, line)
        else:
            code = ask(scope, line)
            unit.body = (code, c.Leave(line.span, "return", c.Local(line.span, code.slot, code.name)))
            unit.result = code.shape.type

    def _check_move(self, move: d.Move) -> None:
        self.is_kind(move.kind)
        unit = self.new_unit("move", move.name, move.span, self.kind_of(move))
        self.program.moves[unit.key] = unit.id
        scope = self.scopes[unit.id] = Scope(self, unit, unit.kind)
        unit.body = scope.block(move.body)

    def _check_unreached(self) -> None:
        """Checks what nothing uses as if the first kind acted, or another kind if that fits better."""
        reached = {key for key, _ in self.program.values}
        for sort in ("value", "roll", "procedure"):
            for line in self.book.definitions[sort].values():
                if line.name.key in reached if sort == "value" else (type(line), line.name.key) in self._instances:
                    continue
                found = len(self.diagnostics)
                attempts = []
                for kind in self.program.kinds:
                    if isinstance(line, d.Procedure | d.RollDefinition):
                        self.instance(line, kind, (ANY,) * len(line.parameters), line.span)
                    else:
                        self.value(line.name, kind)
                    attempts.append(self.diagnostics[found:])
                    del self.diagnostics[found:]
                    if not any(each.code == "unknown-name" for each in attempts[-1]):
                        break
                lines = {node.span.line for node in n.walk(line) if hasattr(node, "span")} if attempts[0] else set()
                # Faults in what it calls show only in the first attempt that reaches them.
                elsewhere = [each for each in attempts[0] if each.line not in lines and len(attempts) > 1]
                self.diagnostics += [
                    *min(attempts, key=len),
                    *(each for each in elsewhere if each.code != "unknown-name"),
                ]

    # ------------------------------------------------------------ kinds

    def _check_kinds(self) -> None:
        sheets = list(self.book.all(d.Sheet))
        kinds = self.program.kinds
        kinds.update({sheet.name.key: Kind(sheet.name.text, sheet.name.key) for sheet in sheets})
        if not kinds:
            kinds["character"] = Kind("character", "character")
        # Ranges and worked-out fields may name any field, so every field's type comes first.
        lines = {sheet.name.key: self._field_lines(sheet) for sheet in sheets}
        for key, fields in lines.items():
            for position, line in enumerate(fields):
                shape = c.Shape(type_of(self.book, line.type))
                kinds[key].fields[line.name.key] = Field(
                    line.name.span, line.name.text, line.name.key, position, shape, None, ""
                )
        for key, fields in lines.items():
            checked = [checked_field(self.bare_scope(key), line, position) for position, line in enumerate(fields)]
            kinds[key].fields = {field.key: field for field in checked}
            ends = {field.key: (field.shape.low, field.shape.high) for field in checked}
            kinds[key].tied = tuple(k for k in ends if any(end and type(end) is not c.Const for end in ends[k]))
        for (key, _), derived in self.derived_lines.items():
            self.derived(key, derived.name)

    def _field_lines(self, sheet: d.Sheet) -> list[d.Field]:
        first: dict[str, d.Field | n.Let] = {}
        for line in sheet.lines:
            if (old := first.setdefault(line.name.key, line)) is not line:
                message = f"A {sheet.name.text} already has a field `{line.name.text}`."
                help = "To change it in a house rule, put `replace` in front."
                earlier = Diagnostic("duplicate", "It is first declared here.", old.name.span)
                self.diagnostics.append(Diagnostic("duplicate", message, line.name.span, help, related=(earlier,)))
        return [line for line in first.values() if isinstance(line, d.Field)]

    def is_kind(self, name: n.Name | None) -> bool:
        """Whether a `for` names a kind of sheet, or is absent. Reports it if not."""
        if name and name.key not in self.program.kinds:
            self.bare_scope().unknown("kind of sheet", name, self.book.names("sheet"))
            return False
        if name and (sheet := self.book.find(d.Sheet, name.key)):
            self.references[name.span] = sheet.name.span
        return True

    def kind_of(self, move: d.Move) -> str:
        return move.kind.key if move.kind and move.kind.key in self.program.kinds else self.program.first_kind

    def kind_of_rule(self, rule: d.Rule) -> str:
        """The kind that it names; else that of the move it is around or in; else the first."""
        trigger, named = rule.trigger, rule.kind
        if isinstance(trigger, d.Whenever) and isinstance(trigger.field, n.Member):
            owner = trigger.field.owner
            named = owner if isinstance(owner, n.Name) and owner.key != "you" else named
        if named and named.key in self.program.kinds:
            return named.key
        titles = (trigger.name,) if isinstance(trigger, d.Around) and trigger.sort == "move" else rule.moves
        move = self.book.find(d.Move, titles[0].key) if titles else None
        return self.kind_of(move) if move else self.program.first_kind

    # ------------------------------------------------------------ look-ups across the whole book

    @cached_property
    def every_band(self) -> dict[str, Band]:
        lines = (line for roll in self.book.all(d.RollDefinition) for line in roll.lines)
        return {line.name.key: declared_band(line) for line in lines if isinstance(line, d.Band)}

    @cached_property
    def index(self) -> Index:
        return Index(self.book)

    def is_function(self, key: str) -> bool:
        return key in calls.BUILT_IN or key in self.book.definitions["procedure"]

    def report_unknown(self, message: str, name: n.Name, known: Iterable[str], quote: str, help: str) -> None:
        names = tuple(known) if len(self.diagnostics) < _MOST_SUGGESTIONS else ()
        found = suggest(name.text, names, quote)
        help = found if found.startswith("Did") or not help else help
        self.diagnostics.append(Diagnostic("unknown-name", message, name.span, help, known=names))

    def _check_labels(self) -> None:
        labels = self.index.labels if self.tested_labels else {}
        for scope, label in self.tested_labels:
            if label.key not in labels:
                scope.unknown("option", label, [each.text for each in labels.values()])
            else:
                own = (o.span for choice in scope.unit.lists for o in choice.options if o.key == label.key)
                self.references[label.span] = next(own, labels[label.key].span)

    def _check_passed(self) -> None:
        known: dict[tuple[str, bool], dict[str, tuple[str, Span]]] = {}
        for scope, move, name in self.passed:
            # An example's answers come from outside, so they reach played moves too.
            key = (move.name.key, scope.unit.sort == "example")
            if key not in known:
                units = reach(self.program, self.program.move(key[0]), through_plays=key[1])
                known[key] = {each.key: (each.name, (each.ask or each.unit).span) for each in reversed(inputs(units))}
            if name.key in known[key]:
                self.references[name.span] = known[key][name.key][1]
            elif not self.book.unread:
                scope.unknown(f'question in "{move.name.text}"', name, [text for text, _ in known[key].values()])
