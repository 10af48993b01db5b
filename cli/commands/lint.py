"""`movebook lint`."""

import os
import sys

import click

from movebook import Diagnostic, MovebookError, lint
from movebook.cli.exits import COULD_NOT_RUN, DONE, FINDINGS
from movebook.cli.render.annotations import annotation
from movebook.cli.render.findings import findings_lines
from movebook.cli.render.terminal import Line, is_terminal, show, show_json
from movebook.grammar.names import listed

_FORMATS = click.Choice(["text", "json", "github"])
# Enough for a byte-order mark and a few blank lines, in any encoding.
_MOST_BLANK_BYTES = 256


@click.command("lint")
@click.argument("rules", nargs=-1, required=True)
@click.option("--format", type=_FORMATS, default="text", help="How to print the findings.")
def command(rules: tuple[str, ...], format: str) -> int:
    """Find the mistakes in rules.

    Errors stop the rules from running. Warnings do not, and `# allow CODE` on the line above silences one.
    `movebook explain CODE` says more about each kind.
    """
    found: dict[Diagnostic, None] = {}
    failures: list[Diagnostic] = []
    for each in rules:
        try:
            found.update(dict.fromkeys(lint(each)))
        except MovebookError as error:
            failures += error.diagnostics
    findings = list(found)
    if format == "json":
        show_json([finding.to_json() for finding in findings])
    elif format == "github":
        show(Line(annotation(finding), wraps=False) for finding in findings)
    else:
        show(findings_lines(findings))
    notes = [
        Line(f"{each} is empty. If it should not be, check that it was saved.") for each in filter(_is_empty, rules)
    ]
    show([*findings_lines(failures), *notes], to_errors=True)
    if format == "text" and is_terminal(sys.stdout) and (findings or not (failures or notes)):
        show(_summary(findings), to_errors=True)
    return COULD_NOT_RUN if failures else FINDINGS if findings else DONE


def _is_empty(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK) or os.path.getsize(path) > _MOST_BLANK_BYTES:
        return False
    with open(path, "rb") as file:
        return not file.read().strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")


def _summary(findings: list[Diagnostic]) -> list[Line]:
    if not findings:
        return [Line("No mistakes found.", "good")]
    counts = {kind: sum(finding.severity == kind for finding in findings) for kind in ("error", "warning")}
    tally = listed((f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count), "and")
    return [Line(), Line(f"{tally}.", note=f"For more, try `movebook explain {findings[0].code}`.")]
