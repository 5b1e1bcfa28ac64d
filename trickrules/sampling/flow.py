"""Where the cards went, as far as one seat knows: a graph built from its events.

A node is a group of cards of known size: a pile at some moment, or the cards of one transfer.
A transfer splits a pile's node in two, and arrivals merge. Nodes are numbered in order of time,
and every card takes one path from node 0. Each node admits only certain cards.
"""

from collections.abc import Mapping, Sequence

from attrs import Factory, define

from trickrules.backends.journal import Entry
from trickrules.engine.redaction import slots_at_round_end
from trickrules.ir import EventKind
from trickrules.ir.pack import bits
from trickrules.ir.program import Program
from trickrules.sampling import record


@define(eq=False)
class Flow:
    sizes: list[int] = Factory(list)
    admits: list[int] = Factory(list)
    parents: list[tuple[int, ...]] = Factory(list)
    children: list[list[int]] = Factory(list)
    unseen: dict[int, int] = Factory(dict)
    """The node of each transfer whose cards are hidden, by the index of its event."""
    hands: dict[int, int] = Factory(dict)
    """The node of the mover's hand, by the index of each move."""
    plays: dict[int, int] = Factory(dict)
    """The cards of each move that put some in a trick, by its index."""
    ends: dict[int, list[int]] = Factory(dict)
    """The last nodes of each pile, by its slot."""
    lasting: list[int] = Factory(list)
    """The slots of the piles that outlast the round."""

    def narrowed(self, excluded: Mapping[int, int]) -> list[int]:
        """The cards that can pass through each node, given some that some nodes cannot hold."""
        allowed = self.admits.copy()
        for node, cards in excluded.items():
            allowed[node] &= ~cards
        nodes = range(len(allowed))
        for order, links in ((nodes, self.parents), (nodes[::-1], self.children)):
            for node in order:
                if linked := links[node]:
                    cards = 0
                    for other in linked:
                        cards |= allowed[other]
                    allowed[node] &= cards
        return allowed

    def beside(self, node: int) -> list[int]:
        """The nodes that no card can pass through as well as this one."""
        found = []
        for order, links in (
            (range(node + 1, len(self.sizes)), self.parents),
            (range(node - 1, -1, -1), self.children),
        ):
            line = {node}
            for other in order:
                if line.isdisjoint(links[other]):
                    found.append(other)
                else:
                    line.add(other)
        return found


def trace(
    program: Program, entries: Sequence[Entry], kept: Mapping[int, int], seen: Mapping[int, int]
) -> Flow:
    """The flow of some events, which start with every card in the stock or in a `kept` pile.

    `seen` has the cards of the piles that are in sight at the end.
    """
    tracer, piles = _Tracer(program, kept), program.built_in
    flow, hand, trick = tracer.flow, piles["hand"].slot, piles["trick"].slot
    flow.plays = record.plays(program, entries, seen.get(trick, 0))
    gifts: list[tuple[int, int]] = []

    def see_as_agent(in_sight: Mapping[int, int]) -> None:
        """Whoever acts for another sees all of their piles, and an event tells only of the hand."""
        for slot, cards in in_sight.items() if "agent" in piles else ():
            if any(flow.admits[node].bit_count() > flow.sizes[node] for node in tracer.piles[slot]):
                tracer.show(slot, cards)

    for index, entry in enumerate(entries):
        kind = entry[0]
        if kind in record.MOVES:
            source = hand + entry[2]
            if tracer.piles[source]:
                flow.hands[index] = tracer.gather(source)
            if gifts and entries[index - 1][0] not in record.MOVES:
                gifts.clear()
            if index in flow.plays:
                tracer.move_seen(source, trick, flow.plays[index])
            elif kind != EventKind.MOVED and _moves_its_cards(program, entry):
                gifts.append((source, record.card_count(program, entry)))
        elif kind in (EventKind.DEALT, EventKind.CARDS_MOVED):
            _, source, target, count, cards = entry
            # Cards that are chosen together cannot be those that an earlier answer hands over.
            arrived = []
            if gifts and kind == EventKind.CARDS_MOVED:
                if gifts.pop(0) == (source, count):
                    arrived, tracer.piles[source][1:] = tracer.piles[source][1:], []
                else:
                    gifts.clear()
            if cards is None:
                flow.unseen[index] = tracer.move_unseen(source, target, count)
            else:
                tracer.move_seen(source, target, cards)
            tracer.piles[source] += arrived
        elif kind == EventKind.TRICK_WON:
            won = piles["won"].slot + entry[2] if entry[2] >= 0 else piles["unclaimed"].slot
            tracer.piles[won] += tracer.piles[trick]
            tracer.piles[trick] = []
        elif kind == EventKind.SHOWN:
            tracer.show(entry[1], entry[2])
        elif kind == EventKind.OPENED:
            tracer.show(hand + entry[1], entry[2])
        elif kind == EventKind.ACTING:
            tracer.show(hand + entry[2], entry[4])
        elif kind == EventKind.ROUND_ENDED:
            slots = slots_at_round_end(entry)
            see_as_agent({slot: slots[slot] for slot in program.piles if slots[slot] >= 0})
        elif kind == EventKind.ROUND_STARTED:
            tracer.collect()
    see_as_agent(seen)
    flow.ends, flow.lasting = tracer.piles, tracer.lasting
    return flow


