"""Checks each kind of sheet: its fields, and the lines that say who sees them and how they are laid out."""

from typing import assert_never

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import SEARCH, Field, Kind, Program, Unit
from movebook.interpreter.model.reach import reach
from movebook.interpreter.model.types import NUMBER, list_of, sheet_of
from movebook.interpreter.resolve.allowances import add_uses_field
from movebook.interpreter.resolve.fitting import condition
from movebook.interpreter.resolve.index import type_of
from movebook.interpreter.resolve.names import field_names
from movebook.interpreter.resolve.playbooks import declare_playbooks
from movebook.interpreter.resolve.ready_mades import declare_ready_mades
from movebook.interpreter.resolve.scope import Resolver, Scope, duplicate
from movebook.interpreter.resolve.shapes import checked_field
from movebook.interpreter.resolve.statements import decider

STYLES = ("clock", "dots", "boxes")


def check_kinds(resolver: Resolver) -> None:
    sheets = list(resolver.book.all(d.Sheet))
    kinds = resolver.program.kinds
    kinds.update({sheet.name.key: Kind(sheet.name.text, sheet.name.key) for sheet in sheets})
    if not kinds:
        kinds["character"] = Kind("character", "character")
    # Ranges and worked-out fields may name any field, so every field's type comes first.
    lines = {sheet.name.key: _field_lines(resolver, sheet) for sheet in sheets}
    for key, fields in lines.items():
        for position, line in enumerate(fields):
            shape = c.Shape(type_of(resolver.book, line.type))
            kinds[key].fields[line.name.key] = Field(*line.name, position, shape, None, "")
    for key, fields in lines.items():
        checked = [_field(resolver.bare_scope(key), line, position) for position, line in enumerate(fields)]
        kinds[key].fields = {field.key: field for field in checked}
        ends = {field.key: (field.shape.low, field.shape.high) for field in checked}
        kinds[key].tied = tuple(k for k in ends if any(end and type(end) is not c.Const for end in ends[k]))
    if resolver.book.has_playbooks:
        declare_playbooks(resolver)
    for holder in resolver.index.holders.values():
        if isinstance(holder, d.Move):
            add_uses_field(resolver, resolver.kind_of(holder))
        elif isinstance(holder, d.Rule):
            add_uses_field(resolver, resolver.kind_of_rule(holder))
        else:
            add_uses_field(resolver, resolver.program.first_kind)
    declare_ready_mades(resolver)
    for (key, _), derived in resolver.derived_lines.items():
        resolver.derived(key, derived.name)
    for sheet in sheets:
        for note in sheet.notes:
            _note(resolver.bare_scope(sheet.name.key), note)
        for line in (line for line in lines[sheet.name.key] if line.for_each):
            if line.for_each and line.for_each.key in resolver.program.entry_kinds:
                message = f"A {line.for_each.text} is an entry, and `for each` takes a kind of sheet that stands alone."
                resolver.bare_scope().report("type-mismatch", message, line.for_each.span, "Give the entry a field.")


def _field_lines(resolver: Resolver, sheet: d.Sheet) -> list[d.Field]:
    first: dict[str, d.Field | n.Let] = {}
    for line in sheet.lines:
        if (old := first.setdefault(line.name.key, line)) is not line:
            message = f"A {sheet.name.text} already has a field `{line.name.text}`."
            help = "To change it in a house rule, put `replace` in front."
            resolver.diagnostics.append(duplicate(message, line.name, old.name.span, help))
    return [line for line in first.values() if isinstance(line, d.Field)]


