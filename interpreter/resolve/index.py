"""What can be read off a book before anything is checked: declared types and bands, questions, words and labels."""

from typing import Any, assert_never

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.interpreter.model import code as c
from movebook.interpreter.model.book import Book
from movebook.interpreter.model.memo import by_tree
from movebook.interpreter.model.program import Band
from movebook.interpreter.model.types import ANY, NUMBER, TEXT, YES_NO, Type, Word, list_of, sheet_of

BUILT_IN_TYPES = {"number": NUMBER, "text": TEXT, "yes/no": YES_NO}


@by_tree
def declared_words(words: tuple[n.Word, ...]) -> Type:
    found = tuple(Word(word.name.text, word.name.key, word.number, word.about) for word in words)
    return Type("number" if all(word.text == str(word.number) for word in found) else "words", words=found)


def type_of(book: Book, node: n.TypeNode) -> Type:
    match node:
        case n.NamedType():
            key = node.name.key
            if book.find(d.Sheet, key):
                return sheet_of(key)
            words = book.find(d.Words, key)
            return declared_words(words.words) if words else BUILT_IN_TYPES.get(key, ANY)
        case n.OneOf() if named := book.words_named_by(node):
            return declared_words(named.words)
        case n.OneOf():
            return declared_words(node.words)
        case n.Many():
            return list_of(type_of(book, node.item))
        case n.From():
            return ANY
    assert_never(node)


def declared_band(line: d.Band, test: c.Expression | None = None) -> Band:
    low, high = (line.range.low, line.range.high) if line.range else (None, None)
    beside, step = (line.beside.label.key, 1 if line.beside.timing == "above" else -1) if line.beside else (None, 0)
    return Band(*line.name, low, high, test, line.range is None, line.wins, beside, step)


_TELLING = {n.Ask, n.Let, n.Option, d.Field, d.Words, d.Band, d.Move, d.Rule}


@by_tree
def _telling_lines(definition: d.Definition) -> list[Any]:
    """Those that an `Index` takes something from."""
    shapes = _TELLING | {n.Add, n.Subtract} if type(definition) is d.Rule else _TELLING
    return [line for line in n.lines_in(definition) if type(line) in shapes]


class Index:
    def __init__(self, book: Book) -> None:
        # By name, then by the definition that holds them.
        self.asks: dict[str, dict[Span, list[n.Ask]]] = {}
        self.words: dict[str, dict[tuple[str, ...], Type]] = {}
        self.labels: dict[str, n.Name] = {}
        # Every name that may stand for a number in a roll.
        self.numbers: dict[str, n.Name] = {}
        # The slots that some rule adds to or subtracts from, by their phrase's key and their place.
        self.summed_slots: set[tuple[str, int]] = set()
        self._book = book
        # For each thing that can be used only so often, the definition that it is in.
        self.holders: dict[Span, d.Definition] = {}
        # Every word and band, as it is written.
        self.spellings: set[str] = set()
        for definitions in book.definitions.values():
            for definition in definitions.values():
                for line in _telling_lines(definition):
                    self._gather(line, definition)

    def words_with(self, key: str) -> Type | None:
        """The `one of` that has this word. If several do, the word alone, which fits any of them."""
        types = self.words.get(key, {})
        first = next(iter(types.values()), None)
        if first and len(types) > 1:
            return Type("words", words=tuple(word for word in first.words if word.key == key))
        return first

    def rolls_after(self, rule: Span, line: Span) -> bool:
        """Whether the rule that is declared there may make a roll of its own, below this line."""
        body = next(each.body for each in self._book.all(d.Rule) if each.span == rule)
        return any(isinstance(node, n.Roll | n.Play) and node.span[:2] > line[:2] for node in n.walk(body))

    def _gather(self, node: Any, holder: d.Definition) -> None:
        shape = type(node)
        if shape in (d.Move, d.Rule, n.Option) and node.uses:
            self.holders[node.span] = holder
        if shape in (n.Ask, n.Let, d.Field):
            self.numbers.setdefault(node.name.key, node.name)
        if shape is n.Ask:
            self.asks.setdefault(node.name.key, {}).setdefault(holder.span, []).append(node)
        if shape in (n.Ask, d.Field):
            self._gather_words(node.type.item if isinstance(node.type, n.Many) else node.type)
        elif shape is d.Words:
            self._gather_words(node)
        elif shape is d.Band:
            self.spellings.add(node.name.text)
        elif shape is n.Option and node.label:
            self.labels.setdefault(node.label.key, node.label)
        elif shape in (n.Add, n.Subtract):
            match holder, node.target:
                case d.Rule(trigger=d.Around() as on), n.Name(key=key):
                    self.summed_slots.update((on.name.key, at) for at, slot in enumerate(on.slots) if slot.key == key)

    def _gather_words(self, node: object) -> None:
        if isinstance(node, n.OneOf | d.Words) and (type := declared_words(node.words)).form == "words":
            keys = tuple(word.key for word in type.words)
            self.spellings.update(word.text for word in type.words)
            for key in keys:
                self.words.setdefault(key, {}).setdefault(keys, type)
