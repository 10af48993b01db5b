"""Times odds beside icepool, dyce and d20, and prints Markdown tables.

    python tests/benchmarks/odds.py [--d20 PYTHON] [--runs N]

Every figure is CPU time in a fresh process, the best of several. dyce is timed if it is installed. d20 installs an
old Lark, so it needs an environment of its own: give that environment's Python.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

RULES = str(Path(__file__).with_name("odds.rules"))
UNTIL = "clock is 8 or strain is 9"

# Each question leaves in `answer` some exact chances, which must be the same for all who answer it.
SETUP = {
    "Movebook": f"import movebook, movebook.interpreter.odds.calculate\nodds = movebook.load({RULES!r}).odds",
    "icepool": """
import icepool
from icepool import d6, d10
def pool(n):  # 0 bad, 1 mixed, 2 good, 3 superb
    band = lambda face: 0 if face < 4 else 1 if face < 6 else 2
    if n == 0:
        return d6.lowest(2).map(band)
    return d6.map(band).pool(n).highest(2).expand().map(lambda top: 3 if top == (2, 2) else top[-1], star=False)
""",
    "dyce": """
from fractions import Fraction
from dyce import H, P, expand
d6, d10 = H(6), H(10)
chance = lambda h, outcome: Fraction(h.get(outcome, 0), h.total)
def pool(n):
    band = lambda face: 0 if face < 4 else 1 if face < 6 else 2
    if n == 0:
        return (2 @ P(d6)).at(0).apply(band)
    best = (n @ P(d6.apply(band))).rolls_with_counts(slice(-2, None))
    return H.from_counts([(3 if top == (2, 2) else top[-1], count) for top, count in best])
""",
}
POOLS = """
answer = [row.outcomes.get("superb", 0) for row in odds("pool", {{"dice": {0}}}).rows]
---
answer = [pool(n).probability(3) for n in {0}]
---
answer = [chance(pool(n), 3) for n in {0}]
"""
QUESTIONS = {
    "2d6+k, ten values of k": """
answer = [row.outcomes.get("weak_hit", 0) for row in odds("two dice", {"bonus": range(-3, 7)}).rows]
---
answer = [(2 @ d6 + k).map(lambda t: 0 if t < 7 else 1 if t < 10 else 2).probability(1) for k in range(-3, 7)]
---
answer = [chance((2 @ d6 + k).apply(lambda t: 0 if t < 7 else 1 if t < 10 else 2), 1) for k in range(-3, 7)]
""",
    "Pools of 0 to 10 dice": POOLS.format("range(11)"),
    "A pool of 30": POOLS.format("range(30, 31)"),
    "A pool of 100": POOLS.format("range(100, 101)"),
    "Four rollers: the best result, and how many fail": """
