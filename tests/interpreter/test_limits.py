"""Each limit on loading and playing, from both sides. Those on reading a file are in tests/grammar/test_limits.py."""

import itertools
import re
from pathlib import Path

import pytest

from movebook import MovebookError, lint, load
from movebook.grammar import limits
from support.command import movebook


def move(*lines):
    return 'move "A":\n' + "".join(f"  {line}\n" for line in lines)


def procedures(count):
    chain = "".join(f"procedure p{n}: do p{n + 1}\n" for n in range(2, count))
    return f"{chain}procedure p{count}: > Done.\n" + move("do p2")


def played_moves(count):
    chain = "".join(f'move "M{n}": play "M{n + 1}"\n' for n in range(2, count))
    return f'{chain}move "M{count}": > Done.\n' + move('play "M2"')


def pick_lists(count):
    chain = "".join(f"list l{n}:\n  - On.\n    choose 1 from l{n + 1}\n" for n in range(1, count))
    return f"{chain}list l{count}:\n  - Done.\n" + move("choose 1 from l1")


def forms(count):
    mixes = itertools.islice(itertools.product(["1", '"a"', "yes"], repeat=4), count)
    return "procedure p(a, b, c, d): > Done.\n" + move(*(f"do p({', '.join(mix)})" for mix in mixes))


def entries(count):
    lines = ['add "x" to parts as p1', *(f'add "x" to p{n}.parts as p{n + 1}' for n in range(1, count))]
    return "sheet thing:\n  parts: many thing\n" + move(*lines)


def items(count):
    more = ["add 1 to some"] * (count - 10_000)
    return move("let die = 1 for each face in 1000d2", f"let some = join({', '.join(['die'] * 10)})", *more)


def lasting_rules(count):
    loops = ["for each a in 100d2:", '  for each b in 100d2: give "R"', *['give "R"'] * (count - 10_000)]
    return 'lasting rule "R" after move "B": > Done.\nmove "B": > Done.\n' + move(*loops)


AT_SIZE = {
    "dice in a throw": (limits.DICE_IN_A_THROW, lambda n: move(f"> {{{n}d6}}")),
    "dice in a throw: worked out": (limits.DICE_IN_A_THROW, lambda n: move(f"> {{({n - 1} + 1)d6}}")),
    "sides of a die": (limits.SIDES_OF_A_DIE, lambda n: move(f"> {{d{n}}}")),
    "for a number": (limits.NUMBER_SIZE, lambda n: move(f"> {{{n - 1} + 1}}")),
    "for a number: below zero": (limits.NUMBER_SIZE, lambda n: move(f"> {{-{n - 1} - 1}}")),
    "characters in a text": (limits.TEXT_LENGTH, lambda n: move(f'let t = "{"x" * (n - 1)}" + "x"')),
    "items in a list": (limits.LIST_LENGTH, items),
    "items in a list: of lasting rules": (limits.LIST_LENGTH, lasting_rules),
    "picks from one list": (limits.LIST_LENGTH, lambda n: move(f"choose {n}:", "  - [more, repeat] More.")),
    "moves, rules and procedures inside one another": (limits.DEPTH, procedures),
    "moves, rules and procedures inside one another: played": (limits.DEPTH, played_moves),
    "lists inside one another": (limits.NESTING, pick_lists),
    "lists inside one another: of values": (
        limits.NESTING,
        lambda n: move("let a0 = 1", *(f"let a{k + 1} = [a{k}]" for k in range(n))),
    ),
    "entries inside one another": (limits.NESTING, entries),
    "lists opened by one move": (limits.USES_OF_LISTS, lambda n: "list l: - One.\n" + move(*["choose 1 from l"] * n)),
    "different kinds of values": (limits.FORMS_OF_A_PROCEDURE, forms),
}


def play(rules, **options):
    return load(rules).run("A", auto=True, **{"seed": 1, **options})


def refusal(rules, **options):
    with pytest.raises(MovebookError) as refused:
        play(rules, **options)
    assert refused.value.code == "limit"
    return str(refused.value)


@pytest.mark.parametrize("what", AT_SIZE)
def test_at_the_limit_it_plays_and_one_past_it_is_refused_by_name(write, what):
    limit, rules = AT_SIZE[what]
    assert play(write(rules(limit))).move == "A"
    assert f"limit of {limit:,} {what.partition(':')[0]}" in refusal(write(rules(limit + 1)))


def test_steps(write):
    def counting(passes):
        # Each pass takes a step of its own, one for its test and one for its statement.
        return write(move("let n = 0", f"repeat while n < {passes}: add 1 to n", "> {n}"))

    most = (limits.STEPS - 5) // 3
    assert play(counting(most)).text == [str(most)]
    assert f"{limits.STEPS:,} steps" in refusal(counting(most + 1))


def test_throws_again(write):
    rules = write("die wild: 1, 2, again on 2\n" + move("> {1 wild die}"))
    assert play(rules, dice=[2] * limits.THROWS_AGAIN + [1]).text == [str(2 * limits.THROWS_AGAIN + 1)]
    assert "100 times that one die" in refusal(rules, dice=[2] * (limits.THROWS_AGAIN + 1))


