"""The journal: one JSON record a line, only ever added to, and read from its end.

Each record says which records are on top of the undo and redo stacks once it is done, and which was `under` it on its
own stack. Ids rise, so any record is found by bisection: nothing here costs more as the journal grows.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

from movebook.grammar.diagnostic import Diagnostic, Span, fault
from movebook.interpreter.store.changes import Change
from movebook.interpreter.store.document import Edit
from movebook.interpreter.store.places import Places

FORMAT = 1
_BLOCK = 8192


class Story(NamedTuple):
    """What a step was, in words that were fixed when it was played. `events` is the trace, whose shape may change."""

    kind: str = ""
    title: str = ""
    actor: str | None = None
    outcome: str | None = None
    because: str | None = None
    dice: tuple[int, ...] = ()
    recap: tuple[str, ...] = ()
    events: tuple[Any, ...] = ()


class Record(NamedTuple):
    """`type` is `step`, `undo`, `redo`, or `edit` for a change by hand. `before` and `after` are the table's hashes.

    `edits` is the very text that changed, for as long as the table is untouched; None if it is not the whole of it.
    """

    id: int
    type: str
    time: str
    before: str
    after: str
    undo: int | None = None
    redo: int | None = None
    under: int | None = None
    story: Story = Story()
    changes: tuple[Change, ...] = ()
    edits: tuple[Edit, ...] | None = None

    def to_line(self) -> bytes:
        data = {"format": FORMAT, **self._asdict(), **self.story._asdict()}
        del data["story"]
        data["events"] = data.pop("events")
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return f"{text}\n".encode(errors="backslashreplace")


def _typed(value: Any, *types: type | None) -> Any:
    if type(value) not in types and not (value is None and None in types):
        raise TypeError(value)
    return value


def _record(data: dict[str, Any]) -> Record:
    """Raises KeyError, TypeError or ValueError if it is not one. Keys that a later release adds are passed over."""
    story = Story(
        *(_typed(data.get(key, ""), str) for key in ("kind", "title")),
        *(_typed(data.get(key), str, None) for key in ("actor", "outcome", "because")),
        tuple(_typed(face, int) for face in data.get("dice", ())),
        tuple(_typed(line, str) for line in data.get("recap", ())),
        tuple(data["events"]) if isinstance(data.get("events"), list) else (),
    )  # type: ignore[call-arg]
    changes = tuple(Change(tuple(_typed(name, str) for name in path), old, new) for path, old, new in data["changes"])
    if any(len(change.path) < 2 for change in changes):
        raise ValueError(changes)
    edits = data.get("edits")
    if edits is not None:
        edits = tuple(Edit(_typed(start, int), _typed(old, str), _typed(new, str)) for start, old, new in edits)
    texts = {key: _typed(data[key], str) for key in ("type", "time", "before", "after")}
    links = {key: _typed(data.get(key), int, None) for key in ("undo", "redo", "under")}
    return Record(_typed(data["id"], int), **texts, **links, story=story, changes=changes, edits=edits)


class Tail(NamedTuple):
    """The last record that counts. `length` is where the next one goes: whatever is past it was never committed."""

    last: Record | None
    length: int
    warnings: list[Diagnostic]

    @property
    def next_id(self) -> int:
        return self.last.id + 1 if self.last else 1


class Journal:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.shown = places.as_shown(places.journal)

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            with open(self.places.journal, "rb") if os.path.exists(self.places.journal) else BytesIO() as file:
                yield file
        except OSError as error:
            raise fault("unreadable-file", f"{self.shown} cannot be read: {error.strerror}.") from None

    def tail(self) -> Tail:
        warnings: list[Diagnostic] = []
        with self._opened() as file:
            length = file.seek(0, os.SEEK_END)
            for start, line in _backwards(file, length):
                record = self._parsed(file, start, line)
                if record is None and not line.endswith(b"\n"):
                    length = start
                    message = "The journal's last line was cut short, so it is left out. The table is not harmed."
                    warnings.append(self._warning(file, start, message))
                elif record is None:
                    warnings = warnings or [self._damaged(file, start)]
                elif start + len(line) == length and self._is_void(record):
                    length = start
                else:
                    return Tail(record, length, warnings)
        return Tail(None, length, warnings)

    def _is_void(self, record: Record) -> bool:
        """Its temporary file was never renamed, so the step did not happen."""
        return record.type != "edit" and os.path.exists(self.places.temporary(record.id))

    def find(self, wanted: int, tail: Tail) -> Record:
        if tail.last and tail.last.id == wanted:
            return tail.last
        with self._opened() as file:
            low, high = 0, tail.length
            while low < high:
                middle = (low + high) // 2
                record, end = self._first_from(file, middle, high)
                if record and record.id == wanted:
                    return record
                low, high = (end, high) if record and record.id < wanted else (low, middle)
        help = "Steps before it cannot be undone. `set` can still change any sheet."
        raise fault("damaged-journal", f"Record {wanted} of {self.shown} is missing or damaged.", help=help)

    def _first_from(self, file: BinaryIO, offset: int, end: int) -> tuple[Record | None, int]:
        """The first record that starts in this stretch, and where it ends."""
        file.seek(max(offset - 1, 0))
        if offset:
            file.readline()
        while (start := file.tell()) < end and (line := file.readline()):
            if record := self._parsed(file, start, line):
                return record, start + len(line)
        return None, end

    def standing(self, tail: Tail, warnings: list[Diagnostic]) -> Iterator[Record]:
        """The steps that have not been undone, latest first."""
        wanted = tail.last.undo if tail.last else None
        with self._opened() as file:
            for start, line in _backwards(file, tail.length):
                if wanted is None:
                    return
                record = self._parsed(file, start, line)
                if record is None and not warnings:
                    warnings.append(self._damaged(file, start))
                elif record and record.id < wanted:
                    # The one wanted is lost, but the record before it knows what it stood on.
                    wanted = record.undo
                if record and record.id == wanted:
                    wanted = record.under
                    yield record

    def _parsed(self, file: BinaryIO, start: int, line: bytes) -> Record | None:
        try:
            data = json.loads(line)
            if data["format"] <= FORMAT:
                return _record(data)
        except (KeyError, TypeError, ValueError, RecursionError):
            return None
        message = f"This journal is in format {data['format']}, and this Movebook reads up to format {FORMAT}."
        raise fault("newer-format", message, self._place(file, start), "Upgrade Movebook to use it.")

    def _damaged(self, file: BinaryIO, start: int) -> Diagnostic:
        return self._warning(file, start, "This line of the journal is damaged, so it is left out.")

    def _warning(self, file: BinaryIO, start: int, message: str) -> Diagnostic:
        return Diagnostic("damaged-journal", message, self._place(file, start), severity="warning")

    def _place(self, file: BinaryIO, start: int) -> Span:
        file.seek(0)
        line = 1 + sum(file.read(min(_BLOCK, start - done)).count(b"\n") for done in range(0, start, _BLOCK))
        return Span(self.shown, line, 1, 1)


def _backwards(file: BinaryIO, end: int) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its offset, from the last to the first."""
    held, start = b"", end
    while held or start:
        cut = held.rfind(b"\n", 0, len(held) - 1) + 1
        if not cut and start:
            size = min(max(_BLOCK, len(held)), start)
            start -= size
            file.seek(start)
            held = file.read(size) + held
            continue
        held, line = held[:cut], held[cut:]
        if line.strip():
            yield start + cut, line
