"""Games that are small enough to walk, and a brute force that knows only the public API."""

from itertools import combinations

import trickrules

HEAD = """\
game Small
players 2
deck:
    suits: hearts, spades
    ranks: K, Q, J
follow:
    rule follow_suit "Follow the suit led": must follows
scoring:
    step tally:
        for p in players: p.score += p.tricks
match:
    var score per player = 0
    winners: highest(players by score)
"""
FOUR_CARDS = HEAD.replace("K, Q, J", "K, Q")
PLAY = "    step play: play tricks\n"

TWO_ROUNDS = f"""{FOUR_CARDS}\
    until: round_number == 3
round:
    step deal: deal 2 to players
{PLAY}"""

DRAWS = f"""{HEAD}\
round:
    step deal: deal 1 to players
    step play:
        play tricks:
            if trick_number == 1: deal 1 to players
"""

PICKS = f"""{HEAD.replace("hearts, spades", "hearts").replace("K, Q, J", "K, Q, J, 10, 9")}\
round:
    pile widow seen by nobody
    step deal:
        deal 3 to seat(0)
        deal 1 to seat(1)
    step bury:
        ask seat(0):
            may bury cs in 1..2 of hand: move cs to widow
{PLAY}"""

TOGETHER = f"""{FOUR_CARDS}\
round:
    step deal: deal 2 to players
    step passing:
        ask players together:
            may give c in hand: move c to next(player).hand
    step again:
        ask players together:
            may give c in hand: move c to next(player).hand
{PLAY}"""

AUCTION = f"""{FOUR_CARDS}\
round:
    var price = 0
    var settled = false
    var speaker = seat(0)
    step deal: deal 1 to players
    step haggle:
        while not settled:
            ask speaker:
                may name n in 0..2: price = n
                may settle: settled = true
            speaker = next(speaker)
{PLAY}"""

DOUBLED = FOUR_CARDS.replace("hearts, spades", "hearts\n    copies: 2")
COPIES = f"""{DOUBLED}\
round:
    step deal: deal 2 to players
{PLAY}"""

FACTS = (
    *("round_number", "dealer", "players", "finalists", "winners", "tricks", "played", "led"),
    *("previous", "best", "leader", "winner", "trick_number", "final_trick", "played_cards"),
    *("hand", "stock", "trick", "won"),
)


def load(text, invariant=None):
    return trickrules.loads(text + (f'invariant claim "Claim": {invariant}\n' if invariant else ""))


def deals(cards, draws):
    """Every way to make some draws, each a seat and a count, as a list of seats and their cards."""
    if not draws:
        yield []
        return
    (seat, count), *later = draws
    for hand in combinations(cards, count):
        for rest in deals([card for card in cards if card not in hand], later):
            yield [(seat, hand), *rest]


def every_start(game, *rounds):
    """The first state for each way to make each round's draws, and the first round's cards."""
    numbers, deck = range(len(game.deck)), sorted(game.deck, key=str)
    ways = [[]]
    for draws in rounds:
        ways = [[*way, deal] for way in ways for deal in deals(numbers, draws)]
    for way in ways:
        fixed = [{} for _ in way]
        for hands, deal in zip(fixed, way, strict=True):
            for seat, cards in deal:
                hands.setdefault(seat, []).extend(deck[card] for card in cards)
        yield game.start(seed=0, deals=fixed), way[0]


def shown(state):
    """All that the API shows of where a match stands, with nothing of how it got there."""
    values = [state[name] for name in (*FACTS, *state.game.declared)]
    if state.over:
        return repr(values)
    asked = state.view(state.turn).decision
    return repr((values, state.turn, asked.step, sorted(map(str, asked.picked)), state.moves))


def brute_force(game, *rounds, has_copies=False):
    """Every position as a state, by what tells it from the others.

    Two things that count are in no `State`: the card of a seat that has answered `together`, and
    which of two copies is which. They are kept up here, by the rules in the manual.
    """
    found = {}
    for start, deal in every_start(game, *rounds):
        hands = {card: seat for seat, cards in deal for card in cards} if has_copies else {}
        pending, met = [(start, None, hands, ())], set()
        while pending:
            state, answer, places, plays = pending.pop()
            key = (shown(state), answer, tuple(sorted(places.items())), plays)
            if key in met:
                continue
            met.add(key)
            found[key] = state
            for move in state.moves if state.round == 1 else ():
                after = state.apply(move)
                answer = str(move) if len(state.turns) > 1 else None
                copies = _copies(state, move, after, places, plays) if has_copies else ({}, ())
                pending.append((after, answer, *copies))
    return found


def _copies(state, move, after, places, plays):
    """Where each card lies, and who played which to the latest trick. The first copy goes first."""
    deck, seat = sorted(state.game.deck, key=str), state.turn
    card = min(c for c, place in places.items() if place == seat and deck[c] == move.args[0])
    places, plays = {**places, card: -1}, (*plays, (seat, card))
    if after["trick"]:
        return places, plays
    winner = next(s for s, n in enumerate(after["tricks"]) if n > state["tricks"][s])
    places = {c: -2 - winner if place == -1 else place for c, place in places.items()}
    return places, plays if after.over else ()
