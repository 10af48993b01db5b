"""Python's own stack is shallower than the language's limits allow."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from movebook.grammar.diagnostic import fault

_FRAMES = 20_000


@contextmanager
def room_to_nest() -> Iterator[None]:
    # Never lowered again: another thread may be relying on it.
    if sys.getrecursionlimit() < _FRAMES:
        sys.setrecursionlimit(_FRAMES)
    try:
        yield
    except RecursionError:
        raise fault("limit", "These rules go past the limit on how deeply things may nest.") from None
