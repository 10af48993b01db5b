"""`Table`, as a program uses it."""

from pathlib import Path

import pytest

from movebook import MovebookError, Needs, Table
from support.tables import edit, open_table

pytestmark = pytest.mark.usefixtures("write")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.suffix in (".yaml", ".jsonl")}


def paused(table, **given):
    """A move that has rolled dice of its own, and waits for the GM."""
    for _ in range(200):
        step = table.run("hold", actor="Ada", **given)
        if isinstance(step, Needs):
            return step
        table.undo()
    raise AssertionError("it never paused")


def test_a_paused_move_saves_nothing_until_it_is_finished():
    table = open_table()
    before = files()
    needs = table.run("hold", {"brace": True}, actor="Ada", dice=[3, 3])
    assert (needs.options, files()) == (["tired", "hurt"], before)
    result = Table.open("t.yaml").run("hold", picks=["tired", "none"], resume=needs.resume)
    assert result.sheets["Ada"]["strain"] == table.sheets()["Ada"]["strain"] == 4


def test_a_paused_move_goes_on_from_the_table_as_it_now_is():
    table = open_table()
    needs = table.run("hold", actor="Ada", dice=[3, 3])
    edit("t.yaml", "strain: 1", "strain: 2")
    assert table.run("hold", picks=["tired"], auto=True, resume=needs.resume).sheets["Ada"]["strain"] == 4


def test_answers_that_no_longer_fit_are_refused():
    table = open_table()
    needs = table.run("hold", actor="Ada", dice=[3, 3], picks=["hurt", "none"])
    edit("t.yaml", "nerve: +2", "nerve: -1")
    with pytest.raises(MovebookError, match="no longer fit"):
        table.run("hold", {"where_hurt": "arm"}, resume=needs.resume)


def test_starting_a_paused_move_again_keeps_its_dice():
    table = open_table()
    dice = paused(table).dice
    table.run("rest", actor="Bo")
    assert [Table.open("t.yaml").run("hold", actor="ADA").dice for _ in range(8)] == [dice] * 8
    assert table.run("hold", actor="Ada", dice=[], auto=True).rolls[0].dice == dice
    assert [found.code for found in table.warnings] == ["kept-dice"]
    assert table.run("hold", actor="Ada", dice=[]).kind == "dice"


def test_kept_dice_give_way_to_real_ones_and_are_not_another_actors():
    table = open_table()
    table.run("hold", actor="Ada", dice=[3, 3])
    assert table.run("hold", actor="Bo", dice=[]).kind == "dice"
    assert table.run("hold", actor="Ada", dice=[6, 6]).outcome == "strong"


def test_an_abandoned_move_lets_its_dice_go():
    table = open_table()
    table.abandon(table.run("hold", actor="Ada", dice=[3, 3]).resume)
    assert table.run("hold", actor="Ada", dice=[]).kind == "dice"


def test_every_finished_move_is_a_step():
    table = open_table()
    table.run("set watch", actor="Ada")
    assert (table.undo().title, list(table.log())) == ("Set Watch", [])


def test_overruling_a_paused_move():
    table = open_table()
    needs = table.run("hold", {"gate": "North Gate"}, actor="Ada", dice=[3, 3])
    result = table.overrule("Miss", because="the bar is rotten", resume=needs.resume)
    assert (result.outcome, result.rolls[0].dice, result.sheets["North Gate"]["damage"]) == ("miss", [3, 3], 2)
    assert next(table.log()).because == "the bar is rotten"


def test_overruling_the_last_move_replaces_it():
    table = open_table()
    table.run("hold", {"gate": "North Gate", "brace": True, "where_hurt": "knee"}, actor="Ada", dice=[1, 1])
    with pytest.raises(MovebookError, match="Did you mean `weak`"):
        table.overrule("waek")
    assert table.sheets()["North Gate"]["damage"] == 2
    needs = table.overrule(8, because="luck")
    table.run("hold", picks=["hurt", "none"], resume=needs.resume)
    sheets = table.sheets()
    assert (sheets["North Gate"]["damage"], sheets["Ada"]["strain"], list(sheets["Ada"]["wounds"])) == (0, 2, ["knee"])
    assert [(step.outcome, step.because) for step in table.log()] == [("weak", "luck")]


def test_overruling_a_group_roll_and_plain_dice():
    table = open_table()
    table.run("stand together", {"team": "Bo"}, actor="Ada", dice=[6, 6, 5, 6])
    assert table.overrule("miss").sheets["Ada"]["strain"] == 2
    table.run("scavenge", {"find": "lamp"}, actor="Ada", dice=[1])
    with pytest.raises(MovebookError, match="Give the total"):
        table.overrule("strong")
    assert table.overrule("5").sheets["Ada"]["gear"] == ["lamp"]


def test_only_a_move_just_played_with_a_roll_can_be_overruled():
    table = open_table()
    table.run("rest", actor="Ada")
    with pytest.raises(MovebookError, match="no roll"):
        table.overrule("miss")
    table.run("hold", actor="Ada", dice=[1, 1])
    table.note("later")
    with pytest.raises(MovebookError, match="no move to overrule"):
        table.overrule("weak")


