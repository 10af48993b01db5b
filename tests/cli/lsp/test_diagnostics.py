import pytest
from lsprotocol import types

UNKNOWN = ["unknown-name"]


async def test_a_finding_comes_with_its_help_and_goes_when_mended(editor):
    (found,) = await editor.extend('move "M": add 1 to nerv').findings("a.rules", UNKNOWN)
    assert editor.marked(editor.uri("a.rules"), found.range) == ("a.rules", 2, "nerv")
    assert found.message == "Nothing here is called `nerv`.\nDid you mean `nerve`?"
    assert found.severity == types.DiagnosticSeverity.Error
    await editor.extend('move "M": add 1 to nerve').findings("a.rules", [])


async def test_a_related_place_may_be_in_a_base(editor):
    (found,) = await editor.extend("let push_cost = 3").findings("a.rules", ["duplicate"])
    (other,) = found.related_information
    assert editor.marked(other.location.uri, other.location.range) == ("base.rules", 9, "push_cost")


async def test_a_warning_is_not_an_error(editor):
    for name in "ab":
        editor.save(f"{name}.rules", 'extends "base.rules"\nset push_cost to 1')
    (found,) = await editor.type('extends "a.rules", "b.rules"', "c.rules").findings("b.rules", ["conflict"])
    assert found.severity == types.DiagnosticSeverity.Warning


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('move "Café 🎲🎲": > 𝔸 {nerv}', 1),
        ('\ufeffmove "M": > {nerv}', 1),
        ('move "M":\r\n  > 🎲\r\n  > 🎲 {nerv}\r\n', 3),
        ('move "M":\r  > {nerv}', 2),
        ('move "M":\u2028  > 🎲\v  > {nerv}\n', 1),
        ('# a\u2028# b\f\nmove "M": > e\u0301 {nerv}', 2),
    ],
)
async def test_places_are_counted_as_the_editor_counts_them(editor, text, line):
    (found,) = await editor.type(text).findings("a.rules", UNKNOWN)
    assert editor.marked(editor.uri("a.rules"), found.range) == ("a.rules", line, "nerv")


async def test_a_finding_in_a_closed_base_goes_to_that_file_until_nothing_needs_it(editor):
    editor.save("base.rules", '\ufeffmove "🎲": > {nerv}\r\n')
    (found,) = await editor.extend("").findings("base.rules", UNKNOWN)
    assert editor.marked(editor.uri("base.rules"), found.range) == ("base.rules", 1, "nerv")
    await editor.findings("a.rules", [])
    editor.close("a.rules")
    await editor.findings("base.rules", [])


async def test_a_file_is_checked_again_when_its_base_is_edited_or_closed_unsaved(editor):
    await editor.extend('amend move "Run": > Go.').type(editor.base, "base.rules").findings("a.rules", [])
    await editor.type(editor.base.replace('"Run"', '"Flee"'), "base.rules").findings("a.rules", UNKNOWN)
    editor.close("base.rules")
    await editor.findings("a.rules", [])


async def test_a_base_that_appears_on_disk_is_noticed(editor):
    await editor.type('extends "late.rules"').findings("a.rules", ["missing-file"])
    assert [each.method for each in editor.client.registered] == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]
    editor.save("late.rules", 'move "M": > Here.')
    event = types.FileEvent(editor.uri("late.rules"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.findings("a.rules", [])


async def test_a_folder_is_one_ruleset_and_a_new_file_is_part_of_it(editor):
    editor.save("game/ruleset.rules", 'move "M": > {cost}')
    editor.save("game/z.rules", 'move "Z": > {cots}')
    editor.type('move "M": > {cost}', "game/ruleset.rules")
    await editor.findings("game/ruleset.rules", UNKNOWN)
    await editor.type("let cost = 1", "game/new.rules").findings("game/ruleset.rules", [])
    # Findings are sent a file at a time. The reply to a request comes after all of them.
    await editor.outline()
    (found,) = await editor.findings("game/z.rules", UNKNOWN)
    assert "Did you mean `cost`?" in found.message


async def test_an_untitled_buffer_finds_its_bases_in_the_workspace(editor):
    editor.type('extends "base.rules"\nmove "M": > {ne‸rve} {nerv}', "untitled:Untitled-1")
    (found,) = await editor.findings("untitled:Untitled-1", UNKNOWN)
    assert editor.marked("untitled:Untitled-1", found.range)[2] == "nerv"
    assert "How steady you are" in await editor.hover()


@pytest.mark.parametrize(("text", "code"), [("language 99\n", "newer-language"), ("a\0b", "unreadable-file")])
async def test_a_text_that_cannot_be_read_says_why_and_answers_nothing(editor, text, code):
    await editor.type(text).findings("a.rules", [code])
    assert not any([await editor.hover(), await editor.outline(), await editor.formatting(), await editor.location()])
