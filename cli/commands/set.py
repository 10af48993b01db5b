"""`movebook set`."""

from functools import partial
from typing import Any

import click

from movebook.cli import arguments
from movebook.cli.prompts import conclude


@click.command("set")
@arguments.table_argument
@click.argument("name")
@click.argument("values", nargs=-1, required=True, metavar="FIELD=VALUE...")
@arguments.because_option
@click.option("--answer", "inputs", multiple=True, metavar="NAME=VALUE", help="Answers a question ahead.")
@arguments.answering_options
@arguments.format_option
def command(
    table: str,
    name: str,
    values: tuple[str, ...],
    because: str | None,
    inputs: tuple[str, ...],
    format: str,
    **answers: Any,
) -> int:
    """Change a sheet. += and -= set off rules, and add and remove entries.

    \b
    movebook set friday.yaml Vex stress=1 --because "a good night's sleep"
    movebook set friday.yaml Vex stress+=2 lesser_harm-=tired
    movebook set friday.yaml Ida statuses.bitten.tier=2 tags+=torch
    """
    change = partial(arguments.open_table(table).set, name, arguments.named_values(values), because=because)
    step = change(inputs=arguments.named_values(inputs), **answers)
    return conclude(step, change, format, answer_flag="--answer ")
