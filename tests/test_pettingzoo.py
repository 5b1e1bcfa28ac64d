import copy
import math
import pickle
import random
import subprocess
import sys
from operator import itemgetter

import pytest

import trickrules
from tests.games import every_game

pytest.importorskip("pettingzoo")

import numpy as np
from pettingzoo.test import api_test, seed_test

from tests import constructs
from trickrules.pettingzoo import Encoder, env

# PettingZoo gives this advice about every masked environment that is not one of its own.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably",
    "ignore:Action mask numpy array is all zeros",
)

KINDS = """\
game Kinds "A variable of every kind"
players 4
teams 2
deck french
round:
    var secret per player seen by owner = 0
    var sealed seen by nobody = 7
    var debt per team = 0
    var bid: int
    var side: team
    var top: rank
    var contract in solo, misere
    var named: set of suit = {}
    pile kitty per team seen by owner
    step deal:
        deal 1 to players
        deal 2 to seat(1).kitty
    step choose:
        seat(1).debt = -3
        side = seat(1).team
        top = K
        contract = misere
        named = {hearts, clubs}
        show seat(2).hand
        ask seat(0):
            may guess n in 1..3 secretly: seat(0).secret = n
    step play: play tricks
"""


@pytest.fixture(scope="module", params=every_game())
def name(request):
    """As a fixture, so that one game's tests run in a row and it is compiled once."""
    return request.param


def play_on(table, chance, steps=10**6):
    """Random legal actions. Returns what each agent was paid."""
    totals = dict.fromkeys(table.possible_agents, 0.0)
    for agent in table.agent_iter(steps):
        _, reward, terminated, truncated, _ = table.last(observe=False)
        totals[agent] += reward
        table.step(None if terminated or truncated else chance.choice(table.game_state.moves).id)
    return list(totals.values())


def part(view, name):
    encoder = Encoder(view.game)
    return encoder.encode(view)[encoder.layout[name]]


def cards_in(view, name):
    """The cards marked in each row of a part."""
    deck = list(dict.fromkeys(view.game.deck))
    rows = part(view, name).reshape(-1, len(deck)).astype(int)
    return [
        sorted(str(c) for c, n in zip(deck, row, strict=True) for _ in range(n)) for row in rows
    ]


def after(state, *moves):
    for move in moves:
        state = state.apply(move)
    return state


def test_every_game_passes_pettingzoos_api_test(name, capsys):
    # Cut short, so that the test also reaches the end of an episode in the long games.
    api_test(env(name, max_decisions=40), num_cycles=40)
    assert "Passed API test" in capsys.readouterr().out


def test_every_game_passes_pettingzoos_seed_test(name):
    seed_test(lambda: env(name), num_cycles=4)


def test_a_pickled_environment_plays_on_and_deals_on_alike(name):
    table = pickle.loads(pickle.dumps(env(name, max_decisions=30)))
    table.reset(seed=3)
    play_on(table, random.Random(1), steps=9)
    copy = pickle.loads(pickle.dumps(table))
    assert np.array_equal(copy.last()[0]["observation"], table.last()[0]["observation"])
    assert play_on(copy, random.Random(2)) == play_on(table, random.Random(2))
    assert copy.game_state == table.game_state
    copy.reset()
    table.reset()
    assert copy.game_state == table.game_state


def test_worlds_that_a_seat_cannot_tell_apart_give_it_one_observation(name):
    table = env(name)
    table.reset(seed=5)
    # In a game that begins with one card each, seven moves leave nothing hidden.
    one_card = len(table.game_state["hand"][0]) == 1
    play_on(table, random.Random(5), steps=3 if one_card else 7)
    for seat, agent in enumerate(table.possible_agents):
        other = table.view(agent).sample(seed=seat)
        assert other["hand"] != table.game_state["hand"]
        seen = table.observe(agent)
        assert np.array_equal(seen["observation"], table.encoder.encode(other.view(seat)))
        legal = table.game_state.moves if seat == other.turn else ()
        assert {table.game.all_moves[i] for i in np.flatnonzero(seen["action_mask"])} == set(legal)


