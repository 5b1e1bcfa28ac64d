"""An example can begin in a later round, and a long case is written that way."""

from random import Random

import pytest

import trickrules
from tests.testing.rulesets import duel, pasted
from trickrules.explore import writing
from trickrules.explore.traces import record, round_of

# Seat 1 leaves after round 2. The deal, the lead and the scoring all depend on earlier rounds.
LATE = (
    duel("target = 4 in 1..20", "target = 99 in 1..99")
    .replace("players 2..3", "players 3")
    .replace("step deal: deal 3", "step ante: pay 1 from players to kitty\n    step deal: deal 3")
    .replace("3 to players", "2 + round_number % 2 + grudge % 2 to players")
    .replace("    step play", "    var spare = 0\n    step play")
    .replace(
        "pay 1 from dealer to kitty",
        "grudge += 1\n        if round_number == 2: eliminate seat(1)",
    )
    .replace("match:\n", "match:\n    var grudge = 0\n    var luck seen by nobody = 0\n")
    .replace("scoring:\n", "scoring:\n    step fate: luck += 3\n")
)


def example(*lines):
    return "\n    ".join(['example "E":', *lines])


def test_the_round_is_dealt_by_what_is_given_before_it():
    lines = example(
        "cards 0: AS KS",
        "given seat(0).chips = 50",
        "given players = {seat(0), seat(2)}",
        "given round_number = 8",
        "given dealer = seat(0)",
        "given seat(2).chips = 7",
        "expect seat(0).hand == {AS, KS} and not any(seat(1).hand) and turn == seat(2)",
        "expect seat(0).chips == 49 and seat(2).chips == 7 and kitty == 2",
        "skip until round_number == 9",
        "expect dealer == seat(2)",
    )
    assert pasted(LATE, lines) is None


def test_a_variable_named_as_a_built_in_is_given_on_the_spot():
    text = duel("round:\n", "round:\n    var round_number = 0\n")
    lines = example("expect not over", "given round_number = 5", "expect round_number == 5")
    assert pasted(text, lines) is None


@pytest.mark.parametrize(
    ("text", "lines", "words"),
    [
        (LATE, ["expect true", "given dealer = seat(0)"], "needs a round under way"),
        (LATE, ["given spare = 1", "given dealer = seat(0)"], "needs a round under way"),
        (LATE, ["given seat(0).tricks = 1", "given round_number = 2"], "needs a round under way"),
        (LATE, ["given round_number = 0"], "must be in 1..20000"),
        (LATE, ["given round_number = 20001"], "must be in 1..20000"),
        (LATE, ["given round_number += 1"], "cannot be given with `+=`"),
        (LATE, ["given dealer = none"], "this is `none`"),
        (LATE, ["given players = players where false"], "a round needs a player"),
        (LATE, ["cards 0 in round 2: AS", "given round_number = 3"], "begins in round 3"),
        (duel(), ["given players = {seat(0)}"], "no `eliminate`"),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_round_that_cannot_begin_is_refused(text, lines, words):
    try:
        said = pasted(text, example(*lines)).message
    except trickrules.RulesetError as error:
        said = error.diagnostics[0].message
    assert words in said


@pytest.mark.parametrize("into_the_round", [0, 3])
def test_a_long_case_is_its_last_round_whoever_is_out_and_whoever_deals(into_the_round):
    game, random = trickrules.loads(LATE), Random(1)
    match = record(game, 5, (), lambda state: random.choice(state.moves), 120)
    start = next(at for at, state in enumerate(match.states) if round_of(state) == 16)
    case = match.cut(start + into_the_round)
    last = case.states[-1]
    ending = [
        f"moves {last.turn}: {', '.join(map(str, last.moves))}",
        # Three pay the ante in two rounds, and two in the other fourteen.
        f"expect kitty == 34 and luck == 45 and seat(0).score == {last['score'][0]}",
    ]
    written = writing.write(case, "E", ending, lambda e: writing.passes(game, e), may_jump=True)
    assert len(written.splitlines()) <= 21
    assert "given players = {seat(0), seat(2)}" in written and "given round_number = 16" in written
    assert pasted(LATE, written) is None
    assert pasted(LATE.replace("pay 1 from", "pay 2 from"), written)
