"""One connection, and what it has been sent, so that it is sent only what is new."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from movebook.grammar import limits
from movebook.interpreter.hub.edits import edits_between
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.screens.preview import Draft, Form
from movebook.interpreter.service.moment import Moment

if TYPE_CHECKING:
    from movebook.interpreter.hub.workbench.bench import Bench


class Page:
    """`token` is None until it says hello. `send` takes a message, or None to close the connection."""

    def __init__(self, send: Callable[[str | None], None], now: float) -> None:
        self._send = send
        self.token: str | None = None
        self.draft: Draft | None = None
        # The open move as it was last worked out, for which moment, and as it was last sent.
        self.form: Form | None = None
        self.form_of: Moment | None = None
        self.preview: Json | None = None
        self.is_behind = False
        self.bench: Bench | None = None
        # The latest change that it asked for, when, and the result.
        self.last_change: tuple[str, float, Any] = ("", now, None)
        self._allowance, self._allowed_at = float(limits.MESSAGES_IN_A_BURST), now
        self._parts: Json = {}
        self._items: dict[str, dict[object, Json]] = {}

    def may_send(self, now: float) -> bool:
        earned = (now - self._allowed_at) * limits.MESSAGES_A_SECOND
        self._allowance, self._allowed_at = min(self._allowance + earned, limits.MESSAGES_IN_A_BURST), now
        is_allowed = self._allowance >= 1
        self._allowance -= is_allowed
        return is_allowed

    def send(self, message: Json) -> None:
        # A file may hold half of a surrogate pair, which no socket can carry as it is.
        text = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
        self._send(text if text.isascii() else text.encode(errors="replace").decode())

    def close(self) -> None:
        self.token = None
        self.close_draft()
        self._send(None)

    def close_draft(self) -> None:
        self.draft = self.form = self.form_of = self.preview = None
        self.is_behind = False

    def forget_view(self) -> None:
        self._parts, self._items = {}, {}

    def show(self, parts: Json, **lists: Json) -> None:
        """Each of the `lists` has all its `items`, which go as a patch, and perhaps other keys."""
        news = {name: part for name, part in parts.items() if _differs(self._parts.get(name, ...), part)}
        self._parts |= parts
        for name, whole in lists.items():
            sent, items = self._items.get(name, {}), {item["id"]: item for item in whole.pop("items")}
            changed = [item for id, item in items.items() if _differs(sent.get(id), item)]
            rest = {"order": list(items), **whole}
            if changed or self._parts.get(name) != rest:
                news[name] = rest | (_in_parts(sent, changed) if name == "sheets" else {"changed": changed})
            self._parts[name], self._items[name] = rest, items
        if news:
            self.send({"push": "view", **news})


def _in_parts(sent: dict[object, Json], changed: list[Json]) -> Json:
    """Sheets are large, and a step changes little of one."""
    edits = [
        {"sheet": sheet["id"], "path": path, "value": value}
        for sheet in changed
        if sheet["id"] in sent
        for path, value in edits_between(sent[sheet["id"]], sheet)
    ]
    return {"added": [sheet for sheet in changed if sheet["id"] not in sent], "edits": edits}


def _differs(old: object, new: object) -> bool:
    return old is not new and old != new
