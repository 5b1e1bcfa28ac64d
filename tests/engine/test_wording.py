"""An event's sentence as parts."""

import trickrules
from trickrules import HIDDEN, Move
from trickrules.events import Dealt, Moved, Paid, Place, RoundStarted, TrickWon, VariableSet

QUEEN = trickrules.load("hearts").card("QS")


def meant(event, names=None):
    return [(part["type"], part["value"]) for part in event.parts(names) if part["type"] != "text"]


def test_seats_cards_and_numbers_stay_apart_from_the_text():
    won = TrickWon(3, 1, QUEEN, (QUEEN,))
    assert str(won) == "Seat 1 wins trick 3 with QS."
    assert meant(won) == [("seat", 1), ("number", 3), ("card", "QS")]
    paid = Paid(Place("chips", 2), Place("side_pot"), 5)
    assert meant(paid) == [("seat", 2), ("number", 5), ("name", "side_pot")]
    assert meant(VariableSet(Place("bid", team=1), 7)) == [
        ("name", "bid"),
        ("team", 1),
        ("number", 7),
    ]


def test_a_name_that_spells_a_card_is_not_a_card():
    assert meant(Moved(0, Move("call", ("QS",))), ["QS"]) == [
        ("seat", 0),
        ("name", "call"),
        ("name", "QS"),
    ]


def test_hidden_cards_are_only_counted():
    dealt = Dealt(Place("stock"), Place("hand", 0), (HIDDEN, HIDDEN))
    assert str(dealt) == "2 cards are dealt to seat 0's hand."
    assert meant(dealt) == [("number", 2), ("seat", 0), ("name", "hand")]


def test_deals_payments_and_wins_are_logged_as_in_the_first_release():
    dealt = Dealt(Place("stock"), Place("hand", 0), (HIDDEN,))
    assert dealt.sentence(["Ana"]) == "1 card is dealt to Ana's hand."
    assert str(Paid(Place("pot"), Place("chips", 2), 24)) == "The pot pays 24 to seat 2."
    assert str(trickrules.events.MatchOver((0, 2))) == "Seat 0 and seat 2 win."


def test_a_sentence_starts_with_a_capital_unless_it_starts_with_a_players_name():
    assert Moved(0, Move("pass")).sentence(["ro"]) == "ro: pass."
    assert RoundStarted(1, 0).sentence(["ro"]) == "Round 1 begins, and ro deals."
