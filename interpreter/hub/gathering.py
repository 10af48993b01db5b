"""The pages that are connected: who each one is, and what each is shown."""

import os
from collections.abc import Hashable

from movebook.grammar.diagnostic import MovebookError
from movebook.interpreter.hub.host import Host
from movebook.interpreter.hub.messages import Json, Refusal, refusal_for
from movebook.interpreter.hub.odds import OddsDesk
from movebook.interpreter.hub.page import Page
from movebook.interpreter.hub.receipts import Receipts
from movebook.interpreter.hub.room import Room
from movebook.interpreter.hub.screens import board, set_ups
from movebook.interpreter.hub.screens.lobby import lobby, tables_in
from movebook.interpreter.hub.screens.odds import AS_SEEN, with_odds
from movebook.interpreter.hub.screens.preview import Draft, Form, Rehearser
from movebook.interpreter.hub.screens.waiting import Asked, waiting_for
from movebook.interpreter.hub.seating import Seat, is_token, recalled
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model.values import ref_named

_TABLES_REMEMBERED = 20
_NO_TABLE: Json = {"lobby": None, "game": None, "join": None, "board": None, "waiting": [], "setUps": [], "notices": []}


class Gathering:
    def __init__(self, host: Host, folder: str, table: str | None) -> None:
        self.host, self.folder, self.is_fixed = host, folder, table is not None
        self.first_file: str | None = None
        self.pages: list[Page] = []
        self.room = Room(host, table) if table else None
        self._own = self.room.seating if self.room else recalled(host, folder)
        self.gm_token = self._own.gm
        self._odds = OddsDesk(host.work_out, self._odds_have_come)
        # For choosing a table, which outlasts any one table's receipts.
        self.receipts = None if self.is_fixed else Receipts(host, folder, [])
        self._lobby: tuple[Hashable, Json] | None = None
        if not self.room:
            self._save()

    def _save(self) -> None:
        try:
            self._own.save(self.host, self.folder)
        except OSError as error:
            self.host.report(error)

    def open(self, name: str | None) -> None:
        """Opens a table of the folder, or with None goes back to the lobby."""
        self.room = None if name is None else Room(self.host, os.path.normpath(os.path.join(self.folder, name)))
        if name:
            self._own.opened = list(dict.fromkeys([name, *self._own.opened]))[:_TABLES_REMEMBERED]
        self._own.in_play = name or ""
        self._save()
        for page in self.pages:
            page.close_draft()

    def reopen(self) -> None:
        """Goes on with the table that was open when the hub last stopped. Raises MovebookError if it cannot."""
        if not self.is_fixed and self._own.in_play and self._own.in_play in tables_in(self.host, self.folder):
            self.open(self._own.in_play)

    # Who is who.

    def is_gm(self, page: Page) -> bool:
        return page.token == self.gm_token

    def seat_of(self, page: Page) -> Seat | None:
        return self.room.seating.seat_with(page.token) if self.room and page.token else None

    def is_at_the_table(self, page: Page) -> bool:
        """One whose link is for another table of the folder waits for that."""
        return bool(self.room and page.token and (self.is_gm(page) or self.room.seating.admits(page.token)))

    def admit(self, page: Page, token: str) -> None:
        seatings = [self.room.seating] if self.room else []
        if not (is_token(token, self.gm_token) or any(each.admits(token) for each in seatings)):
            paths = (os.path.join(self.folder, name) for name in self._own.opened if not self.is_fixed)
            if not any(recalled(self.host, path).admits(token) for path in paths):
                raise Refusal("bad-token", "This link does not work any more.", "Ask the GM for the join link.")
        page.token = token
        page.close_draft()
        page.forget_view()
        self.show(page)
        self.show_boards()

    def turn_out(self, token: str, message: str) -> None:
        for page in (page for page in self.pages if page.token == token):
            page.send({"id": None, "error": Refusal("bad-token", message, "Ask the GM for the join link.").problem})
            page.close()

    def viewer(self, page: Page) -> Viewer:
        assert self.room
        return self.room.viewer(self.is_gm(page), self.seat_of(page))

    # What they are shown.

    def refresh(self) -> None:
        if self.room:
            self.room.refresh()
        self._show_all()

    def follow_files(self) -> None:
        if self.room is None or self.room.follow_files():
            self._show_all()

    def _show_all(self) -> None:
        for page in self.pages:
            page.is_behind = page.draft is not None
            try:
                self.show(page)
            except Exception as error:
                # The step is saved, so the other pages and its sender must still hear of it.
                self.host.report(error)

    def show(self, page: Page) -> None:
        if page.token is None:
            return
        room = self.room
        nothing: Json = {"sheets": {"items": []}, "log": {"items": [], "more": False}}
        if room is None or not self.is_at_the_table(page):
            is_gm = self.is_gm(page)
            you = {"role": "gm" if is_gm else "guest", "name": "GM" * is_gm, "sheet": None}
            page.show(_NO_TABLE | {"you": you, "lobby": self._lobby_json() if is_gm else None}, **nothing)
            return
        viewer = self.viewer(page)
        layouts = room.layouts(viewer) if viewer.role != "guest" else []
        playable = (move for layout in layouts for move in layout.sheet["moves"])
        known = None if viewer.is_gm else frozenset(playable).difference(room.game.listed_moves)
        if known not in room.games:
            room.games[known] = board.game_json(room, known)
        is_seated = room.has_a_place(viewer)
        parts = _NO_TABLE | {
            "you": {"role": viewer.role, "name": viewer.name, "sheet": viewer.sheet},
            "game": room.games[known],
            "join": None if is_seated else board.join_json(room, room.seating.claimed_with(page.token)),
            "notices": board.notices(room, viewer),
        }
        if not is_seated:
            page.show(parts, **nothing)
            return
        parts["waiting"] = [each.shown for each in self.waiting(viewer)]
        parts["setUps"] = set_ups.shown_to(room, viewer)
        sheets = [layout.sheet for layout in layouts]
        if viewer.is_gm:
            labels = board.holders(room)
            held = ((sheet, room.holder(sheet["id"])) for sheet in sheets)
            sheets = [sheet | {"holder": holder, "holderLabel": labels.get(holder, "")} for sheet, holder in held]
            parts["board"] = self._board(room)
        entries = room.log.entries(room.moment.latest, viewer, room.step_to_undo(viewer))
        page.show(parts, sheets={"items": sheets}, log={"items": entries, "more": room.moment.has_older})

    def show_boards(self) -> None:
        for page in filter(self.is_gm, self.pages):
            if self.room:
                page.show({"board": self._board(self.room), "notices": board.notices(self.room, self.viewer(page))})

    def waiting(self, viewer: Viewer) -> list[Asked]:
        assert self.room
        return waiting_for(self.room, viewer)

    def _board(self, room: Room) -> Json:
        seated = [(page, seat) for page in self.pages if (seat := self.seat_of(page))]
        drafts = [_for_the_gm(page.preview) for page, _ in seated if page.preview]
        online = {seat.id for _, seat in seated}
        shown = board.board_json(room, self.host.invitation(room.seating.join), online, drafts, not self.is_fixed)
        return shown | {"opensWorkbench": bool(self.first_file)}

    def _lobby_json(self) -> Json:
        tables = [os.path.join(self.folder, name) for name in tables_in(self.host, self.folder)]
        stamp = self.host.stamp([self.folder, *tables])
        if self._lobby is None or self._lobby[0] != stamp:
            self._lobby = stamp, lobby(self.host, self.folder) | {"opensWorkbench": bool(self.first_file)}
        return self._lobby[1]

    # Open moves.

    def form(self, viewer: Viewer, draft: Draft) -> Form:
        """Refuses a move that this viewer cannot play as that sheet."""
        room = self.room
        assert room
        reader = room.moment.reader(viewer.key)
        if draft.move not in room.game.units:
            raise Refusal("stale", "That move is not in the rules any more.")
        if draft.actor is None:
            is_offered = viewer.is_gm and draft.move in room.game.gm_moves
        else:
            sheet = reader.machine.world.sheets.get(ref_named(draft.actor)) if viewer.acts_as(draft.actor) else None
            is_offered = sheet is not None and draft.move in room.game.moves_of(sheet, viewer.is_gm)
        if not is_offered:
            raise Refusal("not-allowed", "That is not a move that you can play as that sheet.")
        return Rehearser(room.game, reader, viewer, draft, board.is_on(room, "trust"), room.players_of).form()

    def preview(self, page: Page, is_current: bool = False) -> Json:
        """The page's open move, which the GM is shown too. If its form `is_current`, only odds can be new."""
        assert self.room and page.draft
        viewer, page.is_behind = self.viewer(page), False
        if not (is_current and page.form):
            page.form, page.form_of = self.form(viewer, page.draft), self.room.moment
        form = page.form
        page.preview = with_odds(self.room.game, form, viewer, self._odds.chances(form.job)) if form.job else form.shown
        page.preview = page.preview | {"sendTo": set_ups.recipient(self.room, page.draft.actor) * viewer.is_gm}
        return page.preview

    def push_preview(self, page: Page, is_current: bool = False) -> None:
        before = page.preview
        try:
            self.preview(page, is_current)
        except (Refusal, MovebookError) as error:
            book = self.room.game.book if self.room else None
            why = error if isinstance(error, Refusal) else refusal_for(error, book, self.is_gm(page))
            nothing: Json = {
                "inputs": [],
                "dice": [],
                "pool": "",
                "modifiers": [],
                "summary": "",
                "odds": None,
                "oddsPending": False,
            }
            page.form, page.preview = None, before and before | nothing | {"refusal": why.problem["message"]}
        if page.preview != before:
            page.send({"push": "preview", "preview": page.preview})
            self.show_boards()

    def catch_up(self) -> bool:
        if page := next((page for page in self.pages if page.is_behind), None):
            self.push_preview(page)
        elif page := next((page for page in self.pages if page.draft and page.draft.late.is_looking), None):
            assert page.draft
            if page.draft.late.go_on():
                self.push_preview(page)
        elif self.room and self.room.game.has_unchecked_starts:
            if self.room.check_starts():
                self._show_all()
            return True
        return page is not None

    def _odds_have_come(self) -> None:
        for page in self.pages:
            if page.preview and page.preview["oddsPending"]:
                self.push_preview(page, is_current=not page.is_behind)


def _for_the_gm(preview: Json) -> Json:
    inputs = [each | {"editable": each["editable"] or bool(each["decider"])} for each in preview["inputs"]]
    return preview | {"inputs": inputs, "oddsNotes": [note for note in preview["oddsNotes"] if note != AS_SEEN]}
