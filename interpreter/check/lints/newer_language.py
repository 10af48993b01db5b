"""The page for `newer-language`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "newer-language",
    "error",
    "A file is written for a later Movebook.",
    """
    Its `language` line gives a higher number than this Movebook reads. Upgrade Movebook. Lowering the number helps only
    if the file uses nothing new.
    """,
    bad="""
    language 99

    move "Rest": > You sleep soundly.
    """,
    good="""
    language 1

    move "Rest": > You sleep soundly.
    """,
)
