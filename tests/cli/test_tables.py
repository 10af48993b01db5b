"""The commands that look at a table and keep it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from movebook import Table
from movebook.interpreter.load.locations import shipped_games
from support.command import movebook
from support.tables import edit, lay_table

pytestmark = pytest.mark.usefixtures("write")


def test_sheets_are_drawn_with_tracks_and_clocks(snapshot):
    lay_table()
    movebook("run t.yaml hold --as Ada --dice 6,6")
    movebook("set t.yaml Ada wounds.arm.depth=2 wounds.arm.bound=yes gear=rope,lamp armed=yes")
    movebook("set t.yaml 'North Gate' damage=3")
    assert "\n".join(movebook(f"sheet t.yaml {name}").out for name in ("", "ada", "gates")) == snapshot
    assert movebook("sheet t.yaml bo --format json").json["sheets"]["Bo"]["steady"] == 1


def test_users_text_cannot_steer_the_terminal():
    Table.open(lay_table()).add("guard", "\x1b[2Jx", {"motto": "\x1b]0;y\x07"})
    assert "\x1b" not in "".join(movebook(f"{command} t.yaml").text for command in ("sheet", "log", "undo", "redo"))


def test_set_stops_for_an_answer_and_goes_on():
    lay_table()
    ran = movebook("set t.yaml Ada strain+=4")
    assert ran.code == 3 and "--answer scarred=VALUE" in ran.err
    token = re.search(r"--resume (\S+)", ran.err)[1]
    assert "scars 0 → 1" in movebook(f"set t.yaml Ada strain+=4 --answer scarred=yes --resume {token}").out


def test_a_move_run_again_keeps_its_dice():
    lay_table()
    assert movebook("run t.yaml hold --as Ada --dice 3,4").code == 3
    ran = movebook("run t.yaml hold --as Ada --pick tired,none --format json")
    assert ran.json["rolls"][0]["dice"] == [3, 4] and "same dice" in ran.err


def test_the_log_is_of_the_latest_evening():
    lay_table()
    movebook("note t.yaml long ago")
    edit("t.journal.jsonl", '"time":"20', '"time":"19')
    for line in ("note t.yaml last night", "end t.yaml evening", "retire t.yaml Bo --because 'he left'"):
        movebook(line)
    assert movebook("log t.yaml")[1:] == ("Bo is gone (because he left)\n", "`--all` shows the earlier evenings too.\n")
    assert movebook("log t.yaml --all").out.count("== ") == 3
    assert [step["kind"] for step in movebook("log t.yaml --last 2 --format json").json] == ["end", "retire"]


@pytest.mark.parametrize("game", shipped_games())
def test_a_new_table_lints_as_it_is_and_with_its_example_uncommented(game):
    movebook(f"new t.yaml --extends {game}")
    assert (movebook("lint t.yaml").text, Table.open("t.yaml").sheets()) == ("", {})
    Path("t.yaml").write_text(re.sub(r"(?m)^  # (?!To add)", "  ", Path("t.yaml").read_text("utf-8")), "utf-8")
    assert movebook("lint t.yaml").text == "" and Table.open("t.yaml").sheets()


def test_an_example_table_goes_with_house_rules_too():
    movebook("new t.yaml --extends city-of-mist --extends grit --example")
    assert "rules: [city-of-mist, grit]" in Path("t.yaml").read_text() and movebook("lint t.yaml").code == 0
    assert "Ida" in Table.open("t.yaml").sheets()
    lay_table(name="other.yaml")
    assert "no example table" in movebook("new u.yaml --extends keep.rules --example").err


def test_a_move_with_no_table_imports_none_of_this():
    lay_table()
    script = "import sys, movebook.cli.main as m; m.execute(['run', 'keep.rules', 'rest']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "movebook.cli.terminal.prompts" in loaded
    assert not {"ruamel.yaml", "filelock", "prompt_toolkit", "movebook.interpreter.store.journal"} & set(loaded)
    warm = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert not {"lark", "movebook.grammar.nodes", "movebook.grammar.declarations"} & set(warm)
