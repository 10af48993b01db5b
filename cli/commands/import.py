"""`movebook import`."""

import os

import click

from movebook.cli import arguments
from movebook.cli.render.terminal import Line, show
from movebook.cli.saving import save
from movebook.grammar import limits
from movebook.grammar.diagnostic import Diagnostic, MovebookError, errors_in, fault, past_limit
from movebook.interpreter.load.locations import as_seen_from


@click.group("import")
def command() -> None:
    """Turn rules in another format into a rules file."""


@command.command("datasworn")
@click.argument("file", type=click.Path())
@click.option("-o", "--output", required=True, type=click.Path(), metavar="OUT.rules", help="The rules file to write.")
@click.option("--extends", metavar="RULES", help="For an expansion: the imported rules that it adds to.")
@click.option("--force", is_flag=True, help="Replace the rules file if it exists.")
def datasworn(file: str, output: str, extends: str | None, force: bool) -> None:
    """Import the moves of a Datasworn package: Ironsworn, Starforged and their kin."""
    from movebook.cli.datasworn.package import read_package
    from movebook.cli.datasworn.writer import Base, write_rules

    if not output.endswith(".rules"):
        raise fault("bad-call", f"{output} is not a name for a rules file.", help="Give a name that ends in .rules.")
    package = read_package(file)
    if os.path.lexists(output) and not force:
        raise fault("file-exists", f"{output} already exists.", help="Give another name, or add --force to replace it.")
    base = Base(as_seen_from(output, extends), arguments.open_program(extends).book) if extends else None
    imported = write_rules(package, base)
    _check(imported.text, output, f"{file} on top of {extends}" if extends else file)
    save(output, imported.text)
    left = [Line(f"- {note}", indent=2) for note in imported.not_automated]
    show([Line(f"Wrote {output}: {imported.summary}."), Line(), Line("Not automated", "title"), *left])
    show([Line(f"warning: {warning}", "warning") for warning in imported.warnings], to_errors=True)


def _check(text: str, output: str, what: str) -> None:
    """Rules that would not run are never written."""
    from movebook.interpreter.load.analysis import analyse

    if len(text.encode()) > limits.FILE_BYTES:
        raise past_limit("bytes in a rules file", limits.FILE_BYTES, help="Import the package in smaller parts.")
    findings = analyse(output, unsaved={os.path.abspath(output): text}).diagnostics
    if errors := errors_in(findings):
        message = f"The rules made from {what} would not run, so {output} was not written. The first fault follows."
        raise MovebookError(Diagnostic("bad-import", message), errors[0])
