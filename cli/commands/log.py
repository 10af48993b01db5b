"""`movebook log`."""

import click

from movebook.cli import arguments
from movebook.cli.render.findings import warning_lines
from movebook.cli.render.recap import chosen_steps, recap_lines
from movebook.cli.render.terminal import Line, show, show_json


@click.command("log")
@arguments.table_argument
@click.option("--all", "everything", is_flag=True, help="Every evening, not only the latest.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the last N steps.")
@click.option("--full", is_flag=True, help="Each step as it was shown when it was played.")
@click.option("--lost", is_flag=True, help="The steps that an older copy of the file was saved over.")
@arguments.format_option
def command(table: str, everything: bool, last: int | None, full: bool, lost: bool, format: str) -> None:
    """Recap the latest evening at a table, ready to paste into a chat."""
    opened = arguments.open_table(table)
    known = list(opened.warnings)
    steps, has_earlier = (opened.lost(), False) if lost else chosen_steps(opened.log(), everything, last)
    if format == "json":
        show_json([step.to_json() for step in steps])
    elif lost and not steps:
        show([Line("No step is missing from this table.")])
    else:
        show(recap_lines(steps, full, dated=everything))
    notes = warning_lines(found for found in opened.warnings if found not in known)
    show([*notes, *([Line("`--all` shows the earlier evenings too.", "faint")] if has_earlier else [])], to_errors=True)
