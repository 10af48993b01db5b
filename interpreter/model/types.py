"""The types of the language's values."""

from functools import lru_cache
from typing import Literal, NamedTuple

from movebook.grammar.names import fold, title_key

Form = Literal["number", "text", "yes/no", "none", "words", "sheet", "list", "dice", "roll", "secret", "offer", "any"]


class Word(NamedTuple):
    text: str
    key: str
    number: int | None = None
    about: str = ""
    other_keys: tuple[str, ...] = ()


class Type(NamedTuple):
    """`name` is a sheet's kind or a roll's name, empty for any. A number with `words` is limited to those.

    Words with a `name`, `ability` or `playbook`, are the titles of those, and are matched as titles are.
    """

    form: Form
    name: str = ""
    words: tuple[Word, ...] = ()
    item: "Type | None" = None

    def word(self, text: str) -> Word | None:
        key = title_key(text) if self.name else fold(text)
        found = next((word for word in self.words if word.key == key), None)
        return found or next((word for word in self.words if key in word.other_keys), None)

    @property
    def element(self) -> "Type":
        return NUMBER if self.form == "dice" else self.item or ANY

    @property
    def single(self) -> "Type":
        """The type of one of its items if it is a list; else itself."""
        return self.element if self.form == "list" else self

    @property
    def stands_for_numbers(self) -> bool:
        return self.form == "words" and all(word.number is not None for word in self.words)


NUMBER = Type("number")
TEXT = Type("text")
YES_NO = Type("yes/no")
NONE = Type("none")
DICE = Type("dice")
ANY_SHEET = Type("sheet")
ANY_ROLL = Type("roll")
# What could not be worked out, often because of a fault already reported. It fits everywhere.
ANY = Type("any")


def list_of(item: Type) -> Type:
    return Type("list", item=item)


@lru_cache(maxsize=256)
def sheet_of(kind: str) -> Type:
    return Type("sheet", kind)


def widened(type: Type) -> Type:
    """The type of a copy of such a value, which is free to take other values."""
    if type.form == "number":
        return NUMBER
    return ANY if type.form == "none" else type


def describe(type: Type) -> str:
    match type.form:
        case "words" if type.name:
            return f"the title of {'an' if type.name[0] in 'aeiou' else 'a'} {type.name}"
        case "number" | "words" if type.words:
            return f"one of {', '.join(word.text for word in type.words)}"
        case "sheet":
            kind = type.name or "sheet"
            return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
        case "list":
            item = type.element
            plurals = {"number": "numbers", "text": "text", "words": "words", "roll": "rolls"}
            things = f"{item.name} sheets".strip() if item.form == "sheet" else plurals.get(item.form)
            return f"a list of {things}" if things else "a list"
    return _DESCRIPTIONS[type.form]


_DESCRIPTIONS = {
    "number": "a number",
    "text": "text",
    "yes/no": "yes or no",
    "none": "none",
    "dice": "dice",
    "roll": "a roll",
    "secret": "a secret choice",
    "offer": "an offer",
    "any": "a value",
}
