"""Finds quoted text that is compared with `this move` or with `lasting`, and is no title that they can hold."""

import re
from collections.abc import Iterator
from itertools import count

from movebook.grammar import declarations as d
from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.names import fold, nearest, suggest, title_key
from movebook.grammar.nodes import walk
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Expect, Unit

PAGE = Page(
    "unknown-title",
    "warning",
    "A title that is compared with `this move` or `lasting` is not the title of any.",
    """
    Here a title is plain text, so a mistyped one loads, and then never matches. Letter case does not matter, but
    spelling and punctuation do.

    A file that says `extends ... by default` is for several games, and may name the moves of any of them. There, only
    a title that is very like one of this game's is reported.
    """,
    bad="""
    move "Persuade": > They listen.

    rule "Charm" after move "Persuade":
      if this move is "Persaude": > They like you, too.
    """,
    good="""
    move "Persuade": > They listen.

    rule "Charm" after move "Persuade":
      if this move is "Persuade": > They like you, too.
    """,
)

_FOR_SEVERAL_GAMES = re.compile(r"^[^\S\n]*extends\b.*\bby\s+default\b", re.IGNORECASE | re.MULTILINE)
# Finding the nearest title reads them all, so it is done only this often.
_MOST_SUGGESTIONS = 50


def check(survey: Survey) -> Iterator[Diagnostic]:
    book, tries = survey.book, count()
    titles = {
        "move": {fold(name): name for name in book.names("move")},
        "lasting rule": {fold(rule.name.text): rule.name.text for rule in book.all(d.Rule) if rule.lasting},
    }
    shared = {file.name for file in book.files.values() if file.is_root and _FOR_SEVERAL_GAMES.search(file.text)}
    for sort, node in _compared(survey):
        text, known = str(node.value), titles[sort]
        if not text or fold(text) in known or not survey.is_own(node.span):
            continue
        names = known.values() if next(tries) < _MOST_SUGGESTIONS else ()
        if node.span.file in shared and not nearest(text, names, 0.8):
            continue
        help = suggest(text, names, '"') or "Write it just as it is declared."
        if sort != "move" and book.find(d.Rule, title_key(text)) and not nearest(text, names, 0.8):
            help = "That rule is always in force. To give it to one sheet at a time, declare it as a `lasting rule`."
        yield PAGE.finding(f'There is no {sort} called "{text}", so this never matches.', node.span, help)


def _compared(survey: Survey) -> Iterator[tuple[str, c.Const]]:
    """Each quoted text that is compared with a title, and what it should be the title of."""
    tests = [(node, outline.unit) for outline in survey.error_free for node, _ in outline.operations]
    for example in survey.program.examples:
        nodes = walk(tuple(step.condition for step in example.steps if isinstance(step, Expect)))
        tests += [(node, survey.units[example.unit]) for node in nodes if isinstance(node, c.Operation)]
    seen = set()
    for node, unit in tests:
        if node.name in ("is", "in"):
            sides = [_followed(survey, side, unit) for side in node.operands]
            for side, other in (sides, sides[::-1]):
                if (sort := _sort_of_title(survey, side)) and other.span not in seen:
                    seen.add(other.span)
                    items = other.operands if isinstance(other, c.Operation) and other.name == "list" else (other,)
                    texts = (_followed(survey, item, unit) for item in items)
                    yield from ((sort, each) for each in texts if isinstance(each, c.Const) and type(each.value) is str)


def _followed(survey: Survey, node: c.Expression, unit: Unit) -> c.Expression:
    """What a `let` is given, if it is given just one thing; any other expression as it is."""
    if isinstance(node, c.Shared) and len(body := survey.units[node.unit].body) == 1:
        return (body[0].value if isinstance(body[0], c.Leave) else None) or node
    if isinstance(node, c.Local):
        slot = survey.slot_of(node, unit)
        writes = survey.outline(slot.unit).writes.get(slot.name, ())
        if len(writes) == 1 and isinstance(let := writes[0][0], c.Let):
            return let.value or node
    return node


def _sort_of_title(survey: Survey, node: c.Expression) -> str:
    if isinstance(node, c.Field | c.Gather) and node.key == "lasting":
        is_authors = any("lasting" in (*kind.fields, *kind.derived) for kind in survey.program.kinds.values())
        return "" if is_authors else "lasting rule"
    return "move" if isinstance(node, c.Operation) and node.name == "this move" else ""
