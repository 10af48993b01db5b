"""Checks pick-lists. A named list is checked afresh wherever it is used, with the names in view there."""

from movebook.grammar import limits
from movebook.grammar import nodes as n
from movebook.interpreter.model import code as c
from movebook.interpreter.model.types import ANY, NUMBER, Type
from movebook.interpreter.resolve.allowances import allowance
from movebook.interpreter.resolve.assignments import place
from movebook.interpreter.resolve.expressions import prose
from movebook.interpreter.resolve.fitting import condition, fit, mismatch
from movebook.interpreter.resolve.names import find_binding
from movebook.interpreter.resolve.scope import STATEMENTS, Scope, checks
from movebook.interpreter.resolve.statements import decider


@checks(STATEMENTS, n.PickList)
def _list(scope: Scope, node: n.PickList) -> None:
    return None


@checks(STATEMENTS, n.Choose)
def _choose(scope: Scope, node: n.Choose) -> c.Choose | None:
    scope.does("asks", "changes")
    who = node.who and decider(scope, node.who)
    currency = _currency(scope, node.amount) if node.manner == "spend" else None
    amount = currency or (c.Const(node.span, 0) if node.manner == "spend" else _how_many(scope, node.amount))
    written, among = _source(scope, node)
    name = node.source.key if node.source else ""
    if name and not _may_open(scope, node, name):
        written = ()
    tested = len(scope.resolver.tested_labels)
    conditions = [option.condition and condition(scope, option.condition) for option in written]
    retests = len(scope.resolver.tested_labels) > tested
    _check_labels(scope, written)
    scope.open_lists.append(name)
    numbered = enumerate(zip(written, conditions, strict=True), 1)
    options = tuple([_option(scope, each, number, test, currency, node.manner) for number, (each, test) in numbered])
    scope.open_lists.pop()
    slot = None
    if node.kept_as:
        type = Type("secret" if node.manner == "secretly" else "offer", str(node.span))
        kept = options if node.manner == "secretly" else written
        slot = scope.declare(node.kept_as, type if written else ANY, options=kept).slot
    code = c.Choose(node.span, node.manner, who, node.quota, amount, options, among, slot, retests, name)
    scope.unit.lists.append(code)
    return code if options else None


def _how_many(scope: Scope, node: n.Expression) -> c.Expression:
    # A book's "choose 2 of the following" parses, as a field of the sheet `following`.
    owner = node.owner if isinstance(node, n.Of) else None
    if isinstance(owner, n.The) and owner.kind.key == "following" and "following" not in scope.resolver.program.kinds:
        help = "Leave out `of the following`."
        return scope.report("syntax", "Only the number goes between `choose` and its colon.", node.span, help).code
    return fit(scope, node, NUMBER)


def _may_open(scope: Scope, node: n.Choose, name: str) -> bool:
    resolver = scope.resolver
    if name in scope.open_lists:
        help = "To pick from it again and again, use `repeat while`, or mark its options `repeat`."
        scope.report("cycle", "This list is chosen from inside one of its own options.", node.span, help)
        return False
    if resolver.exceeds(len(scope.open_lists) + 1, limits.NESTING, "lists inside one another", node.span):
        return False
    resolver.lists_ran_away = resolver.lists_ran_away or resolver.exceeds(
        len(scope.unit.lists) + 1, limits.USES_OF_LISTS, "lists opened by one move", scope.unit.span
    )
    return not resolver.lists_ran_away


def _currency(scope: Scope, node: n.Expression) -> c.Target | None:
    target = place(scope, node)
    if target and target.type.form not in ("number", "any"):
        mismatch(scope, node, target.type, "a number to spend")
    return target and target.code


def _source(scope: Scope, node: n.Choose) -> tuple[tuple[n.Option, ...], c.Local | None]:
    name, book = node.source, scope.resolver.book
    if name is None:
        return node.options, None
    if (found := find_binding(scope, name.key)) and found[0].type.form == "offer":
        offer, home = found
        scope.refer(name.span, offer.span)
        return offer.options, c.Local(name.span, offer.slot, offer.name, home)
    lists = (scope.move.lists if scope.move else {}) | scope.lists
    if named := lists.get(name.key) or book.find(n.PickList, name.key):
        scope.refer(name.span, named.name.span)
        return named.options, None
    if not (found and found[0].type.form == "any"):
        known = [*(each.name.text for each in lists.values()), *book.names("list", name.span.file)]
        scope.unknown("list", name, known, f"To pick a value, write `ask NAME: one from {name.text}`.")
    return (), None


def _check_labels(scope: Scope, options: tuple[n.Option, ...]) -> None:
    seen: set[str] = set()
    for label in [option.label for option in options if option.label]:
        if label.key in seen:
            scope.report("duplicate", f"This list already has an option `{label.text}`.", label.span)
        seen.add(label.key)


def _option(
    scope: Scope, node: n.Option, number: int, test: c.Expression | None, currency: c.Target | None, manner: str
) -> c.Option:
    costs = []
    if currency and all(cost.currency for cost in node.costs):
        costs.append(c.Cost(currency, c.Const(node.span, 1)))
    for cost in node.costs:
        paid_in = _currency(scope, cost.currency) if cost.currency else currency
        if paid_in:
            # Other currencies go first, since their range may be tied to the list's own.
            costs.insert(0 if cost.currency else len(costs), c.Cost(paid_in, fit(scope, cost.amount, NUMBER)))
        elif not cost.currency and manner != "spend":
            help = "Name what it is paid in, as in `cost 2 supplies`, or open the list with `spend`."
            scope.report("type-mismatch", "This cost has nothing to be paid in.", cost.span, help)
    text = prose(scope, node.text)
    roll = scope.roll
    body = scope.block(node.body) if manner != "offer" else ()
    # A roll made in an option is forgotten when the option ends.
    scope.roll = roll
    asks = 0
    while asks < len(body) and type(body[asks]) in (c.Ask, c.Let):
        asks += 1
    label, key = (node.label.text, node.label.key) if node.label else (str(number), str(number))
    marks = (node.repeat, node.together, node.default)
    return c.Option(
        node.span, number, label, key, text, body, tuple(costs), *marks, test, asks, _allowance(scope, node)
    )


def _allowance(scope: Scope, node: n.Option) -> c.Allowance | None:
    if node.uses and not node.label:
        help = "Give it one, as in `- [lucky, once per scene]`. The sheet lists its uses by that."
        scope.report("syntax", "An option that can be used only so often needs a label.", node.uses.span, help)
    if not (node.uses and node.label):
        return None
    return allowance(scope, f"{scope.resolver.index.holders[node.span].name.text}: {node.label.text}", node.uses)


@checks(STATEMENTS, n.Reveal)
def _reveal(scope: Scope, node: n.Reveal) -> c.Reveal | None:
    scope.does("changes")
    code, type = scope.expression(node.name)
    found = find_binding(scope, node.name.key)
    if type.form == "secret" and found and isinstance(code, c.Local):
        if code.home == "own" or not node.applies:
            return c.Reveal(node.span, code, found[0].options, node.applies)
        scope.report("type-mismatch", "A secret can be applied only where it was chosen.", node.span)
    elif type.form != "any":
        mismatch(scope, node.name, type, "a secret choice", "Make one with `secretly chooses 1 as NAME:`.")
    return None
