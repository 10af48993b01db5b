"""The page for `conflict`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "conflict",
    "warning",
    "Two house rules change the same thing.",
    """
    Neither extends the other, so neither author saw the other's change, and the one loaded later wins. Use only one of
    them, or settle it by making the change yourself in the file that extends both.
    """,
    bad="""
    extends "cheap.rules", "dear.rules"
    """,
    good="""
    extends "cheap.rules", "dear.rules"

    set price to 2
    """,
    others=(
        ("game.rules", "let price = 2"),
        ("cheap.rules", 'extends "game.rules"\nset price to 1'),
        ("dear.rules", 'extends "game.rules"\nset price to 3'),
    ),
)
