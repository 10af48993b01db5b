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
from functools import reduce
from itertools import combinations_with_replacement
from math import comb
from typing import assert_never

from movebook.grammar.nodes import walk
from movebook.interpreter.check import numbers as ns
from movebook.interpreter.check import pools
from movebook.interpreter.check.numbers import Numbers
from movebook.interpreter.check.outline import Guard, Place, Write
from movebook.interpreter.check.pools import IMPOSSIBLE, UNKNOWN, Pool, single
from movebook.interpreter.check.survey import Slot, Survey
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Band, Unit
from movebook.interpreter.model.reach import is_question
from movebook.interpreter.model.types import Type

Known = Mapping[Slot, Pool]

_ARITHMETIC = {"+": ns.plus, "-": ns.minus, "*": ns.times, "/": ns.divided}
# For each comparison, the values of `left - right` at which it holds.
COMPARISONS = {
    "is": ns.exactly(0),
    "<": ns.between(None, -1),
    "<=": ns.between(None, 0),
    ">": ns.between(1, None),
    ">=": ns.between(0, None),
}
_ZERO = ns.exactly(0)
_MOST_STEPS = 2_000
_MOST_RULES = 50
_MOST_WRITES = 200
_MOST_THROWS = 130
_MOST_FACES = 100


class _OutOfSteps(Exception):
    pass


