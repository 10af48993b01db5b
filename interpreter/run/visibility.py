"""Who may see a sheet, an entry or a field, by the `only ... sees` lines of its kind.

The rules always see everything. What is hidden is kept from people in three ways: it is not offered in their
questions, the events that tell of it are marked as not for them, and their sheets and odds start from a state with it
taken out. Events are marked by how things stand at the end of a step, since an entry is made first and hidden after.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import itemgetter

from movebook.grammar.diagnostic import MovebookError, Span
from movebook.grammar.names import fold
from movebook.interpreter.model import events as e
from movebook.interpreter.model.events import SOMETHING_HIDDEN, Viewers, is_among, seeing_all
from movebook.interpreter.model.program import Field
from movebook.interpreter.model.state import Sheet, State, indexed
from movebook.interpreter.model.values import Raw, Ref, Value, is_list
from movebook.interpreter.run.machine import Frame, Leaving, Machine, Move
from movebook.interpreter.run.reading import as_text
from movebook.interpreter.run.sight_lines import shape_of
from movebook.interpreter.run.supplier import LookingOnly, WouldAsk


class HiddenFault(MovebookError):
    """Its message has something hidden filled in, so `only` those who see that may read it."""

    only: Viewers = None


class Sight:
    """Answers for the sheets as they stand now, and remembers its answers."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._known: dict[tuple[object, int], Viewers] = {}
        self._whole: dict[Ref, Viewers] = {}
        self._holders: dict[tuple[str, ...], Viewers] = {}

    def viewers(self, ref: Ref, key: str = "") -> Viewers:
        """Who sees this field, or with no `key` this sheet. Nobody sees a part of what they cannot see."""
        if ref not in self._whole:
            self._whole[ref] = self._of_whole(ref)
        whole = self._whole[ref]
        line = self.machine.world.kind_of(ref).secrets.get(key) if key else None
        return whole if line is None else _seeing_both(whole, self._by_line(self.machine.world[ref], line))

    def _of_whole(self, ref: Ref) -> Viewers:
        world, path = self.machine.world, ref.path
        sheet = world[ref]
        kind = world.kinds[sheet.kind]
        only = self._by_line(sheet, kind.secrets[""]) if "" in kind.secrets else None
        if len(path) > 2:
            if (holder := path[:-1]) not in self._holders:
                self._holders[holder] = self.viewers(Ref(path[:-2]), path[-2])
            only = _seeing_both(only, self._holders[holder])
        # A number that is kept for another sheet would give away that sheet's name.
        if kind.for_each and (other := Ref(path[-1:])) in world.sheets:
            only = _seeing_both(only, self.viewers(other))
        return only

    @cached_property
    def hidden(self) -> dict[Ref, tuple[str, ...]]:
        """Every sheet and entry that is hidden whole, with those who see it."""
        return {ref: only for ref in self.machine.world.sheets if (only := self.viewers(ref)) is not None}

    def by_own_line(self, ref: Ref, key: str) -> Viewers:
        """Who its own `only ... sees` line lets see it, whatever holds it."""
        return self._by_line(self.machine.world[ref], self.machine.world.kind_of(ref).secrets[key])

    def sees(self, viewer: str, ref: Ref, key: str = "") -> bool:
        return is_among(viewer, self.viewers(ref, key))

    def shows(self, viewer: str, value: Value) -> bool:
        return is_among(viewer, self.of_value(value))

    def of_value(self, value: Value) -> Viewers:
        return seeing_all(self.viewers(each) for each in _flattened(value) if isinstance(each, Ref))

    def of_path(self, path: Sequence[str]) -> Viewers:
        """A sheet's or an entry's path is odd in length, and a field's even."""
        keys = tuple(map(fold, path))
        ref = Ref(keys if len(keys) % 2 else keys[:-1])
        return self.viewers(ref, "" if len(keys) % 2 else keys[-1]) if ref in self._sheets else None

    def of_sheet(self, name: str) -> Viewers:
        return self.of_path([name]) if Ref((fold(name),)) in self._sheets else self.of_names(name)

    def of_names(self, raw: Raw) -> Viewers:
        """An answer holds only names. If two things share one, it is told only to those who see both."""
        return seeing_all(self.viewers(ref) for name in _texts(raw) for ref in self._by_name.get(fold(name), ()))

    def of_answer(self, raw: Raw) -> Viewers:
        """As hidden as whatever has it for a name, or any field that holds it."""
        holders = (each for text in _texts(raw) for each in self._held.get(text, ()))
        return seeing_all((self.of_names(raw), *(self.viewers(*each) for each in holders)))

    def of_answer_at(self, span: Span, raw: Raw) -> Viewers:
        """An answer from a list of sheets or entries is known to mean those, whatever else has their names."""
        return self.of_question(span, "picked") if (span, "picked") in self.machine.mentions else self.of_answer(raw)

    def of_prose(self, text: str) -> Viewers:
        """As hidden as all that was filled in to make it."""
        if text not in self.machine.mentions:
            return None
        quoted = (only for name, only in self._answers if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", fold(text)))
        return seeing_all((*(self.viewers(*each) for each in self.machine.mentions[text]), *quoted))

    def of_question(self, span: Span | int, part: str) -> Viewers:
        """Who sees the `usual` answer, `range` or `picked` items of the question there; or `dice` or `numbers`."""
        return seeing_all(self.viewers(*each) for each in self.machine.mentions.get((span, part), ()))

    @cached_property
    def of_everything(self) -> Viewers:
        kinds = self.machine.world.kinds
        lines = ((key, line) for key in self._by_kind for line in set(kinds[key].secrets.values()))
        return seeing_all({self._by_line(sheet, line) for key, line in lines for sheet in self._to_ask(key, line)})

    def _to_ask(self, kind: str, line: int) -> Iterable[Sheet]:
        """Enough of the sheets of this kind to give every answer that the line does."""
        shape, sheets = shape_of(self.machine.world.kinds[kind], self.machine.units[line]), self._by_kind[kind]
        if shape.reads == ():
            return sheets[:1]
        if shape.reads:
            read = itemgetter(*shape.reads)
            return {read(sheet.values): sheet for sheet in sheets}.values()
        return sheets if (at := shape.switch) is None else [sheet for sheet in sheets if sheet.values[at]]

    @cached_property
    def _sheets(self) -> dict[Ref, Sheet]:
        world = self.machine.world
        return world.removed | world.unborn | world.sheets

    @cached_property
    def _by_kind(self) -> dict[str, list[Sheet]]:
        found: dict[str, list[Sheet]] = {key: [] for key in self.machine.world.kinds}
        for sheet in self._sheets.values():
            found[sheet.kind].append(sheet)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Ref]]:
        found: dict[str, list[Ref]] = {}
        for key, sheets in self._by_kind.items():
            for sheet in () if self.machine.world.kinds[key].for_each else sheets:
                found.setdefault(sheet.ref.path[-1], []).append(sheet.ref)
        return found

    @cached_property
    def _held(self) -> dict[str, list[tuple[Ref, str]]]:
        """The fields that hold each free text."""
        found: dict[str, list[tuple[Ref, str]]] = {}
        for key, sheets in self._by_kind.items():
            for field in self.machine.world.kinds[key].fields.values():
                if field.shape.type.single.form == "text":
                    at, initial = field.position, field.initial
                    for sheet in [each for each in sheets if each.values[at] and each.values[at] != initial]:
                        for text in _flattened(sheet.values[at]):
                            found.setdefault(str(text), []).append((sheet.ref, field.key))
        return found

    @cached_property
    def _answers(self) -> list[tuple[str, Viewers]]:
        """The texts that were given in this step and are hidden now, such as the name for a new hidden entry."""
        facts = (event.fact for event in self.machine.events)
        texts = {text for fact in facts if isinstance(fact, e.Answered) for text in _texts(fact.value) if text}
        return [(fold(text), only) for text in texts if (only := self.of_answer(text)) is not None]

    def _by_line(self, sheet: Sheet, number: int) -> Viewers:
        shape = shape_of(self.machine.world.kinds[sheet.kind], self.machine.units[number])
        if shape.switch is not None and not sheet.values[shape.switch]:
            return None
        # Sliced, since a value that the rules do not allow is for the line itself to come upon.
        key = sheet.ref if shape.reads is None else tuple(map(sheet.values[:].__getitem__, shape.reads)), number
        if key not in self._known:
            self._known[key] = self._run(sheet.ref, number)
        return self._known[key]

    def _run(self, ref: Ref, number: int) -> Viewers:
        machine, unit = self.machine, self.machine.units[number]
        outer = machine.supplier, machine.narrates, machine.shortcuts, machine.steps
        machine.supplier, machine.narrates, machine.shortcuts = LookingOnly(machine.supplier), False, None
        try:
            found = machine.result_of(unit.body, Frame(unit, ref, Move(None, ref), aside=True))
        except (MovebookError, WouldAsk, Leaving):
            # If it cannot be told who sees it, nobody does.
            found = ()
        finally:
            machine.supplier, machine.narrates, machine.shortcuts, machine.steps = outer
        people = (each.root if isinstance(each, Ref) else each for each in _flattened(found) if each is not None)
        names = {fold(as_text(machine, each)) for each in people} - {e.EVERYONE}
        return None if found is None else tuple(sorted(names))


