"""Markdown to plain paragraphs and bullet lists."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_TABLE_MACRO = re.compile(r"\{\{table\w*[:>][^{}]*\}\}")


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False


class Bullets(NamedTuple):
    items: tuple[str, ...]


class TablePlace(NamedTuple):
    """Where the text says to show one of the move's tables."""


Block = Paragraph | Bullets | TablePlace


def blocks(markdown: str) -> list[Block]:
    found: list[Block] = []
    for number, part in enumerate(_TABLE_MACRO.split(markdown)):
        found += [TablePlace()] if number else []
        found += [block for node in SyntaxTreeNode(_PARSER.parse(part)).children for block in _blocks(node)]
    return found


def plain(markdown: str) -> str:
    return _text(SyntaxTreeNode(_PARSER.parse(_TABLE_MACRO.sub("", markdown))))


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[^.][.!?]) (?=[A-Z])", text)


def _blocks(node: SyntaxTreeNode) -> Iterator[Block]:
    if node.type in ("bullet_list", "ordered_list"):
        if items := tuple(filter(None, map(_text, node.children))):
            yield Bullets(items)
    elif node.type == "table":
        rows = (" — ".join(filter(None, map(_text, row.children))) for part in node.children for row in part.children)
        yield from map(Paragraph, filter(None, rows))
    elif text := _text(node):
        parts = [part.type for inline in node.children for part in inline.children if _text(part)]
        yield Paragraph(text, node.type == "heading" or (parts == ["strong"] and text[-1].isalnum()))


def _text(node: SyntaxTreeNode) -> str:
    pieces = []
    for part in node.walk():
        if part.type in ("text", "code_inline", "code_block", "fence"):
            pieces.append(part.content)
        elif part.type in ("softbreak", "hardbreak", "inline"):
            pieces.append(" ")
    return " ".join("".join(pieces).split())
