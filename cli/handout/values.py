"""Values and prose in plain English.

Values, conditions and calls hold each other, so these three modules use each other by module name.
"""

import re

from movebook.cli.handout import calls, conditions
from movebook.cli.handout.bookkeeping import is_presence, only_asks, spoken
from movebook.cli.handout.index import entry_id
from movebook.cli.handout.scope import Meaning, Scope, type_name
from movebook.cli.handout.text import (
    authored,
    bare,
    house,
    is_plural,
    number_text,
    plural,
    singular,
    term,
    with_article,
    without_article,
)
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import NUMBER_WORDS, listed

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_BUILT_IN = {"total": "the total", "outcome": "the result", "excess": "the excess", "it": "it"}
# Stands for the item of a `where` until its clause is worded.
_ITEM = "\x07"


def value(scope: Scope, node: n.Expression) -> str:
    match node := scope.resolved(node):
        case n.Name():
            return _name(scope, node)
        case n.Literal(value=str(text)):
            return f"“{authored(text)}”"
        case n.Literal(value=bool(truth)):
            return "yes" if truth else "no"
        case n.Literal(value=number):
            return "none" if number is None else number_text(int(number))
        case n.Throw():
            return throwing(scope, node)
        case n.Unary(operator="+" | "-"):
            return ("−" if node.operator == "-" else "") + operand(scope, node.operand, tight=True)
        case n.Binary(operator="+" | "-" | "*" | "/"):
            return _arithmetic(scope, node)
        case n.Unary() | n.Binary():
            return f"whether {conditions.condition(scope, node)}"
        case n.Conditional():
            chosen = f"{value(scope, node.then)} if {conditions.condition(scope, node.condition)}"
            if scope.number(node.otherwise) == 0:
                return chosen
            otherwise = "" if isinstance(node.otherwise, n.Conditional) else "otherwise "
            return f"{chosen}, {otherwise}{value(scope, node.otherwise)}"
        case n.Where():
            return _of_a_kind(scope, node) or f"{group_of(scope, node.items)} {that_clause(scope, node.condition)}"
        case n.Each(value=n.Of(part=n.Name(key=key)) as part, items=n.Every(kind=kind)) if key == node.name.key:
            return f"{possessive(value(scope, part.owner))} {plural(scope.index.spelled(kind.text))}"
        case n.Each():
            inner = scope.having(node.name.key, Meaning(f"that {scope.index.spelled(node.name.text)}"))
            return f"{value(inner, node.value)} (for each of {group_of(scope, node.items)})"
        case n.Call():
            return calls.call(scope, node)
        case n.Member():
            if is_measure(scope, node.name):
                return value(scope, node.owner)
            return _part_of(scope, node.owner, scope.index.spelled(node.name.text))
        case n.Of():
            return _of(scope, node)
        case n.Named():
            thing, name = singular(value(scope, node.items)), value(scope, node.name)
            return name if bare(name).split()[-1:] == bare(thing).split()[-1:] else f"{thing} {name}"
        case n.ListOf():
            items = [value(scope, item) for item in node.items]
            if all(item.startswith("your ") for item in items):
                items[1:] = [item.removeprefix("your ") for item in items[1:]]
            return listed(items, "and")
        case n.Every() | n.The():
            return f"{'every' if isinstance(node, n.Every) else 'the'} {scope.index.spelled(node.kind.text)}"
        case n.Roll():
            return calls.rolling(scope, node)
        case n.Play():
            return calls.playing(scope, node)
    return "this move"


def operand(scope: Scope, node: n.Expression, tight: bool = False) -> str:
    """In brackets, if it would otherwise run into the arithmetic around it."""
    node = scope.resolved(node)
    text = value(scope, node)
    shape = scope.names[node.key].value if isinstance(node, n.Name) and node.key in scope.names else node
    is_loose = isinstance(shape, n.Conditional) or (tight and re.search(" [+−] ", text))
    return f"({text})" if is_loose else text


def word(scope: Scope, node: n.Expression) -> str:
    """Where one of a set of words is expected, a name is first that word."""
    if isinstance(node, n.Name) and node.key in scope.index.words and node.key not in scope.names:
        return scope.index.spelled(node.text)
    return value(scope, node)


