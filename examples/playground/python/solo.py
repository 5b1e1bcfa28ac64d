"""One person against bots, drawn by the web table's own `payload`."""

from functools import lru_cache
from itertools import islice
from typing import Any

import answers
import lobby
import names
from payload import Felt, Occupant
from refusals import Refused, by_the_rules

import trickrules
from trickrules import Game, IllegalMove, OptionError, Policy, SearchBot, State

Json = dict[str, Any]
YOU = 0
EFFORT = 0.1
"""Every edit makes a new game to learn, so the bots get a second or two for it."""


@lru_cache(maxsize=8)
def _policy(game: Game) -> Policy:
    return Policy.learn(game, effort=EFFORT)


class Table:
    @staticmethod
    def game_for(text: str, options: Json) -> Game:
        """The options were chosen for an earlier text, so those that no longer suit are dropped."""
        try:
            return trickrules.loads(text, **options)
        except OptionError:
            kept: Json = {}
        game = trickrules.loads(text)
        for name in (name for name in ("players", *game.option_info) if name in options):
            try:
                game = trickrules.loads(text, **kept, **{name: options[name]})
            except OptionError:
                continue
            kept[name] = options[name]
        return game

    def deal(self, text: str, options: Json, level: str, seed: int) -> Json:
        game = self.game_for(text, options)
        others = islice(names.for_bots([]), game.seat_count - 1)
        self._occupants = [Occupant("You"), *(Occupant(name, bot=True) for name in others)]
        self._felt = Felt(game, YOU, [who.name for who in self._occupants], "en")
        self._level, self._seed = level, seed
        self._is_speaking = False
        described = lobby.described(game, "en")
        menu = {key: described[key] for key in lobby.MENU}
        return self._go_to(game.start(seed=seed)) | {"game": menu}

    def prepare(self) -> None:
        """Apart from the deal, so that the bots learn while the person looks at their cards."""
        _policy(self._state.game)

    def answer(self, message: Json) -> Json:
        """A message from the felt. One for a view that has gone, as from a double tap, is idle."""
        state, view = self._state, self._state.view(YOU)
        if message["type"] == "speak":
            self._is_speaking = message["on"]
            return self._go_to(state)
        decision = view.decision
        now = view.event_count, len(decision.picked) if decision else 0
        if not (decision and view.moves) or (message["at"], message["picked"]) != now:
            return self._go_to(state)
        try:
            moves = [message.get("move")]
            if message["type"] == "choose":
                moves = answers.choice(state, YOU, list(map(state.game.move, message["moves"])))
            for move in moves:
                state = state.apply(move, seat=YOU)
        except IllegalMove as error:
            return {"refused": by_the_rules(error.refusal, self._felt.say)["parts"]}
        except Refused as error:
            return {"refused": error.to_dict(self._felt.say.narrator)["message"]}
        self._is_speaking &= not decision.optional
        return self._go_to(state)

    def move_bot(self) -> Json:
        state = self._state
        if self._waits_for_a_bot():
            seat = state.turns[0]
            bot = SearchBot.level(self._level, self._seed, policy=_policy(state.game), timed=True)
            state = state.apply(bot.choose(state.view(seat)), seat=seat)
        return self._go_to(state)

    def _waits_for_a_bot(self) -> bool:
        """Where all answer together, the person goes first."""
        return not self._state.over and YOU not in self._state.turns

    def _go_to(self, state: State) -> Json:
        """`pace` is how long to leave this on show before a bot moves, or `None` if none is to."""
        silent = set() if self._is_speaking else {YOU}
        for seat, wait in answers.waits(state, set(range(state.game.seat_count)) - silent):
            state = state.apply(wait, seat=seat)
        self._state = state
        return {
            "felt": self._felt.draw(state.view(YOU), self._occupants, speaking=self._is_speaking),
            "pace": answers.pace(state.view(state.turns[0])) if self._waits_for_a_bot() else None,
        }
