"""A change to a sheet, in words. Transcripts, recaps and undo all say it this way."""

from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from typing import Any

from movebook.grammar.names import fold, listed, possessive, title_key
from movebook.interpreter.model import code as c
from movebook.interpreter.model import ready_mades
from movebook.interpreter.model.program import Field, Kind, Program
from movebook.interpreter.model.state import LASTING_RULES
from movebook.interpreter.model.values import raw_text

# From a sheet's name, through fields and entries' names by turns.
Path = Sequence[str]


def size_of(kind: Kind, field: Field) -> Field | None:
    """For a clock, the field that it fills up to: one that is never 0."""
    high = field.shape.high
    size = kind.fields.get(str(high.key)) if isinstance(high, c.Field) else None
    return size if size and type(size.initial) is int and size.initial > 0 else None


def main_number(program: Program, kind: Kind) -> Field | None:
    """The one number that a clock or an entry is for, if it has just one: that is what "Alarm 2" means."""
    numbers = [
        field
        for field in kind.fields.values()
        if field.shape.type.form == "number" and f"{kind.key}.{field.key}" not in program.book.bookkeeping
    ]
    sizes = [size for field in numbers if (size := size_of(kind, field))]
    numbers = [field for field in numbers if field not in sizes]
    return numbers[0] if len(numbers) == 1 else None


def does(who: str, verb: str) -> str:
    return f"You {verb}" if who == "you" else f"{who} {verb}s"


def allowances_in(
    program: Program, kind: str | None = None, held: Container[str] | None = None
) -> dict[str, c.Allowance]:
    """The moves, rules and options that can be used only so often, by the folded title that a sheet lists.

    Given the abilities that are `held`, it leaves out what needs any other.
    """
    found: list[c.Allowance | None] = []
    for unit in (unit for unit in program.units if kind in (None, unit.kind)):
        if held is not None and unit.ability and not (unit.ability in held or unit.holder or unit.lasting):
            continue
        found += [unit.allowance, *(line.allowance for line in unit.body[:1] if isinstance(line, c.UseUp))]
        found += [option.allowance for choice in unit.lists for option in choice.options]
    return {fold(each.title): each for each in found if each}


def uses_of(allowance: c.Allowance, spent: Sequence[Any]) -> int:
    """How many are left, given what a sheet lists."""
    return max(allowance.times - sum(fold(str(title)) == fold(allowance.title) for title in spent), 0)


