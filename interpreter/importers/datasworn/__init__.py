"""Turns a package of Datasworn, the open JSON format of the Ironsworn family, into one rules file and a report.

`package` reads the JSON into one shape for every version. A move's Markdown is split into `sentences`, `results`
decides which are shown on which result, `choices` finds the pick-lists, and `moves` writes the lines. The rules are
then checked as any others are. Whatever had to be guessed, or is left to the players, goes in the report.
"""

import os
import re
from collections import Counter
from importlib.resources import files
from typing import NamedTuple

from movebook.grammar import declarations as d
from movebook.grammar import limits
from movebook.grammar.diagnostic import Diagnostic, MovebookError, errors_in, past_limit
from movebook.grammar.names import listed, title_key
from movebook.interpreter.importers.datasworn.moves import MoveWriter
from movebook.interpreter.importers.datasworn.package import Package, Source, read_package
from movebook.interpreter.importers.datasworn.results import Reason
from movebook.interpreter.importers.datasworn.sheet import Sheet
from movebook.interpreter.importers.datasworn.text import Titles, indented, one_line, quoted
from movebook.interpreter.load.analysis import analyse
from movebook.interpreter.model.book import Book

_CREATIVE_COMMONS = re.compile(r"creativecommons\.org/licenses/([a-z-]+)/(\d\.\d)", re.IGNORECASE)
_NOTES = {
    "list": "Lists that do not say how many to choose",
    "automatic": "Automatic hits and misses",
    "table": "Tables that the package does not hold",
    "uneven": "Tables whose rows do not match their dice",
}


class Base(NamedTuple):
    """Rules that an expansion is to sit on: as its `extends` line names them, and what they hold."""

    name: str
    book: Book


class Remark(NamedTuple):
    """A sentence of the package that is left out, or may be shown on the wrong result."""

    reason: str
    move: str
    sentence: str


class Imported(NamedTuple):
    """The text of the rules, and the report on them."""

    text: str
    summary: str
    not_automated: list[str]
    remarks: list[Remark]
    warnings: list[str]


def import_datasworn(data: bytes, file: str, output: str, base: Base | None = None) -> Imported:
    """The rules for a package, and a report on them. Rules that would not run are refused, and nothing is written.

    `file` names the package in messages. `output` is where the rules are to go, from which their base is found.
    """
    imported = _written(read_package(data, file), base)
    if len(imported.text.encode()) > limits.FILE_BYTES:
        raise past_limit("bytes in a rules file", limits.FILE_BYTES, help="Import the package in smaller parts.")
    if errors := errors_in(analyse(output, unsaved={os.path.abspath(output): imported.text}).diagnostics):
        what = f"{file} on top of {base.name}" if base else file
        message = f"The rules made from {what} would not run, so {output} was not written. The first fault follows."
        raise MovebookError(Diagnostic("bad-import", message), errors[0])
    return imported


def _written(package: Package, base: Base | None) -> Imported:
    sheet, titles = Sheet(package), Titles()
    book = base.book if base else Book()
    counts: Counter[str] = Counter()
    notes: dict[str, list[str]] = {note: [] for note in _NOTES}
    sections: list[str] = []
    remarks: list[Remark] = []
    group = ""
    for move, title in [(move, titles.new(move.name)) for move in package.moves]:
        if one_line(move.group) not in ("", group):
            group = one_line(move.group)
            sections.append(f"group {quoted(group)}")
        tables = {}
        for table in move.tables:
            name = "table" if len(move.tables) == 1 or table.name == move.name else table.name
            tables[titles.new(f"{title}: {name}")] = table
        writer = MoveWriter(move, tables, sheet)
        for name, body in writer.bodies(title).items():
            keyword = "replace move" if book.find(d.Move, title_key(name)) else "move"
            sections.append("\n".join([f'{keyword} "{name}":', *indented(body)]))
        remarks += [Remark(reason.value, title, one_line(text)) for reason, text in writer.remarks]
        counts.update({move.roll_type: 1, "choice": writer.choices, "table": len(tables)})
        for note in writer.notes:
            notes[note].append(title)

    sources = [package.source, *(move.source for move in package.moves)]
    sources = list(dict.fromkeys([*sources, *(table.source for move in package.moves for table in move.tables)]))
    sections[:0] = [_header(package, sources, base), *_shared(sheet, book, counts)]
    left = [*_always_left(package), *(f"{_NOTES[note]}: {', '.join(moves)}." for note, moves in notes.items() if moves)]
    if package.expands and not base:
        left.append(f"The moves of “{package.expands}”, which this expands. Import that, then name it with --extends.")
    warnings = list(dict.fromkeys(filter(None, map(_warning, sources))))
    remarks = [each for reason in Reason for each in dict.fromkeys(remarks) if each.reason == reason]
    return Imported("\n\n".join(sections) + "\n", _summary(package, counts), left, remarks, warnings)


