"""Each kind of definition as an entry of the handout."""

from dataclasses import dataclass, field, replace

from movebook.cli.handout import questions
from movebook.cli.handout.branches import is_judged
from movebook.cli.handout.calls import counts_dice, plain_dice
from movebook.cli.handout.charts import Chart
from movebook.cli.handout.conditions import condition
from movebook.cli.handout.index import Line, entry_id, outline
from movebook.cli.handout.items import Item, flowed, led_by, under
from movebook.cli.handout.scope import Meaning, Scope, type_name
from movebook.cli.handout.statements import Teller
from movebook.cli.handout.text import (
    authored,
    bare,
    capitalised,
    house,
    number_text,
    sentence,
    strong,
    targets,
    term,
    totals_text,
    with_article,
)
from movebook.cli.handout.values import is_measure, named, prose, value
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import listed


@dataclass
class Entry:
    """A `minor` entry has its title on its first line. `added_by` and `changed_by` name house rules."""

    id: str
    title: str
    items: list[Item]
    minor: bool = False
    added_by: str = ""
    changed_by: list[str] = field(default_factory=list)
    chart: Chart | None = None

    @property
    def note(self) -> str:
        changes = f"changed by {listed(self.changed_by, 'and')}" if self.changed_by else ""
        return ", ".join(filter(None, [self.added_by, changes]))


def entry(teller: Teller, definition: d.Definition) -> Entry:
    index, name = teller.index, definition.name.text
    hint = index.hint(definition)
    if hint is None or (hint and isinstance(definition, d.Move)):
        items = teller.whole(
            teller.scope_of(definition), lambda scope: _items(teller, scope, teller.lines(scope, definition))
        )
    else:
        items = [Item("sentence", hint)] if hint else []
    items += _see_also(teller.scope_of(definition), definition) if items else []
    title = authored(name) if isinstance(definition, d.Move | d.Rule) else capitalised(index.spelled(name))
    title += {d.RollDefinition: " roll", d.Die: " die"}.get(type(definition), "")
    added_by = index.house_rule(definition.span) or ""
    changed_by = [authored(source) for source in index.changed_by(definition) if source != added_by]
    is_minor = not isinstance(definition, d.Move | d.RollDefinition)
    return Entry(entry_id(definition), title, flowed(items), is_minor, authored(added_by), changed_by)


def _see_also(scope: Scope, definition: d.Definition) -> list[Item]:
    """Points from a definition to the house rules that change it from outside."""
    index, key = scope.index, entry_id(definition)
    rules = [*(rule for rule in index.rules.get(key, []) if not rule.moves), *index.rules_within.get(key, [])]
    outside = [rule for rule in rules if index.house_rule(rule.span) not in (None, scope.house_rule)]
    titles = [named(scope, rule) for rule in outside if not rule.lasting and index.hint(rule) != ""]
    return [Item("paragraph", house(f"See also {listed(titles, 'and')}."))] if titles else []


def _items(teller: Teller, scope: Scope, line: Line) -> list[Item]:
    match node := line.node:
        case d.Move():
            return _move(teller, scope, line)
        case d.RollDefinition():
            return _roll(teller, scope, line)
        case d.Rule():
            return _rule(teller, scope, line)
        case d.Procedure():
            return teller.procedure(node) or []
        case d.Words():
            return [questions.with_words(scope, "", node.words)]
        case d.Die():
            again = f" On {totals_text(node.again.low, node.again.high)}, roll it again and add." if node.again else ""
            return [Item("sentence", f"Its faces are {listed(map(number_text, node.faces), 'and')}.{again}")]
        case n.Ask():
            asked = bare(questions.prompt(scope, node)).lower()
            if asked.startswith(f"which {node.name.key}") and not (
                scope.shows_all or questions.words_of(scope, node.type)
            ):
                return []
            notes = ", ".join(filter(None, [questions.limits(scope, node.type), questions.fallback(scope, node)]))
            lead = " ".join(filter(None, [questions.prompt(scope, node), notes and sentence(notes)]))
            item = questions.with_words(scope, lead, questions.words_of(scope, node.type))
            return [item] if item.text or item.children else []
        case n.Let(value=worth) if worth:
            return [Item("clause", value(scope, worth))]
    return teller.block(replace(scope, in_procedure=isinstance(node, n.Let)), line.inner)


