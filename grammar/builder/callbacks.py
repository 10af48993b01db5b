"""Hands a rule's function its span and its parts, from the children that the parser has for the rule.

The grammar says which children are keywords, and where an optional part is left out. So for most rules the places of
the parts are worked out just once. Only one with a *run* in it, such as `line+`, has its children sifted each time.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from lark.grammar import Rule

from movebook.grammar.builder.leaves import LEAVES, Build
from movebook.grammar.diagnostic import NOWHERE, Span
from movebook.grammar.lexer import Token

Callback = Callable[[list[Any]], Any]

_KEPT = frozenset([*LEAVES, "PROSE", "THROW", "SIDES", "NOTATION", "KEEP_FEW", "PHRASE", "PHRASE_WORD"])
# A None is put after the children, to stand for each optional part that was left out.
_LEFT_OUT = -1


def with_span(rule: Rule, build: Build) -> Callback:
    """The span runs from the first child that has one, to the last that is on the same line."""
    splice, parts = _spliced(rule) if _has_run(rule) else None, _parts(rule)

    def callback(children: list[Any]) -> object:
        if splice:
            children = splice(children)
        span = NOWHERE
        for child in children:
            if (span := getattr(child, "span", NOWHERE)) is not NOWHERE:
                break
        file, line, column, _ = span
        for child in reversed(children):
            if (last := getattr(child, "span", NOWHERE)) is not NOWHERE and last.line == line:
                span = span if last is span else tuple.__new__(Span, (file, line, column, last.end))
                break
        children.append(None)
        return build(span, *parts(children))

    return callback


def without_span(rule: Rule, build: Callable[[Sequence[Any]], object]) -> Callback:
    if _has_run(rule):
        splice = _spliced(rule)
        return lambda children: build(_sifted(splice(children)))
    parts = _parts(rule)
    return lambda children: build(parts([*children, None]))


def only_part(rule: Rule) -> Callback | None:
    """It is None if the part is the one child, and so can stay as it is."""
    return itemgetter(_kept_places(rule)[0]) if len(rule.expansion) > 1 else None


def run(rule: Rule) -> Callback:
    """A run is a list of children, keywords and all."""
    is_simple = _LEFT_OUT not in _places(rule) and not any(is_run(symbol.name) for symbol in rule.expansion[1:])
    return _spliced(rule) if not is_simple else _longer if _has_run(rule) else list


def _longer(children: list[Any]) -> list[Any]:
    run: list[Any] = children.pop(0)
    run += children
    return run


def _spliced(rule: Rule) -> Callback:
    """Gives the children with those of each run in its place."""
    steps = [(place, place != _LEFT_OUT and is_run(rule.expansion[place].name)) for place in _places(rule)]

    def splice(children: list[Any]) -> list[Any]:
        children.append(None)
        found: list[Any] = []
        for place, is_a_run in steps:
            if not is_a_run:
                found.append(children[place])
            elif found:
                found += children[place]
            else:
                # A run grows by one child at a time, so copying it would be quadratic.
                found = children[place]
        return found

    return splice


def is_run(name: str) -> bool:
    """Lark names a rule so if it has made it for `*` or `+`. It treats ours that start with `_` in the same way."""
    return name[0] == "_" and name.islower()


def _has_run(rule: Rule) -> bool:
    return any(is_run(symbol.name) for symbol in rule.expansion)


def _places(rule: Rule) -> list[int]:
    places = iter(range(len(rule.expansion)))
    return [_LEFT_OUT if is_empty else next(places) for is_empty in rule.options.empty_indices] or list(places)


def _kept_places(rule: Rule) -> list[int]:
    dropped = [place for place, symbol in enumerate(rule.expansion) if symbol.is_term and symbol.name not in _KEPT]
    return [place for place in _places(rule) if place not in dropped]


def _parts(rule: Rule) -> Callback:
    """Picks the parts from children that have been spliced, and have a None after them."""
    if _has_run(rule):
        return lambda children: _sifted(children[:-1])
    places = _kept_places(rule)
    if len(places) > 1:
        return itemgetter(*places)
    # For one place, `itemgetter` would give the part by itself.
    return itemgetter(slice(places[0], places[0] + 1 or None) if places else slice(0))


def _sifted(children: list[Any]) -> list[Any]:
    return [each for each in children if type(each) is not Token or each.type in _KEPT]
