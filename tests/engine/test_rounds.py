"""What a table reads of the match so far: rounds, steps, the last trick and a sorted hand."""

import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

import trickrules
from trickrules import HIDDEN, events

ROOT = Path(__file__).parents[2]
SHORT = """
game Short
players 3
deck french
betting:
    chips: 10
    pot kitty
round:
    var guess per player seen by owner = 0
    var lot seen by nobody = 7
    step ante: pay 1 from players to kitty
    step deal: deal 2 to players
    step guessing:
        for p in players: p.guess = count(p.hand where suit == spades)
    step opening: play trick
scoring:
    step prize: pay 2 from kitty to winner
match:
    until: round_number == 3
    winners: highest(players by chips)
display ahead = highest(players by chips)
"""
DEAL = {0: "2S 3S", 1: "AS 4H", 2: "5H 6H"}


def played(state, *moves):
    for move in moves:
        state = state.apply(move)
    return state


def text(cards):
    return " ".join(map(str, cards))


@pytest.fixture
def second_round():
    return played(trickrules.loads(SHORT).start(seed=1, deals=[DEAL]), "2S", "AS", "5H")


def test_a_round_keeps_its_values_as_they_stood_after_the_scoring(second_round):
    assert second_round.game.start().rounds == ()
    (result,) = second_round.rounds
    assert (result.number, result.dealer) == (1, 2)
    assert (result["chips"], result["kitty"], result["tricks"]) == ((9, 11, 9), 1, (0, 1, 0))
    assert (result["ahead"], result["guess"], result["lot"]) == ((1,), (2, 1, 0), 7)
    assert second_round["chips"] == (8, 10, 8)
    assert "kitty" in result and "plato" not in result


def test_a_round_shows_a_seat_only_what_it_saw(second_round):
    (own,), (public,) = second_round.view(1).rounds, second_round.spectator_view().rounds
    assert (own["guess"], own["lot"]) == ((HIDDEN, 1, HIDDEN), HIDDEN)
    assert list(map(text, own["hand"])) == ["?", "4H", "?"]
    assert (public["guess"], public["hand"]) == ((HIDDEN,) * 3, ((HIDDEN,),) * 3)
    assert own["stock"] == (HIDDEN,) * 46


def test_cards_left_unseen_in_a_finished_round_are_not_in_a_view():
    game = trickrules.loads(SHORT)
    one, other = (
        played(game.start(seed=1, deals=[DEAL | {0: hand}]), "2S", "AS", "5H")
        for hand in ("2S 3S", "2S 9D")
    )
    assert pickle.dumps(one.view(1)) == pickle.dumps(other.view(1))
    assert one.view(0).rounds != other.view(0).rounds


def test_rounds_and_steps_survive_a_save_a_pickle_and_a_sample(second_round):
    state = second_round
    while state.round < 3:
        state = state.apply(state.moves[0])
    view = state.view(0)
    assert trickrules.restore(state.save()).rounds == state.rounds
    assert pickle.loads(pickle.dumps(view.rounds)) == view.rounds
    for copy in (pickle.loads(pickle.dumps(view)), view.sample(1).view(0)):
        assert copy.to_dict() == view.to_dict()
        assert [result.number for result in copy.rounds] == [1, 2]


def test_a_round_with_nothing_left_to_hide_is_the_same_for_everyone():
    state = trickrules.load("hearts", no_passing=True).start(seed=1)
    while state.round == 1:
        state = state.apply(state.moves[0])
    (result,) = state.spectator_view().rounds
    assert state.rounds == state.view(0).rounds == (result,)
    assert (result["hand"], result["stock"], sum(result["tricks"])) == (((),) * 4, (), 13)
    assert result["score"] == state["score"]


def test_a_client_is_sent_each_round_once(second_round):
    view = second_round.view(1)
    end = view.events.index(events.RoundEnded(1))
    (sent,) = view.to_dict(since=end)["rounds"]
    assert (sent["number"], sent["dealer"], sent["displays"]) == (1, 2, {"ahead": [1]})
    assert sent["values"]["guess"] == ["?", 1, "?"]
    assert view.to_dict(since=end + 1)["rounds"] == []


def test_the_last_round_ends_before_the_match_does(second_round):
    state = second_round
    while not state.over:
        state = state.apply(state.moves[0])
    assert state.events[-2:] == (events.RoundEnded(3), events.MatchOver(state.winners))
    assert str(state.events[-2]) == "Round 3 ends."
    assert state.rounds[-1]["chips"] == state["chips"]


