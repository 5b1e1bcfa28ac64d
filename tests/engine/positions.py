"""Positions to sample from, and a brute-force list of the worlds that fit a small one."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from random import Random
from statistics import fmean

import trickrules
from trickrules import Game, State, View, sampling
from trickrules.engine import internals
from trickrules.engine import state as states
from trickrules.engine.runtime import Match, ScriptedMatch
from trickrules.ir import EventKind
from trickrules.ir.pack import bits
from trickrules.sampling import replay

NINE = "deck french:\n    without: rank < Q or suit == clubs\n"
EIGHT = "deck french:\n    without: rank < J or suit in {clubs, diamonds}\n"
SIX = "deck french:\n    without: rank < Q or suit in {clubs, diamonds}\n"
FOLLOW = 'follow:\n    rule follow_suit "Follow suit": must follows\n'


def _three_sealed_bids(opening: str, top: int = 15) -> tuple[int, str, int]:
    rules = f"""{SIX}
round:
    var sealed per player seen by owner = 0
    var bid per player = 0
    var total = 0
    step deal: deal 1 to players
    step bidding:
        for p in players:
            ask p:
                may bid n in 0..{top} secretly: p.sealed = n
        {opening}
    step play: play tricks
"""
    return 3, rules, 3


# For each: the table size, the rules, and how many moves to make before looking.
SMALL = {
    "voids": (
        3,
        f"""{NINE}{FOLLOW}
round:
    step deal: deal 3 to players
    step play: play tricks
""",
        3,
    ),
    "forced low cards": (
        3,
        f"""{NINE}
ranking:
    suits: ignored
follow:
    rule head "Equal or beat the best card, or play your lowest":
        must rank >= best.rank
        else card in lowest(hand)
round:
    step deal: deal 2 to players
    step play: play tricks
""",
        3,
    ),
    "passed cards": (
        3,
        f"""{NINE}{FOLLOW}
round:
    pile gift per player seen by owner
    step deal: deal 3 to players
    step passing:
        for p in players:
            ask p:
                may give c in p.hand: move c to p.gift
        for p in players: move p.gift to next(p).hand
    step play: play tricks
""",
        6,
    ),
    "discards dealt again": (
        3,
        f"""{EIGHT}{FOLLOW}
round:
    pile thrown seen by nobody
    pile discards seen by nobody
    step deal: deal 2 to players
    step exchange:
        for p in players:
            ask p:
                may discard c in p.hand: move c to thrown
            deal 1 to p from stock, discards
            move thrown to discards
    step play: play tricks
""",
        5,
    ),
    "draws between tricks": (
        2,
        f"""{EIGHT}{FOLLOW}
round:
    step deal: deal 2 to players
    step play:
        play tricks:
            if count(stock) > 0: deal 1 to players starting with winner
""",
        4,
    ),
    "copies": (
        3,
        f"""deck french:
    without: rank < K or suit in {{clubs, diamonds}}
    copies: 2
{FOLLOW}
round:
    pile turnup seen by all
    step deal:
        deal 2 to players
        deal 1 to turnup
        move turnup to dealer.hand
    step play: play tricks
""",
        3,
    ),
    "public count of hidden cards": (
        3,
        f"""{NINE}{FOLLOW}
round:
    var aces per player = 0
    step deal: deal 2 to players
    step announce:
        for p in players: p.aces = count(p.hand where rank == A)
    step play: play tricks
""",
        1,
    ),
    "a require that tells": (
        3,
        f"""{NINE}
round:
    step deal: deal 2 to players
    step declare:
        for p in players:
            ask p:
                may boast:
                    require has_ace "You hold no Ace": any(p.hand where rank == A)
                may pass:
                    require no_ace "You hold an Ace": not any(p.hand where rank == A)
    step play: play tricks
""",
        4,
    ),
    "secret bids with a public sum": (
        3,
        f"""{SIX}
round:
    var bid per player seen by owner = 0
    var total = 0
    step deal: deal 1 to players
    step bidding:
        for p in players:
            ask p:
                may bid n in 0..2 secretly: p.bid = n
        total = sum(players by bid)
    step play: play tricks
""",
        3,
    ),
    "sealed bids opened by halves": _three_sealed_bids("for p in players: p.bid = p.sealed // 2"),
    "sealed bids added to hidden aces": _three_sealed_bids(
        "for p in players: p.bid = p.sealed + count(p.hand where rank == A)"
    ),
    "sealed bids that pick a branch": _three_sealed_bids(
        "for p in players:\n            if p.sealed % 8 == 1: p.bid = 1\n"
        "            else: p.bid = p.sealed % 8 + 2"
    ),
    "only the highest sealed bid": _three_sealed_bids("total = max(players by sealed)", top=3),
    "a discard that the rules pick": (
        2,
        f"""{EIGHT}
