"""Who may come in, and who plays which sheet. It is kept by the host, so that links and seats outlast a restart."""

import json
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from movebook.interpreter.hub.host import Host
from movebook.interpreter.model.depth import parse_json

# Who holds a sheet, where that is not a seat.
GM, FREE, SHARED = "gm", "free", "everyone"


def new_token() -> str:
    return secrets.token_urlsafe(16)


def is_token(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(), token.encode())


@dataclass
class Seat:
    """`sheet` is the folded name of its character, which may not exist yet or any more.

    A name that is used again must not open its last owner's secrets, so a seat that made its sheet is told of the steps
    up to `since` only what everyone is. `claim` is the token of a guest who asks for this seat back.
    """

    sheet: str
    name: str
    since: int = 0
    id: str = field(default_factory=lambda: f"seat-{secrets.token_hex(4)}")
    token: str = field(default_factory=new_token)
    claim: str = ""


@dataclass
class Seating:
    """For a table; or for a folder, which has only its `gm` token, the tables that were `opened` from it, and the one
    that is `in_play`.

    `holders` has whoever the GM has given a sheet to. `followed` is the last record whose new names it has taken up.
    """

    gm: str = field(default_factory=new_token)
    join: str = field(default_factory=new_token)
    seats: list[Seat] = field(default_factory=list)
    holders: dict[str, str] = field(default_factory=dict)
    settings: dict[str, bool] = field(default_factory=dict)
    opened: list[str] = field(default_factory=list)
    in_play: str = ""
    followed: int = -1

    def seat(self, id: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == id), None)

    def seat_with(self, token: str) -> Seat | None:
        return next((seat for seat in self.seats if is_token(token, seat.token)), None)

    def claimed_with(self, token: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.claim and is_token(token, seat.claim)), None)

    def admits(self, token: str) -> bool:
        return is_token(token, self.join) or bool(self.seat_with(token) or self.claimed_with(token))

    def seat_for(self, sheet: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.sheet == sheet), None)

    def free(self, seat: Seat) -> None:
        self.seats.remove(seat)
        self.holders = {sheet: holder for sheet, holder in self.holders.items() if holder != seat.id}

    def save(self, host: Host, path: str) -> None:
        host.keep(path, "seats", json.dumps(asdict(self)))


def recalled(host: Host, path: str) -> Seating:
    """If what was kept is damaged, there are new tokens and no seats."""
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        kept = parse_json(host.recall(path, "seats"))
        seating = Seating(**{**kept, "seats": [Seat(**each) for each in kept["seats"]]})
        tokens = [seating.gm, seating.join, *(seat.token for seat in seating.seats)]
        is_sound = _is_like(seating, Seating()) and all(_is_like(seat, Seat("", "")) for seat in seating.seats)
        if is_sound and all(len(token) >= len(new_token()) for token in tokens):
            return seating
    return Seating()


def _is_like(kept: Any, blank: Any) -> bool:
    return all(type(value) is type(getattr(blank, name)) for name, value in vars(kept).items())
