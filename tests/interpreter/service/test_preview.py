"""A preview lists every question before the dice, and changes nothing."""

from fractions import Fraction
from pathlib import Path

import pytest

from movebook import MovebookError, Table, load
from support.tables import open_table

RULES = """
    roles gm
    sheet hero:
      might: number = 2
      tired: yes/no
    ask effort: yes/no = no
    ask edge: number = 1 if effort else 0
    roll pool(size):
      total highest((size)d6)
      band fail 1-3
      band win 4-6
    rule "Weary" before roll pool:
      if tired: subtract 1 from size
    move "Try":
      ask style: one of bold, sly
      ask gm for danger: number 1..3, usually 2
      refuse if effort and style is sly: > Sly takes no effort.
      choose up to 1:
        - [shout] Shout.
      roll pool(might + edge)
      on win:
        ask prize: text
        > {prize}, at danger {danger}.
    move "Rest":
      set tired to no
"""


@pytest.fixture
def rules(write):
    return load(write(RULES))


def answers(preview):
    return {each.question.name: (each.value, each.source) for each in preview.answers}


def test_a_missing_answer_does_not_hide_the_questions_after_it(rules):
    preview = rules.preview("try")
    assert answers(preview) == {
        "style": (None, "missing"),
        "danger": (2, "usual"),
        "effort": (False, "default"),
        None: ([], "usual"),
        "edge": (0, "default"),
    }
    assert (preview.is_ready, preview.dice, preview.odds) == (False, [], None)


def test_each_modifier_has_its_source_and_the_odds_follow(rules):
    preview = rules.preview("try", {"style": "bold", "effort": True}, sheet={"tired": True}, picks=["shout"])
    assert [each[:3] for each in preview.modifiers] == [
        ("might", 2, "dice"),
        ("effort", 1, "dice"),
        ("Weary", -1, "dice"),
    ]
    assert (preview.dice, preview.summary) == (["2d6"], "Might 2, effort +1d, Weary −1d")
    assert answers(preview)[None] == (["shout"], "given")
    assert preview.odds.rows[0].outcomes == {"fail": Fraction(1, 4), "win": Fraction(3, 4)}
    assert preview.odds.notes == ["These odds take prize to be something."]
    assert rules.preview("try", {"style": "bold"}, odds=False).odds is None


def test_a_refusal_keeps_the_answers_that_led_to_it(rules):
    preview = rules.preview("try", {"style": "sly", "effort": True})
    assert (preview.refusal, preview.is_ready) == ("Sly takes no effort.", False)
    assert answers(preview)["effort"] == (True, "given")


def test_a_bad_answer_is_an_error_as_in_play(rules):
    with pytest.raises(MovebookError, match="`danger` must be"):
        rules.preview("try", {"danger": 9})


def test_a_move_with_no_dice(rules):
    preview = rules.preview("rest")
    assert (preview.is_ready, preview.dice, preview.odds) == (True, [], None)


def test_at_a_table_it_writes_nothing(write):
    table = open_table()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    preview = table.preview("hold", {"brace": True, "gate": "Postern"}, actor="Ada")
    assert preview.summary == "Nerve +2"
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_secret_question_is_for_its_owner_alone(write):
    table = open_table()
    for viewer, count in [(None, 0), ("Ada", 0), ("GM", 2)]:
        assert len(table.preview("bargain", actor="Ada", viewer=viewer).answers) == count


@pytest.mark.parametrize("game", ["blades-in-the-dark", "blades-srd", "city-of-mist", "dungeon-world", "ironsworn"])
def test_it_foretells_the_dice_of_every_shipped_move(game):
    rules, foretold = load(game), 0
    for move in rules.moves:
        given = []
        while missing := [
            each.question for each in rules.preview(move, given, odds=False).answers if each.source == "missing"
        ]:
            type = missing[0].type
            given.append((missing[0].name, type.choices[0].value if type.choices else max(type.low or 1, 1)))
        if dice := rules.preview(move, given, odds=False).dice:
            events = rules.run(move, given, seed=1, auto=True).events
            assert [event.fact.dice for event in events if type_name(event) == "Thrown"][: len(dice)] == dice
            foretold += 1
    assert foretold > 4


def type_name(event):
    return event.to_json()["event"]


def test_a_default_is_offered_though_play_never_asks_it(write):
    table = Table.create("t.yaml", "blades-in-the-dark", example=True)
    found = {each.question.name: each.question for each in table.preview("action roll", actor="Vex").answers}
    assert {"push", "position", "clock"} <= set(found)
    assert [(each.value, each.kind) for each in found["clock"].type.choices] == [("Vault", "clock"), ("Alarm", "clock")]
