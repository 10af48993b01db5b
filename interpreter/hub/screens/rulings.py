"""The dice of a step or of a waiting move, as the GM has them to overrule or to throw again."""

import re
from collections.abc import Sequence
from itertools import groupby

from movebook.grammar import declarations as d
from movebook.grammar.basics import find_all
from movebook.grammar.diagnostic import Span
from movebook.grammar.names import fold, title_key
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.screens import controls, telling
from movebook.interpreter.hub.screens.whose_rolls import inner_moves
from movebook.interpreter.model import code as c
from movebook.interpreter.model import events as e
from movebook.interpreter.model.values import FATE_DIE, Die, numbered_die
from movebook.interpreter.odds.tables import row_namer
from movebook.interpreter.run.answers import clamped
from movebook.interpreter.run.rewind import roll_to_overrule
from movebook.interpreter.run.transaction import Played
from movebook.interpreter.views.screen_text import dice_in_words

# A longer table is overruled by its total.
_MOST_ROWS = 100


def rulings_for(events: Sequence[e.Event]) -> Json:
    facts = {type(event.fact) for event in events}
    return {"canOverrule": facts >= {e.RollBegun, e.Rolled}, "canReroll": e.Thrown in facts}


def ruling_json(game: Game, played: Played) -> Json:
    events, found = e.seen_by(played.machine.events), roll_to_overrule(played)
    serial = found[1].serial if found else -1
    rolls, _, kept, _ = telling.told(game, events, paused=bool(played.need))
    its = [each for each in events if isinstance(each.fact, e.RollBegun | e.Rolled) and each.fact.serial == serial]
    first, last = (its[0].fact, its[-1].fact) if its else (None, None)
    total, results = None, []
    if isinstance(first, e.RollBegun) and isinstance(last, e.Rolled):
        total = last.total
        results = _bands(game, first, last) if first.name else _rows(game, first.table, its[0].span, total or 0)
    main = [each for each in kept if kept[each] == kept.get(serial)] or [serial]
    handfuls = _handfuls(game, events, rolls, main)
    return {"roll": rolls.get(kept.get(serial, serial)), "total": total, "results": results, "handfuls": handfuls}


def _bands(game: Game, begun: e.RollBegun, rolled: e.Rolled) -> list[Json]:
    ladder, now = game.ladder(begun.name), fold(rolled.outcome or "")
    return [
        {"value": band, "label": game.label(band), "tone": game.tone(begun, band), "isNow": band == now}
        for band in (() if game.goes_by_total(begun) else ladder)
    ]


def _rows(game: Game, title: str, span: Span, total: int) -> list[Json]:
    """Of a random table, each by the total in it that is nearest to the one rolled."""
    if title_key(title) not in game.units:
        return []
    table = game.units[title_key(title)]
    roll = next((each for each in find_all(table.body, (c.Roll,)) if each.span == span), None)
    ranges = (reader.selectors[0] for reader in (roll.readers if roll else ()) if reader.selectors)
    totals = [clamped(total, each.low, each.high) for each in ranges if each.band is None]
    row_of = row_namer(game.program, table)
    rows = {text: each for each in totals if (text := row_of(each))}
    return [
        {"value": each, "label": game.outcome(text), "tone": "plain", "isNow": text == row_of(total)}
        for text, each in (rows.items() if len(rows) <= _MOST_ROWS else ())
    ]


def _handfuls(game: Game, events: Sequence[e.Event], rolls: dict[int, Json], main: list[int]) -> list[Json]:
    """The throws of each roll, and those for amounts in between. Their dice are in the order that `reroll` counts."""
    throws = [(each.fact, each.span) for each in events if isinstance(each.fact, e.Thrown) and each.audience is None]
    titles, found = inner_moves(events), []
    for serial, group in groupby(throws, lambda each: each[0].serial or 0):
        pairs = list(group)
        names = " and ".join(fact.dice for fact, _ in pairs)
        label = rolls[serial]["label"] if serial in rolls else ""
        its = [
            {
                "dice": telling.dice_of(fact, game.dice_parts.get(span)),
                "isAgain": fact.again,
                "control": controls.dice_control(_die_of(game, fact), len(fact.faces)),
            }
            for fact, span in pairs
        ]
        title = " · ".join(filter(None, (titles.get(serial), label or dice_in_words(names))))
        found.append({"title": title, "isMain": serial in main, "throws": its})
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
