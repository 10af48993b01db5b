"""Text to a syntax tree, with a finding for each broken line.

The lexer splits a file into declarations, and each is parsed by itself, so that a mistake in one spoils no other. For
each line, readings.py decides which words are keywords, and the tokens are then fed to Lark's LALR parser, which calls
the builder. A declaration with a mistake is left out of the tree, and `mistakes` goes over it line by line.
"""

import os
from collections.abc import Iterator, Sequence
from typing import Any, cast

from lark import Lark
from lark.lexer import Lexer

from movebook.grammar import limits
from movebook.grammar.builder import LEAVES, Builder
from movebook.grammar.declarations import Declaration, File
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault
from movebook.grammar.lexer import Line, Token, scan_expression, split_declarations
from movebook.grammar.names import title_key
from movebook.grammar.nodes import Expression
from movebook.grammar.readings import ParseError, Reader


class _FedByHand(Lexer):
    """Keeps Lark from building a lexer: tokens are fed to it a line at a time."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *state: Any) -> Any:
        return iter(())


class Parser:
    """`cache` names a private file for Lark's tables. With `builds` off, declarations come back as Lark's own trees."""

    def __init__(self, cache: str | None = None, builds: bool = True) -> None:
        with open(os.path.join(os.path.dirname(__file__), "rules.lark"), encoding="utf-8") as grammar:
            self._lark = Lark(
                grammar.read(),
                parser="lalr",
                lexer=_FedByHand,
                start=["declaration", "embedded"],
                keep_all_tokens=True,
                transformer=Builder(self.expression) if builds else None,
                cache=cache or False,
            )
        self.keywords = {terminal.pattern.value: terminal.name for terminal in self._lark.terminals}
        tables = self._lark.parse_interactive(start="declaration").parser_state.parse_conf
        if builds:
            # Lark looks in a transformer only for terminals that it lexes itself.
            tables.callbacks.update(LEAVES)
        self.reader = Reader(tables.states, tables.parse_table.start_states, self.keywords)

    def parse(self, text: str, file: str) -> File:
        groups, comments = split_declarations(text, file)
        declarations: dict[int, Declaration] = {}
        diagnostics: list[Diagnostic] = []
        unread: set[str] = set()
        index = 0
        while index < len(groups):
            try:
                declarations[index] = cast(Declaration, self._feed(groups[index]))
                index += 1
                continue
            except (MovebookError, ParseError) as error:
                # Only a broken file pays for importing these.
                from movebook.grammar.mistakes.recovery import Recovery

                to_explain = limits.FULLY_EXPLAINED - len(diagnostics)
                findings, spoiled = Recovery(self.reader, self._feed, groups, index, to_explain).run(error)
            # Lines that fell out of the declaration above spoil it too. If it was broken anyway, it has its findings.
            if spoiled.start == index or declarations.pop(spoiled.start, None) is not None:
                diagnostics += findings
            unread.update(key for broken in spoiled for key in _keys(groups[broken]))
            index = spoiled.stop
        return File(file, tuple(declarations.values()), tuple(comments), tuple(diagnostics), frozenset(unread))

    def expression(self, text: str, span: Span) -> Expression:
        line = scan_expression(text, span)
        if not line.tokens:
            raise fault("syntax", "There is nothing to work out here.", span)
        try:
            return cast(Expression, self._feed([line], "embedded"))
        except ParseError as error:
            from movebook.grammar.mistakes.advice import explain_expression

            raise MovebookError(explain_expression(self.reader, error, span)) from None

    def tokens(self, lines: Sequence[Line], start: str = "declaration") -> Iterator[list[Token]]:
        """The tokens of each line of a sound declaration, layout included, each typed as the terminal that it is."""
        for tokens, terminals in self.reader.lines(lines, start):
            yield [Token(name, text, key, span) for name, (_, text, key, span) in zip(terminals, tokens, strict=True)]

    def _feed(self, lines: Sequence[Line], start: str = "declaration") -> object:
        state: Any = self._lark.parse_interactive(start=start).parser_state
        for tokens in self.tokens(lines, start):
            for token in tokens:
                result = state.feed_token(token, token.type == "$END")
        return result


def _keys(lines: Sequence[Line]) -> Iterator[str]:
    for line in lines:
        for token in line.tokens:
            yield title_key(token.text) if token.type == "STRING" else token.key
