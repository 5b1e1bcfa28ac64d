"""The plain positions must stay playable, and keep posing a choice."""

import pytest

from tests.bots.positions import POSITIONS


@pytest.mark.parametrize("position", POSITIONS, ids=str)
def test_a_position_is_legal_and_offers_good_and_bad_moves(position):
    view = position.view()
    good, bad = position.accepted(view), position.rejected(view)
    assert good and bad and not good & bad
    assert good | bad <= set(view.moves)
    assert position.view(seed=1).hand == view.hand
