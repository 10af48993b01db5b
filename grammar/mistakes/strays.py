"""Lines that have slipped to the left edge, where each looks like a declaration of its own.

One slip should give one finding, so such lines are counted in with the declaration that they came from.
"""

from collections.abc import Sequence
from difflib import get_close_matches

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.lexer import Line
from movebook.grammar.mistakes import indents, sentences
from movebook.grammar.mistakes.attempt import Attempt, reads_under, shown, whole
from movebook.grammar.mistakes.forms import FORMS
from movebook.grammar.mistakes.places import opens_declaration

Groups = Sequence[Sequence[Line]]

_AT_HOME_ANYWHERE = frozenset(["let", "ask", "list", "set", "remove"])
_OFTEN_MISSPELT = ["move", "sheet", "rule", "example", "procedure", "amend", "extends", "ruleset", "words"]


def lost_indent(attempt: Attempt, groups: Groups, index: int) -> tuple[Diagnostic, range] | None:
    lines = groups[index]
    if attempt.line is lines[-1] and attempt.token.type in ("DEDENT", "$END") and "INDENT" in attempt.expected:
        below = groups[index + 1][0] if index + 1 < len(groups) else None
        unfinished = lines[-1].tokens[-1].key == ":"
        if unfinished and below and not _is_heading(below) and (_is_next(lines, below) or not _is_at_home(below)):
            return indents.not_indented(lines[-1], below), range(index, extent(groups, index + 1, True))
    first = lines[0]
    cut_off = attempt.is_heading or (attempt.token.type == "INDENT" and attempt.above is first)
    if not index or not cut_off or _is_heading(first) or not groups[index - 1][0].blocks:
        return None
    previous = groups[index - 1]
    if attempt.is_heading and _is_at_home(first):
        return None
    finding = _slipped_from(attempt, previous)
    if finding is None and attempt.is_heading:
        finding = sentences.wrapped(previous[-1], first)
    return (finding, range(index - 1, extent(groups, index, True))) if finding else None


def extent(groups: Groups, index: int, slipped: bool = False) -> int:
    """Just past the last group that is best taken as a part of the broken one at `index`."""
    stop = index + 1
    for following in range(index + 1, len(groups)):
        line = groups[following][0]
        adjacent = _is_next(groups[following - 1], line)
        if _is_heading(line):
            break
        if _is_at_home(line) and not (slipped and adjacent):
            # It is a part only if a line that cannot stand alone comes soon after.
            if following - stop > 8:
                break
        elif adjacent or line.tokens[0].key in FORMS:
            stop = following + 1
        else:
            break
    return stop


def _slipped_from(attempt: Attempt, previous: Sequence[Line]) -> Diagnostic | None:
    line = attempt.lines[0]
    levels = indents.open_lines(previous)[1:]
    alike = [other for other in levels if other.tokens[0].key == line.tokens[0].key]
    for partner in [*alike[-1:], *levels[:1], *levels[-1:]]:
        if reads_under(attempt.reader, previous, line, partner.indent):
            message = f"This line belongs to `{shown(previous[0].text)}` but has lost its indent."
            help = f"Start it with {indents.described(partner.indent)}, like line {partner.number}."
            return Diagnostic("syntax", message, whole(line), help)
    return None


def _is_heading(line: Line) -> bool:
    if opens_declaration(line):
        return True
    first = line.tokens[0]
    if first.type != "word" or first.key in FORMS or len(line.tokens) < 2:
        return False
    titled = line.tokens[1].type == "STRING"
    return titled or (line.tokens[-1].key == ":" and bool(get_close_matches(first.key, _OFTEN_MISSPELT, cutoff=0.72)))


def _is_at_home(line: Line) -> bool:
    return line.tokens[0].key in _AT_HOME_ANYWHERE


def _is_next(lines: Sequence[Line], line: Line) -> bool:
    return lines[-1].number + 1 == line.number
