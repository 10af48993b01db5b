"""Text that has no `>`, and text that has run on to a second line."""

import re
from collections.abc import Iterator

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.lexer import Line
from movebook.grammar.mistakes.attempt import Attempt, Mend, shown, whole
from movebook.grammar.mistakes.forms import FORMS

_ENDS_SENTENCE = re.compile(r"[^\W\d][\"”’)]?[.!?…。]+[\"”’)]?$")
_LOOKS_LIKE_CODE = re.compile(
    r"[=_<>]|\w\(|\+ |\bchooses\b.*:$|^(?:on (?:an? )?)?\d+[-–−+]|^ask [\w .]{1,60}:|^\W *\[", re.IGNORECASE
)
# A line this long was probably broken by an editor or a mail program.
_WRAPPING_WIDTH = 50
_WORDS_IN_AN_INSTRUCTION = 6


def is_sentence(text: str) -> bool:
    return " " in text and bool(_ENDS_SENTENCE.search(text[-20:])) and not _LOOKS_LIKE_CODE.search(text)


def may_be_prose(text: str) -> bool:
    opening = re.match(r"[^\W\d]\w*|[\"“({]", text)
    plain = opening is not None and opening[0].lower() not in FORMS and not _LOOKS_LIKE_CODE.search(text)
    return plain or is_sentence(text)


def _sounds_like_an_instruction(text: str) -> bool:
    return text[:1].islower() and len(text.split()) <= _WORDS_IN_AN_INSTRUCTION and not is_sentence(text)


def mends(attempt: Attempt) -> Iterator[Mend]:
    if attempt.lines and may_be_prose(attempt.statement):
        start = attempt.start
        end = start + len(attempt.statement)
        yield Mend("Text to show starts with `>`.", attempt.spliced(start, start, "> "), start, end)
        if "BULLET" in attempt.expected:
            yield Mend("An option starts with `-`.", attempt.spliced(start, start, "- "), start, end)


def plainly_wrapped(attempt: Attempt) -> Diagnostic | None:
    """The second half of a sentence, which is not to be taken for a statement with a slip in it."""
    above, text = attempt.above, attempt.text.strip()
    if above is None or _ENDS_SENTENCE.search(above.text.rstrip()[-20:]) or re.search(r"\d|:$", text):
        return None
    lower_case = text[0].islower() or len(attempt.line.indent) > len(above.indent)
    if lower_case and (_ENDS_SENTENCE.search(text[-20:]) or len(above.text) >= _WRAPPING_WIDTH):
        return wrapped(above, attempt.line)
    return None


def explain(attempt: Attempt) -> Diagnostic | None:
    above, line = attempt.above, attempt.line
    if above and attempt.tokens == line.tokens:
        runs_on = attempt.statement[0].islower() or len(line.indent) > len(above.indent)
        if runs_on and (found := wrapped(above, line)):
            return found
    if found := _unknown_instruction(attempt):
        return found
    for mend in mends(attempt):
        if attempt.retry(mend.text) is None:
            return attempt.finding(mend)
    if len(attempt.lines) == 1 and line.tokens[-1].key != ":" and may_be_prose(attempt.text.strip()):
        help = f"To keep it as a note, write `# {shown(attempt.text)}` instead."
        return Diagnostic("syntax", "This text is not part of any move or rule.", whole(line), help)
    return None


def _unknown_instruction(attempt: Attempt) -> Diagnostic | None:
    start, statement = attempt.start, attempt.statement
    is_unknown = may_be_prose(statement) and _sounds_like_an_instruction(statement)
    if is_unknown and attempt.retry(attempt.spliced(start, start, "> ")) is None:
        help = (
            "Instructions start with words such as `add`, `subtract`, `set`, `clear`, `roll`, `ask` and `choose`. "
            f"`> {shown(statement)}` would only print the words, and change nothing."
        )
        message = f"`{shown(statement)}` is not an instruction that Movebook knows."
        return Diagnostic("syntax", message, attempt.span(start, start + len(statement)), help)
    return None


def caution(attempt: Attempt, corrected: str) -> str:
    """A note for a correction that has made text of what may be an instruction."""
    text = corrected.partition(": > ")[2]
    if ">" in attempt.code or not _sounds_like_an_instruction(text):
        return ""
    return f"That only prints the words: `{shown(text)}` is not an instruction that Movebook knows."


def wrapped(above: Line, line: Line) -> Diagnostic | None:
    """The finding for `line` if it can be the rest of the prose `above`."""
    text = line.text.strip()
    if above.tokens[-1].type != "PROSE" or above.number + 1 != line.number or not may_be_prose(text):
        return None
    joined = f"`{shown(f'{above.text.rstrip()} {text}')}`"
    opener = above.tokens[-2].key
    if opener == ">":
        message = "This looks like more of the text above, and each line of text needs its own `>`."
        help = f"Write `> {shown(text)}` instead, lined up with the `>` above. The two are shown as one paragraph."
        return Diagnostic("syntax", message, whole(line), f"Join the two: {joined}" if above.blocks else help)
    if opener == "when":
        message = "This looks like more of the `when` above, which must stay on one line."
        return Diagnostic("syntax", message, whole(line), f"Join the two: {joined}")
    message = "This looks like more of the option above, and an option's text must stay on one line."
    help = f"Join the two: {joined} Or, to show it once the option is picked, indent it and start it with `>`."
    return Diagnostic("wrapped-option", message, whole(line), help)
