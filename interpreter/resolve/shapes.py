"""Checks declared types, and the fields of each kind of sheet."""

from movebook.grammar import declarations as d
from movebook.grammar import nodes as n
from movebook.grammar.printer import expression_text, type_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Field
from movebook.interpreter.model.types import ANY, NUMBER, Type, describe
from movebook.interpreter.model.values import Value
from movebook.interpreter.resolve.fitting import fit
from movebook.interpreter.resolve.index import BUILT_IN_TYPES, type_of
from movebook.interpreter.resolve.scope import Scope

_OTHER_NAMES = {
    **dict.fromkeys(("int", "integer", "num"), "number"),
    **dict.fromkeys(("string", "str", "word", "name"), "text"),
    **dict.fromkeys(("bool", "boolean", "checkbox", "flag"), "yes/no"),
}


def check_words(scope: Scope, words: tuple[n.Word, ...]) -> None:
    seen: set[str] = set()
    for word in words:
        if word.name.key in seen:
            scope.report("duplicate", f"`{word.name.text}` is listed twice.", word.span)
        seen.add(word.name.key)
        if (word.number is None) != (words[0].number is None):
            help = "Give each word its number, as in `small = 1, large = 2`."
            scope.report("type-mismatch", "Only some of these words stand for numbers.", word.span, help)
            return


def shape_of(scope: Scope, node: n.TypeNode, optional: bool) -> c.Shape:
    book = scope.resolver.book
    type = type_of(book, node)
    single = node.item if isinstance(node, n.Many) else node
    if isinstance(single, n.OneOf):
        check_words(scope, single.words)
    if not isinstance(single, n.NamedType):
        return c.Shape(type, optional=optional)
    if declaration := book.find(d.Sheet, single.name.key) or book.find(d.Words, single.name.key):
        scope.refer(single.name.span, declaration.name.span)
    elif single.name.key not in BUILT_IN_TYPES:
        known = [*BUILT_IN_TYPES, *book.names("sheet"), *book.names("words")]
        help = "It can be `number`, `text`, `yes/no`, `one of` some words, or a kind of sheet."
        if usual := _OTHER_NAMES.get(single.name.key):
            known, help = [], f"Write `{usual}`."
        elif single.name.key in ("clock", "track") and single.high:
            known, help = [], "Write `number` with its range, and below it `draw NAME as a clock`, or `as boxes`."
        scope.unknown("kind of value", single.name, known, help)
    if (single.low or single.high) and (type if single is node else type_of(book, single)) not in (NUMBER, ANY):
        help = f"Write `{single.name.text}` by itself."
        scope.report("type-mismatch", "Only a number has a range.", single.span, help)
    low, high = single.low and _bound(scope, single.low), single.high and _bound(scope, single.high)
    if isinstance(low, c.Const) and isinstance(high, c.Const) and _number(low.value) > _number(high.value):
        scope.report("type-mismatch", "This range runs backwards.", single.span, "Put the lower number first.")
    return c.Shape(type, low, high, optional)


def _number(value: Value) -> int:
    return value if isinstance(value, int) else 0


def _bound(scope: Scope, end: n.Literal | n.Name) -> c.Expression:
    code = fit(scope, end, NUMBER)
    # A field's range cannot change from move to move, so a setting in it is read once.
    if isinstance(code, c.Shared) and scope.unit.sort == "derived":
        return c.Const(end.span, _number(constant(scope, end, NUMBER)))
    return code


def _start_of(shape: c.Shape) -> Value:
    type = shape.type
    if type.words:
        return type.words[0].text if type.form == "words" else type.words[0].number
    if type.form == "number":
        low, high = (_number(end.value) if isinstance(end, c.Const) else 0 for end in (shape.low, shape.high))
        return low if low > 0 else min(high, 0)
    starts: dict[str, Value] = {"text": "", "yes/no": False, "list": ()}
    return starts.get(type.form)


def checked_field(scope: Scope, line: d.Field, position: int) -> Field:
    if isinstance(line.type, n.From):
        help = "Give it a kind of sheet, or `one of` some words."
        scope.report("type-mismatch", f"`{type_text(line.type)}` is for questions, not fields.", line.type.span, help)
    is_none = isinstance(line.initial, n.Literal) and line.initial.value is None
    shape = shape_of(scope, line.type, is_none)
    if shape.type.form == "sheet":
        shape = shape._replace(optional=True)
    initial = _start_of(shape)
    if is_none and shape.type.form != "list":
        initial = None
    elif line.initial and not is_none:
        initial = constant(scope, line.initial, shape.type)
        low, high = (end.value if isinstance(end, c.Const) else initial for end in (shape.low, shape.high))
        if type(initial) is int and not _number(low) <= initial <= _number(high):
            message = f"{initial} is outside this field's range, {type_text(line.type)}."
            scope.report("type-mismatch", message, line.initial.span, "Start it inside the range, or widen the range.")
    return Field(*line.name, position, shape, initial, line.about)


def constant(scope: Scope, node: n.Expression, wanted: Type) -> Value:
    """A value that is known before any move: written out, or a setting that is."""
    if isinstance(node, n.ListOf) and wanted.form == "list" and wanted.element.form != "sheet":
        return tuple(constant(scope, item, wanted.element) for item in node.items)
    found = len(scope.resolver.diagnostics)
    code = fit(scope, node, wanted)
    while isinstance(code, c.Shared):
        body = scope.resolver.program.units[code.unit].body
        if len(body) != 1 or not isinstance(body[0], c.Leave) or body[0].value is None:
            break
        code = body[0].value
    if isinstance(code, c.Const):
        return code.value
    if found == len(scope.resolver.diagnostics):
        help = f"Write {describe(wanted)} out in full. For a value that is worked out, use `let` on the sheet."
        scope.report("type-mismatch", f"`{expression_text(node)}` is not known before play.", node.span, help)
    return _start_of(c.Shape(wanted))
