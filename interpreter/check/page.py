"""The page that explains one code."""

from inspect import cleandoc
from typing import Literal, NamedTuple


class Page(NamedTuple):
    """`bad` and `good` are the text of `a.rules`, for `command` to run on, with the `others` files beside it."""

    code: str
    severity: Literal["error", "warning"]
    summary: str
    text: str
    bad: str = ""
    good: str = ""
    command: str = "lint a.rules"
    others: tuple[tuple[str, str], ...] = ()

    @property
    def is_lint(self) -> bool:
        return bool(self.bad) and self.command.startswith("lint")

    @property
    def paragraphs(self) -> list[str]:
        return [" ".join(paragraph.split()) for paragraph in cleandoc(self.text).split("\n\n")]

    def files(self, example: str) -> dict[str, str]:
        return {name: cleandoc(text) + "\n" for name, text in (*self.others, ("a.rules", example))}
