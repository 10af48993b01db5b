"""The page for `ambiguous-name`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "ambiguous-name",
    "error",
    "A name could mean two things.",
    """
    A bare name may be a `let`, `ask` or parameter, a field of the acting sheet, a top-level value or a band. If two
    of those in view share it, rename one, or write `you.` before the field. On the command line, it means that
    several moves' titles fit what was typed.
    """,
    bad="""
    sheet character:
      nerve: number 0..3

    move "Bluff":
      ask nerve: number
      > You bluff with {nerve}.
    """,
    good="""
    sheet character:
      nerve: number 0..3

    move "Bluff":
      ask bonus: number
      > You bluff with {nerve + bonus}.
    """,
)
