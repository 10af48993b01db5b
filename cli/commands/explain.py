"""`movebook explain`."""

import click

from movebook.cli.exits import DONE
from movebook.cli.render.pages import index_lines, page_lines
from movebook.cli.render.terminal import show
from movebook.grammar.diagnostic import fault
from movebook.grammar.names import fold, suggest
from movebook.interpreter.check.codes import all_pages, lint_pages


@click.command("explain")
@click.argument("code", nargs=-1)
def command(code: tuple[str, ...]) -> int:
    """Explain one kind of mistake, or list them all.

    CODE is the word in square brackets in a message, such as band-gap.
    """
    pages = all_pages()
    key = "-".join(fold(" ".join(code)).strip("[]: ").replace("_", " ").split())
    if not key:
        lints = lint_pages()
        show(index_lines(lints, [page for page in pages.values() if page not in lints]))
    elif key in pages:
        show(page_lines(pages[key]))
    else:
        help = f"{suggest(key, pages)} `movebook explain` by itself lists them all.".strip()
        raise fault("unknown-name", f"There is no code called `{' '.join(code)}`.", help=help)
    return DONE
