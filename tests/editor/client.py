"""pygls's own client, talking to `trickrules lsp` over its pipes."""

import asyncio
import sys
from contextlib import asynccontextmanager

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

PATIENCE = 120
"""Seconds for one report. It only ends a test that would otherwise wait for ever."""


class Editor(LanguageClient):
    def __init__(self):
        super().__init__("editor", "1")
        self.versions, self.complaints, self.reports = {}, [], asyncio.Queue()
        self.registered = []

        @self.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def report(params):
            self.reports.put_nowait(params)

        @self.feature(lsp.WINDOW_SHOW_MESSAGE)
        def complain(params):
            self.complaints.append(params.message)
            self.reports.put_nowait(None)

        @self.feature(lsp.CLIENT_REGISTER_CAPABILITY)
        def register(params):
            self.registered += (each.method for each in params.registrations)

    @property
    def pid(self):
        return self._server.pid

    async def server_exit(self, server):
        self.exit_code = server.returncode
        self.complaints += (await server.stderr.read()).decode().splitlines()
        self.reports.put_nowait(None)

    async def type(self, uri, text):
        """Open a file or change it, and return its diagnostics."""
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = lsp.TextDocumentItem(uri, "trick", version, text)
            self.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        else:
            document = lsp.VersionedTextDocumentIdentifier(version=version, uri=uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        return await self.diagnostics(uri)

    async def diagnostics(self, uri):
        while True:
            report = await asyncio.wait_for(self.reports.get(), PATIENCE)
            assert report, f"the server failed or left: {self.complaints}"
            if (report.uri, report.version) == (uri, self.versions.get(uri)):
                return list(report.diagnostics)


def at(uri, position):
    document = lsp.TextDocumentIdentifier(uri)
    return {"text_document": document, "position": lsp.Position(*position)}


@asynccontextmanager
async def editing(folder, encodings=None):
    """At the end, the server must leave cleanly, and must not have complained of anything."""
    editor = Editor()
    await editor.start_io(sys.executable, "-m", "trickrules", "lsp", "--stdio")
    watching = lsp.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    able = lsp.ClientCapabilities(
        general=lsp.GeneralClientCapabilities(position_encodings=encodings),
        workspace=lsp.WorkspaceClientCapabilities(did_change_watched_files=watching),
    )
    try:
        await editor.initialize_async(lsp.InitializeParams(able, root_uri=folder.as_uri()))
        editor.initialized(lsp.InitializedParams())
        yield editor
    finally:
        if not editor.stopped:
            await editor.shutdown_async(None)
            editor.exit(None)
        await editor.stop()
    assert (editor.exit_code, editor.complaints) == (0, [])
