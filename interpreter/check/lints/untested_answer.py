"""Finds `if yes:` and `if no:` after a question, where the answer's name was meant."""

from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.outline import Test
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.types import YES_NO

PAGE = Page(
    "untested-answer",
    "warning",
    "`if yes:` or `if no:` does not look at the answer to a question.",
    """
    `yes` and `no` are plain values, so `if yes:` always runs and `if no:` never does. An answer is tested by the name
    that its `ask` gave it: `if again:`, or `if not again:`. This is reported below an `ask`.
    """,
    bad="""
    move "Push":
      ask again: yes/no "Try again?"
      > Again: {again}.
      if yes: > You try again.
    """,
    good="""
    move "Push":
      ask again: yes/no "Try again?"
      > Again: {again}.
      if again: > You try again.
    """,
)


def check(survey: Survey) -> Iterator[Diagnostic]:
    for outline in survey.error_free:
        writes = (write for each in outline.writes.values() for write in each if isinstance(write[0], c.Ask))
        asks: list[c.Ask] = []
        for node, _ in sorted([*writes, *outline.tests], key=lambda each: each[1].order):
            if isinstance(node, c.Ask):
                asks.append(node)
            elif asks and isinstance(node, Test) and isinstance(node.owner, c.Branch | c.Refuse):
                test = node.condition
                # A `refuse` with no `if` is given a condition that nobody wrote.
                if isinstance(test, c.Const) and isinstance(test.value, bool) and test.span != node.owner.span:
                    yield _finding(test, asks)


def _finding(test: c.Const, asks: list[c.Ask]) -> Diagnostic:
    ask = next((ask for ask in reversed(asks) if ask.shape.type == YES_NO), asks[-1])
    wanted = f"`if {ask.name}:`" if test.value else f"`if not {ask.name}:`"
    help = (
        f"Write {wanted} instead."
        if ask.shape.type == YES_NO
        else f"Ask it as `{ask.name}: yes/no`, and write {wanted}."
    )
    word, how_often = ("yes", "always") if test.value else ("no", "never")
    return PAGE.finding(f"`if {word}` {how_often} holds, whatever the answer was.", test.span, help)
