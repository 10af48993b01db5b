"""`movebook rename`."""

import click

from movebook.cli import arguments
from movebook.cli.render.recap import change_lines
from movebook.cli.render.terminal import show


@click.command("rename")
@arguments.table_argument
@click.argument("name")
@click.argument("new_name")
def command(table: str, name: str, new_name: str) -> None:
    """Rename a sheet, or an entry such as Ida.statuses.bitten."""
    show(change_lines(arguments.open_table(table).rename(name, new_name)))
