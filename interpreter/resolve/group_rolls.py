"""Checks `everyone ... rolls`, where each sheet rolls with its own numbers and the best roll is kept."""

from typing import Any

from movebook.grammar import nodes as n
from movebook.interpreter.model import code as c
from movebook.interpreter.model.types import ANY, ANY_ROLL, Type, list_of, sheet_of
from movebook.interpreter.resolve.expressions import items_of
from movebook.interpreter.resolve.fitting import mismatch
from movebook.interpreter.resolve.rolls import roll_line
from movebook.interpreter.resolve.scope import STATEMENTS, Binding, RollView, Scope, checks, either_roll


@checks(STATEMENTS, n.EveryoneRolls)
def _everyone_rolls(scope: Scope, node: n.EveryoneRolls) -> c.Block:
    span, kind = node.span, scope.kind
    sheets = items_of(scope, node.sheets or n.Every(span, n.Name(span, kind, kind)))
    if (item := sheets.type.element).form not in ("sheet", "any"):
        mismatch(scope, node.sheets or node.what, sheets.type, "a list of sheets")
    roller = sheet_of(item.name if item.form == "sheet" and item.name else kind)
    rolling, best, view = (_in_turns if node.body else _as_a_list)(scope, node, sheets.code, roller)
    scope.roll = view._replace(line=(*rolling, c.Keep(span, best, replaces=True)))
    scope.first_roll = either_roll(scope.first_roll, scope.roll)
    if not rolling:
        return ()
    lines = (*rolling, c.Keep(span, best))
    if node.has_own_best:
        return (c.If(span, (c.Branch(span, c.Operation(span, "is none", (best,)), lines),)),)
    return lines


# The lines that make the rolls, or none if there is a fault; the best roll; and what is known of it.
_Rolling = tuple[c.Block, c.Expression, RollView]


def _as_a_list(scope: Scope, node: n.EveryoneRolls, sheets: c.Expression, type: Type) -> _Rolling:
    span = node.span
    roller = n.Name(span, "#roller", "#roller")
    with scope.local_names(roller, type):
        code, view = _own_roll(scope, node, roller)
    slot = scope.declare(node.name, list_of(ANY_ROLL)).slot if node.name else f"#rolls {span}"
    rolls = c.Local(span, slot, node.name.text if node.name else "the rolls")
    rolling = (c.Let(span, slot, rolls.name, c.Each(span, roller.key, sheets, code)),) if code else ()
    return rolling, c.Operation(span, "first", (rolls,)), view


def _in_turns(scope: Scope, node: n.EveryoneRolls, sheets: c.Expression, type: Type) -> _Rolling:
    """The block, and any rule around one of the rolls, sees `roller` and the `best` so far."""
    span, roller = node.span, n.Name(node.span, "roller", "roller")
    best = _best(scope, n.Name(span, "best", "best"), node.has_own_best)
    split = node.lines_before
    with scope.local_names(roller, type) as slots:
        slot = scope.locals[roller.key].slot
        before = scope.block(node.body[:split])
        made = scope.locals.get(node.what.key) if isinstance(node.what, n.Name) else None
        code: c.Expression | None
        if made and made.type.form == "roll":
            code, view = scope.expression(node.what).code, scope.kept_roll or scope.resolver.any_roll
        else:
            code, view = _own_roll(scope, node, roller)
        scope.roll = view._replace(line=None)
        own = scope.declare(node.name, ANY_ROLL) if node.name else None
        after = scope.block(node.body[split:])
    if code is None:
        return (), best, view
    better = c.Operation(span, "highest", (c.Operation(span, "list", (best, c.LatestRoll(span))), c.Const(span, None)))
    note_best = c.Change(span, "set", best, better, ANY_ROLL)
    named = (c.Let(span, own.slot, own.name, c.LatestRoll(span)),) if own else ()
    turn = (*before, c.WithRoll(span, code, (note_best, *named, *after)))
    none_yet = c.Let(span, best.slot, best.name, c.Const(span, None))
    return (none_yet, c.ForEach(span, slot, sheets, turn, tuple(slots))), best, view


def _best(scope: Scope, name: n.Name, is_written_out: bool) -> c.Local:
    """A move's own `best` stays the author's, unless it is only `none`. An earlier `everyone` line's is used again."""
    if is_written_out and (own := scope.locals.get(name.key)):
        scope.bind(name.key, own._replace(type=ANY_ROLL) if own.type == ANY else own)
        return c.Local(name.span, own.slot, name.text)
    if name.key not in scope.locals or scope.locals[name.key].type == ANY:
        scope.bind(name.key, Binding(name.span, f"#best {name.span}", name.text, ANY_ROLL))
    slot = scope.locals[name.key].slot
    return c.Local(name.span, slot if slot.startswith("#best") else f"#best {name.span}", name.text)


def _own_roll(scope: Scope, node: n.EveryoneRolls, roller: n.Name) -> tuple[c.Roll | None, RollView]:
    binding = scope.locals[roller.key]
    kind, scope.kind = scope.kind, binding.type.name
    code, view = roll_line(scope, n.Roll(node.span, node.what, roller)) or (None, scope.resolver.any_roll)
    scope.kind = kind
    return code and code._replace(arguments=_as(c.Local(node.span, binding.slot, "roller"), code.arguments)), view


def _as(roller: c.Local, code: Any) -> Any:
    """The same code, reading the roller's fields and values wherever it names no sheet."""
    if isinstance(code, c.You):
        return roller._replace(span=code.span)
    if type(code) is tuple:
        return tuple(_as(roller, part) for part in code)
    if not isinstance(code, c.Expression | c.Term | c.Prose) or isinstance(code, c.Const):
        return code
    code = type(code)(*(_as(roller, part) for part in code))
    if isinstance(code, c.Shared):
        return code._replace(owner=code.owner or roller)
    return code._replace(actor=code.actor or roller) if isinstance(code, c.Call | c.Roll) else code
