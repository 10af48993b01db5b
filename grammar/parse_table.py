"""Runs the LALR table that Lark makes of the grammar.

Lark's own loop looks up each rule by a hash that is worked out in Python, and calls a function even for a rule that
only hands on its one part. A lone number goes through a dozen of those, so the table is first put in a plainer form.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from lark import Lark
from lark.grammar import Rule
from lark.parse_tree_builder import ExpandSingleChild

from movebook.grammar.lexer import Token

Stack = tuple[int, ...]
_Build = Callable[[list[Any]], object] | None


class _Reduction(NamedTuple):
    """`size` parts become one of the rule `name`. With no `build`, the one part stays as it is."""

    size: int
    name: str
    build: _Build


class ParseTable:
    """`builder` gives the `build` of each rule. Without one, they build Lark's own trees."""

    def __init__(self, lark: Lark, start: str, builder: Callable[[Rule], _Build] | None) -> None:
        made: Any = lark.parse_interactive(start=start).parser_state.parse_conf
        reductions = {}
        for rule, build in made.callbacks.items():
            if builder:
                build = builder(rule)
            elif type(build) is ExpandSingleChild and len(rule.expansion) == 1:
                build = None
            reductions[id(rule)] = _Reduction(len(rule.expansion), str(rule.origin.name), build)
        # By state, and then by a terminal or a finished rule: the next state, or a reduction.
        self._steps: dict[int, dict[str, Any]] = {
            state: {name: step if type(step) is int else reductions[id(step)] for name, (_, step) in steps.items()}
            for state, steps in made.states.items()
        }
        self.starts: dict[str, int] = made.parse_table.start_states
        self._ends = frozenset(made.parse_table.end_states.values())

    def shift(self, stack: Stack, terminal: str) -> Stack | None:
        """The stack after the parser takes this terminal, or None if it would not."""
        steps = self._steps
        state, height = stack[-1], len(stack) - 1
        # The stack is always `stack[:height]` and then `state`, so none is made until the end, or an empty rule.
        while (step := steps[state].get(terminal)) is not None:
            if type(step) is int:
                return (*stack[:height], state, step)
            size, name, _ = step
            if not size:
                stack = (*stack[:height], state)
            height -= size - 1
            state = steps[stack[height - 1]][name]
            if state in self._ends and terminal == "$END":
                return (*stack[:height], state)
        return None

    def expected(self, stack: Stack) -> list[str]:
        return [name for name in self._steps[stack[-1]] if name.isupper() and self.shift(stack, name) is not None]

    def build(self, tokens: Iterable[Token], start: str, leaves: dict[str, Callable[[Token], object]]) -> object:
        """The tree of tokens that are known to fit. `leaves` builds those terminals that become nodes."""
        steps, states, values = self._steps, [self.starts[start]], list[Any]()
        for token in tokens:
            terminal = token.type
            while type(step := steps[states[-1]][terminal]) is not int:
                size, name, build = step
                if build:
                    first = len(values) - size
                    values[first:] = [build(values[first:])]
                    states[first + 1 :] = [steps[states[first]][name]]
                else:
                    states[-1] = steps[states[-2]][name]
                if terminal == "$END" and states[-1] in self._ends:
                    return values[-1]
            states.append(step)
            values.append(leaves[terminal](token) if terminal in leaves else token)
        raise AssertionError("The tokens have no end.")
