"""The lines typed at a table, kept beside it for the up arrow. No secret is ever among them."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

from prompt_toolkit.history import History

_LINES_KEPT = 1000


class TableHistory(History):
    def __init__(self, path: str | None, without_secrets: Callable[[str], str]) -> None:
        super().__init__()
        self._path = path
        self._without_secrets = without_secrets

    def append_string(self, string: str) -> None:
        for line in filter(None, map(self._without_secrets, string.splitlines())):
            if [line] != self.get_strings()[-1:]:
                super().append_string(line)

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError), open(self._path or "", encoding="utf-8", errors="replace") as file:
            return [line.rstrip("\n") for line in reversed(deque(file, _LINES_KEPT))]
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError), open(self._path or "", "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{string}\n")
