"""The page for `missing-file`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "missing-file",
    "error",
    "A ruleset or file is not there.",
    """
    A ruleset is named by a shipped name, which `movebook list` shows, or by a path. In `extends`, the path starts
    from the folder of the file that it is written in.
    """,
    bad="""
    extends "gmae.rules"
    """,
    good="""
    extends "game.rules"
    """,
    others=(("game.rules", 'move "Rest": > You sleep soundly.'),),
)
