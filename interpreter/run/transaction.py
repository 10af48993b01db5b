"""The ways into the evaluator.

A move is a transaction: from a state and answers to events and a new state, or to nothing at all. Sheets can also be
read outside any move, with their worked-out fields.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from movebook.grammar.basics import Node
from movebook.grammar.diagnostic import NOWHERE, Advice, Diagnostic, MovebookError, fault
from movebook.grammar.names import listed, suggest
from movebook.interpreter.model.abilities import held
from movebook.interpreter.model.depth import room_to_nest
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.reach import needs_an_actor
from movebook.interpreter.model.state import LASTING_RULES, State, new_sheet
from movebook.interpreter.model.types import describe, sheet_of
from movebook.interpreter.model.values import Outcome, Raw, Ref, ref_named
from movebook.interpreter.run.abilities import cannot_play, lend_ability, twin_for
from movebook.interpreter.run.expressions import changed_by_rules, read_field, run_body
from movebook.interpreter.run.machine import Frame, Machine, Move, Stopped
from movebook.interpreter.run.naming import bring_in, candidates_for_the, stand_in
from movebook.interpreter.run.reading import as_raw
from movebook.interpreter.run.remembered import Known
from movebook.interpreter.run.request import Request
from movebook.interpreter.run.script import Answers, DiceWanted, Paused, Script
from movebook.interpreter.run.settings import apply_settings
from movebook.interpreter.run.statements import play
from movebook.interpreter.run.supplier import Choice, Question
from movebook.interpreter.run.visibility import mark_hidden_events, marked_fault


class Played(Node):
    """How far it got. If there is a `need`, the machine's sheets are half changed and must be thrown away."""

    machine: Machine
    outcome: Outcome | None
    need: Question | Choice | DiceWanted | None


@contextmanager
def reporting(program: Program) -> Iterator[None]:
    """Gives each error its source line."""

    def placed(found: Diagnostic) -> Diagnostic:
        return found._replace(span=None) if found.span and not found.span.file else found

    try:
        with room_to_nest():
            yield
    except MovebookError as error:
        raise MovebookError(*program.book.with_sources(list(map(placed, error.diagnostics)))) from None


def transact(
    program: Program, state: State, answers: Answers, action: Callable[[Machine], Outcome | None], careful: bool = False
) -> Played:
    """Runs anything that may need answers. `answers` is used up, and ends with the whole transcript."""
    script = Script(answers)
    machine = Machine(program, state, script, careful)
    machine.speaker = answers.giver()
    try:
        with reporting(program):
            try:
                outcome = action(machine)
            except Paused as paused:
                mark_hidden_events(machine)
                return Played(machine, None, paused.need)
            script.finish()
            mark_hidden_events(machine)
    except MovebookError as error:
        raise marked_fault(machine, error) from None
    return Played(machine, outcome, None)


def perform(program: Program, state: State, request: Request, at_table: bool = False) -> Played:
    unit = program.move(request.move)

    def action(machine: Machine) -> Outcome | None:
        actor = prepare(machine, unit, request, at_table)
        return play(machine, unit, actor, unit.span).outcome

    return transact(program, state, request.answers, action, at_table)


def prepare(machine: Machine, unit: Unit, request: Request, at_table: bool) -> Ref:
    """Finds who acts, and applies the settings. Away from a table they are only the starting point, so go unsaid."""
    actor = find_actor(machine, unit, request) if at_table else blank_actor(machine, unit.kind, request.actor)
    machine.world.named[actor] = None
    if request.settings:
        apply_settings(machine, actor, request.settings)
    if not at_table:
        lend_ability(machine, unit, actor)
        machine.events.clear()
    return actor


def blank_actor(machine: Machine, kind: str, name: str | None) -> Ref:
    name = (name or "").strip() or "you"
    ref = ref_named(name)
    machine.world.sheets.setdefault(ref, new_sheet(machine.program.kinds[kind], ref, name))
    return ref


