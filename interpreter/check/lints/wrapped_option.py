"""Finds an option whose text runs on to the next line, where that line happens to be a statement or an option."""

import re
from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.lexer import indent_of, scan_line
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c

PAGE = Page(
    "wrapped-option",
    "warning",
    "An option's text runs on to the next line.",
    """
    An option's text is one line, however long. What is indented under it is run when it is picked, so the rest of a
    sentence is either an error or, if it starts with a word such as `stop` or `roll`, is obeyed. Join the two lines.
    """,
    bad="""
    move "Chase":
      choose 1:
        - You catch them.
        - You run until your legs force you to
          stop
      > The street is quiet again.
    """,
    good="""
    move "Chase":
      choose 1:
        - You catch them.
        - You run until your legs force you to stop.
      > The street is quiet again.
    """,
)

_UNFINISHED = re.compile(r"\s(?:an?|the|your|their|and|or|but|then|to|you (?:must|may))$")
_MID_PHRASE = re.compile(r"\s(?:an?|the|your|their)$")
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[ ,'’]+[^\W\d_]+)*")
_HELP = "Join the two lines. An option's text may be as long as it needs."
_MESSAGE = "This looks like more of the option above, and an option's text must stay on one line."


def check(survey: Survey) -> Iterator[Diagnostic]:
    for choice in (choice for outline in survey.error_free for choice, _ in outline.lists):
        for option, following in zip(choice.options, (*choice.options[1:], None), strict=True):
            end = option.text.parts[-1] if option.text.parts else None
            if not isinstance(end, str) or not end[-1].isalpha() or not _UNFINISHED.search(end[-20:]):
                continue
            rest = option.body[0] if option.body else following
            if not rest or (rest.span.file, rest.span.line) != (option.span.file, option.span.line + 1):
                continue
            if _runs_on(end, rest, survey.lines(rest.span.file)[rest.span.line - 1].strip()):
                yield PAGE.finding(_MESSAGE, rest.span, _HELP)


def _runs_on(end: str, rest: c.Statement | c.Option, line: str) -> bool:
    if isinstance(rest, c.Option):
        return bool(_MID_PHRASE.search(end[-20:])) and line[1:].lstrip()[:1].islower()
    # A sentence may well end in "to", as in "nobody to turn to".
    return not isinstance(rest, c.Say) and (not end.endswith(" to") or line.lower() == "stop")


def with_causes(survey: Survey, found: list[Diagnostic]) -> list[Diagnostic]:
    """The rest of a sentence may parse, and then be full of unknown names. This puts the cause in their place."""
    return [_cause(survey, each) or each for each in found]


def _cause(survey: Survey, error: Diagnostic) -> Diagnostic | None:
    span = error.span
    if error.code != "unknown-name" or error.help.startswith("Did") or not span or span.line < 2:
        return None
    above, line = survey.lines(span.file)[span.line - 2 : span.line]
    if not _UNFINISHED.search(above.rstrip()[-20:]) or len(indent_of(line)) <= len(indent_of(above)):
        return None
    if _is_option(above) and _PLAIN_WORDS.fullmatch(line.strip()):
        whole = Span(span.file, span.line, len(line) - len(line.lstrip()) + 1, len(line.rstrip()) + 1)
        return Diagnostic(PAGE.code, _MESSAGE, whole, _HELP)
    return None


def _is_option(line: str) -> bool:
    return any(token.type == "BULLET" for token in scan_line(line, "", 1, "move").tokens)
