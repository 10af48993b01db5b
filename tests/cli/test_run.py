"""`run`, `list`, `show` and `test`, from the outside."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pexpect
import pytest

from support.command import movebook

HOUSE = """
    ruleset "Ours"
    extends "night.rules"
    amend move "Hold the Door":
      add option after hurt:
        - [ajar] It stands ajar.
    rule "Braced" before roll basic in "Hold the Door": add 2 to bonus
"""


@pytest.fixture(autouse=True)
def _night(write):
    shutil.copy(Path(__file__).parent.parent / "interpreter" / "night.rules", ".")
    write(HOUSE, "ours.rules")


@pytest.mark.parametrize(
    "line",
    [
        "run ours.rules door foe=Brute --dice 2,3 --pick hurt,tired --auto",
        "run night.rules door foe=Brute --set strain=5 --dice 6,6 --explain",
        "run night.rules breath curse=salt depth=2 --dice 5,5 --pick drown,pay",
        "list night.rules",
        "show ours.rules door",
        "show ours.rules",
        "show ours.rules second-wind",
    ],
)
def test_output(line, snapshot):
    ran = movebook(line)
    assert (ran.code, ran.err) == (0, "")
    assert ran.out == snapshot


def test_plain_dice_take_one_line(write):
    write('move "M":\n  ask skill: number\n  roll 2d6 + skill - 1\n  on 2+: stop')
    assert movebook("run a.rules m skill=2 --dice 3,4").out.endswith("  2d6, skill +2, −1: 3 4 → 8 (2+)\n")


def test_a_list_tells_its_payments_once(write):
    write('sheet hero:\n  gold: number 0.. = 5\nmove "M":\n  spend gold:\n    - [ale, repeat together] Ale.')
    assert movebook("run a.rules m --pick ale,ale").out == "M\n"
    assert movebook("run a.rules m --pick ale,ale,ale,none").out == "M\n  gold 5 → 2\n  You pick 3 times: Ale.\n"


def test_with_no_terminal_it_says_how_to_go_on():
    paused = movebook("run night.rules door foe=Brute --dice 3,4")
    assert paused.code == 3
    assert "3 4 → 8, weak" in paused.out
    assert "GM: Choose 1 or more.\n  1. It splinters.  [splinter]" in paused.err
    done = movebook(f"run night.rules door --pick 3,none --resume {paused.err.split()[-1]} --format json")
    assert (done.code, done.json["rolls"][0]["dice"], done.json["picks"]) == (0, [3, 4], ["tired"])


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("rnu night.rules door", "Did you mean `run`?"),
        ("run night.rules", "MOVE"),
        ("run nihgt.rules door", 'Did you mean "night.rules"?'),
        ("run night.rules door foe", "NAME=VALUE"),
        ("run night.rules door --dice three", "face of a die"),
        ("run night.rules door --seed x", "--seed"),
    ],
)
def test_bad_calls_exit_2(line, says):
    ran = movebook(line)
    assert (ran.code, ran.out) == (2, "")
    assert says in ran.err


def test_text_never_acts_on_the_terminal():
    for flags in ([], ["--format", "json"]):
        ran = movebook(["run", "night.rules", "door", "foe=a\x1b[2J\x9b\u202e[red]b", "--dice", "6,6", *flags])
        assert "[red]b gives up" in ran.out
        assert not {"\x1b", "\x9b", "\u202e"} & set(ran.text)


def test_a_fault_of_our_own_is_no_traceback(monkeypatch):
    monkeypatch.delenv("MOVEBOOK_DEBUG")
    monkeypatch.setattr("movebook.Ruleset.run", lambda *_, **__: 1 / 0)
    ran = movebook("run night.rules door")
    assert (ran.code, "Traceback" in ran.text, "ZeroDivisionError" in ran.err) == (2, False, True)


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        ("dice 6, 6\n  expect Brute.strain is 2", "Here, Brute.strain is 1."),
        ("dice 6, 6\n  expect miss", "the roll is 13, strong"),
        ("dice 6", "needs 1 more d6"),
        ("dice 6, 6, 6", "3 were given"),
        ("dice 6, 6\n  pick hurt", "No list took `hurt`"),
    ],
)
def test_a_failed_example_says_why(write, steps, says):
    write(f'extends "night.rules"\nexample "Try":\n  play "Hold the Door" with foe = Brute\n  {steps}')
    ran = movebook("test a.rules")
    assert ran.code == 1
    assert says in ran.out
    assert "0 passed, 1 failed" in ran.out


def test_coverage_lists_only_the_rulesets_own_gaps(write):
    own = 'move "Knock":\n  roll + 0\n  on weak: > Hm.\n  on strong: > Ah.\n'
    write(f'extends "ours.rules"\n{own}move "Idle":\n  stop\nexample "E":\n  play "Knock"\n  dice 6, 6')
    ran = movebook("test a.rules --coverage")
    assert ran.code == 1
    assert [line.split("reaches ")[1] for line in ran.out.splitlines()[1:]] == [
        '`miss` in "Knock".',
        '`weak` in "Knock".',
        "`on weak`.",
        'the move "Idle".',
    ]
    assert "the option `ajar`" in movebook("test ours.rules --coverage").out


def at_a_terminal(line, replies, columns=80, **environment):
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals for pexpect")
    child = pexpect.spawn(
        sys.executable,
        ["-m", "movebook.cli", *line.split()],
        encoding="utf-8",
        dimensions=(40, columns),
        env={**os.environ, "TERM": "xterm", "NO_COLOR": "1", **environment},
        # A job in the background ignores Ctrl-C, and so would the programs that it starts.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    screen = ""
    for reply in replies:
        child.expect_exact("> ")
        screen += child.before + child.after
        child.sendintr() if reply is None else child.sendline(reply)
    screen += child.read()
    child.close()
    return child.exitstatus, screen.replace("\r\n", "\n")


def test_a_terminal_asks_for_what_is_missing(snapshot):
    code, screen = at_a_terminal("run night.rules door --dice 3", ["", "Brute", "9", "4", "7", "2 tired", ""])
    assert code == 0
    assert screen == snapshot


def test_a_menu_takes_the_words_of_its_options():
    code, screen = at_a_terminal("run night.rules door foe=B --dice 3,4", ["splinters and 3"])
    assert (code, screen.count("GM picks"), "strain 0 → 2" in screen) == (0, 2, True)


def test_a_secret_is_taken_without_echo():
    code, screen = at_a_terminal("run night.rules breath --dice 1,1", ["1", "barnacles", "3"])
    assert (code, "The GM moves." in screen, "barnacles" in screen) == (0, True, False)


def test_control_c_changes_nothing():
    code, screen = at_a_terminal("run night.rules door", [None])
    assert (code, screen.splitlines()[-1]) == (2, "Stopped. Nothing has changed.")


def test_a_narrow_terminal_wraps_and_colour_is_optional():
    line = "run night.rules door foe=The-Thing-from-the-Lake --dice 6,6"
    _, plain = at_a_terminal(line, [], columns=30)
    assert "\x1b" not in plain
    assert max(map(len, plain.splitlines())) <= 30
    assert "\x1b[" in at_a_terminal(line, [], NO_COLOR="")[1]


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("--dice 3 5", "`--dice 3,5`"),
        ("--dice 3, 5", "`--dice 3,5`"),
        ("--pick hurt tired --dice 3,5", "`--pick hurt,tired`"),
        ("--pick 1 2 --dice 3,5", "`--pick 1,2`"),
        ("--dice 3 5 --pick hurt tired", "`--dice 3,5 --pick hurt,tired`"),
        ("--dice 3,5 edge = 1", "NAME=VALUE"),
        ("Brute", "NAME=VALUE"),
    ],
)
def test_a_flag_typed_with_spaces_is_shown_with_commas(typed, says):
    ran = movebook(f"run night.rules door {typed}")
    assert ran.code == 2 and says in ran.err


def test_set_takes_the_before_a_kind_of_sheet(write):
    write('sheet character:\n  a: number\nsheet crew:\n  fame: number\nmove "Boast": add 1 to the crew.fame')
    plain, worded = (movebook(["run", "a.rules", "boast", "--set", f"{name}.fame=11"]) for name in ("crew", "the crew"))
    assert worded == plain and "11 → 12" in plain.out
    odds = movebook(["odds", "a.rules", "boast", "--set", "the crew.fame=11", "--show", "the crew.fame"])
    assert odds.code == 0 and "12" in odds.out
