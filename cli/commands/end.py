"""`movebook end`."""

from functools import partial
from typing import Any

import click

from movebook.cli import arguments
from movebook.cli.prompts import conclude


@click.command("end")
@arguments.table_argument
@click.argument("period")
@arguments.inputs_argument
@arguments.answering_options
@arguments.format_option
def command(table: str, period: str, inputs: tuple[str, ...], format: str, **answers: Any) -> int:
    """Mark the end of a scene, an evening or another of the game's periods."""
    end = partial(arguments.open_table(table).end, period)
    step = end(arguments.named_values(inputs), **answers)
    return conclude(step, end, format)
