"""Splits prose into plain text and the expressions in its braces."""

import re
from collections.abc import Callable

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError, Span, fault, past_limit
from movebook.grammar.lexer import QUOTED, plain_text
from movebook.grammar.nodes import Expression, Prose

ParseExpression = Callable[[str, Span], Expression]

_PLAIN_BRACES = "For plain braces, write `{{` and `}}`."
_PIECE = re.compile(r"\{\{|\}\}|\{((?:" + QUOTED + r"|[^{}])*+)\}|[{}]")


def read_prose(text: str, span: Span, parse: ParseExpression) -> Prose:
    if len(text) > limits.TEXT_LENGTH:
        raise past_limit("characters in a text", limits.TEXT_LENGTH, span)
    parts: list[str | Expression] = []
    plain = ""
    position = 0
    for match in _PIECE.finditer(text):
        plain += text[position : match.start()]
        position = match.end()
        place = Span(span.file, span.line, span.column + match.start(), span.column + position)
        if match[1] is not None:
            inside = place._replace(column=place.column + 1, end=place.end - 1)
            if not match[1].strip():
                raise fault("syntax", "There is nothing in these braces to fill in.", place, _PLAIN_BRACES)
            parts += [plain_text(plain), _filled_in(match[1], inside, parse)]
            plain = ""
        elif len(match[0]) == 2:
            plain += match[0][0]
        else:
            help = f"Braces go in pairs, around something to fill in. For the plain character, write `{match[0] * 2}`."
            raise fault("syntax", f"This `{match[0]}` has no partner.", place, help)
    parts.append(plain_text(plain + text[position:]))
    return Prose(span, tuple(part for part in parts if part != ""))


def _filled_in(text: str, span: Span, parse: ParseExpression) -> Expression:
    try:
        return parse(text, span)
    except MovebookError as error:
        found = error.diagnostics[0]
        note = _PLAIN_BRACES if found.code == "syntax" else ""
        raise MovebookError(found._replace(help=f"{found.help} {note}".strip())) from None
