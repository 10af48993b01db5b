"""Every keyword but the reserved ones stays free for an author's own names."""

import pytest

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.formatter import format_text, meaning
from movebook.grammar.lexer import RESERVED
from movebook.grammar.parser import Parser

PARSER = Parser()
# These mean something in one place, though the grammar does not name them.
SOFT = ["d", "df", "d6kh2", "d6k", "kh2", "dl", "rolled", "otherwise", "using", "bonus", "other"]
KEYWORDS = sorted(word for word in (*PARSER.keywords, *SOFT) if word.isalnum())
USES = {
    "name": """
let @ = 1
set @ to @ + 1
show @ as "Text"
bookkeeping @, @.@ and @, "Title"
procedure @(@): return @
procedure p(x, @): do @(@, @)
rule "R" after @: set @ to min(@, 2)
move "M":
  ask @: number 0..@ = @
  ask x: number, usually @ "How {@}?"
  let @ = @
  let y = @ * 2 - @
  let y = @ if @ else @
  let z = [@, @] where it is @ or @ > 1
  roll 2d6 + @
  roll + @ + 1
  roll (@)d6
  if @: add @ to @
  else if not @ and @: subtract @ from @
  if x or @: clear @
  for each @ in @: raise @ by @
  repeat while @: reroll @ where it < @
  choose @ from x
  choose up to @ from x
  spend @ on x
  spend @ from @
  give "G" to @ for @ uses
  play "M" as @ with @ = @
  return @
  > {@} and {@ + 1}
example "E":
  given @ = @, x.@ = 1
  expect @ is @
""",
    "label": """
move "M":
  choose 1:
    - [@] Text.
    - [@, cost 1, if picked(@)] Text.
amend move "M":
  remove option @
  replace option @: - [@] Text.
  add option after @: - Text.
example "E":
  pick @, @
""",
    "word": """
words w: @, x
words w:
  @ = 1 "Text"
  x, @
sheet s:
  f: one of @, x = @
  g: one of x, @
amend words w:
  add @ before @
  remove @
amend sheet s: add word @ after @ to f
move "M":
  ask q: one of x, @, usually @
  if q is @ or q is not @: set q to @
""",
    "field": """
sheet s:
  @: number = 1
  x: number 0..@
  let y = @ + 1
amend sheet s:
  @: text
  replace @: number
  remove @
  add word w to @
rule "R" whenever @ reaches 3: add 1 to x.@
rule "R" whenever x.@ falls to @: set @ of x to @ of you
move "M":
  add new "x" to @ with @ = 1 as @
  remove x from @
  let y = @ named x
  ask z: one from @
  choose 1: - [x, cost 1 @] Text.
""",
    "kind": """
sheet @:
  x: @
  y: many @
amend sheet @: x: number
remove sheet @
move "M" for @:
  ask x: @
  ask y: @ = none
  for each z in every @: add 1 to the @.x
rule "R" after roll r for @: stop
example "E": given @ "Name" with x = 1
""",
    "band": """
roll r:
  band @ 7+
  flag @ if @
  on @: stop
amend roll r:
  replace band @ 6-
  remove band @
  remove on @
move "M":
  roll r() without @
  on @: stop
  on a @ only: stop
  on x, @: stop
  on @ or x: stop
  if r is @: set outcome to @
example "E": expect @
""",
    "role": """
roles @, x
roles x and @
move "M":
  @ chooses 1: - Text.
  @ chooses n from x
  @ secretly chooses up to 2 as y: - Text.
  @ offers 2 from x as y
  ask @ for x: number
""",
    "list": """
list @: - Text.
amend list @: remove option x
remove list @
amend move "M": add option to @: - Text.
move "M":
  list @: - Text.
  choose 1 from @
  spend x on @
  offer 2 from @ as @
  reveal @
  apply @
""",
    "roll, die or period": """
default roll @(x): total 2d6
die @: 1, 2
periods @
rule "R" before roll @: let x = 2 @ dice
rule "R" at end of @: end @
move "M":
  roll @(1)
  give "G" until end of @
""",
    "name in a later form": """
private let @ = 1
private procedure @(@): stop
private list @: - Text.
to suffer (@) harm: add @ to the roll
optional rule "R" before you suffer (@) harm for @ once per @ if rolled with @:
  cost: spend 1 from @
  use @ instead of @
rule "R" after @ ahead of "S" if @: stop
rule "R" at start of @: start the @
sheet s:
  @: number for each @
  only @ and x see @, @ while @
  everyone sees @
  section "S": @ and @
  draw @ as dots
  draw @, @ only while @
  @ was called @
roll r(@):
  bonuses go to @
  bands of @
  band @ above @ if @
  band @ if @
table "T" for @:
  columns @ | @ > 1
  1: {@} | {roll on "T"}
move "M" for @ twice a @:
  suffer @ harm
  x.@ suffers @ + 1 harm
  let x = (@)d(@) + 2d(@)
  drop @ where it < @
  drop highest(@, @)
  assign @, @ to @ and @
  everyone in @ rolls r(@) as @
  set @ with x to x.@ with @
  ask x: one from @, or new
  roll on "T" with @ = @
  choose 1: - [x, once per @] Text.
""",
}


@pytest.mark.parametrize("use", USES)
def test_each_keyword_reads_as_an_ordinary_name_does(use):
    def read(word):
        return PARSER.parse(USES[use].replace("@", word), "a.rules")

    assert read("zebra").diagnostics == ()
    ordinary = meaning(read("zebra"))
    for word in sorted(set(KEYWORDS) - RESERVED):
        renamed = [part.replace("zebra", word) if isinstance(part, str) else part for part in ordinary]
        assert meaning(read(word)) == renamed, word


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("let x = 2 with dice", n.Throw),
        ("let x = (n) d die", n.Throw),
        ("let x = d(6)", n.Call),
        ("let x: roll on", n.Roll),
        ("let x: roll again", n.Roll),
        ("let x: drop chooses 1 from y", n.Choose),
        ("let x: add 1 to y with a = 1", n.Binding),
        ('let x: play "M" as y with a = 1', n.Binding),
        ('rule "R" after roll for twice: stop', d.Around),
    ],
)
def test_a_later_form_yields_where_the_line_already_had_a_meaning(text, shape):
    tree = PARSER.parse(text, "a.rules")
    shapes = {type(node) for node in n.walk(tree)}
    assert shape in shapes
    assert not shapes & {n.WithSheet, n.RollOn, n.Drop, n.Uses}


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_a_reserved_word_is_refused_as_a_name(word):
    (found,) = PARSER.parse(f"let {word} = 1", "a.rules").diagnostics
    assert f"`{word}` cannot be a name" in found.message


def test_the_formatter_keeps_the_case_of_a_name_that_is_spelled_like_a_keyword():
    text = 'MOVE "A":\n  ASK List: NUMBER\n  ADD List TO More\n'
    assert format_text(PARSER, text, "a.rules") == 'move "A":\n  ask List: number\n  add List to More\n'
