"""The search for hidden cards and moves that explain some events."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from math import exp, log1p
from random import Random
from typing import Final

from trickrules.backends.journal import Entry
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.engine.view import View
from trickrules.errors import SampleError
from trickrules.ir import EventKind
from trickrules.sampling import deadline
from trickrules.sampling.changes import Changes
from trickrules.sampling.deduction import Effort, can_deduce, deduce
from trickrules.sampling.exclusions import Probe
from trickrules.sampling.flow import trace
from trickrules.sampling.offering import offerings
from trickrules.sampling.outcomes import Decision, Fault, Outcome
from trickrules.sampling.record import MOVES, Scripts
from trickrules.sampling.rehearsal import Opening, Rehearsal
from trickrules.sampling.routing import FIRST_SWEEPS, Paths, Router

BUDGET = 20_000
"""Rehearsals in one search. It counts work and not time, so that a seed always gives one result."""

_LATER_SWEEPS: Final = 2
_FAIR_TRIES: Final = 30
_PATIENCE: Final = 120
"""Rehearsals without progress before a climb first starts afresh."""
_WANDER: Final = 30


class Puzzle:
    """Events from a round's start to a `view`, or without one to the start of the next round.

    What it learns, it learns when made and from a fixed seed. It never changes afterwards.
    """

    def __init__(
        self,
        game: Game,
        seat: int | None,
        opening: Opening,
        entries: Sequence[Entry],
        own: Scripts,
        view: View | None = None,
    ) -> None:
        self._game, self._entries = game, entries
        self._program = program = internals.program(game)
        piles = {slot: internals.slots(view)[slot] for slot in program.piles} if view else {}
        seen = {slot: cards for slot, cards in piles.items() if cards >= 0}
        self._flow = flow = trace(program, entries if view else entries[:-1], opening.kept, seen)
        self._rehearsal = Rehearsal(game, seat, opening, entries, own, flow, view)
        self._plain = self._router = Router(flow, {})
        self._excluded: dict[int, int] = {}
        self._decisions: dict[int, Decision] = {}
        self._changes = Changes(self._rehearsal, flow, opening.kept, self._decisions)
        self._found = self._climb(Random(0), study=True)
        self._efforts = self._efforts_to_make()
        self._likely = self._without_freaks() if view else self._router

    def solve(self) -> tuple[Paths, Outcome]:
        """Any solution, however unlikely. It is the same one every time."""
        return self._climb(Random(1)) if self._found[1].fault else self._found

    def solutions(self, random: Random, *, is_rough: bool = False) -> Iterator[Outcome]:
        """Solutions without end, all about equally likely. Each is shuffled from the one before.

        Rough ones may come straight from a climb, which is less even but can be far quicker.
        """
        router, sweeps, misses = self._likely, FIRST_SWEEPS, 0
        # One try with the freak hands left in keeps every world possible.
        if router is not self._router and (freak := self._router.route(random)):
            self._router.mix(freak, random, _LATER_SWEEPS)
            tried = self._rehearsal.run(router.contents(freak), {}, random)
            if tried.fault is None:
                yield tried
        fair = router.route(random)
        while fair and misses < len(self._efforts):
            router.mix(fair, random, sweeps)
            outcome = self._guess(router.contents(fair), self._efforts[misses], random)
            misses += 1
            if outcome and outcome.fault is None:
                sweeps, misses = _LATER_SWEEPS, 0
                yield outcome
        # The rules tell more than the exclusions know. Find one solution, and walk among the rest.
        try:
            paths, outcome = self._climb(random)
            while is_rough and outcome.tries < _WANDER:
                yield outcome
                paths, outcome = self._climb(random)
        except SampleError:
            deadline.check()
            if self._found[1].fault:
                raise
            paths, outcome = self._found
        while True:
            for _ in range(_WANDER):
                guess, secrets = self._changes.vary(self._plain, paths, outcome, random)
                tried = self._rehearsal.run(self._plain.contents(guess), secrets, random)
                if tried.fault is None:
                    paths, outcome = guess, tried
            yield outcome

    def kept(self, paths: Paths) -> dict[int, int]:
        """What each lasting pile ends up holding."""
        held = self._plain.contents(paths) if self._flow.lasting else []
        return {slot: sum(held[n] for n in self._flow.ends[slot]) for slot in self._flow.lasting}

    @property
    def router(self) -> Router:
        """For guesses that are likely to fit."""
        return self._likely

    def first_paths(self, random: Random) -> Paths | None:
        """Some that suit the `router`, to begin mixing from."""
        paths = self._found[0].copy()
        return paths if self._likely.repair(paths, random) else self._likely.route(random)

    def transfers_named(self, index: int) -> list[int]:
        return self._rehearsal.transfers_named(index)

    def _efforts_to_make(self) -> list[Effort | None]:
        """How each try for a solution gets its secret moves, the most even way first.

        `None` leaves them to the rehearsal, which takes the first that gives the next events.
        """
        plain: list[Effort | None] = [None] * _FAIR_TRIES
        if not can_deduce(self._rehearsal):
            return plain
        (paths, outcome), random = self._found, Random(0)
        found = deduce(self._rehearsal, self._plain.contents(paths), outcome.secrets, random)
        return [*found.efforts(random, _FAIR_TRIES), *plain]

    def _guess(self, held: list[int], effort: Effort | None, random: Random) -> Outcome | None:
        if effort is None:
            return self._rehearsal.run(held, {}, random)
        found = deduce(self._rehearsal, held, {}, random, effort)
        return None if found.fault else self._rehearsal.run(held, found.secrets, random)

    def _climb(self, random: Random, *, study: bool = False) -> tuple[Paths, Outcome]:
        """Change one thing at a time, keeping what puts off the first fault or makes it smaller."""
        current: tuple[Paths, Outcome] | None = None
        best, restart, patience, is_further = (-1, 0), 0, _PATIENCE, False
        for attempt in range(BUDGET):
            # A rule that breaks the pattern of "must, if able" could have misled the exclusions.
            router = self._router if attempt < BUDGET * 4 // 5 else self._plain
            secrets: Mapping[int, int] = {}
            if current is None or attempt > restart:
                paths = router.route(random) or self._plain.route(random)
                if paths is None:
                    break
                current, best, patience = None, (-1, 0), patience + patience // 12
            else:
                paths, secrets = self._changes.vary(router, *current, random)
            held = router.contents(paths)
            # A deduction costs several rehearsals, so at one fault it is tried ever more seldom.
            is_due = current is None or is_further or attempt.bit_count() == 1
            if is_due and can_deduce(self._rehearsal):
                secrets = deduce(self._rehearsal, held, secrets, random).secrets
            outcome = self._rehearsal.run(held, secrets, random, study=study)
            while study and self._rehearsal.learn_name(held, outcome, random):
                outcome = self._rehearsal.run(held, secrets, random, study=True)
            if study and self._learn(outcome):
                self._router = self._router if self._is_feasible() else self._plain
                if not outcome.is_complete and not self._router.repair(paths, random):
                    self._router, current = self._plain, None
                    continue
            if outcome.fault is None or (study and outcome.is_complete):
                outcome.tries = attempt + 1
                return paths, outcome
            is_further = outcome.fault.event > best[0]
            if outcome.fault.progress > best:
                best, restart = outcome.fault.progress, attempt + patience
            if current is None or _accepts(current[1].fault, outcome.fault, random.random):
                current = paths, outcome
        raise SampleError(
            f"found no hidden cards and moves that explain this view of {self._game.name} in "
            f"{BUDGET:,} tries: its rules reveal too much about them for a random search"
        )

    def _is_feasible(self) -> bool:
        pairs = zip(self._router.allowed, self._flow.sizes, strict=True)
        return all(cards.bit_count() >= size for cards, size in pairs)

    def _learn(self, outcome: Outcome) -> bool:
        """Rule out cards by the decisions that no earlier rehearsal reached."""
        flow, excluded, is_new = self._flow, self._excluded, False
        for decision in outcome.decisions:
            event = decision.event
            if event in self._decisions or event not in flow.hands:
                continue
            deadline.check()
            self._decisions[event], node = decision, flow.hands[event]
            parents = flow.parents[node]
            known = excluded.get(parents[0], 0) if len(parents) == 1 else 0
            excluded[node] = excluded.get(node, 0) | known
            if self._entries[event][-1] is None or not (probe := self._probe(decision)):
                continue
            pool = self._router.allowed[node] & ~excluded[node]
            if cards := probe.ruled_out(flow.plays.get(event, 0), pool):
                excluded[node] |= cards
                is_new = True
            elif not self._shows_cards(event) and (cards := probe.needed(pool)):
                for other in flow.beside(node):
                    excluded[other] = excluded.get(other, 0) | cards
                is_new = True
        if is_new:
            self._router = Router(flow, excluded)
        return is_new

    def _shows_cards(self, event: int) -> bool:
        """Whether a move plays or shows cards, in which case the flow knows what it needed."""
        if event in self._flow.plays:
            return True
        kinds = (entry[0] for entry in self._entries[event + 1 :])
        return EventKind.SHOWN in takewhile(lambda kind: kind not in MOVES, kinds)

    def _probe(self, decision: Decision) -> Probe | None:
        offering = offerings(self._program)[decision.offer.block]
        return Probe(self._program, decision) if offering.tells_of_hand(decision.slots) else None

    def _without_freaks(self) -> Router:
        """A router that keeps a card out of a hidden discard if only a freak hand may throw it."""
        flow, barred = self._flow, dict[int, int]()
        for event, decision in self._decisions.items():
            transfers = [t for t in self._rehearsal.transfers_named(event) if t in flow.unseen]
            if transfers and decision.offer.several and (probe := self._probe(decision)):
                pool = self._router.allowed[flow.hands[event]]
                if cards := probe.kept_back(pool, self._entries[event][3]):
                    barred |= {flow.unseen[transfer]: cards for transfer in transfers}
        held = self._plain.contents(self._found[0]) if barred else []
        barred = {node: cards for node, cards in barred.items() if not held[node] & cards}
        known = {} if self._router is self._plain else self._excluded
        excluded = {node: cards | known.get(node, 0) for node, cards in barred.items()}
        return Router(flow, known | excluded) if barred else self._router


def _accepts(old: Fault | None, new: Fault, chance: Callable[[], float]) -> bool:
    """Take any step that is no worse, and now and then one that is, to get out of a dead end."""
    if old is None or new.progress >= old.progress:
        return True
    if new.event < old.event:
        return chance() < 0.002
    return chance() < exp(-4 * log1p(new.distance - old.distance))
