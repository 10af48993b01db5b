"""`movebook run`."""

import sys
from functools import partial

import click

from movebook import Needs
from movebook.cli import arguments
from movebook.cli.exits import DONE, NEEDS_AN_ANSWER
from movebook.cli.prompts import Conversation
from movebook.cli.render.menus import paused_lines
from movebook.cli.render.terminal import Line, show, show_json


@click.command("run")
@arguments.rules_argument
@arguments.move_argument
@arguments.inputs_argument
@click.option("--dice", multiple=True, metavar="3,4", help="Real dice, used in order.")
@arguments.seed_option
@arguments.pick_option
@click.option("--auto", is_flag=True, help="Take the usual answer wherever there is one.")
@click.option("--resume", metavar="TOKEN", help="Go on with a move that stopped for an answer.")
@arguments.set_option
@arguments.as_option
@click.option("--explain", is_flag=True, help="Show the file and line behind every number and change.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="How to print the result.")
def command(
    rules: str,
    move: str,
    inputs: tuple[str, ...],
    dice: tuple[str, ...],
    seed: int | None,
    picks: tuple[str, ...],
    auto: bool,
    resume: str | None,
    settings: tuple[str, ...],
    actor: str | None,
    explain: bool,
    format: str,
) -> int:
    """Play one move.

    \b
    movebook run city-of-mist investigate power=2
    movebook run blades-in-the-dark action-roll rating=2 --dice 6,3
    """
    play = partial(arguments.open_rules(rules).run, move)
    step = play(
        arguments.named_values(inputs),
        dice=arguments.dice_faces(dice) if dice else None,
        picks=arguments.listed_words(picks),
        seed=seed,
        auto=auto,
        sheet=arguments.named_values(settings),
        actor=actor,
        resume=resume,
    )
    conversation = Conversation(explain=explain, to_errors=format == "json")
    if sys.stdin and sys.stdin.isatty():
        step = conversation.finish(step, play)
    if format == "json":
        show_json(step.to_json())
    else:
        conversation.tell(step.events)
        show(paused_lines(step) if isinstance(step, Needs) else map(Line, step.notes), to_errors=True)
    return NEEDS_AN_ANSWER if isinstance(step, Needs) else DONE
