"""`movebook redo`."""

import click

from movebook.cli import arguments
from movebook.cli.render.recap import redone_lines
from movebook.cli.render.terminal import show


@click.command("redo")
@arguments.table_argument
@arguments.keep_edits_option
def command(table: str, keep_edits: bool) -> None:
    """Put back the step that was undone, with the same dice."""
    show(redone_lines(arguments.open_table(table).redo(keep_edits=keep_edits)))
