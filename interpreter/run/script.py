"""The supplier for real play: it replays the answers so far, then takes new ones from what the caller gave."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from math import floor
from typing import Any

from movebook.grammar.basics import Node
from movebook.grammar.diagnostic import MovebookError, Span, fault
from movebook.grammar.names import fold, listed
from movebook.interpreter.model.code import Option
from movebook.interpreter.model.values import Die, Raw, Throw, face_meant
from movebook.interpreter.run.supplier import ABSENT, Absent, Choice, Question, Supplier

# One answer, as plain data: what sort it is, what it was for, and the answer itself unless there was none.
# A throw that the table had rolled again ends with a list of [faces picked up, faces that fell, reason].
Entry = list[Any]
# Given as an input, it takes that question's usual answer, just as `auto` would. Nobody can type it.
USUAL = "\0usual"


class DiceWanted(Node):
    span: Span
    die: Die
    amount: int


class ResultReached(Node):
    """`length` is that of the transcript then. `depth` counts the moves and random tables around it, less the first."""

    length: int
    depth: int
    serial: int


class ThrowMade(Node):
    """`position` is that of its entry in the transcript."""

    position: int
    die: Die
    span: Span

    @property
    def key(self) -> str:
        return f"{self.die.name} at {self.span}"


class Paused(Exception):
    """The move cannot go on without this."""

    def __init__(self, need: Question | Choice | DiceWanted) -> None:
        self.need = need


@dataclass
class Answers:
    """What is known ahead. `transcript` is replayed first; the rest waits until something can take it.

    `dice` is None to have them rolled. With a `seed`, `draws` counts the dice already rolled from it. `kept` holds
    faces from an earlier try, to use ahead of new ones, by die or by `ThrowMade.key`; and `rerolled` holds the entries
    of those among them that the table had rolled again. `rulings` overrules results, numbered from 0.
    """

    transcript: list[Entry] = field(default_factory=list)
    inputs: dict[str, list[Raw]] = field(default_factory=dict)
    picks: list[str] = field(default_factory=list)
    dice: list[int] | None = None
    seed: int | None = None
    draws: int = 0
    auto: bool = False
    waits_for_dice: bool = False
    kept: dict[str, list[int]] = field(default_factory=dict)
    rulings: dict[str, Raw] = field(default_factory=dict)
    because: str | None = None
    rerolled: list[Entry] = field(default_factory=list)
    # Each input that a viewer gave, as [key, answer, viewer]. One with no key says who began the step.
    givers: list[Entry] = field(default_factory=list)

    def giver(self, key: str = "", raw: Raw = None) -> str | None:
        return next((each[2] for each in self.givers if each[:2] == [key, raw]), None)


def take_pick(waiting: list[str], choice: Choice) -> Option | Absent | None:
    """Uses up the first waiting pick that this list can take. It is None for a `none` that closes the list."""
    for place, label in enumerate(waiting):
        key = fold(label)
        option = choice.offered(key)
        if option or (key == "none" and not choice.fewest):
            del waiting[place]
            return option
    return ABSENT


def random_face(die: Die, generator: random.Random) -> int:
    # `random()` is the one method whose sequence Python promises never to change.
    return die.faces[int(generator.random() * len(die.faces))]


def random_faces(die: Die, amount: int, generator: random.Random) -> tuple[int, ...]:
    """The same as that many of `random_face`."""
    faces, sides, draw = die.faces, float(len(die.faces)), generator.random
    if isinstance(faces, range) and faces.step == 1:
        first = faces.start
        return tuple([first + floor(draw() * sides) for _ in range(amount)])
    return tuple([faces[floor(draw() * sides)] for _ in range(amount)])


class Script(Supplier):
    """Uses up `answers` as it goes, and adds each new answer to their transcript."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self.results: list[ResultReached] = []
        self.throws: list[ThrowMade] = []
        self._replayed = 0
        self._generator: random.Random | None = None

    @property
    def is_replaying(self) -> bool:
        return not all(map(_is_blank, self.answers.transcript[self._replayed :]))

    def throw(self, die: Die, amount: int, span: Span) -> Throw:
        entry = self._replay("throw", die.name) or self._record_throw(die, self._faces(die, amount, span))
        self.throws.append(ThrowMade(self._replayed - 1, die, span))
        faces = entry[2]
        if len(faces) != amount or any(face not in die.faces for face in faces):
            raise _stale()
        return Throw(die, amount, tuple(faces))

    def supplied(self, key: str) -> Raw | Absent:
        entry = self._replay("supplied", key)
        if entry is None:
            waiting = self.answers.inputs.get(key)
            entry = self._record("supplied", key, *([waiting.pop(0)] if waiting and waiting[0] != USUAL else []))
        return entry[2] if len(entry) > 2 else ABSENT

    def giver(self, key: str, raw: Raw) -> str | None:
        return self.answers.giver(key, raw)

    def upcoming(self, key: str) -> Raw | Absent:
        for entry in self.answers.transcript[self._replayed :]:
            if entry[:2] == ["supplied", key] and len(entry) > 2:
                return entry[2]  # type: ignore[no-any-return]
        return waiting[0] if (waiting := self.answers.inputs.get(key)) and waiting[0] != USUAL else ABSENT

    def decided(self, key: str, decide: Callable[[], bool]) -> bool:
        return bool((self._replay("ask", key) or self._record("ask", key, decide()))[-1])

    def ask(self, question: Question) -> Raw | Absent:
        entry = self._replay("ask", question.key)
        if entry is None:
            given = waiting.pop(0) if (waiting := self.answers.inputs.get(question.key)) else ABSENT
            if given not in (ABSENT, USUAL):
                entry = self._record("ask", question.key, given)
            elif (self.answers.auto or given == USUAL) and question.usual is not ABSENT:
                entry = self._record("ask", question.key)
            else:
                raise Paused(question)
        if len(entry) == 2 and question.usual is ABSENT:
            raise _stale()
        return entry[2] if len(entry) > 2 else ABSENT

    def pick(self, choice: Choice) -> Option | None:
        if entry := self._replay("pick", ""):
            option = choice.offered(entry[2]) if len(entry) > 2 else None
            if option is None and (len(entry) > 2 or choice.fewest):
                raise _stale()
            return option
        taken = take_pick(self.answers.picks, choice)
        if taken is ABSENT:
            if not (self.answers.auto or choice.forced):
                raise Paused(choice)
            taken = choice.automatic()
        self._record("pick", "", *([taken.key] if taken else []))
        return taken

    def ruling(self, depth: int, serial: int) -> Raw:
        self.results.append(ResultReached(self._replayed, depth, serial))
        return self.answers.rulings.get(str(len(self.results) - 1))

    def finish(self) -> None:
        """Checks that the move used all that it had to."""
        if self.is_replaying:
            raise _stale()
        if left := self.answers.dice:
            used = len(dice_in(self.answers.transcript))
            message = f"The move threw {used} {'die' if used == 1 else 'dice'}, but {used + len(left)} were given."
            raise fault("spare-dice", message, help=f"Left over: {', '.join(map(str, left))}.")

    def _faces(self, die: Die, amount: int, span: Span) -> list[int]:
        answers = self.answers
        if not answers.dice and (kept := answers.kept.get(ThrowMade(0, die, span).key) or answers.kept.get(die.name)):
            reused, kept[:amount] = [face for face in kept[:amount] if face in die.faces], []
            if answers.dice is None:
                return reused + [self._random_face(die) for _ in range(amount - len(reused))]
            answers.dice += reused
        given = [face_meant(die, face) for face in (answers.dice or [])[:amount]]
        for face in given:
            if face not in die.faces:
                name, shows = die.name, f"{die.faces[0]} to {die.faces[-1]}"
                if not isinstance(die.faces, range):
                    name, shows = f"{die.name} die", listed(map(str, sorted(set(die.faces))))
                    if die.is_numbered:
                        name, shows = die.name, f"its dice as one number, from {die.faces[0]} to {die.faces[-1]}"
                raise fault("bad-answer", f"A {name} has no face {face}.", span, f"It shows {shows}.")
        missing = amount - len(given)
        if answers.dice is not None:
            answers.waits_for_dice = bool(missing) and answers.seed is None
            if answers.waits_for_dice:
                raise Paused(DiceWanted(span, die, missing))
            del answers.dice[:amount]
        return given + [self._random_face(die) for _ in range(missing)]

    def _random_face(self, die: Die) -> int:
        if self._generator is None:
            self._generator = random.Random(self.answers.seed)
            for _ in range(self.answers.draws):
                self._generator.random()
        self.answers.draws += 1
        return random_face(die, self._generator)

    def _replay(self, sort: str, key: str) -> Entry | None:
        """The next recorded answer, or None past the last. A name that was given no value may come or go, so that a
        paused move survives rules that gain or lose a setting.
        """
        transcript = self.answers.transcript
        for position in range(self._replayed, len(transcript)):
            entry = transcript[position]
            if entry[:2] == [sort, key]:
                self._replayed = position + 1
                return entry
            if _is_blank(entry):
                continue
            if sort == "supplied":
                return [sort, key]
            raise _stale()
        return None

    def _record(self, *entry: object) -> Entry:
        self.answers.transcript.append(list(entry))
        self._replayed = len(self.answers.transcript)
        return self.answers.transcript[-1]

    def _record_throw(self, die: Die, faces: list[int]) -> Entry:
        entry = ["throw", die.name, faces]
        if rerolled := next((each for each in self.answers.rerolled if each[:3] == entry), None):
            self.answers.rerolled.remove(rerolled)
        return self._record(*(rerolled or entry))


def _is_blank(entry: Entry) -> bool:
    return entry[0] == "supplied" and len(entry) == 2


def dice_in(transcript: list[Entry]) -> list[int]:
    return [face for entry in transcript if entry[0] == "throw" for face in entry[2]]


def _stale() -> MovebookError:
    message = "The answers so far no longer fit this move: its rules or sheets have changed since it began."
    return fault("stale", message, help="Play it again, giving the same dice.")