round:
    pile thrown seen by nobody
    step deal: deal 3 to players
    step trim:
        for p in players: move first(lowest(p.hand)) to thrown
    step play: play tricks
""",
        2,
    ),
    "a hidden pile that lasts": (
        2,
        f"""{SIX}
round:
    step deal: deal 2 to players
    step save:
        for p in players:
            ask p:
                may keep c in p.hand: move c to p.hoard
    step play: play tricks
match:
    pile hoard per player seen by owner
    until: round_number == 2
""",
        7,
    ),
    "a hidden pick": (
        2,
        f"""{SIX}
round:
    pile buried seen by nobody
    step deal:
        deal 1 to players
        deal 2 to dealer
    step bury:
        ask dealer:
            may bury cs in 2 of hand: move cs to buried
    step play: play tricks
""",
        2,
    ),
    "a hidden pick under a rule": (
        2,
        f"""{SIX}
round:
    pile buried seen by nobody
    step deal:
        deal 1 to players
        deal 3 to dealer
    step bury:
        ask dealer:
            may bury cs in 2 of hand:
                rule keep "Keep your aces": must rank != A
                move cs to buried
    step play: play tricks
""",
        2,
    ),
    "cards passed together": (
        3,
        f"""{SIX}
round:
    step deal: deal 2 to players
    step passing:
        ask players together:
            may give c in hand: move c to next(player).hand
    step play: play tricks
""",
        3,
    ),
    "sealed bids given together": (
        3,
        f"""{SIX}
round:
    var sealed per player seen by owner = 0
    var total = 0
    step deal: deal 1 to players
    step bidding:
        ask players together:
            may bid n in 0..2 secretly: player.sealed = n
        total = sum(players by sealed)
    step play: play tricks
""",
        3,
    ),
    "an answer that waits for the others": (
        3,
        f"""{SIX}
round:
    step deal: deal 2 to players
    step passing:
        ask players starting with seat(1) together:
            may give c in hand: move c to next(player).hand
            may keep
    step play: play tricks
""",
        1,
    ),
    "a marriage that is not shown": (
        2,
        f"""{NINE}
round:
    step deal: deal 3 to players
    step declare:
        ask dealer:
            may marry s in suits:
                require both "You need both": count(hand where suit == s and rank < A) == 2
            may pass:
                require neither "Marry":
                    not any(suits as s where count(hand where suit == s and rank < A) == 2)
    step play: play tricks
""",
        1,
    ),
}

# What becomes of sealed bids. The last keeps them for a round before it opens them.
OPENINGS = {
    "copied": "for p in players: p.bid = p.sealed",
    "scaled": "for p in players: p.bid = 3 * p.sealed + 7",
    "rounded": "for p in players: p.bid = p.sealed // 10",
    "scrambled": "for p in players: p.bid = (p.sealed * p.sealed * 7919 + p.sealed) % 100003",
    "paid as chips": "for p in players: pay p.sealed from p to kitty",
    "compared with a limit": "for p in players: p.bid = 1 if p.sealed < 20 else 0",
    "added to hidden aces": "for p in players: p.bid = p.sealed + count(p.hand where rank == A)",
    "summed": "total = sum(players by sealed)",
    "highest only": "total = max(players by sealed)",
    "each new record": "for p in players:\n            if p.sealed > total: total = p.sealed",
    "opened a round later": """for p in players:
            p.bid = p.kept
            p.kept = p.sealed""",
}


def sealed_game(opening: str, top: int, players: int = 4) -> Game:
    kept = "var kept per player seen by owner = 0" if "kept" in opening else ""
    return trickrules.loads(f"""game Sealed "Sealed bids"
players {players}
deck french
betting:
    chips: 1000
    pot kitty
{FOLLOW}
round:
    var sealed per player seen by owner = 0
    var bid per player = 0
    var total = 0
    step deal: deal 5 to players
    step bidding:
        for p in players:
            ask p:
                may bid n in 0..{top} secretly: p.sealed = n
        {opening}
    step play: play tricks
match:
    {kept}
    until: round_number == 2
    winners: highest(players by tricks)
""")


def sealed_states(game: Game, seed: int) -> list[State]:
    """A random match, up to the second trick of its second round."""
    random, states = Random(seed), [game.start(seed=seed)]
    while states[-1].round == 1 or states[-1]["trick_number"] < 2:
        states.append(states[-1].apply(random.choice(states[-1].moves)))
    return states


def small_game(name: str) -> Game:
    players, rules, _ = SMALL[name]
    return trickrules.loads(f'game Small "{name}"\nplayers {players}\n{rules}')


def small_view(name: str, seed: int) -> View:
    """Seat 0's view, some random moves into a small game."""
    random, state = Random(seed), small_game(name).start(seed=seed)
    for _ in range(SMALL[name][2]):
        state = state.apply(random.choice(state.moves))
    return state.view(0)


