"""The moves of a table that can still be played on: those that wait for an answer, and the latest finished ones.

Each is kept as its resume token, in a hidden file beside the table. A token may hold a secret, so none goes in the
journal. The journal alone says whether a move has been saved, so a crash between the two files cannot save one twice.
"""

import json
import os
import stat
from typing import Any, NamedTuple

from movebook.grammar import limits
from movebook.grammar.diagnostic import Diagnostic
from movebook.interpreter import files
from movebook.interpreter.model.depth import parse_json
from movebook.interpreter.store.table_file import Reading

# Later times than this, in the year 2514, cannot be shown on every system.
_LAST_TIME = 2**34


class Pause(NamedTuple):
    """A move that waits. `id` is that of its question, and `mark` is in every token that the move has had.

    `key` is the same for a fresh start of the same move by the same sheet, and empty once the move is put aside.
    `time` is in seconds since 1970. `course` is a digest of how the move has gone so far.
    """

    id: int
    mark: str
    key: str
    title: str
    actor: str | None
    time: int
    token: str
    course: str

    @property
    def length(self) -> int:
        """Of the course, which opens with it."""
        count = self.course.partition(" ")[0]
        return int(count) if count.isdecimal() and len(count) < 9 else 0

    def is_sound(self) -> bool:
        types = Pause.__annotations__.values()
        return all(map(isinstance, self, types)) and 0 <= self.time < _LAST_TIME


class OpenMoves:
    """Read afresh for each call, and saved only under the table's lock. `finished` has tokens by step id."""

    def __init__(self, reading: Reading) -> None:
        self._places, self._warnings = reading.file.places, reading.warnings
        self._path = self._places.hidden("moves")
        self.last_id = 0
        self.waiting: list[Pause] = []
        self.finished: dict[int, str] = {}
        self._is_damaged = False
        try:
            seen = self._load(parse_json(files.read(self._path)))
        except FileNotFoundError:
            seen = 0
        except (OSError, ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            seen, self._is_damaged = 0, True
            message = f"{self._places.as_shown(self._path)} cannot be read, so moves that were waiting are not listed."
            self._warn("damaged-journal", message, "The table is not harmed. Play them again.")
        self._as_read = self._contents()
        # A crash may have come between saving a step and taking its move off this list.
        if self.waiting and seen < reading.last.id:
            steps = reading.file.journal.standing(reading.tail, lost=None, after=seen)
            saved = {mark for record in steps for mark in record.story.pauses}
            self.waiting = [pause for pause in self.waiting if pause.mark not in saved]

    def _load(self, data: Any) -> int:
        """Gives the id of the journal's last record when the file was written."""
        waiting = [Pause(**each) for each in data["waiting"]]
        finished = {int(id): str(token) for id, token in data["finished"].items()}
        last_id, seen = int(data["last_id"]), int(data["seen"])
        if not all(pause.is_sound() for pause in waiting):
            raise TypeError(waiting)
        self.last_id, self.waiting, self.finished = last_id, waiting, finished
        return seen

    def _contents(self) -> dict[str, object]:
        waiting = [pause._asdict() for pause in self.waiting]
        return {"last_id": self.last_id, "waiting": waiting, "finished": dict(self.finished)}

    def find(self, id: int) -> Pause | None:
        return next((pause for pause in self.waiting if pause.id == id), None)

    def remove(self, mark: str | None) -> None:
        self.waiting = [pause for pause in self.waiting if pause.mark != mark]

    def take(self, key: str) -> Pause | None:
        """Removes the waiting moves with this key, and gives the latest."""
        latest = next((pause for pause in reversed(self.waiting) if pause.key == key), None)
        self.waiting = [pause for pause in self.waiting if pause.key != key]
        return latest

    def add(self, pause: Pause) -> None:
        self.remove(pause.mark)
        self.waiting.append(pause)
        self.last_id = pause.id
        while len(self.waiting) > limits.WAITING_MOVES:
            oldest = self.waiting.pop(0)
            message = f'Only {limits.WAITING_MOVES} moves can wait, so the oldest, "{oldest.title}", was abandoned.'
            self._warn("limit", message, "Answer or abandon the others.")

    def add_finished(self, step_id: int, token: str) -> None:
        # Tokens with higher ids are left from a journal that has been deleted.
        earlier = [(id, token) for id, token in self.finished.items() if id < step_id]
        self.finished = dict([*earlier, (step_id, token)][-limits.MOVES_TO_REPLAY :])

    def save(self, seen: int) -> bool:
        """`seen` is the id of the journal's last record. A failure gives False and a warning: no step is harmed."""
        contents = self._contents()
        if contents == self._as_read and not self.waiting and not self._is_damaged:
            return True
        draft = f"{self._path}.tmp"
        try:
            mode = stat.S_IMODE(os.stat(self._places.table).st_mode) | stat.S_IWUSR
            # Syncing is slow, so it is done only when a waiting move is at stake.
            files.write(draft, json.dumps({**contents, "seen": seen}).encode(), mode, sync=bool(self.waiting))
            files.replace(draft, self._path)
        except OSError as error:
            cause, advice = files.explain(error)
            message = f"{self._places.as_shown(self._path)}, which lists waiting moves, cannot be saved: {cause}."
            self._warn("cannot-save", message, advice)
            return False
        return True

    def _warn(self, code: str, message: str, help: str) -> None:
        self._warnings.append(Diagnostic(code, message, help=help, severity="warning"))
