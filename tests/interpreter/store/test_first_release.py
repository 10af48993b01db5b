"""Tables, journals and resume tokens as the first release wrote them. Never write the files in `version-1` again.

In each folder, `first.yaml` is the table before any step, and `recap.txt` is the log as that release printed it.
"""

import shutil
from pathlib import Path

import pytest

from movebook import MovebookError, Table
from support.command import movebook

pytestmark = pytest.mark.usefixtures("write")
GAMES = ["blades-in-the-dark", "city-of-mist"]


def released(game):
    shutil.copytree(Path(__file__).with_name("version-1") / game, ".", dirs_exist_ok=True)
    return Table.open("t.yaml")


@pytest.mark.parametrize("game", ["keep", *GAMES])
def test_it_opens_whole_and_gives_the_same_log(game):
    assert released(game).warnings == []
    then = [line.removeprefix("- ") for line in Path("recap.txt").read_text("utf-8").splitlines() if line]
    assert [text for step in reversed([*released(game).log()]) for text in (step.headline, *step.recap)] == then
    now = movebook("log t.yaml --last 99").out
    assert [text for text in then if text not in now] == []
    assert movebook("log t.yaml --all --full").code == 0


@pytest.mark.parametrize("game", GAMES)
def test_it_has_every_kind_of_step(game):
    kinds = {step.kind for step in released(game).log()}
    assert kinds == {"move", "set", "add", "rename", "retire", "end", "note", "roll"}


@pytest.mark.parametrize(
    ("game", "undone", "edit_by_hand"),
    [
        ("keep", "never mind", None),
        ("blades-in-the-dark", "Set by hand", ("Lamplighters", {"coin": 3})),
        ("city-of-mist", "Set by hand", ("Watchman", {"statuses.nervous.tier": 2})),
    ],
)
def test_every_step_can_be_undone_and_redone(game, undone, edit_by_hand):
    table, first = released(game), Table.open("first.yaml")
    ids, sheets = [step.id for step in table.log()], table.sheets()
    if edit_by_hand:
        first.set(*edit_by_hand)
    assert table.redo().title == undone
    for _ in range(len(ids) + 1):
        table.undo()
    assert (table.sheets(), list(table.log())) == (first.sheets(), [])
    for _ in ids:
        table.redo()
    assert (table.sheets(), [step.id for step in table.log()], table.warnings) == (sheets, ids, [])


@pytest.mark.parametrize("game", GAMES)
def test_an_older_copy_is_noticed_and_its_steps_are_restored(game):
    table = released(game)
    sheets, ids = table.sheets(), [step.id for step in table.log()]
    shutil.copy("first.yaml", "t.yaml")
    assert [step.kind for step in table.log()].count("set") == 0
    table.restore(keep_edits=True)
    assert [step.id for step in table.log()] == ids
    assert {name: table.sheets()[name] for name in sheets if name != "Lamplighters"} == {
        name: sheet for name, sheet in sheets.items() if name != "Lamplighters"
    }


def test_a_blades_token_is_saved_once_and_play_goes_on():
    table, token = released("blades-in-the-dark"), Path("token.txt").read_text()
    result = table.run("action-roll", picks=["complication"], auto=True, resume=token)
    assert (result.outcome, result.rolls[0].dice, next(table.log()).actor) == ("partial", [4, 2], "Moth")
    with pytest.raises(MovebookError, match="saved already"):
        table.run("action-roll", picks=["reduced_effect"], auto=True, resume=token)
    table.run("action-roll", {"action": "prowl", "clock": "Vault"}, actor="Vex", dice=[6, 1], auto=True)
    assert (table.sheets()["Vault"]["filled"], table.warnings) == (4, [])


def test_a_city_of_mist_token_keeps_its_secret_and_is_saved_once():
    table, token = released("city-of-mist"), Path("token.txt").read_text()
    later = table.run("stop-holding-back", resume=token).resume
    table.run("stop-holding-back", picks=["pay"], resume=token)
    assert table.sheets()["Ida"]["statuses"]["singed"]["tier"] == 2
    for again in (token, later):
        with pytest.raises(MovebookError, match="saved already"):
            table.run("stop-holding-back", picks=["hold_back"], resume=again)
    table.run("investigate", {"helping": "sharp eyes"}, actor="Ida", dice=[6, 6], auto=True)
    assert (table.sheets()["Ida"]["clues"], table.warnings) == (3, [])
