import copy
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest

import trickrules
from trickrules import _extras
from trickrules.backends.routines import Moves
from trickrules.rl import Batch, Encoder

HEAD = 'game Tiny "A tiny game"\nplayers 3\ndeck french\n'
GUESS = f"""{HEAD}round:
    var total per player = 0
    step deal: deal 1 to players
    step guess:
        for p in players:
            ask p:
                may say n in 0..2: p.total = 6 // n
match:
    until: true
    winners: highest(players by total)
"""
ENDLESS = f"""{HEAD}round:
    step deal: deal 1 to players
    step talk:
        ask dealer:
            may say n in 0..2
match:
    until: round_number == 100000
"""


def arrays(batch):
    return [a.copy() for a in (batch.observation, batch.mask, batch.turn, batch.reward, batch.done)]


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def at_random(batch, rng):
    return np.where(batch.mask, rng.random(batch.mask.shape), -1).argmax(axis=1)


def played(game, size, seed, steps):
    batch, rng = Batch(game, size, seed=seed), np.random.default_rng(0)
    for _ in range(steps):
        batch.step(at_random(batch, rng))
    return batch


def test_the_winners_share_one_and_a_finished_match_restarts(engine):
    batch = Batch(trickrules.loads(GUESS), 3, seed=1)
    first = batch.state(0)
    for actions in ([1, 1, 2], [2, 1, 2]):
        batch.step(actions)
        assert not batch.done.any() and not batch.reward.any()
    batch.step([2, 2, 2])
    assert batch.done.all()
    assert batch.reward.tolist() == [[1, -0.5, -0.5], [0.5, 0.5, -1], [0, 0, 0]]
    assert (batch.turn.tolist(), batch.state(0).history) == ([0, 0, 0], ())
    assert batch.state(0)["hand"] != first["hand"]
    batch.step([1, 1, 1])
    assert not batch.done.any() and not batch.reward.any()


def test_a_seed_fixes_the_deals_and_each_match_has_its_own():
    game = trickrules.load("julepe")
    assert same(arrays(played(game, 4, 1, 30)), arrays(played(game, 4, np.int64(1), 30)))
    batches = (Batch("julepe", 4, seed=seed) for seed in (1, 2, None, None))
    assert len({batch.state(i)["hand"] for batch in batches for i in range(4)}) == 16


def test_the_results_are_the_same_without_the_fast_extra(monkeypatch):
    pytest.importorskip("llvmlite")
    game = trickrules.load("julepe")
    native = played(game, 3, 1, 150)
    monkeypatch.setattr(_extras, "installed", lambda module: False)
    assert same(arrays(played(game, 3, 1, 150)), arrays(native))


@pytest.mark.parametrize("engine", ["python"], indirect=True)
def test_a_matchs_state_saves_like_any_other(engine):
    state = played(trickrules.load("doppelkopf"), 2, 1, 70).state(-1)
    assert len(state.history) == 70
    assert trickrules.restore(state.save()) == state


def test_a_long_match_keeps_all_its_moves_until_it_is_cut_off(engine):
    batch, said = Batch(trickrules.loads(ENDLESS), 1, max_decisions=600), []
    for action in np.random.default_rng(0).integers(3, size=600 + 599):
        batch.step([action])
        said = [] if batch.done[0] else [*said, action]
        assert not batch.reward.any()
    assert [move.id for _, move in batch.state(0).history] == said
    assert len(said) == 599


def test_an_illegal_action_says_why_and_changes_nothing(engine):
    game = trickrules.load("julepe")
    batch, twin = played(game, 3, 1, 5), played(game, 3, 1, 5)
    legal = batch.mask.argmax(axis=1)
    for wrong in (batch.mask[2].argmin(), -1, len(game.all_moves), 2**63 - 1):
        with pytest.raises(trickrules.IllegalMove, match=f"action {wrong} in match 2") as caught:
            batch.step([*legal[:2], wrong])
        if 0 <= wrong < len(game.all_moves):
            assert caught.value.refusal == batch.state(2).why_not(game.all_moves[wrong])
        else:
            assert caught.value.refusal.rule == "unknown-move"
    assert same(arrays(batch), arrays(twin))
    batch.step(legal)
    twin.step(legal)
    assert same(arrays(batch), arrays(twin))
    assert batch.state(0) == twin.state(0)


def test_writing_over_the_arrays_harms_no_match(engine):
    batch, twin = (Batch(trickrules.loads(GUESS), 2, seed=1) for _ in range(2))
    for array in (batch.observation, batch.mask, batch.turn, batch.reward, batch.done):
        array[:] = 77
    batch.step(np.array([1, 0, 2], np.uint8)[::2])
    twin.step([1, 2])
    assert same(arrays(batch), arrays(twin))


