"""The scene, the story and the notebook's HTML."""

import random
import re
from html.parser import HTMLParser

import pytest

import trickrules
from trickrules.present import phrases, scene, story, trumps
from trickrules.present.cast import Cast

NAMES = ["Ana", "Bo", "Cleo", "Dev", "Eli"]


def plain(phrase):
    return "".join(part.name if isinstance(part, phrases.Suit) else str(part) for part in phrase)


def after(state, moves):
    for move in moves.split(", "):
        state = state.apply(move)
    return state


def told(position, since=None, you=None):
    cast = Cast(position.game, NAMES, you)
    return [plain(line.phrase) for line in story.tell(cast, position, since)]


def with_trumps(condition, declared="", steps=""):
    return trickrules.loads(
        f'game G "x"\nplayers 2\ndeck french:\n    points = {{A: 1}}\n'
        f"ranking:\n    trumps: {condition}\n"
        f"round:\n    {declared}\n    step deal: deal 3 to players\n    {steps}\n"
        "    step play: play tricks\n"
    )


def trumps_of(position):
    return plain(scene.trumps_named(Cast(position.game), position._trump_tiers()))


class Page(HTMLParser):
    def __init__(self, position):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(position._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("suit == spades", "spades"),
        ("card == JH, card == JD, suit == hearts", "JH > JD > hearts"),
        (
            "card == 10H, rank == Q, rank == J, suit == diamonds",
            "10H > every queen > every jack > diamonds",
        ),
        ("suit == (hearts if count(stock) == 46 else clubs)", "hearts"),
    ],
)
def test_trumps_are_named_though_no_variable_names_them(condition, words):
    state = with_trumps(condition).start()
    assert trumps_of(state) == trumps_of(state.spectator_view()) == words


def test_trumps_that_the_lead_decides_are_not_named_before_it():
    state = with_trumps("rank == led.rank").start(deals=[{0: "7C"}])
    assert trumps_of(state.view(0)) == ""
    assert trumps_of(state.apply("7C").view(0)) == "every seven"


def test_secret_trumps_are_not_given_away():
    game = with_trumps(
        "suit == secret", "var secret: suit seen by nobody", "step hide: secret = hearts"
    )
    assert trumps_of(game.start().view(0)) == ""


def test_a_hand_is_held_by_suit_with_the_bowers_on_top():
    state = with_trumps("card == JH, card == JD, suit == hearts").start()
    cards = [state.game.card(text) for text in ["JH", "AH", "AC", "JD", "9H", "2S", "QD", "9C"]]
    held = trumps.in_order(state.game, cards, state._trump_tiers())
    assert " ".join(map(str, held)) == "9C AC QD 2S 9H AH JD JH"


def test_a_hand_of_julepe_is_told_without_its_book_keeping():
    deal = {0: "AO 3O RO CO 7C SO", 1: "AE 3E RE CE SE", 2: "AB 3B RB CB SB", "turnup": "6O"}
    start = trickrules.load("julepe", players=3, rounds=2).start(seed=1, deals=[deal])
    state = after(start, "join, pass, join")
    state = after(state, "discard 7C, done, discard SB, done")
    state = after(state, "AO, 6O, 3O, AB, RO, 3B, CO, RB, SO, CB")
    assert told(state.view(1), you=1)[:17] == [
        "Round 1: Cleo deals",
        "Everyone pays 20 to the plato, then Cleo pays 20 to the plato (ante).",
        "Everyone gets 5 cards.",
        "You get SE CE RE 3E AE.",
        "Turn-up: 6O.",
        "Trumps: oros.",
        "Ana plays the hand.  You pass.  Cleo plays the hand.",
        "6O goes from the turn-up to Cleo's hand.",
        "Ana discards a card, then draws a card.",
        "Cleo discards a card.",
        "Trick 1: Ana AO, Cleo 6O. Ana takes it.",
        "Trick 2: Ana 3O, Cleo AB. Ana takes it.",
        "Trick 3: Ana RO, Cleo 3B. Ana takes it.",
        "Trick 4: Ana CO, Cleo RB. Ana takes it.",
        "Trick 5: Ana SO, Cleo CB. Ana takes it.",
        "Cleo pays 80 to the plato (settlement).",
        "Ana takes 80 from the plato (settlement).",
    ]
    # Ana deals next, but her ante belongs to the next round.
    assert scene.score_sheet(Cast(state.game, NAMES), state) == [
        scene.Tally("Chips", ("Ana", "Bo", "Cleo"), {1: ("1060", "980", "880")})
    ]


