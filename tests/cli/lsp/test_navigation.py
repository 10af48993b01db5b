"""Go to definition, the outline and formatting."""

import pytest
from lsprotocol import types


@pytest.mark.parametrize(
    ("text", "line", "marked"),
    [
        ('move "🎲": add 1 to ner‸ve', 2, "nerve"),
        ('move "M": > 🎲🎲 {push_cost‸}', 9, "push_cost"),
        ('move "M": set stance to ‸rattled', 3, "rattled"),
        ('move "M": play "stand‸ firm"', 21, '"Stand Firm"'),
        ('move "M": clear "For‸ward"', 37, '"Forward"'),
        ('amend move "R‸un": > Go.', 32, '"Run"'),
        ('replace move "R‸un": > Go.', 32, '"Run"'),
        ('remove rule "For‸ward"', 37, '"Forward"'),
        ("set push‸_cost to 1", 9, "push_cost"),
        ('amend move "Stand Firm": remove option pre‸ss', 28, "press"),
        ("amend sheet contact: replace tru‸st: number", 7, "trust"),
        ('extends "ba‸se.rules"', 1, ""),
        ('move "M"\n  let x = (\n  do we‸ar(1', 18, "wear"),
    ],
)
async def test_definitions_in_a_base(editor, text, line, marked):
    assert await editor.extend(text).definition() == ("base.rules", line, marked)


async def test_a_definition_in_the_same_file_after_a_mark_and_with_crlf(editor):
    editor.type('\ufefflet größe = 1\r\nmove "𝔸": > {GRÖ‸SSE}\r\n')
    assert await editor.definition() == ("a.rules", 1, "größe")


async def test_a_definition_in_a_shipped_game(editor):
    found = await editor.type('extends "city-of-mist"\namend move "Inves‸tigate": > More.').location()
    assert found.uri.endswith("/rulesets/city-of-mist/core-moves.rules")


@pytest.mark.parametrize("text", ['mo‸ve "M": stop', 'move "M": > ner‸ve', 'move "M": > {noth‸ing}', "\n‸"])
async def test_nothing_where_there_is_no_name(editor, text):
    editor.extend(text)
    assert (await editor.definition(), await editor.hover()) == (None, None)


async def test_the_outline_survives_broken_lines(editor):
    editor.extend("""
        amend sheet character:
          luck: number 0..
        group "Fights"
        move "🎲 Hit"
          ask foe: contact
          roll + +
          choose 1:
            - [hard] Hard.
        rule "R" after roll basic: stop
        move "Unclosed
    """)

    def tree(symbols):
        return [(s.name, s.range.start.line + 1, s.range.end.line + 1, *tree(s.children or ())) for s in symbols]

    assert tree(await editor.outline()) == [
        ("character", 2, 3, ("luck", 3, 3)),
        ("Fights", 4, 11, ("🎲 Hit", 5, 9, ("foe", 6, 6), ("hard", 9, 9)), ("R", 10, 10), ('move "Unclosed', 11, 11)),
    ]


async def test_a_line_past_a_limit_hides_nothing_else(editor):
    (move,) = await editor.type(f'move "M":\n  let deep = {"(" * 300}1{")" * 300}\n  let fine = 1').outline()
    assert [part.name for part in move.children] == ["fine"]


async def test_formatting_keeps_line_ends_and_the_mark(editor):
    (edit,) = await editor.type('\ufeffMOVE "M" :\r\n\tRoll 2D6+1\r\n\t> 🎲').formatting()
    assert edit.new_text == '\ufeffmove "M":\r\n  roll 2d6 + 1\r\n  > 🎲\r\n'
    assert edit.range == types.Range(types.Position(0, 0), types.Position(2, 5))
    assert not await editor.type(edit.new_text).formatting()


async def test_a_broken_file_is_not_formatted(editor):
    assert not await editor.type('MOVE "M"\n\tRoll 2D6+').formatting()
