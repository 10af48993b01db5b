"""Exit codes. A command returns one; after the last two, nothing has changed."""

DONE = 0
FINDINGS = 1
# It failed after saving, or the program that it was talking to went away.
CUT_SHORT = 1
COULD_NOT_RUN = 2
NEEDS_AN_ANSWER = 3
