"""The moves that wait: the question for whoever decides, and for the rest who is being waited for."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from movebook.grammar.names import fold
from movebook.interpreter.hub.dice_parts import Part
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json, in_plain_words
from movebook.interpreter.hub.room import Room
from movebook.interpreter.hub.screens import controls, telling
from movebook.interpreter.hub.screens.rulings import rulings_for
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model import events as e
from movebook.interpreter.model.values import ref_named
from movebook.interpreter.service.foresight import progress_of, questions_after
from movebook.interpreter.service.moment import Moment, Paused
from movebook.interpreter.service.results import Needs
from movebook.interpreter.service.sheets import SheetReader
from movebook.interpreter.views.wording import capitalised

_STUCK = "This move cannot go on, because the table or its rules have changed."
_MOST_FOLLOWING = 5
_MOST_CHOICES = 6


class Asked(NamedTuple):
    """A waiting move as one viewer has it. `needs` is their copy of the question, if they may answer it."""

    shown: Json
    needs: Needs | None
    # The questions that are shown with it.
    following: Sequence[Needs] = ()


def waiting_for(room: Room, viewer: Viewer) -> list[Asked]:
    return [found for each in room.moment.paused if (found := _asked(room, each, viewer))]


def _story(room: Room, events: Sequence[e.Event], is_creation: bool) -> Json:
    """Viewers who know of the same events share one telling. A sheet that is being made is not there yet."""
    if (key := tuple(map(id, events))) not in room.told:
        told = telling.told(room.game, events, paused=True, whole=e.whole_move(events))
        room.told[key] = events, told.story(told.lines[is_creation:]) | {"card": telling.card_of(room.game, events)}
    return dict(room.told[key][1])


def _asked(room: Room, paused: Paused, viewer: Viewer) -> Asked | None:
    game, moment, holder = room.game, room.moment, room.players_of
    move, command = paused.waiting, paused.command
    subject = command.name if command and command.kind in ("set", "add") else move.actor
    subject = subject.partition(".")[0] if subject and command and command.kind == "set" else subject
    is_creation, is_mine = bool(command and command.kind == "add"), viewer.acts_as(subject)
    if not (viewer.is_gm or is_mine) and _is_hidden(game, moment, paused, viewer, subject):
        if not (move.needs and viewer.acts_as(move.needs.who) and not move.needs.seen_by(viewer.key).is_withheld):
            return None
        # Their question must reach them, though not whose move it is.
        move, subject, command, is_creation = move._replace(title="Something hidden"), None, None, False
    shown: Json = {
        "id": move.id,
        "title": f"Making {subject}" if is_creation else move.title,
        "actor": subject if subject not in (None, "you", "the table") else "",
        "mine": is_mine and not (viewer.is_gm and holder(subject or "") == "own"),
        "isCreation": is_creation,
        "rolls": [],
        "lines": [],
        "card": None,
        "status": "",
        "forYou": False,
        "input": None,
        "following": [],
        "progress": None,
        "problem": "",
        "canAbandon": viewer.is_gm,
        "canGoBack": False,
        "rulings": None,
    }
    if command and command.kind == "set":
        shown["title"] = "Change"
    if move.needs is None:
        problem = in_plain_words(move.problem or "", game.book) if viewer.is_gm else _STUCK
        return Asked(shown | {"problem": problem, "status": f"Waiting for the {game.gm}"}, None)
    needs, who = move.needs, fold(move.needs.who)
    # A question for a sheet that is nobody's, or that the move has only just named, falls to the GM.
    is_players = bool(holder(who)) and who not in game.book.roles
    if viewer.is_gm:
        known = needs.for_the_keeper()
        theirs = known if not needs.secret or holder(who) == "own" else needs.seen_by(who)
        for_you = not is_players or (holder(who) == "shared" and holder(subject or "") != "own" and needs.secret)
    else:
        known = needs.seen_by(who if who in viewer.own and is_players else viewer.key)
        for_you = is_players and viewer.acts_as(who) and not known.is_withheld
        theirs = known
    can_answer = not theirs.is_withheld and (viewer.is_gm or for_you)
    events = theirs.events if for_you else known.events
    decider = game.called(known.who) if is_players or who in game.book.roles else f"the {game.gm}"
    asked_of = "" if for_you else capitalised(decider)
    shown |= _story(room, events, is_creation) | {
        "status": "Waiting for you" if for_you else f"Waiting for {'someone' if known.who == 'someone' else decider}",
        "forYou": for_you,
        "input": question_input(game, moment.reader(viewer.key), theirs, asked_of) if can_answer else None,
        "canGoBack": is_creation and is_mine and can_answer and any(map(_is_an_answer, events)),
        # Once dice are down, giving the move up would be a way to throw them again.
        "canAbandon": viewer.is_gm or (is_mine and (is_creation or not needs.dice)),
        "rulings": rulings_for(known.events) if viewer.is_gm else None,
    }
    if is_creation and can_answer and not viewer.is_gm and theirs.name == _playbook_field(game):
        control = shown["input"]["control"]
        control["choices"] = [each for each in control["choices"] if each["value"] not in game.gm_playbooks]
    if not for_you:
        return Asked(shown, theirs if can_answer else None)
    if (key := (move.id, viewer.key, game.version)) not in room.foreseen:
        room.foreseen[key] = _foreseen(game, moment.reader(viewer.key), viewer, needs, shown)
    following, more = room.foreseen[key]
    return Asked(shown | more, theirs, following)


def _foreseen(game: Game, reader: SheetReader, viewer: Viewer, needs: Needs, shown: Json) -> tuple[list[Needs], Json]:
    """Short questions that come one after another are put together, as they would be on paper."""
    state, following, inputs = reader.machine.world.state(), [], []
    ahead = questions_after(game.program, state, needs) if _is_short(shown["input"]) else ()
    for each in islice(ahead, _MOST_FOLLOWING):
        known = each.for_the_keeper() if viewer.is_gm else each.seen_by(viewer.key)
        if known.is_withheld or not _is_short(found := question_input(game, reader, known, "")):
            break
        following.append(known)
        inputs.append(found | {"id": f"answer {len(following)}"})
    if not shown["isCreation"]:
        return following, {"following": inputs}
    made, left = progress_of(game.program, state, needs)
    later = left - 1 - len(inputs)
    text = f"About {later} more to come" if later > 1 else "Nearly done" if later == 1 else "The last step"
    return following, {"following": inputs, "progress": {"share": made / (made + left), "text": text}}


def _is_short(input: Json) -> bool:
    control = input["control"]
    return control["type"] != "dice" and len(control.get("choices", ())) <= _MOST_CHOICES


def _is_an_answer(event: e.Event) -> bool:
    return isinstance(fact := event.fact, e.Picked) or (isinstance(fact, e.Answered) and fact.how in ("asked", "usual"))


def _playbook_field(game: Game) -> str:
    return game.program.kinds[game.program.first_kind].playbook_field or ""


def _is_hidden(game: Game, moment: Moment, paused: Paused, viewer: Viewer, subject: str | None) -> bool:
    """Whether the viewer may not know even that it waits."""
    needs = paused.waiting.needs
    if not game.program.has_secrets:
        return False
    if paused.command and paused.command.kind in ("set", "add"):
        facts = (event.fact for event in needs.seen_by(viewer.key).events) if needs else ()
        is_made = any(
            isinstance(fact, e.Created) and list(map(fold, fact.path)) == [fold(subject or "")] for fact in facts
        )
        return not is_made
    if subject and (ref_named(subject), "") in moment.hidden_from(viewer.key):
        return True
    return bool(needs and needs.events and not needs.seen_by(viewer.key).events)


def is_plain(game: Game, needs: Needs) -> bool:
    return needs.span in game.plain_lists


def question_input(game: Game, reader: SheetReader, needs: Needs, decider: str) -> Json:
    asked = needs.question
    if asked is None:
        assert needs._die
        control = controls.dice_control(needs._die, needs.fewest)
        name = game.dice_parts.get(needs.span, Part()).name
        prompt = f"{needs.prompt.removesuffix('.')}: the {name}." if name else needs.prompt
        found = controls.new_input("answer", "Dice", control, None, "", prompt=prompt, decider=decider)
        return found | {"missing": True}
    marks = {value: "Hidden from others" for value in needs.hidden_marks() if value}
    badges = controls.ratings(reader, needs.who, asked)
    control = controls.question_control(game, asked, is_plain(game, needs), marks, badges)
    controls.put_self_last(game, control, asked, needs.span, needs.usual)
    if needs.kind == "pick" and needs.taken and not asked.fewest:
        control["none"] = "That is all"
    value, is_usual = None, needs.kind == "ask" and needs.has_usual and needs.usual != e.SOMETHING_HIDDEN
    if is_usual and _is_a_stand_in(game, needs, control):
        is_usual = False
        control["choices"] += [controls.choice(needs.usual, needs.usual)] if isinstance(needs.usual, str) else []
    elif is_usual:
        value = controls.as_value(control, needs.usual, numbered_words(game, needs))
    elif control.get("many"):
        value = []
    return controls.new_input(
        "answer", capitalised(asked.label) or "Choose", control, value, controls.value_text(control, value),
        prompt=asked.prompt, missing=value is None and not is_usual, isUsual=is_usual, decider=decider,
        secret=needs.secret,
    )  # fmt: skip


def _is_a_stand_in(game: Game, needs: Needs, control: Json) -> bool:
    """Whether its usual answer is only there for a terminal's Enter: no playbook, or a sheet that would be made up."""
    if needs.name == _playbook_field(game):
        return needs.usual is None
    names = [each["value"] for each in control.get("choices", ())]
    is_for_a_sheet = bool(needs.question and needs.question.type.form == "sheet")
    return is_for_a_sheet and bool(names) and isinstance(needs.usual, str) and needs.usual not in names


def numbered_words(game: Game, needs: Needs) -> dict[int, str]:
    ask = game.asks.get(needs.span)
    return controls.numbered(ask.shape if ask else None)
