"""From a caller's arguments to a table of odds.

Ranges in the arguments give one row each. A row is a `Trial`, which is either explored exactly (chain.py) or sampled
(simulate.py). Both give a `Tally` of whole-number weights, which becomes fractions only here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from random import Random

from movebook.grammar import limits
from movebook.grammar.diagnostic import Advice, fault, past_limit
from movebook.grammar.names import fold, listed
from movebook.interpreter.model.program import Kind, Program, Unit
from movebook.interpreter.model.reach import BONUS, USING, Input, find_move, names_for, reach_of_move
from movebook.interpreter.model.reach import inputs as inputs_of
from movebook.interpreter.model.state import State
from movebook.interpreter.model.types import NUMBER, TEXT, Type
from movebook.interpreter.model.values import Outcome, Raw, raw_text
from movebook.interpreter.odds import sweeps
from movebook.interpreter.odds.analysis import Analysis
from movebook.interpreter.odds.chain import enumerate_ways
from movebook.interpreter.odds.explore import Explorer
from movebook.interpreter.odds.pools import Pools
from movebook.interpreter.odds.results import Odds, OddsRow, in_order
from movebook.interpreter.odds.simulate import Sampler
from movebook.interpreter.odds.trial import BONUS_TAKEN, Played, Tally, Trial
from movebook.interpreter.odds.watch import TOTAL, Shown, Until, Watcher, check_until, sheets_named
from movebook.interpreter.odds.weights import Budget, Halt
from movebook.interpreter.run import transaction
from movebook.interpreter.run.naming import bring_in, near_name
from movebook.interpreter.run.omissions import TOTALS, Needed
from movebook.interpreter.run.request import Inputs, Request, check_answers, labels_from, queued, settings_from
from movebook.interpreter.run.script import Answers
from movebook.interpreter.run.settings import split_path
from movebook.interpreter.run.toggles import keys_named
from movebook.interpreter.run.transaction import read_only_machine

NO_OUTCOME = "none"
_NEVER = Fraction(0)


def calculate(
    program: Program,
    table: State | None,
    move: str,
    inputs: Inputs | None = None,
    *,
    picks: Iterable[str | int] = (),
    sheet: Inputs | None = None,
    actor: str | None = None,
    show: Iterable[str] = (),
    repeat: int | None = None,
    until: str | None = None,
    simulate: int | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    allowance: int = limits.ODDS_WORK,
    result_only: bool = False,
) -> Odds:
    """Raises Paused for a question with no answer. `allowance` is the most work for one row.

    With `result_only`, a single play may stop once its result is settled. Then only the outcomes and totals hold, and a
    refusal that would have come later is not counted.
    """
    _check_counts(repeat, until, simulate, seed)
    unit = find_move(program, move)
    labels = labels_from(picks)
    paths = [path.strip() for path in ([show] if isinstance(show, str) else show)]
    paths = list(dict.fromkeys(TOTAL if fold(path) == TOTAL else path for path in paths))
    wanted = inputs_of(reach_of_move(program, unit))
    built_in = [names_for(program, unit, key) for key in (USING, BONUS)]
    types = dict.fromkeys(built_in[0], TEXT) | dict.fromkeys(built_in[1], NUMBER)
    types |= {each.key: each.shape.type for each in reversed(wanted)}
    given = sweeps.expanded(inputs, lambda name: types.get(fold(name)))
    settings = sweeps.expanded(sheet, partial(_field_type, program, unit))
    pairs = list(sweeps.rows(given, settings))
    budget, generator = Budget(allowance), Random(seed) if simulate else None
    pools = Pools(budget)
    tallies: list[Tally] = []
    taken: set[str] = set()
    # For each row: what it was given, and in no play could apply.
    idle: list[list[str]] = []

    def report(done: int) -> None:
        if progress and simulate:
            progress(len(tallies) * simulate + done, len(pairs) * simulate)

    with transaction.reporting(program):
        check_answers(program, unit, queued([(each.name, value) for each in given for value in each.values]), labels)
        requests = [
            Request(unit.key, Answers([], queued(row), labels), actor, settings_from(fields)) for row, fields in pairs
        ]
        bands = [path for path in paths if is_a_band(program, unit, path)]
        of_sheets = [path for path in paths if path not in bands]
        trials, condition = _trials(program, table, requests, wanted, of_sheets, repeat or 1, until)
        shows_no_sheet = condition is None and repeat in (None, 1) and set(of_sheets) <= {TOTAL}
        analysis = Analysis(trials[0].program, trials[0].move, result_only, shows_no_sheet)
        # What one row turns out to need, the next most likely will too. A table's rows may cut across a roll's bands.
        rolls = (each.id for each in reach_of_move(program, unit) if each.scoring) if unit.is_table else ()
        needed: set[Hashable] = {(TOTALS, roll) for roll in rolls}
        for request, trial in zip(requests, trials, strict=True):
            answers = request.answers.inputs
            if trial.watcher.holds(trial.start):
                tallies.append(_unplayed(trial, simulate or 1))
                taken.update(answers, labels)
                idle.append([])
                continue
            if generator and simulate:
                sampler = Sampler(answers, labels, generator)
                tallies.append(sampler.sample(trial, simulate, report))
                used = sampler.ever_taken
            else:
                trial.watcher.omissions.needed |= needed
                tally, used = _explored(trial, partial(Explorer, answers, labels, pools, budget), analysis, budget)
                tallies.append(tally)
                needed = trial.watcher.omissions.needed
            taken |= used
            idle.append(_idle(program, unit, built_in, answers, used))
    report(0)
    names = _outcome_names(program, unit, {roll for tally in tallies for roll in tally.rolls})
    order = list(dict.fromkeys(names.values()))
    if order == [NO_OUTCOME] and TOTAL not in paths and any(roll for tally in tallies for roll in tally.rolls):
        # With no bands, the total is all that there is to say about a roll.
        paths.insert(0, TOTAL)
    rows = [
        _row(tally, dict(row), dict(fields), names, paths, bands, until is not None, simulate)
        for tally, (row, fields) in zip(tallies, pairs, strict=True)
    ]
    unused = [f"`{each.name}`" for each in given if fold(each.name) not in taken]
    unused += [f"the pick `{label}`" for label in labels if label not in taken and fold(label) != "none"]
    notes = [f"The move never needed {listed(dict.fromkeys(unused))}."] if unused else []
    if table is not None:
        notes += _notes_on_new_names(table, [*sheets_named(wanted, requests[0].answers.inputs)])
    swept = [each.name for each in (*given, *settings) if each.is_swept]
    notes += _notes_on_idle(idle, rows, swept)
    return Odds(unit.name, rows, swept, order, repeat, until, _policy_text(labels, repeat), notes, tuple(bands))


def _explored(
    trial: Trial, new_explorer: Callable[[], Explorer], analysis: Analysis, budget: Budget
) -> tuple[Tally, set[str]]:
    """The tally, and what its plays had a use for. It starts again whenever it has left out too much."""
    omissions = trial.watcher.omissions
    while True:
        budget.start_row()
        explorer = new_explorer()
        try:
            return enumerate_ways(trial, explorer, analysis, budget), explorer.ever_taken
        except Needed as needed:
            assert needed.detail not in omissions.needed
            omissions.needed.add(needed.detail)
            omissions.unwritten.clear()


def never_applied(title: str) -> str:
    return f'"{title}" was switched on, but never applied'


def _idle(
    program: Program, move: Unit, built_in: list[tuple[str, ...]], answers: Mapping[str, Sequence[Raw]], used: set[str]
) -> list[str]:
    """`built_in` has the names of `USING`, and then those of `BONUS`."""
    using, bonus = ([each for name in names for each in answers.get(name, ())] for names in built_in)
    if not (using or bonus):
        return []
    keys = dict.fromkeys(key for each in using for key in keys_named(each, program.toggles, move.name))
    remarks = [never_applied(program.toggles[key]) for key in keys if f"using {key}" not in used]
    return [*remarks, "No roll took the bonus"] if any(bonus) and BONUS_TAKEN not in used else remarks


def _notes_on_idle(idle: list[list[str]], rows: list[OddsRow], swept: list[str]) -> list[str]:
    """Each remark once, with its rows unless it holds for all."""
    labels: dict[str, list[str]] = {}
    for remarks, row in zip(idle, rows, strict=True):
        label = " ".join(f"{name}={raw_text((row.sheet | row.inputs)[name])}" for name in swept)
        for remark in remarks:
            labels.setdefault(remark, []).append(label)
    return [
        f"{remark}." if len(where) == len(rows) else f"{remark} with {listed(where)}."
        for remark, where in labels.items()
    ]


def _check_counts(repeat: int | None, until: str | None, simulate: int | None, seed: int | None) -> None:
    for name, count, what, limit in (
        ("repeat", repeat, "plays in a chain", limits.ODDS_PLAYS),
        ("simulate", simulate, "samples", limits.ODDS_SAMPLES),
    ):
        if count is not None and (type(count) is not int or count < 1):
            raise fault("bad-answer", f"`{name}` must be a whole number from 1 up, not {count!r}.")
        if count is not None and count > limit:
            raise past_limit(what, limit)
    if until is not None and repeat is None:
        help = Advice("Give `repeat` too.", "repeat")
        raise fault("bad-answer", "A condition to stop at needs the most plays to make.", help=help)
    if seed is not None and simulate is None:
        help = Advice("Leave it out, or sample instead.", "simulate-or-no-seed")
        raise fault("bad-answer", "Exact odds throw no dice, so they have no use for a seed.", help=help)


def field_key(path: str) -> str:
    return fold(split_path(path)[-1])


def kinds_at(program: Program, move: Unit, path: str) -> list[Kind]:
    """The kinds of sheet on which a path may end. A bare field is the acting sheet's."""
    return list(program.kinds.values()) if "." in path else [program.kinds[move.kind]]


