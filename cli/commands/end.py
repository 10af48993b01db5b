"""`movebook end`."""

from functools import partial

import click

from movebook.cli import arguments
from movebook.cli.prompts import conclude


@click.command("end")
@arguments.table_argument
@click.argument("period")
@arguments.inputs_argument
@arguments.dice_option
@arguments.seed_option
@arguments.pick_option
@arguments.auto_option
@arguments.resume_option
@arguments.format_option
def command(
    table: str,
    period: str,
    inputs: tuple[str, ...],
    dice: tuple[str, ...],
    seed: int | None,
    picks: tuple[str, ...],
    auto: bool,
    resume: str | None,
    format: str,
) -> int:
    """Mark the end of a scene, an evening or another of the game's periods."""
    end = partial(arguments.open_table(table).end, period)
    step = end(
        arguments.named_values(inputs),
        dice=arguments.dice_faces(dice) if dice else None,
        picks=arguments.listed_words(picks),
        seed=seed,
        auto=auto,
        resume=resume,
    )
    return conclude(step, end, format)
