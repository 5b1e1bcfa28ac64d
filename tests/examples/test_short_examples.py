"""Each short example, run as its reader would run it."""

import io
import re
import runpy
import subprocess
import sys

import trickrules
from tests.examples.web import EXAMPLES
from tests.needs import need
from trickrules.explore.examples import run_examples


def run(*arguments, cwd):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_game_loop_refuses_with_reasons_and_keeps_each_hand_private(tmp_path):
    lines = [line.strip() for line in run(EXAMPLES / "game_loop.py", cwd=tmp_path).splitlines()]
    out_of_turn, too_low = (line for line in lines if line.startswith("to Bo: No"))
    assert "turn" in out_of_turn
    assert "Equal or beat the highest card" in too_low
    assert "to Ana: Bo wins trick 1 with AH." in lines
    assert {line.split(":")[0] for line in lines if "QD" in line} == {"to Bo"}


def test_the_custom_bot_wins_over_twice_its_share(tmp_path):
    output = run(EXAMPLES / "custom_bot.py", cwd=tmp_path)
    wins, matches = map(int, re.search(r"(\d+) of (\d+)", output).groups())
    assert wins > 2 * matches / 4


def test_the_house_rule_changes_the_limit_and_the_first_lead(tmp_path):
    plain, house, end = run(EXAMPLES / "house_rule.py", cwd=tmp_path).splitlines()
    assert plain == "Cucumber, to 30: the Ace may be led."
    assert house.startswith("KitchenCucumber, to 21: In this house")
    assert "win" in end


def test_the_house_rules_own_example_holds():
    files = trickrules.load(EXAMPLES / "house_rule.trick")._sources
    assert [failure for _, failure in run_examples(files)] == [None]


def test_a_briefly_trained_agent_beats_random_play(tmp_path):
    need("pettingzoo")
    output = run(EXAMPLES / "train_agent.py", "--matches", "1000", "--trials", "100", cwd=tmp_path)
    rate, margin = map(float, re.search(r"([\d.]+)% \+/- ([\d.]+)%", output).groups())
    assert rate - margin > 2 * 25


def test_the_spanish_client_carries_chips_in_and_lets_players_leave(monkeypatch, capsys):
    client = runpy.run_path(str(EXAMPLES / "julepe_es.py"))
    monkeypatch.setattr("sys.stdin", io.StringIO("nada\n" + "1\n" * 200))
    state = client["main"](seed=1)
    out = capsys.readouterr().out
    assert "Hay 100 fichas en el plato." in out and "Escribe un número del 1 al 2" in out
    assert [3 in result["players"] for result in state.rounds][2:] == [False, False]
    assert "Íñigo queda fuera." in out
    sheet = [line.replace(".", "").split() for line in out.splitlines()[-5:]]
    assert sheet[0] == ["Mano", "Ana", "Blas", "Carmen", "Íñigo", "Plato"]
    assert [sum(map(int, row[1:])) for row in sheet[1:]] == [1250 + 800 + 1000 + 950] * 4
    assert state.save().count("1250") == 1

    monkeypatch.setattr("sys.stdin", io.StringIO("salir\n"))
    assert 0 not in client["main"](seed=1).players
    assert "Te retiras al acabar esta mano." in capsys.readouterr().out
