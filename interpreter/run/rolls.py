"""Makes rolls, judges them by their bands, and runs the `on` blocks that read them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from movebook.grammar.diagnostic import Span, fault
from movebook.grammar.names import fold, suggest
from movebook.grammar.unparse import range_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import Kept, RollBegun, Rolled
from movebook.interpreter.model.program import Band, Scoring
from movebook.interpreter.model.values import Outcome, Raw, Value
from movebook.interpreter.run.expressions import field_key
from movebook.interpreter.run.machine import EVALUATE, EXECUTE, Frame, Machine, no_value, runs
from movebook.interpreter.run.operations import ORDERINGS
from movebook.interpreter.run.reading import as_number, checked, number, sheet, unfit
from movebook.interpreter.run.rules import run_rules

_FAR = 10**30
_NO_BANDS: frozenset[str] = frozenset()


def _width(low: int | None, high: int | None) -> int:
    return (_FAR if high is None else high) - (-_FAR if low is None else low)


def _selects(selector: c.Selector, roll: Outcome, only: bool, scoring: Scoring | None) -> bool:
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


def _scoring(machine: Machine, roll: Outcome) -> Scoring | None:
    return None if roll.unit is None else machine.units[roll.unit].scoring


def matches(machine: Machine, reader: c.Reader, roll: Outcome) -> bool:
    scoring = _scoring(machine, roll)
    return any(_selects(selector, roll, reader.only, scoring) for selector in reader.selectors)


def readers_of(readers: list[c.Reader], frame: Frame) -> list[c.Reader]:
    """The `on` blocks for a roll, with those of the callers if it outlives its procedure."""
    return readers + frame.readers if frame.readers and any(not each.selectors for each in readers) else readers


@runs(EVALUATE, c.Terms)
def _terms(machine: Machine, node: c.Terms, frame: Frame, shown: list[tuple[str, int, str]] | None = None) -> int:
    total = 0
    for sign, label, code in node.terms:
        value = sign * number(machine, code, frame)
        total += value
        if shown is not None and not (isinstance(code, c.Convert) and isinstance(code.value, c.Throw)):
            # `action of you` is shown as the field that it read.
            by_word = isinstance(code, c.Field) and isinstance(code.key, c.Local | c.Shared)
            shown.append(
                (
                    field_key(machine, code, frame) if isinstance(code, c.Field) and by_word else label,
                    value,
                    str(code.span),
                )
            )
    return checked(total, node.span)


@runs(EVALUATE, c.Roll)
def roll(machine: Machine, node: c.Roll, frame: Frame, is_statement: bool = False) -> Outcome | None:
    you = sheet(machine, node.actor, frame) if node.actor else frame.you
    outer = machine.serial
    if machine.narrates:
        machine.serial = len(machine.dice)
        machine.dice.append([])
    try:
        shown: list[tuple[str, int, str]] | None = [] if machine.narrates else None
        arguments = [
            _terms(machine, each, frame, shown) if type(each) is c.Terms else machine.evaluate(each, frame)
            for each in node.arguments
        ]
        unit = None if node.unit is None else machine.units[node.unit]
        if shown is not None:
            machine.emit(
                RollBegun(machine.serial, unit.name if unit else "", machine.world[you].name, shown), node.span
            )
        readers = readers_of(node.readers, frame)
        if unit is None:
            result = _plain(machine, as_number(machine, arguments[0], node.span), readers, node.span)
            if machine.narrates and (ruling := machine.supplier.ruling(machine.depth)) is not None:
                with _overruling(machine):
                    result = _plain(machine, _ruled_total(ruling), readers, node.span, revised=True)
            return _record(result, frame) if is_statement else result
        inner = Frame(unit, you, frame.move, aside=True)
        inner.names.update(zip(unit.parameters, arguments, strict=True))
        return _named(machine, node, inner, readers, frame if is_statement else None)
    finally:
        machine.serial = outer


def _record(result: Outcome | None, frame: Frame) -> Outcome | None:
    frame.rolls[-1] = result
    if frame.move.outcome is None and not frame.aside:
        frame.move.outcome = result
    return result


def _plain(machine: Machine, total: int, readers: list[c.Reader], span: Span, revised: bool = False) -> Outcome:
    result = Outcome(None, total, total, None, _NO_BANDS, 0, _NO_BANDS, machine.serial)
    ranges = [
        (selector.low, selector.high)
        for reader in readers
        for selector in reader.selectors
        if selector.band is None and _selects(selector, result, False, None)
    ]
    if ranges:
        result = result._replace(name=range_text(*min(ranges, key=lambda ends: _width(*ends))))
    _announce(machine, result, span, revised)
    return result


def _named(
    machine: Machine, node: c.Roll, frame: Frame, readers: list[c.Reader], maker: Frame | None
) -> Outcome | None:
    unit = frame.unit
    assert unit and unit.scoring
    machine.enter(frame, node.span)
    try:
        try:
            if unit.before and run_rules(machine, unit.before, frame):
                return None
            if machine.shortcuts:
                machine.shortcuts.make_roll(frame, node)
            else:
                make_roll(machine, frame, node)
            if unit.after:
                run_rules(machine, unit.after, frame)
            if machine.narrates:
                _take_ruling(machine, frame, node.span)
        finally:
            # Even if a rule stops the move, the roll was made.
            if maker:
                _record(frame.rolls[0], maker)
        machine.serial = 0
        for block in unit.scoring.ons:
            result = frame.rolls[0]
            if (
                result
                and matches(machine, block.reader, result)
                and not _is_overridden(block, result, unit.scoring, readers)
            ):
                machine.visit(block.span)
                machine.execute_inner(block.body, frame)
        return frame.rolls[0]
    finally:
        machine.frames.pop()


def make_roll(machine: Machine, frame: Frame, node: c.Roll) -> None:
    """Runs a named roll's own lines, and judges it."""
    assert frame.unit
    machine.execute(frame.unit.body, frame)
    _judge(machine, frame, node.without, machine.serial, node.span)


