"""The page for `duplicate`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "duplicate",
    "error",
    "Something is declared twice.",
    """
    Two moves, fields, bands or labels have one name, and neither silently wins. In a house rule, put `replace` in
    front to stand in for the base's, or use `amend` to change a part of it. To give a `let` a new value, use `set`.
    """,
    bad="""
    move "Rest":
      let days = 1
      let days = 2
      > You rest for {days} days.
    """,
    good="""
    move "Rest":
      let days = 1
      set days to 2
      > You rest for {days} days.
    """,
)
