"""From a caller's arguments to a played move. Shared by a bare ruleset and a table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from movebook.grammar.diagnostic import fault
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.reach import find_move
from movebook.interpreter.model.state import State
from movebook.interpreter.run.request import Command, Inputs, Request, check_answers, labels_from, queued, settings_from
from movebook.interpreter.run.script import Answers, Paused, dice_in
from movebook.interpreter.run.supplier import Question
from movebook.interpreter.run.transaction import Played, read_only_machine, reporting
from movebook.interpreter.service.results import Needs, Result, needs_of, result_of

if TYPE_CHECKING:
    from movebook.interpreter.odds.results import Odds


def make_request(
    program: Program,
    move: str,
    inputs: Inputs | None,
    dice: Iterable[int] | None,
    picks: Iterable[str | int],
    seed: int | None,
    auto: bool,
    sheet: Inputs | None,
    actor: str | None,
    resume: str | None,
) -> Request:
    unit = find_move(program, move)
    answers = bare_request(unit.key, inputs, dice, picks, seed, auto).answers
    with reporting(program):
        check_answers(program, unit, answers.inputs, answers.picks)
    request = Request(unit.key, answers, actor, settings_from(sheet))
    return resumed(request, resume) if resume else request


def bare_request(
    key: str,
    inputs: Inputs | None = None,
    dice: Iterable[int] | None = None,
    picks: Iterable[str | int] = (),
    seed: int | None = None,
    auto: bool = False,
    resume: str | None = None,
    command: Command | None = None,
) -> Request:
    """For anything that may need answers, move or not. `key` ties a resume token to it."""
    faces = None if dice is None else list(dice)
    if any(type(face) is not int for face in faces or ()):
        raise fault("bad-answer", "Dice must be whole numbers.")
    request = Request(key, Answers([], queued(inputs), labels_from(picks), faces, seed, 0, bool(auto)), command=command)
    return resumed(request, resume) if resume else request


def resumed(request: Request, token: str) -> Request:
    """The paused move, with the request's answers after its own."""
    from movebook.interpreter.run.token import from_token

    paused = from_token(token)
    if paused.move != request.move or (paused.command and not request.command):
        raise fault("bad-answer", "This resume token is for another move.")
    if request.settings not in ((), paused.settings):
        raise fault("bad-answer", "A sheet cannot be changed in the middle of a move.")
    add_answers(paused.answers, request.answers)
    return paused._replace(actor=paused.actor or request.actor, command=request.command)


def add_answers(old: Answers, new: Answers) -> None:
    for key, values in new.inputs.items():
        old.inputs.setdefault(key, []).extend(values)
    old.picks += new.picks
    thrown = dice_in(old.transcript)
    # Repeating the first command line, dice and all, is not a new throw unless dice are what it waits for.
    if new.dice is not None and (old.waits_for_dice or not thrown or new.dice != thrown + (old.dice or [])):
        old.dice = (old.dice or []) + new.dice
    if new.seed is not None and new.seed != old.seed:
        old.seed, old.draws = new.seed, 0
    old.auto |= new.auto


def report(title: str, played: Played, request: Request) -> Result | Needs:
    if played.need is None:
        program = played.machine.program
        move = program.move(request.move) if request.move in program.moves else None
        return result_of(title, played, request.answers, move)
    from movebook.interpreter.run.token import to_token

    return needs_of(played, request.answers, to_token(request))


def odds_or_needs(
    program: Program, table: State | None, move: str, inputs: Inputs | None, **options: Any
) -> "Odds | Needs":
    """See `Ruleset.odds`. `table` is None to start from a blank sheet."""
    from movebook.interpreter.odds.calculate import calculate

    try:
        return calculate(program, table, move, inputs, **options)
    except Paused as paused:
        need = paused.need
    # Odds fill in no prose, so a prompt is had from its question.
    asks = (ask for unit in program.units for ask in unit.asks if ask.span == need.span)
    parts = next((ask.prompt.parts for ask in asks if ask.prompt), ())
    assert isinstance(need, Question)
    prompt = "".join(map(str, parts)) if all(isinstance(part, str) for part in parts) else ""
    # The sheets behind its choices may exist only in the play that was cut short.
    need = need._replace(prompt=prompt, among=None if need.among is None else tuple(label for label, _ in need.choices))
    return needs_of(Played(read_only_machine(program, table or ()), None, need), Answers(), "")
