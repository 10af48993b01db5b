"""Puts a step into words as it is saved. The log shows these words, so the shape of old events cannot break it."""

from collections.abc import Iterable, Sequence

from movebook.interpreter.model import events as e
from movebook.interpreter.run.reading import raw_text
from movebook.interpreter.store.changes import Change, described
from movebook.interpreter.store.journal import Story


def told(story: Story, events: Iterable[e.Event], changes: Sequence[Change]) -> Story:
    """The story, with all that everyone at the table may know of it."""
    known = e.public(events)
    dice = tuple(face for event in known if isinstance(event.fact, e.Thrown) for face in event.fact.faces)
    recap = (*_happenings(known, story.actor), *map(described, changes))
    return story._replace(dice=dice, recap=recap, events=tuple(event.to_json() for event in known))


def _happenings(events: Sequence[e.Event], actor: str | None) -> list[str]:
    answers: list[str] = []
    lines: list[str] = []
    rollers: dict[int, str] = {}
    for event in events:
        match fact := event.fact:
            case e.Answered() if fact.how in ("supplied", "asked") and fact.value not in (None, False, []):
                name = _spaced(fact.name)
                answers.append(name if fact.value is True else f"{name}: {raw_text(fact.value)}")
            case e.MoveBegun() if event.depth:
                lines.append(f"Then {fact.title}{'' if fact.actor == actor else f' ({fact.actor})'}")
            case e.RollBegun():
                rollers[fact.serial] = "Rolled" if fact.who == actor else f"{fact.who} rolled"
            case e.Rolled() if fact.revised:
                lines.append(f"{event.rule or 'Now'}: {_result(fact.total, fact.outcome, fact.flags)}")
            case e.Rolled():
                faces = " ".join(map(str, fact.dice)) or "no dice"
                lines.append(f"{rollers[fact.serial]} {faces}: {_result(fact.total, fact.outcome, fact.flags)}")
            case e.Kept():
                lines.append(f"What counts: {_result(fact.total, fact.outcome, [])}")
            case e.Said():
                lines.append(fact.text)
            case e.Picked() if not fact.shown:
                times = f" (×{fact.times})" if fact.times > 1 else ""
                lines.append(f"{_who(fact.who)} chose{times}: {fact.text or fact.label}")
            case e.SecretKept():
                lines.append(f"{_who(fact.who)} chose the {_spaced(fact.name)} in secret.")
            case e.Revealed():
                lines.append(f"{_who(fact.who)} revealed: {fact.text or fact.label}")
    return [*(["; ".join(dict.fromkeys(answers))] if answers else []), *lines]


def _result(total: int, outcome: str | None, flags: list[str]) -> str:
    named = ", ".join(map(_spaced, [*([outcome] if outcome else []), *flags]))
    return f"{named} ({total})" if named else str(total)


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _who(name: str) -> str:
    """A role of two letters is its initials."""
    return name.upper() if len(name) == 2 and name.islower() else name