def is_a_band(program: Program, move: Unit, path: str) -> bool:
    """Whether it names a band or a flag of a roll that the move can make. A field of that name comes first."""
    key, kind = fold(path), program.kinds[move.kind]
    is_a_field = key in kind.fields or key in kind.derived
    return not is_a_field and any(unit.scoring and key in unit.scoring.bands for unit in reach_of_move(program, move))


def _field_type(program: Program, move: Unit, path: str) -> Type | None:
    fields = (kind.fields.get(field_key(path)) for kind in kinds_at(program, move, path))
    return next((field.shape.type for field in fields if field), None)


def _trials(
    program: Program,
    table: State | None,
    requests: list[Request],
    wanted: list[Input],
    paths: list[str],
    repeat: int,
    condition: str | None,
) -> tuple[list[Trial], Until | None]:
    """All are set up first, so that a mistake in the last row is found before any work on the first."""
    until: Until | None = None
    trials = []
    settings = None
    for request in requests:
        # Rows that differ only in their answers start from the same sheets.
        if request.settings != settings:
            machine, settings = read_only_machine(program, table or ()), request.settings
            unit = program.move(request.move)
            actor = transaction.prepare(machine, unit, request, table is not None)
            bring_in(machine, actor, unit.span)
        start, expected = machine.world.state(), sheets_named(wanted, request.answers.inputs)
        if condition is not None and until is None:
            names = [*(sheet.name for sheet in start if sheet.ref.owner is None), *expected]
            names += [kind.name for kind in program.kinds.values() if not machine.world.of_kind(kind.key)]
            until = check_until(program, condition, unit.kind, names)
            program = until.program
            unit = program.move(request.move)
        watcher = Watcher(program, actor, expected, paths, until)
        trials.append(Trial(program, unit, actor, start, watcher, repeat))
    return trials, until


