"""Statements that change something, each as a clause."""

from movebook.cli.handout import bookkeeping
from movebook.cli.handout.calls import bindings, playing, rolling
from movebook.cli.handout.scope import THAT_NUMBER, Scope, is_none, type_name
from movebook.cli.handout.text import authored, bare, is_plural, singular, term, to_be, without_article
from movebook.cli.handout.values import named, operand, possessive, value, word
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import title_key


def effect(scope: Scope, node: n.Statement) -> str:
    """Empty if there is nothing to tell a player."""
    match node:
        case n.Add() | n.Subtract() | n.Pay():
            return _count(scope, node)
        case n.Set():
            return _set(scope, node)
        case n.Remove():
            return f"remove {word(scope, node.value)}" + (f" from {value(scope, node.target)}" if node.target else "")
        case n.Clear():
            return f"clear {cleared(scope, node)}"
        case n.Shift():
            steps = f"by {value(scope, node.amount)}" if node.amount else "one step"
            return f"{node.direction} {value(scope, node.target)} {steps}"
        case n.Reroll():
            dice = n.Where(node.span, node.target, node.condition) if node.condition else node.few or node.target
            return f"reroll {value(scope, dice)}"
        case n.Give():
            return _give(scope, node)
        case n.Roll():
            return rolling(scope, node)
        case n.Play():
            names = [node.title.text, *(pair.name.text for pair in node.bindings if bindings(scope, (pair,)))]
            is_said = not scope.shows_all and all(bookkeeping.is_mentioned(scope, name) for name in names)
            return "" if is_said else playing(scope, node)
        case n.Keep(value=n.Name(key=key)) if key in scope.names and scope.names[key].text == "the result":
            return ""
        case n.Keep():
            return f"{value(scope, node.value) if node.value else 'that roll'} counts as the roll"
        case n.Reveal():
            secret = scope.index.spelled(node.name.text)
            return f"the {secret} is revealed{', and takes effect' if node.applies else ''}"
        case n.End():
            return f"the {scope.index.spelled(node.period.text)} ends"
        case n.Return():
            return value(scope, node.value) if node.value else "stop there"
    return "the move ends there" if isinstance(node, n.Stop) else "it does not happen"


def cleared(scope: Scope, node: n.Clear) -> str:
    is_title = isinstance(node.target, n.Literal)
    what = _lasting(scope, str(node.target.value)) if isinstance(node.target, n.Literal) else value(scope, node.target)
    return what + (f" from {value(scope, node.sheet)}" if node.sheet and is_title else "")


def _lasting(scope: Scope, title: str) -> str:
    rule = scope.index.book.find(d.Rule, title_key(title))
    return named(scope, rule) if rule else authored(title)


def _give(scope: Scope, node: n.Give) -> str:
    taker = f"{value(scope, node.sheet)} takes" if node.sheet and not scope.is_you(node.sheet) else "take"
    text = f"{taker} {_lasting(scope, node.title.text)}"
    if node.uses:
        return f"{text} for {value(scope, node.uses)} {'use' if scope.number(node.uses) == 1 else 'uses'}"
    return f"{text} until the end of the {scope.index.spelled(node.until.text)}" if node.until else text


def _count(scope: Scope, node: n.Add | n.Subtract | n.Pay) -> str:
    amount = node.amount if isinstance(node, n.Pay) else node.value
    name, target = bookkeeping.target_name(node.target), value(scope, node.target)
    field = scope.own_field(node.target)
    if isinstance(node, n.Add) and name and type_name(scope.index.any_field.get(name.key)) == "many":
        is_word = isinstance(amount, n.Name) and amount.key in scope.index.words and amount.key not in scope.names
        if is_word and not scope.shows_all and bookkeeping.is_mentioned(scope, word(scope, amount)):
            return ""
        return f"add {word(scope, amount)} to {target}{bindings(scope, node.bindings)}"
    if name and bookkeeping.is_said(scope, name.text, amount):
        return ""
    if scope.is_dice_count(node.target) and (dice := scope.number(amount)) is not None:
        way = "more" if isinstance(node, n.Add) == (dice > 0) else "fewer"
        return f"roll {abs(dice)} {way} {'die' if abs(dice) == 1 else 'dice'}"
    verb = "gain" if isinstance(node, n.Add) else "spend" if isinstance(node, n.Pay) else "lose"
    if field and scope.you == "you":
        noun, text = term(f"field-{field.name.key}", scope.index.spelled(field.name.text)), value(scope, amount)
        match scope.resolved(amount):
            case n.Call(name=n.Name(key="max"), arguments=(rest, n.Literal(value=int(least)))):
                if bookkeeping.is_said(scope, field.name.text, rest):
                    return f"you {verb} at least {least} {singular(noun) if least == 1 else noun}"
        if bare(text).isdigit():
            return f"{verb} {text} {singular(noun) if bare(text) == '1' else noun}"
        if text == THAT_NUMBER:
            return f"{verb} that {'many' if is_plural(noun) else 'much'} {noun}"
        return f"{verb} {noun} equal to {text}"
    if isinstance(node, n.Add):
        return f"add {operand(scope, amount)} to {target}"
    return f"{'spend' if isinstance(node, n.Pay) else 'subtract'} {operand(scope, amount)} from {target}"


def _set(scope: Scope, node: n.Set) -> str:
    name, field = bookkeeping.target_name(node.target), scope.own_field(node.target)
    new = scope.resolved(node.value)
    is_word = isinstance(new, n.Name) and new.key in scope.index.words
    if isinstance(new, n.Literal) and isinstance(new.value, bool):
        if field and new.value and not scope.shows_all and bookkeeping.is_mentioned(scope, field.name.text):
            return ""
        if isinstance(node.target, n.Member) and not field:
            quality = scope.index.spelled(node.target.name.text)
            return f"mark {value(scope, node.target.owner)} as {'' if new.value else 'not '}{quality}"
        if field:
            marked = term(f"field-{field.name.key}", scope.index.spelled(field.name.text))
            return f"{'mark' if new.value else 'unmark'} {marked}"
    elif name and (is_word or scope.number(new) is not None) and bookkeeping.is_said(scope, name.text, new):
        return ""
    target = value(scope, node.target)
    match new:
        case n.Call(name=n.Name(key="min" | "max" as end), arguments=(same, limit)) if value(scope, same) == target:
            own = scope.names.get(same.key) if isinstance(same, n.Name) else None
            if own and own.is_own and scope.number(limit) is None:
                extreme = "lowest" if end == "min" else "highest"
                return f"{target} is the {extreme} {without_article(value(scope, limit))} so far"
            return f"{target} {to_be(target)} at {'most' if end == 'min' else 'least'} {word(scope, limit)}"
    if is_none(new) or (field and isinstance(new, n.Literal) and scope.number(new) == 0):
        return f"clear {target}"
    if isinstance(node.target, n.Name) and node.target.key == "outcome":
        return f"{possessive(scope.you)} roll counts as {value(scope, new)}"
    return f"{target} {'become' if is_plural(target) else 'becomes'} {word(scope, new)}"
