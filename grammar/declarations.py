"""The top of the syntax tree: what a file declares, and how it changes what other files declare."""

from typing import TypeAlias

from movebook.grammar import nodes as n
from movebook.grammar.basics import Node
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span

LANGUAGE_VERSION = 1


class Language(Node):
    span: Span
    version: int


class Header(Node):
    """`ruleset`, `about`, `credit` or `group`, with its text."""

    span: Span
    keyword: str
    text: str


class Extends(Node):
    span: Span
    bases: tuple[n.Name, ...]
    by_default: bool


class Vocabulary(Node):
    """`roles` or `periods`, with their names."""

    span: Span
    keyword: str
    names: tuple[n.Name, ...]


class Show(Node):
    """What players read for a name."""

    span: Span
    name: n.Name
    text: str


class Bookkeeping(Node):
    """What transcripts leave out: names, fields as `kind.field`, and lasting rules by their quoted titles."""

    span: Span
    items: tuple[n.Name | n.Member | n.Literal, ...]


class Move(Node):
    """`kind` may also be a role. A random table is a move whose body ends in its rows, so it can be run by itself.

    In a book, a move or a rule that was written in an ability stands by itself, with that ability's key as `owner`.
    """

    span: Span
    name: n.Name
    kind: n.Name | None
    when: n.Prose | None
    body: n.Block
    uses: n.Uses | None = None
    is_table: bool = False
    owner: str | None = None


class Field(Node):
    """With `for_each`, it holds a number for each sheet of that kind."""

    span: Span
    name: n.Name
    type: n.TypeNode
    initial: n.Expression | None
    about: str
    for_each: n.Name | None = None


class Sight(Node):
    """Who alone sees some fields, or with no `fields` the whole sheet. With no `viewers`, everyone does."""

    span: Span
    viewers: tuple[n.Expression, ...]
    fields: tuple[n.Name, ...]
    condition: n.Expression | None = None


class Section(Node):
    span: Span
    title: str
    fields: tuple[n.Name, ...]


class Drawn(Node):
    span: Span
    fields: tuple[n.Name, ...]
    style: n.Name


class DrawnWhile(Node):
    span: Span
    fields: tuple[n.Name, ...]
    condition: n.Expression


class Renamed(Node):
    span: Span
    field: n.Name
    old: n.Name


class Creation(Node):
    span: Span
    body: n.Block


SheetNote: TypeAlias = Sight | Section | Drawn | DrawnWhile | Renamed | Creation


class Sheet(Node):
    """`notes` are the lines that say something of its fields, and declare none."""

    span: Span
    name: n.Name
    lines: tuple[Field | n.Let, ...]
    notes: tuple[SheetNote, ...] = ()


class Words(Node):
    span: Span
    name: n.Name
    words: tuple[n.Word, ...]


class Die(Node):
    span: Span
    name: n.Name
    faces: tuple[int, ...]
    again: n.Range | None
    # For `d66: tens and units`.
    of_digits: bool = False

    @property
    def faces_thrown_again(self) -> frozenset[int]:
        return frozenset(filter(self.again.holds, self.faces) if self.again else ())


class Total(Node):
    """`total E`, or `judge by E` for the number that the bands read."""

    span: Span
    keyword: str
    value: n.Expression


class Position(Node):
    """`timing` is before or after; for a band, above or below."""

    span: Span
    timing: str
    label: n.Name


class Band(Node):
    """With no range it is a flag: a named condition that is never the outcome.

    One that `wins` is written with no range, and has one that is open at both ends. While its condition holds, the
    roll is in no other band but the one that it is `beside`, and those around that.
    """

    span: Span
    name: n.Name
    range: n.Range | None
    condition: n.Expression | None
    wins: bool = False
    beside: Position | None = None


class BandsOf(Node):
    """It is gone from a book, which has that roll's bands in its place."""

    span: Span
    roll: n.Name


class Bonuses(Node):
    """`bonuses go to NAME`; with no `target`, `no bonuses`."""

    span: Span
    target: n.Name | None = None


