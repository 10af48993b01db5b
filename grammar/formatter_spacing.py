"""Spells one line in the canonical way: lower-case keywords and dice, plain symbols, and even spacing."""

from collections.abc import Sequence

from movebook.grammar import nodes as n
from movebook.grammar.diagnostic import Span
from movebook.grammar.lexer import Token

_AS_WRITTEN = frozenset(["NAME", "DIE_NAME", "NUMBER", "PROSE"])
_HUGS_LEFT = frozenset(["COMMA", "CLAUSE_COMMA", "COLON", "RPAR", "RSQB", "DOT", "SIDES"])
_HUGS_RIGHT = frozenset(["LPAR", "LSQB", "DOT"])
_SIGNS = frozenset(["PLUS", "MINUS", "SLASH"])
_BUILT_IN_TYPES = ("number", "text")

_Place = tuple[int, int]


class Spacing:
    """The same `-` may subtract, negate or join a range; the declaration's tree says which."""

    def __init__(self, declaration: object) -> None:
        self._right_operands: set[_Place] = set()
        self._range_ends: dict[_Place, int] = {}
        self._types: dict[_Place, n.NamedType] = {}
        for node in n.walk(declaration):
            if type(node) is n.Binary:
                self._right_operands.add(_place(node.right.span))
            elif type(node) is n.Range:
                self._range_ends[_place(node.span)] = node.span.end
            elif type(node) is n.NamedType:
                self._types[_place(node.span)] = node

    def line(self, tokens: Sequence[Token]) -> str:
        tokens = [token for token in tokens if token.text]
        pieces = [self._spelled(tokens[0])]
        range_end = 0
        for index in range(1, len(tokens)):
            left, right = tokens[index - 1], tokens[index]
            if right.span.column < range_end:
                spaced = _is_keyword(left) or _is_keyword(right)
            else:
                ends_range = left.span.end == range_end
                spaced = right.type not in _HUGS_LEFT if ends_range else self._spaced(tokens, index)
                type_before = self._types.get(_place(left.span)) if left.type == "NAME" else None
                range_end = type_before.span.end if type_before else self._range_ends.get(_place(right.span), 0)
            pieces += [" " * spaced, self._spelled(right)]
        return "".join(pieces)

    def _spaced(self, tokens: Sequence[Token], index: int) -> bool:
        left, right = tokens[index - 1], tokens[index]
        if left.type in _HUGS_RIGHT or right.type in _HUGS_LEFT or (left.type, right.type) == ("NAME", "LPAR"):
            return False
        if left.type in _SIGNS:
            return _place(right.span) in self._right_operands or (index > 1 and tokens[index - 2].type == "ROLL")
        return right.type != "SLASH" or _place(tokens[index + 1].span) in self._right_operands

    def _spelled(self, token: Token) -> str:
        if token.type == "STRING":
            return _straightened(token.text)
        if token.type in _AS_WRITTEN and not (token.key in _BUILT_IN_TYPES and _place(token.span) in self._types):
            return token.text
        return token.key.lower()


def _straightened(quoted: str) -> str:
    """Straight quotes can hold no other quotes but curly ones in pairs."""
    inside = quoted[1:-1]
    unpaired = "".join(c for c in inside if c in '"“”').replace("“”", "")
    return quoted if unpaired else f'"{inside}"'


def _is_keyword(token: Token) -> bool:
    return token.type != "NAME" and token.key.isalpha()


def _place(span: Span) -> _Place:
    return span.line, span.column
