"""Refuses a file that is written in a later version of the language."""

from movebook.grammar.declarations import LANGUAGE_VERSION, File, Language
from movebook.grammar.diagnostic import Diagnostic, MovebookError


def refuse_newer_language(file: File, text: str) -> None:
    for line in file.declarations:
        if type(line) is Language and line.version > LANGUAGE_VERSION:
            message = f"This file is in language {line.version}, and this Movebook reads up to {LANGUAGE_VERSION}."
            refusal = Diagnostic("newer-language", message, line.span, "Upgrade Movebook to use it.")
            raise MovebookError(refusal._replace(source=text.split("\n")[line.span.line - 1]))
