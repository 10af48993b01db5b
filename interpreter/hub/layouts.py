"""Keeps the layout of each sheet, and of each part of one, for as long as nothing that it shows has changed.

Viewers share it if they read the sheet alike, may do the same with it, and know of the same sheets for it to name.
"""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from movebook.interpreter.hub.game import Game
from movebook.interpreter.hub.offers import Rights
from movebook.interpreter.hub.screens.parts import Parts
from movebook.interpreter.hub.screens.sheets import Layout
from movebook.interpreter.hub.viewer import Viewer
from movebook.interpreter.model.program import Kind, Program
from movebook.interpreter.model.values import Ref
from movebook.interpreter.run.sight_lines import shape_of
from movebook.interpreter.service.moment import Moment
from movebook.interpreter.service.sheets import Sheet, SheetReader

_Kept = TypeVar("_Kept")


class _Lately(Generic[_Kept]):
    """Forgets whatever was not wanted while the last state stood."""

    def __init__(self) -> None:
        self._now: dict[Hashable, _Kept] = {}
        self._before: dict[Hashable, _Kept] = {}

    def get(self, key: Hashable, make: Callable[[], _Kept]) -> _Kept:
        if key not in self._now:
            self._now[key] = self._before[key] if key in self._before else make()
        return self._now[key]

    def go_on(self) -> None:
        self._now, self._before = {}, self._now


class Layouts:
    def __init__(self, game: Game) -> None:
        self._game = game
        families = {key: _with_entries(game.program, kind) for key, kind in game.program.kinds.items()}
        self._named = {key: _kinds_named_by(kinds) for key, kinds in families.items()}
        self._fickle = {key for key, kinds in families.items() if _hides_by_others(game.program, kinds)}
        self._state: object = None
        self._layouts: _Lately[tuple[Sheet, Layout]] = _Lately()
        self._parts: _Lately[Parts] = _Lately()
        # In the present state: what each viewer has, and what each reader knows for a sheet of each kind to name.
        self._shown: dict[Viewer, list[Layout]] = {}
        self._names: dict[tuple[SheetReader, str], str] = {}
        self._states_seen = 0

    def of(self, moment: Moment, viewer: Viewer) -> list[Layout]:
        """Of each sheet that the viewer can see."""
        if moment.state is not self._state:
            self._state, self._shown, self._names = moment.state, {}, {}
            self._states_seen += 1
            self._layouts.go_on()
            self._parts.go_on()
        if viewer not in self._shown:
            reader = moment.reader(viewer.key)
            refs = (ref for name in moment.kinds if (ref := Ref((name,))) in reader.machine.world.sheets)
            self._shown[viewer] = [self._layout(reader, ref, viewer) for ref in refs]
        return self._shown[viewer]

    def _layout(self, reader: SheetReader, ref: Ref, viewer: Viewer) -> Layout:
        rights: Rights = "gm" if viewer.is_gm else "plays" if viewer.acts_as(ref.path[0]) else "looks"
        sheet, kind = reader.sheet(ref), reader.machine.world[ref].kind
        key = ref, rights, self._names_for(reader, kind), viewer.is_gm and kind in self._fickle and self._states_seen
        parts = self._parts.get(key, Parts)
        # The reading is kept with its layout, so that no other gets its id.
        return self._layouts.get(
            (key, id(sheet)), lambda: (sheet, Layout(self._game, reader, ref, sheet, rights, parts))
        )[1]

    def _names_for(self, reader: SheetReader, kind: str) -> str:
        """As one text, which is quick to compare however many there are."""
        if (reader, kind) not in self._names:
            kinds, sheets = self._named[kind], reader.machine.world.sheets.values()
            named = (each for each in sheets if each.kind in kinds or ("" in kinds and not each.ref.owner))
            names = [(each.kind, each.name, self._game.is_an_extra(each)) for each in named] if kinds else []
            self._names[reader, kind] = repr(names)
        return self._names[reader, kind]


def _with_entries(program: Program, kind: Kind) -> list[Kind]:
    found = [kind]
    for each in found:
        keys = {field.entry_kind for field in each.fields.values() if field.entry_kind}
        found += [program.kinds[key] for key in keys if program.kinds[key] not in found]
    return found


def _kinds_named_by(kinds: list[Kind]) -> set[str]:
    """The kinds that their fields can refer to. "" stands for any."""
    types = (field.shape.type for each in kinds for field in each.fields.values())
    return {type.name for type in types if type.form == "sheet"} | {each.for_each for each in kinds if each.for_each}


def _hides_by_others(program: Program, kinds: list[Kind]) -> bool:
    """Whether a change to another sheet may decide if the GM has a switch that reveals something."""
    lines = ((kind, program.units[number]) for kind in kinds for number in kind.secrets.values())
    return not all(shape_of(*line).has_own_condition for line in lines)
