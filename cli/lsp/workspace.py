"""The files that an editor has open, and what is known of the rulesets that they belong to."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote, urlparse

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from movebook.cli.lsp.mending import mended
from movebook.cli.lsp.text import Text
from movebook.grammar import source
from movebook.grammar.declarations import File
from movebook.grammar.diagnostic import Diagnostic, MovebookError, Span
from movebook.interpreter.check.lint import findings
from movebook.interpreter.load import locations
from movebook.interpreter.load.analysis import Analysis, analyse
from movebook.interpreter.load.sources import parser


def path_of(file: str) -> str:
    """The real path of a span's file. Rulesets are opened by absolute path, so only shipped names are relative."""
    return os.path.realpath(os.path.join(locations.SHIPPED, file))


class Document(Text):
    """One version of an open file."""

    def __init__(self, uri: str, path: str, raw: str, version: int, codec: PositionCodec) -> None:
        super().__init__(raw, codec)
        self.uri = uri
        self.path = path
        self.real = os.path.realpath(path)
        self.version = version

    @property
    def saved(self) -> bytes:
        return self.raw.encode("utf-8", errors="replace")

    @cached_property
    def refusal(self) -> tuple[Diagnostic, ...]:
        """Why it would not be read at all, once saved: it is too long, or is not text."""
        try:
            source.read(self.saved, self.path)
        except MovebookError as error:
            return error.diagnostics
        return ()

    @cached_property
    def mended(self) -> list[str]:
        return [""] * len(self.lines) if self.refusal else mended(self.lines)

    @cached_property
    def tree(self) -> File:
        return parser().parse("\n".join(self.mended), locations.shown_name(self.path))


class Checked(NamedTuple):
    """What the linter says of a ruleset. There is no analysis if it could not be read."""

    findings: Sequence[Diagnostic]
    analysis: Analysis | None


class Workspace:
    """`folder` is where a buffer that has no file is taken to be."""

    def __init__(self, folder: str, codec: PositionCodec) -> None:
        self.documents: dict[str, Document] = {}
        self._folder = folder
        self._codec = codec
        self._checked: dict[str, tuple[Checked, Mapping[str, str]]] = {}
        self._on_disk: dict[str, Text] = {}

    def put(self, uri: str, raw: str, version: int) -> None:
        self.documents[uri] = Document(uri, self._path_for(uri), raw, version, self._codec)

    def close(self, uri: str) -> None:
        self.documents.pop(uri, None)
        self._checked.clear()

    def _path_for(self, uri: str) -> str:
        parts = urlparse(uri)
        if parts.scheme == "file" and (path := to_fs_path(uri)) and os.path.basename(path):
            return os.path.abspath(path)
        # With no .rules at its end, it never joins a ruleset folder or stands in for a real file.
        return os.path.join(self._folder, re.sub(r"\W", "-", unquote(uri)))

    def check(self, document: Document) -> Checked:
        """The linter's findings for the document's ruleset, as it stands in the editor."""
        if document.refusal:
            return Checked(document.refusal, None)
        unsaved = {each.real: each.raw for each in self.documents.values() if not each.refusal}
        ruleset = locations.whole_ruleset(document.path)
        kept = self._checked.get(ruleset)
        if kept and _still_holds(*kept, unsaved):
            return kept[0]
        try:
            analysis = analyse(document.path, unsaved=unsaved)
            checked = Checked(findings(analysis), analysis)
        except MovebookError as error:
            start = Span(document.path, 1, 1, 1)
            checked = Checked([found._replace(span=found.span or start) for found in error.diagnostics], None)
        self._checked[ruleset] = checked, unsaved
        return checked

    def understand(self, document: Document, lines: Sequence[str] | None = None) -> Analysis:
        """The document's ruleset with every open file mended, or with `lines` in place of this one."""
        if lines is None:
            found, analysis = self.check(document)
            if analysis and not any(each.code == "syntax" for each in found):
                return analysis
        unsaved = {each.real: "\n".join(each.mended) for each in self.documents.values()}
        return analyse(document.path, unsaved=unsaved | {document.real: "\n".join(lines or document.mended)})

    def opened(self, file: str) -> Document | None:
        path = path_of(file)
        return next((each for each in self.documents.values() if each.real == path), None)

    def location(self, span: Span) -> types.Location:
        if document := self.opened(span.file):
            return types.Location(document.uri, document.range(span))
        path = os.path.join(locations.SHIPPED, span.file)
        if path not in self._on_disk:
            try:
                raw = source.read(locations.read_bytes(path), path)[0]
            except MovebookError:
                raw = ""
            self._on_disk[path] = Text(raw, self._codec)
        return types.Location(from_fs_path(path) or path, self._on_disk[path].range(span))

    def look_again(self) -> None:
        """Forgets the text of files that are not open, which may have changed since the last question."""
        self._on_disk.clear()


def _still_holds(checked: Checked, before: Mapping[str, str], now: Mapping[str, str]) -> bool:
    # A base that was not found leaves no footprint, and may be there by now.
    if not checked.analysis or any(each.code in ("missing-file", "unreadable-file") for each in checked.findings):
        return False
    paths = [path_of(file) for file in checked.analysis.program.book.files]
    return (
        before.keys() == now.keys()
        and all(before.get(path) == now.get(path) for path in paths)
        and locations.is_current(checked.analysis.footprint)
    )
