"""`movebook retire`."""

import click

from movebook.cli import arguments
from movebook.cli.render.recap import change_lines
from movebook.cli.render.terminal import show


@click.command("retire")
@arguments.table_argument
@click.argument("name")
@arguments.because_option
def command(table: str, name: str, because: str | None) -> None:
    """Take a sheet off a table. `undo` brings it back."""
    show(change_lines(arguments.open_table(table).retire(name, because=because)))
