"""Observations that are read from slots equal the encoder's, which has only a view to go on."""

import random
from contextlib import suppress

import numpy as np
import pytest

import trickrules
from tests import constructs
from tests.conformance.suite import CASES
from tests.games import THOROUGH
from trickrules.rl import Batch, Encoder
from trickrules.rl._table import Table

HEAD = 'game Odd "An odd corner"\nplayers 3\n'
SMALL = "deck french:\n    without: rank in 2..10\n"
TWICE = SMALL + "    copies: 2\n"

SHUFFLING = """round:
    pile bin seen by nobody
    pile heap per player seen by nobody
    pile spread seen by all
    step deal: deal 3 to players
    step stir:
        for n in 1..3:
            for p in players:
                ask p:
                    may drop c in p.hand secretly: move c to bin
                    may stash c in p.hand: move c to p.heap
                    may flash c in p.hand: show c
                    may pair a in p.hand, s in suits
                    may play c in p.hand secretly: move c to spread
                    may pass
                if count(bin) > 1: deal 1 to next(p) from bin
                move spread to p.hand
        move bin to stock
    step play: play tricks
"""
CORNERS = {
    "cards that come and go": HEAD + SMALL + SHUFFLING,
    "copies that come and go": HEAD + TWICE + SHUFFLING,
    "wide and large numbers": HEAD
    + SMALL
    + """round:
    var huge per player = 0
    var unset: int
    var sure: bool
    step deal: deal 1 to players
    step call:
        for p in players:
            ask p:
                may bid n in -70..70: p.huge = n * 1234567890123
                may jump n in 1000..1100 secretly
                may pick n in 0..2: unset = n
                may point q in players: sure = q == p
            ask p:
                may jump n in 5000..5003
                may pick q in players
""",
    "a secret ranking": HEAD
    + SMALL
    + """ranking:
    trumps: suit == wild
round:
    var wild: suit seen by nobody
    step deal: deal 3 to players
    step name:
        ask dealer:
            may name s in suits secretly: wild = s
    step play: play tricks
""",
}


def differing(encoder, row, view):
    """The names of the parts in which a row is not the encoder's vector."""
    wanted = encoder.encode(view)
    if np.array_equal(row, wanted):
        return []
    return [name for name, at in encoder.layout.items() if (row[at] != wanted[at]).any()]


def check_table(game, steps, seed=0, seats=1):
    """The seat to move, and some others, at each step of a match with `game.start`'s deals."""
    table, chance, state = Table(game), random.Random(seed), game.start(seed=seed)
    table.start(seed, None)
    for _ in range(steps):
        for seat in {state.turn or 0, *chance.sample(range(game.seat_count), seats)}:
            seen, legal = table.look(table.slots, seat), state.moves if seat == state.turn else ()
            assert not differing(table.encoder, seen["observation"], state.view(seat))
            assert set(np.flatnonzero(seen["action_mask"])) == {move.id for move in legal}
        if state.over:
            break
        move = chance.choice(state.moves)
        state = state.apply(move)
        table.slots = table.after(move.id, "the test")
    assert table.state == state


def check_batch(game, steps):
    """The match is replayed only when new cards have been dealt."""
    batch, encoder, chance = Batch(game, 2, seed=1), Encoder(game), random.Random(1)
    state = batch.state(1)
    for _ in range(steps):
        assert batch.turn[1] == state.turn
        assert np.flatnonzero(batch.mask[1]).tolist() == sorted(move.id for move in state.moves)
        assert not differing(encoder, batch.observation[1], state.view(state.turn))
        actions = [chance.choice(np.flatnonzero(row)) for row in batch.mask]
        batch.step(actions)
        after = state.apply(game.all_moves[actions[1]])
        news = after.events_since(state.event_count)
        is_dealt = any(isinstance(event, trickrules.events.Dealt) for event in news)
        state = batch.state(1) if is_dealt or batch.done[1] else after


@pytest.mark.parametrize("kind", constructs.TEXTS)
def test_every_kind_of_move_is_observed_alike_by_every_seat(kind):
    check_table(constructs.game(kind), 200, seats=2)


@pytest.mark.parametrize("corner", CORNERS)
def test_odd_corners_are_observed_alike_by_every_seat(corner, engine):
    for seed in range(4):
        check_table(trickrules.loads(CORNERS[corner]), 40, seed, seats=2)


def test_a_row_of_a_batch_is_the_encoders_vector(engine):
    check_batch(trickrules.load("julepe"), 90)


def test_a_deck_wider_than_a_machine_word_is_observed_alike(engine):
    check_table(trickrules.load("scarto"), 30)


@pytest.mark.slow
@pytest.mark.parametrize("name", trickrules.catalog())
def test_every_bundled_games_rows_are_the_encoders(name):
    check_batch(trickrules.load(name), 1000 if THOROUGH else 100)


@pytest.mark.slow
def test_the_conformance_cases_are_observed_alike():
    for case in CASES[:: 1 if THOROUGH else 5]:
        with suppress(trickrules.RuleFailure):
            if (game := case.game()).all_moves:
                check_table(game, 12)


def test_a_card_that_was_seen_to_leave_a_hand_is_not_held_however_often_it_came(engine):
    game = trickrules.loads(
        HEAD
        + SMALL
        + """round:
    pile spread seen by all
    pile bin seen by nobody
    step stir:
        deal 1 to spread
        move spread to seat(0).hand
        move seat(0).hand to bin
        move bin to spread
        move spread to seat(0).hand
        move seat(0).hand to spread
        ask seat(1):
            may pass
"""
    )
    encoder = Encoder(game)
    held = encoder.layout["round.held"]
    assert not Batch(game, 1).observation[0, held].any()
    assert not encoder.encode(game.start().view(1))[held].any()