def _field(scope: Scope, line: d.Field, position: int) -> Field:
    field = checked_field(scope, line, position)
    if not (line.for_each and scope.resolver.is_kind(line.for_each)):
        return field
    ends = (field.shape.low, field.shape.high)
    if field.shape.type != NUMBER or field.initial is None or any(end and type(end) is not c.Const for end in ends):
        help = "Write it as in `trust: number -2..3 for each character`."
        scope.report("type-mismatch", "`for each` takes a number, with any range written out.", line.span, help)
    key = f"{scope.kind}.{field.key}"
    own = {field.key: field._replace(position=0)}
    scope.resolver.program.kinds[key] = Kind(field.name, key, own, for_each=line.for_each.key)
    return field._replace(shape=c.Shape(list_of(sheet_of(key))), initial=())


def _note(scope: Scope, note: d.SheetNote) -> None:
    kind = scope.resolver.program.kinds[scope.kind]
    match note:
        case d.Sight():
            _sight(scope, kind, note)
        case d.Creation():
            pass
        case d.Section():
            keys = _keys(scope, kind, note.fields)
            kind.sections = {title: [key for key in held if key not in keys] for title, held in kind.sections.items()}
            kind.sections.setdefault(note.title, []).extend(keys)
        case d.Drawn():
            _drawn(scope, kind, note)
        case d.DrawnWhile():
            _drawn_while(scope, kind, note)
        case d.Renamed():
            if note.old.key in kind.fields or note.old.key in kind.renamed:
                message = f"A {kind.name} has a field that is, or was, called `{note.old.text}`."
                scope.report("duplicate", message, note.old.span, "A table could not tell the two apart.")
            elif note.field.key in kind.derived:
                scope.report("type-mismatch", f"`{note.field.text}` is worked out, so no table holds it.", note.span)
            elif _keys(scope, kind, (note.field,)):
                kind.renamed[note.old.key] = note.field.key
        case _:
            assert_never(note)


def _keys(scope: Scope, kind: Kind, names: tuple[n.Name, ...]) -> list[str]:
    keys = []
    for name in names:
        derived = scope.resolver.derived_lines.get((kind.key, name.key))
        if found := kind.fields.get(name.key) or (derived and derived.name):
            scope.refer(name.span, found.span)
            keys.append(name.key)
        # A house rule may remove a field that a base lays out.
        elif (
            scope.resolver.book.files[name.span.file].is_root or ("sheet", kind.key) not in scope.resolver.book.changes
        ):
            scope.unknown(f"field of a {kind.name}", name, field_names(scope, kind.key))
    return keys


def _drawn(scope: Scope, kind: Kind, note: d.Drawn) -> None:
    if note.style.key not in STYLES:
        scope.unknown("way to draw a field", note.style, STYLES)
        return
    for name in note.fields:
        for key in _keys(scope, kind, (name,)):
            field = kind.fields.get(key)
            if field and field.shape.high and field.shape.type == NUMBER:
                kind.drawn[key] = note.style.key
            elif scope.resolver.book.files[name.span.file].is_root:
                message = f"Only a number with an upper limit can be drawn, and `{name.text}` is not one."
                scope.report("type-mismatch", message, name.span, f"Declare it as in `{name.text}: number 0..6`.")


def _drawn_while(scope: Scope, kind: Kind, note: d.DrawnWhile) -> None:
    resolver, keys = scope.resolver, _keys(scope, kind, note.fields)
    found = len(resolver.diagnostics)
    test = condition(scope, note.condition)
    if len(resolver.diagnostics) == found and not _reads_only_fields(kind, test):
        message = f"What is drawn can depend only on the fields that this {kind.name} holds."
        scope.report("type-mismatch", message, note.span, "Test one of those, as in `only while armed`.")
    if len(resolver.diagnostics) == found:
        scope.unit.body = (c.Leave(note.span, "return", test),)
        kind.drawn_while |= dict.fromkeys(keys, scope.unit)
    elif resolver.book.files[note.span.file].is_shipped:
        # A house rule may remove or replace the field that a shipped game goes by.
        del resolver.diagnostics[found:]


def _reads_only_fields(kind: Kind, code: c.Expression) -> bool:
    match code:
        case c.Field(owner=c.You(), key=str(key)):
            return key in kind.fields
        case c.Operation():
            return all(_reads_only_fields(kind, each) for each in code.operands)
    return isinstance(code, c.Const)


