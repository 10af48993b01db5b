"""Dice that belong to no move, such as `3d6 + 1` or `4 fate dice`."""

import re

from movebook.grammar import declarations as d
from movebook.grammar import limits
from movebook.grammar.diagnostic import fault, past_limit
from movebook.grammar.names import fold
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import Rolled
from movebook.interpreter.model.values import Die, numbered_die, ref_named
from movebook.interpreter.run.answers import whole_number
from movebook.interpreter.run.machine import Machine, Move
from movebook.interpreter.run.reading import number
from movebook.interpreter.run.settings import OUTSIDE

_TERM = re.compile(r"\s*([-+−–]?)\s*(?:(\d*)\s*d(\d+|%)|(\d+)\s*([^\W\d]\w*)(?:\s+(?:dice|die)\b)?|(\d+))\s*", re.I)


def roll_loose(machine: Machine, text: str) -> None:
    terms, done = [], 0
    while done < len(text):
        match = _TERM.match(text, done)
        if not match or (done and not match[1]):
            break
        sign, done = 1 if match[1] in ("", "+") else -1, match.end()
        amount = c.Const(OUTSIDE, whole_number(match[2] or match[4] or match[6] or "1"))
        terms.append((sign, amount if match[6] else _throw(machine, amount, match[3], match[5])))
    if done < len(text) or all(isinstance(code, c.Const) for _, code in terms):
        raise fault("bad-answer", f'"{text}" is not a roll of dice.', help="Write something like 3d6, or d20 + 2.")
    frame = Move(None, ref_named("you")).frame
    total = sum([sign * number(machine, code, frame) for sign, code in terms])
    machine.emit(Rolled(0, machine.dice[0], total, None, []), OUTSIDE)


def _throw(machine: Machine, amount: c.Const, sides: str | None, name: str | None) -> c.Expression:
    if sides:
        count = 100 if sides == "%" else whole_number(sides) or 0
        if count > limits.SIDES_OF_A_DIE:
            raise past_limit("sides of a die", limits.SIDES_OF_A_DIE)
        if not count:
            raise fault("bad-answer", "A die needs at least one side.")
        return c.Throw(OUTSIDE, amount, numbered_die(count))
    die = machine.program.book.find(d.Die, fold(name or ""))
    if die is None:
        raise fault("unknown-name", f"These rules have no die called `{name}`.", help="Write something like 3d6.")
    return c.Throw(OUTSIDE, amount, Die(die.name.text, die.faces), die.faces_thrown_again)
