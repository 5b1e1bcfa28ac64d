"""A cursor against a state that is dealt the same cards."""

import copy
import gc
import pickle
from random import Random
from unittest.mock import Mock

import pytest

import trickrules
from tests.backends.helpers import HEAD, WIDE_OFFERS, with_cards
from tests.games import every_game
from trickrules import IllegalMove, RuleFailure
from trickrules.backends import splitmix
from trickrules.backends.routines import Dice
from trickrules.engine import cursor as cursors
from trickrules.engine import internals, state
from trickrules.engine.runtime import Match


@pytest.fixture(params=["python", "native"])
def engine(request, monkeypatch):
    if request.param == "native":
        pytest.importorskip("llvmlite")
    monkeypatch.setattr(cursors, "_engine", lambda: request.param)


class DealtLikeAPlayout(Match):
    def __init__(self, game, seed):
        super().__init__(game, internals.runtime(game), 0, ())
        self.generator = splitmix.Generator(splitmix.start(splitmix.key(seed), 0))

    def draw(self, slots, order, source, count, pile):
        return self.generator.draw(slots, None, source, count, pile)


def agree_through_a_round(game):
    now, cursor, random = state.begin(DealtLikeAPlayout(game, 3)), game.cursor(3), Random(3)
    names = [*game.declared, *game.displays, "hand", "trick", "tricks", "stock", "dealer"]
    while True:
        assert cursor.legal() == tuple(move.id for move in now.moves)
        assert (cursor.turn, cursor.over, cursor.round) == (now.turn, now.over, now.round)
        assert cursor.winners == now.winners
        assert [cursor[name] for name in names] == [now[name] for name in names]
        if now.over or now.round > 1:
            return
        move = random.choice(now.moves)
        now = now.apply(move)
        cursor.push(move.id)


@pytest.mark.parametrize("name", every_game(("cucumber", "julepe")))
def test_a_cursor_agrees_with_a_state_in_each_bundled_game(name, engine):
    agree_through_a_round(trickrules.load(name))


NAMESAKES = f"""{HEAD}
round:
    step choosing:
        for p in players:
            ask p:
                may pick n in 0..4
            ask p:
                may pick other in players
match:
    winners: players
"""


@pytest.mark.parametrize("text", [WIDE_OFFERS, NAMESAKES, None], ids=["lanes", "namesakes", "wide"])
def test_a_cursor_agrees_with_a_state_on_unusual_moves(text, engine):
    agree_through_a_round(trickrules.loads(text) if text else with_cards(71))


@pytest.fixture(scope="module")
def cucumber():
    return trickrules.load("cucumber", players=2)


def play_out(cursor):
    made = []
    while moves := cursor.legal():
        made.append(moves[-1])
        cursor.push(moves[-1])
    return made


def test_a_copy_goes_its_own_way_to_the_same_deals(cucumber, engine):
    cursor = cucumber.cursor(1)
    twin, first = copy.deepcopy(cursor), cursor.legal()
    made = play_out(cursor)
    assert (twin.legal(), twin.over) == (first, False)
    assert play_out(twin) == made
    cursor.reset(1)
    assert play_out(cursor) == made
    cursor.reset(2)
    assert play_out(cursor) != made


def test_a_states_cursor_starts_there_and_is_not_dealt_from_the_matchs_seed(cucumber, engine):
    now = cucumber.start(seed=1, deals=[{0: "KS", 1: "AH 2C"}]).apply("play KS")
    assert now.cursor()["hand"] == now["hand"]
    assert play_out(now.cursor(1)) == play_out(now.cursor(1)) != play_out(now.cursor(2))
    assert now["trick"] == (cucumber.card("KS"),)


def test_a_wrong_id_is_refused_and_changes_nothing(cucumber, engine):
    now = cucumber.start(deals=[{0: "KS", 1: "AH 2C 3C"}]).apply("play KS")
    cursor, ids = now.cursor(), {str(move): move.id for move in cucumber.all_moves}
    wrong = {ids["play 3C"]: "head", ids["play KS"]: "not-in-hand"}
    for id, rule in (wrong | dict.fromkeys((-1, 52, 2**63, -(2**70)), "unknown-move")).items():
        with pytest.raises(IllegalMove) as error:
            cursor.push(id)
        assert error.value.refusal.rule == rule
    for other in (True, False, 1.0, "play AH", now.moves[0], None):
        with pytest.raises(TypeError, match="takes a move's id"):
            cursor.push(other)
    assert cursor["hand"] == now["hand"]


def test_a_finished_cursor_has_winners_and_takes_no_move(cucumber, engine):
    cursor = cucumber.cursor(1)
    play_out(cursor)
    assert (cursor.over, cursor.turn, len(cursor.winners)) == (True, None, 1)
    with pytest.raises(IllegalMove, match="The match is over"):
        cursor.push(0)
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(cursor)


@pytest.mark.parametrize("engine", ["python"], indirect=True)
def test_an_interrupted_move_leaves_the_position_as_it_was(cucumber, engine, monkeypatch):
    cursor = cucumber.cursor(1)
    monkeypatch.setattr(Dice, "draw", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        while True:
            before = cursor.legal(), cursor["hand"], cursor["score"], 1
            cursor.push(before[0][0])
    assert (cursor.legal(), cursor["hand"], cursor["score"], cursor.round) == before


def test_a_cursor_outlives_the_game_that_made_it(engine):
    cursor = trickrules.loads(NAMESAKES.replace("0..4", "0..5")).cursor()
    gc.collect()
    assert len(play_out(cursor)) == 2 * len(cursor.winners) > 0


FAILING = f"""{HEAD}
round:
    var marks = 0
    step dividing:
        ask dealer:
            may divide n in 0..1:
                marks = 7
                marks = marks // n
match:
    winners: players
"""


def test_a_rule_that_fails_leaves_the_cursor_as_it_was(engine):
    cursor = trickrules.loads(FAILING).cursor()
    with pytest.raises(RuleFailure, match="zero"):
        cursor.push(0)
    assert (cursor["marks"], cursor.legal()) == (0, (0, 1))
    cursor.push(1)
    assert cursor["marks"] == 7
