"""`movebook handout`."""

import os

import click

from movebook.cli import arguments
from movebook.cli.render.terminal import Line, printable, show
from movebook.cli.saving import save
from movebook.grammar.diagnostic import Span, fault
from movebook.interpreter.model.book import Book

_IS_HTML = {".html": True, ".htm": True, ".md": False, ".markdown": False}
_QUOTED = "These lines are printed as rule text. To word one yourself, put a `# handout:` comment above it."
_OUTDATED = "The `# handout:` comments on these lines were not used, because a later file changes what they describe."


@click.command("handout")
@arguments.rules_argument
@click.option(
    "-o", "--output", type=click.Path(), metavar="FILE", help="Ends in .html or .md. Without it, prints Markdown."
)
@click.option("--full", is_flag=True, help="Tell every line, and ignore `# handout:` comments.")
@click.option("--force", is_flag=True, help="Replace FILE even if it is not a handout.")
def command(rules: str, output: str | None, full: bool, force: bool) -> None:
    """Make a rules sheet to print or read on a phone, house rules included."""
    from movebook.interpreter.views.handout.formats import SIGNATURE, as_html, as_markdown
    from movebook.interpreter.views.handout.page import lay_out

    is_html = _IS_HTML.get(os.path.splitext(output)[1].lower()) if output is not None else False
    if is_html is None:
        help = "End its name in .html or .md. For a PDF, open the .html file in a browser and print it."
        raise fault("bad-call", f'A handout cannot be saved as "{output}".', help=help)
    if output and not force and _holds_other_text(output, SIGNATURE):
        help = "Give another name, or add --force to replace it."
        raise fault("file-exists", f"{output} already exists, and is not a handout.", help=help)
    program = arguments.open_program(rules)
    page = lay_out(program, full)
    lines = [printable(line) for line in (as_html(page) if is_html else as_markdown(page)).split("\n")[:-1]]
    if output is None:
        show(Line(line, wraps=False) for line in lines)
    else:
        save(output, "".join(f"{line}\n" for line in lines))
        show([Line(f"Wrote {output}.{' Open it in a browser to read or print it.' if is_html else ''}")])
    if not full:
        remarks = _places(program.book, _OUTDATED, page.outdated) + _places(program.book, _QUOTED, page.quoted)
        show(remarks, to_errors=True)


def _places(book: Book, heading: str, spans: list[Span]) -> list[Line]:
    lines = [Line(heading, "warning")] if spans else []
    sources = {name: file.text.split("\n") for name, file in book.files.items()}
    for file, number in dict.fromkeys((span.file, span.line) for span in spans):
        lines.append(Line(f"{file}:{number}", indent=2, note=sources[file][number - 1].strip(), wraps=False))
    return lines


def _holds_other_text(path: str, signature: str) -> bool:
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    with open(path, encoding="utf-8", errors="replace") as file:
        return not any(line.strip() == signature for line in file)
