"""Every code, and the lints that look for them.

Each lint is a module in `lints/`, named for its code, with a `PAGE` and a `check` that takes a Survey and yields
findings. To add one, write its module and list it here. A module is imported on first use, so that loading rules to
play them pays only for the errors.
"""

from importlib import import_module
from types import ModuleType

from movebook.interpreter.check.page import Page

ERRORS = ("band-overlap", "cycle")
WARNINGS = ("band-gap", "unreachable-band", "impossible-choice", "comment-in-prose", "wrapped-option", "label-in-text")
# These wait until there are no errors, since a line that could not be read may be the one that puts them right.
LATE_WARNINGS = (
    "option-never-offered", "label-never-offered", "maybe-no-value", "unused", "unused-gain", "unreachable-threshold",
    "repeat-as-label", "untested-answer", "unfilled-braces", "two-outcomes", "constant-test", "unknown-title",
    "rule-in-prose", "never-runs",
)  # fmt: skip


def lint_module(code: str) -> ModuleType:
    return import_module(f"movebook.interpreter.check.lints.{code.replace('-', '_')}")


def lint_pages() -> list[Page]:
    from movebook.interpreter.check.load_codes import PAGES

    pages = (*PAGES, *(lint_module(code).PAGE for code in (*ERRORS, *WARNINGS, *LATE_WARNINGS)))
    return sorted(pages, key=lambda page: (page.severity, page.code))


def all_pages() -> dict[str, Page]:
    from movebook.interpreter.check.other_codes import PAGES

    return {page.code: page for page in (*lint_pages(), *PAGES)}
