import pickle
import random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import trickrules
from trickrules.rl import gym_env


class Recorder:
    def __init__(self):
        self.seats = set()

    def choose(self, view):
        self.seats.add(view.seat)
        return str(view.moves[0])


def finish(table, chance):
    """The last step's results."""
    while True:
        results = table.step(chance.choice(np.flatnonzero(table.action_masks())))
        if results[2] or results[3]:
            return results
        assert results[1] == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "seat"), [("cucumber", 0), ("julepe", 3), ("bridge", 2)])
def test_it_passes_gymnasiums_check_env(name, seat):
    check_env(gym_env(name, seat=seat))


def test_the_learner_observes_its_own_view_and_is_paid_its_share():
    table, rewards = gym_env(trickrules.load("whist", target=1), seat=1), set()
    for seed in range(6):
        observation, info = table.reset(seed=seed)
        state = table.game_state
        assert (state.turn, state.seed) == (1, seed)
        assert np.array_equal(observation, table.encoder.encode(state.view(1)))
        assert set(np.flatnonzero(info["action_mask"])) == {move.id for move in state.moves}
        _, reward, terminated, truncated, _ = finish(table, random.Random(seed))
        assert (terminated, truncated) == (True, False)
        assert reward == (0.5 if 1 in table.game_state.winners else -0.5)
        rewards.add(reward)
    assert rewards == {0.5, -0.5}


def test_opponents_take_the_other_seats_in_order():
    bots, one = [Recorder() for _ in range(3)], Recorder()
    for opponents in (bots, one):
        table = gym_env("cucumber", opponents=opponents, seat=1, max_decisions=10)
        table.reset(seed=1)
        assert finish(table, random.Random(1))[1:4] == (0, False, True)
        assert len(table.game_state.history) == 10
    assert [bot.seats for bot in (*bots, one)] == [{0}, {2}, {3}, {0, 2, 3}]


def test_an_illegal_action_loses_and_says_why():
    table = gym_env(trickrules.load("hearts", no_passing=True))
    table.reset(options={"deals": [{0: "2C AS"}]})
    _, reward, terminated, _, info = table.step(table.game.move("play AS").id)
    assert (reward, terminated, info["refusal"].rule) == (-1, True, "two_of_clubs")
    with pytest.raises(RuntimeError, match="call reset"):
        table.step(0)


def test_a_pickled_environment_plays_on_alike():
    table = gym_env("julepe", max_decisions=60)
    table.reset(seed=1)
    table.step(table.action_masks().argmax())
    twin = pickle.loads(pickle.dumps(table))
    first, second = (finish(each, random.Random(1))[0] for each in (table, twin))
    assert np.array_equal(first, second)
    assert twin.game_state == table.game_state


def test_a_wrong_call_is_named():
    with pytest.raises(ValueError, match="no seat 4"):
        gym_env("cucumber", seat=4)
    with pytest.raises(ValueError, match="needs 3 opponents"):
        gym_env("cucumber", opponents=[Recorder()])
    with pytest.raises(TypeError, match="an opponent is a bot"):
        gym_env("cucumber", opponents="random")
    table = gym_env("cucumber")
    table.reset()
    with pytest.raises(ValueError, match="no action 52"):
        table.step(52)
    with pytest.raises(TypeError, match="must act with a move's id"):
        table.step(0.5)


def test_a_class_of_bot_is_not_an_opponent():
    with pytest.raises(TypeError, match="an opponent is a bot"):
        gym_env("cucumber", opponents=trickrules.RandomBot)


def test_a_game_with_no_moves_is_refused():
    idle = trickrules.loads("game Idle\nplayers 2\ndeck french\nround:\n    step s: pass")
    with pytest.raises(ValueError, match="Idle has no moves"):
        gym_env(idle)


def test_a_reset_takes_the_first_dealer_and_values():
    table = gym_env("cucumber", seat=2)
    table.reset(seed=1, options={"dealer": 1, "values": {"score": (9, 0, 0, 3)}})
    state = pickle.loads(pickle.dumps(table)).game_state
    assert (state.dealer, state["score"], state.history) == (1, (9, 0, 0, 3), ())
