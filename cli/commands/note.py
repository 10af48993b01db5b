"""`movebook note`."""

import click

from movebook.cli import arguments
from movebook.cli.render.recap import step_lines
from movebook.cli.render.terminal import show


@click.command("note")
@arguments.table_argument
@click.argument("text", nargs=-1, required=True)
def command(table: str, text: tuple[str, ...]) -> None:
    """Add a note to a table's log."""
    show(step_lines(arguments.open_table(table).note(" ".join(text))))
