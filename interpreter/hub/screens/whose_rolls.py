"""Which move made each roll of a step, and which of several rolls it kept."""

from collections.abc import Sequence
from typing import NamedTuple

from movebook.interpreter.model import events as e


class Contest(NamedTuple):
    """The serials of rolls of one sort, of which a move keeps the `winner`."""

    rivals: list[int]
    winner: int
    is_named: bool


def contests_in(events: Sequence[e.Event]) -> dict[int, Contest]:
    """By the `id` of the event that tells what is kept."""
    found: dict[int, Contest] = {}
    names: dict[int, str] = {}
    # By depth, the rolls since that move began or last kept one.
    results: dict[int, dict[int, e.Rolled]] = {}
    for event in events:
        match fact := event.fact:
            case e.MoveBegun():
                results.pop(event.depth, None)
            case e.RollBegun():
                names[fact.serial] = fact.name
            case e.Rolled() if fact.serial in names:
                results.setdefault(event.depth, {})[fact.serial] = fact
            case e.Kept():
                rolled = results.pop(event.depth, {}).values()
                alike = (each for each in rolled if each.outcome == fact.outcome and fact.total in (None, each.total))
                if winner := next(alike, None):
                    rivals = [each.serial for each in rolled if names[each.serial] == names[winner.serial]]
                    if len(rivals) > 1:
                        found[id(event)] = Contest(rivals, winner.serial, bool(names[winner.serial]))
    return found


def opens_with_anothers_roll(events: Sequence[e.Event]) -> bool:
    """Whether the step's first dice are thrown in a move that it makes some other sheet play."""
    actors: dict[int, str] = {}
    for event in events:
        if isinstance(event.fact, e.MoveBegun):
            actors[event.depth] = event.fact.actor
        elif isinstance(event.fact, e.Thrown):
            return 0 in actors and actors.get(event.depth, actors[0]) != actors[0]
    return False


def inner_moves(events: Sequence[e.Event]) -> dict[int, str]:
    """By serial, the title of the move that made each roll, if another move played that one."""
    titles: dict[int, str] = {}
    found = {}
    for event in events:
        if isinstance(event.fact, e.MoveBegun):
            titles[event.depth] = event.fact.title
        elif isinstance(event.fact, e.RollBegun) and event.depth in titles and event.depth > min(titles):
            found[event.fact.serial] = titles[event.depth]
    return found
