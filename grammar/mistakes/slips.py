"""Proposes the corrections of slip_table.py for a broken line."""

import re
from collections.abc import Iterator
from functools import cache

from movebook.grammar.mistakes.attempt import Attempt, Mend, place, shown
from movebook.grammar.mistakes.slip_table import SLIPS

_PARTS = {
    "PATH": r"NAME(?:\.NAME)*",
    "NAME": r"\b[^\W\d]\w*+",
    "AMOUNT": r"(?:\d++|one|two|three|four|five)",
    "RANGE": r"-?\d++(?: ?(?:-|\.\.|to) ?\d++|[-+]| or \w+)?",
}
_GROUP = re.compile(r"\\(\d)|\\g<(0)>")


def mends(attempt: Attempt) -> Iterator[Mend]:
    touched_from = place(attempt.before[-1])[0] if attempt.before else attempt.at
    for slip in SLIPS:
        pattern = _compiled(slip.pattern)
        if slip.pattern.startswith("^"):
            matches = [pattern.match(attempt.code, attempt.start)]
        else:
            found = pattern.finditer(attempt.code, attempt.start)
            matches = [match for match in found if match.start() <= attempt.end and match.end() > touched_from]
        for match in filter(None, matches):
            start, end = match.span("it") if match.groupdict().get("it") else match.span()
            corrected = attempt.spliced(*match.span(), _filled(slip.correction, match, attempt.text))
            message = _filled(slip.message, match, attempt.text, trimmed=True)
            yield Mend(message, corrected, start, start + len(attempt.text[start:end].rstrip()), slip.note)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    for name, part in _PARTS.items():
        pattern = pattern.replace(name, part)
    return re.compile(pattern.removeprefix("^"), re.IGNORECASE)


def _filled(template: str, match: re.Match[str], text: str, trimmed: bool = False) -> str:
    """Groups are taken from the author's text, since quoted text is blanked in what was matched."""

    def group(reference: re.Match[str]) -> str:
        start, end = match.span(int(reference[1] or reference[2]))
        return shown(text[start:end]) if trimmed else text[start:end]

    return _GROUP.sub(group, template)
