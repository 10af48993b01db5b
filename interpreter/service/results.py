"""What playing a move gives back: a result, or what it needs in order to go on."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from movebook.grammar.basics import walk
from movebook.grammar.diagnostic import NOWHERE, Span
from movebook.grammar.names import fold, listed, title_key
from movebook.interpreter.model import code as c
from movebook.interpreter.model.events import (
    EVERYONE,
    SOMETHING_HIDDEN,
    Event,
    MoveBegun,
    Picked,
    RollBegun,
    Rolled,
    Said,
    Thrown,
    Viewers,
    is_among,
    seeing_all,
    seen_by,
    whole_move,
)
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.reach import inputs, reach_of_move
from movebook.interpreter.model.state import State, indexed, new_sheet
from movebook.interpreter.model.types import describe
from movebook.interpreter.model.values import Die, Raw, Ref, ref_named
from movebook.interpreter.run import supplier
from movebook.interpreter.run.answers import items_in, means_none, range_words
from movebook.interpreter.run.dice import dice_text
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.remembered import remembered_for
from movebook.interpreter.run.script import Answers, DiceWanted, dice_in
from movebook.interpreter.run.transaction import Played, read_only_machine, sheet_data
from movebook.interpreter.run.visibility import Sight
from movebook.interpreter.service.growing import Growing
from movebook.interpreter.views.transcript import trace, transcript
from movebook.interpreter.views.wording import Line, capitalised, marked, player_of

if TYPE_CHECKING:
    from movebook.interpreter.service.questions import Discretion, Question


class Roll(NamedTuple):
    dice: list[int]
    total: int | None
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


class _Told:
    """What a result and a paused move share: their events in words, and a copy for one viewer."""

    events: tuple[Event, ...]
    _program: Program
    # With the secret ones.
    _all_events: tuple[Event, ...]
    # Whose copy it is, or None if it is for whoever keeps the table's file.
    _viewer: str | None = None

    def lines(self, explain: bool = False) -> list[Line]:
        """The transcript, to read aloud; or to `explain`, every event with its place in the rules."""
        if explain:
            return trace(self._program, self.events)
        return transcript(self._program, self.events, paused=isinstance(self, Needs))

    @property
    def transcript(self) -> str:
        return "\n".join(" " * line.indent + line.text for line in self.lines())

    def _narrowed(self, viewer: str | None) -> str:
        """A copy of one viewer's copy gains nothing, so for anyone else it is everyone's."""
        key = fold((viewer or EVERYONE).strip())
        return key if self._viewer in (None, key) else EVERYONE

    def _is_hidden_from(self, viewer: str | None) -> bool:
        return not is_among(viewer, whole_move(self._all_events))

    def _copy(self, viewer: str | None, **fields: object) -> Self:
        events = seen_by(self._all_events, viewer)
        copy: Self = self._replace(events=events, **fields)  # type: ignore[attr-defined]
        vars(copy).update(vars(self), _all_events=events, _viewer=viewer)
        return copy


class Result(_Result, _Told):
    """A finished move. `notes` names what was given but not needed. The shape of `events` may change.

    At a table, `step_id` is the id of the step that was saved.
    """

    step_id: int | None = None
    _state: State

    def seen_by(self, viewer: str | None) -> "Result":
        """Fit to send to this role or sheet, or with None to everyone: it has their secrets, and nobody else's."""
        viewer = self._narrowed(viewer)
        if not self._program.has_secrets:
            return self._copy(viewer)
        events = seen_by(self._all_events, viewer)
        rolls, picks, text = _summary(event for event in events if event.audience is None)
        copy = self._copy(viewer, rolls=rolls, picks=picks, text=text, sheets=self._sheets_seen_by(viewer))
        if self._is_hidden_from(viewer):
            return copy._copy(viewer, move=capitalised(SOMETHING_HIDDEN), outcome=None, notes=[], sheets={})
        return copy

    def _sheets_seen_by(self, viewer: str) -> dict[str, dict[str, object]]:
        if not self.sheets:
            return {}
        from movebook.interpreter.service.sheets import SheetReader

        reader, refs = SheetReader(self._program, self._state, viewer), {name: ref_named(name) for name in self.sheets}
        return {name: reader.data(ref) for name, ref in refs.items() if ref in reader.machine.world.sheets}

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


