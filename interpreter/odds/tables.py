"""Names the outcomes of a random table by the text of its rows."""

from collections.abc import Callable

from movebook.grammar import nodes as n
from movebook.grammar.printer import prose_text, selector_text
from movebook.interpreter.model.program import Program, Unit


def row_namer(program: Program, table: Unit) -> Callable[[int], str | None]:
    """Gives the row that a total leads to. It gives none if the table's outcome may be some other roll."""
    *before, last = n.children(program.book.definitions["move"][table.key])
    assert isinstance(last, n.Rows)
    rolls = sum(isinstance(line, n.Roll | n.EveryoneRolls) for each in before for line in n.lines_in(each))
    if rolls > 1 or any(isinstance(line, n.Keep) for each in (*before, last) for line in n.lines_in(each)):
        return lambda total: None
    rows = last.numbered()
    # Most ranges of a long table are one total.
    single = {each.low: row for row in rows for each in row.ranges if each.low == each.high}
    wide = [(each, row) for row in rows for each in row.ranges if each.low != each.high]

    def name(total: int) -> str | None:
        row = single.get(total) or next((row for totals, row in wide if totals.holds(total)), None)
        return row and _name(row)

    return name


def _name(row: n.Row) -> str:
    """Rows with the same text are one outcome. A bare `none` would be taken for no outcome."""
    text, totals = " | ".join(map(prose_text, row.cells)), ", ".join(map(selector_text, row.ranges))
    return f"{totals}: {text}" if text == "none" else text or totals
