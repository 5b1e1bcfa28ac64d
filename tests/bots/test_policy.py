"""A `Policy`: that it repeats, is saved whole, suits only its game, and sees no secret."""

import json
import pickle
from collections import Counter
from random import Random

import pytest
from attrs import evolve

import trickrules
from tests.bots.test_search import needs_native
from tests.engine.test_sampling import played
from tests.games import VARIED
from trickrules import Policy, PolicyError, SearchBot
from trickrules.backends.routines import flat
from trickrules.bots import _layout, _learnt, _plans, _policy
from trickrules.bots._chooser import Chooser
from trickrules.bots._reflex import LUCK, Reflex
from trickrules.engine import internals
from trickrules.rules import sources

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


def test_features_that_a_saved_policy_lacks_weigh_nothing(policy):
    data = json.loads(policy.save())
    del data["weights"]["cards"]
    older = Policy.restore(text := resealed(data))
    assert json.loads(older.save()) == json.loads(text)
    whole, part = (_policy.learnt(each, GAME).weights for each in (policy, older))
    cards, reflexes = _learnt.FEATURES["cards"], _learnt.FEATURES["reflexes"]
    assert any(whole[cards]) and not any(part[cards])
    assert any(part[reflexes]) and part[reflexes] == whole[reflexes]


def test_a_policy_suits_its_bundled_game_when_that_is_reworded_and_gains_an_option(
    policy, monkeypatch
):
    bundled, option = sources._bundled, 'option fee = 0 in 0..9 "A fee"'

    def later(folder, name):
        source = bundled(folder, name)
        return evolve(source, text=f"{source.text}\n{option}\n") if name == "cucumber" else source

    monkeypatch.setattr(sources, "_bundled", later)
    game = trickrules.load("cucumber", players=2)
    assert game != GAME
    assert SearchBot(policy=policy, engine="python").prepare(game) is policy
    with pytest.raises(PolicyError, match="with fee=0, not fee=1"):
        SearchBot(policy=policy).prepare(trickrules.load("cucumber", players=2, fee=1))


def test_a_policy_for_a_bundled_game_does_not_suit_a_changed_file_of_its_name(
    policy, tmp_path, monkeypatch
):
    text = internals.sources(GAME).files[0].text
    (tmp_path / "cucumber.trick").write_text(f"{text}\n# Mine\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PolicyError, match="another text of the rules"):
        SearchBot(policy=policy).prepare(trickrules.load("cucumber.trick", players=2))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: json.dumps(data)[:-40], "not JSON"),
        (lambda data: b"\xff\xfe\xfd", "not JSON"),
        (lambda data: "[" * 100_000, "not JSON"),
        (lambda data: " " * 3_000_000, "too long"),
        (lambda data: "[]", "not a saved policy"),
        (lambda data: GAME.start().save(), "not a saved policy"),
        (lambda data: json.dumps({**data, "version": 99}), "version 99.*learn it again"),
        (lambda data: json.dumps({**data, "horizon": 7}), "damaged"),
        (lambda data: resealed({**data, "horizon": -1}), "damaged"),
        (lambda data: resealed({**data, "settings": None}), "damaged"),
        (lambda data: resealed({**data, "holdings": {"score": float("nan")}}), "damaged"),
        (
            lambda data: resealed({**data, "weights": {"cards": data["weights"]["cards"][:40]}}),
            "damaged",
        ),
        (lambda data: resealed({**data, "weights": {"cards": "é"}}), "damaged"),
        (lambda data: resealed({**data, "weights": {"cards": 7}}), "damaged"),
        (lambda data: resealed({**data, "weights": {"signals": ""}}), "'signals'.*upgrade"),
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


NOISY_TABLE = flat(bytearray(Random(1).randbytes(_learnt.WEIGHTS - _learnt.REFLEXES)), "B")


def odds(reflex, row):
    moves = range(reflex.weigh(row))
    return {reflex.game.moves.id(row, reflex.choices[move]): reflex.odds[move] for move in moves}


def test_a_reflex_makes_each_move_as_often_as_its_odds_say():
    state = trickrules.load("julepe", players=3).start(seed=1)
    state = state.apply("join").apply("join").apply("pass")
    on = _layout.layout(state.game, "python")
    reflex, row = (
        Reflex.of(on, NOISY_TABLE, 0.1),
        on.moves.machine.row(internals.slots(state)[: on.switch]),
    )
    wanted = odds(reflex, row)
    made = Counter(on.moves.id(row, reflex.react(row, luck)) for luck in range(0, LUCK, 2))
    assert len(made) == len(state.moves) == 6
    for id, own in wanted.items():
        assert made[id] / made.total() == pytest.approx(own / sum(wanted.values()), abs=0.03)


def assert_sees_no_secret(name, noise):
    game = trickrules.load(name)
    chooser, size = Chooser.of(_layout.layout(game, "python"), noise), internals.program(game).size
    reflex = Reflex.of(chooser.game, NOISY_TABLE, 1.0)
    states = [state for state in played(game, 2, most=60) if state.moves[1:]]
    for state in states[:: len(states) // 6 + 1]:
        worlds = state, state.view(state.turn).sample(1)
        rows = [chooser.game.moves.machine.row(internals.slots(each)[:size]) for each in worlds]
        real, guessed = (_plans.chances(chooser, row) for row in rows)
        assert real == guessed
        assert list(real) == [move.id for move in state.moves]
        real, guessed = (odds(reflex, row) for row in rows)
        assert real == guessed
        assert list(real) in ([], [move.id for move in state.moves])


@pytest.mark.parametrize("name", VARIED)
def test_a_policy_is_alike_in_all_worlds_that_fit_a_view(name, noise):
    assert_sees_no_secret(name, noise)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(trickrules.catalog()) - set(VARIED)))
def test_a_policy_sees_no_secret_in_the_other_games(name, noise):
    assert_sees_no_secret(name, noise)