def find_actor(machine: Machine, unit: Unit, request: Request) -> Ref:
    """The sheet that was named; for a move of another kind, or with no name, the one sheet that it can mean.

    A table with no sheet of the kind gets a blank one, and a move that is the same whoever plays it needs none.
    """
    world, name = machine.world, request.actor
    able = world.of_kind(unit.kind)
    if name is not None:
        ref = ref_named(name.strip())
        if ref not in world.sheets:
            known = [world[each].name for each in able] or [s.name for s in world.state() if s.ref.owner is None]
            raise no_such_sheet(name, known)
        if unit.kind != machine.program.first_kind or world[ref].kind == unit.kind:
            able = candidates_for_the(machine, unit.kind, ref)
        else:
            able = [ref]
    if name is None and unit.ability:
        holders = [ref for ref in able if twin_for(machine, unit, ref)]
        if able[1:] and not holders:
            raise cannot_play(machine, unit, None, None)
        able = holders or able
    # With one sheet or none, `you` in an answer or a setting can mean only one thing.
    is_nobodys = name is None and (unit.is_table or (unit.role and len(able) > 1))
    if is_nobodys and not needs_an_actor(machine.program, unit, _supplied(request.answers)):
        return stand_in(machine, unit.kind, "the table")
    if len(able) == 1 and world[able[0]].kind == unit.kind:
        return able[0]
    blank = "you" if unit.kind == machine.program.first_kind else ""
    if not needs_an_actor(machine.program, unit, _supplied(request.answers)):
        return stand_in(machine, unit.kind, "the table" if able else blank)
    if not able:
        able = [stand_in(machine, unit.kind, blank)]
        bring_in(machine, able[0], unit.span)
    if len(able) == 1:
        return able[0]
    wanted = f'"{unit.name}" is a move for {describe(sheet_of(unit.kind))}'
    names = listed(world[each].name for each in able[:12])
    raise fault("ambiguous-name", f"{wanted}. Say who acts: {names}.", help=Advice("", "actor", world[able[0]].name))


def no_such_sheet(name: str, known: list[str]) -> MovebookError:
    return fault("unknown-name", f'There is no sheet called "{name}" at this table.', help=suggest(name, known, '"'))


def _supplied(answers: Answers) -> set[str]:
    """The names given a value, before a pause or since."""
    earlier = (entry[1] for entry in answers.transcript if entry[0] == "supplied" and len(entry) > 2)
    return {*earlier, *(key for key, values in answers.inputs.items() if values)}


@contextmanager
def outside_any_move(machine: Machine, you: Ref) -> Iterator[Frame]:
    """A frame for reading or changing sheets when no move is being played."""
    frame = Move(None, you).frame
    machine.frames.append(frame)
    try:
        yield frame
    except Stopped:
        pass
    finally:
        machine.frames.pop()


def read_only_machine(program: Program, state: State) -> Machine:
    """A machine for looking only. It has no dice, and gives no answer but the usual one."""
    machine = Machine(program, state, Script(Answers(dice=[], auto=True)))
    # With no roll to be made, there is no need to know what each number leads to.
    machine.traces = False
    return machine


def sheet_data(machine: Machine, ref: Ref, known: Known | None = None) -> dict[str, object]:
    """A worked-out field that needs dice or an answer is None. Those that are `known` are not worked out again."""
    known = {} if known is None else known
    world = machine.world
    sheet, kind = world[ref], world.kind_of(ref)
    data: dict[str, object] = {}
    has = held(machine.program, sheet) if kind.owned else frozenset()
    lacking = {key for key, ability in kind.owned.items() if ability not in has}
    for field in (field for field in kind.fields.values() if field.key not in lacking):
        if field.entry_kind and world.kinds[field.entry_kind].for_each:
            data[field.name] = {world[entry].name: world[entry].values[0] for entry in world.entries_in(ref, field)}
        elif field.entry_kind:
            data[field.name] = {
                world[entry].name: sheet_data(machine, entry, known) for entry in world.entries_in(ref, field)
            }
        else:
            data[field.name] = as_raw(machine, sheet.values[field.position])
    for key in (key for key in kind.derived if key not in lacking):
        data[machine.units[kind.derived[key]].name] = _copied(worked_out(machine, ref, key, known))
    if sheet.effects:
        data[LASTING_RULES] = [effect._asdict() for effect in sheet.effects]
    return data


def _copied(raw: Raw) -> Raw:
    return list(map(_copied, raw)) if isinstance(raw, list) else raw


def sources_of(machine: Machine, ref: Ref, key: str) -> list[tuple[str, Raw]]:
    """A worked-out field as it is written, with no title, and then after each rule that changes it for this sheet."""
    unit = machine.units[machine.world.kind_of(ref).derived[key]]
    machine.steps = 0
    with suppress(Paused, MovebookError), outside_any_move(machine, ref) as outer:
        frame = Frame(unit, ref, outer.move, aside=True)
        steps = changed_by_rules(machine, frame, run_body(machine, unit, frame, NOWHERE))
        return [(title, as_raw(machine, value)) for title, value in steps]
    return []


def worked_out(machine: Machine, ref: Ref, key: str, known: Known) -> Raw:
    if (at := (ref, key, "value")) not in known:
        machine.steps, known[at] = 0, None
        with suppress(Paused, MovebookError), outside_any_move(machine, ref) as frame:
            known[at] = as_raw(machine, read_field(machine, ref, key, frame, NOWHERE))
    found: Raw = known[at]
    return found
