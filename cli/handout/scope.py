"""What the names in view stand for, as a definition is put into words."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from movebook.cli.handout.index import Index
from movebook.grammar import declarations as d
from movebook.grammar import nodes as n

# How many procedures deep a call is told in place.
CALLS_DEEP = 4
# The answer to the question just asked.
THAT_NUMBER = "that number"


class Meaning(NamedTuple):
    """A name's wording. `value` is the expression that it stands in for, and `ask` the question that it answers."""

    text: str
    value: n.Expression | None = None
    ask: n.Ask | None = None
    is_own: bool = False
    is_dice_count: bool = False
    # For a yes/no: how to say that it holds, and that it does not.
    truth: tuple[str, str] | None = None


@dataclass
class Scope:
    """`needed` holds the definition's own names that its wording uses; `said`, the author's prose around this line."""

    index: Index
    kind: str
    nodes: list[object] = field(default_factory=list)
    names: dict[str, Meaning] = field(default_factory=dict)
    needed: frozenset[str] = frozenset()
    said: tuple[str, ...] = ()
    house_rule: str | None = None
    you: str = "you"
    in_procedure: bool = False
    in_option: bool = False
    hides_nothing: bool = False
    calling: tuple[str, ...] = ()

    def having(self, key: str, meaning: Meaning) -> "Scope":
        return replace(self, names={**self.names, key: meaning})

    @property
    def shows_all(self) -> bool:
        """House rules are what a table prints its own page for, so none of their lines is taken for bookkeeping."""
        return self.index.full or self.hides_nothing or self.house_rule is not None

    def own_field(self, node: n.Expression) -> d.Field | n.Let | None:
        """The field of the acting sheet that this reads."""
        if isinstance(node, n.Member) and self.is_you(node.owner):
            return self.index.fields.get(self.kind, {}).get(node.name.key)
        if isinstance(node, n.Name) and node.key not in self.names:
            return self.index.fields.get(self.kind, {}).get(node.key)
        return None

    def is_you(self, node: n.Expression) -> bool:
        if isinstance(node, n.Name) and node.key in self.names:
            return self.names[node.key].text == self.you
        return isinstance(node, n.Name) and node.key == "you"

    def is_dice_count(self, node: n.Expression) -> bool:
        return isinstance(node, n.Name) and node.key in self.names and self.names[node.key].is_dice_count

    def question(self, node: n.Expression) -> n.Ask | None:
        if not isinstance(node, n.Name) or self.own_field(node):
            return None
        return self.names[node.key].ask if node.key in self.names else self.index.book.find(n.Ask, node.key)

    def resolved(self, node: n.Expression) -> n.Expression:
        """Without its brackets or a needless `of you`; and for a name that stands for a constant, that constant."""
        while isinstance(node, n.Bracketed):
            node = node.inner
        match node:
            case n.Unary(operator="+" | "-") if (number := self.number(node.operand)) is not None:
                return n.Literal(node.span, -number if node.operator == "-" else number)
            case n.Of(part=n.Name(key=key)) if self.is_you(node.owner) and key not in self.names:
                is_shared = key in self.index.book.definitions["value"]
                return node.part if is_shared and not self.names_a_field(node.part) else node
            case n.Name(key=key) if key in self.names and isinstance(constant := self.names[key].value, n.Literal):
                return constant
        return node

    def names_a_field(self, node: n.Expression) -> bool:
        """Whether it is a question whose answer picks a field, as in `action of you`."""
        kind = type_name(self.question(node))
        return kind == "words" or kind in self.index.book.definitions["words"]

    def setting(self, node: n.Expression) -> n.Let | None:
        """The top-level `let` that a name reads, if no rule adjusts it."""
        if not isinstance(node, n.Name) or node.key in self.names or self.own_field(node):
            return None
        return None if f"value-{node.key}" in self.index.rules else self.index.book.find(n.Let, node.key)

    def number(self, node: n.Expression) -> int | None:
        value: n.Expression | None = self.resolved(node)
        if value and (setting := self.setting(value)):
            value = setting.value
        return value.value if isinstance(value, n.Literal) and type(value.value) is int else None


def type_name(declared: d.Field | n.Let | n.Ask | None) -> str:
    """The key of its type's name, such as `number` or a kind of sheet; else many, from or words."""
    match getattr(declared, "type", None):
        case n.NamedType(name=name):
            return name.key
        case n.Many():
            return "many"
        case n.From():
            return "from"
        case n.OneOf():
            return "words"
    return ""


def is_none(node: n.Expression | None) -> bool:
    return isinstance(node, n.Literal) and node.value is None
