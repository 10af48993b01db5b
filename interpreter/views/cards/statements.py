"""The lines of a definition as the items of its card."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import Any, assert_never

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import title_key
from movebook.interpreter.views.cards.hints import HIDE, PROSE_ONLY
from movebook.interpreter.views.cards.index import Index
from movebook.interpreter.views.cards.model import (
    Item,
    Piece,
    Text,
    card_id,
    entry,
    joined,
    note,
    plain,
    sentence_case,
    text,
)
from movebook.interpreter.views.cards.phrasing import Phrasing, totals, with_names
from movebook.interpreter.views.cards.questions import question
from movebook.interpreter.views.wording import capitalised, signed

_Change = n.Set | n.Add | n.Subtract | n.Pay | n.Remove | n.Clear | n.Shift
# What `# handout: prose only` keeps: the author's words, and the structure that they stand in.
_KEPT = (
    n.Say | n.Roll | n.EveryoneRolls | n.On | n.Choose | n.PickList | n.Option | n.Branch | n.ForEach | n.Repeat
    | n.Refuse | n.Play | n.RollOn | n.Row | n.ChooseAbility | d.Creation | d.Turning | d.Replaces
)  # fmt: skip
_FEWEST_LISTED = 3


class Statements:
    """Reads the lines of one definition. `named` holds the names that the card mentions, which questions must give."""

    def __init__(self, index: Index, definition: d.Definition, named: set[str]) -> None:
        self.index, self.definition, self.named = index, definition, named
        self.words = Phrasing(index, definition)
        is_prose_only = index.hints.at(definition, definition) == PROSE_ONLY
        # The file whose `prose only` is in force.
        self._prose_only = index.hints.place(definition).file if is_prose_only else ""

    def block(self, lines: tuple[Any, ...], parent: Any) -> tuple[Item, ...]:
        items: list[Item] = []
        for before, line in pairwise((None, *lines)):
            # Straight after a question, a line can speak of the answer without its name.
            asked = before.name.key if isinstance(before, n.Ask) and items and items[-1].span == before.span else ""
            if isinstance(line, n.If):
                items += self._branches(line, parent, asked if asked and not items[-1].is_hint else "")
            elif isinstance(line, n.Rows):
                items += self._table(line, parent)
            else:
                items += self.line(line, parent, partial(self._statement, just_asked=asked))
        return self._with_lists(items, lines)

    def _with_lists(self, items: list[Item], lines: tuple[Any, ...]) -> tuple[Item, ...]:
        """A phrase that is said again and again, each time with another text, is said once over a list of them."""
        by_span = {line.span: line for line in lines if _is_about_a_text(line)}

        def phrase_of(item: Item) -> tuple[str, str] | None:
            is_plain = item.span in by_span and not item.is_hint
            return (by_span[item.span].name.key, item.house_rule) if is_plain else None

        told: list[Item] = []
        for key, group in groupby(items, phrase_of):
            run = list(group)
            if key is None or len(run) < _FEWEST_LISTED:
                told += run
                continue
            first = by_span[run[0].span]
            heading = self.words.phrase(first._replace(parts=first.parts[:-1]))
            heading = text(heading[:-1], replace(heading[-1], text=heading[-1].text.rstrip()), ":")
            listed = tuple(Item("option", text(by_span[each.span].parts[-1].value), each.span) for each in run)
            told.append(replace(run[0], kind="picks", text=heading, children=listed))
        return tuple(told)

    def steps(self, creation: d.Creation) -> tuple[Item, ...]:
        """Whoever makes a sheet by hand does each of these, so its phrases and moves are told as instructions."""
        lines = {line.span: line for line in creation.body if isinstance(line, n.Phrase | n.Play | n.Gain | n.Add)}
        items = self.block(creation.body, creation)
        return tuple(self._instruction(each, lines[each.span]) if each.span in lines else each for each in items)

    def _instruction(self, item: Item, line: n.Statement) -> Item:
        """A phrase's own comment follows it, in place of a card."""
        if item.kind != "effect" or item.is_hint or item.is_quoted or not plain(item.text)[:1].isalpha():
            return item
        told, meaning = item.text, text()
        if isinstance(line, n.Phrase):
            quoted = {f"“{each.value}”" for each in line.parts if isinstance(each, n.Literal)}
            told = tuple(replace(each, text=each.text[1:-1]) if each.text in quoted else each for each in told)
            phrase = self.index.book.find(d.Procedure, line.name.key)
            hint = self.index.hints.at(phrase, phrase) if phrase else None
            if phrase and hint and hint not in (HIDE, PROSE_ONLY) and hint.endswith("."):
                slots = {name.key: value for name, value in zip(phrase.parameters, line.arguments, strict=False)}
                meaning = text(" ", self.words.hint(hint, phrase.span, slots))
                told = tuple(replace(each, link="") if each.link == card_id(phrase) else each for each in told)
                self.words.refers_to.pop(card_id(phrase), None)
        return replace(item, kind="prose", text=text(sentence_case(told), ".", meaning))

    def line(self, node: Any, parent: Any, read: Callable[[Any], Item | None]) -> list[Item]:
        """The author's comment on a line if there is one, or else what `read` makes of it."""
        # In `on a miss: stop`, a comment is about the line as a whole.
        hint = None if node.span[:2] == parent.span[:2] else self.index.hints.at(node, self.definition)
        is_kept = isinstance(node, _KEPT) or self.index.move_played_by(node)
        if hint == HIDE or (hint is None and not is_kept and self._prose_tells(node)):
            return []
        if hint is None or hint == PROSE_ONLY:
            outer, self._prose_only = self._prose_only, node.span.file if hint else self._prose_only
            item = read(node)
            self._prose_only = outer
        else:
            item = self._hint(node, self.words.hint(hint, node.span, {}))
        if item is None:
            return []
        return [replace(item, house_rule=item.house_rule or self.index.added_to(node.span, parent.span))]

    def _hint(self, node: Any, hint: Text) -> Item:
        """A comment that is a sentence is set as prose, and any other as a mark. A band keeps its name."""
        if isinstance(node, n.Option):
            return Item("option", hint, node.span, is_hint=True)
        if isinstance(node, n.Row):
            return Item("row", _totals_of(node), node.span, is_hint=True, cells=(hint,))
        if isinstance(node, d.Band):
            return replace(entry(self.words.shown(node.name), hint, node.span), is_hint=True)
        is_sentence = plain(hint).rstrip("\"'”’)").endswith((".", "!", "?", ":", "…"))
        item = Item("prose" if is_sentence else "effect", hint, node.span, is_hint=True)
        return Item("band", self._band(node), node.span, (item,)) if isinstance(node, n.On) else item

    def _prose_tells(self, node: Any) -> bool:
        """Whether a `prose only` above this line still speaks for it."""
        return bool(self._prose_only) and self.index.hints.holds(self._prose_only, node, self.definition)

    def _statement(self, node: n.Statement | n.Option, just_asked: str = "") -> Item | None:
        """None for a heading whose whole block the author hid."""
        words, span = self.words, node.span
        match node:
            case n.Say():
                return Item("prose", joined(map(words.prose, node.lines), " "), span)
            case n.Ask():
                return question(words, node, node.name.key in self.named)
            case n.Roll():
                return Item("roll", text(self._roll(node, just_asked), "."), span)
            case n.EveryoneRolls():
                turn = self.block(node.body, node)
                for_each = (Item("condition", text("for each roller:"), span, turn),) if turn else ()
                return Item("roll", self._everyone(node), span, for_each)
            case n.RollOn():
                given = words.given((each.name, each.value) for each in node.bindings)
                return Item("roll", text("roll on ", words.link("move", node.title), given, "."), span)
            case n.On():
                children = self.block(node.body, node)
                return Item("band", self._band(node), span, children) if children else None
            case n.Choose():
                return Item("picks", self._picks(node, just_asked), span, self.block(node.options, node))
            case n.ChooseAbility():
                return Item("picks", self._abilities_to_pick(node, just_asked), span)
            case n.Gain():
                verb = "lose the ability " if node.loses else "gain the ability "
                return self._mark(node, self._whose(node.sheet), verb, words.titled(node.title))
            case n.PickList():
                heading = Piece(f"{capitalised(words.shown(node.name))}:", "strong")
                return Item("condition", text(heading), span, self.block(node.options, node))
            case n.Option():
                return Item("option", self._option(node), span, self.block(node.body, node))
            case n.If() | n.Rows():
                raise AssertionError("`block` reads these a branch or a row at a time.")
            case n.ForEach() | n.Repeat():
                children = self.block(node.body, node)
                return Item("condition", self._loop(node), span, children) if children else None
            case n.Refuse():
                test = text(" if ", words.condition(node.condition)) if node.condition else ()
                if isinstance(node.condition, n.Unary) and node.condition.operator == "not":
                    test = text(" unless ", words.condition(node.condition.operand))
                lead = text("not allowed", test, ":" if node.reasons else ".")
                return Item("refusal", lead, span, self.block(node.reasons, node))
            case n.Let(value=value) if value:
                return self._mark(node, words.shown(node.name), " = ", words.value(value))
            case n.Let():
                return Item("condition", text(f"to find {words.shown(node.name)}:"), span, self.block(node.body, node))
            case n.Set() | n.Add() | n.Subtract() | n.Pay() | n.Remove() | n.Clear() | n.Shift():
                return self._mark(node, self._change(node))
            case n.AddSheet():
                given = words.given((each.name, each.value) for each in node.bindings)
                called = f", as {words.shown(node.name)}" if node.name else ""
                return self._mark(
                    node, f"add a new {words.shown(node.kind)}, ", words.operand(node.value), given, called
                )
            case n.Reroll() | n.Drop():
                dice = words.quoted(node) if node.condition else words.value(node.few or node.target)
                return self._mark(node, "drop " if isinstance(node, n.Drop) else "reroll ", dice)
            case n.Assign():
                values, targets = (joined(map(words.operand, each), last=" and ") for each in node[1:])
                return self._mark(node, "assign ", values, " to ", targets, ", one each")
            case n.UseEntry():
                return self._mark(node, self._whose(node.user), "use ", words.value(node.entry))
            case n.Use():
                return self._mark(node, "use ", words.operand(node.new), " instead of ", words.shown(node.old))
            case n.Phrase():
                return self._phrase(node)
            case n.Do():
                return self._call(node)
            case n.Play():
                actor = text(" as ", words.value(node.actor)) if node.actor else ()
                given = words.given((each.name, each.value) for each in node.bindings if not self._prose_tells(node))
                return self._mark(node, "go to ", words.link("move", node.title), actor, given)
            case n.Give():
                return self._mark(node, self._gift(node))
            case n.Return(value=value) if value:
                stop = "" if node is n.children(self.definition)[-1] else "; go no further"
                return self._mark(node, "it is ", words.value(value), stop)
            case n.Return():
                return self._mark(node, "go no further")
            case n.Keep():
                kept = words.value(node.value) if node.value else "this roll"
                return self._mark(node, kept, " is the one that counts")
            case n.Reveal():
                verb = "reveal and apply" if node.applies else "reveal"
                return self._mark(node, f"{verb} the {words.shown(node.name)}")
            case n.End():
                return self._mark(node, f"the {words.shown(node.period)} ends")
            case n.Start():
                return self._mark(node, f"the {words.shown(node.period)} starts")
            case n.Stop():
                return self._mark(node, "the move ends")
            case n.Cancel():
                return self._mark(node, "it does not happen")
            case _:
                assert_never(node)

    def _mark(self, node: Any, *parts: str | Piece | Text) -> Item:
        """An effect, or the whole line as rule text if any part of it is not plain."""
        item = Item("effect", text(*parts), node.span)
        return Item("rule", self.words.quoted(node), node.span) if item.is_quoted else item

    def _phrase(self, node: n.Phrase) -> Item:
        """It stays a mark even if a slot is not plain, since the rest is the author's own wording."""
        phrase = self.index.book.find(d.Procedure, node.name.key)
        is_replaced = phrase and ("procedure", phrase.name.key) in self.index.book.changes
        house_rule = self.index.added_to(phrase.span, node.span) if phrase and is_replaced else ""
        return Item("effect", self.words.phrase(node), node.span, house_rule=house_rule)

    def _everyone(self, node: n.EveryoneRolls) -> Text:
        words = self.words
        opening = "if there is no best roll yet, have everyone" if node.has_own_best else "have everyone"
        who = text(opening, text(" in ", words.operand(node.sheets)) if node.sheets else ())
        name = note([text(Piece(words.shown(node.name), "slot"))]) if node.name else ()
        roll = self._roll(n.Roll(node.span, node.what), "")
        return text(who, " ", roll, ", each with their own numbers", name, ". The best counts.")

    def _table(self, node: n.Rows, table: d.Move) -> list[Item]:
        """With no `roll` line, the die has a side for each total."""
        words = self.words

        def read(row: n.Row) -> Item:
            cells = tuple(map(words.prose, row.cells))
            return Item("row", _totals_of(row), row.span, self.block(row.body, row), cells=cells)

        def heading(place: int, test: n.Expression | None) -> Text:
            return text("Otherwise, if " if place else "If ", words.condition(test)) if test else text("Otherwise")

        rows = node.numbered()
        sides = max((each.high or 0 for row in rows for each in row.ranges), default=0)
        has_roll = self.index.makes_a_roll(line for line in table.body if line is not node)
        children = tuple(item for row in rows for item in self.line(row, table, read))
        headings = tuple(heading(*column) for column in enumerate(node.columns))
        grid = [Item("table", (), node.span, children, cells=headings)] if children else []
        return grid if has_roll else [Item("roll", text(f"roll 1d{sides}."), table.span), *grid]

    def _loop(self, node: n.ForEach | n.Repeat) -> Text:
        if isinstance(node, n.Repeat) and node.is_count:
            return text("repeat ", self.words.operand(node.condition), " times:")
        if isinstance(node, n.Repeat):
            return text("repeat while ", self.words.condition(node.condition), ":")
        return text(f"for each {self.words.shown(node.name)} in ", self.words.value(node.items), ":")

    def _branches(self, node: n.If, parent: Any, just_asked: str) -> list[Item]:
        items: list[Item] = []
        for branch in reversed(node.branches):
            read = partial(self._branch, branch is node.branches[0], bool(items), just_asked)
            items[:0] = self.line(branch, parent, read)
        return items

    def _branch(self, is_first: bool, has_later: bool, just_asked: str, branch: n.Branch) -> Item | None:
        """One whose block is all hidden stays if a later one does, since that depends on it."""
        children = self.block(branch.body, branch)
        if not (children or has_later):
            return None
        lead = self._lead(branch, is_first, just_asked)
        return Item("condition", text(lead, ":" if children else ", skip the rest."), branch.span, children)

    def _lead(self, branch: n.Branch, is_first: bool, just_asked: str) -> Text:
        match branch.condition:
            case None:
                return text("otherwise")
            case n.Name(key=key) if is_first and key == just_asked:
                return text("if so")
            case n.Unary(operator="not", operand=n.Name(key=key)) if is_first and key == just_asked:
                return text("if not")
        return text("if " if is_first else "otherwise, if ", self.words.condition(branch.condition))

    def _band(self, node: n.On) -> Text:
        line = self.index.hints.source_lines[node.span.file][node.span.line - 1]
        names = []
        for selector in node.selectors:
            article = re.search(r"\ban? +$", line[: selector.span.column - 1], re.IGNORECASE)
            name = self._band_name(selector) if isinstance(selector, n.Name) else totals(selector)
            names.append(text(f"{article[0].strip().lower()} {name}" if article else name))
        heading = Piece(f"On {plain(joined(names, last=' or '))}{' only' * node.only}", "strong")
        if isinstance(self.definition, d.RollDefinition) and not node.added:
            return text(heading, ", unless the move has its own result:")
        return text(heading, Piece(":", "strong"))

    def _band_name(self, name: n.Name) -> str:
        """With its totals, if they are the same in every roll that has it and nothing else decides it."""
        ranges = {
            totals(band.range) if band.range and not (band.condition or _is_judged(roll)) else ""
            for roll, band in self.index.bands[name.key]
        }
        numbers = ranges.pop() if len(ranges) == 1 else ""
        return f"{self.words.shown(name)} ({numbers})" if numbers else self.words.shown(name)

    def _roll(self, node: n.Roll, just_asked: str) -> Text:
        words = self.words
        roll, arguments = self.index.roll_made_by(node)
        if roll is None:
            made = text("roll ", words.value(node.what) if node.what else ())
        elif node.is_default:
            link = words.link("roll", roll.name)
            bonus = self._bonus(arguments[0], just_asked) if arguments else ()
            made = joined([text("roll"), text(replace(link, text=dice_of(roll))), bonus], " ")
        else:
            given = self.words.given(zip(roll.parameters, arguments, strict=False))
            if len(roll.parameters) == len(arguments) == 1 and isinstance(arguments[0], n.Name):
                # A stat speaks for itself, and the parameter's name is the author's workings.
                given = text(" with ", words.value(arguments[0]))
            made = text("make the ", words.link("roll", roll.name), " roll", given)
        actor = text(" as ", words.value(node.actor)) if node.actor else ()
        without = joined((text(words.shown(band)) for band in node.without), last=" or ")
        return text(made, actor, ", with no " if without else "", without)

    def _bonus(self, node: n.Expression, just_asked: str) -> Text:
        """What follows `roll`, with a space after its sign."""
        match node:
            case n.Unary(operand=n.Name(key=key)) if key == just_asked:
                return text(node.operator.replace("-", "−"), " that")
            case n.Unary():
                return text(node.operator.replace("-", "−"), " ", self.words.value(node.operand))
        first, *rest = self.words.operand(node)
        return text(replace(first, text=re.sub("^[+−]", r"\g<0> ", first.text)), *rest)

    def _picks(self, node: n.Choose, just_asked: str) -> Text:
        words = self.words
        source = text(words.link("list", node.source)) if node.source else ()
        end = "." if source else ":"
        if node.manner == "spend":
            unless = " unless marked" if source or any(option.costs for option in node.options) else ""
            return text("spend ", words.value(node.amount), " on ", source or "these", ", at 1 each", unless, end)
        verb = {"choose": "choose", "secretly": "secretly choose", "offer": "offer"}[node.manner]
        kept = f" as the {words.shown(node.kept_as)}" if node.kept_as else ""
        is_bare = bool(source) and re.match(r"(?!(the|your|their|a|an) )[a-z]", source[0].text)
        whence = " from the " if is_bare else " from " if source else ""
        return text(self._who_picks(node, verb, just_asked), whence, source, kept, end)

    def _abilities_to_pick(self, node: n.ChooseAbility, just_asked: str) -> Text:
        is_one = self.words.number(node.amount) == 1 and node.quota != "or more"
        noun = " ability" if is_one else " abilities"
        own = "its own" if self.words.other_kind else "your"
        source = node.source.text if isinstance(node.source, n.Name) else f"{node.source or own} playbook"
        return text(self._who_picks(node, "choose", just_asked), noun, f" from {source}.")

    def _who_picks(self, node: n.Choose | n.ChooseAbility, verb: str, just_asked: str) -> Text:
        words = self.words
        before, after = {"exactly": ("", ""), "up to": ("up to ", ""), "or more": ("", " or more")}[node.quota]
        who = words.person(node.who) if node.who else ()
        lead = joined([who, text(verb if plain(who) in ("", "you") else f"{verb}s")], " ")
        is_answer = isinstance(node.amount, n.Name) and node.amount.key == just_asked
        amount = text("that many") if is_answer else words.slot(node.amount)
        if not is_answer and words.number(node.amount) is None:
            before = before or "as many as "
        return text(lead, " ", before, amount, after)

    def _option(self, node: n.Option) -> Text:
        words = self.words
        notes = [text("only if ", words.condition(node.condition))] if node.condition else []
        if isinstance(node.condition, n.Name) and node.condition.key in self.index.bands:
            notes = [text(words.condition(node.condition), " only")]
        for cost in node.costs:
            currency = words.value(cost.currency) if cost.currency else ()
            between = " from " if _is_one_of_many(words.number(cost.amount), currency) else " "
            notes.append(text("costs ", joined([words.operand(cost.amount), currency], between)))
        notes += [text("repeatable")] if node.repeat or node.together else []
        return text(words.prose(node.text), note([*notes, words.uses(node.uses)]))

    def _whose(self, sheet: n.Expression | None) -> Text:
        """What a mark opens with when it is not about you."""
        name = self.words.value(sheet) if sheet else ()
        return text(name, ": ") if plain(name) not in ("", "you") else ()

    def _gift(self, node: n.Give) -> Text:
        words = self.words
        gift = text(self._whose(node.sheet), "gain ", words.link("rule", node.title))
        if node.uses:
            gift += text(" for ", words.operand(node.uses), " use" if words.number(node.uses) == 1 else " uses")
        return text(gift, f" until the end of the {words.shown(node.until)}" if node.until else "")

    def _change(self, node: _Change) -> Text:
        words, target = self.words, node.target
        if isinstance(node, n.Remove):
            return text("remove ", words.value(node.value), text(" from ", words.value(target)) if target else ())
        assert target is not None
        if isinstance(node, n.Clear) and isinstance(target, n.Literal):
            title = n.Name(target.span, str(target.value), title_key(str(target.value)))
            return text(self._whose(node.sheet), "lose ", words.link("rule", title))
        whose = self._whose(target.owner) if isinstance(target, n.Member) else ()
        name = target.name if isinstance(target, n.Member) else target
        part = text(words.shown(target.name)) if isinstance(target, n.Member) else words.value(target)
        match node:
            case n.Set() if self._is_constant(node.value):
                return text(whose, part, " → ", words.value(node.value))
            case n.Set():
                # "Lesser harm → moderate harm" would be read the wrong way round.
                return text(whose, "set ", part, " to ", words.value(node.value))
            case n.Clear():
                return text(whose, "reset ", part)
            case n.Shift():
                return text(whose, f"{node.direction} ", part, " by ", words.value(node.amount) if node.amount else "1")
            case n.Pay() if (price := words.number(node.amount)) is not None:
                return text(whose, f"spend {price} ", "from " * _is_one_of_many(price, part), part)
            case n.Pay():
                return text("spend ", words.operand(node.amount), " from ", words.value(target))
        is_list = not isinstance(name, n.Name) or name.key in self.index.lists
        if (amount := words.number(node.value)) is not None and not is_list:
            number = replace(words.value(node.value)[0], text=signed(amount if isinstance(node, n.Add) else -amount))
            return text(whose, part, " ", number) if whose or _is_one_of_many(amount, part) else text(number, " ", part)
        if isinstance(node, n.Subtract):
            return text("subtract ", words.operand(node.value), " from ", words.value(target))
        given = self.words.given((each.name, each.value) for each in node.bindings)
        called = f", as {words.shown(node.name)}" if node.name else ""
        return text("add ", words.operand(node.value), " to ", words.value(target), given, called)

    def _is_constant(self, node: n.Expression) -> bool:
        is_word = isinstance(node, n.Name) and node.text in self.index.book.words and node.key not in self.index.fields
        return is_word or isinstance(node, n.Literal) or self.words.number(node) is not None

    def _call(self, node: n.Do) -> Item | None:
        """In the procedure's own words if it has some, or as its effect if it has only one, or else by name."""
        procedure = self.index.book.find(d.Procedure, node.name.key)
        if procedure is None:
            return self._mark(node, self.words.quoted(node))
        pairs = list(zip(procedure.parameters, node.arguments, strict=False))
        arguments = {name.key: value for name, value in pairs}
        hint = self.index.hints.at(procedure, procedure)
        if hint == HIDE:
            return None
        house_rule = self.index.added_to(procedure.span, node.span)
        if hint and hint != PROSE_ONLY:
            return replace(self._hint(node, self.words.hint(hint, node.span, arguments)), house_rule=house_rule)
        if not hint and (line := self._only_effect(procedure, node)):
            item = self._statement(with_names(line, lambda name: arguments.get(name.key, name)))
            if item and not item.is_quoted:
                return replace(item, span=node.span, house_rule=house_rule)
        return self._mark(node, "see ", self.words.link("procedure", node.name), self.words.given(pairs))

    def _only_effect(self, procedure: d.Procedure, call: n.Do) -> n.Statement | None:
        """The one line of a procedure, if it means the same with the arguments written into it."""
        match procedure.body:
            case (n.Set() | n.Add(name=None, bindings=()) | n.Subtract() | n.Pay() | n.Shift() as line,):
                parameters = {name.key for name in procedure.parameters}
                fields = {each.name.key for each in n.walk(line) if isinstance(each, n.Member)}
                changed = fields | {line.target.key} if isinstance(line.target, n.Name) else fields
                is_simple = all(isinstance(each, n.Name | n.Literal) for each in call.arguments)
                if is_simple and not parameters & changed and self.index.hints.at(line, procedure) is None:
                    return line
        return None


