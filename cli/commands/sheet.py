"""`movebook sheet`."""

import click

from movebook.cli import arguments
from movebook.cli.render.sheets import sheets_json, sheets_lines
from movebook.cli.render.terminal import show, show_json


@click.command("sheet")
@arguments.table_argument
@click.argument("name", required=False)
@arguments.format_option
def command(table: str, name: str | None, format: str) -> None:
    """Show a table's sheets in brief, or one sheet or kind of sheet in full."""
    opened = arguments.open_table(table)
    if format == "json":
        show_json(sheets_json(opened, name))
    else:
        show(sheets_lines(opened, name))
