"""What a move rolls with: its trigger conditions as a question and a `roll`."""

from typing import NamedTuple

from movebook.interpreter.importers.datasworn.package import BANDS, Condition, Move
from movebook.interpreter.importers.datasworn.sheet import Sheet
from movebook.interpreter.importers.datasworn.text import Names, indented


class _Way(NamedTuple):
    """One way to make the move. It has several `values` if it rolls once for each."""

    word: str
    values: tuple[str, ...]


def roll_lines(move: Move, sheet: Sheet, outcomes: list[str]) -> list[str]:
    """The roll, with the lines of its `outcomes` under it."""
    roll = "action" if move.roll_type == "action_roll" else "progress"
    ways = list({way.values: way for condition in move.conditions for way in _ways(condition, sheet)}.values())
    several = any(len(way.values) > 1 for way in ways)
    values = [f"[{', '.join(way.values)}]" if several else way.values[0] for way in ways]
    if not ways:
        prompt = "What do you add to the action die?" if roll == "action" else "How many progress boxes are full?"
        asks, value = [f'ask score: number 0..10, usually 0 "{prompt}"'], "score"
    elif len(ways) == 1:
        asks, value = [], values[0]
    else:
        asks, value = _question(ways, values, sheet)
    if several:
        return [*asks, f"for each score in {value}:", *indented([f"roll {roll}(score)", *outcomes])]
    return [*asks, f"roll {roll}({value})", *outcomes]


def _ways(condition: Condition, sheet: Sheet) -> list[_Way]:
    if condition.method in BANDS:
        return []
    ways = []
    for option in condition.options:
        value = sheet.value(option)
        ways.append(_Way(option.key if option.sort == "custom" else value.split()[0], (value,)))
    if len(ways) < 2 or condition.method not in ("highest", "lowest", "all"):
        return ways
    word = f"{condition.method} of {' and '.join(way.word for way in ways)}"
    values = tuple(way.values[0] for way in ways)
    if condition.method == "all":
        return [_Way(word, values)]
    return [_Way(word, (f"{'max' if condition.method == 'highest' else 'min'}({', '.join(values)})",))]


def _question(ways: list[_Way], values: list[str], sheet: Sheet) -> tuple[list[str], str]:
    names = Names()
    words = [names.new(way.word) for way in ways]

    def ask(choices: list[str]) -> str:
        return f'ask stat: one of {", ".join(choices)}, usually {words[0]} "What do you roll with?"'

    if all(map(sheet.has, values)):
        return [ask(words)], "stat of you"
    if all(value.lstrip("-").isdigit() for value in values):
        return [ask([f"{word} = {value}" for word, value in zip(words, values, strict=True)])], "stat"
    lines = [ask(words), "let bonus:"]
    lines += [f"  if stat is {word}: return {value}" for word, value in zip(words[:-1], values, strict=False)]
    return [*lines, f"  return {values[-1]}"], "bonus"
