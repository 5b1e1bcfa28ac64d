"""The table on a real pseudo-terminal, and with real pipes."""

import os
import re
import subprocess
import sys

import pytest

from tests.cli.table import DUEL, terminal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")

COLOUR = re.compile(rb"\x1b\[[0-9;]*\b(3[0-8]|9[0-7])\b[0-9;]*m")
QUICK = ("--seed", 1, "--bots", "random", "--delay", 0)


def test_a_match_is_redrawn_in_colour_on_one_screen_and_can_be_replayed(tmp_path):
    game, save = tmp_path / "duel.trick", tmp_path / "duel.json"
    game.write_text(f"{DUEL}    until: round_number == 2\n    var score per player = 7\n")
    with terminal("play", game, *QUICK) as table:
        table.until("Press Enter to begin>")
        table.type("")
        first = table.until("Your move (play)>")
        assert len(first.split("\n")) == 24
        assert "│ 2♥││ A♥││ K♠│" in first
        table.type("help")
        table.until("Press Enter to go back>")
        table.type("")
        assert table.until("Your move (play)>") == first
        for move, prompt in (
            ("ah", "Your move"),
            ("ks", "Enter for play 2H"),
            ("", "for round 2>"),
        ):
            table.type(move)
            picture = table.until(prompt)
        assert "Trick 3: you 2♥, Bo 3♣. Bo takes it." in picture
        assert re.search(r"Score .*\n│ Round  You  Bo .*\n│     1    7   7 ", picture)
        assert "Round 2" not in picture
        table.type(f"save {save}")
        table.until("Saved.")
        table.type("quit")
        assert table.process.wait(60) == 0
        assert COLOUR.search(table.raw)

    with terminal("replay", save) as replay:
        replay.until("Move 0 of 6>")
        replay.type("trick")
        assert "Trick 1: you A♥, Bo 9♥." in replay.until("Move 2 of 6>")
        replay.type("back")
        assert "Trick 1" not in replay.until("Move 1 of 6>")


def test_a_terminal_with_no_colour_and_only_ascii_gets_neither_and_ctrl_c_is_clean():
    bare = {"NO_COLOR": "1", "LC_ALL": "C", "PYTHONIOENCODING": None}
    with terminal("play", "hearts", *QUICK, **bare) as table:
        table.until("Press Enter to begin>")
        table.type("")
        assert "[13]" in table.until("Your move (give)>")
        table.type("1")
        table.until("Your move (give)>")
        table.type("quit")
        table.until("Save the match first?")
        table.interrupt()
        table.until("You left the table")
        assert table.process.wait(60) == 130
        assert table.raw.isascii()
        assert not COLOUR.search(table.raw)


def test_a_reader_that_goes_away_is_no_error():
    command = [sys.executable, "-m", "trickrules", "play", "cucumber", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait(60) == 0
