"""Plays a move or a command on one version of a table's sheets. Nothing here saves.

A table may hold a value that its rules do not allow. A move is stopped at the moment that it uses one, so that every
other move can still be played.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from movebook.grammar.diagnostic import NOWHERE, Diagnostic, MovebookError, fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.state import Sheet, World, indexed
from movebook.interpreter.model.values import Outcome, Ref, Value
from movebook.interpreter.run import editing
from movebook.interpreter.run.creation import make_sheet
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.naming import bring_in
from movebook.interpreter.run.request import Command, Request
from movebook.interpreter.run.rewind import tell_rerolls
from movebook.interpreter.run.script import Answers
from movebook.interpreter.run.sheets import remove_sheet
from movebook.interpreter.run.statements import play
from movebook.interpreter.run.transaction import Played, find_actor, prepare, read_only_machine, transact
from movebook.interpreter.store.diff import Change, Ledger, differences
from movebook.interpreter.store.journal import Story
from movebook.interpreter.store.table_file import Version
from movebook.interpreter.views.wording import player_of


def play_on(version: Version, request: Request) -> Played:
    """The request's answers are used up, and end with the whole transcript."""
    action = partial(carry_out, request) if request.command else partial(_move, version, request)
    played = transact(version.program, version.contents.state, request.answers, action, careful=True)
    tell_rerolls(played)
    return played


def unit_of(program: Program, request: Request) -> Unit:
    if request.move not in program.moves:
        raise fault("stale", f'These rules have no move called "{request.move}" any more.', help="Abandon it.")
    return program.move(request.move)


def _move(version: Version, request: Request, machine: Machine) -> Outcome | None:
    unit = unit_of(version.program, request)
    actor = prepare(machine, unit, request, at_table=True)
    # A value that a setting has just replaced is no longer out of range.
    before, now = version.ledger.world, machine.world
    out_of_range = {
        ref: {at: found for at, found in its.items() if now[ref].values[at] == before[ref].values[at]}
        for ref, its in version.contents.bad_values.items()
    }
    with _guarding(out_of_range, machine):
        return play(machine, unit, actor, unit.span).outcome


def carry_out(request: Request, machine: Machine) -> None:
    assert request.command
    kind, name, values, detail = request.command
    if kind == "set":
        editing.change_fields(machine, editing.find_sheet(machine.world, name), values)
    elif kind == "add":
        make_sheet(machine, detail or "", name, values, request.answers, has_paused=bool(request.mark))
    elif kind == "roll":
        from movebook.interpreter.service.loose_dice import checked_dice

        editing.roll_loose(machine, checked_dice(machine.program, name))
    else:
        assert kind in ("start", "end"), kind
        known = dict.fromkeys([*machine.program.book.periods, "evening"])
        if fold(name) not in known:
            raise fault("unknown-name", f"These rules have no period called `{name}`.", help=suggest(name, known))
        (editing.start_period if kind == "start" else editing.end_period)(machine, fold(name))


def title_of(program: Program, request: Request) -> str:
    """Empty for adding a sheet, which takes its title from the change that it makes."""
    match request.command:
        case None:
            return unit_of(program, request).name
        case Command("set"):
            return "Set by hand"
        case Command("start" | "end" as kind, period):
            return f"{kind.title()} of the {fold(period)}"
        case Command("roll", dice, detail=purpose):
            return f"Roll {dice} for {purpose}" if purpose else f"Roll {dice}"
    return ""


def story_of(version: Version, request: Request, played: Played) -> Story:
    """What the step is called, who acts, and why."""
    title, because = title_of(version.program, request), request.answers.because
    if command := request.command:
        because = because or (command.detail if command.kind == "set" else None)
        return Story(command.kind, title, request.actor if command.kind == "roll" else None, because=because)
    world, outcome = played.machine.world, played.outcome.name if played.outcome else None
    actor = next((world[ref].name for ref in world.named), None)
    return Story("move", title, player_of(version.program, title, actor), outcome, because)


def key_of(version: Version, request: Request) -> str:
    """The same for each start of one move by one sheet, or of one command."""
    if request.replaces:
        return f"step {request.replaces}"
    if request.command:
        return request.move
    unit = unit_of(version.program, request)
    actor = find_actor(read_only_machine(version.program, version.contents.state), unit, request)
    return f"{request.move} {'.'.join(actor.path)}"


def changes_of(version: Version, played: Played) -> list[Change]:
    machine = played.machine
    # A sheet that the move only named is not saved, unless a field now refers to it.
    for sheet in machine.world.state() if machine.world.unborn else ():
        for value in sheet.values:
            if isinstance(value, Ref) and value in machine.world.unborn:
                bring_in(machine, value, machine.events[-1].span)
    # A number may have been kept for a sheet after the move had removed it.
    for ref in [ref for ref in machine.world.removed if ref not in machine.world.sheets]:
        for tie in machine.world.ties_to(ref):
            remove_sheet(machine, tie, NOWHERE)
    return differences(version.ledger, Ledger(version.program, indexed(machine.world.sheets), {}))


def retiring(version: Version, sheet: str) -> list[Change]:
    def action(machine: Machine) -> None:
        remove_sheet(machine, editing.find_sheet(machine.world, sheet), NOWHERE)

    return changes_of(version, transact(version.program, version.contents.state, Answers(), action, careful=True))


class _GuardedValues(tuple[Value, ...]):
    """Raises the finding about a value when that value is read."""

    findings: dict[int, Diagnostic]

    def __getitem__(self, position: Any) -> Any:
        if type(position) is int and position in self.findings:
            raise MovebookError(self.findings[position])
        return super().__getitem__(position)


class _GuardedWorld(World):
    findings: dict[Ref, dict[int, Diagnostic]]

    def __getitem__(self, ref: Ref) -> Sheet:
        sheet = super().__getitem__(ref)
        if ref not in self.findings:
            return sheet
        values = _GuardedValues(sheet.values)
        values.findings = self.findings[ref]
        return sheet._replace(values=values)


@contextmanager
def _guarding(findings: dict[Ref, dict[int, Diagnostic]], machine: Machine) -> Iterator[None]:
    if not findings:
        yield
        return
    plain, guarded = machine.world, _GuardedWorld(machine.program, ())
    for name in World.__slots__:
        setattr(guarded, name, getattr(plain, name))
    guarded.findings, machine.world = findings, guarded
    try:
        yield
    finally:
        machine.world = plain
        for ref in findings.keys() & plain.sheets.keys():
            plain.put(plain[ref]._replace(values=tuple(plain[ref].values)))
