"""Every code, and the lints that look for them. A lint's module is imported only when it is needed."""

from collections.abc import Callable, Iterable
from importlib import import_module
from types import ModuleType

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey

Check = Callable[[Survey], Iterable[Diagnostic]]

# The parser and the resolver report these.
FOUND_ON_LOADING = (
    "syntax", "unknown-name", "duplicate", "ambiguous-name", "type-mismatch", "limit", "missing-file",
    "unreadable-file", "newer-language", "conflict",
)  # fmt: skip
ERRORS = ("band-overlap", "cycle")
WARNINGS = ("band-gap", "unreachable-band", "impossible-choice", "comment-in-prose", "wrapped-option")
# An error anywhere may hide the very line that would put these right.
WARNINGS_ON_SOUND_RULES = (
    "option-never-offered", "label-never-offered", "maybe-no-value", "unused", "unused-gain", "unreachable-threshold",
    "repeat-as-label", "untested-answer", "unfilled-braces",
)  # fmt: skip


def _module(code: str) -> ModuleType:
    return import_module(f"movebook.interpreter.check.lints.{code.replace('-', '_')}")


def check_for(code: str) -> Check:
    check: Check = _module(code).check
    return check


def lint_pages() -> list[Page]:
    codes = (*FOUND_ON_LOADING, *ERRORS, *WARNINGS, *WARNINGS_ON_SOUND_RULES)
    return sorted((_module(code).PAGE for code in codes), key=lambda page: (page.severity, page.code))


def all_pages() -> dict[str, Page]:
    from movebook.interpreter.check.other_codes import PAGES

    return {page.code: page for page in (*lint_pages(), *PAGES)}
