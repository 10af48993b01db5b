"""The page for `type-mismatch`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "type-mismatch",
    "error",
    "A value is of the wrong kind for where it stands.",
    """
    Text is added to a number, a word comes from the wrong `one of`, a procedure is given too few values, or a
    statement stands where it cannot work. A condition must be a yes or no, never a number, so each side of an `or` is
    a whole test.
    """,
    bad="""
    move "Volley":
      > {count(3d6 where it is 5 or 6)} arrows hit.
    """,
    good="""
    move "Volley":
      > {count(3d6 where it is 5 or it is 6)} arrows hit.
    """,
)
