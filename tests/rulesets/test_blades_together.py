"""The Blades house rules hold when all are switched on at once, on either base and in either order."""

from pathlib import Path

import pytest

from movebook.interpreter.load.locations import shipped_house_rules
from support.command import movebook

NAMES = [
    "ambush", "best-foot-forward", "born-leader", "coin-talks", "daredevil", "desperate-xp", "hardened-crew",
    "shared-sixes", "special-armour", "trade-position",
]  # fmt: skip


def examples_of(name):
    return "".join(Path(shipped_house_rules()[name]).read_text("utf-8").partition("\nexample ")[1:])


@pytest.mark.parametrize("names", [NAMES, NAMES[::-1], ["blades-srd", *NAMES], [*NAMES, "free-assists"]])
def test_each_passes_its_examples_beside_the_others(names, write):
    bases = ", ".join(f'"{name}"' for name in names)
    examples = "".join(examples_of(name) for name in names if name != "blades-srd")
    file = write(f"extends {bases}\n{examples}")
    assert movebook(["lint", file]).text == ""
    tested = movebook(["test", file])
    assert tested.code == 0, tested.text
