"""The syntax tree. Nodes are inert NamedTuples, which are quick to import and to load from the cache.

A statement's span covers its own line up to its colon, not its block.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from movebook.grammar.basics import Name as Name
from movebook.grammar.basics import Node
from movebook.grammar.basics import walk as walk
from movebook.grammar.diagnostic import Span

# ---------------------------------------------------------------- expressions


class Literal(Node):
    span: Span
    value: int | str | bool | None


class Throw(Node):
    """`die` is its sides, written out or in brackets; `F` or `%`; or a declared die. `keeps` is `kh2` or the like."""

    span: Span
    amount: "Expression | None"
    die: "int | str | Name | Bracketed"
    explodes: bool = False
    keeps: str = ""


class Unary(Node):
    span: Span
    operator: str
    operand: "Expression"


class Binary(Node):
    span: Span
    left: "Expression"
    operator: str
    right: "Expression"


class Conditional(Node):
    span: Span
    then: "Expression"
    condition: "Expression"
    otherwise: "Expression"


class Where(Node):
    span: Span
    items: "Expression"
    condition: "Expression"


class Each(Node):
    span: Span
    value: "Expression"
    name: Name
    items: "Expression"


class Call(Node):
    span: Span
    name: Name
    arguments: tuple["Expression", ...]


class Member(Node):
    span: Span
    owner: "Expression"
    name: Name


class Of(Node):
    span: Span
    part: "Expression"
    owner: "Expression"


class WithSheet(Node):
    """`trust with ally`; also `rolled with sharp`, unless the author has something called `rolled`."""

    span: Span
    part: "Expression"
    other: "Expression"


class Has(Node):
    """Whether a sheet has an ability, or a playbook, of this title."""

    span: Span
    sheet: "Expression | None"
    title: Name


class Named(Node):
    """`items named name`, or `items."name"` when dotted."""

    span: Span
    items: "Expression"
    name: "Expression"
    dotted: bool = False


class ListOf(Node):
    span: Span
    items: tuple["Expression", ...]


class Bracketed(Node):
    span: Span
    inner: "Expression"


class Every(Node):
    span: Span
    kind: Name


class EveryReadyMade(Node):
    span: Span
    kind: Name


class The(Node):
    span: Span
    kind: Name


class ThisMove(Node):
    span: Span


class Binding(Node):
    span: Span
    name: Name
    value: "Expression"


class Roll(Node):
    span: Span
    what: "Expression | None"
    actor: "Expression | None" = None
    without: tuple[Name, ...] = ()

    @property
    def is_default(self) -> bool:
        """Whether it makes the default roll: it is bare, or starts with a sign."""
        first = self.what
        while isinstance(first, Binary | Conditional):
            first = first.left if isinstance(first, Binary) else first.then
        return first is None or (isinstance(first, Unary) and first.operator != "not")


class Play(Node):
    span: Span
    title: Name
    actor: "Expression | None"
    bindings: tuple[Binding, ...]


class RollOn(Node):
    """A roll on a random table. As a statement it reads the row out; as a value it gives the row's text."""

    span: Span
    title: Name
    bindings: tuple[Binding, ...] = ()


Expression: TypeAlias = (
    Name | Literal | Throw | Unary | Binary | Conditional | Where | Each | Call | Member | Of | Named | ListOf
    | Bracketed | Every | The | ThisMove | Roll | Play | WithSheet | RollOn | Has | EveryReadyMade
)  # fmt: skip


class Prose(Node):
    """`parts` holds plain text, with its doubled braces undone, and the expressions to fill in."""

    span: Span
    parts: "tuple[str | Expression, ...]"


# ---------------------------------------------------------------- types and ranges


class Range(Node):
    """Totals from `low` to `high`; None leaves that end open."""

    span: Span
    low: int | None
    high: int | None

    def holds(self, number: int) -> bool:
        return (self.low is None or self.low <= number) and (self.high is None or number <= self.high)


class Word(Node):
    span: Span
    name: Name
    number: int | None = None
    about: str = ""


class NamedType(Node):
    """`number`, `text`, `yes/no`, a kind of sheet or a set of words."""

    span: Span
    name: Name
    low: Literal | Name | None = None
    high: Literal | Name | None = None


class OneOf(Node):
    span: Span
    words: tuple[Word, ...]


class Many(Node):
    span: Span
    item: NamedType | OneOf


class From(Node):
    span: Span
    items: Expression
    many: bool
    or_new: bool = False


TypeNode: TypeAlias = NamedType | OneOf | Many | From

# ---------------------------------------------------------------- statements


