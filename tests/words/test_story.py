"""How moves and scores are told: conjugated where that is safe, and only when they are news."""

import pytest

import trickrules
from trickrules import HIDDEN, Narrator
from trickrules.events import CardsMoved, MatchOver, Place

NAMES = ["Ana", "Bo", "Cy", "Di"]
GAME = trickrules.loads("""game Talk
players 4
teams 2
deck french
round:
    var bonus per team = 0
    step talk:
        ask seat(0):
            may pass
            may bury "Bury the lot"
            may pedir n in 1..2
            may swap "draw and discard"
            may double_nil
            may meld "declare runs and sets"
            may fold "show a card and pass"
            may bid n in 1..2 secretly
            may claim:
                for p in players: p.score += 2 if p == seat(1) else 1 if p == seat(0) else 0
                for side in teams: side.bonus = 20 if seat(1) in side else 0
match:
    var score per player = 0
    until: true
    winners: highest(players by score)
""")


def told(state, language="en", you=None, since=None):
    narrator = Narrator(state.game, language, NAMES[: state.game.seat_count], you=you)
    return [line["text"] for line in narrator.story(state.view(you or 0), since)]


@pytest.mark.parametrize(
    ("move", "of_ana", "to_ana"),
    [
        ("pass", "Ana passes.", "You pass."),
        ("bury", "Ana buries the lot.", "You bury the lot."),
        ("bid 2", "Ana bids in secret.", "You bid 2."),
        ("pedir 2", "Ana: pedir 2.", "You: pedir 2."),
        ("swap", "Ana: draw and discard.", "You: draw and discard."),
        ("meld", "Ana declares runs and sets.", "You declare runs and sets."),
        ("fold", "Ana: show a card and pass.", "You: show a card and pass."),
        ("double_nil", "Ana: double nil.", "You: double nil."),
    ],
)
def test_english_conjugates_only_a_verb_that_it_knows(move, of_ana, to_ana):
    state = GAME.start().apply(move)
    assert (told(state, you=1)[1], told(state, you=0)[1]) == (of_ana, to_ana)


def test_a_move_with_no_told_form_is_quoted_in_another_language():
    assert told(GAME.start().apply("pass"), "es", you=1)[1] == "Ana: pass."


def test_spanish_tells_julepes_moves_as_its_players_do():
    state = trickrules.load("julepe", players=3).start(deals=[{0: "7C"}])
    for move in ("join", "pass", "join", "discard 7C", "done"):
        state = state.apply(move)
    lines = told(state, "es", you=1)
    assert "Ana entra.  Pasas.  Cy entra." in lines
    assert lines[-1] == "Ana descarta una carta y luego roba una carta."


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_first_score_has_its_gain_and_an_unchanged_value_is_no_news(from_the_start):
    start = GAME.start(values={"score": (0, 10, 0, 7)})
    lines = told(start.apply("claim"), you=1, since=None if from_the_start else start.view(1))
    assert lines[-3:-1] == ["Score: you have 12 (+2), Ana 1 (+1).", "Bonus: your side has 20."]


def test_a_match_in_which_all_score_the_same_is_a_tie():
    narrator = Narrator(trickrules.load("briscola", players=2))
    assert narrator.say(MatchOver((0, 1))) == "The match ends in a tie."


def test_passed_cards_come_from_a_player_and_not_from_a_pile():
    passed = CardsMoved(Place("passed", 0), Place("hand", 1), (HIDDEN,) * 3)
    game = trickrules.load("hearts")
    assert Narrator(game, "en", NAMES).say(passed) == "Bo gets 3 cards from Ana."
    assert Narrator(game, "es", NAMES, you=0).say(passed) == "Bo recibe 3 cartas de ti."
    assert str(passed) == "3 cards go from seat 0's passed to seat 1's hand."


def test_a_chance_to_speak_out_of_turn_has_a_whole_sentence():
    game = trickrules.loads(
        "game Knock\nplayers 2\ndeck french\nlead, follow:\n    may knock by players\n"
        "round:\n    step deal: deal 1 to players\n    step play: play tricks\n"
    )
    asked = game.start().decision
    assert Narrator(game).say(asked) == "Before play goes on, you may knock or wait"
    assert Narrator(game, "es").say(asked) == "Antes de seguir: ¿knock o esperar?"
