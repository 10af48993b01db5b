"""What one ruleset changes in another: its text, and the odds of each move that it reaches. Not part of the API."""

from collections.abc import Sequence
from typing import NamedTuple

from movebook.grammar.diagnostic import Advice, MovebookError, fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.reach import inputs, pick_keys, reach
from movebook.interpreter.odds.calculate import calculate, field_key, kinds_at
from movebook.interpreter.odds.results import Odds
from movebook.interpreter.odds.rule_changes import Change, changes_between, reaching, written_fields
from movebook.interpreter.odds.typical import Pairs, typed, typical_inputs, with_answers
from movebook.interpreter.run.script import Paused
from movebook.interpreter.run.supplier import Question


class Asked(NamedTuple):
    """The inputs, settings, picks and fields to show. Each move takes those that it has a use for."""

    inputs: Pairs
    sheet: Pairs
    picks: list[str]
    show: list[str]


class Reached(NamedTuple):
    """A move that may play differently. `inputs` is as it would be typed; `problem` says why there are no odds."""

    move: str
    through: list[Change]
    inputs: str
    before: Odds | None
    after: Odds | None
    problem: str = ""


class Difference(NamedTuple):
    """With `chose_inputs`, none were given and each move is tried with typical ones."""

    changes: list[Change]
    reached: list[Reached]
    chose_inputs: bool


def compare(before: Program, after: Program, asked: Asked) -> Difference:
    _check_names((before, after), asked)
    changes = changes_between(before.book, after.book)
    chooses = not (asked.inputs or asked.sheet)
    reached: list[Reached] = []
    bad_values: list[MovebookError] = []
    for key in before.moves | after.moves:
        sides = [(each, each.move(key)) for each in (before, after) if key in each.moves]
        through = {(change.sort, change.key): change for side in sides for change in reaching(*side, changes)}
        if not through or key not in after.moves:
            continue
        entry = Reached(sides[-1][1].name, list(through.values()), "", None, None)
        try:
            text, odds = _odds(sides, asked, chooses)
            entry = entry._replace(inputs=text, before=odds[0] if len(odds) > 1 else None, after=odds[-1])
        except Paused as paused:
            assert isinstance(paused.need, Question)
            entry = entry._replace(problem=f"It needs an answer: add {paused.need.name}=VALUE.")
        except MovebookError as error:
            bad_values += [error] if error.code in ("bad-answer", "limit") and not chooses else []
            help = " Sampling can estimate them." if error.code == "too-large" else ""
            entry = entry._replace(problem=error.diagnostics[0].message + help)
        reached.append(entry)
    if bad_values and not any(entry.inputs for entry in reached):
        raise bad_values[0]
    return Difference(changes, reached, chooses)


def _odds(sides: list[tuple[Program, Unit]], asked: Asked, chooses: bool) -> tuple[str, list[Odds]]:
    if chooses:
        given, sheet = typical_inputs(*sides[0])
        asked = asked._replace(inputs=given, sheet=sheet)
    found: list[Odds] = []
    used: tuple[Pairs, Pairs] = ([], [])
    written = [field for side in sides for field in written_fields(*side)]
    for program, move in sides:
        given, sheet, picks, show = _usable(program, move, asked._replace(show=[*asked.show, *written]))
        if chooses:
            given, sheet, odds = with_answers(program, move.name, given, sheet, picks=picks, show=show)
            # Answers that were made up for the first side are given to the second too.
            names = {name for name, _ in given}
            asked = asked._replace(inputs=[*given, *(pair for pair in asked.inputs if pair[0] not in names)])
        else:
            odds = calculate(program, None, move.name, given, sheet=sheet, picks=picks, show=show)
        found.append(odds)
        used = (used[0] + given, used[1] + sheet)
    return typed(*used), found


def _usable(program: Program, move: Unit, asked: Asked) -> Asked:
    """The part of what was asked that this move has a use for."""
    units = reach(program, move)
    keys = {each.key for each in inputs(units)}
    labels = set(pick_keys(units))
    given = [pair for pair in asked.inputs if fold(pair[0].strip()) in keys]
    heads = {*program.kinds[move.kind].fields, *program.kinds, "you"}
    heads |= {fold(name.strip()) for _, value in given for name in str(value).split(",")}

    def has(path: str) -> bool:
        return any(field_key(path) in (*kind.fields, *kind.derived, "total") for kind in kinds_at(program, move, path))

    sheet = [pair for pair in asked.sheet if has(pair[0])]
    heads |= {fold(path.partition(".")[0]) for path, _ in sheet}
    show = [path for path in asked.show if has(path) and ("." not in path or fold(path.partition(".")[0]) in heads)]
    return Asked(given, sheet, [label for label in asked.picks if fold(label) in labels], show)


def _check_names(programs: Sequence[Program], asked: Asked) -> None:
    """Each name must mean something to some move, or it would be passed over in silence."""
    units = [unit for program in programs for unit in program.units]
    kinds = [kind for program in programs for kind in program.kinds.values()]
    fields = [key for kind in kinds for key in (*kind.fields, *kind.derived)]
    wanted, labels = [each.key for each in inputs(units)], pick_keys(units)
    for name in (name.strip() for name, _ in asked.inputs):
        if fold(name) not in wanted:
            is_field = fold(name) in fields
            help = Advice("It is a field of a sheet.", "field", name) if is_field else suggest(name, wanted)
            raise fault("unknown-name", f"No move asks for `{name}`.", help=help)
    for paths, known in (([path for path, _ in asked.sheet], fields), (asked.show, [*fields, "total"])):
        for path in paths:
            if field_key(path) not in known:
                raise fault("unknown-name", f"No sheet has a field called `{path}`.", help=suggest(path, known))
    for label in asked.picks:
        if fold(label) not in labels:
            raise fault("unknown-name", f"No list has an option `{label}`.", help=suggest(label, labels))
