"""The page that explains one code, and makes the findings that carry it."""

from inspect import cleandoc
from typing import Literal, NamedTuple

from movebook.grammar.diagnostic import Diagnostic, Span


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

    def finding(self, message: str, span: Span, help: str = "", see: tuple[str, Span] | None = None) -> Diagnostic:
        """`see` is a second place to show, with its caption."""
        related = (self.finding(*see),) if see else ()
        return Diagnostic(self.code, message, span, help, self.severity, related=related)

    @property
    def is_lint(self) -> bool:
        return bool(self.bad) and self.command.startswith("lint")

    @property
    def paragraphs(self) -> list[str]:
        return [" ".join(paragraph.split()) for paragraph in cleandoc(self.text).split("\n\n")]

    def files(self, example: str) -> dict[str, str]:
        return {name: cleandoc(text) + "\n" for name, text in (*self.others, ("a.rules", example))}

    def listings(self) -> list[tuple[str, str, str]]:
        """The example files in the order shown, each as its part (`other`, `bad` or `good`), heading and text."""
        if not self.bad:
            return []
        *others, (_, bad) = self.files(self.bad).items()
        heading = "This has the fault:" if self.is_lint else f"`movebook {self.command}` meets it with this file:"
        return [
            *(("other", f"With `{name}`:", text) for name, text in others),
            ("bad", heading, bad),
            ("good", "This does not:", self.files(self.good)["a.rules"]),
        ]
