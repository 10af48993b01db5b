"""What Windows leaves to each program: telling a console from NUL, switching on ANSI codes, and expanding paths."""

import copy
import glob
import os
import sys
from typing import Any, TextIO

import click

# The parameters, of any command, that name files or folders.
PATH_PARAMETERS = frozenset({"rules", "table", "paths", "file", "output", "bases", "extends", "before", "after"})
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x4


def console_mode(stream: TextIO, switch_on: int = 0) -> int | None:
    """The console's flags, after trying to switch some on. None if the stream is not a console."""
    if sys.platform != "win32":
        return None
    import ctypes.wintypes
    import msvcrt

    kernel, mode = ctypes.windll.kernel32, ctypes.wintypes.DWORD()
    try:
        handle = ctypes.wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
    except OSError:
        # An editor's own stream, such as IDLE's, may claim to be a terminal and have no file behind it.
        return None
    if not kernel.GetConsoleMode(handle, ctypes.byref(mode)):
        return None
    wanted = mode.value | switch_on
    return wanted if wanted != mode.value and kernel.SetConsoleMode(handle, wanted) else mode.value


def enable_ansi(stream: TextIO) -> bool:
    """False for a console that is too old, which would print the codes as text."""
    return bool((console_mode(stream, _ENABLE_VIRTUAL_TERMINAL_PROCESSING) or 0) & _ENABLE_VIRTUAL_TERMINAL_PROCESSING)


def expanding_paths(command: click.Command) -> click.Command:
    """The command, with `~`, variables and wildcards expanded in its paths, and in no other argument."""
    expanding, callback = copy.copy(command), command.callback
    if isinstance(expanding, click.Group):
        expanding.commands = {name: expanding_paths(inner) for name, inner in expanding.commands.items()}
    if callback:
        expanding.callback = lambda **given: callback(
            **{name: _expanded(value) if name in PATH_PARAMETERS else value for name, value in given.items()}
        )
    return expanding


def _expanded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(path for pattern in value for path in _matches(pattern))
    if not isinstance(value, str):
        return value
    first, *others = _matches(value)
    if others:
        raise click.UsageError(f"{value} matches {first} and {len(others)} more, and only one is wanted here.")
    return first


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return [pattern]
    # `~draft.rules` is a file's name, not another user's folder.
    is_in_home = pattern[:2] in ("~", "~/", "~\\")
    pattern = os.path.expandvars(os.path.expanduser(pattern) if is_in_home else pattern)
    # A Windows name may hold brackets, but never * or ?.
    return sorted(glob.glob(pattern.replace("[", "[[]"), recursive=True)) or [pattern]