@pytest.mark.parametrize("form", [">i2", "u8", "i1"])
def test_actions_may_be_any_array_of_integers(form):
    batch = Batch(trickrules.loads(GUESS), 2)
    actions = np.array([2, 0, 1], form)[::-2]
    actions.flags.writeable = False
    batch.step(actions)
    assert [batch.state(i)["total"][0] for i in range(2)] == [6, 3]


@pytest.mark.parametrize("engine", ["python"], indirect=True)
def test_a_step_that_is_interrupted_half_way_is_not_built_on(engine, monkeypatch):
    batch = Batch(trickrules.loads(GUESS), 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Moves, "mark", Mock(side_effect=KeyboardInterrupt))
        batch.step([1, 1])
    for call in (lambda: batch.step([1, 1]), lambda: batch.state(1)):
        with pytest.raises(RuntimeError, match="interrupted half way"):
            call()


def test_two_threads_on_one_batch_take_turns(engine):
    batch = Batch(trickrules.loads(ENDLESS), 4)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(batch.step, [[0, 1, 2, 0], [1, 2, 0, 1]] * 50))
    first, second = ([move.id for _, move in batch.state(i).history] for i in range(2))
    assert (len(first), sum(first), second) == (100, 50, [id + 1 for id in first])


def test_a_wrong_call_is_named():
    game = trickrules.loads(GUESS)
    batch = Batch(game, 2)
    for actions in ([1], 1, [[1], [1]]):
        with pytest.raises(ValueError, match=r"in the shape \(2,\)"):
            batch.step(actions)
    for actions in ([1.0, 1.0], [True, True], ["say 1"] * 2, None):
        with pytest.raises(TypeError, match="integers"):
            batch.step(actions)
    with pytest.raises(IndexError, match="no match 2"):
        batch.state(2)
    with pytest.raises(TypeError, match="cannot be pickled or copied"):
        copy.copy(batch)
    with pytest.raises(ValueError, match="at least 1 match"):
        Batch(game, 0)
    with pytest.raises(ValueError, match="max_decisions"):
        Batch(game, 1, max_decisions=0)
    with pytest.raises(TypeError, match="a name or a path"):
        Batch(game.start(), 1)
    with pytest.raises(TypeError, match="needs a Game"):
        Encoder("hearts")


def test_a_rule_that_fails_ends_one_match_and_the_others_go_on(engine):
    batch = Batch(trickrules.loads(GUESS), 3, seed=1)
    with pytest.raises(trickrules.RuleFailure, match="in match 1 of the batch") as caught:
        batch.step([1, 0, 2])
    assert "6 // n" in GUESS.splitlines()[caught.value.line - 1]
    assert (batch.done.tolist(), batch.turn.tolist()) == ([False, True, False], [1, 0, 1])
    batch.step([1, 1, 1])
    assert [len(batch.state(i).history) for i in range(3)] == [2, 1, 2]


@pytest.mark.parametrize("engine", ["python"], indirect=True)
def test_a_match_with_no_decision_is_dealt_again_but_not_for_ever(engine):
    text = f"""{HEAD}round:
    pile turnup seen by all
    step deal: deal 1 to turnup
    step talk:
        if count(turnup where suit == hearts) == NEEDED:
            ask dealer:
                may pass
match:
    until: true
"""
    batch = Batch(trickrules.loads(text.replace("NEEDED", "1")), 8, seed=1)
    assert {batch.state(i)["turnup"][0].suit for i in range(8)} == {"hearts"}
    with pytest.raises(ValueError, match="before anyone had a move"):
        Batch(trickrules.loads(text.replace("NEEDED", "2")), 1)
    with pytest.raises(trickrules.RuleFailure, match="not enough cards"):
        Batch(trickrules.loads(GUESS.replace("deal 1", "deal 20")), 1)


def test_memory_does_not_grow_with_the_steps_taken():
    batch, actions = Batch(trickrules.loads(GUESS), 8), np.ones(8, int)
    tracemalloc.start()
    for _ in range(2000):
        batch.step(actions)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 2000


def test_another_thread_runs_while_a_batch_steps():
    pytest.importorskip("llvmlite")
    batch, actions = Batch(trickrules.loads(GUESS), 200), np.ones(200, int)
    go, seen, interval = threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: seen.append(go.wait()))
    # With so long an interval, the GIL changes hands only where it is given up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        steps = 0
        while not seen and steps < 20_000:
            batch.step(actions)
            steps += 1
        assert seen
    finally:
        sys.setswitchinterval(interval)
        other.join()
