"""Playing: opening a move, rolling it, answering its questions, and reading the log."""

from itertools import islice
from secrets import randbits

from movebook.grammar.diagnostic import MovebookError
from movebook.grammar.names import fold, title_key
from movebook.interpreter.hub.call import Call
from movebook.interpreter.hub.messages import Answers, Json, Refusal, Value, in_plain_words, method
from movebook.interpreter.hub.screens import controls
from movebook.interpreter.hub.screens.cards import card_json
from movebook.interpreter.hub.screens.preview import Draft
from movebook.interpreter.hub.screens.waiting import Asked, is_plain
from movebook.interpreter.run.script import USUAL
from movebook.interpreter.service.foresight import is_as_foreseen
from movebook.interpreter.service.results import Needs, Result
from movebook.interpreter.service.steps import Step
from movebook.interpreter.service.table import Table

_PAGE_OF_THE_LOG = 30
_WORTH_A_TOAST = ("stale", "kept-dice", "limit", "cannot-save")


def done(call: Call, table: Table, found: Result | Needs | Step | None) -> Json:
    step = found.step_id if isinstance(found, Result) else found.id if isinstance(found, Step) else None
    call.room.own_step = (step, call.sender) if step else call.room.own_step
    warnings = table.warnings if found and call.is_gm else [each for each in table.warnings if found and not each.span]
    notes = [each.message for each in warnings if each.code in _WORTH_A_TOAST[: None if call.is_gm else 2]]
    notes = [in_plain_words(note, call.room.game.book) for note in notes]
    return {"step": step, "question": found.id if isinstance(found, Needs) else None, "notes": notes}


@method("seated", changes=False)
def card(call: Call, *, card: str) -> Json:
    game = call.room.game
    if (definition := game.index.definitions.get(card)) is None:
        raise Refusal("stale", "That is not in the rules any more.")
    is_open = call.is_gm or game.is_for_players(definition) or card in call.room.own_cards(call.viewer)
    return card_json(game, definition, is_open)


@method("seated", changes=False)
def preview(call: Call, *, draft: str, move: str, actor: str | None, answers: Answers) -> Json:
    page = call.page
    page.draft = _draft(call, draft, move, actor, answers)
    try:
        return call.group.preview(page)
    except (Refusal, MovebookError):
        page.close_draft()
        raise
    finally:
        if call.seat:
            call.room.stakes.save()
            call.group.show_boards()


def _draft(call: Call, id: str, move: str, actor: str | None, answers: Answers) -> Draft:
    """What the GM has set lasts while the same move is open, even if its page has to connect again."""
    key, kept = (call.sender, id, move, actor), call.room.drafts
    found = kept[key] = kept.pop(key) if key in kept else _new_draft(call, id, move, actor)
    for old in [each for each in kept if each[0] == call.sender][:-3]:
        del kept[old]
    if call.seat:
        # Only a seat's latest moves can be open again after a restart.
        stakes = call.room.stakes
        stakes.rulings = {each: its for each, its in stakes.rulings.items() if each[0] != call.sender}
        stakes.rulings |= {each: its.rulings for each, its in kept.items() if each[0] == call.sender}
    found.answers = answers
    return found


def _new_draft(call: Call, id: str, move: str, actor: str | None) -> Draft:
    draft, room = Draft(id, move, actor, {}), call.room
    earlier = [each for key, each in room.drafts.items() if (key[0], *key[2:]) == (call.sender, move, actor)]
    draft.late.keys = earlier[-1].late.keys if earlier else []
    if (kept := room.stakes.rulings.get((call.sender, id, move, actor))) is not None:
        draft.rulings = kept
    elif (set_up := room.stakes.set_up_of(actor, move)) and call.seat:
        draft.rulings = {id: (value, None) for id, value in set_up.answers.items()}
    return draft


@method("anyone", changes=False)
def close(call: Call) -> None:
    call.page.close_draft()
    call.group.show_boards()


@method("seated")
def play(call: Call, *, draft: str, move: str, actor: str | None, answers: Answers, real_dice: bool = False) -> Json:
    page, earlier = call.page, call.page.draft and call.page.draft.answers
    opened = _draft(call, draft, move, actor, answers)
    is_as_shown = opened is page.draft and answers == earlier and page.form_of is call.room.moment
    form = page.form if page.form and is_as_shown else call.group.form(call.viewer, opened)
    if form.shown["refusal"]:
        raise Refusal("refused", form.shown["refusal"])
    # The same move again would take the place of the one that waits.
    if any(each.key == f"{move} {(actor and fold(actor)) or 'the table'}" for each in call.room.moment.paused):
        raise Refusal("refused", f"The last {form.shown['title']} is still waiting for an answer.")
    table, dice = call.room.table_for(call.viewer), list[int]() if real_dice else None
    with call.room.stakes.playing(actor, move, call.room.moment.position):
        found = table.run(move, form.inputs, picks=form.picks, actor=form.shown["actor"] or None, dice=dice)
    call.page.close_draft()
    return done(call, table, found)


