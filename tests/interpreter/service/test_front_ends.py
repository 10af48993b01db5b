"""What a bot or an app is given: typed questions, the game as data, one viewer's copy, and typed lines."""

import ast
import json
import re
from pathlib import Path

import pytest

from movebook import MovebookError, Needs, Table, as_json, lint, load
from support.tables import open_table

SHEETS = "guard:\n  Ada: {wounds: [arm, ankle], strain: 1}\n  Bo: {}\ngate:\n  North Gate: {size: 6}"


@pytest.fixture
def table(write):
    return open_table(SHEETS)


def test_a_question_is_typed(table):
    old = table.run("reopen", actor="Ada").question
    assert (old.name, old.type.form, old.is_open, old.fewest, old.most) == ("old", "sheet", False, 1, 1)
    assert [(each.value, each.kind, each.owner, each.field) for each in old.type.choices] == [
        ("arm", "wound", "Ada", "wounds"),
        ("ankle", "wound", "Ada", "wounds"),
    ]
    team = table.run("stand", actor="Ada").question
    assert (team.type.kind, team.type.many, team.is_open) == ("guard", True, True)
    assert [each.value for each in team.type.choices] == ["Ada", "Bo"]
    picks = table.run("hold", actor="Bo", dice=[3, 3]).question
    assert (picks.type.form, picks.addressee, picks.fewest, picks.most) == ("option", "GM", 1, None)
    assert table.run("hold", actor="Ada", dice=[]).question is None


def test_a_number_has_its_bounds(write):
    type = load(write('move "M":\n  ask n: number -1..4\n  > {n}')).run("m").question.type
    assert (type.form, type.low, type.high) == ("number", -1, 4)


def test_the_game_described(table):
    game = table.ruleset.describe()
    guard, wound, gate = game.kinds
    fields = {field.name: field for field in (*guard.fields, *gate.fields)}
    assert (wound.is_entry, gate.is_entry, fields["damage"].size, fields["steady"].worked_out) == (
        True,
        False,
        "size",
        True,
    )
    assert (fields["nerve"].type.low, fields["nerve"].type.high, fields["nerve"].start) == (-1, 3, 1)
    assert [each.value for each in fields["stance"].type.choices] == ["calm", "rattled", "broken"]
    assert [[each.label for each in part] for part in (game.roles, game.periods, game.bands)] == [
        ["GM"],
        ["watch"],
        ["miss", "weak", "strong"],
    ]
    moves = {move.title: move for move in game.moves}
    assert (moves["Hold the Door"].needs_actor, moves["Set Watch"].needs_actor) == (True, False)
    assert [each.name for each in moves["Bargain in the Dark"].inputs if each.secret] == ["curse"]


def test_a_sheet_has_its_kind_and_present_ranges(table):
    [gate] = table.full_sheets("gates")
    assert (gate.kind.name, [each.field.type.high for each in gate.values]) == ("gate", [None, 6])
    [ada] = table.full_sheets("ada")
    assert [entry.path for each in ada.values for entry in each.entries] == ["Ada.wounds.arm", "Ada.wounds.ankle"]
    paused = table.run("hold", {"brace": True}, actor="Ada", dice=[3, 3])
    assert [table.full_sheets("ada", during=when)[0].data["strain"] for when in (paused, None)] == [2, 1]


def test_everything_can_become_json(table):
    table.run("hold", actor="Bo", dice=[3, 3])
    data = [table.ruleset.describe(), table.full_sheets(), table.waiting(), table.preview("hold", actor="Ada")]
    assert json.loads(json.dumps(as_json(data)))[2][0]["needs"]["question"]["type"]["form"] == "option"


def test_a_secret_is_in_its_owners_copy_and_no_other(table):
    first = table.run("bargain", actor="Ada", dice=[1, 1])
    second = table.reply(first, "cursed", by="gm")
    done = table.reply(second, "toads", by="GM")
    for viewer in (None, "Ada"):
        copies = [step.seen_by(viewer) for step in (first, second, done)]
        assert not re.search("curse|toads|robbed", f"{copies} {as_json(copies)} {[each.transcript for each in copies]}")
        assert copies[0][:13] == copies[1][:13] and copies[1].resume == ""
        assert "toads" not in copies[2].seen_by("gm").transcript
    assert second.seen_by("gm").question.name == "curse"
    assert "toads" in done.seen_by("gm").transcript and "toads" not in done.transcript


