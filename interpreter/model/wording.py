"""A book's shown names and bookkeeping, as the lines that would declare them, for `show` and `diff`."""

from collections.abc import Iterator

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import NOWHERE
from movebook.interpreter.model.book import Book


def wording_of(book: Book) -> Iterator[tuple[str, str, d.Show | d.Bookkeeping]]:
    """Each line, after its sort and what it is about."""
    for key, text in book.shown_names.items():
        yield "shown name", key, d.Show(NOWHERE, n.Name(NOWHERE, key, key), text)
    for key in sorted(book.bookkeeping):
        item: n.Name | n.Literal = n.Name(NOWHERE, key, key)
        if key.startswith('"') and (rule := book.find(d.Rule, key[1:-1])):
            item = n.Literal(NOWHERE, rule.name.text)
        yield "bookkeeping", item.text if isinstance(item, n.Name) else str(item.value), d.Bookkeeping(NOWHERE, (item,))
