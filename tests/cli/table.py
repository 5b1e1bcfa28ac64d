"""Ways to sit at the table, and small games whose cards are known."""

import io
import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from unittest import mock

from attrs import frozen

from trickrules.cli import main

# Seat 0 leads. Seat 1 must follow a heart with the 9, and a spade with the 4.
DUEL = """\
game Duel "Win more tricks."
players 2
deck french:
    without: not (card in {AH, 2H, KS, 9H, 4S, 3C})
ranking:
    trumps: suit == clubs
follow:
    rule follow_suit "Follow the suit led": must follows
round:
    step deal:
        move {AH, 2H, KS} to seat(0).hand
        move {9H, 4S, 3C} to seat(1).hand
    step play: play tricks
match:
    winners: highest(players by tricks)
"""


def asking(offers):
    """`DUEL`, but seat 0 is first asked something."""
    lines = "".join(f"            {offer}\n" for offer in offers)
    return DUEL.replace(
        "    step play:", f"    step choose:\n        ask seat(0):\n{lines}    step play:"
    )


@frozen
class Outcome:
    code: int
    out: str
    err: str

    @property
    def words(self):
        """The output, however it was wrapped."""
        return " ".join(self.out.split())


def run(*arguments, typed=""):
    """Run the command with its input and output piped, at 80 columns and in UTF-8."""
    out, err = io.StringIO(), io.StringIO()
    keys = io.StringIO(typed) if isinstance(typed, str) else typed
    with (
        mock.patch.dict(os.environ, _environment(), clear=True),
        mock.patch.object(sys, "stdin", keys),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
    return Outcome(code, out.getvalue(), err.getvalue())


def sit(folder, ruleset, typed, *flags):
    path = folder / "game.trick"
    path.write_text(ruleset, encoding="utf-8")
    outcome = run("play", path, "--seed", 1, "--bots", "random", *flags, typed=typed)
    assert (outcome.code, outcome.err) == (0, "")
    return outcome


def _environment(**changes):
    unwanted = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLORTERM")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    fixed = {"COLUMNS": "80", "LINES": "24", "PYTHONIOENCODING": "utf-8", "TERM": "xterm-256color"}
    return {name: value for name, value in (kept | fixed | changes).items() if value is not None}


class Terminal:
    """The command running on a pseudo-terminal."""

    def __init__(self, process, descriptor):
        self.process, self._descriptor = process, descriptor
        self.raw, self._seen = b"", 0

    def until(self, text):
        """Wait for some text, and give what the screen then shows."""
        deadline = time.monotonic() + 60
        while text.encode() not in self.raw[self._seen :]:
            assert time.monotonic() < deadline, self.raw
            if select.select([self._descriptor], [], [], 1)[0]:
                self.raw += os.read(self._descriptor, 65536)
        self._seen = self.raw.index(text.encode(), self._seen) + len(text.encode())
        picture = self.raw[: self._seen].rpartition(b"\x1b[2J")[2].decode(errors="replace")
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", picture)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        # A signal that lands just as a prompt appears is only noticed when the line ends.
        self.type("")

    def type(self, line):
        os.write(self._descriptor, f"{line}\n".encode())


@contextmanager
def terminal(*arguments, **environment):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "trickrules", *map(str, arguments)]
    env = _environment(**environment)
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    with process:
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
