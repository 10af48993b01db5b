"""Finds and reads rule files, and follows `extends`."""

import os
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import movebook.rulesets
from movebook.grammar import limits
from movebook.grammar.declarations import Extends, File, Header
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span, fault, past_limit
from movebook.grammar.names import fold, suggest
from movebook.grammar.source import decode, with_plain_line_ends
from movebook.grammar.version import refuse_newer_language
from movebook.interpreter.model.book import SourceFile

if TYPE_CHECKING:
    from movebook.grammar.parser import Parser

SHIPPED = os.path.dirname(os.path.abspath(movebook.rulesets.__file__))
HOUSE_RULES = os.path.join(SHIPPED, "house-rules")
FIRST_FILE = "ruleset.rules"
# Notepad and TextEdit add .txt without saying so.
_ENDINGS = (".rules", ".rules.txt")


class Layer(NamedTuple):
    """One ruleset: a file or a folder. `bases` holds the paths of all that it extends, directly or not."""

    path: str
    name: str
    files: tuple[File, ...]
    bases: frozenset[str]


class Sources(NamedTuple):
    """The layers in the order they apply, the one asked for last."""

    layers: list[Layer]
    files: dict[str, SourceFile]
    diagnostics: list[Diagnostic]


@cache
def parser() -> "Parser":
    from movebook.grammar.parser import Parser

    return Parser()


def shipped_games() -> dict[str, str]:
    folders = {name: os.path.join(SHIPPED, name) for name in sorted(os.listdir(SHIPPED))}
    return {name: path for name, path in folders.items() if os.path.isfile(os.path.join(path, FIRST_FILE))}


def shipped_house_rules() -> dict[str, str]:
    names = sorted(os.listdir(HOUSE_RULES)) if os.path.isdir(HOUSE_RULES) else []
    return {name.removesuffix(".rules"): os.path.join(HOUSE_RULES, name) for name in names if name.endswith(".rules")}


def summary_of(shipped: str) -> str:
    """A shipped ruleset's `about` line, found without parsing it."""
    lines = read_bytes(rule_files(shipped)[0]).decode().splitlines()
    return next((line.split('"')[1] for line in lines if line.startswith('about "')), "")


def locate(wanted: str, folder: str = "", span: Span | None = None) -> str:
    """The file or folder that a ruleset's name or path means, seen from `folder`."""
    path = os.path.normpath(os.path.join(folder, wanted if os.sep == "\\" else wanted.replace("\\", "/")))
    if os.path.isfile(os.path.join(path, FIRST_FILE)) or is_rule_file(path):
        return path
    shipped = shipped_games() | shipped_house_rules()
    if found := shipped.get(fold(wanted).replace(" ", "-")):
        return found
    for ending in (".rules", ".txt", ".rules.txt"):
        if is_rule_file(path + ending):
            return path + ending
    if os.path.isdir(path) and wanted:
        raise fault("missing-file", f"The folder {wanted} has no {FIRST_FILE} in it.", span, "Name one of its files.")
    if os.path.isfile(path):
        if span is None:
            # Says what kind of document it is, where that is the trouble.
            decode(read_bytes(path), wanted)
        raise fault("unreadable-file", f"{wanted} is not a rules file.", span, "A rules file's name ends in .rules.")
    beside = os.path.dirname(wanted)
    near = [os.path.join(beside, name) for name in _listing(os.path.dirname(path)) if name.lower().endswith(_ENDINGS)]
    help = suggest(wanted, [*near, *shipped], '"') or "`movebook list` shows the shipped rulesets."
    raise fault("missing-file", f'There is no ruleset or rules file called "{wanted}".', span, help)


def read_bytes(path: str, span: Span | None = None) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise fault("unreadable-file", f"{path} cannot be read: {error.strerror}.", span) from None


