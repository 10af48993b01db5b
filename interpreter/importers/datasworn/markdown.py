"""Markdown to plain paragraphs and bullet lists."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_TABLE_MACRO = re.compile(r"\{\{table\w*[:>][^{}]*\}\}")

# An "item" is part of a list. A "table" is only the place where the text says to show one of the move's tables.
Form = Literal["prose", "heading", "item", "table"]


class Block(NamedTuple):
    """A paragraph, a heading, a list or a table's place. `texts` holds a list's items, or the pieces of other text."""

    form: Form
    texts: tuple[str, ...] = ()
    on_match: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def is_paragraph(self) -> bool:
        return self.form in ("prose", "heading")


def blocks(markdown: str, is_prose: Callable[[str], bool]) -> list[Block]:
    """An item that `is_prose` is a paragraph, for all its bullet: some books list a move's results."""
    found: list[Block] = []
    for number, part in enumerate(_TABLE_MACRO.split(markdown)):
        found += [Block("table")] if number else []
        found += [block for node in SyntaxTreeNode(_PARSER.parse(part)).children for block in _blocks(node, is_prose)]
    return found


def plain(markdown: str) -> str:
    return _text(SyntaxTreeNode(_PARSER.parse(_TABLE_MACRO.sub("", markdown))))


def _blocks(node: SyntaxTreeNode, is_prose: Callable[[str], bool]) -> Iterator[Block]:
    if node.type in ("bullet_list", "ordered_list"):
        for are_prose, group in groupby(node.children, lambda item: is_prose(_text(item))):
            if are_prose:
                yield from (block for item in group for part in item.children for block in _blocks(part, is_prose))
            elif items := tuple(filter(None, map(_text, group))):
                yield Block("item", items)
    elif node.type == "blockquote":
        yield from (block for part in node.children for block in _blocks(part, is_prose))
    elif node.type == "table":
        rows = (" — ".join(filter(None, map(_text, row.children))) for part in node.children for row in part.children)
        yield from (Block("prose", (row,)) for row in rows if row)
    elif text := _text(node):
        parts = [part.type for inline in node.children for part in inline.children if _text(part)]
        is_heading = node.type == "heading" or (parts == ["strong"] and text[-1].isalnum())
        yield Block("heading" if is_heading else "prose", (text,))


def _text(node: SyntaxTreeNode) -> str:
    pieces = []
    for part in node.walk():
        if part.type in ("text", "code_inline", "code_block", "fence"):
            pieces.append(part.content)
        elif part.type in ("softbreak", "hardbreak", "inline"):
            pieces.append(" ")
    return " ".join("".join(pieces).split())