def _move(teller: Teller, scope: Scope, line: Line) -> list[Item]:
    move = line.node
    if move.kind and move.kind.key != next(iter(teller.index.fields), ""):
        scope.you = f"the {teller.index.spelled(move.kind.text)}"
    hint = teller.index.hint(move)
    items = [Item("sentence", hint)] if hint else teller.block(scope, line.inner)
    items = items or teller.block(replace(scope, hides_nothing=True), line.inner)
    if not move.when:
        return items or [Item("sentence", "Nothing more happens.")]
    trigger = f"When {strong(prose(scope, move.when).rstrip('.,:… '))}"
    if teller.index.house_rule(move.when.span) != scope.house_rule:
        trigger = house(trigger)
    # What bars a move is told after what it does.
    if items and items[0].text.startswith("you cannot"):
        items = [*items[1:], items[0]]
    if items and items[0].kind == "clause" and not items[0].text.startswith("you cannot"):
        return [items[0]._replace(text=f"{trigger}, {items[0].text}"), *items[1:]]
    return [Item("sentence", f"{trigger}{':' if items else '.'}"), *items]


def _name_parts(scope: Scope, roll: d.RollDefinition) -> None:
    """A roll's parameters and dice, as it and the rules around it speak of them."""
    for parameter in roll.parameters:
        text = "number of dice" if counts_dice(roll, parameter) else scope.index.spelled(parameter.text)
        scope.names[parameter.key] = Meaning(f"the {text}", is_dice_count=counts_dice(roll, parameter))
    thrown = [line for line in roll.lines if _throws(line)]
    for let in (line for line in thrown if isinstance(line, n.Let)):
        text = "dice" if len(thrown) == 1 else scope.index.spelled(let.name.text)
        is_several = not any(
            isinstance(each, n.Throw) and (not each.amount or scope.number(each.amount) == 1) for each in n.walk(let)
        )
        scope.names[let.name.key] = Meaning(f"the {text}{' dice' if is_several and not text.endswith('dice') else ''}")


def _throws(line: object) -> bool:
    return isinstance(line, n.Let) and any(isinstance(node, n.Throw) for node in n.walk(line))


def _roll(teller: Teller, scope: Scope, line: Line) -> list[Item]:
    roll = line.node
    _name_parts(scope, roll)
    items, bands = [], []
    ons: dict[str, Line] = {}
    test = _pass_or_fail(scope, roll)
    is_plain = bool(plain_dice(scope, roll)) and len(roll.parameters) == 1 and not teller.index.full
    sums = [inner.node.span for inner in line.inner if isinstance(inner.node, d.Total) or _throws(inner.node)]
    is_plain = (
        is_plain and not is_judged(roll) and all(teller.index.house_rule(span) == scope.house_rule for span in sums)
    )
    if is_plain:
        items.append(
            Item("sentence", f"Roll {plain_dice(scope, roll)} and add {scope.names[roll.parameters[0].key].text}.")
        )
    for inner in line.inner:
        node = inner.node
        mark = house if teller.index.house_rule(node.span) != scope.house_rule else str
        if isinstance(node, d.Band):
            bands.append(Item("word", mark(_band(scope, node, test))))
        elif isinstance(node, n.On):
            # Blocks for one band read as one, unless a house rule wrote one of them.
            same = ons.setdefault(f"{inner.text} {teller.index.house_rule(node.span)}", inner._replace(inner=[]))
            same.inner.extend(inner.inner)
        elif (hint := teller.index.hint(node)) is not None:
            items += [Item("sentence", mark(hint))] if hint else []
        elif (is_plain and node.span in sums) or (test and isinstance(node, d.Total) and node.keyword != "total"):
            continue
        elif isinstance(node, d.Total):
            lead = "the total is" if node.keyword == "total" else "the result goes by"
            lead = "roll" if node.keyword == "total" and isinstance(node.value, n.Throw) else lead
            items.append(Item("sentence", mark(sentence(f"{lead} {value(scope, node.value)}"))))
        elif _throws(node):
            name = scope.names[node.name.key].text
            text = f"roll {value(scope, node.value)}{'' if name == 'the dice' else f' ({name})'}"
            items.append(Item("sentence", mark(sentence(text))))
        else:
            items += teller.block(scope, [inner])
    return [*items, *bands, *teller.block(scope, list(ons.values()))]


def _pass_or_fail(scope: Scope, roll: d.RollDefinition) -> n.Expression | None:
    """The condition of a roll that is judged by `1 if CONDITION else 0`."""
    for line in roll.lines:
        match line:
            case d.Total(keyword="judge by", value=n.Conditional() as choice):
                if (scope.number(choice.then), scope.number(choice.otherwise)) == (1, 0):
                    return choice.condition
    return None


