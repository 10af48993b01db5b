"""Checks calls: procedures, phrases, built-in functions and played moves."""

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import is_phrase
from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.names import fold, title_key
from movebook.grammar.printer import commas
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.roll_rules import CHANGES_THE_OUTCOME, NEEDS_A_ROLL, READS_THE_ROLL
from movebook.interpreter.model.types import ANY, ANY_ROLL, ANY_SHEET, NUMBER, TEXT, YES_NO, Type, sheet_of, widened
from movebook.interpreter.resolve.bonuses import refuse_bonus_if_too_late
from movebook.interpreter.resolve.expressions import items_of, thrown_once, which_sheet
from movebook.interpreter.resolve.fitting import alike, converted, fit, is_numeric, mismatch
from movebook.interpreter.resolve.index import type_of
from movebook.interpreter.resolve.names import is_in_view, owner_of_fields
from movebook.interpreter.resolve.scope import (
    EXPRESSIONS,
    STATEMENTS,
    RollView,
    Scope,
    Typed,
    checks,
    either_roll,
    failed,
)

# The fewest and the most values that each takes.
BUILT_IN = {
    "count": (1, 1), "sum": (1, 1), "min": (1, 99), "max": (1, 99), "highest": (1, 2), "lowest": (1, 2),
    "first": (1, 1), "last": (1, 1), "join": (2, 99), "picked": (1, 1), "matching": (1, 1), "doubles": (1, 1),
    "used": (1, 1),
}  # fmt: skip


@checks(EXPRESSIONS, n.Call)
def _call(scope: Scope, node: n.Call, expected: Type | None) -> Typed:
    book, name = scope.resolver.book, node.name
    if book.find(d.Procedure, name.key):
        return thrown_once(scope, lambda: _procedure_value(scope, node))
    if name.key == "said" and scope.loose is not None and len(node.arguments) == 1:
        said_and_sought = (c.Local(node.span, "#said", "said"), fit(scope, node.arguments[0], TEXT))
        return Typed(c.Operation(node.span, "said", said_and_sought), YES_NO)
    if name.key == "d" and len(node.arguments) == 1 and not book.find(d.RollDefinition, "d"):
        return scope.expression(n.Throw(node.span, None, n.Bracketed(node.span, node.arguments[0])))
    if name.key not in BUILT_IN and book.find(d.RollDefinition, name.key):
        return scope.unknown(
            "procedure", name, (), f"It is a roll: write `roll {name.text}(...)` with nothing after it."
        )
    if name.key == "using":
        return scope.unknown("procedure", name, (), 'To test an optional rule, write `used("Title")`.')
    if name.key not in BUILT_IN:
        return scope.unknown("procedure", name, [*book.names("procedure", name.span.file), *BUILT_IN])
    fewest, most = BUILT_IN[name.key]
    if not fewest <= len(node.arguments) <= most:
        wanted = str(fewest) if fewest == most else f"{fewest} or {most if most < 3 else 'more'}"
        return _wrong_count(scope, name, wanted, len(node.arguments))
    if name.key == "picked":
        return _picked(scope, node)
    if name.key == "used":
        return _used(scope, node)
    counted = node.arguments[0]
    if (
        name.key == "count"
        and isinstance(counted, n.Name)
        and counted.key == "picked"
        and not is_in_view(scope, counted)
    ):
        return _pick_count(scope, node)
    if name.key == "join":
        operands, type = alike(scope, node.arguments, expected)
        if type.form not in ("list", "dice", "any"):
            return Typed(mismatch(scope, node.arguments[0], type, "a list or dice"), ANY)
        return Typed(c.Operation(node.span, "join", tuple(operands)), type)
    if name.key in ("min", "max") and len(node.arguments) > 1:
        operands, type = alike(scope, node.arguments, expected)
        if type.form != "words" and is_numeric(type):
            operands, type = [converted(Typed(code, type), NUMBER) or code for code in operands], NUMBER
        items = Typed(c.Operation(node.span, "list", tuple(operands)), Type("list", item=type))
        return _extreme(scope, node, items)
    return _of_list(scope, node, items_of(scope, node.arguments[0]))