def test_a_trick_is_told_whole_though_the_telling_starts_within_it():
    start = trickrules.load("cucumber", players=3).start(deals=[{0: "5C", 1: "9D", 2: "KH"}])
    midway = after(start, "5C, 9D")
    assert told(midway, start) == []
    assert told(midway.apply("KH"), midway, you=2) == [
        "Trick 1: Ana 5C, Bo 9D, you KH. You take it."
    ]


def test_a_score_is_told_once_with_its_gain():
    game = trickrules.loads(
        'game G "x"\nplayers 4\nteams 2\ndeck french:\n    points = {A: 1}\nround:\n'
        "    step bid:\n        ask seat(0):\n            may bid n in 1..3:\n"
        "                seat(0).team.score += n\n                seat(0).team.score += 10\n"
        "                seat(1).team.score += 0\n"
        "match:\n    var score per team = 0\n    winners: seat(0) | seat(2)\n"
    )
    start = game.start()
    assert told(start.apply("bid 2"), start) == [
        "Ana bids 2.",
        "Score: Ana & Cleo 12 (+12).",
        "Ana and Cleo win the match.",
    ]


def test_the_last_trick_stays_on_the_table_until_the_next_is_led():
    game = trickrules.load("cucumber", players=2)
    state = after(game.start(deals=[{0: "5C", 1: "9D 4H"}]), "5C, 9D")

    def table(position):
        now = scene.scene(Cast(game), position)
        return now.trick_is_over, [
            (" ".join(map(str, row.played)) or None, row.wins) for row in now.rows
        ]

    assert table(state.view(0)) == (True, [("5C", False), ("9D", True)])
    assert table(state.apply("4H").view(0)) == (False, [(None, False), ("4H", True)])


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("spades", "High to low: A K Q J 10 9 8 7 6 5 4 3 2"),
        ("QC, Q, J, diamonds", "High to low in plain suits: A K 10 9 8 7 6 5 4 3 2"),
        ("JH, hearts", "High to low in plain suits: A K Q J 10 9 8 7 6 5 4 3 2"),
    ],
)
def test_the_order_of_ranks_leaves_out_those_that_are_always_trumps(condition, words):
    assert trumps.order(with_trumps(condition)) == words


def notes(position, seat):
    return [plain(note) for note in scene.scene(Cast(position.game), position).rows[seat].notes]


def test_a_shown_card_stays_face_up_until_it_is_played():
    game = with_trumps("spades", steps="step reveal: show seat(0).hand where rank == A")
    state = game.start(deals=[{0: "AH AD 2C", 1: "3H 4H 5H"}])
    assert notes(state.view(1), 0) == ["holds AD AH"]
    assert notes(after(state, "AH, 3H").view(1), 0) == ["holds AD"]
    assert notes(state.view(0), 0) == []


def test_a_shown_pile_is_turned_down_when_a_card_leaves_it_unseen():
    game = with_trumps(
        "spades",
        "pile bid per player seen by owner",
        "step bidding:\n        move seat(0).hand to seat(0).bid\n"
        "        show seat(0).bid where rank == A\n        ask dealer: may go\n"
        "        deal 1 to seat(0) from seat(0).bid",
    )
    state = game.start(deals=[{0: "AH 3D 2C"}])
    assert notes(state.view(1), 0) == ["bid: AH and 2 face down"]
    assert notes(state.apply("go").view(1), 0) == ["bid: 2 face down"]


