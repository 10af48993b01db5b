"""`movebook test`."""

import click

from movebook.cli import arguments
from movebook.cli.exits import DONE, FINDINGS
from movebook.cli.render.findings import finding_lines
from movebook.cli.render.terminal import Line, show
from movebook.cli.render.transcript import transcript_lines
from movebook.interpreter.run.coverage import unreached
from movebook.interpreter.run.examples import Verdict, run_example


@click.command("test")
@click.argument("rules", nargs=-1, required=True)
@click.option("--coverage", is_flag=True, help="Also list the moves, bands, options and rules that no example reaches.")
@click.option("--verbose", "-v", is_flag=True, help="Show how every example played out, not only those that fail.")
def command(rules: tuple[str, ...], coverage: bool, verbose: bool) -> int:
    """Run the examples in rules."""
    code = DONE
    for name, program in [(name, arguments.open_program(name)) for name in rules]:
        verdicts = [run_example(program, example) for example in program.examples]
        for verdict in verdicts:
            if verdict.failure or verbose:
                show(_verdict_lines(verdict))
        failed = sum(verdict.failure is not None for verdict in verdicts)
        tally = f"{len(verdicts) - failed} passed, {failed} failed" if verdicts else "no examples yet"
        show([Line(f"{name}: {tally}", "error" if failed else "good")])
        gaps = unreached(program, verdicts) if coverage else []
        show(Line(f"{gap.span}: {gap.message}", indent=2) for gap in gaps)
        if coverage and not gaps:
            show([Line("The examples reach every move, band, option and rule.", indent=2)])
        if failed or gaps:
            code = FINDINGS
    return code


def _verdict_lines(verdict: Verdict) -> list[Line]:
    heading = Line(f'Example "{verdict.title}"{" failed" if verdict.failure else ""}', "title")
    played = [line._replace(indent=line.indent + 2) for events in verdict.plays for line in transcript_lines(events)]
    return [heading, *played, *(finding_lines(verdict.failure) if verdict.failure else []), Line()]
