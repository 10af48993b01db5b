"""Works out which numbers an expression can come to, without running it.

The answer cannot always be exact, so each lint chooses the direction in which it may err. To prove that something never
happens, it sets `overestimate`: no possible number is left out, and whatever a player can supply or a rule can change
may be anything. To show that something does happen, it does not: a setting then has the value written for it, and a
parameter has only the values that it is passed.

A small throw that is named and read twice is tried one result at a time, so that `highest(x) - lowest(x)` is never
negative. Each question has a budget of steps, which keeps linting linear in the size of the file.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import assert_never

from movebook.grammar.diagnostic import NOWHERE
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check import pools
from movebook.interpreter.check.numbers import COMPARISONS, Numbers, range_of
from movebook.interpreter.check.outline import Guard, Place, Write, whole_number
from movebook.interpreter.check.pools import IMPOSSIBLE, UNKNOWN, Pool, single
from movebook.interpreter.check.survey import GIVES_A_BONUS, Slot, Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Unit
from movebook.interpreter.model.reach import is_question
from movebook.interpreter.model.types import Type

# The names whose values are settled for the case being tried. What is passed for a parameter is under `#NAME`,
# and what is added to a roll is under `_BONUS`.
Known = Mapping[Slot, Pool]

_ARITHMETIC = {"+": ns.plus, "-": ns.minus, "*": ns.times, "/": ns.divided}
_ON_A_POOL = frozenset(
    ["count", "matching", "first", "last", "best first", "distinct"]
    + [form.format(end) for form in ("{}", "{} few", "drop {}") for end in ("highest", "lowest")]
)
_BONUS = "# bonus"
_MOST_STEPS = 2_000
_MOST_RULES = 50
_MOST_WRITES = 200
_MOST_FACES = 100


class _OutOfSteps(Exception):
    pass


class Bounds:
    """`applies` says which of the rules that change a roll are counted. By default, those that every move has."""

    def __init__(self, survey: Survey, overestimate: bool, applies: Callable[[Unit], bool] | None = None) -> None:
        self.survey = survey
        self.overestimate = overestimate
        self._applies = applies or (lambda rule: rule.within is None and rule.during is None)
        # The result for a value that cannot be worked out: anything when overestimating, and otherwise nothing.
        self._fallback = UNKNOWN if overestimate else IMPOSSIBLE
        self._steps = 0
        self._open: set[object] = set()
        self._throws_read: Counter[tuple[Slot, c.Throw]] = Counter()
        self._scores: dict[tuple[int, tuple[Pool, ...], str, Numbers], Numbers] = {}
        self._bonuses: dict[int, dict[int, Numbers]] = {}

    def of(self, node: c.Expression, place: Place, known: Known | None = None) -> Numbers:
        try:
            rough = self._start(node, place, known or {})
            for (slot, throw), reads in self._throws_read.items():
                faces, amount = pools.faces_of(throw.die, throw.again), whole_number(throw.amount) or 0
                if reads > 1 and (ways := pools.possible_throws(faces, amount)):
                    return ns.union(*(self._start(node, place, {**(known or {}), slot: way}).sum for way in ways))
            return rough.sum
        except _OutOfSteps:
            return self._fallback.sum

    def scores(self, roll: c.Roll, place: Place, band: Band | None = None) -> Numbers:
        """The numbers that this roll's bands may be asked to judge. With a band, those at which its `if` may hold."""
        waiting = self._waiting(place)
        if roll.unit is None:
            return ns.plus(self.of(roll.arguments[0], place), waiting)
        # `scores_of` takes the first argument to be anything if the roll may get a bonus.
        is_open = self.overestimate and (waiting != ns.ZERO or self.survey.bonus_rules.get(roll.unit))
        given = enumerate(roll.arguments)
        arguments = tuple([UNKNOWN if is_open and not at else self.rough(node, place) for at, node in given])
        return self.scores_of(self.survey.units[roll.unit], arguments, band, waiting)

    def scores_of(
        self, roll: Unit, arguments: tuple[Pool, ...] | None = None, band: Band | None = None, waiting: Numbers = ()
    ) -> Numbers:
        """With no arguments given, for any. `waiting` is what the lines ahead of the roll have added to it."""
        if arguments is None:
            arguments = (UNKNOWN,) * len(roll.parameters)
            waiting = ns.EVERYTHING if self.overestimate and roll.id in self.survey.bonus_may_wait else ns.ZERO
        key = (roll.id, arguments, band.key if band else "", waiting)
        if key not in self._scores:
            end = self.survey.outline(roll.id).end
            score = (roll.scoring and roll.scoring.judge) or c.Local(roll.span, "total", "total")
            if band and band.condition:
                score = c.Conditional(roll.span, band.condition, score, c.Const(roll.span, None))
            given = {Slot(roll.id, f"#{name}"): pool for name, pool in zip(roll.parameters, arguments, strict=False)}
            if (bonus := ns.plus(waiting, self._from_rules(roll))) != ns.ZERO:
                if roll.bonus_slot:
                    given[Slot(roll.id, _BONUS)] = single(bonus)
                if self.overestimate and roll.parameters:
                    # `use ... instead of` changes the first argument, wherever bonuses go.
                    given[Slot(roll.id, f"#{roll.parameters[0]}")] = UNKNOWN
            self._scores[key] = self.of(score, end, given)
        return self._scores[key]

    def may_hold(self, condition: c.Expression, roll: Unit, totals: Numbers) -> bool:
        """Whether a condition in a roll's definition can be true when its total is one of these."""
        test = c.Conditional(roll.span, condition, c.Const(roll.span, 1), c.Const(roll.span, None))
        return bool(self.of(test, self.survey.outline(roll.id).end, {Slot(roll.id, "total"): single(totals)}))

    def rough(self, node: c.Expression, place: Place) -> Pool:
        """Quicker than `of`, since no throw is tried one result at a time."""
        try:
            return self._start(node, place, {})
        except _OutOfSteps:
            return self._fallback

    def _start(self, node: c.Expression, place: Place, known: Known) -> Pool:
        """Starts a question, with a full budget of steps."""
        self._steps = 0
        self._open.clear()
        self._throws_read.clear()
        return self._pool(node, place, known)

    # ------------------------------------------------------------ bonuses

    def _waiting(self, place: Place) -> Numbers:
        """What may be waiting for the roll that is made here."""
        unit = place.unit
        if self.overestimate:
            return ns.EVERYTHING if unit.id in self.survey.bonus_may_wait else ns.ZERO
        if GIVES_A_BONUS not in unit.effects:
            return ns.ZERO
        if unit.id not in self._bonuses:
            found = self._bonuses[unit.id] = {}
            lines = self.survey.bonuses_in(unit)
            waiting = ns.ZERO
            for node, at in sorted([*lines, *self.survey.outline(unit.id).rolls], key=lambda each: each[1].order):
                if not isinstance(node, c.Roll):
                    waiting = ns.plus(waiting, self._bonus(node, at))
                elif node.unit is None or self.survey.units[node.unit].bonus_slot:
                    found[at.order], waiting = waiting, ns.ZERO
        return self._bonuses[unit.id].get(place.order, ns.ZERO)

    def _from_rules(self, roll: Unit) -> Numbers:
        rules = self.survey.bonus_rules.get(roll.id, [])
        if rules and (self.overestimate or len(rules) > _MOST_RULES):
            return self._fallback.sum
        total = ns.ZERO
        for rule in filter(self._applies, rules):
            added = reduce(ns.plus, (self._bonus(*line) for line in self.survey.bonuses_in(rule)), ns.ZERO)
            total = ns.plus(total, ns.union(added, ns.ZERO) if _may_not_run(rule) else added)
        return total

    def _bonus(self, node: c.Bonus | c.Call, place: Place) -> Numbers:
        self._steps = 0
        self._open.clear()
        try:
            return self._added_by(node, place, {})
        except _OutOfSteps:
            return self._fallback.sum

    def _added_by(self, node: c.Bonus | c.Call, place: Place, known: Known) -> Numbers:
        self._step()
        if isinstance(node, c.Bonus):
            added = ns.ZERO if node.instead_of else self._pool(node.amount, place, known).sum
        elif node.actor or node.unit in self._open:
            added = ns.ZERO
        else:
            unit = self.survey.units[node.unit]
            passed = self._passed(node, place, known)
            self._open.add(unit.id)
            added = reduce(ns.plus, (self._added_by(*line, passed) for line in self.survey.bonuses_in(unit)), ns.ZERO)
            self._open.remove(unit.id)
        return ns.union(added, ns.ZERO) if place.guard else added

    # ------------------------------------------------------------ expressions

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _OutOfSteps

    def _pool(self, node: c.Expression, place: Place, known: Known) -> Pool:
        self._step()
        match node:
            case c.Const():
                if type(value := node.value) is int:
                    return single(((value, value),))
                return self._fallback if value is None else UNKNOWN
            case c.Terms():
                total = ns.ZERO
                for sign, _, term in node.terms:
                    total = (ns.plus if sign > 0 else ns.minus)(total, self._pool(term, place, known).sum)
                return single(total)
            case c.Local():
                return self._local(self.survey.slot_of(node, place.unit), place, known)
            case c.Field():
                return self._field(node, place)
            case c.Convert():
                if (source := node.source).form == "words":
                    return single(_word_values(source) if node.to == "number" else ns.between(0, len(source.words)))
                pool = self._pool(node.value, place, known)
                return single(pool.sum) if node.to == "number" else pool
            case c.Throw():
                count = ns.larger(self._pool(node.amount, place, known).sum, ns.ZERO)
                return pools.thrown(self._faces(node, place, known), count)
            case c.Once():
                return self._pool(node.value, place, known)
            case c.Operation():
                return self._operation(node, place, known)
            case c.Conditional():
                truths = self._truths(node.condition, place, known)
                return pools.either(*[self._pool(node.then if t else node.otherwise, place, known) for t in truths])
            case c.Where():
                return self._where(node, place, known)
            case c.Each():
                values = self._pool(node.value, place, known).sum
                return pools.thrown(values, self._pool(node.items, place, known).amount)
            case c.Shared():
                return self._local(Slot(node.unit, ""), place, known)
            case c.Call():
                return self._result(self.survey.units[node.unit], self._passed(node, place, known))
            case c.Picked() | c.PickCount():
                return single(ns.COUNTS if self.overestimate else ns.between(0, 1))
            case c.Total():
                host = self.survey.hosts.get(place.unit.id)
                if isinstance(node.roll, c.LatestRoll) and host and host.scoring and not self.overestimate:
                    return self._local(Slot(host.id, "total"), place, known)
                return self._fallback
            case c.Gather() | c.You() | c.The() | c.Every() | c.SheetNamed():
                return UNKNOWN
            case c.DiceOf():
                return self._fallback
            case c.RolledWith() | c.Tie() | c.Text():
                return UNKNOWN
            case c.LatestRoll() | c.InBand() | c.Has() | c.Roll() | c.Play():
                return UNKNOWN
            case _:
                assert_never(node)

    def _passed(self, call: c.Call, place: Place, known: Known) -> Known:
        passed = zip(self.survey.units[call.unit].parameters, call.arguments, strict=False)
        return {Slot(call.unit, f"#{name}"): self._pool(argument, place, known) for name, argument in passed}

    def _faces(self, node: c.Throw, place: Place, known: Known) -> Numbers:
        if not node.sides:
            return pools.faces_of(node.die, node.again)
        sides = self._pool(node.sides, place, known).sum
        return sides and ns.between(1, None if "!" in node.suffix else sides[-1][1])

    def _operation(self, node: c.Operation, place: Place, known: Known) -> Pool:
        name, operands = node.name, node.operands
        if name in _ARITHMETIC:
            return single(_ARITHMETIC[name](*[self._pool(each, place, known).sum for each in operands]))
        if name == "list":
            return pools.joined([single(self._pool(each, place, known).sum) for each in operands])
        if name == "join":
            return pools.joined([self._pool(each, place, known) for each in operands])
        if name in ("highest", "lowest") and isinstance(items := operands[0], c.Operation) and items.name == "list":
            values = [self._pool(each, place, known).sum for each in items.operands] or [ns.ZERO]
            return single(reduce(ns.larger if name == "highest" else ns.smaller, values))
        if name not in _ON_A_POOL:
            return UNKNOWN
        pool = self._pool(operands[0], place, known)
        if name == "count":
            return single(pool.amount)
        if name == "matching":
            return single(pools.most_alike(pool))
        if name in ("best first", "distinct"):
            return pools.thrown(pool.faces, pool.amount)
        if name.startswith("drop"):
            return pools.dropping(pool, name.split()[1], self._pool(operands[2], place, known).sum)
        if name.endswith("few"):
            return pools.few(pool, name.split()[0], self._pool(operands[2], place, known).sum)
        if pool.shown is not None and name in ("highest", "lowest"):
            return single(pools.few(pool, name, ns.ONE).sum)
        may_be_empty = self.overestimate and ns.overlap(pool.amount, ns.ZERO)
        return single(ns.union(pool.faces, ns.ZERO) if may_be_empty else pool.faces)

    def _where(self, node: c.Where, place: Place, known: Known) -> Pool:
        pool, it = self._pool(node.items, place, known), Slot(place.unit.id, "it")
        fewer = pool.amount and ns.between(0, pool.amount[-1][1])
        if ns.size(pool.faces) > _MOST_FACES:
            return pools.thrown(pool.faces, fewer)
        truths = {
            face: self._truths(node.condition, place, {**known, it: single(ns.exactly(face))})
            for face in ns.members(pool.faces)
        }
        if pool.shown is not None and all(len(each) == 1 for each in truths.values()):
            return pools.showing(face for face in pool.shown if True in truths[face])
        kept = ns.exactly(*(face for face, each in truths.items() if True in each))
        loses = any(False in each for each in truths.values())
        return pools.thrown(kept, ns.ZERO if not kept else fewer if loses else pool.amount)

    def _truths(self, node: c.Expression, place: Place, known: Known) -> set[bool]:
        self._step()
        if isinstance(node, c.InBand) and isinstance(node.roll, c.LatestRoll) and node.operator == "is":
            return self._matches(node.band, place, known)
        if isinstance(node, c.Operation) and node.name == "not":
            return {not truth for truth in self._truths(node.operands[0], place, known)}
        if isinstance(node, c.Operation) and node.name in ("and", "or"):
            left, right = (self._truths(each, place, known) for each in node.operands)
            return {(a and b) if node.name == "and" else (a or b) for a in left for b in right}
        if isinstance(node, c.Operation) and node.name in COMPARISONS:
            first, second = [self._pool(each, place, known).sum for each in node.operands]
            if (holds := ns.compared(first, node.name, second)) is not None:
                return {holds}
        return {True, False}

    # ------------------------------------------------------------ names

    def _local(self, slot: Slot, place: Place, known: Known) -> Pool:
        if slot in known:
            return known[slot]
        if slot.name == "it":
            return self._item(place, known)
        outside = self.survey.changed_from_outside.get(slot, ())
        if self.overestimate and outside:
            return UNKNOWN
        outline = self.survey.outline(slot.unit)
        writes = outline.writes.get(slot.name, ())
        if len(outside) > _MOST_RULES or len(writes) > _MOST_WRITES:
            raise _OutOfSteps
        # A rule may read a move's name at any point in the move, so no line is sure to have run by then.
        is_in_order = slot.unit == place.unit.id or not self.overestimate
        if slot.unit != place.unit.id:
            place = outline.end
        if (slot, place.order) in self._open:
            return self._fallback
        self._open.add((slot, place.order))
        bonus = known.get(Slot(slot.unit, _BONUS)) if slot.name == outline.unit.bonus_slot else None
        value = self._at_start(slot, outline.unit, known)
        if bonus and slot.name != "total":
            value = single(ns.plus(value.sum, bonus.sum))
        for node, written in writes:
            self._step()
            if written.order < place.order:
                value = self._after(node, written, slot, value, known, is_in_order and written.always_precedes(place))
            elif self.overestimate and written.repeats and place.repeats and not isinstance(node, c.Let | c.Ask):
                value = UNKNOWN
        if bonus and slot.name == "total":
            value = single(ns.plus(value.sum, bonus.sum))
        for node, written in outside:
            rule = written.unit
            if rule.sort != "rule" or not (outline.unit.sort == "move" or self._applies(rule)):
                continue
            if isinstance(node, c.Change) and isinstance(node.target, c.Total):
                value = self._total_after(node, written, slot, value, known)
            else:
                value = self._after(node, written, slot, value, known, not written.guard and not _may_not_run(rule))
        self._open.remove((slot, place.order))
        return value

    def _item(self, place: Place, known: Known) -> Pool:
        """What `it` can be, in the innermost `where`."""
        for guard in place.guards():
            if isinstance(guard.test, c.Where):
                return single(self._pool(guard.test.items, place._replace(guard=guard.outer), known).faces)
        return UNKNOWN

    def _at_start(self, slot: Slot, unit: Unit, known: Known) -> Pool:
        if not slot.name:
            return UNKNOWN if self.overestimate and not is_question(unit) else self._result(unit, {})
        if slot.name not in unit.parameters:
            return IMPOSSIBLE if self.survey.writes(slot) else UNKNOWN
        if (passed := known.get(Slot(unit.id, f"#{slot.name}"))) is not None:
            return passed
        calls = self.survey.callers.get(unit.id)
        if self.overestimate or not calls:
            return UNKNOWN
        position = unit.parameters.index(slot.name)
        return pools.either(*(self._pool(call.arguments[position], place, {}) for call, place in calls))

    def _after(self, node: Write, place: Place, slot: Slot, old: Pool, known: Known, surely: bool) -> Pool:
        """A name's value once a line has given it one, or may have."""
        if isinstance(node, c.Let | c.Ask | c.ForEach | c.Each):
            new = self._declared(node, place, slot, known)
        elif isinstance(node, c.Reroll):
            new = UNKNOWN if self.overestimate else old
        elif not isinstance(node, c.Change) or node.how not in ("set", "add", "subtract", "pay"):
            new = self._fallback
        elif place.repeats and self.overestimate:
            new = UNKNOWN
        else:
            # A change under a test of the old value, as in `if n > 2: set n to 2`, is taken to keep it within bounds.
            clamps = not (self.overestimate or surely) and any(_reads(each, node.target) for each in place.guards())
            new = old if clamps and node.how != "set" else self._changed(node, place, slot, old, known)
            surely |= clamps and node.how == "set" and place.unit.id == slot.unit
        return new if surely else pools.either(old, new)

    def _changed(self, node: c.Change, place: Place, slot: Slot, old: Pool, known: Known) -> Pool:
        new = self._pool(node.value, place, {**known, slot: old})
        if node.how == "set":
            return new
        return single((ns.plus if node.how == "add" else ns.minus)(old.sum, new.sum))

    def _total_after(self, node: c.Change, place: Place, slot: Slot, old: Pool, known: Known) -> Pool:
        """A roll's total once a rule may have changed it. Each range that the rule tells apart is tried by itself."""
        guards, scoring = list(place.guards()), self.survey.units[slot.unit].scoring
        parts = [part for guard in guards for part in guard.nodes()]
        cuts = [ns.exactly(number) for number in map(whole_number, parts) if number is not None]
        ranged = [*(scoring.bands.values() if scoring else ()), *(p for p in parts if isinstance(p, c.Selector))]
        cases = []
        for piece in ns.cut(old.sum, [*cuts, *map(range_of, ranged)]):
            now = {**known, slot: single(piece)}
            cases.append((piece, [self._guard_truths(guard, place, now) for guard in guards]))
        # A test of the roll that no total settles, such as one of its dice, is taken to keep the total within bounds.
        for number, guard in enumerate(guards):
            if _reads(guard, node.target) and all(len(truths[number]) > 1 for _, truths in cases):
                return old
        changed = ns.union(*(piece for piece, truths in cases if all(True in each for each in truths)))
        may_not_run = _may_not_run(place.unit)
        kept = ns.union(*(piece for piece, truths in cases if may_not_run or any(False in t for t in truths)))
        new = self._changed(node, place, slot, single(changed), known).sum if changed else ns.NOTHING
        return single(ns.union(kept, new))

    def _guard_truths(self, guard: Guard, place: Place, known: Known) -> set[bool]:
        if isinstance(guard.test, c.Reader):
            matches = [self._matches(each.band or each, place, known) for each in guard.test.selectors]
            return {True} if {True} in matches else set().union(*matches)
        return {truth == guard.holds for truth in self._truths(guard.test, place, known)}

    def _matches(self, band: str | c.Selector, place: Place, known: Known) -> set[bool]:
        """In a rule after a roll whose total is known, whether the roll is in this band or range."""
        host = self.survey.hosts.get(place.unit.id)
        if not (host and host.scoring and Slot(host.id, "total") in known) or host.scoring.judge or place.roll.rolls:
            return {True, False}
        if any(each.wins for each in host.scoring.bands.values()):
            return {True, False}
        ends = host.scoring.bands.get(band) if isinstance(band, str) else band
        totals = known[Slot(host.id, "total")].sum
        if ends and not ns.overlap(totals, range_of(ends)):
            return {False}
        is_sure = ends and not ns.without(totals, range_of(ends)) and not (isinstance(ends, Band) and ends.condition)
        return {True} if is_sure else {True, False}

    def _declared(self, node: c.Let | c.Ask | c.ForEach | c.Each, place: Place, slot: Slot, known: Known) -> Pool:
        if isinstance(node, c.Ask):
            if node.among and node.shape.type.form == "number":
                return single(self._pool(node.among, place, known).faces)
            return self._declared_range(node.shape, place, known)
        if not isinstance(node, c.Let):
            return single(self._pool(node.items, place, known).faces)
        value = node.value.value if isinstance(node.value, c.Once) else node.value
        if isinstance(value, c.Throw) and isinstance(value.amount, c.Const) and self.survey.only_write(slot):
            self._throws_read[slot, value] += slot not in self.survey.changed_from_outside
        return self._pool(value, place, known) if value else self._fallback

    def _result(self, unit: Unit, known: Known) -> Pool:
        if unit.id in self._open or (self.overestimate and unit.sort == "procedure" and unit.before):
            return self._fallback
        self._open.add(unit.id)
        exits = self.survey.outline(unit.id).exits
        values = [self._pool(n.value, place, known) for n, place in exits if isinstance(n, c.Leave) and n.value]
        self._open.remove(unit.id)
        return pools.either(*values) if values else self._fallback

    def _declared_range(self, shape: c.Shape, place: Place, known: Known) -> Pool:
        if shape.type.form != "number" or (shape.optional and self.overestimate):
            return UNKNOWN
        if shape.type.words:
            return single(_word_values(shape.type))
        low = (shape.low and self._pool(shape.low, place, known).sum) or ns.EVERYTHING
        high = (shape.high and self._pool(shape.high, place, known).sum) or ns.EVERYTHING
        return single(ns.between(low[0][0], high[-1][1]))

    def _field(self, node: c.Field, place: Place) -> Pool:
        keys = [node.key] if isinstance(node.key, str) else self.survey.words_of(node.key, place)
        found = []
        for kind in self.survey.owners(node, place):
            inside = Place(_sheet_of(kind.key), *place[1:])
            for key in keys:
                self._step()
                if key in kind.derived:
                    derived = self.survey.units[kind.derived[key]]
                    found.append(self._fallback if derived.after else self._result(derived, {}))
                elif key in kind.fields and (kind.key, key) not in self._open:
                    self._open.add((kind.key, key))
                    found.append(self._declared_range(kind.fields[key].shape, inside, {}))
                    self._open.remove((kind.key, key))
        return pools.either(*found) if found else self._fallback


@lru_cache(maxsize=64)
def _sheet_of(kind: str) -> Unit:
    """Stands for the unit that a field's range is read in."""
    return Unit(-1, "derived", "", "", NOWHERE, kind)


def _may_not_run(rule: Unit) -> bool:
    return bool(rule.lasting or rule.during or rule.allowance)


def _word_values(words: Type) -> Numbers:
    return ns.exactly(*(word.number for word in words.words if word.number is not None))


def _reads(guard: Guard, target: c.Target) -> bool:
    """Whether this guard tests the target, or the roll."""
    for node in guard.nodes():
        match node, target:
            case (c.Reader() | c.LatestRoll(), _) | (c.Local(home="host"), c.Total()):
                return True
            case (c.Local(slot=read), c.Local(slot=changed)) if read == changed:
                return True
            case (c.Shared(unit=one), c.Shared(unit=other)) if one == other:
                return True
    return False
