"""A table at one moment, for a front end that shows it to several viewers at once.

It is read once, and holds every secret. Each viewer's share is worked out from it without going back to the file.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError
from movebook.grammar.names import fold
from movebook.interpreter.model.events import EVERYONE, Viewers, is_among
from movebook.interpreter.model.state import State
from movebook.interpreter.model.values import Ref
from movebook.interpreter.run.request import Command
from movebook.interpreter.run.token import from_token
from movebook.interpreter.run.transaction import Played, read_only_machine
from movebook.interpreter.run.visibility import Sight
from movebook.interpreter.service.pending import MovesInPlay, Waiting
from movebook.interpreter.service.rereading import Readings, Rereader
from movebook.interpreter.service.results import Needs, Result
from movebook.interpreter.service.seat import Seat
from movebook.interpreter.service.sheets import SheetReader
from movebook.interpreter.service.table import Table
from movebook.interpreter.store.header import named_rules
from movebook.interpreter.store.journal import Record

# A sheet or an entry, with the key of one of its fields or "" for all of it.
Part = tuple[Ref, str]
_RECENT = 30


class Paused(NamedTuple):
    """A waiting move, or a `command` such as adding a sheet. `key` is as in `store.open_moves.Pause`."""

    waiting: Waiting
    key: str
    command: Command | None


class Moment:
    """What an `earlier` moment of the same table has is not read again. `position` grows with each step or question."""

    secrets: dict[Part, Viewers]
    # The kind of each sheet, by its folded name.
    kinds: dict[str, str]
    _hidden: dict[str | None, frozenset[Part]]
    _readings: Readings

    def __init__(self, table: Table, earlier: "Moment | None" = None) -> None:
        self._reading = reading = table._read()
        self.program, self.state = reading.version.program, reading.version.contents.state
        self._moves = MovesInPlay(reading)
        self.warnings = reading.warnings
        self.position = [reading.last.id, self._moves.last_question]
        # Whether the file is not as the last step left it. With no steps there is no telling.
        self.may_be_edited = reading.last.after != reading.version.document.hash
        places = reading.file.places
        self.files = [places.table, places.journal, places.hidden("moves")]
        self.records = self._recent(earlier)
        self.latest, self.has_older = self.records[:_RECENT], len(self.records) > _RECENT
        self._readers: dict[frozenset[Part], SheetReader] = {}
        if earlier and earlier._reading.version is reading.version:
            self._readers, self._readings = earlier._readers, earlier._readings
            self.secrets, self.kinds, self._hidden = earlier.secrets, earlier.kinds, earlier._hidden
            self._sight: Sight = earlier._sight
        else:
            self._sight = Sight(read_only_machine(self.program, self.state))
            self.secrets, self._hidden = self._secrets(), {}
            self.kinds = {sheet.ref.path[0]: sheet.kind for sheet in self.state if len(sheet.ref.path) == 1}
            readings = earlier._readings if earlier and earlier.program is self.program else {}
            self._readings = {ref: its for ref, its in readings.items() if ref in self._sight.machine.world.sheets}

    def _recent(self, earlier: "Moment | None") -> list[Record]:
        """The latest steps that stand, and one more."""
        last = self._reading.last
        if earlier and not (self.may_be_edited or earlier.may_be_edited or last.reminders):
            before = earlier._reading.last
            if (last.id, last.time) == (before.id, before.time):
                return earlier.records
            if (last.id, last.before) == (before.id + 1, before.after) and last.type == "step" and not last.drops:
                return [last, *earlier.records[:_RECENT]]
        return list(islice(self.standing(), _RECENT + 1))

    def standing(self) -> Iterator[Record]:
        """Every step in the log, latest first."""
        return self._reading.standing()

    def before(self, step: int) -> Iterator[Record]:
        """The steps that come before this one in the log, latest first."""
        later = dropwhile(lambda record: record.step_id != step, islice(self.standing(), limits.RECORDS_SEARCHED))
        return islice(later, 1, None)

    def step(self, id: int) -> Record | None:
        records = chain(self.records, islice(self._reading.standing(after=max(id - 1, 0)), limits.RECORDS_SEARCHED))
        return next((record for record in records if record.step_id == id), None)

    def since(self, id: int) -> list[Record]:
        """The latest records after this one, undos too, oldest first."""
        if self._reading.last.id <= id + 1:
            return [self._reading.last] if self._reading.last.id > id else []
        latest = islice(self._reading.file.journal.latest_first(self._reading.tail), self._reading.last.id - id)
        return [record for record in islice(latest, 10 * _RECENT) if record.id > id][::-1]

    @property
    def rules(self) -> list[str]:
        """Those that the file names now, which may not be the ones that it was opened with."""
        return [name.text for name in named_rules(self._reading.version.document)]

    @property
    def undone(self) -> Record | None:
        """The undo that `redo` would take back."""
        id = self._reading.last.redo
        return self._reading.file.journal.get(id, self._reading.tail) if id else None

    @cached_property
    def paused(self) -> list[Paused]:
        pairs = zip(self._moves.waiting(), self._moves.pauses, strict=True)
        return [Paused(waiting, pause.key, _command_in(pause.token)) for waiting, pause in pairs]

    def as_played(self, step: int | None, paused: int | None) -> Played:
        return self._moves.as_played(step, paused)

    def _secrets(self) -> dict[Part, Viewers]:
        """Each part that its own `only ... sees` line hides just now, with those who see it."""
        if not self.program.has_secrets:
            return {}
        parts = ((sheet.ref, key) for sheet in self.state for key in self.program.kinds[sheet.kind].secrets)
        return {part: only for part in parts if (only := self._sight.viewers(*part)) is not None}

    def hidden_from(self, viewer: str | None) -> frozenset[Part]:
        if viewer not in self._hidden:
            self._hidden[viewer] = frozenset(part for part, only in self.secrets.items() if not is_among(viewer, only))
        return self._hidden[viewer]

    def reader(self, viewer: str | None) -> SheetReader:
        """The sheets as a role or a sheet knows them. Viewers who know the same share one."""
        hidden = self.hidden_from(viewer)
        if hidden not in self._readers:
            public = None if hidden == self.hidden_from(EVERYONE) else self.reader(EVERYONE)
            knower = None if not hidden else fold(viewer or "") if public else EVERYONE
            self._readers[hidden] = Rereader(self.program, self.state, knower, self._sight, self._readings, public)
        return self._readers[hidden]


class SeatAt(Seat):
    """For a viewer who is shown the sheets by moments, of which this is the latest. Its results have no `sheets`."""

    def __init__(self, moment: Moment, table: Table, viewer: str | None) -> None:
        self._moment = moment
        super().__init__(table._file, table._program, viewer)

    def _known(self, state: State) -> State:
        return self._moment.reader(self._viewer).state if state is self._moment.state else super()._known(state)

    def _seen(self, done: Result | Needs) -> Result | Needs:
        if isinstance(done, Result):
            done.sheets.clear()
        return super()._seen(done)


def _command_in(token: str) -> Command | None:
    try:
        return from_token(token).command
    except MovebookError:
        return None
