"""What a house rule can aim at in a ruleset, apart from its moves."""

from itertools import takewhile

from movebook.cli.render.moves import definition_lines
from movebook.cli.render.terminal import Line
from movebook.grammar.diagnostic import Span
from movebook.grammar.names import title_key
from movebook.interpreter.model.book import Book

# Each sort's heading, and whether its definitions are shown whole or by their first line.
_SECTIONS = {
    "sheet": ("Sheets", True),
    "words": ("Words", True),
    "die": ("Dice", True),
    "roll": ("Rolls", True),
    "value": ("Settings and questions that any move may use", False),
    "procedure": ("Procedures", False),
    "list": ("Lists", False),
    "rule": ("Rules", False),
}


def _comments_above(book: Book, span: Span) -> list[Line]:
    """What the author says about a definition: the comments just over it, apart from those for the handout."""
    comments = {comment.span.line: comment.text for comment in book.files[span.file].comments if comment.alone}
    numbers = takewhile(comments.__contains__, range(span.line - 1, 0, -1))
    return [Line(comments[number], "faint") for number in numbers if "handout:" not in comments[number]][::-1]


def named_lines(book: Book, name: str) -> list[Line]:
    """Every definition of this name, whatever its sort."""
    definitions = (definition for sort in _SECTIONS for definition in book.definitions[sort].values())
    named = (definition for definition in definitions if title_key(definition.name.text) == title_key(name))
    return [line for definition in named for line in (*definition_lines(book, definition), Line())][:-1]


def overview_lines(book: Book) -> list[Line]:
    lines = [Line(book.name, "title")]
    for keyword, names in (("roles", book.roles), ("periods", book.periods)):
        if names:
            lines.append(Line(f"{keyword} {', '.join(name.text for name in names.values())}", indent=2))
    for sort, (heading, is_whole) in _SECTIONS.items():
        if book.definitions[sort]:
            lines += [Line(), Line(heading, "title")]
        for definition in book.definitions[sort].values():
            first, *rest = definition_lines(book, definition)
            first = first._replace(style="rule" if first.note else "")
            shown = [first, *rest] if is_whole else [first._replace(text=first.text.removesuffix(":"))]
            shown[:0] = _comments_above(book, definition.span) if sort == "procedure" else []
            lines += [line._replace(indent=line.indent + 2) for line in shown]
    return [*lines, Line(), Line("To see a move or any of these in full, give its name after the rules.")]
