"""What playing a move gives back: a result, or what it needs in order to go on."""

from typing import Literal, NamedTuple

from movebook.grammar.diagnostic import Span
from movebook.grammar.names import listed
from movebook.interpreter.model.events import Event, Picked, RollBegun, Rolled, Said, public
from movebook.interpreter.model.program import Unit
from movebook.interpreter.model.reach import inputs, reach
from movebook.interpreter.model.types import describe
from movebook.interpreter.model.values import Raw, Ref, ref_named
from movebook.interpreter.run.answers import items_in, means_none, range_words
from movebook.interpreter.run.dice import dice_text
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.script import Answers, DiceWanted, dice_in
from movebook.interpreter.run.supplier import ABSENT, Choice, Question
from movebook.interpreter.run.transaction import Played
from movebook.interpreter.run.views import onlooker, sheet_data
from movebook.interpreter.run.world import blank_sheet


class Roll(NamedTuple):
    dice: list[int]
    total: int
    outcome: str | None


# Callers unpack a Result or a Needs by position, so its tuple never grows. Later attributes go on the subclass.
class _Result(NamedTuple):
    move: str
    outcome: str | None
    rolls: list[Roll]
    picks: list[str]
    text: list[str]
    sheets: dict[str, dict[str, object]]
    notes: list[str]
    events: tuple[Event, ...]


class Result(_Result):
    """A finished move. `notes` names what was given but not needed. The shape of `events` may change.

    At a table, `step_id` is the id of the step that was saved.
    """

    step_id: int | None = None

    def to_json(self) -> dict[str, object]:
        rolls, events = [roll._asdict() for roll in self.rolls], [event.to_json() for event in self.events]
        saved = {"step_id": self.step_id} if self.step_id else {}
        return {**self._asdict(), "rolls": rolls, "events": events, **saved}


class Option(NamedTuple):
    """Something on offer. In a pick-list, `number` is its place as written."""

    label: str
    text: str
    number: int
    price: str = ""
    default: bool = False


class _Needs(NamedTuple):
    kind: Literal["ask", "pick", "dice"]
    who: str
    prompt: str
    name: str | None
    wanted: str
    choices: tuple[Option, ...]
    fewest: int
    most: int | None
    taken: tuple[str, ...]
    has_usual: bool
    usual: Raw
    secret: bool
    span: Span
    dice: list[int]
    resume: str
    events: tuple[Event, ...]


class Needs(_Needs):
    """A paused move. Run it again with `resume`, and with the answer as an input, picks or dice, as `kind` says.

    For `pick`, `fewest` and `most` count the picks still to come, and `taken` those made. For `ask`, they count the
    values in the answer. For `dice`, they count the dice.

    At a table, `id` is for `Table.answer`. Each question has a new one, so no answer can land on the next question.
    """

    id: int | None = None

    @property
    def options(self) -> list[str]:
        return [choice.label for choice in self.choices]

    def to_json(self) -> dict[str, object]:
        keys = ("who", "options", "kind", "name", "prompt", "wanted", "fewest", "most", "has_usual", "usual", "secret")
        needs = {key: getattr(self, key) for key in keys}
        needs |= {"choices": [choice._asdict() for choice in self.choices], "taken": list(self.taken)}
        text = [event.fact.text for event in self.events if isinstance(event.fact, Said)]
        events = [event.to_json() for event in self.events]
        saved = {"id": self.id} if self.id else {}
        return {"needs": needs, "dice": self.dice, "resume": self.resume, "text": text, "events": events, **saved}


def result_of(title: str, played: Played, answers: Answers, move: Unit | None = None) -> Result:
    machine = played.machine
    events = public(machine.events)
    facts = [event.fact for event in events]
    rolls = {fact.serial: Roll(fact.dice, fact.total, fact.outcome) for fact in facts if isinstance(fact, Rolled)}
    looker = onlooker(machine.program, machine.world.state())
    named = [ref for ref in machine.world.named if ref in machine.world.sheets]
    named += _named_in_vain(looker, move, answers) if move else []
    unused = [*(f"`{key}`" for key, left in answers.inputs.items() if left)]
    unused += [f"the pick `{label}`" for label in answers.picks if label.lower() != "none"]
    return Result(
        title,
        played.outcome.name if played.outcome else None,
        list(rolls.values()),
        [fact.label for fact in facts if isinstance(fact, Picked) for _ in range(fact.times)],
        [fact.text for fact in facts if isinstance(fact, Said)],
        {looker.world[ref].name: sheet_data(looker, ref) for ref in named},
        [f"This time the move did not need {listed(unused)}."] if unused else [],
        events,
    )


