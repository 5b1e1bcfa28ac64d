"""Reads the moves in a seat's events, and matches them with the picks that it put aside."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final, TypeAlias

from trickrules import ir
from trickrules.backends.journal import Entry
from trickrules.engine import dealing
from trickrules.ir import EventKind, MoveKind
from trickrules.ir.program import Program

MOVES: Final = frozenset({EventKind.MOVED, EventKind.PICKED, EventKind.ANSWERED})
"""The events that tell of a move. Each has its verb second and its mover third."""
TRANSFERS: Final = (EventKind.CARDS_MOVED, EventKind.SHOWN)
"""The events that can name the cards of a move. Each has its pile second."""

Script: TypeAlias = Sequence[tuple[int, int]]
"""The verb and the element of each single move that one event stands for."""
Scripts: TypeAlias = Mapping[int, Script]
"""By the index of the event. Moves that have none yet are under the index of the next event."""


@lru_cache(maxsize=16)
def round_block(program: Program) -> int:
    """The block with which every round begins."""
    return next(
        key
        for key, block in program.blocks.items()
        for statement in ir.statements(block)
        if isinstance(statement, ir.Event) and statement.kind is EventKind.ROUND_STARTED
    )


def own_scripts(
    program: Program, seat: int | None, entries: Sequence[Entry], asides: Sequence[Entry]
) -> Scripts:
    """A seat's own picks and answers, which it knows in the order that it made them."""
    if not asides:
        return {}
    events = iter(own_choices(program, seat, entries))
    scripts: dict[int, list[tuple[int, int]]] = {}
    event = next(events, len(entries))
    for verb, element, is_last in asides:
        scripts.setdefault(event, []).append((verb, element))
        if is_last:
            event = next(events, len(entries))
    return scripts


def own_choices(program: Program, seat: int | None, entries: Sequence[Entry]) -> list[int]:
    """The events that tell of moves which a seat put aside."""
    decider = -2 if "agent" in program.built_in else 2
    return [
        index
        for index, entry in enumerate(entries)
        if entry[0] in (EventKind.PICKED, EventKind.ANSWERED) and entry[decider] == seat
    ]


def before_retirements(entries: Sequence[Entry], index: int) -> int:
    """Where any retirements just before an index begin. No move causes them."""
    while index and entries[index - 1][0] == EventKind.RETIRED:
        index -= 1
    return index


def card_count(program: Program, entry: Entry) -> int:
    """How many cards a move chose, or a transfer moved or showed."""
    if entry[0] in (EventKind.PICKED, EventKind.CARDS_MOVED):
        return int(entry[3])
    if entry[0] == EventKind.SHOWN:
        return int(entry[2].bit_count())
    return int(program.verbs[entry[1]].takes_cards)


def cards_chosen(entry: Entry, element: int) -> int:
    """The element of a move that takes cards, as a set."""
    return element if entry[0] == EventKind.PICKED else 1 << element


def plays(program: Program, entries: Sequence[Entry], in_trick: int) -> dict[int, int]:
    """The cards of each move that put some in the trick, which ends up as `in_trick`."""
    trick, found = program.built_in["trick"].slot, {}
    verbs = {
        index: all(offer.kind is MoveKind.TRICK for offer in verb.offers)
        for index, verb in enumerate(program.verbs)
        if verb.kind is MoveKind.TRICK
    }
    # An `ask` may use the verb too. Then a play is the last move of a card that leaves the trick.
    copies, leaving = program.pack.copies, in_trick
    for index in reversed(range(len(entries))):
        entry = entries[index]
        if entry[0] in MOVES:
            if entry[1] in verbs and entry[-1] is not None and entry[0] != EventKind.ANSWERED:
                cards = cards_chosen(entry, entry[-1])
                if verbs[entry[1]]:
                    found[index] = cards
                elif alike := dealing.take_alike(copies, leaving, cards):
                    found[index], leaving = cards, leaving ^ alike
        elif entry[0] == EventKind.TRICK_WON:
            leaving = entry[-1]
        elif entry[0] == EventKind.CARDS_MOVED and entry[1] == trick:
            leaving |= dealing.take_alike(copies, ~leaving, entry[-1]) or 0
    return found


def named_transfers(program: Program, entries: Sequence[Entry]) -> dict[int, list[int]]:
    """For each move that takes cards, the transfers that seem to be of just those cards."""
    hands = program.built_in["hand"].slot
    named: dict[int, list[int]] = {}
    waiting: list[int] = []
    transfers: list[int] = []

    def settle() -> None:
        for move in waiting:
            count, hand = card_count(program, entries[move]), hands + entries[move][2]
            equal = [index for index in transfers if card_count(program, entries[index]) == count]
            own = [index for index in transfers if entries[index][1] == hand]
            named[move] = [index for index in equal if index in own][:1] or equal[:1] or own
            transfers[:] = [index for index in transfers if index not in named[move]]
        waiting.clear()
        transfers.clear()

    for index, entry in enumerate(entries):
        if entry[0] == EventKind.MOVED:
            if waiting:
                settle()
            is_next = entry[-1] is None and index + 1 < len(entries)
            if is_next and entries[index + 1][0] in TRANSFERS and card_count(program, entry):
                named[index] = [index + 1]
        elif entry[0] in MOVES:
            # Answers given together are all told before any of their blocks runs.
            if entries[index - 1][0] not in MOVES:
                settle()
            waiting += [index] if card_count(program, entry) else []
        elif waiting and entry[0] in TRANSFERS:
            transfers.append(index)
    settle()
    return {move: found for move, found in named.items() if found}