def test_a_lasting_mark_is_announced_when_it_changes():
    game = with_trumps(
        "spades",
        steps="step marks:\n        ask dealer: may go\n"
        "        for p in players: p.dog = p == dealer\n"
        "        ask dealer: may go\n        for p in players: p.dog = false\n"
        "match:\n    var dog per player = false\nround:",
    )
    start = game.start()
    marked = start.apply("go")
    assert told(marked, start) == ["Bo goes.", "Now dog: Bo."]
    assert told(marked.apply("go"), marked) == ["Bo goes.", "No longer dog: Bo."]


def test_a_variable_with_an_underscore_stays_off_the_table():
    state = with_trumps("spades", "var _tally = 0", "step count: _tally = 77").start()
    assert "77" not in " ".join(Page(state).texts)


@pytest.mark.parametrize(
    ("moved", "lines"),
    [
        ("c", ["Ana plays 2C."]),
        ("highest(hand)", ["Ana plays a card.", "AH goes from Ana's hand to the table pile."]),
    ],
)
def test_a_secret_card_is_named_only_if_it_is_the_one_laid_down(moved, lines):
    body = f"move {moved.replace('hand', 'seat(0).hand')} to table"
    steps = f"step lay:\n        ask seat(0):\n            may play c in seat(0).hand: {body}"
    state = with_trumps("spades", "pile table seen by all", steps).start(deals=[{0: "AH 3D 2C"}])
    assert told(state.apply("play 2C").view(1), state.view(1)) == lines


def test_a_state_draws_every_hand_and_a_view_only_its_own():
    state = trickrules.load("cucumber", players=2).start(deals=[{0: "AS", 1: "KH"}])
    faces = {"A♠", "K♥"}
    assert faces <= set(Page(state).texts)
    assert faces & set(Page(state.view(1)).texts) == {"K♥"}
    assert not faces & set(Page(state.spectator_view()).texts)


@pytest.mark.parametrize("name", trickrules.catalog())
def test_every_game_draws_no_card_that_a_view_does_not_hold(name):
    state, choices = trickrules.load(name).start(seed=1), random.Random(1)
    by_face = {phrases.face(card): card for card in state.game.deck}
    for _ in range(4):
        view = state.view(1)
        drawn = {by_face[text] for text in Page(view).texts if text in by_face}
        known = f"{view.to_dict()} {trumps_of(view)}"
        assert drawn >= set(view.hand)
        assert set(map(str, drawn)) <= set(re.findall(r"\w+", known))
        for _ in range(7):
            state = state if state.over else state.apply(choices.choice(state.moves))


def test_a_rulesets_text_stays_text_in_html():
    game = trickrules.loads(
        'game G "<script>"\nplayers 2\ndeck:\n    suits: stars "<", moons "&"\n'
        '    ranks: A "\'><img src=x onerror=f()>", K "<i>"\n'
        "round:\n    step deal: deal 2 to players\n    step play: play tricks\n"
    )
    page = Page(game.start())
    assert page.tags <= {"div", "span", "b", "br", "table", "tr", "th", "td"}
    assert page.attributes <= {"class", "style", "title"}
    assert {"A<", "K&"} <= set(page.texts)


def test_the_order_of_plain_suits_leaves_out_tarots_trumps_and_excuse():
    order = trumps.order(trickrules.load("tarot"))
    assert order == "High to low in plain suits: K Q C J 10 9 8 7 6 5 4 3 2 1"


def test_a_moves_kind_tells_the_languages_wait_from_a_rulesets_own():
    own = trickrules.loads(
        "game Own\nplayers 2\ndeck french\nround:\n    step choose:\n"
        "        ask dealer:\n            may wait\n            may bid n in 1..2\n"
    )
    assert [own.kind_of(own.move(text)) for text in ("wait", "bid 2")] == ["bare", "value"]
    toepen = trickrules.load("toepen")
    assert [toepen.kind_of(toepen.move(text)) for text in ("wait", "knock")] == ["wait", "bare"]
