"""What a bare name means, and what `a.b`, `a of b` and `a named b` read."""

import re
from collections.abc import Iterator
from dataclasses import replace

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import is_phrase, quoted
from movebook.grammar.diagnostic import NOWHERE, Diagnostic, Span
from movebook.grammar.names import NUMBER_WORDS, listed, nearest, title_key
from movebook.grammar.printer import expression_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Kind
from movebook.interpreter.model.types import (
    ANY,
    ANY_ROLL,
    ANY_SHEET,
    NUMBER,
    TEXT,
    YES_NO,
    Type,
    describe,
    list_of,
    sheet_of,
)
from movebook.interpreter.resolve import texts
from movebook.interpreter.resolve.bonuses import rolled_with
from movebook.interpreter.resolve.fitting import common, fit, mismatch
from movebook.interpreter.resolve.scope import EXPRESSIONS, Binding, Scope, Typed, checks

_BUILT_IN_FIELDS = ("name", "owner", "lasting")
_OUT_OF_PLACE = {
    "it": "`it` stands for each item after `where`, as in `3d6 where it is 6`.",
    "total": "`total` is the latest roll's, and no roll has been made here.",
    "outcome": "`outcome` is the latest roll's, and no roll has been made here.",
    "dice": "`dice` are the latest roll's, and no roll has been made here.",
    "excess": "`excess` is what did not fit in a field, inside a `whenever` rule.",
    "using": 'To test an optional rule, write `used("Title")` or `not used("Title")`.',
    "true": "Write `yes`.",
    "false": "Write `no`.",
    "roll": "For the number rolled, write `total`. To keep a roll under a name: `let first = roll basic(1)`.",
}
_FOR_THE_ACTOR = ("i", "me", "my", "self", "your", "player", "pc")
_FOR_THE_TOTAL = ("result", "score")
_COUNTING_PICKS = (
    "`picked(label)` is how often one option was picked, and `count(picked)` is how many the latest list took. "
    "For a named list, write `picked(NAME)`."
)
_IF_NOTHING_IS_NEAR = "For text, put it in quotes."


def find_binding(scope: Scope, key: str) -> tuple[Binding, c.Home] | None:
    if key in scope.locals:
        return scope.locals[key], "own"
    if scope.host and key in scope.host.locals and key != "total":
        return scope.host.locals[key], "host"
    if scope.move and key in scope.move.declared:
        return scope.move.declared[key], "move"
    return None


def _meanings(scope: Scope, key: str) -> list[tuple[str, Span]]:
    """Each thing in view by this name, as a description and the place that declares it."""
    found = []
    if binding := find_binding(scope, key):
        found.append(("a `let`, `ask` or parameter", binding[0].span))
    # In a rule that runs after a sheet's `let`, the name is the value so far.
    is_so_far = binding and binding[1] == "host" and scope.host and scope.host.unit.sort == "derived"
    if not is_so_far and (span := _field_span(scope, scope.resolver.program.kinds[scope.kind], key)):
        found.append(("a field of the acting sheet", span))
    value = scope.resolver.book.definitions["value"].get(key)
    # Inside its own block, a value's name is free.
    if value and not (scope.unit.sort == "value" and scope.unit.key == key):
        found.append(("a top-level value", value.name.span))
    if scope.roll and key in scope.roll.bands and (scope.roll.certain or not found):
        found.append(("a band", scope.roll.bands[key].span))
    return found


def _meanings_at(scope: Scope, name: n.Name) -> list[tuple[str, Span]]:
    """The meanings that count where a name is written.

    An author cannot rename what is inside a shipped game, and a later release may add to it. So the author's names
    hide its top-level questions, and its own lines do not see the author's fields and values.
    """
    found = _meanings(scope, name.key)
    if len(found) > 1:
        # A field that Movebook adds, such as `playbook`, gives way to anything of the author's.
        found = [each for each in found if each[1] != NOWHERE]
    if len(found) < 2:
        return found
    is_shipped = scope.is_shipped
    if all(is_shipped(span) for _, span in found):
        return found
    if is_shipped(name.span):
        # An author's `let` or `ask` in a shipped move counts only where it stands in for the game's own.
        bound = find_binding(scope, name.key)
        replacing = [each for each in found if bound and bound[0].span == each[1]]
        return [each for each in found if is_shipped(each[1])] or replacing or found
    question = scope.resolver.book.find(n.Ask, name.key)
    return [each for each in found if not (question and each[1] == question.name.span and is_shipped(each[1]))]