class Say(Node):
    """One paragraph: adjacent `>` lines."""

    span: Span
    lines: tuple[Prose, ...]


class Let(Node):
    """Has a `value`, or else a `body` that returns one."""

    span: Span
    name: Name
    value: Expression | None
    body: "Block" = ()


class Ask(Node):
    """`usual` is taken on Enter; with `unasked`, the question is never put."""

    span: Span
    name: Name
    who: Expression | None
    type: TypeNode
    usual: Expression | None
    unasked: Expression | None
    prompt: Prose | None


class Set(Node):
    span: Span
    target: Expression
    value: Expression


class Add(Node):
    span: Span
    new: bool
    value: Expression
    target: Expression
    bindings: tuple[Binding, ...]
    name: Name | None


class AddSheet(Node):
    """`add new monster "Goblin"`, which makes a sheet of its own."""

    span: Span
    kind: Name
    value: Expression
    bindings: tuple[Binding, ...]
    name: Name | None


class Subtract(Node):
    span: Span
    value: Expression
    target: Expression


class Remove(Node):
    span: Span
    value: Expression
    target: Expression | None


class Clear(Node):
    """Puts a field back to its start, or ends the lasting rule whose title is the target."""

    span: Span
    target: Expression
    sheet: Expression | None


class Shift(Node):
    span: Span
    direction: str
    target: Expression
    amount: Expression | None


class Reroll(Node):
    """`few` is the whole of `lowest(target)` or `highest(target, 2)`, in place of a condition."""

    span: Span
    target: Name
    condition: Expression | None
    few: Call | None = None


class Drop(Node):
    """Takes out the dice that a `Reroll` with the same parts would throw again."""

    span: Span
    target: Name
    condition: Expression | None
    few: Call | None = None


class Assign(Node):
    span: Span
    values: tuple[Expression, ...]
    targets: tuple[Expression, ...]


class Use(Node):
    """`use NEW instead of OLD`, in a roll."""

    span: Span
    new: Expression
    old: Name


class UseEntry(Node):
    """`use potion`, or with a `user`, `ally uses potion`."""

    span: Span
    user: Expression | None
    entry: Expression


class EveryoneRolls(Node):
    """With no `sheets`, it is every sheet of the acting kind. `name` is for the list of all the rolls.

    A `body` runs for each of them in turn, and `name` is then for that one's roll. A house rule may have put lines
    there that come before the roll: the first `amended` lines do. If one has replaced `let best`, the line
    `has_own_best`, and nobody rolls unless that is `none`.
    """

    span: Span
    sheets: Expression | None
    what: Expression
    name: Name | None
    body: "Block" = ()
    amended: int = 0
    has_own_best: bool = False

    @property
    def lines_before(self) -> int:
        """How many come before the roll. The block may open with a `let` or `ask` for a name that the roll needs."""
        needed, count = {name.key for name in walk(self.what) if type(name) is Name}, 0
        for place, line in enumerate(self.body, 1):
            if not isinstance(line, Let | Ask):
                break
            count = place if line.name.key in needed else count
        return max(count, self.amended)


class ChooseAbility(Node):
    """`source` is the title of a group or a playbook; or `another` or `any`, for those of other playbooks."""

    span: Span
    who: Expression | None
    quota: str
    amount: Expression
    source: Name | str | None


class Gain(Node):
    span: Span
    sheet: Expression | None
    title: Name
    loses: bool


class Phrase(Node):
    """`name` has the key of the phrase that the line fits. `parts` is the line as written, less its `subject`."""

    span: Span
    name: Name
    subject: Expression | None
    parts: tuple[str | Expression, ...]

    @property
    def arguments(self) -> tuple[Expression, ...]:
        return tuple(part for part in self.parts if not isinstance(part, str))


class Row(Node):
    """A row of a table, with a cell for each column. It has no `ranges` where all rows are equally likely."""

    span: Span
    ranges: tuple[Range, ...]
    cells: tuple[Prose, ...]
    body: "Block"


class Rows(Node):
    """The last statement of a table. Each column has a condition, or None for `otherwise`."""

    span: Span
    columns: tuple[Expression | None, ...]
    lines: tuple[Row, ...]

    def numbered(self) -> list[Row]:
        """The rows, each with its range. Rows that are equally likely are numbered from 1."""
        rows = enumerate(self.lines, 1)
        return [row if row.ranges else row._replace(ranges=(Range(row.span, at, at),)) for at, row in rows]


class Uses(Node):
    """`twice per scene`. With no `period`, the uses never come back."""

    span: Span
    times: int
    period: Name | None = None


