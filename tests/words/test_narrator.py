"""What a `Narrator` says, in English and in Spanish."""

import json
import pickle
import subprocess
import sys

import pytest

import trickrules
from trickrules import HIDDEN, Move, Narrator, Refusal
from trickrules.events import CardsMoved, Dealt, Eliminated, MatchOver, Paid, Place, TrickWon

RULES = """game BigDeal "Take 100% of the tricks."
players 3
option target = 5 in 1..9 "Points to win"
option style = calm in calm, wild_west "How it is played"
variant no_mercy "Nobody is spared"
deck spanish
ranking:
    trumps: suit == trump
follow:
    rule asistir "Follow {led.suit}, as {leader} led the {led}": must follows
betting:
    chips: 5000
    pot plato
round:
    var trump: suit "Trumps"
    var wager per player = 0
    pile gift per player seen by owner
    step ante "Ante": pay 1200 from players to plato
    step deal: deal 4 to players
    step giving:
        ask seat(0) "Give {1 + 1} cards to {seat(1)}":
            may give cs in 2 of hand secretly: move cs to seat(1).gift
    step calling:
        ask seat(1):
            may call s in suits "name trumps": trump = s
            may wager n in 1..2: seat(1).wager = n
            may fold "throw in your cards"
    step bury:
        ask seat(2):
            may bury cs in 0..2 of hand: move cs to seat(2).gift
    step play: play trick
match:
    var contested = 0
    until: true
    winners: players
"""
GAME = trickrules.loads(RULES)
NAMES = ["Ana", "el Bo", "Inés"]
START = GAME.start(deals=[{0: "SO RO 2C 3C", 1: "AO 2E 3E 4E"}])
CALLING = START.apply("give 2C 3C")
FOLLOWING = CALLING.apply("call copas").apply("done").apply("play SO")
EN, ES = Narrator(GAME, "en", NAMES), Narrator(GAME, "es", NAMES)
SOTA, REY = GAME.card("SO"), GAME.card("RO")


def test_a_prompt_has_the_players_names_and_the_engines_own_has_seats():
    assert EN.say(START.decision) == "Give 2 cards to el Bo"
    assert START.decision.prompt == "Give 2 cards to seat 1"
    assert EN.parts(START.decision) == [
        {"type": "text", "text": "Give "},
        {"type": "number", "text": "2", "value": 2},
        {"type": "text", "text": " cards to "},
        {"type": "seat", "text": "el Bo", "value": 1},
    ]


def test_a_pickled_view_and_a_pickled_refusal_say_the_same():
    view = pickle.loads(pickle.dumps(FOLLOWING.view(1)))
    refusal = pickle.loads(pickle.dumps(view.why_not("play 2E")))
    assert EN.say(refusal) == "Follow oros, as Ana led the sota de oros"
    assert refusal.message == "Follow oros, as seat 0 led the SO"
    assert view == FOLLOWING.view(1)
    assert EN.say(pickle.loads(pickle.dumps(START.view(0))).decision) == "Give 2 cards to el Bo"


def test_an_onlookers_decision_holds_nothing_of_the_prompt():
    game = trickrules.loads(RULES.replace("{1 + 1} cards", "{highest(hand by rank)}"))
    one, other = (
        game.start(deals=[{0: f"{card} 2C 3C 4C", 1: "2B 3B 4B 5B"}]) for card in ("RO", "RE")
    )
    narrator = Narrator(game, names=NAMES)
    assert narrator.say(one.decision) == "Give rey de oros to el Bo"
    assert pickle.dumps(one.view(1)) == pickle.dumps(other.view(1))
    assert narrator.say(one.view(1).decision) == "Ana is to move"


def test_a_views_json_has_only_the_public_fields_of_a_decision():
    fields = {"seat", "acting_for", "step", "prompt", "optional", "picked", "least", "most"}
    assert set(START.view(0).to_dict()["decision"]) == fields


def test_a_decision_with_no_prompt_is_made_from_its_moves():
    assert EN.say(CALLING.decision) == "Name trumps, wager or throw in your cards"
    burying = CALLING.apply("fold").decision
    assert EN.say(burying) == "Bury 0 to 2 cards or say that you are done"
    assert ES.say(burying) == "Bury de 0 a 2 cartas o terminar"
    assert ES.say(FOLLOWING.decision) == "Juega una carta"
    assert ES.say(FOLLOWING.view(0).decision) == "Le toca jugar a el Bo"


