"""Reads the sheets of one table many times over, and gives the very same object for each that reads as it did."""

from typing import NamedTuple, cast

from movebook.interpreter.model import state as s
from movebook.interpreter.model.abilities import held
from movebook.interpreter.model.events import Viewers, is_among
from movebook.interpreter.model.program import Field, Kind, Program
from movebook.interpreter.model.values import Ref
from movebook.interpreter.run.visibility import Sight
from movebook.interpreter.service.sheets import Sheet, SheetReader

_READINGS_KEPT = 8
# All that `SheetReader.sheet` goes by, besides the rules. Whatever that starts to read must be added in `_basis`.
_Basis = list[object]
# The last few readings of each sheet and entry, by any viewer and in any state.
Readings = dict[Ref, list[tuple[_Basis, Sheet]]]


class _Onward(NamedTuple):
    """A kind's fields that refer to a sheet, and those that hold entries."""

    links: list[Field]
    holders: list[Field]


class Rereader(SheetReader):
    """It gives whole sheets only. Unless the viewer knows just what everyone does, `public` is everyone's reader."""

    def __init__(
        self, program: Program, state: s.State, viewer: str | None, sight: Sight, readings: Readings,
        public: SheetReader | None,
    ) -> None:  # fmt: skip
        super().__init__(program, state, viewer, sight)
        self._readings, self._everyone = readings, public
        self._onward: dict[str, _Onward] = {}
        self._bases: dict[Ref, _Basis] = {}
        self._sheets: dict[Ref, Sheet] = {}

    def sheet(self, ref: Ref, is_inside: bool = False) -> Sheet:
        if ref not in self._sheets:
            assert is_inside == (ref.owner is not None)
            basis = self._bases[ref] if is_inside else self._basis(ref, "", None)
            readings = self._readings.get(ref, [])
            found = next((sheet for earlier, sheet in readings if earlier == basis), None)
            if found is None:
                found = super().sheet(ref, is_inside)
                self._readings[ref] = [(basis, found), *readings[: _READINGS_KEPT - 1]]
            self._sheets[ref] = found
        return self._sheets[ref]

    @property
    def _public(self) -> SheetReader:
        return self._everyone or self

    def _basis(self, ref: Ref, owners: str, outer: Viewers) -> _Basis:
        """For an entry, `owners` has the names on the way to it, and `outer` those who see the field that holds it."""
        world, sight = self.machine.world, self._sight
        stored = world.sheets[ref]
        kind, path, only = world.kinds[stored.kind], f"{owners}.{stored.name}", sight.viewers(ref)
        basis = self._bases[ref] = [stored, path, only, outer]
        for key in filter(None, kind.secrets):
            basis += (seeing := sight.viewers(ref, key)), is_among(self._viewer, seeing)
        if kind.reads:
            self._add_worked_out(basis, stored, kind, self._everyone if only is None else None)
        links, holders = self._onward.get(kind.key) or self._onward_from(kind)
        for field in links:
            if isinstance(other := stored.values[field.position], Ref):
                basis += world[other].name, sight.viewers(other)
        for field in holders:
            if entries := cast(tuple[Ref, ...], stored.values[field.position]):
                seeing = sight.viewers(ref, field.key)
                basis += [self._basis(entry, path, seeing) for entry in entries]
        return basis

    def _add_worked_out(self, basis: _Basis, stored: s.Sheet, kind: Kind, public: SheetReader | None) -> None:
        ref, has = stored.ref, held(self.machine.program, stored) if kind.owned else ()
        for key in kind.reads:
            if key in kind.owned and kind.owned[key] not in has:
                continue
            if key in kind.fields:
                basis.append(self._range(ref, kind.fields[key]))
            else:
                value = self.worked_out(ref, key)
                basis += value, not public or public.worked_out(ref, key) == value, self._steps(ref, key)

    def _onward_from(self, kind: Kind) -> _Onward:
        links = [field for field in kind.fields.values() if field.shape.type.form == "sheet"]
        self._onward[kind.key] = _Onward(links, [field for field in kind.fields.values() if field.entry_kind])
        return self._onward[kind.key]
