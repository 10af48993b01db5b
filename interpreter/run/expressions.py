"""Works out names, fields, lists and top-level values."""

from movebook.grammar.diagnostic import Span, fault
from movebook.grammar.names import fold
from movebook.interpreter.model import code as c
from movebook.interpreter.model.abilities import held
from movebook.interpreter.model.events import WorkedOut
from movebook.interpreter.model.program import Kind, Unit
from movebook.interpreter.model.reach import is_question
from movebook.interpreter.model.values import Dice, Outcome, Ref, Value, checked_list, is_list
from movebook.interpreter.run.dice import holds_for, kept_where
from movebook.interpreter.run.machine import HANDLERS, Frame, Machine, home_of, runs
from movebook.interpreter.run.naming import unborn_entry
from movebook.interpreter.run.omissions import OMITTED, check_order_is_known
from movebook.interpreter.run.questions import answer, given_ahead
from movebook.interpreter.run.reading import (
    as_dice,
    as_list,
    as_number,
    as_raw,
    filled_in,
    gathered,
    sheet,
    unfit,
    value_of,
)
from movebook.interpreter.run.revising import throw_swapped
from movebook.interpreter.run.rules import in_force, run_rules
from movebook.interpreter.run.supplier import ABSENT
from movebook.interpreter.run.terms import leads_of, traced_into

# Where a frame keeps how many picks its latest list took.
LATEST_PICKS = "#picks"


@runs(c.Const)
def _const(machine: Machine, node: c.Const, frame: Frame) -> Value:
    return node.value


@runs(c.You)
def _you(machine: Machine, node: c.You, frame: Frame) -> Value:
    return frame.you


@runs(c.Local)
def _local(machine: Machine, node: c.Local, frame: Frame) -> Value:
    home = frame if node.home == "own" else home_of(node, frame)
    try:
        value = home.names[node.slot]
    except KeyError:
        return _ahead_of_its_line(machine, node, home)
    if value is OMITTED:
        raise home.needs(node.slot)
    return value


def _ahead_of_its_line(machine: Machine, node: c.Local, home: Frame) -> Value:
    if node.slot in home.swaps:
        return throw_swapped(machine, home, node.slot)
    if node.early is None:
        help = "The line that gives it one has not run. Give it a value earlier, outside any `if`, `on` or option."
        raise fault("no-value", f"`{node.name}` has no value yet.", node.span, help) from None
    home.names[node.slot] = answer(machine, node.early, home)
    home.preset |= {node.slot}
    return home.names[node.slot]


def field_key(machine: Machine, node: c.Field, frame: Frame) -> str:
    return (
        node.key if isinstance(node.key, str) else fold(value_of(str, "The name of a field", machine, node.key, frame))
    )


@runs(c.Field)
def _field(machine: Machine, node: c.Field, frame: Frame) -> Value:
    key, owner = node.key, node.owner
    key = key if type(key) is str else field_key(machine, node, frame)
    return read_field(
        machine, frame.you if type(owner) is c.You else sheet(machine, owner, frame), key, frame, node.span
    )


def read_field(machine: Machine, ref: Ref, key: str, frame: Frame, span: Span) -> Value:
    world = machine.world
    # Not from `world.sheets`, since a table's worlds guard and note what is read.
    owner = world[ref]
    kind = world.kinds[owner.kind]
    if machine.reads and (machine.reads[0] is frame or (machine.reads[2] and _is_a_hidden_number(kind, key))):
        machine.reads[1].append((ref, key))
    if field := kind.fields.get(key):
        if machine.omissions:
            machine.omissions.use_field(key)
        is_lacking = kind.owned and key in kind.owned and kind.owned[key] not in held(machine.program, owner)
        return field.initial if is_lacking else owner.values[field.position]
    if key in kind.derived:
        unit = machine.units[kind.derived[key]]
        inner = Frame(unit, ref, frame.move, aside=True)
        value = run_body(machine, unit, inner, span)
        return changed_by_rules(machine, inner, value)[-1][1] if unit.after else value
    if key == "name":
        return owner.name
    if key == "owner":
        return ref.owner
    if key == "lasting":
        return tuple([effect.title for effect in owner.effects])
    raise fault("unknown-name", f"{owner.name} is a {kind.name}, which has no field `{key}`.", span)


