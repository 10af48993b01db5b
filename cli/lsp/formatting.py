"""The formatter's result as an edit."""

from lsprotocol import types

from movebook.cli.lsp.workspace import Document
from movebook.grammar import source
from movebook.grammar.formatter import format_text
from movebook.interpreter.load.sources import parser


def formatting(document: Document) -> list[types.TextEdit]:
    """Line ends and a byte-order mark are kept. Raises MovebookError if the text has a syntax error."""
    text, saved_as = source.read(document.saved, document.path)
    formatted = saved_as.encode(format_text(parser(), text, document.path)).decode(saved_as.encoding)
    return [] if formatted == document.raw else [types.TextEdit(document.whole(), formatted)]
