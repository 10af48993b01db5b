"""The parts of a Datasworn package that become rules, in one shape for every version of the format."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from movebook.grammar import limits
from movebook.grammar.diagnostic import fault
from movebook.interpreter.importers.datasworn.document import Value, read_json

BANDS = ("strong_hit", "weak_hit", "miss")
_ROLL_TYPES = ("action_roll", "progress_roll", "special_track", "no_roll")
_METHODS = (*BANDS, "player_choice", "highest", "lowest", "all", "progress_roll")
_VERSIONS = re.compile(r"(0\.0\.10|0\.[12]\.\d+)([-+].*)?")
_OTHER_CONTENT = (
    "assets",
    "oracles",
    "npcs",
    "atlas",
    "truths",
    "rarities",
    "delve_sites",
    "site_themes",
    "site_domains",
)


class Source(NamedTuple):
    title: str
    authors: tuple[str, ...]
    licence: str
    url: str


class Track(NamedTuple):
    """A stat, condition_meter, special_track or impact on the sheet, or an asset or custom number to roll with.

    `value` is where a meter starts, or the custom number.
    """

    sort: str
    key: str
    about: str = ""
    low: int = 0
    high: int = 5
    value: int = 5
    shared: bool = False


class Condition(NamedTuple):
    method: str
    options: tuple[Track, ...]
    text: str


class Row(NamedTuple):
    low: int
    high: int
    text: str


class Table(NamedTuple):
    """`rows` are in rising order. `other_text` holds its description, and any rows that have no numbers.

    `id` keeps apart two tables that read alike.
    """

    id: str
    name: str
    dice: str
    rows: tuple[Row, ...]
    match: str
    other_text: tuple[str, ...]
    source: Source


class Move(NamedTuple):
    name: str
    group: str
    roll_type: str
    trigger: str
    conditions: tuple[Condition, ...]
    text: str
    outcomes: dict[str, str]
    tables: tuple[Table, ...]
    lacks_tables: bool
    source: Source


class Package(NamedTuple):
    """`expands` names the ruleset of an expansion. `left_out` names the kinds of content that are not imported."""

    source: Source
    expands: str
    tracks: list[Track]
    moves: list[Move]
    left_out: list[str]


def read_package(data: bytes, file: str) -> Package:
    root = read_json(data, file)
    _check_format(root)
    source = _source(root, Source(root.key("_id").text() or "Imported rules", (), "", ""))
    oracles = {
        oracle.key("_id").text(): oracle for _, oracle in _contents(root.key("oracles")) if oracle.key("rows").items()
    }
    moves = [_move(move, group, oracles, source) for group, move in _contents(root.key("moves"))]
    if not moves:
        raise fault("bad-import", f"{file} is a Datasworn package, but it has no moves to import.")
    left_out = [name.replace("_", " ") for name in _OTHER_CONTENT if root.key(name).data]
    return Package(source, root.key("ruleset").text(), list(_tracks(root.key("rules"))), moves, left_out)


def _check_format(root: Value) -> None:
    if not isinstance(root.data, dict) or "datasworn_version" not in root.data:
        help = "A package is one JSON object with a `datasworn_version`, such as classic.json from rsek/datasworn."
        raise fault("bad-import", f"{root.file} is JSON, but not a Datasworn package.", help=help)
    version = str(root.data["datasworn_version"])
    if not _VERSIONS.fullmatch(version):
        message = f"{root.file} is in version {version[:40]} of Datasworn, which Movebook cannot read."
        raise fault("bad-import", message, help="It reads versions 0.0.10, 0.1.x and 0.2.x.")
    _one_of(root.key("type"), ("ruleset", "expansion"))


def _one_of(value: Value, known: tuple[str, ...]) -> str:
    if value.required().text() not in known:
        raise value.wrong(f"should be one of {', '.join(known)}")
    return value.text()


def _contents(collections: Value, depth: int = 0) -> Iterator[tuple[str, Value]]:
    """Everything in some collections and in those inside them, each with the name of its own."""
    if depth > limits.NESTING:
        raise collections.wrong(f"is more than {limits.NESTING} collections deep")
    for collection in collections.members().values():
        yield from ((collection.key("name").text(), item) for item in collection.key("contents").members().values())
        yield from _contents(collection.key("collections"), depth + 1)


def _source(node: Value, inherited: Source) -> Source:
    authors = tuple(filter(None, (author.key("name").text() for author in node.key("authors").items())))
    # A licence of `null` says that there is none; only a missing one is inherited.
    licence = node.key("license").text() if "license" in node.members() else inherited.licence
    title, url = node.key("title").text(), node.key("url").text()
    return Source(title or inherited.title, authors or inherited.authors, licence, url or inherited.url)


def _tracks(rules: Value) -> Iterator[Track]:
    def track(sort: str, key: str, node: Value) -> Track:
        return Track(sort, key, node.key("description").text(), shared=node.key("shared").data is True)

    yield from (track("stat", *stat) for stat in rules.key("stats").members().items())
    for key, meter in rules.key("condition_meters").members().items():
        low, high, start = meter.key("min").number(), meter.key("max").required().number(), meter.key("value").number()
        if high <= low:
            raise meter.key("max").wrong("should be more than `min`")
        yield track("condition_meter", key, meter)._replace(low=low, high=high, value=min(max(start, low), high))
    yield from (track("special_track", *special) for special in rules.key("special_tracks").members().items())
    yield from (
        track("impact", *impact)
        for category in rules.key("impacts").members().values()
        for impact in category.key("contents").members().items()
    )


def _move(node: Value, group: str, oracles: dict[str, Value], inherited: Source) -> Move:
    roll_type = _one_of(node.key("roll_type"), _ROLL_TYPES)
    rolls = roll_type != "no_roll"
    trigger, source = node.key("trigger"), _source(node.key("_source"), inherited)
    conditions = tuple(
        Condition(
            _one_of(condition.key("method"), _METHODS),
            tuple(_rolled_with(option, roll_type) for option in condition.key("roll_options").items()),
            condition.key("text").text(),
        )
        for condition in trigger.key("conditions").items()
        if roll_type in ("action_roll", "special_track")
    )
    outcomes = {band: node.key("outcomes").key(band).key("text").required().text() for band in BANDS if rolls}
    # Version 0.0.10 names a move's tables, which are among the oracles; later ones embed them.
    own = node.key("oracles")
    lacks_tables = False
    if isinstance(own.data, list):
        tables = [oracles[name.text()] for name in own.items() if name.text() in oracles]
        lacks_tables = len(tables) < len(own.data)
    else:
        tables = list(own.members().values())
    text = node.key("text").text()
    tables += [oracles[name] for name in re.findall(r"\{\{table[:>]([^{}]*)\}\}", text) if name in oracles]
    unique = tuple(dict.fromkeys(_table(table, source) for table in tables))
    name = node.key("name").required().text()
    when = trigger.key("text").text()
    return Move(name, group, roll_type, when, conditions, text, outcomes, unique, lacks_tables, source)


def _rolled_with(option: Value, roll_type: str) -> Track:
    using = option.key("using").required().text()
    if roll_type == "special_track":
        return Track(roll_type, using)
    if using in ("stat", "condition_meter"):
        return Track(using, option.key(using).required().text())
    if using == "custom":
        return Track(using, option.key("label").required().text(), value=option.key("value").required().number())
    if using.removeprefix("attached_") in ("asset_control", "asset_option"):
        return Track("asset", option.key(using.rpartition("_")[2]).required().text())
    raise option.key("using").wrong("is not something that a move can roll with")


def _table(node: Value, inherited: Source) -> Table:
    rows = []
    other_text = [node.key("summary").text(), node.key("description").text()]
    for row in node.key("rows").items():
        totals = row.key("roll") if "roll" in row.members() else row
        text = " ".join(filter(None, (row.key(column).text() for column in ("text", "text2", "text3"))))
        if totals.key("min").data is None:
            other_text.append(text)
        else:
            rows.append(Row(totals.key("min").number(), totals.key("max").required().number(), text))
    return Table(
        node.key("_id").text(),
        node.key("name").text(),
        node.key("dice").text() or "1d100",
        tuple(sorted(rows)),
        node.key("match").key("text").text(),
        tuple(other_text),
        _source(node.key("_source"), inherited),
    )
