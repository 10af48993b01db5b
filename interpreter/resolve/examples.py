"""Checks `example` blocks, and conditions typed on a command line, where a bare name may be a sheet's."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import find_all
from movebook.grammar.names import fold
from movebook.grammar.printer import expression_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.abilities import fields_called
from movebook.interpreter.model.program import Adding, Example, Expect, Given, Step
from movebook.interpreter.model.types import YES_NO
from movebook.interpreter.resolve.fitting import condition
from movebook.interpreter.resolve.names import field_names, is_in_view, on_another_sheet
from movebook.interpreter.resolve.scope import Resolver, Scope

_GIVES_NAMES = (n.Play, d.Given, d.GivenSheet)


def loose_scope(resolver: Resolver, title: n.Name, kind: str, names: Iterable[str]) -> Scope:
    unit = resolver.new_unit("example", title, title.span, kind)
    loose = {fold(name): name for name in names}
    return Scope(resolver, unit, kind, roll=resolver.any_roll, loose=loose)


def check_example(resolver: Resolver, example: d.Example) -> Example:
    plays = [step for step in example.steps if isinstance(step, n.Play) and _actor(step) in (None, "you")]
    first = resolver.book.move_titled(plays[0].title.key) if plays else None
    kind = resolver.kind_of(first) if first else resolver.program.first_kind
    scope = loose_scope(resolver, example.name, kind, names_given(example))
    refused = n.Name(example.span, "refused", "refused")
    # An author's name hides a built-in.
    if not is_in_view(scope, refused):
        scope.declare(refused, YES_NO)
    steps: list[Given | Step | Expect] = []
    for line in example.steps:
        match line:
            case d.Given():
                steps += [_given(scope, assignment) for assignment in line.assignments]
            case d.GivenSheet():
                if not resolver.is_kind(line.kind):
                    continue
                if line.is_added:
                    values = tuple((each.name.text, _answer(scope, each.value)) for each in line.bindings)
                    steps.append(Step(line.span, Adding(line.kind.key, line.name), None, values))
                    continue
                steps.append(Given(line.span, (line.name,), None, line.kind.key))
                for binding in line.bindings:
                    _check_field(scope, binding.name, line.kind.key)
                    path = (line.name, binding.name.text)
                    steps.append(Given(binding.span, path, _answer(scope, binding.value), line.kind.key))
            case n.Play():
                steps.append(_play(scope, line))
            case n.Give() | n.End() | n.Start():
                steps += [Step(line.span, code) for code in scope.block([line])]
            case d.Dice() | d.Pick():
                _feed(scope, steps, line)
            case d.Expect():
                steps.append(Expect(line.span, condition(scope, line.condition), tuple(_shown(scope, line.condition))))
            case _:
                assert_never(line)
    return Example(example.span, example.name.text, scope.unit.id, tuple(steps))


def _actor(play: n.Play) -> str | None:
    return play.actor and _path(play.actor)[0]


def _path(node: n.Expression) -> tuple[str, ...]:
    match node:
        case n.Member():
            return (*_path(node.owner), node.name.text)
        case n.Named():
            return (*_path(node.items), *_path(node.name))
        case n.WithSheet():
            return (*_path(node.part), *_path(node.other), _path(node.part)[-1])
        case n.Literal():
            return (str(node.value),)
    return (expression_text(node),)


def names_given(example: d.Example) -> Iterator[str]:
    for line in example.steps:
        if isinstance(line, n.Play) and line.actor:
            yield _path(line.actor)[0]
        if isinstance(line, d.GivenSheet):
            yield line.name
        for node in find_all(line, (d.Assignment, n.Binding)) if isinstance(line, _GIVES_NAMES) else ():
            if isinstance(node, d.Assignment):
                path = _path(node.target)
                yield from (*path[:-3], path[-2]) if isinstance(node.target, n.WithSheet) else path[:-1]
            values = node.value.items if isinstance(node.value, n.ListOf) else (node.value,)
            yield from (_path(value)[0] for value in values if isinstance(value, n.Name | n.Literal))


def _answer(scope: Scope, node: n.Expression) -> c.Expression:
    """An answer as it would be typed: a bare name is a word, or the name of a sheet."""
    if isinstance(node, n.Name):
        return c.Const(node.span, node.text)
    if isinstance(node, n.ListOf):
        return c.Operation(node.span, "list", tuple(_answer(scope, item) for item in node.items))
    return scope.expression(node).code


def _given(scope: Scope, assignment: d.Assignment) -> Given:
    target, kind = assignment.target, None
    if isinstance(target, n.Name | n.Member):
        name = target if isinstance(target, n.Name) else target.name
        _check_field(scope, name, scope.kind if isinstance(target, n.Name) else "")
    if isinstance(target, n.WithSheet):
        scope.expression(target)
    path = _path(target)
    root = next((node for node in n.walk(target) if isinstance(node, n.The)), None)
    if root and scope.resolver.is_kind(root.kind):
        kind, path = root.kind.key, (root.kind.text, *path[1:])
    return Given(assignment.span, path, _answer(scope, assignment.value), kind)


def _check_field(scope: Scope, name: n.Name, kind: str) -> None:
    kinds = [each for each in scope.resolver.program.kinds.values() if kind in ("", each.key)]
    if field := next((each.fields[name.key] for each in kinds if name.key in each.fields), None):
        scope.refer(name.span, field.span)
    elif any(fields_called(scope.resolver.program, each.key, name.key) for each in kinds):
        return
    elif name.key in map(fold, field_names(scope, kind)):
        help = "Give the fields that it is worked out from."
        scope.report("type-mismatch", f"`{name.text}` is worked out, so it cannot be given.", name.span, help)
    elif kind == scope.kind and (help := on_another_sheet(scope, name)):
        scope.unknown("field of the acting sheet", name, (), help)
    else:
        help = f"To answer a question, add `with {name.text} = ...` to the `play` line."
        scope.unknown("field", name, field_names(scope, kind), help)


def _play(scope: Scope, line: n.Play) -> Step:
    if move := scope.find(d.Move, line.title):
        scope.resolver.passed += [(scope, move, binding.name) for binding in line.bindings]
    inputs = tuple((binding.name.text, _answer(scope, binding.value)) for binding in line.bindings)
    return Step(line.span, move.name.key if move else line.title.key, _actor(line), inputs)


def _feed(scope: Scope, steps: list[Given | Step | Expect], line: d.Dice | d.Pick) -> None:
    place = next((place for place in reversed(range(len(steps))) if isinstance(steps[place], Step)), None)
    if place is None or not isinstance(step := steps[place], Step):
        scope.report("syntax", "This feeds the `play` above it, but there is none.", line.span, "Move it below one.")
    elif isinstance(line, d.Dice):
        steps[place] = step._replace(dice=step.dice + line.faces)
    else:
        steps[place] = step._replace(picks=step.picks + tuple(label.text for label in line.labels))
        labels = (label for label in line.labels if label.key != "none" and not label.key.isdecimal())
        scope.resolver.tested_labels += [(scope, label) for label in labels]


def _shown(scope: Scope, node: n.Expression) -> Iterator[tuple[str, c.Expression]]:
    """The values to show when an `expect` fails, each with its text."""
    if isinstance(node, n.Bracketed | n.Unary):
        yield from _shown(scope, node.inner if isinstance(node, n.Bracketed) else node.operand)
    elif isinstance(node, n.Binary) and node.operator in ("and", "or"):
        yield from _shown(scope, node.left)
        yield from _shown(scope, node.right)
    elif isinstance(node, n.Binary):
        side = node.right if node.operator in ("in", "not in") else node.left
        if not isinstance(side, n.Literal):
            found = len(scope.resolver.diagnostics)
            code = scope.expression(side).code
            del scope.resolver.diagnostics[found:]
            yield expression_text(side), code
