"""The rules that a table names, and the findings in both."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.interpreter.load.program import load_program, load_together
from movebook.interpreter.model.program import Program
from movebook.interpreter.store.document import Document
from movebook.interpreter.store.header import rules_of
from movebook.interpreter.store.places import Places, is_table, places_of
from movebook.interpreter.store.table_file import TableFile

if TYPE_CHECKING:
    from movebook.interpreter.service.vocabulary import Vocabulary

Texts = Mapping[str, str] | None


def program_for(document: Document, places: Places, texts: Texts = None) -> Program:
    names, folder = rules_of(document, places)
    return load_together(names, folder, texts) if names[1:] else load_program(names[0], folder, texts)


def program_of_table(path: str, texts: Texts = None) -> Program:
    file = TableFile(places_of(path))
    return program_for(file.document(), file.places, texts)


def lint_table(path: str, texts: Texts = None) -> list[Diagnostic]:
    """The table's own findings, after those of any rules of its owner's that it names."""
    from movebook.interpreter.check.lint import lint_rules
    from movebook.interpreter.store.contents import read_contents

    file = TableFile(places_of(path))
    findings: list[Diagnostic] = []
    try:
        document = file.document()
        names, folder = rules_of(document, file.places)
        program = program_for(document, file.places, texts)
        findings += [] if names[1:] else lint_rules(names[0], folder, texts)
        contents = read_contents(document, program)
        return findings + (contents.findings if contents.errors else file.read(program).warnings)
    except MovebookError as error:
        if error.diagnostics[0].span is None and not os.path.isfile(path):
            raise
        return [*findings, *error.diagnostics]


def vocabulary_for(rules: str) -> "Vocabulary":
    """For completing a command line, so it takes no lock and reads no journal."""
    from movebook.interpreter.service.vocabulary import Vocabulary
    from movebook.interpreter.store.contents import read_contents

    if not is_table(rules):
        return Vocabulary(load_program(rules), ())
    program = program_of_table(rules)
    return Vocabulary(program, read_contents(TableFile(places_of(rules)).document(), program).state)