def read_sources(wanted: str, folder: str = "", unsaved: Mapping[str, str] | None = None) -> Sources:
    """Reads a ruleset and its bases. `unsaved` maps absolute paths to text that stands in for what is on disk."""
    unsaved = {os.path.realpath(path): text for path, text in (unsaved or {}).items()}
    path = os.path.join(folder, wanted)
    if not unsaved or os.path.realpath(path) not in unsaved:
        path = locate(wanted, folder)
    # One file of a ruleset folder means nothing without the others.
    if path.endswith(".rules") and os.path.isfile(os.path.join(os.path.dirname(path), FIRST_FILE)):
        path = os.path.dirname(path) or "."
    reader = _Reader(unsaved)
    reader.load(path, None, [])
    return Sources(list(reader.layers.values()), reader.files, reader.diagnostics)


def rule_files(path: str) -> list[str]:
    """The files of a ruleset, in the order they are read."""
    if not os.path.isdir(path):
        return [path]
    others = [name for name in _listing(path) if name.lower().endswith(_ENDINGS) and name[0] not in ".~"]
    names = [FIRST_FILE, *(name for name in others if name != FIRST_FILE)]
    return [os.path.normpath(os.path.join(path, name)) for name in names]


def is_rule_file(path: str) -> bool:
    return path.lower().endswith(_ENDINGS) and os.path.isfile(path)


def _listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder or "."))
    except (OSError, ValueError):
        return []


def _shown(path: str) -> str:
    """A shipped file goes by its place in the package, which is the same on every machine."""
    if path.startswith(SHIPPED + os.sep):
        return os.path.relpath(path, SHIPPED).replace(os.sep, "/")
    return path


class _Reader:
    def __init__(self, unsaved: Mapping[str, str]) -> None:
        self.unsaved = unsaved
        self.layers: dict[str, Layer] = {}
        self.files: dict[str, SourceFile] = {}
        self.diagnostics: list[Diagnostic] = []

    def load(self, path: str, span: Span | None, chain: list[str]) -> Layer:
        if os.path.basename(path) == FIRST_FILE and os.path.isfile(path):
            path = os.path.dirname(path) or "."
        real = os.path.realpath(path)
        if real in self.layers:
            return self.layers[real]
        if real in chain:
            circle = " extends ".join(os.path.basename(link) for link in [*chain[chain.index(real) :], real])
            raise fault("cycle", f"These rulesets extend each other: {circle}.", span, "Remove one `extends`.")
        if len(chain) > limits.EXTENDS_CHAIN:
            raise past_limit("rulesets extending one another", limits.EXTENDS_CHAIN, span)
        parsed = [self._parse(file, span, not chain) for file in rule_files(path)]
        bases: set[str] = set()
        for file in parsed:
            bases |= self._load_bases(file, [*chain, real])
        titles = (line.text for line in parsed[0].declarations if type(line) is Header and line.keyword == "ruleset")
        name = next(titles, os.path.basename(real).removesuffix(".txt").removesuffix(".rules"))
        for file in parsed:
            self.files[file.name].ruleset = name
            self.files[file.name].builds_on = any(type(line) is Extends for line in parsed[0].declarations)
        self.layers[real] = Layer(real, name, tuple(parsed), frozenset(bases))
        return self.layers[real]

    def _load_bases(self, file: File, chain: list[str]) -> set[str]:
        bases: set[str] = set()
        source = self.files[file.name]
        folder = os.path.dirname(file.name if os.path.abspath(file.name) == source.path else source.path)
        for line in file.declarations:
            if type(line) is not Extends:
                continue
            if line.by_default and self.layers:
                bases |= {layer.path for layer in self.layers.values() if not layer.bases}
                continue
            for base in line.bases:
                try:
                    layer = self.load(locate(base.text, folder, base.span), base.span, chain)
                    bases |= {layer.path, *layer.bases}
                except MovebookError as error:
                    self.diagnostics += error.diagnostics
        return bases

    def _parse(self, path: str, span: Span | None, is_root: bool) -> File:
        name = _shown(path)
        text = self.unsaved.get(os.path.realpath(path)) if self.unsaved else None
        text = decode(read_bytes(path, span), name) if text is None else with_plain_line_ends(text)
        file = parser().parse(text, name)
        self.files[name] = SourceFile(name, os.path.abspath(path), text, "", False, is_root, file.comments)
        refuse_newer_language(file, text)
        return file
