"""Makes room for deep nesting, since Python's own stack is shallower than the language's limits allow."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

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


def parse_json(data: bytes | str, strict: bool = True) -> Any:
    """Like `json.loads`, but deep nesting raises RecursionError on every system.

    Python 3.11 lets its C parser go as deep as the raised limit, which overflows the stack on Windows and ends the
    process. Its parser written in Python needs no such stack, and takes over where there are enough brackets to matter.
    """
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "surrogatepass")
    decoder: Any = json.JSONDecoder(strict=strict)
    if text.count("[") + text.count("{") >= _FRAMES // 4:
        decoder.scan_once = import_module("json.scanner").py_make_scanner(decoder)
    return decoder.decode(text)
