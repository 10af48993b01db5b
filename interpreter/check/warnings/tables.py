"""Warnings about random tables, and about the dice that rulebooks roll on them."""

from collections.abc import Iterator
from functools import cache
from itertools import count

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import range_text
from movebook.grammar.names import fold, suggest
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.outline import Place, find_in
from movebook.interpreter.check.survey import Finding, Survey, rows_of
from movebook.interpreter.check.warnings.titles import MOST_SUGGESTIONS, compared_texts
from movebook.interpreter.model import code as c


def _tables(survey: Survey) -> Iterator[tuple[list[c.Selector], Place]]:
    """The totals of each table's rows, and where they are read."""
    for outline in survey.error_free:
        if outline.unit.is_table and outline.unit.sort == "move":
            rows = [(on, place) for on, place in outline.ons if on.span in survey.rows]
            if rows and rows[0][1].roll.certain:
                yield [selector for on, _ in rows for selector in on.reader.selectors], rows[0][1]


def row_gap(survey: Survey) -> Iterator[Finding]:
    """Finds totals that a table's dice can come to, and that no row has."""
    bounds = Conditions.of(survey, overestimate=False).bounds
    for ranges, place in _tables(survey):
        for roll, made in place.roll.rolls:
            # A misread `d66` leaves gaps, and has a warning of its own.
            if any(map(_is_misread, find_in(roll.arguments, c.Throw))):
                continue
            if gap := ns.without(bounds.scores(roll, made), ns.range_of(*ranges)):
                message = f'"{place.unit.name}" has no row for a total of {ns.spelled(gap)}.'
                help = f"Widen a row, or add one: `{ns.as_code(gap)}: Its text`."
                if ns.size(gap) == float("inf"):
                    help = "Leave the first and last rows open, as in `3 or less:` and `6+:`."
                yield survey.at_amendment(Finding(message, roll.span, help), place.unit)


def unreachable_row(survey: Survey) -> Iterator[Finding]:
    """Finds rows that a table's dice never come to. The first of a table stands for them all."""
    conditions = Conditions.of(survey, overestimate=True)
    for ranges, place in _tables(survey):
        scores = conditions.scores(place)
        missed = [each for each in ranges if scores and not ns.overlap(scores, ns.range_of(each))]
        if missed := [each for each in missed if survey.is_own(each.span)]:
            first, others = missed[0], len(missed) - 1
            more = f", or in {others} other row{'s' * (others > 1)}" if others else ""
            row = range_text(first.low, first.high)
            message = f"No roll can land in `{row}`{more}: this table's roll only comes to {ns.spelled(scores)}."
            dice = [("It is rolled here.", roll.span) for roll, _ in place.roll.rolls]
            yield Finding(message, first.span, "Check the totals, and the table's `roll` line.", dice)


def unknown_row(survey: Survey) -> Iterator[Finding]:
    """Finds quoted text that is compared with what a table gives, and is the text of none of its rows."""
    if not any(unit.is_table and unit.sort == "procedure" and unit.result.form != "none" for unit in survey.units):
        return
    tries = count()

    @cache
    def texts(key: str) -> dict[str, str] | None:
        """None if some row's text is worked out."""
        table = survey.book.find(d.Move, key)
        cells = [cell.parts for row in rows_of(table) for cell in row.cells] if table else []
        if not table or any(isinstance(node, n.Return) for node in n.walk(table.body)):
            return None
        if any(not isinstance(part, str) for parts in cells for part in parts):
            return None
        return {fold(text): text for text in ("".join(map(str, parts)) for parts in cells)}

    def table_of(node: c.Expression) -> str:
        call = node.value if isinstance(node, c.Once) else node
        unit = survey.units[call.unit] if isinstance(call, c.Call) else None
        return unit.key.removeprefix("table ") if unit and unit.is_table else ""

    for key, node in compared_texts(survey, table_of):
        if (known := texts(key)) and fold(text := str(node.value)) not in known:
            help = suggest(text, known.values() if next(tries) < MOST_SUGGESTIONS else (), '"')
            title = survey.book.definitions["move"][key].name.text
            message = f'No row of "{title}" reads "{text}", so this never matches.'
            yield Finding(message, node.span, f"{help} The whole text is compared, with any full stop.".strip())


def _is_misread(throw: c.Throw) -> bool:
    return throw.die.faces in (range(1, 67), range(1, 667))


def tens_and_units(survey: Survey) -> Iterator[Finding]:
    """Finds a `d66` or `d666` that is not declared, and so is one die with that many sides."""
    seen = set()
    for throw in (throw for outline in survey.error_free for throw in outline.throws):
        if _is_misread(throw) and survey.is_own(throw.span) and (sides := len(throw.die.faces)) not in seen:
            seen.add(sides)
            digits = "tens and units" if sides == 66 else "hundreds, tens and units"
            message = f"This is one die with {sides} sides, so it can show 7, or 20."
            help = f"For a d6 for each digit, add a line at the left edge: `die d{sides}: {digits}`."
            yield Finding(message, throw.span, help)
