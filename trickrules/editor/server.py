"""Speaks the Language Server Protocol for a `Workspace`."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO, Final, TypeAlias

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from trickrules.editor import navigation, rename
from trickrules.editor.completion import completions
from trickrules.editor.documents import Edit, Location, Position, Range
from trickrules.editor.formatting import formatting, formatting_within
from trickrules.editor.hover import hover
from trickrules.editor.outline import Heading, outline
from trickrules.editor.problems import Depth, Problem, problems, problems_on
from trickrules.editor.workspace import Workspace, canonical

_Report: TypeAlias = lsp.PublishDiagnosticsParams
_ERROR: Final = lsp.DiagnosticSeverity.Error
_GATHER: Final = 0.01
"""Seconds to wait for edits that are already on their way, so that only the last is checked."""
_PAUSE: Final = 0.4
"""Seconds without an edit, after which each variant is compiled too."""

_COMPLETION_KINDS: Final = {
    **dict.fromkeys(["keyword", "section"], lsp.CompletionItemKind.Keyword),
    **dict.fromkeys(["function", "define", "procedure"], lsp.CompletionItemKind.Function),
    **dict.fromkeys(["card", "option", "variant"], lsp.CompletionItemKind.Constant),
    **dict.fromkeys(["built-in", "setting", "table"], lsp.CompletionItemKind.Property),
    **dict.fromkeys(["step", "rule", "require", "may"], lsp.CompletionItemKind.Method),
    "choice": lsp.CompletionItemKind.Enum,
    "symbol": lsp.CompletionItemKind.EnumMember,
    "file": lsp.CompletionItemKind.Module,
}
_SYMBOL_KINDS: Final = {
    **dict.fromkeys(["header", "variant"], lsp.SymbolKind.Module),
    **dict.fromkeys(["define", "display", "procedure"], lsp.SymbolKind.Function),
    **dict.fromkeys(["rule", "require", "invariant"], lsp.SymbolKind.Boolean),
    **dict.fromkeys(["setting", "words", "table"], lsp.SymbolKind.Property),
    "section": lsp.SymbolKind.Namespace,
    "step": lsp.SymbolKind.Method,
    "may": lsp.SymbolKind.Event,
    "option": lsp.SymbolKind.Constant,
    "choice": lsp.SymbolKind.Enum,
    "example": lsp.SymbolKind.String,
}


class _Refusal(JsonRpcException):
    CODE = lsp.LSPErrorCodes.RequestFailed.value


class _Server(LanguageServer):
    def __init__(self) -> None:
        # pygls applies partial changes by `str.splitlines`, which ends lines where editors do not.
        super().__init__("trickrules", version("trickrules"), lsp.TextDocumentSyncKind.Full)
        self.files = Workspace()
        self.is_shut_down = False
        self.uris: dict[str, str] = {}
        """The editor's own address for each open file, the latest to be edited last."""
        self.depths: dict[str, Depth] = {}
        """For each file, the least that it took to find the problems that the editor shows."""
        self._published: dict[str, _Report] = {}
        self._checking: asyncio.Task[None] | None = None

    def take(self, uri: str) -> None:
        name = _name(uri)
        before = self.files.document(name).lines if self.uris.pop(name, None) else None
        self.files.put(name, self.workspace.get_text_document(uri).source)
        self.uris[name] = uri
        pairs = zip_longest(before, self.files.document(name).lines) if before else ()
        self.check(next(((name, n) for n, (old, new) in enumerate(pairs) if old != new), None))

    def forget(self, uri: str) -> None:
        name = _name(uri)
        self.files.close(name)
        self.uris.pop(name, None)
        self.depths.pop(name, None)
        self._published.pop(name, None)
        self.text_document_publish_diagnostics(_Report(uri, []))
        self.check()

    def check(self, edited: tuple[str, int] | None = None) -> None:
        """Check every open file afresh, since any of them may build on the one that changed.

        `edited` is that file, and its first changed line.
        """
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.create_task(self._check(edited))

    async def _check(self, edited: tuple[str, int] | None) -> None:
        """Requests are answered, and an edit stops this, at each `await`."""
        if edited:
            await asyncio.sleep(_GATHER)
            with self._surviving(edited[0]):
                self._glance(*edited)
        reports: dict[str, dict[Depth, _Report]] = {name: {} for name in reversed(self.uris)}
        for name, found in reports.items():
            with self._surviving(name):
                for depth in (Depth.PLAIN, Depth.WHOLE):
                    await asyncio.sleep(_GATHER)
                    self._look(name, depth, found)
        await asyncio.sleep(_PAUSE)
        for name, found in reports.items():
            with self._surviving(name):
                for _ in self.files.analysis(name).variants():
                    await asyncio.sleep(_GATHER)
                self._look(name, Depth.THOROUGH, found)

    @contextmanager
    def _surviving(self, name: str) -> Iterator[None]:
        """A fault of ours in one file is reported, and the other files are still checked."""
        try:
            yield
        except Exception as error:
            logging.getLogger(__name__).exception("could not check %s", name)
            self.report_server_error(error, JsonRpcException)

    def _glance(self, name: str, line: int) -> None:
        """Report first on an example or a variant that is being edited, if all else was sound."""
        shown = self._published[name].diagnostics if name in self._published else ()
        errors = [each.range.start.line for each in shown if each.severity == _ERROR]
        if not (alone := problems_on(self.files, name, line)):
            return
        (start, end), found = alone
        if (found or errors) and all(start.line <= each <= end.line for each in errors):
            self.depths[name] = Depth.WHOLE if found else Depth.PLAIN
            self._publish(name, self._report(name, found))

    def _look(self, name: str, depth: Depth, found: dict[Depth, _Report]) -> None:
        """Report on a file. `found` holds the reports on this same text so far."""
        shown = self._published.get(name)
        report = found[depth] = self._report(name, problems(self.files, name, depth))
        # With nothing new in it, it would only take back for a moment what a deeper look found.
        if shown and depth < self.depths[name] and _messages(report) <= _messages(shown):
            return
        self.depths[name] = min(each for each in found if found[each] == report)
        self._publish(name, report)

    def _report(self, name: str, found: list[Problem]) -> _Report:
        uri = self.uris[name]
        version = self.workspace.get_text_document(uri).version
        return _Report(uri, list(map(self.diagnostic, found)), version)

    def _publish(self, name: str, report: _Report) -> None:
        if report != self._published.get(name):
            self._published[name] = report
            self.text_document_publish_diagnostics(report)

    def diagnostic(self, problem: Problem) -> lsp.Diagnostic:
        cause = problem.cause and self.location(problem.cause)
        return lsp.Diagnostic(
            _range(problem.range),
            f"{problem.message}\n{problem.hint}",
            lsp.DiagnosticSeverity[problem.severity.capitalize()],
            problem.code,
            source="trickrules",
            tags=[lsp.DiagnosticTag.Unnecessary] if problem.code == "unused-name" else None,
            related_information=[lsp.DiagnosticRelatedInformation(cause, "here")]
            if cause
            else None,
        )

    def uri(self, name: str) -> str:
        return self.uris.get(name) or Path(name).as_uri()

    def location(self, place: Location) -> lsp.Location:
        return lsp.Location(self.uri(place.file), _range(place.range))