class Bounds:
    """`applies` says which of the rules that change a roll are counted. By default, those that every move has."""

    def __init__(self, survey: Survey, overestimate: bool, applies: Callable[[Unit], bool] | None = None) -> None:
        self.survey = survey
        self.overestimate = overestimate
        self._applies = applies or (lambda rule: rule.within is None)
        # The result for a value that cannot be worked out: anything when overestimating, and otherwise nothing.
        self._unfollowed = UNKNOWN if overestimate else IMPOSSIBLE
        self._steps = 0
        self._open: set[object] = set()
        self._throws_read: Counter[tuple[Slot, c.Throw]] = Counter()
        self._scores: dict[tuple[int, tuple[Pool, ...], str], Numbers] = {}

    def of(self, node: c.Expression, place: Place) -> Numbers:
        return self._by_cases(lambda known: self._pool(node, place, known).sum, {})

    def scores(self, roll: c.Roll, place: Place, band: Band | None = None) -> Numbers:
        """The numbers that this roll's bands may be asked to judge. With a band, those at which its `if` may hold."""
        if roll.unit is None:
            return self.of(roll.arguments[0], place)
        arguments = tuple([self.rough(node, place) for node in roll.arguments])
        return self.scores_of(self.survey.units[roll.unit], arguments, band)

    def scores_of(self, roll: Unit, arguments: tuple[Pool, ...] | None = None, band: Band | None = None) -> Numbers:
        """With no arguments given, for any."""
        arguments = (UNKNOWN,) * len(roll.parameters) if arguments is None else arguments
        key = (roll.id, arguments, band.key if band else "")
        if key not in self._scores:
            end = self.survey.outline(roll.id).end
            score = (roll.scoring and roll.scoring.judge) or c.Local(roll.span, "total", "total")
            if band and band.condition:
                score = c.Conditional(roll.span, band.condition, score, c.Const(roll.span, None))
            given = {Slot(roll.id, f"#{name}"): pool for name, pool in zip(roll.parameters, arguments, strict=False)}
            self._scores[key] = self._by_cases(lambda known: self._pool(score, end, known).sum, given)
        return self._scores[key]

    def may_hold(self, condition: c.Expression, roll: Unit, totals: Numbers) -> bool:
        """Whether a condition in a roll's definition can be true when its total is one of these."""
        test = c.Conditional(roll.span, condition, c.Const(roll.span, 1), c.Const(roll.span, None))
        end, given = self.survey.outline(roll.id).end, {Slot(roll.id, "total"): single(totals)}
        return bool(self._by_cases(lambda known: self._pool(test, end, known).sum, given))

    def rough(self, node: c.Expression, place: Place) -> Pool:
        """Quicker than `of`, since no throw is tried one result at a time."""
        self._start()
        try:
            return self._pool(node, place, {})
        except _OutOfSteps:
            return self._unfollowed

    def _start(self) -> None:
        self._steps = 0
        self._open.clear()
        self._throws_read.clear()

    def _by_cases(self, work: Callable[[Known], Numbers], known: Known) -> Numbers:
        try:
            self._start()
            rough = work(known)
            for (slot, throw), reads in self._throws_read.items():
                if reads > 1 and (ways := _possible_throws(throw)):
                    found = []
                    for way in ways:
                        self._start()
                        found.append(work({**known, slot: way}))
                    return ns.union(*found)
            return rough
        except _OutOfSteps:
            return self._unfollowed.sum

    # ------------------------------------------------------------ expressions

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _OutOfSteps

    def _pool(self, node: c.Expression, place: Place, known: Known) -> Pool:
        self._step()
        match node:
            case c.Const(value=value):
                return (
                    single(((value, value),)) if type(value) is int else self._unfollowed if value is None else UNKNOWN
                )
            case c.Terms():
                total = _ZERO
                for sign, _, term in node.terms:
                    total = (ns.plus if sign > 0 else ns.minus)(total, self._pool(term, place, known).sum)
                return single(total)
            case c.Local():
                return self._local(self.survey.slot_of(node, place.unit), place, known)
            case c.Field():
                return self._field(node, place)
            case c.Convert():
                if node.source.form == "words":
                    return single(
                        _word_values(node.source) if node.to == "number" else ns.between(0, len(node.source.words))
                    )
                pool = self._pool(node.value, place, known)
                return single(pool.sum) if node.to == "number" else pool
            case c.Throw():
                count = ns.larger(self._pool(node.amount, place, known).sum, _ZERO)
                return pools.thrown(pools.faces_of(node.die, node.again), count)
            case c.Once():
                return self._pool(node.value, place, known)
            case c.Operation():
                return self._operation(node, place, known)
            case c.Conditional():
                truths = self._truths(node.condition, place, known)
                return pools.either(*(self._pool(node.then if t else node.otherwise, place, known) for t in truths))
            case c.Where():
                return self._where(node, place, known)
            case c.Each():
                return pools.thrown(
                    self._pool(node.value, place, known).sum, self._pool(node.items, place, known).amount
                )
            case c.Shared():
                return self._local(Slot(node.unit, ""), place, known)
            case c.Call():
                unit = self.survey.units[node.unit]
                passed = zip(unit.parameters, node.arguments, strict=False)
                return self._result(unit, {Slot(unit.id, f"#{n}"): self._pool(a, place, known) for n, a in passed})
            case c.Picked():
                return single(ns.COUNTS if self.overestimate else ns.between(0, 1))
            case c.Total(roll=c.LatestRoll()) if (
                host := self.survey.hosts.get(place.unit.id)
            ) and not self.overestimate:
                return self._local(Slot(host.id, "total"), place, known) if host.scoring else self._unfollowed
            case c.Total():
                return self._unfollowed
            case c.Gather() | c.You() | c.The() | c.Every() | c.SheetNamed():
                return UNKNOWN
            case c.LatestRoll() | c.InBand() | c.Roll() | c.Play():
                return UNKNOWN
            case _:
                assert_never(node)

    def _operation(self, node: c.Operation, place: Place, known: Known) -> Pool:
        name, operands = node.name, node.operands
        if name in _ARITHMETIC:
            return single(_ARITHMETIC[name](*(self._pool(each, place, known).sum for each in operands)))
        if name == "list":
            return pools.joined([single(self._pool(each, place, known).sum) for each in operands])
        if name == "join":
            return pools.joined([self._pool(each, place, known) for each in operands])
        if name in ("highest", "lowest") and isinstance(items := operands[0], c.Operation) and items.name == "list":
            values = [self._pool(each, place, known).sum for each in items.operands] or [_ZERO]
            return single(reduce(ns.larger if name == "highest" else ns.smaller, values))
        if name not in ("count", "highest", "lowest", "first", "last", "highest few", "lowest few"):
            return UNKNOWN
        pool = self._pool(operands[0], place, known)
        if name == "count":
            return single(pool.amount)
        if name.endswith("few"):
            return pools.few(pool, name.split()[0], self._pool(operands[2], place, known).sum)
        if pool.shown is not None and name in ("highest", "lowest"):
            return single(pools.few(pool, name, ns.exactly(1)).sum)
        may_be_empty = self.overestimate and ns.overlap(pool.amount, _ZERO)
        return single(ns.union(pool.faces, _ZERO) if may_be_empty else pool.faces)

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
        return pools.thrown(kept, _ZERO if not kept else fewer if loses else pool.amount)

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
            difference = ns.minus(*(self._pool(each, place, known).sum for each in node.operands))
            holding = ns.overlap(difference, COMPARISONS[node.name])
            if difference and holding in (difference, ns.NOTHING):
                return {bool(holding)}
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
        if len(outside) > _MOST_RULES or len(outline.writes.get(slot.name, ())) > _MOST_WRITES:
            raise _OutOfSteps
        # A rule may read a move's name at any point in the move, so no line is sure to have run by then.
        is_in_order = slot.unit == place.unit.id or not self.overestimate
        if slot.unit != place.unit.id:
            place = outline.end
        if (slot, place.order) in self._open:
            return self._unfollowed
        self._open.add((slot, place.order))
        value = self._at_start(slot, outline.unit, known)
        for node, written in outline.writes.get(slot.name, ()):
            self._step()
            if written.order < place.order:
                value = self._after(node, written, slot, value, known, is_in_order and written.always_precedes(place))
            elif self.overestimate and written.repeats and place.repeats and not isinstance(node, c.Let | c.Ask):
                value = UNKNOWN
        for node, written in outside:
            rule = written.unit
            if rule.sort != "rule" or not (outline.unit.sort == "move" or self._applies(rule)):
                continue
            if isinstance(node, c.Change) and isinstance(node.target, c.Total):
                value = self._total_after(node, written, slot, value, known)
            else:
                value = self._after(node, written, slot, value, known, not written.guard and not rule.lasting)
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
            return IMPOSSIBLE if slot.name in self.survey.outline(unit.id).writes else UNKNOWN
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
            new = self._unfollowed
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
        parts = [part for guard in guards if not hasattr(guard.test, "body") for part in walk(guard.test)]
        cuts = [ns.exactly(part.value) for part in parts if isinstance(part, c.Const) and type(part.value) is int]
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
        kept = ns.union(*(piece for piece, truths in cases if place.unit.lasting or any(False in t for t in truths)))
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
        stays = len(self.survey.outline(slot.unit).writes[slot.name]) == 1
        if isinstance(value, c.Throw) and isinstance(value.amount, c.Const) and stays:
            self._throws_read[slot, value] += slot not in self.survey.changed_from_outside
        return self._pool(value, place, known) if value else self._unfollowed

    def _result(self, unit: Unit, known: Known) -> Pool:
        if unit.id in self._open or (self.overestimate and unit.sort == "procedure" and unit.before):
            return self._unfollowed
        self._open.add(unit.id)
        exits = self.survey.outline(unit.id).exits
        values = [self._pool(n.value, place, known) for n, place in exits if isinstance(n, c.Leave) and n.value]
        self._open.remove(unit.id)
        return pools.either(*values) if values else self._unfollowed

    def _declared_range(self, shape: c.Shape, place: Place, known: Known) -> Pool:
        if shape.type.form != "number" or (shape.optional and self.overestimate):
            return UNKNOWN
        if shape.type.words:
            return single(_word_values(shape.type))
        ends = (self._pool(end, place, known) if end else UNKNOWN for end in (shape.low, shape.high))
        low, high = (end.sum or ns.EVERYTHING for end in ends)
        return single(ns.between(low[0][0], high[-1][1]))

    def _field(self, node: c.Field, place: Place) -> Pool:
        kinds = self.survey.program.kinds
        keys = [node.key] if isinstance(node.key, str) else words_of(self.survey, node.key, place)
        found = []
        for kind in [kinds[place.unit.kind]] if isinstance(node.owner, c.You) else kinds.values():
            inside = place._replace(unit=Unit(-1, "derived", "", "", node.span, kind.key))
            for key in keys:
                self._step()
                if key in kind.derived:
                    found.append(self._result(self.survey.units[kind.derived[key]], {}))
                elif key in kind.fields and (kind.key, key) not in self._open:
                    self._open.add((kind.key, key))
                    found.append(self._declared_range(kind.fields[key].shape, inside, {}))
                    self._open.remove((kind.key, key))
        return pools.either(*found) if found else self._unfollowed


