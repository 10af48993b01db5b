"""The dice of a step or of a waiting move, as the GM has them to overrule or to throw again."""

import re
from collections.abc import Sequence
from itertools import groupby

from movebook.grammar import declarations as d
from movebook.grammar.names import fold
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.screens import controls, telling
from movebook.interpreter.model import events as e
from movebook.interpreter.model.values import FATE_DIE, Die, numbered_die


def rulings_for(events: Sequence[e.Event]) -> Json:
    facts = {type(event.fact) for event in events}
    return {"canOverrule": e.Rolled in facts, "canReroll": e.Thrown in facts}


def ruling_json(game: Game, events: Sequence[e.Event], paused: bool) -> Json:
    """A waiting move is overruled at its latest roll, and a finished one at its own."""
    results = [(event.depth, event.fact) for event in reversed(events) if isinstance(event.fact, e.Rolled)]
    _, last = (results[0] if paused else min(results, key=lambda each: each[0])) if results else (0, None)
    serial, rolls = last and last.serial, telling.told(game, events, paused).rolls
    begun = next(
        (each.fact for each in events if isinstance(each.fact, e.RollBegun) and each.fact.serial == serial), None
    )
    ladder = game.ladder(begun.name) if begun and begun.name else ()
    is_named = any(begun and (begun.bands is None or fold(band) in begun.bands) for band in ladder)
    now = fold(last.outcome or "") if last else ""
    return {
        "roll": rolls.get(last.serial) if last else None,
        "total": last and last.total,
        "results": [
            {"value": band, "label": game.label(band), "tone": game.tone(begun, band), "isNow": band == now}
            for band in (ladder if is_named else ())
        ],
        "handfuls": _handfuls(game, events, rolls, serial),
    }


def _handfuls(game: Game, events: Sequence[e.Event], rolls: dict[int, Json], main: int | None) -> list[Json]:
    """The throws of each roll, and those for amounts in between. Their dice are in the order that `reroll` counts."""
    throws = [event for event in events if isinstance(event.fact, e.Thrown) and event.audience is None]
    titles, found = telling.inner_moves(events), []
    for serial, group in groupby(throws, lambda event: getattr(event.fact, "serial", 0) or 0):
        pairs = [(event.fact, event.span) for event in group if isinstance(event.fact, e.Thrown)]
        names = " and ".join(fact.dice for fact, _ in pairs)
        label = rolls[serial]["label"] if serial in rolls else ""
        its = [
            {
                "dice": telling.dice_of(fact, game.dice_parts.get(span)),
                "control": controls.dice_control(_die_of(game, fact), len(fact.faces)),
            }
            for fact, span in pairs
        ]
        title = " · ".join(filter(None, (titles.get(serial), label or names)))
        found.append({"title": title, "isMain": serial == main, "throws": its})
    return found


def _die_of(game: Game, thrown: e.Thrown) -> Die:
    """If the rules no longer have it, all that is known of it is how it fell."""
    named = re.match(r"\d+(?:(d\d+|dF)| (.+) (?:die|dice))", thrown.dice)
    name = (named[1] or named[2]) if named else "die"
    if declared := game.book.find(d.Die, fold(name)):
        return Die(declared.name.text, declared.faces)
    if name[1:].isdecimal():
        return numbered_die(int(name[1:]))
    return FATE_DIE if name == FATE_DIE.name else Die(name, tuple(thrown.faces))
