"""What a narrator needs from a refusal or a decision is no part of its public record."""

import copy
import pickle

import attrs
import pytest

import trickrules
from trickrules import Narrator, Refusal

GAME = trickrules.load("briscola", players=2)
STATE = GAME.start(deals=[{0: "SO", 1: "RC"}])
REFUSAL = STATE.why_not("play RC")


def test_a_refusal_has_the_four_fields_that_it_was_released_with():
    fields = {"rule": "not-in-hand", "message": "You do not hold RC", "file": None, "line": None}
    assert attrs.asdict(REFUSAL) == fields
    assert attrs.astuple(REFUSAL) == tuple(fields.values())
    assert Refusal.__match_args__ == tuple(fields)
    assert {REFUSAL} == {Refusal(**fields)}


def test_a_decision_has_no_private_field():
    assert attrs.asdict(STATE.decision).keys() == STATE.view(0).to_dict()["decision"].keys()


def test_a_refusal_that_a_program_rewords_is_said_in_its_new_words():
    assert Narrator(GAME, "es").say(attrs.evolve(REFUSAL, message="Esa no")) == "Esa no"


@pytest.mark.parametrize("again", [copy.copy, lambda said: pickle.loads(pickle.dumps(said))])
def test_a_copy_is_equal_and_still_translated(again):
    assert (again(REFUSAL), again(STATE.decision)) == (REFUSAL, STATE.decision)
    assert Narrator(GAME, "es").say(again(REFUSAL)) == "No tienes el rey de copas"


def test_a_refusal_pickled_by_the_first_release_opens():
    pickled = (
        b"\x80\x04\x95V\x00\x00\x00\x00\x00\x00\x00\x8c\x11trickrules.errors\x94\x8c\x07Refusal\x94\x93\x94)\x81"
        b"\x94}\x94(\x8c\x04rule\x94\x8c\x01a\x94\x8c\x07message\x94\x8c\x01b\x94\x8c\x04file\x94\x8c\x01c\x94\x8c\x04lin"
        b"e\x94K\x04ub."
    )
    assert pickle.loads(pickled) == Refusal("a", "b", "c", 4)
