"""What only the GM does: rulings, periods, seats, and choosing the table."""

import os
import re

from movebook.interpreter.hub.call import Call
from movebook.interpreter.hub.messages import Json, Refusal, Value, method
from movebook.interpreter.hub.methods.joining import free, grant_claim, refuse_claim
from movebook.interpreter.hub.methods.moves import asked, done
from movebook.interpreter.hub.screens import board, controls
from movebook.interpreter.hub.screens.lobby import tables_in
from movebook.interpreter.hub.screens.recap import recap_json
from movebook.interpreter.hub.screens.rulings import ruling_json
from movebook.interpreter.hub.seating import Seating, new_token
from movebook.interpreter.service.shelf import games_for
from movebook.interpreter.service.steps import latest_evening
from movebook.interpreter.service.table import Table

# Windows keeps these for its devices, whatever follows the dot.
_DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


@method("gm", changes=False)
def adjust(call: Call, *, draft: str, input: str, value: Value) -> None:
    pages = (page for page in call.group.pages if call.group.seat_of(page))
    page = next((page for page in pages if page.draft and page.preview and page.draft.id == draft), None)
    inputs = page.preview["inputs"] if page and page.preview else []
    found = next((each for each in inputs if each["id"] == input), None)
    if not (page and page.draft and found):
        raise Refusal("stale", "That move has been played or closed already.")
    controls.check(found["control"], value)
    page.draft.rulings[input] = value, page.draft.answers.get(input)
    call.room.stakes.save()
    call.group.push_preview(page)


def _check_target(call: Call, step: int | None, question: int | None) -> None:
    if (step is None) == (question is None):
        raise Refusal("bad-message", "Name either a step or a question.")
    if question is not None:
        asked(call, question)
    elif call.room.moment.step(step or 0) is None:
        raise Refusal("stale", "That is not in the log any more.")


@method("gm", changes=False)
def ruling(call: Call, *, step: int | None = None, question: int | None = None) -> Json:
    _check_target(call, step, question)
    return ruling_json(call.room.game, call.room.moment.as_played(step, question))


@method("gm")
def overrule(
    call: Call, *, result: str | int, step: int | None = None, question: int | None = None, because: str = ""
) -> Json:
    _check_target(call, step, question)
    table = call.room.table
    return done(call, table, table.overrule(result, because=because.strip(), resume=question, step=step))


@method("gm")
def reroll(
    call: Call,
    *,
    dice: list[int],
    step: int | None = None,
    question: int | None = None,
    faces: list[int] | None = None,
    because: str = "",
) -> Json:
    _check_target(call, step, question)
    table, places = call.room.table, [place + 1 for place in dice]
    return done(call, table, table.reroll(places, dice=faces, because=because.strip(), resume=question, step=step))


@method("gm")
def redo(call: Call) -> None:
    call.room.table.redo()


@method("gm")
def period(call: Call, *, period: str) -> Json:
    if period not in board.periods(call.room.game):
        raise Refusal("stale", "The rules have no such period.")
    table, (verb, _, name) = call.room.table, period.partition(" ")
    return done(call, table, table.start(name) if verb == "start" else table.end(name))


@method("gm", changes=False)
def recap(call: Call, *, whole: bool) -> Json:
    table, game = call.room.table, call.room.game
    every = recap_json(game, latest_evening(table.log()))
    known = recap_json(game, latest_evening(table.seen_by(None).log()))
    return (every if whole else known) | {"hasHidden": every != known}


@method("gm")
def assign(call: Call, *, sheet: str, holder: str) -> None:
    room = call.room
    if not (room.has(sheet) and holder in board.holders(room)):
        raise Refusal("stale", "That sheet or seat has left the table.")
    if room.game.is_reserved(sheet):
        raise Refusal("refused", "A sheet with this name cannot be a player’s.", "Rename it first.")
    if holder == room.holder(sheet):
        return
    if seat := room.seating.seat_for(sheet):
        raise Refusal("refused", f"{seat.name} is a player’s own character.", "Free their seat first.")
    room.seating.holders[sheet] = holder
    room.save_seating()


@method("gm")
def free_seat(call: Call, *, seat: str) -> None:
    if found := call.room.seating.seat(seat):
        free(call, found, f"The {call.room.game.gm} has freed your seat.")


@method("gm")
def renew_link(call: Call) -> None:
    seating = call.room.seating
    call.group.turn_out(seating.join, "This link does not work any more.")
    for seat in seating.seats:
        refuse_claim(call, seat, "This link does not work any more.")
    seating.join = new_token()
    call.room.receipts.forget("guest")
    call.room.save_seating()


@method("gm")
def setting(call: Call, *, setting: str, value: Value) -> None:
    if setting not in board.SETTINGS or not isinstance(value, bool):
        raise Refusal("bad-message", "There is no such setting, or it is not a yes or a no.")
    call.room.seating.settings[setting] = value
    call.room.save_seating()


@method("gm")
def resolve(call: Call, *, action: str) -> None:
    verb, _, id = action.partition(" ")
    if verb == "restore":
        call.room.table.restore()
    elif verb == "accept":
        call.room.table.accept_loss()
    elif verb in ("admit", "refuse"):
        _settle_claim(call, id, is_granted=verb == "admit")
    else:
        call.room.mishaps.pop(id, None)


def _settle_claim(call: Call, id: str, is_granted: bool) -> None:
    room = call.room
    seat = next((each for each in room.seating.seats if each.claim and board.claim_id(each) == id), None)
    if seat is None:
        raise Refusal("stale", "They have stopped asking.")
    if is_granted:
        grant_claim(call, seat)
    else:
        refuse_claim(call, seat, f"The {room.game.gm} has said no.")
    room.save_seating()


@method("host")
def open_table(call: Call, *, table: str) -> None:
    if table not in tables_in(call.group.host, call.group.folder):
        raise Refusal("stale", "That table is not in the folder any more.")
    call.group.open(table)


@method("host")
def new_table(call: Call, *, game: str, name: str, example: bool) -> None:
    host, folder = call.group.host, call.group.folder
    if game not in (each.rules for each in games_for(folder)):
        raise Refusal("stale", "Those rules are not in the folder any more.")
    stem = "-".join(re.findall(r"\w+", re.sub("['’]", "", name.lower())))[:60]
    if not stem or _DEVICES.fullmatch(stem):
        raise Refusal("refused", "Give the table a name with some letters in it, such as Friday.")
    file = f"{stem}.yaml"
    if file in map(str.lower, host.files_in(folder)):
        raise Refusal("refused", "There is a table of that name already.", "Open it, or choose another name.")
    path = os.path.normpath(os.path.join(folder, file))
    own = os.path.join(folder, game)
    Table.create(path, own if game in host.files_in(folder) else game, example=example)
    # An earlier table of this name may have left its seats behind.
    Seating().save(host, path)
    call.group.open(file)


@method("host")
def close_table(call: Call) -> None:
    call.group.open(None)
