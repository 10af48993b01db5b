"""Text to a syntax tree, with a finding for each broken line.

The lexer splits a file into declarations, and each is parsed by itself, so that a mistake in one spoils no other. For
each line, readings.py decides which words are keywords, and the tokens then go through Lark's LALR table, which calls
the builder. A declaration with a mistake is left out of the tree, and `mistakes` goes over it line by line.

Which lines are phrases depends on the file's bases. So a loader reads its `preface` first, loads those, and then
parses it `knowing` their phrases. A file that is parsed by itself knows only its own.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain
from typing import Any, cast

from lark import Lark
from lark.lexer import Lexer

from movebook.grammar import limits
from movebook.grammar.basics import is_phrase
from movebook.grammar.builder import LEAVES, Builder
from movebook.grammar.declarations import Declaration, Extends, File, Private, Procedure, Replace
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault
from movebook.grammar.lexer import Line, Token, headings, scan_expression, split_declarations
from movebook.grammar.names import title_key
from movebook.grammar.nodes import Expression
from movebook.grammar.parse_table import ParseTable
from movebook.grammar.phrases import OPENS_PHRASE, Phrasebook, Preface, headings_in
from movebook.grammar.readings import ParseError, Reader

_OPENS_PREFACE = re.compile(rf"\bextends\b|\b{OPENS_PHRASE}", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_SLOT = re.compile(r"\(\s*\w+\s*\)")
_OTHER_WORD = re.compile(r"/\w+")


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
                cache=cache or False,
            )
        self.keywords = {terminal.pattern.value: terminal.name for terminal in self._lark.terminals}
        self._table = ParseTable(self._lark, "declaration", Builder(self.expression).callback if builds else None)
        self._leaves = LEAVES if builds else {}
        self.reader = Reader(self._table, self.keywords)
        self._knows_phrases = False

    def knowing(self, phrases: Phrasebook) -> "Parser":
        parser = copy(self)
        parser.reader, parser._knows_phrases = self.reader.knowing(phrases), True
        return parser

    def knowing_those_of(self, groups: Sequence[Sequence[Line]]) -> "Parser":
        """Itself, if it has been told of phrases; else one that knows those of these declarations."""
        return self if self._knows_phrases else self.knowing(Phrasebook([headings_in(lines[0] for lines in groups)]))

    def preface(self, text: str, file: str) -> Preface:
        lines, extends = headings(text, file, _OPENS_PREFACE), []
        for line in lines:
            with suppress(MovebookError, ParseError):
                extends += [cast(Extends, self._feed([line]))] if line.tokens[0].key == "extends" else []
        return Preface(tuple(extends), headings_in(lines))

    def parse(self, text: str, file: str, skips_examples: bool = False) -> File:
        groups, comments = split_declarations(text, file)
        if skips_examples:
            groups = [lines for lines in groups if lines[0].tokens[0].key != "example"]
        return self.knowing_those_of(groups)._parse(groups, file)._replace(comments=tuple(comments))

    def _parse(self, groups: list[list[Line]], file: str) -> File:
        declarations: dict[int, Declaration] = {}
        diagnostics: list[Diagnostic] = []
        unread: set[str] = set()
        index = 0
        while index < len(groups):
            try:
                declaration = declarations[index] = cast(Declaration, self._feed(groups[index]))
                if type(declaration) in (Procedure, Replace, Private):
                    diagnostics += self._as_built_in(declaration)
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
            unread.update(map(self.reader.phrases.key_of, headings_in(groups[broken][0] for broken in spoiled)))
        return File(file, tuple(declarations.values()), (), tuple(diagnostics), frozenset(unread))

    def _as_built_in(self, declaration: Declaration) -> Iterator[Diagnostic]:
        """A finding, if this is a phrase whose uses would be read as a statement of the language."""
        new = declaration[1] if isinstance(declaration, Replace | Private) else declaration
        if not (isinstance(new, Procedure) and is_phrase(new.name.key)):
            return
        # Of the first release's statements, only a pick can open with a name.
        words = _WORD.findall(new.name.key)[1:]
        if words[0] not in self.keywords and "chooses" not in words and "offers" not in words:
            return
        for filler in ("1", "x", '"x"'):
            use = _OTHER_WORD.sub("", _SLOT.sub(f" {filler} ", new.name.text))
            if self.reader.is_released_statement(scan_expression(use, new.name.span).tokens):
                verb = use.split()[0].lower()
                message = f"`{new.name.text}` would be read as the language's own `{verb}`, and never as this phrase."
                yield Diagnostic("syntax", message, new.name.span, "Word it in another way, or with another verb.")
                return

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
        return self._table.build(chain.from_iterable(self.tokens(lines, start)), start, self._leaves)


def _keys(lines: Sequence[Line]) -> Iterator[str]:
    for line in lines:
        for token in line.tokens:
            yield title_key(token.text) if token.type == "STRING" else token.key
