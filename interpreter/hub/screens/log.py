"""The log, as each viewer could see each step when it was played."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.messages import Json
from movebook.interpreter.hub.screens import telling
from movebook.interpreter.hub.screens.controls import only_text
from movebook.interpreter.hub.screens.rulings import rulings_for
from movebook.interpreter.hub.screens.whose_rolls import inner_moves
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model import events as e
from movebook.interpreter.service.steps import HIDDEN, MARKS, Step, step_of
from movebook.interpreter.store.journal import Record
from movebook.interpreter.views.screen_text import ScreenText
from movebook.interpreter.views.wording import HIDDEN_MARK, capitalised

_KINDS = {"move": "move", "note": "note", "roll": "roll", "start": "period", "end": "period"}
# A sheet that took more changes to make is better read as a sheet. Its step still opens to them all.
_MOST_FOR_A_NEW_SHEET = 4


class _Kept(NamedTuple):
    """`circles` are the groups who alone know some part of a step. Viewers who are in the same ones share an entry."""

    time: str
    circles: set[tuple[str, ...]]
    entries: dict[Hashable, tuple[Json, Json] | None]


class Log:
    """Remembers the entries of the latest steps."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._kept: dict[int, _Kept] = {}

    def entries(self, records: Iterable[Record], viewer: Viewer, own_step: int | None = None) -> list[Json]:
        """Those that the viewer may know of. `own_step` is the one that a player may undo."""
        found = []
        for record in records:
            if (kept := self._kept.get(record.id)) is None or kept.time != record.time:
                kept = self._kept[record.id] = _Kept(record.time, _circles(record), {})
            key = _key_for(viewer, record) if kept.circles else None
            share = None if key is None else frozenset(circle for circle in kept.circles if key in circle)
            if share not in kept.entries:
                entry = self._entry(record, key)
                kept.entries[share] = (entry | {"canUndo": False}, entry | {"canUndo": True}) if entry else None
            if either := kept.entries[share]:
                found.append(either[viewer.is_gm or record.step_id == own_step])
        return found

    def _entry(self, record: Record, key: str | None) -> Json | None:
        """Its recap is seldom needed, and takes as long to write as all the rest."""
        program = self._game.program
        step = step_of(program, record, key, recaps=False)
        return entry_of(self._game, step, lambda: step_of(program, record, key).recap)

    def keep_only(self, records: Iterable[Record]) -> None:
        self._kept = {record.id: self._kept[record.id] for record in records if record.id in self._kept}

    def detail(self, record: Record, viewer: Viewer) -> Json | None:
        step = step_of(self._game.program, record, _key_for(viewer, record))
        if step.kind == HIDDEN:
            return None
        story: Json = {"rolls": [], "lines": list(map(_recap_line, step.recap))}
        card = rulings = None
        sums = []
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            told = telling.told(self._game, events := _events(step), whole=step.only)
            if events and all(isinstance(line["text"], str) for line in told.lines):
                story, sums = told.story(told.lines), _sums(told.rolls, inner_moves(events))
            card = telling.card_of(self._game, events)
            rulings = rulings_for(events) if viewer.is_gm and step.kind in ("move", "roll") else None
        return story | {"arithmetic": sums, "card": card, "rulings": rulings}


def entry_of(game: Game, step: Step, recap: Callable[[], list[str]] | None = None) -> Json | None:
    """For a step that came without its recap, `recap` gives that."""
    if step.kind == HIDDEN:
        return None
    story = _summary(game, step) or _recapped(recap() if recap else step.recap)
    lines, changes = story["lines"], story["changes"]
    title, hidden = step.title, only_text(game, step.only)
    if step.kind == "set" and (turned := _switched(game, step)):
        title, hidden, changes = turned["text"], hidden or turned["hidden"], []
    elif step.kind in ("set", "add") and changes:
        first = changes.pop(0)
        title, hidden = first["text"], hidden or first["hidden"]
        if step.kind == "add" and len(changes) > _MOST_FOR_A_NEW_SHEET:
            lines, changes, story["rolls"] = [], [], []
    elif step.kind == "roll":
        # Its title names the dice.
        story["rolls"] = [roll | {"label": ""} for roll in story["rolls"]]
    elif step.kind == "note":
        title, lines = "Note", [telling.line(step.title, "prose")]
    is_explained = any(roll["note"].endswith(f", because {step.because}") for roll in story["rolls"])
    return {
        "id": step.id,
        "kind": _KINDS.get(step.kind, "change"),
        "actor": step.actor if step.actor not in (None, "you", "the table") else "",
        "title": title,
        "time": step.time.isoformat() if step.time else "",
        "rolls": story["rolls"],
        "lines": lines,
        "changes": changes,
        "because": "" if is_explained else step.because or "",
        "hidden": hidden,
    }


