"""When no correction reads: what could have come next, and how such a line is written."""

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.mistakes.attempt import Attempt, place, shown
from movebook.grammar.names import listed

# A sound line for each word that can start one.
FORMS = {
    "language": "language 1",
    "ruleset": 'ruleset "Night Shift"',
    "about": 'about "A small game."',
    "credit": 'credit "Written for our table."',
    "group": 'group "Core moves"',
    "extends": 'extends "base.rules"',
    "roles": "roles gm",
    "periods": "periods scene, evening",
    "bookkeeping": 'bookkeeping turns, status.pips, "A lasting rule"',
    "move": 'move "Pick a Lock":',
    "sheet": "sheet character:",
    "words": "words mood: calm, rattled",
    "die": "die coin: 0, 1",
    "default": "default roll basic(bonus):",
    "procedure": "procedure wear(who, amount):",
    "rule": 'rule "Learning" after roll basic:',
    "lasting": 'lasting rule "Ready" before roll basic:',
    "example": 'example "A clean hit":',
    "amend": 'amend move "Pick a Lock":',
    "replace": 'replace move "Pick a Lock":',
    "total": "total 2d6 + bonus",
    "judge": "judge by total - 10",
    "band": "band hit 7+",
    "flag": "flag lucky if total is 7",
    "given": "given strain = 4",
    "dice": "dice 3, 4",
    "pick": "pick noise",
    "expect": "expect strain is 0",
    "when": "when you work a lock",
    "let": "let steady = nerve - 1",
    "ask": "ask nerve: number",
    "list": "list gains:",
    "roll": "roll 2d6 + nerve",
    "on": "on 7-9:",
    "if": "if strain > 3:",
    "else": "else if armed:",
    "for": "for each ally in team:",
    "repeat": "repeat while strain > 3:",
    "set": "set strain to 0",
    "add": "add 1 to strain",
    "subtract": "subtract 1 from strain",
    "remove": 'remove "rope" from gear',
    "clear": "clear strain",
    "raise": "raise mood by 1",
    "lower": "lower mood by 1",
    "reroll": "reroll thrown where it is 1",
    "do": "do wear(you, 1)",
    "return": "return nerve + 1",
    "stop": "stop",
    "cancel": "cancel",
    "refuse": "refuse if coin < 1: > You have no coin.",
    "keep": "keep highest(tries)",
    "play": 'play "Pick a Lock" with nerve = 1',
    "choose": "choose 1:",
    "offer": "offer 2 from costs as deal",
    "spend": "spend 1 from coin",
    "reveal": "reveal stake",
    "apply": "apply stake",
    "give": 'give "Ready" to ally for 1 use',
    "end": "end scene",
    "-": "- [label, cost 2, if armed] Its text.",
    ">": "> Some text.",
}
_FIELD = "nerve: number 0..3 = 1"
_ENTRY = 'add "cut" to wounds with depth = 2'
_PLAIN_WORDS = {"NUMBER": "a number", "NAME": "a name", "STRING": "text in double quotes", "BULLET": "an option"}
_STARTS = {
    "": "At the left edge come `move`, `sheet`, `roll`, `rule`, `example` and the like. A note starts with `#`.",
    "sheet": f"A sheet's line looks like `{_FIELD}`.",
    "words": "Words are parted by commas, like `calm, rattled`.",
    "example": "An example's lines start with `given`, `play`, `dice`, `pick` or `expect`.",
}
_ANY_START = "A line starts with a word such as `ask`, `roll`, `on`, `if`, `add` or `choose`, or with `>` for text."
_MOST_LISTED = 4


def what_was_expected(attempt: Attempt) -> Diagnostic:
    first, token = attempt.tokens[0], attempt.token
    is_field = attempt.sort == "sheet" and not attempt.is_heading and first.key != "let"
    form = _FIELD if is_field else FORMS.get("choose" if "chooses" in attempt.code.lower() else first.key)
    if first.key == "add" and '"' in attempt.code[attempt.start :]:
        form = _ENTRY
    if attempt.lines and (token is first or form is None or token.type in ("INDENT", "DEDENT", "RAGGED", "$END")):
        help = _STARTS.get("" if attempt.is_heading else attempt.sort, _ANY_START)
        return Diagnostic("syntax", f"A line cannot start with `{shown(first.text)}` here.", first.span, help)
    wanted = _wanted(attempt.expected)
    like = f"A line like this is written `{form}`." if attempt.lines else ""
    if not attempt.after:
        last = attempt.before[-1]
        help = f"After `{shown(last.text)}` comes {wanted}. {like}" if wanted else like
        return Diagnostic("syntax", "Something is missing at the end here.", attempt.span(*place(last)), help.strip())
    help = f"In its place should come {wanted}. {like}" if wanted else like or "Remove it, or join it on with a sign."
    return Diagnostic("syntax", f"`{shown(token.text)}` does not fit here.", token.span, help.strip())


def _wanted(expected: frozenset[str]) -> str:
    """In plain words, or nothing if too much could come."""
    if {"NUMBER", "NAME", "("} <= expected:
        return "a number, a name or some dice"
    if {"NUMBER", "NAME", ".."} <= expected:
        return "a range such as `7-9`, or a name"
    if {"NAME", "yes", "many"} <= expected:
        return "`number`, `text`, `yes/no`, `one of` or a kind of sheet"
    if {"*", "/"} <= expected:
        expected &= {":", ")", "]", "to", "from", "else"}
    typed = [f"`{word}`" for word in sorted(expected) if not word.isupper()]
    words = [*(plain for name, plain in _PLAIN_WORDS.items() if name in expected), *typed]
    if "NEWLINE" in expected and words:
        words.append("the end of the line")
    return listed(words) if 0 < len(words) <= _MOST_LISTED else ""