class Needs(_Needs, _Told):
    """A paused move. Run it again with `resume`, and with the answer as an input, picks or dice, as `kind` says.

    For `pick`, `fewest` and `most` count the picks still to come, and `taken` those made. For `ask`, they count the
    values in the answer. For `dice`, they count the dice.

    At a table, `id` is for `Table.answer`. Each question has a new one, so no answer can land on the next question.
    `question` is the same question as typed data, and None for dice.
    """

    id: int | None = None
    question: "Question | None" = None
    # In a viewer's copy: whether the question is not theirs to see, so that it says only who is deciding.
    is_withheld = False
    # For dice: which sort.
    _die: Die | None = None
    _discretion: "Discretion | None" = None

    @property
    def is_numbered(self) -> bool:
        """Whether a reply may give a choice's number. Answers that are numbers themselves cannot go by their place."""
        return self.kind == "pick" or not any(choice.label.lstrip("-").isdecimal() for choice in self.choices)

    @property
    def is_open(self) -> bool:
        """Whether a name that is not on offer will do."""
        return bool(self.question and self.question.is_open)

    @property
    def addressee(self) -> str:
        return capitalised(self._program.book.spoken(self.who))

    @property
    def usual_label(self) -> str:
        choices = self.question.type.choices if self.question and self.kind == "pick" else ()
        return self._program.book.shown(str(self.usual)) if choices else self._program.book.spoken(self.usual)

    def seen_by(self, viewer: str | None) -> "Needs":
        """Fit to send to this role or sheet, or with None to everyone. It has no token, since that holds secrets.

        Another's secret question says only who is deciding.
        """
        return self._shown_to(self._narrowed(viewer))

    def hidden_marks(self) -> dict[str | None, str]:
        """What to put before each choice that is hidden from someone, by its label; and under None, the prompt."""
        if not (self._discretion and self.question):
            return {}
        whole, prompt, usual, choices, range = self._discretion
        parts: dict[str | None, Viewers] = {None: seeing_all((whole, prompt, usual, range))}
        parts |= {o.value: only for o, only in zip(self.question.type.choices, choices, strict=True)}
        return {key: marked(self._program.book, only, "") for key, only in parts.items() if only is not None}

    def for_the_keeper(self) -> "Needs":
        """With what is hidden at the table, but no secret question. A viewer's copy stays as it is."""
        return self if self._viewer is not None else self._shown_to(None)

    def _shown_to(self, viewer: str | None) -> "Needs":
        discretion = self._discretion
        is_hidden = self._is_hidden_from(viewer) or not is_among(viewer, discretion.whole if discretion else None)
        if is_hidden or (self.secret and viewer != fold(self.who)):
            thrown = (each.fact for each in seen_by(self.events, viewer) if isinstance(each.fact, Thrown))
            copy = self._copy(
                viewer, kind="pick", prompt="Still deciding.", name=None, wanted="an answer", choices=(), fewest=1,
                most=1, taken=(), has_usual=False, usual=None, span=NOWHERE, resume="",
                who="someone" if is_hidden else self.who, dice=[face for fact in thrown for face in fact.faces],
            )  # fmt: skip
            copy.question, copy.is_withheld = None, True
            return copy
        if not (discretion and self.question and viewer is not None):
            return self._copy(viewer, resume="")
        return self._without_hidden_parts(viewer, self.question, discretion)

    def _without_hidden_parts(self, viewer: str, asked: "Question", discretion: "Discretion") -> "Needs":
        offered = list(zip(asked.type.choices, discretion.choices, strict=True))
        hidden = {each.value for each, only in offered if not is_among(viewer, only)}
        if self.kind == "pick":
            # An option is in the rules for all to read. Only what was filled into it is hidden.
            shown = self._program.book.shown
            offered = [(o._replace(label=shown(o.value)) if o.value in hidden else o, only) for o, only in offered]
            choices = [o._replace(text=shown(o.label)) if o.label in hidden else o for o in self.choices]
        else:
            offered = [(each, only) for each, only in offered if is_among(viewer, only)]
            left = (
                each
                for each in self.choices
                if each.label not in hidden or any(each.label == o.value for o, _ in offered)
            )
            choices = [each._replace(number=number) for number, each in enumerate(left, 1)]
        plain = "Choose." if self.kind == "pick" else f"{capitalised(asked.label)}?"
        prompt = self.prompt if is_among(viewer, discretion.prompt) else plain
        usual = self.usual if is_among(viewer, discretion.usual) else SOMETHING_HIDDEN
        type, wanted = asked.type._replace(choices=tuple(each for each, _ in offered)), self.wanted
        if not is_among(viewer, discretion.range):
            type, wanted = type._replace(low=None, high=None), range_words(None, None)
        copy = self._copy(viewer, resume="", prompt=prompt, usual=usual, choices=tuple(choices), wanted=wanted)
        copy.question = asked._replace(prompt=prompt, type=type)
        # Not even who sees a part is told to one who does not.
        seen = [only if is_among(viewer, only) else None for only in (discretion.prompt, *(o for _, o in offered))]
        copy._discretion = discretion._replace(prompt=seen[0], usual=None, choices=tuple(seen[1:]), range=None)
        return copy

    @property
    def options(self) -> list[str]:
        return [choice.label for choice in self.choices]

    def to_json(self) -> dict[str, object]:
        keys = ("who", "options", "kind", "name", "prompt", "wanted", "fewest", "most", "has_usual", "usual", "secret")
        needs = {key: getattr(self, key) for key in keys}
        needs |= {"choices": [choice._asdict() for choice in self.choices], "taken": list(self.taken)}
        needs["is_open"] = self.is_open
        needs["question"] = as_json(self.question)
        text = [event.fact.text for event in self.events if isinstance(event.fact, Said)]
        events = [event.to_json() for event in self.events]
        saved = {"id": self.id} if self.id else {}
        return {"needs": needs, "dice": self.dice, "resume": self.resume, "text": text, "events": events, **saved}


