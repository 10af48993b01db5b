"""The pages that explain each code."""

from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.check.codes import all_pages, lint_pages
from movebook.interpreter.check.page import Page
from movebook.interpreter.views.wording import Line

_STYLES = {"other": "faint", "bad": "error", "good": "good"}


def explanation(code: str) -> list[Line]:
    """The page for a code, however it is typed; or with none, a list of them all."""
    pages, key = all_pages(), "-".join(fold(code).strip("[]: ").replace("_", " ").split())
    if not key:
        lints = lint_pages()
        return _index_lines(lints, [page for page in pages.values() if page not in lints])
    if key not in pages:
        help = f"{suggest(key, pages)} With no code, it lists them all.".strip()
        raise fault("unknown-name", f"There is no code called `{code}`.", help=help)
    return _page_lines(pages[key])


def summaries() -> dict[str, str]:
    return {code: page.summary for code, page in all_pages().items()}


def _index_lines(lints: list[Page], others: list[Page]) -> list[Line]:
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


def _page_lines(page: Page) -> list[Line]:
    lines = [Line(f"{page.code} ({page.severity}): {page.summary}", "title")]
    for paragraph in page.paragraphs:
        lines += [Line(), Line(paragraph)]
    for part, heading, text in page.listings():
        lines += [Line(), Line(heading, _STYLES[part]), Line()]
        lines += [Line(row, indent=4, wraps=False) for row in text.splitlines()]
    if page.severity == "warning" and page.is_lint:
        lines += [Line(), Line(f"If it is as you meant, write `# allow {page.code}` on the line above.")]
    return lines
