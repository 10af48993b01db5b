"""`movebook list`."""

import click

from movebook.cli import arguments
from movebook.cli.render.terminal import Line, show
from movebook.grammar.unparse import prose_text
from movebook.interpreter.load.locations import shipped_games, shipped_house_rules, summary_of
from movebook.interpreter.model.book import Book
from movebook.interpreter.public.ruleset import program_of


@click.command("list")
@click.argument("rules", required=False)
def command(rules: str | None) -> None:
    """List the shipped rulesets, or the moves of one."""
    show(_shipped() if rules is None else moves_lines(program_of(arguments.open_rules(rules)).book))


def _columns(rows: list[tuple[str, str]]) -> list[Line]:
    width = max((len(name) for name, _ in rows), default=0)
    return [Line(name.ljust(width) if note else name, indent=2, note=note) for name, note in rows]


def _shipped() -> list[Line]:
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
