"""The card for each sort of definition."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import assert_never

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.interpreter.model.depth import room_to_nest
from movebook.interpreter.views.cards.hints import HIDE, PROSE_ONLY
from movebook.interpreter.views.cards.index import Index
from movebook.interpreter.views.cards.model import (
    Card,
    Item,
    Piece,
    Text,
    card_id,
    entry,
    joined,
    note,
    plain,
    sentence_case,
    styled,
    text,
)
from movebook.interpreter.views.cards.phrasing import Phrasing, totals, typeset
from movebook.interpreter.views.cards.questions import answers, listed_words, question
from movebook.interpreter.views.cards.statements import Statements, dice_of
from movebook.interpreter.views.wording import capitalised


def card(index: Index, definition: d.Definition) -> Card | None:
    """None if the author hid it."""
    hint = index.hints.at(definition, definition)
    if hint == HIDE:
        return None
    with room_to_nest():
        # A question gives its name only if a later line uses it, which takes a first reading to find out.
        first = Statements(index, definition, set())
        _items(first, definition, hint)
        lines = Statements(index, definition, first.words.mentioned)
        items = [*_items(lines, definition, hint), *_see_also(lines.words, definition)]
    name = definition.name
    title = name.text if isinstance(definition, d.Move | d.Rule) else capitalised(lines.words.shown(name))
    title += {d.RollDefinition: " roll", d.Die: " die"}.get(type(definition), "")
    added_by = index.house_rule(definition.span)
    changed_by = [source for source in index.sources(definition) if source not in ("", added_by)]
    return Card(card_id(definition), title, items, added_by, changed_by, list(lines.words.refers_to))


def _items(lines: Statements, node: d.Definition, hint: str | None) -> list[Item]:
    words = lines.words
    if hint and hint != PROSE_ONLY:
        parameters: dict[str, n.Expression] = {name.key: name for name in getattr(node, "parameters", ())}
        told = [Item("prose", sentence_case(words.hint(hint, node.span, parameters)), node.span, is_hint=True)]
        return _under_trigger(lines, node, tuple(told)) if isinstance(node, d.Move) else told
    match node:
        case d.Move():
            return _under_trigger(lines, node, lines.block(node.body, node))
        case d.Rule():
            body = lines.block(node.body, node)
            return [Item("trigger", text(sentence_case(_trigger(words, node)), ":"), node.span, body)] if body else []
        case d.RollDefinition():
            return _roll(lines, node)
        case d.Sheet():
            return _sheet(lines, node)
        case n.Let(value=value) if value:
            return [Item("prose", text("= ", words.value(value)), node.span)]
        case d.Procedure() | n.PickList() | n.Let():
            return list(lines.block(n.children(node), node))
        case n.Ask():
            return [question(words, node, is_named=False)]
        case d.Words():
            short, described = listed_words(words, node.words, node.span)
            return [*described] or [Item("prose", text(sentence_case(short), "."), node.span)]
        case d.Die():
            faces = joined((text(typeset(str(face))) for face in node.faces), last=" and ")
            again = f" On {totals(node.again)}, roll it again and add." if node.again else ""
            return [Item("prose", text("Its faces are ", faces, ".", again), node.span)]
        case _:
            assert_never(node)


def _under_trigger(lines: Statements, move: d.Move, body: tuple[Item, ...]) -> list[Item]:
    kind = lines.words.other_kind
    whose = note([text(lines.words.shown(kind), " move")]) if kind else ()
    if not move.when:
        return [Item("prose", whose, move.span), *body] if whose else list(body)
    when = lines.words.prose(move.when)
    when = text(when[:-1], replace(when[-1], text=when[-1].text.rstrip(".,:… "))) if when else ()
    trigger = text("When ", styled(when, "strong"), whose, ":" if body else ".")
    return [Item("trigger", trigger, move.span, house_rule=lines.index.added_to(move.when.span, move.span)), *body]


def _trigger(words: Phrasing, rule: d.Rule) -> Text:
    match trigger := rule.trigger:
        case d.AtEnd():
            when = text(f"at the end of each {words.shown(trigger.period)}")
        case d.Whenever():
            field = text("any " if isinstance(trigger.field, n.Member) else "", words.value(trigger.field))
            when = text("when ", field, " falls to " if trigger.falls else " reaches ", words.value(trigger.threshold))
        case d.Around(sort="value"):
            when = text("when working out ", words.link("value", trigger.name))
        case d.Around(sort="roll"):
            when = text(f"{trigger.timing} each ", words.link("roll", trigger.name), " roll")
        case d.Around():
            when = text(f"{trigger.timing} ", words.link(trigger.sort, trigger.name))
        case _:
            assert_never(trigger)
    moves = joined((text(words.link("move", title)) for title in rule.moves), last=" or ")
    return text(when, " in " if moves else "", moves, f", for any {words.shown(rule.kind)}" if rule.kind else "")


def _roll(lines: Statements, roll: d.RollDefinition) -> list[Item]:
    words, is_plain = lines.words, bool(dice_of(roll))

    def total(line: d.Total) -> Item:
        if is_plain and isinstance(line.value, n.Binary) and isinstance(line.value.left, n.Name):
            return Item("prose", text(f"Add the {words.shown(roll.parameters[0])}."), line.span)
        lead = "The total is " if line.keyword == "total" else "The result goes by "
        return Item("prose", text(lead, words.value(line.value), "."), line.span)

    def throw(dice: n.Throw, line: n.Let) -> Item:
        # Its declaration and the total are two uses of the name.
        rules = [rule for rule in lines.index.book.all(d.Rule) if not lines.index.hints.at(rule, rule)]
        uses = sum(isinstance(each, n.Name) and each.key == line.name.key for each in n.walk((roll, *rules)))
        is_named = not is_plain or uses > 2
        name = note([text(Piece(words.shown(line.name), "slot"))]) if is_named else ()
        return Item("roll", text("roll ", words.value(dice), name, "."), line.span)

    items: list[Item] = []
    # A band that a house rule adds goes with the others, ahead of what they lead to.
    for line in sorted(roll.lines, key=lambda line: isinstance(line, n.On)):
        match line:
            case d.Total():
                items += lines.line(line, roll, total)
            case d.Band():
                items += lines.line(line, roll, partial(_band, words))
            case n.Let(value=n.Throw() as dice):
                items += lines.line(line, roll, partial(throw, dice))
            case _:
                items += lines.block((line,), roll)
    return items


def _band(words: Phrasing, band: d.Band) -> Item:
    numbers = text("on ", totals(band.range)) if band.range else ()
    test = text("if ", words.condition(band.condition)) if band.condition else ()
    return entry(words.shown(band.name), text(joined([numbers, test]), "."), band.span)


def _sheet(lines: Statements, sheet: d.Sheet) -> list[Item]:
    """Fields of which the same is said share a line."""
    alike: dict[object, tuple[Item, list[str]]] = {}
    for line in sheet.lines:
        for item in lines.line(line, sheet, partial(_field, lines)):
            _, names = alike.setdefault((item.text, item.children, item.house_rule), (item, []))
            names.append(lines.words.shown(line.name))
    return [
        replace(item, kind="entry", text=entry(", ".join(names), item.text, item.span).text)
        for item, names in alike.values()
    ]


def _field(lines: Statements, line: d.Field | n.Let) -> Item:
    if isinstance(line, n.Let):
        return Item("entry", (), line.span, tuple(_items(lines, line, hint=None)))
    allowed, described = answers(lines.words, line.type)
    start = lines.words.value(line.initial) if line.initial else ()
    remarks = note([allowed, text("starts at ", start) if plain(start) not in ("", "none", "no") else ()], space="")
    return Item("entry", joined([text(line.about), remarks], " "), line.span, described)


def _see_also(words: Phrasing, definition: d.Definition) -> list[Item]:
    """Points to the rules that change a definition from outside, and to house rules around the procedures it uses."""
    index = words.index
    rules = list(index.rules.get(card_id(definition), []))
    reached = {card_id(definition)}
    pending = [card_id(definition)] if index.has_rules_around_procedures else []
    for holder in pending:
        for used in index.used_by.get(holder, ()):
            if used.startswith(("procedure-", "list-")) and used not in reached:
                reached.add(used)
                pending.append(used)
                rules += [rule for rule in index.rules.get(used, []) if index.house_rule(rule.span)]
    rules = [rule for rule in rules if not rule.lasting and index.hints.at(rule, rule) != HIDE]
    items = []
    for source, group in groupby(rules, lambda rule: bool(index.house_rule(rule.span))):
        of_source = list(group)
        titles = joined((text(words.link("rule", rule.name)) for rule in of_source), last=" and ")
        house_rule = index.house_rule(of_source[0].span) if source else ""
        items.append(Item("reference", text("See also ", titles, "."), definition.span, house_rule=house_rule))
    return items
