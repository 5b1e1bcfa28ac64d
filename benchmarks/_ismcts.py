"""Oh Hell against OpenSpiel's IS-MCTS bot, at equal CPU time for a decision."""

from statistics import fmean
from time import process_time
from unittest.mock import patch

import trickrules
from trickrules import SearchBot, State


class Rival:
    """OpenSpiel's bot, with OpenSpiel's own copy of each round to think in."""

    def __init__(self, seconds: float, exploration: float, options: dict[str, int]) -> None:
        import pyspiel

        from tests.rulesets.openspiel import OhHell

        self._pyspiel, self._peer = pyspiel, OhHell(options)
        self._seconds, self._exploration = seconds, exploration
        self._costs: dict[tuple[int, int], float] = {}
        """What a simulation last cost at each point of a match."""
        self.simulations: list[int] = []

    def deal(self, state: State) -> None:
        """OpenSpiel's last seat always deals, so the hands are turned to match."""
        self._round, self._state = state.round, self._peer.begin(state.round, ())
        hands = state["hand"][state.dealer + 1 :] + state["hand"][: state.dealer + 1]
        for card in (*(c for cards in zip(*hands, strict=True) for c in cards), *state["turnup"]):
            self._state.apply_action(self._peer.deck.index(str(card)))

    def follow(self, state: State, move: str) -> None:
        actions = {self._peer.words(self._state, a): a for a in self._state.legal_actions()}
        assert actions.keys() == set(map(str, state.moves)), "the two engines have drifted apart"
        self._state.apply_action(actions[move])

    def undealt_cards_imagined(self, state: State, tries: int = 200) -> int:
        """How many of OpenSpiel's resampled worlds put a card of the true stock in a hand."""
        stock = {self._peer.deck.index(str(card)) for card in state["stock"]}
        chance, seat = self._pyspiel.UniformProbabilitySampler(0, 1), self._state.current_player()
        worlds = (self._state.resample_from_infostate(seat, chance) for _ in range(tries))
        # The first two actions are the hand size and the dealer.
        return sum(bool(stock & set(world.history()[2:])) for world in worlds)

    def prepare(self) -> None:
        """Find out, off the clock, how many simulations fit the time."""
        if self._point not in self._costs:
            self._search(200)

    def choose(self) -> str:
        self.simulations.append(max(round(self._seconds / self._costs[self._point]), 2))
        return self._peer.words(self._state, self._search(self.simulations[-1]))

    @property
    def _point(self) -> tuple[int, int]:
        return self._round, self._state.move_number()

    def _search(self, simulations: int) -> int:
        pyspiel, seed, began = self._pyspiel, len(self.simulations), process_time()
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        final = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        bot = pyspiel.ISMCTSBot(seed, evaluator, self._exploration, simulations, -1, final)
        action = bot.step(self._state)
        self._costs[self._point] = (process_time() - began) / simulations
        return action


def duel(
    state: State, rounds: int, ours: set[int], bot: SearchBot, rival: Rival, times: dict
) -> tuple[int, ...]:
    """The scores after some rounds."""
    dealt = 0
    while not state.over and state.round <= rounds:
        if state.round > dealt:
            rival.deal(state)
            dealt = state.round
        move, is_ours = state.moves[0], state.turn in ours
        if len(state.moves) > 1:
            if not is_ours:
                rival.prepare()
            began = process_time()
            move = bot.choose(state.view(state.turn)) if is_ours else rival.choose()
            times[is_ours].append(process_time() - began)
        rival.follow(state, str(move))
        state = state.apply(move)
    return state["score"]


def leads(pairs: int, seconds: float, exploration: float, undealt: bool) -> list[float]:
    """SearchBot's lead in each pair, in points for one seat in one deal."""
    players, most, rounds = (4, 10, 10) if undealt else (3, 17, 1)
    options = {"players": players, "max_hand": most}
    game, seats = trickrules.load("oh_hell", **options), set(range(players))
    bot, rival = SearchBot(0, seconds=seconds), Rival(seconds, exploration, options)
    first = game.start(seed=0)
    bot.choose(first.view(0))
    if undealt:
        rival.deal(first)
        print(f"OpenSpiel worlds that deal an undealt card: {rival.undealt_cards_imagined(first)}")
    times: dict[bool, list[float]] = {True: [], False: []}
    points: dict[bool, list[float]] = {True: [], False: []}
    # On a busy machine, the wall clock would give SearchBot less than its share.
    with patch("trickrules.bots._search.perf_counter", process_time):
        for seed in range(pairs):
            some, totals = {0, 2} if undealt else {seed % players}, {True: 0, False: 0}
            for ours in (some, seats - some):
                scores = duel(game.start(seed=seed), rounds, ours, bot, rival, times)
                for seat, score in enumerate(scores):
                    totals[seat in ours] += score
            for is_ours, total in totals.items():
                points[is_ours].append(total / players / rounds)
    for name, is_ours in (("SearchBot", True), ("IS-MCTS", False)):
        cost, mean = fmean(times[is_ours]) * 1000, fmean(points[is_ours])
        print(f"{name}: {cost:.1f} ms a decision, {mean:.2f} points a seat a deal")
    print(f"IS-MCTS made {fmean(rival.simulations):.0f} simulations a decision\n")
    return [ours - theirs for ours, theirs in zip(points[True], points[False], strict=True)]
