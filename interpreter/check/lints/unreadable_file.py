"""The page for `unreadable-file`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "unreadable-file",
    "error",
    "A file is there, but cannot be read as rules.",
    """
    Rules are plain text, in a file whose name ends in `.rules`; `extends` reads no other kind. A document from a word
    processor must be saved again as plain text. The `.txt` that some editors add to the name does no harm.
    """,
    bad="""
    extends "game.md"
    """,
    good="""
    extends "game.rules"
    """,
    others=(("game.md", "Rest: you sleep soundly."), ("game.rules", 'move "Rest": > You sleep soundly.')),
)
