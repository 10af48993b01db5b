"""A step's events as rolls and lines, for the log and for a move that waits."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from movebook.grammar.diagnostic import Span
from movebook.grammar.names import fold, listed, title_key
from movebook.interpreter.hub.asking import plain_prompt
from movebook.interpreter.hub.dice_parts import Part
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.screens.controls import only_text
from movebook.interpreter.hub.screens.whose_rolls import Contest, contests_in, opens_with_anothers_roll
from movebook.interpreter.model import events as e
from movebook.interpreter.run.outcomes import OVERRULED
from movebook.interpreter.views.rolls import RollLine, dropped_from, roll_lines
from movebook.interpreter.views.screen_text import dice_in_words
from movebook.interpreter.views.transcript import Beat, Form, beats, under
from movebook.interpreter.views.wording import capitalised, signed


class Told(NamedTuple):
    """`lines` has all that happened, in order. A line that tells one of the `rolls` holds it.

    `rolls` goes by serial. Dice that are no roll's have a number below 0, and so has the result that a move keeps from
    several rolls. `kept` leads from each of those rolls to it.
    """

    rolls: dict[int, Json]
    lines: list[Json]
    kept: dict[int, int]
    # The rolls that head the story, unless that is left to their order.
    heads: list[Json] | None

    def story(self, lines: list[Json]) -> Json:
        """The first roll heads the story. The rest stay in their places, unless they all follow it at once."""
        rolled = [place for place, each in enumerate(lines) if each["roll"]]
        heading = rolled if rolled and rolled[-1] - rolled[0] < len(rolled) else rolled[:1]
        if self.heads is not None:
            heading = [place for place in rolled if any(lines[place]["roll"] is each for each in self.heads)]
        inline = [lines[place]["roll"] for place in rolled if place not in heading]
        return {
            "rolls": [roll | {"isInline": any(roll is each for each in inline)} for roll in self.rolls.values()],
            "lines": [each for place, each in enumerate(lines) if place not in heading],
        }


def line(text: str, style: str = "plain", depth: int = 0, hidden: str = "") -> Json:
    return {"text": text, "style": style, "depth": depth, "hidden": hidden, "answer": "", "who": "", "roll": None}


def summary(game: Game, events: Sequence[e.Event], whole: e.Viewers = None) -> Json:
    """A finished step's `rolls` and `lines`, with its `changes` apart."""
    found = told(game, events, whole=whole, form="summary")
    lines = [each for each in found.lines if each["style"] != "change"]
    changes = [each for each in found.lines if each["style"] == "change"]
    # A move inside this one, which only made changes, would leave a heading over nothing.
    pairs = zip_longest(lines, lines[1:], fillvalue=line(""))
    lines = [each for each, below in pairs if not _is_a_move(each) or below["depth"] > each["depth"]]
    return found.story(lines) | {"changes": changes}


def _is_a_move(told: Json) -> bool:
    """The end of a period is a title too, but is a sentence."""
    return bool(told["style"] == "title" and not told["text"].endswith("."))


