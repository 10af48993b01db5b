"""A rulebook's ways of putting things that take more than one corrected line to say."""

import re
from itertools import takewhile

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.mistakes.attempt import Attempt, shown, whole

_BARE_CHOOSE = re.compile(r"(?:^|:)\s*((?:[\w.]+ +chooses|choose) +(?:up to +)?\w+(?: or more)?) *[:.]?\s*$", re.I)
_AFTER_A_RESULT = re.compile(
    r'rule +"\0*" +(?P<it>(?:after|on|when(?:ever)?(?: you (?:roll|get))?) +(?:an?|any|every|each) +'
    r"(?:(?P<range>\d+(?:[-+]|-\d+)?)|(?P<band>\w+(?: \w+)?))) *(?::|$|in\b|for\b)",
    re.I,
)
_ONCE = re.compile(r"\bonce +(?:per|an?|each|every) +(\w+)", re.I)
_GIVEN_TO = re.compile(r"give +(?:[-+] ?\d+ +(?:\w+ +)?to +)?(?:(?:an?|the|your) +)?([^\W\d][\w.]*)", re.I)
_LATER_BONUS = re.compile(r'give\b[^"]*?([-+]) ?(\d+)|(?:take|get|gain)s? +([-+])(\d+) .*\bnext\b', re.I)


def shared_list(attempt: Attempt) -> Diagnostic | None:
    """Several `choose` lines above one list of options."""
    line = attempt.above if attempt.above and not attempt.before else attempt.line
    choose = _BARE_CHOOSE.search(line.text)
    if not choose or line.tokens[-1].type == "PROSE":
        return None
    below = [other for other in attempt.lines if other.number > line.number]
    between = list(takewhile(lambda other: other.tokens[0].type != "BULLET", below))
    if len(between) == len(below) or not any(_BARE_CHOOSE.search(other.text) for other in between):
        return None
    fixed = shown(f"{line.text[: choose.end(1)]} from options")
    help = (
        f"To share one list, write `{fixed}`, and end each other `choose` the same way. "
        "Then put a line `list options:` above the options, and indent them under it."
    )
    return Diagnostic("syntax", "This `choose` has no options of its own.", whole(line), help)


def explain(attempt: Attempt) -> Diagnostic | None:
    if not attempt.lines:
        return None
    return _after_a_result(attempt) or _once(attempt) or _later_bonus(attempt) or _reroll(attempt) or _on_yes(attempt)


def _after_a_result(attempt: Attempt) -> Diagnostic | None:
    match = _AFTER_A_RESULT.search(attempt.code) if attempt.is_heading else None
    if not match:
        return None
    band = (match["band"] or "").lower().replace(" ", "_")
    if band == "move":
        help = 'Write `after move "Title":`, with the title of the move.'
    else:
        help = "Write `after roll basic:`, with your roll's name for `basic`."
    if band not in ("move", "roll"):
        test = f"if {band}" if band else f"on {match['range']}"
        help += f" Then start its block with `{test}:`."
    message = "A rule runs after a roll or a move, given by its name."
    return Diagnostic("syntax", message, attempt.span(*match.span("it")), help)


def _once(attempt: Attempt) -> Diagnostic | None:
    match = _ONCE.search(attempt.code)
    if not match:
        return None
    period = shown(match[1].lower())
    help = (
        "Give the sheet a field `used: yes/no`. Start the move with `refuse if used: > Not again yet.` and "
        f'`set used to yes`. Then add `rule "Ready again" at end of {period}: clear used`, '
        f"and `periods {period}` if the game has no such period."
    )
    message = f"Movebook has no `{shown(match[0])}`, and after a `>` it would only be printed."
    return Diagnostic("syntax", message, attempt.span(*match.span()), help)


def _later_bonus(attempt: Attempt) -> Diagnostic | None:
    match = _LATER_BONUS.match(attempt.code, attempt.start)
    if not match:
        return None
    sign, amount = match[1] or match[3], match[2] or match[4]
    change = f"add {amount} to total" if sign == "+" else f"subtract {amount} from total"
    who = _GIVEN_TO.match(attempt.statement)
    to = f" to {shown(who[1])}" if who and who[1].lower() not in ("you", "yourself", "on", "to") else ""
    help = (
        f'At the left edge, write `lasting rule "Title" after roll basic: {change}`, '
        "with your roll's name for `basic`. "
        f'Then here, write `give "Title"{to} for 1 use`.'
    )
    span = attempt.span(attempt.start, attempt.start + len(attempt.statement))
    return Diagnostic("syntax", "A change to a later roll is a lasting rule, which `give` hands out.", span, help)


def _reroll(attempt: Attempt) -> Diagnostic | None:
    keys = {token.key for token in attempt.tokens}
    if not re.match(r"re-?roll\b", attempt.statement, re.I) or keys & {"where", "("}:
        return None
    if attempt.retry(attempt.text.rstrip(" .;:")) is None:
        return None
    end = "highest" if keys & {"highest", "higher", "high", "best", "better"} else "lowest"
    help = (
        f"Name them first, as in `let thrown = 2d6`. Then write `reroll {end}(thrown)` for one die, "
        f"`reroll {end}(thrown, 2)` for two, `reroll thrown where it is 1`, or `reroll thrown` for all."
    )
    span = attempt.span(attempt.start, attempt.start + len(attempt.statement))
    return Diagnostic("syntax", "`reroll` takes dice by their name.", span, help)


def _on_yes(attempt: Attempt) -> Diagnostic | None:
    match = re.match(r"(?:on +(?:an? +)?)?(yes|no) *:", attempt.code[attempt.start :], re.I)
    asks = [line for line in attempt.lines if line.number < attempt.line.number and line.tokens[0].key == "ask"]
    named = re.search(r"(\w+) *:", asks[-1].text) if asks else None
    if not match or not named:
        return None
    help = f"Write `if {'not ' * (match[1].lower() == 'no')}{shown(named[1])}:` instead."
    span = attempt.span(attempt.start, attempt.start + match.end())
    return Diagnostic("syntax", "An answer is tested with `if` and its name.", span, help)
