"""Expressions, types, ranges and prose back to text, in the canonical spelling."""

from collections.abc import Iterable

from movebook.grammar import nodes as n


def quoted(text: str) -> str:
    return f"«{text}»" if '"' in text or text.count("“") != text.count("”") else f'"{text}"'


def expression_text(node: n.Expression) -> str:
    text = expression_text
    match node:
        case n.Name():
            return node.key if node.key in ("you", "it", "total", "excess") else node.text
        case n.Literal(value=value):
            if value is None or isinstance(value, bool):
                return {None: "none", True: "yes", False: "no"}[value]
            return quoted(value) if isinstance(value, str) else str(value)
        case n.Throw(amount=amount, die=die):
            many = text(amount) if amount else ""
            return f"{many}d{die}" if isinstance(die, int) else f"{many} {die.text} {'die' if many == '1' else 'dice'}"
        case n.Unary():
            return f"{node.operator}{' ' if node.operator == 'not' else ''}{text(node.operand)}"
        case n.Binary():
            return f"{text(node.left)} {node.operator} {text(node.right)}"
        case n.Conditional():
            return f"{text(node.then)} if {text(node.condition)} else {text(node.otherwise)}"
        case n.Where():
            return f"{text(node.items)} where {text(node.condition)}"
        case n.Each():
            return f"{text(node.value)} for each {node.name.text} in {text(node.items)}"
        case n.Call():
            return f"{node.name.text}({commas(node.arguments)})"
        case n.Member():
            return f"{text(node.owner)}.{text(node.name)}"
        case n.Of():
            return f"{text(node.part)} of {text(node.owner)}"
        case n.Named():
            return f"{text(node.items)}{'.' if node.dotted else ' named '}{text(node.name)}"
        case n.ListOf():
            return f"[{commas(node.items)}]"
        case n.Bracketed():
            return f"({text(node.inner)})"
        case n.Every():
            return f"every {node.kind.text}"
        case n.The():
            return f"the {node.kind.text}"
        case n.ThisMove():
            return "this move"
        case n.Roll():
            return _roll_text(node)
        case n.Play():
            actor = f" as {text(node.actor)}" if node.actor else ""
            return f"play {quoted(node.title.text)}{actor}{bindings_text(node.bindings)}"


def commas(items: Iterable[n.Expression]) -> str:
    return ", ".join(map(expression_text, items))


def bindings_text(bindings: tuple[n.Binding, ...]) -> str:
    pairs = ", ".join(f"{binding.name.text} = {expression_text(binding.value)}" for binding in bindings)
    return f" with {pairs}" if pairs else ""


def _roll_text(node: n.Roll) -> str:
    what = expression_text(node.what) if node.what else ""
    if what[:1] in ("+", "-"):
        what = f"{what[0]} {what[1:]}"
    actor = f" as {expression_text(node.actor)}" if node.actor else ""
    without = f" without {commas(node.without)}" if node.without else ""
    return f"roll {what}{actor}{without}".rstrip()


def range_text(low: int | None, high: int | None) -> str:
    if low is None:
        return f"{high}-"
    if high is None:
        return f"{low}+"
    if low == high:
        return str(low)
    return f"{low}-{high}" if low >= 0 else f"{low}..{high}"


def selector_text(selector: n.Name | n.Range) -> str:
    return selector.text if isinstance(selector, n.Name) else range_text(selector.low, selector.high)


def word_text(word: n.Word) -> str:
    stands_for = word.number is not None and word.name.text != str(word.number)
    return f"{word.name.text} = {word.number}" if stands_for else word.name.text


def type_text(node: n.TypeNode) -> str:
    match node:
        case n.NamedType(low=None, high=None):
            return node.name.text
        case n.NamedType():
            low, high = (expression_text(end) if end else "" for end in (node.low, node.high))
            return f"{node.name.text} {low}..{high}"
        case n.OneOf():
            return f"one of {', '.join(map(word_text, node.words))}"
        case n.Many():
            return f"many {type_text(node.item)}"
        case n.From():
            return f"{'many' if node.many else 'one'} from {expression_text(node.items)}"


def prose_text(prose: n.Prose) -> str:
    return "".join(
        part.replace("{", "{{").replace("}", "}}") if isinstance(part, str) else f"{{{expression_text(part)}}}"
        for part in prose.parts
    )
