"""Operators and built-in functions."""

import operator
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold
from movebook.interpreter.model import code as c
from movebook.interpreter.model.state import toggle_of
from movebook.interpreter.model.values import (
    Dice,
    Outcome,
    Ref,
    Value,
    checked,
    checked_list,
    checked_text,
    is_list,
    raw_text,
    same,
)
from movebook.interpreter.run.dice import ORDERINGS, extreme, few
from movebook.interpreter.run.machine import HANDLERS, Frame, Machine, runs
from movebook.interpreter.run.omissions import check_order_is_known, exactly
from movebook.interpreter.run.reading import (
    as_dice,
    as_list,
    as_number,
    as_text,
    gathered,
    number,
    read_number,
    value_of,
)
from movebook.interpreter.run.supplier import ABSENT

Operate = Callable[[Machine, c.Operation, Frame], Value]
_NUMBERS, _ROLLS = {int}, {Outcome}
_RANK_AND_SCORE = operator.attrgetter("rank", "score")


def _arithmetic(apply: Callable[[int, int], int]) -> Operate:
    def operate(machine: Machine, node: c.Operation, frame: Frame) -> Value:
        left, right = node.operands
        try:
            return checked(apply(number(machine, left, frame), number(machine, right, frame)), node.span)
        except ZeroDivisionError:
            raise fault("no-value", "This divides by zero.", node.span, "Test the number first.") from None

    return operate


def _sort_key(machine: Machine, value: Value, node: c.Operation) -> tuple[int, int]:
    return _RANK_AND_SCORE(value) if isinstance(value, Outcome) else (0, as_number(machine, value, node.span))


def _ordering(compare: Callable[[Any, Any], bool]) -> Operate:
    def operate(machine: Machine, node: c.Operation, frame: Frame) -> Value:
        first, second = node.operands
        left, right = HANDLERS[type(first)](machine, first, frame), HANDLERS[type(second)](machine, second, frame)
        if type(left) is int and type(right) is int:
            return compare(left, right)
        if type(left) is Outcome and type(right) is Outcome and left.rank == right.rank:
            left, right = exactly(left), exactly(right)
        return compare(_sort_key(machine, left, node), _sort_key(machine, right, node))

    return operate


