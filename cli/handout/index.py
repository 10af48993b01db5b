"""What the wording needs to know about a book as a whole."""

import os
import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

from movebook.cli.handout.text import authored, singular
from movebook.cli.render.moves import house_rule_at
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.grammar.printer import printed
from movebook.interpreter.load.locations import shipped_games
from movebook.interpreter.model.book import SORTS, Book

_HINT = re.compile(r"#\s*handout\s*:\s*(.+)", re.IGNORECASE)
Change = n.Set | n.Add | n.Subtract | n.Pay | n.Shift | n.Reroll | n.Clear


class Line(NamedTuple):
    """A line from the printer, with those under it."""

    node: Any
    text: str
    inner: "list[Line]"


def outline(definition: d.Definition) -> Line:
    above: list[Line] = []
    for depth, text, node in printed(definition):
        above[depth:] = [Line(node, text, [])]
        if depth:
            above[depth - 1].inner.append(above[depth])
    return above[0]


def entry_id(definition: d.Definition) -> str:
    return f"{SORTS[type(definition)]}-{authored(definition.name.key)}"


class Index:
    """With `full`, nothing is left out as bookkeeping."""

    def __init__(self, book: Book, full: bool) -> None:
        self.book = book
        self.full = full
        self.definitions = {entry_id(each): each for sort in book.definitions.values() for each in sort.values()}
        nodes = list(n.walk(tuple(self.definitions.values())))
        self.words = {node.name.key for node in nodes if isinstance(node, n.Word)}
        self.bands = {node.name.key for node in nodes if isinstance(node, d.Band)}
        self.options = {node.label.key: node for node in nodes if isinstance(node, n.Option) and node.label}
        self.list_uses = Counter(node.source.key for node in nodes if isinstance(node, n.Choose) and node.source)
        self.type_uses = Counter(
            node.type.name.key for node in nodes if isinstance(node, n.Ask) and isinstance(node.type, n.NamedType)
        )
        self.fields = {sheet.name.key: {line.name.key: line for line in sheet.lines} for sheet in book.all(d.Sheet)}
        self.any_field = {key: field for fields in reversed(self.fields.values()) for key, field in fields.items()}
        self.calls: dict[str, list[tuple[n.Expression, ...]]] = defaultdict(list)
        self.rules: dict[str, list[d.Rule]] = defaultdict(list)
        self.rules_within: dict[str, list[d.Rule]] = defaultdict(list)
        for rule in book.all(d.Rule):
            for title in rule.moves:
                self.rules_within[f"move-{title.key}"].append(rule)
        for node in nodes:
            if isinstance(node, n.Do | n.Call):
                self.calls[node.name.key].append(node.arguments)
            elif isinstance(node, d.Rule) and isinstance(node.trigger, d.Around):
                self.rules[f"{node.trigger.sort}-{node.trigger.name.key}"].append(node)
        changes = (node for node in n.walk(tuple(book.all(d.Rule))) if isinstance(node, Change))
        self.set_by_rules = {node.target.key for node in changes if isinstance(node.target, n.Name)}
        self._spellings = _spellings(nodes)
        self._hints = self._read_hints()
        self._game_files = _game_files(book)
        self._reached: dict[str, list[object]] = {}

    def spelled(self, name: str) -> str:
        """A name as words, with the capitals that the author's prose gives them."""
        return " ".join(map(self._spelled_word, authored(name).replace("_", " ").split()))

    def _spelled_word(self, word: str) -> str:
        if word not in self._spellings and (one := singular(word)) in self._spellings and word.startswith(one):
            return self._spellings[one] + word[len(one) :]
        is_initials = re.fullmatch("[b-df-hj-np-tv-xz]{2}", word)
        return self._spellings.get(word, word.upper() if is_initials else word)

    def house_rule(self, span: Span) -> str | None:
        return None if span.file in self._game_files else house_rule_at(self.book, span)

    def changed_by(self, definition: d.Definition) -> list[str]:
        """The house rules that wrote or changed any of it."""
        spans = [line.node.span for line in printed(definition)]
        spans += self.book.changes.get((SORTS[type(definition)], definition.name.key), [])
        return list(dict.fromkeys(filter(None, map(self.house_rule, spans))))

    def hint(self, node: Any) -> str | None:
        """What a `# handout:` comment says to print for a line; empty for `hide`.

        It no longer holds once another ruleset has changed anything under that line.
        """
        hint = self._hints.get((node.span.file, node.span.line))
        if hint is None:
            return None
        spans = [each.span for each in n.walk(node) if hasattr(each, "span")]
        if isinstance(node, d.Definition):
            spans += self.book.changes.get((SORTS[type(node)], node.name.key), [])
        return hint if len({self.book.files[span.file].ruleset for span in spans}) == 1 else None

    def reached(self, procedure: d.Procedure) -> list[object]:
        """Every node of a procedure and of those that it calls."""
        if procedure.name.key not in self._reached:
            called, found = {procedure.name.key}, list(n.walk(procedure))
            for node in found:
                if isinstance(node, n.Do | n.Call) and node.name.key not in called:
                    called.add(node.name.key)
                    found += n.walk(self.book.find(d.Procedure, node.name.key))
            self._reached[procedure.name.key] = found
        return self._reached[procedure.name.key]

    def _read_hints(self) -> dict[tuple[str, int], str]:
        hints: dict[tuple[str, int], str] = {}
        for file in self.book.files.values():
            line, place = 0, (file.name, 0)
            for comment in reversed(file.comments):
                is_above_last = comment.alone and comment.span.line + 1 == line
                place = place if is_above_last else (file.name, comment.span.line + comment.alone)
                line = comment.span.line if comment.alone else 0
                if found := _HINT.match(comment.text):
                    hints[place] = f"{authored(found[1])} {hints.get(place, '')}".strip()
        hidden = {place for place, text in hints.items() if text.lower() == "hide"}
        return {} if self.full else {place: "" if place in hidden else text for place, text in hints.items()}


def _game_files(book: Book) -> set[str]:
    """A shipped game may be built on other files. Neither it nor they are house rules to its players."""
    games = {os.path.realpath(path) for path in shipped_games().values()}
    files = list(book.files.values())
    own = [file for file in files if os.path.dirname(os.path.realpath(file.path)) in games]
    bases = {
        base for file in own for line in re.findall(r"^extends .*", file.text, re.MULTILINE) for base in line.split('"')
    }
    return {file.name for file in files if file in own or os.path.basename(file.path).split(".")[0] in bases}


def _spellings(nodes: list[object]) -> dict[str, str]:
    """The commonest spelling of each word in the middle of a sentence, titles aside."""
    titles = {word for node in nodes if isinstance(node, d.Move) for word in _pairs(node.name.text)}
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for part in (part for node in nodes if isinstance(node, n.Prose) for part in node.parts if isinstance(part, str)):
        in_titles = {word for pair in _pairs(part) if pair in titles for word in pair}
        for word in re.findall(r"(?<=[^.!?:•—] )[^\W\d]+", part):
            if word not in in_titles:
                seen[word.lower()][word] += 1
    # Initials need only one sighting, which may be in quotes.
    quoted = (node.value for node in nodes if isinstance(node, n.Literal) and isinstance(node.value, str))
    initials = {
        text.lower(): text
        for text in (*quoted, *(word for counts in seen.values() for word in counts))
        if text.isupper() and len(text) > 1
    }
    return initials | {key: counts.most_common(1)[0][0] for key, counts in seen.items() if counts.total() > 1}


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(re.findall(r"\w+", text)))