def _seeing_both(one: Viewers, other: Viewers) -> Viewers:
    return other if one is None else one if other is None else seeing_all((one, other))


def _flattened(value: Value) -> Iterator[Value]:
    if is_list(value):
        yield from (inner for item in value for inner in _flattened(item))
    else:
        yield value


def _texts(raw: Raw) -> Iterator[str]:
    if isinstance(raw, list):
        yield from (text for item in raw for text in _texts(item))
    elif isinstance(raw, str):
        yield raw


@contextmanager
def speaking(machine: Machine, speaker: str | None) -> Iterator[None]:
    """The names that are read meanwhile were typed by this role or sheet."""
    outer, machine.speaker = machine.speaker, speaker
    try:
        yield
    finally:
        machine.speaker = outer


def known_to_speaker(machine: Machine, refs: Iterable[Ref]) -> list[Ref]:
    """Those that advice may name."""
    if machine.speaker is None or not machine.program.has_secrets:
        return list(refs)
    sight = Sight(machine)
    return [ref for ref in refs if sight.sees(machine.speaker, ref)]


def marked_fault(machine: Machine, error: MovebookError) -> MovebookError:
    if not machine.program.has_secrets:
        return error
    sight = Sight(machine)
    said = " ".join(found.message for found in error.diagnostics)
    texts = [text for text in machine.mentions if isinstance(text, str) and text in said]
    marked = HiddenFault(*error.diagnostics)
    ranges = (sight.of_question(found.span, "range") for found in error.diagnostics if found.span)
    marked.only = seeing_all((*map(sight.of_prose, texts), *ranges))
    return error if marked.only is None else marked


