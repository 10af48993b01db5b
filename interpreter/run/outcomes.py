"""Judges a roll by its bands, changes its outcome for a rule or the table, and reads it for `on` and `keep`."""

from collections.abc import Iterable

from movebook.grammar.basics import range_text
from movebook.grammar.diagnostic import MovebookError, Span, fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import Kept, Rolled
from movebook.interpreter.model.program import Band, Scoring
from movebook.interpreter.model.values import Dice, Outcome, Raw, Value
from movebook.interpreter.run.dice import ORDERINGS
from movebook.interpreter.run.machine import HANDLERS, Frame, Machine, no_value, runs
from movebook.interpreter.run.omissions import FACES, Needed, exactly
from movebook.interpreter.run.reading import as_number, number, read_faces, unfit
from movebook.interpreter.run.terms import names_in

# Stands in events where a rule's title would.
OVERRULED = "Overruled"
_FAR = 10**30


def ends(band: Band | c.Selector) -> tuple[int, int]:
    return -_FAR if band.low is None else band.low, _FAR if band.high is None else band.high


def width(band: Band | c.Selector) -> int:
    low, high = ends(band)
    return high - low


def scoring_of(machine: Machine, roll: Outcome) -> Scoring | None:
    return None if roll.unit is None else machine.units[roll.unit].scoring


def scoring_in(frame: Frame) -> Scoring:
    assert frame.unit and frame.unit.scoring
    return frame.unit.scoring


def judged(machine: Machine, frame: Frame, without: frozenset[str], serial: int, span: Span) -> Outcome:
    """Reads the bands of the roll that this frame is making, and leaves the result as its latest roll."""
    unit, total = frame.unit, frame.names["total"]
    assert unit and unit.scoring
    scoring = unit.scoring
    total = total if type(total) is int else as_number(machine, total, span)
    score = number(machine, scoring.judge, frame) if scoring.judge else total
    meets = machine.shortcuts.meets if machine.shortcuts else machine.evaluate
    matching: list[str] = []
    best: Band | None = None
    winner: Band | None = None
    flags = []
    for band in scoring.bands.values():
        if without and band.key in without:
            continue
        if band.flag:
            flags.append(band)
        elif band.wins:
            winner = band if band.condition and meets(band.condition, frame) else winner
        elif band.holds(score) and (band.condition is None or meets(band.condition, frame)):
            matching.append(band.key)
            if not best or band.condition or (not best.condition and width(band) < width(best)):
                best = band
    rank = _rank(scoring, best, score)
    frame.rolls[0] = result = Outcome(
        unit.id, total, score, best.name if best else None, frozenset(matching), rank, without, serial
    )
    if winner:
        frame.rolls[0] = result = _forced(result, winner, scoring)
    if machine.traces or machine.keeps_faces:
        dice = [each for slot in scoring.dice if isinstance(each := frame.names.get(slot), Dice)]
        frame.rolls[0] = result = with_details(machine, result, frame.names, dice)
    if flags and (raised := [flag.key for flag in flags if flag.condition and meets(flag.condition, frame)]):
        frame.rolls[0] = result = result._replace(bands=result.bands.union(raised))
    return result


def with_details(machine: Machine, result: Outcome, names: dict[str, Value], dice: list[Dice]) -> Outcome:
    """The result with what it was rolled with, and with its faces if any rule reads them."""
    if not machine.keeps_faces:
        return result._replace(names=names_in(names))
    faces = [face for each in dice for face in read_faces(machine, each, "sorted")]
    return result._replace(names=names_in(names), faces=tuple(sorted(faces, reverse=True)))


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
    """Changes the outcome of the latest roll. A rule that runs after that roll goes through revising.py instead."""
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
        onward = [p for p in steps if p > old.rank] if change > 0 else [p for p in reversed(steps) if p < old.rank]
        if not (passed := onward[: abs(change)]):
            return old
        change = scoring.ladder[passed[-1]]
    if change not in scoring.bands:
        raise fault("no-value", f"This roll has no band called `{change}`.", span)
    band = scoring.bands[str(change)]
    return old if band.name == old.name or band.key in old.without else _forced(old, band, scoring)


def _no_bands(span: Span) -> MovebookError:
    return fault("no-value", "Only a roll with named bands has an outcome to change.", span)


def _forced(old: Outcome, band: Band, scoring: Scoring) -> Outcome:
    """The total stays as rolled, but `on` ranges read a number inside the new band."""
    if band.wins:
        flags = {key for key in old.bands if scoring.bands[key].flag}
        beside = scoring.bands[band.beside] if band.beside else None
        like = _forced(old, beside, scoring) if beside else exactly(old)._replace(bands=frozenset(flags))
        return like._replace(name=band.name, bands=like.bands | {band.key}, rank=_rank(scoring, band, like.score))
    score = band.low if band.low is not None else band.high or 0
    kept = {
        other.key
        for other in scoring.bands.values()
        if (other.key in old.bands if other.flag else _is_plain(other) and all(map(other.holds, ends(band))))
    }
    bands = frozenset({band.key, *kept} - old.without)
    between = old.between and (score, score)
    return old._replace(score=score, name=band.name, bands=bands, rank=_rank(scoring, band, score), between=between)


def _is_plain(band: Band) -> bool:
    return band.condition is None and not band.wins


def ruling_on(machine: Machine, serial: int) -> Raw:
    tables = sum(each.unit.is_table and each.unit.sort != "move" for each in machine.frames if each.unit)
    return machine.supplier.ruling(machine.depth + tables, serial)


