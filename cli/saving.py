"""Writes the files that a command has made: whole, or not at all."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from movebook.grammar.diagnostic import fault
from movebook.interpreter import files


def save(path: str, text: str) -> None:
    with explaining_failure():
        files.save_all({path: text.encode()})


def rewrite(contents: Mapping[str, bytes]) -> None:
    """For files that exist already. If one is read-only, none is changed."""
    with explaining_failure():
        for path in contents:
            files.check_writable(path)
        files.save_all(contents)


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause, advice = files.explain(error)
        raise fault("unwritable-file", f"{error.filename} cannot be written: {cause}.", help=advice) from None
