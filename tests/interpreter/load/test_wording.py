"""`show` and `bookkeeping` lines."""

from pathlib import Path

import pytest

from movebook.interpreter.load.analysis import analyse
from support.command import movebook

pytestmark = pytest.mark.usefixtures("write")

BASE = """
roles gm
periods scene
words mood: Calm, on_edge
sheet character:
  turns: number
  mood: mood
sheet status:
  turns: number
  pips: number
let used_up = 0
ask nerve: number = 0
procedure rest: clear turns
default roll basic(bonus):
  let thrown = 2d6
  total thrown + bonus
  band weak_hit 7+
lasting rule "Ready, Steady" before roll basic: add 1 to bonus
move "Go":
  choose 1:
    - [run_off] Run.
"""


def load(text, base=""):
    Path("base.rules").write_text(BASE + base, "utf-8")
    Path("mine.rules").write_text(f'extends "base.rules"\n{text}', "utf-8")
    return analyse("mine.rules")


def book_of(text, base=""):
    analysis = load(text, base)
    assert analysis.diagnostics == []
    return analysis.program.book


@pytest.mark.parametrize(
    "name", ["gm", "scene", "on_edge", "status", "pips", "used_up", "nerve", "rest", "bonus", "thrown", "run_off"]
)
def test_any_name_can_be_shown_and_the_latest_layer_wins(name):
    assert book_of(f'show {name.upper()} as "new"', f'show {name} as "old"').shown_names == {name: "new"}


def test_bookkeeping_takes_the_fields_that_there_are_by_then():
    book = book_of("sheet ship: turns: number", 'bookkeeping turns, status.pips, used_up and "ready steady"')
    assert book.bookkeeping == {"character.turns", "status.turns", "status.pips", "used_up", '"readysteady"'}


def test_only_a_later_show_brings_bookkeeping_back():
    base = 'bookkeeping turns, pips, used_up\nshow pips as "marks"'
    assert book_of('show turns as "rounds"\nshow used_up as "spent"', base).bookkeeping == {"status.pips"}


@pytest.mark.parametrize(
    ("line", "help"),
    [
        ('show week_hit as "x"', "`weak_hit`"),
        ("bookkeeping trns", "`turns`"),
        ("bookkeeping status.pip", "`pips`"),
        ("bookkeeping character.pips", "`turns`"),
        ("bookkeeping stats.pips", "`status`"),
        ('bookkeeping "Ready Stedy"', '"Ready, Steady"'),
    ],
)
def test_a_name_that_names_nothing_gets_the_nearest(line, help):
    (found,) = load(line).diagnostics
    assert (found.code, found.line) == ("unknown-name", 2)
    assert help in found.help


def test_a_house_rule_may_remove_what_another_layer_words():
    lines = 'show pips as "x"\nbookkeeping status.pips, used_up, "Ready, Steady"\n'
    Path("gone.rules").write_text(
        'extends "base.rules"\nremove sheet status\nremove let used_up\nremove rule "Ready, Steady"', "utf-8"
    )
    Path("after.rules").write_text(f'extends "base.rules"\n{lines}', "utf-8")
    assert load('extends "gone.rules", "after.rules"', lines).diagnostics == []


def test_the_book_has_every_word_and_band_as_spelled():
    assert book_of('move "Ask": ask way: one of Up, down').words == {"Calm", "on_edge", "weak_hit", "Up", "down"}


def test_show_and_diff_print_the_lines():
    lines = ['show weak_hit as "weak hit"', 'bookkeeping "Ready, Steady"', "bookkeeping status.pips"]
    book_of("\n".join(lines))
    assert all(f"  {line}\n" in movebook("show mine.rules").out for line in lines)
    changes = movebook("diff base.rules mine.rules --format json").json["changes"]
    assert [(change["how"], change["after"]) for change in changes] == [("added", line) for line in lines]


def test_a_name_that_hides_a_shipped_question_is_worded_as_the_authors_own():
    Path("worded.rules").write_text('extends "blades-in-the-dark"\nshow clock as "timer"\nbookkeeping clock', "utf-8")
    Path("mine.rules").write_text('extends "worded.rules"\nmove "M": ask clock: number', "utf-8")
    book = analyse("mine.rules").program.book
    assert (book.shown("clock"), "clock" in book.bookkeeping) == ("clock", False)