def _is_a_hidden_number(kind: Kind, key: str) -> bool:
    """Only one with a line of its own. A procedure may look through every entry, hidden or not, and use none."""
    return key in kind.secrets and key in kind.fields and kind.fields[key].shape.type.form == "number"


def changed_by_rules(machine: Machine, frame: Frame, value: Value) -> list[tuple[str, Value]]:
    """A sheet's `let` as it is written, and then after each rule that changes it, with that rule's title."""
    assert frame.unit
    key, steps = frame.unit.key, [("", value)]
    frame.names[key] = value
    # Reading a field is no event.
    narrates, machine.narrates, effects_made = machine.narrates, False, machine.effects_made
    try:
        for rule in in_force(machine, frame.unit.after, frame.you):
            run_rules(machine, [rule], frame)
            if frame.names[key] != steps[-1][1]:
                steps.append((machine.units[rule].name, frame.names[key]))
    finally:
        machine.narrates, machine.effects_made = narrates, effects_made
    return steps


def run_body(machine: Machine, unit: Unit, frame: Frame, span: Span) -> Value:
    machine.enter(frame, span)
    try:
        first = unit.body[0] if unit.body else None
        if type(first) is c.Leave and first.value:
            if machine.traces:
                return traced_into(machine, unit.key, first.value, frame, frame)
            return machine.evaluate(first.value, frame)
        return machine.result_of(unit.body, frame)
    finally:
        machine.frames.pop()


@runs(c.Tie)
def _tie(machine: Machine, node: c.Tie, frame: Frame) -> Value:
    """The entry comes to exist only when its number is first changed."""
    world, owner = machine.world, sheet(machine, node.owner, frame)
    name, field = world[sheet(machine, node.other, frame)].name, world.kind_of(owner).fields.get(node.key)
    if not (field and field.entry_kind):
        raise fault("unknown-name", f"{world[owner].name} has no `{node.key}` with anyone.", node.span)
    return unborn_entry(machine, owner, field, name)


@runs(c.Text)
def _text(machine: Machine, node: c.Text, frame: Frame) -> Value:
    return filled_in(machine, node.text, frame)


@runs(c.Gather)
def _gather(machine: Machine, node: c.Gather, frame: Frame) -> Value:
    found: list[Value] = []
    for item in as_list(machine, machine.evaluate(node.items, frame), node.span):
        if not isinstance(item, Ref):
            raise unfit(machine, item, "A sheet", node.span)
        value = read_field(machine, item, node.key, frame, node.span)
        found += as_list(machine, value, node.span) if is_list(value) else (value,)
    return checked_list(tuple(found), node.span)


def shared_owner(machine: Machine, node: c.Shared, frame: Frame) -> tuple[Unit, Ref]:
    """The form of a top-level value that applies here, and the sheet that it is worked out for."""
    unit = machine.units[node.unit]
    you = sheet(machine, node.owner, frame) if node.owner else _whose(machine, unit, frame)
    kind = machine.world[you].kind
    if kind != unit.kind:
        unit = machine.units[machine.program.values.get((unit.key, kind), node.unit)]
    return unit, you


def _whose(machine: Machine, value: Unit, frame: Frame) -> Ref:
    """The sheet that a top-level value is for, if its line names none. As a rule that is the one who acts."""
    actor = frame.move.frame.you
    if frame.you == actor:
        return actor
    # Nobody acts when a period is ended by hand, and a rule that runs for `reach of foe` changes the foe's.
    nobody_acts = frame.move.unit is None and actor not in machine.world.sheets
    return frame.you if nobody_acts or (frame.unit and frame.unit.id in value.after) else actor


@runs(c.Shared)
def _shared(machine: Machine, node: c.Shared, frame: Frame) -> Value:
    unit, you = shared_owner(machine, node, frame)
    move, key = frame.move, (unit.key, you)
    if key not in move.values:
        inner = Frame(unit, you, move, aside=True)
        # What the value does is its own doing, not that of the rule that happened to read it first.
        rule, machine.rule, effects_made = machine.rule, None, machine.effects_made
        try:
            move.values[key] = _first_reading(machine, unit, inner, node.span)
            if machine.traces:
                move.values[leads_of(unit.key), you] = inner.names.get(leads_of(unit.key), ())
            run_rules(machine, unit.after, inner)
        finally:
            machine.rule, machine.effects_made = rule, effects_made
    return move.values[key]


