import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from movebook import load
from movebook.interpreter.load.locations import shipped_games, shipped_house_rules
from support.command import movebook


@pytest.mark.parametrize("rules", [*shipped_games(), *shipped_house_rules()])
def test_every_shipped_ruleset_has_all_its_moves_and_credits_and_no_code(rules):
    ran = movebook(["handout", rules])
    assert ran.code == 0, ran.err
    page, loaded = ran.out.replace("\\", ""), load(rules)
    assert [text for text in (*(f"### {move}\n" for move in loaded.moves), *loaded.credits) if text not in page] == []
    assert re.findall(r"\w+_\w+|[{}]|[<>]=|\w\(|[\x00-\x09\ufffd]", page) == []
    assert rules not in shipped_games() or "◆" not in page


@pytest.mark.parametrize("rules", shipped_games())
def test_the_full_page_says_no_less(rules):
    assert len(movebook(f"handout {rules} --full").out) >= len(movebook(f"handout {rules}").out) > 0


def test_the_ending_picks_the_format(handout):
    printed = handout()
    assert handout(flags="-o a.MD") == "Wrote a.MD.\n"
    assert Path("a.MD").read_text("utf-8") == printed
    handout(flags="-o a.html")
    page = Path("a.html").read_text("utf-8")
    assert page.startswith("<!doctype html>")
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
    refused = movebook("handout game.rules -o a.pdf")
    assert (refused.code, Path("a.pdf").exists()) == (2, False)
    assert "print it" in refused.err


def test_it_replaces_a_handout_but_no_other_file(handout, write):
    handout(flags="-o a.md")
    handout('move "Later":\n  > Yes.\n', flags="-o a.md")
    assert "Later" in Path("a.md").read_text("utf-8")
    assert movebook(f"handout game.rules -o {write('My notes', 'notes.md')}").code == 2
    assert Path("notes.md").read_text() == "My notes"
    assert movebook("handout game.rules -o notes.md --force").code == 0


def test_broken_rules_write_nothing(write):
    assert movebook(["handout", write('move "A":\n  roll + nothing\n'), "-o", "a.html"]).code == 2
    assert not Path("a.html").exists()


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script> &amp;",
        "[a](b) ![c](d)",
        "# a *b* _c_ `d` ~~e~~",
        "1. A",
        "- a",
        "+ a",
        "---",
        "a | b \\",
        "\x01a\x06",
    ],
)
def test_an_authors_text_stays_text_in_markdown(write, text):
    rules = f'ruleset "{text}"\nabout "{text}"\ncredit "{text}"\n#{" " * 300}\n'
    rules += f'move "A {text}":\n  > {text}\n  choose 1:\n    - [a] A {text}\n'
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(movebook(["handout", write(rules)]).out)
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    wanted = re.sub("[\x01\x06]", "\ufffd", text).lower()
    assert sum(wanted in "".join(child.content for child in children).lower() for children in inline) == 6
