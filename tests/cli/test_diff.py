import re

import pytest

from tests.testing.rulesets import duel
from trickrules.cli import main

FREE = 'variant free "Free": drop rule follow_suit'


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.trick").write_text(duel(add=FREE))
    (tmp_path / "same.trick").write_text(duel("score >= target", "score + 1 > target"))
    (tmp_path / "twin.trick").write_text(duel("score >= target", "target <= score"))
    (tmp_path / "free.trick").write_text(duel("must follows", "must true"))
    return lambda *words: (main(["diff", "--effort", "2000", *words]), *capsys.readouterr())


def test_no_difference_says_how_hard_it_looked(run):
    code, output, _ = run("a.trick", "same.trick", "--seed", "3")
    said = r"No difference found in [\d,]+ moves in \d+ rounds and 2 setups, with --seed 3\.\n"
    assert code == 0 and re.fullmatch(said, output)


def test_a_later_setup_that_compiles_to_the_same_code_is_not_searched(run):
    output = run("a.trick", "twin.trick")[1]
    assert "and 1 setup," in output and "In 1 more setup both compile to the same code." in output


def test_a_difference_names_the_files_the_rule_and_the_seed(run):
    code, output, _ = run("a.trick", "free.trick")
    assert code == 1
    assert "only in free.trick, and a.trick refuses that by `follow_suit` (a.trick:10)" in output
    assert "\nexample " in output and "--seed 0" in output


@pytest.mark.parametrize("games", [["a.trick"], ["a.trick", "a.trick"]])
def test_one_game_is_held_against_itself_with_the_options(run, games):
    code, output, _ = run(*games, "--set", "free", "--players", "3")
    assert code == 1 and "only in Duel with free" in output and "with players = 3\n" in output


def test_of_two_games_each_takes_the_options_that_it_has(run):
    assert run("a.trick", "free.trick", "--set", "free", "--set", "target=2")[0] == 0


@pytest.mark.parametrize(
    "words", [["a.trick"], ["a.trick", "same.trick", "--set", "nothing"], ["a.trick", "gone.trick"]]
)
def test_a_wrong_call_exits_with_2(run, words):
    code, output, errors = run(*words)
    assert (code, output) == (2, "") and errors.startswith("error")