def test_a_seed_gives_the_deals_of_game_start_and_later_resets_give_new_ones():
    table = env("hearts")
    table.reset(seed=np.int64(7))
    assert table.game_state == table.game.start(seed=7)
    table.reset()
    assert table.game_state["hand"] != table.game.start(seed=7)["hand"]
    table.reset(options={"deals": [{0: "AS"}]})
    assert table.game.card("AS") in table.view("player_0").hand


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_a_copy_plays_on_without_moving_the_original(copier):
    table = env("cucumber")
    table.reset(seed=1)
    state, seen = table.game_state, table.last()[0]
    twin, move = copier(table), state.moves[0]
    twin.step(move.id)
    after = state.apply(move)
    assert (twin.game_state, table.game_state) == (after, state)
    assert np.array_equal(twin.last()[0]["observation"], twin.encoder.encode(after.view(1)))
    assert np.array_equal(table.last()[0]["observation"], seen["observation"])


def test_resets_after_a_seed_of_zero_follow_from_it():
    table, seeds = env("cucumber"), random.Random(0)
    table.reset(seed=0)
    for _ in range(2):
        table.reset()
        assert table.game_state.seed == seeds.getrandbits(256)


def test_partners_share_the_win_and_the_others_share_the_loss():
    table = env(trickrules.load("whist", target=1))
    table.reset(seed=1)
    totals = play_on(table, random.Random(1))
    assert totals == {(0, 2): [0.5, -0.5] * 2, (1, 3): [-0.5, 0.5] * 2}[table.game_state.winners]


def test_rewards_add_up_to_the_change_in_a_payoff():
    table = env(trickrules.load("julepe", rounds=3), payoff=itemgetter("chips"))
    table.reset(seed=1)
    before = table.game_state["chips"]
    totals = play_on(table, random.Random(1))
    assert any(totals)
    assert totals == list(np.subtract(table.game_state["chips"], before))


def test_a_match_is_truncated_after_max_decisions():
    table = env("hearts", max_decisions=5)
    table.reset(seed=1)
    play_on(table, random.Random(1), steps=5)
    assert table.last()[2:4] == (False, True)
    assert play_on(table, random.Random(1)) == [0] * 4
    assert (table.agents, len(table.game_state.history)) == ([], 5)
    with pytest.raises(RuntimeError, match="call reset"):
        table.step(None)


def test_a_bad_action_says_why_and_changes_nothing():
    table = env(trickrules.load("hearts", no_passing=True))
    with pytest.raises(RuntimeError, match="call reset"):
        table.step(0)
    table.reset(options={"deals": [{0: "2C AS"}]})
    before = table.game_state
    with pytest.raises(trickrules.IllegalMove, match="two of clubs"):
        table.step(table.game.move("play AS").id)
    with pytest.raises(ValueError, match="no action -1"):
        table.step(-1)
    with pytest.raises(TypeError, match="player_0 must act"):
        table.step(None)
    assert table.game_state is before


def test_a_wrong_call_is_named():
    with pytest.raises(ValueError, match="render_mode"):
        env("hearts", render_mode="rgb_array")
    with pytest.raises(ValueError, match="payoff must give 4 numbers"):
        env("hearts", payoff=lambda state: [0]).reset()
    state, encoder = trickrules.load("hearts").start(), Encoder(trickrules.load("hearts"))
    with pytest.raises(TypeError, match="not State"):
        encoder.encode(state)
    with pytest.raises(ValueError, match="spectator"):
        encoder.encode(state.spectator_view())
    with pytest.raises(ValueError, match="this encoder is for"):
        encoder.encode(trickrules.load("whist").start().view(0))


def test_rendering_tells_only_what_a_spectator_has_newly_seen(capsys):
    table = env("cucumber", render_mode="ansi")
    table.reset(options={"deals": [{0: "KS"}]})
    assert "KS" not in table.render()
    table.step(table.game.move("play KS"))
    assert table.render() == "Seat 0 plays KS."
    env("cucumber", render_mode="human").reset()
    assert "Round 1 begins" in capsys.readouterr().out


