"""Makes rolls, plain or named, with the rules around them."""

from collections.abc import Sequence
from functools import partial

from movebook.grammar.basics import range_text
from movebook.grammar.diagnostic import Span, fault
from movebook.interpreter.model import code as c
from movebook.interpreter.model.values import Outcome, Raw, Ref, Value, checked
from movebook.interpreter.run.bonuses import TO_TOTAL, take_waiting
from movebook.interpreter.run.machine import Frame, Machine, runs
from movebook.interpreter.run.modifiers import Term, roll_begun
from movebook.interpreter.run.outcomes import (
    OVERRULED,
    announce,
    is_overridden,
    judged,
    matches,
    narrowest_range,
    readers_of,
    ruling_on,
    take_ruling,
    with_details,
)
from movebook.interpreter.run.reading import as_number, number, sheet
from movebook.interpreter.run.revising import add_to_total, run_rules_after
from movebook.interpreter.run.rules import run_rules
from movebook.interpreter.run.terms import TERMS, traced

_NO_BANDS: frozenset[str] = frozenset()
_Names = dict[str, Value]


@runs(c.Terms)
def _terms(machine: Machine, node: c.Terms, frame: Frame, found: list[Term] | None = None, place: int = 0) -> int:
    total = 0
    for term in node.terms:
        value = term.sign * number(machine, term.value, frame)
        total += value
        if found is not None:
            found.append((place, term, value))
    return checked(total, node.span)


def _traced_terms(machine: Machine, node: c.Terms, frame: Frame, found: list[Term] | None, names: _Names) -> int:
    """For a roll's first argument, where some rule asks what it was rolled with."""
    leads = []
    for term in node.terms:
        value, led_to = traced(machine, term.value, frame)
        leads.append((led_to, term.sign, term.sign * as_number(machine, value, node.span)))
        if found is not None:
            found.append((0, term, leads[-1][2]))
    names[TERMS] = tuple(leads)
    return checked(sum([value for _, _, value in leads]), node.span)


@runs(c.Roll)
def roll(machine: Machine, node: c.Roll, frame: Frame, is_statement: bool = False) -> Outcome | None:
    you = sheet(machine, node.actor, frame) if node.actor else frame.you
    unit = None if node.unit is None else machine.units[node.unit]
    outer = machine.serial, machine.caught
    machine.caught = [] if machine.keeps_faces and unit is None else None
    if machine.narrates:
        machine.serial = len(machine.dice)
        machine.dice.append([])
    try:
        if unit is None:
            make = partial(_plain, machine, node, frame, you)
            result = machine.shortcuts.plain_roll(node, frame, make) if machine.shortcuts else make()
            return _record(machine, result, frame) if is_statement else result
        names: _Names = {}
        arguments: Sequence[Value]
        if machine.narrates:
            arguments = _told(machine, node, frame, names, you)
        elif machine.shortcuts:
            arguments = machine.shortcuts.arguments_of(node, frame, names)
        else:
            arguments = arguments_of(machine, node, frame, names)
        inner = Frame(unit, you, frame.move, None, True)
        for place, slot in enumerate(unit.parameters):
            names[slot] = arguments[place]
        inner.names = names
        return _named(machine, node, inner, frame, is_statement)
    finally:
        machine.serial, machine.caught = outer


@runs(c.WithRoll)
def _with_roll(machine: Machine, node: c.WithRoll, frame: Frame) -> None:
    if isinstance(result := machine.evaluate(node.roll, frame), Outcome):
        machine.execute_inner(node.body, frame, result)


def arguments_of(
    machine: Machine, node: c.Roll, frame: Frame, names: _Names, terms: list[Term] | None = None
) -> list[Value]:
    arguments: list[Value] = []
    for each in node.arguments:
        if type(each) is not c.Terms:
            arguments.append(machine.evaluate(each, frame))
        elif machine.traces and not arguments:
            arguments.append(_traced_terms(machine, each, frame, terms, names))
        else:
            arguments.append(_terms(machine, each, frame, terms, len(arguments)))
    return arguments


def _told(machine: Machine, node: c.Roll, frame: Frame, names: _Names, roller: Ref) -> list[Value]:
    """Works the arguments out, and tells the table of them."""
    terms: list[Term] = []
    with machine.noting_numbers(frame, machine.serial):
        arguments = arguments_of(machine, node, frame, names, terms)
        begun = roll_begun(machine, node, terms, frame, roller)
    machine.emit(begun._replace(table=_table_rolled_on(node, frame)), node.span)
    return arguments