class ChangeText:
    """What belongs to the `actor` is named without its owner. With `exact`, names are spelled as in the rules and
    nothing counts as bookkeeping. `root` is always the kind of the sheet that a path starts at.
    """

    def __init__(self, program: Program, exact: bool = False, actor: str | None = None) -> None:
        self.program = program
        self.exact = exact
        self.actor = actor

    def name(self, name: str) -> str:
        return name if self.exact else self.program.book.shown(name)

    def value(self, value: Any) -> str:
        return (raw_text(value) if self.exact else self.program.book.spoken(value)) or "empty"

    def is_bookkeeping(self, root: str, path: Path) -> bool:
        fields = (f"{kind.key}.{fold(name)}" for kind, name in zip(self._kinds(root, path), path[1::2], strict=False))
        return not self.exact and not self.program.book.bookkeeping.isdisjoint(fields)

    def is_bookkeeping_name(self, name: str) -> bool:
        """For a top-level value, or the title of a lasting rule."""
        # A private value's key has a mark after its name.
        keys = {key.partition("~")[0] for key in self.program.book.bookkeeping}
        return not self.exact and not keys.isdisjoint((fold(name), f'"{title_key(name)}"'))

    def field(self, root: str, path: Path, old: Any, new: Any) -> str:
        if len(path) > 3 and self._tie_kind(root, path[:-1]):
            return self.difference(self._tie(path[:-1]), old, new)
        if self.counts_uses(root, path) and isinstance(old, list) and isinstance(new, list):
            return self._uses(path[:-1], old, new)
        name, holder = self.name(path[-1]), self._holder(path[:-1])
        if self._holds_abilities(root, path) and isinstance(old, list) and isinstance(new, list):
            gained, lost = ([str(title) for title in side] for side in gained_and_lost(old, new))
            who, sides = self._holder(path[:-1], always=True), (("lose", lost), ("gain", gained))
            parts = [f"{does(who, verb)} {listed(titles, 'and')}" for verb, titles in sides if titles]
            if parts:
                return "; ".join(parts)
        if isinstance(old, list) and isinstance(new, list):
            gained, lost = gained_and_lost(old, new)
            if bool(gained) != bool(lost):
                who = self._holder(path[:-1], always=True)
                return f"{does(who, 'gain' if gained else 'lose')} {self.value(gained or lost)} ({name})"
        if isinstance(new, bool) and not self.exact:
            of_entry = f"{holder}: {'now' if new else 'no longer'} {name}"
            return of_entry if len(path) > 2 else f"{self._owned(path[:-1], name)}: {self.value(new)}"
        subject = holder if self._is_main_number(root, path) and holder else self._owned(path[:-1], name)
        return self.difference(subject, old, new)

    def _holds_abilities(self, root: str, path: Path) -> bool:
        kinds = self._kinds(root, path)
        return not self.exact and len(kinds) == len(path) // 2 and kinds[-1].abilities_field == fold(path[-1])

    def _says_what_it_copies(self, root: str, path: Path) -> bool:
        kinds = self._kinds(root, path)
        return not self.exact and len(kinds) == len(path) // 2 and kinds[-1].like_field == fold(path[-1])

    def counts_uses(self, root: str, path: Path) -> bool:
        """Whether this is the field in which a sheet lists what it has used."""
        kinds = self._kinds(root, path)
        return not self.exact and len(kinds) == len(path) // 2 and kinds[-1].uses_field == fold(path[-1])

    def uses_left(self, allowance: c.Allowance, left: int) -> str:
        until = f" until the {self.name(allowance.period)} ends" if allowance.period else ""
        return f"{left} use{'s' * (left != 1)} left{until}" if left else f"used up{until}"

    def limited(self, title: str) -> str:
        """An option is listed as its move's title and its label."""
        move, colon, label = title.rpartition(": ")
        is_option = colon and label.isidentifier() and title_key(title) not in self.program.moves
        return f"{self.name(label)} ({move})" if is_option else title

    @cached_property
    def _allowances(self) -> dict[str, c.Allowance]:
        return allowances_in(self.program)

    def _uses(self, holder: Path, old: list[Any], new: list[Any]) -> str:
        gained, lost = gained_and_lost(old, new)
        parts = []
        for title in dict.fromkeys(map(str, (*gained, *lost))):
            allowance = self._allowances.get(fold(title))
            if allowance is None:
                state = "is marked as used" if title in gained else "is no longer marked as used"
            elif (left := uses_of(allowance, new)) == allowance.times:
                state = "can be used again"
            else:
                state = f"{'has' if left else 'is'} {self.uses_left(allowance, left)}"
            parts.append(f"{self._owned(holder, self.limited(allowance.title if allowance else title))} {state}")
        return "; ".join(parts)

    def _tie_kind(self, root: str, path: Path) -> Kind | None:
        """The hidden kind, if the path leads to a number that is kept for another sheet."""
        kinds = self._kinds(root, path)
        return kinds[-1] if len(kinds) == len(path) // 2 + 1 and kinds[-1].for_each else None

    def _tie(self, path: Path) -> str:
        return self._owned(path[:-2], f"{self.name(path[-2])} with {path[-1]}")

    def difference(self, subject: str, old: Any, new: Any) -> str:
        if not self.exact and old in (None, ""):
            return f"{subject}: {self.value(new)}"
        return f"{subject} {self.value(old)} → {self.value(new)}".strip()

    def created(self, root: str, path: Path, values: Mapping[str, Any]) -> str:
        """`values` holds the fields that do not have their usual start; entries among them, likewise, by name."""
        named = self._with_values(root, path, values, is_whole=True)
        if len(path) == 1:
            return f"New {self._kind_name(root, path)} created: {named}"
        return f"{does(self._holder(path[:-2], always=True), 'gain')} the {self._kind_name(root, path)} {named}"

    def removed(self, root: str, path: Path) -> str:
        if len(path) == 1:
            return f"{path[0]} is gone"
        if self._tie_kind(root, path):
            return f"{self._tie(path)} is gone"
        who = self._holder(path[:-2], always=True)
        return f"{does(who, 'lose')} the {self._kind_name(root, path)} {self._with_values(root, path, {}, True)}"

    def lasting(self, title: str, uses: int | None = None, until: str | None = None) -> str:
        limits = [f"for {uses} use{'s' * (uses != 1)}"] if uses else []
        return " ".join([f"“{title}”", *limits, *([f"until the {self.name(until)} ends"] if until else [])])

    def saved(self, whole_path: Path, old: Any, new: Any) -> str:
        """A change as the journal keeps it: see `store.changes.Change`."""
        root, path = fold(whole_path[0]), whole_path[1:]
        if len(path) % 2 and (tie := self._tie_kind(root, path)) and new is not None:
            if isinstance(new, str):
                return f"{self._tie(path)} is now with {new}"
            start = next(iter(tie.fields.values())).initial if old is None else old
            return self.difference(self._tie(path), None if start == new else start, new)
        if len(path) % 2:
            if isinstance(new, str):
                return f"{old} is now called {new}"
            return self.created(root, path, new) if isinstance(new, dict) else self.removed(root, path)
        if path[-1] != LASTING_RULES or not (isinstance(old, list) and isinstance(new, list)):
            return self.field(root, path, old, new)
        gained, lost = ([self._lasting(each) for each in side] for side in gained_and_lost(old, new))
        who = self._holder(path[:-1], always=True)
        parts = (f"{does(who, verb)} {', '.join(texts)}" for verb, texts in (("lose", lost), ("gain", gained)) if texts)
        return "; ".join(parts)

    def subject(self, whole_path: Path) -> str:
        """The sheet, entry or field that a saved change is to."""
        path = whole_path[1:]
        if len(path) % 2 and self._tie_kind(fold(whole_path[0]), path):
            return self._tie(path)
        return self._holder(path) if len(path) % 2 else self._owned(path[:-1], self.name(path[-1]))

    def _lasting(self, held: Any) -> str:
        if not isinstance(held, dict):
            return self.lasting(str(held))
        return self.lasting(str(held.get("title")), held.get("uses"), held.get("until"))

    def _with_values(self, root: str, path: Path, values: Mapping[str, Any], is_whole: bool = False) -> str:
        parts = self._where_kept(root, path) if is_whole else []
        for name, value in values.items():
            if name == LASTING_RULES and isinstance(value, list):
                parts += map(self._lasting, value)
            elif self.is_bookkeeping(root, [*path, name]):
                continue
            elif self.counts_uses(root, [*path, name]) and isinstance(value, list):
                parts.append(f"has used {', '.join(self.limited(str(title)) for title in value)}")
            elif self._holds_abilities(root, [*path, name]) and isinstance(value, list):
                parts.append(f"with {listed(map(str, value), 'and')}")
            elif self._says_what_it_copies(root, [*path, name]):
                by_name = ready_mades.named(self._kinds(root, [*path, name])[-1], path[-1])
                parts[:0] = [] if by_name and by_name.title == value else [f"like {self.value(value)}"]
            elif isinstance(value, dict) and self._tie_kind(root, [*path, name, ""]):
                parts += [f"{self.name(name)} with {other} {number}" for other, number in value.items()]
            elif isinstance(value, dict):
                entries = (
                    self._with_values(root, [*path, name, entry], own if isinstance(own, dict) else {})
                    for entry, own in value.items()
                )
                parts.append(f"{self.name(name)}: {', '.join(entries)}")
            elif isinstance(value, bool):
                parts.append(f"{'' if value else 'not '}{self.name(name)}")
            else:
                parts.append(f"{self.name(name)} {self.value(value)}")
        return f"{self._entry(path)} ({', '.join(parts)})" if parts else self._entry(path)

    def _where_kept(self, root: str, path: Path) -> list[str]:
        """An entry's list is named if its owner has an earlier one of the same kind, as weaknesses come after tags."""
        kinds = self._kinds(root, path)
        if len(path) < 3 or len(kinds) != len(path) // 2 + 1:
            return []
        first = next(field for field in kinds[-2].fields.values() if field.entry_kind == kinds[-1].key)
        return [] if first.key == fold(path[-2]) else [f"in {self.name(path[-2])}"]

    def _entry(self, path: Path) -> str:
        """A name that is a phrase would run into its sentence: "You gain the modifier against the ogre"."""
        name = path[-1]
        return f"“{name}”" if len(path) > 1 and " " in name and name[0].islower() and not self.exact else name

    def _holder(self, path: Path, always: bool = False) -> str:
        """A sheet or an entry, by its owner and its own name."""
        owner = "" if path[0] == self.actor and not (always and len(path) == 1) else path[0]
        return owner if len(path) == 1 else f"{possessive(owner) if owner else ''} {path[-1]}".strip()

    def _owned(self, path: Path, name: str) -> str:
        holder = self._holder(path)
        return f"{holder if len(path) > 1 and holder != path[-1] else possessive(holder)} {name}" if holder else name

    def _kinds(self, root: str, path: Path) -> list[Kind]:
        """Of the sheet and of each entry on the way, as far as today's rules still have them."""
        kinds = self.program.kinds
        # Events saved by the first release do not say what kind their sheet is.
        first = kinds.get(root) or next((k for k in kinds.values() if path[1:] and fold(path[1]) in k.fields), None)
        found = [first] if first else []
        for name in path[1:-1:2]:
            field = found[-1].fields.get(fold(name)) if found else None
            if not (field and field.entry_kind):
                break
            found.append(kinds[field.entry_kind])
        return found

    def _kind_name(self, root: str, path: Path) -> str:
        kinds = self._kinds(root, path)
        return self.name(kinds[-1].name) if len(kinds) == len(path) // 2 + 1 else root if len(path) == 1 else "entry"

    def _is_main_number(self, root: str, path: Path) -> bool:
        kinds = self._kinds(root, path)
        field = main_number(self.program, kinds[-1]) if len(kinds) == len(path) // 2 and not self.exact else None
        if field is None or field.key != fold(path[-1]):
            return False
        # Players may go by a value that is worked out from it, as they count a track's boxes and not its ticks.
        is_clock = kinds[-1].drawn.get(field.key) == "clock" or bool(size_of(kinds[-1], field))
        return is_clock or (len(path) > 2 and not kinds[-1].derived)


def gained_and_lost(old: list[Any], new: list[Any]) -> tuple[list[Any], list[Any]]:
    gained, lost = list(new), []
    for item in old:
        gained.remove(item) if item in gained else lost.append(item)
    return gained, lost
