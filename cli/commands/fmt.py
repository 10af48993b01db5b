"""`movebook fmt`: lays rules files out in the canonical way."""

import os
import sys
from collections.abc import Iterator

import click

from movebook.cli.exits import DONE, FINDINGS
from movebook.cli.render.terminal import Line, show
from movebook.cli.saving import rewrite
from movebook.grammar import limits, source
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault, past_limit
from movebook.interpreter.load import locations, sources

_STANDARD_INPUT = "-"


@click.command("fmt")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(readable=False, allow_dash=True))
@click.option("--check", is_flag=True, help="Change nothing; name the files that would change, and exit 1 if any.")
def command(paths: tuple[str, ...], check: bool) -> int:
    """Tidy the layout of rules files.

    A PATH is a file, a folder to search, or - to read standard input and print the result. If any file has a
    syntax error, none is changed.
    """
    if _STANDARD_INPUT in paths and len(paths) > 1:
        raise click.UsageError("Give either - or the names of files, not both.")
    if paths == (_STANDARD_INPUT,):
        data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        formatted = _formatted(data, "<stdin>")
        if not check:
            click.echo(formatted, nl=False)
        return FINDINGS if check and formatted != data else DONE
    files = list({os.path.realpath(file): file for path in paths for file in _files_at(path)}.values())
    changes = _changes(files)
    if not check:
        rewrite(changes)
    done = [Line(f"{'Would format' if check else 'Formatted'} {file}") for file in changes]
    show(done or [Line(f"{len(files)} {'file is' if len(files) == 1 else 'files are'} already formatted.")])
    return FINDINGS if check and changes else DONE


def _files_at(path: str) -> list[str]:
    if os.path.isdir(path):
        if found := list(_search(path)):
            return found
        raise fault("missing-file", f"The folder {path} has no rules files in it.", None, "Their names end in .rules.")
    if not os.path.exists(path):
        raise fault("missing-file", f"There is no file or folder called {path}.", None, "Check its name and ending.")
    if not locations.is_rule_file(path):
        if os.path.isfile(path):
            # Says what kind of document it is, where that is the trouble.
            source.read(locations.read_bytes(path), path)
        raise fault("unreadable-file", f"{path} is not a rules file.", None, "A rules file's name ends in .rules.")
    return [path]


def _search(top: str) -> Iterator[str]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        paths = (os.path.normpath(os.path.join(folder, name)) for name in sorted(names) if name[0] not in ".~")
        yield from filter(locations.is_rule_file, paths)


def _changes(files: list[str]) -> dict[str, bytes]:
    changes = {}
    findings: list[Diagnostic] = []
    for file in files:
        try:
            data = locations.read_rule_file(file)
            if (formatted := _formatted(data, file)) != data:
                changes[file] = formatted
        except MovebookError as error:
            findings += error.diagnostics
    if findings:
        raise MovebookError(*findings)
    return changes


def _formatted(data: bytes, file: str) -> bytes:
    from movebook.grammar.formatter import format_text

    text, saved_as = source.read(data, file)
    formatted = saved_as.encode(format_text(sources.parser(), text, file))
    if len(formatted) > limits.FILE_BYTES:
        raise past_limit("bytes in a file", limits.FILE_BYTES, Span(file, 1, 1, 1), "Split it before formatting it.")
    return formatted
