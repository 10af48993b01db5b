import pytest

from support.command import movebook

GAME = """
ruleset "Night Watch"
credit "Written for these tests."
roles gm

sheet character:
  nerve: number -1..3
  strain: number 0..5 "How worn you are"
  coins: number 0..
  armed: yes/no
  wounds: many wound

sheet wound:
  depth: number 0..3
  dressed: yes/no

let toll = 2

default roll basic(bonus):
  let thrown = 2d6
  total thrown + bonus
  band miss 6-
  band hit 7+
  band strong_hit 10+

procedure wear(who, amount):
  add amount to who.strain

move "Stand Firm":
  when you refuse to back down
  ask foe: character
  roll + nerve
  on a hit:
    choose 1:
      - [press] You wear {foe} down.
        do wear(foe, 2)
      - [bribe, if strong_hit] Pay {toll} coins.
        subtract toll from coins
"""


@pytest.fixture
def handout(write):
    """`handout(text)` is the Markdown for a small game with that text after it, or with it as house rules."""

    def made(text="", house="", flags=""):
        write(GAME + text, "game.rules")
        write(f'ruleset "Ours"\nextends "game.rules"\n{house}', "ours.rules")
        ran = movebook(f"handout {'ours' if house else 'game'}.rules {flags}")
        assert ran.code == 0, ran.err
        return ran.out

    return made
