"""The rules that a table names, and the findings in both."""

import os

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.load.program import load_program, load_together
from movebook.interpreter.model.program import Program
from movebook.interpreter.store.document import Document
from movebook.interpreter.store.header import rules_of
from movebook.interpreter.store.places import Places, places_of
from movebook.interpreter.store.table_file import TableFile


def program_for(document: Document, places: Places) -> Program:
    names, folder = rules_of(document, places)
    return load_together(names, folder) if names[1:] else load_program(names[0], folder)


def program_of_table(path: str) -> Program:
    file = TableFile(places_of(path))
    return program_for(file.document(), file.places)


def lint_table(path: str) -> list[Diagnostic]:
    """The table's own findings, after those of any rules of its owner's that it names."""
    from movebook.interpreter.check.lint import lint_rules
    from movebook.interpreter.store.contents import read_contents

    file = TableFile(places_of(path))
    findings: list[Diagnostic] = []
    try:
        document = file.document()
        names, folder = rules_of(document, file.places)
        program = program_for(document, file.places)
        findings += [] if names[1:] else lint_rules(names[0], folder)
        contents = read_contents(document, program)
        return findings + (contents.findings if contents.errors else file.read(program).warnings)
    except MovebookError as error:
        if error.diagnostics[0].span is None and not os.path.isfile(path):
            raise
        return [*findings, *error.diagnostics]
