"""What hovering over a name shows."""

import pytest


async def test_a_move_shows_its_odds_and_its_text_as_amended(editor):
    shown = await editor.extend('amend move "Stand‸ Firm":\n  remove option guard\n  > And more.').hover()
    assert "when you refuse to back down" in shown
    assert "> And more." in shown
    assert "untouched" not in shown
    # 2d6 is 7 or more in 21 throws of 36.
    assert any("0" in row.split() and "58.3%" in row for row in shown.replace("=", " ").split("\n"))


async def test_a_broken_file_has_text_but_no_odds(editor):
    shown = await editor.extend('move "M‸":\n  roll + 1\n  on a hit: > Good.\n  add 1 +').hover()
    assert "> Good." in shown
    assert "No odds while the rules have errors. The first is in a.rules, line 5." in shown


async def test_a_large_question_is_given_up(editor):
    text = 'move "M‸":\n  let all = 1000d10000\n  roll 1d6 + highest(all, 500)\n  on 9-: > Low.\n  on 10+: > High.'
    assert "they take too long" in await editor.type(text).hover()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('move "M": > {ner‸ve}', '# in sheet character\nnerve: number -1..3 = 1 "How steady you are"'),
        ('move "M":\n  roll + 1\n  on mi‸ss: stop', "# in default roll basic(bonus)\nband miss 6-"),
        ('move "M": do we‸ar(1)', "procedure wear(amount):\n  subtract amount from nerve"),
        ('move "M":\n  for each c in contacts: > {c‸}', '# in move "M"\nfor each c in contacts'),
        ('move "M": end sce‸ne', "periods scene"),
    ],
)
async def test_a_name_shows_its_declaration(editor, text, shown):
    assert await editor.extend(text).hover() == f"```movebook\n{shown}\n```\n"


async def test_a_base_shows_its_moves(editor):
    assert "Moves: Stand Firm and Run." in await editor.type('extends "ba‸se.rules"').hover()


async def test_an_authors_text_cannot_close_the_fence(editor):
    shown = await editor.type('move "M‸":\n  > ``` [a](b) <img src=x>').hover()
    card, rule_text = "M\n  ``` [a](b) <img src=x>\n", 'move "M":\n  > ``` [a](b) <img src=x>\n'
    assert shown == f"````text\n{card}````\n\n````movebook\n{rule_text}````\n"


async def test_a_move_opens_with_its_card(editor):
    shown = await editor.extend('move "M‸":\n  when you rest\n  add 1 to nerve').hover()
    assert shown.startswith("```text\nM\n  When you rest: [+1 nerve]\n```\n")


async def test_a_card_survives_names_that_do_not_exist(editor):
    text = 'move "M‸":\n  roll lost(1)\n  do gone()\n  play "Nothing"\n  choose 1 from where_to\n  on odd: give "X"'
    assert "[go to Nothing]" in await editor.extend(text).hover()
