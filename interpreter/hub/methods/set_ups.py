"""Setting up a move for a player, before they have opened it."""

from movebook.interpreter.hub.call import Call
from movebook.interpreter.hub.messages import Answers, Json, Refusal, method
from movebook.interpreter.hub.screens import telling
from movebook.interpreter.hub.screens.preview import Draft
from movebook.interpreter.hub.screens.set_ups import recipient
from movebook.interpreter.hub.stakes import SetUp
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model.events import EVERYONE
from movebook.interpreter.model.values import ref_named


@method("gm")
def set_up(call: Call, *, move: str, actor: str, answers: Answers) -> None:
    """It is rehearsed as its player knows the table, so that it can name nothing that is hidden from them."""
    group, room = call.group, call.room
    if not (name := recipient(room, actor)):
        raise Refusal("stale", "No player plays that sheet any more.")
    own = {each["id"]: each for each in group.form(call.viewer, Draft("", move, actor, answers)).shown["inputs"]}
    given = {id: each["value"] for id, each in own.items() if id in answers and not each["isUsual"]}
    seat = room.seating.seat(room.holder(actor))
    viewer = room.viewer(False, seat) if seat else Viewer("player", name, EVERYONE, shared=frozenset([actor]))
    draft = Draft("", move, actor, {}, {id: (value, None) for id, value in given.items()})
    theirs = {each["id"]: each for each in group.form(viewer, draft).shown["inputs"]}
    for id, value in given.items():
        # A question that takes a new name would take that of a hidden sheet for one.
        names = map(str, value if isinstance(value, list) else [value]) if "choices" in own[id]["control"] else ()
        is_hidden = any((ref_named(each), "") in room.moment.hidden_from(viewer.key) for each in names)
        if is_hidden or id not in theirs or theirs[id]["value"] != value:
            message = f"“{own[id]['text']}” is hidden from {name}, so this cannot be sent."
            raise Refusal("refused", message, "Reveal it, or roll for them.")
    # The GM has seen their own questions, and need not be asked them again.
    seen = (each for id, each in theirs.items() if each["decider"] and each["isUsual"] and each["place"] == "main")
    given |= {each["id"]: each["value"] for each in seen if each["value"] == own.get(each["id"], {}).get("value")}
    told = [_line(each) for id, each in theirs.items() if id in given]
    room.stakes.set_ups[actor] = SetUp(move, actor, room.holder(actor), given, told)
    for page in group.pages:
        if page.draft and (page.draft.move, page.draft.actor) == (move, actor) and group.seat_of(page):
            page.draft.rulings |= {id: (value, page.draft.answers.get(id)) for id, value in given.items()}
    room.stakes.save()
    call.page.close_draft()


def _line(input: Json) -> Json:
    question = input["label"] if input["place"] in ("option", "late") else input["prompt"] or input["label"]
    return telling.line(telling.without_advice(question), "answer") | {"answer": input["text"]}


@method("seated")
def drop_set_up(call: Call, *, actor: str) -> None:
    if call.viewer.acts_as(actor):
        call.room.stakes.set_ups.pop(actor, None)
        call.room.stakes.save()
