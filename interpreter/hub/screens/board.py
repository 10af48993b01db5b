"""The parts of a page that are about the group: the game, joining, the GM's board and notices."""

from hashlib import blake2s

from movebook.grammar.diagnostic import Diagnostic
from movebook.grammar.names import possessive, title_key
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json, in_plain_words
from movebook.interpreter.hub.room import Room
from movebook.interpreter.hub.screens import controls
from movebook.interpreter.hub.seating import FREE, GM, SHARED, Seat
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model.change_text import size_of
from movebook.interpreter.model.program import Kind
from movebook.interpreter.service.game import type_of
from movebook.interpreter.service.playbooks import playbook_title
from movebook.interpreter.service.steps import step_of

# Each with its label, its question, and whether it is on until the GM says otherwise.
SETTINGS = {
    "open": ("Open to newcomers", "Anyone with the join link can take a seat.", True),
    "trust": ("Players enter my answers", "Before a roll, they can enter what you have said aloud.", False),
}
_MOST_FINDINGS = 5


def is_on(room: Room, setting: str) -> bool:
    return room.seating.settings.get(setting, SETTINGS[setting][2])


def game_json(room: Room, unlisted: frozenset[str] | None) -> Json:
    """For a player, who can play those `unlisted` moves too; or with None, for the GM."""
    game, book, is_gm = room.game, room.game.book, unlisted is None
    kinds = [kind for kind in game.program.kinds.values() if kind.key not in game.program.entry_kinds] * is_gm
    return {
        "id": room.id,
        "version": game.version,
        "news": game.news[is_gm],
        "table": room.name,
        "name": book.name,
        "about": book.about,
        "credits": list(book.credits),
        "gm": game.gm,
        "moves": [
            move for key, move in game.moves.items() if unlisted is None or key in unlisted or key in game.listed_moves
        ],
        "newSheets": [_new_sheet(game, kind) for kind in kinds],
    }


def _new_sheet(game: Game, kind: Kind) -> Json:
    inputs, ready = new_sheet_inputs(game, kind), controls.ready_mades(kind)
    return {"kind": kind.key, "label": game.label(kind.name), "inputs": inputs, "readyMades": ready}


def new_sheet_inputs(game: Game, kind: Kind) -> list[Json]:
    """A clock's size, and whatever hides a sheet, since it would be too late for that afterwards."""
    fields = [size for field in kind.fields.values() if (size := size_of(kind, field))]
    fields += game.switches_in(kind, "")
    found = []
    for field in dict.fromkeys(fields):
        control = controls.control_for(type_of(game.program, field.shape))
        value = field.initial if isinstance(field.initial, int) else None
        text = controls.value_text(control, value)
        found.append(controls.new_input(field.key, game.label(field.name), control, value, text, prompt=field.about))
    return found


def join_json(room: Room, asked_for: Seat | None = None) -> Json:
    game, program = room.game, room.game.program
    known = room.moment.reader("").machine.world.state() if is_on(room, "open") else ()
    sheets = [sheet for sheet in known if sheet.ref.owner is None and not game.is_reserved(sheet.name)]
    characters = [
        {
            "sheet": sheet.ref.path[0],
            "name": sheet.name,
            "about": playbook_title(program, sheet) or "",
            "taken": holder != FREE,
        }
        for sheet in sheets
        if (holder := room.holder(sheet.ref.path[0])) == FREE or room.seating.seat_for(sheet.ref.path[0])
    ]
    unfinished = (seat for seat in room.seating.seats if is_on(room, "open") and room.is_being_made(seat.sheet))
    characters += [{"sheet": seat.sheet, "name": seat.name, "about": "", "taken": True} for seat in unfinished]
    kind = program.kinds[program.first_kind]
    kinds = [{"kind": kind.key, "label": game.label(kind.name)}] * is_on(room, "open")
    return {"characters": characters, "kinds": kinds, "askedFor": asked_for.name if asked_for else ""}


def holders(room: Room) -> dict[str, str]:
    fixed = {GM: f"The {room.game.gm}", FREE: "Free to take", SHARED: "Every player"}
    return fixed | {seat.id: f"{seat.name}’s player" for seat in room.seating.seats}