def prose(scope: Scope, node: n.Prose) -> str:
    text = ""
    for part in spoken(node):
        if isinstance(part, str):
            # "{coin} coin" says it once.
            last = bare(text).rpartition(" ")[2]
            text += authored(part).removeprefix(f" {last}" if last.isalpha() and part.split()[:1] == [last] else "")
            continue
        filled = _filled_in(scope, scope.resolved(part))
        # "the {x}" already has its article.
        if re.search(r"\b(the|an?|your|their|each|this) $", bare(text), re.IGNORECASE):
            filled = without_article(filled)
        # "The clock {name}" says it once.
        before = bare(text).lower().removesuffix("of ")
        is_name = isinstance(part, n.Name) and not isinstance(scope.resolved(part), n.Literal)
        # "You feel {feel}" does not: there the word is a verb.
        follows_you = f" {before}".rsplit(None, 2)[-2:-1] == ["you"]
        is_repeat = is_name and not follows_you and f" {before}".endswith(f" {bare(without_article(filled)).lower()} ")
        text = text.removesuffix("of ").rstrip() if is_repeat else text + filled
    return text


def _filled_in(scope: Scope, node: n.Expression) -> str:
    if isinstance(node, n.Literal) and isinstance(node.value, str):
        return authored(node.value)
    if isinstance(node, n.Conditional):
        then, otherwise = (_filled_in(scope, scope.resolved(side)) for side in (node.then, node.otherwise))
        return f"{then} if {conditions.condition(scope, node.condition)}" + (
            f", otherwise {otherwise}" if otherwise else ""
        )
    return value(scope, node)


def possessive(owner: str) -> str:
    return {"you": "your", "it": "its"}.get(owner) or f"{owner}{'’' if is_plural(owner) else '’s'}"


def named(scope: Scope, definition: d.Definition) -> str:
    """Its name, as a link to its entry."""
    is_title = isinstance(definition, d.Move | d.Rule)
    text = definition.name.text
    return term(entry_id(definition), authored(text) if is_title else scope.index.spelled(text))


def _name(scope: Scope, node: n.Name) -> str:
    index, text = scope.index, scope.index.spelled(node.text)
    if node.key in scope.names:
        return scope.names[node.key].text
    if scope.own_field(node):
        return f"{possessive(scope.you)} {term(f'field-{node.key}', text)}"
    if shared := index.book.definitions["value"].get(node.key):
        if (setting := scope.number(node)) is not None:
            return house(number_text(setting)) if index.changed_by(shared) else number_text(setting)
        is_thing = (
            isinstance(shared, n.Ask) and type_name(shared) in (*index.fields, "from") and not node.key.endswith("ing")
        )
        return f"the {named(scope, shared)}" if is_thing else named(scope, shared)
    if node.key in index.book.roles:
        return f"the {text if re.search('[aeiouy]', text) or len(text) > 3 else text.upper()}"
    if node.key in index.words:
        return text
    if node.key in index.bands:
        return with_article(text)
    if node.key in NUMBER_WORDS:
        return str(NUMBER_WORDS.index(node.key))
    return scope.you if node.key in ("you", "name") else _BUILT_IN.get(node.key, f"the {text}")


def throwing(scope: Scope, node: n.Throw) -> str:
    count = scope.number(node.amount) if node.amount else 1
    if isinstance(node.die, int):
        if count is not None:
            return f"{count}d{node.die}"
        if node.amount and scope.is_dice_count(scope.resolved(node.amount)):
            return f"your pool of d{node.die}s"
        return f"as many d{node.die}s as {value(scope, node.amount)}" if node.amount else ""
    die = scope.index.book.find(d.Die, node.die.key)
    kind = named(scope, die) if die else scope.index.spelled(node.die.text)
    if count is None and node.amount:
        return f"as many {kind} dice as {value(scope, node.amount)}"
    return f"{count} {kind} {'die' if count == 1 else 'dice'}"


def _arithmetic(scope: Scope, node: n.Binary) -> str:
    adds = node.operator in "+-"
    if options := _picks_added(scope, node):
        lists = (each.options for each in scope.nodes if isinstance(each, n.Choose | n.PickList))
        if tuple(options) in lists:
            return "the number chosen"
        return f"how many of {listed((option_name(scope, each) for each in options), 'and')} were chosen"
    if adds and isinstance(node.left, n.ListOf):
        match rest := scope.resolved(node.right):
            case n.Where(condition=n.Binary(left=n.Name(key="it"), operator="is not")):
                # This only keeps someone from being listed twice.
                rest = rest.items
        return f"{value(scope, node.left)} and {value(scope, rest)}"
    if adds and isinstance(node.right, n.Call) and not scope.index.full:
        called = scope.index.book.find(d.Procedure, node.right.name.key)
        if (
            called
            and only_asks(called.body)
            and any(is_presence(scope, each.condition) for each in n.walk(called) if isinstance(each, n.Branch))
        ):
            return value(scope, node.left)
    left = operand(scope, node.left, tight=not adds)
    if adds and scope.number(node.right) == 0:
        return left
    right = operand(scope, node.right, tight=node.operator != "+")
    if adds and "otherwise" not in right and (sometimes := re.fullmatch(r"\((\d+) (if [^,]*)\)", right)):
        return f"{left} ({sometimes[1]} {'more' if node.operator == '+' else 'less'} {sometimes[2]})"
    if node.operator == "*" and left == "1":
        return right
    if adds and (option := picked(scope, node.right)) and not option.repeat:
        return f"{left} (1 {'more' if node.operator == '+' else 'less'} with {option_name(scope, option)})"
    text = f"{left} {_SIGNS[node.operator]} {right}"
    return f"{text} (rounded down)" if node.operator == "/" else text


