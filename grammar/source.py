"""Bytes, as people save them, to text with plain line ends."""

import codecs

from movebook.grammar import limits
from movebook.grammar.diagnostic import Span, past_limit


def decode(data: bytes, file: str) -> str:
    if len(data) > limits.FILE_BYTES:
        raise past_limit("bytes in a file", limits.FILE_BYTES, Span(file, 1, 1, 1))
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return with_plain_line_ends(data.decode("utf-16", errors="replace"))
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return with_plain_line_ends(text)


def with_plain_line_ends(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
