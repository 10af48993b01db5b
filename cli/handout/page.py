"""What goes on the page, and in what order.

Moves, rolls and standing rules are always there. Anything else is there only if the wording of something on the page
names it, or a house rule has touched it.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, starmap
from typing import NamedTuple

from movebook.cli.handout import charts
from movebook.cli.handout.definitions import Entry, adjusts_value, entry, field_item
from movebook.cli.handout.index import Index, entry_id
from movebook.cli.handout.items import texts, under
from movebook.cli.handout.scope import type_name
from movebook.cli.handout.statements import Teller
from movebook.cli.handout.text import authored, bare, capitalised, stems, strong, targets
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.printer import expression_text, type_text
from movebook.interpreter.model.program import Program

_Term = n.Let | n.Ask | d.Words | d.Procedure | n.PickList | d.Die
_OFTEN = 3


class Section(NamedTuple):
    title: str
    entries: list[Entry]


class Page(NamedTuple):
    title: str
    about: str
    house_rules: list[str]
    sections: list[Section]
    credits: list[str]


def lay_out(program: Program, full: bool = False) -> Page:
    book = program.book
    layout = _Layout(Index(book, full))
    rolls = layout.entries(book.all(d.RollDefinition)) + layout.what_is_rolled()
    groups: dict[str, list[Entry]] = {}
    for title, moves in book.grouped_moves().items():
        groups.setdefault(authored(title) or "Moves", []).extend(layout.entries(moves))
    rules = layout.standing_rules()
    lasting = layout.entries(rule for rule in book.all(d.Rule) if rule.lasting)
    sections = [Section("The dice", rolls), *starmap(Section, groups.items()), Section("Standing rules", rules)]
    sections += [Section("While you hold one of these", lasting), Section("Terms", layout.terms())]
    sections.append(Section("On the sheets", layout.sheets()))
    for key, chart in charts.charts(program, layout.teller).items():
        if key in layout.placed:
            layout.placed[key].chart = chart
    spans = [*(span for spans in book.changes.values() for span in spans)]
    spans += [definition.span for definition in layout.index.definitions.values()]
    sources = {layout.index.house_rule(span) for span in spans}
    house_rules = list(dict.fromkeys(authored(file.ruleset) for file in book.files.values() if file.ruleset in sources))
    shown = [section for section in sections if section.entries]
    return Page(authored(book.name), authored(book.about), house_rules, shown, list(map(authored, book.credits)))


class _Layout:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.teller = Teller(index)
        self.placed: dict[str, Entry] = {}
        # What the entries so far have named, in order.
        self.named: dict[str, None] = {}

    def entries(self, definitions: Iterable[d.Definition]) -> list[Entry]:
        """Each is followed by the steps and lists that it is the first to name."""
        found = []
        pending = list(definitions)[::-1]
        while pending:
            definition = pending.pop()
            if entry_id(definition) in self.placed:
                continue
            made = self.placed[entry_id(definition)] = self._entry(definition)
            if not made.items:
                continue
            found.append(made)
            names = targets(texts(made.items), "term")
            self.named |= dict.fromkeys(names)
            followers = [self.index.definitions.get(name) for name in reversed(names)]
            pending += [
                each for each in followers if isinstance(each, d.Procedure | n.PickList | d.Die) and self._is_told(each)
            ]
        return found

    def _is_told(self, definition: d.Definition) -> bool:
        return self.index.full or not (isinstance(definition, d.Procedure) and self.teller.only_looks_up(definition))

    def _entry(self, definition: d.Definition) -> Entry:
        """A value's entry holds the rules that adjust it."""
        made = entry(self.teller, definition)
        if isinstance(definition, n.Let | n.Ask):
            for rule in self.index.rules.get(made.id, []):
                if not rule.lasting and not self.index.house_rule(rule.span):
                    told = self.placed[entry_id(rule)] = entry(self.teller, rule)
                    lines = [
                        item._replace(kind="sentence") if item.kind == "paragraph" else item for item in told.items
                    ]
                    made.items += [under("case", strong(f"{told.title}."), lines)] if lines else []
        return made

    def standing_rules(self) -> list[Entry]:
        def stands_alone(rule: d.Rule) -> bool:
            return not rule.lasting and (not adjusts_value(rule) or self.index.house_rule(rule.span) is not None)

        return self.entries(rule for rule in self.index.book.all(d.Rule) if stands_alone(rule))

    def what_is_rolled(self) -> list[Entry]:
        """The values that go into roll after roll, which are told with the dice."""
        rolls = [node for node in n.walk(tuple(self.index.definitions.values())) if isinstance(node, n.Roll)]
        uses = Counter(f"value-{node.key}" for node in n.walk(tuple(rolls)) if isinstance(node, n.Name))
        common = [key for key, count in uses.items() if count >= _OFTEN and key in self.index.definitions]
        # One without the others of its kind would send a reader to two places.
        return self._explained(uses if common else ())

    def terms(self) -> list[Entry]:
        index = self.index
        found = self._explained(self.named)
        touched = [key for key, each in index.definitions.items() if index.full or index.changed_by(each)]
        return found + self._explained(key for key in touched if index.full or not self._is_told_in_place(key))

    def _explained(self, keys: Iterable[str]) -> list[Entry]:
        """An entry for each term, followed by those for the terms that it uses."""
        found = []
        pending = list(keys)[::-1]
        while pending:
            definition = self.index.definitions.get(pending.pop())
            if isinstance(definition, _Term) and self._is_told(definition):
                made = self.entries([definition])
                found += made
                pending += reversed(targets((text for each in made for text in texts(each.items)), "term"))
        return found

    def _is_told_in_place(self, key: str) -> bool:
        """Whether all that its entry would say is on the page already, inside other entries."""
        definition = self.index.definitions[key]
        if isinstance(definition, n.Ask) and type_name(definition) == "yes/no" and definition.prompt:
            return not self.index.book.changes.get(("value", definition.name.key))
        if not isinstance(definition, d.Procedure | n.PickList | d.Words):
            return False
        page = " ".join(bare(text) for each in self.placed.values() for text in texts(each.items))
        return all(bare(text) in page for text in texts(entry(self.teller, definition).items))

    def sheets(self) -> list[Entry]:
        page = [text for each in self.placed.values() for text in (each.title, *texts(each.items))]
        words = set(stems(" ".join(page)))
        described = {(word.name.key, word.about) for each in self.index.book.all(d.Words) for word in each.words}

        def is_wanted(line: d.Field | n.Let) -> bool:
            if self.index.hint(line) is not None:
                return bool(self.index.hint(line))
            if self.index.full or self.index.house_rule(line.span):
                return True
            is_used = f"field-{line.name.key}" in self.named
            if isinstance(line, n.Let):
                return is_used or line.name.key in self.index.words
            if (line.name.key, line.about) in described and line.about:
                return False
            is_used = is_used or (type_name(line) != "yes/no" and set(stems(line.name.text)) <= words)
            has_limit = isinstance(line.type, n.NamedType) and line.type.high is not None
            has_words = type_name(line) in self.index.book.definitions["words"] or isinstance(line.type, n.Many)
            return is_used and bool(line.about or has_limit or (has_words and self._has_untold_words(line)))

        found = []
        for sheet in self.index.book.all(d.Sheet):
            wanted = list(filter(is_wanted, sheet.lines))
            if len(wanted) == 1 and not self._matters_alone(sheet, wanted[0]):
                continue
            runs = groupby(wanted, self._shape)
            items = [field_item(self.teller, sheet, list(lines)) for _, lines in runs]
            added_by = authored(self.index.house_rule(sheet.span) or "")
            title = capitalised(self.index.spelled(sheet.name.text))
            found += [Entry(entry_id(sheet), title, items, True, added_by)] if items else []
        return found

    def _matters_alone(self, sheet: d.Sheet, line: d.Field | n.Let) -> bool:
        is_described = isinstance(line, d.Field) and bool(line.about)
        is_used = f"field-{line.name.key}" in self.named
        return self.index.full or is_described or is_used or bool(self.index.changed_by(sheet))

    def _has_untold_words(self, field: d.Field) -> bool:
        shared = self.index.book.words_named_by(field.type)
        return (
            shared is not None
            and any(word.about for word in shared.words)
            and not self.index.type_uses[shared.name.key]
        )

    def _shape(self, line: d.Field | n.Let) -> object:
        """Fields of one shape share a line."""
        if isinstance(line, n.Let) or self.index.hint(line):
            return line.span
        return line.span.file, type_text(line.type), line.initial and expression_text(line.initial), line.about
