import os

import pytest

from movebook import MovebookError, lint, load
from movebook.interpreter.load.locations import rule_files
from support.command import movebook
from support.links import link

BASE = """
    credit "By the base."
    let cost = 1
    move "Pay":
      > {cost}
      choose 1:
        - [a] A.
        - [b] B.
"""


def said(rules):
    return load(rules).run("pay", auto=True).text


@pytest.fixture(autouse=True)
def _base(write):
    write(BASE, "base.rules")


def test_several_apply_in_order_and_a_base_loads_once(write):
    write('extends "../base.rules"\namend move "Pay":\n  > one', "sub/one.rules")
    write('extends "base.rules"\namend move "Pay":\n  > two', "two.rules")
    assert said(write('extends "two.rules", "sub/one.rules"')) == ["1", "two", "one"]
    assert load("a.rules").credits == ["By the base."]


def test_a_folder_is_one_ruleset_in_name_order(write):
    write('amend move "Pay":\n  > z', "game/z.rules")
    write('amend move "Pay":\n  > b', "game/b.rules")
    write('ruleset "Game"\nextends "../base.rules"\namend move "Pay":\n  > first', "game/ruleset.rules")
    assert said("game") == said("game/z.rules") == ["1", "first", "b", "z"]


def test_a_default_base_gives_way_to_the_game_before_it(write):
    write('let cost = 5\nmove "Pay":\n  > other {cost}', "other.rules")
    write('extends "base.rules" by default\nset cost to 2', "cheap.rules")
    assert said("cheap.rules") == ["2"]
    assert said(write('extends "other.rules", "cheap.rules"')) == ["other 2"]


def test_a_missing_base_is_the_only_finding(write):
    (found,) = lint(write('# Ours\nextends "bsae.rules"\nmove "M":\n  > {cost}'))
    assert (found.code, found.line, found.help) == ("missing-file", 2, 'Did you mean "base.rules"?')


def test_a_cycle_names_its_files(write):
    write('extends "a.rules"', "b.rules")
    with pytest.raises(MovebookError, match=r"a\.rules extends b\.rules extends a\.rules"):
        load(write('extends "b.rules"'))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("set cost to 2", "set cost to 3"),
        ('amend move "Pay":\n  > more', 'replace move "Pay":\n  > {cost}'),
        ('amend move "Pay":\n  replace option a:\n    - [a] One.', 'amend move "Pay":\n  remove option a'),
    ],
)
def test_overwriting_a_sibling_shows_both_places(write, first, second):
    write(f'extends "base.rules"\n{first}', "one.rules")
    write(f'extends "base.rules"\n{second}', "two.rules")
    (found,) = lint(write('extends "one.rules", "two.rules"'))
    assert (found.code, found.severity, found.file, found.related[0].file) == (
        "conflict",
        "warning",
        "two.rules",
        "one.rules",
    )
    write(f'extends "one.rules"\n{second}', "two.rules")
    assert lint("a.rules") == []


def test_the_file_that_extends_both_can_settle_it(write):
    write('extends "base.rules"\nset cost to 2', "one.rules")
    write('extends "base.rules"\nset cost to 3', "two.rules")
    assert lint(write('extends "one.rules", "two.rules"\nset cost to 4')) == []


def test_amending_what_a_sibling_removed_shows_the_removal(write):
    write('extends "base.rules"\nremove move "Pay"', "one.rules")
    write('extends "base.rules"\namend move "Pay":\n  > more', "two.rules")
    (found,) = lint(write('extends "one.rules", "two.rules"'))
    assert (found.code, found.file, found.related[0].source) == ("unknown-name", "two.rules", 'remove move "Pay"')


def test_a_folders_first_file_is_read_once_whatever_its_case(write):
    write('extends "../base.rules"\namend move "Pay":\n  > first', "game/Ruleset.rules")
    write('amend move "Pay":\n  > second', "game/A.rules")
    assert [os.path.basename(file) for file in rule_files("game")] == ["Ruleset.rules", "A.rules"]
    ignores_case = os.path.exists("game/ruleset.rules")
    if ignores_case:
        assert said("game") == said("game/Ruleset.rules") == ["1", "first", "second"]


@pytest.mark.parametrize("line", ["lint game", "lint game/b.rules", "lint a.rules", "run game pay", "fmt game"])
def test_a_link_cannot_show_a_file_of_another_kind(write, line):
    write('extends "../base.rules"', "game/ruleset.rules")
    write('extends "game"')
    link("game/b.rules", f"../{write('my diary', 'private.txt')}")
    ran = movebook(line)
    assert ran.code and "b.rules is a link" in ran.text and "diary" not in ran.text


def test_a_link_to_a_rules_file_is_followed():
    link("a.rules", "base.rules")
    assert said("a.rules") == ["1"]
