"""An oracle table as the lines of a move."""

import re
from itertools import pairwise

from movebook.grammar import limits
from movebook.interpreter.importers.datasworn.markdown import plain
from movebook.interpreter.importers.datasworn.package import Table
from movebook.interpreter.importers.datasworn.text import indented, paragraph, prose, tidied

# The hundred is thrown as two ten-sided dice, and 100 is their double zero.
_DOUBLES = [*range(11, 100, 11), 100]


def table_body(table: Table, on_match: str) -> list[str]:
    """A roll with a line for each row. Rows that do not cover their dice exactly are only listed."""
    rows = sorted(table.rows)
    texts = [plain(row.text) or "Nothing." for row in rows]
    totals = [str(row.low) if row.low == row.high else f"{row.low}-{row.high}" for row in rows]
    if not can_be_rolled(table):
        listed = (f"{total}: {text}" for total, text in zip(totals, texts, strict=True))
        return tidied([line for text in (f"Roll {table.dice}.", *listed, on_match) for line in paragraph(text)])
    lines = [f"roll {table.dice}", *(f"on {total}: > {prose(text)}" for total, text in zip(totals, texts, strict=True))]
    if match := paragraph(on_match):
        lines += [f"if total in {_DOUBLES}:", *indented(match)] if can_match(table) else ["", *match]
    return tidied(lines)


def can_be_rolled(table: Table) -> bool:
    dice = re.fullmatch(r"([1-9][0-9]?)d([1-9][0-9]{0,4})", table.dice)
    rows = sorted(table.rows)
    if not dice or not rows or int(dice[2]) > limits.SIDES_OF_A_DIE or any(row.low > row.high for row in rows):
        return False
    is_whole = (rows[0].low, rows[-1].high) == (int(dice[1]), int(dice[1]) * int(dice[2]))
    return is_whole and all(above.high + 1 == below.low for above, below in pairwise(rows))


def can_match(table: Table) -> bool:
    return table.dice == "1d100" and can_be_rolled(table)
