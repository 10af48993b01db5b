"""Saves a step so that a crash at any moment leaves either all of it or none.

Under a lock: write the new table to a temporary file; add the record to the journal; check that nobody has edited the
table meanwhile; rename the temporary file over it. The rename commits. A record whose temporary file is still there,
beside a table that is as it was before, did not happen, and the next save trims it away.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from movebook.grammar import limits
from movebook.grammar.diagnostic import Advice, MovebookError, fault
from movebook.interpreter import files
from movebook.interpreter.load.locations import read_bytes
from movebook.interpreter.store.document import digest
from movebook.interpreter.store.journal import Record, Tail
from movebook.interpreter.store.places import Places


class EditedMeanwhile(Exception):
    """Someone saved the table by hand while a step was being saved. Nothing was written."""


@contextmanager
def locked(places: Places) -> Iterator[None]:
    from filelock import FileLock, Timeout

    if places.is_shipped:
        help = Advice("Make your own copy of it.", "copy-example", os.path.basename(places.folder))
        raise fault("cannot-save", "This table is part of Movebook itself, so it is never changed.", help=help)
    lock = FileLock(places.hidden("lock"))
    try:
        lock.acquire(limits.SECONDS_FOR_A_LOCK, poll_interval=0.01)
    except Timeout:
        message = f"Another Movebook has been saving {places.shown} for {limits.SECONDS_FOR_A_LOCK} seconds."
        raise fault("cannot-save", message, help="Nothing has changed. Close it, or try again.") from None
    except OSError as error:
        raise _cannot_save(places, error) from None
    try:
        yield
    finally:
        lock.release()


def commit(places: Places, tail: Tail, records: list[Record], data: bytes) -> None:
    """The last record is the step, and `data` is the table after it. The caller holds the lock."""
    record = records[-1]
    temporary = places.temporary(record.id)
    changes_table = record.after != record.before

    def check_unedited() -> None:
        if digest(read_bytes(places.table)) != record.before:
            raise EditedMeanwhile

    try:
        files.check_writable(places.table)
        _discard_uncommitted(places, tail)
        try:
            if changes_table:
                files.write_draft(temporary, data, places.table)
            lines = _missing_line_end(places, tail) + b"".join(each.to_line() for each in records)
            files.write(places.journal, lines, stat.S_IMODE(os.stat(places.table).st_mode), append=True)
            if changes_table:
                files.replace(temporary, places.table, check_unedited)
            else:
                check_unedited()
        except (OSError, MovebookError, EditedMeanwhile):
            with suppress(OSError):
                _discard_uncommitted(places, tail)
            raise
    except OSError as error:
        raise _cannot_save(places, error) from None
    files.finish_save(places.folder)


def _discard_uncommitted(places: Places, tail: Tail) -> None:
    """Clears away what was never committed. The journal goes first: only its temporary file marks a record as void."""
    if os.path.exists(places.journal) and os.path.getsize(places.journal) > tail.length:
        with files.retry_while_busy(places.journal, lambda: open(places.journal, "r+b")) as file:
            file.truncate(tail.length)
            os.fsync(file.fileno())
    # A step has the next id, or the one after if a hand edit is recorded ahead of it. The id before is a stale copy's.
    for id in (tail.next_id - 1, tail.next_id, tail.next_id + 1):
        files.remove(places.temporary(id))


def _missing_line_end(places: Places, tail: Tail) -> bytes:
    if not tail.length:
        return b""
    with open(places.journal, "rb") as file:
        file.seek(tail.length - 1)
        return b"" if file.read(1) == b"\n" else b"\n"


def _cannot_save(places: Places, error: OSError) -> MovebookError:
    cause, advice = files.explain(error)
    return fault("cannot-save", f"{places.shown} cannot be saved: {cause}.", help=f"Nothing has changed. {advice}")
