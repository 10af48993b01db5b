"""Questions, and the types of their answers."""

import re

from movebook.cli.handout import bookkeeping
from movebook.cli.handout.items import Item
from movebook.cli.handout.scope import Scope, is_none, type_name
from movebook.cli.handout.text import authored, bare, capitalised, house, number_text, sentence, strong, the
from movebook.cli.handout.values import named, prose, value, word
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import listed

_AT_ONCE = 4


def prompt(scope: Scope, ask: n.Ask) -> str:
    text = capitalised(prose(scope, ask.prompt)) if ask.prompt else ""
    if not ask.who or not text or scope.is_you(ask.who):
        return text and sentence(text)
    return f"Ask {value(scope, ask.who)}, “{sentence(text)}”"


def question(scope: Scope, ask: n.Ask) -> list[Item]:
    """A move's own question. Which person or thing is meant goes without saying."""
    kind, name = type_name(ask), scope.index.spelled(ask.name.text)
    is_needed = ask.name.key in scope.needed
    words = words_of(scope, ask.type)
    if not scope.index.full and not words:
        if kind not in ("number", "text", "yes/no") or (kind == "text" and not ask.prompt):
            return []
        is_said = bookkeeping.is_mentioned(scope, name)
        if (
            is_said
            or (not is_needed and ((scope.in_option and kind == "number") or ask.unasked or not ask.prompt))
            or (kind == "yes/no" and (ask.prompt or not is_needed))
        ):
            return []
    asked = prompt(scope, ask)
    if not asked:
        who = f"{value(scope, ask.who)} decides" if ask.who else "decide"
        if kind == "number" and not (ask.who or limits(scope, ask.type) or scope.index.full):
            return []
        asked = sentence(f"{who} {'whether' if kind == 'yes/no' else 'on the'} {name}{' applies' * (kind == 'yes/no')}")
    shared = scope.index.book.find(d.Words, kind)
    if shared and scope.index.type_uses[kind] > 1:
        return [Item("sentence", f"{asked} (See {named(scope, shared)}.)")]
    label = (
        name
        if is_needed
        and not words
        and not (ask.prompt and is_used_at_once(scope, ask))
        and name.lower() not in bare(asked).lower()
        else ""
    )
    notes = [
        label and f"this is {the(label)}",
        "" if re.search(r"\d", bare(asked)) else limits(scope, ask.type),
        fallback(scope, ask),
    ]
    if any(notes):
        asked = f"{asked} ({sentence(', '.join(filter(None, notes)))})"
    item = with_words(scope, asked, words)
    return [
        item._replace(kind="clause", text=f"a{item.text[1:]}") if ask.who and item.text.startswith("Ask ") else item
    ]


def fallback(scope: Scope, ask: n.Ask) -> str:
    """What holds unless someone says otherwise. A usual answer is only a convenience for typing."""
    start = ask.unasked and scope.resolved(ask.unasked)
    if not start or is_none(start) or type_name(ask) == "yes/no" or scope.number(start) == 0:
        return ""
    return value(scope, start) if isinstance(start, n.Conditional) else f"normally {word(scope, start)}"


def limits(scope: Scope, declared: n.TypeNode) -> str:
    if not isinstance(declared, n.NamedType) or not declared.high:
        return ""
    if not declared.low:
        return f"up to {value(scope, declared.high)}"
    return f"{value(scope, declared.low)} to {value(scope, declared.high)}"


def words_of(scope: Scope, declared: n.TypeNode) -> tuple[n.Word, ...]:
    if shared := scope.index.book.words_named_by(declared):
        return shared.words
    single = declared.item if isinstance(declared, n.Many) else declared
    return single.words if isinstance(single, n.OneOf) else ()


def with_words(scope: Scope, lead: str, words: tuple[n.Word, ...]) -> Item:
    """Words with descriptions are a list under `lead`; bare ones run on after it."""

    def worded(each: n.Word, described: bool) -> str:
        text = scope.index.spelled(each.name.text)
        text = strong(capitalised(text)) if described else text
        if each.number is not None and str(each.number) != each.name.text:
            text += f" ({number_text(each.number)})"
        text += f" {sentence(authored(each.about))}" if each.about else ""
        return house(text) if scope.index.house_rule(each.span) != scope.house_rule else text

    if any(each.about for each in words):
        return Item("sentence", lead, tuple(Item("word", worded(each, True)) for each in words))
    choices = sentence(listed(worded(each, False) for each in words)) if words else ""
    return Item("sentence", f"{lead} {choices}".strip())


def is_used_at_once(scope: Scope, ask: n.Ask) -> bool:
    """Whether its answer is a number that is used just once, before any other question, and so needs no name."""
    words = words_of(scope, ask.type)
    if type_name(ask) != "number" and not (words and all(each.number is not None for each in words)):
        return False
    inside = set(map(id, n.walk(ask)))
    later = [
        node
        for node in scope.nodes
        if isinstance(node, n.Name | n.Ask) and node.span > ask.span and id(node) not in inside
    ]
    uses = [node.span for node in later if isinstance(node, n.Name) and node.key == ask.name.key]
    asks = [node.span for node in later if isinstance(node, n.Ask) and type_name(node) != "yes/no"]
    return len(uses) == 1 and uses[0].line - ask.span.line <= _AT_ONCE and all(uses[0] < span for span in asks)
