"""`view.sample` on the bundled games, and what it promises about seeds and secrets."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest

import trickrules
from tests.games import every_game
from trickrules.sampling import history, puzzle


def played(game, seed, most=400, deals=None):
    """The states of a match. Players often take the first or last move, which makes voids."""
    rng, states = Random(seed), [game.start(seed=seed, deals=deals)]
    while not states[-1].over and len(states) < most:
        state = states[-1]
        seat = rng.choice(state.turns) if state.turns[1:] else state.turn
        moves = state.moves if seat == state.turn else state.view(seat).moves
        states.append(state.apply(rng.choice([moves[0], moves[-1], rng.choice(moves)]), seat=seat))
    return states


def view_of(state, seat):
    return state.spectator_view() if seat is None else state.view(seat)


def check(state, seat, seed=0):
    view = view_of(state, seat)
    sample = view.sample(seed)
    assert view_of(sample, seat) == view
    assert view_of(sample, seat).events == view.events
    assert view_of(sample, seat).history == view.history
    assert trickrules.restore(sample.save()) == sample
    return sample


def after(game, deal, *moves):
    state = game.start(seed=1, deals=[deal])
    for move in moves:
        state = state.apply(move)
    return state


def cards_seen_in(view, seat, samples=60):
    return {str(card) for seed in range(samples) for card in view.sample(seed)["hand"][seat]}


def most_varied(name):
    """The game with its most players, and as many of its variants as go together."""
    game = trickrules.load(name)
    variants = [
        o.name for o in game.option_info.values() if o.is_variant and o.name != "no_passing"
    ]
    options = {"players": game.seat_counts[-1]} if game.seat_counts[-1] != game.seat_count else {}
    # Loading costs more than sampling, so the variants are first tried all at once.
    for group in (variants, *([variant] for variant in variants)):
        with suppress(trickrules.OptionError, trickrules.RulesetError):
            game = trickrules.load(name, **options | dict.fromkeys(group, True))
            options |= dict.fromkeys(group, True)
            if group is variants:
                break
    return game


@pytest.mark.parametrize("name", every_game())
def test_a_sample_has_the_same_view_and_saves_and_restores(name):
    rng = Random(name)
    for seed, game in enumerate(dict.fromkeys([trickrules.load(name), most_varied(name)])):
        states = played(game, seed, most=150)
        for state in [states[0], *rng.sample(states, 3), states[-1]]:
            check(state, rng.choice([0, game.seat_count - 1, None]))


def test_a_player_who_did_not_follow_holds_none_of_the_suit():
    deal = {0: "2C 3C", 1: "2D 3D 4D 5D 6D 7D 8D 9D 10D JD QD KD AD"}
    state = after(trickrules.load("hearts", no_passing=True), deal, "play 2C", "play 2D")
    seen = cards_seen_in(state.view(0), 1)
    assert {card[-1] for card in seen} == {"D", "H", "S"}


def test_a_card_under_the_best_was_the_lowest_of_a_hand_that_could_not_beat_it():
    deal = {0: "QS 2C 2D 2H 2S 3C 3D", 1: "8C 8D 9C 9D 10C JC JD"}
    state = after(trickrules.load("cucumber", players=3), deal, "play QS", "play 8C")
    assert {card[:-1] for card in cards_seen_in(state.view(0), 1)} == {"8", "9", "10", "J"}


def test_cards_that_i_passed_stay_with_whoever_got_them():
    state = after(trickrules.load("hearts"), {0: "QS AH KH"}, "give QS", "give AH", "give KH")
    for _ in range(9):
        state = state.apply(state.moves[0])
    for seed in range(20):
        assert {"QS", "AH", "KH"} <= set(map(str, state.view(0).sample(seed)["hand"][1]))


def test_a_card_seen_entering_a_hand_is_there():
    state = after(trickrules.load("whist"), {"turnup": "7H"})
    for seed in range(20):
        assert "7H" in map(str, state.spectator_view().sample(seed)["hand"][3])


def test_the_leader_of_the_first_trick_holds_the_card_that_chose_them():
    game = trickrules.load("hearts", no_passing=True, any_club=True)
    view = after(game, {2: "2C 9C"}, "play 9C").view(0)
    for seed in range(20):
        assert "2C" in map(str, view.sample(seed)["hand"][2])


def test_hands_of_one_suit_each_are_found_at_every_move():
    game = trickrules.load("spades")
    deal = {seat: [c for c in game.deck if str(c)[-1] == suit] for seat, suit in enumerate("CDHS")}
    for state in played(game, 0, most=56, deals=[deal])[::3]:
        assert state.spectator_view().sample(0).spectator_view() == state.spectator_view()


@pytest.mark.parametrize(("name", "players"), [("julepe", 7), ("bourre", 8)])
def test_discards_that_are_dealt_again_are_explained(name, players):
    state, again = trickrules.load(name, players=players).start(seed=3), 0
    while state.round == 1:
        verbs = {move.verb: move for move in state.moves}
        state = state.apply(verbs.get("join") or verbs.get("discard") or state.moves[0])
        if state["trick"] and state.turn < 2:
            check(state, state.turn)
            check(state, None)
    for event in state.events:
        again += isinstance(event, trickrules.events.Dealt) and event.source.name == "discards"
    assert again > 2
    check(state, 0)


def test_a_sample_depends_only_on_the_view_and_the_seed():
    states = played(trickrules.load("julepe"), 5, most=150)
    view = states[-1].view(2)
    history.forget()
    cold = view.sample(9)
    for state in states[::20]:
        state.view(2).sample()
    assert view.sample(9) == cold
    history.forget()
    assert pickle.loads(pickle.dumps(view)).sample(9) == cold
    # Another true state behind the same view.
    other = view.sample(10)
    history.forget()
    assert other != cold
    assert other.view(2).sample(9) == cold


# The caches know no game, so a few that differ in their kinds of move stand for all.
@pytest.mark.parametrize(
    "name", ["bourre", "bridge", "cancellation_hearts", "cucumber", "euchre", "hearts", "skat"]
)
def test_an_equal_game_samples_alike_in_a_later_round(name):
    game = trickrules.load(name)
    state = next(state for state in played(game, seed=1) if state.round == 2)
    state.view(0).sample(1)
    state = state.apply(state.moves[0])
    restored = trickrules.restore(state.save())
    assert restored.game == game
    assert restored.game is not game
    views = [
        restored.view(0),
        pickle.loads(pickle.dumps(state)).view(0),
        pickle.loads(pickle.dumps(state.view(0))),
    ]
    samples = [view.sample(2) for view in views]
    assert samples == [state.view(0).sample(2)] * 3
    assert samples[0].view(0) == state.view(0)


def test_threads_get_the_same_samples():
    views = [state.view(0) for state in played(trickrules.load("cucumber"), 2, most=120)[::10]]
    expected = [view.sample(1) for view in views]
    history.forget()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda view: view.sample(1), views * 2)) == expected * 2


def test_a_finished_round_is_explained_once(monkeypatch):
    states = played(trickrules.load("cucumber", limit=200), 0, most=28 * 6 + 10)
    states[-30].view(0).sample(0)
    made = []
    monkeypatch.setattr(history, "Puzzle", lambda *args: made.append(1) or puzzle.Puzzle(*args))
    states[-1].view(0).sample(0)
    assert states[-1].round == 7
    assert len(made) == 2


def test_samples_have_new_future_deals_and_play_on():
    state = trickrules.load("cucumber", players=2).start(seed=4)
    hands = set()
    for position in (state, *map(state.view(0).sample, (4, 5, -5, None, None))):
        while position.round == 1:
            position = position.apply(position.moves[0])
        hands.add(position["hand"])
        assert trickrules.restore(position.save()) == position
    assert len(hands) == 6


def test_the_global_generator_is_left_alone():
    before = random.getstate()
    trickrules.load("hearts").start(seed=1).view(0).sample()
    assert random.getstate() == before


@pytest.mark.parametrize("seed", ["7", 1.5])
def test_a_seed_is_an_integer(seed):
    with pytest.raises(TypeError):
        trickrules.load("agram").start().view(0).sample(seed)
