"""Conditions, bands and loops: lines that lead into a block."""

from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from movebook.cli.handout import bookkeeping, questions
from movebook.cli.handout.calls import roll_of
from movebook.cli.handout.conditions import condition
from movebook.cli.handout.effects import effect
from movebook.cli.handout.index import Line
from movebook.cli.handout.items import Item, led_by, under
from movebook.cli.handout.questions import words_of
from movebook.cli.handout.scope import Meaning, Scope, is_none
from movebook.cli.handout.text import (
    bare,
    strong,
    totals_text,
    with_article,
)
from movebook.cli.handout.values import picked, prose, value, word
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import listed

if TYPE_CHECKING:
    from movebook.cli.handout.statements import Teller


def branches(teller: "Teller", scope: Scope, lines: list[Line]) -> list[Item]:
    if shorter := _prepaid(teller, scope, lines) or _by_word(scope, lines):
        return shorter
    items: list[Item] = []
    skipped: list[str] = []
    for line in lines:
        test = line.node.condition if len(lines) > 1 else _less_its_guard(scope, line)
        option = picked(scope, test) if test else None
        body = teller.block(
            replace(scope, said=(*scope.said, prose(scope, option.text))) if option else scope, line.inner
        )
        hint = scope.index.hint(line.node) if len(lines) > 1 else None
        if hint is not None:
            items += [Item("sentence", hint)] if hint else []
            continue
        is_presence = not scope.shows_all and bookkeeping.is_presence(scope, test)
        if is_presence and (scope.in_procedure or not body) and test is line.node.condition and _is_aside(line):
            continue
        if not body or (not scope.shows_all and bookkeeping.only_asks(line.node.body)):
            skipped += [condition(scope, test, denied=True)] if test else []
            continue
        if len(lines) == 1 and not scope.index.full and _goes_without_saying(scope, line):
            items += body
            continue
        ask = scope.question(test) if test else None
        if words := _words_left(scope, lines, line):
            more = f" and {condition(scope, test)}" if test and not _word_test(scope, line) else ""
            lead = f"if {words}{more}"
        elif ask and test and not items and not skipped and condition(scope, test).startswith("the answer to "):
            lead = f"{questions.prompt(scope, ask)} If so"
        else:
            tests = " and ".join([*skipped, *([condition(scope, test)] if test else [])])
            lead = ", ".join(filter(None, ["otherwise" if items else "", tests and f"if {tests}"]))
        items += [led_by(lead, body)] if lead else body
    if any(item.kind == "case" for item in items):
        return [item._replace(kind="case") if item.kind == "sentence" else item for item in items]
    return items


def _less_its_guard(scope: Scope, line: Line) -> n.Expression:
    """ "If this, and the amount is more than 0, add the amount" needs only "if this"."""
    match line.node.condition, line.node.body:
        case n.Binary(operator="and", right=n.Binary(left=n.Name(key=key), operator=">") as guard) as test, (
            n.Add() as add,
        ):
            if isinstance(add.value, n.Name) and add.value.key == key and scope.number(guard.right) == 0:
                return test.left
    whole: n.Expression = line.node.condition
    return whole


def _word_test(scope: Scope, line: Line) -> tuple[n.Name, n.Name] | None:
    match line.node.condition:
        case n.Binary(left=n.Name() as subject, operator="is", right=n.Name() as each) if scope.question(subject):
            return (subject, each) if each.key in scope.index.words else None
    return None


def _words_left(scope: Scope, lines: list[Line], line: Line) -> str:
    """In a chain that goes through the words of one answer, each branch names its own, and needs no "otherwise"."""
    above = [_word_test(scope, each) for each in takewhile(lambda each: each is not line, lines)]
    tests = list(filter(None, [*above, _word_test(scope, line)]))
    ask = scope.question(tests[0][0]) if above and None not in above else None
    if not ask or any(subject.key != tests[0][0].key for subject, _ in tests):
        return ""
    if _word_test(scope, line):
        return condition(scope, line.node.condition)
    taken = {each.key for _, each in tests}
    left = [scope.index.spelled(each.name.text) for each in words_of(scope, ask.type) if each.name.key not in taken]
    return f"{value(scope, tests[0][0])} is {left[0]}" if len(left) == 1 and line is lines[-1] else ""


def _is_aside(line: Line) -> bool:
    """What a procedure says or asks when nothing is written down is advice on using Movebook."""
    test = line.node.condition
    return test.operator == "is" and all(isinstance(each, n.Say | n.Ask | n.Return) for each in line.node.body)


