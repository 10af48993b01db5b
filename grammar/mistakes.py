"""Turns a line that the parser could not read into a plain sentence and something to try."""

from collections.abc import Sequence

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.lexer import Line, Token
from movebook.grammar.names import nearest


def explain(lines: Sequence[Line], line: Line, token: Token, expected: frozenset[str]) -> Diagnostic:
    """`expected` holds keywords and symbols as they are typed, and other terminals by their upper-case names."""
    if token.type == "NEWLINE" and ":" in expected:
        return Diagnostic("syntax", "This line needs a colon at its end.", token.span, f"Write `{line.text.strip()}:`")
    if token.type == "INDENT":
        return Diagnostic("syntax", "This line is indented, but the line above opens no block.", token.span)
    if "INDENT" in expected:
        return Diagnostic("syntax", "Something indented must follow a colon.", token.span)
    first = line.tokens[0]
    if keyword := nearest(first.text, ["choose", "roll", "ask", "let", "set", "add", "move"]):
        return Diagnostic("syntax", "This line cannot be read.", token.span, f"Did you mean `{keyword}`?")
    return Diagnostic("syntax", f"`{token.text}` does not fit here.", token.span)
