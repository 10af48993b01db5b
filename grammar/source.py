"""Bytes, as people save them, to text with plain line ends, and back again.

text, saved_as = read(data, file)
data = saved_as.encode(changed_text)
"""

import re
from typing import NamedTuple

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError, Span, fault, past_limit
from movebook.grammar.foreign import foreign_format

_BOM = "\ufeff"
# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Word processors paste these for a line break.
_SOFT_BREAK = re.compile("[\v\x85\u2028\u2029]")
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff][\x80-\x9f\xa1-\xff]{2,}[\xc0-\xff]|(?:[\x81-\x83][\x40-\xfc]){3}")
_SAVE_AS_TEXT = "Open it in a text editor and save it again, choosing UTF-8 as the encoding."


class SavedAs(NamedTuple):
    """How a file was saved, so that it can be written back the same way."""

    encoding: str = "utf-8"
    bom: bool = False
    line_end: str = "\n"

    def encode(self, text: str) -> bytes:
        """Text that Windows-1252 cannot hold is saved as UTF-8, with the mark by which Windows editors know it."""
        text = text.replace("\n", self.line_end)
        try:
            return (_BOM * self.bom + text).encode(self.encoding)
        except UnicodeEncodeError:
            return (_BOM + text).encode("utf-8", errors="replace")


def read(data: bytes, file: str) -> tuple[str, SavedAs]:
    """The text, with no byte-order mark and each CRLF or CR as LF, and how it was saved."""
    if found := foreign_format(data):
        raise _unreadable(f"This is {found.name}, not plain text.", file, found.advice)
    if len(data) > limits.FILE_BYTES:
        raise past_limit("bytes in a file", limits.FILE_BYTES, Span(file, 1, 1, 1), "Split it into smaller files.")
    text, encoding = _decoded(data, file)
    if len(_CONTROL.findall(text, 0, 4096)) > max(2, min(len(text), 4096) // 20):
        raise _binary(file)
    if "\0" in text:
        line = _without_returns(text[: text.index("\0")]).count("\n") + 1
        message = f"This file is damaged: line {line} holds a zero byte, which is no part of any text."
        raise _unreadable(message, file, "Type that line again, or go back to an earlier copy of the file.")
    pairs = text.count("\r\n")
    ends = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return _without_returns(text), SavedAs(encoding, text.startswith(_BOM), max(ends, key=ends.__getitem__))


def decode(data: bytes, file: str) -> str:
    return with_plain_line_ends(read(data, file)[0])


def with_plain_line_ends(text: str) -> str:
    return _SOFT_BREAK.sub("\n", _without_returns(text)).removesuffix("\x1a")


def _without_returns(text: str) -> str:
    return text.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes, file: str) -> tuple[str, str]:
    marked = next((name for name in _MARKED if data.startswith(_BOM.encode(name))), None)
    encoding = marked or _unmarked_encoding(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        if encoding == "utf-8":
            return _with_windows_bytes(data, file, marked is not None)
        if not marked:
            raise _binary(file) from None
        line = data[: error.start].decode(encoding, errors="replace").count("\n") + 1
        message = f"This file starts as {encoding[:6].upper()} text, but is damaged or cut short at line {line}."
        raise _unreadable(message, file, _SAVE_AS_TEXT) from None


def _unmarked_encoding(data: bytes) -> str:
    """Spaces, line ends and keywords are ASCII, so in the wide encodings their zero bytes fall in fixed places."""
    if b"\0" not in data:
        return "utf-8"
    for encoding in _MARKED[:4]:
        sample = data[:4096].decode(encoding, errors="replace")
        if sum(" " <= c <= "~" or c in "\t\r\n" for c in sample) * 5 > len(sample) > sample.count("\ufffd") * 20:
            return encoding
    return "utf-8"


def _with_windows_bytes(data: bytes, file: str, marked: bool) -> tuple[str, str]:
    """Windows-1252 throughout, or UTF-8 with a few such bytes pasted into it."""
    if b"\0" in data:
        raise _binary(file)
    text = data.decode("utf-8", errors="surrogateescape")
    strays = len(_NOT_UTF_8.findall(text))
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - strays
    try:
        if marked or sound > strays:
            return _NOT_UTF_8.sub(lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252"), text), "utf-8"
        # Western words seldom have four accented letters in a row; those of Russian or Greek always do.
        if sum(map(len, _OTHER_SCRIPT.findall(data))) * 3 < strays:
            return data.decode("cp1252"), "cp1252"
    except UnicodeDecodeError:
        pass
    raise _unreadable("This file is saved in an old encoding whose letters cannot be told.", file, _SAVE_AS_TEXT)


def _binary(file: str) -> MovebookError:
    advice = "Check that it is the file you meant. Movebook reads text as Notepad or any text editor saves it."
    return _unreadable("This is a binary file, not plain text.", file, advice)


def _unreadable(message: str, file: str, advice: str) -> MovebookError:
    return fault("unreadable-file", message, Span(file, 1, 1, 1), advice)
