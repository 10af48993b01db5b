"""Decides which words of a line are keywords.

Few words are reserved, so `list`, `more` or `only` may be an author's names. Each token gets its possible
terminals, keyword first, and a depth-first search runs them through the LALR table, on a copy of the parser's
stack, until one reading gets to the end of the line. The parser then takes that reading with no doubt left.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from movebook.grammar.layout import with_layout
from movebook.grammar.lexer import RESERVED, Line, Token

Stack = tuple[int, ...]
Candidates = tuple[str, ...]

_REMEMBERED_LINES = 20_000
_LIMIT_WORDS = frozenset(["more", "higher", "above", "over", "less", "lower", "below", "under"])


class ParseError(Exception):
    """No reading gets through `line`. `token` is the furthest that any reached, and `expected` would have fitted there.

    Keywords and symbols are expected as they are typed, other terminals by their upper-case names.
    `stack` and `layout` are the parser's stack and the changes of indent just ahead of the line.
    """

    def __init__(self, line: Line, token: Token, expected: frozenset[str], stack: Stack, layout: list[Token]) -> None:
        self.line = line
        self.token = token
        self.expected = expected
        self.stack = stack
        self.layout = layout


class _Reading(NamedTuple):
    terminals: tuple[str, ...]
    stack: Stack


class _Stuck(NamedTuple):
    position: int
    expected: frozenset[str]


class Reader:
    def __init__(
        self,
        states: Mapping[int, Mapping[str, tuple[Any, Any]]],
        starts: Mapping[str, int],
        terminals: Mapping[str, str],
    ) -> None:
        self._states = states
        self._starts = starts
        self.keywords = terminals
        self._spellings = {name: spelling for spelling, name in terminals.items()}
        self._known: dict[tuple[Stack, tuple[Candidates, ...]], _Reading | _Stuck] = {}

    def lines(self, lines: Sequence[Line], start: str) -> Iterator[tuple[list[Token], tuple[str, ...]]]:
        """Each line's tokens, layout included, and the terminal that each one is. Raises ParseError."""
        stack: Stack = (self._starts[start],)
        for line, layout, tokens in with_layout(lines):
            terminals, stack = self.line(stack, line, layout, tokens)
            yield layout + tokens, terminals

    def line(self, stack: Stack, line: Line, layout: list[Token], tokens: list[Token]) -> _Reading:
        tokens = layout + tokens
        shape = tuple([self._candidates(tokens, position) for position in range(len(tokens))])
        reading = self._known.get((stack, shape))
        if reading is None:
            if len(self._known) > _REMEMBERED_LINES:
                self._known.clear()
            reading = self._known[stack, shape] = self._search(stack, shape)
        if isinstance(reading, _Stuck):
            raise ParseError(line, tokens[reading.position], reading.expected, stack, layout)
        return reading

    def _candidates(self, tokens: Sequence[Token], position: int) -> Candidates:
        """The terminals that a token could be, the preferred one first."""
        kind, _, key, _ = tokens[position]
        if kind == "THROW" and key[0] in "dD":
            return ("SIDES", "THROW")
        if kind != "word" and kind != "symbol":
            return (kind,)
        terminal = self.keywords.get(key)
        following = tokens[position + 1].key
        if kind == "symbol":
            if key == "," and following in ("usually", "again"):
                return ("CLAUSE_COMMA", "COMMA")
            return ("STANDS_FOR", "EQUAL") if key == "=" else (terminal or "",)
        if key in RESERVED:
            return ("OR_LIMIT", "OR") if key == "or" and following in _LIMIT_WORDS else (terminal or "",)
        if key == "roll" and position and tokens[position - 1].key == "=" and following in ("+", "-"):
            return ("NAME",)
        if key == "named" and following in ("die", "dice") and tokens[position - 1].type == "NUMBER":
            return ("DIE_NAME",)
        # An option's first mark is its label, whatever the word.
        opens_marks = position and tokens[position - 1].key == "[" and following in (",", "]")
        readings = ("NAME",) if terminal is None or opens_marks else (terminal, "NAME")
        return (*readings, "DIE_NAME") if following in ("die", "dice") else readings

    def _search(self, start: Stack, shape: tuple[Candidates, ...]) -> _Reading | _Stuck:
        pending: list[tuple[Stack, tuple[str, ...]]] = [(start, ())]
        seen: set[tuple[Stack, int]] = set()
        furthest: dict[int, list[Stack]] = {}
        while pending:
            stack, reading = pending.pop()
            position = len(reading)
            if position == len(shape):
                return _Reading(reading, stack)
            if (stack, position) in seen:
                continue
            seen.add((stack, position))
            furthest.setdefault(position, []).append(stack)
            for terminal in reversed(shape[position]):
                if (after := self._shift(stack, terminal)) is not None:
                    pending.append((after, (*reading, terminal)))
        position = max(furthest)
        expected = {name for stack in furthest[position] for name in self._expected(stack)}
        return _Stuck(position, frozenset(self._spellings.get(name, name) for name in expected))

    def _expected(self, stack: Stack) -> list[str]:
        return [name for name in self._states[stack[-1]] if name.isupper() and self._shift(stack, name) is not None]

    def _shift(self, stack: Stack, terminal: str) -> Stack | None:
        """The stack after the parser takes this terminal, or None if it would not."""
        states = self._states
        while (step := states[stack[-1]].get(terminal)) is not None:
            target = step[1]
            if isinstance(target, int):
                return (*stack, target)
            stack = stack[: len(stack) - len(target.expansion)]
            goto = states[stack[-1]].get(target.origin.name)
            if goto is None:
                break
            stack = (*stack, goto[1])
            if terminal == "$END" and len(stack) == 2 and "$END" not in states[stack[-1]]:
                return stack
        return None
