"""The moves of a match as they were made, and its last trick, read back from its record."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import frozen

from trickrules.backends import journal
from trickrules.engine import events
from trickrules.engine.cards import Card, Move
from trickrules.engine.dealing import take_alike
from trickrules.engine.notation import Notation
from trickrules.ir import EventKind, MoveKind, types

Turn = tuple[int, Move]
Retirement = tuple[int, int]
"""How many moves the table had been told of, and the seat that then retired."""

_MOVED, _RETIRED = EventKind.MOVED.value, EventKind.RETIRED.value
_MOVES = frozenset({EventKind.MOVED, EventKind.ANSWERED, EventKind.PICKED})


@frozen
class FinishedTrick:
    """A trick that was played out.

    >>> import trickrules
    >>> state = trickrules.load("cucumber", players=2).start(deals=[{0: "KS", 1: "AH"}])
    >>> state.apply("play KS").apply("play AH").last_trick
    FinishedTrick(plays=((0, <Card KS>), (1, <Card AH>)), winner=1)
    """

    plays: tuple[tuple[int, Card], ...]
    """Each card in the order played, after the seat from whose hand it came."""
    winner: int | None
    """`None` if no card could win it."""


def read_last_trick(notation: Notation, public: journal.Chain) -> FinishedTrick | None:
    program = notation.program
    # Looking for a trick in a game that has none would read the whole record.
    earlier = journal.backwards(public if program.plays else None)
    end = next((entry for entry in earlier if entry[0] == EventKind.TRICK_WON), None)
    if end is None:
        return None
    left, laid = end[-1], dict[int, int]()
    for entry in earlier:
        kind, last = entry[0], entry[-1]
        if not left or kind in (EventKind.TRICK_WON, EventKind.ROUND_STARTED):
            break
        if kind not in (EventKind.MOVED, EventKind.PICKED) or type(last) is not int:
            continue
        if program.verbs[entry[1]].kind is MoveKind.TRICK and entry[2] not in laid:
            # An `ask` may use the verb too, for cards that are in no trick.
            cards = last if kind == EventKind.PICKED else 1 << last
            if alike := take_alike(program.pack.copies, left, cards):
                laid[entry[2]], left = cards, left ^ alike
    plays = ((s, card) for s in reversed(laid) for card in notation.value(types.CARDS, laid[s]))
    return FinishedTrick(tuple(plays), notation.value(types.PLAYER, end[2]))


def read_retirements(
    notation: Notation, entries: Sequence[journal.Entry], asides: Mapping[int, journal.Chain]
) -> list[Retirement]:
    return [
        (len(read_history(notation, entries[:index], asides)[0]), entry[1])
        for index, entry in enumerate(entries)
        if entry[0] == _RETIRED
    ]


def read_history(
    notation: Notation, entries: Iterable[journal.Entry], asides: Mapping[int, journal.Chain]
) -> tuple[list[Turn], list[Turn]]:
    """The moves that the table has been told of, and those that it has yet to hear of.

    Picks and answers given together come from their seat's `asides`, where those may be read.
    """
    unread = {seat: deque(journal.entries_of(chain)) for seat, chain in asides.items() if chain}

    def put_aside(seat: int) -> Iterator[Turn]:
        is_last = False
        while unread[seat] and not is_last:
            verb, element, is_last = unread[seat].popleft()
            yield seat, notation.by_verb[verb][element]

    told: list[Turn] = []
    moves, seat_at = notation.by_verb, -2 if notation.has_agents else 2
    for entry in entries:
        # Nearly every move is plain, and needs no event to be made for it.
        if entry[0] == _MOVED and entry[-1] is not None:
            told.append((entry[seat_at], moves[entry[1]][entry[-1]]))
        elif entry[0] in _MOVES:
            event = events.moved(notation, entry)
            if entry[0] != EventKind.MOVED and event.seat in unread:
                told += put_aside(event.seat)
            elif entry[0] == EventKind.PICKED:
                picks = (Move(event.move.verb, (card,)) for card in event.move.args)
                told += ((event.seat, notation.move(pick) or pick) for pick in picks)
            else:
                told.append((event.seat, event.move))
    rest = ((seat, notation.by_verb[v][e]) for seat, left in unread.items() for v, e, _ in left)
    return told, list(rest)