def asked(call: Call, question: int) -> Asked:
    if found := next((each for each in call.group.waiting(call.viewer) if each.shown["id"] == question), None):
        return found
    raise Refusal("stale", "That question has been answered already.")


@method("seated")
def answer(call: Call, *, question: int, value: Value, following: list[Value] | None = None) -> Json:
    shown, needs, later = asked(call, question)
    if needs is None:
        raise Refusal("not-allowed", shown["problem"] or "That question is not yours to answer.")
    given = list(zip(later, shown["following"], following or (), strict=False))
    for asking, offered, each in [(needs, shown["input"], value), *given]:
        takes_none = asking.question is None or (asking.kind == "ask" and asking.question.type.optional)
        if not (each is None and takes_none):
            controls.check(offered["control"], each)
    table = call.room.table_for(call.viewer)
    found = _answer(call, table, question, needs, shown["input"], value)
    for foreseen, offered, each in given:
        # An earlier answer may have made this question needless, or changed it. Then it is skipped, or asked again.
        if isinstance(found, Needs) and found.id and is_as_foreseen(found, foreseen, each == offered["value"]):
            try:
                found = _answer(call, table, found.id, found, offered, each)
            except MovebookError:
                break
    return done(call, table, found)


def _answer(call: Call, table: Table, question: int, needs: Needs, offered: Json, value: Value) -> Result | Needs:
    if needs.question is None and value is None:
        # A move that has a seed throws whatever dice it has not been given.
        return table.answer(question, seed=randbits(48))
    if needs.question is None:
        assert isinstance(value, list)
        return table.answer(question, dice=map(int, value))
    if needs.kind == "pick":
        picks = controls.picks_for(needs.question, offered["control"], value, is_plain(call.room.game, needs))
        return table.answer(question, picks=picks)
    is_usual = needs.has_usual and value == offered["value"] and not (value is None and needs.usual is not None)
    return table.answer(question, [(str(needs.name), USUAL if is_usual else value)])


@method("seated")
def back(call: Call, *, question: int) -> Json:
    if not asked(call, question).shown["canGoBack"]:
        raise Refusal("not-allowed", "That answer cannot be taken back.")
    table = call.room.table_for(call.viewer)
    return done(call, table, table.ask_again(question))


@method("seated")
def abandon(call: Call, *, question: int) -> None:
    if not asked(call, question).shown["canAbandon"]:
        raise Refusal("not-allowed", f"Only the {call.room.game.gm} can give that up.")
    call.room.table.abandon(question)


@method("seated")
def roll(call: Call, *, dice: str) -> Json:
    if title_key(dice) in call.room.game.units:
        raise Refusal("refused", "Give dice, such as 2d6 + 1.")
    table = call.room.table_for(call.viewer)
    try:
        return done(call, table, table.roll(dice, by=call.seat.name if call.seat else None))
    except MovebookError as error:
        if error.code in ("cannot-save", "limit") or call.room.table_fault:
            raise
        raise Refusal("refused", "Those are not dice that can be rolled.", "Try 2d6, d20 + 1 or 4d6kh3.") from None


@method("seated")
def note(call: Call, *, text: str) -> Json:
    table = call.room.table_for(call.viewer)
    return done(call, table, table.note(text, by=call.seat.name if call.seat else None))


@method("seated", changes=False)
def older(call: Call, *, before: int) -> Json:
    room = call.room
    seen = (entry for record in room.moment.before(before) for entry in room.log.entries([record], call.viewer))
    entries = list(islice(seen, _PAGE_OF_THE_LOG + 1))
    room.log.keep_only(room.moment.records)
    return {"entries": entries[:_PAGE_OF_THE_LOG], "more": len(entries) > _PAGE_OF_THE_LOG}


@method("seated", changes=False)
def detail(call: Call, *, step: int) -> Json:
    record = call.room.moment.step(step)
    if found := record and call.room.log.detail(record, call.viewer):
        return found
    raise Refusal("stale", "That is not in the log any more.")


@method("seated")
def undo(call: Call, *, step: int) -> None:
    if not (call.is_gm or call.room.step_to_undo(call.viewer) == step):
        raise Refusal("not-allowed", f"Only the {call.room.game.gm} can undo that.")
    if call.room.moment.step(step) is None:
        raise Refusal("stale", "That has been undone already.")
    call.room.table_for(call.viewer).undo(step)
