import pytest

import trickrules
from tests.games import THOROUGH
from tests.testing.rulesets import duel, line_of
from trickrules.cli import main

FINE = """game G extends agram
players 2
match:
    var fines = 0
round:
    step fine before play:
        if seat_count == 2: fines += 2
example "A fine": expect fines > 0
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *words):
        (tmp_path / "mine.trick").write_text(text, encoding="utf-8")
        return main(["test", "mine.trick", "--effort", "500", *words]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", trickrules.catalog() if THOROUGH else ["skat"])
def test_a_bundled_game_passes(name, capsys):
    code = main(["test", name, "--effort", "1500"])
    output = capsys.readouterr().out
    assert code == 0, output
    assert "Laws:       7 passed" in output and "Examples:   none" not in output


def test_a_failure_prints_its_line_an_example_and_the_seed(run):
    text = duel(add='invariant no_ace "No Ace": not any(trick where rank == A)')
    code, output, _ = run(text, "--seed", "12")
    assert code == 1
    assert f"mine.trick:{line_of(text, 'invariant no_ace')}:" in output
    assert "Invariants: 1 of 1 FAILED" in output and "--seed 12" in output
    example = next(part for part in output.split("\n\n") if part.startswith("example"))
    code, output, _ = run(f"{text}\n{example}\n", "--examples")
    assert code == 1 and "Examples:   1 of 1 FAILED" in output and "Laws" not in output


def test_players_and_set_narrow_the_setups(run):
    text = duel(add='invariant two "Two play": seat_count == 2')
    code, output, _ = run(text, "--players", "2", "--set", "target=2")
    assert code == 0 and "and 1 setup," in output


def test_a_rulesets_text_cannot_steer_the_terminal(run):
    code, output, _ = run(duel(add='invariant a "\u202eA": over\nexample "\u202eB": expect over'))
    assert code == 1 and "\u202e" not in output


def test_coverage_lists_the_lines_that_lack_an_example(run):
    code, output, _ = run(FINE, "--coverage")
    assert code == 0
    assert "mine.trick:7: if seat_count == 2: fines += 2" in output
    assert "the condition does not hold, and no match was found either" in output
    assert run(FINE, "--examples", "--coverage", "--fail-under", "100")[0] == 1


def test_mutate_lists_the_changes_that_nothing_notices(run):
    code, output, _ = run(FINE, "--mutate", "--fail-under", "90")
    assert code == 1
    assert "+ if seat_count == 2: fines += 3" in output and "expect fines == 2" in output
    assert "+ if seat_count == 2: fines -= 2" not in output
    assert "6 of 10 (60%) are caught; 1 of the rest seems to play the same" in output


@pytest.mark.parametrize(
    "words",
    [
        ["--fail-under", "9"],
        ["--coverage", "--fail-under", "nan"],
        ["--examples", "--mutate"],
        ["--set", "nothing"],
    ],
)
def test_a_wrong_call_exits_with_2(run, words):
    code, output, errors = run(FINE, *words)
    assert (code, output) == (2, "") and errors.startswith("error: ")


def test_brief_lists_the_survivors_of_some_lines_with_no_example(run):
    code, output, _ = run(FINE, "--mutate", "--brief", "--lines", "7")
    assert code == 0 and "+ if seat_count == 2: fines += 3" in output
    assert "var fines" not in output and 'example "' not in output and "the same" not in output


def test_lines_must_be_a_range_and_both_flags_need_mutate(run, capsys):
    code, _, errors = run(FINE, "--brief")
    assert code == 2 and "need --mutate" in errors
    with pytest.raises(SystemExit):
        run(FINE, "--mutate", "--lines", "9..3")
    assert "such as 40..55" in capsys.readouterr().err
    code, _, errors = run(FINE, "--mutate", "--lines", "900", "--fail-under", "100")
    assert code == 2 and f"ends at line {len(FINE.splitlines())}" in errors