def _band(scope: Scope, band: d.Band, passing: n.Expression | None) -> str:
    name = strong(capitalised(scope.index.spelled(band.name.text)))
    test = f" if {condition(scope, band.condition)}" if band.condition else ""
    if not band.range:
        return f"{name}{test}."
    if passing and band.range.low == band.range.high:
        return f"{name} if {condition(scope, passing, denied=band.range.low == 0)}{test and ', and'}{test}."
    return f"{name} on {totals_text(band.range.low, band.range.high)}{test and ','}{test}."


def adjusts_value(rule: d.Rule) -> bool:
    return isinstance(rule.trigger, d.Around) and rule.trigger.sort == "value"


def _rule(teller: Teller, scope: Scope, line: Line) -> list[Item]:
    rule, index = line.node, teller.index
    for title in rule.moves:
        scope.nodes += n.walk(index.book.find(d.Move, title.key))
    when = _trigger(teller, scope, rule)
    if rule.moves:
        moves = (index.book.find(d.Move, title.key) for title in rule.moves)
        when = f"in {listed(named(scope, move) for move in moves if move)}{when and ', '}{when}"
    body = teller.block(scope, line.inner)
    if not body:
        return []
    watched = index.book.definitions["value"].get(rule.trigger.name.key) if adjusts_value(rule) else None
    if watched and scope.house_rule and not when and entry_id(watched) not in targets([body[0].text], "term"):
        when = f"when working out {named(scope, watched)}"
    return [led_by(when, body)._replace(kind="sentence")] if when else body


def _trigger(teller: Teller, scope: Scope, rule: d.Rule) -> str:
    index, trigger = scope.index, rule.trigger
    if (
        isinstance(trigger, d.Whenever)
        and isinstance(trigger.field, n.Member)
        and isinstance(trigger.field.owner, n.Name)
    ):
        scope.kind = trigger.field.owner.key
    kind = index.spelled(scope.kind)
    if scope.kind != next(iter(index.fields), ""):
        scope.you = f"the {kind}"
    if isinstance(trigger, d.AtEnd):
        return f"at the end of each {index.spelled(trigger.period.text)}"
    if isinstance(trigger, d.Whenever):
        name = trigger.field.name if isinstance(trigger.field, n.Member) else trigger.field
        subject = scope.you if isinstance(name, n.Name) and is_measure(scope, name) else value(scope, name)
        subject = subject.replace(f"the {kind}", with_article(kind), 1)
        threshold = value(scope, trigger.threshold).replace(f"the {kind}’s", "its")
        return f"when {subject} {'falls to' if trigger.falls else 'reaches'} {threshold}"
    watched = index.book.definitions[trigger.sort].get(trigger.name.key)
    if isinstance(watched, d.RollDefinition):
        _name_parts(scope, watched)
        is_only = len(index.book.definitions["roll"]) == 1
        roll = term(entry_id(watched), "roll" if is_only else f"{index.spelled(watched.name.text)} roll")
        return f"{trigger.timing} {with_article(roll)}"
    if trigger.sort == "value" or watched is None:
        return ""
    scope.nodes += n.walk(watched)
    if isinstance(watched, d.Procedure):
        scope.names |= teller.parameters(watched)
        return f"{trigger.timing} you {named(scope, watched)}"
    return f"{trigger.timing} {named(scope, watched)}"


def field_item(teller: Teller, sheet: d.Sheet, lines: list[d.Field | n.Let]) -> Item:
    """One line for a field, or for several that differ only in name."""
    scope, index, first = replace(teller.scope_of(sheet), kind=sheet.name.key), teller.index, lines[0]
    scope.you = "you" if sheet.name.key == next(iter(index.fields)) else "it"
    names = strong(capitalised(", ".join(index.spelled(line.name.text) for line in lines)))
    if (hint := index.hint(first)) is not None:
        item = Item("word", f"{names} {hint}")
    elif isinstance(first, n.Let):
        worth = [Item("clause", value(scope, first.value))] if first.value else None
        item = under("word", names, worth or teller.whole(scope, lambda own: teller.block(own, outline(first).inner)))
    else:
        is_start_told = first.initial and type_name(first) == "number" and scope.number(first.initial)
        start = f"starts at {value(scope, first.initial)}" if first.initial and is_start_told else ""
        notes = ", ".join(filter(None, [questions.limits(scope, first.type), start]))
        text = " ".join(filter(None, [names, notes and f"({notes})", first.about and sentence(authored(first.about))]))
        item = questions.with_words(scope, text, questions.words_of(scope, first.type))._replace(kind="word")
    return item._replace(text=house(item.text)) if index.house_rule(first.span) != scope.house_rule else item
