"""The real command, with its input and output redirected, closed or failing."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from movebook import Table
from movebook.cli.terminal import output as terminal
from support.command import movebook
from support.tables import lay_table

pytestmark = pytest.mark.usefixtures("write")
WORDS = "Żółć → 龍"


def run(*arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    if "input" not in streams:
        streams["stdin"] = subprocess.DEVNULL
    return subprocess.run([sys.executable, "-m", "movebook.cli", *arguments], **streams)


def titles():
    return [step.title for step in Table.open("t.yaml").log()]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.fixture
def full_disk():
    if not Path("/dev/full").is_char_device() or sys.platform == "win32":
        pytest.skip("needs /dev/full")
    with open("/dev/full", "wb") as full:
        yield full


def test_redirected_input_and_output_are_utf8():
    lay_table()
    ran = run("play", "t.yaml", input=f"note {WORDS}\r\nlog\r\n".encode())
    assert titles() == [WORDS]
    assert f"Note: {WORDS}" in ran.stdout.decode().splitlines()
    assert WORDS in run("lint", WORDS).stderr.decode()


def test_json_reads_rightly_in_the_encoding_that_a_program_assumes(write):
    ran = run("run", write(f'move "M":\n  > {WORDS}'), "m", "--format", "json", text=True)
    assert json.loads(ran.stdout)["text"] == [WORDS]


def test_the_null_device_is_not_a_terminal(write):
    ran = run("run", write('move "M":\n  ask edge: number\n  > {edge}'), "m", "--format", "json")
    assert (ran.returncode, json.loads(ran.stdout)["needs"]["name"]) == (3, "edge")


def test_a_note_is_saved_as_it_was_typed():
    lay_table()
    words = ["~", "$PATH", "%PATH%", "*", "t.yam?"]
    assert run("note", "t.yaml", *words).returncode == 0
    assert titles() == [" ".join(words)]


@pytest.mark.parametrize("output", ["closed_pipe", "full_disk"])
@pytest.mark.parametrize(
    "line",
    [
        "set t.yaml Ada strain=0",
        "run t.yaml rest --as Ada --format json",
        "note t.yaml hello",
        "new b.yaml --extends keep.rules",
        "fmt a.rules",
        "handout a.rules -o a.md",
    ],
)
def test_a_command_that_saves_and_cannot_print_says_that_it_saved(line, output, write, request):
    lay_table()
    write('MOVE "M":\n     > Hello.')
    ran = run(*line.split(), stdout=request.getfixturevalue(output))
    assert ran.returncode == 1
    error, saved = ran.stderr.decode().splitlines()
    assert error.startswith("error: The output could not be written") and "has been saved" in saved


def test_it_does_not_exit_2_even_if_it_cannot_say_so(closed_pipe):
    lay_table()
    assert run("note", "t.yaml", "hello", stdout=closed_pipe, stderr=closed_pipe).returncode == 1
    assert titles() == ["hello"]


def test_with_nothing_saved_a_closed_pipe_is_passed_over(closed_pipe):
    ran = run("list", stdout=closed_pipe)
    assert (ran.returncode, ran.stderr) == (1, b"")


def test_with_nothing_saved_a_full_disk_exits_2(full_disk):
    ran = run("list", stdout=full_disk)
    assert (ran.returncode, ran.stderr) == (2, b"error: The output could not be written: No space left on device.\n")


def test_control_c_after_a_save_does_not_claim_that_nothing_changed(monkeypatch):
    lay_table()

    def interrupt_the_result(text=None, file=None, real=click.echo, **options):
        if file is sys.stdout:
            raise KeyboardInterrupt
        real(text, file, **options)

    monkeypatch.setattr(click, "echo", interrupt_the_result)
    ran = movebook("note t.yaml hello")
    assert (ran.code, titles()) == (1, ["hello"])
    assert "has been saved" in ran.err and "Nothing has changed" not in ran.err


def test_a_closed_stream_is_left_out(monkeypatch):
    monkeypatch.setattr(sys, "stdout", output := io.StringIO())
    monkeypatch.setattr(sys, "stderr", None)
    terminal.show([terminal.Line("warning")], to_errors=True)
    terminal.show([terminal.Line("result")])
    assert output.getvalue() == "result\n"
