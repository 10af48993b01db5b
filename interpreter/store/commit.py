"""Saves a step so that a crash at any moment leaves either all of it or none.

Under a lock: write the new table to a temporary file; add the record to the journal; check that nobody has edited the
table meanwhile; rename the temporary file over it. The rename commits. A record whose temporary file is still there
did not happen, and the next save trims it away.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError, fault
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
        help = f"`movebook new friday.yaml --extends {os.path.basename(places.folder)} --example` makes your own copy."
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
    try:
        mode = stat.S_IMODE(os.stat(places.table).st_mode)
        if not mode & 0o222 or not os.access(places.table, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")
        _take_back(places, tail)
        try:
            if changes_table:
                _write(temporary, os.O_TRUNC, data, mode)
                os.chmod(temporary, mode)
            lines = b"".join(each.to_line() for each in records)
            _write(places.journal, os.O_APPEND, _missing_line_end(places, tail) + lines, mode)
            if digest(read_bytes(places.table)) != record.before:
                raise EditedMeanwhile
            if changes_table:
                os.replace(temporary, places.table)
        except (OSError, MovebookError, EditedMeanwhile):
            with suppress(OSError):
                _take_back(places, tail)
            raise
    except OSError as error:
        raise _cannot_save(places, error) from None
    _sync_folder(places.folder)


def _take_back(places: Places, tail: Tail) -> None:
    """Clears away what was never committed. The journal goes first: only its temporary file marks a record as void."""
    if os.path.exists(places.journal) and os.path.getsize(places.journal) > tail.length:
        with open(places.journal, "r+b") as file:
            file.truncate(tail.length)
            os.fsync(file.fileno())
    # A step has the next id, or the one after if a hand edit is recorded ahead of it.
    for id in (tail.next_id, tail.next_id + 1):
        with suppress(FileNotFoundError):
            os.remove(places.temporary(id))


def _missing_line_end(places: Places, tail: Tail) -> bytes:
    if not tail.length:
        return b""
    with open(places.journal, "rb") as file:
        file.seek(tail.length - 1)
        return b"" if file.read(1) == b"\n" else b"\n"


def _write(path: str, how: int, data: bytes, mode: int) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | how | getattr(os, "O_BINARY", 0), mode), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: str) -> None:
    """The step is saved by now, and Windows cannot do this at all, so a failure here is not the step's."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _cannot_save(places: Places, error: OSError) -> MovebookError:
    cause = (error.strerror or str(error)).lower()
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause, advice = "the disk is full", "Make some room, and try again."
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        advice = "Allow writing to it and to its folder, or copy it to a folder of your own."
    else:
        advice = "Try again, or copy it to another folder."
    return fault("cannot-save", f"{places.shown} cannot be saved: {cause}.", help=f"Nothing has changed. {advice}")
