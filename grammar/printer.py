"""The syntax tree back to rule text, in the canonical spelling.

`printed` gives a definition a line at a time, each with the node that it prints, for `show`, `diff` and hover. The
functions named `..._text` give a part of a line. It is the tree that is printed, so house rules are applied and
comments are gone. To keep an author's own layout, use the formatter.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, assert_never

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import is_phrase, is_private, quoted, range_text

# ---------------------------------------------------------------- lines


class Printed(NamedTuple):
    """One line: how many blocks deep it is, its text, and the node that it prints."""

    depth: int
    text: str
    node: Any


def printed(node: Any, depth: int = 0) -> Iterator[Printed]:
    if isinstance(node, n.If):
        for number, branch in enumerate(node.branches):
            yield from _block(_words("else" if number else "", _after("if", branch.condition)), branch, depth)
    elif isinstance(node, n.Rows):
        if node.columns:
            tests = (expression_text(test) if test else "otherwise" for test in node.columns)
            yield Printed(depth, f"columns {' | '.join(tests)}", node)
        for row in node.lines:
            yield from printed(row, depth)
    elif isinstance(node, d.Ability) and node.is_move and isinstance(move := next(iter(node.lines), None), d.Move):
        yield from _block(_words("starting" * node.starting, _head(move), _after("if", node.condition)), move, depth)
    else:
        is_hidden = isinstance(node, d.Procedure | n.Let | n.PickList) and not depth and is_private(node.name.key)
        yield from _block(_words("private" * is_hidden, _head(node)), node, depth)


def _block(head: str, node: Any, depth: int) -> Iterator[Printed]:
    inner = n.children(node)
    if isinstance(node, d.Sheet):
        inner += node.notes
    elif isinstance(node, d.Rule) and node.price:
        inner = (node.price, *inner)
    opens = isinstance(node, d.Move) or (inner and not isinstance(node, n.Option | n.Row))
    yield Printed(depth, f"{head}:" if opens else head, node)
    if isinstance(node, d.Move) and node.when:
        yield Printed(depth + 1, f"when {prose_text(node.when)}", node.when)
    for line in inner:
        yield from printed(line, depth + 1)


def _words(*words: str) -> str:
    return " ".join(filter(None, words))


def _after(keyword: str, value: n.Expression | None) -> str:
    return _words(keyword, expression_text(value)) if value else ""


def _signature(node: d.Procedure | d.RollDefinition) -> str:
    return f"{node.name.text}({commas(node.parameters)})" if node.parameters else node.name.text


def _head(node: Any) -> str:
    match node:
        case d.Move():
            keyword = "table" if node.is_table else "move"
            return _words(keyword, quoted(node.name.text), _after("for", node.kind), uses_text(node.uses))
        case n.Row():
            text = " | ".join(map(prose_text, node.cells))
            if node.ranges:
                return _words(f"{', '.join(map(selector_text, node.ranges))}:", ">" * text.startswith(">"), text)
            return _words("-", f"[{text}" if text.startswith("[") else text)
        case d.Playbook():
            return _words("playbook", quoted(node.name.text), _after("for", node.kind))
        case d.ReadyMade():
            return f"ready-made {node.kind.text} {quoted(node.name.text)}{bindings_text(node.bindings)}"
        case d.Ability():
            opening = _words("starting" * node.starting, "ability", quoted(node.name.text))
            return _words(opening, _after("for", None if node.playbook else node.kind), _after("if", node.condition))
        case d.AbilityGroup():
            return f"group {quoted(node.title)}"
        case d.Creation():
            return "at creation"
        case d.Turning():
            return f"when {node.event}"
        case d.Replaces():
            return _titles("replaces", node.titles)
        case d.Sheet():
            return f"sheet {node.name.text}"
        case d.Field():
            type = _words(type_text(node.type), _after("for each", node.for_each), _after("=", node.initial))
            return _words(f"{node.name.text}:", type, node.about and quoted(node.about))
        case d.Sight():
            who = f"only {commas(node.viewers)}" if node.viewers else "everyone"
            verb = "see" if len(node.viewers) > 1 else "sees"
            return _words(who, verb, commas(node.fields) or "it", _after("while", node.condition))
        case d.Section():
            return f"section {quoted(node.title)}: {commas(node.fields)}"
        case d.Drawn():
            return f"draw {commas(node.fields)} as {node.style.text}"
        case d.DrawnWhile():
            return _words(f"draw {commas(node.fields)} only", _after("while", node.condition))
        case d.Renamed():
            return f"{node.field.text} was called {node.old.text}"
        case d.Words():
            return f"words {node.name.text}"
        case n.Word():
            return _words(word_text(node), node.about and quoted(node.about))
        case d.Die(of_digits=True):
            return f"die {node.name.text}: {'hundreds, ' * (len(node.name.text) > 3)}tens and units"
        case d.Die():
            again = f", again on {selector_text(node.again)}" if node.again else ""
            return f"die {node.name.text}: {', '.join(map(str, node.faces))}{again}"
        case d.RollDefinition():
            return _words("default" if node.default else "", "roll", _signature(node))
        case d.Total():
            return _after(node.keyword, node.value)
        case d.Bonuses():
            return _after("bonuses go to", node.target) or "no bonuses"
        case d.BandsOf():
            return _after("bands of", node.roll)
        case d.Band(wins=True):
            beside = _after(node.beside.timing, node.beside.label) if node.beside else ""
            return _words("band", node.name.text, beside, _after("if", node.condition))
        case d.Band():
            totals = range_text(node.range.low, node.range.high) if node.range else ""
            return _words("band" if totals else "flag", node.name.text, totals, _after("if", node.condition))
        case d.Procedure():
            return f"to {node.name.text}" if is_phrase(node.name.key) else f"procedure {_signature(node)}"
        case d.Price():
            return "cost"
        case d.Rule():
            return _rule(node)
        case d.Show():
            return f"show {node.name.text} as {quoted(node.text)}"
        case d.Bookkeeping():
            return f"bookkeeping {commas(node.items)}"
        case n.Option():
            return _option(node)
    return _statement(node)


def _rule(node: d.Rule) -> str:
    match trigger := node.trigger:
        case d.Around() if is_phrase(trigger.name.key):
            when = f"{trigger.timing} you {trigger.name.text}"
        case d.AroundAny():
            when = _titles(f"{trigger.timing} any of", trigger.moves)
        case d.AtStart():
            when = _after("at start of", trigger.period)
        case d.Around():
            name = quoted(trigger.name.text) if trigger.sort == "move" else trigger.name.text
            when = _words(trigger.timing, "" if trigger.sort == "value" else trigger.sort, name)
        case d.Whenever():
            when = _words(
                _after("whenever", trigger.field), _after("falls to" if trigger.falls else "reaches", trigger.threshold)
            )
        case d.AtEnd():
            when = _after("at end of", trigger.period)
        case _:
            assert_never(trigger)
    title = "" if node.untitled else quoted(node.name.text)
    opening = _words("optional" * node.optional, "lasting" * node.lasting, "rule", title, when)
    clauses = (
        _titles("in" + " any of" * ("in" in node.may_lack), node.moves),
        _titles("during" + " any of" * ("during" in node.may_lack), node.during),
        _after("for every" if node.for_every else "for", node.kind),
        "for those who face it" * node.facing,
        _titles("ahead of", node.ahead_of),
    )
    return _words(opening, *clauses, uses_text(node.uses), _after("if", node.condition))


def _titles(keyword: str, titles: tuple[n.Name, ...]) -> str:
    return f"{keyword} {', '.join(quoted(title.text) for title in titles)}" if titles else ""


def uses_text(uses: n.Uses | None) -> str:
    if uses is None:
        return ""
    return _words({1: "once", 2: "twice"}.get(uses.times, f"{uses.times} times"), _after("per", uses.period))


def phrase_text(node: n.Phrase) -> str:
    words = "".join(part if isinstance(part, str) else expression_text(part) for part in node.parts)
    return _words(_after("", node.subject), words)


def _option(node: n.Option) -> str:
    marks = [
        node.label.text if node.label else "",
        *(_words(_after("cost", cost.amount), _after("", cost.currency)) for cost in node.costs),
        "repeat together" if node.together else "repeat" if node.repeat else "",
        "default" if node.default else "",
        uses_text(node.uses),
        _after("if", node.condition),
    ]
    inside, text = ", ".join(filter(None, marks)), prose_text(node.text)
    return _words("-", inside and f"[{inside}]", f"[{text}" if text.startswith("[") else text)


def _choose(node: n.Choose) -> str:
    if node.manner == "spend":
        return _words(_after("spend", node.amount), _after("on", node.source))
    verb = {"choose": "choose", "secretly": "secretly choose", "offer": "offer"}[node.manner]
    return _words(_who_picks(node, verb), _after("from", node.source), _after("as", node.kept_as))


def _who_picks(node: n.Choose | n.ChooseAbility, verb: str) -> str:
    amount = expression_text(node.amount)
    quota = {"exactly": amount, "up to": f"up to {amount}", "or more": f"{amount} or more"}[node.quota]
    return _words(f"{expression_text(node.who)} {verb}s" if node.who else verb, quota)


def _choose_ability(node: n.ChooseAbility) -> str:
    opening, source = _who_picks(node, "choose"), node.source
    whence = quoted(source.text) if isinstance(source, n.Name) else source and f"{source} playbook"
    return _words(opening, "ability" if opening.endswith(" 1") else "abilities", f"from {whence}" if whence else "")


def _ask(node: n.Ask) -> str:
    asked = _words("ask", f"{expression_text(node.who)} for" if node.who else "", f"{node.name.text}:")
    type = type_text(node.type) + (f", usually {expression_text(node.usual)}" if node.usual else "")
    return _words(asked, type, _after("=", node.unasked), quoted(prose_text(node.prompt)) if node.prompt else "")


def _statement(node: object) -> str:
    # A test checks that every statement has a case. mypy is too slow on so wide a union of recursive tuples.
    match node:
        case n.Choose():
            return _choose(node)
        case n.Ask():
            return _ask(node)
        case n.Say():
            return _words(">", *map(prose_text, node.lines))
        case n.Let():
            return _words("let", node.name.text, _after("=", node.value))
        case n.Set():
            return _words(_after("set", node.target), _after("to", node.value))
        case n.Add():
            target = _after("to", node.target) + bindings_text(node.bindings)
            return _words(_after("add new" if node.new else "add", node.value), target, _after("as", node.name))
        case n.AddSheet():
            made = _after(f"add new {node.kind.text}", node.value) + bindings_text(node.bindings)
            return _words(made, _after("as", node.name))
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
        case n.Reroll() | n.Drop():
            verb = "drop" if isinstance(node, n.Drop) else "reroll"
            return _words(_after(verb, node.few or node.target), _after("where", node.condition))
        case n.Phrase():
            return phrase_text(node)
        case n.Use():
            return _words(_after("use", node.new), _after("instead of", node.old))
        case n.UseEntry():
            return _words(_after("", node.user), _after("uses" if node.user else "use", node.entry))
        case n.Assign():
            return f"assign {commas(node.values)} to {commas(node.targets)}"
        case n.EveryoneRolls():
            rolls = _roll_text(n.Roll(node.span, node.what)).replace("roll", "rolls", 1)
            return _words("everyone", _after("in", node.sheets), rolls, _after("as", node.name))
        case n.ChooseAbility():
            return _choose_ability(node)
        case n.Gain():
            verb = ("lose" if node.loses else "gain") + "s" * bool(node.sheet)
            return _words(_after("", node.sheet), verb, "ability", quoted(node.title.text))
        case n.Start():
            return _after("start", node.period)
        case n.ForEach():
            return _words(_after("for each", node.name), _after("in", node.items))
        case n.Repeat(is_count=True):
            return _words(_after("repeat", node.condition), "times")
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
        case n.Roll() | n.Play() | n.RollOn():
            return expression_text(node)
        case n.Stop():
            return "stop"
        case n.Cancel():
            return "cancel"
    raise NotImplementedError(f"The printer has no case for {type(node).__name__}.")


# ---------------------------------------------------------------- parts of a line


def expression_text(node: n.Expression) -> str:
    text = expression_text
    match node:
        case n.Name():
            return node.key if node.key in ("you", "it", "total", "excess") else node.text
        case n.Literal(value=value):
            if value is None or isinstance(value, bool):
                return {None: "none", True: "yes", False: "no"}[value]
            return quoted(value) if isinstance(value, str) else str(value)
        case n.Throw(amount=amount, die=die):
            many = text(amount) if amount else ""
            if isinstance(die, n.Name):
                return f"{many} {die.text} {'die' if many == '1' else 'dice'}"
            # `d20kh1` would be read as a name.
            many = many or ("1" if node.keeps and not node.explodes and not isinstance(die, n.Bracketed) else "")
            return f"{many}d{text(die) if isinstance(die, n.Bracketed) else die}{'!' * node.explodes}{node.keeps}"
        case n.Has():
            return _words(_after("", node.sheet), "has", quoted(node.title.text))
        case n.WithSheet():
            return f"{text(node.part)} with {text(node.other)}"
        case n.RollOn():
            return f"roll on {quoted(node.title.text)}{bindings_text(node.bindings)}"
        case n.Unary():
            return f"{node.operator}{' ' if node.operator == 'not' else ''}{text(node.operand)}"
        case n.Binary():
            return f"{text(node.left)} {node.operator} {text(node.right)}"
        case n.Conditional():
            return f"{text(node.then)} if {text(node.condition)} else {text(node.otherwise)}"
        case n.Where():
            return f"{text(node.items)} where {text(node.condition)}"
        case n.Each():
            return f"{text(node.value)} for each {node.name.text} in {text(node.items)}"
        case n.Call():
            return f"{node.name.text}({commas(node.arguments)})"
        case n.Member():
            return f"{text(node.owner)}.{text(node.name)}"
        case n.Of():
            return f"{text(node.part)} of {text(node.owner)}"
        case n.Named():
            return f"{text(node.items)}{'.' if node.dotted else ' named '}{text(node.name)}"
        case n.ListOf():
            return f"[{commas(node.items)}]"
        case n.Bracketed():
            return f"({text(node.inner)})"
        case n.Every():
            return f"every {node.kind.text}"
        case n.EveryReadyMade():
            return f"every ready-made {node.kind.text}"
        case n.The():
            return f"the {node.kind.text}"
        case n.ThisMove():
            return "this move"
        case n.Roll():
            return _roll_text(node)
        case n.Play():
            actor = f" as {text(node.actor)}" if node.actor else ""
            return f"play {quoted(node.title.text)}{actor}{bindings_text(node.bindings)}"
    assert_never(node)


def commas(items: Iterable[n.Expression]) -> str:
    return ", ".join(map(expression_text, items))


def bindings_text(bindings: tuple[n.Binding, ...]) -> str:
    pairs = ", ".join(f"{binding.name.text} = {expression_text(binding.value)}" for binding in bindings)
    return f" with {pairs}" if pairs else ""


def _roll_text(node: n.Roll) -> str:
    what = expression_text(node.what) if node.what else ""
    if what[:1] in ("+", "-"):
        what = f"{what[0]} {what[1:]}"
    actor = f" as {expression_text(node.actor)}" if node.actor else ""
    without = f" without {commas(node.without)}" if node.without else ""
    return f"roll {what}{actor}{without}".rstrip()


def selector_text(selector: n.Name | n.Range) -> str:
    return selector.text if isinstance(selector, n.Name) else range_text(selector.low, selector.high)


def word_text(word: n.Word) -> str:
    stands_for = word.number is not None and word.name.text != str(word.number)
    return f"{word.name.text} = {word.number}" if stands_for else word.name.text


def type_text(node: n.TypeNode) -> str:
    match node:
        case n.NamedType(low=None, high=None):
            return node.name.text
        case n.NamedType():
            low, high = (expression_text(end) if end else "" for end in (node.low, node.high))
            return f"{node.name.text} {low}..{high}"
        case n.OneOf():
            return f"one of {', '.join(map(word_text, node.words))}"
        case n.Many():
            return f"many {type_text(node.item)}"
        case n.From():
            return f"{'many' if node.many else 'one'} from {expression_text(node.items)}{', or new' * node.or_new}"
    assert_never(node)


def prose_text(prose: n.Prose) -> str:
    return "".join(
        part.replace("{", "{{").replace("}", "}}") if isinstance(part, str) else f"{{{expression_text(part)}}}"
        for part in prose.parts
    )
