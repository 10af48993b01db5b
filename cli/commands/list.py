"""`movebook list`."""

import click

from movebook.cli import arguments
from movebook.cli.render.listing import moves_lines, shipped_lines
from movebook.cli.render.terminal import show


@click.command("list")
@click.argument("rules", required=False)
def command(rules: str | None) -> None:
    """List the shipped rulesets, or the moves of one."""
    show(shipped_lines() if rules is None else moves_lines(arguments.open_program(rules).book))
