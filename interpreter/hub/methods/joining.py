"""Coming in, and taking, making or leaving a character."""

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError
from movebook.grammar.names import fold
from movebook.interpreter.hub.call import Call
from movebook.interpreter.hub.messages import Json, Refusal, method
from movebook.interpreter.hub.room import Room
from movebook.interpreter.hub.screens.board import is_on, join_json
from movebook.interpreter.hub.seating import Seat, new_token
from movebook.interpreter.model.ready_mades import named


@method("anyone", changes=False)
def hello(call: Call, *, token: str) -> None:
    call.group.admit(call.page, token)


@method("anyone", changes=False)
def ping(call: Call) -> None:
    pass


@method("joiner")
def take(call: Call, *, sheet: str) -> Json:
    _check_is_open(call)
    found = next((each for each in join_json(call.room)["characters"] if each["sheet"] == sheet), None)
    if found is None or found["taken"]:
        raise Refusal("stale", "That character is not free any more.", "Choose another, or ask the GM to free it.")
    return _seated(call, Seat(sheet, found["name"]))


@method("joiner")
def create(call: Call, *, kind: str, name: str) -> Json:
    room, name = call.room, usable_name(call.room, name)
    _check_is_open(call)
    if kind != room.game.program.first_kind:
        raise Refusal("not-allowed", "A newcomer cannot make that kind of sheet.")
    # A ready-made's name would make a copy of it, with all that it hides.
    if room.has(fold(name)) or room.is_being_made(fold(name)) or named(room.game.program.kinds[kind], name):
        raise Refusal("refused", f"The name “{name}” cannot be used here.", "Choose another.")
    if (stale := room.seating.seat_for(fold(name))) and stale is not call.seat:
        free(call, stale, "Your character has left the table.")
    table = room.table_for(call.viewer)
    try:
        table.add(kind, name, inputs={"meant": "new"})
    except MovebookError as error:
        if error.code == "duplicate":
            raise Refusal("refused", f"The name “{name}” cannot be used here.", "Choose another.") from None
        raise
    seat = Seat(fold(name), name, since=room.moment.position[0])
    room.refresh()
    return _seated(call, seat)


@method("joiner")
def claim(call: Call, *, sheet: str) -> Json:
    """A browser keeps its seat for one address only. The token that this gives is the seat's once the GM agrees."""
    room = call.room
    is_listed = any(each["sheet"] == sheet for each in join_json(room)["characters"])
    if not (is_listed and (seat := room.seating.seat_for(sheet))) or seat is call.seat:
        raise Refusal("stale", "Nobody else has that character any more.")
    if seat.claim:
        raise Refusal("refused", f"Someone has asked for {seat.name} already.", f"Talk to the {room.game.gm}.")
    _withdraw(call)
    call.page.token = seat.claim = new_token()
    if call.seat:
        free(call, call.seat, "You have left your seat on another page.")
    room.save_seating()
    call.group.admit(call.page, seat.claim)
    return {"token": seat.claim}


@method("joiner")
def withdraw(call: Call) -> Json:
    if not _withdraw(call):
        raise Refusal("stale", "You have not asked for a seat.")
    call.room.save_seating()
    call.group.admit(call.page, call.room.seating.join)
    return {"token": call.room.seating.join}


def _withdraw(call: Call) -> bool:
    if seat := call.room.seating.claimed_with(call.page.token or ""):
        call.page.token = call.room.seating.join
        refuse_claim(call, seat, "You have stopped asking for that seat.")
    return seat is not None


def refuse_claim(call: Call, seat: Seat, message: str) -> None:
    if seat.claim:
        call.group.turn_out(seat.claim, message)
        seat.claim = ""


def grant_claim(call: Call, seat: Seat) -> None:
    """It is the same seat, with all that it holds, and only its token is new."""
    call.group.turn_out(seat.token, f"{seat.name} is now played on another phone.")
    seat.token, seat.claim = seat.claim, ""


@method("seated")
def leave(call: Call) -> Json:
    if call.seat is None:
        raise Refusal("not-allowed", "The GM has no seat to leave.")
    room = call.room
    call.page.token = room.seating.join
    free(call, call.seat, "You have left your seat on another page.")
    call.group.admit(call.page, room.seating.join)
    return {"token": room.seating.join}


def free(call: Call, seat: Seat, message: str) -> None:
    """A character that it was still making is given up."""
    room = call.room
    for each in room.moment.paused:
        if each.command and each.command.kind == "add" and fold(each.command.name) == seat.sheet:
            room.table.abandon(each.waiting.id)
    call.group.turn_out(seat.token, message)
    refuse_claim(call, seat, f"{seat.name} is free to take now.")
    room.seating.free(seat)
    room.save_seating()


def usable_name(room: Room, name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > limits.NAME_LENGTH:
        raise Refusal("refused", f"A name needs from 1 to {limits.NAME_LENGTH} characters.")
    if room.game.is_reserved(name):
        raise Refusal("refused", f"The name “{name}” cannot be used here.", "Choose another.")
    return name


def _check_is_open(call: Call) -> None:
    room = call.room
    if call.seat and room.is_being_made(call.seat.sheet):
        raise Refusal("not-allowed", "Finish your new character first, or give it up.")
    if not is_on(room, "open"):
        raise Refusal("not-allowed", "The table is closed to newcomers.", f"Ask the {room.game.gm} to open it.")
    if not call.seat and len(room.seating.seats) >= limits.SEATS:
        raise Refusal("refused", f"A table has at most {limits.SEATS} seats.", f"Ask the {room.game.gm} to free one.")


def _seated(call: Call, seat: Seat) -> Json:
    """Someone whose character has gone keeps their token."""
    room = call.room
    _withdraw(call)
    if call.seat:
        refuse_claim(call, call.seat, f"{call.seat.name} has left the table.")
        seat.id, seat.token = call.seat.id, call.seat.token
        room.seating.seats.remove(call.seat)
    room.seating.seats.append(seat)
    room.seating.holders.pop(seat.sheet, None)
    room.save_seating()
    call.group.admit(call.page, seat.token)
    return {"token": seat.token}