def test_only_adding_and_taking_away_set_off_rules():
    table = open_table()
    assert table.set("Ada", {"strain": 5}).sheets["Ada"]["scars"] == 0
    needs = table.set("Ada", {"strain+": 1})
    assert (needs.who, needs.name) == ("gm", "scarred")
    assert table.set("Ada", {"strain+": 1}, inputs={"scarred": True}, resume=needs.resume).sheets["Ada"]["scars"] == 1


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"strain": 6}, "from 0 to 5"),
        ({"strian": 1}, "Did you mean `strain`"),
        ({"steady": 1}, "worked out"),
        ({"motto+": "x"}, "nothing can be added"),
        ({"scars": 1, "gear-": "rope"}, 'no "rope" in `gear`'),
        ({"wounds-": "arm"}, 'no "arm" in `wounds`'),
        ({"wounds.arm": 2}, "does not lead to a field"),
        ({"lasting+": "Heartend"}, 'Did you mean "Heartened"'),
    ],
)
def test_a_bad_setting_changes_nothing(values, says):
    table = open_table()
    before = files()
    with pytest.raises(MovebookError, match=says):
        table.set("Ada", values)
    assert files() == before


def test_a_near_name_is_questioned_not_created():
    table = open_table("guard:\n  Adela: {wounds: [ankle]}")
    before = files()
    steps = [
        table.run("trade", {"foe": "Adella"}),
        table.add("guard", "Adella"),
        table.set("Adela", {"wounds.ankel.depth": 2}),
    ]
    assert [step.options for step in steps] == [["Adela", "new"], ["Adela", "new"], ["ankle", "new"]]
    assert files() == before
    table.set("Adela", {"wounds.ankel.depth": 2}, inputs={"meant": "ankle"})
    table.add("guard", "Adella", inputs={"meant": "new"}, resume=steps[1].resume)
    assert (list(table.sheets()), table.sheets()["Adela"]["wounds"]["ankle"]["depth"]) == (["Adela", "Adella"], 2)


def test_fields_follow_a_renamed_sheet_and_let_go_of_a_retired_one():
    table = open_table("guard:\n  Ada: {wounds: [arm], nursing: arm}\n  Bo: {partner: ada, nursing: Ada.wounds.arm}")
    table.rename("ada", "Ada Grey")
    table.rename("Ada Grey.wounds.arm", "elbow")
    assert "Bo: {partner: Ada Grey, nursing: Ada Grey.wounds.elbow}" in Path("t.yaml").read_text()
    with pytest.raises(MovebookError, match="already a guard called Bo"):
        table.rename("Ada Grey", "BO")
    table.retire("Ada Grey")
    assert [table.sheets()["Bo"][field] for field in ("partner", "nursing")] == [None, None]
    assert (list(table.sheets("guard")), table.warnings) == (["Bo"], [])


def test_a_lasting_rule_is_saved_until_its_period_ends():
    table = open_table()
    table.run("hold", actor="Ada", dice=[6, 6])
    assert Table.open("t.yaml").run("hold", actor="Ada", dice=[1, 1]).rolls[0].total == 5
    assert "`end watch`" in table.end("evening").notes[0]
    table.end("Watch")
    assert "lasting" not in Path("t.yaml").read_text() and table.sheets()["Ada"]["strain"] == 0
    with pytest.raises(MovebookError, match="Did you mean `watch`"):
        table.end("wacth")


@pytest.mark.parametrize(
    ("what", "dice", "total"), [("3d6", [1, 2, 3], 6), ("D20 - 1 + 2d4", [20, 1, 1], 21), ("2 fate dice+3", [-1, 0], 2)]
)
def test_plain_dice(what, dice, total):
    table = open_table()
    assert table.roll(what, dice=dice).rolls[0].total == total
    assert next(table.log()).dice == dice


@pytest.mark.parametrize(
    "what", ["", "7", "3d", "d0", "2d6 3", "1001d6", "d99999", "2 odd dice", "9" * 5000 + "d6"], ids=len
)
def test_what_is_not_plain_dice(what):
    with pytest.raises(MovebookError):
        open_table().roll(what)


def test_reloading_takes_up_edits_and_keeps_the_old_rules_if_they_are_broken():
    table = open_table()
    assert not table.reload()
    edit("keep.rules", "All is quiet.", "All is {loud}.")
    with pytest.raises(MovebookError, match="loud"):
        table.reload()
    assert table.run("set watch", actor="Ada").text == ["All is quiet."]
    edit("keep.rules", "{loud}", "loud")
    assert table.reload() and table.run("set watch", actor="Ada").text == ["All is loud."]


@pytest.mark.parametrize(("dice", "is_revealed"), [([1, 1], False), ([3, 3], True), ([6, 6], True)])
def test_a_secret_is_in_no_file_until_it_is_revealed(dice, is_revealed):
    def on_disk():
        return b"".join(path.read_bytes() for path in Path().iterdir() if path.suffix != ".rules")

    table = open_table()
    needs = table.run("bargain", {"curse": "lycanthropy"}, picks=["cursed"], actor="Ada", dice=dice[:1])
    assert b"lycanthropy" not in on_disk() and needs.kind == "dice"
    table.run("bargain", dice=dice[1:], resume=needs.resume)
    for told in (on_disk().decode(), repr(list(table.log())), repr(table.undo())):
        assert ("lycanthropy" in told, "cursed" in told) == (is_revealed, is_revealed)


def test_adding_a_sheet_is_named_for_it_though_a_rule_changes_another():
    open_table()
    edit("keep.rules", "if scarred: add 1 to scars", "if scarred: add 1 to partner.scars")
    table = Table.open("t.yaml")
    table.add("guard", "Cy", [("partner", "Ada"), ("strain+", 5)])
    step = next(table.log())
    assert step.title.startswith("New guard created: Cy") and step.recap[-1] == "Ada's scars 0 → 1"