def told(
    game: Game, events: Sequence[e.Event], paused: bool = False, whole: e.Viewers = None, form: Form = "screen"
) -> Told:
    """The step's own title is left out, and so is a mark that the `whole` of it has."""
    by_event = roll_lines(game.program, events)
    begun = {event.fact.serial: event.fact for event in events if isinstance(event.fact, e.RollBegun)}
    actor = next((event.fact.actor for event in events if isinstance(event.fact, e.MoveBegun)), None)
    parts = {id(event.fact): game.dice_parts.get(event.span) for event in events if isinstance(event.fact, e.Thrown)}
    rerolls = _rerolls(events)
    noted = {id(each) for its in rerolls.values() for each in its}
    sources = {each.source for fact in begun.values() for each in fact.modifiers}
    rolls: dict[int, Json] = {}
    lines: list[Json] = []
    rule = None
    contests, kept = contests_in(events), dict[int, int]()
    heads: list[Json] | None = [] if opens_with_anothers_roll(events) else None
    for place, beat in enumerate(beats(game.program, events, paused, form)):
        event, fact = beat.event, beat.event.fact
        if (not place and beat.sort == "title") or id(fact) in noted or _goes_without_saying(game, event, form):
            continue
        # A bonus that is crossed off needs no cause, since the roll names its rule.
        goes_on, rule = event.rule == rule or (isinstance(fact, e.Removed) and event.rule in sources), event.rule
        text = _under(rule, beat) if rule and not goes_on else _as_a_line(beat)
        mark = "" if event.only == whole else only_text(game, event.only)
        lines.append(shown := line(game.without_flags(text), beat.sort, max(beat.level - 1, 0), mark))
        if isinstance(fact, e.Answered):
            shown |= _answer(game, fact, event.span)
        elif isinstance(fact, e.Picked) and fact.text and not (rule or fact.times > 1 or fact.who == "you"):
            shown |= {"text": fact.text, "who": capitalised(game.book.spoken(fact.who))}
        elif isinstance(fact, e.MoveBegun) and fact.actor == actor:
            shown["text"] = fact.title
        elif isinstance(fact, e.Thrown) and not fact.again:
            found = _loose(fact, rule) | {"note": _note([fact], rerolls)}
            if lines[1:] and (earlier := rolls.get(-place)) and _can_share(lines[-2], shown, rule):
                rolls[-place - 1] = _together(rolls.pop(-place), found)
                lines[-2:] = [lines[-2] | {"roll": rolls[-place - 1], "text": f"{earlier['label']}; {text}"}]
            else:
                shown["roll"] = rolls[-place - 1] = found
        elif (contest := contests.get(id(event))) and contest.is_named and rolls.keys() >= set(contest.rivals):
            shown["roll"] = rolls[-place - 1] = _what_counts(rolls, contest, begun, actor)
            kept |= dict.fromkeys(contest.rivals, -place - 1)
            heads = heads if event.depth else [shown["roll"]]
        elif isinstance(fact, e.Rolled) and (words := by_event.get(id(event))):
            found = _roll(game, words, fact, begun.get(fact.serial), actor, parts)
            found["note"] = _note(words.throws, rerolls)
            if not (fact.revised and fact.serial in rolls):
                shown["roll"] = rolls[fact.serial] = found
                continue
            first = rolls[kept.get(fact.serial, fact.serial)]
            if rule == OVERRULED:
                found["note"], rule = f"Overruled from {first['outcome'] or first['total'] or 'another result'}", None
                lines.pop()
            first |= _revised(first, found, fact.dice) | ({"dice": []} if fact.serial in kept else {})
    losers = {serial for each in contests.values() for serial in each.rivals if serial != each.winner}
    for serial in (losers | kept.keys()) & rolls.keys():
        rolls[serial]["isPassedOver"] = True
    return Told(rolls, lines, kept, heads)


def _revised(first: Json, later: Json, counting: list[int]) -> Json:
    """What changes in a roll when a rule or the table gives it another result."""
    again = [] if len(later["dice"]) >= len(counting) else first["dice"]
    dice = _counted([*again, *later["dice"]], counting) if again else later["dice"]
    return {key: later[key] for key in ("total", "outcome", "tone")} | {"dice": dice, "note": _notes(first, later)}


def _notes(first: Json, second: Json) -> str:
    return ". ".join(filter(None, (first["note"], second["note"])))


def _what_counts(rolls: dict[int, Json], contest: Contest, begun: dict[int, e.RollBegun], actor: str | None) -> Json:
    """Where others have rolled too, the actor's own roll gets its name like theirs."""
    own = [serial for serial in contest.rivals if begun[serial].who == actor]
    for serial in own if len(own) < len(contest.rivals) else ():
        rolls[serial]["label"] = f"{capitalised(actor or '')}: {rolls[serial]['label']}"
    label = f"What counts, of {len(contest.rivals)} rolls"
    return rolls[contest.winner] | {"label": label, "dice": [], "modifiers": [], "note": ""}