@pytest.mark.parametrize(
    ("refusal", "english", "spanish"),
    [
        (START.why_not("give AO"), "You do not hold the as de oros", "No tienes el as de oros"),
        (START.why_not("fold", seat=1), "It is Ana's turn", "Es el turno de Ana"),
        (
            FOLLOWING.why_not("done"),
            "“Done” is not on offer now. Your choices: play the as de oros",
            "Ahora no puedes elegir «Terminar». Tus opciones: jugar el as de oros",
        ),
        (
            START.why_not("{moves}"),
            "“{moves}” is not a move in this game. Your choices: give a card",
            "«{moves}» no es una jugada de este juego. Tus opciones: give una carta",
        ),
        (Refusal("mine", "Not {now}"), "Not {now}", "Not {now}"),
    ],
)
def test_refusals(refusal, english, spanish):
    assert (EN.say(refusal), ES.say(refusal)) == (english, spanish)


def test_a_move_has_its_label_on_a_button_but_not_one_for_you_when_told():
    said = [EN.say(move) for move in CALLING.moves]
    assert said[0] == "Name trumps (oros)"
    assert said[-3:] == ["Wager 1", "Wager 2", "Throw in your cards"]
    assert EN.say(CALLING.apply("fold").events[-1]) == "el Bo folds."
    assert EN.verb("call") == "Name trumps"


def test_the_step_chooses_among_a_verbs_labels():
    game = trickrules.loads(
        RULES.replace("may bury cs", 'may fold "give up"\n            may bury cs')
    )
    say, fold = Narrator(game).say, game.move("fold")
    assert (say(fold), say(fold, step="bury")) == ("Fold", "Give up")


def test_a_secret_choice_is_only_counted():
    own, other = (CALLING.view(seat).events[START.event_count] for seat in (0, 2))
    assert EN.say(own) == "Ana gives the dos de copas and the tres de copas."
    assert EN.say(other) == "Ana gives 2 cards."


@pytest.mark.parametrize(
    ("event", "spanish"),
    [
        (TrickWon(1, 0, SOTA, (SOTA,)), "Ana gana la baza 1 con la sota de oros."),
        (TrickWon(1, 2, REY, (REY,)), "Ganas la baza 1 con el rey de oros."),
        (
            CardsMoved(Place("stock"), Place("hand", 0), (REY,)),
            "El rey de oros pasa del mazo a la mano de Ana.",
        ),
        (
            CardsMoved(Place("hand", 2), Place("stock"), (HIDDEN, HIDDEN)),
            "2 cartas pasan de tu mano al mazo.",
        ),
        (Dealt(Place("stock"), Place("hand", 2), (HIDDEN,)), "Recibes una carta."),
        (Paid(Place("chips", 0), Place("chips", 2), 25000), "Ana te paga 25.000."),
        (Paid(Place("chips", 2), Place("chips", 1), 5), "Pagas 5 a el Bo."),
        (Eliminated(1), "el Bo queda fuera."),
        (MatchOver((0, 1, 2)), "Todos ganan la partida."),
        (MatchOver((0, 2)), "Tú y Ana ganáis la partida."),
    ],
)
def test_spanish_agrees_and_contracts_but_leaves_a_name_alone(event, spanish):
    narrator = Narrator(GAME, "es", NAMES, you=2)
    assert narrator.say(event) == spanish
    assert "".join(part["text"] for part in narrator.parts(event)) == spanish


def test_a_seat_with_no_name_contracts():
    paid = Paid(Place("chips", 0), Place("chips", 1), 5)
    assert Narrator(GAME, "es").say(paid) == "El jugador 0 paga 5 al jugador 1."


def test_a_cards_article_is_inside_its_part_so_that_a_page_can_draw_the_card_alone():
    assert ES.parts(FOLLOWING.events[-1])[1:3] == [
        {"type": "text", "text": " juega "},
        {"type": "card", "text": "la sota de oros", "value": "SO"},
    ]


def test_lists_and_numbers_are_the_languages_own():
    assert EN.listed(NAMES) == "Ana, el Bo and Inés"
    assert ES.listed(NAMES) == "Ana, el Bo e Inés"
    assert ES.listed(["oros", "hierro"]) == "oros y hierro"
    assert ES.listed(["siete", "ocho"], "or") == "siete u ocho"
    assert (EN.say(1234567), ES.say(1234567)) == ("1234567", "1.234.567")
    assert Narrator(GAME, "es-mx").say(1234567) == "1,234,567"


def test_a_payment_names_a_step_that_has_a_label():
    assert EN.story(START)[1]["text"] == "Everyone pays 1200 to the plato (ante)."


def test_the_story_is_json_with_a_tone_for_each_line():
    lines = ES.story(FOLLOWING.apply("play AO").view(0))
    assert (lines[0]["tone"], lines[0]["text"]) == ("heading", "Mano 1: reparte Inés")
    assert json.loads(json.dumps(lines)) == lines
    assert [line["text"] for line in EN.story(CALLING.apply("wager 2"), CALLING)] == [
        "el Bo: wager 2."
    ]


