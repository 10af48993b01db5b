"""Odds leave out what is not shown and never read. Whatever they leave out, they must equal real play."""

import random
import re
from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from icepool import d6

from movebook import MovebookError, Needs, load
from movebook.interpreter.odds.calculate import calculate
from movebook.interpreter.service.ruleset import program_of
from support.brute_force import brute_force, outcomes_of

RULES = """
sheet character:
  a: number
  b: number
  c: number 0..3
  cap: number = 2
  tied: number 0..cap
  watched: number 0..2
  let twice_b = 2 * b
words stat: a, b
default roll basic(bonus):
  let thrown = 1d4
  total thrown + bonus
  band miss 2-
  band hit 3+
  band strong 5+
roll pool(size):
  if size is 1: > Only one.
  let faces = (size)d3
  total highest(faces)
  band miss 1-2
  band hit 3
  band strong 3 if count(faces where it is 3) >= 2
roll marked():
  let faces = 2d2
  total faces
  band miss 3-
  band hit 4+
  flag alike if highest(faces) is lowest(faces)
procedure stat_roll():
  return 1d2 + 1
lasting rule "Boost" before procedure brace: set c to 1d2 - 1
procedure brace():
  add 1 to b
rule "Full" whenever watched reaches 2: add 1 to a
table "Rows":
  1-2: One
  3: Two
    add 1d2 to b
  4: Three
    add 1 to a
  5-6: Four
"""
RULES_AFTER = [
    "",
    'rule "R" after roll basic in "Go" if miss: add thrown to b',
    'rule "R" after roll basic in "Go" if c is 1: add 1 to total',
    'rule "R" after roll basic in "Go" if miss: reroll thrown where it is 1',
    'rule "R" after roll pool in "Go" if miss: raise outcome',
    'rule "R" after move "Go": set b to b + c',
]
ROLLS = ["roll + 1", "roll + c", "roll pool(2)", "roll pool(1)", "roll marked()"]
READS = [
    "on miss: add 1 to a", "on hit: add 1d2 to b", "on 2-3: add 1 to c", "on 4+: set b to 2", "add total to a",
    "add total to b", "raise outcome\n  on 3+: add 1 to a", "add highest(dice) to a", "if outcome > miss: add 1 to c",
    "on miss: roll again", "let first_try = outcome\n  let other = roll basic(2)\n  keep max(first_try, other)",
    "let other = roll basic(0)\n  if other > outcome: add 1 to a",
]  # fmt: skip
LINES = [
    "set a to 1d2", "set b to 1d3", "add 1d2 to c", "add b to a", "set b to a + c", "set a to twice_b",
    "subtract 1d2 from cap", "add 2 to tied", "add tied to a", "add 1d2 to watched", "if b > 1: add 1 to a",
    "set b to stat_roll()", "clear b", "refuse if c > 2: > No.", "for each which in [1, 2]: add which to b",
    'give "Boost" for 1 use\n  do brace()\n  add 1 to c\n  do brace()', 'roll on "Rows"',
    "let x = 1d2 + 1\n  let y = stat_roll()\n  let z = 1d2 * 2\n  let both = x + y\n  set b to both\n  add z to a",
    "roll 1d5\n  on 1-2: add 1 to a\n  on 3: add 1 to b\n  on 4: roll again\n  on 5+: add total to c",
    "roll 1d4\n  on 2+: add 1 to a\n  on 4: add 1 to c",
]  # fmt: skip


def random_move(generator):
    lines = generator.sample(LINES, 3)
    if generator.random() < 0.7:
        lines[generator.randrange(3)] = "\n  ".join([generator.choice(ROLLS), *generator.sample(READS, 1)])
    return f'{RULES}{generator.choice(RULES_AFTER)}\nmove "Go":\n' + "".join(f"  {line}\n" for line in lines)


@pytest.mark.parametrize("seed", range(1, 31))
def test_each_field_shown_alone_equals_real_play(write, seed):
    rules, fields = load(write(random_move(random.Random(seed)))), ["a", "b", "c", "tied"]
    outcomes, chances = brute_force(rules, "go", show=fields)
    assert outcomes_of(rules.odds("go").rows[0]) == outcomes
    for field in fields:
        [row] = rules.odds("go", show=[field]).rows
        assert (outcomes_of(row), row.fields[field]) == (outcomes, chances[field])


def within(allowance, rules, move, **options):
    """The row, if it takes no more than this much work."""
    return calculate(program_of(rules), None, move, allowance=allowance, **options).rows[0]


STATS = ["str", "dex", "con", "int", "wis", "cha"]
SHEET = "sheet character:\n  hp: number\n" + "".join(f"  {stat}: number 3..18 = 10\n" for stat in STATS)
SHEET += f"words stat: {', '.join(STATS)}\nprocedure best_three():\n  return sum(highest(4d6, 3))\n"


@pytest.mark.parametrize(
    "lines",
    [
        [f"set {stat} to 4d6kh3" for stat in STATS],
        [f"set {stat} to best_three()" for stat in STATS],
        [*(f"set {stat} to 4d6dl1" for stat in STATS), f"set hp to {' + '.join(STATS)}", "> You have {hp}."],
        [*(f"let my_{s} = best_three()" for s in STATS), *(f"set {s} to my_{s}" for s in STATS)],
        ["ask which: many stat = [str, dex, con, int, wis, cha]", "for each one in which: set one of you to 4d6kh3"],
    ],
)
def test_one_stat_of_six(write, lines):
    rules = load(write(SHEET + 'move "Go":\n' + "".join(f"  {line}\n" for line in lines)))
    expected = d6.highest(4, 3)
    assert within(200_000, rules, "go", show=["con"]).fields["con"] == {n: expected.probability(n) for n in expected}


