"""Builds the declarations and statements whose parts do not simply fill the fields of a node."""

import re
from functools import partial
from itertools import product
from typing import Any

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.builder.expressions import meant_as_range
from movebook.grammar.builder.leaves import Build, as_name, as_title, node
from movebook.grammar.diagnostic import Span, fault
from movebook.grammar.lexer import Token

_TIMES = {"once": 1, "twice": 2}
_JOINING = frozenset([n.Branch, n.Say])


def build_move(span: Span, title: n.Literal, kind: n.Name | None, uses: Any, lines: tuple[Any, ...]) -> d.Move:
    for line in lines[1:]:
        if type(line) is n.Prose:
            help = "Move it to just under the title. For a condition, write `if ...:`; for text, start with `>`."
            raise fault("syntax", "`when` can only be the first line of a move.", line.span, help)
    when = lines[0] if type(lines[0]) is n.Prose else None
    return d.Move(span, as_title(title), kind, when, lines[1:] if when else lines, uses)


def _sheet(span: Span, name: n.Name, lines: tuple[Any, ...]) -> d.Sheet:
    notes = tuple(line for line in lines if isinstance(line, d.SheetNote))
    return d.Sheet(span, name, tuple(line for line in lines if not isinstance(line, d.SheetNote)), notes)


def _field(span: Span, name: n.Name, type: Any, for_each: Any, initial: Any, about: Any) -> d.Field:
    return d.Field(span, name, type, initial, about.value if about else "", for_each)


def _die_of_digits(span: Span, token: Token) -> d.Die:
    if not re.fullmatch(r"d[2-9]{2,3}", name := token.text.lower()):
        help = "Write `die d66: tens and units`, or `die d666: hundreds, tens and units`."
        raise fault("syntax", "Such a die is named for the sides of two or three dice, each from 2 to 9.", span, help)
    throws = product(*("123456789"[: int(sides)] for sides in name[1:]))
    return d.Die(span, n.Name(token.span, name, name), tuple(int("".join(each)) for each in throws), None, True)


def _winning_band(span: Span, name: n.Name, beside: d.Position | None, condition: Any) -> d.Band:
    return d.Band(span, name, n.Range(name.span, None, None), condition, True, beside)


def _clauses(span: Span, *parts: Any) -> dict[str, Any]:
    merged: dict[str, Any] = {"condition": parts[-1]}
    for word, place, clause in parts[:-1]:
        if clause.keys() & merged.keys() - {"may_lack"}:
            raise fault("syntax", f"A rule has one {word}.", place, "For several titles, put commas between them.")
        merged |= {**clause, "may_lack": merged.get("may_lack", ()) + clause.get("may_lack", ())}
    return merged


def _moves_clause(word: str, field: str) -> Build:
    return lambda span, any_of, titles: (f"`{word}`", span, {field: titles, "may_lack": (word,) * bool(any_of)})


def _rule(span: Span, optional: Any, lasting: Any, title: Any, trigger: Any, clauses: Any, lines: Any) -> d.Rule:
    price = lines[0] if type(lines[0]) is d.Price else None
    body = lines[1:] if price else lines
    if late := next((line for line in body if type(line) is d.Price), None):
        raise fault(
            "syntax", "`cost:` can only be the first line of a rule.", late.span, "Move it to just under the title."
        )
    if price and not optional:
        help = "Start the rule with `optional rule`. Or, for something that always happens, leave out `cost:`."
        raise fault("syntax", "Only an optional rule has a cost.", price.span, help)
    # Its ability will give it a title.
    name, clauses["untitled"] = as_title(title) if title else n.Name(span, "", ""), not title
    return d.Rule(span, name, bool(lasting), trigger, body, optional=bool(optional), price=price, **clauses)


def _uses(span: Span, times: n.Literal, period: n.Name | None = None) -> n.Uses:
    if not times.value:
        raise fault("syntax", "This could never be used.", span, "Write `once`, `twice` or `3 times`.")
    return n.Uses(span, int(times.value), period)


def block(children: list[Any]) -> tuple[Any, ...]:
    """Joins each `else` to its `if`, and adjacent `>` lines into paragraphs.

    The children are one line, or else end in a run of lines and a DEDENT.
    """
    lines = children if len(children) == 1 else children[-2]
    if type(lines[0]) is not n.Branch and (len(lines) == 1 or _JOINING.isdisjoint(map(type, lines[1:]))):
        return tuple(lines)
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


def _of_few(shape: type[n.Reroll | n.Drop], span: Span, name: n.Name, arguments: n.ListOf) -> n.Reroll | n.Drop:
    few = n.Call(name.span._replace(end=arguments.span.end), name, arguments.items)
    match few.arguments:
        case (n.Name() as dice,) | (n.Name() as dice, _) if name.key in ("highest", "lowest"):
            return shape(span, dice, None, few)
    verb = shape.__name__.lower()
    help = (
        f"Write `{verb} thrown`, `{verb} thrown where it is 1`, `{verb} lowest(thrown)` or `{verb} highest(thrown, 2)`."
    )
    raise fault("syntax", f"`{verb}` takes dice that have a name, or the highest or lowest of them.", few.span, help)


def _path(span: Span, first: n.Name, *rest: n.Name) -> n.Expression:
    path: n.Expression = first
    for name in rest:
        path = n.Member(span._replace(end=name.span.end), path, name)
    return path


