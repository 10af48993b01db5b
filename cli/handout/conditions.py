"""Conditions in plain English."""

import re
from dataclasses import replace

from movebook.cli.handout import calls, values
from movebook.cli.handout.bookkeeping import is_presence
from movebook.cli.handout.scope import Scope, is_none
from movebook.cli.handout.text import (
    bare,
    house,
    is_plural,
    number_text,
    singular,
    term,
    to_be,
    with_article,
    without_article,
)
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import listed

_AMOUNTS = {"is": "", "is not": "not ", "<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "}
_OPPOSITES = {
    "is": "is not",
    "<": ">=",
    ">": "<=",
    "in": "not in",
    "is not": "is",
    ">=": "<",
    "<=": ">",
    "not in": "in",
}
# A question that is an order with a question mark: "Take the bargain?"
_ORDER = re.compile(r"(?:Push|Take|Spend|Use|Burn|Mark|Pay|Accept|Trade|Risk|Add|Invoke|Call|Give|Make|Roll) ")


def condition(scope: Scope, node: n.Expression, denied: bool = False) -> str:
    node = scope.resolved(node)
    not_ = "not " if denied else ""
    if isinstance(node, n.Name) and node.key in scope.names and (truth := scope.names[node.key].truth):
        is_compound = bool(re.search(" (and|or) ", truth[denied]))
        return f"({truth[denied]})" if is_compound else truth[denied]
    if option := values.picked(scope, node):
        return f"{values.option_name(scope, option)} was {not_}chosen"
    if (ask := scope.question(node)) and ask.prompt and bare(asked := values.prose(scope, ask.prompt)).endswith("?"):
        return _as_statement(asked[:-1], denied) or f"the answer to “{asked}” is {'no' if denied else 'yes'}"
    if (setting := scope.setting(node)) and setting.value and not any(map(scope.setting, _names(setting.value))):
        text = condition(replace(scope, names={}), setting.value, denied)
        return house(text) if scope.index.changed_by(setting) else text
    match node:
        case n.Call() if inside := calls.inside(scope, node):
            return condition(inside[0], inside[1], denied)
        case n.Unary(operator="not"):
            return condition(scope, node.operand, not denied)
        case n.Binary(operator="and" | "or"):
            joiner = "and" if (node.operator == "and") != denied else "or"
            left, right = (_side(scope, side, node.operator, denied) for side in (node.left, node.right))
            if joiner == "and" and left.startswith("you have any ") and right.startswith("any of your "):
                # The first only saves asking about the second.
                return right if is_presence(scope, node.left) and not scope.shows_all else f"{left} and {right}"
            if left.endswith("” was chosen") and right.endswith("” was chosen") and joiner == "or":
                return f"{left.removesuffix(' was chosen')} or {right}"
            subject, verb, _ = left.partition(" is ")
            return f"{left} {joiner} {right.removeprefix(subject + verb) if verb and ' is not ' not in left else right}"
        case n.Binary():
            return _comparison(scope, node.left, _OPPOSITES[node.operator] if denied else node.operator, node.right)
        case n.Name() if node.key in scope.index.bands and node.key not in scope.names and not scope.own_field(node):
            return f"the roll is {not_}{values.value(scope, node)}"
        case n.Name() if scope.own_field(node):
            return _state(scope.you, term(f"field-{node.key}", scope.index.spelled(node.text)), not_)
        case n.Member():
            return _state(values.value(scope, node.owner), scope.index.spelled(node.name.text), not_)
    text = values.value(scope, node)
    return f"{without_article(text)} {'does not apply' if denied else 'applies'}"


def _as_statement(question: str, denied: bool) -> str:
    """ "Do you hide" is "you hide". Empty for a question that cannot be turned round safely."""
    if re.search("[.?!:]", question):
        return ""
    if found := re.fullmatch(r"(Is|Are|Was|Were|Has|Have|Can) (you|it|they|this|there|someone|anyone) (.+)", question):
        return f"{found[2]} {found[1].lower()} {'not ' * denied}{found[3]}"
    if found := re.fullmatch(r"Do (you|they) (.+)", question):
        return f"{found[1]} {'do not ' * denied}{found[2]}"
    if _ORDER.match(question):
        return f"you {'do not ' * denied}{question[0].lower()}{question[1:]}"
    return ""


def _names(node: n.Expression) -> list[n.Name]:
    return [each for each in n.walk(node) if isinstance(each, n.Name)]


def _side(scope: Scope, side: n.Expression, operator: str, denied: bool) -> str:
    inner = scope.resolved(side)
    is_mixed = isinstance(inner, n.Binary) and inner.operator == {"and": "or", "or": "and"}[operator]
    return f"({condition(scope, side, denied)})" if is_mixed else condition(scope, side, denied)


