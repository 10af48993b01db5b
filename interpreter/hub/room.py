"""An open table: its latest reading, its rules, who plays what, and what has gone wrong with its files."""

import os
import zlib
from collections.abc import Hashable
from typing import Any

from movebook.grammar.diagnostic import Diagnostic, MovebookError
from movebook.grammar.names import fold
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.host import Host
from movebook.interpreter.hub.layouts import Layouts
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.receipts import Receipts
from movebook.interpreter.hub.screens.lobby import table_name
from movebook.interpreter.hub.screens.log import Log
from movebook.interpreter.hub.screens.preview import Draft
from movebook.interpreter.hub.screens.sheets import Layout
from movebook.interpreter.hub.seating import FREE, GM, SHARED, Seat, recalled
from movebook.interpreter.hub.stakes import DraftKey, Stakes
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model.events import EVERYONE
from movebook.interpreter.model.values import Ref
from movebook.interpreter.service.moment import Moment, SeatAt
from movebook.interpreter.service.table import Table

_MOST_MISHAPS = 3


class Room:
    def __init__(self, host: Host, path: str) -> None:
        self.host, self.path, self.name = host, path, table_name(os.path.basename(path))
        self.table = Table.open(path)
        self.moment = Moment(self.table)
        self.seating = recalled(host, path)
        self.id = f"{zlib.crc32(os.path.realpath(path).encode(errors='replace')):08x}"
        self.receipts = Receipts(host, path, self.moment.position)
        self.rules_fault: tuple[Diagnostic, ...] = ()
        self.table_fault: tuple[Diagnostic, ...] = ()
        # What the GM has yet to dismiss: a sentence and its detail, by id.
        self.mishaps: dict[str, tuple[str, str]] = {}
        # The latest step, if a player made it, with their seat.
        self.own_step: tuple[int, str] | None = None
        # The moves that have been open lately.
        self.drafts: dict[DraftKey, Draft] = {}
        self.stakes = Stakes(host, path, self.moment.position)
        # What is foreseen of each waiting move, by its id, the viewer and the version of the rules.
        self.foreseen: dict[tuple[int, str | None, int], Any] = {}
        self._use(Game(self.moment.program))
        self._rules = self.moment.rules
        self._stamps = self._settling = self._rules_stamp(), self._table_stamp()
        self._read_at: Hashable = None
        self._take_up_moment()
        self.save_seating()

    def _use(self, game: Game) -> None:
        self.game, self.log = game, Log(game)
        self.games: dict[frozenset[str] | None, Json] = {}
        self._layouts = Layouts(game)

    def check_starts(self) -> bool:
        """Checks which stats start one move of rules that were just edited, and says whether sheets have changed."""
        if is_changed := self.game.check_starts():
            self._layouts = Layouts(self.game)
        return is_changed

    def refresh(self) -> None:
        """If the file cannot be read, pages go on showing it as it last was."""
        self._read_at = self._table_stamp()
        try:
            self.moment, self.table_fault = Moment(self.table, self.moment), ()
        except MovebookError as error:
            self.table_fault = error.diagnostics
        else:
            self._take_up_moment()

    def has_changed(self) -> bool:
        return self._table_stamp() != self._read_at

    def _take_up_moment(self) -> None:
        if self.moment.program is not self.game.program:
            self._use(Game(self.moment.program, self.game))
        self._kinds = self.moment.kinds
        self._extras = {sheet.ref.path[0] for sheet in self.moment.state if self.game.is_an_extra(sheet)}
        # How each waiting move's events are told, which most viewers share.
        self.told: dict[Hashable, Any] = {}
        waiting = {each.waiting.id for each in self.moment.paused} if self.foreseen else ()
        self.foreseen = {key: found for key, found in self.foreseen.items() if key[0] in waiting}
        self.log.keep_only(self.moment.records)
        self._follow_names()

    def follow_files(self) -> bool:
        """Takes up edits, and says whether there were any. An editor may be half way through saving, so a file must
        stay the same for two calls running.
        """
        stamps = self._rules_stamp(), self._table_stamp()
        is_settled, self._settling = stamps == self._settling, stamps
        if stamps == self._stamps or not is_settled:
            return False
        rules_were_edited, is_news = stamps[0] != self._stamps[0], stamps[1] != self._read_at
        if is_news:
            self.refresh()
        # A hand edit of the table may name other rules, or mend what kept new ones from fitting it.
        if rules_were_edited or self.rules_fault or self.table_fault or self.moment.rules != self._rules:
            is_news = True
            try:
                self.table.reload()
                fault: tuple[Diagnostic, ...] = ()
            except MovebookError as error:
                fault = error.diagnostics
            watched, self._rules = self._watched(), self.moment.rules
            self.refresh()
            self.rules_fault = () if fault == self.table_fault else fault
            stamps = (stamps[0] if watched == self._watched() else None), stamps[1]
        self._stamps = stamps
        return is_news

    def _watched(self) -> set[str]:
        files = [file.path for file in self.game.book.files.values()]
        files += [found.span.file for found in self.rules_fault if found.span]
        return {os.path.dirname(file) or "." for file in (self.path, *files)}

    def _rules_stamp(self) -> Hashable:
        return self.host.stamp(sorted(self._watched()))

    def _table_stamp(self) -> Hashable:
        return self.host.stamp(self.moment.files)

    def _follow_names(self) -> None:
        """A seat follows its sheet to a new name. A sheet that a move brings in is no character to take."""
        seating, last = self.seating, self.moment.position[0]
        is_changed = False
        for record in self.moment.since(seating.followed) if 0 <= seating.followed < last else ():
            is_brought_in = record.type == "step" and record.story.kind != "add"
            for change in (each for each in record.changes if len(each.path) == 2):
                old = fold(change.path[1])
                if change.renames:
                    new, is_changed = fold(str(change.new)), True
                    seating.holders = {new if key == old else key: held for key, held in seating.holders.items()}
                    for seat in (seat for seat in seating.seats if seat.sheet == old):
                        seat.sheet, seat.name = new, str(change.new)
                elif is_brought_in and change.old is None and self.holder(old) == FREE:
                    seating.holders[old], is_changed = GM, True
        seating.followed = last
        if is_changed:
            self.save_seating()

    def save_seating(self) -> None:
        senders = {GM, "guest", *(seat.id for seat in self.seating.seats)}
        self.receipts.keep_only(senders)
        self.drafts = {key: draft for key, draft in self.drafts.items() if key[0] in senders}
        self.stakes.rulings = {key: its for key, its in self.stakes.rulings.items() if key[0] in senders}
        try:
            self.seating.save(self.host, self.path)
        except OSError as error:
            self.note_mishap("The seats cannot be saved, so everyone must join again after a restart.", str(error))

    def note_mishap(self, text: str, detail: str) -> None:
        self.mishaps[f"mishap-{zlib.crc32(ascii((text, detail)).encode())}"] = text, detail
        self.mishaps = dict(list(self.mishaps.items())[-_MOST_MISHAPS:])

    def has(self, sheet: str) -> bool:
        return sheet in self._kinds

    def holder(self, sheet: str) -> str:
        """A seat's id, or GM, FREE or SHARED."""
        if seat := self.seating.seat_for(sheet):
            return seat.id
        kind = self._kinds.get(sheet)
        usual = FREE if kind == self.game.program.first_kind else SHARED if kind in self.game.shared_kinds else GM
        usual = GM if sheet in self._extras else usual
        return self.seating.holders.get(sheet, usual) if kind and not self.game.is_reserved(sheet) else GM

    def players_of(self, name: str) -> str:
        """Whether a sheet is a seat's `own`, `shared` among those who are seated, or neither."""
        holder = self.holder(fold(name))
        return "own" if self.seating.seat(holder) else "shared" if holder == SHARED and self.seating.seats else ""

    def is_being_made(self, sheet: str) -> bool:
        commands = (each.command for each in self.moment.paused)
        return any(command and command.kind == "add" and fold(command.name) == sheet for command in commands)

    def viewer(self, is_gm: bool, seat: Seat | None) -> Viewer:
        if is_gm:
            return Viewer("gm", self.game.gm, None)
        if seat is None:
            return Viewer("guest", "", EVERYONE)
        sheet = seat.sheet if self.has(seat.sheet) and not self.game.is_reserved(seat.sheet) else None
        hidden = self.moment.hidden_from(sheet or EVERYONE)
        holders = {key: self.holder(key) for key in self._kinds if (Ref((key,)), "") not in hidden}
        own = frozenset([seat.sheet, *(key for key, holder in holders.items() if holder == seat.id)])
        shared = frozenset(key for key, holder in holders.items() if holder == SHARED and sheet)
        return Viewer("player", seat.name, sheet or EVERYONE, sheet, own, shared, seat.since, seat.id)

    def has_a_place(self, viewer: Viewer) -> bool:
        """Whether they are the GM, or have a character, or are making one."""
        return viewer.is_gm or viewer.sheet is not None or any(map(self.is_being_made, viewer.own))

    def own_cards(self, viewer: Viewer) -> set[str]:
        """Those of the moves and abilities of the sheets that they act as."""
        sheets = [layout.sheet for layout in self.layouts(viewer) if layout.sheet["mine"]]
        moves = {self.game.moves[move]["card"] for sheet in sheets for move in sheet["moves"]}
        return moves | {ability["card"] for sheet in sheets for ability in sheet["abilities"]}

    def step_to_undo(self, viewer: Viewer) -> int | None:
        """A player may take back a slip, but not a roll."""
        latest = next(iter(self.moment.records), None)
        is_theirs = latest and self.own_step == (latest.id, viewer.seat) and not latest.story.dice
        return latest.step_id if latest and is_theirs else None

    def table_for(self, viewer: Viewer) -> Table:
        """All that it gives or raises is fit for them."""
        return self.table if viewer.is_gm else SeatAt(self.moment, self.table, viewer.key or None)

    def layouts(self, viewer: Viewer) -> list[Layout]:
        return self._layouts.of(self.moment, viewer)
