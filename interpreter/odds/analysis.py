"""What can be told about code without running it, which says where exact odds may take a shortcut.

Each test errs towards no: a shortcut that is missed costs only time, but one that is wrongly taken gives wrong odds.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from movebook.grammar.basics import find_all
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Program, Unit
from movebook.interpreter.model.types import Type
from movebook.interpreter.model.values import Die, Outcome
from movebook.interpreter.odds.rows import FEWEST_ROWS, Rows
from movebook.interpreter.odds.settled import can_stop_early, settled_parts
from movebook.interpreter.run.outcomes import ends

_Code = TypeVar("_Code")
_Finding = TypeVar("_Finding")

# With fewer stages, merging costs more than it saves.
FEWEST_STAGES = 3
_CODE = {shape for shape in vars(c).values() if isinstance(shape, type) and shape.__module__ == c.__name__}
_NOT_CODE = (Type, Die)
_THROWING = {c.Throw, c.Roll, c.Play, c.Call}
_LONG_TO_RUN = {c.Call, c.Shared, c.Choose}
# Code made only of these gives the same odds wherever it runs.
_ONLY_DICE = {c.Const, c.Throw, c.Terms, c.Term, c.Operation, c.Convert, c.Conditional}
# Code made only of these reads nothing but its own frame, and changes nothing else.
_SELF_CONTAINED = _ONLY_DICE | {c.Local, c.Once, c.Where, c.Let, c.If, c.Branch, c.InBand, c.LatestRoll, c.Say, c.Prose}
_READING_THE_MOVE = ("this move", "used", "free", "first free")
_ARITHMETIC = {"+", "-", "*", "<", "<=", ">", ">=", "is", "list", "count", "highest", "lowest", "join"}
_GIVING_DICE = {"highest few", "lowest few", "drop highest", "drop lowest", "join"}
_COUNTING = (c.Const, c.You, c.Operation, c.If, c.Branch, c.Change, c.Say, c.Prose)
_BLIND_TO_ORDER = {"+", "-", "*", "<", "<=", ">", ">=", "is", "in", "not", "and", "or", "list", "count"}
_BLIND_TO_ORDER |= {"highest", "lowest", "highest few", "lowest few"}


class Table(NamedTuple):
    """`on` blocks that follow one another, of which no roll can match two."""

    blocks: tuple[c.On, ...]
    rows: Rows


class Alone(NamedTuple):
    """About a roll whose result follows from its arguments alone. `slots` are the names that its lines give.

    `total` is the code of its last line, if that is its total and the bands read nothing else first; the `opening` has
    the lines before that. The `edges` of the bands cut the totals into stretches. In one that `is_plain` every total
    has the same result, which is put in `results` once it is known.
    """

    slots: list[str]
    says: bool
    results: dict[int, Outcome | None]
    total: c.Expression | None = None
    opening: c.Block = ()
    edges: Sequence[int] = ()
    is_plain: Sequence[bool] = ()


Stage: TypeAlias = list[c.Block | Table]


def _once_each(find: Callable[[_Code], _Finding]) -> Callable[[_Code], _Finding]:
    """Caches by id, since code is slow to hash. The code is kept too, so that nothing else can take its id."""
    found: dict[int, tuple[_Finding, _Code]] = {}
    return lambda code: (found.get(id(code)) or found.setdefault(id(code), (find(code), code)))[0]


class Analysis:
    """The findings about one move and all that it runs.

    With `result_only`, nothing after its result matters. If it `shows_no_sheet`, only that and a refusal do.
    """

    def __init__(self, program: Program, move: Unit, result_only: bool, shows_no_sheet: bool) -> None:
        self._program = program
        self._move = move
        self._shows_no_sheet = shows_no_sheet
        self.settled_parts: Callable[[Unit], tuple[c.Block, c.Block] | None]
        self.settled_parts = _once_each(partial(settled_parts, program)) if result_only else lambda _: None
        self.stages = _once_each(self._stages)
        self.stages_of_move = _once_each(partial(self._stages, is_a_move=True))
        self.rows = _once_each(Rows)
        self.alone = _once_each(self._alone)
        self.is_only_dice = _once_each(_is_only_dice)
        self.has_long_arguments = _once_each(self._has_long_arguments)
        self.ignores_order = _once_each(self._ignores_order)
        self.tested_slot = _once_each(_tested_slot)
        self.names_in_arithmetic = _once_each(_names_in_arithmetic)
        # The ids of the `let` lines whose numbers it may pay to leave out. Finding a block's stages adds to them.
        self.spare_lets: set[int] = set()

    @cached_property
    def has_rules_during(self) -> bool:
        return any(unit.during is not None for unit in self._program.units)

    @cached_property
    def can_stop_early(self) -> bool:
        """Whether nothing that is shown can change once the move has a result."""
        return self._shows_no_sheet and can_stop_early(self._program, self._move)

    @cached_property
    def last_roll(self) -> c.Roll | None:
        """The named roll that the move ends with, if nothing but words can follow it, and only its result is shown."""
        move = self._move
        line = next((line for line in reversed(move.body) if not _is_only_words(line)), None)
        if not (self._shows_no_sheet and type(line) is c.Do and type(line.action) is c.Roll) or move.after:
            return None
        roll = None if line.action.unit is None else self._program.units[line.action.unit]
        if not (roll and roll.scoring) or roll.after or not all(map(_is_only_words, roll.scoring.ons)):
            return None
        # Stages merge ways by what the machine holds, and it would hold nothing of this roll.
        return None if self.stages_of_move(move.body)[1:] or self.settled_parts(move) else line.action

    def _stages(self, block: c.Block, is_a_move: bool = False) -> list[Stage]:
        """The block cut before each statement that throws dice. It is empty if the block is best run as it is."""
        pieces = _pieces(block)
        starts = [place for place, piece in enumerate(pieces) if self._throws(piece)]
        if len(starts) >= FEWEST_STAGES:
            self._note_spare_lets(block)
        cuts = starts[1:] if len(starts) >= FEWEST_STAGES else []
        # What a move does before its dice need not be done again for each way that they fall.
        if is_a_move and starts and find_all(tuple(pieces[: starts[0]]), _LONG_TO_RUN):
            cuts = starts
        # Nor what it does after a roll, for each way that comes to the same outcome.
        ends_of_rolls = [place + 1 for place in starts if self._is_a_roll_of_many_ways(pieces[place][0])]
        cuts = sorted({*cuts, *ends_of_rolls} - {len(pieces)}) if is_a_move else cuts
        if not cuts and len(pieces) == len(block):
            return []
        return [pieces[start:end] for start, end in zip([0, *cuts], [*cuts, len(pieces)], strict=True)]

    def _has_long_arguments(self, roll: c.Roll) -> bool:
        """Whether they call a procedure, or read a top-level value that calls one or goes through a list."""
        nodes, units = find_all(roll.arguments, (c.Call, c.Shared), _NOT_CODE), self._program.units
        is_long = (
            type(each) is c.Call or find_all(units[each.unit].body, (c.Call, c.Where), _NOT_CODE) for each in nodes
        )
        return roll is not self.last_roll and any(is_long)

    def _throws(self, code: tuple[Any, ...]) -> bool:
        units = self._program.units
        nodes = find_all(code, _THROWING, _NOT_CODE)
        return any(type(node) is not c.Call or "throws" in units[node.unit].effects for node in nodes)

    def _is_a_roll_of_many_ways(self, line: object) -> bool:
        """One that is explored by itself has been merged already."""
        if not (isinstance(line, c.Do) and isinstance(line.action, c.Roll)) or line.action.unit is None:
            return False
        return self.alone(self._program.units[line.action.unit]) is None

    def _note_spare_lets(self, block: c.Block) -> None:
        """Those that take a number from dice, if there are several; and those that are worked out from them."""
        spare: dict[str, c.Let] = {}
        thrown = 0
        for line in block:
            if type(line) is c.Let and line.value and self._gives_a_number(line.value):
                thrown += (throws := self._throws(line))
                if throws or any(name.slot in spare for name in find_all(line, {c.Local})):
                    spare[line.slot] = line
        if thrown >= FEWEST_STAGES:
            self.spare_lets.update(map(id, spare.values()))

    def _gives_a_number(self, code: c.Expression) -> bool:
        """Dice that are only named are not read, and so cost nothing."""
        if type(code) is c.Call:
            return self._program.units[code.unit].result.form == "number"
        if type(code) is c.Operation:
            return code.name in ("+", "-", "*", "/", "count") or _is_an_extreme_of_numbers(code)
        return type(code) is c.Convert and code.to == "number"

    def _alone(self, roll: Unit) -> Alone | None:
        """It is None too where a rule that always runs will want the roll's names."""
        assert roll.scoring
        conditions = tuple([band.condition for band in roll.scoring.bands.values()])
        nodes = _code((roll.body, roll.scoring.judge, conditions))
        if not _is_made_of(nodes, _SELF_CONTAINED):
            return None
        for rule in map(self._program.units.__getitem__, roll.after):
            always_runs = not (rule.ability or rule.optional or rule.lasting or rule.within or rule.during)
            if always_runs and any(name.home == "host" for name in find_all(rule.body, {c.Local})):
                return None
        slots = [node.slot for node in nodes if type(node) is c.Let]
        says = any(type(node) is c.Say for node in nodes)
        bands, last = roll.scoring.bands.values(), roll.body[-1]
        ends_in_total = type(last) is c.Let and last.slot == "total"
        if not ends_in_total or roll.scoring.judge or any(band.flag or band.wins for band in bands):
            return Alone(slots, says, {})
        edges = sorted({edge for band in bands for edge in (ends(band)[0], ends(band)[1] + 1)})
        holding = [[band for band in bands if band.holds(low)] for low in edges]
        is_plain = [False, *(bool(some) and not any(band.condition for band in some) for some in holding)]
        return Alone(slots, says, {}, cast(c.Let, last).value, roll.body[:-1], edges, is_plain)

    def _ignores_order(self, loop: c.ForEach) -> bool:
        """Whether its passes only keep count, each by its own item, so that any order comes to the same."""
        program = self._program
        counted = [node for node in _code(loop.body) if type(node) is c.Change]
        targets = {id(change.target) for change in counted}
        slots = {change.target.slot for change in counted if type(change.target) is c.Local}
        for change in counted:
            target, amount = change.target, change.value
            if type(target) is c.Local and target.home == "own" and change.type.form == "number":
                is_plain = change.how in ("add", "subtract")
            else:
                # A field stops at the ends of its range, which is harmless only if it moves one way.
                is_plain = (
                    type(target) is c.Field
                    and isinstance(target.key, str)
                    and target.key not in program.watchers
                    and not any(kind.tied and target.key in kind.fields for kind in program.kinds.values())
                    and change.how == counted[0].how in ("add", "subtract")
                    and not change.type.words
                    and type(amount) is c.Const
                    and type(amount.value) is int
                    and amount.value >= 0
                )
            if not is_plain:
                return False
        for node in _code(loop.body):
            if type(node) is c.Local and id(node) not in targets:
                if node.slot in slots or node.early:
                    return False
            elif id(node) not in targets and type(node) not in _COUNTING:
                return False
        return loop.slot not in slots