def _state(subject: str, quality: str, not_: str) -> str:
    """A yes/no field: "you are armed", but "you have luck"."""
    verb, _, rest = bare(quality).partition(" ")
    if verb in ("has", "is") and rest:
        quality = quality.replace(f"{verb} ", "", 1)
        if verb == "has":
            return f"{subject} {'have' if subject == 'you' else 'has'} {'no ' if not_ else ''}{quality}"
    if verb == "is" or re.search(r"(ed|en|ing|[^aeiou]t|ary|ead)$", verb):
        return f"{subject} {'are' if subject == 'you' else 'is'} {not_}{quality}"
    if subject == "you":
        return f"you {'do not ' if not_ else ''}have {quality}"
    return f"{subject} is {not_}marked {quality}"


def _comparison(scope: Scope, left: n.Expression, operator: str, right: n.Expression) -> str:
    left, right = scope.resolved(left), scope.resolved(right)
    if operator in ("in", "not in"):
        return _membership(scope, left, right, "not " if operator == "not in" else "")
    match left, operator, right:
        case n.Call(name=n.Name(key=one)), "is" | "is not", n.Call(name=n.Name(key=other)) if {one, other} == {
            "highest",
            "lowest",
        }:
            if (dice := values.value(scope, left.arguments[0])) == values.value(scope, right.arguments[0]):
                return f"{dice} {'match' if operator == 'is' else 'differ'}"
        case _, _, n.Name(key="it") if not (isinstance(left, n.Name) and left.key == "it"):
            return _comparison(scope, right, operator.translate(str.maketrans("<>", "><")), left)
    number, subject = scope.number(right), values.value(scope, left)
    if number is not None and (counted := _counted(scope, left, operator, number)):
        return counted
    if is_none(right):
        if not bare(subject).startswith("the ") or "’" in subject:
            return f"{subject} is {'not ' if operator == 'is' else ''}set"
        thing = without_article(subject)
        return f"there is {f'no {thing}' if operator == 'is' else with_article(thing)}"
    verb = "are" if subject == "you" or (is_plural(subject) and " of " not in subject) else "is"
    return f"{subject} {verb} {_AMOUNTS[operator]}{values.word(scope, right)}"


def _counted(scope: Scope, left: n.Expression, operator: str, number: int) -> str | None:
    """A count or an own number against a figure: "you have no clues", "at least 2 of the dice are 6"."""
    amount = f"{_AMOUNTS[operator]}{number_text(number)}"
    some = (operator, number) in ((">", 0), (">=", 1), ("is not", 0))
    nothing = (operator, number) in (("is", 0), ("<", 1), ("<=", 0))
    is_count = isinstance(left, n.Call) and left.name.key == "count"
    items = scope.resolved(left.arguments[0]) if isinstance(left, n.Call) and is_count else left
    if scope.is_dice_count(left):
        return f"you have {'any' if some else 'no' if nothing else amount} dice"
    field = scope.own_field(items)
    low = field.type.low if isinstance(field, d.Field) and isinstance(field.type, n.NamedType) else None
    never_negative = low is not None and scope.number(low) == 0
    if field and scope.you == "you" and (is_count or never_negative) and not amount.startswith("not "):
        name = term(f"field-{field.name.key}", scope.index.spelled(field.name.text))
        name = singular(name) if number == 1 and not (some or nothing) else name
        return f"you have {'any' if some else 'no' if nothing else amount} {name}"
    if not is_count:
        return None
    match items:
        case n.Where(items=n.Name() as state, condition=n.Binary(left=n.Name(key="it"), operator="in") as test):
            # "Any of the wounds is aching", and not "any of aching is among the wounds".
            if state.key.endswith("ing"):
                items = items._replace(items=test.right, condition=test._replace(right=state))
    if isinstance(items, n.Where) and (that := values.that_clause(scope, items.condition)).startswith("that are "):
        how_many = "any" if some else "none" if nothing else amount
        group = (
            values.value(scope, items.items)
            if isinstance(items.items, n.ListOf)
            else values.group_of(scope, items.items)
        )
        return f"{how_many} of {group} {'is' if some or nothing or number == 1 else 'are'} {that[9:]}"
    return f"there are {'any' if some else 'none' if nothing else amount} of {values.value(scope, items)}"


def _membership(scope: Scope, item: n.Expression, items: n.Expression, not_: str) -> str:
    subject = values.word(scope, item)
    if isinstance(items, n.Every):
        return f"{subject} is {not_}{with_article(scope.index.spelled(items.kind.text))}"
    if isinstance(items, n.ListOf):
        return f"{subject} {to_be(subject)} {not_}{listed(values.word(scope, each) for each in items.items)}"
    if isinstance(items, n.Name) and items.key == "lasting":
        return f"you {'do not ' if not_ else ''}have {subject.strip('“”')}"
    group = values.value(scope, items)
    if scope.own_field(items) and isinstance(item, n.Name) and item.key in scope.index.words:
        return (
            f"{group} {'do not ' if not_ else ''}include {subject}"
            if is_plural(group)
            else f"{subject} is {not_}in {group}"
        )
    return f"{subject} is {not_}{'' if bare(group).endswith('ing') else 'among '}{group}"
