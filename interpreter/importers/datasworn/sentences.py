"""Splits a move's text into sentences, each with the results that the text gives it to."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from movebook.interpreter.importers.datasworn.markdown import Block, Form, blocks
from movebook.interpreter.importers.datasworn.package import BANDS

_RESULT = r"(?:(?:strong|weak)(?: hit|(?= or ))|hit|miss)\b"
_RESULTS = rf"{_RESULT}(?:(?:,|,? or|,? and) (?:on )?(?:an? )?{_RESULT})*"
_RESULT_LEAD = re.compile(
    rf"(?:(?:on|for each|with|if you (?:score|roll)) (?:an? )?|(?={_RESULTS}:))({_RESULTS})", re.IGNORECASE
)
_MATCH_CLAUSE = re.compile(r"(?:on|if|with|for each)\b[^,:]*\ba match\b[^,:]*", re.IGNORECASE)
_NOT_ONLY_A_MATCH = re.compile(r"\b(?:without|not|no|unless)\b|n['’]t\b|\bor (?:\w+ )?a match|match,? or\b", re.I)
_BREAK = re.compile(rf"(?<=[^.][.!?]) (?=[A-Z])|(?<=[^—]) (?=On an? (?:{_RESULT}|match)[\w ]{{0,20}},)")
_OPENS_LIST = re.compile(
    r"\b(?:choose|pick) (?:one|two|three|four|five|up to|a(?:ny|s many)|\d)\b|(?::|\.\.\.|…)$", re.IGNORECASE
)


class Lead(NamedTuple):
    """Opening words such as "On a miss with a match". `bands` is empty for a bare "On a match"."""

    bands: frozenset[str]
    on_match: bool
    length: int


class Sentence(NamedTuple):
    """A sentence, a heading, a list's item or the place of a table. `block` numbers its paragraph or list.

    `bands` holds the results that it is for: those of its own `lead`, or else those that its position suggests, if any.
    """

    text: str
    block: int
    form: Form
    lead: Lead | None = None
    bands: frozenset[str] = frozenset()
    on_match: bool = False


def split(text: str) -> list[str]:
    return _BREAK.split(text)


def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[+-]?\d+|\w+", text.lower()))


def lead_of(text: str) -> Lead | None:
    clause, result = _MATCH_CLAUSE.match(text), _RESULT_LEAD.match(text)
    if clause and not _NOT_ONLY_A_MATCH.search(text, 0, clause.end() + len(", or")):
        # "If they are hurt and you rolled a miss with a match" says more than the result, so all of it counts.
        is_plain = text[:3].lower() != "if "
        return Lead(_bands(clause[0]), True, clause.end() if is_plain else 0)
    return Lead(_bands(result[1]), False, result.end()) if result else None


def read_sentences(markdown: str) -> list[Sentence]:
    found: list[Sentence] = []
    above: list[Sentence] = []
    for number, block in enumerate(blocks(markdown, is_prose=lambda item: bool(lead_of(item)))):
        if block.is_paragraph:
            above = list(_in_paragraph(block, number))
            found += above
        elif block.form == "item":
            bands, on_match = _list_scope(above)
            found += [Sentence(item, number, "item", None, bands, on_match) for item in block.texts]
        else:
            found.append(Sentence("", number, "table"))
    return found


def as_blocks(sentences: Iterable[Sentence]) -> list[Block]:
    groups = groupby(sentences, lambda each: (each.block, each.form, each.on_match))
    return [Block(form, tuple(each.text for each in group), on_match) for (_, form, on_match), group in groups]


def _bands(text: str) -> frozenset[str]:
    named = {"strong": BANDS[:1], "weak": BANDS[1:2], "hit": BANDS[:2], "miss": BANDS[2:]}
    return frozenset(band for result in re.findall(rf"\b{_RESULT}", text.lower()) for band in named[result.split()[0]])


def _in_paragraph(paragraph: Block, number: int) -> Iterator[Sentence]:
    """A lead holds until the next. But what follows the last of several results may be for any of them."""
    texts = split(paragraph.text)
    leads = [lead_of(text) for text in texts]
    results = {place: lead.bands for place, lead in enumerate(leads) if lead and lead.bands}
    last = max(results) if len(set(results.values())) > 1 else len(texts)
    bands, on_match = frozenset[str](), False
    for place, (text, lead) in enumerate(zip(texts, leads, strict=True)):
        if place == last + 1:
            bands = frozenset()
        if lead:
            bands, on_match = lead.bands or bands or frozenset(BANDS), lead.on_match
        yield Sentence(text, number, paragraph.form, lead, bands, on_match)


def _list_scope(above: list[Sentence]) -> tuple[frozenset[str], bool]:
    """A list goes with the sentence that opens it: in "Choose one. On a match, take +1", that is the first."""
    opener = next((each for each in above if _OPENS_LIST.search(each.text)), above[-1] if above else None)
    if opener is None:
        return frozenset(), False
    is_shared = len({each.bands for each in above if each.lead}) > 1
    return frozenset() if is_shared else opener.bands, opener.on_match
