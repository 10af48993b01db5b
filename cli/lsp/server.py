"""Speaks the Language Server Protocol on standard input and output."""

import asyncio
import logging
import os
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from movebook.cli.lsp.completion import completions
from movebook.cli.lsp.definition import definition
from movebook.cli.lsp.diagnostics import diagnostics
from movebook.cli.lsp.formatting import formatting
from movebook.cli.lsp.hover import hover
from movebook.cli.lsp.outline import flattened, outline
from movebook.cli.lsp.workspace import Document, Workspace
from movebook.cli.terminal.findings import own_fault
from movebook.grammar.diagnostic import MovebookError

# Seconds without a key before the rules are checked again.
_PAUSE = 0.15
_WATCHED = "**/*.{rules,rules.txt}"

_Answer = Callable[[Document, Any], object]


class _Protocol(LanguageServerProtocol):
    """Holds an editor to the protocol's order: `initialize` comes first, and `shutdown` last before `exit`."""

    was_initialized = False
    was_shut_down = False
    was_told_to_exit = False

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method == types.EXIT:
            self.was_told_to_exit = True
        elif method and self.was_shut_down:
            return self._refuse(message, types.ErrorCodes.InvalidRequest, "The server has been shut down.")
        elif method and method != types.INITIALIZE and not self.was_initialized:
            return self._refuse(message, types.ErrorCodes.ServerNotInitialized, "Send `initialize` first.")
        self.was_initialized |= method == types.INITIALIZE
        self.was_shut_down |= method == types.SHUTDOWN
        return super().handle_message(message)

    def _refuse(self, message: Any, code: int, why: str) -> None:
        """A request gets an error. A notification has no id to answer, and is dropped."""
        if hasattr(message, "id"):
            self._send_response(message.id, error=types.ResponseError(code, why))


class Server(LanguageServer):
    files: Workspace
    protocol: _Protocol

    def __init__(self) -> None:
        # pygls applies partial changes by Python's idea of a line, which is not an editor's.
        super().__init__("movebook", version("movebook"), types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._waiting: asyncio.TimerHandle | None = None

    def check_soon(self) -> None:
        if self._waiting:
            self._waiting.cancel()
        self._waiting = asyncio.get_running_loop().call_later(_PAUSE, self.check)

    def check(self) -> None:
        self.guarded(self._publish)

    def _publish(self) -> None:
        found = diagnostics(self.files)
        versions = {uri: document.version for uri, document in self.files.documents.items()}
        now = {uri: (versions.get(uri), each) for uri, each in found.items()}
        for uri, (number, each) in (dict.fromkeys(self._published, (None, list[types.Diagnostic]())) | now).items():
            if self._published.get(uri) != (number, each):
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, each, number))
        self._published = now

    def guarded(self, work: Callable[[], object]) -> object:
        """Rules that cannot be used give no answer, since their findings already say why."""
        self.files.look_again()
        try:
            return work()
        except MovebookError:
            return None
        except Exception as error:
            if os.environ.get("MOVEBOOK_DEBUG"):
                raise
            message = f"{own_fault(error)} Please report it."
            self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))
            return None

    def can(self, capability: str) -> Any:
        """What the editor said of a dotted capability, if anything."""
        found: object = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found


server = Server()


def serve() -> bool:
    """Runs until the editor leaves. False if it left without `shutdown`."""
    if not os.environ.get("MOVEBOOK_DEBUG"):
        logging.disable()
    server.start_io()
    session = server.protocol
    return session.was_shut_down or not (session.was_initialized or session.was_told_to_exit)


@server.feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    server.files = Workspace(server.workspace.root_path or os.getcwd(), server.workspace.position_codec)


@server.feature(types.INITIALIZED)
def _watch_files(params: types.InitializedParams) -> None:
    if server.can("workspace.did_change_watched_files.dynamic_registration"):
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
        watch = types.Registration("rules", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    opened = params.text_document
    server.files.put(opened.uri, opened.text, opened.version)
    server.check()


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    changed = params.text_document
    server.files.put(changed.uri, server.workspace.get_text_document(changed.uri).source, changed.version)
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.files.close(params.text_document.uri)
    server.check()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: Any) -> None:
    server.check_soon()


def _answers(method: str, options: object = None) -> Callable[[_Answer], _Answer]:
    def register(answer: _Answer) -> _Answer:
        def handle(params: Any) -> object:
            document = server.files.documents.get(params.text_document.uri)
            return server.guarded(lambda: answer(document, params)) if document else None

        server.feature(method, options)(handle)
        return answer

    return register


@_answers(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", '"', "{", "(", "/"]))
def _complete(document: Document, params: types.CompletionParams) -> list[types.CompletionItem]:
    return completions(server.files, document, *document.place(params.position))


@_answers(types.TEXT_DOCUMENT_HOVER)
def _hover(document: Document, params: types.HoverParams) -> types.Hover | None:
    markdown = types.MarkupKind.Markdown in (server.can("text_document.hover.content_format") or ())
    return hover(server.files, document, *document.place(params.position), markdown)


@_answers(types.TEXT_DOCUMENT_DEFINITION)
def _definition(document: Document, params: types.DefinitionParams) -> types.Location | None:
    span = definition(server.files, document, *document.place(params.position))
    return server.files.location(span) if span else None


@_answers(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(document: Document, params: types.DocumentSymbolParams) -> object:
    symbols = outline(document)
    as_tree = server.can("text_document.document_symbol.hierarchical_document_symbol_support")
    return symbols if as_tree else list(flattened(document.uri, symbols))


@_answers(types.TEXT_DOCUMENT_FORMATTING)
def _format(document: Document, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    return formatting(document)