def is_in_view(scope: Scope, name: n.Name) -> bool:
    return name.key in ("you", "total", "outcome") or bool(_meanings(scope, name.key))


@checks(EXPRESSIONS, n.Name)
def _name(scope: Scope, name: n.Name, expected: Type | None) -> Typed:
    span, _, key = name
    if key == "you":
        return _you(scope, span)
    if expected and expected.form == "words" and (word := expected.word(key)):
        return Typed(c.Const(span, word.text), expected)
    meanings = _meanings_at(scope, name)
    if not meanings:
        return _undeclared(scope, name, expected)
    if len(meanings) > 1:
        message = f"`{name.text}` could be {listed(what for what, _ in meanings)}."
        related = tuple(Diagnostic("ambiguous-name", f"Here it is {what}.", place) for what, place in meanings)
        help = "Rename one of them." + (f" For the field, write `you.{name.text}`." if "field" in message else "")
        return scope.report("ambiguous-name", message, span, help, *related)
    what, declaration = meanings[0]
    scope.refer(span, declaration)
    if what == "a band":
        return Typed(c.InBand(span, c.LatestRoll(span), key), YES_NO)
    if what == "a top-level value":
        return _shared(scope, name, None)
    if found := find_binding(scope, key):
        binding, home = found
        early = binding.ask if home == "move" and scope.timing == "before" else None
        return Typed(c.Local(span, binding.slot, binding.name, home, early), binding.type)
    return _field_of(scope, _you(scope, span), name, span)


def _you(scope: Scope, span: Span) -> Typed:
    scope.does("you")
    return Typed(c.You(span), sheet_of(scope.kind))


def _shared(scope: Scope, name: n.Name, owner: Typed | None) -> Typed:
    unit = scope.resolver.value(name, owner.type.name or scope.kind if owner else scope.kind)
    scope.unit.links.add(unit.id)
    scope.does("shared")
    if owner is None:
        scope.resolver.report_if_open(unit, name.span)
        owner = _you(scope, name.span) if "you" in unit.effects else None
    return Typed(c.Shared(name.span, unit.id, owner and owner.code), unit.result)


