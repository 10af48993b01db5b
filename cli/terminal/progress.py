"""A progress bar for sampling."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from movebook.cli.terminal.output import is_terminal

_SECONDS_BEFORE_A_PROGRESS_BAR = 0.4


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """It appears only on a screen, and only once there has been a wait."""
    began = monotonic()
    bars: list[Any] = []

    def update(done: int, total: int) -> None:
        if not bars and done < total and monotonic() - began > _SECONDS_BEFORE_A_PROGRESS_BAR:
            from rich.console import Console
            from rich.progress import Progress

            bars.append(stack.enter_context(Progress(console=Console(stderr=True), transient=True)))
            bars[0].add_task("Sampling", total=total)
        for bar in bars:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield update if is_terminal(sys.stderr) else None
