"""`movebook new`."""

import os

import click

from movebook.cli.render.terminal import Line, show
from movebook.cli.saving import explaining_failure
from movebook.cli.starter import starter
from movebook.grammar.diagnostic import MovebookError, errors_in, fault
from movebook.grammar.printer import quoted
from movebook.interpreter import files
from movebook.interpreter.load.analysis import analyse
from movebook.interpreter.load.locations import as_seen_from
from movebook.interpreter.model.program import Program
from movebook.interpreter.store.places import places_of
from movebook.interpreter.store.starter import create_table, example_table, table_starter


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
        _new_table(path, names, example)
    elif example:
        raise fault("bad-answer", "`--example` is for a table, whose name ends in .yaml.")
    else:
        title = "".join(filter(str.isprintable, stem)).replace("-", " ").replace("_", " ").capitalize()
        text, move = starter(path, title, names, _base(path, names))
        with explaining_failure():
            files.create(path, text.encode())
        _show_next_step(path, "run", path, move)


def _new_table(path: str, names: list[str], example: bool) -> None:
    program = _base(f"{path}.rules", names)
    if program is None:
        raise fault("bad-answer", "A table needs its rules: give `--extends`.", help="`movebook list` shows some.")
    text = (example_table if example else table_starter)(program, names)
    with explaining_failure():
        old = create_table(path, text)
    if old:
        journal = places_of(old).as_shown(places_of(old).journal)
        said = f"An earlier {path} left its journal behind, which is now {journal}."
        show([Line(f"{said} If you find that table, name it {old} to go on with it.", "warning")], to_errors=True)
    _show_next_step(path, "play", path)


def _show_next_step(path: str, *words: str) -> None:
    line = " ".join(quoted(word) if " " in word else word for word in words)
    show([Line(f"Wrote {path}. Open it in any text editor, or try:"), Line(f"movebook {line}", indent=2, wraps=False)])


def _base(path: str, names: list[str]) -> Program | None:
    if not names:
        return None
    analysis = analyse(path, unsaved={path: f"extends {', '.join(map(quoted, names))}"})
    if errors := errors_in(analysis.diagnostics):
        raise MovebookError(*errors)
    return analysis.program
