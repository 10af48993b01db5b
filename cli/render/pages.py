"""The pages that explain each code, for the terminal."""

from movebook.cli.render.terminal import Line
from movebook.interpreter.check.page import Page

_STYLES = {"other": "faint", "bad": "error", "good": "good"}


def index_lines(lints: list[Page], others: list[Page]) -> list[Line]:
    groups = {
        "Errors, which stop the rules from running": [page for page in lints if page.severity == "error"],
        "Warnings, which `# allow CODE` on the line above silences": [
            page for page in lints if page.severity != "error"
        ],
        "From playing, and from the other commands": sorted(others),
    }
    width = max(len(page.code) for page in (*lints, *others))
    lines = []
    for heading, pages in groups.items():
        lines += [Line(heading, "title"), *(Line(f"{page.code:{width}}  {page.summary}", indent=2) for page in pages)]
        lines.append(Line())
    return [*lines, Line("`movebook explain CODE` says more about one.", "faint")]


def page_lines(page: Page) -> list[Line]:
    lines = [Line(f"{page.code} ({page.severity}): {page.summary}", "title")]
    for paragraph in page.paragraphs:
        lines += [Line(), Line(paragraph)]
    for part, heading, text in page.listings():
        lines += [Line(), Line(heading, _STYLES[part]), Line()]
        lines += [Line(row, indent=4, wraps=False) for row in text.splitlines()]
    if page.severity == "warning" and page.is_lint:
        lines += [Line(), Line(f"If it is as you meant, write `# allow {page.code}` on the line above.")]
    return lines
