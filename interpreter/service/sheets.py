"""Sheets with all that is needed to draw them: each field's description, value and present range."""

from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from functools import cache, lru_cache
from itertools import pairwise
from types import MappingProxyType
from typing import Any, NamedTuple

from movebook.grammar.diagnostic import MovebookError
from movebook.grammar.names import fold
from movebook.interpreter.model import abilities
from movebook.interpreter.model import program as p
from movebook.interpreter.model.change_text import ChangeText, allowances_in, uses_of
from movebook.interpreter.model.events import EVERYONE, Viewers, is_among, seeing_all
from movebook.interpreter.model.program import Program
from movebook.interpreter.model.ready_mades import original
from movebook.interpreter.model.state import Effect, State
from movebook.interpreter.model.values import Raw, Ref, ref_named
from movebook.interpreter.run.editing import find_sheet
from movebook.interpreter.run.machine import Frame, Machine, Move
from movebook.interpreter.run.remembered import remembered_for
from movebook.interpreter.run.script import Paused
from movebook.interpreter.run.sheets import field_bounds
from movebook.interpreter.run.transaction import read_only_machine, sheet_data, sources_of, worked_out
from movebook.interpreter.run.visibility import Sight, state_seen_by
from movebook.interpreter.service.game import Field, Kind, kind_of
from movebook.interpreter.service.growing import Growing
from movebook.interpreter.service.playbooks import Ability, abilities_of, playbook_title, working
from movebook.interpreter.views.wording import hidden_mark, signed


class Source(NamedTuple):
    """A worked-out field as it is written, with no `rule`, or as a rule leaves it. `text` says what that rule did."""

    rule: str | None
    value: Raw
    text: str


class Uses(NamedTuple):
    """Something that a sheet can use only so many `times`. `text` says how many are `left`, and for how long."""

    title: str
    label: str
    times: int
    left: int
    text: str


class _Value(NamedTuple):
    field: Field
    value: Raw
    text: str
    entries: "tuple[Sheet, ...]" = ()


class Value(_Value, Growing):
    """The field's type has the range that it has on this sheet just now. A field of entries has their names.

    `text` is the value as players read it. A number for each other sheet has their names, and its `numbers` by name.
    A worked-out field that rules change has `sources`. If it is hidden, `only` has those who see it, and
    `mark` says so in words, unless the mark on its sheet does.
    One that `is_left_off` is blank, and does not apply by its `draw ... only while` line.
    """

    numbers: Mapping[str, int] = MappingProxyType({})
    sources: tuple[Source, ...] = ()
    only: Viewers = None
    mark: str = ""
    is_left_off: bool = False


class _Sheet(NamedTuple):
    name: str
    path: str
    kind: Kind
    values: tuple[Value, ...]
    lasting: tuple[Effect, ...]
    data: dict[str, Any]


class Sheet(_Sheet, Growing):
    """`path` is the name, or for an entry the way to it with dots. `data` is as in `Table.sheets`.

    `abilities` are those that work for it, the starting ones too. It has no value for a field of any other.
    A copy has the title of its `ready_made`, and that one's text as `about`.
    """

    uses: tuple[Uses, ...] = ()
    playbook: str | None = None
    ready_made: str | None = None
    about: str = ""
    abilities: tuple[Ability, ...] = ()
    only: Viewers = None
    mark: str = ""


def chosen_sheets(program: Program, state: State, name: str | None, viewer: str | None = None) -> list[Sheet]:
    """Every sheet; or the sheet or entry of this name; or else all of this kind."""
    reader = SheetReader(program, state, viewer)
    world = reader.machine.world
    refs = [ref for ref in world.sheets if ref.owner is None]
    if name is not None:
        kind = next((key for key in (fold(name), fold(name).removesuffix("s")) if key in world.kinds), None)
        refs = world.of_kind(kind) if kind and ref_named(name) not in refs else [find_sheet(world, name)]
    return list(map(reader.sheet, refs))


class _Described:
    """What is the same for every reading by one program. Each part is worked out when it is first wanted."""

    def __init__(self, program: Program) -> None:
        self.kind = cache(lambda key: kind_of(program, program.kinds[key]))
        self.allowances = lru_cache(256)(lambda kind, held: list(allowances_in(program, kind, held).values()))


