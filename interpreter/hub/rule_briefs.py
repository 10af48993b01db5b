"""What an optional rule does, in a line to go under its switch."""

from collections.abc import Callable

from movebook.grammar import declarations as d
from movebook.interpreter.views.cards.definitions import card
from movebook.interpreter.views.cards.index import Index
from movebook.interpreter.views.cards.model import Item
from movebook.interpreter.views.wording import capitalised

_LONGEST = 200


def brief_of(index: Index, whole: Callable[[], Index], rule: d.Rule) -> str:
    """It is "" if its card cannot be put in a line. `whole` gives the index that ignores `# handout:` comments."""
    found = card(index, rule)
    items = found.items if found else _items_of_hidden(whole(), rule)
    body = [each for each in items if each.is_hint] or [each for item in items for each in item.children]
    # The switch has the cost beside it already.
    told = [_sentence(each) for each in body if not (rule.price and each.span == rule.price.span)]
    return " ".join(told) if all(told) and sum(map(len, told)) <= _LONGEST else ""


def _items_of_hidden(index: Index, rule: d.Rule) -> list[Item]:
    """Of a rule that is kept off the handout, only a lone mark such as "take +1d" is told."""
    found = card(index, rule)
    items = found.items if found else []
    return items if [each.kind for item in items for each in item.children] == ["effect"] else []


def _sentence(item: Item) -> str:
    parts = [item, *item.children]
    if any(each.is_quoted or each.kind not in ("prose", "effect", "condition") for each in parts):
        return ""
    if any(each.children for each in item.children):
        return ""
    head, *rest = ("".join(piece.text for piece in each.text).strip() for each in parts)
    whole = capitalised(f"{head} {', '.join(rest)}".strip())
    return whole if whole.endswith((".", "!", "?")) else f"{whole}."
