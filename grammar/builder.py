"""Builds a node as Lark finishes each rule of the grammar.

Every function here is named for its rule. It receives the rule's span, then the rule's parts without keywords and
punctuation. The parts are as the grammar gives them, so they are typed loosely.
"""

from collections.abc import Callable, Iterable
from typing import Any

from movebook.grammar import declarations as d
from movebook.grammar import limits
from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span, fault, past_limit
from movebook.grammar.lexer import Token
from movebook.grammar.names import title_key
from movebook.grammar.prose import ParseExpression, read_prose
from movebook.grammar.unparse import expression_text

Build = Callable[..., object]

_KEPT_TOKENS = frozenset(["PROSE", "THROW", "SIDES"])
_KEYWORD_RULES = """heading vocabulary titled sort amendable_move amendable_roll amendable_sheet amendable_list
    amendable_words timing watched crossing direction or_word and_word not_word comparer sign times""".split()  # noqa: SIM905
_ARITHMETIC = ("+", "-", "*", "/")


def _number(digits: str, span: Span) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > len(str(limits.NUMBER_SIZE)) or int(digits) > limits.NUMBER_SIZE:
        raise past_limit("for a number", limits.NUMBER_SIZE, span)
    return int(digits)


def _text(token: Token) -> n.Literal:
    if len(token.text) - 2 > limits.TEXT_LENGTH:
        raise past_limit("characters in a text", limits.TEXT_LENGTH, token.span)
    return n.Literal(token.span, token.text[1:-1])


def _title(text: n.Literal) -> n.Name:
    return n.Name(text.span, str(text.value), title_key(str(text.value)))


def _as_name(part: n.Name | n.Literal) -> n.Name:
    return part if isinstance(part, n.Name) else n.Name(part.span, str(part.value), str(part.value))


def _name_or_title(part: n.Name | n.Literal) -> n.Name:
    return part if isinstance(part, n.Name) else _title(part)


