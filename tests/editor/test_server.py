"""The server, driven as an editor drives it."""

import asyncio
import random
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

import trickrules
from tests.editor.client import at, editing
from tests.editor.texts import BASE, CHILD, family, place
from tests.games import VARIED
from tests.mutation import TRIES, mutated
from trickrules import _extras
from trickrules.cli import main

EACH = TRIES // 6
REFUSED = lsp.LSPErrorCodes.RequestFailed
STYLE = lsp.FormattingOptions(4, True)


def start(where):
    return where.start.line, where.start.character


@pytest.mark.slow
def test_a_session_with_a_parent_and_its_child(tmp_path):
    folder = tmp_path / "mis juegos é"
    folder.mkdir()
    base, child, part = (Path(name).as_uri() for name in family(folder)[1:])
    document = lsp.TextDocumentIdentifier(child)

    async def session():
        async with editing(folder) as editor:
            text = CHILD.replace("reward", 'reward "😀"').replace("tally", "taly")
            text = text.replace("\n", "\r\n")
            (typo,) = await editor.type(child, text)
            assert start(typo.range) == place(text, "|taly")
            assert typo.message == "there is no step `taly` here\ndid you mean `tally`?"
            ask = lsp.CodeActionParams(document, typo.range, lsp.CodeActionContext([typo]))
            (fix,) = await editor.text_document_code_action_async(ask)
            assert list(fix.edit.changes[child]) == [lsp.TextEdit(typo.range, "tally")]
            assert list(fix.diagnostics) == [typo]
            # VS Code cancels requests as the cursor moves, often too late. That is no complaint.
            editor.cancel_request(lsp.CancelParams("answered"))
            assert await editor.type(child, CHILD) == []

            total = at(child, place(CHILD, ".|total"))
            shown = await editor.text_document_hover_async(lsp.HoverParams(**total))
            assert "`total`: a number" in shown.contents.value
            offered = await editor.text_document_completion_async(lsp.CompletionParams(**total))
            assert {"total", "hand"} <= {item.label for item in offered}
            (found,) = await editor.text_document_definition_async(lsp.DefinitionParams(**total))
            assert (found.uri, start(found.range)) == (base, place(BASE, "var |total"))
            ask = lsp.ReferenceParams(lsp.ReferenceContext(True), **total)
            assert len(await editor.text_document_references_async(ask)) == BASE.count("total") + 1
            ask = lsp.DocumentSymbolParams(document)
            headings = await editor.text_document_document_symbol_async(ask)
            assert [each.name for each in headings[-1].children] == ["reward"]

            ask = lsp.PrepareRenameParams(**total)
            word = await editor.text_document_prepare_rename_async(ask)
            assert start(word) == place(CHILD, ".|total")
            edit = await editor.text_document_rename_async(lsp.RenameParams(new_name="t", **total))
            counts = {uri: len(edits) for uri, edits in edit.changes.items()}
            assert counts == {base: BASE.count("total"), child: 1}
            with pytest.raises(JsonRpcException, match="`goal` is taken") as refusal:
                await editor.text_document_rename_async(lsp.RenameParams(new_name="goal", **total))
            assert refusal.value.code == REFUSED

            assert await editor.type(base, BASE.replace("total", "t")) == []
            assert [each.code for each in await editor.diagnostics(child)] == ["unknown-attribute"]
            closed = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(base))
            editor.text_document_did_close(closed)
            assert await editor.diagnostics(child) == []

            assert editor.registered == [lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES]
            (folder / "extra.trick").write_text("define prize = gaol")
            change = lsp.FileEvent(part, lsp.FileChangeType.Changed)
            editor.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([change]))
            assert [each.code for each in await editor.diagnostics(child)] == ["unknown-name"]

            await editor.type(child, CHILD.replace("goal = 7", "goal=7"))
            ask = lsp.DocumentFormattingParams(document, STYLE)
            (edit,) = await editor.text_document_formatting_async(ask)
            assert (start(edit.range), edit.new_text) == ((2, 0), "option goal = 7\n")
            ask = lsp.DocumentRangeFormattingParams(document, edit.range, STYLE)
            assert list(await editor.text_document_range_formatting_async(ask)) == [edit]

    asyncio.run(session())


