"""The shipped rulesets, or the moves of one, each with a line about it."""

from movebook.cli.render.terminal import Line
from movebook.grammar.printer import prose_text
from movebook.interpreter.load.locations import shipped_games, shipped_house_rules, summary_of
from movebook.interpreter.model.book import Book


def _columns(rows: list[tuple[str, str]]) -> list[Line]:
    width = max((len(name) for name, _ in rows), default=0)
    return [Line(name.ljust(width) if note else name, indent=2, note=note) for name, note in rows]


def shipped_lines() -> list[Line]:
    lines = []
    sections = {"Games": shipped_games(), "House rules, to name in an `extends` line": shipped_house_rules()}
    for heading, paths in sections.items():
        lines += [Line(heading, "title"), *_columns([(name, summary_of(path)) for name, path in paths.items()]), Line()]
    return lines[:-1]


def moves_lines(book: Book) -> list[Line]:
    lines = [Line(book.name, "title"), *([Line(book.about)] if book.about else [])]
    for group, moves in book.grouped_moves().items():
        rows = [(move.name.text, f"when {prose_text(move.when)}" if move.when else "") for move in moves]
        lines += [Line(), *([Line(group, "title")] if group else []), *_columns(rows)]
    return lines if book.definitions["move"] else [*lines, Line("There are no moves here yet.")]