def range_of(band: Band | c.Selector) -> Numbers:
    return ns.between(band.low, band.high)


def words_of(survey: Survey, node: c.Expression, place: Place) -> list[str]:
    """The keys of the words that a question or a field may hold, or none if that is not plain."""
    if isinstance(node, c.Shared):
        types = [survey.units[node.unit].result]
    else:
        types = [each.shape.type for each in survey.declarations(node, place)]
    return [word.key for type in types if type.form == "words" for word in type.words]


def _word_values(words: Type) -> Numbers:
    return ns.exactly(*(word.number for word in words.words if word.number is not None))


def _reads(guard: Guard, target: c.Target) -> bool:
    """Whether this guard tests the target, or the roll."""
    for node in () if hasattr(guard.test, "body") else walk(guard.test):
        match node, target:
            case (c.Reader() | c.LatestRoll(), _) | (c.Local(home="host"), c.Total()):
                return True
            case (c.Local(slot=read), c.Local(slot=changed)) if read == changed:
                return True
            case (c.Shared(unit=one), c.Shared(unit=other)) if one == other:
                return True
    return False


def _possible_throws(throw: c.Throw) -> list[Pool]:
    faces = pools.faces_of(throw.die, throw.again)
    amount = throw.amount.value if isinstance(throw.amount, c.Const) else None
    if type(amount) is not int or not 0 < amount < _MOST_THROWS or not 0 < ns.size(faces) < _MOST_THROWS:
        return []
    if comb(int(ns.size(faces)) + amount - 1, amount) > _MOST_THROWS:
        return []
    return [pools.showing(way) for way in combinations_with_replacement(ns.members(faces), amount)]
