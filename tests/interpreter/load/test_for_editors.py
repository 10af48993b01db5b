"""What an editor needs from a load: text that is not saved yet, and the names that would have fitted."""

import pytest

from movebook.interpreter.load.analysis import analyse

BASE = """
    let cost = 1
    move "Pay":
      roll 2d6
      on 7+:
        choose 1:
          - [coins] Coins.
"""


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ('move "M":\n  let own = 1\n  > {zzz}', ("own", "cost")),
        ('move "M": play "zzz"', ("Pay", "M")),
        ("set zzz to 1", ("cost",)),
        ('amend move "Pay": remove option zzz', ("coins",)),
        ('amend move "Pay": remove on zzz', ("7+",)),
    ],
)
def test_an_unknown_name_carries_the_known_ones(write, text, known):
    write(BASE, "base.rules")
    (found,) = analyse(write(f'extends "base.rules"\n{text}')).diagnostics
    assert found.known == known


def test_a_file_that_was_never_saved_joins_its_folder(write, tmp_path):
    write(BASE, "game/ruleset.rules")
    write('move "Z": stop', "game/z.rules")
    unsaved = {str(tmp_path / "game/new.rules"): 'move "New": > {cost}', str(tmp_path / "other.rules"): "broken"}
    analysis = analyse("game/new.rules", unsaved=unsaved)
    assert (analysis.program.book.names("move"), analysis.diagnostics) == (["Pay", "New", "Z"], [])
