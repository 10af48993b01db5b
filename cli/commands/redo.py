"""`movebook redo`."""

import click

from movebook.cli import arguments
from movebook.cli.render.findings import warning_lines
from movebook.cli.render.recap import redone_lines
from movebook.cli.render.terminal import show


@click.command("redo")
@arguments.table_argument
@arguments.keep_edits_option
@click.option("--lost", is_flag=True, help="Put back the steps that an older copy of the file was saved over.")
def command(table: str, keep_edits: bool, lost: bool) -> None:
    """Put back the step that was undone, with the same dice."""
    opened = arguments.open_table(table)
    steps = opened.restore(keep_edits=keep_edits) if lost else [opened.redo(keep_edits=keep_edits)]
    show([line for step in steps for line in redone_lines(step)])
    show(warning_lines(found for found in opened.warnings if found.code == "edited"), to_errors=True)
