"""Checked code: the syntax tree with every name resolved and every conversion spelled out."""

from typing import Literal, NamedTuple, TypeAlias

from movebook.grammar.diagnostic import Span
from movebook.interpreter.model.types import Type
from movebook.interpreter.model.values import Die, Value

# ---------------------------------------------------------------- expressions


class Const(NamedTuple):
    span: Span
    value: Value


# Whose name it is: the running block's own, that of the roll or procedure that a rule is around, or the move's.
Home: TypeAlias = Literal["own", "host", "move"]


class Local(NamedTuple):
    """`early` is the move's own question, for a before rule that needs the answer first."""

    span: Span
    slot: str
    name: str
    home: Home = "own"
    early: "Ask | None" = None


class You(NamedTuple):
    span: Span


class Field(NamedTuple):
    """A stored, worked-out or built-in field. `key` is an expression for `action of you`."""

    span: Span
    owner: "Expression"
    key: "str | Expression"


class Gather(NamedTuple):
    """One field of every sheet in a list, flattened."""

    span: Span
    items: "Expression"
    key: str


class Shared(NamedTuple):
    """A top-level `let` or `ask`. With no `owner`, it is the same for every sheet in the move."""

    span: Span
    unit: int
    owner: "Expression | None"


class LatestRoll(NamedTuple):
    span: Span


class Total(NamedTuple):
    span: Span
    roll: "Expression"


class InBand(NamedTuple):
    """Whether a roll matches a band; or, with an operator other than `is`, how it ranks against it."""

    span: Span
    roll: "Expression"
    band: str
    operator: str = "is"


class Throw(NamedTuple):
    span: Span
    amount: "Expression"
    die: Die
    again: frozenset[int] = frozenset()


class Once(NamedTuple):
    """Dice in a roll's own lines, which stay as thrown when the roll is worked out again."""

    span: Span
    slot: str
    value: "Expression"


class Term(NamedTuple):
    sign: int
    label: str
    value: "Expression"


class Terms(NamedTuple):
    """A sum whose parts are shown, by name, with the roll that it is for."""

    span: Span
    terms: tuple[Term, ...]


class Operation(NamedTuple):
    """An operator or a built-in function, by its spelling."""

    span: Span
    name: str
    operands: "tuple[Expression, ...]"


class Convert(NamedTuple):
    """`source` is the type that the value has; a `rank` is a word's place among its words."""

    span: Span
    to: Literal["number", "rank", "dice", "list"]
    value: "Expression"
    source: Type


class SheetNamed(NamedTuple):
    span: Span
    name: "Expression"
    kind: str


class Conditional(NamedTuple):
    span: Span
    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"


class Where(NamedTuple):
    """`by_face` says that the condition gives the same answer for every die that shows the same face."""

    span: Span
    items: "Expression"
    condition: "Expression"
    by_face: bool


class Each(NamedTuple):
    span: Span
    slot: str
    items: "Expression"
    value: "Expression"


class Call(NamedTuple):
    """`readers` are the caller's `on` blocks for a roll that the procedure makes."""

    span: Span
    unit: int
    arguments: "tuple[Expression, ...]"
    readers: "list[Reader]"


class Every(NamedTuple):
    span: Span
    kind: str


class The(NamedTuple):
    span: Span
    kind: str


class Picked(NamedTuple):
    span: Span
    label: str


class Selector(NamedTuple):
    """A band by its key, or else a range."""

    span: Span
    band: str | None
    low: int | None = None
    high: int | None = None


class Reader(NamedTuple):
    """The head of an `on` block. One with no selectors stands for the blocks of whoever called this procedure."""

    span: Span
    selectors: tuple[Selector, ...]
    only: bool = False
    added: bool = False


class Roll(NamedTuple):
    """With no `unit` it is plain dice, and its one argument is the total. `readers` are the blocks that read it."""

    span: Span
    unit: int | None
    arguments: "tuple[Expression, ...]"
    actor: "Expression | None"
    without: frozenset[str]
    readers: list[Reader]


class Play(NamedTuple):
    span: Span
    move: str
    actor: "Expression"
    bindings: "tuple[tuple[str, Expression], ...]"


Expression: TypeAlias = (
    Const | Local | You | Field | Gather | Shared | LatestRoll | Total | InBand | Throw | Once | Terms | Operation
    | Convert | SheetNamed | Conditional | Where | Each | Call | Every | The | Picked | Roll | Play
)  # fmt: skip
Target: TypeAlias = Local | Field | Shared | Total | LatestRoll