def _code(tree: object) -> list[Any]:
    return find_all((tree,), _CODE, _NOT_CODE)


def _is_made_of(nodes: list[Any], shapes: Container[type]) -> bool:
    return all(
        type(node) in shapes and not (type(node) is c.Operation and node.name in _READING_THE_MOVE) for node in nodes
    )


def _is_only_words(line: c.Statement) -> bool:
    if type(line) is c.On:
        return all(map(_is_only_words, line.body))
    return type(line) is c.Say and not line.text.needed


def _is_only_dice(roll: c.Roll) -> bool:
    return _is_made_of(_code(roll.arguments), _ONLY_DICE)


def _pieces(block: c.Block) -> Stage:
    """Each statement as a block by itself, except for the `on` blocks that make a table."""
    pieces: Stage = []
    for are_ranges, group in groupby(block, _tests_ranges):
        lines: tuple[Any, ...] = tuple(group)
        if are_ranges and len(lines) >= FEWEST_ROWS and (rows := Rows([line.reader for line in lines])).are_apart:
            pieces.append(Table(lines, rows))
        else:
            pieces += [(line,) for line in lines]
    return pieces


def _tests_ranges(line: c.Statement) -> bool:
    return type(line) is c.On and not line.first and line.reader.selectors[0].band is None