def _undeclared(scope: Scope, name: n.Name, expected: Type | None) -> Typed:
    span, text, key = name
    book = scope.resolver.book
    if scope.loose and key in scope.loose and not (expected and expected.form == "words"):
        return Typed(c.Const(span, scope.loose[key]), TEXT)
    if words := scope.resolver.index.words_with(key):
        if expected and expected.form == "words":
            return Typed(mismatch(scope, name, words, describe(expected)), ANY)
        return Typed(c.Const(span, next(word.text for word in words.words if word.key == key)), words)
    if key in book.roles:
        scope.refer(span, book.roles[key].span)
        return Typed(c.Const(span, book.roles[key].text), TEXT)
    if key == "total" and scope.roll:
        return Typed(c.Total(span, c.LatestRoll(span)), NUMBER)
    if key == "outcome" and scope.roll:
        return Typed(c.LatestRoll(span), ANY_ROLL)
    if key == "dice" and scope.roll:
        return _dice_of(scope, c.LatestRoll(span), span)
    if key in _BUILT_IN_FIELDS:
        return _field_of(scope, _you(scope, span), name, span)
    if key in NUMBER_WORDS:
        return Typed(c.Const(span, NUMBER_WORDS.index(key)), NUMBER)
    if group := texts.group_called(scope, scope.kind, key):
        return texts.titles_held(scope, _you(scope, span).code, group, span)
    if help := _likely_meaning(scope, name):
        return scope.unknown("", name, (), help)
    if key in _OUT_OF_PLACE:
        return scope.report("unknown-name", f"`{text}` means nothing here.", span, _OUT_OF_PLACE[key])
    if key in scope.declared:
        return scope.unknown("", name, (), "It was declared inside a loop, and ends with each pass.")
    if key in scope.resolver.every_band:
        return scope.unknown("", name, (), "It is a band, but no roll with that band has been made at this point.")
    if help := on_another_sheet(scope, name):
        return scope.unknown("", name, (), help)
    words_wanted = [word.text for word in expected.words] if expected else []
    if key in scope.resolver.index.labels and not words_wanted:
        help = f"It is an option's label. To test it, write `picked({text})`."
        if (near := nearest(text, _names_in_view(scope, span.file))) and expected != YES_NO:
            help = f"Did you mean `{near}`? `{text}` is an option's label, which is tested with `picked({text})`."
        return scope.unknown("", name, (), help)
    if key in ("more", "higher", "less", "lower", "fewer") and expected == YES_NO:
        return scope.unknown("", name, (), "For `is 3 or more`, write `>= 3`. For `is 3 or less`, write `<= 3`.")
    if (key == "picked" or key in scope.lists or book.find(n.PickList, key)) and key not in book.unread:
        return scope.report("unknown-name", f"`{text}` is not a value by itself.", span, _COUNTING_PICKS)
    if key in _FOR_THE_TOTAL and scope.roll:
        return scope.unknown("", name, (), "For the number rolled, write `total`.")
    help = f"{_IF_NOTHING_IS_NEAR} To have it asked for, add a line `ask {text}: number` above."
    if key in ("secret", "secretly"):
        help += " To hide dice, throw them into a field that `only gm sees`, as in `set fate to 2d6`."
    return scope.unknown("", name, words_wanted or _names_in_view(scope, span.file), "" if words_wanted else help)


def _likely_meaning(scope: Scope, name: n.Name) -> str:
    """Advice for an unknown name that is nearly one of the language's own forms, or else nothing."""
    key, table = name.key, scope.resolver.book.find(d.Move, title_key(name.text))
    if is_phrase(scope.unit.key) and key in scope.unit.key.split()[2:]:
        wording = re.sub(rf"\b{re.escape(name.text)}\b", f"({name.text})", scope.unit.name, count=1, flags=re.I)
        return f"If a value goes there, put it in brackets in the heading: `to {wording}:`."
    if table and table.is_table:
        return f"To roll on that table, write `roll on {quoted(table.name.text)}`."
    if re.fullmatch(r"d(f|\d+[kd][hl]?\d*)", key):
        return f"Put how many dice in front, as in `{4 if key == 'df' else 2}{name.text}`."
    if name.text in ("L", "H"):
        return f"To drop the {'lowest' if key == 'l' else 'highest'} die, write `4d6d{key}1`."
    if key in ("doubles", "matching", "highest", "lowest"):
        return f"Say of which dice, as in `{key}(thrown)`, or `{key}(dice)` for the latest roll's."
    if key == "rolled":
        return "For the number rolled, write `total`. To test a stat, write `rolled with NAME`."
    return ""


def _dice_of(scope: Scope, roll: c.Expression, span: Span) -> Typed:
    scope.does("reads dice")
    scope.resolver.program.reads_dice = True
    return Typed(c.DiceOf(span, roll), list_of(NUMBER))


def on_another_sheet(scope: Scope, name: n.Name) -> str:
    """How to reach a field that the name may mean, written as `FIELD` or `KIND_FIELD`. Empty if there is none."""
    for kind in scope.resolver.program.kinds.values():
        for key in (name.key, name.key.removeprefix("the_").removeprefix(f"{kind.key}_")):
            if kind.key != scope.kind and _field_span(scope, kind, key):
                return f"It is a field of another kind of sheet. Try `the {kind.name}.{name.text[-len(key) :]}`."
    return ""


