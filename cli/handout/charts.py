"""A small chart of odds for each roll, worked out by the same engine as `movebook odds`."""

from contextlib import suppress
from copy import copy
from fractions import Fraction
from typing import NamedTuple

from movebook import MovebookError
from movebook.cli.handout.calls import counts_dice, roll_of
from movebook.cli.handout.scope import Scope
from movebook.cli.handout.statements import Teller
from movebook.cli.handout.text import authored, capitalised, number_text, typeset_range
from movebook.grammar import declarations as d
from movebook.grammar import limits
from movebook.grammar import nodes as n
from movebook.interpreter.load.resolve.units import resolve
from movebook.interpreter.load.sources import parser
from movebook.interpreter.model.depth import room_to_nest
from movebook.interpreter.model.program import Program
from movebook.interpreter.odds.sweeps import Sweep
from movebook.interpreter.public.odds import Odds
from movebook.interpreter.public.sensible import sensible_odds, with_answers

_DICE = range(6)
_BONUSES = range(-1, 5)
_SCORES = range(2, 11, 2)
# A roll with more outcomes than this is a table, whose rows show their own chances.
_OUTCOMES = 6
_ROWS = 7
_TRIAL = "odds for the handout"


class Chart(NamedTuple):
    """`rows` gives, for each value of what `varies`, the chance of each of the `outcomes`, worst first."""

    varies: str
    outcomes: list[str]
    rows: dict[str, list[Fraction]]


def percent(chance: Fraction) -> str:
    """Only what is certain or impossible is shown as such."""
    rounded = int(chance * 100 + Fraction(1, 2))
    if chance in (0, 1) or 0 < rounded < 100:
        return f"{rounded}%" if chance else "–"
    return ">99%" if rounded else "<1%"


def charts(program: Program, teller: Teller) -> dict[str, Chart]:
    """By entry: each named roll, and each move that throws plain dice. One that cannot be worked out is left out."""
    found = {}
    for key, definition in teller.index.definitions.items():
        with suppress(MovebookError):
            if isinstance(definition, d.RollDefinition):
                found[key] = _of_roll(program, teller.scope_of(definition), definition)
            elif isinstance(definition, d.Move):
                found[key] = _of_move(program, teller.scope_of(definition), definition)
    return {key: chart for key, chart in found.items() if chart and chart.rows}


def _of_roll(program: Program, scope: Scope, roll: d.RollDefinition) -> Chart | None:
    """Plays a move that does nothing but make this roll, so that the rules around the roll count."""
    rest = ["1" if counts_dice(roll, parameter) else "0" for parameter in roll.parameters[1:]]
    varies, values = _sweep(scope, roll) if roll.parameters else ("", {"": 0})
    arguments = ", ".join(["handout_value", *rest]) if roll.parameters else ""
    text = f'move "{_TRIAL}":\n  ask handout_value: number\n  roll {roll.name.text}({arguments})\n'
    (move,) = parser().parse(text, roll.span.file).declarations
    assert isinstance(move, d.Move)
    book = copy(program.book)
    book.definitions, book.examples = (
        {**book.definitions, "move": {**book.definitions["move"], move.name.key: move}},
        [],
    )
    with room_to_nest():
        resolver = resolve(book)
    if any(found.severity == "error" for found in resolver.diagnostics):
        return None
    others = [
        f"{scope.index.spelled(name.text)} {value}" for name, value in zip(roll.parameters[1:], rest, strict=True)
    ]
    varies += f" (with {', '.join(others)})" if others else ""
    sweep = [("handout_value", Sweep(list(values.values())))]
    odds = with_answers(resolver.program, _TRIAL, sweep, [], limits.ODDS_WORK // 10).odds
    return _chart(scope, varies, list(values), odds)


def _sweep(scope: Scope, roll: d.RollDefinition) -> tuple[str, dict[str, int]]:
    """The values of its first parameter that a player is likely to meet."""
    first, index = roll.parameters[0], scope.index
    if counts_dice(roll, first):
        return "dice", {str(count): count for count in _DICE}
    passed = {each[0].key for each in index.calls[roll.name.key] if each and isinstance(each[0], n.Name)}
    for key in sorted(passed):
        words = index.book.find(d.Words, key)
        if words and len(words.words) <= _ROWS and all(word.number is not None for word in words.words):
            return index.spelled(key), {index.spelled(word.name.text): word.number or 0 for word in words.words}
    sums = tuple(node for node in n.walk(roll) if isinstance(node, n.Binary) and node.operator in "+-")
    if any(isinstance(node, n.Name) and node.key == first.key for node in n.walk(sums)):
        return index.spelled(first.text), {_signed(bonus): bonus for bonus in _BONUSES}
    return index.spelled(first.text), {str(score): score for score in _SCORES}


def _signed(number: int) -> str:
    return f"+{number}" if number >= 0 else number_text(number)


def _of_move(program: Program, scope: Scope, move: d.Move) -> Chart | None:
    rolls = [node for node in scope.nodes if isinstance(node, n.Roll)]
    bands = sum(isinstance(node, n.On) for node in scope.nodes)
    if not rolls or roll_of(scope, rolls[0])[0] or not 0 < bands <= _OUTCOMES:
        return None
    odds = sensible_odds(program, move.name.text).odds
    swept = [[(row.inputs | row.sheet)[name] for name in odds.swept] for row in odds.rows]
    is_signed = any(isinstance(each, int) and each < 0 for values in swept for each in values)
    labels = [
        ", ".join(_signed(each) if is_signed and isinstance(each, int) else authored(str(each)) for each in values)
        for values in swept
    ]
    return _chart(scope, ", ".join(map(scope.index.spelled, odds.swept)), labels, odds)


def _chart(scope: Scope, varies: str, labels: list[str], odds: Odds) -> Chart | None:
    if not 1 < len(odds.outcomes) <= _OUTCOMES:
        return None
    rows = {
        label: [row.outcomes.get(outcome, Fraction()) for outcome in odds.outcomes]
        for label, row in zip(labels, odds.rows, strict=True)
        if not row.refused
    }
    return Chart(capitalised(varies), [_outcome_name(scope, outcome) for outcome in odds.outcomes], rows)


def _outcome_name(scope: Scope, outcome: str) -> str:
    if outcome == "none":
        return "Other"
    if outcome[0].isalpha():
        return capitalised(scope.index.spelled(outcome))
    return typeset_range(outcome)
