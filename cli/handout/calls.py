"""Calls in plain English: built-in functions, procedures, rolls and played moves."""

import re
from dataclasses import replace

from movebook.cli.handout import values
from movebook.cli.handout.bookkeeping import on_a_full_sheet
from movebook.cli.handout.index import entry_id
from movebook.cli.handout.scope import CALLS_DEEP, THAT_NUMBER, Meaning, Scope
from movebook.cli.handout.text import (
    authored,
    bare,
    term,
    the,
    with_article,
)
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import listed

_PREPOSITION = re.compile(r"_(for|of|to|from|with|on|by)$")
_SHORT_RESULT = 100
# In nodes of the syntax tree.
_SIMPLE_PROCEDURE = 60


def call(scope: Scope, node: n.Call) -> str:
    if procedure := scope.index.book.find(d.Procedure, node.name.key):
        return _result(scope, procedure, node)
    if option := values.picked(scope, node):
        return f"the times that {values.option_name(scope, option)} was chosen"
    texts = [values.value(scope, argument) for argument in node.arguments]
    match node.name.key, texts:
        case "min" | "max" as end, [_, _] if limits := [a for a in node.arguments if scope.number(a) is not None]:
            return _limited(scope, node.arguments[node.arguments[0] is limits[-1]], end, limits[-1])
        case "min" | "max" as end, [_, _]:
            return f"the {'lower' if end == 'min' else 'higher'} of {listed(texts, 'and')}"
        case "highest" | "lowest" as end, [items, kept]:
            return f"the {end} {kept} of {items}"
        case "min" | "max" | "highest" | "lowest" | "first" | "last" as end, _:
            which = {"min": "lowest", "max": "highest"}.get(end, end)
            if len(texts) == 1 and isinstance(part := scope.resolved(node.arguments[0]), n.Member):
                return f"the {which} {scope.index.spelled(part.name.text)} among {values.group_of(scope, part.owner)}"
            return f"the {which} die" if bare(texts[0]) == "the dice" else f"the {which} of {listed(texts, 'and')}"
        case "count", [items]:
            if items.startswith("those of ") and " that are " in items:
                return f"how many {items.removeprefix('those ').replace(' that are ', ' are ', 1)}"
            return f"the number of {items.removeprefix('the ')}"
        case "sum", [items]:
            return f"the sum of {items}"
    return listed(texts, "and")


def _limited(scope: Scope, limited: n.Expression, end: str, limit: n.Expression) -> str:
    inner = scope.resolved(limited)
    match inner:
        case n.Call(name=n.Name(key="max"), arguments=(rest, n.Literal(value=0))) if end == "min":
            return _limited(scope, rest, end, limit)
    text, note = values.operand(scope, inner), f"at {'most' if end == 'min' else 'least'} {values.value(scope, limit)}"
    if re.search(r" [+−] ", text):
        return f"{text} ({note} in all)"
    return f"{text[:-1]}; {note})" if text.endswith(")") and not text.startswith("(") else f"{text} ({note})"


def inside(scope: Scope, node: n.Call) -> tuple[Scope, n.Expression] | None:
    """The one expression that a called procedure gives, and the names that it is read with; if it is so simple."""
    index, key = scope.index, node.name.key
    procedure = index.book.find(d.Procedure, key)
    if not procedure or key in scope.calling or len(scope.calling) >= CALLS_DEEP:
        return None
    if (
        index.full
        or index.hint(procedure) is not None
        or entry_id(procedure) in index.rules
        or index.changed_by(procedure)
    ):
        return None
    parts = list(n.walk(procedure))
    if len(parts) > _SIMPLE_PROCEDURE or any(isinstance(part, n.Throw | n.Roll) for part in parts):
        return None
    inner = replace(scope, names=passed(scope, procedure, node.arguments), calling=(*scope.calling, key))
    for line in on_a_full_sheet(scope, procedure.body):
        if not isinstance(line, n.Let | n.Return) or not line.value:
            break
        if isinstance(line, n.Return):
            return inner, line.value
        inner.names[line.name.key] = values.meaning_of(inner, line.value, values.value(inner, line.value))
    return None


def _result(scope: Scope, procedure: d.Procedure, node: n.Call) -> str:
    """What it gives, if that depends on its arguments and is short to tell; else its name."""
    if node.arguments and (simple := inside(scope, node)) and len(bare(text := values.value(*simple))) <= _SHORT_RESULT:
        return text
    return values.named(scope, procedure) + given(scope, procedure, node.arguments)


def passed(scope: Scope, procedure: d.Procedure, arguments: tuple[n.Expression, ...]) -> dict[str, Meaning]:
    """A procedure's parameters, as what one call gives them."""
    return {
        parameter.key: values.meaning_of(scope, argument, _argument(scope, argument))
        for parameter, argument in zip(procedure.parameters, arguments, strict=False)
    }


def _argument(scope: Scope, node: n.Expression) -> str:
    return values.value(scope, node) if scope.own_field(node) else values.word(scope, node)


