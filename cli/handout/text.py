"""The handout's text: plain strings with a few marks in them, and the English that joins them.

Marks are control characters. An author's words pass through `authored`, which leaves none, so they cannot make a mark.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from movebook.cli.render.terminal import printable
from movebook.grammar.names import NUMBER_WORDS
from movebook.grammar.printer import range_text

_STRONG, _HOUSE, _TERM, _LOCAL, _TARGET_END, _END = "\x01\x02\x03\x04\x05\x06"
_MARK = re.compile("([\x01\x02\x06]|[\x03\x04][^\x05]*\x05)")
_STYLES = {_STRONG: "strong", _HOUSE: "house", _TERM: "term", _LOCAL: "local"}


class Piece(NamedTuple):
    """`event` is text, open or close. A term's `value` is the id of the entry that explains it."""

    event: str
    value: str
    style: str = ""


def authored(text: str) -> str:
    return printable(text)


def strong(text: str) -> str:
    return f"{_STRONG}{text}{_END}"


def house(text: str) -> str:
    return f"{_HOUSE}{text}{_END}"


def term(target: str, text: str) -> str:
    return f"{_TERM}{target}{_TARGET_END}{text}{_END}"


def local(key: str, text: str) -> str:
    """A use of one of a definition's own names, which must then be explained there."""
    return f"{_LOCAL}{key}{_TARGET_END}{text}{_END}"


def pieces(text: str) -> Iterator[Piece]:
    opened: list[Piece] = []
    for number, part in enumerate(_MARK.split(text)):
        if number % 2 == 0:
            yield Piece("text", part)
        elif part == _END:
            yield opened.pop()._replace(event="close")
        else:
            opened.append(Piece("open", part[1:-1], _STYLES[part[0]]))
            yield opened[-1]


def targets(texts: Iterable[str], style: str) -> list[str]:
    marked = (piece for text in texts for piece in pieces(text))
    return list(dict.fromkeys(piece.value for piece in marked if piece.event == "open" and piece.style == style))


def bare(text: str) -> str:
    return _MARK.sub("", text)


def capitalised(text: str) -> str:
    parts = _MARK.split(text)
    first = next((number for number in range(0, len(parts), 2) if parts[number]), 0)
    if not re.match(r"d\d", parts[first]):
        parts[first] = parts[first][:1].upper() + parts[first][1:]
    return "".join(parts)


def sentence(text: str) -> str:
    return capitalised(text) + ("" if re.search(r"[.!?:…][”’)]?$", bare(text)) else ".")


def the(name: str) -> str:
    """A name as a noun."""
    return name if re.match(r"(its|their|your|the)\b", bare(name)) else f"the {name}"


def without_article(text: str) -> str:
    return re.sub(f"(?:^|(?<=^[\x01\x02])|(?<={_TARGET_END}))(?:the|your) ", "", text, count=1)


def with_article(text: str) -> str:
    return f"{'an' if re.match(r'[aeio]|u(?!s|ni)|8|1[18](?![0-9])', bare(text), re.IGNORECASE) else 'a'} {text}"


def is_plural(text: str) -> bool:
    return bool(re.search(r"([^sui]s|dice)$", bare(text))) and not re.search("[+−×÷]", text)


def to_be(subject: str) -> str:
    return "are" if is_plural(subject) else "is"


def plural(text: str) -> str:
    return f"{text}{'es' if text.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def singular(text: str) -> str:
    text = re.sub(f"(?<=...)ies(?={_END}*$)", "y", text)
    return re.sub(f"((?<=us|ss|ch|sh)es|(?<=x)es|(?<=[^sui])s)(?={_END}*$)", "", text)


def number_text(number: int) -> str:
    return str(number).replace("-", "−")


def totals_text(low: int | None, high: int | None) -> str:
    return typeset_range(range_text(low, high))


def typeset_range(written: str) -> str:
    """A range as rules spell it, set for reading: `6-` is "6 or less"."""
    text = re.sub("-$", " or less", written).replace("..", " to ")
    return re.sub(r"(?<=\d)-", "–", text).replace("-", "−")


def stems(text: str) -> list[str]:
    """The words of a text or a name, cut so that a plural matches its singular, and a number word its figure."""
    words = re.findall(r"[^\W_]+", bare(text).lower())
    return [str(NUMBER_WORDS.index(word)) if word in NUMBER_WORDS else _stem(word) for word in words]


def _stem(word: str) -> str:
    return singular(word) if len(word) > 3 else word
