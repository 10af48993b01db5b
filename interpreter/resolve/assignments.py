"""Checks statements that change a name, a field or a list."""

from typing import Literal, NamedTuple

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.names import title_key
from movebook.grammar.printer import expression_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model import ready_mades
from movebook.interpreter.model.program import Field, Kind
from movebook.interpreter.model.types import ANY_SHEET, NUMBER, TEXT, Type, list_of, sheet_of, widened
from movebook.interpreter.resolve.bonuses import bonus, is_the_roll
from movebook.interpreter.resolve.fitting import fit, fitted, mismatch
from movebook.interpreter.resolve.names import advise_if_unknown, field_names, is_in_view
from movebook.interpreter.resolve.scope import STATEMENTS, Scope, checks, failed
from movebook.interpreter.resolve.statements import lasting_rule

_ARITHMETIC: dict[type, Literal["add", "subtract", "pay"]] = {n.Add: "add", n.Subtract: "subtract", n.Pay: "pay"}


class Place(NamedTuple):
    """Something that can be changed. `field` is its declaration, where that is known."""

    code: c.Target
    type: Type
    field: Field | None = None

    @property
    def entry_kind(self) -> str | None:
        return self.field and self.field.entry_kind


def place(scope: Scope, node: n.Expression) -> Place | None:
    if isinstance(node, n.Name) and node.key == "roll" and not is_in_view(scope, node):
        scope.report("unknown-name", "`roll` means nothing here.", node.span, "Write `add 1 to the roll`.")
        return None
    found = len(scope.resolver.diagnostics)
    code, type = scope.expression(node)
    if isinstance(code, c.Const) and (type.form == "any" or len(scope.resolver.diagnostics) > found):
        if isinstance(node, n.Name):
            advise_if_unknown(scope, node, _how_to_declare(scope, node))
        return None
    help = "Only a field, a `let`, an `ask` or a parameter can."
    if isinstance(node, n.Literal) and isinstance(node.value, str):
        help = "A field's name has no quotes."
    elif isinstance(node, n.Literal):
        help = "The two may be the wrong way round: it is `add 1 to NAME`, and `set NAME to 1`."
    if isinstance(code, c.Field) and isinstance(code.owner, c.Tie):
        scope.does("changes")
        scope.unit.writes.add(code.owner.key)
        return Place(code, type)
    if isinstance(code, c.Field):
        scope.does("changes")
        keys = [code.key] if isinstance(code.key, str) else sorted(scope.resolver.read_by_word)
        scope.unit.writes.update(keys)
        kinds = scope.resolver.program.kinds.values()
        if not isinstance(code.key, str):
            return Place(code, type)
        name = node.name if isinstance(node, n.Member) else node.part if isinstance(node, n.Of) else node
        declared = scope.resolver.references.get(name.span)
        for kind in kinds:
            if (field := kind.fields.get(code.key)) and field.span == declared:
                return Place(code, type, field)
        # The fields that Movebook adds are declared nowhere.
        for kind in (kind for kind in kinds if code.key in (kind.playbook_field, kind.like_field)):
            if kind.fields[code.key].shape.type == type:
                scope.resolver.copiers += [(scope.unit, kind.key, None)] * (code.key == kind.like_field)
                return Place(code, type, kind.fields[code.key])
        help = "It is worked out each time it is read. Change what it is worked out from."
        if any(code.key == kind.abilities_field for kind in kinds):
            help = 'Write `gain ability "Title"`, or `lose ability "Title"`.'
    elif isinstance(code, c.Total) or (
        scope.unit.sort == "roll" and isinstance(code, c.Local) and code.slot == "total"
    ):
        if scope.timing == "after" and scope.host and scope.host.unit.sort == "roll" and isinstance(node, n.Name):
            return Place(code, type)
        help = "Add to the roll itself, or change the total in a rule that runs `after roll`."
    elif isinstance(code, c.Local | c.Shared | c.LatestRoll) and type.form not in ("secret", "offer"):
        is_standing_number = scope.host and scope.host.unit.sort == "derived"
        if not (isinstance(code, c.Local) and (code.home == "own" or (code.home == "host" and is_standing_number))):
            scope.does("changes")
        return Place(code, type)
    scope.report("type-mismatch", f"`{expression_text(node)}` cannot be changed here.", node.span, help)
    return None


def _how_to_declare(scope: Scope, name: n.Name) -> str:
    kind = scope.resolver.program.kinds[scope.kind].name
    heading = f"{'amend ' * scope.resolver.book.files[name.span.file].builds_on}sheet {kind}:"
    field = f"To keep it from move to move, put `{name.text}: number` under `{heading}`."
    return f"{field} For this move alone, add `let {name.text} = 0` above."


def _learn(scope: Scope, target: n.Expression, type: Type) -> None:
    """A name that began as `none` or `[]` takes its type from the first value that it is given."""
    if isinstance(target, n.Name) and target.key in scope.locals:
        scope.bind(target.key, scope.locals[target.key]._replace(type=type))