def test_names_and_values():
    assert (EN.title, EN.description) == ("Big Deal", "Take 100% of the tricks.")
    names = ("trump", "contested", "no_mercy", "wild_west", GAME.declared["gift"])
    assert [*map(EN.say, names)] == ["Trumps", "Contested", "No mercy", "Wild west", "Gift"]
    assert (ES.say("tricks"), ES.say("hand"), ES.say("trumps")) == ("Bazas", "Cartas", "Triunfo")
    assert EN.describe("no_mercy") == "Nobody is spared"
    assert (ES.value("no_mercy", True), EN.value("style", "wild_west")) == ("sí", "wild west")
    assert (ES.value("dealer", 0), ES.value("trump", None)) == ("Ana", "nada")
    assert ES.value("gift", (REY,)) == ES.value("gift", ["RO"]) == "el rey de oros"
    assert ES.value("gift", ["?", "?"]) == "2 cartas"
    assert (EN.trumps(FOLLOWING), EN.step("ante")) == ("copas", "Ante")
    assert (Narrator(GAME, "es", you=1).seat(1), Narrator(GAME).seat(1)) == ("Tú", "Seat 1")


def test_the_french_deck_in_spanish():
    game = trickrules.load("whist")
    narrator = Narrator(game, "es", ["Ana", "Bo", "Inés", "Di"])
    assert (narrator.suit("clubs"), narrator.rank("J")) == ("tréboles", "jota")
    assert narrator.say(game.card("QS")) == "reina de picas"
    assert narrator.say(game.move("play AH")) == "Jugar el as de corazones"
    assert narrator.team(0) == "Ana e Inés"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Narrator("hearts"), TypeError, "needs a Game"),
        (lambda: Narrator(GAME, names=["Ana"]), ValueError, "3 seats, but 1 names"),
        (lambda: Narrator(GAME, names="Ana"), TypeError, "a string for each seat"),
        (lambda: Narrator(GAME, you=3), ValueError, "no seat 3"),
        (lambda: Narrator(GAME, NAMES), TypeError, "a code or a path"),
        (lambda: Narrator(None).say(SOTA), ValueError, "no game"),
        (lambda: EN.say("scor"), KeyError, "declares no 'scor'"),
        (lambda: EN.say(Move("dance")), ValueError, "no move 'dance'"),
        (lambda: EN.say(None), TypeError, "no words for NoneType"),
    ],
)
def test_a_wrong_call_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_english_does_not_import_babel():
    program = """import sys, trickrules
game = trickrules.load("julepe", bankroll=5000)
trickrules.Narrator(game).story(game.start())
assert "babel" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("name", "move", "english", "spanish"),
    [
        ("julepe", "join", "I play the hand", "Entro"),
        ("pocha", "pedir 1", "I bid 1", "Pido una"),
        ("truco", "cantar real_envido", "I call real envido", "¡Real envido!"),
        ("truco", "mazo", "I go to the mazo", "Me voy al mazo"),
        ("spades", "bid 3", "I bid 3", "Bid 3"),
    ],
)
def test_a_move_is_said_aloud_as_its_player_would(name, move, english, spanish):
    game = trickrules.load(name)
    said = [Narrator(game, code).say(game.move(move), aloud=True) for code in ("en", "es")]
    assert said == [english, spanish]


@pytest.mark.parametrize(
    ("name", "language", "you", "said"),
    [
        ("tute", "en", 2, "You and Ana win the match."),
        ("tute", "es", 2, "Tú y Ana ganáis la partida."),
        ("tute", "es", 1, "Ana y Cy ganan la partida."),
        ("guinote", "es", 0, "Tú y Cy ganáis el coto."),
        ("truco", "es", 0, "Tú y Cy ganan el partido."),
    ],
)
def test_you_come_first_among_several_and_the_verb_agrees(name, language, you, said):
    game = trickrules.load(name, players=4)
    narrator = Narrator(game, language, ["Ana", "Bo", "Cy", "Di"], you=you)
    assert narrator.say(trickrules.events.MatchOver((0, 2))) == said


def test_many_cards_have_their_suits_signs_outside_english():
    state = trickrules.load("cucumber", players=2).start(deals=[{0: "2S 3H 4D 5C 6S 7S 8S"}])
    english, spanish = (
        Narrator(state.game, c, you=0).story(state.view(0))[-1] for c in ("en", "es")
    )
    assert "2S" in english["text"] and "2♠" in spanish["text"]
    assert {"type": "card", "text": "3♥", "value": "3H"} in spanish["parts"]
