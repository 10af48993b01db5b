"""`movebook lint`: its formats and exit codes, `# allow`, and what it says about bases."""

import pytest

from movebook import MovebookError, lint, load
from support.command import movebook

GAP = 'move "A":\n  roll 2d6\n  on 7+: > Yes.\n'
CROSSING = 'move "A":\n  roll 2d6\n  on 7+: > Yes.\n  on 7-: > No.\n'


def codes(rules):
    return [found.code for found in lint(rules)]


def test_a_warning_does_not_stop_the_rules_and_an_error_does(write):
    assert load(write(GAP)).run("A", dice=[6, 6]).text == ["Yes."]
    with pytest.raises(MovebookError, match="crosses"):
        load(write(CROSSING))


@pytest.mark.parametrize(
    ("line", "silenced"),
    [
        ("# allow band-gap\n  roll 2d6", True),
        ("#Allow unused, band–gap: a miss does nothing\n  roll 2d6", True),
        ("# allow band-gap\n  # because a miss does nothing\n  roll 2d6", True),
        ("roll 2d6  # allow band-gap", True),
        ("# allow unused\n  roll 2d6", False),
        ("# allow band-gap\n  > First.\n  roll 2d6", False),
        ("# do not allow band-gap\n  roll 2d6", False),
    ],
)
def test_allow(write, line, silenced):
    assert codes(write(GAP.replace("roll 2d6", line))) == ([] if silenced else ["band-gap"])


def test_allow_does_not_silence_an_error(write):
    assert codes(write(CROSSING.replace("  on 7-", "  # allow band-overlap\n  on 7-"))) == ["band-overlap"]


def test_a_house_rule_hears_of_its_bases_errors_but_not_its_warnings(write):
    write('extends "base.rules"\nmove "B": > Hello.')
    write(GAP, "base.rules")
    assert codes("a.rules") == []
    write(CROSSING, "base.rules")
    assert codes("a.rules") == ["band-overlap"]


def test_a_named_game_may_hold_things_for_others(write):
    text = 'procedure spare: > Spare.\nmove "A": > Hello.'
    assert codes(write(text)) == ["unused"]
    assert codes(write(f'ruleset "Game"\n{text}')) == []


def test_a_missing_base_is_the_only_finding(write):
    assert codes(write(f'extends "gone.rules"\n{GAP}')) == ["missing-file"]


def test_the_others_are_reported_when_one_is_missing(write):
    ran = movebook(["lint", "gone.rules", write(GAP), "--format", "json"])
    assert ran.code == 2 and "gone.rules" in ran.err
    assert [found["code"] for found in ran.json] == ["band-gap"]


def test_a_shared_base_is_reported_once(write):
    write(CROSSING, "base.rules")
    names = [write('extends "base.rules"', name) for name in ("a.rules", "b.rules")]
    assert len(movebook(["lint", *names, "--format", "json"]).json) == 1


def test_github_annotations_are_escaped(write):
    ran = movebook(["lint", write('move "A":\n  play "50%"\n', "one, two.rules"), "--format", "github"])
    assert ran.code == 1
    assert ran.out == (
        "::error file=one%2C two.rules,line=2,col=8,endColumn=12,title=unknown-name"
        '::There is no move called "50%25".%0ATry "A".\n'
    )
    assert movebook(["lint", write(GAP), "--format", "github"]).out.startswith("::warning file=a.rules,line=2,")


@pytest.mark.parametrize("text", ["", "\ufeff\r\n  \r\n"])
def test_an_empty_file_is_valid_but_remarked_on(write, text):
    ran = movebook(["lint", write(text)])
    assert (ran.code, ran.out) == (0, "") and "a.rules is empty" in ran.err


@pytest.mark.parametrize("typed", ["house.rules.txt", "house.rules", "house"])
def test_the_ending_that_notepad_adds(write, typed):
    write(GAP, "house.rules.txt")
    assert [(found.file, found.code) for found in lint(typed)] == [("house.rules.txt", "band-gap")]
