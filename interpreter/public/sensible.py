"""Odds for a move that nobody has given inputs for. For the rest of Movebook; not part of the public API."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from movebook.grammar import limits
from movebook.grammar.diagnostic import fault
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.reach import find_move
from movebook.interpreter.odds.sensible import enabling_field, main_number, plausible_answer
from movebook.interpreter.odds.sweeps import Sweep
from movebook.interpreter.public.odds import Odds
from movebook.interpreter.public.weighing import weigh_or_pause
from movebook.interpreter.run.reading import raw_text
from movebook.interpreter.run.script import Paused
from movebook.interpreter.run.supplier import Question

Pairs = list[tuple[str, Any]]
_MOST_ANSWERS = 30


class Sensible(NamedTuple):
    """`inputs` and `sheet` can be passed to `odds` as they are. `odds` is what they give."""

    inputs: Pairs
    sheet: Pairs
    odds: Odds

    def __str__(self) -> str:
        return typed(self.inputs, self.sheet)


def sensible_odds(
    program: Program, move: str, show: Iterable[str] = (), allowance: int = limits.ODDS_WORK // 10
) -> Sensible:
    """Sweeps the move's main number if it has one, and makes up any answer that has no usual one.

    Raises MovebookError if even so there are no odds, as when a row takes more work than `allowance`.
    """
    unit = find_move(program, move)
    return with_answers(program, unit.name, *sensible_inputs(program, unit), allowance, show=list(show))


def sensible_inputs(program: Program, move: Unit) -> tuple[Pairs, Pairs]:
    """Inputs and settings: a sweep of the main number, and whatever the sheet must hold for the move to be played."""
    inputs: Pairs = []
    sheet: Pairs = enabling_field(program, move)
    if dial := main_number(program, move, sheet):
        if dial.is_field:
            sheet = [pair for pair in sheet if pair[0] != dial.name]
        (sheet if dial.is_field else inputs).append((dial.name, Sweep(dial.values)))
        sheet += dial.beside
    return inputs, sheet


def with_answers(program: Program, move: str, inputs: Pairs, sheet: Pairs, allowance: int, **options: Any) -> Sensible:
    """The odds for these inputs, and for whatever else has to be made up."""
    for _ in range(_MOST_ANSWERS):
        try:
            odds = weigh_or_pause(program, None, move, inputs, sheet=sheet, allowance=allowance, **options)
            return Sensible(inputs, sheet, odds)
        except Paused as paused:
            assert isinstance(paused.need, Question)
            answered = [value for name, value in inputs]
            inputs = [*inputs, (paused.need.name, plausible_answer(paused.need, answered))]
    raise fault("too-large", "This move asks too many questions to make up answers for.")


def typed(inputs: Pairs, sheet: Pairs) -> str:
    """As on a command line."""
    words = [f"{name}={_typed(value)}" for name, value in inputs]
    return " ".join(dict.fromkeys(words + [f"--set {name}={_typed(value)}" for name, value in sheet]))


def _typed(value: Any) -> str:
    if isinstance(value, Sweep):
        return f"{raw_text(value.values[0])}..{raw_text(value.values[-1])}"
    return f'"{value}"' if " " in raw_text(value) else raw_text(value)
