"""The plain positions must keep posing a choice, and the bot must not blunder in them."""

from functools import cache

import pytest

from tests.bots.positions import POSITIONS
from tests.bots.test_search import needs_native
from tests.conftest import FULL_EFFORT
from trickrules import Policy, SearchBot

QUICK = ("julepe",)
STILL_FAILED = {
    "cash an ace against seven notrump": "it does not believe a bid that its policy never makes"
}


@pytest.mark.parametrize("position", POSITIONS, ids=str)
def test_a_position_is_legal_and_offers_good_and_bad_moves(position):
    view = position.view()
    good, bad = position.accepted(view), position.rejected(view)
    assert good and bad and not good & bad
    assert good | bad <= set(view.moves)
    assert position.view(seed=1).hand == view.hand


@cache
def studied(game):
    """The policy that a user gets."""
    return Policy.learn(game, effort=FULL_EFFORT)


def case(position):
    marks = [] if position.game in QUICK else [pytest.mark.slow]
    if position.name in STILL_FAILED:
        marks.append(pytest.mark.xfail(reason=STILL_FAILED[position.name]))
    return pytest.param(position, marks=marks, id=str(position))


@needs_native
@pytest.mark.parametrize("position", [*map(case, POSITIONS)])
def test_the_bot_makes_no_move_that_a_card_player_rejects(position):
    view = position.view()
    chosen = {SearchBot(seed, policy=studied(view.game)).choose(view) for seed in range(3)}
    assert not chosen & position.rejected(view)


@needs_native
def test_the_easy_level_blunders_far_less_than_a_random_player():
    views = [(each, each.view()) for each in POSITIONS if each.game == "julepe"]
    slips = [
        SearchBot.level("easy", seed, policy=studied(view.game)).choose(view) in each.rejected(view)
        for each, view in views
        for seed in range(10)
    ]
    at_random = sum(len(each.rejected(view)) / len(view.moves) for each, view in views) / len(views)
    assert sum(slips) / len(slips) < at_random / 2
