"""The page for `unknown-name`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "unknown-name",
    "error",
    "A name, band, label, move or rule does not exist.",
    """
    Names are checked before anything runs, even in a block that has never come up. The message gives the nearest name
    that does exist. Letter case does not matter.

    A name must be a field of the acting sheet, a top-level `let` or `ask`, or one given further up in the same move. A
    procedure sees only its own parameters, not its caller's names.
    """,
    bad="""
    sheet character:
      strain: number 0..5

    move "Push On":
      add 1 to strian
    """,
    good="""
    sheet character:
      strain: number 0..5

    move "Push On":
      add 1 to strain
    """,
)
