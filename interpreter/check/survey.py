"""What the lints know of a ruleset. Each part is worked out when a lint first asks for it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from movebook.grammar.declarations import Creation, Move, Sheet
from movebook.grammar.diagnostic import Span, errors_in
from movebook.grammar.lexer import Token, indent_of, scan_line
from movebook.grammar.names import title_key
from movebook.grammar.nodes import Row, Rows, lines_in
from movebook.interpreter.check.outline import LastRoll, Outline, Place, Write
from movebook.interpreter.load.analysis import Analysis
from movebook.interpreter.model import code as c
from movebook.interpreter.model.program import Field, Kind, Unit
from movebook.interpreter.model.reach import is_question

if TYPE_CHECKING:
    from movebook.interpreter.check.conditions import Conditions

GIVES_A_BONUS = "gives a bonus"
# The sorts of definition that get new lines only from a change that names them.
_SELF_CONTAINED = ("move", "procedure", "rule", "ability", "ready-made")


class Finding(NamedTuple):
    """What a lint yields; lint.py adds the code and the severity. `see` holds other places to show, with captions."""

    message: str
    span: Span
    help: str
    see: Sequence[tuple[str, Span]] = ()


Lints: TypeAlias = "dict[str, Callable[[Survey], Iterable[Finding]]]"
# Each place that a lint has looked at, with what it found there.
Verdicts: TypeAlias = Iterator[tuple[Span, Finding | None]]


class Slot(NamedTuple):
    """A name in one unit. A top-level value is a unit by itself, and has the empty string for its name."""

    unit: int
    name: str


class Survey:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.program = analysis.program
        self.book = analysis.program.book
        self.units = analysis.program.units
        self.errors = errors_in(analysis.diagnostics)
        self._outlines: dict[int, Outline | None] = {}
        self._lines: dict[str, list[str]] = {}
        self._own_files = {name for name, file in self.book.files.items() if file.is_root}
        # See `Conditions.of`.
        self.conditions: dict[bool, Conditions] = {}

    # ------------------------------------------------------------ code

    def outline(self, unit: int) -> Outline:
        if (found := self._outlines.get(unit)) is None:
            self._outlines[unit] = None
            found = self._outlines[unit] = Outline(self.units[unit], self._roll_left_by)
        return found

    def _roll_left_by(self, procedure: int) -> LastRoll | None:
        if self.units[procedure].is_table:
            return None
        if procedure in self._outlines and self._outlines[procedure] is None:
            # It calls itself, and is still being walked.
            return LastRoll() if "throws" in self.units[procedure].effects else None
        outline = self.outline(procedure)
        if outline.latest is outline.start:
            return None
        returns_early = any(place.roll is not outline.latest for _, place in outline.exits)
        return LastRoll(outline.latest.rolls, outline.latest.certain and not returns_early)

    @cached_property
    def outlines(self) -> list[Outline]:
        return [self.outline(unit.id) for unit in self.units if unit.sort != "example"]

    @cached_property
    def callers(self) -> dict[int, list[tuple[c.Call | c.Roll, Place]]]:
        """Where each procedure is called and each named roll is made."""
        found: dict[int, list[tuple[c.Call | c.Roll, Place]]] = defaultdict(list)
        for outline in self.outlines:
            for node, place in (*outline.calls, *outline.rolls):
                if not isinstance(node, c.Play) and node.unit is not None:
                    found[node.unit].append((node, place))
        return found

    def uses_of(self, roll: Unit) -> list[tuple[c.Roll, Place]]:
        return [(node, place) for node, place in self.callers.get(roll.id, ()) if isinstance(node, c.Roll)]

    @cached_property
    def readers(self) -> dict[int | None, list[tuple[c.On, Place]]]:
        """The `on` blocks that may read each named roll, its own among them."""
        found = defaultdict(list)
        for on, place in (each for outline in self.outlines for each in outline.ons):
            for unit in {roll.unit for roll, _ in place.roll.rolls} or {place.unit.id}:
                found[unit].append((on, place))
        return found

    @cached_property
    def hosts(self) -> dict[int, Unit]:
        """The move, roll, procedure or value that each `before` or `after` rule is attached to."""
        return {rule: unit for unit in self.units for rule in (*unit.before, *unit.after)}

    def slot_of(self, name: c.Local, unit: Unit) -> Slot:
        if name.home == "own":
            return Slot(unit.id, name.slot)
        host = self.hosts.get(unit.id)
        if host and (name.home == "host" or host.sort == "move"):
            return Slot(host.id, name.slot)
        if name.home == "move" and unit.within:
            return Slot(self.program.moves[unit.within], name.slot)
        return Slot(unit.id, name.slot)

    def writes(self, slot: Slot) -> Sequence[tuple[Write, Place]]:
        return self.outline(slot.unit).writes.get(slot.name, ())

    def only_write(self, slot: Slot) -> Write | None:
        return writes[0][0] if len(writes := self.writes(slot)) == 1 else None

    def owners(self, field: c.Field, place: Place) -> list[Kind]:
        """The kinds of sheet that it may be read from."""
        kinds = self.program.kinds
        if isinstance(field.owner, c.Tie):
            return [kind for kind in kinds.values() if kind.for_each]
        return [kinds[place.unit.kind]] if isinstance(field.owner, c.You) else list(kinds.values())

    def declarations(self, node: c.Expression, place: Place) -> list[Field | c.Ask]:
        """The fields or questions that a name may stand for. Empty if it may be anything else."""
        if isinstance(node, c.Field) and isinstance(node.key, str):
            owners = self.owners(node, place)
            if not any(node.key in kind.derived for kind in owners):
                return [kind.fields[node.key] for kind in owners if node.key in kind.fields]
        elif isinstance(node, c.Shared) and is_question(self.units[node.unit]):
            return [line for line in self.units[node.unit].body if isinstance(line, c.Ask)]
        elif isinstance(node, c.Local):
            return self._questions.get(self.slot_of(node, place.unit), [])
        return []

    def words_of(self, node: c.Expression, place: Place) -> list[str]:
        """The keys of the words that a question or a field may hold, or none if that is not known."""
        if isinstance(node, c.Shared):
            types = [self.units[node.unit].result]
        else:
            types = [each.shape.type for each in self.declarations(node, place)]
        return [word.key for type in types if type.form == "words" for word in type.words]

    @cached_property
    def _questions(self) -> dict[Slot, list[Field | c.Ask]]:
        """For each name that only `ask` lines declare, those lines."""
        return {
            Slot(outline.unit.id, name): [write for write, _ in writes if isinstance(write, c.Ask)]
            for outline in self.outlines
            for name, writes in outline.writes.items()
            if all(isinstance(write, c.Ask | c.Change) for write, _ in writes)
        }

    def is_read(self, unit: Unit, name: str) -> bool:
        """Whether one of its names is read for anything but adding to it, by itself or by a rule."""
        return name in self.outline(unit.id).names_read or Slot(unit.id, name) in self._read_by_rules

    @cached_property
    def _read_by_rules(self) -> set[Slot]:
        rules = (outline for outline in self.outlines if outline.unit.sort == "rule")
        return {self.slot_of(name, each.unit) for each in rules for name, _ in each.reads if name.home != "own"}

    @cached_property
    def changed_from_outside(self) -> dict[Slot, list[tuple[c.Change | c.Reroll, Place]]]:
        """What rules do to other units' names and to totals, and what anything does to top-level values."""
        found: dict[Slot, list[tuple[c.Change | c.Reroll, Place]]] = defaultdict(list)
        for outline in self.outlines:
            for node, place in outline.changes:
                if isinstance(node.target, c.Local):
                    found[self.slot_of(node.target, place.unit)].append((node, place))
                elif isinstance(node.target, c.Shared):
                    found[Slot(node.target.unit, "")].append((node, place))
                elif isinstance(node.target, c.Total) and place.unit.id in self.hosts:
                    found[Slot(self.hosts[place.unit.id].id, "total")].append((node, place))
        return dict(found)

    @cached_property
    def _outcome_changers(self) -> set[int | None]:
        """The units in which an outcome may be set, raised or lowered. None stands for any."""
        found: set[int | None] = set()
        for outline in self.outlines:
            if outline.changes and any(type(node.target) is c.LatestRoll for node, _ in outline.changes):
                unit, host = outline.unit, self.hosts.get(outline.unit.id)
                found.add(unit.id)
                if unit.sort == "rule":
                    inside = self.program.moves.get(unit.within or "")
                    found.add(host.id if host and host.sort in ("roll", "move") else inside)
        return found

    def outcome_may_change(self, *units: int | None) -> bool:
        changers = self._outcome_changers
        return None in changers or not changers.isdisjoint(units)

    def bonuses_in(self, unit: Unit) -> list[tuple[c.Bonus | c.Call, Place]]:
        """Its lines that change the roll at hand, by themselves or through a phrase that makes no roll of its own."""
        if GIVES_A_BONUS not in unit.effects:
            return []
        outline = self.outline(unit.id)
        calls = [(call, place) for call, place in outline.calls if isinstance(call, c.Call)]
        effects = ((call, place, self.units[call.unit].effects) for call, place in calls)
        giving = [(call, place) for call, place, does in effects if GIVES_A_BONUS in does and "throws" not in does]
        return [*outline.bonuses, *giving]

    @cached_property
    def bonus_may_wait(self) -> set[int]:
        """The units whose rolls may find a bonus waiting: all that runs in a move along with a line that gives one."""
        givers = [outline.unit for outline in self.outlines if outline.bonuses]
        seen = {unit.id for unit in givers}
        for unit in givers:
            outer = [place.unit for _, place in self.callers.get(unit.id, ())]
            if unit.sort == "rule":
                host = self.hosts.get(unit.id)
                if host is None:
                    return {each.id for each in self.units}
                # The roll takes the bonus of its own `before` rule at once.
                outer = [] if host.scoring and unit.id in self._runs_before else [host]
            givers += [each for each in {each.id: each for each in outer}.values() if each.id not in seen]
            seen.update(each.id for each in outer)
        for unit in givers:
            played = (self.program.moves[key] for key in unit.plays if key in self.program.moves)
            inner = {*unit.links, *unit.before, *unit.after, *played} - seen
            givers += [self.units[each] for each in inner if not self.units[each].is_table]
            seen |= inner
        return {unit.id for unit in givers}

    @cached_property
    def _runs_before(self) -> set[int]:
        return {rule for unit in self.units for rule in unit.before}

    @cached_property
    def bonus_rules(self) -> dict[int, list[Unit]]:
        """The rules that give a bonus before each named roll."""
        rules = {unit.id: [self.units[rule] for rule in unit.before] for unit in self.units if unit.scoring}
        return {roll: [rule for rule in each if GIVES_A_BONUS in rule.effects] for roll, each in rules.items()}

    @cached_property
    def rows(self) -> set[Span]:
        """Where the rows of tables are. In checked code each is an `on` block."""
        return {row.span for table in self.book.all(Move) for row in rows_of(table)}

    # ------------------------------------------------------------ text

    @cached_property
    def own_lines(self) -> list[object]:
        """As parsed, all the lines of each definition that the linted files may have had a hand in, used or not."""
        return self._lines_of(is_own=True)

    @cached_property
    def base_lines(self) -> list[object]:
        """Those of every other definition."""
        return self._lines_of(is_own=False)

    def _lines_of(self, is_own: bool) -> list[object]:
        chosen: list[object] = [
            each
            for sort, held in self.book.definitions.items()
            for key, each in held.items()
            if is_own == (sort not in _SELF_CONTAINED or self.is_own(each.span) or (sort, key) in self._amended)
        ]
        sheets = self.book.all(Sheet) if is_own else ()
        chosen += [note for sheet in sheets for note in sheet.notes if isinstance(note, Creation)]
        return list(chain.from_iterable(map(lines_in, chosen)))

    @cached_property
    def _amended(self) -> set[tuple[str, str]]:
        return {key for key in self.book.changes if self.amendments(key)}

    @cached_property
    def referred_to(self) -> set[Span]:
        """Where each name that is used somewhere is declared."""
        return set(self.analysis.references.values())

    def lines(self, file: str) -> list[str]:
        if file not in self._lines:
            self._lines[file] = self.book.files[file].text.split("\n")
        return self._lines[file]

    def files_with(self, opening: str) -> set[str]:
        """The linted files in which some line opens with this pattern, in any case."""
        # A search for the line break is many times quicker than one for `^`.
        pattern = re.compile(rf"\n[^\S\n]*{opening}", re.IGNORECASE)
        return {name for name in self._own_files if pattern.search(f"\n{self.book.files[name].text}")}

    def text(self, span: Span) -> str:
        return self.lines(span.file)[span.line - 1][span.column - 1 : span.end - 1]

    def prose_lines(self, sign: str, mark: str = "") -> Iterator[list[Token]]:
        """The tokens of each line of the linted files that ends in prose, and has this sign and this pattern in it."""
        pattern = re.compile(mark)
        for file in self.book.files.values():
            # Read as in a move, `-1, 0  # blank` in a `die` would be an option. A line with a comment has no prose.
            comments = {comment.span.line for comment in file.comments}
            for number, line in enumerate(self.lines(file.name), 1) if file.is_root else ():
                if sign in line and pattern.search(line) and number not in comments:
                    tokens = scan_line(
                        line, file.name, number, "table" if line.lstrip()[0].isdigit() else "move"
                    ).tokens
                    if tokens and tokens[-1].type == "PROSE":
                        yield tokens

    def is_own(self, span: Span) -> bool:
        """Whether it is in the ruleset being linted, not in one of its bases."""
        return span.file in self._own_files

    def amendments(self, *definitions: Unit | tuple[str, str]) -> list[Span]:
        """The lines of the ruleset being linted that changed one of these."""
        keys = ((each.sort, each.key) if isinstance(each, Unit) else each for each in definitions)
        return [span for key in keys for span in self.book.changes.get(key, ()) if self.is_own(span)]

    def at_amendment(self, finding: Finding, *definitions: Unit | tuple[str, str]) -> Finding:
        """Warnings in a base are not shown, so this moves one to the line that amended one of these definitions."""
        changes = self.amendments(*definitions)
        if self.is_own(finding.span) or not changes:
            return finding
        there = ("After that change, it shows here.", finding.span)
        return finding._replace(span=changes[-1], see=(there, *finding.see))

    # ------------------------------------------------------------ declarations with errors

    @cached_property
    def _keys_with_errors(self) -> set[str]:
        """Every word, as a key, of a declaration that did not parse, and of the heading of one with an error."""
        keys = set(self.book.unread)
        faulty: dict[str, set[int]] = defaultdict(set)
        for error in self.errors:
            if error.span and error.span.file in self.book.files:
                faulty[error.span.file].add(error.span.line)
        for file, numbers in faulty.items():
            for heading in _headings_over(self.lines(file), numbers):
                tokens = scan_line(heading, file, 1, heading).tokens
                keys.update(title_key(token.text) if token.type == "STRING" else token.key for token in tokens)
        return keys

    @property
    def lacks_a_base(self) -> bool:
        return "extends" in self._keys_with_errors

    def is_error_free(self, unit: Unit) -> bool:
        """Whether neither it nor anything that it uses directly has an error."""
        broken = self._keys_with_errors
        return not broken or (unit.key not in broken and all(self.units[link].key not in broken for link in unit.links))

    @cached_property
    def error_free(self) -> list[Outline]:
        if not self._keys_with_errors:
            return self.outlines
        return [outline for outline in self.outlines if self.is_error_free(outline.unit)]

    @cached_property
    def concerned(self) -> list[Outline]:
        """Those of `error_free` in which a warning may be shown. One in a base's own lines never is."""
        return [outline for outline in self.error_free if self.concerns(outline.unit)]

    def concerns(self, unit: Unit) -> bool:
        if self.is_own(unit.span) or (unit.sort, unit.key) in self._amended:
            return True
        # Bands, rows and named lists are copied in from other definitions, which the linted files may have changed.
        return bool(unit.scoring or unit.is_table or (unit.lists and any(choice.source for choice in unit.lists)))

    @cached_property
    def lists(self) -> list[tuple[c.Choose, Place]]:
        return [each for outline in self.concerned for each in outline.lists]

    def true_of_every_use(
        self, judge: Callable[[Outline], Verdicts], only: Callable[[Outline], object] | None = None
    ) -> Iterator[Finding]:
        """A list or procedure is checked once for each use. This keeps a finding only if it holds in them all.

        `only` picks out the outlines that have anything to judge.
        """
        found = _agreed(judge, filter(only, self.concerned))
        # A base's line may have other uses in the base, which matter only if its finding has moved to an amendment.
        if any(not self.is_own(span) and self.is_own(finding.span) for span, finding in found.items()):
            found = _agreed(judge, filter(only, self.error_free))
        return iter(found.values())


def _agreed(judge: Callable[[Outline], Verdicts], outlines: Iterable[Outline]) -> dict[Span, Finding]:
    found: dict[Span, Finding | None] = {}
    for outline in outlines:
        for span, verdict in judge(outline):
            found[span] = verdict and found.get(span, verdict)
    return {span: finding for span, finding in found.items() if finding}


def rows_of(move: Move) -> tuple[Row, ...]:
    return next((line.lines for line in move.body if isinstance(line, Rows)), ()) if move.is_table else ()


def _headings_over(lines: list[str], numbers: set[int]) -> set[str]:
    found, heading = set(), None
    for number, line in enumerate(lines, 1):
        is_code = line.strip() and not line.lstrip().startswith("#")
        if is_code and (heading is None or len(indent_of(line)) <= len(indent_of(heading))):
            heading = line
        if number in numbers and heading:
            found.add(heading)
    return found