def _is_overridden(block: c.On, result: Outcome, scoring: Scoring, readers: list[c.Reader]) -> bool:
    """Whether the move has a block of its own for this: for a flag the same flag, for a band any that matches."""

    def flag(selector: c.Selector) -> str | None:
        return selector.band if selector.band in scoring.bands and scoring.bands[selector.band].flag else None

    topics = {flag(selector) for selector in block.reader.selectors}
    return not block.reader.added and any(
        flag(selector) in topics and _selects(selector, result, reader.only, scoring)
        for reader in readers
        if not reader.added
        for selector in reader.selectors
    )


def _judge(machine: Machine, frame: Frame, without: frozenset[str], serial: int, span: Span) -> None:
    assert frame.unit and frame.unit.scoring
    scoring = frame.unit.scoring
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
                or (not best.condition and _width(band.low, band.high) < _width(best.low, best.high))
            ):
                best = band
    revised = frame.rolls[0] is not None
    rank = _rank(scoring, best, score)
    frame.rolls[0] = result = Outcome(
        frame.unit.id, total, score, best.name if best else None, frozenset(matching), rank, without, serial
    )
    if flags:
        raised = [flag.key for flag in flags if flag.condition and meets(flag.condition, frame)]
        frame.rolls[0] = result = result._replace(bands=result.bands.union(raised))
    _announce(machine, result, span, revised)


def _rank(scoring: Scoring, band: Band | None, score: int) -> int:
    if band and band.key in scoring.ladder:
        return scoring.ladder.index(band.key)
    steps = [scoring.bands[key] for key in scoring.ladder]
    below = (place for place, step in enumerate(steps) if step.high is not None and step.high < score)
    return max(below, default=-1)


