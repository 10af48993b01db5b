"""A file's declarations as a tree, with moves under their `group` headings."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from movebook.cli.lsp.declared import ICONS, declared_in
from movebook.cli.lsp.mending import BLANK
from movebook.cli.lsp.workspace import Document
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.grammar.lexer import split_declarations
from movebook.grammar.printer import prose_text, type_text
from movebook.interpreter.model.book import SORTS

_PARTS = (d.Field, d.Band, n.Word, n.Ask, n.Let, n.PickList, n.Option)
_AMENDED = {sort: ICONS[shape][0] for shape, sort in SORTS.items()}


def outline(document: Document) -> list[types.DocumentSymbol]:
    last_lines = {group[0].number: group[-1].number for group in split_declarations("\n".join(document.mended), "")[0]}
    symbols: list[types.DocumentSymbol] = []
    members, group = symbols, None
    for declaration in document.tree.declarations:
        symbol = _declaration(document, declaration, last_lines[declaration.span.line])
        if symbol and isinstance(declaration, d.Header):
            symbols.append(symbol)
            members, group = [], symbol
            group.children = members
        elif symbol:
            members.append(symbol)
            if group:
                group.range = types.Range(group.range.start, symbol.range.end)
    return symbols


def flattened(uri: str, symbols: list[types.DocumentSymbol], holder: str = "") -> Iterator[types.SymbolInformation]:
    """For an editor that cannot show a tree."""
    for symbol in symbols:
        place = types.Location(uri, symbol.range)
        yield types.SymbolInformation(location=place, name=symbol.name, kind=symbol.kind, container_name=holder or None)
        yield from flattened(uri, list(symbol.children or ()), symbol.name)


def _declaration(document: Document, line: d.Declaration, last: int) -> types.DocumentSymbol | None:
    node: Any = line.new if isinstance(line, d.Replace) else line
    if isinstance(node, d.Header) and node.keyword == "group":
        return _symbol(document, n.Name(node.span, node.text, ""), types.SymbolKind.Namespace, "", last)
    if not hasattr(node, "name"):
        return None
    kind = ICONS[type(node)][0] if type(node) in ICONS else _AMENDED.get(getattr(node, "sort", ""))
    keywords = document.lines[line.span.line - 1][: node.name.span.column - 1].strip().lower()
    detail = f"when {prose_text(node.when)}" if isinstance(node, d.Move) and node.when else keywords
    symbol = _symbol(document, node.name, kind or types.SymbolKind.Object, detail, last)
    symbol.children = [
        _symbol(document, name, ICONS[type(part)][0], _detail(part), name.span.line)
        for name, part, _ in declared_in(node)
        if part is not node and isinstance(part, _PARTS) and name.text != BLANK
        if not isinstance(part, n.Word) or isinstance(node, d.Words)
    ]
    return symbol


def _detail(part: Any) -> str:
    if isinstance(part, d.Field | n.Ask):
        return type_text(part.type)
    return prose_text(part.text) if isinstance(part, n.Option) else ""


def _symbol(document: Document, name: n.Name, kind: types.SymbolKind, detail: str, last: int) -> types.DocumentSymbol:
    first = name.span.line
    text = document.lines[first - 1]
    end = document.range(Span("", last, 1, len(document.lines[last - 1]) + 1)).end
    whole = types.Range(document.position(first, len(text) - len(text.lstrip()) + 1), end)
    # Editors refuse a symbol with no name.
    shown = name.text if name.text.strip() and name.text != BLANK else text.strip()
    detail = detail.replace(BLANK, "…")
    selection = whole if name.text == BLANK else document.range(name.span)
    return types.DocumentSymbol(name=shown, kind=kind, range=whole, selection_range=selection, detail=detail or None)
