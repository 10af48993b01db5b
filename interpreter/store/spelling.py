"""Writes plain values as YAML that any reader takes for what they are."""

import re

from movebook.interpreter.store.document import Node, Plain

_SPECIAL_WORDS = {"y", "n", "yes", "no", "true", "false", "on", "off", "null", "none"}
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d_](?:[\w .'’()/+!&-]*[\w.'’)+!])?")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_WIDEST_ENTRY = 72


def quoted(text: str) -> str:
    def escaped(character: str) -> str:
        if character in _ESCAPES or character.isprintable():
            return _ESCAPES.get(character, character)
        return f"\\u{ord(character):04x}" if ord(character) < 0x10000 else f"\\U{ord(character):08x}"

    return f'"{"".join(map(escaped, text))}"'


def inline(value: Plain) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{inline(name)}: {inline(item)}' for name, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, str):
        return value if _NEEDS_NO_QUOTES.fullmatch(value) and value.lower() not in _SPECIAL_WORDS else quoted(value)
    if value is None or isinstance(value, bool):
        return {None: "null", True: "yes", False: "no"}[value]
    return str(value)


def in_place_of(old: Node, value: Plain) -> str:
    """A new value in the manner of the old one: its quotes, its plus sign, its word for yes."""
    text = inline(value)
    if old.form != "scalar" or value is None or isinstance(value, list | dict):
        return text
    if isinstance(value, bool):
        text = str(value).lower() if old.text.lower() in ("true", "false") else text
        text = text.upper() if old.text.isupper() else text.title() if old.text.istitle() else text
    elif isinstance(value, int) and value >= 0 and old.text.startswith("+"):
        text = f"+{value}"
    bare = value if isinstance(value, str) else text
    if old.style == "'" and bare.isprintable():
        return "'" + bare.replace("'", "''") + "'"
    return quoted(bare) if old.style == '"' else text


def block_lines(name: str, value: Plain, depth: int, step: str) -> list[str]:
    """A key `depth` levels below the top. A sheet has a line for each field; a small entry fits on one."""
    if isinstance(value, dict) and value:
        is_flat = not any(isinstance(item, dict) for item in value.values())
        if not (depth > 2 and is_flat and len(inline(value)) <= _WIDEST_ENTRY):
            inner = (line for key, item in value.items() for line in block_lines(key, item, depth + 1, step))
            return [f"{inline(name)}:", *(step + line for line in inner)]
    return [f"{inline(name)}: {inline(value)}"]
