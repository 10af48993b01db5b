"""An `ask` with a prompt but no kind of answer. The prompt's wording shows which kind is meant."""

import re
from collections.abc import Iterator

from movebook.grammar.mistakes.attempt import Attempt, Mend

_UNTYPED = re.compile(r'ask +(?:(?P<who>[\w.]+ +for +)?(?P<name>[^\W\d]\w*) *:? *)?(?P<prompt>"\0*")$', re.IGNORECASE)
_KINDS = [
    (r"\bhow (?:many|much)\b", "number"),
    (r"^\W*(?:\w+ )?whom?\b", "character"),
    (r"^\W*(?:do|does|did|is|are|was|were|will|would|can|could|should|shall|has|have)\b(?!.* or (?!not\b))", "yes/no"),
    (r"\b(?:what|which|where|when|why|how|who|whom|whose|or)\b|[^?]$", ""),
    # One or two words, such as "Bonus?", mostly name what is wanted.
    (r"\S+ +\S+ +\S", "yes/no"),
]
_OTHERS = "The kinds of answer are `number`, `text`, `yes/no`, `one of` some words, and a kind of sheet."


def mends(attempt: Attempt) -> Iterator[Mend]:
    match = _UNTYPED.match(attempt.code, attempt.start)
    if not match:
        return
    prompt = attempt.text[slice(*match.span("prompt"))]
    wording = prompt[1:-1].strip()
    name = match["name"] or "answer"
    kind = next((kind for pattern, kind in _KINDS if re.search(pattern, wording, re.IGNORECASE)), None)
    kind = kind or ("number" if match["name"] else "text" if kind == "" else "yes/no")
    notes = {"yes/no": f"Then test it with `if {name}:`. ", "character": "For `character`, put your game's word. "}
    corrected = attempt.spliced(*match.span(), f"ask {match['who'] or ''}{name}: {kind} {prompt}")
    if match["name"]:
        message, (start, end) = f"`{name}` needs to say what it holds.", match.span("name")
    else:
        message, (start, end) = "A question needs a name, and the kind of answer it takes.", match.span("prompt")
    yield Mend(message, corrected, start, end, notes.get(kind, "") + _OTHERS)
