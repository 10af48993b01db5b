"""An author who does what a finding says gets rules that play as they were meant to."""

import re
import textwrap
from pathlib import Path

import pytest

from movebook import lint
from movebook.interpreter.load.program import load_program
from movebook.interpreter.run.examples import run_example

GAME = """
sheet character:
  coin: number = 4
  nerve: number = 1
  armed: yes/no
  gear: many text
  bonds: many bond

sheet bond:
  value: number

default roll basic(bonus):
  total 2d6 + bonus
  band miss 6-
  band hit 7+
  band weak_hit 7-9
  band strong_hit 10+
"""
OPTIONS = "\n  - [pay] You are paid.\n    add 1 to coin\n  - [rest] You rest."


@pytest.fixture
def author(write):
    class Author:
        def start(self, move, top=""):
            self.text = f'{GAME}\n{top}\nmove "A":\n{textwrap.indent(move, "  ")}\n'
            return self

        def errors(self):
            return [found for found in lint(write(self.text)) if found.severity == "error"]

        def quoted(self):
            """What the one finding's advice puts in backticks."""
            (found,) = self.errors()
            return re.findall("`(.*?)`", found.help)

        def rewrite_lines(self):
            """Follows each "Write ... instead" of one run."""
            errors, lines = self.errors(), self.text.lstrip("\n").split("\n")
            assert errors
            for found in errors:
                indent = re.match(" *", lines[found.line - 1])[0]
                lines[found.line - 1] = indent + re.match("Write `(.*)` instead", found.help)[1]
            self.text = "\n".join(lines)
            return self

        def replace(self, old, new):
            assert old in self.text
            self.text = self.text.replace(old, new)

        def plays(self, *steps):
            steps = steps if any(step.startswith("play") for step in steps) else ('play "A"', *steps)
            path = write(self.text + '\nexample "E":\n' + "".join(f"  {step}\n" for step in steps))
            program = load_program(str(Path(path).resolve()))
            assert run_example(program, program.examples[0]).failure is None

    return Author()


def dice(total):
    return f"dice {total // 2}, {total - total // 2}"


@pytest.mark.parametrize(
    ("heading", "low", "high"),
    [
        *((heading, 10, 12) for heading in ("**On a 10+**,", "**On a 10+:**", "✴On a 10+,", "• On a 10+", "10+")),
        *((heading, 10, 12) for heading in ("Strong hit:", "If you roll a 10+,", "on > 9:", "On a 10+ (strong hit),")),
        *((heading, 7, 9) for heading in ("✴ On a 7–9,", "*On a weak hit*,", "7-9 -", "With a 7, 8 or 9,")),
        *((heading, 2, 6) for heading in ("On a 6 or less,", "__On a miss__,", "If you miss,", "on under 7:")),
        ("On a hit (7+),", 7, 12),
        ("On a 6/7,", 6, 7),
        ("On a miss or a 7,", 2, 7),
    ],
)
def test_a_books_heading_shows_its_text_on_those_totals_alone(author, heading, low, high):
    author.start(f"roll + 0\n{heading} You do it.").rewrite_lines()
    for total in {low - 1, low, high, high + 1} & set(range(2, 13)):
        author.plays(dice(total), f'expect {"" if low <= total <= high else "not "}said("You do it")')


def test_a_pasted_move_is_put_right_in_one_run(author):
    move = (
        f"roll+nerve.\n**On a 10+**, gain 2 coin.\n**On a 7–9**, pick one:{OPTIONS}\nOn a 6 or less, you lose 1 coin."
    )
    author.start(move).rewrite_lines()
    author.plays(dice(9), "expect coin is 6")
    author.plays(dice(6), "pick pay", "expect coin is 5")
    author.plays(dice(5), "expect coin is 3")


