"""Winds a move back to a roll, so that it can be played on with another result or with other dice."""

from collections.abc import Sequence
from copy import deepcopy
from random import Random

from movebook.grammar.diagnostic import Advice, fault
from movebook.grammar.names import listed
from movebook.interpreter.model.events import Event, Rerolled, Thrown
from movebook.interpreter.model.values import face_meant
from movebook.interpreter.run.script import Answers, ResultReached, Script, ThrowMade, random_face
from movebook.interpreter.run.transaction import Played


def _script_of(played: Played) -> Script:
    script = played.machine.supplier
    assert isinstance(script, Script)
    return script


def roll_to_overrule(played: Played) -> tuple[int, ResultReached] | None:
    """With its place among the results. A move that waits is overruled at its latest roll; a finished one at its own,
    and not that of a move which it played or a table that it rolled on.
    """
    latest_first = list(enumerate(_script_of(played).results))[::-1]
    return min(latest_first, key=lambda each: 0 if played.need else each[1].depth, default=None)


def overruled(played: Played, result: str | int, because: str | None) -> Answers:
    if (found := roll_to_overrule(played)) is None:
        raise fault("bad-answer", "This move has made no roll to overrule.", help="`set` changes a sheet.")
    number, reached = found
    answers = deepcopy(_script_of(played).answers)
    wind_back(answers, reached.length)
    _drop_rulings(answers, number)
    answers.rulings[str(number)] = result
    answers.because = because
    return answers


def rerolled(
    played: Played,
    which: Sequence[int] | None,
    showing: Sequence[int] | None,
    faces: Sequence[int] | None,
    seed: int | None,
    because: str | None,
) -> Answers:
    """`which` counts from 1 among the dice that everyone has seen thrown. `showing` names them by face instead."""
    script, generator = _script_of(played), Random(seed)
    answers = deepcopy(script.answers)
    events = (event for event in played.machine.events if isinstance(event.fact, Thrown))
    seen = [throw for throw, event in zip(script.throws, events, strict=True) if event.audience is None]
    dice = [(throw, place) for throw in seen for place in range(len(answers.transcript[throw.position][2]))]
    if showing is not None:
        lying = [(answers.transcript[throw.position][2][place], throw.position) for throw, place in dice]
        zeros = (face_meant(throw.die, 0) for throw, _ in dice)
        zero = next((face for face, (shows, _) in zip(zeros, lying, strict=True) if face == shows), 0)
        which = [*(which or ()), *_places_showing([face or zero for face in showing], lying)]
    which = range(1, len(dice) + 1) if which is None else which
    _check_choice(which, faces, len(dice))
    notes: dict[ThrowMade, tuple[list[int], list[int]]] = {}
    for turn, number in enumerate(which):
        throw, place = dice[number - 1]
        face = random_face(throw.die, generator) if faces is None else face_meant(throw.die, faces[turn])
        if type(face) is not int or face not in throw.die.faces:
            raise fault("bad-answer", f"Die {number} is a {throw.die.name}, which has no face {face}.")
        lie = answers.transcript[throw.position][2]
        old, new = notes.setdefault(throw, ([], []))
        old.append(lie[place])
        new.append(face)
        lie[place] = face
    for throw, (old, new) in notes.items():
        entry = answers.transcript[throw.position]
        entry[3:] = [[*(entry[3] if entry[3:] else ()), [old, new, because]]]
    # What was decided in the light of the old dice is decided again. Each later throw keeps its faces if it is reached.
    first = min(throw.position for throw in notes)
    wind_back(answers, first + 1, {throw.position: throw.key for throw in script.throws})
    _drop_rulings(answers, sum(each.length <= first for each in script.results))
    answers.because = because or (answers.because if answers.rulings else None)
    return answers


def _places_showing(wanted: Sequence[int], lying: list[tuple[int, int]]) -> list[int]:
    """`lying` pairs each die's face with its throw. Within a throw, one die that shows a face will do for another."""
    places: list[int] = []
    for face in wanted:
        fitting = [place for place, (shows, _) in enumerate(lying, 1) if shows == face]
        if wanted.count(face) > len(fitting):
            help = f"The dice are {' '.join(str(shows) for shows, _ in lying)}." if lying else ""
            raise fault("bad-answer", f"{'Too few dice show' if fitting else 'No die shows'} {face}.", help=help)
        if len({lying[place - 1][1] for place in fitting}) > 1 and wanted.count(face) < len(fitting):
            numbers = listed(map(str, fitting))
            help = Advice(f"Name the die by its place: {numbers}.", "die", fitting[0], numbers)
            raise fault("ambiguous-name", f"Dice of different throws show {face}.", help=help)
        places.append(next(place for place in fitting if place not in places))
    return places


def _check_choice(which: Sequence[int], faces: Sequence[int] | None, thrown: int) -> None:
    if not thrown:
        raise fault("bad-answer", "This move has thrown no dice to reroll.")
    if not which or len(set(which)) < len(which) or any(type(n) is not int or not 1 <= n <= thrown for n in which):
        message = f"This move has thrown {thrown} {'die' if thrown == 1 else 'dice'}."
        raise fault("bad-answer", message, help=f"Name each die to reroll once, by its place from 1 to {thrown}.")
    if faces is not None and len(faces) != len(which):
        raise fault("bad-answer", f"Give one face for each die that is rerolled: {len(which)}, not {len(faces)}.")


def wind_back(answers: Answers, length: int, keys: dict[int, str] | None = None) -> None:
    """Cuts the transcript to this length. What was given ahead and thrown after that is offered to the move again.

    A throw's faces go to the next throw of the same die, or to the throw that `keys` gives for its position.
    """
    for key in [] if keys else [key for key in answers.kept if " at " in key]:
        answers.kept.setdefault(key.partition(" at ")[0], []).extend(answers.kept.pop(key))
    for position in reversed(range(length, len(answers.transcript))):
        entry = answers.transcript.pop()
        if entry[0] == "supplied" and entry[2:]:
            answers.inputs.setdefault(entry[1], []).insert(0, entry[2])
        elif entry[0] == "throw":
            answers.kept.setdefault(keys[position] if keys else entry[1], [])[:0] = entry[2]
            answers.rerolled[:0] = [entry] if entry[3:] else []
    answers.dice = None if answers.dice is None else []


def _drop_rulings(answers: Answers, first: int) -> None:
    answers.rulings = {key: ruling for key, ruling in answers.rulings.items() if int(key) < first}


def tell_rerolls(played: Played) -> None:
    """Adds an event for each reroll, ahead of its throw. The evaluator knows only the faces that count."""
    script, events = _script_of(played), played.machine.events
    entries = [script.answers.transcript[throw.position] for throw in script.throws]
    if not any(entry[3:] for entry in entries):
        return
    told: list[Event] = []
    for event in events:
        if isinstance(event.fact, Thrown):
            entry = entries.pop(0)
            told += [event._replace(fact=Rerolled(*note), rule=None) for note in (entry[3] if entry[3:] else ())]
        told.append(event)
    events[:] = told
