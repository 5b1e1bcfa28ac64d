"""How soon the language server answers after an edit. Run `python -m benchmarks.editing [GAME]`.

It types into a copy of a bundled game, Julepe unless told otherwise, through the server's pipes.
Each edit gives a text that the server has not seen. The server's CPU time is read as Linux gives
it. The target is for the wait, so run this on an idle machine.
"""

import asyncio
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from lsprotocol import types as lsp

import trickrules
from benchmarks._timing import Figure
from tests.editor.client import Editor, at, editing

TARGET = 300
"""Milliseconds from an edit to its diagnostics."""
REPEATS = 15
EDITS = {
    "A sound line": ("define _new = count(players) + {}", False),
    "An unknown name": ("define _new = count(playres) + {}", True),
    "A line half typed": ("define _new = {} + count(", True),
    "An unknown name in an example": ('example "New": expect count(playres) > {}', True),
}
"""Each with whether it is a mistake. The wait for one lasts until it is reported."""


def cpu(editor: Editor) -> float:
    return int(Path(f"/proc/{editor.pid}/schedstat").read_text().split()[0]) / 1e9


async def measure(folder: Path, game: str) -> bool:
    source, uri = trickrules.load(game).source, (folder / "mine.trick").as_uri()
    numbers, in_time = count(), True

    async def timed(work) -> tuple[float, float]:
        began, used = time.perf_counter(), cpu(editor)
        await work
        return 1000 * (time.perf_counter() - began), 1000 * (cpu(editor) - used)

    async def edit(line: str, is_wrong: bool) -> None:
        found = await editor.type(uri, f"{source}{line.format(next(numbers))}\n")
        while is_wrong and not found:
            found = await editor.diagnostics(uri)

    async def settle() -> None:
        """Back to a text that the server knows, and until it has no more to do."""
        await editor.type(uri, source)
        used = None
        while used != (used := cpu(editor)):
            await asyncio.sleep(0.05)

    def report(what: str, samples: list[tuple[float, float]]) -> None:
        waits, used = (Figure(each).text(" ms") for each in zip(*samples, strict=True))
        print(f"| {what} | {waits} | {used} |")

    print("| After | Wait | Server's CPU |\n|---|--:|--:|")
    async with editing(folder) as editor:
        for what, (line, is_wrong) in EDITS.items():
            samples = []
            for _ in range(REPEATS):
                await settle()
                samples.append(await timed(edit(line, is_wrong)))
            report(what, samples)
            in_time &= median(wait for wait, _ in samples) <= TARGET
        samples = []
        for _ in range(REPEATS):
            line = f"define _new = {next(numbers)} + count(dealer."
            await editor.type(uri, source + line)
            ask = lsp.CompletionParams(**at(uri, (source.count("\n"), len(line))))
            samples.append(await timed(editor.text_document_completion_async(ask)))
        report("Asking for completions", samples)
    print(f"Diagnostics are {'within' if in_time else 'NOT within'} {TARGET} ms.")
    return in_time


if __name__ == "__main__":
    with TemporaryDirectory() as place:
        sys.exit(not asyncio.run(measure(Path(place), [*sys.argv[1:], "julepe"][0])))