def state_seen_by(machine: Machine, viewer: str, sight: Sight | None = None) -> State:
    """The sheets without what is hidden from this role or sheet. A hidden field is back at its start."""
    world, sight = machine.world, sight or Sight(machine)
    if not machine.program.has_secrets:
        return world.state()

    unseen = {ref for ref, only in sight.hidden.items() if not is_among(viewer, only)}

    def is_seen(item: Value) -> bool:
        return not isinstance(item, Ref) or (item not in unseen if item in world.sheets else sight.sees(viewer, item))

    def seen(value: Value) -> Value:
        return tuple(filter(is_seen, value)) if is_list(value) else value if is_seen(value) else None

    # The fields of each kind that may be hidden, or may hold something that is.
    sifted = {
        key: [each for each in kind.fields.values() if each.key in kind.secrets or _holds_sheets(each)]
        for key, kind in world.kinds.items()
    }
    sheets = world.sheets.copy()
    for ref in unseen:
        del sheets[ref]
    for sheet in list(sheets.values()):
        ref, kind, _, values, _ = sheet
        for field in sifted[kind]:
            if (value := values[at := field.position]) != field.initial:
                is_hidden = field.key in world.kinds[kind].secrets and not sight.sees(viewer, ref, field.key)
                if (known := field.initial if is_hidden else seen(value)) != value:
                    values = (*values[:at], known, *values[at + 1 :])
        if values is not sheet.values:
            sheets[ref] = sheet._replace(values=values)
    return indexed(sheets)


