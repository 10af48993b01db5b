"""Whether a value of one type can stand where another is wanted, and the conversion that it needs."""

from movebook.grammar import nodes as n
from movebook.grammar.names import listed, suggest
from movebook.grammar.printer import expression_text
from movebook.interpreter.model import code as c
from movebook.interpreter.model.types import ANY, ANY_ROLL, ANY_SHEET, NUMBER, YES_NO, Type, describe, list_of
from movebook.interpreter.resolve.scope import Scope, Typed


def is_numeric(type: Type) -> bool:
    return type.form in ("number", "dice") or type.stands_for_numbers or (type.item or ANY).form == "number"


def converted(given: Typed, wanted: Type) -> c.Expression | None:
    """The code that gives `wanted` from `given`, or None if there is none."""
    code, type = given
    if type == wanted or "any" in (type.form, wanted.form):
        return code
    match wanted.form:
        case "number" if is_numeric(type):
            if wanted.words and isinstance(code, c.Const) and not wanted.word(str(code.value)):
                return None
            return code if type.form == "number" else c.Convert(code.span, "number", code, type)
        case "dice" if is_numeric(type):
            number = converted(given, NUMBER) if type.form == "words" else code
            return number and c.Convert(code.span, "dice", number, type)
        case "yes/no" if isinstance(code, c.Picked) or (isinstance(code, c.PickCount) and code.source):
            return c.Operation(code.span, ">", (code, c.Const(code.span, 0)))
        case "text" if type.form == "words":
            return code
        case "words" if type.form == "words":
            return code if all(wanted.word(word.key) for word in type.words) else None
        case "words" if type.form == "text" and isinstance(code, c.Const):
            word = wanted.word(str(code.value))
            return c.Const(code.span, word.text) if word else None
        case "sheet" if type.form == "sheet":
            return code if not (type.name and wanted.name) else None
        case "sheet" if type.form == "text":
            return c.SheetNamed(code.span, code, wanted.name)
        case "roll" if type.form == "roll":
            return code
        case "list" if type.form == "dice" and wanted.element.form in ("number", "any"):
            return c.Convert(code.span, "list", code, type)
        case "list" if type.form == "list":
            item = c.Local(code.span, "it", "it")
            fitted = converted(Typed(item, type.element), wanted.element)
            return code if fitted is item else fitted and c.Each(code.span, "it", code, fitted)
    return None


def fit(scope: Scope, node: n.Expression, wanted: Type, optional: bool = False) -> c.Expression:
    given = scope.expression(node, wanted)
    return given.code if given.type is wanted else fitted(scope, node, given, wanted, optional)


def fitted(scope: Scope, node: n.Expression, given: Typed, wanted: Type, optional: bool = False) -> c.Expression:
    if given.type.form == "none" and (optional or wanted.form in ("sheet", "roll")):
        return given.code
    if given.type.form == "none" and wanted.form == "list":
        return c.Const(node.span, ())
    return converted(given, wanted) or mismatch(scope, node, given.type, describe(wanted), _advice(node, given, wanted))


def mismatch(scope: Scope, node: n.Expression, given: Type, wanted: str, help: str = "") -> c.Expression:
    message = f"`{expression_text(node)}` is {describe(given)}, but {wanted} is needed here."
    return scope.report("type-mismatch", message, node.span, help).code


def _advice(node: n.Expression, given: Typed, wanted: Type) -> str:
    text = expression_text(node)
    if wanted.form == "number" and given.type.form == "list":
        return f"For how many there are, write `count({text})`."
    if wanted.form == "number" and isinstance(given.code, c.InBand):
        return f"A band is a test by itself, as in `if {text}:`."
    if wanted.form == "yes/no" and isinstance(node, n.Literal):
        return "Write `yes` or `no`, with no quotes." if isinstance(node.value, str) else "Write `yes` or `no`."
    if wanted.form == "number" and isinstance(node, n.Literal) and isinstance(node.value, bool):
        return "Write a number, or declare it as `yes/no`."
    if wanted.form == "number" and given.type.form == "yes/no":
        return f"To count it as 1, write `(1 if {text} else 0)`."
    if wanted.form == "number" and given.type.form == "roll":
        return f"For its total, write `{text}.total`."
    if wanted.words and isinstance(given.code, c.Const):
        return suggest(str(given.code.value), [word.text for word in wanted.words])
    if wanted.form == "number" and isinstance(node, n.Literal) and str(node.value).lstrip("+-").isdecimal():
        return "Leave out the quotes."
    return ""


def condition(scope: Scope, node: n.Expression) -> c.Expression:
    """A yes or no that changes nothing."""
    mark = len(scope.effects)
    code = truth(scope, node)
    forbid_changes(scope, mark, node, "A condition")
    return code


def truth(scope: Scope, node: n.Expression, beside: n.Expression | None = None) -> c.Expression:
    given = scope.expression(node, YES_NO)
    if test := converted(given, YES_NO):
        return test
    text, type = expression_text(node), given.type
    if isinstance(beside, n.Binary) and beside.operator in ("is", "is not"):
        help = f"Spell out each test: `{expression_text(beside.left)} {beside.operator} {text}`."
    elif type.form in ("list", "dice"):
        help = f"Write `count({text}) > 0`."
    elif type.words:
        help = f"Say which: {listed(f'`{text} is {word.text}`' for word in type.words[:2])}."
    elif type.form == "text":
        help = f'Write `{text} is not ""`, or `{text} is not none` if it is declared with `none`.'
    else:
        help = f"Write `{text} > 0`." if type.form == "number" else f"Write `{text} is not none`."
    return mismatch(scope, node, type, describe(YES_NO), help)


def forbid_changes(scope: Scope, mark: int, node: n.Expression, what: str) -> None:
    if "changes" in scope.effects[mark:]:
        help = f"Work it out on a line above, with `let result = {expression_text(node)}`."
        message = f"{what} must change nothing, but this calls a procedure that does."
        scope.report("type-mismatch", message, node.span, help)


def common(first: Type, second: Type) -> Type | None:
    """The type that holds both, if there is one."""
    if first == second or second.form in ("any", "none"):
        return second if first.form == "none" else first
    if first.form in ("any", "none"):
        return second
    forms = {first.form, second.form}
    if forms == {"words"}:
        wider, narrower = sorted((first, second), key=lambda type: -len(type.words))
        extra = tuple(word for word in narrower.words if not wider.word(word.key))
        return wider._replace(words=wider.words + extra)
    if forms == {"words", "text"}:
        return first if first.form == "text" else second
    if forms == {"list"}:
        item = common(first.element, second.element)
        return item and list_of(item)
    if forms == {"list", "dice"} and all(type.element.form in ("number", "any") for type in (first, second)):
        return first if first.form == "dice" else second
    if is_numeric(first) and is_numeric(second):
        return NUMBER
    return {"sheet": ANY_SHEET, "roll": ANY_ROLL}.get(first.form) if len(forms) == 1 else None


def alike(scope: Scope, nodes: tuple[n.Expression, ...], expected: Type | None) -> tuple[list[c.Expression], Type]:
    """Several values brought to one type. The first that is a `one of` helps to read the bare words after it."""
    values: list[Typed] = []
    type = ANY
    for node in nodes:
        value = scope.expression(node, expected if expected and expected.words else type)
        both = common(type, value.type)
        if both is None:
            value = Typed(mismatch(scope, node, value.type, describe(type), "These must be of one kind."), ANY)
        values.append(value)
        type = both or type
    return [converted(value, type) or value.code for value in values], type
