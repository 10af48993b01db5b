"""A finding as its author reads it: the place, a sentence, their own line underlined, and what to try."""

from collections.abc import Iterable

from movebook import Diagnostic, MovebookError
from movebook.cli.render.terminal import Line, printable, text_width

# A longer line is cut down to the part around the fault.
_WIDEST_SOURCE = 160
_MOST_WARNINGS = 4


def _excerpt(found: Diagnostic) -> list[Line]:
    if not found.span or not found.source.strip():
        return []
    source, start, end = printable(found.source), found.span.column - 1, found.span.end - 1
    cut = max(start - _WIDEST_SOURCE // 2, 0) if len(source) > _WIDEST_SOURCE else 0
    source, start, end = source[cut : cut + _WIDEST_SOURCE], start - cut, end - cut
    gutter = str(found.span.line)
    underline = " " * text_width(source[:start]) + "^" * max(text_width(source[start:end]), 1)
    return [
        Line(f"{gutter} | {source}", indent=2, wraps=False),
        Line(f"{' ' * len(gutter)} | {underline}", found.severity, 2, wraps=False),
    ]


def finding_lines(found: Diagnostic) -> list[Line]:
    if found.code == "refused":
        return [Line(f"refused: {found.message}", "error", note=f"({found.span})" if found.span else "")]
    head = f"{found.span}: {found.severity} [{found.code}]" if found.span else found.severity
    lines = [Line(f"{head}: {found.message}", found.severity), *_excerpt(found)]
    if found.help:
        lines += [Line(text, indent=2) for text in found.help.split("\n")]
    for other in found.related:
        lines += [Line(f"{other.span}: {other.message}", indent=2), *_excerpt(other)]
    return lines


def findings_lines(findings: Iterable[Diagnostic]) -> list[Line]:
    return [line for found in findings for line in (*finding_lines(found), Line())][:-1]


def error_lines(error: MovebookError) -> list[Line]:
    return findings_lines(error.diagnostics)


def warning_lines(warnings: Iterable[Diagnostic]) -> list[Line]:
    """One line each, to go above a result. `lint` shows them in full."""
    texts = [f"warning: {found}" if found.span else str(found) for found in warnings]
    if len(texts) > _MOST_WARNINGS + 1:
        texts[_MOST_WARNINGS:] = ["There are more warnings. `movebook lint` on the table shows them."]
    return [Line(text, "faint") for text in texts]


def own_fault(error: Exception) -> str:
    return f"Movebook hit a fault of its own ({type(error).__name__}: {error})."