def _sight(scope: Scope, kind: Kind, note: d.Sight) -> None:
    """A later line about the same field takes the place of an earlier one."""
    resolver, span = scope.resolver, note.span
    keys = _keys(scope, kind, note.fields) if note.fields else [""]
    kind.secrets = {key: unit for key, unit in kind.secrets.items() if key not in keys}
    if not note.viewers:
        return
    unit = resolver.new_unit("derived", n.Name(span, "who sees it", "who sees it"), span, kind.key)
    scope = Scope(resolver, unit, kind.key)
    viewers: c.Expression = c.Operation(span, "list", tuple(decider(scope, each) for each in note.viewers))
    if note.condition:
        found = len(resolver.diagnostics)
        viewers = c.Conditional(span, condition(scope, note.condition), viewers, c.Const(span, None))
        # A house rule may remove the field that a shipped game hides things by.
        if len(resolver.diagnostics) > found and resolver.book.files[span.file].is_shipped:
            del resolver.diagnostics[found:]
            return
    if _may_ask(resolver, unit.id):
        help = "Test only fields, as in `while hidden`."
        scope.report("type-mismatch", "Who sees something cannot depend on a question or on dice.", span, help)
    unit.body = (c.Leave(span, "return", viewers),)
    kind.secrets |= dict.fromkeys(keys, unit.id)
    resolver.program.has_secrets = True


def _may_ask(resolver: Resolver, start: int) -> bool:
    units = reach(resolver.program, resolver.program.units[start])
    return any("throws" in unit.effects or any(not ask.unasked for ask in unit.asks) for unit in units)


def note_sources(program: Program) -> None:
    """Once every rule is in: which stored fields the worked-out ones, and the ranges with named ends, can depend on."""
    read_by: dict[int, frozenset[str] | None] = {}
    kinds = program.kinds.values()
    for kind in kinds:
        for key, number in kind.derived.items():
            units = reach(program, program.units[number])
            read_by |= {unit.id: _read_by(unit) for unit in units if unit.id not in read_by}
            kind.reads[key] = _together([read_by[unit.id] for unit in units])
        for key in kind.tied:
            # A named end is another field of the same sheet.
            ends = _fields_read(list(n.walk((kind.fields[key].shape.low, kind.fields[key].shape.high))))
            kind.reads[key] = _together([ends, *(kind.reads[end] for end in ends or () if end in kind.derived)])
    named = _together([keys for kind in kinds for keys in kind.reads.values()])
    for kind in kinds:
        read = {*(named or ()), kind.playbook_field, kind.abilities_field, kind.like_field, kind.uses_field}
        fields = kind.fields.values()
        kind.sources = tuple(
            each.position for each in fields if named is None or each.key in read or each.shape.type.form == "sheet"
        )


def _together(several: list[frozenset[str] | None]) -> frozenset[str] | None:
    return None if None in several else frozenset[str]().union(*filter(None, several))


def _read_by(unit: Unit) -> frozenset[str] | None:
    """A roll's bands are not walked. A rule in another sheet's ability looks for whoever holds that."""
    holders = frozenset([SEARCH] if unit.holder else ())
    return None if unit.scoring else _together([_fields_read(list(n.walk(unit.body))), holders])


def _fields_read(nodes: list[object]) -> frozenset[str] | None:
    """None if they may read any, since a field may be named by a word."""
    keys = [node.key for node in nodes if isinstance(node, c.Field | c.Gather | c.Tie)]
    named = [key for key in keys if isinstance(key, str)]
    return None if len(named) < len(keys) else frozenset(named + [SEARCH] * any(map(_searches, nodes)))


def _searches(node: object) -> bool:
    if isinstance(node, c.Ask):
        return node.shape.type.single.form == "sheet"
    return isinstance(node, c.Every | c.The | c.SheetNamed)
