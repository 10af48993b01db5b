"""Indents that are ragged, mixed, missing or too deep."""

from collections.abc import Sequence

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.lexer import Line
from movebook.grammar.mistakes import places, sentences
from movebook.grammar.mistakes.attempt import Attempt, reads_under, shown, whole

_FIRST_LINES = {
    "sheet": "nerve: number",
    "words": "low, high",
    "roll": "total 2d6",
    "example": 'play "Title"',
    **dict.fromkeys(["choose", "chooses", "offer", "offers", "spend", "list", "option"], "- An option."),
}


def explain(attempt: Attempt) -> Diagnostic | None:
    line, above, kind = attempt.line, attempt.above, attempt.token.type
    if "INDENT" in attempt.expected and kind in ("DEDENT", "$END") and attempt.token.span != line.tokens[0].span:
        return empty_block(line)
    if above is None:
        return None
    if kind == "RAGGED":
        return sentences.wrapped(above, line) or _ragged(attempt)
    if kind == "INDENT":
        return _too_deep(attempt, above)
    if above.tokens[-1].key == ":" and "INDENT" in attempt.expected:
        sibling = kind == "DEDENT" or line.tokens[0].key in (above.tokens[0].key, "else")
        return empty_block(above) if sibling else not_indented(above, line)
    if kind == "BULLET" and above.tokens[0].type == "BULLET" and len(line.indent) > len(above.indent):
        message = "This option is indented further than the one above it."
        help = f"{_line_up(above)} For a list inside an option, put `choose 1:` above it."
        return Diagnostic("syntax", message, whole(line), help)
    if "BULLET" in attempt.expected and not _is_prose_or_option(line) and above.tokens[0].type == "BULLET":
        deeper = above.indent + step(above.indent)
        if reads_under(attempt.reader, _before(attempt), line, deeper):
            help = f"If it belongs to the option above, indent it by {described(deeper)}. If not, move it left."
            return Diagnostic("syntax", "This line is lined up with the options, but is not one.", whole(line), help)
    return None


def empty_block(opener: Line) -> Diagnostic:
    first = next((_FIRST_LINES[token.key] for token in opener.tokens if token.key in _FIRST_LINES), "> Some text.")
    if opener.tokens[0].key == "rule":
        first = "> Some text."
    help = f"Put what belongs to it on the lines below, indented: `{first}` would do."
    return Diagnostic("syntax", "Nothing follows this colon.", opener.tokens[-1].span, help)


def not_indented(opener: Line, line: Line) -> Diagnostic:
    message = f"This line needs to be indented under `{shown(opener.text)}`"
    help = f"Start it, and the lines that go with it, with {described(opener.indent + step(opener.indent))}."
    return Diagnostic("syntax", f"{message}.", whole(line), help)


def step(indent: str) -> str:
    return "\t" if "\t" in indent else "  "


def described(indent: str) -> str:
    counts = ((indent.count("\t"), "tab"), (indent.count(" "), "space"))
    return " and ".join(f"{count} {name}{'s' * (count > 1)}" for count, name in counts if count) or "no indent"


def open_lines(lines: Sequence[Line]) -> list[Line]:
    """The latest line at each indent that a further line could line up with, outermost first."""
    found: list[Line] = []
    for line in lines:
        while found and len(found[-1].indent) >= len(line.indent):
            found.pop()
        found.append(line)
    return found


def _ragged(attempt: Attempt) -> Diagnostic:
    line, before = attempt.line, _before(attempt)
    levels = open_lines(before)[1:] or before[:1]
    width = len(line.indent.expandtabs(4))
    levels.sort(key=lambda other: abs(len(other.indent.expandtabs(4)) - width))
    indents = [other.indent for other in levels[:4]]
    if before[-1].tokens[-1].key == ":":
        indents = [before[-1].indent + step(before[-1].indent)]
    indent = next((each for each in indents if reads_under(attempt.reader, before, line, each)), indents[0])
    partner = next((other for other in levels if other.indent == indent), None)
    help = _line_up(partner) if partner else f"Start it with {described(indent)}."
    if len(set(line.indent + indent)) > 1:
        message = f"This line is indented with {described(line.indent)}, and a block cannot mix tabs and spaces."
    else:
        message = f"This line is indented by {described(line.indent)}, which lines up with nothing above it."
    return Diagnostic("syntax", message, whole(line), help)


def _too_deep(attempt: Attempt, above: Line) -> Diagnostic:
    line = attempt.line
    if found := places.when_as_condition(above):
        return found
    if line.tokens[0].type == "BULLET" and not above.blocks:
        return places.options_outside_a_list(line)
    wrapped = sentences.wrapped(above, line)
    if wrapped and not reads_under(attempt.reader, _before(attempt), line, above.indent):
        return wrapped
    if above.blocks:
        colon = next(token for token in above.tokens if token.key == ":")
        rest = shown(above.text[colon.span.end - 1 :])
        message = "A block that starts on the same line as its colon holds only that one line."
        return Diagnostic("syntax", message, whole(line), f"Move `{rest}` down to a line of its own, above this one.")
    message = "This line is indented further than the one above, which opens no block."
    return Diagnostic("syntax", message, whole(line), _line_up(above))


def _line_up(other: Line) -> str:
    return f"Line it up with line {other.number}, which has {described(other.indent)}."


def _before(attempt: Attempt) -> list[Line]:
    return [line for line in attempt.lines if line.number < attempt.line.number]


def _is_prose_or_option(line: Line) -> bool:
    return line.tokens[0].type == "BULLET" or sentences.may_be_prose(line.text.strip())