def advise_if_unknown(scope: Scope, node: n.Expression, help: str) -> None:
    """Where the use of a name shows what it was meant to be, this replaces the general advice just given."""
    found = scope.resolver.diagnostics
    if found and found[-1].span == node.span and found[-1].help.startswith(_IF_NOTHING_IS_NEAR):
        found[-1] = found[-1]._replace(help=help)


def _names_in_view(scope: Scope, file: str) -> Iterator[str]:
    for other in filter(None, (scope, scope.host, scope.move)):
        yield from (binding.name for binding in other.locals.values() if not binding.name.startswith("#"))
    yield from field_names(scope, scope.kind)
    yield from (name for name in texts.names_for(scope, scope.kind) if name != "text")
    yield from scope.resolver.book.names("value", file)
    yield from ("dice", *(band.name for band in scope.roll.bands.values())) if scope.roll else ()
    yield from (role.text for role in scope.resolver.book.roles.values())
    yield from (scope.loose or {}).values()


def _field_span(scope: Scope, kind: Kind, key: str) -> Span | None:
    if key in kind.fields:
        return kind.fields[key].span
    derived = scope.resolver.derived_lines.get((kind.key, key))
    return derived.name.span if derived else None


def _kinds(scope: Scope, kind: str) -> list[Kind]:
    kinds = scope.resolver.program.kinds
    return [kinds[kind]] if kind in kinds else [each for each in kinds.values() if not each.for_each]


def _has_field(scope: Scope, kind: str, key: str) -> bool:
    return any(_field_span(scope, each, key) for each in _kinds(scope, kind))


def field_names(scope: Scope, kind: str) -> Iterator[str]:
    keys = {each.key for each in _kinds(scope, kind)}
    yield from (field.name for each in _kinds(scope, kind) for field in each.fields.values())
    yield from (line.name.text for (owner, _), line in scope.resolver.derived_lines.items() if owner in keys)


def _field_type(scope: Scope, kind: str, name: n.Name) -> Type | None:
    """With no kind known, whatever the kinds that have the field agree on."""
    if (known := scope.resolver.program.kinds.get(kind)) and (field := known.fields.get(name.key)):
        scope.refer(name.span, field.span)
        return field.shape.type
    types = []
    for each in _kinds(scope, kind):
        if span := _field_span(scope, each, name.key):
            scope.refer(name.span, span)
            if name.key in each.fields:
                types.append(each.fields[name.key].shape.type)
            else:
                unit = scope.resolver.derived(each.key, name)
                scope.unit.links.add(unit.id)
                scope.does(*unit.effects - {"you"})
                types.append(unit.result)
    if types:
        return types[0] if len(set(types)) == 1 else ANY
    if name.key == "owner":
        owners = {k.key for k in _kinds(scope, "") for field in k.fields.values() if field.entry_kind == kind}
        return sheet_of(owners.pop()) if len(owners) == 1 else ANY_SHEET
    return {"name": TEXT, "lasting": list_of(TEXT)}.get(name.key)


def _field_of(scope: Scope, owner: Typed, name: n.Name, span: Span) -> Typed:
    type = _field_type(scope, owner.type.name, name)
    if type is not None:
        derived = scope.resolver.program.kinds[scope.kind].derived
        if isinstance(owner.code, c.You) and name.key in derived:
            scope.resolver.report_if_open(scope.resolver.program.units[derived[name.key]], span)
        return Typed(c.Field(span, owner.code, name.key), type)
    if value := scope.resolver.book.definitions["value"].get(name.key):
        scope.refer(name.span, value.name.span)
        return _shared(scope, name, owner)
    if group := texts.group_called(scope, owner.type.name, name.key):
        return texts.titles_held(scope, owner.code, group, span)
    if name.key == "text" and (text := texts.text_of_copy(scope, owner, span)):
        return text
    known = [*field_names(scope, owner.type.name), *texts.names_for(scope, owner.type.name)]
    return scope.unknown(f"field of {describe(owner.type)}", name, known)


