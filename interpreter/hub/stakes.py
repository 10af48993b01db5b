"""What the GM has said of players' moves that are yet to be played. The host keeps it across a restart."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from movebook.interpreter.hub.host import Host
from movebook.interpreter.hub.messages import Answers, Json, Value
from movebook.interpreter.model.depth import parse_json

# An open move's sender, id, move and actor.
DraftKey = tuple[str, str, str, str | None]
Rulings = dict[str, tuple[Value, Value]]


class SetUp(NamedTuple):
    """A move with the GM's answers, for the `holder` of the sheet to play. `told` has those answers in words."""

    move: str
    actor: str
    holder: str
    answers: Answers
    told: list[Json]


class Stakes:
    """`set_ups` are by the sheet that is to play each. Each of the `rulings` is shared with its open move."""

    def __init__(self, host: Host, path: str, position: list[int]) -> None:
        self._host, self._path, self._saved = host, path, host.recall(path, "stakes")
        self.set_ups: dict[str, SetUp] = {}
        self.rulings: dict[DraftKey, Rulings] = {}
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            self._take_up(parse_json(self._saved), position)
        self.save()

    def _take_up(self, kept: Any, position: list[int]) -> None:
        set_ups = {each[1]: SetUp(*each) for each in kept["setUps"]}
        if all(tuple(map(type, each)) == (str, str, str, dict, list) for each in set_ups.values()):
            if kept["playing"] and kept["playing"][1] != position:
                del set_ups[kept["playing"][0]]
            self.set_ups = set_ups
        self.rulings = {tuple(key): {id: (gm, own) for id, (gm, own) in its.items()} for key, its in kept["rulings"]}

    def set_up_of(self, actor: str | None, move: str) -> SetUp | None:
        found = self.set_ups.get(actor or "")
        return found if found and found.move == move else None

    @contextmanager
    def playing(self, actor: str | None, move: str, position: list[int]) -> Iterator[None]:
        """A set-up is spent by its move. If the hub is stopped meanwhile, the table's position tells if it was."""
        if (set_up := self.set_up_of(actor, move)) is None:
            yield
            return
        self.save((set_up.actor, position))
        try:
            yield
        except Exception:
            self.save()
            raise
        del self.set_ups[set_up.actor]
        self.save()

    def save(self, playing: tuple[str, list[int]] | None = None) -> None:
        """Writes only if something has changed."""
        set_ups, rulings = list(self.set_ups.values()), [each for each in self.rulings.items() if each[1]]
        text = json.dumps({"setUps": set_ups, "rulings": rulings, "playing": playing}) if set_ups or rulings else ""
        if text != self._saved:
            # The GM is told when the seats cannot be saved, and these are of no use without those.
            with suppress(OSError):
                self._host.keep(self._path, "stakes", text)
            self._saved = text
