"""The small pieces of English that every view shares."""

from movebook.interpreter.model.book import Book


def shown(book: Book, name: str) -> str:
    """A band, word, field, role or other name of the rules, as players read it."""
    return name.replace("_", " ")


def possessive(name: str) -> str:
    if name == "you":
        return "your"
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")