def _moves_its_cards(program: Program, entry: Entry) -> bool:
    """Whether a move's block is sure to begin by moving the cards that it chose."""
    offers = program.verbs[entry[1]].offers
    return record.card_count(program, entry) > 0 and all(offer.pile for offer in offers)


class _Tracer:
    def __init__(self, program: Program, kept: Mapping[int, int]) -> None:
        self._pack = pack = program.pack
        self._stock = program.built_in["stock"].slot
        self.flow = Flow()
        self.lasting = [
            field.slot + index
            for field in program.fields
            if field.role == "pile" and field.lasts
            for index in range(program.width(field))
        ]
        self.piles: dict[int, list[int]] = {slot: [] for slot in program.piles}
        """The nodes that make up each pile now."""
        self._told_apart = 0
        """The copies that are no longer interchangeable with the others of their card."""
        self._vague: set[int] = set()
        """The nodes in piles now that admit more cards than they hold."""
        root = self._add((), len(pack.cards), pack.everything)
        stock = pack.everything - sum(kept.values())
        for slot, cards in {**kept, self._stock: stock}.items():
            if cards:
                self.piles[slot].append(self._add((root,), cards.bit_count(), cards))

    def gather(self, pile: int) -> int:
        """One node for all of a pile."""
        flow, nodes = self.flow, self.piles[pile]
        if len(nodes) > 1:
            size = sum([flow.sizes[node] for node in nodes])
            nodes[:] = [self._add(tuple(nodes), size, self._admitted(nodes))]
        return nodes[0]

    def move_unseen(self, source: int, target: int, count: int) -> int:
        flow, whole = self.flow, self.gather(source)
        moved = self._add((whole,), count, flow.admits[whole])
        self._leave(source, whole, count, flow.admits[whole])
        self.piles[target].append(moved)
        return moved

    def move_seen(self, source: int, target: int, cards: int) -> None:
        admits, whole = self.flow.admits, self.gather(source)
        groups = self._copies(admits[whole], cards)
        moved = [self._add((whole,), count, candidates) for count, candidates in groups]
        self._leave(source, whole, cards.bit_count(), admits[whole])
        count, certain = groups[0]
        if count == certain.bit_count():
            for elsewhere in self._vague:
                admits[elsewhere] &= ~certain
        self.piles[target] += moved

    def show(self, pile: int, cards: int | None) -> None:
        if cards and self.piles[pile]:
            self.move_seen(pile, pile, cards)

    def collect(self) -> None:
        """A round starts: all piles but the lasting ones go back to the stock."""
        stock = self.piles[self._stock]
        for slot, nodes in self.piles.items():
            if slot != self._stock and slot not in self.lasting:
                stock += nodes
                nodes.clear()
        self._told_apart = self._admitted([n for slot in self.lasting for n in self.piles[slot]])

    def _copies(self, possible: int, cards: int) -> list[tuple[int, int]]:
        """Which copies some cards seen in a pile may be: so many out of these, certain first."""
        pack = self._pack
        if not pack.has_copies:
            return [(cards.bit_count(), cards)]
        certain, groups = 0, []
        for copies in dict.fromkeys(pack.copies[card] for card in bits(cards)):
            count, candidates = (cards & copies).bit_count(), possible & copies
            if not candidates & self._told_apart:
                candidates = sum(1 << card for card in bits(candidates)[:count])
            self._told_apart |= candidates
            if candidates.bit_count() == count:
                certain |= candidates
            else:
                groups.append((count, candidates))
        return [(certain.bit_count(), certain), *groups] if certain else groups

    def _leave(self, pile: int, whole: int, gone: int, admits: int) -> None:
        left = self.flow.sizes[whole] - gone
        self.piles[pile] = [self._add((whole,), left, admits)] if left else []

    def _admitted(self, nodes: list[int]) -> int:
        cards = 0
        for node in nodes:
            cards |= self.flow.admits[node]
        return cards

    def _add(self, parents: tuple[int, ...], size: int, admits: int) -> int:
        flow = self.flow
        node = len(flow.sizes)
        flow.sizes.append(size)
        flow.admits.append(admits)
        flow.parents.append(parents)
        flow.children.append([])
        for parent in parents:
            flow.children[parent].append(node)
            self._vague.discard(parent)
        if admits.bit_count() > size:
            self._vague.add(node)
        return node
