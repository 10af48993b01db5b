"""One move and its tables as rules, with notes on what stays in its prose."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from movebook.cli.datasworn.choices import Choice, with_choices
from movebook.cli.datasworn.markdown import Block, Bullets, Paragraph, blocks, plain, sentences
from movebook.cli.datasworn.package import BANDS, Move, Table
from movebook.cli.datasworn.rolling import roll_lines
from movebook.cli.datasworn.sheet import Sheet
from movebook.cli.datasworn.spelling import capitalised, indented, paragraph, prose, quoted, tidied
from movebook.grammar import limits

_OPENS_OUTCOME = re.compile(r"(?:on|for each) (?:an? )?(?:strong hit|weak hit|hit|miss)\b", re.IGNORECASE)
_ONE_MORE = re.compile(r"\bchoose one more\b", re.IGNORECASE)
# A sentence with this share of its word pairs in the outcomes is one of theirs, reworded.
_REWORDED = 0.7


class MoveWriter:
    """`tables` maps the title of each table's own move to the table. `notes` fills as the lines are written."""

    def __init__(self, move: Move, tables: dict[str, Table], sheet: Sheet) -> None:
        self.move = move
        self.tables = tables
        self.sheet = sheet
        self.notes: set[str] = set()
        self.choices = 0
        self._lists: dict[tuple[str, ...], str] = {}
        self._one_more = ""

    def body(self) -> list[str]:
        move = self.move
        trigger = plain(move.trigger).rstrip(".…, ")
        outcomes = {
            band: _without_lead(blocks(text), f"on a {band.replace('_', ' ')}") for band, text in move.outcomes.items()
        }
        opening, closing = _around(blocks(move.text), outcomes) if outcomes else (blocks(move.text), [])
        lines = []
        if trigger.lower().startswith("when ") and prose(trigger[5:]):
            lines.append(f"when {prose(trigger[5:])}")
            opening = _without_lead(opening, trigger)
        lines += self._lines(with_choices(opening))
        if outcomes:
            self._one_more = next(filter(_ONE_MORE.search, closing), "")
            lines += roll_lines(move, self.sheet, self._outcomes(outcomes))
            lines += paragraph(" ".join(sentence for sentence in closing if sentence != self._one_more))
        if any(condition.method in BANDS for condition in move.conditions):
            self.notes.add("automatic")
        for options, name in self._lists.items():
            lines += [f"list {name}:", *indented(options)]
        return tidied(lines) or ["> The package has no text for this move."]

    def _outcomes(self, outcomes: dict[str, list[Block]]) -> list[str]:
        found = {band: with_choices(parts) for band, parts in outcomes.items()}
        uses = Counter(part.options for parts in found.values() for part in parts if isinstance(part, Choice))
        shared = [options for options, count in uses.items() if count > 1]
        self._lists = {options: f"options{f'_{number + 1}' if number else ''}" for number, options in enumerate(shared)}
        if not uses:
            self._one_more = ""
        return [
            line
            for band, parts in found.items()
            for line in (f"on {band}:", *indented(self._lines(parts) or [f"> A {band.replace('_', ' ')}."]))
        ]

    def _lines(self, parts: list[Block | Choice]) -> list[str]:
        lines = []
        for part in parts:
            if isinstance(part, Paragraph):
                lines += paragraph(part.text)
            elif isinstance(part, Choice):
                lines += self._choose(part)
            elif isinstance(part, Bullets):
                if not all(re.search(r"\broll \+", item, re.IGNORECASE) for item in part.items):
                    self.notes.add("list")
                lines += [line for item in part.items for line in paragraph(f"• {item}")]
            else:
                lines += self._table_place()
        return lines

    def _choose(self, choice: Choice) -> list[str]:
        self.choices += 1
        asks, number = [], str(choice.number)
        if self._one_more and choice.number < len(choice.options):
            asks = [f"ask one_more: yes/no, usually no {quoted(prose(f'{self._one_more} Does that apply?'))}"]
            number = f"({choice.number + 1} if one_more else {number})"
        choose = f"choose {choice.quota.format(number)}"
        if choice.options in self._lists:
            return [*asks, f"{choose} from {self._lists[choice.options]}"]
        return [*asks, f"{choose}:", *indented(choice.options)]

    def _table_place(self) -> list[str]:
        if not self.tables:
            self.notes.add("table")
            return paragraph("(The table is in the book; the package does not hold it.)")
        return paragraph(f"(To roll on the table, play {' or '.join(f'“{title}”' for title in self.tables)}.)")


def table_body(table: Table) -> list[str]:
    """A roll with a line for each row. Rows that do not cover their dice exactly are only listed."""
    rows = sorted(table.rows)
    texts = [plain(row.text) or "Nothing." for row in rows]
    totals = [str(row.low) if row.low == row.high else f"{row.low}-{row.high}" for row in rows]
    if not can_be_rolled(table):
        listed = (f"{total}: {text}" for total, text in zip(totals, texts, strict=True))
        return tidied([line for text in (f"Roll {table.dice}.", *listed) for line in paragraph(text)])
    return [f"roll {table.dice}", *(f"on {total}: > {prose(text)}" for total, text in zip(totals, texts, strict=True))]


def can_be_rolled(table: Table) -> bool:
    dice = re.fullmatch(r"([1-9][0-9]?)d([1-9][0-9]{0,4})", table.dice)
    rows = sorted(table.rows)
    if not dice or not rows or int(dice[2]) > limits.SIDES_OF_A_DIE or any(row.low > row.high for row in rows):
        return False
    is_whole = (rows[0].low, rows[-1].high) == (int(dice[1]), int(dice[1]) * int(dice[2]))
    return is_whole and all(above.high + 1 == below.low for above, below in pairwise(rows))


def _without_lead(parts: list[Block], lead: str) -> list[Block]:
    """Drops the opening words that a `when` or an `on` line now says."""
    match parts:
        case [Paragraph(text), *rest] if text[: len(lead) + 1].lower() == f"{lead.lower()},":
            return [Paragraph(capitalised(text[len(lead) + 1 :].strip())), *rest]
    return parts


def _around(whole: list[Block], outcomes: dict[str, list[Block]]) -> tuple[list[Block], list[str]]:
    """A move's full text holds its outcomes too. Gives what comes before them, and later sentences that they omit."""
    opening: list[Block] = []
    for position, block in enumerate(whole):
        said = sentences(block.text) if isinstance(block, Paragraph) else []
        start = next((number for number, sentence in enumerate(said) if _OPENS_OUTCOME.match(sentence)), None)
        if start is not None:
            known = {pair for parts in outcomes.values() for text in _texts(parts) for pair in _pairs(text)}
            later = [
                *said[start:],
                *(sentence for text in _texts(whole[position + 1 :]) for sentence in sentences(text)),
            ]
            return [*opening, Paragraph(" ".join(said[:start]))], [text for text in later if _is_new(text, known)]
        opening.append(block)
    return opening, []


def _texts(parts: list[Block]) -> Iterator[str]:
    for part in parts:
        yield from part.items if isinstance(part, Bullets) else [part.text] if isinstance(part, Paragraph) else []


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(re.findall(r"\w+", text.lower())))


def _is_new(sentence: str, known: set[tuple[str, str]]) -> bool:
    pairs = _pairs(sentence)
    return not _OPENS_OUTCOME.match(sentence) and sum(pair in known for pair in pairs) < _REWORDED * len(pairs)
