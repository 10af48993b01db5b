"""Turns indents and line ends into tokens, and holds each line to the limits on length and nesting."""

from collections.abc import Iterator, Sequence

from movebook.grammar import limits
from movebook.grammar.diagnostic import Span, past_limit
from movebook.grammar.lexer import Line, Token

_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
_PREFIXES = frozenset(["+", "-", "not"])
_USE_LET = "Work out a part of it first, with `let`."


def with_layout(lines: Sequence[Line]) -> Iterator[tuple[Line, list[Token], list[Token]]]:
    """Each line, its changes of indent, and its tokens up to NEWLINE; then what closes the declaration.

    An indent that matches no line above it becomes RAGGED, which the grammar takes nowhere.
    """
    indents = [lines[0].indent]
    # How many blocks deep each indent is. A line such as `on 7+: if armed:` opens two with one indent.
    depths = [0]
    inside = 0
    for line in lines:
        first = line.tokens[0].span
        layout = []
        if line.indent != indents[-1] and line.indent.startswith(indents[-1]):
            indents.append(line.indent)
            depths.append(inside)
            layout.append(Token("INDENT", "", "", first))
        elif line.indent not in indents:
            layout.append(Token("RAGGED", "", "", first))
        else:
            while line.indent != indents[-1]:
                del indents[-1], depths[-1]
                layout.append(Token("DEDENT", "", "", first))
        if depths[-1] + line.blocks > limits.NESTING:
            raise past_limit("blocks inside one another", limits.NESTING, first, "Move a part of it to a `procedure`.")
        # An option opens its block with no colon.
        inside = depths[-1] + line.blocks + (line.tokens[-1].key != ":")
        if len(line.tokens) > limits.NESTING:
            _check_long_line(line.tokens)
        yield line, layout, with_line_end(line)
    end = _end_of(line)
    yield line, [Token("DEDENT", "", "", end) for _ in indents[1:]], [Token("$END", "", "", end)]


def with_line_end(line: Line) -> list[Token]:
    return [*line.tokens, Token("NEWLINE", "", "", _end_of(line))]


def _end_of(line: Line) -> Span:
    last = line.tokens[-1].span
    return Span(last.file, last.line, last.end, last.end)


def _check_long_line(tokens: list[Token]) -> None:
    if len(tokens) > limits.WORDS_IN_A_LINE:
        raise past_limit("words and signs in a line", limits.WORDS_IN_A_LINE, tokens[0].span, _USE_LET)
    brackets = prefixes = 0
    for token in tokens:
        brackets += _BRACKETS.get(token.key, 0)
        prefixes = prefixes + 1 if token.key in _PREFIXES else 0
        if brackets > limits.NESTING:
            raise past_limit("brackets inside one another", limits.NESTING, token.span, _USE_LET)
        if prefixes > limits.NESTING:
            raise past_limit("signs in a row", limits.NESTING, token.span, "One `-` or `not` is enough.")
