"""A progress bar for sampling."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

import click

from movebook.cli.terminal.output import erase_rows, is_terminal

_SECONDS_BEFORE_A_PROGRESS_BAR = 0.4


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """It appears only on a screen, only once there has been a wait, and is wiped at the end."""
    began = monotonic()
    bar: Any = None

    def update(done: int, total: int) -> None:
        nonlocal bar
        if not bar and done < total and monotonic() - began > _SECONDS_BEFORE_A_PROGRESS_BAR:
            stack.callback(erase_rows, 1, sys.stderr)
            bar = stack.enter_context(click.progressbar(length=total, label="Sampling", file=sys.stderr, width=0))
        if bar:
            bar.update(done - bar.pos)

    with ExitStack() as stack:
        yield update if is_terminal(sys.stderr) else None
