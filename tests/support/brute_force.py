"""Odds the slow way: real play, with every face of every die."""

from collections import Counter
from fractions import Fraction

from movebook import MovebookError
from movebook.interpreter.model.reach import find_move
from movebook.interpreter.run.request import Request, queued, settings_from
from movebook.interpreter.run.script import Answers, DiceWanted
from movebook.interpreter.run.transaction import perform
from movebook.interpreter.service.results import result_of
from movebook.interpreter.service.ruleset import program_of


def brute_force(ruleset, move, inputs=None, picks=(), sheet=None, show=()):
    """The chance of each outcome, `refused` among them, and of each value of each field."""
    program = program_of(ruleset)
    unit = find_move(program, move)
    outcomes, fields = Counter(), {field: Counter() for field in show}
    pending = [([], Fraction(1))]
    for dice, chance in pending:
        answers = Answers([], queued(inputs), list(picks), list(dice), auto=True)
        try:
            played = perform(program, (), Request(unit.key, answers, None, settings_from(sheet)))
        except MovebookError as error:
            assert error.code == "refused", error
            outcomes["refused"] += chance
            for field in show:
                fields[field][(sheet or {}).get(field, 0)] += chance
            continue
        if played.need:
            assert isinstance(played.need, DiceWanted), played.need
            faces = played.need.die.faces
            pending += [([*dice, face], chance / len(faces)) for face in faces]
            continue
        result = result_of(unit.name, played, answers)
        outcomes[result.outcome or "none"] += chance
        for field in show:
            fields[field][result.sheets["you"][field]] += chance
    return dict(outcomes), {field: dict(values) for field, values in fields.items()}


def outcomes_of(row):
    return row.outcomes | ({"refused": row.refused} if row.refused else {})
