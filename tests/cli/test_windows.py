"""Expanding paths, which is tested everywhere, and the console, which needs Windows."""

import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from movebook.cli import main
from movebook.cli.terminal import windows
from support.command import movebook

pytestmark = pytest.mark.usefixtures("write")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def received(*arguments):
    @click.command()
    @click.option("--table")
    @click.option("--because")
    @click.argument("rules", nargs=-1)
    def command(**given):
        return given

    return windows.expanding_paths(command).main(list(arguments), standalone_mode=False)


def test_wildcards_are_expanded_in_paths_alone(write):
    for name in ("b.rules", "a.rules", "t.yaml"):
        write("", name)
    given = received("*.rules", "none*", "--table", "*.yaml", "--because", "*.yaml")
    assert given == {"rules": ("a.rules", "b.rules", "none*"), "table": "t.yaml", "because": "*.yaml"}
    with pytest.raises(click.UsageError, match=r"matches a.rules and 1 more"):
        received("--table", "*.rules")


def test_the_home_folder_and_variables_are_expanded_but_not_real_names(write, monkeypatch):
    for variable in ("HOME", "USERPROFILE", "GAMES"):
        monkeypatch.setenv(variable, "home")
    write("", "a.rules")
    literal = (write("", "$GAMES.rules"), "[a].rules", "~root")
    assert received("~/x", "$GAMES/y", *literal)["rules"] == ("home/x", "home/y", *literal)


def test_every_parameter_that_is_shown_as_a_path_is_expanded():
    commands = [main.movebook.get_command(None, name) for name in main.COMMANDS]
    commands += [inner for command in commands for inner in getattr(command, "commands", {}).values()]
    parameters = [parameter for command in commands for parameter in command.params]
    paths = {each.name for each in parameters if isinstance(each.type, click.Path) or each.metavar in ("RULES", "FILE")}
    assert paths <= windows.PATH_PARAMETERS <= {each.name for each in parameters}


@on_windows
def test_a_command_takes_wildcards(write):
    write("mvoe", "a.rules")
    write("mvoe", "b.rules")
    assert {found["file"] for found in movebook("lint *.rules --format json").json} == {"a.rules", "b.rules"}


@on_windows
def test_a_console_is_a_terminal_and_has_ansi_switched_on():
    script = """if True:
        from movebook.cli.terminal import output as terminal, windows
        with open("CONOUT$", "w") as screen, open("CONIN$") as keys, open("seen", "w") as seen:
            terminal.erase_rows(1, screen)
            print(terminal.is_terminal(keys), terminal.is_terminal(screen), windows.console_mode(screen) & 4, file=seen)
    """
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run([sys.executable, "-c", script], creationflags=subprocess.CREATE_NO_WINDOW, check=True, **streams)
    assert Path("seen").read_text().split() == ["True", "True", "4"]


@on_windows
def test_a_name_with_a_colon_is_refused():
    assert "cannot hold a colon" in movebook(["new", "Act 1: the heist.rules"]).err
    assert os.listdir() == []
