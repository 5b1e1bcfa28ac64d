"""What a host decides: the first dealer and values, who retires, and a patch to the rules."""

import json
import pickle
import random

import pytest

import trickrules
from tests.games import VARIED
from trickrules import HIDDEN, OptionError, events
from trickrules.backends.playouts import playouts
from trickrules.cli._table.files import timeline
from trickrules.engine import internals

KINDS = """
game Kinds
players 4
teams 2
deck french
betting:
    chips: 10
    pot kitty
round:
    var bid = 0
    step deal: deal 2 to players
    step passing:
        ask players together:
            may give cs in 2 of hand: move cs to next(player).hand
    step play: play tricks
match:
    var score per team = 0
    var luck per player seen by owner = 1
    var opener = dealer
    var richest = max(players by chips)
    var mood in calm, wild = calm
    var marked: set of card
    var banned: suit
    var doubled = false
    var target: int
    until: round_number == 5
    winners: highest(teams by score)
"""
VALUES = {
    "chips": (5, 6, 70, -8),
    "kitty": 9,
    "score": (3, -1, 3, -1),
    "luck": (2, 3, 4, 5),
    "mood": "wild",
    "banned": "hearts",
    "doubled": True,
    "target": None,
}


def onward(state, rounds=1):
    """The state after so many more rounds of random play, or at the end of the match."""
    choice, last = random.Random(1).choice, state.round + rounds
    while not state.over and state.round < last:
        state = state.apply(choice(state.moves))
    return state


def assert_survives(state):
    assert trickrules.restore(state.save()) == state == timeline(state)[-1]
    view = state.view(0)
    assert pickle.loads(pickle.dumps(view)) == view
    sample = view.sample(1)
    assert sample.view(0) == view
    assert trickrules.restore(sample.save()) == sample


def test_a_match_starts_with_the_values_given():
    state = trickrules.loads(KINDS).start(dealer=1, values=VALUES | {"marked": "AS 2C"})
    assert {name: state[name] for name in VALUES} == VALUES
    assert sorted(map(str, state["marked"])) == ["2C", "AS"]
    assert (state.dealer, state.turn, state.events[0]) == (1, 2, events.RoundStarted(1, 1))
    assert (state["opener"], state["richest"]) == (1, 70)
    assert_survives(onward(state, 2))


def test_julepe_ends_though_it_starts_with_its_count_of_hands_past_the_limit():
    state = trickrules.load("julepe", players=3).start(values={"contested": 20})
    assert state.apply("pass").apply("pass").apply("pass").over


def test_a_hidden_first_value_stays_hidden():
    game = trickrules.loads(KINDS)
    one, other = (game.start(seed=1, values={"luck": (2, n, n, n)}).view(0) for n in (1, 9))
    assert one["luck"] == (2, HIDDEN, HIDDEN, HIDDEN)
    assert pickle.dumps(one) == pickle.dumps(other)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dealer": 4}, "a seat in 0..3, not 4"),
        ({"dealer": True}, "a seat in 0..3, not True"),
        ({"values": {"kity": 1}}, "kitty"),
        ({"values": {"bid": 1}}, "`bid` cannot be given a first value"),
        ({"values": {"kitty": -1}}, "cannot be below 0"),
        ({"values": {"kitty": 10**5000}}, "cannot be above"),
        ({"values": {"kitty": 1.5}}, "holds a number, not 1.5"),
        ({"values": {"kitty": None}}, "holds a number, not None"),
        ({"values": {"kitty": "?"}}, "holds a number"),
        ({"values": {"chips": (1, 2)}}, "a tuple of 4 values"),
        ({"values": {"score": (1, 2, 3, 2)}}, "partners must have the same"),
        ({"values": {"mood": "sad"}}, "one of calm, wild"),
        ({"values": {"marked": ["ZZ"]}}, "a set of cards"),
        ({"values": {"doubled": 1}}, "a condition"),
    ],
)
def test_a_wrong_first_value_is_refused(given, message):
    with pytest.raises(OptionError, match=message):
        trickrules.loads(KINDS).start(**given)


