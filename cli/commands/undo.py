"""`movebook undo`."""

import click

from movebook.cli import arguments
from movebook.cli.render.recap import undone_lines
from movebook.cli.render.terminal import Line, show


@click.command("undo")
@arguments.table_argument
@arguments.keep_edits_option
@click.option("--lost", is_flag=True, help="Leave out the steps that the file is missing, and stop warning of them.")
def command(table: str, keep_edits: bool, lost: bool) -> None:
    """Take back a table's last step."""
    opened = arguments.open_table(table)
    if lost:
        opened.accept_loss()
        show([Line("Those steps stay out of the table and its log. `redo --lost` can still put them back.")])
    else:
        show(undone_lines(opened.undo(keep_edits=keep_edits)))
