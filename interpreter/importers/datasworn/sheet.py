"""The character sheet, and the names by which moves roll with what is on it."""

from collections.abc import Collection

from movebook.interpreter.importers.datasworn.markdown import plain
from movebook.interpreter.importers.datasworn.package import Package, Rated, Track
from movebook.interpreter.importers.datasworn.sentences import split
from movebook.interpreter.importers.datasworn.text import Names, quoted

# The names that rolls.rules and the moves use for themselves, and those that every sheet has.
_IN_USE = """
    adds action progress rating boxes action_die challenge_dice miss weak_hit strong_hit match stat bonus score one_more
    name owner lasting outcome character min max
""".split()  # noqa: SIM905
_TICKS_IN_A_BOX = 4
_BOXES = 10
# Every game in the family has momentum, so the format takes it for granted.
_MOMENTUM = Track("condition_meter", "momentum", "How well things are going for you.", -6, 10, 2)


class Sheet:
    """Holds what the package declares, and whatever else its moves roll with: an expansion's do not declare that."""

    def __init__(self, package: Package) -> None:
        self._names = Names(_IN_USE)
        self._fields: dict[tuple[str, str], tuple[str, Track]] = {}
        self._assets: dict[str, str] = {}
        for track in package.tracks:
            self._field(track)
        self._field(_MOMENTUM)

    def value(self, rated: Rated) -> str:
        """The expression for something that is rolled with."""
        if rated.sort == "custom":
            return str(rated.number)
        if rated.sort == "asset":
            if rated.key not in self._assets:
                self._assets[rated.key] = self._names.new(f"asset {rated.key}")
            return self._assets[rated.key]
        name = self._field(Track(rated.sort, rated.key, start=5))
        return f"{name} / {_TICKS_IN_A_BOX}" if rated.sort == "special_track" else name

    def has(self, name: str) -> bool:
        return any(name == field for field, _ in self._fields.values())

    def lines(self, declared: Collection[str]) -> list[str]:
        """Its fields, less those that a base has `declared`."""
        order = ["stat", "condition_meter", "special_track", "impact"]
        fields = sorted(self._fields.values(), key=lambda field: order.index(field[1].sort))
        return [f"{name}: {_type(track)}{_about(track)}" for name, track in fields if name not in declared]

    def questions(self, declared: Collection[str]) -> list[str]:
        """Assets are not imported, so a value on one is asked for."""
        return [
            f'ask {name}: number, usually 0 "Its {name.removeprefix("asset_").replace("_", " ")}, from the asset card"'
            for name in self._assets.values()
            if name not in declared
        ]

    def _field(self, track: Track) -> str:
        # Packages call one track both `bonds` and `bonds_track`.
        key = track.key.removesuffix("_track")
        if (track.sort, key) not in self._fields:
            suffix = " ticks" if track.sort == "special_track" else ""
            self._fields[track.sort, key] = self._names.new(key + suffix), track
        return self._fields[track.sort, key][0]


def _type(track: Track) -> str:
    return {
        "stat": "number 0..5 = 1",
        "condition_meter": f"number {track.low}..{track.high} = {track.start}",
        "special_track": f"number 0..{_BOXES * _TICKS_IN_A_BOX}",
        "impact": "yes/no",
    }[track.sort]


def _about(track: Track) -> str:
    first = split(plain(track.about))[0]
    return f" {quoted(first)}" if first else ""
