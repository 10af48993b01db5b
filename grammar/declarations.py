"""The top of the syntax tree: what a file declares, and how it changes what other files declare."""

from typing import NamedTuple, TypeAlias

from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span
from movebook.grammar.nodes import (
    Ask,
    Binding,
    Block,
    End,
    Expression,
    Give,
    Let,
    Literal,
    Member,
    Name,
    Option,
    PickList,
    Play,
    Prose,
    Range,
    Statement,
    TypeNode,
    Word,
)  # fmt: skip

LANGUAGE_VERSION = 1


class Language(NamedTuple):
    span: Span
    version: int


class Header(NamedTuple):
    """`ruleset`, `about`, `credit` or `group`, with its text."""

    span: Span
    keyword: str
    text: str


class Extends(NamedTuple):
    span: Span
    bases: tuple[Name, ...]
    by_default: bool


class Vocabulary(NamedTuple):
    """`roles` or `periods`, with their names."""

    span: Span
    keyword: str
    names: tuple[Name, ...]


class Show(NamedTuple):
    """What players read for a name."""

    span: Span
    name: Name
    text: str


class Bookkeeping(NamedTuple):
    """What transcripts leave out: names, fields as `kind.field`, and lasting rules by their quoted titles."""

    span: Span
    items: tuple[Name | Member | Literal, ...]


class Move(NamedTuple):
    span: Span
    name: Name
    kind: Name | None
    when: Prose | None
    body: Block


class Field(NamedTuple):
    span: Span
    name: Name
    type: TypeNode
    initial: Expression | None
    about: str


class Sheet(NamedTuple):
    span: Span
    name: Name
    lines: tuple[Field | Let, ...]


class Words(NamedTuple):
    span: Span
    name: Name
    words: tuple[Word, ...]


class Die(NamedTuple):
    span: Span
    name: Name
    faces: tuple[int, ...]
    again: Range | None

    @property
    def faces_thrown_again(self) -> frozenset[int]:
        return frozenset(filter(self.again.holds, self.faces) if self.again else ())


class Total(NamedTuple):
    """`total E`, or `judge by E` for the number that the bands read."""

    span: Span
    keyword: str
    value: Expression


class Band(NamedTuple):
    """With no range it is a flag: a named condition that is never the outcome."""

    span: Span
    name: Name
    range: Range | None
    condition: Expression | None


class RollDefinition(NamedTuple):
    span: Span
    name: Name
    default: bool
    parameters: tuple[Name, ...]
    lines: tuple[Statement | Total | Band, ...]


class Procedure(NamedTuple):
    span: Span
    name: Name
    parameters: tuple[Name, ...]
    body: Block


class Around(NamedTuple):
    """Before or after a `move`, `roll`, `procedure` or `value`."""

    span: Span
    timing: str
    sort: str
    name: Name


class Whenever(NamedTuple):
    span: Span
    field: Expression
    falls: bool
    threshold: Expression


class AtEnd(NamedTuple):
    span: Span
    period: Name


class Rule(NamedTuple):
    span: Span
    name: Name
    lasting: bool
    trigger: Around | Whenever | AtEnd
    moves: tuple[Name, ...]
    kind: Name | None
    body: Block


Definition: TypeAlias = Move | Sheet | Words | Die | RollDefinition | Procedure | Rule | Let | Ask | PickList

# ---------------------------------------------------------------- house rules


class Setting(NamedTuple):
    span: Span
    name: Name
    value: Expression


class Replace(NamedTuple):
    """A whole definition at top level; inside `amend`, one of its lines or the prose of its `when`."""

    span: Span
    new: Definition | Statement | Field | Total | Band | Prose


class RemoveDefinition(NamedTuple):
    span: Span
    sort: str
    name: Name


class RemovePart(NamedTuple):
    """A band, a field or a word."""

    span: Span
    name: Name


class RemoveOn(NamedTuple):
    span: Span
    selectors: tuple[Name | Range, ...]


class Position(NamedTuple):
    span: Span
    timing: str
    label: Name


class AddOption(NamedTuple):
    span: Span
    position: Position | None
    list_name: Name | None
    options: tuple[Option, ...]


class ReplaceOption(NamedTuple):
    """With no options, `remove option`."""

    span: Span
    label: Name
    options: tuple[Option, ...]


class AddWord(NamedTuple):
    span: Span
    word: Word
    position: Position | None
    target: Name | None = None


class AddBlock(NamedTuple):
    """`place` is `before roll` or `at start`."""

    span: Span
    place: str
    body: Block


Change: TypeAlias = (
    Statement | Field | Total | Band | Replace | RemovePart | RemoveOn | AddOption | ReplaceOption | AddWord | AddBlock
)


class Amend(NamedTuple):
    span: Span
    sort: str
    name: Name
    changes: tuple[Change, ...]


# ---------------------------------------------------------------- examples


class Assignment(NamedTuple):
    span: Span
    target: Expression
    value: Expression


class Given(NamedTuple):
    span: Span
    assignments: tuple[Assignment, ...]


class GivenSheet(NamedTuple):
    span: Span
    kind: Name
    name: str
    bindings: tuple[Binding, ...]


class Dice(NamedTuple):
    span: Span
    faces: tuple[int, ...]


class Pick(NamedTuple):
    span: Span
    labels: tuple[Name, ...]


class Expect(NamedTuple):
    span: Span
    condition: Expression


class Example(NamedTuple):
    span: Span
    name: Name
    steps: tuple[Given | GivenSheet | Play | Dice | Pick | Expect | Give | End, ...]


HouseRule: TypeAlias = Setting | Replace | RemoveDefinition | Amend
Declaration: TypeAlias = (
    Definition | Language | Header | Extends | Vocabulary | Show | Bookkeeping | Example | HouseRule
)


class Comment(NamedTuple):
    span: Span
    text: str
    alone: bool


class File(NamedTuple):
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
