"""`movebook import`."""

import os
from itertools import groupby

import click

from movebook.cli import arguments
from movebook.cli.render.terminal import Line, show
from movebook.cli.saving import save
from movebook.grammar.diagnostic import fault
from movebook.interpreter.load.locations import as_seen_from, read_bytes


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
    from movebook.interpreter.importers.datasworn import Base, import_datasworn

    if not output.endswith(".rules"):
        raise fault("bad-call", f"{output} is not a name for a rules file.", help="Give a name that ends in .rules.")
    if not os.path.exists(file):
        raise fault("missing-file", f'There is no file called "{file}".')
    if os.path.lexists(output) and not force:
        raise fault("file-exists", f"{output} already exists.", help="Give another name, or add --force to replace it.")
    base = Base(as_seen_from(output, extends), arguments.open_program(extends).book) if extends else None
    imported = import_datasworn(read_bytes(file), file, output, base)
    save(output, imported.text)
    left = [Line(f"- {note}", indent=2) for note in imported.not_automated]
    show([Line(f"Wrote {output}: {imported.summary}."), Line(), Line("Not automated", "title"), *left])
    for reason, remarks in groupby(imported.remarks, lambda remark: remark.reason):
        show([Line(), Line(reason, "title"), *(Line(f"- {each.move}: {each.sentence}", indent=2) for each in remarks)])
    show([Line(f"warning: {warning}", "warning") for warning in imported.warnings], to_errors=True)
