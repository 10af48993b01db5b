"""`movebook handout`."""

import os

import click

from movebook.cli import arguments
from movebook.cli.render.terminal import Line, show
from movebook.cli.saving import save
from movebook.grammar.diagnostic import fault

_IS_HTML = {".html": True, ".htm": True, ".md": False, ".markdown": False}


@click.command("handout")
@arguments.rules_argument
@click.option(
    "-o", "--output", type=click.Path(), metavar="FILE", help="Ends in .html or .md. Without it, prints Markdown."
)
@click.option("--full", is_flag=True, help="Tell every line of the rules, bookkeeping included.")
@click.option("--force", is_flag=True, help="Replace FILE even if it is not a handout.")
def command(rules: str, output: str | None, full: bool, force: bool) -> None:
    """Make a rules sheet to print or read on a phone, house rules included."""
    from movebook.cli.handout.formats import SIGNATURE, as_html, as_markdown
    from movebook.cli.handout.page import lay_out

    is_html = _IS_HTML.get(os.path.splitext(output)[1].lower()) if output is not None else False
    if is_html is None:
        help = "End its name in .html or .md. For a PDF, open the .html file in a browser and print it."
        raise fault("bad-call", f'A handout cannot be saved as "{output}".', help=help)
    if output and not force and _holds_other_text(output, SIGNATURE):
        help = "Give another name, or add --force to replace it."
        raise fault("file-exists", f"{output} already exists, and is not a handout.", help=help)
    page = lay_out(arguments.open_program(rules), full)
    text = as_html(page) if is_html else as_markdown(page)
    if output is None:
        show(Line(line, wraps=False) for line in text.splitlines())
        return
    save(output, text)
    show([Line(f"Wrote {output}.{' Open it in a browser to read or print it.' if is_html else ''}")])


def _holds_other_text(path: str, signature: str) -> bool:
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    with open(path, encoding="utf-8", errors="replace") as file:
        return not any(line.strip() == signature for line in file)