def test_rows_run_from_the_observer_and_recall_who_played_what():
    game = trickrules.load("hearts", no_passing=True)
    spades = " ".join(f"{rank}S" for rank in game.ranks)
    state = game.start(seed=1, deals=[{0: "2C", 1: spades, 2: "AC", 3: "3C"}])
    view = after(state, "2C", "2S", "AC", "3C").view(1)
    assert cards_in(view, "round.played") == [["2S"], ["AC"], ["3C"], ["2C"]]
    assert cards_in(view, "won") == [[], ["2C", "2S", "3C", "AC"], [], []]
    assert part(view, "round.off_suit").tolist() == [1, 0, 0, 0] + [0] * 12
    assert part(view, "view.seat").tolist() == [0, 1, 0, 0]
    assert part(view, "view.turn").tolist() == [0, 1, 0, 0]
    assert part(view, "dealer").tolist() == [0, 0, 1, 0]
    assert part(view, "hand.size") == pytest.approx([math.log(13)] * 4)


def test_a_seat_recalls_its_discards_and_the_card_that_the_dealer_took():
    state = trickrules.load("julepe", players=3).start(deals=[{0: "AO", "turnup": "7B"}])
    state = after(state, "join", "pass", "join", "discard AO", "done")
    assert cards_in(state.view(0), "round.buried") == [["AO"]]
    assert cards_in(state.view(1), "round.buried") == [[]]
    assert cards_in(state.view(1), "round.held")[1:] == [["7B"], []]
    spoken = [str(move) for move in state.game.all_moves if not move.args]
    rows = part(state.view(1), "round.moves").reshape(3, -1)
    said = [{spoken[i] for i in np.flatnonzero(row)} for row in rows]
    assert said == [{"pass"}, {"join"}, {"join", "done"}]


def test_memory_starts_afresh_each_round():
    state = trickrules.load("hearts").start(seed=1)
    while state.round == 1:
        view, state = state.view(0), state.apply(state.moves[0])
    assert part(view, "round.played").sum() == 51
    assert part(state.view(0), "round.played").sum() == 0


def test_two_copies_of_a_card_count_two():
    state = trickrules.load("cancellation_hearts").start(deals=[{0: "QS QS"}])
    assert cards_in(state.view(0), "hand")[0].count("QS") == 2


def test_a_trick_that_nobody_won_is_observed_as_unclaimed():
    game = trickrules.load("cancellation_hearts", players=6)
    cards = ["2C", "2C", "3C", "3C", "4C", "4C"]
    state = after(game.start(seed=1, deals=[dict(enumerate(cards))]), *cards)
    assert cards_in(state.view(0), "unclaimed") == [cards]
    assert not {"unclaimed", "chips"} & Encoder(trickrules.load("hearts")).layout.keys()


def test_every_kind_of_variable_is_laid_out_as_documented():
    game = trickrules.loads(KINDS)
    state = game.start(deals=[{2: "9D"}]).apply("guess 2")
    first, second = state.view(0), state.view(1)
    assert part(first, "secret") == pytest.approx([math.log(3), 1])
    assert part(second, "secret").tolist() == [0, 1]
    assert "sealed" not in Encoder(game).layout
    assert part(first, "bid").tolist() == [0, 0]
    assert part(first, "debt") == pytest.approx([0, 1, -math.log(4), 1])
    assert part(second, "debt") == pytest.approx([-math.log(4), 1, 0, 1])
    assert (part(first, "side").tolist(), part(second, "side").tolist()) == ([0, 1], [1, 0])
    assert part(first, "top").tolist() == [0, 1] + [0] * 11
    assert part(first, "contract").tolist() == [0, 1]
    assert part(first, "named").tolist() == [1, 0, 1, 0]
    assert (part(first, "kitty").sum(), part(second, "kitty").sum()) == (0, 2)
    assert part(first, "kitty.size") == pytest.approx([0, math.log(3)])
    assert cards_in(second, "round.held")[1] == ["9D"]
    assert (part(first, "round.moves").sum(), part(second, "round.moves").sum()) == (1, 0)
    api_test(env(game))


