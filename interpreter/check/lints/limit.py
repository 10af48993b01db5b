"""The page for `limit`, which is found while the rules are loaded."""

from movebook.interpreter.check.page import Page

PAGE = Page(
    "limit",
    "error",
    "Something goes past one of Movebook's limits.",
    """
    The limits are far above real use, and are there so that a slip, or a stranger's file, cannot hang the table. The
    message names the limit. If a move meets one while it runs, nothing has changed; look for a loop that never ends.
    """,
    bad="""
    move "Fireball":
      > It deals {8000d6} damage.
    """,
    good="""
    move "Fireball":
      > It deals {8d6} damage.
    """,
)
