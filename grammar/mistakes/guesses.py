"""Corrections worked out from what the parser expected: a missing colon, quote or bracket, a typo, a bad name."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from movebook.grammar.lexer import RESERVED, Token
from movebook.grammar.mistakes.attempt import Attempt, Mend, place, shown
from movebook.grammar.mistakes.forms import FORMS
from movebook.grammar.mistakes.sentences import is_sentence

_QUOTES = '"“”„«»'
_SINGLE_QUOTES = "'‘’`´‚"
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_CLOSERS = {"(": ")", "[": "]"}
_LINKS = ("to", "from", "=", "of", "in", "on", ",", "+")
_AFTER_A_TITLE = ("as", "with", "to", "before", "after", "whenever")
_OWNERS = {"their", "your", "my", "his", "her", "its"}
# Words with one of these among them are a phrase, and no name that was declared elsewhere.
_SMALL_WORDS = {*_OWNERS, "a", "an", "the", "this", "that", "at", "on", "for", "per"}
_WORDS_IN_A_NAME = 4
_BRACKET_NOTE = "For text that starts with a plain bracket, write `[[`."


def mends(attempt: Attempt) -> Iterator[Mend]:
    for guess in (_odd_character, _brackets, _quotes, _colon, _typo, _reserved, _split_name, _link):
        yield from (mend._replace(long_shot=guess in (_split_name, _link)) for mend in guess(attempt))


def _odd_character(attempt: Attempt) -> Iterator[Mend]:
    character, at, end = attempt.token.text, attempt.at, attempt.end
    if colour := _COLOUR_CODE.match(attempt.text, at):
        message = "A terminal's colour codes were copied along with this line."
        yield Mend(message, _COLOUR_CODE.sub("", attempt.text), *colour.span())
    elif attempt.token.type == "symbol" and unicodedata.category(character[0])[0] == "C":
        message = f"There is an invisible character here (U+{ord(character):04X})."
        yield Mend(message, attempt.spliced(at, end, ""), at, end, "Type this part of the line again to be rid of it.")
    wide = re.sub("[！-～]+", lambda run: unicodedata.normalize("NFKC", run[0]), attempt.code)
    if wide != attempt.code:
        plain = "".join(old if new in '"\0' else new for old, new in zip(attempt.text, wide, strict=False))
        yield Mend("Numbers and signs are typed at half width.", plain + attempt.text[len(wide) :], at, end)


def _brackets(attempt: Attempt) -> Iterator[Mend]:
    opened: list[Token] = []
    for token in attempt.before:
        if token.key in _CLOSERS:
            opened.append(token)
        elif token.key in _CLOSERS.values() and opened:
            opened.pop()
    at, end, key = attempt.at, attempt.end, attempt.token.key
    if not opened:
        if key in _CLOSERS.values():
            yield Mend(f"This `{key}` closes nothing.", attempt.spliced(at, end, ""), at, end)
        return
    opener, closer = opened[-1].key, _CLOSERS[opened[-1].key]
    if key in (")", "]", "}") and key != closer:
        yield Mend(f"A `{opener}` is closed by `{closer}`, not `{key}`.", attempt.spliced(at, end, closer), at, end)
    if attempt.code.count(opener) > attempt.code.count(closer):
        gap = place(attempt.before[-1])[1]
        note = _BRACKET_NOTE if attempt.tokens[0].type == "BULLET" and opener == "[" else ""
        yield Mend(f"This `{opener}` is never closed.", attempt.spliced(gap, gap, closer), *place(opened[-1]), note)


def _quotes(attempt: Attempt) -> Iterator[Mend]:
    token = attempt.token
    if token.type == "symbol" and token.text in _SINGLE_QUOTES and "STRING" in attempt.expected:
        for closer in attempt.after[1:]:
            if closer.text in _SINGLE_QUOTES:
                yield _quoted(attempt, "Text goes in double quotes.", attempt.at, place(closer)[1])
    elif token.type == "symbol" and token.text in _QUOTES and "STRING" in attempt.expected:
        for end in _likely_ends(attempt.after[1:]):
            yield _quoted(attempt, "This quote is never closed.", attempt.at, end)._replace(end=attempt.end)
    elif token.type in ("word", "NUMBER") and attempt.expected & {"STRING", "NAME", "+"} == {"STRING"}:
        for end in _likely_ends(attempt.after):
            yield _quoted(attempt, "A title or a piece of text goes in double quotes.", attempt.at, end)
    if token.type == "word" and len(attempt.before) > 1 and attempt.before[-1].type == "STRING":
        start = place(attempt.before[-1])[0]
        end = max((place(other)[1] for other in attempt.after if other.text[-1:] in tuple(_QUOTES)), default=0)
        if end:
            inside = re.sub('"([^"]*)"', r"“\1”", attempt.text[start + 1 : end - 1])
            message = "The quote just before this ends the text. Quotes inside a text must be curly."
            yield Mend(message, attempt.spliced(start + 1, end - 1, inside), attempt.at, attempt.end)


def _likely_ends(tokens: list[Token]) -> list[int]:
    """Where an unquoted title may end: at a word that would follow one, or else as late as it can."""
    linked = [token for token, after in pairwise(tokens) if after.text in _AFTER_A_TITLE]
    return [place(token)[1] for token in [*linked, *reversed(tokens)] if token.key != ":"]


def _quoted(attempt: Attempt, message: str, start: int, end: int) -> Mend:
    inside = attempt.text[start:end].strip(_QUOTES + _SINGLE_QUOTES)
    return Mend(message, attempt.spliced(start, end, f'"{inside}"'), start, end)


def _colon(attempt: Attempt) -> Iterator[Mend]:
    if not attempt.before:
        return
    gap = place(attempt.before[-1])[1]
    # In `on 7-9, choose 1`, the comma was read as the start of a second range.
    if attempt.tokens[0].key == "on" and attempt.after and attempt.token.key not in FORMS:
        for comma in [token for token in attempt.before if token.key == ","][::-1]:
            yield Mend("A colon belongs here, not a comma.", attempt.spliced(*place(comma), ":"), *place(comma))
    if ":" in attempt.expected and not attempt.after:
        yield Mend("This line needs a colon at its end.", attempt.spliced(gap, gap, ":"), gap, gap)
    elif ":" in attempt.expected and attempt.token.key in (",", ".", ";", "..", "="):
        message = f"A colon belongs here, not `{attempt.token.text}`."
        yield Mend(message, attempt.spliced(gap, attempt.end, ":"), attempt.at, attempt.end)
    elif ":" in attempt.expected:
        message = f"A colon is missing before `{shown(attempt.token.text)}`."
        yield Mend(message, attempt.spliced(gap, attempt.at, ": "), attempt.at, attempt.end)


def _typo(attempt: Attempt) -> Iterator[Mend]:
    if is_sentence(attempt.statement):
        return
    keywords = [word for word in attempt.reader.keywords if word.isalpha()]
    for token in dict.fromkeys([attempt.token, *attempt.before[-1:], attempt.tokens[0]]):
        if token.type != "word" or token.key in RESERVED or token.key in _OWNERS or len(token.key) < 2:
            continue
        stuck = token is attempt.token
        known = [word for word in keywords if word != token.key and (not stuck or word in attempt.expected)]
        shuffled = [word for word in known if sorted(word) == sorted(token.key)]
        for word in [*shuffled, *get_close_matches(token.key, known, cutoff=0.65 if stuck else 0.72)]:
            message = f"`{token.text}` looks like a slip for `{word}`."
            yield Mend(message, attempt.spliced(*place(token), word), *place(token))


def _reserved(attempt: Attempt) -> Iterator[Mend]:
    token = attempt.token
    following = attempt.after[1].key if len(attempt.after) > 1 else ""
    if "NAME" not in attempt.expected or ("STRING" in attempt.expected and "(" in attempt.expected):
        return
    if token.type == "word" and token.key in RESERVED and following in ("", ":", "=", ",", "]", ")", "(", "in"):
        reason = "Movebook keeps that word for itself"
    elif token.type == "THROW" and token.key[0] in "dD":
        reason = "it is a die"
    else:
        return
    message = f"`{token.text}` cannot be a name, because {reason}."
    renamed = attempt.spliced(attempt.at, attempt.end, f"my_{token.text}")
    yield Mend(message, renamed, attempt.at, attempt.end, "Any other word will do.")


def _split_name(attempt: Attempt) -> Iterator[Mend]:
    """A name in several words, or with a hyphen or quotes."""
    token = attempt.token
    if token.type == "STRING" and "NAME" in attempt.expected and attempt.before:
        name = "_".join(re.findall(r"\w+", token.text))
        yield Mend("This is a name, so it takes no quotes.", attempt.spliced(*place(token), name), *place(token))
    if not attempt.before or attempt.before[-1].type != "word" or is_sentence(attempt.statement):
        return
    first = attempt.before[-1]
    if first is attempt.tokens[0] and attempt.sort not in ("sheet", "words"):
        return
    start = place(first)[0]
    if first.text[0].isupper() and token.type == "word" and not attempt.code[:start].rstrip().endswith("."):
        for end in _likely_ends(attempt.after):
            yield _quoted(attempt, "Text with spaces in it goes in double quotes.", start, end)
    for end in [word.end() for word in re.finditer(r"\w+", attempt.code) if word.end() > attempt.at][:_WORDS_IN_A_NAME]:
        words = attempt.code[start:end]
        if not re.fullmatch(r"\w+(?:(?: +|[-'’])[^\W\d]\w*)+", words) or {"and", "or", "if"} & set(words.split()):
            return
        is_used = {"(", "."} <= attempt.expected
        if is_used and _SMALL_WORDS & set(words.lower().split()):
            return
        name = re.sub("[ -]+", "_", re.sub("['’]", "", words))
        message = "A name is one word, with `_` in place of any space or hyphen."
        note = _BRACKET_NOTE if attempt.tokens[0].type == "BULLET" else ""
        if is_used and len(parts := words.split()) == 2:
            note = f"But if `{parts[0]}` is a kind of sheet, its field is `the {'.'.join(parts)}`."
        yield Mend(message, attempt.spliced(start, end, name), start, end, note)


def _link(attempt: Attempt) -> Iterator[Mend]:
    """A small word or sign that is missing, or is the wrong one."""
    if not attempt.before or not attempt.after or is_sentence(attempt.statement):
        return
    token, gap = attempt.token, place(attempt.before[-1])[1]
    for link in _LINKS:
        joins_values = link in ("of", "in") and "named" in attempt.expected
        is_sign = link == "+" and "*" not in attempt.expected
        if link not in attempt.expected or joins_values or is_sign or link == attempt.before[-1].key:
            continue
        if token.key in (*_LINKS, "into", "by") or (token.key, link) == (":", "="):
            message = f"`{link}` belongs here, not `{token.text}`."
            yield Mend(message, attempt.spliced(gap, attempt.end, _spaced(link)), attempt.at, attempt.end)
        else:
            message = f"{'A comma' if link == ',' else f'`{link}`'} is missing before `{shown(token.text)}`."
            yield Mend(message, attempt.spliced(gap, attempt.at, f"{_spaced(link)} "), attempt.at, attempt.end)


def _spaced(link: str) -> str:
    return link if link == "," else f" {link}"
