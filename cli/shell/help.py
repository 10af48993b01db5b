"""What the shell says about itself."""

from movebook.cli.render.terminal import Line

# Each command, with what follows it and what it does.
COMMANDS = {
    "sheet": ("[NAME]", "every sheet in brief, or one in full"),
    "set": ("NAME FIELD=VALUE...", "change a sheet; += and -= add and take away"),
    "add": ("KIND NAME [FIELD=VALUE...]", "make a sheet"),
    "rename": ("NAME NEW-NAME", "rename a sheet"),
    "retire": ("NAME", "take a sheet off the table"),
    "roll": ("3d6", "plain dice"),
    "dice": ("real | rolled", "type in your own dice, or have them rolled"),
    "overrule": ("RESULT [because ...]", "make the last roll come out otherwise"),
    "undo": ("", "take back the last step"),
    "redo": ("", "put it back, with the same dice"),
    "note": ("TEXT", "add a line to the log"),
    "end": ("PERIOD", "mark the end of a scene, or of the evening"),
    "log": ("[N | all]", "the recap"),
    "moves": ("", "list the moves"),
    "show": ("MOVE", "a move's text and its inputs"),
    "odds": ("WHO MOVE ...", "its chances, with the sheets as they are"),
    "help": ("", "this list"),
    "quit": ("", "leave; every step is saved already"),
}


def usage(command: str) -> str:
    return f"{command} {COMMANDS[command][0]}".strip()


def help_lines() -> list[Line]:
    rows = [
        ("WHO MOVE [WORD...]", "play a move; a word is an answer or an option"),
        ("  NAME=VALUE", "an answer, by the name of its question"),
        ("  dice 5 2", "the dice that you threw"),
        ("  auto", "take every usual answer"),
        *((usage(name), about) for name, (_, about) in COMMANDS.items()),
    ]
    width = max(len(form) for form, _ in rows)
    return [
        *(Line(form.ljust(width), note=about) for form, about in rows),
        Line(),
        Line("Tab completes. `because ...` after `set` or `retire` puts a reason in the log."),
        Line("While a question waits: sheet, log, note, show, overrule, cancel (or Ctrl-C)."),
    ]