@checks(STATEMENTS, n.Set)
def _set(scope: Scope, node: n.Set) -> c.Statement | None:
    target = place(scope, node.target)
    if target is None:
        scope.expression(node.value)
        return None
    if isinstance(target.code, c.LatestRoll):
        return _set_outcome(scope, node, target.code)
    if target.entry_kind:
        help = "Use `add`, `remove` or `clear` for its entries."
        scope.report("type-mismatch", f"`{expression_text(node.target)}` cannot be set as a whole.", node.span, help)
    value = scope.expression(node.value, target.type)
    if target.type.form == "any" or target.type == list_of(Type("any")):
        _learn(scope, node.target, widened(value.type))
    is_number = isinstance(target.code, c.Total) or isinstance(node.target, n.WithSheet)
    optional = target.field.shape.optional if target.field else not is_number
    return c.Change(node.span, "set", target.code, fitted(scope, node.value, value, target.type, optional), target.type)


def _set_outcome(scope: Scope, node: n.Set, target: c.LatestRoll) -> c.Change | None:
    bands = {key: band for key, band in scope.roll.bands.items() if not band.flag} if scope.roll else {}
    name = node.value
    if not isinstance(name, n.Name):
        scope.report("type-mismatch", "The outcome can only be set to a band, by its name.", name.span)
    elif scope.has_band(name, bands):
        return c.Change(node.span, "set", target, c.Const(name.span, name.key), Type("roll"))
    return None


@checks(STATEMENTS, n.Add)
def _add(scope: Scope, node: n.Add) -> c.Statement | None:
    if is_the_roll(scope, node.target) and not (node.new or node.bindings or node.name):
        return bonus(scope, node.span, fit(scope, node.value, NUMBER))
    target = place(scope, node.target)
    if target and target.entry_kind:
        return _add_entry(scope, node, target)
    if node.name:
        scope.declare(node.name, ANY_SHEET)
    if target is None:
        scope.expression(node.value)
        return None
    if (node.new or node.bindings or node.name) and target.type.form != "any":
        mismatch(scope, node.target, target.type, "a `many` of sheets", "`new`, `with` and `as` are for entries.")
    if target.type.form != "list":
        return _arithmetic(scope, node, target)
    value = scope.expression(node.value, target.type.element)
    if target.type.element.form == "any":
        target = target._replace(type=list_of(NUMBER if value.type.form == "dice" else widened(value.type)))
        _learn(scope, node.target, target.type)
    item = fitted(scope, node.value, value, target.type.element)
    return c.Change(node.span, "append", target.code, item, target.type)


def _add_entry(scope: Scope, node: n.Add, target: Place) -> c.AddEntry:
    kind = scope.resolver.program.kinds[target.entry_kind or ""]
    value = scope.expression(node.value)
    if kind.for_each and value.type.form in ("number", "dice"):
        help = f"Say whose: `add {expression_text(node.value)} to {expression_text(node.target)} with SOMEONE`."
        scope.report("type-mismatch", f"`{kind.name}` is a number for each {kind.for_each}.", node.target.span, help)
        value = failed(node.span)
    code = fitted(scope, node.value, value, sheet_of(kind.key) if value.type.form == "sheet" else TEXT)
    bindings = _given_fields(scope, kind, node.bindings, code)
    slot = node.name and scope.declare(node.name, sheet_of(kind.key)).slot
    assert isinstance(target.code, c.Field)
    return c.AddEntry(node.span, target.code, code, node.new, bindings, slot)


@checks(STATEMENTS, n.AddSheet)
def _add_sheet(scope: Scope, node: n.AddSheet) -> c.Block | None:
    """It is short for naming a new sheet, and then setting its fields."""
    scope.does("changes")
    span, resolver = node.span, scope.resolver
    name, kind = fit(scope, node.value, TEXT), resolver.program.kinds.get(node.kind.key)
    if not (resolver.is_kind(node.kind) and kind):
        if node.name:
            scope.declare(node.name, ANY_SHEET)
        return None
    if kind.key in resolver.program.entry_kinds and kind.key != resolver.program.first_kind:
        fields = (field for each in resolver.program.kinds.values() for field in each.fields.values())
        home = next(field.name for field in fields if field.entry_kind == kind.key)
        help = f"Write `add new {expression_text(node.value)} to {home}`."
        scope.report("type-mismatch", f"A {kind.name} belongs in another sheet's list.", node.kind.span, help)
    bindings = _given_fields(scope, kind, node.bindings, name)
    made = c.Local(span, scope.declare(node.name, sheet_of(kind.key)).slot if node.name else f"#made {span}", "it")
    # What it is like comes first, so that the other values stand.
    bindings = tuple(sorted(bindings, key=lambda pair: pair[0] != kind.like_field))
    return (
        c.Let(span, made.slot, node.name.text if node.name else made.slot, c.SheetNamed(span, name, kind.key, True)),
        *(c.Change(span, "set", c.Field(span, made, key), code, kind.fields[key].shape.type) for key, code in bindings),
    )


