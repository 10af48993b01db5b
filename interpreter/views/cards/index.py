"""What a card needs to know about the rest of its book."""

import os
from collections import Counter, defaultdict
from itertools import chain

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.declarations import SORTS
from movebook.grammar.diagnostic import Span
from movebook.interpreter.load.locations import shipped_games
from movebook.interpreter.model.book import Book
from movebook.interpreter.views.cards.hints import Hints, names_used
from movebook.interpreter.views.cards.model import card_id


class Index:
    """With `full`, the author's `# handout:` comments are ignored."""

    def __init__(self, book: Book, full: bool = False) -> None:
        self.book = book
        self.hints = Hints(book, ignored=full)
        self.definitions = {card_id(each): each for sort in book.definitions.values() for each in sort.values()}
        # A definition's first two parts are its span and its own name.
        self.used_by = {key: list(names_used(book, each[2:])) for key, each in self.definitions.items()}
        self.uses = Counter(chain.from_iterable(self.used_by.values()))
        lines = [line for each in self.definitions.values() for line in n.lines_in(each)]
        self.fields = {line.name.key for sheet in book.all(d.Sheet) for line in sheet.lines}
        self.lists = {line.name.key for line in lines if isinstance(getattr(line, "type", None), n.Many)}
        targets = (getattr(line, "target", None) for line in lines)
        # The names that some line can change during play.
        self.adjusted = {target.key for target in targets if isinstance(target, n.Name)}
        self.bands: dict[str, list[tuple[d.RollDefinition, d.Band]]] = defaultdict(list)
        for roll in book.all(d.RollDefinition):
            for band in (line for line in roll.lines if isinstance(line, d.Band)):
                self.bands[band.name.key].append((roll, band))
        self.options: dict[str, list[n.Option]] = defaultdict(list)
        for option in (line for line in lines if isinstance(line, n.Option)):
            self.options[option.label.key if option.label else ""].append(option)
        # The rules that bear on each card: those in its move, or else those around it.
        self.rules: dict[str, list[d.Rule]] = defaultdict(list)
        for rule in book.all(d.Rule):
            around = [f"{rule.trigger.sort}-{rule.trigger.name.key}"] if isinstance(rule.trigger, d.Around) else []
            for target in [f"move-{title.key}" for title in rule.moves] or around:
                self.rules[target].append(rule)
        self.has_rules_around_procedures = any(target.startswith("procedure-") for target in self.rules)
        games = {os.path.realpath(path) for path in shipped_games().values()}
        # By file.
        self.house_rules = {
            file.name: file.ruleset
            for file in book.files.values()
            if file.builds_on and os.path.dirname(os.path.realpath(file.path)) not in games
        }

    def house_rule(self, span: Span) -> str:
        """The house rules that a line comes from, if any. A shipped game is none, whatever it extends."""
        return self.house_rules.get(span.file, "")

    def added_to(self, span: Span, parent: Span) -> str:
        """The house rules that put a line under a parent from elsewhere, if any."""
        return "" if self.house_rule(span) == self.house_rule(parent) else self.house_rule(span)

    def sources(self, definition: d.Definition) -> list[str]:
        """The house rules that wrote or changed any of it, with "" for the game itself."""
        changes = self.book.changes.get((SORTS[type(definition)], definition.name.key), [])
        return list(dict.fromkeys(map(self.house_rule, [definition.span, *changes])))

    def roll_made_by(self, node: n.Roll) -> tuple[d.RollDefinition | None, tuple[n.Expression, ...]]:
        """The named roll with its arguments, or None for plain dice."""
        name, arguments = (node.what.name, node.what.arguments) if isinstance(node.what, n.Call) else (node.what, ())
        if isinstance(name, n.Name) and (roll := self.book.find(d.RollDefinition, name.key)):
            return roll, arguments
        defaults = (roll for roll in self.book.all(d.RollDefinition) if roll.default and node.is_default)
        return next(defaults, None), (node.what,) if node.what else ()
