"""How well the default `SearchBot` plays.

    python -m benchmarks.bots PART [--size N] [--released CHECKOUT]

PART      One of its N samples
julepe    A match from each seat in turn, on the same deals, against four club players
cucumber  The same, against three
spades    A match from each side, with a bot in both of its seats, against two club players
hearts    Four deals, one for each way of passing, from each seat against three club players.
          The released bot then plays the same seats and deals
ismcts    A deal of Oh Hell against OpenSpiel's IS-MCTS, and again with the seats exchanged
released  A thousand decisions of the released bot, in each released game. It plays every other
          team of a match, and then again with the seats exchanged, until it has made so many
share     A match of a bot with 200 rollouts against random players, from the next seat
club      The same, with a club player in place of the bot

The released bot is the `SearchBot` in CHECKOUT, which should be a checkout of commit 38db207.
`benchmarks.deciding` gives how much quicker than it a decision is.

OpenSpiel's resampling shuffles only the cards that the other players really hold, so its bot knows
which were never dealt. The fair table is therefore three players with 17 cards each, where none is
left. `--undealt` plays whole four-player matches.

Intervals are 95%, over the samples, since matches on the same deals are not independent. A target
is met if the whole interval is past it, missed if the whole interval is short of it, and otherwise
open. The exit status is 1 unless every floor is met.
"""

import argparse
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import nullcontext
from math import inf
from pathlib import Path
from statistics import fmean
from time import process_time

import trickrules
from benchmarks import _intervals, _ismcts, _released
from benchmarks._club_players import PLAYERS
from benchmarks._intervals import Estimate
from trickrules import Game, Move, RandomBot, SearchBot, State
from trickrules.bots import Bot

SIZES = {"julepe": 40, "cucumber": 60, "spades": 40, "hearts": 50}
SIZES |= {"ismcts": 120, "released": 6, "share": 40, "club": 100}
HEARTS_DEALS = 4
CLEARLY_BETTER = 10
"""The aim: in how many of the released games."""

Player = Callable[[State, Sequence[str]], Move | str]
"""Chooses a move, given the match and its moves so far."""
Kind = Callable[[int], Player]
"""Makes a player from a seed."""


def seated(make: Callable[[int], Bot]) -> Kind:
    """Bots of this checkout, which get their seat's view and nothing more."""

    def kind(seed: int) -> Player:
        bot = make(seed)
        return lambda state, _: bot.choose(state.view(state.turn))

    return kind


def club(name: str) -> Kind:
    return seated(lambda _: PLAYERS[name]())


def remote(released: _released.Released, name: str) -> Kind:
    return lambda seed: lambda state, moves: released.choose(name, state, moves, seed)


def match(
    game: Game, seed: int, seats: Collection[int], ours: Kind, theirs: Kind, rounds: float = inf
) -> State:
    """The state after a match, or some of its rounds, with our players in `seats`."""
    players = [
        (ours if seat in seats else theirs)(seed * 100 + seat) for seat in range(game.seat_count)
    ]
    state, moves = game.start(seed=seed), []
    while not state.over and state.round <= rounds:
        move = state.moves[0] if len(state.moves) == 1 else players[state.turn](state, moves)
        moves.append(str(move))
        state = state.apply(move)
    return state


def won(end: State, seats: Collection[int]) -> float:
    """The part of the win that goes to those seats. A match that nobody wins is shared by all."""
    winners = end.winners or range(end.game.seat_count)
    return sum(seat in seats for seat in winners) / len(winners)


def verdict(estimate: Estimate, target: float | None, spec: str) -> str:
    if target is None:
        return ""
    word = "met" if estimate.low > target else "missed" if estimate.high < target else "open"
    return f"{target:{spec}}: {word}"


def report(*rows: tuple[str, Estimate, str, float | None, float | None]) -> bool:
    """Each row is a measure, its estimate, a format, a floor and an aim. Are all floors met?"""
    print("| Measure | Mean (95% interval) | Floor | Aim |\n|---|--:|--:|--:|")
    for what, estimate, spec, floor, aim in rows:
        targets = f"{verdict(estimate, floor, spec)} | {verdict(estimate, aim, spec)}"
        print(f"| {what} | {estimate:{spec}} | {targets} |")
    return all(floor is None or estimate.low > floor for _, estimate, _, floor, _ in rows)


def against_club(name: str, size: int, bot: Kind) -> bool:
    game, shares, chips = trickrules.load(name), [], []
    for seed in range(size):
        ends = {team: match(game, seed, team, bot, club(name)) for team in game.teams}
        shares.append(fmean(won(end, team) for team, end in ends.items()))
        if name == "julepe":
            chips.append(fmean(end["chips"][seat] for (seat,), end in ends.items()))
    fair, share = 1 / len(game.teams), _intervals.share(shares)
    what = f"{game.name}: share of {size * len(game.teams)} matches"
    if name == "julepe":
        gain = _intervals.mean([each - game.options["bankroll"] for each in chips])
        return report(
            ("Julepe: chips gained in a match", gain, "+.0f", 0, None),
            (what, share, ".0%", None, 2 * fair),
        )
    return report((what, share, ".0%", fair, 2 * fair if name == "cucumber" else None))