def _is_an_extreme_of_numbers(code: c.Operation) -> bool:
    return code.name in ("highest", "lowest") and code.operands[1][1:] == (None,)


def _names_in_arithmetic(code: c.Expression) -> list[c.Local | c.Field] | None:
    """The names and the acting sheet's fields that it reads, if it cannot fail so long as they hold numbers."""
    return list(_operands(code)) if all(map(_is_arithmetic, _code(code))) else None


def _operands(code: c.Expression) -> Iterator[c.Local | c.Field]:
    return (name for name in find_all((code,), {c.Local, c.Field}) if type(name) is c.Field or name.slot != "it")


def _is_arithmetic(node: object) -> bool:
    match node:
        case c.Operation(name="/", operands=(_, c.Const(value=int(divisor)))):
            return divisor != 0
        case c.Operation():
            return node.name in _ARITHMETIC or node.name in _GIVING_DICE
        case c.Throw():
            return type(node.amount) is c.Const and not node.sides
        case c.Convert():
            return node.source.form != "words"
        case c.Field():
            return type(node.owner) is c.You and isinstance(node.key, str)
    return type(node) in (c.Const, c.Local, c.You, c.Where)


def _tested_slot(condition: c.Expression) -> str | None:
    """The one name that a condition reads, if it reads it several times, and reads nothing else."""
    slots = []
    for node in _code(condition):
        if type(node) is c.Local and node.slot != "it":
            slots.append(node.slot)
        elif (
            (type(node) is c.Operation and node.name not in _BLIND_TO_ORDER)
            or not isinstance(node, c.Const | c.Local | c.Operation | c.Where | c.Convert)
            or (type(node) is c.Convert and node.to != "number")
            or (type(node) is c.Where and not node.by_face)
            or (type(node) is c.Operation and node.name in ("is", "in", "list") and _holds_a_list(node))
        ):
            return None
    return slots[0] if len(slots) > 1 and len(set(slots)) == 1 else None


def _holds_a_list(node: c.Operation) -> bool:
    """Lists of faces are equal only in the same order."""
    operands = node.operands[:1] if node.name == "in" else node.operands
    return any(
        type(each) is c.Where
        or (type(each) is c.Local and each.slot != "it")
        or (type(each) is c.Operation and each.name.endswith("few"))
        for each in operands
    )
