"""Plays a guess at the hidden cards through the real rules, and sees how long it fits the events.

This is what makes a sample right for any ruleset: nothing is accepted on reasoning alone.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Final

from attrs import Factory, frozen

from trickrules import ir
from trickrules.backends import journal
from trickrules.backends.journal import Entry
from trickrules.backends.python.runner import Function, Slots
from trickrules.engine import dealing, internals, state
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.runtime import Runtime, ScriptMismatch
from trickrules.engine.view import View
from trickrules.errors import RuleFailure
from trickrules.ir import EventKind
from trickrules.ir.pack import bits
from trickrules.sampling import deadline, pending, picks, record
from trickrules.sampling.flow import Flow
from trickrules.sampling.offering import offers
from trickrules.sampling.outcomes import ILLEGAL, Decision, Fault, Outcome, difference, gap
from trickrules.sampling.record import Script, Scripts

_BROKEN: Final[Entry] = (None, None)
_REDRAWS: Final = 4


@frozen(eq=False)
class Opening:
    """How a round is reached. The move that ends one round also deals the next."""

    slots: Slots
    move: Move | None = None
    """`None` if the match starts here."""
    draws: tuple[int, ...] = ()
    """What the move deals before the round starts."""
    event_count: int = 0
    """How many events the move causes before the round starts."""
    kept: Mapping[int, int] = Factory(dict)
    """The cards of each lasting pile."""
    block: int | None = None
    """With no `move`, where play goes on, if not at the start of the match."""


class Dealer:
    """A host that deals from a script, and an observer that takes no notes."""

    def __init__(self, game: Game, script: list[int]) -> None:
        self._pack, self._script = internals.program(game).pack, script
        self.dealt = 0
        self.observer = self

    def shuffle(self, slots: Slots) -> None:
        pass

    def draw(self, slots: Slots, order: None, source: int, count: int, pile: int) -> int:
        if self.dealt == len(self._script):
            raise ScriptMismatch
        cards: int | None = self._script[self.dealt]
        self.dealt += 1
        if cards and self._pack.has_copies:
            cards = dealing.take_alike(self._pack.copies, source, cards)
        if not cards or cards & ~source or cards.bit_count() != count:
            raise ScriptMismatch
        return cards

    def visit(self, *details: int) -> None:
        pass

    dropped = visit


class Rehearsal:
    """Some events, from a round's start to a `view`, or without one to the next round's start."""

    def __init__(
        self,
        game: Game,
        seat: int | None,
        opening: Opening,
        entries: Sequence[Entry],
        own: Scripts,
        flow: Flow,
        view: View | None,
    ) -> None:
        self._game, self._seat, self._opening, self._view = game, seat, opening, view
        self.entries, self._flow, self._runtime = list(entries), flow, internals.runtime(game)
        self.program = self._runtime.program
        self._functions = self._runtime.code.functions
        self._begin = _beginning(self._runtime, opening.block)
        self._no_secrets = journal.no_secrets(game.seat_count)
        self._deals = [i for i, entry in enumerate(entries) if entry[0] == EventKind.DEALT]
        self._own = own
        starts = [i for i, entry in enumerate(entries) if entry[0] in record.MOVES]
        pauses = [record.before_retirements(entries, end) for end in (*starts, len(entries))]
        self._first, *ends = pauses
        self._ends = dict(zip(starts, ends, strict=True))
        """For each move's event, the index that follows all that the move caused."""
        self.secret_moves = [index for index in starts if entries[index][-1] is None]
        self._named = record.named_transfers(self.program, entries) if self.secret_moves else {}

    def run(
        self, held: list[int], secrets: Mapping[int, int], random: Random, *, study: bool = False
    ) -> Outcome:
        """Play with some cards in each node, and some elements for secret moves where they fit.

        To `study` is to carry on past illegal moves, and to keep the decisions on the way.
        """
        opening, entries, program = self._opening, self.entries, self.program
        draws = [self._cards(index, held) for index in self._deals]
        dealer = Dealer(self._game, [*opening.draws, *draws])
        outcome = Outcome(opening.slots.copy(), draws)
        route = opening.move and self._runtime.legality.route(outcome.slots, opening.move)
        function, element = route or (self._begin, 0)
        got = self._perform(outcome.slots, dealer, function, element)
        fault = self._compare(outcome.slots, got, 0, self._first, held, opening.event_count)
        start = self._retire(outcome, self._first)
        while start < len(entries) and not fault:
            outcome.last_told = last = start
            point = program.points.get(outcome.slots[ir.POINT])
            if point and point.waiting:
                last += outcome.slots[point.waiting].bit_count() - 1
            if last not in self._ends:
                fault = Fault(start)
                break
            if entries[start][0] == EventKind.MOVED and entries[start][-1] is not None:
                fault = self._move(outcome, dealer, start, held, study)
            else:
                told = range(start, last + 1)
                fault = self._answer(outcome, dealer, told, held, secrets, random, study)
            if outcome.fault and not study:
                return outcome
            start = self._retire(outcome, self._ends[last])
        outcome.is_complete = not fault
        outcome.fault = outcome.fault or fault or self._catch_up(outcome, random)
        outcome.fault = outcome.fault or self._compare_views(outcome.slots)
        return outcome

    def surplus(self, decision: Decision, hand: int) -> int:
        """By how much the first wrong number is too large, if a move is made from another hand."""
        index, slots, offer, element = decision
        program, slots = self.program, slots.copy()
        own = program.built_in["hand"].slot + slots[program.mover]
        slots[program.built_in["stock"].slot] |= slots[own]
        for pile in program.piles:
            slots[pile] &= ~hand
        slots[own] = hand
        got = self._perform(slots, Dealer(self._game, []), self._functions[offer.block], element)
        for mine, theirs in zip(got, self.entries[index : self._ends[index]], strict=False):
            if mine[:-1] != theirs[:-1]:
                return 0 if mine is _BROKEN else -1
            if mine[0] in (EventKind.VARIABLE_SET, EventKind.PAID) and mine != theirs:
                return int(mine[-1] - theirs[-1])
        return min(len(got) - (self._ends[index] - index), 0) if got else 0

    def transfers_named(self, index: int) -> list[int]:
        """The events that move the cards of a secret move, as far as is known."""
        return self._named.get(index, [])

    def learn_name(self, held: list[int], outcome: Outcome, random: Random) -> bool:
        """Find a secret move that was kept in a variable, and chose the cards of a later fault."""
        fault, canonical = outcome.fault, self.program.pack.canonical

        def is_cause(index: int, run: Outcome) -> bool:
            if not (fault and run.fault and run.fault.event == fault.event):
                return False
            chosen = record.cards_chosen(self.entries[index], run.secrets[index])
            return canonical(chosen) == run.fault.moved

        if not fault or not fault.moved or fault.event == len(self.entries):
            return False
        if self.entries[fault.event][0] not in record.TRANSFERS:
            return False
        for index, element in outcome.secrets.items():
            takes_cards = record.card_count(self.program, self.entries[index])
            if takes_cards and index not in self._named and is_cause(index, outcome):
                others = {i: secret for i, secret in outcome.secrets.items() if i != index}
                runs = (self.run(held, others, random) for _ in range(_REDRAWS))
                if any(
                    r.secrets.get(index, element) != element and is_cause(index, r) for r in runs
                ):
                    self._named[index] = [fault.event]
                    return True
        return False

    def _retire(self, outcome: Outcome, index: int) -> int:
        """Retire the seats that did so between two moves, and return the next move's index."""
        while index < len(self.entries) and self.entries[index][0] == EventKind.RETIRED:
            seat, index = self.entries[index][1], index + 1
            outcome.slots[self.program.retired] |= 1 << seat
            outcome.moves.append(seat)
        return index

    def _move(
        self, outcome: Outcome, dealer: Dealer, index: int, held: list[int], study: bool
    ) -> Fault | None:
        """Make one move that the seat saw, which is nearly every move."""
        slots, entry = outcome.slots, self.entries[index]
        offer = self._offer(slots, entry[1], entry[2])
        if offer is None:
            return Fault(index)
        element = self._copy_held(slots, offer, entry[-1])
        if not offers(slots, offer, element):
            outcome.fault = outcome.fault or Fault(index, ILLEGAL)
            if not study:
                return outcome.fault
        if study and entry[2] != self._seat:
            outcome.decisions.append(Decision(index, slots.copy(), offer, element))
        got = self._perform(slots, dealer, self._functions[offer.block], element)
        fault = self._compare(slots, got, index, self._ends[index], held)
        if not fault:
            outcome.moves.append(self._runtime.notation.by_verb[offer.verb][element])
        return fault

    def _answer(
        self,
        outcome: Outcome,
        dealer: Dealer,
        told: range,
        held: list[int],
        secrets: Mapping[int, int],
        random: Random,
        study: bool,
    ) -> Fault | None:
        """Make the moves that some events tell of at once. Only the last of them causes any.

        For that one, the first way that gives the right events is taken.
        """
        start, end, dealt = told[0], self._ends[told[-1]], dealer.dealt
        made: list[tuple[Slots, ir.Offer, Script]] = []
        for index in told:
            before, entry = outcome.slots, self.entries[index]
            offer = self._offer(before, entry[1], entry[2]) if index in self._ends else None
            if offer is None or (offer.several is None) == (entry[0] == EventKind.PICKED):
                return Fault(index)
            if study and entry[2] != self._seat:
                outcome.decisions.append(Decision(index, before.copy(), offer, entry[-1] or 0))
            best = None
            for element, script in self._ways(before, offer, index, held, secrets, random):
                slots, dealer.dealt = before.copy(), dealt
                got, is_legal = self._play(slots, dealer, script)
                if not is_legal:
                    outcome.fault = outcome.fault or Fault(index, ILLEGAL)
                    if not study:
                        return outcome.fault
                if entry[-1] is None:
                    outcome.secrets[index] = element
                if index == told[-1]:
                    fault = self._compare(slots, got, start, end, held)
                else:
                    fault = Fault(index) if got else None
                if fault is None:
                    break
                best = max(best or Fault(start), fault, key=lambda fault: fault.progress)
            else:
                if entry[0] == EventKind.MOVED:
                    outcome.secrets.pop(index, None)
                return best or Fault(index)
            outcome.slots = slots
            made.append((before, offer, script))
        by_verb = self._runtime.notation.by_verb
        outcome.moves += [by_verb[v][int(element)] for *_, script in made for v, element in script]
        if study:
            dealer.dealt, after = dealt, dealer.dealt
            self._test_names(made, dealer, told, held)
            dealer.dealt = after
        return None

    def _ways(
        self,
        slots: Slots,
        offer: ir.Offer,
        index: int,
        held: list[int],
        secrets: Mapping[int, int],
        random: Random,
    ) -> Iterator[tuple[int, Script]]:
        """The elements that an event's move may have had, the likeliest first, each with how."""
        seen = self.entries[index][-1]
        if index in self._own:
            yield seen, self._own[index]
        elif offer.several is None:
            options = self._options(slots, offer, index, held, secrets.get(index), random)
            for element in options if seen is None else (seen,):
                yield element, [(offer.verb, element)]
        elif seen is not None:
            wishes = random.sample(bits(seen), seen.bit_count())
            script = self._in_order(slots, offer, len(wishes), wishes)
            yield seen, script or picks.regardless(self.program, slots, offer, seen)
        else:
            likely = self._named_cards(index, held) or secrets.get(index, 0)
            first, rest = list(bits(likely)), list(bits(self.program.pack.everything & ~likely))
            random.shuffle(first)
            random.shuffle(rest)
            if script := self._in_order(slots, offer, self.entries[index][3], first + rest):
                yield sum([1 << card for verb, card in script if verb == offer.verb]), script

    def _in_order(
        self, slots: Slots, offer: ir.Offer, count: int, wishes: Sequence[int]
    ) -> Script | None:
        try:
            return picks.in_order(
                self.program, self._runtime.reoffered, slots, offer, count, wishes
            )
        except RuleFailure:
            return None

    def _play(self, slots: Slots, dealer: Dealer, script: Script) -> tuple[list[Entry], bool]:
        """The events of some moves, of which only the last may cause any, and if all were legal."""
        got: list[Entry] = []
        is_legal = True
        for verb, element in script:
            offer = None if got else self._offer(slots, verb, slots[self.program.mover])
            if offer is None:
                return [_BROKEN], is_legal
            element = self._copy_held(slots, offer, element)
            is_legal = is_legal and offers(slots, offer, int(element))
            got = self._perform(slots, dealer, self._functions[offer.block], element)
        return got, is_legal

    def _offer(self, slots: Slots, verb: int, mover: int) -> ir.Offer | None:
        point = self.program.points.get(slots[ir.POINT])
        if point and slots[self.program.mover] == mover:
            for offer in point.offers:
                if offer.verb == verb:
                    return offer
        return None

    def _test_names(
        self,
        made: list[tuple[Slots, ir.Offer, Script]],
        dealer: Dealer,
        told: range,
        held: list[int],
    ) -> None:
        """A secret move does not name its transfer's cards if other cards give the same events."""
        end, dealt, copies = self._ends[told[-1]], dealer.dealt, self.program.pack.copies
        for place, (before, offer, script) in enumerate(made):
            index = told[place]
            is_doubtful = self._named.get(index, [end])[0] < end and not offer.pile
            if not is_doubtful or self.entries[index][-1] is not None:
                continue
            chosen = [card for verb, card in script if verb == offer.verb]
            others = [
                e for e in self._legal(before, offer) if all(copies[e] != copies[c] for c in chosen)
            ]
            other: Script | None = [(offer.verb, card) for card in others[:1]]
            if other and offer.several:
                other = self._in_order(before, offer, len(chosen), others + chosen)
            if other:
                slots, dealer.dealt = before.copy(), dealt
                later = [move for *_, script in made[place + 1 :] for move in script]
                got, _ = self._play(slots, dealer, [*other, *later])
                if not self._compare(slots, got, told[0], end, held):
                    del self._named[index]

    def _catch_up(self, outcome: Outcome, random: Random) -> Fault | None:
        end = len(self.entries)
        if self._view is None or not self.program.has_asides:
            return None
        try:
            found = pending.catch_up(self._view, self._own.get(end, ()), outcome.slots, random)
        except RuleFailure:
            found = None
        if found is None:
            return Fault(end)
        outcome.slots, outcome.answers = found
        return None

    def _options(
        self,
        slots: Slots,
        offer: ir.Offer,
        index: int,
        held: list[int],
        preferred: int | None,
        random: Random,
    ) -> Iterator[int]:
        """A secret move's legal elements, the likeliest first."""
        cards = self._named_cards(index, held)
        if cards.bit_count() == 1:
            preferred = self._copy_held(slots, offer, cards.bit_length() - 1)
        if preferred is not None and offers(slots, offer, preferred):
            yield preferred
        others = [element for element in self._legal(slots, offer) if element != preferred]
        random.shuffle(others)
        yield from others

    def _legal(self, slots: Slots, offer: ir.Offer) -> list[int]:
        return [e for _, source, e in self._runtime.legality.offered(slots) if source is offer]

    def _named_cards(self, index: int, held: list[int]) -> int:
        cards = 0
        for transfer in self._named.get(index, ()):
            cards |= self._cards(transfer, held)
        return cards

    def _cards(self, index: int, held: list[int]) -> int:
        cards: int | None = self.entries[index][-1]
        return held[self._flow.unseen[index]] if cards is None else cards

    def _copy_held(self, slots: Slots, offer: ir.Offer, element: int) -> int:
        """For a card with copies, the one that is on offer, or failing that in the hand."""
        program = self.program
        if not program.pack.has_copies or not program.verbs[offer.verb].takes_cards:
            return element
        copies = program.pack.copies[element]
        hand = slots[program.built_in["hand"].slot + slots[program.mover]]
        return bits(slots[offer.slot] & copies or hand & copies or copies)[0]

    def _perform(
        self, slots: Slots, dealer: Dealer, function: Function, element: int
    ) -> list[Entry]:
        """Run to the next decision, and return the events on the way as the seat sees them."""
        deadline.check()
        extras = self._runtime.extras
        slots[extras.events], slots[extras.secrets] = None, self._no_secrets
        broken: list[Entry] = []
        try:
            following = function(slots, dealer, element)
            while following:
                following = following(slots, dealer, 0)
        except (ScriptMismatch, RuleFailure):
            broken = [_BROKEN]
        if slots[extras.secrets] is self._no_secrets and not broken:
            return [*journal.backwards(slots[extras.events])][::-1]
        private = None if self._seat is None else slots[extras.secrets][self._seat]
        return journal.read(slots[extras.events], (private,)) + broken

    def _compare(
        self, slots: Slots, got: list[Entry], start: int, end: int, held: list[int], skip: int = 0
    ) -> Fault | None:
        wanted, extras = self.entries[start:end], self._runtime.extras
        runs_on = end == len(self.entries) and self._view is None
        got = got[skip : skip + len(wanted) if runs_on else None]
        fault = None if got == wanted else difference(got, wanted, start)
        if slots[extras.secrets] is self._no_secrets:
            return fault
        truth = None
        for index in range(start, fault.event if fault else end):
            if index in self._flow.unseen and self.entries[index][0] == EventKind.CARDS_MOVED:
                truth = truth or journal.read(slots[extras.events], slots[extras.secrets][:-1])
                moved = truth[skip + index - start][-1]
                if wrong := moved ^ self.program.pack.canonical(self._cards(index, held)):
                    return Fault(index, wrong.bit_count(), moved)
        return fault

    def _compare_views(self, slots: Slots) -> Fault | None:
        """Events do not tell all: a seat's own variable can change without one."""
        view = self._view
        if view is None:
            return None
        guess = state.at(internals.new_match(self._game, 0), slots)
        got = guess.spectator_view() if self._seat is None else guess.view(self._seat)
        if present_moment(got) == present_moment(view):
            return None
        return Fault(len(self.entries), sum(map(gap, internals.slots(got), internals.slots(view))))


def prepare(runtime: Runtime) -> None:
    """Compile the way into a later round, which its first rehearsal otherwise waits for."""
    _beginning(runtime, record.round_block(runtime.program))


@lru_cache(maxsize=32)
def _beginning(runtime: Runtime, block: int | None) -> Function:
    if block is None:
        return runtime.code.functions[runtime.program.start]
    return runtime.recording(runtime.program, [block]).functions[block]


def present_moment(view: View) -> Hashable:
    """All that a view holds besides its record."""
    refused = tuple(internals.refused(view).items())
    return tuple(internals.slots(view)), view.moves, refused, view.turns, view.decision
