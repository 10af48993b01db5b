import pytest
from lsprotocol import types

IN_VIEW = ["nerve", "stance", "contacts", "push_cost"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('move "M":\n  ask foe: contact\n  add 1 to foe.‸', ["trust"]),
        ('move "M":\n  for each c in contacts:\n    if (c.tr‸\n      stop', ["trust"]),
        ('move "M":\n  ask foe: contact\n  > 🎲 {{x}} {foe.‸', ["trust"]),
        ('move "M":\n  ask foe: contact\n  ask n: number "Is it {max(1, foe.‸', ["trust"]),
        ('move "M":\n  roll + 1\n  on ‸', ["miss", "hit"]),
        ('move "M":\n  roll + 1\n  on a m‸iss:\n    > Oh.', ["miss", "hit"]),
        ('amend move "Stand Firm":\n  remove option ‸', ["guard", "press"]),
        ('amend move "Run":\n  add option after ‸', ["far", "fast"]),
        ('amend move "Run":\n  if picked(‸', ["far", "fast"]),
        ('example "E":\n  play "Run"\n  play "Stand Firm"\n  pick ‸', ["guard", "press"]),
        ('example "E":\n  play "Stand Firm" with ‸', ["push_cost", "edge"]),
        ('example "E":\n  given ‸', ["nerve", "stance", "contacts"]),
        ("amend move ‸", ["Stand Firm", "Run"]),
        ('rule "R" before roll basic in "St‸', ["Stand Firm", "Run"]),
        ('remove rule "‸"', ["Forward"]),
        ('move "M":\n  give "‸', ["Forward"]),
        ('rule "R" after roll ‸', ["basic"]),
        ('rule "R" at end of ‸', ["scene"]),
        ("set ‸", ["push_cost"]),
        ('move "M":\n  do ‸', ["wear"]),
        ('move "M":\n  roll 4 ‸', ["fate"]),
        ('move "M":\n  let ‸', []),
        ('move "‸', []),
    ],
)
async def test_only_the_names_that_fit(editor, text, names):
    assert await editor.extend(text).names() == names


async def test_names_in_view_follow_the_scope(editor):
    text = 'move "M":\n  let early = 1\n  for each gone in contacts: stop\n  add ‸\n  let late = 2'
    names = await editor.extend(text).names()
    assert names[:5] == ["early", *IN_VIEW]
    assert {"wear", "highest"} <= set(names)
    assert not {"gone", "late", "edge", "amount", "miss"} & set(names)
    assert {"bonus", "miss"} <= set(await editor.extend('rule "R" after roll basic:\n  if ‸').names())


async def test_the_words_of_a_field_come_first(editor):
    assert (await editor.extend('move "M": set stance to ‸').names())[:4] == ["calm", "rattled", "nerve", "stance"]


async def test_names_are_offered_while_much_else_is_broken(editor):
    text = 'let ok = 1 +\nmove "M"\n  let one_ = (2\n  what is this\n  else: stop\n  if 1 >:\n    add ‸\n  > {'
    assert {"ok", "one_", "nerve"} <= set(await editor.extend(text).names())
    assert "own" in await editor.type('extends "nowhere"\nlet own = 1\nmove "M": > {‸').names()


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("‸", {"move", "amend", "rule", "example"}, {"on", "choose"}),
        ('move "M":\n  ‸', {"when", "roll", "choose"}, {"move", "band"}),
        ("amend roll basic:\n  ‸", {"band", "replace"}, {"when"}),
        ('move "M":\n  add 1 ‸', {"to"}, {"from", "roll"}),
        ('rule "R" ‸', {"before", "after", "whenever", "at"}, {"move"}),
    ],
)
async def test_keywords_that_fit(editor, text, present, absent):
    labels = set(await editor.extend(text).completions())
    assert present <= labels
    assert not absent & labels


@pytest.mark.parametrize(
    "line", ["> It is ne‸", "> A (‸", "> {nerve} a‸", "> {{ne‸", "when you ‸", "# add ‸", "stop # ‸", "roll 2‸"]
)
async def test_nothing_in_prose_comments_or_numbers(editor, line):
    assert await editor.extend(f'move "M":\n  {line}').completions() == {}


async def test_bases_are_shipped_names_and_neighbours(editor):
    editor.save("a.rules", "")
    editor.save("more/extra.rules", "")
    names = await editor.type('extends "‸"').names()
    assert {"city-of-mist", "base.rules"} <= set(names)
    assert "a.rules" not in names
    assert "more/extra.rules" in await editor.type('extends "more/‸"').names()


@pytest.mark.parametrize(
    ("text", "label", "replaced", "new"),
    [
        ('move "🎲": play "Stand F‸" as you', "Stand Firm", '"Stand F"', '"Stand Firm"'),
        ('rule "🎲" after roll basic in "St‸, "Run":\n  stop', "Stand Firm", '"St', '"Stand Firm"'),
        ('let 𝔸größe = 1\r\nmove "🎲": > {𝔸gr‸ö}', "𝔸größe", "𝔸grö", "𝔸größe"),
    ],
)
async def test_the_whole_word_or_title_is_replaced(editor, text, label, replaced, new):
    edit = (await editor.extend(text).completions())[label].text_edit
    assert (editor.marked(editor.uri("a.rules"), edit.range)[2], edit.new_text) == (replaced, new)


async def test_a_name_comes_with_its_declaration(editor):
    item = (await editor.extend('move "M": add 1 to ‸').completions())["nerve"]
    assert (item.kind, item.detail) == (types.CompletionItemKind.Field, 'nerve: number -1..3 = 1 "How steady you are"')
