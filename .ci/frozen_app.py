"""An app for PyInstaller to freeze. It uses each thing that trickrules finds only at run time."""

import inspect
import multiprocessing
import sys
from pathlib import Path

import trickrules
from trickrules.cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    assert sys.frozen
    # As on Windows and macOS, where a worker starts the app again.
    multiprocessing.set_start_method("spawn")

    for name in trickrules.catalog():
        assert trickrules.load(name).start(seed=1).moves
    assert "def catalog(" in inspect.getsource(trickrules.catalog)
    game = trickrules.load("cucumber", players=2, limit=10)
    bots = [trickrules.SearchBot(1, 10, engine="native"), trickrules.RandomBot(2)]
    assert trickrules.play(game, bots, seed=3).over
    # A wide deck must need no code that only the tests' other libraries bring in.
    bots[0].prepare(trickrules.load("cancellation_hearts"))
    assert game.cursor(seed=1).legal()
    narrator = trickrules.Narrator(game, "es")
    assert "corazones" in narrator.say(game.card("QH"))

    Path("mine.trick").write_bytes('game Mío  extends julepe "Año"'.encode("cp1252"))
    for command in (
        "--version",
        "format mine.trick",
        "show mine.trick",
        "play mine.trick --watch --seed 1 --bots random",
        "simulate cucumber -n 40 --engine python --workers 2",
    ):
        assert main(command.split()) == 0, command
