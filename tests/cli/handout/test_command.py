import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support.command import movebook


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


def test_it_lists_the_lines_that_it_printed_as_rule_text(write):
    write('move "A":\n  > Yes.\n  let sixes = count(3d6 where it is 6)\n  > {sixes} of them.\n')
    for flags in ("", "-o a.html"):
        ran = movebook(f"handout a.rules {flags}")
        assert (ran.code, "a.rules:3" in ran.out) == (0, False)
        assert ran.err.splitlines()[1:] == ["  a.rules:3  let sixes = count(3d6 where it is 6)"]


def test_it_lists_the_comments_that_no_longer_count(write):
    write('# handout: Nothing happens.\nmove "A":\n  > Calm.\n', "game.rules")
    assert movebook("handout game.rules").err == ""
    ran = movebook(["handout", write('extends "game.rules"\namend move "A": > Storm.')])
    assert "were not used" in ran.err
    assert 'game.rules:2  move "A":' in ran.err


@pytest.mark.parametrize(
    ("lines", "subtitle"),
    [
        ('extends "plain-2d6", "luck"', "A tiny game of three stats"),
        ('extends "luck", "advantage"', "A tiny game of three stats"),
        ('extends "blades-srd", "ambush"', "The published Blades rules"),
        ('extends "dungeon-world", "luck"', "Fantasy adventure"),
        ('about "Our own way."\nextends "plain-2d6", "luck"', "Our own way."),
    ],
)
def test_the_subtitle_is_the_files_own_or_else_the_games(write, lines, subtitle):
    assert movebook(["handout", write(lines)]).out.splitlines()[2].startswith(subtitle)


def test_a_table_with_house_rules_keeps_its_games_subtitle(write):
    table = write("rules: [city-of-mist, grit]\n", "table.yaml")
    assert movebook(["handout", table]).out.splitlines()[2].startswith("Detectives with legends")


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
