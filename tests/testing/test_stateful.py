"""The state machine, against a small app into which each test puts one mistake."""

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

import trickrules
from trickrules.testing import games
from trickrules.testing.stateful import GameMachine

BRIEF = settings(max_examples=15, stateful_step_count=12, phases=[Phase.generate])


class Sound(GameMachine):
    game = trickrules.load("cucumber", players=3, limit=12)

    def start(self):
        self.app = self.state.game.start(seed=self.state.seed)

    def attempt(self, seat, move):
        if self.refuses(seat, move):
            return False
        self.app = (
            self.app.apply(move, seat=seat) if not self.app.why_not(move, seat=seat) else self.app
        )
        return True

    def refuses(self, seat, move):
        return self.app.why_not(move, seat=seat) is not None

    def reload(self):
        self.app = trickrules.restore(self.app.save())

    def compare(self):
        assert self.app.view(0) == self.state.view(0), "the views differ"


def test_a_sound_app_passes_and_is_played_to_the_end_of_a_match():
    ended = []

    class Watched(Sound):
        game = games("agram", players=2)

        def compare(self):
            super().compare()
            ended.append(self.state.over)

    run_state_machine_as_test(Watched, settings=BRIEF)
    assert any(ended)


class TrustsTheSeat(Sound):
    def refuses(self, seat, move):
        return super().refuses(self.app.turn, move)


class KnowsNoFollowRule(Sound):
    def refuses(self, seat, move):
        refusal = self.app.why_not(move, seat=seat)
        return refusal is not None and refusal.line is None


class RefusesAces(Sound):
    def refuses(self, seat, move):
        return move.startswith("play A") or super().refuses(seat, move)


class LosesTheMoves(Sound):
    def reload(self):
        self.start()


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (TrustsTheSeat, r"took `play \w+` from seat \d, which the ruleset refuses: It is seat"),
        (KnowsNoFollowRule, "which the ruleset refuses: (?!It is seat|You do not hold)"),
        (RefusesAces, r"refused `play A\w` from seat \d, which is legal"),
        (LosesTheMoves, "the views differ"),
    ],
)
def test_a_mistake_is_found_and_its_match_is_written_out(machine, message):
    with pytest.raises(AssertionError, match=message) as error:
        run_state_machine_as_test(machine, settings=settings(BRIEF, max_examples=200))
    assert 'example "The match that was drawn"' in "\n".join(error.value.__notes__)


def test_a_subclass_is_told_what_it_lacks():
    class NoGame(GameMachine):
        pass

    class NoStart(GameMachine):
        game = Sound.game

    with pytest.raises(TypeError, match="NoGame needs `game = "):
        run_state_machine_as_test(NoGame, settings=BRIEF)
    with pytest.raises(NotImplementedError, match="NoStart needs a method `start"):
        run_state_machine_as_test(NoStart, settings=BRIEF)
