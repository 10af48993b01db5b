"""The moves that the GM has set up, for a player to look over and roll."""

from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.room import Room
from movebook.interpreter.hub.stakes import SetUp
from movebook.interpreter.hub.viewer import Viewer


def recipient(room: Room, actor: str | None) -> str:
    """Whom a move of this sheet's can be sent to, or "" if no player plays it."""
    if seat := room.seating.seat(room.holder(actor or "")):
        return seat.name
    return "the players" if room.players_of(actor or "") else ""


def shown_to(room: Room, viewer: Viewer) -> list[Json]:
    # Its words were chosen for whoever held the sheet then.
    set_ups = room.stakes.set_ups
    for move, actor, holder, *_ in list(set_ups.values()):
        if not (recipient(room, actor) and move in room.game.units and room.holder(actor) == holder):
            del set_ups[actor]
            room.stakes.save()
    return [_shown(room, viewer, each) for each in set_ups.values() if viewer.acts_as(each.actor)]


def _shown(room: Room, viewer: Viewer, set_up: SetUp) -> Json:
    status = f"Sent to {recipient(room, set_up.actor)}" if viewer.is_gm else f"The {room.game.gm} has set this up"
    return {"move": set_up.move, "actor": set_up.actor, "status": status, "lines": set_up.told}
