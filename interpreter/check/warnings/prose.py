"""Warnings about text that was meant as something else: a rule, a comment, a label or a name to fill in."""

import re
from collections.abc import Iterator
from functools import cached_property, partial

from movebook.grammar import declarations as d
from movebook.grammar.basics import range_text
from movebook.grammar.diagnostic import NOWHERE, Diagnostic, Span
from movebook.grammar.lexer import indent_of, scan_expression, scan_line
from movebook.grammar.names import fold
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import can_hold, negated
from movebook.interpreter.check.outline import Outline, Place, find_in
from movebook.interpreter.check.survey import Finding, Survey, Verdicts
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Unit

# ------------------------------------------------------------ rule-in-prose

# The start of the text or of a sentence, and any bullets, stars or tags that follow it.
_OPENING = r"(?:^|(?<=[.!?;:…])(?=[^\w])|(?=[✴✦★•◆]))(?:<\w{1,6}>|[^\w<]|_){0,12}"
_MARKUP = r"(?:</?\w{1,6}>|[*_\\\s]){0,8}"
_RANGE = (
    r"(?P<low>\d{1,6})(?: ?\\?(?:[-–—−]|to) ?(?P<high>\d{1,6})|(?P<up>\\?\+| or (?:more|higher|above|better))"
    r"|(?P<down>\\?[-–—−](?!\w)| or (?:less|lower|below|under|worse))|(?=[*_]*[,:]))"
)
# What comes after a result, and not after "on a hit list" or "on 2-3 occasions".
_CLAUSE = r"(?= ?[^\w\s]|_|$| (?:you|your|they|it|the|choose|pick|take|mark|hold|gain|lose|get)\b)"
_RESULT = re.compile(
    rf"(?:{_OPENING}|, (?:and|but|or) )(?P<found>(?P<on>(?:on|with)\b{_MARKUP}(?:an? {_MARKUP})?"
    rf"(?:(?:roll|result|total) of )?|if you (?:roll|get) (?:an? )?)?"
    rf"(?:{_RANGE}|(?P<band>[^\W\d_]{{1,30}}(?:[ _][^\W\d_]{{1,30}})??)))"
    rf"(?:(?P<set_off>{_MARKUP}:|\*\*)|{_CLAUSE})",
    re.IGNORECASE,
)
_SIGN_OF_A_RESULT = re.compile(r"[:*]|on\b|with\b|if you", re.IGNORECASE)
# An order to roll opens a sentence or a clause, or ends the text. `joined` is what leads to one inside a sentence.
_ROLL = re.compile(
    rf"(?:{_OPENING}|(?P<joined>(?:,(?: you)?|\band|\bthen|\s[-–—])\s|\(|(?<!\byou)(?<!\bto)\s(?=roll ?\+ ?\w+\W*$))"
    rf"{_MARKUP})(?P<found>roll{_MARKUP}(?:(?P<dice>\d{{0,3}}d\d{{1,4}})(?: ?\\?\+ ?(?P<added>\w++))?+"
    rf"|(?P<plus>\+|plus )?(?:with )?{_MARKUP}(?<![^\W_])(?P<name>[^\W_]+(?:_[^\W_]+)*+)))"
    r"(?![^\W_])(?![^.]{0,60}\binstead\b)",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    rf"{_OPENING}(?P<found>(?P<verb>add \d+ to|subtract \d+ from) (?:your )?(?P<field>\w+))(?=[*_]*(?:\.|$))",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_LIST = re.compile(
    r"\b(?P<found>(?:choose|pick) (?P<count>(?:up to )?(?:\d+|one|two|three)))[*_]*:[*_]*$", re.IGNORECASE
)
_AMOUNT = re.compile(r"[-+]?\d+|\d*d\d+|you", re.IGNORECASE)
_BULLET = re.compile(r"[-–—*•◦▪] ")
_WORD = re.compile(r"(?<![</\w])[^\W\d_]")
# Any talk of rolling but "roll+stat" and "if you roll a 10+", which are about the move's own roll.
_OTHER_ROLL = re.compile(
    rf"(?<!if you )(?<!on a )\broll(?:s|ed|ing|\b(?!{_MARKUP}(?:2d6 ?)?\+))|\b(?:next|future)\b", re.IGNORECASE
)

_MOST_GUARDS = 50
_Ends = tuple[int | None, int | None]


def rule_in_prose(survey: Survey) -> Iterator[Finding]:
    """Finds a roll, a result, a list, a change or a phrase that is written in prose, where it is only shown."""
    judge = partial(_rules_in_text, Conditions.of(survey, overestimate=False))
    return survey.true_of_every_use(judge, lambda each: each.texts or each.lists or each.unit.sort == "move")


class _Blocks:
    """The ranges that a unit has an `on` block for. Few texts need them, so they are worked out only then."""

    def __init__(self, conditions: Conditions, outline: Outline) -> None:
        self._conditions, self._ons = conditions, outline.ons

    @cached_property
    def ends(self) -> set[_Ends]:
        return {_ends(self._conditions, each, place) for on, place in self._ons for each in on.reader.selectors}


def _rules_in_text(conditions: Conditions, outline: Outline) -> Verdicts:
    survey, unit = conditions.survey, outline.unit
    with_blocks = _Blocks(conditions, outline)
    move = survey.book.find(d.Move, unit.key) if unit.sort == "move" else None
    if move and move.when and survey.is_own(when := move.when.span):
        yield when, _roll(survey, outline, when, in_trigger=True) or _result(conditions, when, outline.end, with_blocks)
    for say, place in outline.texts:
        lines, is_other_roll = _paragraph(survey, say) if survey.is_own(say.span) else [], say.span in survey.rows
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            finding = _roll(survey, outline, line, in_trigger=False)
            finding = finding or (None if is_other_roll else _result(conditions, line, place, with_blocks))
            yield (
                line,
                finding
                or _list(survey, line, following)
                or _change(survey, outline, line)
                or _phrase(survey, outline, line),
            )
            is_other_roll = is_other_roll or bool(following and not finding and _OTHER_ROLL.search(survey.text(line)))
    for choice, place in outline.lists:
        for line in (option.text.span for option in choice.options if survey.is_own(option.span)):
            yield line, _result(conditions, line, place, None)


def _paragraph(survey: Survey, say: c.Say) -> list[Span]:
    """The text of each of its `>` lines. Checked code keeps only the first line's span."""
    first = say.text.span
    rows, spans = survey.lines(first.file), [first]
    opening = rows[first.line - 1][: say.span.column]
    is_paragraph = opening.strip() in (">", "＞")
    while is_paragraph and (line := spans[-1].line) < len(rows) and rows[line].startswith(opening):
        spans.append(Span(first.file, line + 1, say.span.column + 1, len(rows[line].rstrip()) + 1))
    return spans


def _at_match(message: str, line: Span, match: re.Match[str], help: str) -> Finding:
    start, end = match.span("found")
    return Finding(message, line._replace(column=line.column + start, end=line.column + end), help)


def _roll(survey: Survey, outline: Outline, line: Span, in_trigger: bool) -> Finding | None:
    if outline.unit.sort != "move" or outline.rolls or outline.first or "roll" not in survey.text(line).lower():
        return None
    for match in _ROLL.finditer(survey.text(line)):
        key = fold(match["name"] or match["added"] or "")
        is_known = _in_view(survey, outline.unit, key)
        is_trigger = in_trigger or match.string.lstrip(" *_").lower().startswith("when you ")
        # "Roll with the punches" is no roll. Outside a trigger, nor is "roll 1d6", which the table can do for itself.
        if (is_known or match["plus"] or match["dice"]) if is_trigger else (is_known and not match["joined"]):
            has_default = any(each.default for each in survey.book.all(d.RollDefinition))
            dice = "" if has_default and key and fold(match["dice"] or "2d6") == "2d6" else match["dice"] or "2d6"
            code = " ".join(filter(None, ["roll", dice, key and f"+ {key}"]))
            advice = f"Take it out of the text, and give it a line of its own: `{code}`."
            where = "the `when` line" if in_trigger else "a `>` line"
            message = f"This move makes no roll: the one in {where} is only text."
            return _at_match(message, line, match, f"{advice} Put each result in an `on` block.")
    return None


def _result(conditions: Conditions, line: Span, place: Place, with_blocks: _Blocks | None) -> Finding | None:
    """`with_blocks` is None for the text of an option."""
    host = conditions.survey.hosts.get(place.unit.id)
    if not (place.roll.rolls or place.unit.scoring or (host and host.scoring and place.unit.id in host.after)):
        return None
    text = conditions.survey.text(line)
    # The pattern is slow, and a result that has none of these gives no selector.
    if not _SIGN_OF_A_RESULT.search(text):
        return None
    word, other_roll = _WORD.search(text), _OTHER_ROLL.search(text)
    for match in _RESULT.finditer(text):
        start = match.start("found")
        if other_roll and other_roll.start() < start:
            break
        if not (selector := _selector(conditions, match, place)):
            continue
        # In the middle of a text, it may only be a reminder of a block that is there.
        is_inside = word and word.start() < start
        if is_inside and (with_blocks is None or _ends(conditions, selector, place) in with_blocks.ends):
            continue
        matched = conditions.matched(c.Reader(line, (selector,)), place)
        if can_hold(conditions.reached(place, _MOST_GUARDS), negated(matched)):
            head = selector.band or range_text(selector.low, selector.high)
            help = f"Give it a block of its own, in line with the `roll`: `on {head}: > ...`."
            message = f"This is only text, so it is shown whether or not the roll is `{head}`."
            return _at_match(message, line, match, help)
    return None


def _selector(conditions: Conditions, match: re.Match[str], place: Place) -> c.Selector | None:
    """What `On a 10+` or `Weak hit:` would be as the head of a block."""
    # With no "on", a single number may be that of a paragraph, and a word in bold is only a word.
    is_range = match["high"] or match["up"] or match["down"]
    if not (match["on"] or (match["set_off"] and (is_range or (match["band"] and ":" in match["set_off"])))):
        return None
    if match["band"]:
        key = fold(match["band"]).replace(" ", "_")
        return c.Selector(NOWHERE, key) if key in conditions.bands(place) else None
    low = int(match["low"])
    return c.Selector(NOWHERE, None, None if match["down"] else low, None if match["up"] else int(match["high"] or low))


def _ends(conditions: Conditions, selector: c.Selector, place: Place) -> _Ends:
    ranged = conditions.bands(place).get(selector.band or "", selector)
    return ranged.low, ranged.high


def _list(survey: Survey, line: Span, following: Span | None) -> Finding | None:
    if following and _BULLET.match(survey.text(following).lstrip()) and (match := _LIST.search(survey.text(line))):
        help = f"Write `choose {match['count'].lower()}:` with no `>`, and indent its options under it, with no `>`."
        return _at_match("Nobody is asked to pick: this list is only text.", line, match, help)
    return None


def _change(survey: Survey, outline: Outline, line: Span) -> Finding | None:
    # The text may describe what a procedure does.
    text = survey.text(line)
    # The pattern is slow, and most text has no number in it.
    match = _CHANGE.search(text) if not outline.calls and _DIGIT.search(text) else None
    if not match or (key := fold(match["field"])) not in survey.program.kinds[outline.unit.kind].fields:
        return None
    # Or what another line does.
    if key in outline.unit.writes:
        return None
    help = f"Give it a line of its own, with no `>`: `{match['verb'].lower()} {key}`."
    return _at_match(f"`{key}` does not change: this is only text.", line, match, help)


def _phrase(survey: Survey, outline: Outline, line: Span) -> Finding | None:
    """A line of text that is just a phrase. A shipped game's are left out: the text may be older than they are."""
    book = survey.book
    phrases = book.files[line.file].phrases
    # The text may describe what another line does.
    if not (phrases and phrases.known) or outline.calls or outline.unit.writes or outline.unit.sort == "procedure":
        return None
    tokens = scan_expression(survey.text(line), line).tokens
    marked = tokens and phrases.marked(tokens, lambda slot: bool(_AMOUNT.fullmatch("".join(t.key for t in slot))))
    key = next((token.key.partition("\t")[0] for token in marked or () if token.type == "PHRASE"), "")
    phrase = book.find(d.Procedure, key)
    if not phrase or book.files[phrase.span.file].is_shipped or len(key.split()) < 3:
        return None
    help = f"To have it happen, give it a line of its own, with no `>`: `{survey.text(line)}`"
    return Finding(f"The phrase `{phrase.name.text}` does not run: this is only text.", line, help)


# ------------------------------------------------------------ comment-in-prose

# A mark that is set off by spaces, or that follows the end of a sentence.
_COMMENT = re.compile(r"(?:(?<=\s\s)|(?<=\t)|(?<=[.!?…]\s))#(?!\s*\d)|(?<=\s)#(?=\s+(?!of\b)[^\W\d]|TODO|FIXME)")


def comment_in_prose(survey: Survey) -> Iterator[Finding]:
    """Finds what looks like a comment at the end of a line of prose."""
    for *_, prose in survey.prose_lines("#"):
        if match := _COMMENT.search(prose.text):
            span = prose.span._replace(column=prose.span.column + match.start())
            message = "This looks like a comment, but in text it is shown to the players."
            yield Finding(message, span, "Move it to a line of its own, above this one.")


# ------------------------------------------------------------ label-in-text

_MARK = r"(?:if |cost \d|(?:default|repeat)(?=\\?[],]))"
# At the start, with a backslash or Markdown around it.
_DRESSED = re.compile(r"(?:[*_`]{1,3}\\?|\\)\[(?P<inside>\w[^][]*?)\\?\][*_`]*")
# Brackets that hold a mark, after the text or after the label's own brackets.
_MISPLACED = re.compile(rf"(?<!\[)\\?\[(?P<inside>(?:\w+, *)?{_MARK}[^][]*?)\\?\]")


def label_in_text(survey: Survey) -> Iterator[Finding]:
    """Finds an option's label or marks where they are read as a part of its text."""
    # Most options have no brackets but those straight after the bullet, and need not be scanned.
    for *before, prose in survey.prose_lines("[", r"^\s*+\S\s*+\S.*\["):
        bullet = next((token for token in before if token.type == "BULLET"), None)
        if bullet and (match := _DRESSED.match(prose.text) or _MISPLACED.search(prose.text)):
            marks = survey.text(prose.span._replace(column=bullet.span.end, end=prose.span.column)).strip()[1:-1]
            inside = re.sub(r"\\(?=\W|_)", "", match["inside"])
            inside = f"{marks}, {inside}" if marks else f"NAME, {inside}" if inside in ("repeat", "default") else inside
            text = f"{prose.text[: match.start()].rstrip()} {prose.text[match.end() :].lstrip()}".strip()
            span = prose.span._replace(column=prose.span.column + match.start(), end=prose.span.column + match.end())
            message = "This is read as a part of the option's text, so it is shown and does nothing."
            yield Finding(message, span, f"Write `- [{inside}] {text}`.")


# ------------------------------------------------------------ unfilled-braces

_QUOTED_BRACE = re.compile(r'["“”][^"“”{\n]*\{')
_FILLING = re.compile(r"(?<!\{)\{ *(([^\W\d]\w*)(?:\.\w+)*) *\}")


def unfilled_braces(survey: Survey) -> Iterator[Finding]:
    """Finds `{name}` in quoted text, where nothing is filled in."""
    if not any(file.is_root and _QUOTED_BRACE.search(file.text) for file in survey.book.files.values()):
        return
    for unit in (outline.unit for outline in survey.concerned):
        for node in (node for node in find_in(unit.body, c.Const) if isinstance(node.value, str)):
            for match in _FILLING.finditer(str(node.value)):
                if (key := fold(match[2])) in ("you", "name") or _in_view(survey, unit, key):
                    message = f"`{match[0]}` is not filled in here: quoted text is kept as it is written."
                    help = (
                        f'Join texts with `+`, as in `"Some words " + {match[1]}`. For a sheet, join its `.name`. '
                        "A number can be filled in only in prose, after `>`."
                    )
                    yield Finding(message, node.span, help)
                    break


def _in_view(survey: Survey, unit: Unit, key: str) -> bool:
    """Whether this is a field, a top-level value, or a name of the unit or of one that it runs within."""
    kind = survey.program.kinds[unit.kind]
    if key in kind.fields or key in kind.derived or key in survey.book.definitions["value"]:
        return True
    around = [survey.hosts.get(unit.id), survey.units[survey.program.moves[unit.within]] if unit.within else None]
    return any(key in other.parameters or key in survey.outline(other.id).writes for other in (unit, *around) if other)


# ------------------------------------------------------------ wrapped-option

_UNFINISHED = re.compile(r"\s(?:an?|the|your|their|and|or|but|then|to|you (?:must|may))$")
_MID_PHRASE = re.compile(r"\s(?:an?|the|your|their)$")
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[ ,'’]+[^\W\d_]+)*")
_JOIN_THEM = "Join the two lines. An option's text may be as long as it needs."
_WRAPPED = "This looks like more of the option above, and an option's text must stay on one line."


def wrapped_option(survey: Survey) -> Iterator[Finding]:
    """Finds an option whose text runs on to the next line, where that line happens to be a statement or an option."""
    for choice, _ in survey.lists:
        for option, following in zip(choice.options, (*choice.options[1:], None), strict=True):
            end = option.text.parts[-1] if option.text.parts else None
            if not isinstance(end, str) or not end[-1].isalpha() or not _UNFINISHED.search(end[-20:]):
                continue
            rest = option.body[0] if option.body else following
            if not rest or (rest.span.file, rest.span.line) != (option.span.file, option.span.line + 1):
                continue
            if _runs_on(end, rest, survey.lines(rest.span.file)[rest.span.line - 1].strip()):
                yield Finding(_WRAPPED, rest.span, _JOIN_THEM)


def _runs_on(end: str, rest: c.Statement | c.Option, line: str) -> bool:
    if isinstance(rest, c.Option):
        return bool(_MID_PHRASE.search(end[-20:])) and line[1:].lstrip()[:1].islower()
    # A sentence may well end in "to", as in "nobody to turn to".
    return not isinstance(rest, c.Say) and (not end.endswith(" to") or line.lower() == "stop")


def as_wrapped_option(survey: Survey, error: Diagnostic) -> Diagnostic | None:
    """The rest of an option's sentence may parse, and be full of unknown names. This gives the cause instead."""
    span = error.span
    if error.code != "unknown-name" or error.help.startswith("Did") or not span or span.line < 2:
        return None
    above, line = survey.lines(span.file)[span.line - 2 : span.line]
    if not _UNFINISHED.search(above.rstrip()[-20:]) or len(indent_of(line)) <= len(indent_of(above)):
        return None
    is_option = any(token.type == "BULLET" for token in scan_line(above, "", 1, "move").tokens)
    if is_option and _PLAIN_WORDS.fullmatch(line.strip()):
        whole = Span(span.file, span.line, len(line) - len(line.lstrip()) + 1, len(line.rstrip()) + 1)
        return Diagnostic("wrapped-option", _WRAPPED, whole, _JOIN_THEM)
    return None
