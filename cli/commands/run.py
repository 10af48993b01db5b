"""`movebook run`."""

from functools import partial
from typing import Any

import click

from movebook import load
from movebook.cli import arguments
from movebook.cli.prompts import conclude
from movebook.cli.render.findings import warning_lines
from movebook.cli.render.terminal import show
from movebook.interpreter.store.places import is_table


@click.command("run")
@arguments.rules_argument
@arguments.move_argument
@arguments.inputs_argument
@arguments.answering_options
@arguments.set_option
@arguments.as_option
@click.option("--explain", is_flag=True, help="Show the file and line behind every number and change.")
@arguments.format_option
def command(
    rules: str,
    move: str,
    inputs: tuple[str, ...],
    settings: tuple[str, ...],
    actor: str | None,
    explain: bool,
    format: str,
    **answers: Any,
) -> int:
    """Play one move. If RULES is a table, it is saved there.

    \b
    movebook run city-of-mist investigate power=2
    movebook run blades-in-the-dark action-roll rating=2 --dice 6,3
    movebook run friday.yaml action-roll --as Vex action=prowl
    """
    table = arguments.open_table(rules) if is_table(rules) else None
    play = partial((table or load(rules)).run, move)
    known = list(table.warnings) if table else []
    step = play(arguments.named_values(inputs), sheet=arguments.named_values(settings), actor=actor, **answers)
    if table:
        show(warning_lines(found for found in table.warnings if found not in known), to_errors=True)
    return conclude(step, play, format, explain, table.abandon if table else None)