def _given_fields(
    scope: Scope, kind: Kind, given: tuple[n.Binding, ...], name: c.Expression
) -> tuple[tuple[str, c.Expression], ...]:
    """The values after `with`, for a new sheet or entry. Its `name` may make it a copy of a ready-made."""
    bindings = []
    for binding in given:
        if field := kind.fields.get(binding.name.key):
            scope.refer(binding.name.span, field.span)
            if field.entry_kind:
                scope.report("type-mismatch", "Add its entries on lines of their own.", binding.span)
            bindings.append((field.key, fit(scope, binding.value, field.shape.type, field.shape.optional)))
            scope.unit.writes.add(field.key)
        else:
            scope.unknown(f"field of a {kind.name}", binding.name, field_names(scope, kind.key))
    is_named = isinstance(name, c.Const) and isinstance(name.value, str) and kind.like_field not in dict(bindings)
    title = str(getattr(name, "value", "")) if is_named else None
    scope.resolver.copiers.append((scope.unit, kind.key, title))
    ready = ready_mades.named(kind, title) if title else None
    if ready and (line := scope.resolver.book.find(d.ReadyMade, ready.key)):
        scope.refer(name.span, line.name.span)
    return tuple(bindings)


def _arithmetic(scope: Scope, node: n.Add | n.Subtract | n.Pay, target: Place) -> c.Change:
    amount = fit(scope, node.amount if isinstance(node, n.Pay) else node.value, NUMBER)
    if target.type.form not in ("number", "dice", "any") or target.type.words:
        helps = {"words": "Use `raise` or `lower` to move along words.", "list": "Use `remove` to take something out."}
        helps["sheet"] = f"Name one of its fields, as in `{expression_text(node.target)}.FIELD`."
        mismatch(scope, node.target, target.type, "a number", helps.get(target.type.form, "Use `set` to change it."))
    return c.Change(node.span, _ARITHMETIC[type(node)], target.code, amount, target.type)


@checks(STATEMENTS, n.Subtract, n.Pay)
def _subtract(scope: Scope, node: n.Subtract | n.Pay) -> c.Statement | None:
    if isinstance(node, n.Subtract) and is_the_roll(scope, node.target):
        return bonus(scope, node.span, fit(scope, n.Unary(node.value.span, "-", node.value), NUMBER))
    target = place(scope, node.target)
    return target and _arithmetic(scope, node, target)


@checks(STATEMENTS, n.Remove)
def _remove(scope: Scope, node: n.Remove) -> c.Statement | None:
    scope.does("changes")
    if node.target is None:
        return c.RemoveEntry(node.span, fit(scope, node.value, ANY_SHEET), None)
    target = place(scope, node.target)
    if target is None:
        return None
    if target.entry_kind and isinstance(target.code, c.Field):
        value = scope.expression(node.value)
        wanted = TEXT if value.type.form in ("text", "words") else target.type.element
        return c.RemoveEntry(node.span, fitted(scope, node.value, value, wanted), target.code)
    if target.type.form not in ("list", "any"):
        mismatch(scope, node.target, target.type, "a list", "For a number, write `subtract`.")
        return None
    return c.Change(node.span, "drop", target.code, fit(scope, node.value, target.type.element), target.type)


@checks(STATEMENTS, n.Clear)
def _clear(scope: Scope, node: n.Clear) -> c.Statement | None:
    if isinstance(node.target, n.Literal) and isinstance(title := node.target.value, str):
        book, key = scope.resolver.book, title_key(title)
        # A house rule may remove a lasting rule that a shipped game clears. There is then nothing to clear.
        if scope.is_shipped(node.span) and not book.find(d.Rule, key) and ("rule", key) in book.changes:
            return None
        return c.Lift(node.span, *lasting_rule(scope, n.Name(node.target.span, title, key), node.sheet))
    if node.sheet:
        help = "To take one thing out of a list, write `remove`."
        if scope.expression(node.sheet).type.form == "number":
            help = f"Write `subtract {expression_text(node.target)} from {expression_text(node.sheet)}`."
        scope.report("type-mismatch", "`clear ... from` takes a lasting rule's title, in quotes.", node.span, help)
        return None
    target = place(scope, node.target)
    if target and not isinstance(target.code, c.Field):
        scope.report("type-mismatch", "Only a field can be cleared.", node.target.span, "Use `set` to change this.")
    return target and c.Change(node.span, "reset", target.code, c.Const(node.span, None), target.type)


@checks(STATEMENTS, n.Shift)
def _shift(scope: Scope, node: n.Shift) -> c.Change | None:
    target = place(scope, node.target)
    amount = fit(scope, node.amount, NUMBER) if node.amount else c.Const(node.span, 1)
    if target is None:
        return None
    if target.type.form in ("number", "any") and not target.type.words:
        return c.Change(node.span, "add" if node.direction == "raise" else "subtract", target.code, amount, target.type)
    if not target.type.words and not isinstance(target.code, c.LatestRoll):
        mismatch(scope, node.target, target.type, "a number, a `one of` or `outcome`")
    if node.direction == "lower":
        amount = c.Operation(node.span, "-", (c.Const(node.span, 0), amount))
    return c.Change(node.span, "shift", target.code, amount, target.type)