def test_only_whoever_decides_may_reply(table):
    secret, own = table.run("bargain", actor="Ada"), table.run("reopen", actor="Ada")
    for needs, speaker in [(secret, "Ada"), (own, "Bo")]:
        with pytest.raises(MovebookError, match="That question is for"):
            table.reply(needs.id, "1", by=speaker)
    assert table.reply(own.id, "2", by="gm").move == "Reopen"


def test_a_reply_names_all_its_picks(table):
    rules = table.ruleset
    assert rules.reply(rules.run("hold", dice=[3, 3]), "tired").picks == ["tired"]
    both = rules.reply(rules.run("hold", dice=[3, 3]), "2 and tire")
    assert isinstance(both, Needs) and rules.reply(both, "").picks == ["tired", "hurt"]


@pytest.mark.parametrize(
    ("line", "path", "value"),
    [
        ("north +2", ("North Gate", "damage"), 2),
        ("ada strain -1 because she rested", ("Ada", "strain"), 0),
        ("ada ankle +1", ("Ada", "wounds", "ankle", "depth"), 2),
        ("bo scars+=2", ("Bo", "scars"), 2),
        ("bo hold brace dice 6 6", ("Bo", "strain"), 1),
    ],
)
def test_a_line(table, line, path, value):
    table.enter(line)
    found = table.sheets()
    for key in path:
        found = found[key]
    assert found == value


@pytest.mark.parametrize(("line", "says"), [("ada +1", "Which number of Ada"), ("ada stran +1", "`Ada strain +1`")])
def test_a_number_is_never_guessed(table, line, says):
    with pytest.raises(MovebookError, match=re.escape(says)):
        table.enter(line)


def test_a_word_stands_for_the_one_move_that_asks_no_more(write):
    blades = Table.create("b.yaml", "blades-in-the-dark", example=True)
    assert blades.enter("vex prowl push dice 6 1 1").move == "Action Roll"
    assert blades.enter("vex prowess dice 6 1 1 auto").move == "Resist"
    write("rules: ironsworn\ncharacter:\n  Kira: {}\n", "i.yaml")
    with pytest.raises(MovebookError, match="`Kira face danger edge`"):
        Table.open("i.yaml").enter("kira edge")


def test_unsaved_text_stands_in_for_a_file(write):
    saved = write('move "Old":\n  > Old.')
    load(saved)
    text = 'move "New":\n  > New.\nexample "It says so":\n  play "New"\n  expect said("Old")\n'
    rules = load(saved, texts={saved: text})
    assert (rules.moves, load(saved).moves) == (["New"], ["Old"])
    assert [example.failure.code for example in rules.test().examples] == ["failed-example"]
    assert [found.code for found in lint("never.rules", texts={"never.rules": "move"})] == ["syntax"]
    write(f"rules: {saved}\n", "t.yaml")
    assert load("t.yaml", texts={saved: text}).moves == ["New"]


def test_a_table_is_never_made_over_a_file(table):
    with pytest.raises(MovebookError, match="already exists"):
        Table.create("t.yaml", "city-of-mist")


def test_no_message_below_the_front_ends_names_a_flag():
    root = Path(__file__).parents[3] / "interpreter"
    found = []
    for path in (
        path
        for folder in ("service", "store", "odds", "load", "run", "model")
        for path in (root / folder).rglob("*.py")
    ):
        calls = (
            node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Raise | ast.Assign)
        )
        texts = (each.value for node in calls for each in ast.walk(node) if isinstance(each, ast.Constant))
        found += [(path.name, text) for text in texts if isinstance(text, str) and re.search(r"(^|[ `])--[a-z]", text)]
    assert found == []
