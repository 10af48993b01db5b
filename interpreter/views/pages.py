"""What `movebook explain` prints, read from codes.md.

There, each `##` heading is a group and each `###` heading a code. A code's section opens with its severity and summary.
Then come paragraphs, and any example files, each in a fence below its caption. The tests run those examples.
"""

import re
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.views.wording import Line

# A paragraph, and the fenced file that it is the caption of, if any.
_BLOCK = re.compile(r"(\S.*?)(?:\n\n```text\n(.*?)```)?(?:\n\n|\n\Z)", re.DOTALL)


class Page(NamedTuple):
    """`blocks` holds each paragraph, with its example file or else the empty string."""

    group: str
    severity: str
    summary: str
    blocks: list[tuple[str, str]]


def read_pages() -> dict[str, Page]:
    pages = {}
    text = files("movebook.interpreter.views").joinpath("codes.md").read_text("utf-8")
    for part in text.split("\n## ")[1:]:
        group, *sections = part.split("\n### ")
        for section in sections:
            (code, _), (opening, _), *blocks = ((" ".join(p.split()), file) for p, file in _BLOCK.findall(section))
            severity, summary = opening.split(". ", 1)
            pages[code] = Page(group.strip(), severity.lower(), summary, blocks)
    return pages


def summaries() -> dict[str, str]:
    return {code: page.summary for code, page in read_pages().items()}


def explanation(code: str) -> list[Line]:
    """The page for a code, however it is typed; or with none, a list of them all."""
    pages, key = read_pages(), "-".join(fold(code).strip("[]: ").replace("_", " ").split())
    if not key:
        return _index_lines(pages)
    if key not in pages:
        help = f"{suggest(key, pages)} With no code, it lists them all.".strip()
        raise fault("unknown-name", f"There is no code called `{code}`.", help=help)
    return _page_lines(key, pages[key])


def _index_lines(pages: dict[str, Page]) -> list[Line]:
    width, lines = max(map(len, pages)), []
    for group, members in groupby(pages.items(), key=lambda each: each[1].group):
        rows = [Line(f"{code:{width}}  {page.summary}", indent=2) for code, page in members]
        lines += [Line(group, "title"), *rows, Line()]
    return [*lines, Line("`movebook explain CODE` says more about one.", "faint")]


def _page_lines(code: str, page: Page) -> list[Line]:
    lines = [Line(f"{code} ({page.severity}): {page.summary}", "title")]
    for text, file in page.blocks:
        if file:
            style = "faint" if text.startswith("With ") else "good" if text == "This does not:" else "error"
            rows = [Line(row, indent=4, wraps=False) for row in file.splitlines()]
            lines += [Line(), Line(text, style), Line(), *rows]
        else:
            lines += [Line(), Line(text)]
    if "`# allow CODE`" in page.group:
        lines += [Line(), Line(f"If it is as you meant, write `# allow {code}` on the line above.")]
    return lines
