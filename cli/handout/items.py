"""How clauses and sentences run together into paragraphs and lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from movebook.cli.handout.text import bare, capitalised, sentence
from movebook.grammar.names import listed

Kind = Literal["clause", "sentence", "paragraph", "case", "band", "option", "word"]
_BRIEF = 45


class Item(NamedTuple):
    """A clause has no capital or full stop yet. Clauses and sentences run on; each other kind has its own line."""

    kind: Kind
    text: str
    children: "tuple[Item, ...]" = ()


def flowed(items: Iterable[Item]) -> list[Item]:
    lines: list[Item] = []
    is_open = False
    for item in items:
        if item.kind not in ("clause", "sentence"):
            lines.append(item)
            is_open = False
            continue
        text = sentence(item.text) if item.kind == "clause" else item.text
        lines.append(Item("paragraph", f"{lines.pop().text} {text}" if is_open else text, item.children))
        is_open = not item.children
    return lines


def under(kind: Kind, lead: str, items: Sequence[Item]) -> Item:
    """A line that opens with `lead` and runs on into the items. A colon before a clause gives way to a comma."""
    if items and items[0].kind == "clause" and bare(lead).endswith(":"):
        opening = f"{','.join(lead.rsplit(':', 1))} {items[0].text}"
        first, *rest = flowed([items[0]._replace(text=opening), *items[1:]])
        return Item(kind, first.text, (*first.children, *rest))
    lines = flowed(items)
    if lines and (lines[0].kind == "paragraph" or (len(lines) == 1 and lines[0].kind == "case")):
        return Item(kind, f"{lead} {lines[0].text}".strip(), (*lines[0].children, *lines[1:]))
    return Item(kind, lead, tuple(lines))


def led_by(lead: str, items: Sequence[Item], prefer: Kind = "sentence") -> Item:
    """ "If this" or "For each that", and what follows. It takes its own line unless one sentence holds it all."""
    is_open = not any(item.children or "?" in item.text or " if " in item.text for item in items[:-1])
    if is_open and all(item.kind == "clause" for item in items):
        clauses = [item.text for item in items]
        joined = "; ".join(clauses) if any("," in bare(text) for text in clauses) else listed(clauses, "and")
        return Item("case" if items[-1].children else prefer, sentence(f"{lead}, {joined}"), items[-1].children)
    if (
        len(items) == 1
        and items[0].kind == "sentence"
        and re.match("(otherwise, )?if (?!.* or )", lead)
        and _is_one_if(items[0])
    ):
        return Item(prefer, sentence(f"{lead} and {items[0].text[3:]}"))
    if len(items) == 1 and items[0].text.startswith("If ") and not lead.startswith("if ") and "If so" not in lead:
        return items[0]._replace(text=capitalised(f"{lead}, if {items[0].text[3:]}"))
    return under("case", sentence(f"{lead}:"), items)


def _is_one_if(item: Item) -> bool:
    return item.text.startswith("If ") and not item.children and not re.search(r"[.?!] | or ", bare(item.text))


def texts(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        yield item.text
        yield from texts(item.children)


def length(items: Iterable[Item]) -> int:
    return sum(len(bare(text)) for text in texts(items))


def with_cases_apart(items: list[Item]) -> list[Item]:
    """Three or more long "If" sentences in a row are easier to find on a line each."""
    found = []
    for is_case, group in groupby(items, lambda item: item.text.startswith("If ") and len(bare(item.text)) > _BRIEF):
        run = list(group)
        found += [item._replace(kind="case") for item in run] if is_case and len(run) > 2 else run
    return found


def with_questions_joined(items: list[Item]) -> list[Item]:
    """Questions in a row to one person need only one "ask"."""
    found: list[Item] = []
    for item in items:
        whom, _, asked = item.text.partition(", “")
        if whom.startswith("ask ") and found and found[-1].text.startswith(f"{whom}, “") and not found[-1].children:
            item = item._replace(text=f"{found.pop().text} and “{asked}")
        found.append(item)
    return found