def _picks_added(scope: Scope, node: n.Expression) -> list[n.Option]:
    """The options of a sum that is nothing but `picked(...)`."""
    if isinstance(node, n.Binary) and node.operator == "+":
        left, right = _picks_added(scope, node.left), picked(scope, node.right)
        return [*left, right] if left and right else []
    return list(filter(None, [picked(scope, node)]))


def is_measure(scope: Scope, name: n.Name) -> bool:
    """A number named like `filled` reads best as the thing that it measures: "add 2 to the clock"."""
    return (
        bool(re.fullmatch(r"[a-z]{3,}[^e]ed", name.key)) and type_name(scope.index.any_field.get(name.key)) == "number"
    )


def _part_of(scope: Scope, owner: n.Expression, part: str) -> str:
    whole = value(scope, owner)
    if whole == _ITEM:
        return f"{_ITEM}’s {part}"
    is_short = len(bare(whole).split()) <= 3 and "’" not in whole
    return f"{possessive(whole)} {part}" if is_short else f"the {part} of {whole}"


def _of(scope: Scope, node: n.Of) -> str:
    if scope.names_a_field(node.part):
        part = value(scope, node.part)
        return f"{possessive(value(scope, node.owner))} chosen {part.replace('the ', '', 1)}"
    if not isinstance(node.part, n.Name):
        return _part_of(scope, node.owner, value(scope, node.part))
    shared = scope.index.book.definitions["value"].get(node.part.key)
    return _part_of(scope, node.owner, named(scope, shared) if shared else scope.index.spelled(node.part.text))


def group_of(scope: Scope, items: n.Expression) -> str:
    items = scope.resolved(items)
    if isinstance(items, n.Every):
        return f"the {plural(scope.index.spelled(items.kind.text))}"
    return f"those of {value(scope, items)}" if isinstance(items, n.ListOf | n.Binary) else value(scope, items)


def _of_a_kind(scope: Scope, node: n.Where) -> str:
    """Those in a list that are of one kind: "the helping tags"."""
    match node.items, node.condition:
        case (n.Name() as group, n.Binary(left=n.Name(key="it"), operator="in", right=n.Every() as every)) | (
            n.Every() as every,
            n.Binary(left=n.Name(key="it"), operator="in", right=n.Name() as group),
        ) if group.key.endswith(("ing", "ed")):
            return f"the {value(scope, group).removeprefix('the ')} {plural(scope.index.spelled(every.kind.text))}"
    return ""


def _of_item(scope: Scope, test: n.Expression) -> str:
    return conditions.condition(scope.having("it", Meaning(_ITEM)), test)


def that_clause(scope: Scope, test: n.Expression) -> str:
    """The clause that narrows a group: "that are burnt"."""
    text = _of_item(scope, test)
    if text.startswith(f"{_ITEM} is "):
        text = "that are " + text.removeprefix(f"{_ITEM} is ").replace(f"{_ITEM} is ", "").replace(
            f"and {_ITEM}’s", "and whose"
        )
    elif text.startswith(f"{_ITEM}’s "):
        text = f"whose {text[4:]}"
    else:
        text = f"where {text}"
    return text.replace(f"{_ITEM}’s", "its").replace(_ITEM, "it")


def picked(scope: Scope, node: n.Expression) -> n.Option | None:
    node = scope.resolved(node)
    if not (isinstance(node, n.Call) and node.name.key == "picked" and isinstance(label := node.arguments[0], n.Name)):
        return None
    own = (each for each in scope.nodes if isinstance(each, n.Option) and each.label and each.label.key == label.key)
    return next(own, scope.index.options.get(label.key))


def option_name(scope: Scope, option: n.Option) -> str:
    """Labels are not on the page, so an option is known by its opening words."""
    words = re.split(r"[:.;!?,]", bare(prose(scope, option.text)))[0].split()
    return f"“{' '.join(words[:7] if len(words) <= 7 else words[:5])}{'…' if len(words) > 7 else ''}”"


def meaning_of(scope: Scope, node: n.Expression, text: str) -> Meaning:
    """For a name that stands in for this expression, worded as `text`."""
    is_test = text.startswith("whether ")
    truth = (conditions.condition(scope, node), conditions.condition(scope, node, denied=True)) if is_test else None
    return Meaning(text, scope.resolved(node), scope.question(node), truth=truth)
