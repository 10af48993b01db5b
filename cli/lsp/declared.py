"""The nodes that declare names, and the icons that editors show for them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lsprotocol.types import CompletionItemKind as Item
from lsprotocol.types import SymbolKind as Symbol

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.grammar.printer import printed
from movebook.interpreter.model.book import Book

ICONS: dict[type, tuple[Symbol, Item]] = {
    d.Move: (Symbol.Function, Item.Function),
    d.Sheet: (Symbol.Struct, Item.Struct),
    d.Field: (Symbol.Field, Item.Field),
    d.Words: (Symbol.Enum, Item.Enum),
    n.Word: (Symbol.EnumMember, Item.EnumMember),
    d.Die: (Symbol.Constant, Item.Constant),
    d.RollDefinition: (Symbol.Class, Item.Class),
    d.Band: (Symbol.EnumMember, Item.EnumMember),
    d.Procedure: (Symbol.Method, Item.Method),
    d.Rule: (Symbol.Event, Item.Event),
    n.Let: (Symbol.Variable, Item.Variable),
    n.Ask: (Symbol.Property, Item.Property),
    n.PickList: (Symbol.Array, Item.Enum),
    n.Option: (Symbol.Key, Item.Value),
}


class Declared(NamedTuple):
    """`node` is the line that brings the name in, and `holder` the top-level declaration around it."""

    name: n.Name
    node: Any
    holder: Any

    @property
    def heading(self) -> str:
        return next(printed(self.node)).text.removesuffix(":")


def own_name(node: Any) -> n.Name | None:
    return None if type(node) not in ICONS else node.label if isinstance(node, n.Option) else node.name


def declared_in(holder: Any) -> Iterator[Declared]:
    for node in n.walk(holder):
        names = [own_name(node)]
        match node:
            case d.Procedure() | d.RollDefinition():
                names += node.parameters
            case n.ForEach() | n.Add() | n.Each():
                names = [node.name]
            case n.Choose():
                names = [node.kept_as]
        yield from (Declared(name, holder if isinstance(node, n.Each) else node, holder) for name in names if name)


def declared_by(book: Book) -> Iterator[Declared]:
    for definitions in book.definitions.values():
        for definition in definitions.values():
            yield from declared_in(definition)


def holds(span: Span, line: int, column: int) -> bool:
    """The cursor just after a name is still on it."""
    return span.line == line and span.column <= column <= span.end
