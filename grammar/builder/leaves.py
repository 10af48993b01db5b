"""Names, numbers, quoted text and prose from their tokens, and any node from its parts."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, get_origin

from movebook.grammar import limits
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import MovebookError, Span, fault, past_limit
from movebook.grammar.lexer import QUOTED, Token, plain_text
from movebook.grammar.names import fold, title_key

Build = Callable[..., object]
ParseExpression = Callable[[str, Span], n.Expression]

_PLAIN_BRACES = "For plain braces, write `{{` and `}}`."
_MOST_DIGITS = len(str(limits.NUMBER_SIZE))
_PIECE = re.compile(r"\{\{|\}\}|\{((?:" + QUOTED + r"|[^{}])*+)\}|[{}]")


def whole_number(digits: str, span: Span) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > _MOST_DIGITS or (number := int(digits)) > limits.NUMBER_SIZE:
        raise past_limit("for a number", limits.NUMBER_SIZE, span)
    return number


def _number(token: Token) -> n.Literal:
    _, digits, _, span = token
    return tuple.__new__(n.Literal, (span, int(digits) if len(digits) < _MOST_DIGITS else whole_number(digits, span)))


def _text(token: Token) -> n.Literal:
    if len(token.text) - 2 > limits.TEXT_LENGTH:
        raise past_limit("characters in a text", limits.TEXT_LENGTH, token.span)
    return n.Literal(token.span, plain_text(token.text[1:-1]))


def as_title(part: n.Name | n.Literal) -> n.Name:
    return part if isinstance(part, n.Name) else n.Name(part.span, str(part.value), title_key(str(part.value)))


def as_name(part: n.Name | n.Literal) -> n.Name:
    return part if isinstance(part, n.Name) else n.Name(part.span, str(part.value), fold(str(part.value)))


# How a part becomes what a field of each type holds. An optional part that was left out is None.
_CONVERSIONS: dict[object, Callable[[Any], object]] = {
    n.Name: as_title,
    bool: bool,
    int: lambda number: number.value,
    str: lambda part: part.key if type(part) is n.Name else part.value if part else "",
    tuple: lambda part: part.items if type(part) is n.ListOf else part or (),
}


@cache
def node(shape: type) -> Build:
    """Builds this node from a span and a part for each field, in order."""
    types = list(shape.__annotations__.values())[1:]
    forms = (get_origin(each) or each for each in types)
    conversions = [(place, _CONVERSIONS[form]) for place, form in enumerate(forms, 1) if form in _CONVERSIONS]

    def build(*span_and_parts: Any) -> object:
        fields = list(span_and_parts)
        for place, convert in conversions:
            if place < len(fields):
                fields[place] = convert(fields[place])
        return shape(*fields)

    return build if conversions else shape


def keywords(tokens: list[Token]) -> n.Name:
    """Keywords that a rule keeps, as one name."""
    _, text, key, span = tokens[0]
    if len(tokens) > 1:
        span, key = span._replace(end=tokens[-1].span.end), " ".join([token.key for token in tokens])
    return tuple.__new__(n.Name, (span, text, key))


def _name(token: Token) -> n.Name:
    _, text, key, span = token
    return tuple.__new__(n.Name, (span, text if text.isascii() else plain_text(text), key))


LEAVES: dict[str, Callable[[Token], object]] = {
    "NAME": _name,
    "DIE_NAME": _name,
    "NUMBER": _number,
    "STRING": _text,
}


def read_prose(text: str, span: Span, parse: ParseExpression) -> n.Prose:
    """Splits prose into plain text and the expressions in its braces."""
    if len(text) > limits.TEXT_LENGTH:
        raise past_limit("characters in a text", limits.TEXT_LENGTH, span)
    if "{" not in text and "}" not in text:
        return n.Prose(span, (plain_text(text),) if text else ())
    parts: list[str | n.Expression] = []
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
    return n.Prose(span, tuple(part for part in parts if part != ""))


def _filled_in(text: str, span: Span, parse: ParseExpression) -> n.Expression:
    try:
        return parse(text, span)
    except MovebookError as error:
        found = error.diagnostics[0]
        note = _PLAIN_BRACES if found.code == "syntax" else ""
        raise MovebookError(found._replace(help=f"{found.help} {note}".strip())) from None