def given(scope: Scope, called: d.Procedure | d.RollDefinition, arguments: tuple[n.Expression, ...]) -> str:
    """The arguments of a call, less those that go without saying."""
    body = on_a_full_sheet(scope, called.body) if isinstance(called, d.Procedure) and not scope.index.full else called
    used = {node.key for node in n.walk(body) if isinstance(node, n.Name)}
    whom, parts = "", []
    for parameter, argument in zip(called.parameters, arguments, strict=False):
        name, text = scope.index.spelled(parameter.text), _argument(scope, argument)
        if parameter.key not in used or scope.is_you(argument) or text == "the result":
            continue
        if parameter.key == "who":
            whom = f" for {text}"
        elif len(arguments) == 1 and (_PREPOSITION.search(called.name.key) or "_" not in called.name.key):
            return f" ({text})" if re.search(r"^\d+$| [+−] ", bare(text)) else f" {text}"
        elif bare(text) not in (name, the(name)):
            parts.append(text if parameter.key == "amount" else f"{name}: {text}")
    return (f" ({'; '.join(parts)})" if parts else "") + whom


def counts_dice(roll: d.RollDefinition, parameter: n.Name) -> bool:
    """Whether a roll's parameter is how many dice it throws."""
    amounts = tuple(node.amount for node in n.walk(roll) if isinstance(node, n.Throw))
    return any(isinstance(node, n.Name) and node.key == parameter.key for node in n.walk(amounts))


def roll_of(scope: Scope, node: n.Roll) -> tuple[d.RollDefinition | None, tuple[n.Expression, ...]]:
    """The named roll that a `roll` makes, with its arguments; none for plain dice."""
    book, first = scope.index.book, node.what
    if isinstance(first, n.Call | n.Name):
        name = first.name if isinstance(first, n.Call) else first
        if roll := book.find(d.RollDefinition, name.key):
            return roll, first.arguments if isinstance(first, n.Call) else ()
    if node.is_default:
        default = next((roll for roll in book.all(d.RollDefinition) if roll.default), None)
        return default, (node.what,) if node.what else ()
    return None, ()


def rolling(scope: Scope, node: n.Roll) -> str:
    roll, arguments = roll_of(scope, node)
    if roll is None:
        text = f"roll {values.value(scope, node.what)}" if node.what else "roll"
    elif len(arguments) == 1 and counts_dice(roll, roll.parameters[0]):
        amount = values.value(scope, arguments[0])
        dice = term(entry_id(roll), "die" if amount == "1" else "dice")
        amount = "that many" if amount == THAT_NUMBER else amount
        text = (
            f"roll {amount} {dice}" if amount.isdigit() or amount == "that many" else f"roll {dice} equal to {amount}"
        )
    elif roll.default:
        bonus = (
            re.sub(r"(^|[+−] |of |and )your (?=\x03)", r"\1", values.operand(scope, arguments[0])) if arguments else ""
        )
        signed = f" − {bonus[1:]}" if bonus.startswith("−") else f" + {bonus}" if bonus else ""
        text = f"roll {term(entry_id(roll), dice)}{signed}" if (dice := plain_dice(scope, roll)) else ""
        text = text or term(entry_id(roll), "roll") + signed
    else:
        text = f"make {with_article(values.named(scope, roll))} roll"
        text += f" with {values.value(scope, arguments[0])}" if len(arguments) == 1 else given(scope, roll, arguments)
    without = listed(scope.index.spelled(band.text) for band in node.without)
    return text + _as_whom(scope, node.actor) + (f", with no {without}" if node.without else "")


def plain_dice(scope: Scope, roll: d.RollDefinition) -> str:
    """The dice of a roll that is nothing but those dice plus its parameter."""
    throws = [node for node in n.walk(roll) if isinstance(node, n.Throw)]
    sums = tuple(line for line in roll.lines if isinstance(line, d.Total | n.Let))
    operators = [node.operator for node in n.walk(sums) if isinstance(node, n.Binary)]
    is_plain = operators == ["+"] and not any(isinstance(node, n.Call | n.Conditional) for node in n.walk(sums))
    return values.throwing(scope, throws[0]) if len(throws) == 1 and is_plain and isinstance(throws[0].die, int) else ""


def playing(scope: Scope, node: n.Play) -> str:
    move = scope.index.book.find(d.Move, node.title.key)
    title = values.named(scope, move) if move else authored(node.title.text)
    return f"go to {title}{_as_whom(scope, node.actor)}{bindings(scope, node.bindings)}"


def bindings(scope: Scope, pairs: tuple[n.Binding, ...]) -> str:
    parts = []
    for pair in pairs:
        name, text = scope.index.spelled(pair.name.text), values.word(scope, pair.value)
        is_handle = isinstance(pair.value, n.Call) and pair.value.name.key in ("first", "last")
        is_same = isinstance(pair.value, n.Name) and pair.value.key == pair.name.key
        if not is_same and bare(text) != the(name) and (scope.shows_all or not is_handle):
            parts.append(f"{name}: {text}")
    return f" ({'; '.join(parts)})" if parts else ""


def _as_whom(scope: Scope, actor: n.Expression | None) -> str:
    return f", as {values.value(scope, actor)}" if actor and not scope.is_you(actor) else ""
