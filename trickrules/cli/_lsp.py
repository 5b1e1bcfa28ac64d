"""`trickrules lsp`: the language server, which an editor starts and talks to."""

import argparse
import gc
import sys

from trickrules import _extras
from trickrules.cli._common import FINDINGS, FINE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; editors may pass it")


def run(args: argparse.Namespace) -> int:
    _extras.require("editor", "pygls")
    from trickrules.editor.server import serve

    # The protocol's many classes last as long as the process, so no collection need walk them.
    gc.freeze()
    # A compile makes many objects that live until it ends, and collecting as often as Python
    # would takes up to a quarter of its time.
    gc.set_threshold(50_000)
    # The server closes its output when it leaves, and ours is still to be flushed then.
    with open(sys.stdout.fileno(), "wb", closefd=False) as replies:
        # The protocol asks for the exit code 1 unless there was a shutdown first.
        return FINE if serve(sys.stdin.buffer, replies) else FINDINGS
