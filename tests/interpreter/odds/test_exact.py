"""Exact odds against two oracles: real play with every face, and icepool."""

import random
from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from icepool import d6

from movebook import MovebookError, load
from support.brute_force import brute_force, outcomes_of

TANGLES = Path(__file__).with_name("tangles.rules")
QUESTIONS = Path(__file__).parents[2] / "benchmarks" / "odds.rules"


def chances(die):
    return {outcome: die.probability(outcome) for outcome in die if die.quantity(outcome)}


@pytest.fixture
def one_move(write):
    def loaded(*lines, above=""):
        body = "".join(f"  {line}\n" for line in lines)
        return load(write(f'sheet character:\n  a: number\n  b: number\n{above}\nmove "Go":\n{body}'))

    return loaded


@pytest.mark.parametrize("move", [line.split('"')[1] for line in TANGLES.read_text().split("\n") if line[:4] == "move"])
def test_equals_real_play_with_every_face(move):
    rules = load(TANGLES)
    inputs = [("gain", 2)] if move in ("Picks in a loop", "Playing") else []
    asked = {"picks": ["large"] if move == "Picks in a loop" else [], "show": ["a", "b", "heat"]}
    [row] = rules.odds(move, inputs, **asked).rows
    assert (outcomes_of(row), row.fields) == brute_force(rules, move, inputs, **asked)


def random_view(generator, sides):
    """Rule text that picks out some of `faces`, and the same for a sorted list."""
    text, steps = "faces", []
    for _ in range(generator.randrange(4)):
        few, face = generator.randrange(4), generator.randint(1, sides)
        form, step = generator.choice(
            [
                (f"highest({{}}, {few})", lambda faces, few=few: faces[max(len(faces) - few, 0) :]),
                (f"lowest({{}}, {few})", lambda faces, few=few: faces[:few]),
                (f"({{}} where it >= {face})", lambda faces, face=face: [each for each in faces if each >= face]),
                (f"({{}} where it is not {face})", lambda faces, face=face: [each for each in faces if each != face]),
            ]
        )
        text, steps = form.format(text), [*steps, step]
    name, measure = generator.choice([("sum", sum), ("count", len), ("highest", lambda faces: max(faces, default=0))])

    def value(faces):
        for step in steps:
            faces = step(faces)
        return measure(faces)

    return f"{name}({text})", value


@pytest.mark.parametrize("seed", range(60))
def test_generated_dice_rules_equal_icepool(one_move, seed):
    generator = random.Random(seed)
    amount, sides = generator.randint(1, 6), generator.randint(2, 6)
    faces = [generator.randint(-1, sides) for _ in range(sides)] if seed % 3 == 0 else list(range(1, sides + 1))
    texts, values = zip(*[random_view(generator, sides) for _ in range(3)], strict=True)
    rules = one_move(
        f"let faces = {amount} odd dice",
        f"set a to {texts[0]} + 100 * {texts[1]} + 10000 * {texts[2]}",
        above=f"die odd: {', '.join(map(str, faces))}",
    )
    throws = icepool.Die(faces).pool(amount).expand()
    expected = throws.map(lambda thrown: sum(100**n * value(thrown) for n, value in enumerate(values)), star=False)
    assert rules.odds("go", show=["a"]).rows[0].fields["a"] == chances(expected)


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("100d6", lambda: 100 @ d6),
        ("highest(40d6, 3)", lambda: d6.highest(40, 3)),
        ("lowest(30d20, 2) + 1d4", lambda: icepool.d20.lowest(30, 2) + icepool.d4),
        ("count(200d10 where it >= 8)", lambda: 200 @ (icepool.d10 >= 8)),
        ("(1d4)d6", lambda: icepool.d4 @ d6),
    ],
)
def test_large_throws_equal_icepool(one_move, dice, expected):
    [row] = one_move(f"set a to {dice}").odds("go", show=["a"]).rows
    assert row.fields["a"] == chances(expected())
    assert row.means["a"] == expected().mean()


def pool(size):
    def band(best):
        return "superb" if best == (6, 6) else "good" if best[-1] == 6 else "mixed" if best[-1] > 3 else "bad"

    return (d6.pool(size).highest(2) if size else d6.pool(2).lowest(1)).expand().map(band, star=False)


@pytest.mark.parametrize("size", [0, 1, 2, 5, 30, 100])
def test_pools_equal_icepool(size):
    assert load(QUESTIONS).odds("pool", {"dice": size}).rows[0].outcomes == chances(pool(size))


