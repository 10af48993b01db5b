"""`movebook odds`."""

import sys
from functools import partial
from typing import Any

import click

from movebook import Needs, Odds, load
from movebook.cli import arguments
from movebook.cli.exits import DONE, NEEDS_AN_ANSWER
from movebook.cli.render.menus import menu_lines
from movebook.cli.render.odds import csv_lines, odds_lines
from movebook.cli.render.progress import progress_bar
from movebook.cli.render.terminal import Line, is_terminal, screen_width, show, show_json
from movebook.interpreter.store.places import is_table


@click.command("odds")
@arguments.rules_argument
@arguments.move_argument
@arguments.inputs_argument
@arguments.set_option
@arguments.as_option
@arguments.pick_option
@click.option("--show", "shown", multiple=True, metavar="FIELD", help="Also this field afterwards, or `total`.")
@click.option("--repeat", type=int, metavar="N", help="Play it N times on the same sheets.")
@click.option("--until", metavar="CONDITION", help="Stop repeating once this holds.")
@click.option("--simulate", type=int, metavar="N", help="Estimate from N samples, with error bars.")
@arguments.seed_option
# Odds always play that way; the flag is taken so that a `run` line can be reused.
@click.option("--auto", is_flag=True, hidden=True, expose_value=False)
@click.option("--format", type=click.Choice(["text", "json", "csv"]), default="text", help="How to print the odds.")
def command(
    rules: str,
    move: str,
    inputs: tuple[str, ...],
    settings: tuple[str, ...],
    actor: str | None,
    picks: tuple[str, ...],
    shown: tuple[str, ...],
    repeat: int | None,
    until: str | None,
    simulate: int | None,
    seed: int | None,
    format: str,
) -> int:
    """Work out a move's exact odds. A value such as -1..3 gives a row for each.

    \b
    movebook odds city-of-mist investigate power=-1..3 --show clues
    movebook odds blades-in-the-dark action-roll rating=2 clock=Vault \\
        --repeat 4 --until "Vault.filled is 6"
    """
    weigh = partial(
        (arguments.open_table(rules) if is_table(rules) else load(rules)).odds,
        move,
        picks=arguments.listed_words(picks),
        sheet=arguments.named_values(settings),
        actor=actor,
        show=arguments.listed_fields(shown),
        repeat=repeat,
        until=until,
        simulate=simulate,
        seed=seed,
    )
    given = arguments.named_values(inputs)

    def answered(inputs: list[tuple[str, Any]], resume: str = "") -> Odds | Needs:
        with progress_bar() as progress:
            found = weigh([*given, *inputs], progress=progress)
        given.extend(inputs)
        return found

    odds = answered([])
    if isinstance(odds, Needs) and is_terminal(sys.stdin):
        from movebook.cli.prompts import Conversation

        odds = Conversation().finish(odds, answered)  # type: ignore[arg-type, assignment]
    if format == "json":
        show_json(odds.to_json())
    elif isinstance(odds, Needs):
        again = " once more, since the move asks again" if any(name == odds.name for name, _ in given) else ""
        show([*menu_lines(odds), Line(f"The odds need an answer. Add {odds.name}=VALUE{again}.")], to_errors=True)
    else:
        show(csv_lines(odds) if format == "csv" else odds_lines(odds, screen_width(sys.stdout)))
        show(map(Line, odds.notes), to_errors=True)
    return NEEDS_AN_ANSWER if isinstance(odds, Needs) else DONE
