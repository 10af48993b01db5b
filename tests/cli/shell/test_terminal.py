"""The real shell on a pseudo-terminal: an evening of each game, and the keys."""

import os
import re
import sys
from pathlib import Path

import pytest

from movebook import Table
from support.command import movebook
from support.tables import lay_table

pexpect = pytest.importorskip("pexpect")
pytestmark = [pytest.mark.usefixtures("write"), pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")]

# prompt-toolkit turns bracketed paste on as it starts to read a line, and off when it has one.
READING, READ = "\x1b[?2004h", "\x1b[?2004l"
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


class Terminal:
    def __init__(self, table):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        arguments = ["-m", "movebook.cli", "play", table]
        self.child = pexpect.spawn(
            sys.executable, arguments, 90, env=environment, encoding="utf-8", dimensions=(50, 100)
        )
        self.child.delaybeforesend = None
        self.greeting = self._until_it_reads()

    def _until_it_reads(self):
        self.child.expect_exact([READING, pexpect.EOF])
        # Lines that are wiped from the screen are wiped here too.
        lines = []
        for wiped, text in re.findall(r"(?:\x1b\[(\d+)A\x1b\[J)?(.*)\n?", self.child.before.replace("\r", "")):
            lines += ["(wiped)"] * bool(wiped) + [re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", text)]
        return "\n".join(lines).strip("\n")

    def press(self, keys):
        """Gives what is printed before the next prompt."""
        self.child.send(keys)
        self.child.expect_exact(READ)
        self.echo = self.child.before
        return self._until_it_reads()

    def type(self, line):
        return self.press(f"{line}\r")

    def exit_code(self):
        return self.child.wait()


@pytest.mark.parametrize("game", ["blades-in-the-dark", "city-of-mist"])
def test_an_evening_that_uses_every_move(game, snapshot):
    movebook(f"new friday.yaml --extends {game} --example")
    first, terminal = Path("friday.yaml").read_text(), Terminal("friday.yaml")
    lines = (Path(__file__).with_name("evenings") / f"{game}.txt").read_text("utf-8").splitlines()
    screen = "\n".join([terminal.greeting, *(f"⌨ {line}\n{terminal.type(line)}".rstrip() for line in lines)])
    assert terminal.exit_code() == 0
    assert not re.search(r"(?m)error|^refused|not on offer|` must be|^That move was not", screen)
    assert screen == snapshot(name="screen")
    assert Path("friday.yaml").read_text() == snapshot(name="table")

    table = Table.open("friday.yaml")
    steps = list(table.log())
    assert {step.title for step in steps if step.kind == "move"} == set(table.ruleset.moves)
    for _ in steps:
        table.undo()
    assert Path("friday.yaml").read_text() == first


def test_keys():
    lay_table()
    terminal = Terminal("t.yaml")
    assert "Choose 1 or more" in terminal.type("ada hold brace dice 3 3")
    assert terminal.press(CTRL_C) == "Abandoned. Nothing has changed."
    assert terminal.press(CTRL_C) == "`quit` or Ctrl-D leaves."
    assert "strain 1 → 2" in terminal.press(f"{UP}\r")
    assert "strain 2 → 4" in terminal.type("tired")
    terminal.child.send("ada scav\t")
    terminal.child.expect_exact("enge")
    assert "Scavenge (Ada)" in terminal.type(" auto")
    assert terminal.press("\x1b[200~note one\nnote two\x1b[201~\r") == "Noted.\nNoted."
    terminal.press(CTRL_D)
    assert terminal.exit_code() == 0
    assert "Note: two" in Terminal("t.yaml").type("log 1")


def test_secrets_stay_off_the_screen_and_out_of_the_history():
    lay_table()
    terminal = Terminal("t.yaml")
    assert terminal.type("ada bargain cursed curse=lycanthropy dice 1 1").startswith("(wiped)\nt> ada bargain …")
    terminal.type("ada bargain dice 1 1")
    assert terminal.type("cursed").startswith("(wiped)")
    assert "lycanthropy" not in terminal.type("lycanthropy") + terminal.echo
    terminal.type("ada bargian curse=lycanthropy")
    terminal.type("quit")
    assert terminal.exit_code() == 0
    assert Path(".t.yaml.history").read_text() == "ada bargain\nada bargian\nquit\n"
    assert not [path for path in Path().iterdir() if b"lycanthropy" in path.read_bytes()]
    assert "Bargain in the Dark (Ada)" in Terminal("t.yaml").press(f"{UP * 3}\r")
