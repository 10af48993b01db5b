"""Finds `picked(label)` where that option cannot have been picked."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.names import suggest
from movebook.interpreter.check.outline import Outline, Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey, true_of_every_use
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.reach import options, reach

PAGE = Page(
    "label-never-offered",
    "warning",
    "`picked` tests a label that this move does not offer.",
    """
    `picked` counts only the picks made so far in the same move, so this test always comes out as no. The label
    belongs to another move, or to a list further down. A played move keeps its picks to itself.
    """,
    bad="""
    move "Fight":
      if not picked(guard): > You are hit.
      choose 1:
        - [guard] You keep your guard up.
        - [press] You press on.
    """,
    good="""
    move "Fight":
      choose 1:
        - [guard] You keep your guard up.
        - [press] You press on.
      if not picked(guard): > You are hit.
    """,
)


class _Offers:
    def __init__(self, survey: Survey) -> None:
        self.program = survey.program
        self.reach = cache(lambda move: reach(self.program, self.program.units[move], through_plays=False))
        self.moves_reaching = cache(self._moves_reaching)
        self.labels = cache(lambda move: {option.key: option.label for option in options(self.reach(move))})

    def _moves_reaching(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for move in self.program.moves.values():
            for unit in self.reach(move):
                found[unit.id].append(move)
        return found

    def moves_of(self, unit: Unit) -> list[int]:
        return [unit.id] if unit.sort == "move" else self.moves_reaching().get(unit.id, [])


def check(survey: Survey) -> Iterator[Diagnostic]:
    offers = _Offers(survey)
    for outline in survey.error_free:
        if outline.labels and outline.unit.sort == "move":
            yield from _too_early(offers, outline)
    yield from true_of_every_use(
        (test.span, None if test.label in own else _elsewhere(offers, test, outline.unit))
        for outline in survey.error_free
        if outline.labels
        for own in [{option.key for option in options([outline.unit])}]
        for test, _ in outline.labels
        if outline.unit.sort == "move" or offers.moves_of(outline.unit)
    )


def _elsewhere(offers: _Offers, test: c.Picked, unit: Unit) -> Diagnostic | None:
    moves = offers.moves_of(unit)
    if any(test.label in offers.labels(move) for move in moves):
        return None
    where = f'"{offers.program.units[moves[0]].name}" has no' if len(moves) == 1 else "No move that comes here has an"
    known = [label for label in offers.labels(moves[0]).values() if not label.isdecimal()]
    help = f"`picked` counts only the picks made in the same move. {suggest(test.label, known)}".strip()
    return PAGE.finding(f"{where} option `{test.label}`, so it is never picked.", test.span, help)


def _too_early(offers: _Offers, outline: Outline) -> Iterator[Diagnostic]:
    first: dict[str, tuple[c.Choose, Place]] = {}
    for choice, place in reversed(outline.lists):
        first.update({option.key: (choice, place) for option in choice.options})
    for test, place in outline.labels:
        if test.label not in first or place.order > first[test.label][1].order or place.repeats:
            continue
        is_in_list = any(isinstance(guard.test, c.Option) for guard in place.guards())
        if not is_in_list and all(option.key != test.label for option in options(offers.reach(outline.unit.id)[1:])):
            message = f"`{test.label}` is not offered until further down, so here it is never picked."
            there = ("It is offered here.", first[test.label][0].span)
            yield PAGE.finding(message, test.span, "Move this test below the list.", there)
