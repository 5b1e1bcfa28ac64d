"""One table: who sits where, what each visitor may see, and the bots.

Nothing that changes a table awaits anything. So a change is checked, stored and applied in one
go, in that order, and no lock is needed.
"""

import asyncio
import hashlib
import logging
import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import answers
import names
from payload import Felt, Occupant
from refusals import Refused
from store import Failure, LastMatch, Player, Store
from texts import N_

import trickrules
from trickrules.bots import SearchBot

log = logging.getLogger("web_table")


@dataclass(frozen=True)
class BotSettings:
    rollouts: int
    pause: float
    """Seconds between moves, so that people can follow them."""


@dataclass(eq=False)
class Visitor:
    """One open connection. Without a seat's token, it is a spectator."""

    language: str | None = None
    """Only a visitor who names a language is sent a felt."""
    token_hash: str | None = None
    events_sent: int = 0
    felt: Felt | None = None
    behind: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when the table has changed since the visitor's last update."""


class Table:
    def __init__(self, id: str, state: trickrules.State, store: Store, bots: BotSettings) -> None:
        self.id, self.state = id, state
        self.players: dict[int, Player] = {}
        # An older database may have two players of one name. A person keeps it before a bot.
        for seat, player in sorted(store.players(id).items(), key=lambda item: item[1].is_bot):
            self.players[seat] = replace(player, name=names.distinct(player.name, self._names()))
        self.failure, self._last = store.failure(id), store.last_match(id)
        self._speaking: set[int] = set()
        self.visitors: set[Visitor] = set()
        self._store, self._bots = store, bots
        self._bot_task: asyncio.Task[None] | None = None

    @property
    def empty_seats(self) -> list[int]:
        return [seat for seat in range(self.state.game.seat_count) if seat not in self.players]

    def seat_of(self, visitor: Visitor) -> int | None:
        seats = {p.token_hash: seat for seat, p in self.players.items() if not p.is_bot}
        return seats.get(visitor.token_hash)

    def update_for(self, visitor: Visitor) -> dict[str, Any]:
        """All that a visitor is ever told about the match comes from their own view, here."""
        seat, online = self.seat_of(visitor), set(map(self.seat_of, self.visitors))
        seats: list[dict[str, Any] | None] = [None] * self.state.game.seat_count
        for n, player in self.players.items():
            seats[n] = {"name": player.name, "bot": player.is_bot, "online": n in online}
        update: dict[str, Any] = {"type": "update", "seat": seat, "seats": seats}
        update |= {"view": None, "sentences": []}
        # Nobody sees a card while seats can still change hands.
        if self.empty_seats:
            return update
        seen, since = _view(self.state, seat), visitor.events_sent
        visitor.events_sent = seen.event_count
        update["view"] = seen.to_dict(since=since)
        update["sentences"] = [event.parts() for event in seen.events_since(since)]
        if self.failure:
            update["failure"] = asdict(self.failure)
        if visitor.language is None:
            return update
        occupants = [Occupant(**each) for each in seats if each]
        if visitor.felt is None:
            following = seen.game, seat, [who.name for who in occupants], visitor.language
            visitor.felt = Felt(*following)
            if self._last:
                last = Felt(*following).draw(_view(self._last.ending, seat), occupants)
                kept = {key: last[key] for key in ("prompt", "sheet", "log")}
                update["last_match"] = {"number": self._last.number, **kept}
        update["felt"] = visitor.felt.draw(seen, occupants, speaking=seat in self._speaking)
        return update

    def arrive(self, visitor: Visitor, token: str | None) -> None:
        visitor.token_hash = None if token is None else _hash(token)
        if token is not None and self.seat_of(visitor) is None:
            raise Refused("bad-token", N_("That token holds no seat at this table"))
        self.visitors.add(visitor)
        self._changed()

    def disconnect(self, visitor: Visitor) -> None:
        self.visitors.discard(visitor)
        self._speaking &= set(map(self.seat_of, self.visitors))
        if not self.visitors and self._bot_task:
            self._bot_task.cancel()
            self._bot_task = None
        self._changed()

    def sit(self, visitor: Visitor, seat: int, name: str) -> str | None:
        """Take an empty seat, or change to one. Returns the token of a newly seated player."""
        if seat not in self.empty_seats:
            raise Refused("seat-taken", N_("That seat is not free"))
        old_seat = self.seat_of(visitor)
        token = secrets.token_hex(32) if old_seat is None else None
        name = names.distinct(names.clean(name), self._names(but=old_seat))
        player = Player(name, _hash(token) if token else visitor.token_hash)
        self._seat({n: p for n, p in self.players.items() if n != old_seat} | {seat: player})
        visitor.token_hash = player.token_hash
        return token

    def add_bots(self, visitor: Visitor) -> None:
        self._own_seat(visitor)
        if not self.empty_seats:
            raise Refused("seat-taken", N_("Every seat is taken"))
        bots = zip(self.empty_seats, names.for_bots(self._names()), strict=False)
        self._seat(self.players | {seat: Player(name) for seat, name in bots})

    def leave(self, visitor: Visitor, retire: bool) -> None:
        """Free a seat, or give it to a bot: for good, or until the round ends if `retire`."""
        seat = self._own_seat(visitor)
        players = {n: player for n, player in self.players.items() if n != seat}
        if self.empty_seats:
            self._seat(players)
            return
        is_playing = seat in self.state.players and not (self.state.over or self.failure)
        retired = self.state.retire(seat) if retire and is_playing else None
        players[seat] = Player(self.players[seat].name)
        theirs = [other for other in self.visitors if self.seat_of(other) == seat]
        self._seat(players, retired)
        self._speaking.discard(seat)
        for other in theirs:
            other.events_sent, other.felt = 0, None

    def move(self, visitor: Visitor, text: str, at: int, picked: int) -> None:
        seat = self._answering(visitor, at, picked)
        if refusal := self.state.why_not(text, seat=seat):
            raise trickrules.IllegalMove(refusal)
        self._answer(seat, [self._single(text)])

    def choose(self, visitor: Visitor, texts: Sequence[str], at: int, picked: int) -> None:
        """A whole choice of cards, all or none."""
        seat = self._answering(visitor, at, picked)
        self._answer(seat, answers.choice(self.state, seat, list(map(self._single, texts))))

    def speak(self, visitor: Visitor, on: bool) -> None:
        """Ask to be stopped for at the next chance to speak out of turn, or no longer."""
        seat = self._own_seat(visitor)
        self._speaking = self._speaking | {seat} if on else self._speaking - {seat}
        self._changed(only=seat)

    def play_again(self, visitor: Visitor) -> None:
        self._own_seat(visitor)
        if not (self.state.over or self.failure):
            raise Refused("not-over", N_("This match is still being played"))
        opening, last = self.state.game.start(), self._last
        if self.state.over:
            last = LastMatch(last.number + 1 if last else 1, self.state)
        self._store.begin_match(self.id, opening, last)
        self.state, self.failure, self._last = opening, None, last
        for other in self.visitors:
            other.events_sent, other.felt = 0, None
        self._changed()

    def _answering(self, visitor: Visitor, at: int, picked: int) -> int:
        """`at` and `picked` say which view a move answers, which exposes a repeat.

        They are its `event_count`, and how many cards it shows as picked, as a pick is no event.
        """
        seat = self._own_seat(visitor)
        if self.empty_seats:
            raise Refused("not-started", N_("The match starts when every seat is taken"))
        if self.failure:
            raise fails_at(self.failure.line)
        decision = self.state.view(seat).decision
        if (at, picked) != (self.state.event_count, len(decision.picked) if decision else 0):
            raise Refused("stale", N_("That move was already sent, or the table has moved on"))
        return seat

    def _answer(self, seat: int, moves: Sequence[trickrules.Move]) -> None:
        decision = self.state.decision
        self._apply([(seat, move) for move in moves])
        if decision and decision.optional:
            self._speaking.discard(seat)
        self._changed(only=seat)

    def _single(self, text: str) -> trickrules.Move:
        try:
            return self.state.game.move(text)
        except ValueError:
            raise Refused("unknown-move", N_("That is not one move of this game")) from None

    def _own_seat(self, visitor: Visitor) -> int:
        seat = self.seat_of(visitor)
        if seat is None:
            raise Refused("no-seat", N_("You are only watching this table"))
        return seat

    def _names(self, but: int | None = None) -> list[str]:
        return [player.name for seat, player in self.players.items() if seat != but]

    def _seat(self, players: dict[int, Player], state: trickrules.State | None = None) -> None:
        self._store.set_players(self.id, players, state)
        self.players, self.state = players, state or self.state
        self._changed()

    def _apply(self, moves: Sequence[tuple[int, trickrules.Move]]) -> None:
        before = after = self.state
        for seat, move in moves:
            after = after.apply(move, seat=seat)
        self._store.add_moves(self.id, moves)
        self.state = after
        # An update for each pick would tell the others how many cards there are so far.
        if (before.event_count, before.turns) != (after.event_count, after.turns):
            self._tell()

    def _tell(self, only: int | None = None) -> None:
        for visitor in self.visitors:
            if only is None or self.seat_of(visitor) == only:
                visitor.behind.set()

    def _answer_waits(self) -> None:
        if self.empty_seats or self.failure:
            return
        bots = {seat for seat, player in self.players.items() if player.is_bot}
        try:
            if due := list(answers.waits(self.state, self._speaking | bots)):
                self._apply(due)
        except (sqlite3.Error, trickrules.RuleFailure):
            # The player is then asked, and is told of the fault if it is still there.
            log.exception("could not wait for a player at table %s", self.id)

    def _changed(self, only: int | None = None) -> None:
        self._answer_waits()
        self._tell(only)
        if self._bot_view() and (self._bot_task is None or self._bot_task.done()):
            self._bot_task = asyncio.create_task(self._run_bots())

    def _bot_view(self) -> trickrules.View | None:
        """The view of a bot that may move. Bots wait while nobody is there to watch."""
        if self.empty_seats or self.failure or not self.visitors:
            return None
        bots = (seat for seat in self.state.turns if self.players[seat].is_bot)
        return next(map(self.state.view, bots), None)

    async def _run_bots(self) -> None:
        while view := self._bot_view():
            try:
                await self._move_bot(view)
            except sqlite3.Error:
                log.exception("could not store a bot's move at table %s; trying again", self.id)
                await asyncio.sleep(1)

    async def _move_bot(self, view: trickrules.View) -> None:
        assert view.seat is not None
        thinking = asyncio.to_thread(SearchBot(rollouts=self._bots.rollouts).choose, view)
        pause = self._bots.pause * answers.pace(view)
        try:
            move, _ = await asyncio.gather(thinking, asyncio.sleep(pause))
            # A person may have answered meanwhile, which leaves a bot's own answer legal.
            self._apply([(view.seat, move)])
        except trickrules.RuleFailure as error:
            log.error("the ruleset failed at table %s\n%s", self.id, error)
            # The message may name a hidden card, so the match ends here for good.
            source = error.diagnostic.source_line.strip()
            failure = Failure(Path(error.file).name, error.line, error.message, source)
            self._store.set_failure(self.id, failure)
            self.failure = failure
            self._tell()
        self._changed(only=view.seat)


def fails_at(line: int) -> Refused:
    return Refused("rule-failure", N_("The ruleset fails at line {line}"), line=line)


def _view(state: trickrules.State, seat: int | None) -> trickrules.View:
    return state.spectator_view() if seat is None else state.view(seat)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
