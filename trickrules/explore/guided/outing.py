"""Runs one hunt, does for it what only Python can, and replays what it finds as a real match."""

from collections.abc import Callable
from time import monotonic, thread_time
from typing import Final

from attrs import Factory, define, frozen

from trickrules.backends.batch import Engine
from trickrules.backends.routines import Dice
from trickrules.engine import internals
from trickrules.engine.dealing import Fixed
from trickrules.engine.game import Game
from trickrules.explore.guided import corpus, dealer, hunt
from trickrules.explore.guided.arena import Arena, Scope
from trickrules.explore.guided.gaps import Reach
from trickrules.explore.guided.hunt import Hunt
from trickrules.explore.guided.outfit import outfit
from trickrules.explore.guided.sides import FINE
from trickrules.explore.traces import Draw, Fault, Judge, Trace, fixed_from, replay, round_of

_SLICE: Final = 0.05
"""Seconds between two chances to stop. What a move costs varies too much to count moves."""
_WORTH_OPTIMIZING: Final = 1_500_000
"""Moves. Fewer are made sooner by code that compiles quickly and runs slowly."""
_FALSE_ALARMS: Final = 25
"""After so many finds that do not replay, a hunt stops looking for that thing."""


@frozen
class Find:
    """A real match from the start, in which a judge finds fault."""

    name: str
    arena: Arena
    trace: Trace
    fault: Fault
    judge: Judge


@define
class Outing:
    """What it finds depends on its seed and size, and not on the engine or the thread."""

    arena: Arena
    seed: int
    size: int
    engine: Engine
    leader: int
    scope: Scope
    moves: int = 0
    rounds: int = 0
    matches: int = 0
    finds: list[Find] = Factory(list)
    reach: Reach = Factory(Reach)

    @property
    def spent(self) -> int:
        return self.moves + self.rounds

    def run(self, must_stop: Callable[[], bool]) -> "Outing":
        """When the corpus is full, a new hunt takes over."""
        is_long = self.size >= _WORTH_OPTIMIZING
        moves = self.arena.moves(self.engine, optimize=is_long)
        sought = dict.fromkeys(self.arena.sought, _FALSE_ALARMS)
        began = thread_time()
        while True:
            left, seed = self.size - self.spent, self.seed + self.spent
            fitted = outfit(self.arena, moves, self.leader, seed, left, self.scope)
            self._hunt(fitted, sought, must_stop)
            if self.spent >= self.size or self.scope.patience or _is_settled(sought) or must_stop():
                break
        if self.engine == "python":
            self.arena.pace = (thread_time() - began) / max(self.spent, 1)
        return self

    def _hunt(self, under_way: Hunt, sought: dict[int, int], must_stop: Callable[[], bool]) -> None:
        run, dice = under_way.lead.moves.machine.workshop.bind(under_way.run), Dice()
        size, before, tally = self.size - self.spent, (self.moves, self.rounds), under_way.tally
        result, stride = FINE, 1
        while (
            under_way.spent() < size
            and result not in (hunt.FULL, hunt.STALLED)
            and not _is_settled(sought)
        ):
            for code, patience in sought.items():
                under_way.wanted[code] = patience > 0
            began = monotonic()
            result = run(min(under_way.spent() + stride, size), dice)
            stride = min(2 * stride, size) if monotonic() - began < _SLICE else stride // 2 + 1
            self.moves, self.rounds = before[0] + tally[hunt.MOVES], before[1] + tally[hunt.ROUNDS]
            if result == hunt.NEEDS_SHUFFLE:
                self._shuffle(under_way.dealer)
            elif result in sought:
                sought[result] = 0 if self._confirm(under_way, result) else sought[result] - 1
            if must_stop():
                break
        self.matches += tally[hunt.MATCHES]
        self.reach.note(self.arena, self.leader, under_way.corpus.hits)

    @property
    def _game(self) -> Game:
        return self.arena.games[self.leader]

    def _shuffle(self, wanting: dealer.Dealer) -> None:
        key = wanting.state[dealer.MISSING]
        number, begun = divmod(key % dealer.KEY_PART**2, dealer.KEY_PART)
        seed = start.seed if (start := self.scope.start) else wanting.state[dealer.SEED]
        order = internals.runtime(self._game).deck.order(seed, number, begun - 1)
        wanting.order_keys[key % dealer.ORDERS] = key
        for at, bit in enumerate(order, key % dealer.ORDERS * len(order)):
            wanting.orders[at] = bit.bit_length() - 1

    def _confirm(self, under_way: Hunt, code: int) -> bool:
        name, judge = self.arena.sought[code]
        trace = self._match(under_way.corpus, under_way.tally[hunt.LAST])
        if fault := judge(trace):
            self.finds.append(Find(name, self.arena, trace.cut(fault.at), fault, judge))
        return fault is not None

    def _match(self, kept: corpus.Corpus, node: int) -> Trace:
        """The real match that leads to a node."""
        game, seed, nodes = self._game, kept.get(node, corpus.SEED), []
        while node != corpus.ROOT:
            nodes.append(node)
            node = kept.get(node, corpus.PARENT)
        moves, draws = [], list[Draw]()
        before: Fixed = ()
        if start := self.scope.start:
            seed, moves, now = start.seed, [*start.moves], round_of(start.states[-1])
            earlier = (*start.fixed, *[()] * now)[: now - 1]
            before = (*earlier, *start.pinned().fixed[now - 1 : now])
        first_pile = internals.program(game).piles.start
        for node in reversed(nodes):
            for at in range(kept.get(node, corpus.FIRST), kept.get(node, corpus.END)):
                if (entry := kept.tape[at]) >= 0:
                    moves.append(game.all_moves[entry >> 1])
                elif ~entry & dealer.FIXED:
                    pile = first_pile + (~entry >> dealer.PILE_SHIFT & dealer.PILE_MASK)
                    draws.append((~entry >> dealer.ROUND_SHIFT, pile, [~entry & dealer.CARD_MASK]))
        return replay(game, seed, fixed_from(game, draws, before), moves)


def _is_settled(sought: dict[int, int]) -> bool:
    """An outing that looks for nothing is there to explore, and goes on."""
    return bool(sought) and not any(sought.values())
