"""One walk over a unit's code, which lists the nodes that lints look at, each with its `Place`.

A place records the guards on the way to a node (the conditions, `on` blocks, options and loops around it) and the roll
that an `on` there would read. Every kind of expression and statement has an entry in `WALKS`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from movebook.grammar.basics import find_all, walk
from movebook.grammar.diagnostic import Span
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Unit
from movebook.interpreter.model.types import Type

Write: TypeAlias = c.Let | c.Ask | c.Change | c.AddEntry | c.Choose | c.ForEach | c.Each | c.Reroll


@dataclass(eq=False, slots=True)
class LastRoll:
    """The roll that `on` reads at some point: one of `rolls`. Unless `certain`, it may also be another, or none."""

    rolls: "tuple[tuple[c.Roll, Place], ...]" = ()
    certain: bool = False


@dataclass(eq=False, slots=True)
class Guard:
    """One step on the way to a place: a condition that `holds` or not, an `on`, an option, a loop or a `let` block."""

    outer: "Guard | None"
    test: Any
    roll: LastRoll
    holds: bool
    repeats: bool

    def nodes(self) -> Iterable[object]:
        """Every node of its test. A whole block, such as an option or a loop, has no test and so has none."""
        return () if hasattr(self.test, "body") else walk(self.test)


class Place(NamedTuple):
    """`order` counts up through the unit, in the order that its lines run."""

    unit: Unit
    order: int
    guard: Guard | None
    roll: LastRoll

    def guards(self) -> Iterator[Guard]:
        guard = self.guard
        while guard:
            yield guard
            guard = guard.outer

    @property
    def repeats(self) -> bool:
        return self.guard is not None and self.guard.repeats

    def always_precedes(self, other: "Place") -> bool:
        return self.order < other.order and (
            self.guard is None or self.guard is other.guard or self.guard in other.guards()
        )


class Test(NamedTuple):
    """A whole condition, and the node that it belongs to. For an `else if`, `earlier` holds the conditions above."""

    condition: c.Expression
    owner: c.Branch | c.Refuse | c.Repeat | c.Option | c.Conditional | c.Where | c.Toggle | Band
    earlier: tuple[c.Expression, ...] = ()


_MOST_EARLIER_TESTS = 12
# A LastRoll with more candidates than this keeps the first few, and is no longer `certain`.
_MOST_ROLLS = 16


def _either(*latest: LastRoll) -> LastRoll:
    if all(each is latest[0] for each in latest):
        return latest[0]
    rolls = tuple({id(roll): (roll, place) for each in latest for roll, place in each.rolls}.values())
    return LastRoll(rolls[:_MOST_ROLLS], len(rolls) <= _MOST_ROLLS and all(each.certain for each in latest))


class Outline:
    """`roll_left_by` gives the roll that a procedure leaves for its caller, if any."""

    def __init__(self, unit: Unit, roll_left_by: Callable[[int], LastRoll | None]) -> None:
        self.unit = unit
        self.rolls: list[tuple[c.Roll, Place]] = []
        self.calls: list[tuple[c.Call | c.Play, Place]] = []
        self.bonuses: list[tuple[c.Bonus, Place]] = []
        self.throws: list[c.Throw] = []
        self.periods: list[c.Start | c.End] = []
        self.ons: list[tuple[c.On, Place]] = []
        self.lists: list[tuple[c.Choose, Place]] = []
        self.exits: list[tuple[c.Leave | c.Refuse, Place]] = []
        self.labels: list[tuple[c.Picked, Place]] = []
        self.tests: list[tuple[Test, Place]] = []
        self.operations: list[tuple[c.Operation, Place]] = []
        self.texts: list[tuple[c.Say, Place]] = []
        self.reads: list[tuple[c.Local, Place]] = []
        # `writes` has, by slot, each line that gives one of the unit's own names a value. `changes` has all others.
        self.writes: dict[str, list[tuple[Write, Place]]] = defaultdict(list)
        self.changes: list[tuple[c.Change | c.Reroll, Place]] = []
        self.fields_read: set[str] = set()
        # The latest roll as the unit begins and as far as the walk has come, and the first one that it makes.
        self.start = self.latest = LastRoll()
        self.first: LastRoll | None = None
        self._roll_left_by = roll_left_by
        self._order = 0
        self._guard: Guard | None = None
        self._parts(unit.body)
        if unit.scoring:
            self._visit(unit.scoring.judge)
            for band in unit.scoring.bands.values():
                self._test(band)
            self._parts(unit.scoring.ons)
        self._visit(unit.threshold)
        self.end = self._here()
        # It points back at the survey, and that circle would keep both in memory.
        del self._roll_left_by

    @cached_property
    def names_read(self) -> set[str]:
        """The slots of its own names that it reads for anything but adding to them."""
        writes = (write for each in self.writes.values() for write, _ in each)
        added_to = {id(write.target) for write in writes if isinstance(write, c.Change) and write.how == "add"}
        return {name.slot for name, _ in self.reads if name.home == "own" and id(name) not in added_to}

    def _here(self) -> Place:
        self._order += 1
        # Most nodes come through here, and a named tuple's own constructor is slow.
        return tuple.__new__(Place, (self.unit, self._order, self._guard, self.latest))

    def _enter(self, test: Any, holds: bool = True, repeats: bool = False) -> None:
        repeats = repeats or (self._guard is not None and self._guard.repeats)
        self._guard = Guard(self._guard, test, self.latest, holds, repeats)

    def _visit(self, node: Any) -> None:
        if walk_over := WALKS.get(type(node)):
            walk_over(self, node)

    def _parts(self, node: tuple[Any, ...]) -> None:
        for part in node:
            if part and (walk_over := WALKS.get(type(part))):
                walk_over(self, part)

    def _under(self, test: Any, node: Any, holds: bool = True, repeats: bool = False) -> None:
        if node:
            outer = self._guard
            self._enter(test, holds, repeats)
            self._visit(node)
            self._guard = outer

    def _test(self, owner: Any, earlier: tuple[c.Branch, ...] = ()) -> None:
        if owner.condition:
            above = tuple([branch.condition for branch in earlier if branch.condition]) if earlier else ()
            self.tests.append((Test(owner.condition, owner, above), self._here()))
            self._visit(owner.condition)

    # ------------------------------------------------------------ expressions

    def _local(self, node: c.Local) -> None:
        self.reads.append((node, self._here()))

    def _picked(self, node: c.Picked) -> None:
        self.labels.append((node, self._here()))

    def _field(self, node: c.Field | c.Gather | c.Tie) -> None:
        if isinstance(node.key, str):
            self.fields_read.add(node.key)
        self._parts(node)

    def _terms(self, node: c.Terms) -> None:
        for term in node.terms:
            self._visit(term.value)

    def _operation(self, node: c.Operation) -> None:
        self.operations.append((node, self._here()))
        if node.name in ("and", "or"):
            self._visit(node.operands[0])
            self._under(node.operands[0], node.operands[1], node.name == "and")
        else:
            self._parts(node.operands)

    def _conditional(self, node: c.Conditional) -> None:
        self._test(node)
        self._under(node.condition, node.then)
        self._under(node.condition, node.otherwise, False)

    def _where(self, node: c.Where) -> None:
        outer = self._guard
        self._visit(node.items)
        self._enter(node, repeats=True)
        self._test(node)
        self._guard = outer

    def _throw(self, node: c.Throw) -> None:
        self._parts((node.amount, node.sides))
        self.throws.append(node)

    def _roll(self, node: c.Roll) -> None:
        self._parts((node.actor, *node.arguments))
        self.rolls.append((node, self._here()))

    def _call(self, node: c.Call | c.Play) -> None:
        self._parts(node)
        self.calls.append((node, self._here()))
        if isinstance(node, c.Play):
            self.first = self.first or LastRoll()
        elif left := self._roll_left_by(node.unit):
            self._rolled(LastRoll(left.rolls, left.certain))

    def _rolled(self, latest: LastRoll) -> None:
        self.latest = latest
        self.first = self.first or (LastRoll(latest.rolls) if self._guard else latest)

    # ------------------------------------------------------------ statements

    def _do(self, node: c.Do) -> None:
        self._visit(node.action)
        if isinstance(node.action, c.Roll):
            self._rolled(LastRoll((self.rolls[-1],), True))

    def _keep(self, node: c.Keep) -> None:
        self._visit(node.value)
        if not isinstance(node.value, c.LatestRoll):
            self.latest = LastRoll(tuple(self.rolls[-_MOST_ROLLS:]))
        self.first = LastRoll(self.latest.rolls) if self._guard else self.latest

    def _with_roll(self, node: c.WithRoll) -> None:
        before = self.latest
        self._visit(node.roll)
        self.latest = LastRoll(tuple(self.rolls[-1:]), isinstance(node.roll, c.Roll))
        self._parts(node.body)
        self.latest = before

    def _let(self, node: c.Let) -> None:
        self._visit(node.value)
        if node.body:
            self._under(node, node.body)
        self.writes[node.slot].append((node, self._here()))

    def _ask(self, node: c.Ask) -> None:
        self._parts((node.who, node.fallback, node.among, node.prompt, node.shape.low, node.shape.high))
        self.writes[node.slot].append((node, self._here()))

    def _change(self, node: c.Change | c.Reroll) -> None:
        target, how = node.target, node.how if isinstance(node, c.Change) else "reroll"
        self._visit(node.value if isinstance(node, c.Change) else node.which)
        if isinstance(target, c.Field) and how in ("set", "add"):
            self._parts(target)
        elif how != "set":
            self._visit(target)
        if isinstance(target, c.Local) and target.home == "own":
            self.writes[target.slot].append((node, self._here()))
        else:
            self.changes.append((node, self._here()))

    def _bonus(self, node: c.Bonus) -> None:
        self._visit(node.amount)
        self.bonuses.append((node, self._here()))

    def _add_entry(self, node: c.AddEntry) -> None:
        self._parts(node)
        if node.slot:
            self.writes[node.slot].append((node, self._here()))

    def _if(self, node: c.If) -> None:
        outer, before = self._guard, self.latest
        afters = [before] if node.branches[-1].condition else []
        for number, branch in enumerate(node.branches):
            self.latest = before
            if branch.condition:
                self._test(branch, node.branches[max(number - _MOST_EARLIER_TESTS, 0) : number])
                self._under(branch.condition, branch.body)
            else:
                self._parts(branch.body)
            afters.append(self.latest)
            if branch.condition:
                self.latest = before
                self._enter(branch.condition, False)
        self._guard, self.latest = outer, _either(*afters)

    def _loop(self, node: c.ForEach | c.Repeat | c.Each) -> None:
        outer, before = self._guard, self.latest
        if isinstance(node, c.Repeat):
            self._enter(node, repeats=True)
            self._test(node)
            self._enter(node.condition)
        else:
            self._visit(node.items)
            self._enter(node, repeats=True)
            self.writes[node.slot].append((node, self._here()))
        # From the second pass on, the latest roll may be one that is made further down.
        inside = self.latest = LastRoll(before.rolls) if not isinstance(node, c.Each) else before
        self._visit(node.value if isinstance(node, c.Each) else node.body)
        self._guard, self.latest = outer, before if self.latest is inside else _either(before, self.latest)

    def _leave(self, node: c.Leave) -> None:
        self._visit(node.value)
        self.exits.append((node, self._here()))

    def _refuse(self, node: c.Refuse) -> None:
        outer = self._guard
        self._test(node)
        self._enter(node.condition)
        self._visit(node.reason)
        self.exits.append((node, self._here()))
        self._guard = outer

    def _toggle(self, node: c.Toggle) -> None:
        """The rest of the rule may not run, and runs only if the condition holds."""
        self._enter(node)
        if node.condition:
            self._test(node)
            self._enter(node.condition)
        self._parts(node.body)

    def _on(self, node: c.On) -> None:
        before = self.latest
        self.latest = (self.first or before) if node.first else before
        self.ons.append((node, self._here()))
        self._under(node.reader, node.body)
        self.latest = before

    def _choose(self, node: c.Choose) -> None:
        outer, before = self._guard, self.latest
        self._parts((node.who, node.amount, node.among))
        self.lists.append((node, self._here()))
        for option in node.options:
            self._test(option)
            if option.condition:
                self._enter(option.condition)
            self._parts((*option.text.parts, *option.costs))
            # A secret's block runs later, when it is applied.
            self.latest = LastRoll() if node.manner == "secretly" else before
            self._under(option, option.body, repeats=option.repeat)
            self._guard, self.latest = outer, before
        if node.slot:
            self.writes[node.slot].append((node, self._here()))

    def _say(self, node: c.Say) -> None:
        self._parts(node.text.parts)
        self.texts.append((node, self._here()))


WALKS: dict[type, Callable[[Outline, Any], None] | None] = {
    **dict.fromkeys((Span, c.Const, c.You, c.LatestRoll, c.Every, c.The, c.PickCount, c.Allowance)),
    **dict.fromkeys((c.Start, c.End), lambda outline, node: outline.periods.append(node)),
    **dict.fromkeys((tuple, c.Shared, c.Total, c.InBand, c.Once, c.SheetNamed), Outline._parts),
    **dict.fromkeys((c.Cost, c.RemoveEntry, c.Give, c.Lift, c.UseUp), Outline._parts),
    **dict.fromkeys((c.RolledWith, c.DiceOf, c.Text, c.Has, c.Gain), Outline._parts),
    **dict.fromkeys((c.Field, c.Gather, c.Tie), Outline._field),
    **dict.fromkeys((c.Call, c.Play), Outline._call),
    **dict.fromkeys((c.Change, c.Reroll), Outline._change),
    **dict.fromkeys((c.ForEach, c.Repeat, c.Each), Outline._loop),
    c.Terms: Outline._terms,
    c.Throw: Outline._throw,
    c.Bonus: Outline._bonus,
    c.Toggle: Outline._toggle,
    c.Local: Outline._local,
    c.Picked: Outline._picked,
    c.Operation: Outline._operation,
    c.Conditional: Outline._conditional,
    c.Where: Outline._where,
    c.Convert: lambda outline, node: outline._visit(node.value),
    c.Roll: Outline._roll,
    c.Prose: lambda outline, node: outline._parts(node.parts),
    c.Say: Outline._say,
    c.Do: Outline._do,
    c.Keep: Outline._keep,
    c.WithRoll: Outline._with_roll,
    c.Let: Outline._let,
    c.Ask: Outline._ask,
    c.AddEntry: Outline._add_entry,
    c.If: Outline._if,
    c.Leave: Outline._leave,
    c.Refuse: Outline._refuse,
    c.On: Outline._on,
    c.Choose: Outline._choose,
    c.Reveal: lambda outline, node: outline._local(node.secret),
}


def find_in(code: Any, *shapes: type) -> list[Any]:
    """The nodes of these classes in some code, itself included. A type holds no code, and may have many words."""
    return find_all((code,), shapes, (Type,))


def whole_number(node: object) -> int | None:
    """The number, if this is one written out."""
    return node.value if isinstance(node, c.Const) and type(node.value) is int else None