class RollDefinition(Node):
    span: Span
    name: n.Name
    default: bool
    parameters: tuple[n.Name, ...]
    lines: tuple[n.Statement | Total | Band | BandsOf | Bonuses, ...]


class Procedure(Node):
    """A phrase is one too. Its name is its wording, as in `suffer (amount) harm`, and `is_phrase` knows its key."""

    span: Span
    name: n.Name
    parameters: tuple[n.Name, ...]
    body: n.Block


class Around(Node):
    """Before or after a `move`, `roll`, `procedure` or `value`. `slots` are the rule's own names for a phrase's."""

    span: Span
    timing: str
    sort: str
    name: n.Name
    slots: tuple[n.Name, ...] = ()


class AroundAny(Node):
    """Before or after whichever of these moves the game has."""

    span: Span
    timing: str
    moves: tuple[n.Name, ...]


class Whenever(Node):
    span: Span
    field: n.Expression
    falls: bool
    threshold: n.Expression


class AtEnd(Node):
    span: Span
    period: n.Name


class AtStart(Node):
    span: Span
    period: n.Name


class Price(Node):
    """The `cost:` block of an optional rule."""

    span: Span
    body: n.Block


class Rule(Node):
    """`moves` are those that it is `in`. `may_lack` names the clauses, `in` and `during`, that say `any of`.

    With `facing`, it is for those who face the sheet that has its ability, and with `for_every` for every
    sheet of its `kind`. A rule in an ability may be `untitled`.
    """

    span: Span
    name: n.Name
    lasting: bool
    trigger: Around | AroundAny | Whenever | AtEnd | AtStart
    body: n.Block
    moves: tuple[n.Name, ...] = ()
    kind: n.Name | None = None
    optional: bool = False
    during: tuple[n.Name, ...] = ()
    may_lack: tuple[str, ...] = ()
    ahead_of: tuple[n.Name, ...] = ()
    uses: n.Uses | None = None
    condition: n.Expression | None = None
    price: Price | None = None
    facing: bool = False
    for_every: bool = False
    untitled: bool = False
    owner: str | None = None


class Turning(Node):
    """`when gained:`, `when lost:` or `when used:`."""

    span: Span
    event: str
    body: n.Block


class Replaces(Node):
    span: Span
    titles: tuple[n.Name, ...]


HeldLine: TypeAlias = n.Say | Field | n.Let | SheetNote | Move | Rule | Turning | Replaces


class Ability(Node):
    """In a playbook, one with no `lines` names an ability that is declared elsewhere. `is_move` is for a playbook's
    `move` line. In a book, a playbook holds only such names, and each ability is a definition with its `playbook`.
    """

    span: Span
    name: n.Name
    kind: n.Name | None
    condition: n.Expression | None
    lines: tuple[HeldLine, ...]
    starting: bool = False
    is_move: bool = False
    group: str = ""
    playbook: n.Name | None = None


class AbilityGroup(Node):
    """It is gone from a book, where each ability has its `group`."""

    span: Span
    title: str
    lines: tuple[Ability, ...]


class Playbook(Node):
    span: Span
    name: n.Name
    kind: n.Name | None
    lines: tuple[HeldLine | Ability | AbilityGroup, ...]


class ReadyMade(Node):
    """A sheet or an entry to copy from. Its name's key starts with that of its kind. All its abilities are starting."""

    span: Span
    name: n.Name
    kind: n.Name
    bindings: tuple[n.Binding, ...]
    lines: tuple[HeldLine | Ability, ...]


# What can hold abilities, and what can hold fields, moves and rules.
Bundle: TypeAlias = Playbook | ReadyMade
Holder: TypeAlias = Playbook | ReadyMade | Ability
Definition: TypeAlias = (
    Move | Sheet | Words | Die | RollDefinition | Procedure | Rule | n.Let | n.Ask | n.PickList | Holder
)


class Private(Node):
    """It is gone from a book, where `is_private` knows the definition by its key."""

    span: Span
    definition: Procedure | n.Let | n.PickList


# ---------------------------------------------------------------- house rules


