"""`movebook new`."""

import os

import click

from movebook.cli.render.terminal import Line, show
from movebook.cli.starter import starter
from movebook.grammar.diagnostic import MovebookError, fault
from movebook.grammar.unparse import quoted
from movebook.interpreter.load.analysis import analyse
from movebook.interpreter.load.locations import SHIPPED, locate
from movebook.interpreter.load.program import load_program
from movebook.interpreter.model.program import Program


@click.command("new")
@click.argument("file")
@click.option(
    "--extends", "bases", multiple=True, metavar="RULES", help="The rules to build on. Repeatable."
)
def command(file: str, bases: tuple[str, ...]) -> None:
    """Start a rules file, or a table if FILE ends in .yaml. Never overwrites.

    \b
    movebook new ours.rules --extends city-of-mist
    movebook new friday.yaml --extends ours.rules
    """
    stem, ending = os.path.splitext(os.path.basename(file))
    if ending.lower() not in ("", ".rules", ".yaml", ".yml") or not stem:
        raise fault("bad-answer", f"{file} must end in .rules, or in .yaml for a table.")
    path = file if ending else f"{file}.rules"
    if os.path.lexists(path):
        raise fault("bad-answer", f"{path} already exists, and is left as it was.", help="Choose another name.")
    names = [_as_seen_from(path, base) for base in bases]
    if ending.lower() in (".yaml", ".yml"):
        text, next_step = _table(bases, names), ["play", path]
    else:
        title = "".join(filter(str.isprintable, stem)).replace("-", " ").replace("_", " ").capitalize()
        text, move = starter(path, title, names, _base(path, names))
        next_step = ["run", path, move]
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "x", encoding="utf-8") as new:
        new.write(text)
    line = " ".join(quoted(word) if " " in word else word for word in next_step)
    show([Line(f"Wrote {path}. Open it in any text editor, or try:"), Line(f"movebook {line}", indent=2, wraps=False)])


def _as_seen_from(path: str, base: str) -> str:
    """How the new file must name its base: a shipped one by name, any other by the way from that file."""
    found = locate(base)
    if found.startswith(SHIPPED) and not os.path.exists(base):
        return base
    return os.path.relpath(found, os.path.dirname(path) or ".").replace(os.sep, "/")


def _base(path: str, names: list[str]) -> Program | None:
    if not names:
        return None
    analysis = analyse(path, unsaved={path: f"extends {', '.join(map(quoted, names))}"})
    if errors := [found for found in analysis.diagnostics if found.severity == "error"]:
        raise MovebookError(*errors)
    return analysis.program


def _table(bases: tuple[str, ...], names: list[str]) -> str:
    from movebook.interpreter.store.starter import table_starter

    if len(bases) != 1:
        help = "For a game with house rules, start a rules file that extends them all, and name that file here."
        raise fault("bad-answer", "A table needs its rules: give `--extends` once.", help=help)
    return table_starter(load_program(bases[0]), names[0])
