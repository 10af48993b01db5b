"""A change to a sheet, as a page's log has it: a short note, in the terms of marking a sheet of paper."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from movebook.grammar.names import fold, possessive
from movebook.interpreter.model.change_text import ChangeText, Path, gained_and_lost
from movebook.interpreter.model.program import Kind
from movebook.interpreter.views.wording import capitalised, signed

# A long row of boxes is drawn as ten, with several marks in each.
LONG_TRACKS = range(30, 101, 10)
_FRACTIONS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}
_SIDES = {"2", "3", "4", "6", "8", "10", "12", "20", "100"}
# Labels that can follow "is now". Any other yes/no is told as a box that is ticked.
_STATE = re.compile(
    r"(\w+[^e]ed|dead|alive|hidden|(un)?(seen|known)|broken|burnt|spent|lost|worn|immune|temporary|unconscious)"
    r"|(in|out of|on|off|at|under) .+",
    re.IGNORECASE,
)


class ScreenText(ChangeText):
    """A name that someone typed for an entry is quoted wherever it would run into the words around it."""

    def field(self, root: str, path: Path, old: Any, new: Any) -> str:
        if self.counts_uses(root, path) or self._holds_abilities(root, path):
            return super().field(root, path, old, new)
        if isinstance(new, bool):
            return self.switched(path, new)
        if isinstance(old, list) and isinstance(new, list):
            gained, lost = gained_and_lost(old, new)
            where = self._owned(path[:-1], self.name(path[-1]))
            parts = [f"Crossed off {where}: {self.value(lost)}"] if lost else []
            parts += [f"{'added' if lost else 'Added'} to {where}: {self.value(gained)}"] if gained else []
            if parts:
                return "; ".join(parts)
        if type(new) is int and self._is_a_die(root, path):
            return self.difference(self._owned(path[:-1], self.name(path[-1])), old and f"d{old}", f"d{new}")
        kinds = self._kinds(root, path)
        drawn = self._in_boxes(kinds[-1], path, old, new) if len(kinds) == len(path) // 2 else None
        return drawn or super().field(root, path, old, new)

    def _is_a_die(self, root: str, path: Path) -> bool:
        kinds = self._kinds(root, path)
        field = kinds[-1].fields.get(fold(path[-1])) if len(kinds) == len(path) // 2 else None
        return field is not None and is_a_die(self.name(path[-1]), [word.text for word in field.shape.type.words])

    def _in_boxes(self, kind: Kind, path: Path, old: Any, new: Any) -> str | None:
        """For a long track, which the sheet does not draw a mark to a box."""
        field = kind.fields.get(fold(path[-1]))
        if field is None or type(new) is not int:
            return None
        subject, size = self._owned(path[:-1], self.name(path[-1])), field.shape.fixed_range[1] or 0
        if kind.drawn.get(field.key) == "boxes" and size in LONG_TRACKS and type(old) is int and min(old, new) >= 0:
            if len(kind.drawn) == 1 and (len(path) > 2 or kind.key != self.program.first_kind):
                subject = self._holder(path[:-1], always=True)
            return f"{subject}: {full_boxes(old, size)} → {full_boxes(new, size)} of 10 boxes"
        return None

    def switched(self, path: Path, is_on: bool) -> str:
        label, holder = self.name(path[-1]), self._holder(path[:-1])
        if not _STATE.fullmatch(label):
            return f"{'Ticked' if is_on else 'Unticked'}{f' for {holder}' if holder else ''}: {label}"
        state = f"{'now' if is_on else 'no longer'} {label}"
        return f"{holder} is {state}" if holder else capitalised(state)

    def difference(self, subject: str, old: Any, new: Any) -> str:
        before, after = (self.value(each).replace("-", "−" if type(each) is int else "-") for each in (old, new))
        if not subject and type(old) is int and type(new) is int:
            # Two bare numbers would not say what they count.
            return signed(new - old)
        if old in (None, ""):
            return f"{subject}: {after}"
        return f"{subject}{':' * bool(subject and type(old) is not int)} {before} → {after}".strip()

    def created(self, root: str, path: Path, values: Mapping[str, Any]) -> str:
        if len(path) == 1:
            # A whole sentence would swamp the line, and it is there to read on the sheet.
            brief = {name: each for name, each in values.items() if not (isinstance(each, str) and each.endswith("."))}
            return super().created(root, path, brief)
        named, kind = self._with_values(root, path, values), self._kind_name(root, path)
        if self._goes_by_its_kind(root, path):
            holder = self._holder(path[:-2])
            return f"New {kind}{f' for {holder}' if holder else ''}: {named}"
        return f"Added to {self._owned(path[:-2], self.name(path[-2]))}: {named}"

    def removed(self, root: str, path: Path) -> str:
        if len(path) == 1 or self._tie_kind(root, path):
            return super().removed(root, path)
        if self._goes_by_its_kind(root, path):
            kind, holder = capitalised(self._kind_name(root, path)), self._holder(path[:-2])
            return f"{kind} crossed off{f' for {holder}' if holder else ''}: {path[-1]}"
        return f"Crossed off {self._owned(path[:-2], self.name(path[-2]))}: {path[-1]}"

    def _with_values(self, root: str, path: Path, values: Mapping[str, Any], is_whole: bool = False) -> str:
        shown = {
            name: f"d{value}" if type(value) is int and self._is_a_die(root, [*path, name]) else value
            for name, value in values.items()
        }
        return super()._with_values(root, path, shown, is_whole)

    def _goes_by_its_kind(self, root: str, path: Path) -> bool:
        """Whether its list is named after its kind, as statuses are, and weaknesses of the kind `tag` are not."""
        kind = fold(self._kind_name(root, path))
        return fold(self.name(path[-2])) in (kind, f"{kind}s", f"{kind}es", f"{kind[:-1]}ies")

    def _entry(self, path: Path) -> str:
        return path[-1]

    def _holder(self, path: Path, always: bool = False) -> str:
        if len(path) == 1:
            return super()._holder(path, always)
        if path[0] != self.actor:
            return f"{possessive(path[0])} “{path[-1]}”"
        return path[-1] if path[-1][:1].isupper() else f"“{path[-1]}”"

    def _owned(self, path: Path, name: str) -> str:
        holder = self._holder(path)
        return f"{holder} {name}" if holder.endswith("”") else super()._owned(path, name)


def dice_in_words(text: str) -> str:
    """Spells out the `kh3` of 4d6kh3."""

    def spelled(found: re.Match[str]) -> str:
        verb, end = {"k": "keeping", "d": "dropping"}[found[1]], {"h": "highest", "l": "lowest"}[found[2]]
        return f", {verb} the {end}" + f" {found[3]}" * (found[3] != "1")

    return re.sub(r"(?:(?<=\d)|(?<=dice) )([kd])([hl])(\d+)\b", spelled, text)


def is_a_die(label: str, choices: Sequence[str]) -> bool:
    """Whether a field says which die to throw. One that holds a face would have a 1 among its choices."""
    return label.lower().rpartition(" ")[2] == "die" and bool(choices) and _SIDES.issuperset(choices)


def full_boxes(marks: int, size: int) -> str:
    full, rest = divmod(Fraction(10 * marks, size), 1)
    return f"{full or ''}{_FRACTIONS.get(str(rest), f' {rest}')}".strip() if rest else str(full)
