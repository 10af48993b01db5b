"""What the shape of an `only ... sees` line tells of it, so that it need not be run for every sheet and entry."""

from functools import lru_cache
from typing import NamedTuple

from movebook.grammar.basics import walk
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Kind, Unit


class LineShape(NamedTuple):
    """Most lines end as in `while hidden`, and the `switch` is the position of that field.

    If a line reads nothing but plain values of its own sheet, `reads` has their positions: sheets that are alike in
    those are seen by the same people. `has_own_condition` says as much of the part after `while`.
    """

    switch: int | None
    reads: tuple[int, ...] | None
    has_own_condition: bool


@lru_cache(maxsize=256)
def shape_of(kind: Kind, line: Unit) -> LineShape:
    (leave,) = line.body
    assert isinstance(leave, c.Leave)
    condition = leave.value.condition if isinstance(leave.value, c.Conditional) else None
    own = _own_reads(kind, condition)
    switch = own[0] if own and len(own) == 1 and isinstance(condition, c.Field) else None
    return LineShape(switch, _own_reads(kind, leave.value), own is not None)


def _own_reads(kind: Kind, code: c.Expression | None) -> tuple[int, ...] | None:
    keys: list[str | None] = []
    nodes, of_abilities = list(walk(code)), (kind.playbook_field, kind.abilities_field, kind.like_field)
    for node in nodes:
        match node:
            case c.Field(owner=c.You(), key=str(key)) if key in kind.fields:
                if kind.fields[key].shape.type.single.form == "sheet":
                    return None
                # A field that needs an ability reads as blank without it.
                keys += [key, *(of_abilities if key in kind.owned else ())]
            case c.Const() | c.Conditional() | c.Operation() | c.You():
                pass
            case _:
                return None
    is_about_itself = sum(isinstance(node, c.You) for node in nodes) > sum(isinstance(node, c.Field) for node in nodes)
    return None if is_about_itself else tuple(kind.fields[key].position for key in keys if key)