def _is(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    first, second = node.operands
    left, right = HANDLERS[type(first)](machine, first, frame), HANDLERS[type(second)](machine, second, frame)
    if type(left) is int and type(right) is int:
        return left == right
    if type(left) is Outcome and type(right) is Outcome:
        return left.name == right.name
    return same(left, right)


def _is_none(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    value = machine.evaluate(node.operands[0], frame)
    return not read_number(machine, value, "count") if isinstance(value, Dice) else value is None or value == ()


def _in(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    item = machine.evaluate(node.operands[0], frame)
    items = as_list(machine, machine.evaluate(node.operands[1], frame), node.span, "sorted")
    return any(same(item, other) for other in items)


def _count(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    items = machine.evaluate(node.operands[0], frame)
    if isinstance(items, Dice):
        return read_number(machine, items, "count")
    return len(items if is_list(items) else as_list(machine, items, node.span))


def _end_of_list(place: int) -> Operate:
    def operate(machine: Machine, node: c.Operation, frame: Frame) -> Value:
        items = as_list(machine, machine.evaluate(node.operands[0], frame), node.span)
        return items[place] if items else None

    return operate


def _best_first(machine: Machine, node: c.Operation, items: Value, order: Value, how: str) -> list[Any]:
    """`order` has the keys of the words, if the items are words."""
    present: list[Any] = [item for item in as_list(machine, items, node.span) if item is not None]
    shapes = set(map(type, present))
    key: Callable[[Any], Any] | None = None
    if Outcome in shapes:
        check_order_is_known(present)
    if shapes == _ROLLS:
        key = _RANK_AND_SCORE
    elif shapes != _NUMBERS:
        key = partial(_place_in_order, machine, node, order)
    present.sort(key=key, reverse=how == "highest")
    return present


def _place_in_order(machine: Machine, node: c.Operation, order: Value, item: Value) -> tuple[int, int]:
    return (order.index(fold(item)), 0) if is_list(order) and isinstance(item, str) else _sort_key(machine, item, node)


def _of_two(first: Value, second: Value, how: str) -> Value:
    """The usual `max` and `min` need no sorting. It is None for any other."""
    if type(first) is int and type(second) is int:
        return first if (first > second) == (how == "highest") else second
    if type(first) is Outcome and type(second) is Outcome and (first.rank != second.rank or first == second):
        return first if (first.rank > second.rank) == (how == "highest") else second
    return None


def _extreme(how: str) -> Operate:
    def operate(machine: Machine, node: c.Operation, frame: Frame) -> Value:
        first, second = node.operands
        items = HANDLERS[type(first)](machine, first, frame)
        if type(items) is Dice:
            return extreme(machine, items, how)
        if is_list(items) and len(items) == 2 and (of_two := _of_two(items[0], items[1], how)) is not None:
            return of_two
        order = HANDLERS[type(second)](machine, second, frame)
        ordered: list[Value] = _best_first(machine, node, items, order, how)
        # Only a number has a zero to give for an empty list.
        return ordered[0] if ordered else 0 if order is None else None

    return operate


def _few(how: str) -> Operate:
    def operate(machine: Machine, node: c.Operation, frame: Frame) -> Value:
        items = machine.evaluate(node.operands[0], frame)
        amount = max(number(machine, node.operands[2], frame), 0)
        if isinstance(items, Dice):
            return few(machine, items, how, amount)
        return tuple(_best_first(machine, node, items, machine.evaluate(node.operands[1], frame), how)[:amount])

    return operate


def _drop(how: str) -> Operate:
    def operate(machine: Machine, node: c.Operation, frame: Frame) -> Value:
        dice = as_dice(machine, machine.evaluate(node.operands[0], frame), node.span)
        left = read_number(machine, dice, "count") - max(number(machine, node.operands[2], frame), 0)
        return few(machine, dice, "lowest" if how == "highest" else "highest", max(left, 0))

    return operate


def _in_any_order(machine: Machine, node: c.Operation, frame: Frame) -> tuple[Value, ...]:
    return as_list(machine, machine.evaluate(node.operands[0], frame), node.span, "sorted")


def _matching(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    keys = [fold(item) if isinstance(item, str) else item for item in _in_any_order(machine, node, frame)]
    return max(Counter(keys).values(), default=0)


def _highest_first(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    """Anything but numbers keeps its order."""
    items = _in_any_order(machine, node, frame)
    numbers = [item for item in items if type(item) is int]
    return tuple(sorted(numbers, reverse=True)) if len(numbers) == len(items) else items


def _free(machine: Machine, node: c.Operation, frame: Frame) -> tuple[Value, ...]:
    """The items that were not given ahead as the answers to some later questions."""
    items, later = (as_list(machine, machine.evaluate(each, frame), node.span) for each in node.operands)
    free = list(items)
    for given in (machine.supplier.upcoming(str(key)) for key in later):
        wanted = None if given is ABSENT else raw_text(given).strip().removeprefix("+")
        if taken := [place for place, item in enumerate(free) if same(as_text(machine, item), wanted)]:
            del free[taken[0]]
    return tuple(dict.fromkeys(free or items))


def _used(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    key = str(machine.evaluate(node.operands[0], frame))
    return not machine.world.passing.paid_for.isdisjoint((key, toggle_of(frame.you, key)))


def _list(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    items = []
    for item in node.operands:
        items.append(HANDLERS[type(item)](machine, item, frame))
    return gathered(machine, items, node.span)


def _join(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    values = [machine.evaluate(operand, frame) for operand in node.operands]
    if any(isinstance(value, Dice) for value in values):
        parts = tuple([part for value in values for part in as_dice(machine, value, node.span).parts])
        machine.spend(len(parts), node.span)
        return Dice(parts)
    return checked_list(tuple([item for value in values for item in as_list(machine, value, node.span)]), node.span)


def _concatenate(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    return checked_text("".join([as_text(machine, machine.evaluate(part, frame)) for part in node.operands]), node.span)


def _sentences(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    texts = (machine.evaluate(part, frame) for part in node.operands)
    return checked_text(" ".join([str(text) for text in texts if text]), node.span)


def _named(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    items = as_list(machine, machine.evaluate(node.operands[0], frame), node.span)
    key = fold(value_of(str, "A name", machine, node.operands[1], frame).strip())
    return next((item for item in items if isinstance(item, Ref) and item.path[-1] == key), None)


def _said(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    text, wanted = (fold(as_text(machine, machine.evaluate(part, frame))) for part in node.operands)
    return wanted in text


_OPERATIONS: dict[str, Operate] = {
    "+": _arithmetic(operator.add),
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.floordiv),
    **{spelling: _ordering(compare) for spelling, compare in ORDERINGS.items()},
    "is": _is,
    "is none": _is_none,
    "in": _in,
    "not": lambda m, node, frame: not m.evaluate(node.operands[0], frame),
    "and": lambda m, node, frame: bool(m.evaluate(node.operands[0], frame) and m.evaluate(node.operands[1], frame)),
    "or": lambda m, node, frame: bool(m.evaluate(node.operands[0], frame) or m.evaluate(node.operands[1], frame)),
    "list": _list,
    "count": _count,
    "first": _end_of_list(0),
    "last": _end_of_list(-1),
    "highest": _extreme("highest"),
    "lowest": _extreme("lowest"),
    "highest few": _few("highest"),
    "lowest few": _few("lowest"),
    "drop highest": _drop("highest"),
    "drop lowest": _drop("lowest"),
    "matching": _matching,
    "best first": _highest_first,
    "free": _free,
    "first free": lambda m, node, frame: next(iter(_free(m, node, frame)), None),
    "distinct": lambda m, node, frame: tuple(dict.fromkeys(_in_any_order(m, node, frame))),
    "join": _join,
    "concatenate": _concatenate,
    "sentences": _sentences,
    "named": _named,
    "said": _said,
    "used": _used,
    "this move": lambda m, node, frame: frame.move.unit.name if frame.move.unit else "",
}


@runs(c.Operation)
def _operation(machine: Machine, node: c.Operation, frame: Frame) -> Value:
    machine.steps += 1
    return _OPERATIONS[node.name](machine, node, frame)
