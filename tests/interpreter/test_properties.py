"""Properties of generated rules: the lints and the evaluator must agree."""

import itertools
import re
import textwrap

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from movebook import MovebookError, Result, lint, load

pytestmark = pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))

GAME = """\
sheet character:
  nerve: number -1..3
  armed: yes/no
  stance: one of calm, rattled
  knacks: many text
let price = 2
default roll basic(bonus):
  total 2d6 + bonus
  band miss 6-
  band hit 7+
  band weak_hit 7-9
  band strong_hit 10+
  on miss: > Trouble.
procedure doubled(n):
  return n * 2
rule "Steel" whenever nerve reaches 3:
  set stance to calm
move "Other":
  roll + 1
"""


class Writer:
    """Writes a move at random. With `slips`, it now and then uses a value of the wrong kind, or a name out of view."""

    def __init__(self, chance, slips):
        self.chance, self.slips = chance, slips
        self.serial = itertools.count()
        self.declared = []

    def value(self, kind, names, depth=2):
        pick = self.chance.choice
        if self.slips and self.chance.random() < 0.04:
            kind = pick(["number", "truth", "text"])
        if self.slips and self.declared and kind == "number" and self.chance.random() < 0.3:
            return pick(self.declared)
        plain = {
            "number": ["1", "3", "nerve", "price", "total", "d4", "count(knacks)", "highest(2d6)", *names, *names],
            "truth": ["armed", "hit", "miss", "strong_hit", "weak_hit", "stance is calm", "total > 8"],
            "text": ['"sly"', "name"],
        }
        built = {
            "number": ["({n} + {n})", "({n} - {n})", "max({n}, {n})", "doubled({n})", "({n} if {t} else {n})"],
            "truth": ["({t} and {t})", "({t} or {t})", "(not {t})", "{n} > {n}", "{x} in knacks"],
            "text": ["({x} + {x})"],
        }
        return self.filled(pick(built[kind]), names, depth - 1) if depth and pick([0, 1]) else pick(plain[kind])

    def filled(self, form, names, depth=2):
        kinds = {"n": "number", "t": "truth", "x": "text"}
        return re.sub(r"\{([ntx])\}", lambda match: self.value(kinds[match[1]], names, depth), form)

    def block(self, names, depth):
        names = list(names)
        lines = [self.statement(names, depth) for _ in range(self.chance.randint(1, 3))]
        return textwrap.indent("\n".join(lines), "  ")

    def statement(self, names, depth):
        plain = ["let", "let", "> It is {{n}}.", "add {n} to nerve", "set armed to {t}", "add {x} to knacks"]
        plain += ["raise stance", 'play "Other"', "if {t}: stop"]
        blocks = ["if {t}:\n@", "if {t}:\n@\nelse:\n@", "on hit:\n@", "on 10+:\n@", "for each die# in 2d4:\n@"]
        blocks += ["choose 1:\n  - One.\n@@\n  - [if {t}] Two.\n@@"]
        form = self.chance.choice(plain + blocks * bool(depth)).replace("#", str(next(self.serial)))
        if form == "let":
            name = f"n{next(self.serial)}"
            line = self.filled(f"let {name} = {{n}}", names)
            names.append(name)
            self.declared.append(name)
            return line

        def inner(mark):
            return textwrap.indent(self.block(names, depth - 1), "  " * (len(mark[0]) - 1))

        return re.sub("@+", inner, self.filled(form, names))

    def rules(self):
        return f'{GAME}move "A":\n  roll + nerve\n{self.block([], 2)}\n{self.block([], 2)}\n'


def plays(rules):
    ruleset = load(rules)
    for seed in range(8):
        yield ruleset.run("A", seed=seed, auto=True, sheet={"armed": seed % 2 == 0, "nerve": seed % 5 - 1})


@settings(SEEDED, max_examples=40)
@given(st.randoms(use_true_random=True))
def test_valid_rules_lint_without_errors_and_run(write, chance):
    rules = write(Writer(chance, slips=False).rules())
    assert [found for found in lint(rules) if found.severity == "error" or found.code == "maybe-no-value"] == []
    assert all(isinstance(result, Result) for result in plays(rules))


