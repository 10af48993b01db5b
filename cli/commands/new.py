"""`movebook new`."""

import os

import click

from movebook.cli.render.terminal import Line, show
from movebook.cli.starter import starter
from movebook.grammar.diagnostic import MovebookError, errors_in, fault
from movebook.grammar.printer import quoted
from movebook.interpreter.load.analysis import analyse
from movebook.interpreter.load.locations import as_seen_from
from movebook.interpreter.model.program import Program


@click.command("new")
@click.argument("file")
@click.option("--extends", "bases", multiple=True, metavar="RULES", help="The rules to build on. Repeatable.")
@click.option("--example", is_flag=True, help="Start a table with the game's ready-made sheets.")
def command(file: str, bases: tuple[str, ...], example: bool) -> None:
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
    names = [as_seen_from(path, base) for base in bases]
    if ending.lower() in (".yaml", ".yml"):
        text, next_step = _table(path, names, example), ["play", path]
    elif example:
        raise fault("bad-answer", "`--example` is for a table, whose name ends in .yaml.")
    else:
        title = "".join(filter(str.isprintable, stem)).replace("-", " ").replace("_", " ").capitalize()
        text, move = starter(path, title, names, _base(path, names))
        next_step = ["run", path, move]
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "x", encoding="utf-8") as new:
        new.write(text)
    line = " ".join(quoted(word) if " " in word else word for word in next_step)
    show([Line(f"Wrote {path}. Open it in any text editor, or try:"), Line(f"movebook {line}", indent=2, wraps=False)])


def _base(path: str, names: list[str]) -> Program | None:
    if not names:
        return None
    analysis = analyse(path, unsaved={path: f"extends {', '.join(map(quoted, names))}"})
    if errors := errors_in(analysis.diagnostics):
        raise MovebookError(*errors)
    return analysis.program


def _table(path: str, names: list[str], example: bool) -> str:
    from movebook.interpreter.store.starter import example_table, table_starter

    program = _base(f"{path}.rules", names)
    if program is None:
        raise fault("bad-answer", "A table needs its rules: give `--extends`.", help="`movebook list` shows some.")
    return (example_table if example else table_starter)(program, names)