def _used(scope: Scope, node: n.Call) -> Typed:
    book, (title,) = scope.resolver.book, node.arguments
    if not (isinstance(title, n.Literal) and isinstance(title.value, str)):
        help = 'Write its title in quotes, as in `used("Gambit")`.'
        return scope.report("type-mismatch", "`used` takes the title of an optional rule.", title.span, help)
    name = n.Name(title.span, title.value, title_key(title.value))
    # Rules in abilities may share a title, and have marks after it in their keys.
    titled = [each for each in book.all(d.Rule) if each.name.key.rstrip("#") == name.key]
    rule = max(titled, key=lambda each: each.optional, default=None)
    # A house rule may remove the rule, which is then never used.
    if not (rule and rule.optional) and ("rule", name.key) not in book.changes:
        titles = [each.name.text for each in book.all(d.Rule) if each.optional]
        help = "That rule is not optional. Test its own condition instead." if rule else ""
        return scope.unknown("optional rule", name, () if rule else titles, help)
    if rule:
        scope.refer(title.span, rule.name.span)
    return Typed(c.Operation(node.span, "used", (c.Const(title.span, name.key),)), YES_NO)


def _wrong_count(scope: Scope, name: n.Name, wanted: str, given: int, help: str = "") -> Typed:
    message = f"`{name.text}` takes {wanted} value{'' if wanted == '1' else 's'} in its brackets, but is given {given}."
    return scope.report("type-mismatch", message, name.span, help)


def takes(scope: Scope, declared: d.Procedure | d.RollDefinition, name: n.Name, given: int) -> bool:
    """Whether a call gives a value for each parameter. Reports it if not."""
    wanted = len(declared.parameters)
    if given != wanted:
        keyword = "roll " if isinstance(declared, d.RollDefinition) else ""
        signature = f"{keyword}{declared.name.text}({commas(declared.parameters)})"
        _wrong_count(scope, name, str(wanted), given, f"It is declared as `{signature}`.")
    return given == wanted


def _picked(scope: Scope, node: n.Call) -> Typed:
    label = node.arguments[0]
    if not isinstance(label, n.Name):
        help = "Write it with no quotes."
        return scope.report("type-mismatch", "`picked` takes an option's label.", label.span, help)
    resolver = scope.resolver
    lists = (scope.move.lists if scope.move else {}) | scope.lists
    named = lists.get(label.key) or resolver.book.find(n.PickList, label.key)
    if named and fold(label.text) not in resolver.index.labels:
        scope.refer(label.span, named.name.span)
        return Typed(c.PickCount(node.span, label.key), NUMBER)
    resolver.tested_labels.append((scope, label._replace(key=fold(label.text))))
    return Typed(c.Picked(node.span, fold(label.text)), NUMBER)


def _pick_count(scope: Scope, node: n.Call) -> Typed:
    if not (scope.unit.lists or scope.open_lists):
        help = "Put it below a `choose`. For a named list that was used elsewhere, write `picked(NAME)`."
        return scope.report("unknown-name", "There is no pick-list above this line to count.", node.span, help)
    scope.unit.counts_picks = True
    return Typed(c.PickCount(node.span), NUMBER)


def _of_list(scope: Scope, node: n.Call, items: Typed) -> Typed:
    name = node.name.key
    if name == "count":
        return Typed(c.Operation(node.span, name, (items.code,)), NUMBER)
    if name in ("matching", "doubles"):
        most = c.Operation(node.span, "matching", (items.code,))
        has_pair = c.Operation(node.span, ">", (most, c.Const(node.span, 1)))
        return Typed(most, NUMBER) if name == "matching" else Typed(has_pair, YES_NO)
    if name in ("first", "last"):
        return Typed(c.Operation(node.span, name, (items.code,)), items.type.element)
    if name == "sum":
        numbers = converted(items, items.type if items.type.form == "dice" else Type("list", item=NUMBER))
        if numbers is None:
            return Typed(mismatch(scope, node.arguments[0], items.type, "a list of numbers"), NUMBER)
        return Typed(c.Convert(node.span, "number", numbers, items.type), NUMBER)
    return _extreme(scope, node, items)


def _extreme(scope: Scope, node: n.Call, items: Typed) -> Typed:
    name = "highest" if node.name.key in ("max", "highest") else "lowest"
    item = items.type.element
    if item.form not in ("number", "words", "roll", "any"):
        return Typed(mismatch(scope, node.arguments[0], item, "a number, a word or a roll"), ANY)
    # Words are ordered as declared, so their order goes along with them.
    order = c.Const(node.span, tuple(word.key for word in item.words) if item.form == "words" else None)
    if len(node.arguments) == 2 and node.name.key == name:
        amount = fit(scope, node.arguments[1], NUMBER)
        return Typed(c.Operation(node.span, f"{name} few", (items.code, order, amount)), items.type)
    return Typed(c.Operation(node.span, name, (items.code, order)), widened(item))