class Branch(Node):
    span: Span
    condition: Expression | None
    body: "Block"


class If(Node):
    span: Span
    branches: tuple[Branch, ...]


class ForEach(Node):
    span: Span
    name: Name
    items: Expression
    body: "Block"


class Repeat(Node):
    """If it `is_count`, the condition is a number of times."""

    span: Span
    condition: Expression
    body: "Block"
    is_count: bool = False


class Do(Node):
    span: Span
    name: Name
    arguments: tuple[Expression, ...]


class Return(Node):
    span: Span
    value: Expression | None


class Stop(Node):
    span: Span


class Cancel(Node):
    span: Span


class Refuse(Node):
    span: Span
    condition: Expression | None
    reasons: tuple[Say, ...]


class Keep(Node):
    span: Span
    value: Expression | None


class On(Node):
    """`added` marks a block that an amendment put here."""

    span: Span
    selectors: tuple[Name | Range, ...]
    only: bool
    body: "Block"
    added: bool = False


class Cost(Node):
    """In the currency of its list, unless it names another."""

    span: Span
    amount: Expression
    currency: Expression | None


class Option(Node):
    span: Span
    text: Prose
    body: "Block" = ()
    label: Name | None = None
    costs: tuple[Cost, ...] = ()
    repeat: bool = False
    together: bool = False
    default: bool = False
    condition: Expression | None = None
    uses: Uses | None = None


class PickList(Node):
    span: Span
    name: Name
    options: tuple[Option, ...]


class Choose(Node):
    """`manner` is choose, secretly, offer or spend; `quota` is exactly, up to or or more.

    For spend, `amount` is the number spent. Options are written in place, or come from the list `source`.
    """

    span: Span
    manner: str
    who: Expression | None
    quota: str
    amount: Expression
    options: tuple[Option, ...]
    source: Name | None
    kept_as: Name | None = None


class Pay(Node):
    span: Span
    amount: Expression
    target: Expression


class Reveal(Node):
    """`reveal NAME`, or `apply NAME` when it also runs the blocks."""

    span: Span
    name: Name
    applies: bool


class Give(Node):
    span: Span
    title: Name
    sheet: Expression | None
    uses: Expression | None
    until: Name | None


class End(Node):
    span: Span
    period: Name


class Start(Node):
    span: Span
    period: Name


Statement: TypeAlias = (
    Say | Let | Ask | Set | Add | Subtract | Remove | Clear | Shift | Reroll | If | ForEach | Repeat | Do | Return
    | Stop | Cancel | Refuse | Keep | On | PickList | Choose | Pay | Reveal | Give | End | Roll | Play
    | Drop | Assign | Use | EveryoneRolls | Phrase | Rows | RollOn | Start | ChooseAbility | Gain | UseEntry
    | AddSheet
)  # fmt: skip
Block: TypeAlias = tuple[Statement, ...]

# ---------------------------------------------------------------- going through a tree

# A node keeps the lines that are indented under it in a field with one of these names. So does checked code.
_BLOCK_FIELDS = ("body", "branches", "options", "reasons", "lines", "words", "changes", "steps")


@cache
def _block_field(shape: type) -> str | None:
    fields = () if shape in (Say, OneOf) else getattr(shape, "_fields", ())
    return next((name for name in fields if name in _BLOCK_FIELDS), None)


def children(node: Any) -> tuple[Any, ...]:
    """The lines directly under a node: the statements of its block, or its branches, options, fields or words."""
    field = _block_field(node.__class__)
    return getattr(node, field) if field else ()


def lines_in(node: object) -> list[Any]:
    """A node and every line under it, in reading order. It is quicker than `walk`, since it enters no expression."""
    found: list[Any] = []
    _gather_lines((node,), found)
    return found


def _gather_lines(lines: Sequence[Any], found: list[Any]) -> None:
    for line in lines:
        found.append(line)
        if field := _block_field(line.__class__):
            if price := getattr(line, "price", None):
                _gather_lines((price,), found)
            if under := getattr(line, field):
                _gather_lines(under, found)


def rewrite(lines: Sequence[Any], edit: Callable[[Any], Sequence[Any] | None]) -> tuple[Any, ...]:
    """Edits lines at any depth. `edit` gives what stands in for a line, or None to keep it and edit its children."""
    result: list[Any] = []
    for line in lines:
        if (new := edit(line)) is not None:
            result += new
        elif field := _block_field(line.__class__):
            result.append(line._replace(**{field: rewrite(children(line), edit)}))
        else:
            result.append(line)
    return tuple(result)