def _named_in_vain(looker: Machine, move: Unit, answers: Answers) -> list[Ref]:
    """Sheets given for questions that the move never came to. One that does not exist is blank, and is not saved."""
    world = looker.world
    left = {key: values for key, values in answers.inputs.items() if values}
    takers = inputs(reach(looker.program, move)) if left else []
    secrets = {taker.key for taker in takers if taker.secret}
    found = []
    for taker in takers:
        type = taker.shape.type
        item = type.single
        if item.form != "sheet" or taker.key in secrets or (taker.ask and taker.ask.among):
            continue
        for value in left.get(taker.key, ()):
            for raw in items_in(value) if type.form == "list" else [value]:
                if isinstance(raw, str) and raw.strip() and not means_none(raw):
                    ref = ref_named(raw.strip())
                    if not any(other.path[-1] == ref.path[0] for other in world.sheets) and ref.path != ("you",):
                        world.sheets[ref] = blank_sheet(world.kinds[item.name], ref, raw.strip())
                    found.append(ref)
    return [ref for ref in found if ref in world.sheets]


def needs_of(played: Played, answers: Answers, token: str) -> Needs:
    machine, need = played.machine, played.need
    assert need
    actor = next((machine.world[ref].name for ref in machine.world.named), "you")
    blank = Needs(
        "dice", actor, "", None, "", (), 1, 1, (), False, None, False, need.span,
        dice_in(answers.transcript), token, public(machine.events),
    )  # fmt: skip
    if isinstance(need, DiceWanted):
        wanted = dice_text(need.die, need.amount)
        blank = blank._replace(dice=blank.dice + (answers.dice or []))
        facts = (event.fact for event in reversed(blank.events))
        latest = next((fact for fact in facts if isinstance(fact, RollBegun | Rolled)), None)
        who = latest.who if isinstance(latest, RollBegun) else actor
        return blank._replace(who=who, prompt=f"Throw {wanted}.", wanted=wanted, fewest=need.amount, most=need.amount)
    blank = blank._replace(who=need.who, secret=need.secret)
    return _for_question(need, blank) if isinstance(need, Question) else _for_choice(need, blank)


def _for_question(need: Question, blank: Needs) -> Needs:
    type = need.type
    many = type.form == "list"
    wanted = range_words(need.low, need.high) if type.form == "number" and not type.words else describe(type)
    if need.choices:
        wanted = "any of those on offer" if many else "one of those on offer"
    elif type.form == "sheet":
        wanted = f"the name of {wanted}"
    return blank._replace(
        kind="ask",
        prompt=need.prompt or f"{need.name.replace('_', ' ')}?",
        name=need.name,
        wanted=wanted,
        choices=tuple(Option(label, text, number) for number, (label, text) in enumerate(need.choices, 1)),
        fewest=0 if many or need.optional else 1,
        most=None if many else 1,
        has_usual=need.usual is not ABSENT,
        usual=None if need.usual is ABSENT else need.usual,
    )


def _for_choice(need: Choice, blank: Needs) -> Needs:
    more = " more" if need.taken else ""
    if need.manner == "spend":
        prompt = f"Spend up to {need.purse}, or keep it."
    else:
        verb = "Offer" if need.manner == "offer" else "Choose"
        if need.most is None:
            prompt = f"{verb} {need.fewest} or more." if need.fewest else f"{verb} any more."
        else:
            prompt = f"{verb} {'' if need.fewest else 'up to '}{need.most}{more}."
    usual = need.automatic()
    return blank._replace(
        kind="pick",
        prompt=prompt,
        wanted="an option",
        choices=tuple(Option(o.label, text, o.number, price, o.default) for o, text, price in need.offers),
        fewest=need.fewest,
        most=need.most,
        taken=need.taken,
        has_usual=True,
        usual=usual.label if usual else None,
    )