class Prose(NamedTuple):
    """`needed` holds the parts that are worked out even when nobody reads the text, because they may ask."""

    span: Span
    parts: "tuple[str | Expression, ...]"
    needed: "tuple[Expression, ...]" = ()


class Shape(NamedTuple):
    """What a field or an answer may hold."""

    type: Type
    low: Expression | None = None
    high: Expression | None = None
    optional: bool = False

    @property
    def fixed_range(self) -> tuple[int | None, int | None]:
        """Its ends, as far as they are known before play."""
        low, high = (e.value if isinstance(e, Const) and type(e.value) is int else None for e in (self.low, self.high))
        return low, high


# ---------------------------------------------------------------- statements


class Say(NamedTuple):
    span: Span
    text: Prose


class Let(NamedTuple):
    """Has a `value`, or else a `body` that returns one."""

    span: Span
    slot: str
    name: str
    value: Expression | None
    body: "Block" = ()


class Ask(NamedTuple):
    """`fallback` is the usual answer, or the only one if `unasked`. `among` lists what may be named."""

    span: Span
    slot: str
    name: str
    key: str
    shape: Shape
    who: Expression | None = None
    fallback: Expression | None = None
    unasked: bool = False
    among: Expression | None = None
    prompt: Prose | None = None


class Change(NamedTuple):
    """`type` is the target's. `shift` moves along words or bands, and `reset` ignores `value`."""

    span: Span
    how: Literal["set", "add", "subtract", "shift", "append", "drop", "reset", "pay"]
    target: Target
    value: Expression
    type: Type


class AddEntry(NamedTuple):
    span: Span
    target: Field
    value: Expression
    new: bool
    bindings: tuple[tuple[str, Expression], ...]
    slot: str | None


class RemoveEntry(NamedTuple):
    span: Span
    value: Expression
    target: Field | None


class Reroll(NamedTuple):
    """`which` is a condition for `where`, and how many for `highest` or `lowest`."""

    span: Span
    target: Local
    how: str
    which: Expression


class Branch(NamedTuple):
    span: Span
    condition: Expression | None
    body: "Block"


class If(NamedTuple):
    span: Span
    branches: tuple[Branch, ...]


class ForEach(NamedTuple):
    """`forgets` holds the slots that end with each pass."""

    span: Span
    slot: str
    items: Expression
    body: "Block"
    forgets: tuple[str, ...]


class Repeat(NamedTuple):
    span: Span
    condition: Expression
    body: "Block"
    forgets: tuple[str, ...]


class Do(NamedTuple):
    """A procedure, a roll or a played move, as a statement."""

    span: Span
    action: Call | Roll | Play


class Leave(NamedTuple):
    span: Span
    how: Literal["return", "stop", "cancel"]
    value: Expression | None = None


class Refuse(NamedTuple):
    span: Span
    condition: Expression
    reason: Prose


class Keep(NamedTuple):
    span: Span
    value: Expression


class On(NamedTuple):
    """With `first`, it reads the move's first roll and not its latest."""

    span: Span
    reader: Reader
    body: "Block"
    first: bool = False


class Cost(NamedTuple):
    currency: Target
    amount: Expression


class Option(NamedTuple):
    """`label` is its number, as text, if it has none. `asks` counts the opening statements that a secret answers."""

    span: Span
    number: int
    label: str
    key: str
    text: Prose
    body: "Block"
    costs: tuple[Cost, ...]
    repeat: bool
    together: bool
    default: bool
    condition: Expression | None
    asks: int


class Choose(NamedTuple):
    """`manner` is choose, secretly, offer or spend; `quota` is exactly, up to or or more.

    `amount` is the count, or for spend the number spent. `among` is an offer that narrows the options; `slot` keeps
    a secret or an offer. With `retests`, a pick can change what is on offer.
    """

    span: Span
    manner: str
    who: Expression | None
    quota: str
    amount: Expression
    options: tuple[Option, ...]
    among: Local | None
    slot: str | None
    retests: bool


class Reveal(NamedTuple):
    span: Span
    secret: Local
    options: tuple[Option, ...]
    applies: bool


class Give(NamedTuple):
    span: Span
    title: str
    sheet: Expression
    uses: Expression | None
    until: str | None


class Lift(NamedTuple):
    """Ends a lasting rule."""

    span: Span
    title: str
    sheet: Expression


class End(NamedTuple):
    span: Span
    period: str


Statement: TypeAlias = (
    Say | Let | Ask | Change | AddEntry | RemoveEntry | Reroll | If | ForEach | Repeat | Do | Leave | Refuse | Keep | On
    | Choose | Reveal | Give | Lift | End
)  # fmt: skip
Block: TypeAlias = tuple[Statement, ...]
