"""`movebook lsp`."""

import json
import os
import shlex
import subprocess
import sys
from importlib import metadata, util

import click

from movebook.cli.terminal.output import CUT_SHORT, DONE, Line, is_terminal, show
from movebook.grammar.diagnostic import fault


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Talk on standard input and output, as it always does.")
def command() -> int:
    """Run the language server, for an editor to talk to."""
    try:
        from movebook.cli.lsp import serve
    except ImportError as error:
        if (error.name or "").split(".")[0] not in ("pygls", "lsprotocol"):
            raise
        message = "The language server needs the `lsp` extra, which is not installed."
        raise fault("missing-extra", message, help=f"Add it with: {_install_command()}") from None
    if is_terminal(sys.stdin):
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        show([Line(f"This waits for an editor, which starts it by itself. To stop it, press {keys}.")], to_errors=True)
    return DONE if serve() else CUT_SHORT


def _install_command() -> str:
    """Adds pygls to the environment that this Movebook runs in, which is seldom the one that a bare `pip` means."""
    pygls = next(each for each in metadata.requires("movebook") or () if each.startswith("pygls")).split(";")[0].strip()
    if os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json")):
        return f'pipx inject movebook "{pygls}"'
    if os.path.exists(os.path.join(sys.prefix, "uv-receipt.toml")) and (source := _installed_from()):
        return f'uv tool install --with "{pygls}" {source}'
    if util.find_spec("pip"):
        return f'{_quoted(sys.executable)} -m pip install "{pygls}"'
    return f'uv pip install --python {_quoted(sys.executable)} "{pygls}"'


def _installed_from() -> str | None:
    """The folder or repository, as arguments for uv. Movebook's bare name would fetch a stranger's package."""
    origin = json.loads(metadata.distribution("movebook").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return None
    if vcs := origin.get("vcs_info"):
        revision = f"@{vcs['requested_revision']}" if "requested_revision" in vcs else ""
        return _quoted(f"{vcs['vcs']}+{origin['url']}{revision}")
    return f"{'--editable ' if origin.get('dir_info', {}).get('editable') else ''}{_quoted(origin['url'])}"


def _quoted(word: str) -> str:
    """cmd.exe knows only double quotes."""
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