@pytest.mark.parametrize(
    ("line", "faces", "coin"),
    [
        ("coin *= nerve + 1", "", 8),
        ("coin /= nerve + 1", "", 2),
        ("set coin to coin * 0.75", "", 3),
        ("set coin to coin * 2.5", "", 10),
        ("set coin to coin * 50%", "", 2),
        ("set coin to coin // 2", "", 2),
        ("You take 2 coin.", "", 6),
        ("Add 1 to your coin.", "", 5),
        ("Add 1 to coin if armed.", "", 4),
        ("if not 1 < coin < 3: add 1 to coin", "", 5),
        ("if coin is no more than 4: add 1 to coin", "", 5),
        ("if coin is not less than 5: add 1 to coin", "", 4),
        ("if coin is between 1 and 4: add 1 to coin", "", 5),
        ("if coin is 3-: add 1 to coin", "", 4),
        ('if gear has no "rope": add 1 to coin', "", 5),
        ("set coin to 3d6kh2", "1, 5, 3", 8),
        ("set coin to 3d6kl2", "1, 5, 3", 4),
        ("set coin to 4d6dl1", "1, 5, 3, 2", 10),
        ("set coin to 4d6dh1", "1, 5, 3, 2", 6),
        ("set coin to 4d6 drop lowest", "1, 5, 3, 2", 10),
        ("set coin to 3d6 keep the 2 lowest", "1, 5, 3", 4),
        ("set coin to 2d6x10", "1, 5", 60),
        ("set coin to d%", "57", 57),
    ],
)
def test_a_corrected_line_does_what_was_written(author, line, faces, coin):
    author.start(line).rewrite_lines().plays(*[f"dice {faces}"][: bool(faces)], f"expect coin is {coin}")


def test_paying_is_refused_to_those_who_cannot(author):
    author.start("pay 5 coin").rewrite_lines().plays("expect refused")


def test_a_rule_for_zero_runs_on_the_way_down(author):
    author.start("subtract 4 from coin", 'rule "Broke" when coin is 0: set armed to yes').rewrite_lines()
    author.plays("expect armed")


def test_a_percentile_range_takes_in_a_hundred(author):
    author.start("roll d100\non 96-00: add 1 to coin")
    author.replace("96-00", author.quoted()[-1])
    for face, coin in ((95, 4), (96, 5), (100, 5)):
        author.plays(f"dice {face}", f"expect coin is {coin}")


@pytest.mark.parametrize(("written", "faces", "coin"), [("1d8!", "8, 8, 3", 19), ("4dF", "-1, 0, 1, 1", 1)])
def test_dice_that_need_declaring(author, written, faces, coin):
    declaration, throw = author.start(f"set coin to {written}").quoted()
    author.start(f"set coin to {throw}", declaration).plays(f"dice {faces}", f"expect coin is {coin}")


@pytest.mark.parametrize(("asked", "answer"), [("character", "Moth"), ("text", '"Moth"')])
def test_an_entry_is_reached_by_the_name_that_a_value_holds(author, asked, answer):
    author.start(f"ask other: {asked}\nset coin to bonds.other")
    author.replace("bonds.other", author.quoted()[-1])
    author.plays(
        "given bonds.Moth.value = 2, bonds.Vex.value = 3", f'play "A" with other = {answer}', "expect coin is 2"
    )


def test_picks_are_counted(author):
    author.start(f"choose up to 2:{OPTIONS}\nset nerve to 3 * count(picked)")
    author.replace("count(picked)", author.quoted()[-1])
    author.plays("pick pay, rest", "expect nerve is 6")
    author.plays("pick rest", "expect nerve is 3")


def test_a_count_of_dice_gets_no_more_dice(author):
    results = "\non 2+: add 1 to coin"
    author.start(f"let t = 3d6\nroll count(t where it > 4){results}")
    heading, _, total, roll = author.quoted()[-4:]
    author.start(roll + results, f"{heading}\n  let t = 3d6\n  {total}")
    author.plays("dice 5, 6, 1", "expect coin is 5")
    author.plays("dice 5, 4, 1", "expect coin is 4")


def test_rolling_under_a_number(author):
    roll, test = author.start("roll d20 < coin").quoted()
    author.start(f"{roll}\n{test} set armed to yes")
    author.plays("dice 3", "expect armed")
    author.plays("dice 4", "expect not armed")


def test_the_better_of_two_bonuses(author):
    best = author.start("roll +nerve or +coin").quoted()[0]
    author.start(f"roll + {best}").plays("dice 1, 1", "expect total is 6")


def test_one_or_two_picks(author):
    ask, name = author.start(f"choose 1-2:{OPTIONS}").quoted()
    author.start(f"{ask}\nchoose {name}:{OPTIONS}")
    author.plays('play "A" with how_many = 2', "pick pay, rest", "expect coin is 5")
