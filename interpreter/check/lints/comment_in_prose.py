"""Finds what looks like a comment at the end of a line of prose."""

import re
from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.lexer import scan_line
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
    for file in survey.book.files.values():
        if not file.is_root or "#" not in file.text:
            continue
        comments = {comment.span.line for comment in file.comments}
        for number, line in enumerate(survey.lines(file.name), 1):
            if "#" in line and number not in comments:
                prose = scan_line(line, file.name, number, "move").tokens[-1:]
                if prose and prose[0].type == "PROSE" and (match := _COMMENT.search(prose[0].text)):
                    span = Span(file.name, number, prose[0].span.column + match.start(), prose[0].span.end)
                    message = "This looks like a comment, but in text it is shown to the players."
                    yield PAGE.finding(message, span, "Move it to a line of its own, above this one.")
