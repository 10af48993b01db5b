"""A ruleset, checked and ready to run."""

from dataclasses import dataclass, field
from typing import Any, Literal

from movebook.grammar.basics import Node
from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.interpreter.model import code as c
from movebook.interpreter.model.book import Book, PackedWhenPickled
from movebook.interpreter.model.types import NONE, Type
from movebook.interpreter.model.values import Ref, Value

# Among what a worked-out field reads: which sheets there are. It has a space, so no field can share it.
SEARCH = "every sheet"


class Field(Node):
    span: Span
    name: str
    key: str
    position: int
    shape: c.Shape
    initial: Value
    about: str

    @property
    def entry_kind(self) -> str | None:
        """The kind of the entries that it owns, if it is a `many` of sheets."""
        item = self.shape.type.item
        return item.name if item and item.form == "sheet" else None


class ReadyMade(Node):
    """`values` are those of a new copy, and `sets` has the keys of the fields that it gives a value.

    `starting` has the keys of its abilities, and `creation` the units to run for each copy.
    """

    key: str
    title: str
    about: str
    values: tuple[Value, ...]
    sets: tuple[str, ...]
    starting: tuple[str, ...]
    creation: list[int]


@dataclass(eq=False, repr=False)
class Kind:
    """A kind of sheet. `derived` maps its worked-out fields to their units; `tied` lists fields with a named bound.

    A field such as `trust: number for each character` holds entries of a kind of its own, with `for_each` set. Each
    is named after another sheet, and has one field, with the key of the field that holds it.
    """

    name: str
    key: str
    fields: dict[str, Field] = field(default_factory=dict)
    derived: dict[str, int] = field(default_factory=dict)
    tied: tuple[str, ...] = ()
    for_each: str | None = None
    # The positions of the fields that a worked-out field, of any kind, may read.
    sources: tuple[int, ...] = ()
    # For each worked-out field, and each `tied` one's range: the keys of the fields that its lines name, on any sheet,
    # and perhaps SEARCH; or None if it may read any.
    reads: dict[str, frozenset[str] | None] = field(default_factory=dict)
    # The keys of the fields that hold its playbook and its chosen abilities, if it can have any.
    playbook_field: str | None = None
    abilities_field: str | None = None
    # Its ready-mades, by their titles' keys, and the key of the field that says which of them a sheet is a copy of.
    ready_mades: dict[str, ReadyMade] = field(default_factory=dict)
    like_field: str | None = None
    # The key of the ability that a field needs, by the field's key.
    owned: dict[str, str] = field(default_factory=dict)
    # The units of its `at creation` blocks.
    creation: list[int] = field(default_factory=list)
    # The key of the field that lists each use of something that can be used only so often.
    uses_field: str | None = None
    # By a field's key, or "" for the whole sheet: a unit that gives the names of those who alone see it, or none.
    secrets: dict[str, int] = field(default_factory=dict)
    # The keys of the fields under each heading, and `clock`, `dots` or `boxes` for those that are drawn so.
    sections: dict[str, list[str]] = field(default_factory=dict)
    drawn: dict[str, str] = field(default_factory=dict)
    # By a field's key: a unit that says whether it applies. It reads only the sheet's own stored fields.
    drawn_while: "dict[str, Unit]" = field(default_factory=dict)
    # The key that each renamed field has now, by the key that it had.
    renamed: dict[str, str] = field(default_factory=dict)


class Ability(Node):
    """`full_title` tells it from others of the same `title`. `gained` and `lost` hold the units of its blocks."""

    key: str
    title: str
    full_title: str
    kind: str
    playbook: str | None
    about: str
    replaces: frozenset[str]
    gained: list[int]
    lost: list[int]


class Playbook(Node):
    """`offers` holds the keys of all its abilities, the `starting` ones too."""

    key: str
    title: str
    kind: str
    about: str
    starting: tuple[str, ...]
    offers: tuple[str, ...]
    creation: list[int]


class Band(Node):
    """A flag has no range and is never the outcome.

    One that `wins` has no range either, and matches by its condition alone. It then counts as the band that it is
    `beside`, and stands a `step` above or below that on the ladder. With none, it is on no ladder.
    """

    span: Span
    name: str
    key: str
    low: int | None
    high: int | None
    condition: c.Expression | None
    flag: bool = False
    wins: bool = False
    beside: str | None = None
    step: int = 0

    def holds(self, score: int) -> bool:
        return (self.low is None or self.low <= score) and (self.high is None or score <= self.high)


class Scoring(Node):
    """How a named roll is judged, once its unit's body has run and set the slot `total`.

    `follows` pairs each plain `let` with the slots that it reads, to work it out again when one changes.
    `ladder` holds the keys of the bands that can be the outcome, worst first. `dice` holds the slots of its dice.
    """

    judge: c.Expression | None
    bands: dict[str, Band]
    ladder: tuple[str, ...]
    follows: tuple[tuple[c.Let, frozenset[str]], ...]
    ons: tuple[c.On, ...]
    dice: tuple[str, ...] = ()


class RollRule(Node):
    """A rule that runs after a roll. `revises` holds the slots of the roll that it may change. See roll_rules.py."""

    unit: int
    runs_again: bool
    revises: frozenset[str]
    is_cap: bool = False


