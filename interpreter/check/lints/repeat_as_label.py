"""Finds `[repeat]` by itself, where it is the option's label and not a mark."""

from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey

PAGE = Page(
    "repeat-as-label",
    "warning",
    "`[repeat]` is taken as a label, so the option can be bought only once.",
    """
    The first word in an option's brackets is always its label, whatever the word. To let it be picked again, give it
    a label and put `repeat` after that. This is reported in a `spend` list, unless something uses the label.
    """,
    bad="""
    move "Shop":
      ask coin: number
      spend coin:
        - [repeat] An arrow.
    """,
    good="""
    move "Shop":
      ask coin: number
      spend coin:
        - [arrow, repeat] An arrow.
    """,
)


def check(survey: Survey) -> Iterator[Diagnostic]:
    if any(test.label == "repeat" for outline in survey.error_free for test, _ in outline.labels):
        return
    for choice in (choice for outline in survey.error_free for choice, _ in outline.lists if choice.manner == "spend"):
        for option in choice.options:
            if option.key == "repeat" and not option.repeat:
                message = "Here `repeat` is the option's label, so it can be picked only once."
                yield PAGE.finding(message, option.span, "Put a label first: `[NAME, repeat]`.")