def _procedure(scope: Scope, node: n.Call | n.Do) -> tuple[c.Call, Unit] | None:
    span, name, arguments = node
    values = [scope.expression(argument) for argument in arguments]
    help = f'To run a move, write `play "{name.text}"`.' if scope.resolver.book.find(d.Move, name.key) else ""
    procedure = scope.find(d.Procedure, name, help)
    if procedure is None or not takes(scope, procedure, name, len(values)):
        return None
    return call_to(scope, procedure, scope.kind, values, span)


def call_to(scope: Scope, procedure: d.Procedure, kind: str, values: list[Typed], span: Span) -> tuple[c.Call, Unit]:
    found = len(scope.resolver.diagnostics)
    unit = scope.resolver.instance(procedure, kind, tuple([widened(value.type) for value in values]), span)
    if is_phrase(procedure.name.key) and procedure.span.file != span.file:
        _blame_the_use(scope, procedure, found, span)
    scope.unit.links.add(unit.id)
    # Only a phrase or a rule hands on a roll that is not its own, and it needs none once it has one of its own.
    effects = set(unit.effects)
    if scope.unit.sort != "rule" and scope.roll is not scope.callers_roll:
        effects -= {NEEDS_A_ROLL, CHANGES_THE_OUTCOME}
    if scope.unit.sort != "rule" and not scope.callers_roll:
        effects -= {READS_THE_ROLL}
    scope.does(*effects)
    call = c.Call(span, unit.id, tuple([value.code for value in values]), [])
    if inner := scope.resolver.scopes.get(unit.id):
        scope.first_roll = scope.first_roll or (inner.first_roll and inner.first_roll._replace(sites=(call.readers,)))
        if NEEDS_A_ROLL in unit.effects and inner.callers_roll:
            _lend_roll(scope, inner.callers_roll, span)
        if inner.roll and inner.roll is not inner.callers_roll:
            scope.roll = inner.roll._replace(sites=(call.readers,), line=None)
    return call, unit


def _blame_the_use(scope: Scope, phrase: d.Procedure, start: int, span: Span) -> None:
    """Moves the first fault that this use brought out in another file's phrase to the line that can be mended."""
    found, kinds = scope.resolver.diagnostics, scope.resolver.program.kinds.values()
    inner = next((each for each in found[start:] if each.file == phrase.span.file), None)
    if inner is None or not inner.span:
        return
    text = scope.resolver.book.files[inner.span.file].text.split("\n")[inner.span.line - 1]
    name = fold(text[inner.span.column - 1 : inner.span.end - 1])
    other = next((kind for kind in kinds if name in kind.fields), None) if inner.code == "unknown-name" else None
    if other or inner.related:
        help = (
            f"It is for a {other.name}. Put that sheet in front, as in `the {other.name}`." if other else inner.message
        )
        message = f"The phrase `{phrase.name.text}` does not work {'for this sheet' if other else 'with these values'}."
        found[start:] = [Diagnostic(inner.code, message, span, help, related=(inner._replace(related=()),))]


def _lend_roll(scope: Scope, lent: RollView, span: Span) -> None:
    """The phrase's `on` blocks count among those that read the caller's roll."""
    if scope.roll is None and not scope.resolver.book.unread:
        help = "Put a `roll` line above it."
        scope.report("unknown-name", "This phrase reads the latest roll, and none has been made here.", span, help)
    for site in scope.roll.sites if scope.roll else ():
        site += [reader for reader in lent.sites[0] if reader.selectors and reader not in site]


def _procedure_value(scope: Scope, node: n.Call) -> Typed:
    found = _procedure(scope, node)
    if found and found[1].result.form == "none":
        help = f"End it with `return` and a value, or run it on a line of its own: `do {node.name.text}(...)`."
        return scope.report("type-mismatch", f"`{node.name.text}` gives nothing back.", node.span, help)
    return Typed(found[0], found[1].result) if found else failed(node.span)


@checks(STATEMENTS, n.Do)
def _do(scope: Scope, node: n.Do) -> c.Do | None:
    found = _procedure(scope, node)
    return found and c.Do(node.span, found[0])


