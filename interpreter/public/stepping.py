"""Runs one step on a table, from taking the lock to saving it."""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple, TypeVar

from movebook.grammar.diagnostic import MovebookError, fault
from movebook.interpreter.model.values import Outcome, Ref
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.naming import bring_in
from movebook.interpreter.run.request import Request
from movebook.interpreter.run.script import Script
from movebook.interpreter.run.transaction import Played, transact
from movebook.interpreter.store.changes import Change, Ledger, differences
from movebook.interpreter.store.commit import EditedMeanwhile
from movebook.interpreter.store.kept_dice import faces_by_die
from movebook.interpreter.store.table_file import Version

Action = Callable[[Machine], Outcome | None]
_Done = TypeVar("_Done")
_TRIES = 3


class LastMove(NamedTuple):
    """A finished move, with all that is needed to play it again up to its roll."""

    record: int
    request: Request
    played: Played
    before: Version


def despite_edits(attempt: Callable[[], _Done]) -> _Done:
    """An editor takes no lock, so a save of its own can cross ours. The step is then made again on the new text."""
    for _ in range(_TRIES):
        try:
            return attempt()
        except EditedMeanwhile:
            continue
    raise fault("cannot-save", "Something else keeps changing the table.", help="Nothing has changed. Try again.")


def played_on(version: Version, request: Request, action: Action) -> Played:
    return transact(version.program, version.contents.state, request.answers, action, careful=True)


def changes_of(version: Version, played: Played) -> list[Change]:
    machine = played.machine
    # A sheet that was only looked at must exist once a field refers to it.
    for sheet in machine.world.state() if machine.world.unborn else ():
        for value in sheet.values:
            if isinstance(value, Ref) and value in machine.world.unborn:
                bring_in(machine, value, machine.events[-1].span)
    return differences(version.ledger, Ledger(version.program, machine.world.state(), {}))


def with_dice(error: MovebookError, dice: tuple[int, ...]) -> MovebookError:
    """A roll is not lost with the save."""
    *others, last = error.diagnostics
    said = f"{last.help} The dice were {','.join(map(str, dice))}." if dice else last.help
    return MovebookError(*others, last._replace(help=said.strip()))


def overruled(request: Request, played: Played, result: str | int, because: str | None) -> Request:
    """The request wound back to its roll. What was given ahead and thrown after that is offered to the move again."""
    script = played.machine.supplier
    assert isinstance(script, Script)
    if not script.results:
        raise fault("bad-answer", "This move has made no roll to overrule.", help="`set` changes a sheet.")
    # A move that waits is overruled at its latest roll; a finished one at its own, not that of a move which it played.
    numbered = list(enumerate(script.results))
    number, (length, _) = numbered[-1] if played.need else min(reversed(numbered), key=lambda each: each[1][1])
    answers = deepcopy(request.answers)
    later, answers.transcript = answers.transcript[length:], answers.transcript[:length]
    for entry in reversed(later):
        if entry[0] == "supplied" and entry[2:]:
            answers.inputs.setdefault(entry[1], []).insert(0, entry[2])
    answers.kept = faces_by_die(later)
    answers.dice = None if answers.dice is None else []
    answers.rulings = {key: ruling for key, ruling in answers.rulings.items() if int(key) < number}
    answers.rulings[str(number)] = result
    answers.because = because
    return request._replace(answers=answers)
