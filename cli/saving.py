"""Writes the files that a command has made: whole, or not at all."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress

from movebook.grammar.diagnostic import MovebookError, fault


def save(path: str, text: str) -> None:
    save_all({path: text.encode()})


def save_all(files: Mapping[str, bytes]) -> None:
    """Writes every draft before any is renamed, so that a full disk changes nothing."""
    drafts: dict[str, str] = {}
    folders: dict[str, str] = {}
    path = ""
    try:
        with ExitStack() as stack:
            for path, data in files.items():
                real = os.path.realpath(path)
                home = os.path.dirname(real)
                if home not in folders:
                    folders[home] = stack.enter_context(tempfile.TemporaryDirectory(prefix=".movebook-", dir=home))
                drafts[path] = os.path.join(folders[home], f"draft-{len(drafts)}")
                _write_draft(drafts[path], data, real)
            for path, draft in drafts.items():
                os.replace(draft, os.path.realpath(path))
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        raise _unwritable(path, cause) from None


def refuse_read_only(paths: Iterable[str]) -> None:
    """Renaming a draft over a file takes no notice of that file's permissions."""
    for path in paths:
        if not os.stat(path).st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
            raise _unwritable(path, "it is read-only")


def _write_draft(draft: str, data: bytes, real: str) -> None:
    """It takes the owner and permissions of the file that it is to replace."""
    before = os.stat(real) if os.path.exists(real) else None
    if before and not stat.S_ISREG(before.st_mode):
        raise OSError(0, "it is not an ordinary file")
    with open(draft, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if before:
        with suppress(OSError, AttributeError):
            os.chown(draft, before.st_uid, before.st_gid)
        shutil.copymode(real, draft)


def _unwritable(path: str, cause: str | None) -> MovebookError:
    return fault("unwritable-file", f"{path} cannot be written: {cause}.")