def _summary(game: Game, step: Step) -> Json | None:
    # Another release may have saved events of any shape. If these cannot be told, the recap stands in.
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        found = telling.summary(game, _events(step), step.only)
        if step.events and all(isinstance(line["text"], str) for line in (*found["lines"], *found["changes"])):
            return found
    return None


def _recapped(recap: list[str]) -> Json:
    return {"rolls": [], "lines": list(map(_recap_line, recap)), "changes": []}


def _switched(game: Game, step: Step) -> Json | None:
    """For a change by hand that only turned a yes/no, as a reveal does. In a move it might go untold as bookkeeping."""
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        changes = [event for event in _events(step) if isinstance(event.fact, e.Changed | e.Created | e.Removed)]
        if len(changes) == 1 and isinstance(fact := changes[0].fact, e.Changed) and isinstance(fact.new, bool):
            text = ScreenText(game.program).switched(fact.path, fact.new)
            return telling.line(text, hidden=only_text(game, changes[0].only))
    return None


def _key_for(viewer: Viewer, record: Record) -> str | None:
    return e.EVERYONE if record.step_id <= viewer.since else viewer.key


def _circles(record: Record) -> set[tuple[str, ...]]:
    marks = (each[key] for each in record.story.events if isinstance(each, dict) for key in MARKS if key in each)
    circles = {tuple(map(str, only)) if isinstance(only, list) else () for only in marks}
    return circles | {only for _, only in record.story.hidden}


def _events(step: Step) -> list[e.Event]:
    return list(map(e.event_from_json, step.events))


def _recap_line(text: str) -> Json:
    is_marked = text.startswith(HIDDEN_MARK)
    return telling.line(text.partition("] ")[2] if is_marked else text, hidden="Hidden from others" * is_marked)


def _faces(dice: list[Json]) -> str:
    return ", ".join(str(die["face"]) for die in dice).replace("-", "−")


def _sums(rolls: dict[int, Json], titles: dict[int, str]) -> list[Json]:
    """A lone sum needs no title."""
    scored = {serial: roll for serial, roll in rolls.items() if serial >= 0 and (roll["total"] or roll["outcome"])}
    names = {serial: " · ".join(filter(None, (titles.get(serial), roll["label"]))) for serial, roll in scored.items()}
    return [_sum(roll, names[serial] if len(scored) > 1 else "") for serial, roll in scored.items()]


def _sum(roll: Json, title: str) -> Json:
    """What decided how many dice were thrown comes before them, and what was added after."""
    dice = []
    for (name, opposes), group in groupby(roll["dice"], lambda die: (die["name"], die["opposes"])):
        thrown = list(group)
        counting = [die for die in thrown if not die["dropped"]]
        dice += [(opposes, {"label": capitalised(name) or ("Against" if opposes else "Dice"), "text": _faces(thrown)})]
        dice += [(opposes, {"label": "Kept", "text": _faces(counting)})] if counting != thrown else []
    before = [each for each in roll["modifiers"] if each["text"].endswith("d")]
    terms = [*before, *(term for opposes, term in dice if not opposes)]
    # A number with no sign, such as a difficulty, is no part of the total.
    after = [each for each in roll["modifiers"] if each["text"].isdecimal()]
    terms += [each for each in roll["modifiers"] if each not in before + after]
    terms += [{"label": "Total", "text": roll["total"]}] if roll["total"] and roll["outcome"] else []
    terms += [*after, *(term for opposes, term in dice if opposes)]
    return {"title": title, "terms": terms, "result": roll["outcome"] or roll["total"]}
