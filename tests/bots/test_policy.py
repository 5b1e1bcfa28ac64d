"""A `Policy`: that it repeats, is saved whole, suits only its game, and sees no secret."""

import json
import pickle
from random import Random

import pytest

import trickrules
from tests.bots.test_search import needs_native
from tests.engine.test_sampling import played
from tests.games import VARIED
from trickrules import Policy, PolicyError, SearchBot
from trickrules.backends.routines import flat
from trickrules.bots import _layout, _learnt, _plans, _policy
from trickrules.bots._chooser import Chooser
from trickrules.engine import internals

GAME = trickrules.load("cucumber", players=2)


@pytest.fixture(scope="module")
def policy():
    return Policy.learn(GAME, effort=0.05, engine="python")


def test_a_restored_policy_plays_as_the_original(policy):
    view = GAME.start(seed=1).view(0)
    copies = Policy.restore(policy.save()), Policy.restore(policy.save().encode())
    for copy in (*copies, pickle.loads(pickle.dumps(policy))):
        assert copy == policy
        ours, theirs = (SearchBot(1, 20, engine="python", policy=each) for each in (copy, policy))
        assert ours.estimates(view) == theirs.estimates(view)


def test_a_bot_with_a_policy_learns_nothing(policy, monkeypatch):
    monkeypatch.delattr(Policy, "learn")
    bot, view = SearchBot.level("easy", seed=1, policy=policy), GAME.start(seed=1).view(0)
    assert bot.prepare(GAME) is policy
    assert pickle.loads(pickle.dumps(bot)).choose(view) == bot.choose(view)


def test_bots_share_what_one_has_prepared():
    assert SearchBot(1).prepare(GAME) is SearchBot(2).prepare(
        trickrules.load("cucumber", players=2)
    )


@needs_native
def test_a_seed_and_an_amount_of_work_give_one_policy_on_either_engine(monkeypatch):
    monkeypatch.setattr(_policy, "_WORK", {"native": 6000, "python": 6000})
    game = trickrules.load("euchre")
    native = Policy.learn(game, seed=3, engine="native")
    assert native == Policy.learn(game, seed=3, engine="python")
    assert native != Policy.learn(game, seed=4, engine="native")


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (lambda: trickrules.load("hearts"), "for Cucumber, not Hearts"),
        (lambda: trickrules.load("cucumber", players=3), "with players=2, not players=3"),
        (lambda: trickrules.load("cucumber", players=2, limit=9), "with limit=30, not limit=9"),
        (lambda: GAME.extend("follow:\n    drop rule ace_led"), "another text of the rules"),
    ],
)
def test_a_policy_for_another_game_is_refused(policy, other, words):
    game, bot = other(), SearchBot(policy=policy)
    state = game.start(seed=1)
    with pytest.raises(PolicyError, match=words):
        bot.prepare(game)
    with pytest.raises(PolicyError, match=words):
        bot.choose(state.view(state.turn))


def resealed(content):
    del content["checksum"]
    return json.dumps({**content, "checksum": _policy._digest(content)})


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: json.dumps(data)[:-40], "not JSON"),
        (lambda data: b"\xff\xfe\xfd", "not JSON"),
        (lambda data: "[" * 100_000, "not JSON"),
        (lambda data: " " * 2_000_000, "too long"),
        (lambda data: "[]", "not a saved policy"),
        (lambda data: GAME.start().save(), "not a saved policy"),
        (lambda data: json.dumps({**data, "version": 99}), "version 99.*learn it again"),
        (lambda data: json.dumps({**data, "horizon": 7}), "damaged"),
        (lambda data: resealed({**data, "horizon": -1}), "damaged"),
        (lambda data: resealed({**data, "settings": None}), "damaged"),
        (lambda data: resealed({**data, "holdings": {"score": float("nan")}}), "damaged"),
        (lambda data: resealed({**data, "weights": data["weights"][:40]}), "damaged"),
        (lambda data: resealed({**data, "weights": "é"}), "damaged"),
    ],
)
def test_a_damaged_policy_is_refused(policy, spoil, words):
    with pytest.raises(PolicyError, match=words):
        Policy.restore(spoil(json.loads(policy.save())))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Policy.learn("hearts"), TypeError, "for a Game"),
        (lambda: Policy.learn(GAME, effort=0), ValueError, "above 0"),
        (lambda: Policy.learn(GAME, engine="gpu"), ValueError, "'python' or 'native'"),
        (lambda: SearchBot(policy="{}"), TypeError, r"Policy\.restore"),
        (lambda: SearchBot().prepare("hearts"), TypeError, "for a Game"),
        (lambda: SearchBot.level("expert"), ValueError, "easy, normal, hard"),
    ],
)
def test_a_bad_argument_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.fixture(scope="module")
def noise():
    """Weights that all differ, so that any feature that changes shows."""
    weights, random = flat(bytearray(4 * _learnt.WEIGHTS), "f"), Random(1)
    for index in range(len(weights)):
        weights[index] = random.random() / 8
    return weights


def assert_sees_no_secret(name, noise):
    game = trickrules.load(name)
    chooser, size = Chooser.of(_layout.layout(game, "python"), noise), internals.program(game).size
    states = [state for state in played(game, 2, most=60) if state.moves[1:]]
    for state in states[:: len(states) // 6 + 1]:
        worlds = state, state.view(state.turn).sample(1)
        rows = (chooser.game.moves.machine.row(internals.slots(each)[:size]) for each in worlds)
        real, guessed = (_plans.chances(chooser, row) for row in rows)
        assert real == guessed
        assert list(real) == [move.id for move in state.moves]


@pytest.mark.parametrize("name", VARIED)
def test_a_policy_is_alike_in_all_worlds_that_fit_a_view(name, noise):
    assert_sees_no_secret(name, noise)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(trickrules.catalog()) - set(VARIED)))
def test_a_policy_sees_no_secret_in_the_other_games(name, noise):
    assert_sees_no_secret(name, noise)