def test_a_chain_equals_icepool():
    def step(state, band, cost):
        clock, strain, plays = state
        if clock == 8 or strain == 9:
            return state
        gain = {"bad": 0, "mixed": 2, "good": 2, "superb": 3}[band]
        return min(clock + gain, 8), min(strain + cost * (band in ("bad", "mixed")), 9), plays + 1

    end = icepool.Die([(0, 0, 0)]).map(step, pool(2), 6 - d6.highest(2), star=False, repeat=6)
    [row] = load(QUESTIONS).odds("push on", repeat=6, until="clock is 8 or strain is 9", show=["clock", "strain"]).rows
    assert row.fields == {"clock": chances(end.marginals[0]), "strain": chances(end.marginals[1])}
    assert row.until == end.map(lambda clock, strain, _: clock == 8 or strain == 9).probability(True)
    assert row.plays == end.marginals[2].mean()
    assert sum(row.outcomes.values()) == 1


def test_the_largest_throw_is_exact(one_move):
    [row] = one_move("set a to 1000d6").odds("go", show=["a"]).rows
    assert (row.means["a"], row.fields["a"][1001]) == (3500, Fraction(1000, 6**1000))


def test_many_rolls_in_a_row_are_merged(one_move):
    [row] = one_move(*["add 1d6 to a"] * 12).odds("go", show=["a"]).rows
    assert row.fields["a"] == chances(12 @ d6)


def test_a_loop_that_only_counts_takes_a_large_throw(one_move):
    [row] = one_move("for each face in 10d6:", "  if face > 4: add 1 to a").odds("go", show=["a"]).rows
    assert row.fields["a"] == chances(10 @ (d6 > 4))


def test_exploding_dice_are_exact_up_to_what_is_unresolved(one_move):
    rules = one_move("set a to highest(4 wild dice, 2)", above="die wild: 1, 2, 3, 4, 5, 6, again on 6")
    [row] = rules.odds("go", show=["a"]).rows
    expected = d6.explode(depth=6).highest(4, 2)
    assert [row.fields["a"][n] for n in range(2, 30)] == [expected.probability(n) for n in range(2, 30)]
    assert 0 < row.unresolved < Fraction(1, 10**11)
    assert sum(row.fields["a"].values()) + row.unresolved == 1


@pytest.mark.parametrize(
    "lines", [["repeat while 1d6 is 6: add 1 to a"], ["if 1d6 is 6:", "  add 1 to a", '  play "Go"']]
)
def test_luck_that_need_never_end_is_cut_off(one_move, lines):
    [row] = one_move(*lines).odds("go", show=["a"]).rows
    assert [row.fields["a"][n] for n in range(5)] == [Fraction(5, 6 ** (n + 1)) for n in range(5)]
    assert 0 < row.unresolved < Fraction(1, 10**6)
    assert sum(row.outcomes.values()) + row.unresolved == 1


def test_a_loop_that_never_ends_is_an_error_as_in_play(one_move):
    with pytest.raises(MovebookError, match="steps in one move"):
        one_move("repeat while yes: set a to 1").odds("go")


def test_an_error_on_any_branch_is_reported(one_move):
    with pytest.raises(MovebookError, match="divides by zero"):
        one_move("set a to 6 / (1d20 - 20)").odds("go")


def test_too_large_a_question_points_to_sampling(one_move):
    rules = one_move("set a to 1000d10000")
    with pytest.raises(MovebookError, match="Sampling can estimate") as raised:
        rules.odds("go", show=["a"])
    assert raised.value.code == "too-large"
    assert not rules.odds("go", show=["a"], simulate=5).rows[0].exact


@pytest.mark.parametrize(("best", "worst"), [("highest", "lowest"), ("lowest", "highest")])
@pytest.mark.parametrize(
    "rest", ["sum(faces)", "count(faces where it is 2)", "{worst}(faces)", "sum({best}(faces, 2))"]
)
def test_reads_that_follow_the_best_die_equal_real_play(one_move, best, worst, rest):
    second = rest.format(best=best, worst=worst)
    rules = one_move(
        "let faces = 4d3", f"set a to 100 * {best}(faces)", f"add {second} to a", "set b to a * last(faces)"
    )
    assert rules.odds("go", show=["a", "b"]).rows[0].fields == brute_force(rules, "go", show=["a", "b"])[1]