def _header(package: Package, sources: list[Source], base: Base | None) -> str:
    lines = [
        "# Imported from Datasworn. Rolls, outcomes and pick-lists run; what the prose says is for the players to do.",
        f"ruleset {quoted(package.source.title)}",
        *([f"extends {quoted(base.name)}"] if base else []),
        *(f"credit {quoted(_credit(source))}" for source in sources),
        'credit "Converted from Datasworn to Movebook rules, which changed the layout of the text."',
    ]
    return "\n".join(dict.fromkeys(lines))


def _shared(sheet: Sheet, book: Book, counts: Counter[str]) -> list[str]:
    """The sheet, questions and rolls that the moves need, and that a base does not have already."""
    theirs = book.find(d.Sheet, "character")
    fields = sheet.lines({line.name.key for line in theirs.lines} if theirs else ())
    adds, action, progress = (files(__name__) / "rolls.rules").read_text("utf-8").strip().split("\n\n")
    sections = [
        "\n".join([f"{'amend ' if theirs else ''}sheet character:", *indented(fields)]) if fields else "",
        "\n".join(sheet.questions(book.definitions["value"])),
    ]
    if counts["action_roll"] and not book.find(d.RollDefinition, "action"):
        sections += [adds, action]
    if counts["progress_roll"] + counts["special_track"] and not book.find(d.RollDefinition, "progress"):
        sections.append(progress)
    return list(filter(None, sections))


def _licence(source: Source) -> str:
    if known := _CREATIVE_COMMONS.search(source.licence):
        return f"CC {known[1].upper()} {known[2]} ({source.licence})"
    return source.licence


def _credit(source: Source) -> str:
    by = f", by {listed(source.authors, 'and')}" if source.authors else ""
    terms = f"Licence: {_licence(source)}." if source.licence else "No licence is given."
    return f"{source.title}{by}{f' ({source.url})' if source.url else ''}. {terms}"


def _warning(source: Source) -> str:
    if not source.licence:
        return f"“{source.title}” gives no licence for some of this text. Ask its authors before you share these rules."
    terms = {
        r"\bnc\b|non-?commercial": "is for non-commercial use only",
        r"\bnd\b|no-?deriv": "may not be shared in a changed form",
    }
    limits = [meaning for pattern, meaning in terms.items() if re.search(pattern, source.licence, re.IGNORECASE)]
    return f"Text from “{source.title}” {' and '.join(limits)}: {_licence(source)}." if limits else ""


def _summary(package: Package, counts: Counter[str]) -> str:
    def counted(key: str, noun: str) -> str:
        return f"{counts[key]} {noun}{'' if counts[key] == 1 else 's'}"

    rolls = [counted("action_roll", "action roll"), counted("progress_roll", "progress roll")]
    rolls += [counted("special_track", "special track roll"), f"{counts['no_roll']} with no roll"]
    counts["move"] = len(package.moves)
    others = f"{counted('choice', 'pick-list')} and {counted('table', 'table')}"
    return f"{counted('move', 'move')} ({', '.join(rolls)}), {others}"


def _always_left(package: Package) -> list[str]:
    left = [
        "What an outcome does: changes to meters and tracks, and other moves that it calls for.",
        "Bonuses that a move's text allows: give them as adds=1.",
        "Burning momentum, and negative momentum.",
    ]
    if shared := [track.key for track in package.tracks if track.shared]:
        left.append(f"Sharing {listed(shared, 'and')} between characters: each sheet has its own.")
    if package.left_out:
        left.append(f"The package's {listed(package.left_out, 'and')}, which are not imported.")
    return left