def _table_rolled_on(node: c.Roll, frame: Frame) -> str:
    """Its title, if this is the roll that picks a table's row."""
    unit = frame.unit
    return unit.name if unit and unit.is_table and node.readers and len(frame.rolls) == 1 else ""


def _record(machine: Machine, result: Outcome | None, frame: Frame) -> Outcome | None:
    if result and frame.move.outcome and not machine.narrates:
        # Two rolls that fell alike must still differ. The lowest free serial keeps the ways that odds can merge.
        frame.rolls[-1] = None
        held = {roll.serial for each in machine.frames if each.move is frame.move for roll in each.rolls if roll}
        held.add(frame.move.outcome.serial)
        result = result._replace(serial=min(set(range(len(held) + 1)) - held))
    frame.rolls[-1] = result
    if frame.move.outcome is None and not frame.aside:
        frame.move.outcome = result
    return result


def _plain(machine: Machine, node: c.Roll, frame: Frame, you: Ref) -> Outcome:
    names: _Names = {}
    arguments = (
        _told(machine, node, frame, names, you) if machine.narrates else arguments_of(machine, node, frame, names)
    )
    names["total"] = arguments[0]
    span, readers, dice = node.span, readers_of(node.readers, frame), machine.caught or []
    # A table that a move rolls on is not the roll that a bonus was waiting for.
    if machine.world.passing.ahead and not (frame.unit and frame.unit.is_table and frame.unit.sort != "move"):
        take_waiting(machine, None, names, you)
    total = as_number(machine, names["total"], span) + as_number(machine, names.get(TO_TOTAL, 0), span)
    result = _in_range(machine, total, readers, span)
    if machine.narrates and (ruling := ruling_on(machine, result.serial)) is not None:
        with machine.crediting(OVERRULED):
            result = _in_range(machine, _ruled_total(ruling), readers, span, revised=True)
    if result.name is None and (table := _table_rolled_on(node, frame)):
        help = "Widen a row. The first and last can be open, as in `3 or less:` and `6+:`."
        raise fault("no-value", f'The table "{table}" has no row for {result.total}.', span, help)
    return with_details(machine, result, names, dice) if machine.traces or machine.keeps_faces else result


def _in_range(machine: Machine, total: int, readers: list[c.Reader], span: Span, revised: bool = False) -> Outcome:
    result = Outcome(None, total, total, None, _NO_BANDS, 0, _NO_BANDS, machine.serial)
    if narrowest := narrowest_range(machine, result, readers):
        result = result._replace(name=range_text(narrowest.low, narrowest.high))
    announce(machine, result, span, revised)
    return result


def _named(machine: Machine, node: c.Roll, frame: Frame, maker: Frame, is_statement: bool) -> Outcome | None:
    unit = frame.unit
    assert unit and unit.scoring
    machine.enter(frame, node.span)
    try:
        try:
            if machine.world.passing.ahead:
                take_waiting(machine, unit, frame.names, frame.you)
            frame.is_open = True
            if unit.before and run_rules(machine, unit.before, frame):
                return None
            frame.is_open = False
            if machine.shortcuts:
                machine.shortcuts.make_roll(frame, node)
            else:
                make_roll(machine, frame, node)
            if unit.after:
                run_rules_after(machine, frame)
                if machine.shortcuts:
                    frame.rolls[0] = machine.shortcuts.result_of_roll(frame)
            if machine.narrates:
                take_ruling(machine, frame, node.span)
        finally:
            # Even if a rule stops the move, the roll was made.
            if is_statement:
                _record(machine, frame.rolls[0], maker)
        machine.serial = 0
        for block in (scoring := unit.scoring).ons:
            result, readers = frame.rolls[0], readers_of(node.readers, maker)
            if result and matches(machine, block.reader, result) and not is_overridden(block, result, scoring, readers):
                machine.visit(block.span)
                machine.execute_inner(block.body, frame)
        return frame.rolls[0]
    finally:
        machine.frames.pop()


def make_roll(machine: Machine, frame: Frame, node: c.Roll) -> None:
    """Runs a named roll's own lines, and judges it."""
    assert frame.unit
    machine.execute(frame.unit.body, frame)
    judge_roll(machine, frame, node)


def judge_roll(machine: Machine, frame: Frame, node: c.Roll) -> None:
    if TO_TOTAL in frame.names:
        add_to_total(machine, frame, as_number(machine, frame.names[TO_TOTAL], node.span), node.span)
    result = judged(machine, frame, node.without, machine.serial, node.span)
    if machine.narrates:
        announce(machine, result, node.span, revised=False)


def _ruled_total(ruling: Raw) -> int:
    if type(ruling) is not int:
        raise fault("bad-answer", "This roll has no named bands.", help="Give the total that it should have.")
    return ruling