def periods(game: Game) -> dict[str, str]:
    """A period is offered a start only if some rule waits for that."""
    found: dict[str, str] = {}
    for key in dict.fromkeys([*game.book.periods, "evening"]):
        verbs = ("start", "end") if key in game.program.beginnings else ("end",)
        found |= {f"{verb} {key}": f"{verb.title()} the {game.book.shown(key)}" for verb in verbs}
    return found


def board_json(room: Room, invite: Json | None, online: set[str], drafts: list[Json], can_close: bool) -> Json:
    undone = room.moment.undone
    step = undone and step_of(room.game.program, undone)
    settings = [
        controls.new_input(id, label, controls.SWITCH, on, "", prompt=prompt, place="option")
        for id, (label, prompt, _) in SETTINGS.items()
        for on in [is_on(room, id)]
    ]
    return {
        "invite": invite,
        "seats": [
            {"id": s.id, "name": s.name, "sheet": s.sheet if room.has(s.sheet) else None, "online": s.id in online}
            for s in room.seating.seats
        ],
        "holders": [{"value": value, "label": label} for value, label in holders(room).items()],
        "drafts": drafts,
        "moves": room.game.gm_moves,
        "periods": [
            {"id": id, "label": label}
            for id, label in periods(room.game).items()
            # The GM may have a move for it already.
            if title_key(label) not in room.game.gm_moves
        ],
        "redo": ": ".join(filter(None, (step.actor, step.title))) if step else "",
        "settings": settings,
        "canClose": can_close,
    }


def notice(id: str, level: str, text: str, detail: str = "", **actions: str) -> Json:
    buttons = [{"id": f"{verb} {id}", "label": label} for verb, label in actions.items()]
    return {"id": id, "level": level, "text": text, "detail": detail, "actions": buttons}


def notices(room: Room, viewer: Viewer) -> list[Json]:
    if not viewer.is_gm:
        text = f"The table cannot be played just now. The {room.game.gm}’s page says why."
        return [notice("table", "warning", text)] if room.table_fault else []
    found = [_claim(seat) for seat in room.seating.seats if seat.claim]
    if room.rules_fault:
        text = "The rules have a mistake, so the table is still playing by the last ones that worked."
        found.append(notice("rules", "error", text, findings_text(room.rules_fault)))
    if room.table_fault:
        text = "The table’s file cannot be read, so nothing can be played until it is mended."
        found.append(notice("table", "error", text, findings_text(room.table_fault)))
    warnings = room.moment.warnings
    for lost in (each for each in warnings if each.code == "reverted"):
        text = in_plain_words(lost.message, room.game.book)
        found.append(notice("lost", "warning", text, restore="Put them back", accept="I meant that"))
    if others := [each for each in warnings if each.code != "reverted"]:
        found.append(notice("file", "warning", "Something in the table’s files needs a look.", findings_text(others)))
    return [*found, *(notice(id, "error", *said, dismiss="Dismiss") for id, said in room.mishaps.items())]


def claim_id(seat: Seat) -> str:
    """It is new for each claim, so that a late tap cannot let in someone who asked afterwards."""
    return f"claim-{blake2s(seat.claim.encode(), digest_size=6).hexdigest()}"


def _claim(seat: Seat) -> Json:
    text = f"Someone asks to play {seat.name} on another phone. Is it {possessive(seat.name)} player?"
    return notice(claim_id(seat), "info", text, admit="Yes, let them in", refuse="No")


def findings_text(findings: "list[Diagnostic] | tuple[Diagnostic, ...]") -> str:
    def text(found: Diagnostic) -> str:
        place = f"{found.span.file}, line {found.span.line}: " if found.span else ""
        source = f"    {found.source.strip()[:160]}" if found.source.strip() else ""
        return "\n".join(filter(None, (place + found.message, source, found.help)))

    rest = [f"There are {len(findings) - _MOST_FINDINGS} more."] if findings[_MOST_FINDINGS:] else []
    return "\n\n".join([*map(text, findings[:_MOST_FINDINGS]), *rest])