def result_of(title: str, played: Played, answers: Answers, move: Unit | None = None) -> Result:
    machine = played.machine
    events = seen_by(machine.events)
    reader = read_only_machine(machine.program, indexed(machine.world.sheets))
    named = [ref for ref in machine.world.named if ref in machine.world.sheets]
    named += _named_in_vain(reader, move, answers) if move else []
    unused = [*(f"`{key}`" for key, left in answers.inputs.items() if left)]
    unused += [f"the pick `{label}`" for label in answers.picks if label.lower() != "none"]
    known = remembered_for(reader) if any(reader.world.kind_of(ref).derived for ref in named) else None
    result = Result(
        title,
        played.outcome.name if played.outcome else None,
        *_summary(events),
        {reader.world[ref].name: sheet_data(reader, ref, known) for ref in named},
        [f"This time the move did not need {listed(unused)}."] if unused else [],
        events,
    )
    result._program, result._all_events = machine.program, tuple(machine.events)
    result._state = indexed(reader.world.sheets) if machine.program.has_secrets else ()
    return result


def _summary(events: Iterable[Event]) -> tuple[list[Roll], list[str], list[str]]:
    """The rolls, the picks and the prose."""
    facts = [event.fact for event in events]
    rolls = {fact.serial: Roll(fact.dice, fact.total, fact.outcome) for fact in facts if isinstance(fact, Rolled)}
    picks = [fact.label for fact in facts if isinstance(fact, Picked) for _ in range(fact.times)]
    return list(rolls.values()), picks, [fact.text for fact in facts if isinstance(fact, Said)]


def _named_in_vain(reader: Machine, move: Unit, answers: Answers) -> list[Ref]:
    """Sheets given for questions that the move never came to. One that does not exist is blank, and is not saved."""
    world = reader.world
    left = {key: values for key, values in answers.inputs.items() if values}
    takers = inputs(reach_of_move(reader.program, move)) if left else []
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
                        world.sheets[ref] = new_sheet(world.kinds[item.name], ref, raw.strip())
                    found.append(ref)
    return [ref for ref in found if ref in world.sheets]


