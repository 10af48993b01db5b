"""Pick-lists and their options."""

from dataclasses import replace
from typing import TYPE_CHECKING

from movebook.cli.handout import bookkeeping, branches
from movebook.cli.handout.conditions import condition
from movebook.cli.handout.index import Line, outline
from movebook.cli.handout.items import Item, under
from movebook.cli.handout.scope import THAT_NUMBER, Scope
from movebook.cli.handout.text import (
    bare,
    capitalised,
    sentence,
    singular,
)
from movebook.cli.handout.values import named, prose, value
from movebook.grammar import nodes as n

if TYPE_CHECKING:
    from movebook.cli.handout.statements import Teller

# A shared list of two options, in no more characters than this, is told wherever it is used.
_SHORT_LIST = 110


def choose(teller: "Teller", scope: Scope, line: Line) -> list[Item]:
    node, options, source = line.node, line.inner, ""
    if node.source:
        own = next(
            (each for each in scope.nodes if isinstance(each, n.PickList) and each.name.key == node.source.key),
            None,
        )
        found = own or scope.index.book.find(n.PickList, node.source.key)
        uses = (
            sum(_picks_from(each, node.source.key) for each in scope.nodes)
            if own
            else scope.index.list_uses[node.source.key]
        )
        words = sum(len(bare(prose(scope, option.text))) for option in found.options) if found else 0
        if found and (uses == 1 or (not own and len(found.options) <= 2 and words <= _SHORT_LIST)):
            options = outline(found).inner
        else:
            source = f"the {named(scope, found) if found and not own else scope.index.spelled(node.source.text)}"
            source += " below" if own and own.span.line > node.span.line else ""
    amount = value(scope, node.amount)
    if node.manner == "spend":
        text = f"spend {amount}, 1 for 1, on {source or 'any of these'}"
    else:
        verb = {"choose": "choose", "secretly": "secretly choose", "offer": "offer"}[node.manner]
        who = f"{value(scope, node.who)} {verb}s" if node.who and not scope.is_you(node.who) else verb
        quota = {"exactly": amount, "up to": f"up to {amount}", "or more": f"{amount} or more"}[node.quota]
        quota = quota if bare(amount).isdigit() or node.quota != "exactly" else f"as many as {amount}"
        quota = quota.replace(f"as many as {THAT_NUMBER}", "that many")
        kept = f" as the {scope.index.spelled(node.kept_as.text)}" if node.kept_as else ""
        text = f"{who} {quota}{f' from {source}' if source else ''}{kept}"
    listing = teller.block(replace(scope, said=()), options)
    return [Item("clause", f"{text}:" if listing else text, tuple(listing))]


def option(teller: "Teller", scope: Scope, line: Line) -> list[Item]:
    node = line.node
    text = capitalised(prose(scope, node.text))
    notes = [f"costs {value(scope, cost.amount)}{_currency(scope, cost)}" for cost in node.costs]
    notes += ["repeatable"] if node.repeat else []
    if test := node.condition and scope.resolved(node.condition):
        is_band = isinstance(test, n.Name) and test.key in scope.index.bands
        if isinstance(test, n.Name) and is_band:
            name, _, totals = branches.result(scope, test).partition(" (")
            notes.insert(0, f"{totals[:-1]} only" if totals else f"only on {name}")
        elif scope.shows_all or not (_is_only_once(node) or bookkeeping.is_presence(scope, test)):
            notes.insert(0, f"only if {condition(scope, test)}")
    body = teller.block(replace(scope, names=dict(scope.names), said=(text,), in_option=True), line.inner)
    text = sentence(text) if notes or body else text
    return [under("option", f"{text} ({sentence('; '.join(notes))})" if notes else text, body)]


def _currency(scope: Scope, cost: n.Cost) -> str:
    name = cost.currency and bookkeeping.target_name(cost.currency)
    if not cost.currency:
        return ""
    text = value(scope, cost.currency)
    text = singular(text) if scope.number(cost.amount) == 1 else text
    return f" {text.removeprefix('your ')}" if name and scope.own_field(cost.currency) else f" of {text}"


def _picks_from(node: object, key: str) -> bool:
    return isinstance(node, n.Choose) and node.source is not None and node.source.key == key


def _is_only_once(option: n.Option) -> bool:
    """Whether its condition only says that you do not have what it gives."""
    match option.condition:
        case n.Binary(left=n.Name(key=key), operator="not in"):
            return any(isinstance(node, n.Name) and node.key == key for node in n.walk(option.body))
    return False


def own_list(teller: "Teller", scope: Scope, line: Line) -> list[Item]:
    """A move's named list, unless its one use has told it."""
    if sum(_picks_from(each, line.node.name.key) for each in scope.nodes) < 2:
        return []
    title = f"{capitalised(scope.index.spelled(line.node.name.text))}:"
    return [Item("paragraph", title, tuple(teller.block(replace(scope, said=()), line.inner)))]