def _first_reading(machine: Machine, unit: Unit, frame: Frame, span: Span) -> Value:
    if is_question(unit):
        return run_body(machine, unit, frame, span)
    value = given_ahead(machine, c.Ask(unit.span, "", unit.name, unit.key, c.Shape(unit.result, optional=True)), frame)
    if value is not ABSENT:
        return value
    value = run_body(machine, unit, frame, span)
    if machine.narrates:
        machine.emit(WorkedOut(unit.name, as_raw(machine, value), not unit.effects), unit.span)
    return value


@runs(c.Once)
def _once(machine: Machine, node: c.Once, frame: Frame) -> Value:
    slot, code = node.slot, node.value
    if slot not in frame.names:
        value = HANDLERS[type(code)](machine, code, frame)
        frame.names[slot] = value
    return frame.names[slot]


@runs(c.Convert)
def _convert(machine: Machine, node: c.Convert, frame: Frame) -> Value:
    code = node.value
    value = HANDLERS[type(code)](machine, code, frame)
    if node.to == "dice":
        return as_dice(machine, value, node.span)
    if node.to == "list":
        return as_list(machine, value, node.span)
    if node.source.form != "words":
        return as_number(machine, value, node.span)
    word = node.source.word(value) if isinstance(value, str) else None
    if word is None:
        raise unfit(machine, value, "One of its words", node.span)
    return node.source.words.index(word) if node.to == "rank" else word.number


@runs(c.Conditional)
def _conditional(machine: Machine, node: c.Conditional, frame: Frame) -> Value:
    code = node.condition
    code = node.then if HANDLERS[type(code)](machine, code, frame) else node.otherwise
    return HANDLERS[type(code)](machine, code, frame)


@runs(c.Where)
def _where(machine: Machine, node: c.Where, frame: Frame) -> Value:
    items = machine.evaluate(node.items, frame)
    if isinstance(items, Dice) and node.by_face:
        return kept_where(machine, items, node.condition, frame)
    listed = as_list(machine, items, node.span)
    kept = tuple([item for item in listed if holds_for(machine, node.condition, item, frame)])
    return as_dice(machine, kept, node.span) if isinstance(items, Dice) else kept


@runs(c.Each)
def _each(machine: Machine, node: c.Each, frame: Frame) -> Value:
    items = as_list(machine, machine.evaluate(node.items, frame), node.span)
    outer = frame.names.get(node.slot)
    results: list[Value] = []
    if isinstance(node.value, c.Roll):
        results += _each_roll(machine, node, items, frame)
    else:
        for item in items:
            frame.names[node.slot] = item
            results.append(machine.evaluate(node.value, frame))
    frame.names.pop(node.slot, None)
    if outer is not None:
        frame.names[node.slot] = outer
    return gathered(machine, results, node.span)


def _each_roll(machine: Machine, node: c.Each, items: tuple[Value, ...], frame: Frame) -> tuple[Value, ...]:
    """Kept best first, so that odds can merge the orders in which the same rolls came."""

    def one_pass(place: int) -> bool:
        frame.names[node.slot] = items[place]
        roll = machine.evaluate(node.value, frame)
        rolls = (*as_list(machine, frame.names["#rolls"], node.span), roll)
        made = [each for each in rolls if isinstance(each, Outcome)]
        check_order_is_known(made)
        made.sort(key=lambda each: (-each.rank, -each.score, -each.total))
        frame.names["#rolls"] = tuple(made)
        return place + 1 < len(items)

    frame.names["#rolls"] = ()
    if items:
        machine.supplier.fold(machine, one_pass)
    return as_list(machine, frame.names.pop("#rolls"), node.span)


@runs(c.Every)
def _every(machine: Machine, node: c.Every, frame: Frame) -> Value:
    machine.spend(len(machine.world.sheets), node.span)
    return tuple(machine.world.of_kind(node.kind))


@runs(c.Picked)
def _picked(machine: Machine, node: c.Picked, frame: Frame) -> Value:
    return frame.move.picked.get(node.label, 0)


@runs(c.PickCount)
def _pick_count(machine: Machine, node: c.PickCount, frame: Frame) -> Value:
    return frame.move.picked.get(f"list {node.source}", 0) if node.source else frame.names.get(LATEST_PICKS, 0)
