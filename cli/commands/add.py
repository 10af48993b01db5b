"""`movebook add`."""

from functools import partial

import click

from movebook.cli import arguments
from movebook.cli.prompts import conclude


@click.command("add")
@arguments.table_argument
@click.argument("kind")
@click.argument("name")
@click.argument("values", nargs=-1, metavar="[FIELD=VALUE]...")
@click.option("--answer", "inputs", multiple=True, metavar="meant=new", help="Say that a near name is no slip.")
@arguments.resume_option
@arguments.format_option
def command(
    table: str, kind: str, name: str, values: tuple[str, ...], inputs: tuple[str, ...], resume: str | None, format: str
) -> int:
    """Add a sheet to a table.

    \b
    movebook add friday.yaml clock Vault size=8
    """
    add = partial(arguments.open_table(table).add, kind, name, arguments.named_values(values))
    return conclude(add(inputs=arguments.named_values(inputs), resume=resume), add, format, answer_flag="--answer ")
