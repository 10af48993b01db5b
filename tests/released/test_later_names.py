"""A name that a game has gained since the first release stays free for an author.

If this fails for a name that you have just added, list it in the later-names.rules of its game. If the game already
uses that name for something else, pick another.
"""

import re
from pathlib import Path

import pytest
from released.exposed import exposed
from released.test_house_rules import GAMES

from movebook.interpreter.load.analysis import analyse
from movebook.interpreter.load.locations import SHIPPED
from movebook.interpreter.model.reach import options, reach
from support.command import movebook

pytestmark = pytest.mark.usefixtures("write")


def gained(game):
    """Each new name, with the sort and key of what holds it."""
    released = set((Path(__file__).parent / "exposed" / f"{game}.txt").read_text("utf-8").splitlines())
    # A new option may share the label of an old one: an author's option with that label was already in its company.
    labels = {line.split()[0] for line in released if line.startswith("[")}
    places = (line.split() for line in sorted(exposed(game) - released))
    return [(name, sort, key) for name, _, sort, key in places if name not in labels]


GAINED = {game: gained(game) for game in GAMES}
VALUES = {game: [each for each in GAINED[game] if each[0][0] != "["] for game in GAMES}
WITH_GAINS = [game for game in GAMES if VALUES[game]]

# Each declares NAME and says it, so that the move says "7" if NAME is the author's. MOVE holds or reads the game's.
COLLISIONS = {
    "top-level let": ('let NAME = 7\namend move "MOVE":\n  add at start: > Mine is {NAME}.', ""),
    "top-level ask": ('ask NAME: number = 0\namend move "MOVE":\n  add at start: > Mine is {NAME}.', "NAME=7"),
    "word": ('words mine_NAME: NAME = 7\nrule "NAME" before move "MOVE": > Mine is {NAME + 0}.', ""),
    "ask in the move": ('amend move "MOVE":\n  add at start:\n    ask NAME: number\n    > Mine is {NAME}.', "NAME=7"),
    "ask in a rule": ('rule "NAME" before move "MOVE":\n  ask NAME: number\n  > Mine is {NAME}.', "NAME=7"),
    "let in the move": ('amend move "MOVE":\n  add at start:\n    let NAME = 7\n    > Mine is {NAME}.', ""),
    "field": ('amend sheet character: NAME: number = 7\nrule "NAME" before move "MOVE": > Mine is {NAME}.', ""),
}


def write_house_rule(game, text):
    Path("mine.rules").write_text(f'extends "{game}"\n{text}\n', "utf-8")


def move_that_reaches(game):
    """For each new name, the title of a move that declares it or asks for it."""
    program = analyse(game).program
    found = {}
    for name, sort, key in VALUES[game]:
        for move in map(program.move, program.moves):
            units = reach(program, move, through_plays=False)
            offered = {option.span for option in options(units)}
            held = program.book.definitions[sort][key]
            in_list = sort == "list" and held.options[0].span in offered
            if move.kind == program.first_kind and (in_list or any((u.sort, u.key) == (sort, key) for u in units)):
                found.setdefault(name, move.name)
    assert set(found) == {name for name, _, _ in VALUES[game]}
    return found


@pytest.mark.parametrize("collision", COLLISIONS)
@pytest.mark.parametrize("game", WITH_GAINS)
def test_the_authors_name_is_theirs_alone(game, collision):
    text, answer = COLLISIONS[collision]
    moves = move_that_reaches(game)

    def filled(template, name):
        return template.replace("NAME", name).replace("MOVE", moves[name])

    stops = [f'amend move "{title}":\n  add at start: stop' for title in set(moves.values())]
    write_house_rule(game, "\n".join([*stops, *(filled(text, name) for name in moves)]))
    analysis = analyse("mine.rules")
    assert analysis.diagnostics == []
    asks = [ask for unit in analysis.program.units for ask in unit.asks]
    assert [ask.name for ask in asks if ask.key in moves and ask.span.file != "mine.rules"] == []
    for title in set(moves.values()):
        names = [name for name in moves if moves[name] == title]
        answers = [filled(answer, name) for name in names if answer]
        said = movebook(["run", "mine.rules", title, *answers, "--seed", "1"]).text
        assert said.count("Mine is 7.") == len(names), said


@pytest.mark.parametrize("game", WITH_GAINS)
def test_the_games_own_examples_pass_with_every_new_name_taken(game):
    names = {name for name, _, _ in VALUES[game]}
    texts = [file.read_text("utf-8") for file in sorted(Path(SHIPPED, game).glob("*.rules"))]
    examples = "\n".join(example for text in texts for example in re.findall(r"(?m)^example .*\n(?: .*\n)+", text))
    examples = re.sub(rf"\b({'|'.join(names)}) =", r"game_\1 =", examples)
    write_house_rule(game, "".join(f'let {name} = "mine"\n' for name in names) + examples)
    tested = movebook("test mine.rules")
    assert tested.code == 0, tested.text
    assert "game_" in examples


@pytest.mark.parametrize("game", GAMES)
def test_an_added_option_keeps_its_number_and_may_have_a_new_label(game):
    for label, sort, key in (each for each in GAINED[game] if each[0][0] == "["):
        write_house_rule(game, f"amend {sort} {key}:\n  add option:\n    - {label} Mine.")
        analysis = analyse("mine.rules")
        assert analysis.diagnostics == []
        *_, mine, games = analysis.program.book.definitions[sort][key].options
        assert (mine.span.file, mine.label.key, games.label.key) == ("mine.rules", label[1:-1], f"game_{label[1:-1]}")


@pytest.mark.parametrize(
    "line",
    [
        "set postpone to yes",
        "replace ask postpone: yes/no = yes",
        'rule "Always" after postpone: set postpone to yes',
        'amend move "Suffer Harm":\n  add at start: set postpone to not postpone',
    ],
)
def test_an_author_who_has_not_taken_a_name_reaches_the_games(line):
    write_house_rule("blades-in-the-dark", line)
    assert movebook("run mine.rules suffer-harm level=2 --format json").json["sheets"]["you"]["pending"]


def test_a_sheet_in_an_example_may_have_a_new_name():
    example = 'example "E":\n  play "Action Roll" with rating = 1, clock = Followers\n  dice 6\n'
    write_house_rule("blades-srd", f"{example}  expect Followers.filled is 2")
    assert movebook("test mine.rules").code == 0


@pytest.mark.parametrize(
    "line",
    [
        *(f'remove move "{title}"' for title in ("Action Roll", "Set Up", "Lead", "Payoff")),
        'replace move "Set Up": > Mine.',
        'replace lasting rule "Set up" after effect: raise effect by 2',
        'amend move "Payoff": replace ask haul: number = 3',
        "set push to no",
        "amend list desperate_consequences: remove option lost_opportunity",
        "amend list controlled_consequences: remove option extra_time",
    ],
)
def test_a_house_rule_may_remove_or_replace_what_a_later_game_changes(line):
    write_house_rule("blades-in-the-dark", line)
    Path("both.rules").write_text('extends "mine.rules", "blades-srd"\n', "utf-8")
    analysis = analyse("both.rules")
    assert analysis.diagnostics == []
    assert not any(line == f'remove move "{title}"' for title in analysis.program.book.names("move"))