def _rerolls(events: Sequence[e.Event]) -> dict[int, list[e.Rerolled]]:
    """By the `id` of each throw that is drawn as dice, the times that the table picked them up."""
    found: dict[int, list[e.Rerolled]] = {}
    pending: list[e.Rerolled] = []
    for fact in (event.fact for event in events):
        if isinstance(fact, e.Rerolled):
            pending.append(fact)
        elif isinstance(fact, e.Thrown) and pending:
            found |= {} if fact.again else {id(fact): pending}
            pending = []
    return found


def _note(throws: Sequence[e.Thrown], rerolls: Mapping[int, list[e.Rerolled]]) -> str:
    """What rerolled dice showed before. Those of several throws that were picked up together are told together."""
    turns: dict[tuple[int, str | None], list[int]] = {}
    for throw in throws:
        for turn, each in enumerate(rerolls.get(id(throw), ())):
            turns.setdefault((turn, each.because), []).extend(each.old)
    told = (
        f"from {listed((str(face).replace('-', '−') for face in old), 'and')}{f', because {why}' if why else ''}"
        for (_, why), old in turns.items()
    )
    return f"Rerolled {'; then '.join(told)}" if turns else ""


def _can_share(earlier: Json, later: Json, rule: str | None) -> bool:
    """Whether two throws for an amount, one straight after the other, can be drawn as one handful."""
    return not rule and bool(earlier["roll"]["dice"]) and all(earlier[key] == later[key] for key in ("depth", "hidden"))


def _together(first: Json, second: Json) -> Json:
    return first | {
        "label": f"{first['label']} and {second['label']}",
        "dice": first["dice"] + second["dice"],
        "note": _notes(first, second),
    }


def _goes_without_saying(game: Game, event: e.Event, form: Form) -> bool:
    """A number that nobody changed was in sight when the move was played. It is news only as a question's answer."""
    fact, ask = event.fact, game.asks.get(event.span)
    if not (isinstance(fact, e.Answered) and fact.how == "usual" and type(fact.value) is int):
        return False
    return not fact.value or (form == "summary" and not (ask and ask.prompt))


def _answer(game: Game, fact: e.Answered, span: Span) -> Json:
    """It follows its question as that was put."""
    ask = game.asks.get(span)
    asked = plain_prompt(ask) if ask else ""
    question = without_advice(asked) if "?" in asked else f"{game.label(fact.name)}:"
    abouts = {word.text: word.about for word in ask.shape.type.words if word.text.isdecimal()} if ask else {}
    answer = game.book.spoken(fact.value).replace("-", "−" if type(fact.value) is int else "-")
    meaning = abouts.get(str(fact.value))
    is_typed = bool(ask and ask.shape.type.single.form in ("text", "sheet"))
    return {"text": question, "answer": meaning or (answer if is_typed else capitalised(answer))}


def without_advice(prompt: str) -> str:
    """Whatever follows the question mark is only for whoever answers."""
    return "".join(prompt.partition("?")[:2])


def _under(rule: str, beat: Beat) -> str:
    subject, colon, _ = beat.text.partition(": ")
    if not (colon and beat.sort == "change"):
        return under(rule, beat.text)
    return _as_a_line(beat) if fold(subject) == fold(rule) else f"{rule} · {_as_a_line(beat)}"


def _as_a_line(beat: Beat) -> str:
    """A change may open with a name that someone typed, which stays as it is."""
    fact = beat.event.fact
    names = fact.path[::2] if isinstance(fact, e.Changed) else ()
    return beat.text if any(beat.text.startswith(name) for name in names) else capitalised(beat.text)


def dice_of(throw: e.Thrown, part: Part | None = None) -> list[Json]:
    sides = throw.dice.partition("d")[2].partition("!")[0].partition("k")[0].partition("d")[0]
    die = {"sides": int(sides) if sides.isdecimal() else 0, **(part or Part())._asdict()}
    out, found = Counter(dropped_from(throw)), []
    for face in throw.faces:
        found.append(die | {"face": face, "dropped": out[face] > 0})
        out[face] -= 1
    return found


def _loose(throw: e.Thrown, rule: str | None) -> Json:
    """Dice that are thrown for an amount, and are no roll's."""
    label = dice_in_words(f"{rule}: {throw.dice}" if rule else throw.dice)
    rest: Json = {"modifiers": [], "total": "", "outcome": "", "tone": "plain"}
    return {"label": label, "dice": dice_of(throw), "isInline": False, "isPassedOver": False, **rest}


