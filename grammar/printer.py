"""A definition back to rule text, a line at a time. `show`, `diff`, hover and the handout all walk these lines.

It prints the tree, so house rules are applied and comments are gone. The formatter keeps an author's own layout.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.unparse import (
    bindings_text,
    commas,
    expression_text,
    prose_text,
    quoted,
    range_text,
    selector_text,
    type_text,
    word_text,
)  # fmt: skip


class Printed(NamedTuple):
    """One line: how many blocks deep it is, its text, and the node that it prints."""

    depth: int
    text: str
    node: Any


def printed(node: Any, depth: int = 0) -> Iterator[Printed]:
    if isinstance(node, n.If):
        for number, branch in enumerate(node.branches):
            words = _words("else" if number else "", _after("if", branch.condition))
            yield Printed(depth, f"{words}:", branch)
            yield from _all(branch.body, depth + 1)
        return
    inner = _inner(node)
    colon = ":" if inner and not isinstance(node, n.Option) else ""
    yield Printed(depth, _head(node) + colon, node)
    if isinstance(node, d.Move) and node.when:
        yield Printed(depth + 1, f"when {prose_text(node.when)}", node.when)
    yield from _all(inner, depth + 1)


def _all(nodes: tuple[Any, ...], depth: int) -> Iterator[Printed]:
    for node in nodes:
        yield from printed(node, depth)


def _inner(node: Any) -> tuple[Any, ...]:
    if isinstance(node, n.Say):
        return ()
    parts = (getattr(node, name, ()) for name in ("body", "options", "lines", "words", "reasons"))
    return next(filter(None, parts), ())


def _words(*words: str) -> str:
    return " ".join(filter(None, words))


def _after(keyword: str, value: n.Expression | None) -> str:
    return _words(keyword, expression_text(value)) if value else ""


def _signature(node: d.Procedure | d.RollDefinition) -> str:
    return f"{node.name.text}({commas(node.parameters)})" if node.parameters else node.name.text


def _head(node: Any) -> str:
    match node:
        case d.Move():
            return _words("move", quoted(node.name.text), _after("for", node.kind)) + ("" if node.body else ":")
        case d.Sheet():
            return f"sheet {node.name.text}"
        case d.Field():
            return _words(
                f"{node.name.text}:", type_text(node.type), _after("=", node.initial), node.about and quoted(node.about)
            )
        case d.Words():
            return f"words {node.name.text}"
        case n.Word():
            return _words(word_text(node), node.about and quoted(node.about))
        case d.Die():
            again = f", again on {selector_text(node.again)}" if node.again else ""
            return f"die {node.name.text}: {', '.join(map(str, node.faces))}{again}"
        case d.RollDefinition():
            return _words("default" if node.default else "", "roll", _signature(node))
        case d.Total():
            return _after(node.keyword, node.value)
        case d.Band():
            totals = range_text(node.range.low, node.range.high) if node.range else ""
            return _words("band" if totals else "flag", node.name.text, totals, _after("if", node.condition))
        case d.Procedure():
            return f"procedure {_signature(node)}"
        case d.Rule():
            return _rule(node)
        case n.Option():
            return _option(node)
        case n.Choose():
            return _choose(node)
        case n.Ask():
            return _ask(node)
    return _statement(node)


def _rule(node: d.Rule) -> str:
    match trigger := node.trigger:
        case d.Around():
            name = quoted(trigger.name.text) if trigger.sort == "move" else trigger.name.text
            when = _words(trigger.timing, "" if trigger.sort == "value" else trigger.sort, name)
        case d.Whenever():
            when = _words(
                _after("whenever", trigger.field), _after("falls to" if trigger.falls else "reaches", trigger.threshold)
            )
        case d.AtEnd():
            when = _after("at end of", trigger.period)
    moves = ", ".join(quoted(title.text) for title in node.moves)
    keyword = "lasting rule" if node.lasting else "rule"
    return _words(keyword, quoted(node.name.text), when, moves and f"in {moves}", _after("for", node.kind))


def _option(node: n.Option) -> str:
    marks = [
        node.label.text if node.label else "",
        *(_words(_after("cost", cost.amount), _after("", cost.currency)) for cost in node.costs),
        "repeat together" if node.together else "repeat" if node.repeat else "",
        "default" if node.default else "",
        _after("if", node.condition),
    ]
    inside, text = ", ".join(filter(None, marks)), prose_text(node.text)
    return _words("-", inside and f"[{inside}]", f"[{text}" if text.startswith("[") else text)


def _choose(node: n.Choose) -> str:
    if node.manner == "spend":
        return _words(_after("spend", node.amount), _after("on", node.source))
    verb = {"choose": "choose", "secretly": "secretly choose", "offer": "offer"}[node.manner]
    amount = expression_text(node.amount)
    quota = {"exactly": amount, "up to": f"up to {amount}", "or more": f"{amount} or more"}[node.quota]
    who = f"{expression_text(node.who)} {verb}s" if node.who else verb
    return _words(who, quota, _after("from", node.source), _after("as", node.kept_as))


def _ask(node: n.Ask) -> str:
    asked = _words("ask", f"{expression_text(node.who)} for" if node.who else "", f"{node.name.text}:")
    type = type_text(node.type) + (f", usually {expression_text(node.usual)}" if node.usual else "")
    return _words(asked, type, _after("=", node.unasked), quoted(prose_text(node.prompt)) if node.prompt else "")


def _statement(node: object) -> str:
    match node:
        case n.Say():
            return _words(">", *map(prose_text, node.lines))
        case n.Let():
            return _words("let", node.name.text, _after("=", node.value))
        case n.Set():
            return _words(_after("set", node.target), _after("to", node.value))
        case n.Add():
            target = _after("to", node.target) + bindings_text(node.bindings)
            return _words(_after("add new" if node.new else "add", node.value), target, _after("as", node.name))
        case n.Subtract():
            return _words(_after("subtract", node.value), _after("from", node.target))
        case n.Pay():
            return _words(_after("spend", node.amount), _after("from", node.target))
        case n.Remove():
            return _words(_after("remove", node.value), _after("from", node.target))
        case n.Clear():
            return _words(_after("clear", node.target), _after("from", node.sheet))
        case n.Shift():
            return _words(_after(node.direction, node.target), _after("by", node.amount))
        case n.Reroll():
            return _words(_after("reroll", node.few or node.target), _after("where", node.condition))
        case n.ForEach():
            return _words(_after("for each", node.name), _after("in", node.items))
        case n.Repeat():
            return _after("repeat while", node.condition)
        case n.Do():
            return f"do {node.name.text}" + (f"({commas(node.arguments)})" if node.arguments else "")
        case n.Return():
            return _after("return", node.value) or "return"
        case n.Refuse():
            return _words("refuse", _after("if", node.condition))
        case n.Keep():
            return _after("keep", node.value) or "keep"
        case n.On():
            return _words("on", ", ".join(map(selector_text, node.selectors)), "only" if node.only else "")
        case n.PickList():
            return _after("list", node.name)
        case n.Reveal():
            return _after("apply" if node.applies else "reveal", node.name)
        case n.Give():
            uses = _after("for", node.uses)
            uses = uses and f"{uses} {'use' if uses == 'for 1' else 'uses'}"
            return _words(
                "give", quoted(node.title.text), _after("to", node.sheet), uses, _after("until end of", node.until)
            )
        case n.End():
            return _after("end", node.period)
        case n.Roll() | n.Play():
            return expression_text(node)
    return "stop" if isinstance(node, n.Stop) else "cancel"