_described = lru_cache(maxsize=4)(_Described)


class SheetReader:
    """For a `viewer`, what is hidden from them is left out, and counts for nothing in a worked-out field."""

    def __init__(self, program: Program, state: State, viewer: str | None = None, sight: Sight | None = None) -> None:
        self._sight, self._viewer = sight or Sight(read_only_machine(program, state)), viewer
        self.state = known = state if viewer is None else state_seen_by(self._sight.machine, viewer, self._sight)
        self.machine: Machine = read_only_machine(program, known)
        self._worked_out = remembered_for(self.machine, None if known == state else viewer)
        self._described = _described(program)
        self._abilities = abilities_of(program)
        self._everyone: SheetReader | None = None

    def data(self, ref: Ref) -> dict[str, Any]:
        return self._seen(ref, sheet_data(self.machine, ref, self._worked_out))

    def worked_out(self, ref: Ref, key: str) -> Raw:
        return worked_out(self.machine, ref, key, self._worked_out)

    def _seen(self, ref: Ref, data: dict[str, Any]) -> dict[str, Any]:
        if self._viewer is None or not self.machine.program.has_secrets:
            return data
        world = self.machine.world
        for field in world.kind_of(ref).fields.values():
            if field.entry_kind and not world.kinds[field.entry_kind].for_each:
                names = {world[entry].name: entry for entry in world.entries_in(ref, field)}
                data[field.name] = {name: self._seen(entry, data[field.name][name]) for name, entry in names.items()}
        if self._sight.sees(self._viewer, ref) and not any(world.kind_of(ref).secrets):
            return data
        return {name: value for name, value in data.items() if self._sight.sees(self._viewer, ref, fold(name))}

    def sheet(self, ref: Ref, is_inside: bool = False) -> Sheet:
        world = self.machine.world
        held, declared = world[ref], world.kind_of(ref)
        kind: Kind = self._described.kind(held.kind)
        data, only = self.data(ref), self._sight.viewers(ref)
        values = tuple(self._value(ref, field, data[field.name]) for field in kind.fields if field.name in data)
        values = self._told_apart(declared.owned, values) if declared.owned else values
        for each in values:
            each.only = self._viewers(ref, each.field)
            each.mark = self._mark(each.only, only) or self._mark_of_working(ref, each)
            if declared.drawn_while and self._is_left_off(ref, each):
                each.is_left_off = True
        outer = self._sight.viewers(ref.owner, ref.path[-2]) if is_inside and ref.owner else None
        ready = original(declared, held.values)
        return Sheet(held.name, ".".join(world.path(ref)), kind, values, held.effects, data).having(
            uses=self._uses(ref, data[declared.uses_field]) if declared.uses_field in data else (),
            playbook=playbook_title(self.machine.program, held),
            abilities=tuple(self._abilities[key] for key in working(self.machine.program, held)),
            ready_made=ready and ready.title,
            about=ready.about if ready else "",
            only=only,
            mark=self._mark(only, outer),
        )

    def _is_left_off(self, ref: Ref, each: Value) -> bool:
        unit = self.machine.world.kind_of(ref).drawn_while.get(fold(each.field.name))
        if unit is None or not (each.field.worked_out or each.value in (each.field.start, [])):
            return False
        try:
            return not self.machine.result_of(unit.body, Frame(unit, ref, Move(None, ref), aside=True))
        except MovebookError:
            return False

    def _range(self, ref: Ref, field: p.Field) -> Any:
        """Its two ends."""
        if (at := (ref, field.key, "range")) not in self._worked_out:
            self.machine.steps = 0
            try:
                self._worked_out[at] = field_bounds(self.machine, ref, field, Move(None, ref).frame)
            except (MovebookError, Paused):
                self._worked_out[at] = None, None
        return self._worked_out[at]

    def _steps(self, ref: Ref, key: str) -> Any:
        """As `sources_of` gives them."""
        machine = self.machine
        if not machine.units[machine.world.kind_of(ref).derived[key]].after:
            return []
        if (at := (ref, key, "steps")) not in self._worked_out:
            self._worked_out[at] = sources_of(machine, ref, key)
        return self._worked_out[at]

    def _viewers(self, ref: Ref, field: Field) -> Viewers:
        """A field that names a hidden sheet is as hidden as that. Entries have marks of their own."""
        world, key = self.machine.world, fold(field.name)
        declared = world.kind_of(ref).fields.get(key)
        held = (
            world[ref].values[declared.position] if declared and (field.for_each or not declared.entry_kind) else None
        )
        return seeing_all((self._sight.viewers(ref, key), self._sight.of_value(held)))

    def _mark_of_working(self, ref: Ref, each: Value) -> str:
        """A worked-out field is marked too, if everyone else would work it out otherwise."""
        if not (each.field.worked_out and each.only is None and self.machine.program.has_secrets):
            return ""
        is_alike = self._public.worked_out(ref, fold(each.field.name)) == each.value
        return "" if is_alike else hidden_mark(self.machine.program.book, ())

    @property
    def _public(self) -> "SheetReader":
        if self._everyone is None:
            whole = self._sight.machine
            self._everyone = SheetReader(whole.program, whole.world.state(), EVERYONE, self._sight)
        return self._everyone

    def _mark(self, only: Viewers, outer: Viewers) -> str:
        return "" if only == outer else hidden_mark(self.machine.program.book, only)

    def _told_apart(self, owned: Mapping[str, str], values: tuple[Value, ...]) -> tuple[Value, ...]:
        """An ability's field that is called the same as another has that ability's title after it."""
        labels = Counter(each.field.label for each in values)

        def titled(each: Value) -> Value:
            if labels[each.field.label] == 1 or (owner := owned.get(fold(each.field.name))) is None:
                return each
            label = f"{each.field.label} ({abilities.title_of(self.machine.program, owner)})"
            return each._replace(field=each.field._replace(label=label).having(**each.field.added())).having(
                **each.added()
            )

        return tuple(map(titled, values))

    def _uses(self, ref: Ref, spent: list[str]) -> tuple[Uses, ...]:
        program, sheet = self.machine.program, self.machine.world[ref]
        words, allowances = ChangeText(program), self._described.allowances(sheet.kind, abilities.held(program, sheet))
        counted = ((each, uses_of(each, spent)) for each in allowances)
        return tuple(
            Uses(each.title, words.limited(each.title), each.times, left, words.uses_left(each, left))
            for each, left in counted
        )

    def _sources(self, ref: Ref, key: str) -> tuple[Source, ...]:
        spoken, steps = self.machine.program.book.spoken, self._steps(ref, key)
        steps = deepcopy(steps) if steps[1:] else []
        found = [Source(None, value, spoken(value)) for _, value in steps[:1]]
        for (_, old), (rule, new) in pairwise(steps):
            change = f" {signed(new - old)}" if type(old) is int and type(new) is int else f": {spoken(new)}"
            found.append(Source(rule, new, rule + change))
        return tuple(found)

    def _value(self, ref: Ref, field: Field, value: Any) -> Value:
        key = fold(field.name)
        declared = self.machine.world.kind_of(ref).fields.get(key)
        if declared and declared.entry_kind:
            refs = self.machine.world.entries_in(ref, declared)
            if field.for_each:
                numbers = {tie.name: tie.values[0] for tie in map(self.machine.world.__getitem__, refs)}
                text = ", ".join(f"{name} {number}" for name, number in numbers.items())
                return Value(field, list(numbers), text).having(numbers=numbers)
            return Value(field, list(value), ", ".join(value), tuple(self.sheet(each, True) for each in refs))
        if declared and key in self.machine.world.kind_of(ref).tied:
            low, high = self._range(ref, declared)
            if field.size and not is_among(self._viewer, self._sight.viewers(ref, fold(field.size))):
                high = None
            field = field._replace(type=field.type._replace(low=low, high=high)).having(**field.added())
        sources = () if declared else self._sources(ref, key)
        return Value(field, value, self.machine.program.book.spoken(value)).having(sources=sources)
