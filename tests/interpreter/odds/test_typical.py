import pytest

from movebook import load
from movebook.interpreter.odds.typical import typical_odds
from movebook.interpreter.service.ruleset import program_of


@pytest.mark.parametrize(
    ("rules", "move", "chosen"),
    [
        ("city-of-mist", "investigate", "power=-1..3"),
        ("city-of-mist", "look beyond", "mythos=-1..3"),
        ("city-of-mist", "spend a clue", "--set clues=3"),
        ("blades-in-the-dark", "action roll", "rating=0..4"),
        ("blades-in-the-dark", "engagement", "target=strong..exposed"),
        ("blades-in-the-dark", "resist", "--set finesse=0..1 --set prowl=1"),
        ("ironsworn", "secure an advantage", "stat=edge --set edge=0..4"),
    ],
)
def test_it_sweeps_what_a_player_would_call_the_main_number(rules, move, chosen):
    ruleset = load(rules)
    found = typical_odds(program_of(ruleset), move)
    assert str(found) == chosen
    assert ruleset.odds(move, found.inputs, sheet=found.sheet) == found.odds
