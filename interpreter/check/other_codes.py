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
)