def _notes_on_new_names(table: State, names: list[str]) -> list[str]:
    """A slip in a name would otherwise pass for a blank sheet."""
    known = {sheet.ref.path[-1] for sheet in table} | {"you", "none", ""}
    present = [sheet.name for sheet in table if sheet.ref.owner is None]
    return [
        f'The table has no "{name}", so these odds use a blank sheet.'
        + (f" Did you mean {near}?" if (near := near_name(name, present)) else "")
        for name in names
        if fold(name) not in known
    ]


def _unplayed(trial: Trial, total: int) -> Tally:
    """The tally of a chain whose condition holds before its first play."""
    values = trial.watcher.values(trial.start)
    tally = Tally(total, len(values))
    tally.add_ending(Played(trial.start, None, True), total)
    tally.add_values(values, total)
    return tally


def _outcome_names(program: Program, move: Unit, rolls: set[Outcome | None]) -> dict[Outcome | None, str]:
    """Worst first."""
    ordered = sorted(rolls, key=lambda r: (0, r.rank, r.score, r.name) if r and r.name else (1, 0, 0, ""))
    names = {roll: roll.name if roll and roll.name else NO_OUTCOME for roll in ordered}
    if not move.is_table:
        return names
    from movebook.interpreter.odds.tables import row_namer

    row_of = row_namer(program, move)
    return {roll: (row_of(roll.score) if roll else None) or name for roll, name in names.items()}


def _row(
    tally: Tally,
    inputs: dict[str, Raw],
    sheet: dict[str, Raw],
    names: Mapping[Outcome | None, str],
    paths: list[str],
    bands: list[str],
    has_condition: bool,
    samples: int | None,
) -> OddsRow:
    def share(weight: int) -> Fraction:
        return Fraction(weight, tally.total) if weight else _NEVER

    outcomes = dict.fromkeys(names.values(), 0)
    of_roll: dict[str, dict[Shown, int]] = {path: defaultdict(int) for path in (TOTAL, *bands)}
    for roll, weight in tally.rolls.items():
        outcomes[names[roll]] += weight
        of_roll[TOTAL][roll.total if roll else NO_OUTCOME] += weight
        for band in bands:
            of_roll[band]["yes" if roll and fold(band) in roll.bands else "no"] += weight
    remaining = iter(tally.columns)
    columns = {path: of_roll[path] if path in of_roll else next(remaining) for path in paths}
    return OddsRow(
        inputs,
        sheet,
        {name: share(weight) for name, weight in outcomes.items() if weight},
        {path: {value: share(column[value]) for value in in_order(column)} for path, column in columns.items()},
        {path: mean for path, column in columns.items() if (mean := _mean(column)) is not None},
        share(tally.halts[Halt.REFUSED]),
        share(tally.halts[Halt.UNRESOLVED]),
        share(tally.met) if has_condition else None,
        share(tally.plays) if has_condition else None,
        samples,
    )


def _mean(column: Mapping[Shown, int]) -> Fraction | None:
    """`none` counts as 0."""
    numbers = [value * weight for value, weight in column.items() if isinstance(value, int)]
    if not numbers or len(numbers) + ("none" in column) < len(column):
        return None
    return Fraction(sum(numbers), sum(column.values()))


def _policy_text(labels: list[str], repeat: int | None) -> str:
    usual = "questions take their usual answers, and lists the fewest picks allowed, defaults first."
    if not labels:
        return usual.capitalize()
    return f"Picks {listed(labels, 'and')} where offered{', in each play' if repeat else ''}. Otherwise {usual}"
