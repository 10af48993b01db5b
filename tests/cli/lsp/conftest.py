"""One real server for all of these tests, and an editor to drive it. In a text, `‸` marks the cursor."""

import asyncio
import os
import re
import sys
import textwrap

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.uris import from_fs_path
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

BASE = """\
sheet character:
  nerve: number -1..3 = 1 "How steady you are"
  stance: one of calm, rattled
  contacts: many contact

sheet contact:
  trust: number 0..3

let push_cost = 2
die fate: -1, 0, 1
periods scene

default roll basic(bonus):
  total 2d6 + bonus
  band miss 6-
  band hit 7+

procedure wear(amount):
  subtract amount from nerve

move "Stand Firm":
  when you refuse to back down
  ask edge: number
  roll + edge
  on a hit:
    choose 1:
      - [guard] You are untouched.
      - [press] You wear them down.
        do wear(push_cost)
  on a miss: > You give way.

move "Run":
  choose 1:
    - [far] Far.
    - [fast] Fast.

lasting rule "Forward" before roll basic: add 1 to bonus
"""


def _rows(text):
    return re.split(r"\r\n|\r|\n", text)


def _units(text):
    return len(text.encode("utf-16-le")) // 2


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.texts, self.version = {}, 0

    def uri(self, name):
        return name if ":" in name else from_fs_path(str(self.folder / name))

    def save(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def type(self, text, name="a.rules"):
        """Opens the file with this text, or changes it if it is open. Nothing is saved."""
        ahead = _rows(text.partition("‸")[0])
        self.cursor = types.Position(len(ahead) - 1, _units(ahead[-1]))
        self.current = types.TextDocumentIdentifier(uri := self.uri(name))
        text = text.replace("‸", "")
        self.version += 1
        if uri in self.texts:
            changed = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(changed, [change]))
        else:
            item = types.TextDocumentItem(uri, "movebook", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[uri] = text
        return self

    def extend(self, text):
        return self.type('extends "base.rules"\n' + textwrap.dedent(text).lstrip("\n"))

    def close(self, name):
        del self.texts[self.uri(name)]
        closed = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(closed))

    async def findings(self, name, codes):
        """Waits until the file's findings have these codes."""
        for _ in range(1000):
            found = self.client.diagnostics.get(self.uri(name))
            if found is not None and [each.code for each in found] == codes:
                return found
            await asyncio.sleep(0.01)
        raise AssertionError(f"Wanted {codes}, but {name} has {found}")

    def marked(self, uri, range):
        """The file's name, the line from 1, and the text that the editor would mark."""
        name = uri.removeprefix(f"{from_fs_path(str(self.folder))}/")
        text = self.texts[uri] if uri in self.texts else (self.folder / name).read_text("utf-8-sig")
        row = _rows(text)[range.start.line].encode("utf-16-le")
        return name, range.start.line + 1, row[2 * range.start.character : 2 * range.end.character].decode("utf-16-le")

    async def completions(self):
        items = await self.client.text_document_completion_async(types.CompletionParams(self.current, self.cursor))
        return {item.label: item for item in items}

    async def names(self):
        items = await self.completions()
        return [label for label, item in items.items() if item.kind != types.CompletionItemKind.Keyword]

    async def hover(self):
        found = await self.client.text_document_hover_async(types.HoverParams(self.current, self.cursor))
        return found and found.contents.value

    async def location(self):
        return await self.client.text_document_definition_async(types.DefinitionParams(self.current, self.cursor))

    async def definition(self):
        found = await self.location()
        return found and self.marked(found.uri, found.range)

    async def outline(self):
        return await self.client.text_document_document_symbol_async(types.DocumentSymbolParams(self.current))

    async def formatting(self):
        params = types.DocumentFormattingParams(self.current, types.FormattingOptions(8, False))
        return await self.client.text_document_formatting_async(params)


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    (folder / "base.rules").write_text(BASE)
    return folder


@pytest_lsp.fixture(
    scope="session",
    config=ClientServerConfig([sys.executable, "-m", "movebook.cli", "lsp", "--stdio"], server_env=os.environ),
)
async def client(lsp_client: LanguageClient, root):
    lsp_client.registered = []
    lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)(
        lambda asked: lsp_client.registered.extend(asked.registrations)
    )
    await lsp_client.initialize_session(
        types.InitializeParams(client_capabilities("visual-studio-code"), root_uri=root.as_uri())
    )
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
async def editor(client, tmp_path):
    folder = tmp_path / "Ida’s rules"
    folder.mkdir()
    editor = Editor(client, folder)
    editor.base = BASE
    editor.save("base.rules", BASE)
    yield editor
    for uri in list(editor.texts):
        editor.close(uri)
