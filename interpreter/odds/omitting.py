"""Leaves out of exact odds the details that nothing has been found to need. run/omissions.py finds that out.

- A roll stands for every total in its band, so a d100 table of ten rows falls in ten ways and not a hundred.
  If a named roll only adds its dice, their sums are not even tried one by one.
- A change to a number on a sheet is not made, so ways that differ only in that number are one.
- Where a block names several numbers that come from dice, neither are those kept.

The number is still worked out, in case that asks or fails, unless it is plain arithmetic that can do neither.
"""

from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band
from movebook.interpreter.model.values import Dice, Outcome, View
from movebook.interpreter.odds.analysis import Analysis
from movebook.interpreter.run.dice import few
from movebook.interpreter.run.expressions import field_key
from movebook.interpreter.run.hooks import Omissions
from movebook.interpreter.run.machine import Frame, Machine, home_of
from movebook.interpreter.run.omissions import OMITTED, Needed
from movebook.interpreter.run.outcomes import ends
from movebook.interpreter.run.reading import number, read_number, sheet
from movebook.interpreter.run.sheets import check_is_held, keep_in_range

# Code that gives the same value if it is worked out a second time, and does nothing more.
_STEADY = (str, c.Const, c.You, c.Local, c.Shared, c.The)


def without_its_total(roll: Outcome, band: Band | c.Selector) -> Outcome:
    """The one outcome that stands for all of this band that are otherwise alike."""
    score = band.high if band.low is None else band.low
    if score is None or band.low == band.high == roll.total:
        return roll
    unit, _, _, name, bands, rank, without, serial, names, faces, _ = roll
    return Outcome(unit, score, score, name, bands, rank, without, serial, names, faces, ends(band))


def all_but_one_sum(machine: Machine, code: c.Expression, frame: Frame) -> tuple[int, View | None]:
    """What some code comes to, less the sum of the last dice that it only adds; and those dice, which are unread."""
    views: list[View] = []
    rest = _all_but_sums(machine, code, frame, views)
    if len(views) > 1:
        rest += read_number(machine, Dice(tuple(views[:-1])), "sum")
    return rest, views[-1] if views else None


def _all_but_sums(machine: Machine, code: c.Expression, frame: Frame, views: list[View]) -> int:
    """What some code comes to, less the sums of the dice that it only adds. Those are put in `views`, unread."""
    if type(code) is c.Conditional:
        branch = code.then if machine.evaluate(code.condition, frame) else code.otherwise
        return _all_but_sums(machine, branch, frame, views)
    name, operands = (code.name, code.operands) if type(code) is c.Operation else ("", ())
    if name in ("+", "-"):
        left = _all_but_sums(machine, operands[0], frame, views)
        if name == "-":
            return left - number(machine, operands[1], frame)
        return left + _all_but_sums(machine, operands[1], frame, views)
    dice = None
    # Neither a name nor dice that stay as thrown is any the worse for being worked out twice.
    if type(code) is c.Convert and type(code.value) in (c.Local, c.Once):
        dice = machine.evaluate(code.value, frame)
    elif name in ("highest", "lowest") and type(operands[0]) in (c.Local, c.Once):
        dice = machine.evaluate(operands[0], frame)
        dice = few(machine, dice, name, 1) if type(dice) is Dice else None
    if type(dice) is Dice and len(dice.parts) == 1 and type(view := dice.parts[0]) is View:
        views.append(view)
        return 0
    return number(machine, code, frame)


def counts_effects(machine: Machine) -> bool:
    """Whether a rule is running that is used up only if it changes or says something."""
    return any(frame.unit and (frame.unit.lasting or frame.unit.allowance) for frame in machine.frames)


def omit_change(machine: Machine, analysis: Analysis, omissions: Omissions, node: c.Change, frame: Frame) -> bool:
    """Says whether it did."""
    target = node.target
    assert isinstance(target, c.Field)
    if node.how not in ("set", "add", "subtract") or node.type.form != "number":
        return False
    if not (isinstance(target.owner, _STEADY) and isinstance(target.key, _STEADY)):
        return False
    key = field_key(machine, target, frame)
    if key in omissions.needed or key in machine.program.watchers or counts_effects(machine):
        return False
    ref = sheet(machine, target.owner, frame)
    if ref not in machine.world.sheets or not _is_a_plain_number(machine, machine.world[ref].kind, key):
        return False
    omissions.unwritten.add(key)
    if not _can_be_skipped(machine, analysis, node.value, frame) and machine.evaluate(node.value, frame) is None:
        raise Needed(key)
    check_is_held(machine, ref, machine.world.kind_of(ref).fields[key], node.span)
    # If it is the end of another field's range, this finds that it is needed.
    keep_in_range(machine, ref, frame, node.span)
    return True


def omit_name(machine: Machine, analysis: Analysis, omissions: Omissions, node: c.Let, frame: Frame) -> bool:
    """Says whether it did."""
    assert node.value and frame.unit
    if (frame.unit.id, node.slot) in omissions.needed or frame.unit.scoring or machine.audience:
        return False
    if not _can_be_skipped(machine, analysis, node.value, frame):
        machine.evaluate(node.value, frame)
    frame.names[node.slot] = OMITTED
    return True


def _is_a_plain_number(machine: Machine, kind: str, key: str) -> bool:
    """Whether it is a stored field that always holds a number, and takes any."""
    field = machine.program.kinds[kind].fields.get(key)
    return bool(field and field.shape.type.form == "number" and not (field.shape.type.words or field.shape.optional))


def _can_be_skipped(machine: Machine, analysis: Analysis, code: c.Expression, frame: Frame) -> bool:
    names = analysis.names_in_arithmetic(code)
    if names is None or machine.caught is not None:
        return False
    for name in names:
        if isinstance(name, c.Field):
            if not _is_a_plain_number(machine, machine.world[frame.you].kind, str(name.key)):
                return False
        elif (value := home_of(name, frame).names.get(name.slot)) is not OMITTED and type(value) not in (int, Dice):
            return False
    return True
