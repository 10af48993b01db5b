"""Places in a text, as Movebook counts them and as an editor does.

Movebook counts characters from 1, skips a byte-order mark, and also ends a line at a word processor's soft break.
An editor counts from 0, in the units that it agreed on, and ends a line only at CR or LF.
"""

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from movebook.grammar.diagnostic import Span
from movebook.grammar.source import with_plain_line_ends

_BOM = "\ufeff"


class Text:
    """`raw` is as the editor holds it, and `lines` as the parser reads it."""

    def __init__(self, raw: str, codec: PositionCodec) -> None:
        self.raw = raw
        self._units = codec.client_num_units

    @cached_property
    def lines(self) -> list[str]:
        return with_plain_line_ends(self.raw).split("\n")

    @cached_property
    def _rows(self) -> list[str]:
        return re.split(r"\r\n|\r|\n", self.raw)

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        """For each line, the editor's row that holds it and the characters ahead of it there."""
        starts: list[tuple[int, int]] = []
        row, offset = 0, int(self.raw.startswith(_BOM))
        for line in self.lines:
            starts.append((row, offset))
            offset += len(line) + 1
            if offset > len(self._rows[row]):
                row, offset = row + 1, 0
        return starts

    def position(self, line: int, column: int) -> types.Position:
        line = min(max(line, 1), len(self.lines))
        row, offset = self._starts[line - 1]
        offset += min(max(column - 1, 0), len(self.lines[line - 1]))
        return types.Position(row, self._units(self._rows[row][:offset]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.line, span.column), self.position(span.line, span.end))

    def whole(self) -> types.Range:
        return types.Range(types.Position(0, 0), types.Position(len(self._rows) - 1, self._units(self._rows[-1])))

    def place(self, position: types.Position) -> tuple[int, int]:
        """The line and column of an editor's position. One past an end is at that end."""
        if position.line >= len(self._rows):
            return len(self.lines), len(self.lines[-1]) + 1
        offset = units = 0
        for character in self._rows[position.line]:
            if (units := units + self._units(character)) > position.character:
                break
            offset += 1
        line = max(bisect_right(self._starts, (position.line, offset)), 1)
        return line, min(max(offset - self._starts[line - 1][1], 0), len(self.lines[line - 1])) + 1
