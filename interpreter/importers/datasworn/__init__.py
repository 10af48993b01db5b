"""Turns a package of Datasworn, the open JSON format of the Ironsworn family, into rules."""

import os

from movebook.grammar import limits
from movebook.grammar.diagnostic import Diagnostic, MovebookError, errors_in, past_limit
from movebook.interpreter.importers.datasworn.package import read_package
from movebook.interpreter.importers.datasworn.writer import Base, Imported, write_rules
from movebook.interpreter.load.analysis import analyse

__all__ = ["Base", "Imported", "import_datasworn"]


def import_datasworn(data: bytes, file: str, output: str, base: Base | None = None) -> Imported:
    """The rules for a package, and a report on them. Rules that would not run are refused, and nothing is written.

    `file` names the package in messages. `output` is where the rules are to go, from which their base is found.
    """
    imported = write_rules(read_package(data, file), base)
    if len(imported.text.encode()) > limits.FILE_BYTES:
        raise past_limit("bytes in a rules file", limits.FILE_BYTES, help="Import the package in smaller parts.")
    if errors := errors_in(analyse(output, unsaved={os.path.abspath(output): imported.text}).diagnostics):
        what = f"{file} on top of {base.name}" if base else file
        message = f"The rules made from {what} would not run, so {output} was not written. The first fault follows."
        raise MovebookError(Diagnostic("bad-import", message), errors[0])
    return imported
