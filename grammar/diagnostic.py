"""One record for every fault, shared by the terminal, JSON and the editor."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count characters from 1; `end` is just past the last."""

    file: str
    line: int
    column: int
    end: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


NOWHERE = Span("", 0, 0, 0)


class Advice(str):
    """Help that a front end may put in its own terms, with a flag or a button. As text, it names neither.

    `remedy` says what would help, and `details` fill it in.
    """

    remedy: str
    details: tuple[object, ...]

    def __new__(cls, text: str, remedy: str = "", *details: object) -> "Advice":
        advice = super().__new__(cls, text)
        advice.remedy, advice.details = remedy, details
        return advice


class Diagnostic(NamedTuple):
    """A fault, with its place and what to try. `source` is the author's own line.

    For a name that does not exist, `known` holds the names that would have fitted there.
    """

    code: str
    message: str
    span: Span | None = None
    help: str = ""
    severity: Literal["error", "warning"] = "error"
    source: str = ""
    related: "tuple[Diagnostic, ...]" = ()
    known: tuple[str, ...] = ()

    @property
    def file(self) -> str | None:
        return self.span.file if self.span else None

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.column if self.span else None

    def to_json(self) -> dict[str, object]:
        keys = ("code", "severity", "file", "line", "column", "message", "help")
        return {**{key: getattr(self, key) for key in keys}, "related": [other.to_json() for other in self.related]}

    def __str__(self) -> str:
        place = f"{self.span}: " if self.span else ""
        return f"{place}{self.message} {self.help}".rstrip()


class MovebookError(Exception):
    """Something could not be done, and nothing has changed. `diagnostics` says why."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    @property
    def code(self) -> str:
        return self.diagnostics[0].code

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def fault(code: str, message: str, span: Span | None = None, help: str = "") -> MovebookError:
    return MovebookError(Diagnostic(code, message, span, help))


def past_limit(what: str, limit: int, span: Span | None = None, help: str = "") -> MovebookError:
    return fault("limit", f"This goes past the limit of {limit:,} {what}.", span, help)


def errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found for found in diagnostics if found.severity == "error"]


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorted by place, with one finding of each code for each place."""
    unique: dict[tuple[str, Span | str], Diagnostic] = {}
    for found in diagnostics:
        unique.setdefault((found.code, found.span or found.message), found)
    return sorted(unique.values(), key=lambda found: found.span or NOWHERE)