def _marks(span: Span, *marks: dict[str, Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for position, mark in enumerate(marks):
        if "label" in mark and position and mark["label"].key in _TIMES:
            mark = {"uses": n.Uses(mark["label"].span, _TIMES[mark["label"].key])}
        if "label" in mark and position:
            help = "A label is one word and comes first. After it may come `cost 2`, `repeat`, `default` and `if ...`."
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


def _exactly(span: Span, amount: Any) -> tuple[str, Any]:
    asked = "Add a line `ask how_many: number {}..{}` above, and write `how_many` here."
    if ends := meant_as_range(amount):
        help = asked.format(*ends) if ends[0] else f"Write `up to {ends[1]}`."
        raise fault("syntax", "This would be a subtraction here, not a range.", span, help)
    if type(amount) is n.Binary and amount.operator == "or":
        raise fault("syntax", "A pick-list takes one number for how many.", span, asked.format("LEAST", "MOST"))
    return "exactly", amount


def _spend(span: Span, amount: Any, source: Any) -> n.Choose:
    listed = type(source) is n.Name
    return n.Choose(span, "spend", None, "up to", amount, () if listed else source, source if listed else None)


RULES: dict[str, Build] = {
    # Declarations
    "bookkeeping": lambda span, *items: d.Bookkeeping(span, items),
    "titles": lambda span, *titles: tuple(map(as_title, titles)),
    "move": build_move,
    "words": lambda span, name, lines: d.Words(span, name, tuple(word for line in lines for word in line)),
    "described_word": lambda span, word, about: word._replace(about=about.value if about else ""),
    "faces": lambda span, *faces: tuple(face.value for face in faces),
    "roll_definition": lambda span, default, name, *rest: node(d.RollDefinition)(span, name, default, *rest),
    "total": lambda span, value: d.Total(span, "total", value),
    "judge": lambda span, value: d.Total(span, "judge by", value),
    "flag": lambda span, name, condition: d.Band(span, name, None, condition),
    "winning_band": _winning_band,
    "lone_band": lambda span, name, condition: _winning_band(span, name, None, condition),
    "bonuses": d.Bonuses,
    "sheet": _sheet,
    "field": _field,
    "whole_sheet": lambda span: (),
    "open_sight": lambda span, fields: d.Sight(span, (), fields),
    "die_of_digits": _die_of_digits,
    "uses": _uses,
    "once": lambda span: n.Literal(span, 1),
    "twice": lambda span: n.Literal(span, 2),
    "rule": _rule,
    "clauses": _clauses,
    "in_moves": _moves_clause("in", "moves"),
    "during": _moves_clause("during", "during"),
    "ahead_of": lambda span, titles: ("`ahead of`", span, {"ahead_of": titles}),
    "rule_kind": lambda span, kind: ("`for`", span, {"kind": kind}),
    "rule_facing": lambda span: ("`for those who face it`", span, {"facing": True}),
    "rule_for_every": lambda span, kind: ("`for`", span, {"kind": kind, "for_every": True}),
    "rule_uses": lambda span, uses: ("limit on its uses", span, {"uses": uses}),
    "around_value": lambda span, timing, name: d.Around(span, timing.key, "value", name),
    "whenever": lambda span, field, crossing, limit: d.Whenever(span, field, crossing.key != "reaches", limit),
    # House rules and examples
    "add_before_roll": lambda span, body: d.AddBlock(span, "before roll", body),
    "add_at_start": lambda span, body: d.AddBlock(span, "at start", body),
    "remove_option": lambda span, label: d.ReplaceOption(span, label, ()),
    "label": lambda span, label: as_name(label),
    "given": lambda span, *assignments: d.Given(span, assignments),
    "pick": lambda span, *labels: d.Pick(span, labels),
    # Statements
    "let_block": lambda span, name, body: n.Let(span, name, None, body),
    "asked": lambda span, *parts: (parts[-1], parts[0] if len(parts) > 1 else None),
    "usually": lambda span, value: (value, None),
    "unasked": lambda span, value: (None, value),
    "reroll_few": partial(_of_few, n.Reroll),
    "drop_few": partial(_of_few, n.Drop),
    "if_branch": lambda span, condition, body: n.If(span, (n.Branch(span, condition, body),)),
    "repeat_times": lambda span, count, body: n.Repeat(span, count, body, True),
    "bare_roll": lambda span: n.Roll(span, None),
    "give": lambda span, title, sheet, lifetime: n.Give(span, as_title(title), sheet, *(lifetime or (None, None))),
    "for_uses": lambda span, uses: (uses, None),
    "until_end": lambda span, period: (None, period),
    "reveal": lambda span, name: n.Reveal(span, name, False),
    "apply": lambda span, name: n.Reveal(span, name, True),
    "path": _path,
    # Pick-lists
    **dict.fromkeys(["chooser", "secret_chooser", "offerer"], lambda span, who=None: (span, who)),
    "choose": _choose("choose"),
    "choose_secretly": _choose("secretly"),
    "offer": _choose("offer"),
    "spend": _spend,
    "exactly": _exactly,
    "up_to": lambda span, amount: ("up to", amount),
    "or_more": lambda span, amount: ("or more", amount),
    "source": lambda span, source: (span, source, None),
    "kept_source": lambda span, name, options: (span, options, name),
    "kept_list": lambda span, source, name: (span, source, name),
    "marks": _marks,
    "mark_label": lambda span, label: {"label": label},
    "mark_cost": lambda span, amount, currency: {"costs": (n.Cost(span, amount, currency),)},
    "mark_repeat": lambda span, together: {"repeat": True, "together": bool(together)},
    "mark_uses": lambda span, uses: {"uses": uses},
    "mark_default": lambda span: {"default": True},
    "mark_condition": lambda span, condition: {"condition": condition},
}