def needs_of(played: Played, answers: Answers, token: str) -> Needs:
    from movebook.interpreter.service.questions import Discretion, discretion_for, question_of

    machine, need = played.machine, played.need
    assert need
    actor = next((machine.world[ref].name for ref in machine.world.named), "you")
    needs = Needs(
        "dice", actor, "", None, "", (), 1, 1, (), False, None, False, need.span,
        dice_in(answers.transcript), token, seen_by(machine.events),
    )  # fmt: skip
    if isinstance(need, DiceWanted):
        needs = _for_dice(machine.program, need, needs._replace(dice=needs.dice + (answers.dice or [])))
        needs._die = need.die
    else:
        asked = question_of(machine, need)
        needs = needs._replace(
            who=need.who, secret=need.secret, prompt=asked.prompt, fewest=asked.fewest, most=asked.most
        )
        needs = _for_question(need, needs) if isinstance(need, supplier.Question) else _for_choice(need, needs)
        needs.question = asked
    if machine.program.has_secrets:
        sight = Sight(machine)
        needs._discretion = (
            Discretion(sight.of_sheet(needs.who))
            if isinstance(need, DiceWanted)
            else discretion_for(sight, need, asked)
        )
    needs._program, needs._all_events = machine.program, tuple(machine.events)
    return needs


def _for_dice(program: Program, need: DiceWanted, needs: Needs) -> Needs:
    wanted, facts = dice_text(need.die, need.amount), (event.fact for event in reversed(needs.events))
    latest = next((fact for fact in facts if isinstance(fact, RollBegun | Rolled)), None)
    who = latest.who if isinstance(latest, RollBegun) else needs.who
    begun = [event.fact for event in needs.events if isinstance(event.fact, MoveBegun)]
    titles = [each.title for each in begun]
    if begun and who == begun[0].actor and player_of(program, titles[0], who) != who:
        who = program.move(title_key(titles[0])).role or who
    # No event has named a table before its dice are thrown.
    tables = (unit for unit in program.units if unit.is_table and unit.name not in titles[-1:])
    table = next((unit for unit in tables if need.span in _throws_for_rows(unit)), None)
    prompt = f"Throw {wanted} for {table.name}." if table else f"Throw {wanted}."
    return needs._replace(who=who, prompt=prompt, wanted=wanted, fewest=need.amount, most=need.amount)


def _throws_for_rows(table: Unit) -> set[Span]:
    rolls = tuple(node.arguments for node in walk(table.body) if isinstance(node, c.Roll))
    return {node.span for node in walk(rolls) if isinstance(node, c.Throw)}


def _for_question(need: supplier.Question, needs: Needs) -> Needs:
    type, has_usual = need.type, need.usual is not supplier.ABSENT
    wanted = range_words(need.low, need.high) if type.form == "number" and not type.words else describe(type)
    if need.choices:
        wanted = "any of those on offer" if type.form == "list" else "one of those on offer"
        wanted += ", or a new name" * need.is_open
    elif type.form == "sheet":
        wanted = f"the name of {wanted}"
    choices = tuple(Option(label, text, number) for number, (label, text) in enumerate(need.choices, 1))
    usual = None if need.usual is supplier.ABSENT else need.usual
    return needs._replace(kind="ask", name=need.name, wanted=wanted, choices=choices, has_usual=has_usual, usual=usual)


def _for_choice(need: supplier.Choice, needs: Needs) -> Needs:
    choices = tuple(Option(o.label, text, o.number, price, o.default) for o, text, price in need.offers)
    usual = option.label if (option := need.automatic()) else None
    return needs._replace(
        kind="pick", wanted="an option", choices=choices, taken=need.taken, has_usual=True, usual=usual
    )


def as_json(data: Any) -> Any:
    """Anything that the API gives, as dicts and lists that `json.dumps` takes."""
    if hasattr(data, "to_json"):
        return data.to_json()
    if hasattr(data, "_asdict"):
        data = data._asdict() | (data.added() if isinstance(data, Growing) else {})
    if isinstance(data, Mapping):
        return {key: as_json(value) for key, value in data.items()}
    return [as_json(item) for item in data] if isinstance(data, list | tuple) else data
