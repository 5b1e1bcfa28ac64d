"""What a release pickled beside its states, against the same objects made today."""

import json
import lzma
import pickle
from pathlib import Path

import pytest

pytest.importorskip("pettingzoo")

import trickrules
from tests.release.other_pickles import habits_of, objects, policies

PINS = sorted(Path(__file__).parent.glob("*/others.pickle.xz"))


@pytest.mark.parametrize("path", PINS, ids=lambda path: path.parent.name)
def test_released_records_encoders_and_environments_open(path):
    old, new = pickle.loads(lzma.decompress(path.read_bytes())), objects()
    assert old["events"] == new["events"]
    assert [event.to_dict()["step"] for event in old["events"]] == [None] * len(new["events"])
    assert old["options"] == {name: new["options"][name] for name in old["options"]}
    assert (old["declared"].role, old["declared"].label) == ("pot", None)
    assert old["encoder"].layout == new["encoder"].layout

    old["new environment"].reset(seed=1)
    assert old["new environment"].agent_selection == "player_0"
    for agent in old["environment"].agent_iter():
        (seen, *rest), (wanted, *wanted_rest) = old["environment"].last(), new["environment"].last()
        assert (agent, rest) == (new["environment"].agent_selection, wanted_rest)
        assert seen["observation"].tolist() == wanted["observation"].tolist()
        action = None if rest[1] else seen["action_mask"].argmax()
        old["environment"].step(action)
        new["environment"].step(action)
    assert old["environment"].game_state.over


def assert_still_play_alike(pinned):
    for name, (text, bot, played, habits) in pinned.items():
        policy = trickrules.Policy.restore(text)
        assert json.loads(policy.save())["weights"] == json.loads(text)["weights"]
        game = trickrules.load(name)
        assert bot.prepare(game) == policy
        assert habits_of(bot, game, played) == habits


@pytest.mark.parametrize(
    "path", [path for path in PINS if path.parent.name != "38db207"], ids=lambda p: p.parent.name
)
def test_released_policies_open_and_play_as_they_did(path):
    """38db207 had none."""
    assert_still_play_alike(pickle.loads(lzma.decompress(path.read_bytes()))["policies"])


@pytest.mark.slow
def test_the_policies_that_this_release_would_pin_pass_that_test():
    assert_still_play_alike(pickle.loads(pickle.dumps(policies())))
