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
    if not story.title:
        # It is known by its first change, such as a sheet being added.
        story, changes = story._replace(title=described(changes[0])), changes[1:]
    recap = (*_happenings(known, story.actor), *map(described, changes))
    return story._replace(dice=dice, recap=recap, events=tuple(event.to_json() for event in known))


def _happenings(events: Sequence[e.Event], actor: str | None) -> list[str]:
    """Answers that come together share a line. What is said ahead of the first roll only sets it up, so is left out."""
    first_roll = next((place for place, event in enumerate(events) if isinstance(event.fact, e.Rolled)), 0)
    lines: list[str] = []
    answers_line = -1
    rollers: dict[int, str] = {}
    for place, event in enumerate(events):
        match fact := event.fact:
            case e.Answered() if fact.how in ("supplied", "asked") and fact.value not in (None, False, []):
                name = _spaced(fact.name)
                answer = name if fact.value is True else f"{name}: {raw_text(fact.value)}"
                lines.append(f"{lines.pop()}; {answer}" if answers_line == len(lines) else answer)
                answers_line = len(lines)
            case e.MoveBegun() if event.depth:
                lines.append(f"Then {fact.title}{'' if fact.actor == actor else f' ({fact.actor})'}")
            case e.RollBegun():
                rollers[fact.serial] = "Rolled" if fact.who == actor else f"{fact.who} rolled"
            case e.Rolled() if fact.revised:
                lines.append(f"{event.rule or 'Now'}: {_result(fact.total, fact.outcome, fact.flags)}")
            case e.Rolled():
                faces = " ".join(map(str, fact.dice)) or "no dice"
                lines.append(
                    f"{rollers.get(fact.serial, 'Rolled')} {faces}: {_result(fact.total, fact.outcome, fact.flags)}"
                )
            case e.Rerolled():
                lines.append(fact.text)
            case e.Kept():
                lines.append(f"What counts: {_result(fact.total, fact.outcome, [])}")
            case e.Said() if place >= first_roll or event.rule:
                lines.append(fact.text)
            case e.Picked() if not fact.shown:
                times = f" (×{fact.times})" if fact.times > 1 else ""
                lines.append(f"{_who(fact.who)} chose{times}: {fact.text or fact.label}")
            case e.SecretKept():
                lines.append(f"{_who(fact.who)} chose the {_spaced(fact.name)} in secret.")
            case e.Revealed():
                lines.append(f"{_who(fact.who)} revealed: {fact.text or fact.label}")
    return lines


def _result(total: int, outcome: str | None, flags: list[str]) -> str:
    named = ", ".join(map(_spaced, [*([outcome] if outcome else []), *flags]))
    return f"{named} ({total})" if named else str(total)


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _who(name: str) -> str:
    """A role of two letters is its initials."""
    return name.upper() if len(name) == 2 and name.islower() else name
