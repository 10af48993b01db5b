"""Questions, words and labels from the whole book, gathered in one pass over its statements."""

from typing import Any

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.interpreter.load.resolve.shapes import declared_words
from movebook.interpreter.model.book import Book
from movebook.interpreter.model.types import Type


class Index:
    def __init__(self, book: Book) -> None:
        # By name, then by the definition that holds them.
        self.asks: dict[str, dict[Span, list[n.Ask]]] = {}
        self.words: dict[str, dict[tuple[str, ...], Type]] = {}
        self.labels: dict[str, n.Name] = {}
        for definitions in book.definitions.values():
            for definition in definitions.values():
                for line in n.lines_in(definition):
                    self._gather(line, definition)

    def words_with(self, key: str) -> Type | None:
        """The `one of` that has this word. If several do, the word alone, which fits any of them."""
        types = self.words.get(key, {})
        first = next(iter(types.values()), None)
        if first and len(types) > 1:
            return Type("words", words=tuple(word for word in first.words if word.key == key))
        return first

    def _gather(self, node: Any, holder: d.Definition) -> None:
        if isinstance(node, n.Ask):
            self.asks.setdefault(node.name.key, {}).setdefault(holder.span, []).append(node)
        if isinstance(node, n.Ask | d.Field):
            node = node.type.item if isinstance(node.type, n.Many) else node.type
        if isinstance(node, n.OneOf | d.Words) and (type := declared_words(node.words)).form == "words":
            keys = tuple(word.key for word in type.words)
            for key in keys:
                self.words.setdefault(key, {}).setdefault(keys, type)
        elif isinstance(node, n.Option) and node.label:
            self.labels.setdefault(node.label.key, node.label)