class _Undecided(Exception):
    """The script ran out at a draw from this source of this many cards."""


class _Branching(Match):
    def __init__(self, game: Game, script: tuple[int, ...]) -> None:
        super().__init__(game, internals.runtime(game), 0, ())
        self._script = iter(script)

    def shuffle(self, slots: object) -> None:
        pass

    def draw(self, slots: object, order: None, source: int, count: int, pile: int) -> int:
        if cards := next(self._script, 0):
            return cards
        raise _Undecided(source, count)


def _outcomes(game: Game, state: State | None, move: object, script: tuple = ()) -> Iterator[State]:
    """The state after a move, or at the start, for every way that its cards can fall."""
    host = _Branching(game, script)
    try:
        yield states.at(host, internals.slots(state)).apply(move) if state else states.begin(host)
    except _Undecided as draw:
        source, count = draw.args
        for cards in combinations(bits(source), count):
            yield from _outcomes(game, state, move, (*script, sum(1 << card for card in cards)))


def world(state: State) -> tuple:
    return repr(internals.entries(state)), state.history


def worlds(view: View) -> Counter:
    """Every world that fits a view, by brute force, with the ways that copies can make it."""
    game, wanted, found = view.game, internals.entries(view), Counter()
    pending = list(_outcomes(game, None, None))
    while pending:
        state = pending.pop()
        seen = state._view(view.seat)
        entries = internals.entries(seen)
        if len(entries) == len(wanted):
            found[world(state)] += seen == view
        # A pick, or an answer given together, makes no event.
        may_go_on = len(entries) < len(wanted) or internals.program(game).has_asides
        if may_go_on and entries == wanted[: len(entries)]:
            pending += [after for move in state.moves for after in _outcomes(game, state, move)]
    return +found


def played_out(view: View, many: sampling.Worlds, index: int, before=(None, None)) -> State:
    """One of `sampling.worlds`, as the real engine plays its line.

    A line that begins after the first round needs the states `before` and after its deal.
    """
    game, move = view.game, internals.runtime(view).notation.moves.with_id
    many.begin(index)
    hidden = iter([many.row[slot] for slot in many.holes])
    is_whole = many.block == internals.program(game).start
    entries = internals.entries(view, 0 if is_whole else internals.round_start(view))
    transfers = (e for e in entries if e[0] in (EventKind.DEALT, EventKind.CARDS_MOVED))
    filled = [(e[0], next(hidden) if e[-1] is None else e[-1]) for e in transfers]
    draws = [cards for kind, cards in filled if kind == EventKind.DEALT]
    match = internals.new_match(game, 0, given=internals.given(view))
    last, dealt = before
    if not is_whole:
        since = last.event_count if last else 0
        between = internals.entries(dealt)[since : internals.round_start(view)]
        draws[:0] = [entry[-1] for entry in between if entry[0] == EventKind.DEALT]
    host = ScriptedMatch(match, iter(draws))
    if last and not is_whole:
        seat, ending = dealt.history[-1]
        state = states.at(host, internals.slots(last)).apply(ending, seat=seat)
    else:
        state = states.begin(host, internals.runtime(game).before_the_start(match.given))
    line = many.lines[index * many.stride :]
    for seat, id in zip(line[::2], line[1::2], strict=True):
        if id == replay.ENDS:
            break
        if id == replay.RETIRES:
            state = state.retire(seat)
        else:
            state = state.apply(move(id), seat=None if seat < 0 else seat)
    return state


def search_positions(view: View, count: int) -> list[list[int]]:
    machine = internals.runtime(view).moves("python").machine
    many = sampling.worlds(view, machine, count, 0)
    assert many.count == count
    return [many.rows[index] for index in range(count)]


def drawn_together(view: View, draws: int, engine: str) -> Counter:
    """So many of `sampling.worlds`, a few hundred at a time."""
    machine, drawn = internals.runtime(view).moves(engine).machine, Counter()
    while (left := draws - drawn.total()) > 0:
        many = sampling.worlds(view, machine, min(left, 256), left)
        drawn.update(world(played_out(view, many, index)) for index in range(many.count))
    return drawn


def distance(drawn: Counter, expected: Counter) -> float:
    """Total variation: the share of the draws that would have to change."""
    draws, ways = drawn.total(), expected.total()
    return sum(abs(drawn[key] / draws - expected[key] / ways) for key in drawn | expected) / 2


def noise(expected: Counter, draws: int) -> float:
    """The mean distance of a perfect sampler."""
    random, keys = Random(0), list(range(len(expected)))
    numbered = Counter(dict(enumerate(expected.values())))
    picks = (random.choices(keys, list(expected.values()), k=draws) for _ in range(20))
    return fmean(distance(Counter(pick), numbered) for pick in picks)