def test_a_chain_of_extends(write):
    write(move("> Done."), "0.rules")
    for n in range(1, limits.EXTENDS_CHAIN + 2):
        write(f'extends "{n - 1}.rules"', f"{n}.rules")
    assert play(f"{limits.EXTENDS_CHAIN}.rules").text == ["Done."]
    assert "50 rulesets extending" in refusal(f"{limits.EXTENDS_CHAIN + 1}.rules")


def test_bytes_and_nesting_in_a_table(write):
    head = f"rules: {write(move('> Done.'))}\n"

    def limits_met(text):
        return [found.message for found in lint(write(text, "t.yaml")) if found.code == "limit"]

    def nested(depth):
        return f"{head}notes: {'[' * (depth - 1)}{']' * (depth - 1)}\n"

    assert limits_met(nested(limits.TABLE_NESTING)) == limits_met(head.ljust(limits.TABLE_BYTES, "#")) == []
    assert "100 levels of nesting" in limits_met(nested(limits.TABLE_NESTING + 1))[0]
    assert "1,000,000 bytes" in limits_met(head.ljust(limits.TABLE_BYTES + 1, "#"))[0]


@pytest.mark.parametrize(("flags", "limit"), [("n=1..{}", limits.ODDS_ROWS), ("n=1 --repeat {}", limits.ODDS_PLAYS)])
def test_rows_and_plays_of_odds(write, flags, limit):
    write(move("ask n: number", "> {n}"))
    assert movebook(f"odds a.rules A --format json {flags.format(limit)}").code == 0
    assert f"limit of {limit:,}" in movebook(f"odds a.rules A {flags.format(limit + 1)}").err


def test_samples_of_odds(write):
    assert (
        "100,000,000 samples" in movebook(f"odds {write(move('roll d6'))} A --simulate {limits.ODDS_SAMPLES + 1}").err
    )


RUNAWAYS = {
    "characters in a text": move('let t = "ab"', "repeat while yes: set t to t + t"),
    "items in a list": move('let t = ["a"]', "repeat while yes: set t to t + t"),
    "items in a list ": move("let a0 = [1]", *(f"let a{n + 1} = [a{n}, a{n}]" for n in range(39)), "> {a39}"),
    "for a number": move("let n = 2", "repeat while yes: set n to n * n"),
    "steps": move("let t = 2d6", "repeat while yes: set t to join(t, t)"),
    "inside one another": 'sheet a:\n  n: number 0..1\nrule "R" whenever n reaches 1: add 1 to n\n'
    + move("add 1 to n"),
    "procedures and values": procedures(200),
    "lists opened": "".join(f"list l{n}:\n" + f"  - On.\n    choose 1 from l{n + 1}\n" * 2 for n in range(30))
    + "list l30: - Done.\n"
    + move("choose 1 from l0"),
}


@pytest.mark.parametrize("what", RUNAWAYS)
def test_what_doubles_or_never_ends_meets_a_limit(write, what):
    assert what.strip() in refusal(write(RUNAWAYS[what]))


@pytest.mark.parametrize("name", ["secret.txt", "secret.yaml", "secret", "secret.rules.bak"])
def test_extends_reads_only_rules_files(write, name):
    write("hunter2 is the word", name)
    rules = write(f'extends "{name}"')
    assert [found.code for found in lint(rules)] == ["unreadable-file"]
    assert "hunter2" not in movebook(["lint", rules]).text


NASTY = "\x1b]0;title\x07\x9b2J\u202e[bold]x[/bold]"
ACTS_ON_A_TERMINAL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.mark.parametrize(
    "command",
    [
        ["run", "a.rules", "A", f"who={NASTY}", "--auto"],
        ["run", "a.rules", "A", f"who={NASTY}", "--auto", "--format", "json"],
        ["run", "a.rules", "A", f"{NASTY}=1"],
        ["run", "a.rules", "A"],
        ["show", "a.rules", "A"],
        ["list", "a.rules"],
        ["lint", "b.rules"],
        ["lint", "b.rules", "--format", "json"],
        ["lint", "b.rules", "--format", "github"],
        ["lint", f"{NASTY}.rules"],
        ["explain", NASTY],
    ],
)
def test_control_characters_and_markup_never_act(write, command):
    # With too many control characters for its length, a file is taken to be binary.
    padding = "#" * 400
    body = [f"when {NASTY}", f'ask who: text "{NASTY}"', f"> {{who}} {NASTY}", "choose 1:", f"  - {NASTY}"]
    write(f'{padding}\nabout "{NASTY}"\n' + move(*body))
    write(f"{padding}\n" + move(f'play "{NASTY}"'), "b.rules")
    text = movebook(command).text
    assert "[bold]x[/bold]" in text
    assert not ACTS_ON_A_TERMINAL.search(text)


def test_the_manual_gives_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    rows = {name: int(value.replace(",", "")) for name, value in re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", page, re.M)}
    assert rows == {name: value for name, value in vars(limits).items() if name.isupper()}