row = odds("group", show=["blunders"]).rows[0]
answer = [row.outcomes["good"], row.fields["blunders"][2]]
---
both = icepool.map(lambda *bands: (max(bands), bands.count(0)), *map(pool, (1, 2, 3, 4)))
answer = [both.marginals[0].probability(2), both.marginals[1].probability(2)]
---
both = expand(lambda *r: 10 * max(x.outcome for x in r) + sum(x.outcome == 0 for x in r), *map(pool, (1, 2, 3, 4)))
answer = [chance(both // 10, 2), chance(both % 10, 2)]
""",
    "Ironsworn's roll, with twists": """
row = odds("challenge", {"bonus": 2}, show=["blunders"]).rows[0]
answer = [row.outcomes["weak_hit"], row.fields["blunders"][1]]
---
both = icepool.map(lambda a, x, y: ((x < min(a + 2, 10)) + (y < min(a + 2, 10)), x == y), d6, d10, d10)
answer = [both.marginals[0].probability(1), both.marginals[1].probability(True)]
---
beaten = lambda a, *dice: sum(x.outcome < min(a.outcome + 2, 10) for x in dice)
both = expand(lambda a, x, y: 10 * beaten(a, x, y) + (x.outcome == y.outcome), d6, d10, d10)
answer = [chance(both // 10, 1), chance(both % 10, 1)]
""",
    "A clock against strain, chained 30 times": f"""
answer = [odds("push on", repeat=30, until={UNTIL!r}, show=["clock"]).rows[0].fields["clock"][8]]
---
def step(state, band, cost):
    clock, strain = state
    if clock == 8 or strain == 9:
        return clock, strain
    return min(clock + (0, 2, 2, 3)[band], 8), min(strain + (cost if band < 2 else 0), 9)
end = icepool.Die([(0, 0)]).map(step, pool(2), 6 - d6.highest(2), star=False, repeat=30)
answer = [end.marginals[0].probability(8)]
---
def step(state, band, cost):
    (clock, strain), band = divmod(state.outcome, 10), band.outcome
    if clock == 8 or strain == 9:
        return state.outcome
    return 10 * min(clock + (0, 2, 2, 3)[band], 8) + min(strain + (cost.outcome if band < 2 else 0), 9)
end, bands, costs = H([0]), pool(2), 6 - (2 @ P(d6)).at(-1)
for _ in range(30):
    end = expand(step, end, bands, costs, min_path_probability=Fraction(0))
answer = [chance(end // 10, 8)]
""",
}
TIMED = """
import time, warnings
warnings.simplefilter("ignore")
{setup}
began = time.process_time()
{work}
seconds = time.process_time() - began
import json
print(json.dumps([seconds, list(map(str, answer))]))
"""


def process(command):
    """Its output, CPU seconds and peak megabytes."""
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"This failed: {command}")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def timed(setup, work, runs, python=sys.executable):
    """The best seconds for the work alone and for the whole process, the peak megabytes, and the answer."""
    results = [process([python, "-c", TIMED.format(setup=setup, work=work)]) for _ in range(runs)]
    seconds, answer = min(json.loads(output) for output, _, _ in results)
    return seconds, min(result[1] for result in results), max(result[2] for result in results), answer


def table(*rows):
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def exact(runs):
    peers = [name for name in SETUP if find_spec(name.lower())]
    alone, whole = [], []
    for question, codes in QUESTIONS.items():
        works = dict(zip(SETUP, codes.split("---"), strict=True))
        results = [timed(SETUP[name], works[name], min(runs, 2) if name == "dyce" else runs) for name in peers]
        if any(result[3] != results[0][3] for result in results):
            sys.exit(f"The answers differ for: {question}")
        alone.append([question, *(f"{result[0] * 1000:.1f}" for result in results)])
        whole.append([question, *(f"{result[1] * 1000:.0f} ms, {result[2]:.0f} MB" for result in results)])
    names = [f"{name} {version(name.lower())}" for name in peers]
    print("The question alone, in ms. Imports and loading the rules come before the clock starts.\n")
    table(["Question", *names], *alone)
    print("The whole process, with peak memory. The rules and the condition come from a warm cache.\n")
    chain = ["odds", RULES, "push on", "--repeat", "30", "--until", UNTIL, "--show", "clock"]
    results = [process([sys.executable, "-m", "movebook.cli", *chain]) for _ in range(runs)]
    command = f"{min(result[1] for result in results) * 1000:.0f} ms, {results[-1][2]:.0f} MB"
    table(
        ["Question", *names], *whole, ["The chain, as the `movebook odds` command", command, *[""] * (len(names) - 1)]
    )


def sampled(runs, d20):
    setup = "import movebook, movebook.interpreter.odds.calculate\nodds = movebook.load('city-of-mist').odds"
    play = "answer = []; odds('investigate', {{'power': 2}}, show=['clues'], simulate={:d}, seed=1)".format
    forgetful = f"{setup}\nimport movebook.interpreter.odds.simulate as simulate\nsimulate.TREE_SIZE = 0"
    pool = "answer = []; odds('pool', {{'dice': 12}}, simulate={:d}, seed=1)".format
    cases = [("Investigate in City of Mist", count, setup, play, sys.executable) for count in (10_000, 1_000_000)]
    cases += [("The same, remembering nothing", 10_000, forgetful, play, sys.executable)]
    cases += [
        ("A pool of 12, too varied to remember", n, SETUP["Movebook"], pool, sys.executable) for n in (10_000, 50_000)
    ]
    if d20:
        cases += [
            (
                "d20, a bare `2d6+2`",
                20_000,
                "import d20",
                "answer = []\nfor _ in range({}): d20.roll('2d6+2')".format,
                d20,
            )
        ]
    rows = []
    for name, count, prelude, work, python in cases:
        seconds, _, megabytes, _ = timed(prelude, work(count), 1 if count > 20_000 else min(runs, 3), python)
        rows.append([name, f"{count:,}", f"{count / seconds:,.0f}", f"{megabytes:.0f}"])
    print("Sampling. Each sample throws its dice; the result for dice seen before is remembered, in a bounded tree.\n")
    table(["Work", "Samples", "A second", "Peak MB"], *rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--d20", metavar="PYTHON")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores.\n")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MOVEBOOK_CACHE"] = cache
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        warm = f"odds('push on', repeat=1, until={UNTIL!r}); movebook.load('city-of-mist'); answer = []"
        timed(SETUP["Movebook"], warm, 1)
        exact(options.runs)
        sampled(options.runs, options.d20)


if __name__ == "__main__":
    main()