def test_a_first_value_cannot_widen_the_moves_of_a_game():
    game = trickrules.loads(
        "game Bids\nplayers 2\ndeck french\nround:\n    step bid:\n        ask dealer:\n"
        "            may bid n in 0..most\nmatch:\n    var most = 3"
    )
    assert len(game.start(values={"most": 2}).moves) == 3
    with pytest.raises(OptionError, match="`most` cannot be above 3"):
        game.start(values={"most": 4})


def test_a_retired_seat_plays_the_round_out_and_then_leaves():
    before = trickrules.load("julepe", players=4).start(seed=3).apply("join")
    state = before.retire(1)
    assert (state.turn, state.moves, state.players) == (1, before.moves, (0, 1, 2, 3))
    assert (before.retiring, state.spectator_view().to_dict()["retiring"]) == ((), [1])
    assert state.events[-1] == events.Retired(1) and state.retire(1) == state
    after = onward(state)
    assert (after.over, after.players, after.retiring) == (False, (0, 2, 3), ())
    assert after.events[after.events.index(events.RoundEnded(1)) - 1] == events.Eliminated(1)
    assert after.rounds[0]["chips"] == onward(before).rounds[0]["chips"]
    with pytest.raises(ValueError, match="already out"):
        after.retire(1)
    for each in (state, after, onward(after.retire(3).retire(0))):
        assert_survives(each)


def test_whoever_retires_does_not_win_however_far_ahead():
    game = trickrules.load("julepe", players=3, rounds=1, count_passed=True)
    state = game.start(values={"chips": (500, 9000, 2000)}).retire(1)
    assert onward(state).winners == (2,)
    assert onward(state.retire(2)).winners == (0,)
    assert onward(state.retire(2).retire(0)).winners == ()


def test_where_nobody_is_eliminated_the_best_of_the_other_sides_wins():
    hearts = trickrules.load("hearts", limit=500).start(values={"score": (0, 200, 100, 300)})
    end = onward(hearts.retire(0))
    assert (end.over, end.round, end.winners) == (True, 1, (2,))
    with pytest.raises(ValueError, match="the match is over"):
        end.retire(1)
    state = trickrules.loads(KINDS).start(values={"score": (9, 0)})
    assert onward(state.retire(2)).winners == (1, 3)


def test_a_retirement_among_picks_and_answers_is_kept():
    state = trickrules.loads(KINDS).start(seed=1)
    while not state.over:
        assert_survives(state.retire(3))
        state = state.apply(state.moves[0])
        if len(state.history) == 3:
            state = state.retire(1)


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIED)
def test_any_game_lets_a_seat_retire(name):
    game = trickrules.load(name)
    end = onward(game.start(seed=1, dealer=0).retire(0))
    assert 0 not in end.players + end.winners
    assert end.winners or not end.over or len(game.teams) == 1
    assert_survives(end)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_playouts_respect_a_retirement(engine):
    if engine == "native":
        pytest.importorskip("llvmlite")
    state = trickrules.loads(KINDS).start(values={"score": (9, 0)}).retire(0)
    program = internals.program(state)
    batch = playouts(program, engine).run(
        5, seed=1, position=internals.slots(state)[: program.size]
    )
    for name, expected in (("winners", 0b1010), ("round_number", 1)):
        assert list(batch.column(program.built_in[name].slot)) == [expected] * 5


def test_only_a_match_that_needs_it_is_saved_as_version_3():
    game = trickrules.load("cucumber")
    states = game.start(), game.start(dealer=0), game.start().retire(0), game.extend("").start()
    assert [json.loads(state.save())["version"] for state in states] == [1, 3, 3, 3]


