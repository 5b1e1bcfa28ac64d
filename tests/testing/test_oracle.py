import subprocess
import sys
from pathlib import Path

import pytest

import trickrules
from tests.testing.rulesets import duel, pasted
from trickrules.testing import Disagreement, check_engine

GAME = trickrules.loads(duel())
RANKS = ["10", "J", "Q", "K", "A"]


class Duel:
    """The ruleset's game for two, by hand."""

    target = 4

    def start(self, deals):
        self.deals, self.totals, self.first = deals, [0, 0], 1
        self.deal()

    def deal(self):
        self.hands, self.led = self.deals.pop(0), None
        self.seat = self.first = 1 - self.first

    def turn(self):
        return self.seat

    def legal_moves(self):
        hand = self.hands[self.seat]
        return [card for card in hand if self.led and card[-1] == self.led[-1]] or hand

    def beats(self, card):
        return card[-1] == self.led[-1] and RANKS.index(card[:-1]) > RANKS.index(self.led[:-1])

    def apply(self, move):
        card = move.split()[1]
        self.hands[self.seat].remove(card)
        if self.led is None:
            self.led, self.seat = card, 1 - self.seat
            return
        self.seat, self.led = self.seat if self.beats(card) else 1 - self.seat, None
        self.totals[self.seat] += 1
        if not self.hands[0] and max(self.totals) < self.target:
            self.deal()

    def scores(self):
        return self.totals


def disagreement(engine, **settings):
    with pytest.raises(Disagreement) as raised:
        check_engine(GAME, engine, effort=3_000, **settings)
    return raised.value


def test_a_right_engine_passes_though_it_scores_earlier_and_spells_moves_otherwise():
    assert check_engine(GAME, Duel(), effort=3_000) is None


@pytest.mark.parametrize(
    ("fault", "moves", "words"),
    [
        ({"legal_moves": lambda self: self.hands[self.seat]}, 1, "`follow_suit`: Follow the suit"),
        ({"beats": lambda self, card: False}, 2, "seat 1 is to act by the ruleset"),
        ({"scores": lambda self: [min(n, 2) for n in self.totals]}, 6, "the scores are"),
        ({"target": 5}, 12, "the match is over by the ruleset"),
    ],
)
def test_a_fault_is_shrunk_and_put_in_words(fault, moves, words):
    found = disagreement(type("Faulty", (Duel,), fault)(), seed=4)
    assert len(found.moves) == moves and words in str(found) and "seed 4" in str(found)
    assert pasted(duel(), str(found).split("\n\n")[1]) is None


def test_an_engines_exception_is_kept_as_the_cause_and_can_be_repeated():
    class Faulty(Duel):
        def beats(self, card):
            return int(card[:-1]) > 0

    found, engine = disagreement(Faulty()), Faulty()
    assert isinstance(found.__cause__, ValueError) and len(found.moves) == 2
    engine.start(found.deals)
    engine.apply(found.moves[0])
    with pytest.raises(ValueError, match="invalid literal"):
        engine.apply(found.moves[1])


def test_scores_may_be_another_variable_or_a_function():
    assert "[10, 9] by the ruleset" in str(disagreement(Duel(), scores="chips"))
    check_engine(GAME, Duel(), scores=lambda state: state["score"], effort=300)
    with pytest.raises(ValueError, match=r"no `points`.*score"):
        check_engine(GAME, Duel(), scores="points")


@pytest.mark.parametrize(("engine", "words"), [(Duel, "not its class"), (object(), "`start`")])
def test_what_is_no_engine_is_refused(engine, words):
    with pytest.raises(TypeError, match=words):
        check_engine(GAME, engine)


@pytest.mark.parametrize(("words", "code"), [([], 1), (["--fixed"], 0)])
def test_the_shipped_example_finds_its_planted_bug_and_no_other(words, code):
    root = Path(__file__).parents[2]
    script = root / "examples" / "own_engine" / "find_the_bug.py"
    done = subprocess.run([sys.executable, script, *words], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (code, "")
    assert ("(move 1, in round 1)" in done.stdout) == bool(code)
    if code:
        manual = (root / "docs" / "testing.md").read_text(encoding="utf-8")
        assert done.stdout.splitlines()[0] in manual.splitlines()
