"""`movebook show`."""

import click

from movebook import MovebookError
from movebook.cli import arguments
from movebook.cli.render.moves import move_lines
from movebook.cli.render.overview import named_lines, overview_lines
from movebook.cli.render.terminal import show
from movebook.interpreter.model.reach import find_move


@click.command("show")
@arguments.rules_argument
@click.argument("move", required=False)
def command(rules: str, move: str | None) -> None:
    """Show a move as it now stands, house rules applied: the players' card, its rule text and its inputs.

    With no MOVE, show the sheets, rolls, settings and rules that there are to build on.
    """
    program = arguments.open_program(rules)
    if move is None:
        return show(overview_lines(program.book))
    try:
        lines = move_lines(program, find_move(program, move))
    except MovebookError:
        if not (lines := named_lines(program.book, move)):
            raise
    return show(lines)
