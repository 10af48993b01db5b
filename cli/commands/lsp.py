"""`movebook lsp`."""

import sys

import click

from movebook.cli.render.terminal import Line, is_terminal, show
from movebook.grammar.diagnostic import fault

_INSTALL = (
    "Install Movebook again with it: run `pip install '.[lsp]'` in your clone, "
    "or `pip install 'movebook[lsp] @ git+URL'` with the URL that you installed it from."
)


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Talk on standard input and output, as it always does.")
def command() -> None:
    """Run the language server, for an editor to talk to."""
    try:
        from movebook.cli.lsp.server import serve
    except ImportError as error:
        if (error.name or "").split(".")[0] not in ("pygls", "lsprotocol"):
            raise
        message = "The language server needs the `lsp` extra, which is not installed."
        raise fault("missing-extra", message, help=_INSTALL) from None
    if is_terminal(sys.stdin):
        show([Line("This waits for an editor, which starts it by itself. Ctrl-D stops it.")], to_errors=True)
    serve()
