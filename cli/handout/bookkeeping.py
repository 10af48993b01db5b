"""Which lines a player can do without: those that the author's prose already says, and those that only keep records."""

import re
from dataclasses import replace

from movebook.cli.handout.scope import Scope, is_none, type_name
from movebook.cli.handout.text import stems
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n

# How many words may stand between a number and what it counts.
_NEAR = 3
_WAYS_TO_SAY_ONE = {"1", "a", "an", "mark"}
_SMALL_WORDS = {"a", "an", "the", "to", "of", "for", "on", "off", "or", "if", "in", "up", "with", "and", "is", "you"}


def is_mentioned(scope: Scope, name: str) -> bool:
    wanted = set(stems(name)) - _SMALL_WORDS
    return bool(wanted) and any(wanted <= set(stems(text)) for text in scope.said)


def is_said(scope: Scope, name: str, amount: n.Expression) -> bool:
    """Whether the prose around a change names both what changes and by how much."""
    if scope.index.full or not is_mentioned(scope, name):
        return False
    if (number := scope.number(amount)) is not None:
        figures = _WAYS_TO_SAY_ONE if number == 1 else {str(abs(number))}
        last = stems(name)[-1]
        places = [(words, at) for words in map(stems, scope.said) for at, each in enumerate(words) if each == last]
        return any(figures & set(words[max(at - _NEAR, 0) : at + _NEAR + 1]) for words, at in places)
    amount = scope.resolved(amount)
    if isinstance(amount, n.Name) and (meaning := scope.names.get(amount.key)):
        return is_mentioned(scope, meaning.text.removeprefix("the "))
    parts = [node for node in n.walk(amount) if isinstance(node, n.Name | n.Literal)]
    spelled = [part.text if isinstance(part, n.Name) else str(part.value) for part in parts]
    return all(is_mentioned(scope, part) for part in spelled if part not in ("min", "max"))


def target_name(target: n.Expression) -> n.Name | None:
    name = target.name if isinstance(target, n.Member) else target.part if isinstance(target, n.Of) else target
    return name if isinstance(name, n.Name) else None


def keeps_records(scope: Scope, node: object) -> bool:
    """Making, dropping and labelling entries, which at the table is a stroke of a pencil."""
    match node:
        case n.Add():
            name = target_name(node.target)
            is_word = isinstance(node.value, n.Name)
            if scope.in_option and is_word and name and type_name(scope.index.any_field.get(name.key)) == "many":
                return True
            is_note = type_name(scope.question(node.target)) in ("many", "from")
            return node.new or node.name is not None or bool(node.bindings) or is_note
        case n.Remove():
            return node.target is None
        case n.Set(target=n.Member(name=name), value=n.Name(key=key)) if key == name.key:
            return True
        case n.Set(target=n.Member(name=name)):
            return type_name(scope.index.any_field.get(name.key)) != "number" or scope.question(node.value) is not None
    return False


def is_call_said(scope: Scope, call: n.Do, procedure: d.Procedure, is_short: bool) -> bool:
    """Whether the prose around a call stands for it. A short call that only moves numbers is judged line by line."""
    if scope.index.full or not scope.said or scope.index.changed_by(procedure):
        return False
    constants = [each.value for each in map(scope.resolved, call.arguments) if isinstance(each, n.Literal)]
    if texts := [text for text in constants if isinstance(text, str)]:
        return any(is_mentioned(scope, word) for text in texts for word in text.split() if not text.endswith("?"))
    reached = scope.index.reached(procedure)
    if any(isinstance(node, n.Choose | n.Roll) for node in reached):
        return False
    scope = replace(scope, names={})
    if is_short and not any(keeps_records(scope, node) or isinstance(node, n.Branch) for node in reached):
        return False
    if not all(is_mentioned(scope, str(number)) for number in constants if type(number) is int and number > 1):
        return False
    if scope.in_option and any(keeps_records(scope, node) for node in reached):
        return True
    changed = (target_name(node.target) for node in reached if isinstance(node, n.Add | n.Set | n.Subtract))
    subjects = [*procedure.name.text.split("_"), *(name.text for name in changed if name)]
    subjects += [argument.text for argument in call.arguments if isinstance(argument, n.Name)]
    return any(is_mentioned(scope, subject) for subject in subjects)


def is_readout(scope: Scope, say: n.Say) -> bool:
    """Prose that reports how things stand, or says what to type, and is not a rule."""
    parts = [part for line in say.lines for part in spoken(line)]
    if any(isinstance(part, str) and re.search(r"[a-z]=[a-z]|--[a-z]", part) for part in parts):
        return True
    filled = [part for part in parts if not isinstance(part, str) and not isinstance(scope.resolved(part), n.Literal)]
    is_of_text = any(type_name(scope.question(part)) == "text" for part in filled)
    reads_state = any(isinstance(part, n.Member) or scope.own_field(part) for part in filled)
    if len(filled) > 1 and (scope.in_procedure or reads_state or is_of_text):
        return True
    words = sum(len(stems(part)) for part in parts if isinstance(part, str))
    return is_of_text and words <= _NEAR


def is_presence(scope: Scope, test: n.Expression | None) -> bool:
    """A test of whether something is written down at all."""
    match test and scope.resolved(test):
        case n.Binary(operator="is" | "is not", right=right) if is_none(right):
            return True
        case n.Binary(operator="is", right=n.Literal(value="none")):
            return True
        case n.Binary(left=n.Call(name=n.Name(key="count"), arguments=(items,)), operator="is" | ">", right=right):
            return scope.number(right) == 0 and not isinstance(items, n.Where)
    return False


def only_asks(block: n.Block) -> bool:
    """Whether a block does nothing but find out what the player means, and hand that back."""
    nodes = list(n.walk(block))
    asked = {node.name.key for node in nodes if isinstance(node, n.Ask)}
    returned = [node.value for node in nodes if isinstance(node, n.Return)]
    is_plain = all(isinstance(node, n.Ask | n.If | n.Return) for node in nodes if isinstance(node, n.Statement))
    hands_back = all(
        isinstance(each, n.Literal) or (isinstance(each, n.Name) and each.key in asked) for each in returned
    )
    return bool(asked) and bool(returned) and is_plain and hands_back


def spoken(prose: n.Prose) -> tuple[str | n.Expression, ...]:
    """Its parts, less an opening "{who}: ", which only says whose sheet a line of output is about."""
    match prose.parts:
        case [n.Name() | n.Member(), str(text), *rest] if text.startswith(": "):
            return (text[2:], *rest)
    return prose.parts


def on_a_full_sheet(scope: Scope, block: n.Block) -> n.Block:
    """The block as it runs when the sheet is filled in: without the questions that stand in for missing values."""
    kept: list[n.Statement] = []
    for place, line in enumerate(block):
        match line:
            case n.If(branches=(n.Branch(condition=n.Binary() as test, body=body),)) if is_presence(scope, test):
                if test.operator == "is" and _stands_in(body):
                    continue
                if test.operator != "is" and isinstance(body[-1], n.Return) and _stands_in(block[place + 1 :]):
                    return (*kept, *body)
        kept.append(line)
    return tuple(kept)


def _stands_in(block: n.Block) -> bool:
    return (
        bool(block)
        and isinstance(block[0], n.Ask)
        and all(isinstance(line, n.Ask | n.Set | n.Return) for line in block)
    )


def sole_return(scope: Scope, block: n.Block) -> n.Expression | None:
    match on_a_full_sheet(scope, block):
        case (n.Return(value=returned),):
            return returned
    return None
