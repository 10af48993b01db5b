"""Writes the files that a command has made: whole, or not at all."""

from collections.abc import Mapping

from movebook.grammar.diagnostic import fault
from movebook.interpreter import files


def save(path: str, text: str) -> None:
    save_all({path: text.encode()})


def save_all(contents: Mapping[str, bytes], unless_read_only: bool = False) -> None:
    try:
        for path in contents if unless_read_only else ():
            files.check_writable(path)
        files.save_all(contents)
    except OSError as error:
        cause, advice = files.explain(error)
        raise fault("unwritable-file", f"{error.filename} cannot be written: {cause}.", help=advice) from None
