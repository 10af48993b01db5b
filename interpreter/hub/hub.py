"""Takes each page's requests in turn, and does each change once.

A host calls `connect`, `receive` and `disconnect` as its connections do those things; `catch_up` whenever nothing else
is waiting, for as long as that gives True; and `follow_files` a few times a second.
"""

import json
import os
from collections.abc import Callable
from hashlib import blake2s
from typing import Any

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError
from movebook.interpreter.hub import methods as methods
from movebook.interpreter.hub.call import Call
from movebook.interpreter.hub.gathering import Gathering
from movebook.interpreter.hub.host import Host
from movebook.interpreter.hub.messages import (
    METHODS,
    Json,
    Method,
    Refusal,
    call_for,
    is_in_the_rules,
    read_request,
    refusal_for,
)
from movebook.interpreter.hub.page import Page
from movebook.interpreter.hub.screens.board import findings_text

_DOUBLE_TAP_SECONDS = 0.5


class Hub:
    """It serves one `table`, or with None any in the `folder`. Raises MovebookError if the table cannot be opened.

    `first_file` is the path of the rules that the workbench opens on.
    """

    def __init__(self, host: Host, folder: str, table: str | None = None, first_file: str | None = None) -> None:
        self._host = host
        self._group = Gathering(host, folder, table)
        self._group.first_file = first_file

    @property
    def gm_token(self) -> str:
        return self._group.gm_token

    @property
    def join_token(self) -> str | None:
        return self._group.room.seating.join if self._group.room else None

    @property
    def table(self) -> str | None:
        """The name of the open table's file."""
        return os.path.basename(self._group.room.path) if self._group.room else None

    def open(self, table: str | None) -> None:
        """Starts at a table of the folder, before any page has connected. Raises MovebookError if it cannot."""
        self._group.open(table)

    def reopen(self) -> None:
        """Likewise, at the one that was open when it last stopped, if any was."""
        self._group.reopen()

    def connect(self, send: Callable[[str | None], None]) -> Page:
        self._group.pages.append(page := Page(send, self._host.now()))
        return page

    def disconnect(self, page: Page) -> None:
        self._group.pages.remove(page)
        self._group.show_boards()

    def catch_up(self) -> bool:
        """Does a little of the work that play never waits for, and says whether there was any."""
        return self._group.catch_up()

    def follow_files(self) -> None:
        self._group.follow_files()

    def receive(self, page: Page, text: str) -> None:
        """Every message gets one reply, whatever is wrong with it."""
        id = None
        try:
            is_allowed = page.may_send(self._host.now())
            id = (request := read_request(text))["id"]
            if not is_allowed:
                raise Refusal("too-fast", f"A page can send at most {limits.MESSAGES_A_SECOND} messages a second.")
            page.send({"id": id, "result": self._carry_out(page, request)})
        except Refusal as refusal:
            page.send({"id": id, "error": refusal.problem})
            if refusal.problem["code"] == "bad-token":
                page.close()
        except Exception as error:
            self._host.report(error)
            help = "This is a fault in Movebook. Look in the log before you try again."
            page.send({"id": id, "error": Refusal("failed", "Something went wrong.", help).problem})

    def _carry_out(self, page: Page, request: Json) -> Any:
        if self._group.is_gm(page) and str(request.get("method")) not in METHODS:
            # Imported late, since a table that is only played has no use for the parser.
            from movebook.interpreter.hub.workbench import carry_out

            return carry_out(self._group, page, request)
        method, keywords = call_for(request)
        if page.token is None and request["method"] != "hello":
            raise Refusal("bad-token", "The first message must be hello, with the token from a link.")
        call = Call(self._group, page)
        call.check_can_ask(method.caller)
        if method.changes:
            return self._change(call, request, method, keywords)
        return self._run(call, method, keywords)

    def _change(self, call: Call, request: Json, method: Method, keywords: Json) -> Any:
        page, room = call.page, self._group.room
        receipts = room.receipts if room and method.caller != "host" else self._group.receipts
        if receipts is None:
            raise Refusal("not-allowed", "Movebook was started for this table alone.")
        what = _digest([request["method"], keywords])
        keys = [f"{request['id']} {what}", *([_digest(keywords["draft"])] if request["method"] == "play" else [])]
        last, when, result = page.last_change
        if last == what and self._host.now() - when < _DOUBLE_TAP_SECONDS:
            receipts.finish(call.sender, keys, result)
            return result
        if repeated := [done for key, done in receipts.of(call.sender).items() if key in keys]:
            # Whoever lost the reply to joining is still a guest.
            if repeated[0] and "token" in repeated[0]:
                self._group.admit(page, repeated[0]["token"])
            return repeated[0]
        if room and room.has_changed():
            # What a page may do is judged by the table as it stands.
            room.refresh()
        receipts.begin(call.sender, keys, room.moment.position if room and receipts is room.receipts else [])
        try:
            result = self._run(call, method, keywords)
        except Refusal:
            receipts.fail()
            raise
        else:
            receipts.finish(call.sender, keys, result)
        finally:
            self._group.refresh()
        page.last_change = what, self._host.now(), result
        return result

    def _run(self, call: Call, method: Method, keywords: Json) -> Any:
        room = self._group.room
        call.check_is_placed(method.caller)
        try:
            return method.handler(call, **keywords)
        except MovebookError as error:
            # A clash with a later change has a place in the table's file, but nothing there is wrong.
            has_more_to_tell = (error.diagnostics[0].span and error.code != "edited") or not call.is_gm
            if room and is_in_the_rules(error) and has_more_to_tell and not room.table_fault:
                text = f"Something that {call.name} tried could not be done."
                room.note_mishap(text, findings_text(error.diagnostics))
                self._group.show_boards()
            raise refusal_for(error, room.game.book if room else None, call.is_gm) from None


def _digest(data: object) -> str:
    return blake2s(json.dumps(data, sort_keys=True).encode(), digest_size=8).hexdigest()