def test_without_the_extra_the_import_says_how_to_get_it():
    code = "import sys; sys.modules['pettingzoo'] = None; import trickrules.pettingzoo"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    last = done.stderr.splitlines()[-1]
    assert "MissingExtra" in last
    assert 'pip install ".[rl]"' in last


@pytest.mark.parametrize("kind", constructs.TEXTS)
def test_every_kind_of_move_is_observed_within_the_bounds(kind):
    encoder = Encoder(constructs.game(kind))
    low, high = encoder.low, encoder.high
    for at, state in enumerate(constructs.random_match(kind, 2)):
        vector = encoder.encode(state.view(at % state.game.seat_count))
        assert (low <= vector).all() and (vector <= high).all()
    api_test(env(constructs.game(kind)), num_cycles=30)


def test_an_agent_observes_the_dummy_and_whom_it_plays_for():
    state = constructs.game("dummy").start(seed=1, deals=[{1: "9C", 2: "AC KH KD"}])
    state = after(state, "bid 2 notrump", "pass", "play 9C")
    assert cards_in(state.view(1), "hand.seen")[1:] == [["AC", "KD", "KH"], [], []]
    assert part(state.view(0), "view.acting_for").tolist() == [0, 0, 1, 0]
    assert part(state.view(1), "round.opened").tolist() == [0, 1, 0, 0]
    assert part(state.view(1), "round.agent").tolist() == [0] * 4 + [0, 0, 0, 1] + [0] * 8
    assert part(state.view(0), "hope.seen")[2:] == pytest.approx([0, 0, math.log(2), 1, 0, 0])
    spoken = [str(move) for move in state.game.all_moves if move.verb != "play"]
    assert spoken[part(state.view(0), "round.moves").argmax()] == "bid 2 notrump"
    assert cards_in(state.apply("AC").view(0), "round.played") == [[], ["9C"], ["AC"], []]


def test_an_agent_observes_its_picks_and_the_cards_laid_and_named():
    state = constructs.game("pairs").start(seed=1, deals=[{0: "AS AS KH QH"}])
    state = after(state, "meld KH QH", "play AS AS")
    assert [cards_in(state.view(seat), "view.picked") for seat in (0, 1)] == [[["AS"] * 2], [[]]]
    assert part(state.view(0), "view.most") == pytest.approx([math.log(4), 1])
    view = state.apply("done").view(1)
    assert cards_in(view, "round.laid") == cards_in(view, "round.played") == [[], [], ["AS"] * 2]
    assert cards_in(view, "round.named") == [[], [], ["KH", "QH"]]


def test_seats_that_are_asked_together_act_in_order():
    table = env(constructs.game("passing"))
    table.reset(seed=1)
    assert [table.observe(agent)["action_mask"].any() for agent in table.agents] == [1, 0, 0]
    table.step(table.game.move("vote 1"))
    assert table.agent_selection == "player_1"
    assert part(table.view("player_1"), "view.turns").tolist() == [1, 1, 0]


@pytest.mark.parametrize("acting", ["pass", "act next(dealer) for next(dealer, 3)"])
def test_it_pickles_while_all_answer_together_whoever_is_asked_first(acting):
    game = trickrules.loads(f"""
game Swap
players 4
deck french
round:
    step deal: deal 3 to players
    step acting: {acting}
    step swap:
        ask players together:
            may give cs in 2 of hand: move cs to next(player).hand
""")
    table = env(game)
    table.reset(seed=1, options={"dealer": 1})
    for _ in range(8):
        table.step(table.game_state.moves[0])
        assert pickle.loads(pickle.dumps(table)).game_state == table.game_state


def test_a_match_that_ends_before_its_first_decision_pays_its_winner():
    game = trickrules.loads("""
game Lucky
players 2
deck french
round:
    step deal: deal 1 to players
    step play:
        if AS not in dealer.hand: play tricks
match:
    winners: {dealer}
""")
    table, paid = env(game), {}
    table.reset(options={"deals": [{1: "AS"}]})
    for agent in table.agent_iter():
        paid[agent] = table.last()[1]
        table.step(None)
    assert paid == {"player_0": -1, "player_1": 1}
