"""Finds a roll, a result, a list or a change that is written in prose, where it is shown and never carried out."""

import re
from collections.abc import Iterator

from movebook.grammar import declarations as d
from movebook.grammar.diagnostic import NOWHERE, Diagnostic, Span
from movebook.grammar.names import fold
from movebook.grammar.printer import range_text
from movebook.interpreter.check.conditions import Conditions
from movebook.interpreter.check.logic import can_hold, negated
from movebook.interpreter.check.outline import Outline, Place
from movebook.interpreter.check.page import Page
from movebook.interpreter.check.survey import Survey, true_of_every_use
from movebook.interpreter.model import code as c

PAGE = Page(
    "rule-in-prose",
    "warning",
    "A roll or a result is written as prose, so it is shown and never carried out.",
    """
    Everything after `when`, `>` or an option's `-` is only text. A `roll+bold` there throws no dice, and an
    `On a 10+` there is shown whatever was rolled. Give each a line of its own. The same goes for `Choose 1:` above
    some bullets, and for `add 1 to` a field.

    Text that only speaks of a roll, as in `take +1 when you next roll+bold`, is left alone.
    """,
    bad="""
    move "Leap":
      roll 2d6
      > On a 7+, you land well.
      on 6-: > You fall.
      on 7+: > The crowd cheers.
    """,
    good="""
    move "Leap":
      roll 2d6
      on 7+: > You land well. The crowd cheers.
      on 6-: > You fall.
    """,
)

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
_LIST = re.compile(
    r"\b(?P<found>(?:choose|pick) (?P<count>(?:up to )?(?:\d+|one|two|three)))[*_]*:[*_]*$", re.IGNORECASE
)
_BULLET = re.compile(r"[-–—*•◦▪] ")
_WORD = re.compile(r"(?<![</\w])[^\W\d_]")
# Any talk of rolling but "roll+stat" and "if you roll a 10+", which are about the move's own roll.
_OTHER_ROLL = re.compile(
    rf"(?<!if you )(?<!on a )\broll(?:s|ed|ing|\b(?!{_MARKUP}(?:2d6 ?)?\+))|\b(?:next|future)\b", re.IGNORECASE
)

_MOST_GUARDS = 50
_Ends = tuple[int | None, int | None]


def check(survey: Survey) -> Iterator[Diagnostic]:
    conditions = Conditions(survey, overestimate=False)
    return true_of_every_use(each for outline in survey.error_free for each in _findings_by_span(conditions, outline))


def _findings_by_span(conditions: Conditions, outline: Outline) -> Iterator[tuple[Span, Diagnostic | None]]:
    survey, unit = conditions.survey, outline.unit
    with_blocks = {_ends(conditions, each, place) for on, place in outline.ons for each in on.reader.selectors}
    move = survey.book.find(d.Move, unit.key) if unit.sort == "move" else None
    if move and move.when and survey.is_own(when := move.when.span):
        yield when, _roll(survey, outline, when, in_trigger=True) or _result(conditions, when, outline.end, with_blocks)
    for say, place in outline.texts:
        lines, is_other_roll = _paragraph(survey, say) if survey.is_own(say.span) else [], False
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            finding = _roll(survey, outline, line, in_trigger=False)
            finding = finding or (None if is_other_roll else _result(conditions, line, place, with_blocks))
            yield line, finding or _list(survey, line, following) or _change(survey, outline, line)
            is_other_roll = is_other_roll or bool(not finding and _OTHER_ROLL.search(survey.text(line)))
    for choice, place in outline.lists:
        for line in (option.text.span for option in choice.options if survey.is_own(option.span)):
            yield line, _result(conditions, line, place, None)


def _paragraph(survey: Survey, say: c.Say) -> list[Span]:
    """The text of each of its `>` lines. Checked code keeps only the first line's span."""
    first = say.text.span
    rows, spans = survey.lines(first.file), [first]
    opening = rows[first.line - 1][: say.span.column]
    while not opening[:-1].strip() and (line := spans[-1].line) < len(rows) and rows[line].startswith(opening):
        spans.append(Span(first.file, line + 1, say.span.column + 1, len(rows[line].rstrip()) + 1))
    return spans