@dataclass(eq=False, repr=False)
class Unit:
    """One runnable body. A procedure or roll has a unit for each acting kind and each list of argument types; a rule
    has one for each unit that it is around and each move that it is `in`.
    """

    id: int
    sort: Literal["move", "procedure", "roll", "value", "derived", "rule", "example"]
    name: str
    key: str
    span: Span
    kind: str
    parameters: tuple[str, ...] = ()
    body: c.Block = ()
    result: Type = NONE
    # What its own lines hold, for finding what a move can reach.
    links: set[int] = field(default_factory=set)
    plays: set[str] = field(default_factory=set)
    asks: list[c.Ask] = field(default_factory=list)
    lists: list[c.Choose] = field(default_factory=list)
    writes: set[str] = field(default_factory=set)
    starts: set[str] = field(default_factory=set)
    ends: set[str] = field(default_factory=set)
    # What it and all that it calls may do: any of `asks`, `throws`, `changes`, and `you` for reading the acting sheet.
    # `reads dice` is for a roll's dice from outside it.
    effects: set[str] = field(default_factory=set)
    # The rules around it.
    before: list[int] = field(default_factory=list)
    after: list[int] = field(default_factory=list)
    # For a move or a rule: the ability that it needs. A move's `twins` are those of other playbooks with its title.
    ability: str | None = None
    twins: tuple[int, ...] = ()
    # For a rule: its key in the book, which tells it from others of the same title.
    written_key: str = ""
    # For a rule in another sheet's ability: whether that is `the` sheet of its kind, one that the move `faces`, an
    # entry that the acting sheet `owns`, or `any` at the table.
    holder: Literal["the", "faces", "owns", "any"] | None = None
    holder_kind: str = ""
    # For a move, or a table that another unit rolls on.
    role: str | None = None
    is_table: bool = False
    # Whether it reads `count(picked)`.
    counts_picks: bool = False
    # What is found out about all that a move can run, when that is first needed. See reach.py.
    reached: frozenset[str] | None = None
    # For a roll. `bonus_slot` is the parameter that takes bonuses, or `total`; it is None if it takes none.
    bonus_slot: str | None = None
    scoring: Scoring | None = None
    after_in_order: list[RollRule] | None = None
    # For a rule.
    within: str | None = None
    during: frozenset[str] | None = None
    ahead_of: frozenset[str] = frozenset()
    lasting: bool = False
    optional: bool = False
    allowance: c.Allowance | None = None
    threshold: c.Expression | None = None
    falls: bool = False


class Given(Node):
    """With a `kind`, the path starts with the name of a sheet of that kind; with no `value`, it only makes it."""

    span: Span
    path: tuple[str, ...]
    value: c.Expression | None
    kind: str | None = None


class Adding(Node):
    kind: str
    name: str


class Step(Node):
    """A move that an example plays, by its key, a sheet that it adds, or a statement that it runs; with its answers."""

    span: Span
    action: str | Adding | c.Statement
    actor: str | None = None
    inputs: tuple[tuple[str, c.Expression], ...] = ()
    dice: tuple[int, ...] = ()
    picks: tuple[str, ...] = ()


class Expect(Node):
    """`shown` holds the parts of the condition whose values help to explain a failure."""

    span: Span
    condition: c.Expression
    shown: tuple[tuple[str, c.Expression], ...]


class Example(Node):
    span: Span
    title: str
    unit: int
    steps: tuple[Given | Step | Expect, ...]


@dataclass(eq=False, repr=False)
class Program(PackedWhenPickled):
    """The units, and the tables by which a move finds the one to run."""

    _PACKED = ("examples",)

    book: Book
    kinds: dict[str, Kind] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)
    moves: dict[str, int] = field(default_factory=dict)
    # Units of top-level values, by key and acting kind.
    values: dict[tuple[str, str], int] = field(default_factory=dict)
    # Units of `whenever` rules, by field key; and of `at start of` and `at end of` rules, by period.
    watchers: dict[str, list[int]] = field(default_factory=dict)
    beginnings: dict[str, list[int]] = field(default_factory=dict)
    endings: dict[str, list[int]] = field(default_factory=dict)
    playbooks: dict[str, Playbook] = field(default_factory=dict)
    abilities: dict[str, Ability] = field(default_factory=dict)
    # The keys of the abilities that a title may mean, by its key.
    titled: dict[str, list[str]] = field(default_factory=dict)
    # What has been worked out of which abilities a sheet has, by what it stores.
    held: dict[tuple[str, Value, Value], frozenset[str]] = field(default_factory=dict)
    # What has been found out of each move that was played: all that it can run. See reach.py.
    reaches: dict[int, list[Unit]] = field(default_factory=dict)
    # The latest sheets that each viewer had, and what was worked out on them. See remembered.py.
    worked_out: dict[str | None, tuple[dict[Ref, Any], dict[Any, Any]]] = field(default_factory=dict)
    # The title of each optional rule, by its key.
    toggles: dict[str, str] = field(default_factory=dict)
    # The titles of the allowances that come back when each period ends.
    allowances: dict[str, set[str]] = field(default_factory=dict)
    # These cost a little in every roll, so they are on only if some line needs them.
    traces_terms: bool = False
    reads_dice: bool = False
    # Whether any kind has an `only ... sees` line.
    has_secrets: bool = False
    examples: list[Example] = field(default_factory=list)
    # What whoever plays should hear of, though it stops nothing: that a file's encoding had to be guessed.
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def first_kind(self) -> str:
        return next(iter(self.kinds))

    @property
    def entry_kinds(self) -> set[str]:
        """The kinds that some field holds as its entries."""
        return {each.entry_kind for kind in self.kinds.values() for each in kind.fields.values() if each.entry_kind}

    def move(self, key: str) -> Unit:
        return self.units[self.moves[key]]
