"""`view.sample` with picks, answers given together, open tricks and declarations."""

import pytest

import trickrules
from tests.conformance.suite import CASES
from tests.engine.positions import FOLLOW, search_positions
from tests.engine.test_sampling import after, cards_seen_in, played, view_of
from tests.engine.test_sampling_rulesets import game
from trickrules.engine import internals
from trickrules.sampling import history, puzzle

TWO_ROUNDS = "match:\n    until: round_number == 2\n"
PASSING = f"""{FOLLOW}
round:
    step deal: deal 4 to players
    step passing:
        ask players together:
            may give cs in 0..2 of hand: move cs to next(player).hand
    step play: play trick
{TWO_ROUNDS}"""

RULES = {
    "everyone passes up to two cards at once": PASSING,
    "picks are kept in a variable and passed later": f"""{FOLLOW}
round:
    var gift per player: set of card seen by owner
    step deal: deal 9 to players
    step choose:
        for p in players:
            ask p:
                may give cs in 4 of hand: p.gift = cs
    step passing:
        for p in players: move p.gift to next(p).hand
    step play: play trick
""",
    "picks must come in rising order": """
round:
    pile thrown seen by nobody
    step deal: deal 6 to players
    step throw:
        for p in players:
            ask p:
                may throw cs in 1..3 of hand:
                    rule rising "Go up": must not any(picked as c where c.rank > rank)
                    move cs to thrown
                may flash cs in 2..3 of hand openly:
                    rule rising "Go up": must not any(picked as c where c.rank > rank)
""",
    "a round ends on answers given together": f"""
round:
    step deal: deal 3 to players
    step swap:
        ask players together:
            may swap cs in 1..2 of hand: move cs to stock
            may stand
{TWO_ROUNDS}""",
    "secret bids of two arguments are given together and then opened": """
round:
    var sealed per player seen by owner = 0
    var bid per player = 0
    step deal: deal 2 to players
    step bidding:
        ask players together:
            may bid n in 1..30, m in 0..9 secretly: player.sealed = 10 * n + m
        for p in players: p.bid = p.sealed
    step play: play trick
""",
    "one player answers for two, and sees the other's pile": f"""{FOLLOW}
round:
    pile spare per player seen by owner
    step deal:
        deal 3 to players
        for p in players: deal 3 to p.spare
        act seat(0) for seat(2)
    step passing:
        ask players together:
            may give cs in 2 of hand: move cs to next(player).hand
    step play: play trick
{TWO_ROUNDS}""",
    "an ask uses the verb of tricks in the middle of one": f"""{FOLLOW}
lead:
    step extra:
        ask next(player):
            may play c in hand openly: move c to table
round:
    pile table seen by all
    step deal: deal 4 to players
    step play: play trick
""",
}


def fits(state, seat, seed):
    view = view_of(state, seat)
    seen = view_of(view.sample(seed), seat)
    return (seen, seen.decision, seen.turns, seen.history) == (
        view,
        view.decision,
        view.turns,
        view.history,
    )


@pytest.fixture
def few_tries(monkeypatch):
    """Too few for a blind search."""
    history.forget()
    monkeypatch.setattr(puzzle, "BUDGET", 150)


@pytest.mark.parametrize("name", RULES)
def test_every_moment_can_be_sampled_when(name, few_tries):
    states = played(game(RULES[name], players=3), seed=1)
    assert states[-1].over
    for number, state in enumerate(states):
        assert all(fits(state, seat, number) for seat in (0, 2, None))


@pytest.mark.parametrize(
    "case",
    [c for c in CASES if c.name.startswith(("moves:", "open_tricks:")) and not c.fails],
    ids=lambda case: case.name,
)
def test_every_moment_of_a_conformance_case_can_be_sampled(case):
    states = []
    case.scripted(visit=lambda state: states.append(state) or state)
    assert all(fits(state, (0, 1, None)[n % 3], n) for n, state in enumerate(states))


def test_my_own_picks_keep_their_order_and_those_of_others_are_made_up():
    state = after(game(PASSING, players=3), {0: "2C KH"}, "give KH", "give 2C")
    state = state.apply(state.view(2).moves[0], seat=2).apply("done", seat=2)
    samples = [state.view(0).sample(seed) for seed in range(30)]
    lengths = {1: set(), 2: set()}
    for sample in samples:
        assert sample.turns == (1,)
        assert [str(move) for seat, move in sample.history if seat == 0] == ["give KH", "give 2C"]
        for other, found in lengths.items():
            found.add(sum(seat == other for seat, _ in sample.history))
    assert lengths == {1: {0, 1}, 2: {1, 2}}
    assert all(trickrules.restore(sample.save()) == sample for sample in samples[:3])


