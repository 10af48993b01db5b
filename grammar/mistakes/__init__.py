"""Turns a line that the parser could not read into a plain sentence and something to try.

Indents are judged first. Then corrections are proposed, from a table of common slips and from what the parser
expected, and each is tried on the parser: a corrected line is shown only if it reads. If none does, the line may be
prose, or sound but in the wrong place; failing that, the finding says what was expected and shows the statement's form.
"""

from collections.abc import Iterator, Sequence

from movebook.grammar.diagnostic import Diagnostic, Span
from movebook.grammar.lexer import Line, scan_expression
from movebook.grammar.mistakes import forms, guesses, idioms, indents, places, questions, sentences, slips, strays
from movebook.grammar.mistakes.attempt import Attempt, Mend, first_stumble
from movebook.grammar.readings import Reader, Stumble

_MENDS_IN_A_LINE = 4
_TRIES = 150
_LONGEST_MENDED = 300


def in_declaration(
    reader: Reader, groups: Sequence[Sequence[Line]], index: int, stumble: Stumble, briefly: bool
) -> tuple[Diagnostic, range]:
    """The one finding for a broken declaration, and the groups of lines that it accounts for."""
    attempt = Attempt(reader, stumble, groups[index])
    if briefly:
        return forms.what_was_expected(attempt), range(index, strays.extent(groups, index))
    if lost := strays.lost_indent(attempt, groups, index):
        return lost
    finding = (
        places.indented_declaration(attempt)
        or idioms.shared_list(attempt)
        or indents.explain(attempt)
        or places.needless_line(attempt)
        or sentences.plainly_wrapped(attempt)
        or idioms.explain(attempt)
        or _mended(attempt, 1)
        or places.explain(attempt)
        or (sentences.is_sentence(attempt.statement) and sentences.explain(attempt))
        or _mended(attempt, _MENDS_IN_A_LINE)
        or sentences.explain(attempt)
        or forms.what_was_expected(attempt)
    )
    return finding, range(index, strays.extent(groups, index))


def in_expression(reader: Reader, stumble: Stumble, span: Span) -> Diagnostic:
    # Padding makes a column of the text a column of the file, as it is for a whole line.
    line = scan_expression(" " * (span.column - 1) + stumble.line.text, span._replace(column=1))
    attempt = Attempt(reader, first_stumble(reader, [line], "embedded") or stumble, ())
    return _mended(attempt, _MENDS_IN_A_LINE) or forms.what_was_expected(attempt)


def _mended(attempt: Attempt, most: int) -> Diagnostic | None:
    """Names the first fault of the line, and shows the line with up to `most` faults put right."""
    if len(attempt.code.strip()) > _LONGEST_MENDED:
        return None
    tries = iter(range(_TRIES))
    for mend in _mends(attempt):
        if text := _followed_up(attempt, mend, most - 1, tries):
            return attempt.finding(mend._replace(text=text, note=sentences.caution(attempt, text) or mend.note))
    return None


def _followed_up(attempt: Attempt, mend: Mend, more: int, tries: Iterator[int]) -> str | None:
    if next(tries, None) is None:
        return None
    after = attempt.retry(mend.text)
    if after is None:
        return None if attempt.has_block and ":" not in mend.text else mend.text
    if not more or not after.is_further_than(attempt):
        return None
    if mend.long_shot and after.after:
        return None
    mends = [each for each in (*_mends(after), *sentences.mends(after)) if not each.long_shot]
    for depth in sorted({0, more - 1}):
        for following in mends:
            if text := _followed_up(after, following, depth, tries):
                return text
    return None


def _mends(attempt: Attempt) -> Iterator[Mend]:
    yield from questions.mends(attempt)
    yield from slips.mends(attempt)
    yield from guesses.mends(attempt)