def hearts(size: int, bot: Kind, released: Kind) -> bool:
    game = trickrules.load("hearts")

    def lead(kind: Kind, seed: int, seat: int) -> float:
        """How many points fewer than the average opponent it takes in a deal."""
        scores = match(game, seed, {seat}, kind, club("hearts"), HEARTS_DEALS)["score"]
        return ((sum(scores) - scores[seat]) / 3 - scores[seat]) / HEARTS_DEALS

    new, old = (
        [fmean(lead(kind, seed, seat) for seat in range(4)) for seed in range(size)]
        for kind in (bot, released)
    )
    gains = [one - other for one, other in zip(new, old, strict=True)]
    return report(
        ("Hearts: lead in points a deal", _intervals.mean(new), "+.2f", 2, 3),
        ("The released bot's lead", _intervals.mean(old), "+.2f", None, None),
        ("Lead beyond the released bot's", _intervals.mean(gains), "+.2f", 1, None),
    )


def ismcts(size: int, seconds: float, exploration: float, undealt: bool) -> bool:
    lead = _intervals.mean(_ismcts.leads(size, seconds, exploration, undealt))
    what = f"Oh Hell for {'four' if undealt else 'three'}: lead in points a deal"
    return report((what, lead, "+.2f", *((None, 0) if undealt else (0, None))))


def against_released(
    names: Iterable[str], size: int, bot: Kind, released: _released.Released
) -> bool:
    print("| Game | Matches | Share of the wins, where 50% is level | Verdict |\n|---|--:|--:|---|")
    verdicts = []
    for name in names:
        game, shares, enough = trickrules.load(name), [], released.decisions + 1000 * size
        while (seed := len(shares)) < 2 or released.decisions < enough:
            turn = seed % len(game.teams)
            teams = game.teams[turn:] + game.teams[:turn]
            halves = [{seat for team in teams[first::2] for seat in team} for first in (0, 1)]
            ends = [match(game, seed, seats, bot, remote(released, name)) for seats in halves]
            shares.append(fmean(map(won, ends, halves)))
        share = _intervals.share(shares)
        verdicts.append("better" if share.low > 0.5 else "worse" if share.high < 0.5 else "open")
        print(f"| {game.name} | {2 * len(shares)} | {share:.0%} | {verdicts[-1]} |", flush=True)
    better, worse = verdicts.count("better"), verdicts.count("worse")
    print(f"\nClearly worse in {worse} of {len(verdicts)} (floor: none).")
    print(f"Clearly better in {better} (aim: {CLEARLY_BETTER} of all {len(released.games)}).")
    return not worse


def against_random(names: Iterable[str], size: int, kind_for: Callable[[str], Kind]) -> bool:
    """The floor is twice a fair share, or a fair share where there are only two sides."""
    rows = []
    for name in names:
        game, wins = trickrules.load(name), []
        for seed in range(size):
            seat = seed % game.seat_count
            end = match(game, seed, {seat}, kind_for(name), seated(RandomBot))
            wins.append(won(end, next(team for team in game.teams if seat in team)))
        floor = 2 / len(game.teams) if len(game.teams) > 2 else 0.5
        what = f"{game.name}: share of {size} matches"
        rows.append((what, _intervals.wilson(wins), ".0%", floor, None))
    return report(*rows)


def run(given: argparse.Namespace, released: _released.Released | None) -> bool:
    size, games = given.size, given.games
    bot = seated(lambda seed: SearchBot(seed, given.rollouts))
    match given.part:
        case "hearts":
            return hearts(size, bot, remote(released, "hearts"))
        case "released":
            return against_released(games or released.games, size, bot, released)
        case "ismcts":
            return ismcts(size, given.seconds, given.exploration, given.undealt)
        case "share":
            # The bot takes the seed of the match, without its seat.
            quick = seated(lambda seed: SearchBot(seed // 100, given.rollouts or 200))
            return against_random(games or ["cucumber", "julepe", "hearts"], size, lambda _: quick)
        case "club":
            return against_random(games or PLAYERS, size, club)
        case name:
            return against_club(name, size, bot)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("part", choices=SIZES, metavar="PART")
    add("games", nargs="*", metavar="GAME", help="for released, share and club: only these")
    add("--size", type=int, metavar="N", help="how many samples; each part has its own default")
    add("--released", type=Path, metavar="CHECKOUT", help="needed by hearts and released")
    add("--rollouts", type=int, help="for both bots, in place of their defaults: a quick trial")
    add("--seconds", type=float, default=0.02, help="for ismcts: the time for a decision")
    add("--exploration", type=float, default=8, help="for ismcts: its UCT constant")
    add("--undealt", action="store_true", help="for ismcts: four players, and it knows the stock")
    given = parser.parse_intermixed_args()
    if given.size is None:
        given.size = SIZES[given.part]
    if given.size < 2:
        parser.error("an interval needs a size of at least 2")
    needs_release = given.part in ("hearts", "released")
    if needs_release and not (given.released and (given.released / "trickrules").is_dir()):
        parser.error(f"{given.part} needs --released, with the folder of a checkout of the release")

    began = process_time()
    other = _released.started(given.released, given.rollouts) if needs_release else nullcontext()
    with other as released:
        known = {"share": trickrules.catalog(), "club": PLAYERS}.get(given.part, ())
        if unknown := set(given.games) - set(released.games if given.part == "released" else known):
            parser.error(f"{given.part} cannot be given the game {min(unknown)}")
        is_met = run(given, released)
    print(f"\n{process_time() - began:.0f} s of CPU, not counting the released bot's.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
