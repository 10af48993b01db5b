"""Checks a whole book in order: kinds of sheet, moves, rules, whatever nothing has reached, and then examples."""

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.interpreter.model import code as c
from movebook.interpreter.model.book import Book
from movebook.interpreter.model.program import Field, Kind, Program
from movebook.interpreter.model.reach import inputs, reach

# Importing a module of checks registers them.
from movebook.interpreter.resolve import assignments, calls, expressions, picks, rolls, statements  # noqa: F401
from movebook.interpreter.resolve.examples import check_example
from movebook.interpreter.resolve.index import type_of
from movebook.interpreter.resolve.rules import check_rules
from movebook.interpreter.resolve.scope import Resolver, Scope, duplicate
from movebook.interpreter.resolve.shapes import check_words, checked_field


def resolve(book: Book) -> Resolver:
    resolver = Resolver(Program(book))
    _check_kinds(resolver)
    for words in book.all(d.Words):
        check_words(resolver.bare_scope(), words.words)
    for move in book.all(d.Move):
        _check_move(resolver, move)
    check_rules(resolver)
    resolver.program.examples = [check_example(resolver, example) for example in book.examples]
    _check_labels(resolver)
    _check_passed(resolver)
    book.words = resolver.index.spellings
    return resolver


def _check_move(resolver: Resolver, move: d.Move) -> None:
    resolver.is_kind(move.kind)
    unit = resolver.new_unit("move", move.name, move.span, resolver.kind_of(move))
    resolver.program.moves[unit.key] = unit.id
    scope = resolver.scopes[unit.id] = Scope(resolver, unit, unit.kind)
    unit.body = scope.block(move.body)


def _check_kinds(resolver: Resolver) -> None:
    sheets = list(resolver.book.all(d.Sheet))
    kinds = resolver.program.kinds
    kinds.update({sheet.name.key: Kind(sheet.name.text, sheet.name.key) for sheet in sheets})
    if not kinds:
        kinds["character"] = Kind("character", "character")
    # Ranges and worked-out fields may name any field, so every field's type comes first.
    lines = {sheet.name.key: _field_lines(resolver, sheet) for sheet in sheets}
    for key, fields in lines.items():
        for position, line in enumerate(fields):
            shape = c.Shape(type_of(resolver.book, line.type))
            kinds[key].fields[line.name.key] = Field(*line.name, position, shape, None, "")
    for key, fields in lines.items():
        checked = [checked_field(resolver.bare_scope(key), line, position) for position, line in enumerate(fields)]
        kinds[key].fields = {field.key: field for field in checked}
        ends = {field.key: (field.shape.low, field.shape.high) for field in checked}
        kinds[key].tied = tuple(k for k in ends if any(end and type(end) is not c.Const for end in ends[k]))
    for (key, _), derived in resolver.derived_lines.items():
        resolver.derived(key, derived.name)


def _field_lines(resolver: Resolver, sheet: d.Sheet) -> list[d.Field]:
    first: dict[str, d.Field | n.Let] = {}
    for line in sheet.lines:
        if (old := first.setdefault(line.name.key, line)) is not line:
            message = f"A {sheet.name.text} already has a field `{line.name.text}`."
            help = "To change it in a house rule, put `replace` in front."
            resolver.diagnostics.append(duplicate(message, line.name, old.name.span, help))
    return [line for line in first.values() if isinstance(line, d.Field)]


def _check_labels(resolver: Resolver) -> None:
    labels = resolver.index.labels if resolver.tested_labels else {}
    for scope, label in resolver.tested_labels:
        if label.key in labels:
            own = (o.span for choice in scope.unit.lists for o in choice.options if o.key == label.key)
            resolver.references[label.span] = next(own, labels[label.key].span)
        # A house rule may remove an option that a shipped game tests for. It is then never picked.
        elif resolver.book.files[label.span.file].is_root or not scope.is_shipped(label.span):
            scope.unknown("option", label, [each.text for each in labels.values()])


def _check_passed(resolver: Resolver) -> None:
    known: dict[tuple[str, bool], dict[str, tuple[str, Span]]] = {}
    for scope, move, name in resolver.passed:
        # An example's answers come from outside, so they reach played moves too.
        key = (move.name.key, scope.unit.sort == "example")
        if key not in known:
            units = reach(resolver.program, resolver.program.move(key[0]), through_plays=key[1])
            known[key] = {each.key: (each.name, (each.ask or each.unit).span) for each in reversed(inputs(units))}
        if name.key in known[key]:
            resolver.references[name.span] = known[key][name.key][1]
        elif not resolver.book.unread:
            scope.unknown(f'question in "{move.name.text}"', name, [text for text, _ in known[key].values()])
