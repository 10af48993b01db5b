"""`movebook lint`."""

import click

from movebook import lint
from movebook.cli.exits import DONE, FINDINGS
from movebook.cli.render.findings import findings_lines
from movebook.cli.render.terminal import show, show_json


@click.command("lint")
@click.argument("rules", nargs=-1, required=True)
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="How to print the findings.")
def command(rules: tuple[str, ...], format: str) -> int:
    """Find the mistakes in rules."""
    findings = list(dict.fromkeys(found for each in rules for found in lint(each)))
    if format == "json":
        show_json([found.to_json() for found in findings])
    else:
        show(findings_lines(findings))
    return FINDINGS if findings else DONE
