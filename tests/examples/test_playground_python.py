"""What the playground's workers answer, with no browser."""

import json
import random

import pytest

from tests.examples.web import DOOMED, EXAMPLES, from_the_table
from trickrules import _extras

PYTHON = EXAMPLES / "playground" / "python"
PASSING = """\
game Passing "All pass two cards at once."
players 3
option size = 3 in 3..5 "Cards"
deck french
round:
    step deal: deal size to players
    step swap:
        ask players together:
            may give cards in 2 of hand: move cards to next(player).hand
    step play: play tricks
match:
    winners: highest(players by tricks)
"""
KNOCKING = """\
game Knocking "The first seat knocks three times."
players 2
deck french
round:
    step knocks:
        repeat 3:
            ask seat(0):
                may knock
"""


@pytest.fixture
def ask(monkeypatch):
    # As in a browser.
    monkeypatch.setattr(_extras, "installed", lambda module: False)
    from_the_table("solo", PYTHON)
    reply = from_the_table("service", PYTHON).serve("running")
    return lambda *request: json.loads(reply(json.dumps(request)))


def any_answer(felt, rng):
    """A message that the felt could send."""
    place = {"at": felt["at"], "picked": felt["picked"]}
    offers = [
        button
        for group in felt["buttons"]
        for row in group.get("rows", [{"buttons": [group]}])
        for button in row["buttons"]
    ]
    for way in felt["card_moves"]:
        legal = [each for each in way["moves"].values() if not each["refusal"]]
        if len(legal) >= way.get("least", 99):
            moves = [each["move"] for each in rng.sample(legal, way["least"])]
            return {"type": "choose", "moves": moves, **place}
        offers += legal
    move = rng.choice([each["move"] for each in offers if not each["refusal"]])
    return {"type": "move", "move": move, **place}


def test_a_match_with_cards_chosen_together_is_played_to_its_end(ask):
    now, rng = ask("deal", PASSING, {}, "easy", 1)["value"], random.Random(1)
    answers = []
    while now["felt"]["phase"] != "over":
        assert (now["pace"] is None) == (now["felt"]["phase"] == "mine")
        if now["pace"] is None:
            answers.append(any_answer(now["felt"], rng))
            now = ask("answer", answers[-1])["value"]
        else:
            now = ask("move_bot")["value"]
    assert [each["type"] for each in answers] == ["choose", "move", "move", "move"]
    assert sum(now["felt"]["sheet"]["totals"][0]["values"]) == 3


def test_a_second_tap_for_the_same_view_makes_no_second_move(ask):
    felt = ask("deal", KNOCKING, {}, "easy", 1)["value"]["felt"]
    message = {"type": "move", "move": "knock", "at": felt["at"], "picked": 0}
    first, second = (ask("answer", message)["value"]["felt"] for _ in range(2))
    assert felt["at"] < first["at"] == second["at"]


def test_options_that_an_edit_has_made_unfit_are_dropped_and_the_rest_kept(ask):
    game = ask("deal", PASSING, {"players": 6, "gone": True, "size": 5}, "easy", 1)["value"]["game"]
    assert (game["seat_count"], game["options"][0]["value"]) == (3, 5)


def test_a_ruleset_that_fails_on_a_bots_move_is_reported_with_its_line(ask):
    assert ask("deal", DOOMED, {}, "normal", 1)["value"]["pace"] is not None
    error = ask("move_bot")["error"]
    assert (error["file"], error["line"]) == ("<text>", 8)
    assert "dealer.tricks" in error["source_line"]
