"""Decides which words of a line are keywords.

Few words are reserved, so `list`, `more` or `only` may be an author's names. Each token gets its possible
terminals, keyword first, and a depth-first search runs them through the LALR table, on a copy of the parser's
stack, until one reading gets to the end of the line. The parser then takes that reading with no doubt left.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from movebook.grammar.lexer import RESERVED, Token

Stack = tuple[int, ...]
Candidates = tuple[str, ...]

_REMEMBERED_LINES = 20_000
_LIMIT_WORDS = frozenset(["more", "higher", "less", "lower"])


class Stuck(NamedTuple):
    """The furthest token that any reading reached, and the terminals that would have fitted there."""

    position: int
    expected: frozenset[str]


class Reader:
    def __init__(self, states: Mapping[int, Mapping[str, tuple[Any, Any]]], terminals: Mapping[str, str]) -> None:
        self._states = states
        self._terminals = terminals
        self._known: dict[tuple[Stack, tuple[Candidates, ...]], tuple[str, ...] | Stuck] = {}

    def read(self, stack: Stack, tokens: Sequence[Token]) -> tuple[str, ...] | Stuck:
        shape = tuple([self._candidates(tokens, position) for position in range(len(tokens))])
        reading = self._known.get((stack, shape))
        if reading is None:
            if len(self._known) > _REMEMBERED_LINES:
                self._known.clear()
            reading = self._known[stack, shape] = self._search(stack, shape)
        return reading

    def _candidates(self, tokens: Sequence[Token], position: int) -> Candidates:
        kind, _, key, _ = tokens[position]
        if kind == "THROW" and key[0] in "dD":
            return ("SIDES", "THROW")
        if kind != "word" and kind != "symbol":
            return (kind,)
        terminal = self._terminals.get(key)
        following = tokens[position + 1].key
        if kind == "symbol":
            if key == "," and following in ("usually", "again"):
                return ("CLAUSE_COMMA", "COMMA")
            return ("STANDS_FOR", "EQUAL") if key == "=" else (terminal or "",)
        if key in RESERVED:
            return ("OR_LIMIT", "OR") if key == "or" and following in _LIMIT_WORDS else (terminal or "",)
        if key == "roll" and position and tokens[position - 1].key == "=" and following in ("+", "-"):
            return ("NAME",)
        # An option's first mark is its label, whatever the word.
        opens_marks = position and tokens[position - 1].key == "[" and following in (",", "]")
        readings = ("NAME",) if terminal is None or opens_marks else (terminal, "NAME")
        return (*readings, "DIE_NAME") if following in ("die", "dice") else readings

    def _search(self, start: Stack, shape: tuple[Candidates, ...]) -> tuple[str, ...] | Stuck:
        pending: list[tuple[Stack, tuple[str, ...]]] = [(start, ())]
        seen: set[tuple[Stack, int]] = set()
        furthest: dict[int, list[Stack]] = {}
        while pending:
            stack, reading = pending.pop()
            position = len(reading)
            if position == len(shape):
                return reading
            if (stack, position) in seen:
                continue
            seen.add((stack, position))
            furthest.setdefault(position, []).append(stack)
            for terminal in reversed(shape[position]):
                if (after := self._shift(stack, terminal)) is not None:
                    pending.append((after, (*reading, terminal)))
        position = max(furthest)
        return Stuck(position, frozenset(name for stack in furthest[position] for name in self._expected(stack)))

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