def test_a_patch_extends_a_game_from_a_file(tmp_path):
    path = tmp_path / "kinds.trick"
    path.write_text(KINDS)
    game = trickrules.load(path)
    path.unlink()
    short = game.extend("drop step passing").extend("match:\n    until: true")
    assert (short.name, short.start().moves[0].verb) == ("Kinds", "play")
    assert game.start().moves[0].verb == "give"
    assert pickle.loads(pickle.dumps(short)) == short
    assert trickrules.simulate(short, 3, seed=1, engine="python").rounds == 3
    assert_survives(onward(short.start(seed=1)))


def test_a_patch_keeps_the_options_that_it_does_not_set():
    game = trickrules.load("julepe", players=4, ante=5, rounds=3)
    patched = game.extend('game Mine "Dearer"\noption ante = 50', bankroll=7)
    assert (patched.name, patched.seat_count) == ("Mine", 4)
    assert [patched.options[name] for name in ("ante", "rounds", "bankroll")] == [50, 3, 7]
    assert game.extend("players 6").seat_count == 6


@pytest.mark.parametrize(
    ("patch", "code", "line"),
    [
        ("\ndrop rule nonesuch", "patch-names-nothing", 2),
        ("game Mine extends hearts", "misplaced", 1),
        ('use "other.trick"', "unreadable-file", 1),
    ],
)
def test_a_mistake_in_a_patch_is_reported_at_its_own_line(patch, code, line):
    with pytest.raises(trickrules.RulesetError) as caught:
        trickrules.load("cucumber").extend(patch)
    (found,) = caught.value.diagnostics
    assert (found.file, found.line, found.code) == ("<patch>", line, code)


def test_a_patch_lets_go_of_a_setting_that_it_leaves_no_place_for():
    briscola, stakes = (
        trickrules.load("briscola"),
        trickrules.load("cucumber", hard_score=True, stake=7),
    )
    assert briscola.extend("", three_players=True).seat_count == 3
    assert briscola.extend("option three_players = true").seat_count == 3
    assert stakes.extend("").options["stake"] == 7
    assert not stakes.extend("", hard_score=False).has_chips
    assert not stakes.extend("drop variant hard_score").has_chips
    with pytest.raises(OptionError, match="for 3 players, not 2"):
        briscola.extend("", three_players=True, players=2)


def test_first_values_may_come_from_numpy():
    np = pytest.importorskip("numpy")
    values = {"chips": np.array([5, 6, 7, 8]), "luck": range(4), "doubled": np.True_}
    state = trickrules.loads(KINDS).start(dealer=np.int8(1), values=values)
    assert [state[name] for name in values] == [(5, 6, 7, 8), (0, 1, 2, 3), True]
    assert json.loads(json.dumps(state.view(0).to_dict(since=np.int64(1))))["since"] == 1
    with pytest.raises(OptionError, match="`chips` holds a number"):
        state.game.start(values={"chips": np.ones((4, 1), int)})


@pytest.mark.parametrize("dealer", range(4))
def test_answers_given_in_turn_stand_in_the_history_in_that_order(dealer):
    state, made = trickrules.loads(KINDS).start(dealer=dealer), []
    for _ in range(8):
        made.append((state.turn, state.moves[0]))
        state = state.apply(state.moves[0])
        assert list(state.history) == made


def test_only_cards_that_are_seen_and_in_the_deck_can_be_put_in_order():
    view = trickrules.load("julepe").start().view(0)
    with pytest.raises(ValueError, match="a hidden card has no place"):
        view.in_order(view["hand"][1])
    with pytest.raises(ValueError, match="Julepe has no card 'QS'"):
        view.in_order([trickrules.load("hearts").card("QS")])


def test_a_view_pickled_by_another_release_is_refused_in_words():
    rebuild, (game, _) = trickrules.load("hearts").start().view(0).__reduce__()
    # The first release wrote the seat, slots, moves, refusals and events.
    with pytest.raises(trickrules.RestoreError, match="another release"):
        rebuild(game, "[0,[],[],[],[]]")
