"""Each code's section of codes.md: its examples do what it says, and `movebook explain` prints it."""

import re
from pathlib import Path

import pytest

from movebook.interpreter.check.errors import ERRORS
from movebook.interpreter.check.warnings import ALWAYS, WITHOUT_ERRORS
from movebook.interpreter.views.pages import read_pages
from support.command import movebook

PROJECT = Path(__file__).parents[3]
PAGES = read_pages()
WITH_EXAMPLES = [code for code, page in PAGES.items() if any(file for _, file in page.blocks)]
LINT = "lint a.rules"


def example(write, code):
    """Writes the files that stand beside a page's example. Gives its command, and its bad and good `a.rules`."""
    *others, (caption, bad), (last, good) = [block for block in PAGES[code].blocks if block[1]]
    assert last == "This does not:"
    for heading, text in others:
        write(text, re.fullmatch("With `(.+)`:", heading)[1])
    command = re.fullmatch("This has the fault:|`movebook (.+)` meets it with this file:", caption)[1]
    return command or LINT, bad, good


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_the_bad_example_has_just_that_fault(write, code, snapshot):
    command, bad, good = example(write, code)
    write(bad)
    ran = movebook(command)
    assert f"{bad}\n$ movebook {command}\n{ran.text}" == snapshot
    if command == LINT:
        found = [(each["code"], each["severity"]) for each in movebook(f"{LINT} --format json").json]
        assert (ran.code, found) == (1, [(code, PAGES[code].severity)])
    else:
        assert movebook(LINT).code == 0
        write(good)
        assert ran.text != movebook(command).text


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_the_good_example_is_clean(write, code):
    command, _, good = example(write, code)
    write(good)
    assert movebook(command).code == 0
    assert movebook(LINT) == (0, "", "")


def test_nothing_in_the_file_is_lost_in_reading_it():
    text = (PROJECT / "interpreter/views/codes.md").read_text("utf-8")
    read = [
        f"### {code} {page.severity.title()}. {page.summary} "
        + " ".join(f"{words} ```text {file} ```" if file else words for words, file in page.blocks)
        for code, page in PAGES.items()
    ]
    assert " ".join(read).split() == re.sub("(?m)^## .*", "", text[text.index("### ") :]).split()
    assert {page.severity for page in PAGES.values()} == {"error", "warning"}


def test_the_lints_are_those_that_have_examples_under_their_severity():
    def codes_under(heading):
        return {code for code in WITH_EXAMPLES if PAGES[code].group.startswith(heading)}

    assert codes_under("Errors") >= set(ERRORS)
    # The loader reports `conflict`.
    assert codes_under("Warnings") == {*ALWAYS, *WITHOUT_ERRORS, "conflict"}


def test_explain_lists_every_code_and_shows_each():
    index = movebook("explain").out
    for code, page in PAGES.items():
        assert re.search(rf"^  {code} +{re.escape(page.summary)}$", index, re.MULTILINE)
        shown = movebook(["explain", code]).out
        assert page.blocks and all(words in shown for words, _ in page.blocks)


def test_explain_takes_a_code_as_people_type_it(snapshot):
    page = movebook("explain band-gap").out
    assert page == snapshot
    assert {movebook(f"explain {typed}").out for typed in ("Band Gap", "[band-gap]:", "band_gap")} == {page}
    ran = movebook("explain band-gaps")
    assert ran.code == 2 and "Did you mean `band-gap`?" in ran.err
