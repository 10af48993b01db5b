"""Text to a syntax tree, with one finding for each broken declaration."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, cast

from lark import Lark
from lark.lexer import Lexer

from movebook.grammar import limits, mistakes
from movebook.grammar.builder import LEAVES, Builder
from movebook.grammar.declarations import Declaration, File
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault, past_limit
from movebook.grammar.lexer import Line, Token, scan_expression, split_declarations
from movebook.grammar.names import title_key
from movebook.grammar.nodes import Expression
from movebook.grammar.readings import Reader, Stuck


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
        self._spellings = {name: spelling for spelling, name in self.keywords.items()}
        tables = self._lark.parse_interactive(start="declaration").parser_state.parse_conf
        if builds:
            # Lark looks in a transformer only for terminals that it lexes itself.
            tables.callbacks.update(LEAVES)
        self._reader = Reader(tables.states, self.keywords)

    def parse(self, text: str, file: str) -> File:
        groups, comments = split_declarations(text, file)
        declarations: list[Declaration] = []
        diagnostics: list[Diagnostic] = []
        unread: set[str] = set()
        for lines in groups:
            try:
                declarations.append(cast(Declaration, self._feed(lines, "declaration")))
            except MovebookError as error:
                diagnostics.extend(error.diagnostics)
                unread.update(_keys(lines))
        return File(file, tuple(declarations), tuple(comments), tuple(diagnostics), frozenset(unread))

    def expression(self, text: str, span: Span) -> Expression:
        line = scan_expression(text, span)
        if not line.tokens:
            raise fault("syntax", "There is nothing to work out here.", span, "For plain braces, write `{{` and `}}`.")
        return cast(Expression, self._feed([line], "embedded"))

    def _feed(self, lines: Sequence[Line], start: str) -> object:
        state: Any = self._lark.parse_interactive(start=start).parser_state
        for line, tokens in _with_layout(lines):
            reading = self._reader.read(tuple(state.state_stack), tokens)
            if isinstance(reading, Stuck):
                expected = frozenset(self._spellings.get(name, name) for name in reading.expected)
                raise MovebookError(mistakes.explain(lines, line, tokens[reading.position], expected))
            for terminal, token in zip(reading, tokens, strict=True):
                result = state.feed_token(Token(terminal, token.text, token.key, token.span), terminal == "$END")
        return result


def _with_layout(lines: Sequence[Line]) -> Iterator[tuple[Line, list[Token]]]:
    """Each line's tokens between its changes of indent and its NEWLINE; then what closes the declaration."""
    indents = [lines[0].indent]
    for line in lines:
        first, last = line.tokens[0].span, line.tokens[-1].span
        if len(line.tokens) > limits.WORDS_IN_A_LINE:
            raise past_limit("words and signs in a line", limits.WORDS_IN_A_LINE, first)
        layout = []
        if line.indent != indents[-1] and line.indent.startswith(indents[-1]):
            indents.append(line.indent)
            layout.append(Token("INDENT", "", "", first))
        elif line.indent not in indents:
            raise _ragged(line, indents)
        while line.indent != indents[-1]:
            indents.pop()
            layout.append(Token("DEDENT", "", "", first))
        if len(indents) - 1 > limits.NESTING:
            raise past_limit("blocks inside one another", limits.NESTING, first)
        end = Span(last.file, last.line, last.end, last.end)
        yield line, [*layout, *line.tokens, Token("NEWLINE", "", "", end)]
    yield line, [*(Token("DEDENT", "", "", end) for _ in indents[1:]), Token("$END", "", "", end)]


def _ragged(line: Line, indents: list[str]) -> MovebookError:
    span = line.tokens[0].span
    if len(set(line.indent + "".join(indents))) > 1:
        return fault("syntax", "This block mixes tabs and spaces in its indent.", span, "Use only one of them.")
    return fault("syntax", "This line's indent matches no line above it.", span, "Line it up with its neighbours.")


def _keys(lines: Sequence[Line]) -> Iterator[str]:
    for line in lines:
        for token in line.tokens:
            yield title_key(token.text) if token.type == "STRING" else token.key
