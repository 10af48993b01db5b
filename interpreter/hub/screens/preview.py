"""An open move: what can be set before its dice, the roll as it stands, and its odds.

A page sends whatever has been tapped, and none of it is trusted. The move is rehearsed with no answers, then again with
those that fit a control that it offered to that viewer, and so on until nothing changes. So a player can answer nothing
but their own questions before the dice, and an answer that has gone out of date is dropped.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple

from movebook.grammar.diagnostic import MovebookError, Span
from movebook.grammar.names import fold, title_key
from movebook.interpreter.hub.dice_parts import Part
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.late_options import LateOptions
from movebook.interpreter.hub.messages import Answers, Json, Value, is_in_the_rules, refusal_for
from movebook.interpreter.hub.odds import Job
from movebook.interpreter.hub.screens import controls, telling
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import SOMETHING_HIDDEN, RollBegun
from movebook.interpreter.model.reach import BONUS, USING, names_for
from movebook.interpreter.model.values import Raw, ref_named
from movebook.interpreter.odds.typical import Pairs
from movebook.interpreter.run.request import Request
from movebook.interpreter.run.script import USUAL
from movebook.interpreter.service.playing import answers_from
from movebook.interpreter.service.preview import Answer, Rehearsal, rehearse, rules_to_look_for
from movebook.interpreter.service.questions import Question
from movebook.interpreter.service.sheets import SheetReader
from movebook.interpreter.views.screen_text import dice_in_words
from movebook.interpreter.views.wording import capitalised

# The ids of other inputs start with a space, as no question's can.
_BONUS, USING_ID = " bonus", " using "
_MOST_PASSES = 12


@dataclass
class Draft:
    """`rulings` has each answer that the GM has given to a player's move, with the player's own at the time.

    `settled` is where rehearsing last ended, and `settled_on` the rules and sheets at the time.
    """

    id: str
    move: str
    actor: str | None
    answers: Answers
    rulings: dict[str, tuple[Value, Value]] = field(default_factory=dict)
    settled: "Given" = field(default_factory=dict)
    settled_on: object = None
    late: LateOptions = field(default_factory=LateOptions)


# By the id of an input: the name that the move takes it by, or None for a pick-list, and what it is given.
Given = dict[str, tuple[str | None, Any]]


class Form(NamedTuple):
    """`shown` is the protocol's Preview, less its odds. `inputs` and `picks` are what to play the move with."""

    shown: Json
    inputs: Pairs
    picks: list[str]
    job: Job | None
    roll: RollBegun | None


