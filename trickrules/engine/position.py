"""What a state and a view have in common: reading a position and its record."""

from __future__ import annotations

from trickrules import ir
from trickrules.backends import journal
from trickrules.engine import events
from trickrules.engine.cards import Card, Move
from trickrules.engine.decisions import Decision
from trickrules.engine.events import Event
from trickrules.engine.history import FinishedTrick, read_history, read_last_trick
from trickrules.engine.redaction import slots_at_round_end
from trickrules.engine.values import RoundResult, Values


class Position(Values):
    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError("a state comes from game.start(), and a view from state.view(seat)")

    def _chains(self) -> tuple[journal.Chain, tuple[journal.Chain, ...]]:
        """The public record, and the private ones that may be read here."""
        raise NotImplementedError

    def _asides(self) -> dict[int, journal.Chain]:
        """The picks and the answers given together that may be read here, by seat."""
        raise NotImplementedError

    @property
    def over(self) -> bool:
        """Whether the match has ended."""
        # 1 is `ir.TURN`, spelt as a number for speed: see `State.moves`.
        return self._slots[1] < 0  # type: ignore[no-any-return]

    @property
    def turn(self) -> int | None:
        """The seat to act, or `None` when the match is over."""
        seat: int = self._slots[ir.TURN]
        return None if seat < 0 else seat

    @property
    def turns(self) -> tuple[int, ...]:
        """Every seat that may move now. Only `ask ... together` makes it more than `(turn,)`."""
        raise NotImplementedError

    @property
    def decision(self) -> Decision | None:
        """What is being asked and of whom, or `None` when the match is over."""
        raise NotImplementedError

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won; empty until the match is over."""
        return self._built_in("winners") if self.over else ()

    @property
    def round(self) -> int:
        """The round's number, from 1."""
        return int(self._built_in("round_number"))

    @property
    def players(self) -> tuple[int, ...]:
        """The seats that are still in the match."""
        return tuple(self._built_in("players"))

    @property
    def retiring(self) -> tuple[int, ...]:
        """The seats that have retired, and leave when this round ends."""
        retired = self._slots[self._runtime.program.retired]
        return tuple([seat for seat in self.players if retired >> seat & 1])

    @property
    def trumps(self) -> tuple[Card, ...]:
        """The cards of the deck that are trumps now, by tier and then by rank, highest first.

        It is empty while there are none, and in a game whose trumps depend on a secret.

        >>> import trickrules
        >>> state = trickrules.load("euchre").start(deals=[{"turnup": "9H"}]).apply("order")
        >>> " ".join(map(str, state.view(0).trumps))
        'JH JD AH KH QH 10H 9H'
        """
        ranks, indexes = self.game.ranks, self._runtime.notation.card_indexes
        ordered = (
            card
            for tier in self._trump_tiers()
            for card in sorted(tier, key=lambda card: (ranks.index(card.rank), indexes[card]))
        )
        return tuple(dict.fromkeys(ordered))

    @property
    def history(self) -> tuple[tuple[int, Move], ...]:
        """The `(seat, move)` pairs so far. Each pick of a choice of several cards is one."""
        told, untold = read_history(self._runtime.notation, self._entries(), self._asides())
        return (*told, *untold)

    @property
    def rounds(self) -> tuple[RoundResult, ...]:
        """The finished rounds, each with its values as they stood after its scoring."""
        return self._rounds_since(0)

    @property
    def last_trick(self) -> FinishedTrick | None:
        """The latest trick that was played out, in this round or an earlier one, if any."""
        return read_last_trick(self._runtime.notation, self._chains()[0])

    @property
    def events(self) -> tuple[Event, ...]:
        """Everything that has happened. An event has the same index for every seat."""
        return self.events_since(0)

    @property
    def event_count(self) -> int:
        """`len(events)`, without building them."""
        return journal.length(self._chains()[0])

    def events_since(self, index: int) -> tuple[Event, ...]:
        """`events[index:]`, at a cost that does not grow with the earlier rounds."""
        if index < 0:
            raise ValueError(f"an event's index cannot be negative, and this is {index}")
        notation = self._runtime.notation
        entries = journal.read_with_steps(*self._chains(), index)
        return tuple([events.decode(notation, entry[1:], entry[0]) for entry in entries])

    def _repr_html_(self) -> str:
        """The table as a notebook draws it."""
        from trickrules.present import notebook

        return notebook.html(self)

    def _rounds_since(self, index: int) -> tuple[RoundResult, ...]:
        ends = (entry for entry in self._entries(index) if entry[0] == ir.EventKind.ROUND_ENDED)
        return tuple([RoundResult(self.game, slots_at_round_end(entry)) for entry in ends])

    def _trump_tiers(self) -> list[frozenset[Card]]:
        return self._runtime.trump_tiers(self._slots)

    def _entries(self, since: int = 0) -> list[journal.Entry]:
        return journal.read(*self._chains(), since)

    def _summary(self) -> str:
        now = f"over, won by {list(self.winners)}" if self.over else f"seat {self.turn} to act"
        return f"{self.game.name}, round {self.round}, {now}"
