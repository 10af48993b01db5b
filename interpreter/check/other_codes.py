"""The pages for codes that come from playing, testing and the other commands, not from the text of the rules."""

from movebook.interpreter.check.page import Page

PAGES = (
    Page(
        "bad-answer",
        "error",
        "An answer, a pick or a die does not fit what was asked.",
        """
        The message says what would fit. Nothing has changed, so play the move again. `movebook show` lists a move's
        questions and options.
        """,
        bad="""
        move "Climb":
          ask height: number 1..3
          > You climb {height} floors.
        """,
        good="""
        move "Climb":
          ask height: number 1..9
          > You climb {height} floors.
        """,
        command="run a.rules climb height=5",
    ),
    Page(
        "no-value",
        "error",
        "A move needed a value, and there was none.",
        """
        A name was read before its `let` or `ask` had run, something that may be `none` was used without a test, or
        a number was divided by zero. The move stops and nothing has changed.
        """,
        bad="""
        move "Share":
          ask friends: number
          > Each gets {12 / friends}.
        """,
        good="""
        move "Share":
          ask friends: number
          > Each gets {12 / max(friends, 1)}.
        """,
        command="run a.rules share friends=0",
    ),
    Page(
        "refused",
        "error",
        "The rules do not allow this move now.",
        """
        A `refuse` line held, or `spend` found too little to spend. This is the rules at work, not a mistake in them.
        Nothing has changed.
        """,
        bad="""
        sheet character:
          coin: number 0..

        move "Bribe":
          spend 1 from coin
        """,
        good="""
        sheet character:
          coin: number 0.. = 2

        move "Bribe":
          spend 1 from coin
        """,
        command="run a.rules bribe",
    ),
    Page(
        "failed-example",
        "error",
        "An `example` did not come out as it expects.",
        """
        Either the rule or the example is wrong. The message shows the values that were found, and `movebook test -v`
        shows the whole play. Every die and pick that an example gives must be used.
        """,
        bad="""
        move "Leap":
          roll 2d6 + 1

        example "A fair leap":
          play "Leap"
          dice 3, 4
          expect total is 7
        """,
        good="""
        move "Leap":
          roll 2d6 + 1

        example "A fair leap":
          play "Leap"
          dice 3, 4
          expect total is 8
        """,
        command="test a.rules",
    ),
    Page(
        "unreached",
        "warning",
        "No example reaches a move, rule, `on` block or option.",
        "`movebook test --coverage` lists these. Nothing is wrong with them, but nothing shows that they work.",
        bad="""
        move "Rest": > You sleep soundly.
        move "Wake": > You get up.

        example "A night's sleep":
          play "Rest"
          expect said("soundly")
        """,
        good="""
        move "Rest": > You sleep soundly.
        move "Wake": > You get up.

        example "A night's sleep":
          play "Rest"
          expect said("soundly")
          play "Wake"
        """,
        command="test a.rules --coverage",
    ),
    Page(
        "stale",
        "error",
        "The answers so far no longer fit the move.",
        """
        The rules or the table changed while a move was waiting for an answer. Nothing has changed. Play it again,
        giving the same dice with `--dice`.
        """,
    ),
    Page(
        "format",
        "error",
        "The formatter could not tidy a file without changing its meaning.",
        "The file is left as it was, and still runs. This is a fault in Movebook; please report it, with the file.",
    ),
    Page(
        "bad-call",
        "error",
        "A command was given something that it cannot use.",
        """
        The message says what it takes, and `movebook COMMAND --help` lists the rest. Nothing has changed.
        """,
    ),
    Page(
        "spare-dice",
        "error",
        "More dice were given than the move throws.",
        """
        Dice are used in the order given, and all must be used, so that a slip in typing them is not missed. Nothing
        has changed. Play the move again with just the dice that it needs.
        """,
    ),
    Page(
        "too-large",
        "error",
        "There are too many ways for a move to go to work out its exact odds.",
        """
        Add `--simulate 10000` for an estimate with error bars, or ask for less: fewer dice, fewer plays or fewer
        fields shown.
        """,
    ),
    Page(
        "bad-value",
        "error",
        "A line of a table file does not fit the rules.",
        """
        A field holds the wrong kind of value or is outside its range, or a line that every table needs, such as
        `rules:`, is missing. The message names the line. Mend it in any text editor; the file has not been changed.
        It is only a warning where a list or a text can be read in two ways, and then says which was taken.
        """,
    ),
    Page(
        "newer-format",
        "error",
        "A table or its journal was saved by a later Movebook.",
        """
        Its format number is higher than this Movebook reads, so it is left as it is. Upgrade Movebook.
        """,
    ),
    Page(
        "cannot-save",
        "error",
        "A table could not be saved.",
        """
        The file or its folder may be read-only, the disk may be full, or another program may be holding it. The
        message gives the cause. Nothing has changed, so put that right and try again.
        """,
    ),
    Page(
        "damaged-journal",
        "warning",
        "A part of a table's journal cannot be read.",
        """
        The sheets are in the table file, not the journal, so play can go on. Steps before the damage cannot be
        undone, and trying to is an error; `movebook set` can still change any sheet.
        """,
    ),
    Page(
        "reverted",
        "warning",
        "Some steps are missing from the table file.",
        """
        An editor that had the file open has probably saved an older copy over it. `movebook redo` puts the steps
        back. If you meant the change, `movebook undo --lost` ends the warning.
        """,
    ),
    Page(
        "kept-dice",
        "warning",
        "A move goes on with the dice that it rolled earlier.",
        """
        It stopped for an answer after rolling, so playing it again does not roll afresh. Nothing needs to be done.
        """,
    ),
    Page(
        "unknown-key",
        "warning",
        "A table holds something that its rules do not know.",
        """
        It is kept when the table is saved, but no rule reads it. Mend its spelling, or, if it is a note of your own,
        put `# allow unknown-key` on the line above.
        """,
    ),
    Page(
        "out-of-range",
        "warning",
        "A table holds a value that its rules no longer allow.",
        """
        The table still opens, but a move that uses the value is refused. Change it in the file, or with `set`.
        """,
    ),
    Page(
        "edited",
        "error",
        "A step cannot be undone or redone, because a field that it changed has been edited since.",
        """
        Put that field back as it was, or give `undo` the flag `--keep-edits` to leave it and take back the rest.
        """,
    ),
    Page(
        "nothing-to-undo",
        "error",
        "There is no step to take back.",
        """
        No move has been played at this table and no sheet has been set, or every step has been undone already.
        """,
    ),
    Page(
        "nothing-to-redo",
        "error",
        "There is no step to put back.",
        """
        `movebook redo` puts back what `movebook undo` took away, until something new is played or set.
        """,
    ),
    Page(
        "file-exists",
        "error",
        "A file of that name is already there.",
        """
        Movebook does not write over it unasked. Give another name, or, where the message offers it, add `--force`.
        """,
    ),
    Page(
        "unwritable-file",
        "error",
        "A file could not be written.",
        """
        Its folder may be missing or read-only, or the disk may be full. The message gives the cause.
        """,
    ),
    Page(
        "bad-import",
        "error",
        "A file to import is not a Datasworn package that Movebook reads.",
        """
        It is not JSON, is of another version, or has no moves. The message names the part that does not fit.
        """,
    ),
    Page(
        "missing-extra",
        "error",
        "A command needs an optional part that is not installed.",
        """
        The language server needs the `lsp` extra. The message gives the line that installs it.
        """,
    ),
)
