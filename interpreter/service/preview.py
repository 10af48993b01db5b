"""Plays a move as far as its first dice and saves nothing, to show what could be changed before they are thrown.

`run` skips a question that has a default, so a front end that only answered `Needs` would never offer it. Here every
question that is reached is listed. One with no answer yet gets a stand-in, so that those after it are reached too.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from movebook.grammar import limits
from movebook.grammar.diagnostic import MovebookError, Span
from movebook.grammar.names import fold, title_key
from movebook.interpreter.model import events as e
from movebook.interpreter.model.abilities import held
from movebook.interpreter.model.change_text import ChangeText, uses_of
from movebook.interpreter.model.code import Option
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.reach import BONUS, USING, find_move, names_for, reach_of_move, takes_a_bonus, toggles
from movebook.interpreter.model.reach import inputs as inputs_in
from movebook.interpreter.model.state import Sheet, State
from movebook.interpreter.model.values import Die, Raw, Throw, is_list
from movebook.interpreter.odds.results import Odds
from movebook.interpreter.odds.typical import Pairs, plausible_answer, with_answers
from movebook.interpreter.run import supplier
from movebook.interpreter.run.answers import whole_number
from movebook.interpreter.run.machine import Machine
from movebook.interpreter.run.request import Request
from movebook.interpreter.run.script import Answers, Paused, Script, random_face
from movebook.interpreter.run.statements import play
from movebook.interpreter.run.transaction import prepare, reporting
from movebook.interpreter.run.visibility import Sight
from movebook.interpreter.service.extras import optional_rule
from movebook.interpreter.service.growing import Growing
from movebook.interpreter.service.questions import Question, question_of
from movebook.interpreter.views.rolls import Roll
from movebook.interpreter.views.wording import capitalised

Source = Literal["given", "usual", "default", "missing"]
_SOURCES: dict[str, Source] = {"supplied": "given", "asked": "given", "usual": "usual", "default": "default"}
# How many throws of the dice are tried, to find the optional rules that are on offer only after them.
_THROWS_TRIED = 24
_EXTRAS: WeakKeyDictionary[Unit, tuple[list[Unit], bool]] = WeakKeyDictionary()


class Answer(NamedTuple):
    """A question with its present answer: `given` by the caller, the `usual` one that `run` would ask to confirm, a
    `default` that it would not, or `missing`. A pick-list's answer is the labels picked.
    """

    question: Question
    value: Raw
    source: Source


class Toggle(NamedTuple):
    """An optional rule that is on offer. To switch it on, give its title to the `input` of this name.

    `cost` and `uses` are in words, and empty if it is free or has no limit. One that comes `after_dice` must still be
    switched on beforehand, and may apply only to some results.
    """

    title: str
    is_on: bool
    cost: str
    uses: str
    uses_left: int | None
    after_dice: bool
    input: str


class Bonus(NamedTuple):
    """The one-off bonus to the first roll, and the name of the `input` that gives it."""

    value: int
    input: str


class _Preview(NamedTuple):
    move: str
    actor: str
    answers: list[Answer]
    dice: list[str]
    modifiers: list[e.Modifier]
    summary: str
    refusal: str | None
    odds: Odds | None = None


class Preview(_Preview, Growing):
    """`dice` and `modifiers` are those of the first roll, and `summary` says both in words.

    They are empty, and `odds` is None, while an answer is missing or there is a `refusal`. Odds that would have to
    be sampled are None too. `bonus` is None if the move makes no roll that takes one.
    """

    optional_rules: tuple[Toggle, ...] = ()
    bonus: Bonus | None = None

    @property
    def is_ready(self) -> bool:
        return self.refusal is None and all(answer.source != "missing" for answer in self.answers)


class Rehearsal(NamedTuple):
    """A preview, with where each of its `answers` is asked for, and the first roll as the rules began it."""

    preview: Preview
    places: list[Span]
    roll: e.RollBegun | None
    # What that roll says before it throws.
    said: list[str]
    # Where each of the preview's `dice` is written.
    throws: list[Span]
    # By the place of a pick-list, what the move says just before it.
    leads: dict[Span, str]
    # By the place of a question, those of its choices that are hidden from whoever decides.
    hidden: dict[Span, list[str]]


class _DiceThrown(Exception):
    pass


class _Recorder(Script):
    """Answers as `auto` does, and notes each question until the first die is thrown."""

    machine: Machine
    lists_toggles = True

    def __init__(self, answers: Answers, face: Callable[[Die], int] | None = None) -> None:
        super().__init__(answers)
        self._face = face or (lambda die: die.faces[len(die.faces) // 2])
        # By key, each optional rule on offer: whether it is on, and whether it came after the dice.
        self.offers: dict[str, tuple[bool, bool]] = {}
        self.found: list[Answer] = []
        self.places: list[Span] = []
        self.leads: dict[Span, str] = {}
        self.hidden: dict[Span, list[str]] = {}
        self._has_thrown = False
        self._stood_in: Span | None = None

    def throw(self, die: Die, amount: int, span: Span) -> Throw:
        # Any face will do, to learn what else the same roll throws.
        self._has_thrown = True
        return Throw(die, amount, tuple(self._face(die) for _ in range(amount)))

    def offered(self, rule: Unit, is_on: bool) -> None:
        self.offers.setdefault(rule.key, (is_on, self._has_thrown))

    def ask(self, question: supplier.Question) -> Raw | supplier.Absent:
        try:
            return super().ask(question)
        except Paused:
            self._stood_in = question.span
            self._note(question, None, "missing")
            return plausible_answer(question, [answer.value for answer in self.found])

    def answered(self, question: Callable[[], supplier.Question], answer: Raw, how: str) -> None:
        stood_in, self._stood_in = self._stood_in, None
        if how in _SOURCES and not self._has_thrown and (asked := question()).span != stood_in:
            self._note(asked, answer, _SOURCES[how])

    def pick(self, choice: supplier.Choice) -> Option | None:
        waiting = len(self.answers.picks)
        option = super().pick(choice)
        if not choice.taken:
            self._note(choice, [], "usual")
            if self.machine.events and isinstance(said := self.machine.events[-1].fact, e.Said):
                self.leads[choice.span] = said.text
        if not self._has_thrown:
            place = max(place for place, answer in enumerate(self.found) if answer.question.name is None)
            question, _, source = self.found[place]
            picked: list[Raw] = [*choice.taken, *([option.label] if option else [])]
            self.found[place] = Answer(question, picked, "given" if len(self.answers.picks) < waiting else source)
        return option

    def _note(self, need: supplier.Question | supplier.Choice, value: Raw, source: Source) -> None:
        if not self._has_thrown:
            self.found.append(Answer(question_of(self.machine, need), value, source))
            self.places.append(need.span)
            if self.offers_hidden and isinstance(need, supplier.Question) and need.among:
                sight, pairs = Sight(self.machine), zip(need.among, need.choices, strict=True)
                self.hidden[need.span] = [label for each, (label, _) in pairs if not sight.shows(need.who, each)]


class _UpToTheDice(Machine):
    def emit(self, fact: e.Fact, span: Span) -> None:
        super().emit(fact, span)
        if isinstance(fact, e.Rolled) or (isinstance(fact, e.Thrown) and not fact.serial):
            raise _DiceThrown


def with_odds(
    found: Preview,
    program: Program,
    table: State | None,
    given: Pairs,
    sheet: Pairs,
    picks: list[str],
    actor: str | None,
) -> Preview:
    """A later question with no usual answer gets a stand-in, and a note that says so."""
    try:
        used, _, chances = with_answers(program, found.move, given, sheet, table=table, picks=picks, actor=actor)
    except MovebookError as error:
        if error.code != "too-large":
            raise
        return found
    book = program.book
    secrets = {each.key for each in inputs_in(reach_of_move(program, find_move(program, found.move))) if each.secret}
    notes = [
        f"These odds take {book.shown(name)} to be {book.spoken(value)}."
        for name, value in used[len(given) :]
        if fold(name) not in secrets
    ]
    return found._replace(odds=chances._replace(notes=notes)).having(**found.added())


def up_to_the_dice(program: Program, table: State | None, request: Request, viewer: str | None) -> Preview:
    return rehearse(program, table, request, viewer).preview


def rehearse(
    program: Program,
    table: State | None,
    request: Request,
    viewer: str | None,
    late_offers: dict[str, tuple[bool, bool]] | None = None,
    offers_hidden: bool = False,
) -> Rehearsal:
    """Finding the optional rules that come after the dice is slow, so a caller may give those that it knows of."""
    recorder, unit = _Recorder(deepcopy(request.answers)), program.move(request.move)
    recorder.offers_hidden = offers_hidden and program.has_secrets
    machine = recorder.machine = _UpToTheDice(program, table or (), recorder, careful=table is not None)
    refusal = None
    with reporting(program):
        actor = prepare(machine, unit, request, table is not None)
        sheet = machine.world[actor]
        try:
            with suppress(_DiceThrown):
                play(machine, unit, actor, unit.span)
        except MovebookError as error:
            # A stand-in may be what was wrong.
            if all(answer.source != "missing" for answer in recorder.found):
                if error.code != "refused":
                    raise
                refusal = error.diagnostics[0].message
    visible = [
        (answer, place)
        for answer, place in zip(recorder.found, recorder.places, strict=True)
        if not answer.question.secret or (viewer is not None and fold(answer.question.who) == fold(viewer))
    ]
    found = Preview(unit.name, machine.world[actor].name, recorder.found, [], [], "", refusal)
    if found.is_ready:
        found = _with_roll(found, e.seen_by(machine.events, viewer))
    (optional, has_bonus), bonus = _extras_of(program, unit), None
    if has_bonus:
        names = names_for(program, unit, BONUS)
        given = (whole_number(value) or 0 for name in names for value in request.answers.inputs.get(name, ()))
        bonus = Bonus(sum(given), names[0])
    rules, offers = toggles(optional), recorder.offers
    if late_offers is None:
        late_offers = offers_in_play(
            program, table, request, rules_to_look_for(program, unit, sheet, table) - offers.keys()
        )
    offers = late_offers | offers
    listed = (_toggle(program, unit, rule, sheet, *offers[key]) for key, rule in rules.items() if key in offers)
    found = found._replace(answers=[answer for answer, _ in visible]).having(optional_rules=tuple(listed), bonus=bonus)
    facts = [event.fact for event in e.seen_by(machine.events, viewer)]
    start, roll = next(((n, f) for n, f in reversed(list(enumerate(facts))) if isinstance(f, e.RollBegun)), (0, None))
    said = [fact.text for fact in facts[start:] if isinstance(fact, e.Said) and roll]
    thrown = (
        each for each in e.seen_by(machine.events, viewer) if isinstance(each.fact, e.Thrown) and not each.fact.again
    )
    places, throws = [place for _, place in visible], [each.span for each in thrown]
    return Rehearsal(found, places, roll, said, throws, recorder.leads, recorder.hidden)


def _extras_of(program: Program, move: Unit) -> tuple[list[Unit], bool]:
    """The optional rules that it can reach, and whether it takes a bonus."""
    if move not in _EXTRAS:
        units = reach_of_move(program, move)
        _EXTRAS[move] = [unit for unit in units if unit.optional], takes_a_bonus(program, units)
    return _EXTRAS[move]


def rules_to_look_for(program: Program, move: Unit, sheet: Sheet, table: State | None) -> set[str]:
    """The keys of the optional rules that a move can reach, less those of abilities that nobody concerned has."""
    everyone = (sheet, *(table or ()))
    own, anyones = held(program, sheet), {key for each in everyone for key in held(program, each)}
    lasting = {title_key(effect.title) for each in everyone for effect in each.effects}

    def may_apply(rule: Unit) -> bool:
        if not rule.ability or rule.ability in own or (rule.lasting and title_key(rule.name) in lasting):
            return True
        is_anothers = rule.holder or rule.lasting or rule.kind != sheet.kind
        return bool(is_anothers) and (table is None or rule.ability in anyones)

    return {rule.key for rule in _extras_of(program, move)[0] if may_apply(rule)}


def offers_in_play(
    program: Program, table: State | None, request: Request, wanted: set[str]
) -> dict[str, tuple[bool, bool]]:
    """Plays the whole move with different dice until all the `wanted` optional rules have been on offer."""
    offers: dict[str, tuple[bool, bool]] = {}
    plays = offers_in_each_play(program, table, request)
    while wanted - offers.keys() and (found := next(plays, None)) is not None:
        offers = found | offers
    return offers


def offers_in_each_play(
    program: Program, table: State | None, request: Request
) -> Iterator[dict[str, tuple[bool, bool]]]:
    for number in range(_THROWS_TRIED):
        offers, steps = _offers_in_a_whole_play(program, table, request, number)
        yield offers
        # A loop that never ends would take as long again with each throw.
        if steps > limits.STEPS:
            return


def _offers_in_a_whole_play(
    program: Program, table: State | None, request: Request, number: int
) -> tuple[dict[str, tuple[bool, bool]], int]:
    """With the steps that it took. The first play has the lowest faces, the second the highest, and others any."""
    generator, unit = Random(number), program.move(request.move)
    recorder = _Recorder(
        deepcopy(request.answers),
        lambda die: random_face(die, generator) if number > 1 else (min, max)[number](die.faces[0], die.faces[-1]),
    )
    machine = recorder.machine = Machine(program, table or (), recorder, careful=table is not None)
    with suppress(MovebookError), reporting(program):
        play(machine, unit, prepare(machine, unit, request, table is not None), unit.span)
    return recorder.offers, machine.steps


def _toggle(program: Program, move: Unit, rule: Unit, sheet: Sheet, is_on: bool, after_dice: bool) -> Toggle:
    kind, left, uses = program.kinds[sheet.kind], None, ""
    if rule.allowance and kind.uses_field and rule.kind == kind.key:
        spent = sheet.values[kind.fields[kind.uses_field].position]
        left = uses_of(rule.allowance, spent if is_list(spent) else ())
        uses = ChangeText(program).uses_left(rule.allowance, left)
    title, cost, limit = optional_rule(program, rule)
    return Toggle(title, is_on, cost, uses or limit, left, after_dice, names_for(program, move, USING)[0])


def _with_roll(found: Preview, events: Iterable[e.Event]) -> Preview:
    roll, dice = Roll(), []
    for event in events:
        if isinstance(fact := event.fact, e.RollBegun):
            roll.begin(fact)
        elif isinstance(fact, e.Adjusted) and fact.inner and roll.begun:
            roll.adjust(fact, event)
        elif isinstance(fact, e.Thrown) and not fact.again:
            dice.append(fact.dice)
    modifiers = [each for place, each in enumerate(roll.modifiers) if each.value or not place]
    return found._replace(dice=dice, modifiers=modifiers, summary=capitalised(roll.heading(" and ".join(dice))))
