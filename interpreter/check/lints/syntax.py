"""The page for `syntax`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "syntax",
    "error",
    "A line cannot be read.",
    """
    Often a colon, a quote or a `>` is missing, or a line is indented out of step with its neighbours. The message shows
    the line put right where it can. Each broken declaration gets one finding, and the others are still checked.
    """,
    bad="""
    move "Rest"
      > You sleep soundly.
    """,
    good="""
    move "Rest":
      > You sleep soundly.
    """,
)
