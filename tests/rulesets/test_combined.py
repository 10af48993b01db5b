"""The general house rules work on every game that they claim, and with each other."""

from pathlib import Path

import pytest

from support.command import movebook

GENERAL = ["forward-and-ongoing", "hold", "advantage", "conditions", "luck", "team-pool", "hard-bargain"]
OTHER_DICE = ["fate-dice", "pushed-rolls", "exploding-die"]
FITS = {
    "plain-2d6": [*GENERAL, "shifting-stats", *OTHER_DICE],
    "dungeon-world": GENERAL + OTHER_DICE,
    "city-of-mist": GENERAL + OTHER_DICE,
    "ironsworn": OTHER_DICE,
    "blades-in-the-dark": OTHER_DICE,
}


@pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])
@pytest.mark.parametrize("game", FITS)
def test_all_at_once_is_clean(game, order, tmp_path):
    table = tmp_path / "ours.rules"
    table.write_text("extends " + ", ".join(f'"{name}"' for name in [game, *FITS[game][::order]]))
    assert movebook(["lint", str(table)]).text == ""


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("combined/*.rules")), ids=lambda path: path.stem)
def test_numbers_add_up(path):
    tested = movebook(["test", str(path)])
    assert tested.code == 0, tested.text


def test_a_game_made_of_parts_marks_only_the_house_rules(tmp_path):
    table = tmp_path / "ours.rules"
    table.write_text('extends "dungeon-world", "luck"')
    shown = movebook(["show", str(table), "parley"]).text
    assert {line.partition("← ")[2] for line in shown.splitlines() if "← " in line} == {"Luck"}
