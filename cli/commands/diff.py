"""`movebook diff`."""

import sys

import click

from movebook.cli import arguments
from movebook.cli.render.diff import diff_json, diff_lines
from movebook.cli.render.terminal import screen_width, show, show_json
from movebook.interpreter.public.difference import Asked, compare


@click.command("diff")
@click.argument("before")
@click.argument("after")
@arguments.inputs_argument
@arguments.set_option
@arguments.pick_option
@click.option("--show", "shown", multiple=True, metavar="FIELD", help="Also compare this field afterwards.")
@arguments.format_option
def command(
    before: str,
    after: str,
    inputs: tuple[str, ...],
    settings: tuple[str, ...],
    picks: tuple[str, ...],
    shown: tuple[str, ...],
    format: str,
) -> None:
    """Show what a house rule changes: the text, and the odds of every move that it reaches.

    \b
    movebook diff city-of-mist grit
    movebook diff city-of-mist friday.rules power=1
    """
    old, new = (arguments.open_program(rules) for rules in (before, after))
    fields = arguments.listed_fields(shown)
    asked = Asked(
        arguments.named_values(inputs), arguments.named_values(settings), arguments.listed_words(picks), fields
    )
    difference = compare(old, new, asked)
    if format == "json":
        show_json(diff_json(difference))
    else:
        show(diff_lines(difference, screen_width(sys.stdout)))
