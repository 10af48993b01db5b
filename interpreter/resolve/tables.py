"""Checks random tables.

A table's rows come to a plain roll with an `on` block for each. Run by itself, a table is a move. Rolled on from
elsewhere it is a procedure, checked once for each kind of sheet that rolls, and again if its text is used as a value.
"""

from itertools import pairwise

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.basics import range_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.types import NONE, TEXT, Type
from movebook.interpreter.resolve.calls import passed_to
from movebook.interpreter.resolve.expressions import prose, thrown_once
from movebook.interpreter.resolve.fitting import condition
from movebook.interpreter.resolve.rolls import on_block
from movebook.interpreter.resolve.scope import EXPRESSIONS, STATEMENTS, UNITS, Scope, Typed, checks, failed

_ROW = "#row"


@checks(STATEMENTS, n.RollOn)
def _read_out(scope: Scope, node: n.RollOn) -> c.Do | None:
    call = _roll_on(scope, node, is_value=False)
    return call and c.Do(node.span, call)


@checks(EXPRESSIONS, n.RollOn)
def _as_value(scope: Scope, node: n.RollOn, expected: Type | None) -> Typed:
    def check() -> Typed:
        call = _roll_on(scope, node, is_value=True)
        return Typed(call, TEXT) if call else failed(node.span)

    return thrown_once(scope, check)


def _roll_on(scope: Scope, node: n.RollOn, is_value: bool) -> c.Call | None:
    resolver = scope.resolver
    table = resolver.book.find(d.Move, node.title.key)
    if not (table and table.is_table):
        titles = [each.name.text for each in resolver.book.all(d.Move) if each.is_table]
        help = f'Declare it first, as in `table "{node.title.text}":`.'
        scope.unknown("table", node.title, () if table else titles, "It is a move: write `play`." if table else help)
        return None
    scope.refer(node.title.span, table.name.span)
    # A table for another kind is rolled by the sheet of that kind, as a move is played by it.
    kind = resolver.kind_of(table) if table.kind and table.kind.key in resolver.program.kinds else scope.kind
    actor = None if kind == scope.kind else scope.expression(n.The(node.span, n.Name(node.span, kind, kind))).code
    unit = resolver.tables.get(key := (table.name.key, kind, is_value))
    if unit is None:
        name = n.Name(table.name.span, table.name.text, f"table {table.name.key}")
        unit = resolver.tables[key] = resolver.new_unit("procedure", name, table.span, kind)
        unit.is_table = True
        # It may roll on itself, and must be known to throw before its own check is over.
        unit.effects.add("throws")
        resolver.check_unit(unit, node.span, _Called(table, is_value))
    scope.unit.links.add(unit.id)
    scope.does(*unit.effects)
    return c.Call(node.span, unit.id, (), [], actor, passed_to(scope, table, node.bindings))


class _Called:
    def __init__(self, table: d.Move, is_value: bool) -> None:
        self.table, self.is_value = table, is_value


@checks(UNITS, _Called)
def _called(scope: Scope, called: _Called) -> None:
    scope.unit.result = TEXT if called.is_value else NONE
    scope.unit.body = scope.block(called.table.body)
    scope.roll = scope.first_roll = None


@checks(STATEMENTS, n.Rows)
def _rows(scope: Scope, node: n.Rows) -> c.Block:
    rows, lines = _numbered(scope, node), list[c.Statement]()
    if scope.roll is None and rows:
        lines += scope.block([n.Roll(node.span, n.Throw(node.span, n.Literal(node.span, 1), _sides(scope, rows)))])
    tests = [test and condition(scope, test) for test in node.columns]
    if tests and tests[-1]:
        reason = c.Prose(node.span, (f'No column of "{scope.unit.name}" fits. Make the last one `otherwise`.',))
        fits = c.Operation(
            node.span, "in", (c.Const(node.span, True), c.Operation(node.span, "list", tuple(filter(None, tests))))
        )
        lines.append(c.Refuse(node.span, c.Operation(node.span, "not", (fits,)), reason))
    for row in rows:
        cells = [prose(scope, cell) for cell in row.cells]
        block = on_block(scope, n.On(row.span, row.ranges, False, row.body), scope.roll, first=False)
        lines.append(c.On(row.span, block.reader, _told(scope, row, cells, tests, block.body)))
    if scope.roll and isinstance(scope.roll.line, c.Roll):
        _check_overlaps(scope, [each for reader in scope.roll.line.readers for each in reader.selectors], rows)
    return tuple(lines)


def _numbered(scope: Scope, node: n.Rows) -> list[n.Row]:
    """The rows, each with its range, once it is checked that all have one or none has."""
    rows = node.lines
    if not rows and any(each.span and each.span[:2] >= scope.unit.span[:2] for each in scope.resolver.diagnostics[-1:]):
        # Its rows were written as something else, and that has been reported.
        return []
    if not rows:
        help = "Write each row as `- Its text`, or with its totals, as in `1-3: Its text`."
        scope.report("type-mismatch", "This table has no rows.", node.span, help)
    elif odd := next((row for row in rows if bool(row.ranges) != bool(rows[0].ranges)), None):
        help = "Give every row its totals, as in `1-3: Its text`. Or give none, to make all equally likely."
        scope.report("type-mismatch", "Only some rows of this table have totals.", odd.span, help)
        return []
    elif scope.roll and not rows[0].ranges:
        help = "Give each row its totals, as in `1-3: Its text`. Or leave out the `roll`, to make all equally likely."
        scope.report("type-mismatch", "This table has a `roll` line, but its rows have no totals.", rows[0].span, help)
    return node.numbered()


def _sides(scope: Scope, rows: list[n.Row]) -> int:
    """The die for a table that names none. It is clear only if the rows run from 1, and leave nothing out."""
    ranges = sorted((each.low or 0, each.high or 0) for row in rows for each in row.ranges)
    if ranges[0][0] != 1 or not ranges[-1][1] or any(below[0] > above[1] + 1 for above, below in pairwise(ranges)):
        help = "Add a line such as `roll 2d6` above the rows."
        scope.report("type-mismatch", "It is not clear which dice this table takes.", rows[0].span, help)
    return max(1, *(high for _, high in ranges))


def _check_overlaps(scope: Scope, selectors: list[c.Selector], rows: list[n.Row]) -> None:
    spans = {each.span for row in rows for each in row.ranges}
    ranges = sorted((each for each in selectors if each.span in spans), key=lambda e: (e.low is not None, e.low or 0))
    for above, below in pairwise(ranges):
        if above.high is None or below.low is None or below.low <= above.high:
            message = f"This row shares a total with the row for {range_text(above.low, above.high)}."
            scope.report("band-overlap", message, below.span, "Each total belongs to one row.")


def _told(scope: Scope, row: n.Row, cells: list[c.Prose], tests: list[c.Expression | None], body: c.Block) -> c.Block:
    """A row's block, after reading its text out; or, where the table is used as a value, giving that text."""
    span = row.span
    tests = [*tests[: len(cells) - 1], None]
    if scope.unit.result != TEXT:
        says = [(c.Say(span, cell),) if cell.parts else () for cell in cells]
        if len(cells) == 1:
            return (*says[0], *body)
        return (c.If(span, tuple(c.Branch(span, test, say) for test, say in zip(tests, says, strict=True))), *body)
    text: c.Expression = c.Text(span, cells[-1])
    for test, cell in reversed(list(zip(tests, cells, strict=True))):
        text = c.Conditional(span, test, c.Text(span, cell), text) if test else text
    return (c.Let(span, _ROW, "the row", text), *body, c.Leave(span, "return", c.Local(span, _ROW, "the row")))