def _roll(
    game: Game,
    parts: RollLine,
    fact: e.Rolled,
    begun: e.RollBegun | None,
    actor: str | None,
    dice_parts: Mapping[int, Part | None],
) -> Json:
    dice = [die for throw in parts.throws for die in dice_of(throw, dice_parts[id(throw)])]
    if any("!" in throw.dice for throw in parts.throws):
        is_added = (throw.again for throw in parts.throws for _ in throw.faces)
        dice = [die | {"name": "added on"} if added else die for die, added in zip(dice, is_added, strict=True)]
    if begun and begun.keeps_one and fact.total in fact.dice:
        dice = [die | {"dropped": die["face"] != fact.total} for die in dice]
    elif not any("!" in throw.dice or throw.again for throw in parts.throws):
        dice = _counted(dice, fact.dice)
    is_plain = bool(begun and not (begun.name or begun.table))
    band = fact.outcome if is_plain else parts.outcome
    band = None if band == str(fact.total) else band
    named = [game.outcome(band)] if band and not _only_repeats(band, parts.total) else []
    outcome = ", ".join([*named, *map(game.book.shown, fact.flags)])
    first = parts.modifiers[0] if parts.modifiers else None
    # The line for reading aloud leaves out a stat of 0, but here it says what was rolled.
    is_zero = first and first.source and not first.value and first.form != "hidden"
    unsaid = f", {first.source} +0" if first and is_plain and is_zero else ""
    whose = f"{capitalised(parts.who)}: " if parts.who not in (None, actor, "you") and parts.who else ""
    return {
        "label": whose + capitalised(dice_in_words(parts.heading)) + unsaid,
        "dice": dice,
        "modifiers": modifiers(parts.modifiers),
        "total": "" if parts.total is None else str(parts.total).replace("-", "−"),
        "outcome": capitalised(outcome),
        "tone": game.tone(begun, band) if band else "plain",
        "isInline": False,
        "isPassedOver": False,
    }


def _only_repeats(band: str, total: int | None) -> bool:
    """Whether a result is just a range that the total is plainly in."""
    found = re.fullmatch(r"(-?\d+)(?:(\+)|-(-?\d+)?)", band)
    if not found or total is None:
        return False
    first = int(found[1])
    return total >= first if found[2] else first <= total <= int(found[3]) if found[3] else total <= first


def _counted(dice: list[Json], counting: list[int]) -> list[Json]:
    """Marks those that are not among the faces that count, if the rest are."""
    left, found = Counter(counting), []
    for die in reversed(dice):
        found.append(die | {"dropped": die["dropped"] or left[die["face"]] < 1})
        left[die["face"]] -= not die["dropped"]
    return dice if not counting or any(count > 0 for count in left.values()) else found[::-1]


def modifiers(found: Sequence[e.Modifier], knows_all: bool = True) -> list[Json]:
    """Unless the viewer `knows_all`, a hidden number is only a stand-in."""

    def text(place: int, each: e.Modifier) -> str:
        if each.form == "hidden" or (each.source == e.SOMETHING_HIDDEN and not knows_all):
            return "?"
        if each.form == "dice":
            return f"{signed(each.value)}d" if place else f"{each.value}d"
        return str(each.value) if each.form == "plain" and each.source != "bonus" else signed(each.value)

    shown = [(place, each) for place, each in enumerate(found) if each.value or (not place and each.source)]
    return [{"label": capitalised(each.source) or "Base", "text": text(place, each)} for place, each in shown]


def card_of(game: Game, events: Sequence[e.Event]) -> str | None:
    begun = next((event for event in events if isinstance(event.fact, e.MoveBegun) and not event.depth), None)
    if begun is None or not isinstance(begun.fact, e.MoveBegun):
        return None
    titled = [unit for unit in game.units.values() if title_key(unit.name) == title_key(begun.fact.title)]
    unit = next((each for each in titled if each.span == begun.span), titled[0] if titled else None)
    return game.moves[unit.key]["card"] if unit else None
