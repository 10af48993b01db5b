"""The one way out to the terminal. Text is made harmless here, and wrapped and coloured only for a real screen."""

import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple, TextIO

import click

# Control characters, and those that reverse the direction of what follows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = str.maketrans({"→": "->", "←": "<-", "±": "+-", **dict(zip("█▉▊▋▌▍▎▏▓▒░·", "#####|||%=:.", strict=True))})
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True},
    "roll": {"fg": "cyan", "bold": True},
    "change": {"fg": "yellow"},
    "rule": {"fg": "magenta"},
    "faint": {"dim": True},
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "removed": {"fg": "red"},
    "good": {"fg": "green"},
}


class Line(NamedTuple):
    """`note` follows the text, faintly. A line that `wraps` hangs under its indent on a narrow screen."""

    text: str = ""
    style: str = ""
    indent: int = 0
    note: str = ""
    wraps: bool = True


def harmless(text: str) -> str:
    """One character for each character, so that columns still line up."""
    return _UNSAFE.sub(lambda match: " " if match[0] in "\t\n" else "\ufffd", text)


def text_width(text: str) -> int:
    """In cells of the screen."""
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def as_text(lines: Iterable[Line], width: int | None = None, colour: bool = False) -> str:
    return "".join(f"{row}\n" for line in lines for row in _rows(line, width, colour))


def _rows(line: Line, width: int | None, colour: bool) -> list[str]:
    def styled(text: str, style: str) -> str:
        return click.style(text, **_STYLES[style]) if colour and style and text else text

    margin, text, note = " " * line.indent, harmless(line.text), harmless(line.note)
    if width is None or not line.wraps or len(margin + text) + (len(note) + 2 if note else 0) <= width:
        return [f"{margin}{styled(text, line.style)}{'  ' if note else ''}{styled(note, 'faint')}".rstrip()]
    from textwrap import wrap

    room = max(width - line.indent - 2, 12)
    rows = [styled(row, line.style) for row in wrap(text, room, break_on_hyphens=False)]
    rows += [styled(row, "faint") for row in wrap(note, room, break_on_hyphens=False)]
    return [f"{margin}{'  ' if number else ''}{row}" for number, row in enumerate(rows)]


def screen_width(stream: TextIO) -> int | None:
    """None if the stream is not a screen."""
    if not stream.isatty():
        return None
    try:
        return os.get_terminal_size(stream.fileno()).columns or 80
    except (OSError, ValueError):
        return 80


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _is_unicode(stream: TextIO) -> bool:
    return (getattr(stream, "encoding", None) or "utf-8").lower().startswith("utf")


def show(lines: Iterable[Line], to_errors: bool = False) -> None:
    stream = sys.stderr if to_errors else sys.stdout
    colour = has_colour(stream)
    text = as_text(lines, screen_width(stream), colour)
    click.echo(text if _is_unicode(stream) else text.translate(_PLAIN), stream, nl=False, color=colour)


def show_json(data: object) -> None:
    text = json.dumps(data, ensure_ascii=not _is_unicode(sys.stdout))
    click.echo(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))