class Setting(Node):
    span: Span
    name: n.Name
    value: n.Expression


class Replace(Node):
    """A whole definition at top level; inside `amend`, one of its lines or the prose of its `when`."""

    span: Span
    new: Definition | n.Statement | Field | Total | Band | n.Prose | Creation | Turning


class RemoveDefinition(Node):
    span: Span
    sort: str
    name: n.Name


class RemovePart(Node):
    """A band, a field or a word."""

    span: Span
    name: n.Name


class RemoveOffer(Node):
    """Takes an ability out of one playbook."""

    span: Span
    title: n.Name


class RemoveOn(Node):
    span: Span
    selectors: tuple[n.Name | n.Range, ...]


class AddOption(Node):
    span: Span
    position: Position | None
    list_name: n.Name | None
    options: tuple[n.Option, ...]


class ReplaceOption(Node):
    """With no options, `remove option`."""

    span: Span
    label: n.Name
    options: tuple[n.Option, ...]


class AddWord(Node):
    span: Span
    word: n.Word
    position: Position | None
    target: n.Name | None = None


class AddBlock(Node):
    """`place` is `before roll` or `at start`."""

    span: Span
    place: str
    body: n.Block


Change: TypeAlias = (
    n.Statement
    | Field
    | Total
    | Band
    | Replace
    | RemovePart
    | RemoveOn
    | AddOption
    | ReplaceOption
    | AddWord
    | AddBlock
    | SheetNote
    | BandsOf
    | Bonuses
    | n.Row
    | HeldLine
    | Ability
    | AbilityGroup
    | RemoveOffer
    | n.Binding
)


class Amend(Node):
    span: Span
    sort: str
    name: n.Name
    changes: tuple[Change, ...]


# ---------------------------------------------------------------- examples


class Assignment(Node):
    span: Span
    target: n.Expression
    value: n.Expression


class Given(Node):
    span: Span
    assignments: tuple[Assignment, ...]


class GivenSheet(Node):
    """One that `is_added` goes through creation, as at a table."""

    span: Span
    kind: n.Name
    name: str
    bindings: tuple[n.Binding, ...]
    is_added: bool = False


class Dice(Node):
    span: Span
    faces: tuple[int, ...]


class Pick(Node):
    span: Span
    labels: tuple[n.Name, ...]


class Expect(Node):
    span: Span
    condition: n.Expression


class Example(Node):
    span: Span
    name: n.Name
    steps: tuple[Given | GivenSheet | n.Play | Dice | Pick | Expect | n.Give | n.End | n.Start, ...]


HouseRule: TypeAlias = Setting | Replace | RemoveDefinition | Amend
Declaration: TypeAlias = (
    Definition | Language | Header | Extends | Vocabulary | Show | Bookkeeping | Example | HouseRule | Private
)


class Comment(Node):
    span: Span
    text: str
    alone: bool


class File(Node):
    """A parsed file. `unread` holds the keys of names in broken declarations, so that using one is not also a fault."""

    name: str
    declarations: tuple[Declaration, ...]
    comments: tuple[Comment, ...]
    diagnostics: tuple[Diagnostic, ...]
    unread: frozenset[str]


def refuse_newer_language(file: File, text: str) -> None:
    for line in file.declarations:
        if type(line) is Language and line.version > LANGUAGE_VERSION:
            message = f"This file is in language {line.version}, and this Movebook reads up to {LANGUAGE_VERSION}."
            refusal = Diagnostic("newer-language", message, line.span, "Upgrade Movebook to use it.")
            raise MovebookError(refusal._replace(source=text.split("\n")[line.span.line - 1]))


# The sort of each definition, within which its name is its own.
# `let` and `ask` share their names, as `value`.
SORTS: dict[type, str] = {
    Move: "move",
    Sheet: "sheet",
    Words: "words",
    Die: "die",
    RollDefinition: "roll",
    Procedure: "procedure",
    Rule: "rule",
    Playbook: "playbook",
    Ability: "ability",
    ReadyMade: "ready-made",
    n.PickList: "list",
    n.Let: "value",
    n.Ask: "value",
}