def test_views_that_differ_only_in_the_order_of_my_picks_get_their_own_samples():
    passing = game(PASSING, players=3)
    for picks in (("give KH", "give 2C"), ("give 2C", "give KH")):
        state = after(passing, {0: "2C KH"}, *picks, "done", "done")
        while state.round == 1:
            state = state.apply(state.moves[0])
        assert fits(state, 0, 0)


def test_a_world_for_a_search_offers_the_moves_of_a_seat_that_answers_out_of_turn():
    view = game(PASSING, players=3).start(seed=1).view(2)
    for world in search_positions(view, 40):
        assert internals.runtime(view).legality.moves(world) == view.moves


def test_a_free_card_shows_no_void_and_another_card_does():
    odd = game(f"""{FOLLOW}
ranking:
    free: AS
round:
    step deal: deal 3 to players
    step play: play tricks
""")
    state = after(odd, {0: "2C", 1: "AS 3C", 2: "2D 3D 4D"}, "play 2C", "play AS", "play 2D")
    assert any(card.endswith("C") for card in cards_seen_in(state.view(0), 1, 10))
    assert not any(card.endswith("C") for card in cards_seen_in(state.view(0), 2, 10))


@pytest.mark.parametrize(
    "secret",
    [
        'follow:\n    may boast:\n        require lucky "Not you": charm != none',
        'follow:\n    rule keep "Keep your charm": must card != charm',
    ],
)
def test_a_secret_beside_the_rules_of_play_does_not_hide_a_void(secret, few_tries):
    odd = game(f"""{secret}
    rule follow_suit "Follow suit": must follows
round:
    var charm per player: card seen by owner
    step deal: deal 13 to players
    step choose:
        ask seat(0):
            may choose c in hand: player.charm = c
    step play: play tricks
""")
    deal = {seat: [c for c in odd.deck if str(c)[-1] == suit] for seat, suit in enumerate("CDHS")}
    state = after(odd, deal, "choose AC", "play 2C", "play 2D", "play 2H", "play 2S")
    assert len(state.spectator_view().sample(0)["hand"][0]) == 12
    assert {card.suit for card in state.spectator_view().sample(0)["hand"][0]} == {"clubs"}


@pytest.mark.parametrize(
    "declaration",
    [
        'require ok "No": {2S, 3S, 4S, 5S, 6S} <= hand',
        'require ok "No": count(hand where suit == spades and rank in 2..8) >= 5',
        'require ok "No": any(suits as s where count(hand where suit == s and rank in 2..6) > 4)',
        "player.worth = count(suits as s where count(hand where suit == s and rank in 2..6) > 4)",
    ],
)
def test_a_rare_holding_that_is_declared_and_not_shown_is_found_at_once(declaration, few_tries):
    odd = game(f"""
lead:
    may declare:
        {declaration}
round:
    var worth per player = 0
    step deal: deal 6 to players
    step play: play tricks
""")
    state = after(odd, {0: "2S 3S 4S 5S 6S"}, "declare")
    assert all(fits(state, 1, seed) for seed in range(3))


def test_a_discard_keeps_to_its_rules_without_a_search(monkeypatch):
    odd = game(
        """
round:
    pile buried seen by nobody
    step deal: deal 24 to dealer
    step bury:
        ask dealer:
            may bury cs in 8 of hand:
                rule keep "Keep your honours": must rank < J
                move cs to buried
    step play: play tricks
""",
        players=2,
    )
    state = odd.start(seed=1)
    for _ in range(8):
        state = state.apply(state.moves[0])
    view = state.view(0)
    view.sample(0)
    monkeypatch.setattr(puzzle.Puzzle, "_climb", None)
    buried = {card.rank for seed in range(10) for card in view.sample(seed)["buried"]}
    assert buried == {str(rank) for rank in range(2, 11)}


def test_hands_hold_no_meld_beyond_those_that_were_laid_down(few_tries):
    odd = game("""
round:
    step deal: deal 7 to players
    step meld:
        for p in players: show p.hand as c where count(p.hand where rank == c.rank) > 1
    step play: play tricks
""")
    ranks = "2345678"
    deal = {seat: " ".join(rank + suit for rank in ranks) for seat, suit in enumerate("CDHS")}
    for seed in range(3):
        for hand in after(odd, deal).spectator_view().sample(seed)["hand"]:
            assert len({card.rank for card in hand}) == 7
