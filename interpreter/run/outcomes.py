"""Reads a roll that has been judged: `on` blocks, `keep`, its total and tests of its bands."""

from movebook.grammar.printer import range_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import Kept
from movebook.interpreter.model.program import Scoring
from movebook.interpreter.model.values import Outcome, Value
from movebook.interpreter.run.judging import scoring_of, take_ruling
from movebook.interpreter.run.machine import EVALUATE, EXECUTE, Frame, Machine, no_value, runs
from movebook.interpreter.run.operations import ORDERINGS
from movebook.interpreter.run.reading import unfit


def selects(selector: c.Selector, roll: Outcome, only: bool, scoring: Scoring | None) -> bool:
    _, band, low, high = selector
    if band is not None:
        if not only or not scoring or band not in roll.bands or scoring.bands[band].flag:
            return band in roll.bands
        return scoring.bands[band].name == roll.name
    if (low is not None and roll.score < low) or (high is not None and roll.score > high):
        return False
    if not scoring:
        return not only or roll.name == range_text(low, high)
    spelled = [each for each in scoring.bands.values() if (each.low, each.high, each.condition) == (low, high, None)]
    if not spelled:
        return True
    return any(each.name == roll.name if only else each.key in roll.bands for each in spelled)


def matches(machine: Machine, reader: c.Reader, roll: Outcome) -> bool:
    scoring = scoring_of(machine, roll)
    return any(selects(selector, roll, reader.only, scoring) for selector in reader.selectors)


def readers_of(readers: list[c.Reader], frame: Frame) -> list[c.Reader]:
    """The `on` blocks for a roll, with those of the callers if it outlives its procedure."""
    return readers + frame.readers if frame.readers and any(not each.selectors for each in readers) else readers


def is_overridden(block: c.On, result: Outcome, scoring: Scoring, readers: list[c.Reader]) -> bool:
    """Whether the move has a block of its own for this: for a flag the same flag, for a band any that matches."""

    def flag(selector: c.Selector) -> str | None:
        return selector.band if selector.band in scoring.bands and scoring.bands[selector.band].flag else None

    topics = {flag(selector) for selector in block.reader.selectors}
    return not block.reader.added and any(
        flag(selector) in topics and selects(selector, result, reader.only, scoring)
        for reader in readers
        if not reader.added
        for selector in reader.selectors
    )


@runs(EVALUATE, c.LatestRoll)
def _latest(machine: Machine, node: c.LatestRoll, frame: Frame) -> Value:
    return frame.latest_roll()


def _outcome(machine: Machine, node: c.Expression, frame: Frame) -> Outcome | None:
    value = machine.evaluate(node, frame)
    if value is None or isinstance(value, Outcome):
        return value
    raise unfit(machine, value, "A roll", node.span)


@runs(EVALUATE, c.Total)
def _total(machine: Machine, node: c.Total, frame: Frame) -> Value:
    if result := _outcome(machine, node.roll, frame):
        return result.total
    raise no_value("A roll", node.span)


@runs(EVALUATE, c.InBand)
def _in_band(machine: Machine, node: c.InBand, frame: Frame) -> Value:
    result = _outcome(machine, node.roll, frame)
    if result is None or node.operator == "is":
        return result is not None and node.band in result.bands
    scoring = scoring_of(machine, result)
    if not scoring or node.band not in scoring.bands:
        return False
    band = scoring.bands[node.band]
    if node.band not in scoring.ladder:
        # A band made up of narrower ones: a roll is in it, below it or above it.
        side = 0 if node.band in result.bands else -1 if band.low is not None and result.score < band.low else 1
        return ORDERINGS[node.operator](side, 0)
    return ORDERINGS[node.operator](result.rank, scoring.ladder.index(node.band))


@runs(EXECUTE, c.On)
def _on(machine: Machine, node: c.On, frame: Frame) -> None:
    result = frame.move.outcome if node.first else frame.latest_roll()
    if result and matches(machine, node.reader, result):
        machine.visit(node.span)
        machine.execute_inner(node.body, frame, result if node.first else None)


@runs(EXECUTE, c.Keep)
def _keep(machine: Machine, node: c.Keep, frame: Frame) -> None:
    result = _outcome(machine, node.value, frame)
    is_news = result != frame.move.outcome
    frame.rolls[-1] = frame.move.outcome = result
    if result and is_news and machine.narrates:
        machine.emit(Kept(result.total, result.name), node.span)
        if result.unit is not None:
            take_ruling(machine, frame, node.span)