def _block(lines: Iterable[Any]) -> tuple[Any, ...]:
    """Joins each `else` to its `if`, and adjacent `>` lines into paragraphs."""
    runs: list[list[Any]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        if type(line) is n.Branch:
            if not (type(last) is n.If or (type(last) is n.Branch and last.condition)):
                help = "An `else` lines up with its `if`, and nothing at that indent may come between them."
                raise fault("syntax", "This `else` has no `if` just above it.", line.span, help)
            runs[-1].append(line)
        elif type(line) is n.Say and type(last) is n.Say and _continues(last, line):
            runs[-1].append(line)
        else:
            runs.append([line])
    return tuple(map(_joined, runs))


def _continues(above: n.Say, below: n.Say) -> bool:
    return above.span.line + 1 == below.span.line and bool(above.lines[0].parts and below.lines[0].parts)


def _joined(run: list[Any]) -> Any:
    first = run[0]
    if len(run) == 1:
        return first
    if type(first) is n.If:
        return n.If(first.span, (*first.branches, *run[1:]))
    return n.Say(first.span, tuple(say.lines[0] for say in run))


def _move(span: Span, title: n.Literal, kind: n.Name | None, lines: tuple[Any, ...]) -> d.Move:
    for line in lines[1:]:
        if type(line) is n.Prose:
            help = "Move it to just under the title. For a condition, write `if ...:`; for text, start with `>`."
            raise fault("syntax", "`when` can only be the first line of a move.", line.span, help)
    when = lines[0] if type(lines[0]) is n.Prose else None
    return d.Move(span, _title(title), kind, when, lines[1:] if when else lines)


def _conditional(span: Span, then: Any, condition: Any, otherwise: Any) -> n.Conditional:
    if type(then) is n.Binary and then.operator in _ARITHMETIC:
        left, right = expression_text(then.left), expression_text(then.right)
        rest = f"if {expression_text(condition)} else {expression_text(otherwise)}"
        help = f"Write `{left} {then.operator} ({right} {rest})` or `({left} {then.operator} {right}) {rest}`."
        raise fault("syntax", "Arithmetic before `if` can be read in two ways, so it needs brackets.", span, help)
    return n.Conditional(span, then, condition, otherwise)


def _throw(span: Span, token: Token) -> n.Throw:
    amount, sides = token.text.lower().split("d")
    return n.Throw(span, n.Literal(span, _number(amount, span)) if amount else None, _number(sides, span))


def _range(span: Span, low: n.Literal, high: n.Literal) -> n.Range:
    first, last = int(low.value or 0), int(high.value or 0)
    if first > last:
        raise fault("syntax", "This range runs backwards.", span, f"Put the lower number first: `{last}..{first}`.")
    return n.Range(span, first, last)


def _path(span: Span, first: n.Name, *rest: n.Name) -> n.Expression:
    path: n.Expression = first
    for name in rest:
        path = n.Member(span._replace(end=name.span.end), path, name)
    return path


def _word(span: Span, first: Any, number: Any = None) -> n.Word:
    if type(first) is n.Literal:
        return n.Word(span, _as_name(first), int(first.value or 0))
    return n.Word(span, first, number and number.value)


def _marks(span: Span, *marks: dict[str, Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for position, mark in enumerate(marks):
        if "label" in mark and position:
            help = "A label is one word and comes first. After it may come `cost`, `repeat`, `default` and `if`."
            raise fault("syntax", f"`{mark['label'].text}` means nothing here.", mark["label"].span, help)
        if "condition" in mark and "condition" in merged:
            raise fault("syntax", "An option has one `if`.", mark["condition"].span, "Join the two with `and`.")
        merged |= {**mark, "costs": merged.get("costs", ()) + mark.get("costs", ())}
    return merged


def _choose(manner: str) -> Build:
    def build(span: Span, who: Any, quota: tuple[str, Any], source: Any) -> n.Choose:
        span = who[0]._replace(end=source[0].end)
        listed = type(source[1]) is n.Name
        options, name = ((), source[1]) if listed else (source[1], None)
        return n.Choose(span, manner, who[1], *quota, options, name, source[2])

    return build


def _spend(span: Span, amount: Any, source: Any) -> n.Choose:
    listed = type(source) is n.Name
    return n.Choose(span, "spend", None, "up to", amount, () if listed else source, source if listed else None)


def _only(span: Span, part: Any) -> Any:
    return part


def _all(span: Span, *parts: Any) -> tuple[Any, ...]:
    return parts


def _present(span: Span) -> bool:
    return True


def _who(span: Span, who: Any = None) -> tuple[Span, Any]:
    return span, who


_RULES: dict[str, Build] = {
    **dict.fromkeys(["line", "for_kind", "in_moves", "again", "initial", "condition", "to_name", "selector"], _only),
    **dict.fromkeys(["without", "as_sheet", "to_sheet", "as_name", "from", "by", "filter", "integer"], _only),
    **dict.fromkeys(["names", "parameters", "word_line", "selectors", "with"], _all),
    **dict.fromkeys(["by_default", "default", "lasting", "only", "new", "together"], _present),
    **dict.fromkeys(["chooser", "secret_chooser", "offerer"], _who),
    # Declarations
    "language": lambda span, version: d.Language(span, version.value),
    "header": lambda span, keyword, text: d.Header(span, keyword.key, text.value),
    "extends": lambda span, bases, by_default: d.Extends(span, bases, bool(by_default)),
    "vocabulary_line": lambda span, keyword, names: d.Vocabulary(span, keyword.key, names),
    "titles": lambda span, *titles: tuple(map(_title, titles)),
    "move": _move,
    "sheet": d.Sheet,
    "field": lambda span, name, type, initial, about: d.Field(span, name, type, initial, about.value if about else ""),
    "words": lambda span, name, lines: d.Words(span, name, tuple(word for line in lines for word in line)),
    "described_word": lambda span, word, about: word._replace(about=about.value if about else ""),
    "die": d.Die,
    "faces": lambda span, *faces: tuple(face.value for face in faces),
    "roll_definition": lambda span, default, name, parameters, lines: d.RollDefinition(
        span, name, bool(default), parameters or (), lines
    ),
    "total": lambda span, value: d.Total(span, "total", value),
    "judge": lambda span, value: d.Total(span, "judge by", value),
    "band": d.Band,
    "flag": lambda span, name, condition: d.Band(span, name, None, condition),
    "procedure": lambda span, name, parameters, body: d.Procedure(span, name, parameters or (), body),
    "rule": lambda span, lasting, title, trigger, moves, kind, body: d.Rule(
        span, _title(title), bool(lasting), trigger, moves or (), kind, body
    ),
    "around": lambda span, timing, sort, name: d.Around(span, timing.key, sort.key, _name_or_title(name)),
    "around_value": lambda span, timing, name: d.Around(span, timing.key, "value", name),
    "whenever": lambda span, field, crossing, limit: d.Whenever(span, field, crossing.key != "reaches", limit),
    "at_end": d.AtEnd,
    # House rules
    "setting": d.Setting,
    "replace": lambda span, new: d.Replace(span, new),
    "remove_definition": lambda span, sort, name: d.RemoveDefinition(span, sort.key, _name_or_title(name)),
    "amend": lambda span, sort, name, changes: d.Amend(span, sort.key, _name_or_title(name), changes),
    "add_before_roll": lambda span, body: d.AddBlock(span, "before roll", body),
    "add_at_start": lambda span, body: d.AddBlock(span, "at start", body),
    "remove_part": d.RemovePart,
    "remove_on": d.RemoveOn,
    "add_option": d.AddOption,
    "replace_option": d.ReplaceOption,
    "remove_option": lambda span, label: d.ReplaceOption(span, label, ()),
    "add_word": d.AddWord,
    "position": lambda span, timing, label: d.Position(span, timing.key, label),
    "label": lambda span, label: _as_name(label),
    # Examples
    "example": lambda span, title, steps: d.Example(span, _title(title), steps),
    "given": lambda span, *assignments: d.Given(span, assignments),
    "given_sheet": lambda span, kind, name, bindings: d.GivenSheet(span, kind, name.value, bindings or ()),
    "assignment": d.Assignment,
    "dice": d.Dice,
    "pick": lambda span, *labels: d.Pick(span, labels),
    "expect": d.Expect,
    # Statements
    "body": lambda span, *lines: _block(lines),
    "indented": lambda span, *lines: _block(lines),
    "let": n.Let,
    "let_block": lambda span, name, body: n.Let(span, name, None, body),
    "asked": lambda span, *parts: (parts[-1], parts[0] if len(parts) > 1 else None),
    "usually": lambda span, value: (value, None),
    "unasked": lambda span, value: (None, value),
    "set": n.Set,
    "add": lambda span, new, value, target, bindings, name: n.Add(span, bool(new), value, target, bindings or (), name),
    "subtract": n.Subtract,
    "remove": n.Remove,
    "clear": n.Clear,
    "shift": lambda span, direction, target, amount: n.Shift(span, direction.key, target, amount),
    "reroll": n.Reroll,
    "if_branch": lambda span, condition, body: n.If(span, (n.Branch(span, condition, body),)),
    "else_branch": n.Branch,
    "for_each": n.ForEach,
    "repeat": n.Repeat,
    "do": lambda span, name, arguments: n.Do(span, name, arguments.items if arguments else ()),
    "return_": n.Return,
    "stop": n.Stop,
    "cancel": n.Cancel,
    "refuse": n.Refuse,
    "keep": n.Keep,
    "on": lambda span, selectors, only, body: n.On(span, selectors, bool(only), body),
    "roll": lambda span, what, actor, without: n.Roll(span, what, actor, without or ()),
    "bare_roll": lambda span: n.Roll(span, None),
    "play": lambda span, title, actor, bindings: n.Play(span, _title(title), actor, bindings or ()),
    "binding": n.Binding,
    "give": lambda span, title, sheet, lifetime: n.Give(span, _title(title), sheet, *(lifetime or (None, None))),
    "for_uses": lambda span, uses: (uses, None),
    "until_end": lambda span, period: (None, period),
    "end": n.End,
    "pay": n.Pay,
    "reveal": lambda span, name: n.Reveal(span, name, False),
    "apply": lambda span, name: n.Reveal(span, name, True),
    "path": _path,
    # Pick-lists
    "list": n.PickList,
    "choose": _choose("choose"),
    "choose_secretly": _choose("secretly"),
    "offer": _choose("offer"),
    "spend": _spend,
    "exactly": lambda span, amount: ("exactly", amount),
    "up_to": lambda span, amount: ("up to", amount),
    "or_more": lambda span, amount: ("or more", amount),
    "source": lambda span, source: (span, source, None),
    "kept_source": lambda span, name, options: (span, options, name),
    "kept_list": lambda span, source, name: (span, source, name),
    "marks": _marks,
    "mark_label": lambda span, label: {"label": label},
    "mark_cost": lambda span, amount, currency: {"costs": (n.Cost(span, amount, currency),)},
    "mark_repeat": lambda span, together: {"repeat": True, "together": bool(together)},
    "mark_default": lambda span: {"default": True},
    "mark_condition": lambda span, condition: {"condition": condition},
    # Types and ranges
    "named_type": lambda span, name, bounds: n.NamedType(span, name, *(bounds or ())),
    "yes_no": lambda span: n.NamedType(span, n.Name(span, "yes/no", "yes/no")),
    "one_of": lambda span, *words: n.OneOf(span, words),
    "many": n.Many,
    "one_from": lambda span, items: n.From(span, items, False),
    "many_from": lambda span, items: n.From(span, items, True),
    "word": _word,
    "bounds": lambda span, low, high=None: (low, high),
    "bounds_up_to": lambda span, high: (None, high),
    "range_exact": lambda span, total: _range(span, total, total),
    "range_between": _range,
    "range_up": lambda span, low: n.Range(span, low.value, None),
    "range_down": lambda span, high: n.Range(span, None, high.value),
    "negative": lambda span, number: n.Literal(span, -number.value),
    # Expressions
    "each": n.Each,
    "conditional": _conditional,
    "where": n.Where,
    "binary": lambda span, left, operator, right: n.Binary(span, left, operator.key, right),
    "unary": lambda span, operator, operand: n.Unary(span, operator.key, operand),
    "of": n.Of,
    "named": n.Named,
    "member": n.Member,
    "quoted_member": lambda span, items, name: n.Named(span, items, name, True),
    "yes": lambda span: n.Literal(span, True),
    "no": lambda span: n.Literal(span, False),
    "none": lambda span: n.Literal(span, None),
    "throw": _throw,
    "throw_many": lambda span, amount, sides: _throw(span, sides)._replace(amount=amount),
    "throw_named": n.Throw,
    "call": lambda span, name, arguments: n.Call(span, name, arguments.items),
    "arguments": lambda span, *items: n.ListOf(span, items),
    "list_of": lambda span, *items: n.ListOf(span, items),
    "bracketed": n.Bracketed,
    "every": n.Every,
    "the": n.The,
    "this_move": n.ThisMove,
}

_NOWHERE = Span("", 0, 0, 0)


def _callback(build: Build) -> Callable[[list[Any]], object]:
    def callback(children: list[Any]) -> object:
        parts = []
        first = last = _NOWHERE
        for child in children:
            if type(child) is not Token or child.type in _KEPT_TOKENS:
                parts.append(child)
            span = getattr(child, "span", None)
            if span is None:
                continue
            if first is _NOWHERE:
                first = last = span
            elif span.line == first.line:
                last = span
        return build(first if first is last else Span(first.file, first.line, first.column, last.end), *parts)

    return callback


def _keywords(tokens: list[Token]) -> n.Name:
    """Keywords that a rule keeps, as one name."""
    span = tokens[0].span if len(tokens) == 1 else tokens[0].span._replace(end=tokens[-1].span.end)
    return n.Name(span, tokens[0].text, " ".join([token.key for token in tokens]))


def _name(token: Token) -> n.Name:
    return n.Name(token.span, token.text, token.key)


LEAVES: dict[str, Callable[[Token], object]] = {
    "NAME": _name,
    "DIE_NAME": _name,
    "NUMBER": lambda token: n.Literal(token.span, _number(token.text, token.span)),
    "STRING": _text,
}


class Builder:
    """What Lark takes for a transformer: an attribute for each rule."""

    def __init__(self, parse: ParseExpression) -> None:
        self._parse = parse
        rules: dict[str, Build] = {
            **_RULES,
            "say": lambda span, text: n.Say(span, (self._prose(text),)),
            "when": lambda span, text: self._prose(text),
            "replace_when": lambda span, text: d.Replace(span, self._prose(text)),
            "option": self._option,
            "ask": self._ask,
            "ask_prompt_first": lambda span, asked, type, prompt, usual: self._ask(span, asked, type, usual, prompt),
        }
        vars(self).update({rule: _callback(build) for rule, build in rules.items()})
        vars(self).update(dict.fromkeys([*_KEYWORD_RULES, "reserved", "you", "none_label"], _keywords))

    def _prose(self, token: Token) -> n.Prose:
        return read_prose(token.text, token.span, self._parse)

    def _option(self, span: Span, marks: dict[str, Any] | None, text: Token, body: n.Block | None) -> n.Option:
        if text.text.startswith("[["):
            text = text._replace(text=text.text[1:], span=text.span._replace(column=text.span.column + 1))
        return n.Option(span, self._prose(text), body or (), **(marks or {}))

    def _ask(self, span: Span, asked: Any, type: Any, fallback: Any, prompt: n.Literal | None) -> n.Ask:
        prose = None
        if prompt:
            inside = prompt.span._replace(column=prompt.span.column + 1, end=prompt.span.end - 1)
            prose = read_prose(str(prompt.value), inside, self._parse)
        usual, unasked = fallback or (None, None)
        return n.Ask(span, asked[0], asked[1], type, usual, unasked, prose)