@settings(SEEDED, max_examples=80)
@given(st.randoms(use_true_random=True))
def test_rules_that_load_raise_no_name_or_type_error(write, chance):
    rules = write(Writer(chance, slips=True).rules())
    findings = lint(rules)
    if any(found.severity == "error" for found in findings):
        return
    try:
        assert all(isinstance(result, Result) for result in plays(rules))
    except MovebookError as error:
        # Only a name that was given its value in a block that did not run can be missing.
        assert error.code == "no-value" and "has no value yet" in str(error)


@settings(SEEDED, max_examples=60)
@given(*[st.sampled_from(["hit", "miss", "weak_hit", "strong_hit", "2-4", "12+", "miss, strong_hit"])] * 3)
def test_a_name_is_doubted_just_when_some_roll_finds_it_missing(write, first, second, reading):
    move = f'move "A":\n  roll + 0\n  on {first}: let n = 1\n  on {second}: let n = 2\n  on {reading}: > {{n}}'
    rules = write(GAME + move)
    ruleset, missing = load(rules), False
    for total in range(2, 13):
        try:
            ruleset.run("A", dice=[total // 2, total - total // 2])
        except MovebookError:
            missing = True
    assert missing == any(found.code == "maybe-no-value" for found in lint(rules))


@st.composite
def dice(draw):
    """A small throw, as text and as every number that it can come to."""
    count, sides = draw(st.integers(1, 3)), draw(st.integers(2, 6))
    form, read = draw(
        st.sampled_from(
            [
                ("{}", sum),
                ("highest({})", max),
                ("lowest({})", min),
                ("highest({}, 2)", lambda faces: sum(sorted(faces)[-2:])),
                ("count({} where it > 2)", lambda faces: sum(face > 2 for face in faces)),
                ("sum({} where it is not 2)", lambda faces: sum(face for face in faces if face != 2)),
                ("{} * 3", lambda faces: sum(faces) * 3),
                ("{} / 2", lambda faces: sum(faces) // 2),
            ]
        )
    )
    return form.format(f"{count}d{sides}"), set(map(read, itertools.product(range(1, sides + 1), repeat=count)))


ENDS = range(-60, 121)
RANGES = st.one_of(
    st.tuples(st.integers(0, 14), st.integers(0, 5)).map(lambda r: (f"{r[0]}-{sum(r)}", set(range(r[0], sum(r) + 1)))),
    st.integers(0, 14).map(lambda low: (f"{low}+", {end for end in ENDS if end >= low})),
    st.integers(0, 14).map(lambda high: (f"{high}-", {end for end in ENDS if end <= high})),
)


def totals_named(message):
    named = set()
    for part in re.split(", | or ", message.partition("total of ")[2].removesuffix(".")):
        ends = re.fullmatch(r"(-?\d+)(?:(?:-| to )(-?\d+))?", part)
        named |= set(range(int(ends[1]), int(ends[2] or ends[1]) + 1)) if ends else {part}
    return named


@settings(SEEDED, max_examples=200)
@given(dice(), st.sampled_from([1, -1]), dice(), st.lists(RANGES, min_size=1, max_size=4), st.booleans())
def test_the_band_lints_agree_with_brute_force(write, first, sign, second, ranges, declared):
    total = f"{first[0]} {'+' if sign > 0 else '-'} {second[0]}"
    totals = {a + sign * b for a in first[1] for b in second[1]}
    lines = [f"  band b{n} {text}" if declared else f"  on {text}: > Text." for n, (text, _) in enumerate(ranges)]
    head = f"roll r:\n  total {total}" if declared else f'move "A":\n  roll {total}'
    found = lint(write("\n".join([head, *lines])))
    sets = [numbers for _, numbers in ranges]

    crossing = any(a & b and a - b and b - a for a, b in itertools.combinations(sets, 2))
    assert crossing == any(each.code == "band-overlap" for each in found)

    gap = totals.difference(*sets)
    named = set().union(*(totals_named(each.message) for each in found if each.code == "band-gap"))
    assert named - {"others"} < gap if "others" in named else named == gap

    # `highest` and `lowest` of some dice are never empty here, so both readings of the total are exact.
    unreachable = {line for line, numbers in enumerate(sets, 3) if not numbers & totals}
    assert {each.line for each in found if each.code == "unreachable-band"} == unreachable
