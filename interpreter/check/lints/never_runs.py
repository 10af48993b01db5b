"""Finds lines that come after the end of their block, and rules that wait in a move for what it never does."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model.program import Unit

PAGE = Page(
    "never-runs",
    "warning",
    "A line or a rule can never be reached.",
    """
    `stop`, `return`, `cancel` and a `refuse` with no `if` end things there and then, so nothing below them in the same
    block runs. Usually they were meant to be indented under the line above.

    A rule that is `in` a move waits there for its roll or procedure, so it never runs if the move does not use that
    one. `roll 2d6 + 1` throws plain dice, which no rule sees; `roll + 1` makes the game's own roll.
    """,
    bad="""
    move "Bribe":
      ask coin: number
      if coin < 1: > You have nothing to offer.
      stop
      > The guard looks away.
    """,
    good="""
    move "Bribe":
      ask coin: number
      if coin < 1:
        > You have nothing to offer.
        stop
      > The guard looks away.
    """,
)


def check(survey: Survey) -> Iterator[Diagnostic]:
    definitions = (each for sort in survey.book.definitions.values() for each in sort.values())
    for node in (line for definition in definitions for line in n.lines_in(definition)):
        for end, following in pairwise(n.children(node)):
            is_end = isinstance(end, n.Stop | n.Return | n.Cancel) or (isinstance(end, n.Refuse) and not end.condition)
            if is_end and not isinstance(following, n.PickList | d.Band | d.Total):
                word = survey.text(end.span).split()[0].rstrip(":")
                help = f"Put the `{word}` under an `if` or an `on`, indented, or move this line above it."
                yield PAGE.finding(f"This never runs: it comes after `{word}`.", following.span, help)
    yield from _rules(survey)


def _rules(survey: Survey) -> Iterator[Diagnostic]:
    units: dict[tuple[str, str], list[Unit]] = defaultdict(list)
    for unit in survey.units:
        units[unit.sort, unit.key].append(unit)

    @cache
    def moves_using(sort: str, key: str) -> set[str] | None:
        """None if a rule or a value uses it, since those may run in any move."""
        pending = list(units[sort, key])
        seen = {unit.id for unit in pending}
        for unit in pending:
            if unit.sort not in ("move", "procedure", "roll"):
                return None
            for _, place in survey.callers.get(unit.id, ()):
                if place.unit.id not in seen:
                    seen.add(place.unit.id)
                    pending.append(place.unit)
        return {unit.key for unit in pending if unit.sort == "move"}

    for rule in survey.book.all(d.Rule):
        if isinstance(trigger := rule.trigger, d.Around) and trigger.sort in ("roll", "procedure"):
            for title in (title for title in rule.moves if survey.is_own(title.span)):
                moves = moves_using(trigger.sort, trigger.name.key)
                if moves is not None and title.key not in moves:
                    message = f'This never runs in "{title.text}", which does not use `{trigger.name.text}`.'
                    help = f"Name the move that does, or have this one use the {trigger.sort}."
                    if any(roll.unit is None for roll, _ in survey.outline(survey.program.moves[title.key]).rolls):
                        help = "No rule sees plain dice. For the game's own roll, leave the dice out: `roll + 1`."
                    yield PAGE.finding(message, title.span, help)
