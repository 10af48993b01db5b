"""Which files are tables, and the names of the files that go with one."""

import os
from typing import NamedTuple

from movebook.interpreter.load.locations import SHIPPED

# Notepad and TextEdit add .txt without saying so.
_ENDINGS = (".yaml", ".yml", ".yaml.txt", ".yml.txt")


def is_table(path: str) -> bool:
    return path.lower().endswith(_ENDINGS)


class Places(NamedTuple):
    """`shown` is the table's path as it was given. `table` has its links followed, so that saving keeps them."""

    shown: str
    table: str

    @property
    def folder(self) -> str:
        return os.path.dirname(self.table)

    @property
    def is_shipped(self) -> bool:
        return self.table.startswith(os.path.realpath(SHIPPED) + os.sep)

    @property
    def journal(self) -> str:
        return f"{self.table.removesuffix('.yaml')}.journal.jsonl"

    def temporary(self, record: int) -> str:
        return f"{self.table}.{record}.tmp"

    def hidden(self, ending: str) -> str:
        return os.path.join(self.folder, f".{os.path.basename(self.table)}.{ending}")

    def as_shown(self, path: str) -> str:
        """One of the table's files, spelled as its owner would."""
        beside = os.path.join(os.path.dirname(self.shown), os.path.basename(path))
        return beside if os.path.realpath(beside) == path else path


def places_of(path: str) -> Places:
    return Places(path, os.path.realpath(path))