def owner_of_fields(scope: Scope, node: n.Expression) -> Typed:
    owner = scope.expression(node)
    if isinstance(node, n.Name) and owner.type.form == "any":
        kind = scope.resolver.program.kinds[scope.kind].name
        help = f"To have a sheet named, add a line `ask {node.text}: {kind}` above."
        if node.key in (*_FOR_THE_ACTOR, scope.kind):
            help = "The acting sheet is `you`, and its fields need no name in front."
        elif node.key in scope.resolver.program.kinds:
            help = f"Write `the {node.text}`, or have one named with `ask {node.text}: {node.text}`."
        advise_if_unknown(scope, node, help)
    if owner.type.form == "text" and isinstance(owner.code, c.Const):
        return Typed(c.SheetNamed(node.span, owner.code, ""), ANY_SHEET)
    return owner


def _part(scope: Scope, node: n.Expression, owner: Typed, name: n.Name, span: Span) -> Typed:
    form = owner.type.form
    if name.key == "text" and (text := texts.text_of_abilities(scope, node, owner, span)):
        return text
    if form in ("roll", "any") and name.key in ("total", "outcome"):
        return Typed(c.Total(span, owner.code), NUMBER) if name.key == "total" else Typed(owner.code, ANY_ROLL)
    if name.key == "dice" and (form == "roll" or (form == "any" and not _has_field(scope, "", "dice"))):
        return _dice_of(scope, owner.code, span)
    if form == "any" and isinstance(owner.code, c.Const):
        return owner
    if form in ("sheet", "any"):
        return _field_of(scope, Typed(owner.code, owner.type if form == "sheet" else ANY_SHEET), name, span)
    item = owner.type.element
    if form == "list" and item.form in ("sheet", "any"):
        if type := _field_type(scope, item.name, name):
            return Typed(c.Gather(span, owner.code, name.key), type if type.form == "list" else list_of(type))
        if scope.loose is not None:
            return Typed(c.Operation(span, "named", (owner.code, c.Const(name.span, name.text))), item)
        known = () if is_in_view(scope, name) else field_names(scope, item.name)
        return scope.unknown(f"field of {describe(item)}", name, known, _how_to_reach_entry(scope, node, item, name))
    return Typed(mismatch(scope, node, owner.type, "a sheet", f"Only a sheet has fields such as `{name.text}`."), ANY)


def _how_to_reach_entry(scope: Scope, entries: n.Expression, item: Type, name: n.Name) -> str:
    """For `bonds.ally`, where `ally` may be an entry's own name, or a value that holds the name."""
    fields = list(field_names(scope, item.name))

    def entry(called: str) -> str:
        found = f"{expression_text(entries)} named {called}"
        return f"`({found}).{fields[0]}`" if len(fields) == 1 else f"`({found})`"

    if is_in_view(scope, name):
        is_sheet = scope.expression(name).type.form == "sheet"
        return f"For the entry that `{name.text}` names, write {entry(f'{name.text}.name' if is_sheet else name.text)}."
    kind = scope.resolver.program.kinds[scope.kind].name
    return (
        f"If `{name.text}` stands for someone, add a line `ask {name.text}: {kind}` above, and write "
        f"{entry(f'{name.text}.name')}. If it is the entry's own name, write {entry(quoted(name.text))}."
    )


@checks(EXPRESSIONS, n.Member)
def _member(scope: Scope, node: n.Member, expected: Type | None) -> Typed:
    return _part(scope, node.owner, owner_of_fields(scope, node.owner), node.name, node.span)


@checks(EXPRESSIONS, n.Of)
def _of(scope: Scope, node: n.Of, expected: Type | None) -> Typed:
    owner = owner_of_fields(scope, node.owner)
    part = node.part
    if not isinstance(part, n.Name):
        return _field_named_by(scope, node, scope.expression(part), owner)
    is_field = owner.type.form == "sheet" and _has_field(scope, owner.type.name, part.key)
    binding = find_binding(scope, part.key)
    if binding or (not is_field and len(_meanings_at(scope, part)) == 1):
        word = Typed(c.Const(part.span, None), binding[0].type) if binding else scope.expression(part)
        words = word.type.words if word.type.form == "words" else ()
        names_fields = any(_has_field(scope, owner.type.name, each.key) for each in words)
        if names_fields or (binding and not is_field and word.type.form in ("words", "any")):
            return _field_named_by(scope, node, scope.expression(part), owner)
    return _part(scope, node.owner, owner, part, node.span)


