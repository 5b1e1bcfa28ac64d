"""Turns one seat's views into what `static/felt/` draws, in that player's language.

It needs no server, database or thread, and reads nothing but the view that it is given.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import answers
import texts
from choices import choices
from speech import Json, Speech

from trickrules import HIDDEN, Card, Declared, Game, View
from trickrules.events import Event, MatchOver, Moved, Place, RoundStarted, TrickWon, VariableSet

MOST_FACES = 5
LONGEST_LOG = 300


@dataclass(frozen=True)
class Occupant:
    name: str
    bot: bool = False
    online: bool = True


class Felt:
    """Follows one seat through one match, so that each payload's log holds only what is new."""

    def __init__(self, game: Game, seat: int | None, names: Sequence[str], language: str) -> None:
        self._game, self._names = game, names
        self._words = texts.narrator(language, game, names, seat)
        self.say = Speech(game, self._words)
        # A ruleset keeps a variable or a display off the table by starting its name with `_`.
        self._on_show = [
            each
            for each in (*game.declared.values(), *game.displays.values())
            if each.role in ("pile", "pot") or not each.name.startswith("_")
        ]
        kept = (d.name for d in self._on_show if d.lasts and d.per != "game" and d.type == "int")
        standings = (game.score, *kept, "chips" if game.has_chips else None)
        self._standings = [name for name in dict.fromkeys(standings) if name]
        """The numbers that say who is winning, from the one that decides the match."""
        self._before: View | None = None
        self._told: View | None = None
        self._round: list[Event] = []
        self._earlier: list[Event] = []
        """The events of the round before."""

    def draw(self, view: View, occupants: Sequence[Occupant], *, speaking: bool = False) -> Json:
        """`speaking` says that the player has asked to speak out of turn."""
        before, self._before = self._before, view
        for event in view.events_since(before.event_count if before else 0):
            if isinstance(event, RoundStarted):
                self._earlier, self._round = self._round, []
            self._round.append(event)
        words, decision = self._words, view.decision
        return {
            "continues": before is not None,
            "at": view.event_count,
            "picked": len(decision.picked) if decision else 0,
            "seat": view.seat,
            "phase": "over" if view.over else "mine" if view.moves else "theirs",
            "round": words.text("Round {number}", number=view.round),
            "seats": [self._seat(view, seat, who) for seat, who in enumerate(occupants)],
            "trick": self._trick(view),
            "piles": list(self._piles(view)),
            "facts": self._facts(view),
            "prompt": self._prompt(view),
            **choices(view, self._round, self.say),
            "speaking": speaking if self._may_ask_to_speak(view) else None,
            "can_restart": view.over and view.seat is not None,
            "sheet": self._sheet(view),
            "last_trick": self._last_trick(view),
            "log": self._log(view),
            "words": {
                "again": words.text("Play again"),
                "close": words.text("Close"),
                "dealer": words.say("dealer"),
                "mine": words.text("Your hand and moves"),
                "new": words.text("New in your hand"),
                "open_hand": words.text("Open hand"),
                "scores": words.text("Scores"),
                "speak": words.text("Ask to speak"),
                "story": words.text("What has happened"),
            },
        }

    def _log(self, view: View) -> list[Json]:
        last = next((event for event in reversed(self._round) if isinstance(event, Moved)), None)
        is_choosing = last and last.seat in view.turns and self._game.kind_of(last.move) == "card"
        # A seat that gives up its cards one by one gets one line, when it has finished.
        if self._told and is_choosing and not view.moves:
            return []
        lines, self._told = self._words.story(view, self._told)[-LONGEST_LOG:], view
        return [{"type": line["tone"], "parts": self.say.drawn(line["parts"])} for line in lines]

    def _prompt(self, view: View) -> list[Any]:
        words, decision = self._words, view.decision
        if decision is None:
            return self.say.phrase(next(e for e in self._round if isinstance(e, MatchOver)))
        if not view.moves:
            players = words.listed([self._names[seat] for seat in view.turns])
            return [words.text("Waiting for {players}…", players=players)]
        if decision.acting_for is None:
            return self.say.phrase(decision)
        whose = words.text("You play for {player}.", player=self._names[decision.acting_for])
        return [whose, " ", *self.say.phrase(decision)]

    def _may_ask_to_speak(self, view: View) -> bool:
        decision = view.decision
        if decision and view.seat in view.players and not (view.moves and decision.optional):
            with suppress(ValueError):
                return self._game.kind_of(self._game.move("wait")) == "wait"
        return False

    def _seat(self, view: View, seat: int, who: Occupant) -> Json:
        words, teams = self._words, self._game.teams
        is_out = seat not in view.players and seat not in view.winners
        notes = (
            (is_out, words.text("out")),
            (who.bot, words.text("bot")),
            (not who.online, words.text("away")),
        )
        # The hand that is being played from is drawn large, with the moves.
        hand = () if seat == answers.deciding_hand(view) else view["hand"][seat]
        held = len(hand) if HIDDEN in hand else 0
        score = self._standings[0] if self._standings else None
        return {
            "name": who.name,
            "note": next((note for applies, note in notes if applies), None),
            "team": self._team_of(seat) if len(teams) < self._game.seat_count else None,
            "turn": seat in view.turns,
            "winner": seat in view.winners,
            "out": is_out,
            "dealer": seat == view.dealer,
            "held": held,
            "holding": words.text("{count} card", "{count} cards", count=held),
            "open": [] if held else list(map(self.say.face, view.in_order(hand))),
            "score": score and self._number(view, score, seat),
            "tricks": self._number(view, "tricks", seat) if view["tricks"][seat] else None,
            "said": self._said(view, seat),
            "tags": list(self._tags(view, seat)),
        }

    def _team_of(self, seat: int) -> int:
        return next(at for at, team in enumerate(self._game.teams) if seat in team)

    def _number(self, view: View, name: str, seat: int) -> Json:
        return {"label": self._words.say(name), "value": _shown(view[name][seat])}

    def _said(self, view: View, seat: int) -> list[Json] | None:
        """A seat's latest call, until a card is played or the step ends."""
        for event in (event for event in reversed(self._round) if isinstance(event, Moved)):
            kind = self._game.kind_of(event.move)
            if kind == "trick" or not view.decision or event.step != view.decision.step:
                break
            is_a_call = kind in ("bare", "value") and HIDDEN not in event.move.args
            if is_a_call and answers.mover(event) == seat:
                return self.say.aloud(event)
        return None

    def _changed(self) -> set[Place]:
        return {event.variable for event in self._round if isinstance(event, VariableSet)}

    def _tags(self, view: View, seat: int) -> Iterator[list[Any]]:
        owners = {(seat, None), (None, self._team_of(seat))}
        changed = {place.name for place in self._changed() if (place.seat, place.team) in owners}
        for each in self._on_show:
            name, label = each.name, self._words.say(each)
            if each.per == "game":
                if each.type == "player" and view[name] == seat:
                    yield [label]
                continue
            value = view[name][seat]
            if not _is_set(value) or name in self._standings:
                continue
            if value is True:
                yield [label]
            elif each.role == "pile" and (HIDDEN in value or len(value) > MOST_FACES):
                yield [f"{label} {len(value)}"]
            # A variable's first value is the same for everyone, and tells nothing.
            elif name in changed or (value and (each.role != "variable" or each.lasts)):
                yield [label, " ", *self.say.value(name, value)]

    def _trick(self, view: View) -> Json:
        if view["trick"]:
            has_sets = "laid" in view and "laid" not in self._game.declared
            laid = view["laid"] if has_sets else [(card,) for card in view["played"]]
            seats = sorted(range(len(laid)), key=lambda seat: seat < view["leader"])
            plays = [(seat, card) for seat in seats for card in laid[seat] if card]
            return self._plays(plays, view["winner"]) | {"over": False}
        # A trick that has just ended stays for a moment, even if the round ended with it.
        for event in reversed([*self._earlier, *self._round]):
            if isinstance(event, TrickWon) and (last := view.last_trick):
                return self._plays(last.plays, last.winner) | {"over": True}
            if isinstance(event, Moved):
                break
        return self._plays((), None) | {"over": False}

    def _last_trick(self, view: View) -> Json | None:
        last = view.last_trick
        if last is None:
            return None
        title = self._words.text("Last trick")
        if last.winner is not None:
            title = self._words.text("Last trick, to {player}", player=self._names[last.winner])
        return self._plays(last.plays, last.winner) | {"title": title}

    def _plays(self, plays: Sequence[tuple[int, Card]], winner: int | None) -> Json:
        laid = [{"seat": seat, "card": self.say.face(card)} for seat, card in plays]
        return {"plays": laid, "winner": winner}

    def _shared(self, *roles: str) -> Iterator[Declared]:
        return (each for each in self._on_show if each.per == "game" and each.role in roles)

    def _piles(self, view: View) -> Iterator[Json]:
        built_in = [name for name in ("stock", "unclaimed") if name in view]
        for name in dict.fromkeys([*built_in, *(each.name for each in self._shared("pile"))]):
            if cards := view[name]:
                top = [None] if HIDDEN in cards else list(map(self.say.face, cards[-MOST_FACES:]))
                yield {"label": self._words.say(name), "cards": top, "count": len(cards)}
        for each in self._shared("pot"):
            yield {"label": self._words.say(each), "cards": None, "count": view[each.name]}

    def _facts(self, view: View) -> list[Json]:
        shared = self._shared("variable", "display", "fact")
        changed = self._changed()

        def is_news(each: Declared) -> bool:
            value = view[each.name]
            is_as_dealt = each.role == "variable" and not (
                each.lasts or Place(each.name) in changed
            )
            return _is_set(value) and not (is_as_dealt and (value == 0 or each.type == "symbol"))

        shown = [each for each in shared if each.type != "player" and is_news(each)]
        facts: list[Json] = [
            {
                "label": self._words.say(each),
                "value": [] if each.type == "bool" else self.say.value(each.name, view[each.name]),
            }
            for each in shown
        ]
        # A ruleset that shows no suit of its own may still have trumps, as Spades does.
        says_so = any(part.get("suit") for fact in facts for part in fact["value"])
        if not says_so and (trumps := self._words.trumps(view)):
            facts.insert(0, {"label": self._words.say("trumps"), "value": [trumps]})
        return facts

    def _sheet(self, view: View) -> Json:
        words, names = self._words, self._standings or ["tricks"]
        per = {each.name: each.per for each in self._on_show}
        by_team = all(per.get(name) == "team" for name in names)
        sides = self._game.teams if by_team else [(seat,) for seat in range(len(self._names))]
        rounds: list[Json] = []
        for result in view.rounds:
            values = [_shown(result[names[0]][side[0]]) for side in sides]
            earlier = rounds[-1]["values"] if rounds and self._standings else values
            pairs = zip(values, earlier, strict=True)
            gains = [None if None in pair else pair[0] - pair[1] for pair in pairs]
            rounds.append({"number": result.number, "values": values, "gains": gains})
        return {
            "title": words.say(names[0]),
            "corner": words.say("round_number"),
            "sides": [
                {"name": words.listed([self._names[s] for s in side]), "mine": view.seat in side}
                for side in sides
            ],
            "rounds": rounds,
            "totals": [
                {
                    "label": words.text("Now") if name == names[0] else words.say(name),
                    "values": [_shown(view[name][side[0]]) for side in sides],
                }
                for name in names
            ],
        }


def _is_set(value: Any) -> bool:
    return not (value is None or value is False or value is HIDDEN or value == ())


def _shown(value: Any) -> Any:
    return None if value is HIDDEN else value
