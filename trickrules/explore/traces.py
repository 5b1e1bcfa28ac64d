"""A match as the kit records it, and what it means to find fault with one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from attrs import evolve, frozen

from trickrules import ir
from trickrules.diagnostics import Diagnostic
from trickrules.engine import dealing, internals
from trickrules.engine import state as states
from trickrules.engine.cards import Move
from trickrules.engine.dealing import Fixed
from trickrules.engine.game import Game
from trickrules.engine.runtime import Match
from trickrules.engine.state import State
from trickrules.errors import IllegalMove, RuleFailure
from trickrules.ir.pack import bits

Target: TypeAlias = int | str
"""A seat's hand by its number, or a pile by its name."""
Deal: TypeAlias = tuple[tuple[Target, tuple[int, ...]], ...]
"""One round of `Fixed`."""
Draw: TypeAlias = tuple[int, int, list[int]]
"""A round, the slot of a pile, and the cards that it is dealt."""
Chooser: TypeAlias = Callable[[State], Move]


@frozen(eq=False)
class Trace:
    """`states[n]` follows `moves[:n]`. After a `crash`, the last of those states is missing."""

    game: Game
    seed: int
    fixed: Fixed
    states: list[State]
    moves: list[Move]
    crash: RuleFailure | IllegalMove | None = None

    def cut(self, length: int) -> "Trace":
        """The same match, stopped after some moves."""
        if length >= len(self.states):
            return self
        fixed = self.fixed[: round_of(self.states[length])]
        return Trace(self.game, self.seed, fixed, self.states[: length + 1], self.moves[:length])

    def deals(self) -> list[dict[Target, str]]:
        """The fixed cards, as `game.start` takes them."""
        deck = self.game.deck
        return [
            {target: " ".join(str(deck[card]) for card in cards) for target, cards in deal}
            for deal in self.fixed
        ]

    def draws(self) -> Iterator[Draw]:
        """Each draw so far."""
        number = 0
        for entry in internals.entries(self.states[-1]) if self.states else ():
            if entry[0] == ir.EventKind.ROUND_STARTED:
                number = entry[1]
            elif entry[0] == ir.EventKind.DEALT:
                yield number, entry[2], bits(entry[-1])

    def pinned(self) -> "Trace":
        """The same match with its cards fixed, so that they no longer depend on the seed.

        A card that is dealt twice in one round can be fixed only the first time.
        """
        copies = internals.program(self.game).pack.copies
        draws: list[Draw] = []
        taken: dict[int, int] = {}
        for number, slot, cards in self.draws():
            for card in cards:
                if free := copies[card] & ~taken.setdefault(number, 0):
                    taken[number] |= free & -free
                    draws.append((number, slot, bits(free)[:1]))
        fixed = fixed_from(self.game, draws)
        return evolve(self, fixed=fixed + self.fixed[len(fixed) :])


@frozen
class Fault:
    """What is wrong once `at` moves have been made."""

    at: int
    kind: str
    message: str
    lines: tuple[str, ...] = ()
    """The lines that end an example of it."""
    diagnostic: Diagnostic | None = None


Judge: TypeAlias = Callable[[Trace], Fault | None]


def record(game: Game, seed: int, fixed: Fixed, choose: Chooser, limit: int) -> Trace:
    """Play a match until it ends, goes wrong or is `limit` moves long."""
    fixed = _as_start_fixes(game, fixed)
    seen: list[State] = []
    moves: list[Move] = []
    try:
        state = states.begin(Match(game, internals.runtime(game), seed, fixed))
        seen.append(state)
        while len(moves) < limit and not state.over:
            moves.append(choose(state))
            state = state.apply(moves[-1])
            seen.append(state)
    except (RuleFailure, IllegalMove) as error:
        return Trace(game, seed, fixed, seen, moves, error)
    return Trace(game, seed, fixed, seen, moves)


def replay(game: Game, seed: int, fixed: Fixed, moves: Sequence[Move]) -> Trace:
    """Make some moves, for as long as they are legal."""
    pending = iter(moves)
    return record(game, seed, fixed, lambda _: next(pending), len(moves))


def fixed_from(game: Game, draws: Iterable[Draw], before: Fixed = ()) -> Fixed:
    """The fixed cards that bring about some draws, after any that were fixed `before`."""
    rounds = [dict(deal) for deal in before]
    for number, slot, cards in draws:
        rounds += ({} for _ in range(number - len(rounds)))
        deal, target = rounds[number - 1], target_of(game, slot)
        deal[target] = (*deal.get(target, ()), *cards)
    return tuple(tuple(deal.items()) for deal in rounds)


def _as_start_fixes(game: Game, fixed: Fixed) -> Fixed:
    """The same cards as `game.start` would hold them, so that an example deals the same copies."""
    if not internals.program(game).pack.has_copies:
        return tuple(tuple(sorted(deal, key=lambda item: str(item[0]))) for deal in fixed)
    deck = game.deck
    deals = [{target: [deck[card] for card in cards] for target, cards in deal} for deal in fixed]
    return dealing.fix(internals.runtime(game).notation, deals)


def calls(game: Game, moves: Sequence[Move]) -> list[int]:
    """The places of the moves that play no card to a trick, such as bids and discards."""
    return [at for at, move in enumerate(moves) if internals.card_played(game, move) is None]


def round_of(state: State) -> int:
    """`state.round`, at a fraction of the cost."""
    number: int = internals.slots(state)[internals.program(state).built_in["round_number"].slot]
    return number


def target_of(game: Game, slot: int) -> Target:
    runtime = internals.runtime(game)
    field, index = runtime.notation.places[slot]
    return index if field is runtime.program.built_in["hand"] else field.name