def _holds_sheets(field: Field) -> bool:
    return bool(field.entry_kind) or field.shape.type.single.form == "sheet"


def mark_hidden_events(machine: Machine) -> None:
    """Gives each event that tells of something hidden the names of those who may hear of it."""
    if not machine.program.has_secrets:
        return
    sight = Sight(machine)

    def of_fact(fact: e.Fact, span: Span) -> Viewers:
        match fact:
            case _ if isinstance(fact, e.DICE_FACTS):
                return sight.of_question(span, "dice")
            case e.Changed():
                return seeing_all((sight.of_path(fact.path), sight.of_names([fact.old, fact.new])))
            case e.Created() | e.Removed():
                return sight.of_path(fact.path)
            case e.Gave() | e.Lifted():
                return sight.of_sheet(fact.sheet)
            case e.Answered():
                kept = stored.get(_stored_as(fact.name, fact.value))
                taken = sight.of_question(span, "usual") if fact.how in ("usual", "default") else None
                is_written = fact.how in ("usual", "default") and (span, "as written") in machine.mentions
                is_written &= fold(str(fact.value)) not in touched
                named = None if is_written else sight.of_answer_at(span, fact.value)
                return seeing_all((named, kept, taken, sight.of_sheet(fact.who)))
            case e.WorkedOut() if not fact.constant:
                # It may have been worked out from anything.
                return sight.of_everything
            case e.Adjusted():
                return sight.of_answer([fact.old, fact.new])
            case e.Said():
                return sight.of_prose(fact.text)
            case e.Picked() | e.Offered() | e.Revealed():
                return seeing_all((sight.of_prose(fact.text), sight.of_sheet(fact.who)))
            case e.Unused():
                return sight.of_question(span, "numbers")
            case e.SecretKept():
                return sight.of_sheet(fact.who)
        return None

    # An answer that went into a hidden field is as hidden as the field.
    changes = (event.fact for event in machine.events if isinstance(event.fact, e.Changed))
    stored = {_stored_as(f.path[-1], f.new): found for f in changes if (found := sight.of_path(f.path)) is not None}
    # The names of the hidden things that this step has made, changed or removed.
    paths = (event.fact.path for event in machine.events if isinstance(event.fact, e.Changed | e.Created | e.Removed))
    touched = {fold(name) for path in paths if sight.of_path(path) is not None for name in path}
    # All that a hidden sheet does in a move of its own is hidden too, with any moves that it plays.
    actors: dict[int, Viewers] = {}
    # Who may know each number that was given as an answer, in case a roll is made with it.
    answers: dict[str, Viewers] = {}
    for place, event in enumerate(machine.events):
        actors = {depth: each for depth, each in actors.items() if depth <= event.depth}
        if isinstance(event.fact, e.MoveBegun):
            actors[event.depth] = sight.of_sheet(event.fact.actor)
        acting = seeing_all(actors.values())
        if isinstance(fact := event.fact, e.RollBegun):
            who = fact.who if seeing_all((sight.of_sheet(fact.who), acting)) == acting else SOMETHING_HIDDEN
            numbers = seeing_all((sight.of_question(fact.serial, "numbers"), *map(answers.get, fact.told)))
            event = event._replace(fact=fact._replace(who=who, numbers_only=numbers))
        only = of_fact(event.fact, event.span)
        if isinstance(fact, e.Answered) and type(fact.value) is int:
            answers[fact.name] = only
        # A rule whose reason for cancelling something is hidden would give it away by its title.
        if isinstance(fact, e.Cancelled) and place and machine.events[place - 1].rule == event.rule:
            only = machine.events[place - 1].only
        machine.events[place] = event._replace(only=seeing_all((only, acting)))


def _stored_as(name: str, value: Raw) -> str:
    """Any yes is like any other, so one is taken for a field's only if they share a name."""
    return f"{fold(name)} {value}" if value is None or isinstance(value, bool) else repr(value)
