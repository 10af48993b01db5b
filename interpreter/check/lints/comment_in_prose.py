"""Finds what looks like a comment at the end of a line of prose."""

import re
from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey

PAGE = Page(
    "comment-in-prose",
    "warning",
    "A comment would be shown to the players.",
    """
    Prose runs to the end of its line, so after `>`, an option's `-` or `when`, a `#` is only a character. Put the
    comment on a line of its own. A `#` that is part of the sentence, as in `door #2` or `the # of dice`, is left alone.
    """,
    bad="""
    move "Rest":
      > You sleep soundly.  # too generous?
    """,
    good="""
    move "Rest":
      # too generous?
      > You sleep soundly.
    """,
)

# A mark that is set off by spaces, or that follows the end of a sentence.
_COMMENT = re.compile(r"(?:(?<=\s\s)|(?<=\t)|(?<=[.!?…]\s))#(?!\s*\d)|(?<=\s)#(?=\s+(?!of\b)[^\W\d]|TODO|FIXME)")


def check(survey: Survey) -> Iterator[Diagnostic]:
    for *_, prose in survey.prose_lines("#"):
        if match := _COMMENT.search(prose.text):
            span = prose.span._replace(column=prose.span.column + match.start())
            message = "This looks like a comment, but in text it is shown to the players."
            yield PAGE.finding(message, span, "Move it to a line of its own, above this one.")