def test_an_event_names_the_step_that_caused_it(second_round):
    happened = [(type(event).__name__, event.step) for event in second_round.view(2).events]
    assert [each for each in dict.fromkeys(happened) if each[0] != "VariableSet"] == [
        ("RoundStarted", None),
        ("Paid", "ante"),
        ("Dealt", "deal"),
        ("Moved", "opening"),
        ("TrickWon", "opening"),
        ("Paid", "prize"),
        ("RoundEnded", None),
    ]


def test_a_trick_belongs_to_the_step_that_is_playing_it():
    game = trickrules.loads(SHORT.replace("scoring:", "    step closing: play trick\nscoring:"))
    state = played(game.start(deals=[DEAL]), "2S", "AS", "5H", "3S", "4H", "6H")
    won = [event.step for event in state.events if isinstance(event, events.TrickWon)]
    assert won == ["opening", "closing"]


def test_the_last_trick_outlasts_its_round(second_round):
    assert played(second_round.game.start(deals=[DEAL]), "2S", "AS").last_trick is None
    view = second_round.apply(second_round.moves[0]).view(2)
    assert view.to_dict()["last_trick"] == {"plays": [[0, "2S"], [1, "AS"], [2, "5H"]], "winner": 1}


@pytest.mark.parametrize(
    "name", ["bridge", "agurk", pytest.param("doppelkopf", marks=pytest.mark.slow)]
)
def test_the_last_trick_has_the_cards_and_the_winner_of_its_event(name):
    state, choice = trickrules.load(name).start(seed=2), random.Random(2).choice
    checked = 0
    while checked < 15 and not state.over:
        before, state = state, state.apply(choice(state.moves))
        for event in state.events_since(before.event_count):
            if isinstance(event, events.TrickWon):
                plays, checked = state.last_trick.plays, checked + 1
                assert sorted(str(card) for _, card in plays) == sorted(map(str, event.cards))
                assert state.last_trick.winner == event.seat
                assert plays[0][0] == before["leader"]
                assert plays[-1][1] in before["hand"][plays[-1][0]]
    assert checked


@pytest.mark.parametrize(
    ("ranking", "expected"),
    [
        ("ties: first", "JC 2C KD 9H 3H AS JS"),
        ("trumps: rank == J, suit == hearts", "JC JS 9H 3H 2C KD AS"),
        ("strength: 1 if rank == 3 or rank == J else 0", "JC 2C KD 3H 9H JS AS"),
        ("suits: ignored", "AS KD JC JS 9H 3H 2C"),
    ],
)
def test_a_hand_is_sorted_by_the_ranking(ranking, expected):
    game = trickrules.loads(
        f"game Sorted\nplayers 2\ndeck french\nranking:\n    {ranking}\n"
        "round:\n    step deal: deal 7 to players\n    step play: play tricks"
    )
    state = game.start(deals=[{0: "3H AS 2C JS KD 9H JC"}])
    assert text(state.view(0).sorted_hand) == expected
    assert state.spectator_view().sorted_hand == ()


def test_get_checks_the_type(second_round):
    assert second_round.get("kitty", int) == 4
    assert second_round.get("led", trickrules.Card | None) is None
    assert second_round.rounds[0].get("chips", tuple[int, ...]) == (9, 11, 9)
    view = second_round.view(0)
    for name, kind in [("final_trick", int), ("lot", int), ("guess", tuple[int, ...])]:
        with pytest.raises(TypeError, match=f"`{name}` is .* not of type"):
            view.get(name, kind)
    with pytest.raises(TypeError, match="a kind is a class"):
        view.get("kitty", 0)
    with pytest.raises(KeyError, match="kitty"):
        view.get("kity", int)


@pytest.mark.slow
def test_the_loop_of_the_readme_passes_strict_mypy(tmp_path):
    loop = (ROOT / "README.md").read_text("utf-8").split("```python\n")[1].split("```")[0]
    typed = "from typing import assert_type\nassert_type(state.get('plato', int), int)\n"
    typed += "assert_type(state.rounds[0].get('chips', tuple[int, ...]), tuple[int, ...])\n"
    (tmp_path / "loop.py").write_text(loop + typed, "utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent"]
    done = subprocess.run(
        [*command, tmp_path / "loop.py"], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout
