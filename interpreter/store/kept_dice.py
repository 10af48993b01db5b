"""The dice of moves that stopped for an answer, so that starting one again is not a way to roll again.

Only the faces are kept, never the answers, which may be secret. Losing this file loses nothing else, so its faults pass
in silence.
"""

import json
import os
import time
from contextlib import suppress
from typing import Any

from movebook.interpreter.run.script import Entry
from movebook.interpreter.store.places import Places

# Dice from another evening are not the roll that anyone is waiting on.
_HOURS_KEPT = 12


def faces_by_die(transcript: list[Entry]) -> dict[str, list[int]]:
    faces: dict[str, list[int]] = {}
    for entry in transcript:
        if entry[0] == "throw":
            faces.setdefault(entry[1], []).extend(entry[2])
    return faces


class KeptDice:
    """Keyed by move and actor. Changed only under the table's lock."""

    def __init__(self, places: Places) -> None:
        self._path = places.hidden("dice")

    def recall(self, key: str) -> dict[str, list[int]]:
        faces: dict[str, list[int]] = self._read().get(key, {}).get("faces", {})
        return faces

    def keep(self, key: str, faces: dict[str, list[int]]) -> None:
        """With no faces, it forgets."""
        kept = self._read()
        if kept.pop(key, None) is None and not faces:
            return
        if faces:
            kept[key] = {"time": int(time.time()), "faces": faces}
        with suppress(OSError):
            if not kept:
                os.remove(self._path)
                return
            with open(self._path, "w", encoding="utf-8") as file:
                json.dump(kept, file)

    def _read(self) -> dict[str, Any]:
        try:
            with open(self._path, encoding="utf-8") as file:
                return {
                    key: {"time": roll["time"], "faces": {die: list(map(int, f)) for die, f in roll["faces"].items()}}
                    for key, roll in json.load(file).items()
                    if time.time() - roll["time"] < _HOURS_KEPT * 3600
                }
        except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return {}