def test_a_chain_does_not_follow_a_field_that_is_only_written(write):
    rules = load(
        write('sheet character:\n  a: number 0..2\n  b: number\nmove "Go":\n  add 1d100 to b\n  add 1d2 to a\n')
    )
    assert within(20_000, rules, "go", show=["a"], repeat=200).fields["a"] == {2: 1}


@pytest.mark.parametrize("line", ["set a to 6 / (1d6 - 6)", "set a to maybe + 1d6", "set a to (1d3 - 1)d(1d2 - 1)"])
def test_a_fault_in_what_is_not_shown_is_still_reported(write, line):
    rules = load(write(f'sheet character:\n  a: number\n  maybe: number = none\nmove "Go": {line}\n'))
    with pytest.raises(MovebookError) as raised:
        rules.odds("go")
    assert raised.value.code == "no-value"


@pytest.mark.parametrize(("rows", "width", "under"), [(1000, 1, ""), (500, 2, "    add 1d4 to a\n")])
def test_a_long_table_takes_work_in_step_with_its_rows(write, rows, width, under):
    text = "".join(f"  {n * width + 1}-{(n + 1) * width}: Row {n}\n{under}" for n in range(rows))
    rules = load(write(f'sheet character:\n  a: number\ntable "Long":\n  roll 1d1000\n{text}'))
    row = within(300_000, rules, "long", show=["a"])
    assert row.outcomes == {f"Row {n}": Fraction(1, rows) for n in range(rows)}
    assert row.means["a"] == (icepool.d4.mean() if under else 0)


def test_the_rows_of_a_table_may_cut_across_the_bands_of_its_roll(write):
    rules = load(write(RULES + 'table "Across":\n  roll basic(0)\n  1: One\n  2-3: Two\n  4: Three\n'))
    for result_only in (False, True):
        chances = within(5_000, rules, "across", result_only=result_only).outcomes
        assert chances == {"One": Fraction(1, 4), "Two": Fraction(1, 2), "Three": Fraction(1, 4)}


def test_a_rule_that_reads_dice_costs_nothing_unless_it_runs(write):
    rules = load(
        write("""
            sheet character:
              a: number
            roll pool(size):
              total highest((size)d6)
              band miss 1-3
              band hit 4-6
            move "Go": roll pool(30)
            ability "Sixes":
              rule after move "Go": set a to count(dice where it is 6)
        """)
    )
    assert within(2_000, rules, "go", show=["a"]).outcomes["miss"] == Fraction(1, 2**30)


AGAIN = """
sheet character:
  a: number
move "Go":
  roll 1d10
  on 1-7:
    add 1d6 to a
  on 8:
    {line}
  on 9-10:
    play "Go"
    play "Go"
"""


def test_a_move_that_plays_itself_is_not_followed_once_its_result_is_known(write):
    row = within(5_000, load(write(AGAIN.format(line="add a to a"))), "go")
    assert (row.outcomes, row.unresolved) == ({"1-7": Fraction(7, 10), "8": Fraction(1, 10), "9-10": Fraction(1, 5)}, 0)


def test_it_is_followed_if_it_may_refuse(write):
    [row] = load(write(AGAIN.format(line="refuse if yes: > No.").replace("1d6", "0"))).odds("go").rows
    assert row.refused > Fraction(1, 10) + Fraction(1, 5) * Fraction(1, 10)


def test_a_question_after_its_result_is_still_asked(write):
    assert isinstance(load(write(AGAIN.format(line="ask why: text"))).odds("go"), Needs)


def test_every_way_to_refuse_is_known():
    """A new one must be added to `_may_refuse` in odds/settled.py, and then here."""
    run = Path(__file__).parents[3] / "interpreter" / "run"
    found = {path.stem: len(re.findall(r'fault\(\s*"refused"', path.read_text("utf-8"))) for path in run.glob("*.py")}
    known = {"abilities": 3, "allowances": 1, "assignments": 1, "creation": 1, "sheets": 1, "statements": 1}
    assert {name: count for name, count in found.items() if count} == known


WORDS = "\n  on miss: > No.\n  on hit: > Yes.\n  > That is all."


@pytest.mark.parametrize("roll", ROLLS)
@pytest.mark.parametrize(
    ("above", "opening", "ending"),
    [
        ("", "set c to 1d3", WORDS),
        ("", "refuse if 1d3 is 1: > No.", ""),
        ("", "if 1d2 is 1: roll marked()", WORDS),
        ("", "set c to 1d2\n  add 1d2 to b\n  add 1d2 to c", WORDS),
        ("", 'if 1d2 is 1 and c is 0:\n    add 1 to c\n    play "Go"', WORDS),
        ("", "> Ready.", "\n  on miss: refuse if 1d2 is 1: > No."),
        ('rule "R" before roll basic: add 1d2 to bonus', "> Ready.", WORDS),
        ('rule "R" after roll basic if miss: raise outcome', "> Ready.", WORDS),
        ('rule "R" after move "Go": refuse if miss: > No.', "> Ready.", WORDS),
    ],
)
def test_a_move_that_ends_with_its_roll_equals_real_play(write, above, opening, roll, ending):
    rules = load(write(f'{RULES}{above}\nmove "Go":\n  {opening}\n  {roll}{ending}\n'))
    assert outcomes_of(rules.odds("go").rows[0]) == brute_force(rules, "go")[0]


def test_words_after_a_roll_are_not_played_for_each_result(write):
    words = "  on 1+: > More.\n" * 40
    rules = load(write(f'roll wide():\n  total 1d100\n  band any 1+\nmove "Go":\n  roll wide()\n{words}'))
    row = within(6_000, rules, "go", show=["total"])
    assert row.fields["total"] == dict.fromkeys(range(1, 101), Fraction(1, 100))
