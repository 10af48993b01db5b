"""Reads and writes files so that nobody ever sees half of one.

New contents go into a draft beside the file, which is then renamed over it. Windows refuses that rename while any
program has the file open (an editor, a virus scanner, a sync client, another Movebook), and refuses to open a file in
the middle of one. Both pass quickly, so both are tried again for a short time.

Failures are raised as OSError. `explain` puts one into words.
"""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

_T = TypeVar("_T")

SECONDS_FOR_A_BUSY_FILE = 5.0
_SECONDS_BETWEEN_TRIES = 0.005
_OPEN_FILES_ARE_LOCKED = sys.platform == "win32"
_saves_finished = 0


def read(path: str, most: int = -1) -> bytes:
    """The file's bytes, or the first `most` of them."""

    def attempt() -> bytes:
        with open(path, "rb") as file:
            return file.read(most)

    return retry_while_busy(path, attempt)


def write(path: str, data: bytes, mode: int = 0o666, append: bool = False, sync: bool = True) -> None:
    """Writes in place. `mode` is for a file that is new. With `sync`, returns once the data is on the disk."""

    def opener(name: str, flags: int) -> int:
        return retry_while_busy(name, lambda: os.open(name, flags, mode))

    with open(path, "ab" if append else "wb", opener=opener) as file:
        file.write(data)
        if sync:
            file.flush()
            os.fsync(file.fileno())


def write_draft(draft: str, data: bytes, path: str) -> None:
    """The draft takes the owner and permissions of the file at `path`, or else those of any new file."""
    if not os.path.exists(path):
        write(draft, data)
        return
    before = os.stat(path)
    if not stat.S_ISREG(before.st_mode):
        raise OSError(errno.EINVAL, "it is not an ordinary file", path)
    if sys.platform == "win32":
        # There a draft inherits its folder's permissions, and a read-only file cannot be replaced.
        check_writable(path)
    mode = stat.S_IMODE(before.st_mode)
    write(draft, data, mode)
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, before.st_uid, before.st_gid)
        os.chmod(draft, mode)


def replace(draft: str, path: str, check: Callable[[], object] = lambda: None) -> None:
    """Renames the draft over `path`.

    `check` runs before each try, and raises to call the rename off: a program that had the file open may have saved it.
    """

    def attempt() -> None:
        check()
        os.replace(draft, path)

    retry_while_busy(path, attempt)


def remove(path: str) -> None:
    """It is no error if the file is already gone."""
    with suppress(FileNotFoundError):
        retry_while_busy(path, lambda: os.remove(path))


def save_all(contents: Mapping[str, bytes]) -> None:
    """Gives each path its new contents, following links. An error's `filename` is the path as it was given.

    Every draft is written before any is renamed, so a full disk changes nothing.
    """
    drafts: dict[str, str] = {}
    path = ""
    try:
        for path, data in contents.items():
            real = os.path.realpath(path)
            drafts[path] = _draft_beside(real)
            write_draft(drafts[path], data, real)
        for path in contents:
            replace(drafts[path], os.path.realpath(path))
            finish_save(os.path.dirname(drafts.pop(path)))
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                remove(draft)


def create(path: str, data: bytes) -> None:
    """Makes a file, and its folder. It never replaces one, and leaves none behind if it fails."""
    if sys.platform == "win32" and ":" in os.path.basename(path):
        # Windows would hide the data inside an empty file, named by what comes before the colon.
        raise OSError(errno.EINVAL, "a name on Windows cannot hold a colon", path)
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    open(path, "xb").close()
    try:
        save_all({path: data})
    except OSError:
        remove(path)
        raise


def save_disposable(path: str, data: bytes) -> None:
    """For a private file that can be made again: waits neither for the disk nor for other programs, and never fails."""
    draft = _draft_beside(path)
    try:
        write(draft, data, 0o600, sync=False)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.remove(draft)


def finish_save(folder: str) -> None:
    """Ends a save: counts it, and makes its rename outlast a crash of the computer, where the system can."""
    global _saves_finished
    _saves_finished += 1
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def saves_finished() -> int:
    """How many saves this process has made. It tells a command that fails whether it has changed anything."""
    return _saves_finished


def check_writable(path: str) -> None:
    """Renaming a draft over a file takes no notice of that file's permissions, so they are checked first."""
    if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", path)


def explain(error: OSError) -> tuple[str, str]:
    """Why a file could not be written, as a clause, and what to do about it, as a sentence."""
    cause = error.strerror or str(error)
    cause = cause[:1].lower() + cause[1:]
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full", "Make some room, and try again."
    if error.errno == errno.EBUSY:
        return cause, "Close it there, or wait for a sync or a virus scan to finish, and try again."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return cause, "Allow writing to it and to its folder, or copy it to a folder of your own."
    if error.errno == errno.ENOENT:
        return "its folder does not exist", "Make the folder, or choose another."
    return cause, "Try again, or use another name or folder."


def retry_while_busy(path: str, attempt: Callable[[], _T]) -> _T:
    """Repeats something done to `path` for as long as Windows says that it is in use, up to a limit."""
    deadline = time.monotonic() + SECONDS_FOR_A_BUSY_FILE
    while True:
        try:
            return attempt()
        except PermissionError:
            if not _may_be_busy(path):
                raise
            if time.monotonic() >= deadline:
                raise OSError(errno.EBUSY, "another program has it open, or has locked it", path) from None
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _may_be_busy(path: str) -> bool:
    """Windows gives the same error for a folder, a read-only file, and a new file in a protected folder."""
    if not _OPEN_FILES_ARE_LOCKED:
        return False
    try:
        mode = os.stat(path).st_mode
    except OSError as error:
        # A file in the middle of being replaced cannot even be looked at.
        return isinstance(error, PermissionError)
    return stat.S_ISREG(mode) and bool(mode & stat.S_IWUSR)


def _draft_beside(path: str) -> str:
    return os.path.join(os.path.dirname(path), f".movebook-{os.urandom(6).hex()}.tmp")
