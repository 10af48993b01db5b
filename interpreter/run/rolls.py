"""Makes rolls, plain or named, with the rules around them."""

from movebook.grammar.basics import range_text
from movebook.grammar.diagnostic import Span, fault
from movebook.interpreter.model import code as c
from movebook.interpreter.model.values import Outcome, Raw, checked
from movebook.interpreter.run.machine import Frame, Machine, runs
from movebook.interpreter.run.modifiers import Term, roll_begun
from movebook.interpreter.run.outcomes import (
    OVERRULED,
    announce,
    is_overridden,
    judged,
    matches,
    readers_of,
    scoring_in,
    selects,
    take_ruling,
    width,
)
from movebook.interpreter.run.reading import as_number, number, sheet
from movebook.interpreter.run.revising import run_rules_after
from movebook.interpreter.run.rules import run_rules

_NO_BANDS: frozenset[str] = frozenset()


@runs(c.Terms)
def _terms(machine: Machine, node: c.Terms, frame: Frame, found: list[Term] | None = None, place: int = 0) -> int:
    total = 0
    for term in node.terms:
        value = term.sign * number(machine, term.value, frame)
        total += value
        if found is not None:
            found.append((place, term, value))
    return checked(total, node.span)


@runs(c.Roll)
def roll(machine: Machine, node: c.Roll, frame: Frame, is_statement: bool = False) -> Outcome | None:
    you = sheet(machine, node.actor, frame) if node.actor else frame.you
    outer = machine.serial
    if machine.narrates:
        machine.serial = len(machine.dice)
        machine.dice.append([])
    try:
        terms: list[Term] | None = [] if machine.narrates else None
        arguments = [
            _terms(machine, each, frame, terms, place) if type(each) is c.Terms else machine.evaluate(each, frame)
            for place, each in enumerate(node.arguments)
        ]
        unit = None if node.unit is None else machine.units[node.unit]
        if terms is not None:
            machine.emit(roll_begun(machine, node, terms, frame, you), node.span)
        readers = readers_of(node.readers, frame)
        if unit is None:
            result = _plain(machine, as_number(machine, arguments[0], node.span), readers, node.span)
            if machine.narrates and (ruling := machine.supplier.ruling(machine.depth)) is not None:
                with machine.crediting(OVERRULED):
                    result = _plain(machine, _ruled_total(ruling), readers, node.span, revised=True)
            return _record(result, frame) if is_statement else result
        inner = Frame(unit, you, frame.move, aside=True)
        inner.names.update(zip(unit.parameters, arguments, strict=True))
        return _named(machine, node, inner, readers, frame if is_statement else None)
    finally:
        machine.serial = outer


def _record(result: Outcome | None, frame: Frame) -> Outcome | None:
    frame.rolls[-1] = result
    if frame.move.outcome is None and not frame.aside:
        frame.move.outcome = result
    return result


def _plain(machine: Machine, total: int, readers: list[c.Reader], span: Span, revised: bool = False) -> Outcome:
    result = Outcome(None, total, total, None, _NO_BANDS, 0, _NO_BANDS, machine.serial)
    ranges = [each for reader in readers for each in reader.selectors if selects(each, result, False, None)]
    if ranges:
        narrowest = min(ranges, key=width)
        result = result._replace(name=range_text(narrowest.low, narrowest.high))
    announce(machine, result, span, revised)
    return result


def _named(
    machine: Machine, node: c.Roll, frame: Frame, readers: list[c.Reader], maker: Frame | None
) -> Outcome | None:
    unit = frame.unit
    assert unit
    scoring = scoring_in(frame)
    machine.enter(frame, node.span)
    try:
        try:
            if unit.before and run_rules(machine, unit.before, frame):
                return None
            if machine.shortcuts:
                machine.shortcuts.make_roll(frame, node)
            else:
                make_roll(machine, frame, node)
            if unit.after:
                run_rules_after(machine, frame)
            if machine.narrates:
                take_ruling(machine, frame, node.span)
        finally:
            # Even if a rule stops the move, the roll was made.
            if maker:
                _record(frame.rolls[0], maker)
        machine.serial = 0
        for block in scoring.ons:
            result = frame.rolls[0]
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
    announce(machine, judged(machine, frame, node.without, machine.serial, node.span), node.span, revised=False)


def _ruled_total(ruling: Raw) -> int:
    if type(ruling) is not int:
        raise fault("bad-answer", "This roll has no named bands.", help="Give the total that it should have.")
    return ruling
