"""`# allow CODE` on the line above a warning silences it."""

import re

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.model.book import Book

_ALLOW = re.compile(r"#+\s*allow\b(.*)", re.IGNORECASE)
_DASH = re.compile("[_‐‑‒–—−]")


def without_allowed(book: Book, found: list[Diagnostic]) -> list[Diagnostic]:
    if all(each.severity == "error" for each in found):
        return found
    allowed = _allowed(book)

    def is_allowed(finding: Diagnostic) -> bool:
        places = (each.span for each in (finding, *finding.related) if each.span)
        return any(finding.code in allowed.get((span.file, span.line), ()) for span in places)

    return [each for each in found if each.severity == "error" or not is_allowed(each)]


def _allowed(book: Book) -> dict[tuple[str, int], set[str]]:
    """The codes allowed at each line: by a comment at its end, or by any of those straight above it."""
    allowed: dict[tuple[str, int], set[str]] = {}
    for file in book.files.values():
        for span, text, alone in file.comments:
            codes = allowed.pop((span.file, span.line), set())
            if match := _ALLOW.match(text):
                codes.update(re.findall(r"\w+(?:-\w+)*", _DASH.sub("-", match[1].lower())))
            if codes:
                allowed[span.file, span.line + alone] = codes
    return allowed
