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
from movebook.interpreter.store.table_file import Reading, TableFile


class Pause(NamedTuple):
    """`key` is the same for a fresh start of the same move by the same sheet. `time` is in seconds since 1970."""

    id: int
    mark: str
    key: str
    title: str
    actor: str | None
    time: int
    token: str


_TYPES = (int, str, str, str, str | None, int, str)


class OpenMoves:
    """Read afresh for each call, and saved only under the table's lock. `finished` has tokens by step id."""

    def __init__(self, file: TableFile, reading: Reading) -> None:
        self._places, self._warnings = file.places, reading.warnings
        self._path = file.places.hidden("moves")
        self.last_id = 0
        self.waiting: list[Pause] = []
        self.finished: dict[int, str] = {}
        self._is_damaged = False
        try:
            seen = self._load(parse_json(files.read(self._path)))
        except FileNotFoundError:
            seen = 0
        except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            seen, self._is_damaged = 0, True
            message = f"{self._places.as_shown(self._path)} cannot be read, so moves that were waiting are not listed."
            self._warn("damaged-journal", message, "The table is not harmed. Play them again.")
        self._as_read = self._contents()
        if self.waiting and seen < reading.last.id:
            steps = file.journal.standing(reading.tail, lost=None, after=seen)
            saved = {mark for record in steps for mark in record.story.pauses}
            self.waiting = [pause for pause in self.waiting if pause.mark not in saved]

    def _load(self, data: Any) -> int:
        """Gives the id of the journal's last record when the file was written."""
        waiting = [Pause(**each) for each in data["waiting"]]
        finished = {int(id): str(token) for id, token in data["finished"].items()}
        last_id, seen = int(data["last_id"]), int(data["seen"])
        if not all(isinstance(value, type) for pause in waiting for value, type in zip(pause, _TYPES, strict=True)):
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

    def add(self, pause: Pause) -> None:
        self.remove(pause.mark)
        self.waiting.append(pause)
        self.last_id = pause.id
        while len(self.waiting) > limits.WAITING_MOVES:
            oldest = self.waiting.pop(0)
            message = f'Only {limits.WAITING_MOVES} moves can wait, so the oldest, "{oldest.title}", was abandoned.'
            self._warn("limit", message, "Answer or abandon the others.")

    def add_finished(self, step_id: int, token: str) -> None:
        earlier = [(id, token) for id, token in self.finished.items() if id < step_id]
        self.finished = dict([*earlier, (step_id, token)][-limits.MOVES_TO_REPLAY :])

    def save(self, seen: int) -> bool:
        """Says whether it worked. A failure is only a warning, since the step or the resume token is safe."""
        contents = self._contents()
        if contents == self._as_read and not self.waiting and not self._is_damaged:
            return True
        draft = f"{self._path}.tmp"
        try:
            mode = stat.S_IMODE(os.stat(self._places.table).st_mode) | stat.S_IWUSR
            # Only a move that waits is worth waiting for the disk.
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
