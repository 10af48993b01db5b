"""Each number in a roll is put down to where it really came from, or to nothing."""

import pytest

from support.command import movebook

GAME = """
sheet character:
  wits: number = 2
  edge: number = 1
  luck: number = 3
default roll basic(bonus):
  total 2d6 + bonus
  band miss 6-
  band hit 7+
let power = wits
procedure test(amount):
  roll + amount
move "Act":
"""


@pytest.mark.parametrize(
    ("lines", "rule", "heading"),
    [
        (["roll + power - edge"], "", "Wits +2, edge −1"),
        (["do test(wits + luck)"], "", "Wits +2, luck +3"),
        (["let bonus = luck + wits", "set luck to 0", "roll + bonus"], "", "Luck +3, wits +2"),
        (["let bonus = luck + wits", "set luck to 0", "set wits to 1", "roll + bonus"], "", "2d6 +5"),
        (["if luck is 0: let stat = wits", "else: let stat = edge", "roll + stat"], "", "Edge +1"),
        (["let stat = wits", "if luck is 0: add 1 to stat", "roll + stat"], "", "Wits +2"),
        (["let stat = wits", "add 1 to stat", "roll + stat"], "", "2d6 +3"),
        (["let held = power", "add 1 to power", "roll + held"], "", "Power +2"),
        (["roll + max(edge, 2)"], "", "2d6 +2"),
        (["roll + max(luck, 2)"], "", "Luck +3"),
        (["do test(wits)"], "before procedure test: add 1 to amount", "2d6 +3"),
        (["let stat = wits", "roll + stat"], 'before move "Act": set stat to luck', "2d6 +3"),
        (["roll + power"], 'before move "Act": set power to 5', "Power +5"),
        (["roll + power"], "after power: add 1 to power", "Wits +2, Blessed +1"),
    ],
)
def test_the_source_of_each_modifier(write, lines, rule, heading):
    write(GAME + "".join(f"  {line}\n" for line in lines) + (rule and f'rule "Blessed" {rule}\n'), "a.rules")
    assert f"  {heading}: 3 3 → " in movebook("run a.rules act --dice 3,3").out