def _finding(message: str, line: Span, match: re.Match[str], help: str) -> Diagnostic:
    start, end = match.span("found")
    return PAGE.finding(message, line._replace(column=line.column + start, end=line.column + end), help)


def _roll(survey: Survey, outline: Outline, line: Span, in_trigger: bool) -> Diagnostic | None:
    if outline.unit.sort != "move" or outline.rolls or outline.first:
        return None
    kind, book = survey.program.kinds[outline.unit.kind], survey.book
    for match in _ROLL.finditer(survey.text(line)):
        key = fold(match["name"] or match["added"] or "")
        is_known = any(key in names for names in (kind.fields, kind.derived, book.definitions["value"], outline.writes))
        is_trigger = in_trigger or match.string.lstrip(" *_").lower().startswith("when you ")
        # "Roll with the punches" is no roll. Outside a trigger, nor is "roll 1d6", which the table can do for itself.
        if (is_known or match["plus"] or match["dice"]) if is_trigger else (is_known and not match["joined"]):
            has_default = any(each.default for each in book.all(d.RollDefinition))
            dice = "" if has_default and key and fold(match["dice"] or "2d6") == "2d6" else match["dice"] or "2d6"
            code = " ".join(filter(None, ["roll", dice, key and f"+ {key}"]))
            help = (
                f"Take it out of the text, and give it a line of its own: `{code}`. Put each result in an `on` block."
            )
            where = "the `when` line" if in_trigger else "a `>` line"
            return _finding(f"This move makes no roll: the one in {where} is only text.", line, match, help)
    return None


def _result(conditions: Conditions, line: Span, place: Place, with_blocks: set[_Ends] | None) -> Diagnostic | None:
    """`with_blocks` holds the ranges that the unit has an `on` block for. It is None for the text of an option."""
    host = conditions.survey.hosts.get(place.unit.id)
    if not (place.roll.rolls or place.unit.scoring or (host and host.scoring and place.unit.id in host.after)):
        return None
    text = conditions.survey.text(line)
    word, other_roll = _WORD.search(text), _OTHER_ROLL.search(text)
    for match in _RESULT.finditer(text):
        start = match.start("found")
        if other_roll and other_roll.start() < start:
            break
        if not (selector := _selector(conditions, match, place)):
            continue
        # In the middle of a text, it may only be a reminder of a block that is there.
        is_inside = word and word.start() < start
        if is_inside and (with_blocks is None or _ends(conditions, selector, place) in with_blocks):
            continue
        if can_hold(
            conditions.reached(place, _MOST_GUARDS), negated(conditions.matched(c.Reader(line, (selector,)), place))
        ):
            head = selector.band or range_text(selector.low, selector.high)
            help = f"Give it a block of its own, in line with the `roll`: `on {head}: > ...`."
            return _finding(
                f"This is only text, so it is shown whether or not the roll is `{head}`.", line, match, help
            )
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


def _list(survey: Survey, line: Span, following: Span | None) -> Diagnostic | None:
    if following and _BULLET.match(survey.text(following).lstrip()) and (match := _LIST.search(survey.text(line))):
        help = f"Write `choose {match['count'].lower()}:` with no `>`, and indent its options under it, with no `>`."
        return _finding("Nobody is asked to pick: this list is only text.", line, match, help)
    return None


def _change(survey: Survey, outline: Outline, line: Span) -> Diagnostic | None:
    match = _CHANGE.search(survey.text(line))
    key = fold(match["field"]) if match else ""
    # The text may describe what another line does, here or in a procedure.
    if (
        not match
        or key not in survey.program.kinds[outline.unit.kind].fields
        or key in outline.unit.writes
        or outline.calls
    ):
        return None
    help = f"Give it a line of its own, with no `>`: `{match['verb'].lower()} {key}`."
    return _finding(f"`{key}` does not change: this is only text.", line, match, help)