def take_ruling(machine: Machine, frame: Frame, span: Span) -> None:
    """Lets the table overrule the named roll that the frame has just made or kept."""
    old = frame.rolls[-1]
    ruling = ruling_on(machine, old.serial if old else 0)
    if ruling is None or old is None or (scoring := scoring_of(machine, old)) is None:
        return
    key = fold(str(ruling)).replace(" ", "_")
    lone = (band.key for band in scoring.bands.values() if band.wins and not band.beside)
    bands = [band for band in (*scoring.ladder, *lone) if band not in old.without]
    with machine.crediting(OVERRULED):
        if type(ruling) is int and frame.unit and frame.unit.scoring:
            frame.names["total"] = ruling
            announce(machine, judged(machine, frame, old.without, old.serial, span), span, revised=True)
        elif key in bands:
            change_outcome(machine, key, frame, span)
        else:
            raise fault("bad-answer", f'This roll cannot come out as "{ruling}".', help=suggest(key, bands))


def selects(selector: c.Selector, roll: Outcome, only: bool, scoring: Scoring | None) -> bool:
    if (band := selector.band) is not None:
        if not only or not scoring or band not in roll.bands or scoring.bands[band].flag:
            return band in roll.bands
        return scoring.bands[band].name == roll.name
    if roll.between:
        _check_is_clear(selector, roll, *roll.between)
    low, high = selector.low, selector.high
    if (low is not None and roll.score < low) or (high is not None and roll.score > high):
        return False
    if not scoring:
        return not only or roll.name == range_text(low, high)
    spelled = [each for each in scoring.bands.values() if (each.low, each.high, each.condition) == (low, high, None)]
    if not spelled:
        # A band that wins by itself leaves the roll in no range.
        return not any(scoring.bands[key].wins and not scoring.bands[key].beside for key in roll.bands)
    return any(each.name == roll.name if only else each.key in roll.bands for each in spelled)


def _check_is_clear(selector: c.Selector, roll: Outcome, least: int, most: int) -> None:
    """A roll that stands for several scores can be tested only against a range that holds all of them, or none."""
    low, high = ends(selector)
    if not (most < low or high < least or low <= least <= most <= high):
        exactly(roll)


def matches(machine: Machine, reader: c.Reader, roll: Outcome) -> bool:
    scoring = scoring_of(machine, roll)
    for selector in reader.selectors:  # noqa: SIM110
        if selects(selector, roll, reader.only, scoring):
            return True
    return False


def narrowest_range(machine: Machine, roll: Outcome, readers: list[c.Reader]) -> c.Selector | None:
    """Of those that hold a plain roll's total. It gives the roll its name."""
    readers = machine.shortcuts.readers_at(readers, roll.total) if machine.shortcuts else readers
    ranges = [each for reader in readers for each in reader.selectors if selects(each, roll, False, None)]
    return min(ranges, key=width) if ranges else None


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


@runs(c.LatestRoll)
def _latest(machine: Machine, node: c.LatestRoll, frame: Frame) -> Value:
    return frame.latest_roll()


def _outcome(machine: Machine, node: c.Expression, frame: Frame) -> Outcome | None:
    value = HANDLERS[type(node)](machine, node, frame)
    if value is None or type(value) is Outcome:
        return value
    raise unfit(machine, value, "A roll", node.span)


@runs(c.Total)
def _total(machine: Machine, node: c.Total, frame: Frame) -> Value:
    if result := _outcome(machine, node.roll, frame):
        return exactly(result).total
    raise no_value("A roll", node.span)


@runs(c.DiceOf)
def _dice_of(machine: Machine, node: c.DiceOf, frame: Frame) -> Value:
    if result := _outcome(machine, node.roll, frame):
        if result.faces is None:
            raise Needed(FACES)
        return result.faces
    raise no_value("A roll", node.span)


@runs(c.InBand)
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
        if result.between:
            _check_is_clear(c.Selector(node.span, None, band.low), result, *result.between)
        side = 0 if node.band in result.bands else -1 if band.low is not None and result.score < band.low else 1
        return ORDERINGS[node.operator](side, 0)
    return ORDERINGS[node.operator](result.rank, scoring.ladder.index(node.band))


@runs(c.On)
def _on(machine: Machine, node: c.On, frame: Frame) -> None:
    result = frame.move.outcome if node.first else frame.latest_roll()
    if result and matches(machine, node.reader, result):
        machine.visit(node.span)
        machine.execute_inner(node.body, frame, result if node.first else None)


@runs(c.Keep)
def _keep(machine: Machine, node: c.Keep, frame: Frame) -> None:
    old, result = frame.latest_roll() if node.replaces else None, _outcome(machine, node.value, frame)
    if old:
        result = result._replace(serial=old.serial) if result and not machine.narrates else result
        frame.rolls = [result if each == old else each for each in frame.rolls]
        frame.move.outcome = result if frame.move.outcome == old and not frame.aside else frame.move.outcome
        # A new roll has told of itself, but the best of several has not.
        is_news = type(node.value) is not c.Roll
    else:
        is_news = result != frame.move.outcome
        frame.rolls[-1] = frame.move.outcome = result
    if result and is_news and machine.narrates:
        machine.emit(Kept(result.total, result.name), node.span)
        if result.unit is not None:
            take_ruling(machine, frame, node.span)