def _messages(report: _Report) -> set[str]:
    return {each.message for each in report.diagnostics}


def serve(requests: BinaryIO, replies: BinaryIO) -> bool:
    """Serve until the editor leaves, and say whether it asked for a shutdown first."""
    server = _Server()
    _keep_in_step(server)
    _answer(server)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    server.start_io(requests, replies)
    return server.is_shut_down


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls also logs a refused rename, and the cancelling of a request that it has answered."""
    is_refusal = record.exc_info and isinstance(record.exc_info[1], _Refusal)
    return not (is_refusal or record.getMessage().startswith("Cancel notification"))


def _keep_in_step(server: _Server) -> None:
    @server.feature(lsp.INITIALIZE)
    @server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def set_up(_: lsp.InitializeParams | lsp.DidChangeWorkspaceFoldersParams) -> None:
        theirs = server.workspace
        roots = [folder.uri for folder in theirs.folders.values()] or [theirs.root_uri]
        server.files.folders = tuple(Path(p) for uri in roots if uri and (p := to_fs_path(uri)))
        server.files.encoding = lsp.PositionEncodingKind(theirs.position_encoding).value

    @server.feature(lsp.INITIALIZED)
    def watch_files(_: lsp.InitializedParams) -> None:
        """A parent or a part that is not open can change too, as in a `git pull`."""
        theirs = server.client_capabilities.workspace
        watching = theirs and theirs.did_change_watched_files
        if watching and watching.dynamic_registration:
            rulesets = lsp.FileSystemWatcher("**/*.trick")
            ours = lsp.DidChangeWatchedFilesRegistrationOptions([rulesets])
            wanted = lsp.Registration("rulesets", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, ours)
            server.client_register_capability(lsp.RegistrationParams([wanted]))

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def take(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
        server.take(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def forget(params: lsp.DidCloseTextDocumentParams) -> None:
        server.forget(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def check(_: lsp.DidSaveTextDocumentParams | lsp.DidChangeWatchedFilesParams) -> None:
        server.check()

    @server.feature(lsp.SHUTDOWN)
    def shut_down(_: None) -> None:
        server.is_shut_down = True


def _answer(server: _Server) -> None:
    files = server.files

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    def describe(params: lsp.HoverParams) -> lsp.Hover | None:
        if found := hover(files, _name(params.text_document.uri), _position(params.position)):
            return lsp.Hover(_markdown(found.markdown), _range(found.range))
        return None

    @server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
    def complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
        typed, found = completions(
            files, _name(params.text_document.uri), _position(params.position)
        )
        return [
            lsp.CompletionItem(
                each.word,
                kind=_COMPLETION_KINDS.get(each.kind, lsp.CompletionItemKind.Variable),
                detail=each.detail or None,
                documentation=_markdown(each.help) if each.help else None,
                sort_text=f"{index:05}",
                text_edit=_edit(Edit(typed, each.word)),
            )
            for index, each in enumerate(found)
        ]

    @server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
    def find_definitions(params: lsp.DefinitionParams) -> list[lsp.Location]:
        name, position = _name(params.text_document.uri), _position(params.position)
        return list(map(server.location, navigation.definitions(files, name, position)))

    @server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
    def find_references(params: lsp.ReferenceParams) -> list[lsp.Location]:
        name, position = _name(params.text_document.uri), _position(params.position)
        wanted = params.context.include_declaration
        found = navigation.references(files, name, position, with_declarations=wanted)
        return list(map(server.location, found))

    @server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range:
        name, position = _name(params.text_document.uri), _position(params.position)
        with _refusing():
            return _range(rename.renamable(files, name, position))

    @server.feature(lsp.TEXT_DOCUMENT_RENAME)
    def change_name(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
        name, position = _name(params.text_document.uri), _position(params.position)
        with _refusing():
            edits = rename.rename(files, name, position, params.new_name)
        return lsp.WorkspaceEdit({server.uri(f): list(map(_edit, e)) for f, e in edits.items()})

    @server.feature(
        lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix])
    )
    def offer_fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        uri, shown = params.text_document.uri, params.context.diagnostics
        name, lines = _name(uri), range(params.range.start.line, params.range.end.line + 1)
        return [
            lsp.CodeAction(
                fix.title,
                lsp.CodeActionKind.QuickFix,
                [d for d in shown if (d.code, d.range) == (problem.code, _range(problem.range))],
                edit=lsp.WorkspaceEdit({uri: [_edit(fix.edit)]}),
            )
            # Editors ask at each move of the cursor, so this looks no deeper than what they show.
            for problem in problems(files, name, server.depths.get(name, Depth.PLAIN))
            if problem.range.start.line in lines
            for fix in problem.fixes
        ]

    @server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def list_headings(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
        return list(map(_symbol, outline(files.document(_name(params.text_document.uri)))))

    @server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
    def lay_out(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
        return list(map(_edit, formatting(files.document(_name(params.text_document.uri)))))

    @server.feature(lsp.TEXT_DOCUMENT_RANGE_FORMATTING)
    def lay_out_part(params: lsp.DocumentRangeFormattingParams) -> list[lsp.TextEdit]:
        document = files.document(_name(params.text_document.uri))
        ends = (Position(end.line, end.character) for end in (params.range.start, params.range.end))
        return list(map(_edit, formatting_within(document, Range(*ends))))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except rename.Unsafe as reason:
        raise _Refusal(f"cannot rename: {reason}") from None


def _name(uri: str) -> str:
    return canonical(to_fs_path(uri) or uri)


def _position(position: lsp.Position) -> Position:
    return Position(position.line, position.character)


def _range(where: Range) -> lsp.Range:
    return lsp.Range(lsp.Position(*where.start), lsp.Position(*where.end))


def _edit(edit: Edit) -> lsp.TextEdit:
    return lsp.TextEdit(_range(edit.range), edit.text)


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


def _symbol(heading: Heading) -> lsp.DocumentSymbol:
    return lsp.DocumentSymbol(
        heading.name,
        _SYMBOL_KINDS.get(heading.kind, lsp.SymbolKind.Variable),
        _range(heading.range),
        _range(heading.name_range),
        heading.detail or None,
        children=list(map(_symbol, heading.children)),
    )
