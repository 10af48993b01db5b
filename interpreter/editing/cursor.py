"""The word that is being typed, what the parser expects in its place, and the text with something else put there."""

import re
import unicodedata
from functools import cached_property
from itertools import pairwise

from movebook.grammar.diagnostic import Span
from movebook.grammar.lexer import Line, Token, indent_of, scan_expression, split_declarations
from movebook.interpreter.editing.document import Document
from movebook.interpreter.editing.mending import finished, first_error, mend_declaration, mended, scanned

# A name that nothing has.
PROBE = "atthecursor_"

# No rule takes this sign, so the parser stops at it and says what it wanted.
_STOP = "§"
_OPENING_QUOTES = '"“”„«'
_REST_OF_TITLE = re.compile(r'[^"“”»]*["“”»](?![^\s,:])')
_OPEN_BRACE = re.compile(r"(?:^|[^{])(?:\{\{)*\{(?=[^{}]*$)")


def _is_in_a_name(character: str) -> bool:
    return character.isalnum() or character == "_" or unicodedata.category(character)[0] == "M"


class Cursor:
    """`start` and `end` are the offsets in the line of what a completion replaces, with its quotes if it has any."""

    def __init__(self, document: Document, line: int, column: int) -> None:
        self.line = line
        self._text = text = document.lines[line - 1]
        self._lines = document.lines
        self._above = _declaration_above([*document.lines[: line - 1], text[: column - 1] + _STOP])
        self.first_line = self._above[0].number if self._above else line

        self.start = self.end = column - 1
        while self.start and _is_in_a_name(text[self.start - 1]):
            self.start -= 1
        while self.end < len(text) and _is_in_a_name(text[self.end]):
            self.end += 1
        tokens = scanned(self._above, line, text[: self.start]).tokens
        quote = next((token for token in tokens if token.type == "symbol" and token.text in _OPENING_QUOTES), None)
        prose = quote or (tokens[-1] if tokens and tokens[-1].type == "PROSE" else None)
        brace = prose and _OPEN_BRACE.search(text[prose.span.column - 1 : self.start])
        self._brace = prose.span.column - 1 + brace.end() if prose and brace else None
        self._closing = '}"' if quote else "}"
        self.in_quotes = bool(quote and not brace)
        if quote and not brace:
            rest = _REST_OF_TITLE.match(text, column - 1)
            self.start, self.end = quote.span.column - 1, rest.end() if rest else self.end
        self.typed = text[self.start : column - 1]
        self._ahead = text[: self.start]

    @cached_property
    def _tokens(self) -> list[Token]:
        return self._scanned("").tokens

    def _scanned(self, text: str) -> Line:
        if self._brace is None:
            return scanned(self._above, self.line, self._ahead + text)
        return scan_expression(self._ahead[self._brace :] + text, Span("", self.line, self._brace + 1, 0))

    @property
    def opening(self) -> str:
        """The first word or sign of the line, if it is ahead of the word being typed."""
        return self._tokens[0].key if self._tokens else "" if self._brace is None else "{"

    @property
    def wants_label(self) -> bool:
        return self.opening == "pick" or [token.key for token in self._tokens[-2:]] == ["picked", "("]

    def move_titles(self) -> list[str]:
        """The move that the cursor is in, or in an example each that has been played."""
        keyword = "play" if self._above and self._above[0].tokens[0].key == "example" else "move"
        pairs = (pair for line in self._above for pair in pairwise(line.tokens))
        return [title.text for word, title in pairs if word.key == keyword and title.type == "STRING"]

    @cached_property
    def expected(self) -> frozenset[str]:
        """Empty in prose and comments, and where the line is broken ahead of the cursor."""
        line = self._scanned(_STOP)
        if not line.tokens or self.typed[:1].isdecimal():
            return frozenset()
        error = first_error([*self._above, line]) if self._brace is None else first_error([line], "embedded")
        return error.expected if error and error.token is line.tokens[-1] else frozenset()

    def with_text(self, text: str) -> list[str] | None:
        """Every line, with this in place of the word being typed; None if it cannot stand there."""
        rest = self._text[self.end :]
        if self._brace is not None:
            inside = self._ahead[self._brace :] + text
            endings = [")" * (inside.count("(") - inside.count(")")) + self._closing]
        else:
            endings = [rest, ""] if rest.strip() else [""]
        lines = list(self._lines)
        below = next((each for each in lines[self.line :] if each.strip()[:1] not in ("", "#")), "")
        opens_block = len(indent_of(below)) > len(indent_of(self._ahead))
        for ending in endings:
            lines[self.line - 1] = self._ahead + text + ending
            if whole := finished(self._above, self.line, lines[self.line - 1], opens_block):
                lines[self.line - 1] = whole
                return mended(lines)
        return None


def _declaration_above(lines: list[str]) -> list[Line]:
    """The earlier lines of the declaration that the last line is in, mended, with its blocks still open."""
    groups = split_declarations("\n".join(lines), "")[0]
    group = groups[-1] if groups and groups[-1][-1].number == len(lines) else []
    mend_declaration(group, until=len(lines))
    return [line for line in group if line.number < len(lines)]
