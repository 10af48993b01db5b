"""`movebook undo`."""

import click

from movebook.cli import arguments
from movebook.cli.render.recap import undone_lines
from movebook.cli.render.terminal import show


@click.command("undo")
@arguments.table_argument
@arguments.keep_edits_option
def command(table: str, keep_edits: bool) -> None:
    """Take back a table's last step."""
    show(undone_lines(arguments.open_table(table).undo(keep_edits=keep_edits)))
