"""Turns a line that the parser could not read into a plain sentence and something to try."""

from collections.abc import Sequence

from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.lexer import Line, Token
from movebook.grammar.names import nearest
from movebook.grammar.readings import Reader, Stumble


def in_declaration(
    reader: Reader, groups: Sequence[Sequence[Line]], index: int, stumble: Stumble, briefly: bool
) -> tuple[Diagnostic, range]:
    return _explain(stumble.line, stumble.token, stumble.expected), range(index, index + 1)


def in_expression(reader: Reader, stumble: Stumble, span: Span) -> Diagnostic:
    return _explain(stumble.line, stumble.token, stumble.expected)


def _explain(line: Line, token: Token, expected: frozenset[str]) -> Diagnostic:
    """`expected` holds keywords and symbols as they are typed, and other terminals by their upper-case names."""
    if token.type == "NEWLINE" and ":" in expected:
        return Diagnostic("syntax", "This line needs a colon at its end.", token.span, f"Write `{line.text.strip()}:`")
    if token.type == "RAGGED":
        return Diagnostic("syntax", "This line's indent matches no line above it.", token.span)
    if token.type == "INDENT":
        return Diagnostic("syntax", "This line is indented, but the line above opens no block.", token.span)
    if "INDENT" in expected:
        return Diagnostic("syntax", "Something indented must follow a colon.", token.span)
    first = line.tokens[0]
    if keyword := nearest(first.text, ["choose", "roll", "ask", "let", "set", "add", "move"]):
        return Diagnostic("syntax", "This line cannot be read.", token.span, f"Did you mean `{keyword}`?")
    return Diagnostic("syntax", f"`{token.text}` does not fit here.", token.span)
