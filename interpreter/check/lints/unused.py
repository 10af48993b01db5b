"""Finds questions, lists and procedures that nothing uses."""

import re
from collections.abc import Iterator

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey

PAGE = Page(
    "unused",
    "warning",
    "A question, list or procedure is never used.",
    """
    The player is asked for something that changes nothing, or a list is never chosen from. Usually the line that
    should use it has been forgotten.

    A question for text is left alone, since its answer is shown, and so is a secret one. So is whatever stands at the
    top level of a file that others build on: a game with a `ruleset` line and no `extends`, or a file with no moves
    and no rules.
    """,
    bad="""
    move "Pick a Lock":
      ask nerve: number
      roll 2d6
      on 7+: > It opens.
      on 6-: > It stays shut.
    """,
    good="""
    move "Pick a Lock":
      ask nerve: number
      roll 2d6 + nerve
      on 7+: > It opens.
      on 6-: > It stays shut.
    """,
)

_NAMES_ITSELF = re.compile(r"^[^\S\n]*ruleset\b", re.IGNORECASE | re.MULTILINE)


def check(survey: Survey) -> Iterator[Diagnostic]:
    book, used = survey.book, set(survey.analysis.references.values())
    lines = (each for sort in book.definitions.values() for line in sort.values() for each in n.lines_in(line))
    lists = [each for each in lines if type(each) is n.PickList]
    idle = [each for each in lists if each.name.span not in used]
    # A list is checked only where it is used, so what an idle one names has not been counted.
    named = {name.key for each in idle for name in n.walk(each.options) if isinstance(name, n.Name)}
    shares = _is_for_others(survey)
    for each in idle:
        if not (shares and book.find(n.PickList, each.name.key) is each):
            name = each.name.text
            yield _finding(each.name, f"Nothing chooses from the list `{name}`.", f"Add `choose 1 from {name}`")
    for line in () if shares else (*book.all(d.Procedure), *book.all(n.Ask)):
        assert isinstance(line, d.Procedure | n.Ask)
        name = line.name.text
        if line.name.span in used or line.name.key in named:
            continue
        if isinstance(line, d.Procedure):
            yield _finding(line.name, f"Nothing runs the procedure `{name}`.", f"Run it with `do {name}`")
        else:
            yield _finding(line.name, f"No move uses `{name}`, so it is never asked.", "Use it in a move")
    yield from _questions(survey, named)


def _finding(name: n.Name, message: str, use: str) -> Diagnostic:
    return PAGE.finding(message, name.span, f"{use}, or remove it.")


def _is_for_others(survey: Survey) -> bool:
    book = survey.book
    own = [file for file in book.files.values() if file.is_root]
    if any(not file.builds_on and _NAMES_ITSELF.search(file.text) for file in own):
        return True
    changes = (spans for (sort, _), spans in book.changes.items() if sort in ("move", "roll"))
    spans = [*(line.span for sort in ("move", "rule") for line in book.definitions[sort].values())]
    return not any(map(survey.is_own, [*spans, *(span for each in changes for span in each)]))


def _questions(survey: Survey, named: set[str]) -> Iterator[Diagnostic]:
    asks, needed = {}, set()
    for outline in survey.error_free:
        unit = outline.unit
        for ask in unit.asks if unit.sort != "value" else ():
            asks[ask.span] = ask
            is_shown = "text" in (ask.shape.type.form, ask.shape.type.element.form)
            if not ask.slot or is_shown or ask.key in named or (unit.id, ask.slot) in survey.slots_read:
                needed.add(ask.span)
        secrets = (option for choice in unit.lists if choice.manner == "secretly" for option in choice.options)
        needed.update(line.span for option in secrets for line in option.body[: option.asks])
    for span, ask in asks.items():
        if span not in needed:
            message = f"`{ask.name}` is asked for, but nothing uses the answer."
            help = f"Use it in a roll, a condition or some text, as `{{{ask.name}}}`, or remove the question."
            yield PAGE.finding(message, span, help)
