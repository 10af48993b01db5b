"""Judges a roll by its bands, and again when a rule or the table changes it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from movebook.grammar.diagnostic import MovebookError, Span, fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.model.events import Rolled
from movebook.interpreter.model.program import Band, Scoring
from movebook.interpreter.model.values import Outcome, Value
from movebook.interpreter.run.machine import Frame, Machine
from movebook.interpreter.run.reading import as_number, number

_FAR = 10**30


def width(low: int | None, high: int | None) -> int:
    return (_FAR if high is None else high) - (-_FAR if low is None else low)


def scoring_of(machine: Machine, roll: Outcome) -> Scoring | None:
    return None if roll.unit is None else machine.units[roll.unit].scoring


def scoring_in(frame: Frame) -> Scoring:
    assert frame.unit and frame.unit.scoring
    return frame.unit.scoring


def judged(machine: Machine, frame: Frame, without: frozenset[str], serial: int, span: Span) -> Outcome:
    """Reads the bands of the roll that this frame is making, and leaves the result as its latest roll."""
    assert frame.unit
    scoring = scoring_in(frame)
    total = as_number(machine, frame.names["total"], span)
    score = number(machine, scoring.judge, frame) if scoring.judge else total
    meets = machine.shortcuts.meets if machine.shortcuts else machine.evaluate
    matching: list[str] = []
    best: Band | None = None
    flags = []
    for band in scoring.bands.values():
        if band.key in without:
            continue
        if band.flag:
            flags.append(band)
        elif band.holds(score) and (band.condition is None or meets(band.condition, frame)):
            matching.append(band.key)
            if (
                best is None
                or band.condition
                or (not best.condition and width(band.low, band.high) < width(best.low, best.high))
            ):
                best = band
    rank = _rank(scoring, best, score)
    frame.rolls[0] = result = Outcome(
        frame.unit.id, total, score, best.name if best else None, frozenset(matching), rank, without, serial
    )
    if flags:
        raised = [flag.key for flag in flags if flag.condition and meets(flag.condition, frame)]
        frame.rolls[0] = result = result._replace(bands=result.bands.union(raised))
    return result


def _rank(scoring: Scoring, band: Band | None, score: int) -> int:
    if band and band.key in scoring.ladder:
        return scoring.ladder.index(band.key)
    steps = [scoring.bands[key] for key in scoring.ladder]
    below = (place for place, step in enumerate(steps) if step.high is not None and step.high < score)
    return max(below, default=-1)


def announce(machine: Machine, result: Outcome, span: Span, revised: bool) -> None:
    if machine.narrates:
        scoring = scoring_of(machine, result)
        bands: Iterable[Band] = scoring.bands.values() if scoring else ()
        flags = [band.name for band in bands if band.flag and band.key in result.bands]
        dice = list(machine.dice[result.serial])
        machine.emit(Rolled(result.serial, dice, result.total, result.name, flags, revised), span)


def change_outcome(machine: Machine, change: Value, frame: Frame, span: Span) -> None:
    """Changes the outcome of the latest roll, once the rules after it have run."""
    found = frame.holder_of_roll()
    old = found[0].rolls[found[1]] if found else None
    if not (found and old):
        raise _no_bands(span)
    new = moved(old, change, scoring_of(machine, old), span)
    if new == old:
        return
    found[0].rolls[found[1]] = new
    if frame.move.outcome == old and (found[0].unit is None or found[0].unit.sort != "roll"):
        frame.move.outcome = new
    machine.effects_made += 1
    announce(machine, new, span, revised=True)


def moved(old: Outcome, change: Value, scoring: Scoring | None, span: Span) -> Outcome:
    """The roll with its outcome set to the band that has this key, or moved this many steps."""
    if not (scoring and scoring.ladder):
        raise _no_bands(span)
    if isinstance(change, int):
        steps = [place for place, key in enumerate(scoring.ladder) if key not in old.without]
        onward = (
            [place for place in steps if place > old.rank] if change > 0 else [p for p in steps if p < old.rank][::-1]
        )
        if not onward[: abs(change)]:
            return old
        change = scoring.ladder[onward[: abs(change)][-1]]
    if change not in scoring.bands:
        raise fault("no-value", f"This roll has no band called `{change}`.", span)
    band = scoring.bands[str(change)]
    return old if band.name == old.name or band.key in old.without else _forced(old, band, scoring)


def _no_bands(span: Span) -> MovebookError:
    return fault("no-value", "Only a roll with named bands has an outcome to change.", span)


def _forced(old: Outcome, band: Band, scoring: Scoring) -> Outcome:
    """The total stays as rolled, but `on` ranges read a number inside the new band."""
    score = band.low if band.low is not None else band.high or 0
    kept = {
        other.key
        for other in scoring.bands.values()
        if (other.key in old.bands if other.flag else other.condition is None and _contains(other, band))
    }
    bands = frozenset({band.key, *kept} - old.without)
    return old._replace(score=score, name=band.name, bands=bands, rank=_rank(scoring, band, score))


def _contains(outer: Band, inner: Band) -> bool:
    return outer.holds(-_FAR if inner.low is None else inner.low) and outer.holds(
        _FAR if inner.high is None else inner.high
    )


@contextmanager
def overruling(machine: Machine) -> Iterator[None]:
    outer, machine.rule = machine.rule, "Overruled"
    try:
        yield
    finally:
        machine.rule = outer


def take_ruling(machine: Machine, frame: Frame, span: Span) -> None:
    """Lets the table overrule the named roll that the frame has just made or kept."""
    ruling, old = machine.supplier.ruling(machine.depth), frame.rolls[-1]
    if ruling is None or old is None or (scoring := scoring_of(machine, old)) is None:
        return
    key = fold(str(ruling)).replace(" ", "_")
    bands = [band for band in scoring.ladder if band not in old.without]
    with overruling(machine):
        if type(ruling) is int and frame.unit and frame.unit.scoring:
            frame.names["total"] = ruling
            announce(machine, judged(machine, frame, old.without, old.serial, span), span, revised=True)
        elif key in bands:
            change_outcome(machine, key, frame, span)
        else:
            raise fault("bad-answer", f'This roll cannot come out as "{ruling}".', help=suggest(key, bands))
