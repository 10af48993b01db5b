"""The odds of an open move, in words."""

import re
from collections.abc import Iterable
from fractions import Fraction
from math import inf

from movebook.grammar.names import fold, listed
from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.odds import Chances
from movebook.interpreter.hub.screens.preview import Form
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model.reach import inputs, reach
from movebook.interpreter.odds.calculate import NO_OUTCOME
from movebook.interpreter.views.odds import percent

AS_SEEN = "These odds go by what you can see."
_MOST_TOTALS = 24
# Less than this would round to 0.0%.
_LEAST_SHOWN = Fraction(1, 2000)


def with_odds(game: Game, form: Form, viewer: Viewer, found: Chances | None) -> Json:
    """The form's preview. Its odds are None while they are still to come."""
    if found is None:
        return form.shown | {"oddsPending": True}
    if found.odds is None:
        return form.shown | {"oddsNotes": [found.why_not]}
    row, unit = found.odds.rows[0], game.units[form.shown["move"]]
    named: list[tuple[str, Fraction, str]] = [
        ("No result", chance, "plain")
        if name == NO_OUTCOME
        else (game.outcome(name) + _less(game, name, row.outcomes), chance, game.tone(form.roll, name))
        for name, chance in row.outcomes.items()
    ]
    if found.totals:
        totals = found.totals.items() if len(found.totals) <= _MOST_TOTALS else ()
        named = [("No roll" if total == NO_OUTCOME else str(total), chance, "plain") for total, chance in totals]
    named += [("Refused", row.refused, "plain")]
    named += [("Goes on and on", row.unresolved, "plain")] if row.unresolved >= _LEAST_SHOWN else []
    outcomes = [
        {"label": label, "chance": float(odds), "percent": percent(odds), "exact": row.written(odds), "tone": tone}
        for label, odds, tone in named
        if odds
    ]
    if [each["label"] for each in outcomes] == ["No result"]:
        return form.shown
    notes = [*form.shown["oddsNotes"]]
    notes += [f"The average is {float(mean):.1f}." for mean in row.means.values()]
    # What is asked after the dice can change the result only if more are thrown, or a rule revises them.
    if found.assumed and game.may_roll_again(unit.key):
        secrets = {each.key for each in inputs(reach(game.program, unit)) if each.secret}
        told = ((game.book.shown(name), value) for name, value in found.assumed if fold(name) not in secrets)
        notes += [f"These odds take {name} to be {game.book.spoken(value)}." for name, value in told]
    notes += [AS_SEEN] if game.program.has_secrets and not viewer.is_gm else []
    return form.shown | {"odds": {"outcomes": outcomes} if outcomes else None, "oddsNotes": notes}


def _less(game: Game, name: str, names: Iterable[str]) -> str:
    """A total counts for the narrowest range that holds it, so a wider one must say what it leaves out."""
    if not (outer := _ends(name)):
        return ""
    ranges = ((other, _ends(other)) for other in names if other != name)
    inside = [game.outcome(other) for other, ends in ranges if ends and outer[0] <= ends[0] and ends[1] <= outer[1]]
    return f", but not {listed(inside, 'or')}" if inside else ""


def _ends(name: str) -> tuple[float, float] | None:
    if not (found := re.fullmatch(r"(-?\d+)(\+|-|--?\d+)?", name)):
        return None
    first, rest = int(found[1]), found[2] or f"-{found[1]}"
    return (first, inf) if rest == "+" else (-inf, first) if rest == "-" else (first, int(rest[1:]))