def _is_about_a_text(line: Any) -> bool:
    """Whether it is a phrase whose one slot comes last, and holds a text in quotes."""
    if not (isinstance(line, n.Phrase) and line.subject is None and line.arguments == line.parts[-1:]):
        return False
    return isinstance(last := line.parts[-1], n.Literal) and isinstance(last.value, str)


def _is_one_of_many(amount: int | None, name: Text) -> bool:
    """Whether the two would read like "1 coins". They are then set in a way that needs no singular."""
    return amount in (1, -1) and bool(re.search("[^su]s$", plain(name)))


def _totals_of(row: n.Row) -> Text:
    return text(", ".join(map(totals, row.ranges)))


def _is_judged(roll: d.RollDefinition) -> bool:
    return any(isinstance(line, d.Total) and line.keyword != "total" for line in roll.lines)


def dice_of(roll: d.RollDefinition) -> str:
    """The dice of a roll whose total is just those dice plus its one parameter. Otherwise nothing."""
    lets = {line.name.key: line.value for line in roll.lines if isinstance(line, n.Let)}
    match [line for line in roll.lines if not isinstance(line, n.Let | d.Band | n.On | d.Bonuses)], roll.parameters:
        case [d.Total(value=n.Binary(left=dice, operator="+", right=n.Name(key=key)))], (bonus,) if key == bonus.key:
            match lets.get(dice.key) if isinstance(dice, n.Name) else dice:
                case n.Throw(amount=n.Literal(value=amount), die=int(sides), explodes=False, keeps=""):
                    return f"{amount}d{sides}"
    return ""