def _field_named_by(scope: Scope, node: n.Of, word: Typed, owner: Typed) -> Typed:
    if owner.type.form not in ("sheet", "any"):
        return Typed(mismatch(scope, node.owner, owner.type, "a sheet"), ANY)
    if word.type.form not in ("words", "any"):
        return Typed(mismatch(scope, node.part, word.type, "a word that names a field"), ANY)
    shared: Type | None = ANY
    for each in word.type.words:
        name = n.Name(node.span, each.text, each.key)
        type = _field_type(scope, owner.type.name, name)
        if type is None:
            return scope.unknown(f"field of {describe(owner.type)}", name, field_names(scope, owner.type.name))
        shared = shared and common(shared, type)
        scope.resolver.read_by_word.add(each.key)
    scope.resolver.references.pop(node.span, None)
    if shared is None:
        return scope.report("type-mismatch", "The fields that this can name hold different kinds of value.", node.span)
    return Typed(c.Field(node.span, owner.code, word.code), shared)


@checks(EXPRESSIONS, n.WithSheet)
def _with_sheet(scope: Scope, node: n.WithSheet, expected: Type | None) -> Typed:
    if isinstance(node.part, n.Name) and node.part.key == "rolled" and not _is_tie(scope, "rolled"):
        other = node.other
        is_value = isinstance(other, n.Name) and _meanings(scope, other.key)
        return rolled_with(scope, node, bool(is_value) and _peek_type(scope, other).single.form in ("words", "text"))
    if isinstance(node.part, n.Name) and node.part.key == "roll" and not is_in_view(scope, node.part):
        help = f"Write `rolled with {expression_text(node.other)}`."
        return scope.report("unknown-name", "`roll` means nothing here.", node.part.span, help)
    code, type = scope.expression(node.part)
    kind = scope.resolver.program.kinds.get(type.element.name) if type.form == "list" else None
    if not (kind and kind.for_each and isinstance(code, c.Field) and isinstance(code.key, str)):
        help = "Declare one as in `trust: number for each character`, and write `trust with ally`."
        if type.element.form == "sheet":
            help = f"To set a field of the entry, give it a value: `with {expression_text(node.other)} = 1`."
        elif type.form == "dice" or expression_text(node.other).lower() in ("advantage", "disadvantage"):
            help = "Throw one more die, and keep the best or the worst: `2d20kh1`, or `3d6kl2`."
        elif type.form == "sheet":
            help = "For another sheet's number, write `ally.trust with you`."
        wanted = "a number for each sheet"
        return Typed(code if type.form == "any" else mismatch(scope, node.part, type, wanted, help), ANY)
    tie = c.Tie(node.span, code.owner, code.key, fit(scope, node.other, sheet_of(kind.for_each)))
    return Typed(c.Field(node.span, tie, code.key), NUMBER)


def _is_tie(scope: Scope, key: str) -> bool:
    return any(kind.for_each and key in kind.fields for kind in scope.resolver.program.kinds.values())


def _peek_type(scope: Scope, node: n.Expression) -> Type:
    """The type of a name, without making the unit a reader of it."""
    aside = replace(scope, unit=scope.resolver.bare_scope().unit, effects=[])
    return aside.expression(node).type


@checks(EXPRESSIONS, n.Named)
def _named(scope: Scope, node: n.Named, expected: Type | None) -> Typed:
    items = scope.expression(node.items)
    name = fit(scope, node.name, TEXT)
    if items.type.form not in ("list", "any") or items.type.element.form not in ("sheet", "any"):
        return Typed(mismatch(scope, node.items, items.type, "a list of sheets"), ANY)
    return Typed(c.Operation(node.span, "named", (items.code, name)), items.type.element)
