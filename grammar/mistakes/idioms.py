"""A rulebook's ways of putting things that no one corrected line can say. Each gets an explanation instead."""

import re
from itertools import takewhile

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.mistakes import patterns, results, sentences
from movebook.grammar.mistakes.attempt import Attempt, shown, whole

_BARE_CHOOSE = re.compile(
    r"(?:^|[:,])[\s*]*((?:[\w.]+ +chooses|choose) +(?:up to +)?\w+(?: or more)?) *[:.]?\s*$", re.I
)
_AFTER_A_RESULT = re.compile(
    r'rule +"\0*" +(?P<it>(?:after|on|when(?:ever)?(?: you (?:roll|get))?) +(?:an?|any|every|each) +'
    r"(?:(?P<range>\d+(?:[-+]|-\d+)?)|(?P<band>\w+(?: \w+)?))) *(?::|$|in\b|for\b)",
    re.I,
)
_ONCE = re.compile(r"\bonce +(?:per|an?|each|every) +(\w+)", re.I)
_GIVEN_TO = re.compile(r"give +(?:[-+] ?\d+ +(?:\w+ +)?to +)?(?:(?:an?|the|your) +)?([^\W\d][\w.]*)", re.I)
_LATER_BONUS = re.compile(
    r'(?:you +)?(?:give|take|get|gain)s?\b[^"\d]*?([-+]?) ?(\d+)(?: .*)?\b(next|forward|ongoing)\b'
    r'|give\b[^"]*?([-+]) ?(\d+)(?:$| +(?:to|on)\b)',
    re.I,
)
_ON_YES = re.compile(r"(?:on +(?:an? +)?)?(yes|no) *:", re.I)
_EXPLODING = re.compile(r"\b(\d*)d(\d{1,5})!+(?!=)", re.I)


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
    written = line.text[: choose.end(1)].strip()
    heading, length = results.opens(written) or ("", 0)
    fixed = shown(f"{heading} {written[length:]} from options")
    help = (
        f"To share one list, write `{fixed}`, and end each other `choose` the same way. "
        "Then put a line `list options:` above the options, and indent them under it."
    )
    return Diagnostic("syntax", "This `choose` has no options of its own.", whole(line), help)


def explain(attempt: Attempt) -> Diagnostic | None:
    ways = (_after_a_result, _once, _later_bonus, _reroll, _on_yes) if attempt.lines else ()
    return next(filter(None, (way(attempt) for way in (*ways, _exploding_dice, _from_the_table))), None)


def _exploding_dice(attempt: Attempt) -> Diagnostic | None:
    match = _EXPLODING.search(attempt.code, 0, attempt.end + 1)
    if not match:
        return None
    amount, sides = match[1] or "1", int(match[2])
    faces = ", ".join(map(str, range(1, sides + 1))) if sides <= 20 else f"1, 2, 3, …, {sides}"
    help = (
        f"At the left edge, write `die exploding_d{sides}: {faces}, again on {sides}`. "
        f"Then here, write `{amount} exploding_d{sides} {'die' if amount == '1' else 'dice'}`."
    )
    message = "A die that is thrown again on its top face needs to be declared first."
    return attempt.explained(message, match.span(), help)


def _from_the_table(attempt: Attempt) -> Diagnostic | None:
    for idiom in () if sentences.may_be_prose(attempt.statement) else patterns.IDIOMS.values():
        match = re.search(idiom.pattern, attempt.code, re.I)
        if match and match.start() <= attempt.at < match.end():
            return attempt.explained(match.expand(idiom.message), match.span(), match.expand(idiom.note))
    return None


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
    return attempt.explained(message, match.span("it"), help)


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
    return attempt.explained(message, match.span(), help)


def _later_bonus(attempt: Attempt) -> Diagnostic | None:
    match = _LATER_BONUS.match(attempt.code, attempt.start)
    if not match:
        return None
    sign, amount = match[1] or match[4], match[2] or match[5]
    if not sign and match[3].lower() == "next":
        return None
    change = f"subtract {amount} from total" if sign == "-" else f"add {amount} to total"
    ending = '`, and `clear "Title"` where it ends' if (match[3] or "").lower() == "ongoing" else " for 1 use`"
    who = _GIVEN_TO.match(attempt.statement)
    to = f" to {shown(who[1])}" if who and who[1].lower() not in ("you", "yourself", "on", "to") else ""
    help = (
        f'At the left edge, write `lasting rule "Title" after roll basic: {change}`, '
        "with your roll's name for `basic`. "
        f'Then here, write `give "Title"{to}{ending}.'
    )
    return attempt.explained(
        "A change to a later roll is a lasting rule, which `give` hands out.", attempt.extent, help
    )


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
    return attempt.explained("`reroll` takes dice by their name.", attempt.extent, help)


def _on_yes(attempt: Attempt) -> Diagnostic | None:
    match = _ON_YES.match(attempt.code, attempt.start)
    asks = [line for line in attempt.earlier if line.tokens[0].key == "ask"]
    named = re.search(r"(\w+) *:", asks[-1].text) if asks else None
    if not match or not named:
        return None
    help = f"Write `if {'not ' * (match[1].lower() == 'no')}{shown(named[1])}:` instead."
    return attempt.explained("An answer is tested with `if` and its name.", match.span(), help)
