"""`movebook play`."""

import sys

import click

from movebook import Table
from movebook.cli import arguments
from movebook.cli.render.terminal import Line, is_terminal, show


@click.command("play")
@arguments.table_argument
@click.option("--real-dice", is_flag=True, help="Ask for the dice that you throw, in place of rolling them.")
@arguments.seed_option
def command(table: str, real_dice: bool, seed: int | None) -> int:
    """Play at a table, one line for each move. It also reads lines from a pipe.

    \b
    movebook new friday.yaml --extends blades-in-the-dark --example
    movebook play friday.yaml
    friday> vex action prowl desperate push clock=vault dice 5 2 1
    """
    from movebook.cli.shell.session import Session
    from movebook.interpreter.store.places import places_of

    session = Session(Table.open(table), real_dice, seed)
    if not is_terminal(sys.stdin):
        from movebook.cli.shell.pipe import Pipe

        return session.run(Pipe())

    from movebook.cli.shell.history import TableHistory
    from movebook.cli.shell.keyboard import Keyboard

    places, names = places_of(table), session.vocabulary.sheets.names
    who = ", ".join([*names[:12], *(["…"] if names[12:] else [])]) or "no sheets yet; `add KIND NAME` makes one"
    show([Line(f"{session.table.ruleset.name}: {who}", "title"), Line("Type `help`, or press Tab.", "faint")])
    history = TableHistory(None if places.is_shipped else places.hidden("history"), session.without_secrets)
    return session.run(Keyboard(history))
