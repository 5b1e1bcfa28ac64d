"""What the catalog's games promise beyond their moves and scores."""

from random import Random

import pytest

import trickrules
from trickrules import HIDDEN
from trickrules.events import Shown
from trickrules.explore.examples import broken_invariant, run_examples

VARIANTS = {
    "hearts": "no_passing first_trick_points any_club lead_hearts only_hearts_break spare_queen "
    "jack_of_diamonds no_tricks_bonus pass_together",
    "oh_hell": "",
    "spades": "never_broken nil_tricks_count",
    "euchre": "stick_the_dealer lone_defender",
    "whist": "turnup_stays",
    "briscola": "three_players draws",
    "tute": "double_game",
    "bourre": "cinch",
    "agram": "sink_sink",
    "agurk": "flexible dealers_choice",
    "gurka": "dealers_choice hard_score",
    "cancellation_hearts": "",
}

OPTIONS = {
    "hearts": {"limit": (100, 1, 999)},
    "oh_hell": {"max_hand": (10, 1, 17)},
    "spades": {"target": (500, 1, 9999), "mercy": (350, 1, 9999)},
    "euchre": {"target": (10, 1, 99)},
    "whist": {"target": (5, 1, 99)},
    "briscola": {},
    "tute": {"target": (3, 1, 99)},
    "bourre": {
        "bankroll": (100, 0, 1_000_000),
        "ante": (1, 1, 1000),
        "cap": (20, 1, 1_000_000),
        "rounds": (14, 1, 999),
    },
    "agram": {"rounds": (1, 1, 99)},
    "agurk": {"limit": (21, 1, 999)},
    "gurka": {"limit": (30, 1, 999), "stake": (1, 1, 1000)},
    "cancellation_hearts": {"limit": (100, 1, 999)},
}

TABLES = {
    "oh_hell": (3, 4, 7),
    "briscola": (2, 2, 4),
    "bourre": (2, 7, 8),
    "agram": (2, 4, 5),
    "agurk": (2, 4, 7),
    "gurka": (3, 4, 8),
    "cancellation_hearts": (6, 7, 11),
}
"""The least, default and most players, where that is not always four."""

each_game = pytest.mark.parametrize("name", VARIANTS)


def after(name, moves, deal, **options):
    state = trickrules.load(name, **options).start(seed=1, deals=[deal])
    for move in moves.split(","):
        state = state.apply(move)
    return state


def told(view):
    """The words of every event that a seat has seen."""
    return {word.strip(",.") for event in view.events for word in str(event).split()}


@each_game
def test_examples_hold(name):
    results = list(run_examples(trickrules.load(name)._sources))
    assert results
    assert [str(failure) for _, failure in results if failure] == []


@each_game
def test_options_and_variants_are_those_of_the_rule_sheet(name):
    options = trickrules.load(name).option_info.values()
    variants = {each.name: each.default for each in options if each.is_variant}
    numbers = {o.name: (o.default, o.low, o.high) for o in options if not o.is_variant}
    assert variants == dict.fromkeys(VARIANTS[name].split(), False)
    assert numbers == OPTIONS[name]


@each_game
def test_table_sizes_are_those_of_the_rule_sheet(name):
    least, default, most = TABLES.get(name, (4, 4, 4))
    assert trickrules.load(name).seat_count == default
    for size in (least - 1, most + 1, *[3] * (name == "briscola")):
        with pytest.raises(trickrules.OptionError):
            trickrules.load(name, players=size)


@each_game
def test_invariants_hold_through_whole_matches(name):
    least, _, most = TABLES.get(name, (4, 4, 4))
    every_variant, random = dict.fromkeys(VARIANTS[name].split(), True), Random(0)
    for options in ({"players": least}, {"players": most}, every_variant):
        state = trickrules.load(name, **options).start(seed=random.getrandbits(32))
        while not state.over:
            state = state.apply(random.choice(state.moves))
            assert broken_invariant(state) is None


def test_hearts_shows_a_passed_card_only_to_giver_and_taker():
    state = after("hearts", "give AS", {0: "AS"})
    while state["trick_number"] == 0:
        state = state.apply(state.moves[0])
    assert ["AS" in told(state.view(seat)) for seat in range(4)] == [True, True, False, False]


def test_euchre_hides_the_discard_and_the_hand_that_sits_out():
    state = after("euchre", "order, discard 9C, alone", {2: "AS", 3: "9C", "turnup": "9H"})
    while state.round == 1:
        for view in (state.view(0), state.view(1)):
            assert view["discards"] == (HIDDEN,)
            assert view["hand"][2] == (HIDDEN,) * 5
            assert not told(view) & {"9C", "AS"}
        state = state.apply(state.moves[0])


def test_bourre_hides_passed_hands_and_discards():
    state = after("bourre", "pass, join, discard 2C, done", {0: "AS", 1: "2C"}, players=3)
    assert state.view(2)["discards"] == (HIDDEN,) * 6
    assert not told(state.view(2)) & {"AS", "2C"}


@pytest.mark.parametrize(("move", "cards"), [("sing oros", "RO CO"), ("tute", "RO RC RE RB")])
def test_tute_shows_just_the_cards_of_a_cante(move, cards):
    deal = {0: "AO RO RC RE RB CO", 1: "4O", 2: "5O", "turnup": "2O"}
    state = after("tute", f"AO, 4O, 5O, 2O, {move}", deal, target=1)
    [shown] = [event for event in state.view(1).events if isinstance(event, Shown)]
    assert set(map(str, shown.cards)) == set(cards.split())


def test_cancellation_hearts_keeps_the_widow_hidden_during_play():
    game = trickrules.load("cancellation_hearts", players=6)
    state = game.start(seed=1, deals=[{"widow": "QS QS"}])
    while state["trick_number"] < 17:
        state = state.apply(state.moves[0])
    assert state["widow"] == ()
    assert not any("QS" in told(state.view(seat)) for seat in range(6))