class Rehearser:
    """`reader` has the sheets as the viewer knows them. With `trusted`, a player may give the GM's answers too.

    `players_of` is the room's. A sheet that is a seat's own answers for itself in another sheet's move.
    """

    def __init__(
        self,
        game: Game,
        reader: SheetReader,
        viewer: Viewer,
        draft: Draft,
        trusted: bool,
        players_of: Callable[[str], str] = lambda _: "",
    ) -> None:
        self._game, self._viewer, self._draft, self._trusted = game, viewer, draft, trusted
        self._players_of = players_of
        self._world, self._unit = reader.machine.world, game.units[draft.move]
        self._state = self._world.state()
        self._actor = None if draft.actor is None else self._world[ref_named(draft.actor)].name
        self._reader = reader

    def form(self, is_thorough: bool = False) -> Form:
        """Unless it `is_thorough`, the draft's `late` options may still have to be looked for."""
        given, refusal = self._guess(), ""
        found: Rehearsal | None = None
        offered: list[Json] = []
        usual: Pairs = []
        for _ in range(_MOST_PASSES):
            try:
                found = self._rehearsed(given)
            except MovebookError as error:
                if found is None and given:
                    given = {}
                    continue
                if found is None or is_in_the_rules(error):
                    raise
                # The form stays as it was, with the answers that the rules would not take, so that they can be changed.
                refusal = refusal_for(error, self._game.book, self._viewer.is_gm).problem["message"]
                break
            offered, wanted, usual = self._inputs(found)
            is_settled = wanted == given and _split(wanted)[1] == _split(given)[1]
            if is_settled and not self._finds_more(found, given, is_thorough):
                self._draft.settled = given
                break
            given = wanted
        else:
            refusal = "These answers do not fit together. Change one of them."
        assert found
        return self._form(found, offered, given, usual, refusal)

    def _guess(self) -> Given:
        """Most often every answer is taken, and then one rehearsal is enough.

        A value that the rules work out turns into a question when it is given, so such a name is never tried unasked.
        """
        draft, program = self._draft, self._game.program
        if draft.settled_on != (program, self._state):
            draft.settled, draft.settled_on = {}, (program, self._state)
        found: Given = {id: each for id, each in draft.settled.items() if each[0] is None}
        for id, value in (draft.answers | {id: ruled for id, (ruled, _) in draft.rulings.items()}).items():
            if id.startswith(USING_ID) and value is True:
                found[id] = names_for(program, self._unit, USING)[0], [id.removeprefix(USING_ID)]
            elif id == _BONUS and value:
                found[id] = names_for(program, self._unit, BONUS)[0], value
            elif id in draft.settled or id in self._game.questions:
                found.setdefault(id, (id, value))
        return found

    def _answer(self, id: str, is_own: bool) -> tuple[bool, Value]:
        """Whether it has been answered, and with what. Of the player and the GM, whoever spoke last stands."""
        draft = self._draft
        if id in draft.rulings and is_own and draft.rulings[id][1] != draft.answers.get(id):
            del draft.rulings[id]
        if id in draft.rulings:
            return True, draft.rulings[id][0]
        return is_own and id in draft.answers, draft.answers.get(id)

    def _request(self, given: Given) -> Request:
        pairs, picks = _split(given)
        return Request(self._unit.key, answers_from(pairs, picks=picks, auto=True), self._actor)

    def _rehearsed(self, given: Given) -> Rehearsal:
        late = dict.fromkeys(self._draft.late.keys, (False, True))
        program, viewer = self._game.program, self._viewer
        return rehearse(program, self._state, self._request(given), viewer.key, late, offers_hidden=viewer.is_gm)

    def _finds_more(self, found: Rehearsal, given: Given, is_thorough: bool) -> bool:
        """Whether the optional rules that come after the dice are not those that were shown."""
        program, sheet = self._game.program, self._world.sheets.get(ref_named(self._actor or ""))
        wanted = rules_to_look_for(program, self._unit, sheet, self._state) if sheet else set()
        wanted -= {title_key(rule.title) for rule in found.preview.optional_rules if not rule.after_dice}
        answers = {id: each for id, each in given.items() if not id.startswith(USING_ID)}
        late = self._draft.late
        is_changed = late.look(program, self._state, self._request(answers), wanted)
        # One that is switched on, as before a restart, must not be dropped for not having been found yet.
        is_awaited = any(self._answer(USING_ID + key, True)[1] is True for key in wanted.difference(late.keys))
        return ((is_awaited or is_thorough) and late.finish()) or is_changed

    def _inputs(self, found: Rehearsal) -> tuple[list[Json], Given, Pairs]:
        """The form's inputs, what they should be given, and the questions whose usual answers it shows as taken."""
        offered: dict[str, Json] = {}
        wanted: Given = {}
        usual: Pairs = []
        game, lists = self._game, 0
        for answer, place in zip(found.preview.answers, found.places, strict=True):
            asked, lists = answer.question, lists + (answer.question.name is None)
            id, is_plain = fold(asked.name) if asked.name else f" list {lists}", place in game.plain_lists
            if asked.name is None and not (is_plain or asked.most == 1):
                # It is asked a pick at a time, and what follows it depends on the picks.
                break
            shown = None if id in offered or asked.secret else self._question(id, answer, place, found)
            if shown is None:
                continue
            offered[id], control = shown, shown["control"]
            is_given, value = self._answer(id, shown["editable"])
            value = _on_offer(control, value)
            is_given = is_given and not controls.misfit(control, value)
            # An emptied box goes back to its usual answer.
            is_given &= not (value == "" and game.has_usual(place))
            if asked.name is None and not is_given:
                value = [] if control["many"] else None
                is_given = shown["editable"] and not asked.fewest
                _show(shown, value, missing=not is_given)
                if not is_given:
                    break
            if is_given:
                _show(shown, value, missing=False)
                wanted[id] = (id, value) if asked.name else (None, controls.picks_for(asked, control, value, is_plain))
            elif answer.source == "usual" and shown["editable"] and not shown["missing"]:
                usual.append((str(asked.name), USUAL))
        self._extras(found, offered, wanted)
        return list(offered.values()), wanted, usual

    def _question(self, id: str, answer: Answer, place: Span, found: Rehearsal) -> Json | None:
        asked, game, ask, actor = answer.question, self._game, self._game.asks.get(place), found.preview.actor
        # A refusal may name a question as the way out, which must then be in sight.
        is_named = f"`{asked.name}=" in (found.preview.refusal or "")
        is_empty = not (asked.type.choices or asked.is_open) and (asked.type.form == "sheet" or bool(ask and ask.among))
        if (asked.bookkeeping and answer.source == "default" and not is_named) or is_empty:
            return None
        badges = controls.ratings(self._reader, self._actor or "", asked)
        hidden = dict.fromkeys(found.hidden.get(place, ()), f"Hidden from {asked.addressee}")
        control = controls.question_control(game, asked, place in game.plain_lists, hidden, badges)
        controls.put_self_last(game, control, asked, place, answer.value)
        is_roles = fold(asked.who) in game.book.roles
        is_put = not (ask and ask.unasked)
        is_a_players = self._viewer.is_gm and is_put and asked.who != actor and self._players_of(asked.who) == "own"
        is_gms = self._viewer.is_gm and not is_a_players
        is_own = not (is_roles or is_a_players) and (self._viewer.acts_as(asked.who) or asked.who == actor)
        # It serves for the odds, but a sheet is made only if somebody chooses that.
        is_a_stand_in = answer.source == "usual" and self._is_made_up(asked, control, answer.value)
        is_unknown = answer.source == "missing" or answer.value == SOMETHING_HIDDEN or is_a_stand_in
        prompt = " ".join(filter(None, (found.leads.get(place), asked.prompt if not ask or ask.prompt else "")))
        numbered = controls.numbered(ask.shape if ask else None)
        value = controls.as_value(control, None if is_unknown else answer.value, numbered)
        return controls.new_input(
            id, capitalised(asked.label) or "Choose", control, value,
            "" if is_unknown else controls.value_text(control, value),
            prompt=prompt,
            place="main" if is_named else self._place(ask, control),
            missing=answer.source == "missing" or is_a_stand_in, isUsual=answer.source in ("usual", "default"),
            decider="" if is_own or is_gms else asked.addressee,
            editable=is_own or is_gms or (is_roles and self._trusted),
            house=game.index.house_rule(place),
        )  # fmt: skip

    def _is_made_up(self, asked: Question, control: Json, name: Raw) -> bool:
        """Whether it names a sheet that only the rehearsal has made, though there are real ones to choose from."""
        if asked.type.form != "sheet" or not isinstance(name, str):
            return False
        is_real = ref_named(name.partition(".")[0]) in self._world.sheets
        return not is_real and any(each["value"] != name for each in control["choices"])

    def _place(self, ask: c.Ask | None, control: Json) -> str:
        """What is there only to be overruled is folded away: a number that the rules work out and have no question
        for, a yes/no that stops the move, or a choice that has no question and may be none.
        """
        if ask is None or ask.fallback is None:
            return "main"
        is_worked_out = not isinstance(ask.fallback, c.Const)
        is_rare = control["type"] in ("number", "text") and (ask.unasked or (is_worked_out and not ask.prompt))
        is_rare |= bool(ask.unasked and not ask.prompt and not is_worked_out and control.get("none"))
        return "more" if is_rare or (is_worked_out and ask.key in self._game.guards) else "main"

    def _extras(self, found: Rehearsal, offered: dict[str, Json], wanted: Given) -> None:
        """The optional rules, and the bonus."""
        game = self._game
        late = {key: place for place, key in enumerate(self._draft.late.keys)}
        for rule in sorted(found.preview.optional_rules, key=lambda each: late.get(title_key(each.title), -1)):
            id, key = USING_ID + title_key(rule.title), title_key(rule.title)
            is_on, can_use = self._answer(id, True)[1] is True, rule.uses_left != 0
            notes = (capitalised(rule.cost), capitalised(rule.uses), "Applies after the dice" * rule.after_dice)
            unit = game.optional_rules[key]
            offered[id] = controls.new_input(
                id, rule.title, controls.SWITCH, is_on and can_use, controls.value_text(controls.SWITCH, is_on),
                prompt=game.about_rule(key), cost=". ".join(filter(None, notes)), editable=can_use,
                place="late" if rule.after_dice else "option", house=game.index.house_rule(unit.span),
            )  # fmt: skip
            if is_on and can_use:
                wanted[id] = rule.input, [key]
        # A move that has no dice of its own may still set off a rule that has.
        if (bonus := found.preview.bonus) and (found.preview.dice or game.rolls(self._unit.key)):
            control, value = controls.number_control(-20, 20), self._answer(_BONUS, True)[1]
            value = 0 if controls.misfit(control, value) else value
            text, prompt = controls.value_text(control, value), "Anything else to add to the roll?"
            offered[_BONUS] = controls.new_input(_BONUS, "Bonus", control, value, text, prompt=prompt, place="more")
            wanted |= {_BONUS: (bonus.input, value)} if value else {}

    def _pool(self, dice: list[str], throws: list[Span]) -> str:
        opposing = [self._game.dice_parts.get(span, Part()).opposes for span in throws]
        own, others = (" and ".join(compress(dice, (each is side for each in opposing))) for side in (False, True))
        return f"{own} against {others}".strip() if others else own

    def _form(self, found: Rehearsal, offered: list[Json], given: Given, usual: Pairs, refusal: str) -> Form:
        preview, roll = found.preview, found.roll
        refusal = refusal or preview.refusal or ""
        missing = [each for each in offered if each["missing"] and not each["isUsual"]]
        is_ready = preview.is_ready and not refusal and not missing
        dice = preview.dice if is_ready else []
        throws = bool(dice) or (not is_ready and self._game.rolls(self._unit.key))
        shown = {
            "draft": self._draft.id,
            "move": self._unit.key,
            "title": self._unit.name,
            "actor": self._actor or "",
            "card": self._game.moves[self._unit.key]["card"],
            "inputs": offered,
            "dice": dice,
            "modifiers": telling.modifiers(preview.modifiers, self._viewer.is_gm) if is_ready else [],
            "summary": preview.summary if is_ready else "",
            "pool": dice_in_words(self._pool(dice, found.throws)),
            "refusal": self._game.without_flags(refusal),
            "sendTo": "",
            "button": dice_in_words(f"Roll {' and '.join(dice)}".strip()) if throws else "Play",
            "odds": None,
            "oddsPending": False,
            "oddsNotes": [_not_yet(missing)] if throws and not (dice or refusal) else found.said if dice else [],
        }
        pairs, picks = _split(given)
        shows_totals = bool(roll and self._game.goes_by_total(roll))
        job = Job(self._game.program, self._state, self._unit.key, self._actor, pairs, picks, shows_totals)
        return Form(shown, [*pairs, *usual], picks, job if dice else None, roll)


def _not_yet(missing: list[Json]) -> str:
    if not missing:
        return "The odds come once every question has an answer."
    return f"The odds wait for an answer to “{telling.without_advice(missing[0]['prompt']) or missing[0]['label']}”"


def _split(given: Given) -> tuple[Pairs, list[str]]:
    pairs = [(name, value) for name, value in given.values() if name is not None]
    return pairs, [pick for name, picks in given.values() if name is None for pick in picks]


def _on_offer(control: Json, value: Value) -> Value:
    """A list keeps those of its items that can still be chosen."""
    if not (isinstance(value, list) and control["type"] == "choice" and not control["other"]):
        return value
    values = {each["value"] for each in control["choices"]}
    return [item for item in dict.fromkeys(map(str, value)) if item in values]


def _show(shown: Json, value: Value, missing: bool) -> None:
    text = "" if missing else controls.value_text(shown["control"], value)
    shown |= {"value": value, "text": text, "missing": missing, "isUsual": False}
