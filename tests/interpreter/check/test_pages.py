"""Each code's page: its examples do what it says, and the manual's page is made from it."""

import re
from pathlib import Path

import pytest

from movebook.interpreter.check.codes import ERRORS, LATE_WARNINGS, WARNINGS, all_pages, lint_pages
from support.command import movebook

PROJECT = Path(__file__).parents[3]
PAGES = all_pages()
WITH_EXAMPLES = [code for code, page in PAGES.items() if page.bad]

INTRODUCTION = """\
# Lints

`movebook lint RULES...` finds mistakes without playing anything, and `movebook explain CODE` shows any section of this
page. It exits 0 if there are no findings, 1 if there are any, and 2 if some of the rules named are not there.

- **Errors** stop the rules from running. **Warnings** do not.
- `# allow CODE` on the line above a warning silences it. Several codes, and a reason, may follow `allow`.
- A house rule gets no warnings about its base, except in what it changes.
- Most warnings wait until the errors are mended, so run it again afterwards.
- It knows a roll or a result in prose only by its usual English wording, and it skips a sum that is too long to follow.

| Flag | Prints |
|---|---|
| `--format text` | Each finding with its line underlined, and what to try. With no findings, nothing in a pipe. |
| `--format json` | A list, each with `code`, `severity`, `file`, `line`, `column`, `message`, `help` and `related` |
| `--format github` | Workflow annotations, which show beside their lines in a pull request |

<!-- Made from the pages in interpreter/check/ by `pytest tests/interpreter/check/test_pages.py --update-docs`. -->
"""


def run_example(write, page, example):
    for name, text in page.files(example).items():
        write(text, name)
    return movebook(page.command)


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_the_bad_example_has_just_that_fault(write, code, snapshot):
    page = PAGES[code]
    ran = run_example(write, page, page.bad)
    assert f"{page.files(page.bad)['a.rules']}\n$ movebook {page.command}\n{ran.text}" == snapshot
    if page.is_lint:
        found = movebook("lint a.rules --format json").json
        assert (ran.code, [(each["code"], each["severity"]) for each in found]) == (1, [(code, page.severity)])
    else:
        assert movebook("lint a.rules").code == 0
        assert ran.text != run_example(write, page, page.good).text


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_the_good_example_is_clean(write, code):
    assert run_example(write, PAGES[code], PAGES[code].good).code == 0
    assert movebook("lint a.rules") == (0, "", "")


def test_every_code_in_the_source_has_a_page():
    emitted = re.compile(r'\b(?:fault|Diagnostic|report|finding|_warn)\(\s*"([a-z-]+)"')
    sources = [path for folder in ("grammar", "interpreter", "cli") for path in (PROJECT / folder).rglob("*.py")]
    codes = {code for path in sources for code in emitted.findall(path.read_text("utf-8"))}
    assert "syntax" in codes
    assert codes - set(PAGES) == set(), "Add a page to interpreter/check/other_codes.py."


def test_every_lint_module_is_listed():
    modules = {path.stem.replace("_", "-") for path in (PROJECT / "interpreter/check/lints").glob("[a-z]*.py")}
    assert modules == {*ERRORS, *WARNINGS, *LATE_WARNINGS}


def test_explain_lists_every_code_and_shows_each():
    index = movebook("explain").out
    for code, page in PAGES.items():
        assert re.search(rf"^  {code} +{re.escape(page.summary)}$", index, re.MULTILINE)
        assert page.paragraphs[-1] in movebook(["explain", code]).out


def test_explain_takes_a_code_as_people_type_it(snapshot):
    page = movebook("explain band-gap").out
    assert page == snapshot
    assert {movebook(f"explain {typed}").out for typed in ("Band Gap", "[band-gap]:", "band_gap")} == {page}
    ran = movebook("explain band-gaps")
    assert ran.code == 2 and "Did you mean `band-gap`?" in ran.err


def section(page):
    parts = [f"### {page.code}", f"{page.severity.title()}. {page.summary}", *page.paragraphs]
    parts += [f"{heading}\n\n```text\n{text}```" for _, heading, text in page.listings()]
    return "\n\n".join(parts) + "\n"


def test_the_manual_is_current(request):
    lints = lint_pages()
    others = sorted(page for page in PAGES.values() if page not in lints)
    parts = [INTRODUCTION]
    for heading, pages in {"Found by lint": lints, "From playing, and from the other commands": others}.items():
        rows = "".join(f"| [{page.code}](#{page.code}) | {page.severity} | {page.summary} |\n" for page in pages)
        parts += [f"## {heading}\n", f"| Code | Kind | Fault |\n|---|---|---|\n{rows}", *map(section, pages)]
    manual = PROJECT / "docs/lints.md"
    if request.config.getoption("--update-docs"):
        manual.write_text("\n".join(parts), "utf-8")
    assert manual.read_text("utf-8") == "\n".join(parts), "Run this test with --update-docs."
