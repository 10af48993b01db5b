"""The `movebook` command. Each subcommand is imported only when it is used, to keep start-up quick."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from movebook import MovebookError
from movebook.cli.exits import COULD_NOT_RUN
from movebook.cli.render.findings import error_lines, own_fault
from movebook.cli.render.terminal import Line, show

# Each name is a module in `commands` that has a `command`.
COMMANDS = [
    "list",
    "show",
    "run",
    "play",
    "sheet",
    "set",
    "add",
    "rename",
    "retire",
    "end",
    "note",
    "log",
    "undo",
    "redo",
    "lint",
    "explain",
    "test",
    "odds",
    "diff",
    "handout",
    "import",
    "fmt",
    "new",
    "lsp",
]
# A shell sets this to ask for completions.
_COMPLETING = "_MOVEBOOK_COMPLETE"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"movebook.cli.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from movebook.grammar.names import suggest

            raise click.UsageError(f"There is no command called `{args[0]}`. {suggest(args[0], COMMANDS)}", ctx)
        return super().resolve_command(ctx, args)


@click.group("movebook", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="movebook")
def movebook() -> None:
    """Tabletop RPG rules as plain text that runs.

    \b
    Start with:  movebook list
    Then try:    movebook run city-of-mist investigate
    """


def execute(arguments: list[str] | None = None) -> int:
    """Runs one command line and gives its exit code. Whatever goes wrong ends as a message."""
    if os.environ.get(_COMPLETING):
        from movebook.cli.completion import complete

        return complete(movebook, _COMPLETING)
    try:
        code = movebook.main(arguments, "movebook", standalone_mode=False)
        return code if isinstance(code, int) else 0
    except MovebookError as error:
        show(error_lines(error), to_errors=True)
    except click.UsageError as error:
        hint = f"See `{error.ctx.command_path} --help`." if error.ctx else ""
        bare = isinstance(error, click.exceptions.NoArgsIsHelpError)
        lines = error.format_message().split("\n") if bare else [f"error: {error.format_message()}", hint]
        show([Line(text, wraps=False) for text in lines], to_errors=True)
    except click.Abort:
        show([Line("Stopped. Nothing has changed.")], to_errors=True)
    except OSError as error:
        show([Line(f"error: {error.filename or 'Output'}: {error.strerror}.")], to_errors=True)
    except Exception as error:
        if os.environ.get("MOVEBOOK_DEBUG"):
            raise
        message = f"error: {own_fault(error)}"
        show([Line(message), Line("Please report it. Setting MOVEBOOK_DEBUG=1 shows the details.")], to_errors=True)
    return COULD_NOT_RUN


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # What is loaded by now lasts as long as the process, so the collector need not look at it again, nor at exit.
    gc.freeze()
    code = execute()
    gc.freeze()
    sys.exit(code)
