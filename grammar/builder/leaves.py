"""Names, numbers and quoted text, from their tokens."""

from collections.abc import Callable

from movebook.grammar import limits
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span, past_limit
from movebook.grammar.lexer import Token, plain_text
from movebook.grammar.names import title_key

Build = Callable[..., object]


def whole_number(digits: str, span: Span) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > len(str(limits.NUMBER_SIZE)) or int(digits) > limits.NUMBER_SIZE:
        raise past_limit("for a number", limits.NUMBER_SIZE, span)
    return int(digits)


def _text(token: Token) -> n.Literal:
    if len(token.text) - 2 > limits.TEXT_LENGTH:
        raise past_limit("characters in a text", limits.TEXT_LENGTH, token.span)
    return n.Literal(token.span, plain_text(token.text[1:-1]))


def as_title(text: n.Literal) -> n.Name:
    return n.Name(text.span, str(text.value), title_key(str(text.value)))


def as_name(part: n.Name | n.Literal) -> n.Name:
    return part if isinstance(part, n.Name) else n.Name(part.span, str(part.value), str(part.value))


def name_or_title(part: n.Name | n.Literal) -> n.Name:
    return part if isinstance(part, n.Name) else as_title(part)


def keywords(tokens: list[Token]) -> n.Name:
    """Keywords that a rule keeps, as one name."""
    span = tokens[0].span if len(tokens) == 1 else tokens[0].span._replace(end=tokens[-1].span.end)
    return n.Name(span, tokens[0].text, " ".join([token.key for token in tokens]))


def _name(token: Token) -> n.Name:
    return n.Name(token.span, plain_text(token.text), token.key)


LEAVES: dict[str, Callable[[Token], object]] = {
    "NAME": _name,
    "DIE_NAME": _name,
    "NUMBER": lambda token: n.Literal(token.span, whole_number(token.text, token.span)),
    "STRING": _text,
}