@checks(STATEMENTS, n.Phrase)
def _phrase(scope: Scope, node: n.Phrase) -> c.Statement | c.Block | None:
    span, resolver = node.span, scope.resolver
    subject = node.subject and phrase_subject(scope, node.subject)
    phrase = resolver.book.find(d.Procedure, node.name.key)
    values = [_slot(scope, phrase, place, argument) for place, argument in enumerate(node.arguments)]
    if phrase is None or (subject and subject.type.single.form != "sheet"):
        return None
    scope.refer(node.name.span, phrase.name.span)
    kind = (subject.type.single.name or resolver.program.first_kind) if subject else scope.kind
    call, unit = call_to(scope, phrase, kind, values, span)
    if "gives a bonus" in unit.effects and not unit.effects & {"throws"} and not subject:
        refuse_bonus_if_too_late(scope, span)
    if subject is None or subject.type.form == "sheet":
        return c.Do(span, call._replace(actor=subject.code) if subject else call)
    # For several sheets, the slots are still worked out just once.
    each, *slots = (c.Local(span, f"#{place} {span}", "it") for place in range(len(values) + 1))
    lets = (c.Let(span, slot.slot, slot.name, value.code) for slot, value in zip(slots, values, strict=True))
    body = (c.Do(span, call._replace(arguments=tuple(slots), actor=each)),)
    return (*lets, c.ForEach(span, each.slot, subject.code, body, (each.slot,)))


def _slot(scope: Scope, phrase: d.Procedure | None, place: int, node: n.Expression) -> Typed:
    value, inner = scope.expression(node), node.inner if isinstance(node, n.Bracketed) else None
    if phrase and isinstance(inner, n.Name) and inner.key in (each.key for each in phrase.parameters):
        found = scope.resolver.diagnostics
        if found and found[-1].span == inner.span:
            found[-1] = found[-1]._replace(help=f"A value goes in place of `({inner.text})`, such as a number.")
    # A word that stands for a number cannot be added to, so it becomes that number if a rule would do so.
    if phrase and value.type.stands_for_numbers and (phrase.name.key, place) in scope.resolver.index.summed_slots:
        return Typed(converted(value, NUMBER) or value.code, NUMBER)
    return value


def phrase_subject(scope: Scope, node: n.Expression) -> Typed:
    if isinstance(node, n.Name) and node.key in ("do", "then", "also") and not is_in_view(scope, node):
        return scope.report("syntax", "A phrase stands by itself.", node.span, f"Leave out `{node.text}`.")
    subject = owner_of_fields(scope, node)
    if subject.type.form == "any" and not isinstance(subject.code, c.Const):
        return Typed(subject.code, ANY_SHEET)
    if subject.type.single.form not in ("sheet", "any"):
        help = "Only a sheet, or a list of sheets, can go in front of a phrase."
        return Typed(mismatch(scope, node, subject.type, "a sheet", help), ANY)
    return subject


@checks(EXPRESSIONS, n.Play)
def _play(scope: Scope, node: n.Play, expected: Type | None) -> Typed:
    scope.does("changes", "asks", "throws", "you")
    move = scope.find(d.Move, node.title)
    if move is None:
        return failed(node.span)
    kind = scope.resolver.kind_of(move)
    actor: c.Expression = c.You(node.span)
    if node.actor:
        actor = fit(scope, node.actor, sheet_of(kind))
    elif kind != scope.kind:
        actor = c.The(node.span, kind)
        scope.unit.asks.append(which_sheet(node.span, kind, kind))
    bindings = passed_to(scope, move, node.bindings)
    scope.unit.plays.add(move.name.key)
    scope.first_roll = scope.first_roll or scope.resolver.any_roll
    scope.kept_roll = either_roll(scope.kept_roll, scope.resolver.any_roll)
    return Typed(c.Play(node.span, move.name.key, actor, bindings), ANY_ROLL)


def passed_to(scope: Scope, move: d.Move, bindings: tuple[n.Binding, ...]) -> tuple[tuple[str, c.Expression], ...]:
    if not bindings:
        return ()
    scope.resolver.passed += [(scope, move, binding.name) for binding in bindings]
    return tuple(
        (name.key, fit(scope, value, _wanted(scope, move, name), optional=True)) for _, name, value in bindings
    )


def _wanted(scope: Scope, move: d.Move, name: n.Name) -> Type:
    """The type of what a move asks by this name, from its text, since it may not have been checked yet."""
    resolver = scope.resolver
    asks = resolver.index.asks.get(name.key, {})
    own = asks.get(move.span)
    if not own and name.key in resolver.book.definitions["value"]:
        return resolver.value(name, resolver.kind_of(move)).result
    types = {type_of(resolver.book, ask.type) for ask in own or [ask for held in asks.values() for ask in held]}
    return types.pop() if len(types) == 1 else ANY


@checks(STATEMENTS, n.Play)
def _play_statement(scope: Scope, node: n.Play) -> c.Do | None:
    code = scope.expression(node).code
    return c.Do(node.span, code) if isinstance(code, c.Play) else None