def _announce(machine: Machine, result: Outcome, span: Span, revised: bool) -> None:
    if machine.narrates:
        scoring = _scoring(machine, result)
        bands: Iterable[Band] = scoring.bands.values() if scoring else ()
        flags = [band.name for band in bands if band.flag and band.key in result.bands]
        dice = list(machine.dice[result.serial])
        machine.emit(Rolled(result.serial, dice, result.total, result.name, flags, revised), span)


def judge_again(machine: Machine, frame: Frame, slot: str, span: Span) -> None:
    """After a rule changes one of a roll's names: works out what follows from it, with the same dice."""
    old = frame.rolls[0]
    assert frame.unit and frame.unit.scoring and old
    changed = {slot}
    for let, reads in frame.unit.scoring.follows:
        if let.value and let.slot not in frame.preset and not changed.isdisjoint(reads):
            value = machine.evaluate(let.value, frame)
            if let.slot == "total":
                value = as_number(machine, (value, frame.names.get("#added", 0)), span)
            frame.names[let.slot] = value
            changed.add(let.slot)
    _judge(machine, frame, old.without, old.serial, span)


def change_total(machine: Machine, total: int, frame: Frame, span: Span) -> None:
    host = frame.host
    assert host
    if difference := total - as_number(machine, host.names["total"], span):
        machine.deeds += 1
        # Kept apart, so that it still counts after a reroll.
        host.names["#added"] = as_number(machine, host.names.get("#added", 0), span) + difference
        host.names["total"] = total
        judge_again(machine, host, "total", span)


def change_outcome(machine: Machine, change: Value, frame: Frame, span: Span) -> None:
    """Sets the latest roll's outcome to the band with this key, or moves it this many steps."""
    found = frame.holder_of_roll()
    old = found[0].rolls[found[1]] if found else None
    scoring = _scoring(machine, old) if old else None
    if not (found and old and scoring and scoring.ladder):
        raise fault("no-value", "Only a roll with named bands has an outcome to change.", span)
    if isinstance(change, int):
        steps = [place for place, key in enumerate(scoring.ladder) if key not in old.without]
        onward = (
            [place for place in steps if place > old.rank] if change > 0 else [p for p in steps if p < old.rank][::-1]
        )
        if not onward[: abs(change)]:
            return
        change = scoring.ladder[onward[: abs(change)][-1]]
    if change not in scoring.bands:
        raise fault("no-value", f"This roll has no band called `{change}`.", span)
    band = scoring.bands[str(change)]
    if band.name == old.name or band.key in old.without:
        return
    new = _forced(old, band, scoring)
    found[0].rolls[found[1]] = new
    if frame.move.outcome == old and (found[0].unit is None or found[0].unit.sort != "roll"):
        frame.move.outcome = new
    machine.deeds += 1
    _announce(machine, new, span, revised=True)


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
    scoring = _scoring(machine, result)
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
            _take_ruling(machine, frame, node.span)


@contextmanager
def _overruling(machine: Machine) -> Iterator[None]:
    outer, machine.rule = machine.rule, "Overruled"
    try:
        yield
    finally:
        machine.rule = outer


def _ruled_total(ruling: Raw) -> int:
    if type(ruling) is not int:
        raise fault("bad-answer", "This roll has no named bands.", help="Give the total that it should have.")
    return ruling


def _take_ruling(machine: Machine, frame: Frame, span: Span) -> None:
    """Lets the table overrule the named roll that the frame has just made or kept."""
    ruling, old = machine.supplier.ruling(machine.depth), frame.rolls[-1]
    if ruling is None or old is None or (scoring := _scoring(machine, old)) is None:
        return
    key = fold(str(ruling)).replace(" ", "_")
    bands = [band for band in scoring.ladder if band not in old.without]
    with _overruling(machine):
        if type(ruling) is int and frame.unit and frame.unit.scoring:
            frame.names["total"] = ruling
            _judge(machine, frame, old.without, old.serial, span)
        elif key in bands:
            change_outcome(machine, key, frame, span)
        else:
            raise fault("bad-answer", f'This roll cannot come out as "{ruling}".', help=suggest(key, bands))
