"""Finds an option's label or marks where they are read as a part of its text."""

import re
from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey

PAGE = Page(
    "label-in-text",
    "warning",
    "An option's label is taken as a part of its text.",
    """
    A label, a condition or a cost counts only in plain square brackets, straight after the option's `-`. Anywhere else
    it is shown to the players and does nothing. Chat programs and word processors often put a backslash before each
    bracket when text is copied from them.
    """,
    bad=r"""
    move "Chase":
      choose 1:
        - \[hide\] You duck into a doorway.
        - [run] You keep running.
    """,
    good="""
    move "Chase":
      choose 1:
        - [hide] You duck into a doorway.
        - [run] You keep running.
    """,
)

_MARK = r"(?:if |cost \d|(?:default|repeat)(?=\\?[],]))"
# At the start, with a backslash or Markdown around it.
_DRESSED = re.compile(r"(?:[*_`]{1,3}\\?|\\)\[(?P<inside>\w[^][]*?)\\?\][*_`]*")
# Brackets that hold a mark, after the text or after the label's own brackets.
_MISPLACED = re.compile(rf"(?<!\[)\\?\[(?P<inside>(?:\w+, *)?{_MARK}[^][]*?)\\?\]")


def check(survey: Survey) -> Iterator[Diagnostic]:
    for *before, prose in survey.prose_lines(r"\["):
        bullet = next((token for token in before if token.type == "BULLET"), None)
        if bullet and (match := _DRESSED.match(prose.text) or _MISPLACED.search(prose.text)):
            marks = survey.text(prose.span._replace(column=bullet.span.end, end=prose.span.column)).strip()[1:-1]
            inside = re.sub(r"\\(?=\W|_)", "", match["inside"])
            inside = f"{marks}, {inside}" if marks else f"NAME, {inside}" if inside in ("repeat", "default") else inside
            text = f"{prose.text[: match.start()].rstrip()} {prose.text[match.end() :].lstrip()}".strip()
            span = prose.span._replace(column=prose.span.column + match.start(), end=prose.span.column + match.end())
            message = "This is read as a part of the option's text, so it is shown and does nothing."
            yield PAGE.finding(message, span, f"Write `- [{inside}] {text}`.")
