"""`movebook show`."""

import click

from movebook.cli import arguments
from movebook.cli.render.moves import move_lines
from movebook.cli.render.terminal import show
from movebook.interpreter.model.reach import find_move
from movebook.interpreter.public.ruleset import program_of


@click.command("show")
@arguments.rules_argument
@arguments.move_argument
def command(rules: str, move: str) -> None:
    """Show a move as it now stands, house rules applied, with its inputs."""
    program = program_of(arguments.open_rules(rules))
    show(move_lines(program, find_move(program, move)))