@pytest.mark.slow
def test_an_unsaved_text_gets_columns_in_bytes_and_is_checked_in_stages(tmp_path):
    async def session():
        async with editing(tmp_path, ["utf-8"]) as editor:
            (found,) = await editor.type("untitled:1", 'game Añó extends heats "x"')
            assert start(found.range) == (0, len("game Añó extends ".encode()))

            async def codes(text=None):
                uri = "untitled:1"
                found = await (editor.type(uri, text) if text else editor.diagnostics(uri))
                return [each.code for each in found]

            shows = "replace step play: play tricks: show trick"
            text = BASE.replace("drop rule follow_suit", shows)
            assert await codes(text) == []
            assert await codes() == ["empty-trick"]
            # What a later stage found does not blink at each key, but what is new comes at once.
            assert await codes(f"{text}#") == ["empty-trick"]
            assert await codes(text.replace("deal 4", "deal four")) == ["unknown-name"]
            text = BASE.replace("kitty: AS", "kitty: SA")
            assert await codes(text) == []
            assert await codes() == ["unknown-card"]
            assert await codes(f"{text}#") == ["unknown-card"]
            assert await codes(BASE) == []
            # The example or variant that is being edited comes before the rest.
            assert await codes(text) == ["unknown-card"]
            assert await codes(BASE) == []
            text = BASE.replace("drop rule follow_suit", "drop rule follow")
            assert await codes(text) == ["patch-names-nothing"]

    asyncio.run(session())


@pytest.mark.slow
@pytest.mark.parametrize("names", [VARIED[n : n + 8] for n in range(0, len(VARIED), 8)])
def test_no_mutated_ruleset_makes_the_server_fail(tmp_path, names):
    uri = (tmp_path / "mine.trick").as_uri()

    async def session():
        faulty = 0
        async with editing(tmp_path) as editor:
            for original in (BASE, *(trickrules.load(name).source for name in names)):
                chooser = random.Random(original[:20])
                for _ in range(EACH):
                    text = half_typed(mutated(original, chooser), chooser)
                    try:
                        faulty += bool(await ask_everything(editor, uri, text, chooser))
                    except Exception as error:
                        error.add_note(text)
                        raise
        assert faulty > EACH

    asyncio.run(session())


def half_typed(text, chooser):
    cut = chooser.randrange(len(text))
    stray = chooser.choice(
        ["", "", "", "\n", '"', "(", "{", ".", "😀", "\u0301", "\r", "\t", "\u2028"]
    )
    return text[:cut] + stray + text[cut + chooser.choice([0, 0, 0, 1, 9]) :]


async def ask_everything(editor, uri, text, chooser):
    found, document = await editor.type(uri, text), lsp.TextDocumentIdentifier(uri)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for each in found:
        assert each.range.end.character <= len(lines[each.range.end.line].encode("utf-16-le")) // 2
        ask = lsp.CodeActionParams(document, each.range, lsp.CodeActionContext([each]))
        await editor.text_document_code_action_async(ask)
    await editor.text_document_document_symbol_async(lsp.DocumentSymbolParams(document))
    await editor.text_document_formatting_async(lsp.DocumentFormattingParams(document, STYLE))
    for _ in range(8):
        line = chooser.randrange(len(lines) + 1)
        here = at(uri, (line, chooser.randrange(len([*lines, ""][line]) + 2)))
        await editor.text_document_hover_async(lsp.HoverParams(**here))
        await editor.text_document_definition_async(lsp.DefinitionParams(**here))
        await editor.text_document_references_async(
            lsp.ReferenceParams(lsp.ReferenceContext(True), **here)
        )
    await editor.text_document_completion_async(lsp.CompletionParams(**here))
    try:
        await editor.text_document_rename_async(lsp.RenameParams(new_name="other", **here))
    except JsonRpcException as error:
        assert error.code == REFUSED, error.data
    return found


def test_the_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr(_extras, "installed", lambda module: False)
    assert main(["lsp"]) == 2
    assert "`editor` extra" in capsys.readouterr().err