def _goes_without_saying(scope: Scope, line: Line) -> bool:
    match test := line.node.condition:
        case n.Binary(left=n.Name() as left, operator="is", right=right) if scope.is_you(left):
            return scope.is_you(right)
        case n.Binary(left=n.Name(key=key), operator="is not", right=right) if is_none(right):
            # "The ally takes..." needs no "if there is an ally" when the move has just asked for one.
            return key in scope.names and scope.house_rule is None
        case n.Binary(left=n.Named(), operator="is", right=right):
            return is_none(right) and scope.house_rule is None
        case n.Binary(operator="or"):
            # It only gathers the conditions of the lines under it.
            told = [each.node for each in line.inner if not isinstance(each.node, n.Ask)]
            sides = {condition(scope, side) for side in (test.left, test.right)}
            return all(
                isinstance(each, n.Branch) and each.condition and condition(scope, each.condition) in sides
                for each in told
            )
    return False


def _by_word(scope: Scope, lines: list[Line]) -> list[Item]:
    """A chain of "if it is X, roll with X" is one clause: "roll with X, Y or Z, as chosen"."""
    if len(lines) < 3 or any(len(line.inner) != 1 or not isinstance(line.inner[0].node, n.Roll) for line in lines):
        return []
    leads, ends = set(), []
    for line in lines:
        lead, _, end = effect(scope, line.inner[0].node).rpartition(" + ")
        test = line.node.condition
        if test and not (isinstance(test, n.Binary) and test.operator == "is" and value(scope, test.right) == end):
            return []
        leads.add(lead)
        ends.append(end)
    return [Item("clause", f"{leads.pop()} + {listed(ends)}, as chosen")] if len(leads) == 1 else []


def _prepaid(teller: "Teller", scope: Scope, lines: list[Line]) -> list[Item]:
    """ "If you have it, use it up; otherwise pay" is told as the payment."""
    match [line.node for line in lines]:
        case [
            n.Branch(condition=n.Binary(operator="in") as test, body=(n.Remove() as remove,)),
            n.Branch(condition=None),
        ]:
            is_same = remove.target and (word(scope, remove.value), value(scope, remove.target)) == (
                word(scope, test.left),
                value(scope, test.right),
            )
            match teller.block(scope, lines[1].inner) if is_same else []:
                case [Item("clause", text, ())]:
                    return [Item("clause", f"{text} (or use up one of {value(scope, test.right)})")]
    return []


def band(teller: "Teller", scope: Scope, line: Line) -> list[Item]:
    body = teller.block(scope, line.inner)
    return [under("band", band_lead(scope, line.node), body)] if body else []


def band_lead(scope: Scope, node: n.On) -> str:
    return strong(f"On {listed(result(scope, selector) for selector in node.selectors)}{' only' * node.only}:")


def result(scope: Scope, selector: n.Name | n.Range) -> str:
    """ "a hit (7+)"."""
    if isinstance(selector, n.Range):
        text = totals_text(selector.low, selector.high)
        is_table = sum(isinstance(each, n.On) for each in scope.nodes) > 4
        return text if is_table else with_article(text)
    made = (roll_of(scope, each)[0] for each in scope.nodes if isinstance(each, n.Roll))
    rolls = [*filter(None, made), *scope.index.book.all(d.RollDefinition)]
    text = with_article(scope.index.spelled(selector.text))
    for roll in rolls:
        for band in roll.lines:
            if isinstance(band, d.Band) and band.name.key == selector.key:
                if band.range and not band.condition and not is_judged(roll):
                    return f"{text} ({totals_text(band.range.low, band.range.high)})"
                return text
    return text


def loop(teller: "Teller", scope: Scope, line: Line) -> list[Item]:
    node = line.node
    if isinstance(node, n.Repeat):
        body = teller.block(scope, line.inner)
        if not body or (not scope.shows_all and bookkeeping.is_presence(scope, node.condition)):
            return body
        return [led_by(f"while {condition(scope, node.condition)}", body)]
    name, group = scope.index.spelled(node.name.text), value(scope, node.items)
    scope.names[node.name.key] = Meaning(f"that {name}")
    body = teller.block(scope, line.inner)
    lead = f"for each {name} among {group}" if name.lower() not in bare(group).lower() else f"for each of {group}"
    return [led_by(lead, body)] if body else []


def is_judged(roll: d.RollDefinition) -> bool:
    return any(isinstance(line, d.Total) and line.keyword != "total" for line in roll.lines)
