"""The pages for the codes that the parser and the resolver report while rules are loaded."""

from movebook.interpreter.check.page import Page

PAGES = (
    Page(
        "syntax",
        "error",
        "A line cannot be read.",
        """
        Often a colon, a quote or a `>` is missing, or a line is indented out of step with its neighbours. The message
        shows the line put right where it can. Each broken line gets a finding, and the other declarations are
        still checked.
        """,
        bad="""
        move "Rest"
          > You sleep soundly.
        """,
        good="""
        move "Rest":
          > You sleep soundly.
        """,
    ),
    Page(
        "unknown-name",
        "error",
        "A name, band, label, move or rule does not exist.",
        """
        Names are checked before anything runs, even in a block that has never come up. The message gives the nearest
        name that does exist. Letter case does not matter.

        A name must be a field of the acting sheet, a top-level `let` or `ask`, or one given further up in the same
        move. A procedure sees only its own parameters, not its caller's names.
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
    ),
    Page(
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
    ),
    Page(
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
    ),
    Page(
        "type-mismatch",
        "error",
        "A value is of the wrong kind for where it stands.",
        """
        Text is added to a number, a word comes from the wrong `one of`, a procedure is given too few values, or a
        statement stands where it cannot work. A condition must be a yes or no, never a number, so each side of an `or`
        is a whole test.
        """,
        bad="""
        move "Volley":
          > {count(3d6 where it is 5 or 6)} arrows hit.
        """,
        good="""
        move "Volley":
          > {count(3d6 where it is 5 or it is 6)} arrows hit.
        """,
    ),
    Page(
        "limit",
        "error",
        "Something goes past one of Movebook's limits.",
        """
        The limits are far above real use, and are there so that a slip, or a stranger's file, cannot hang the table.
        The message names the limit. If a move meets one while it runs, nothing has changed; look for a loop that never
        ends.
        """,
        bad="""
        move "Fireball":
          > It deals {8000d6} damage.
        """,
        good="""
        move "Fireball":
          > It deals {8d6} damage.
        """,
    ),
    Page(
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
    ),
    Page(
        "unreadable-file",
        "error",
        "A file is there, but cannot be read as rules.",
        """
        Rules are plain text, in a file whose name ends in `.rules`; `extends` reads no other kind. A document from a
        word processor must be saved again as plain text. The `.txt` that some editors add to the name does no harm.
        """,
        bad="""
        extends "game.md"
        """,
        good="""
        extends "game.rules"
        """,
        others=(("game.md", "Rest: you sleep soundly."), ("game.rules", 'move "Rest": > You sleep soundly.')),
    ),
    Page(
        "newer-language",
        "error",
        "A file is written for a later Movebook.",
        """
        Its `language` line gives a higher number than this Movebook reads. Upgrade Movebook. Lowering the number helps
        only if the file uses nothing new.
        """,
        bad="""
        language 99

        move "Rest": > You sleep soundly.
        """,
        good="""
        language 1

        move "Rest": > You sleep soundly.
        """,
    ),
    Page(
        "conflict",
        "warning",
        "Two house rules change the same thing.",
        """
        Neither extends the other, so neither author saw the other's change, and the one loaded later wins. Use only one
        of them, or settle it by making the change yourself in the file that extends both.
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
    ),
)
