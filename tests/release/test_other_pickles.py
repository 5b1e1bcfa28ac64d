"""What a release pickled beside its states, against the same objects made today."""

import lzma
import pickle
from pathlib import Path

import pytest

pytest.importorskip("pettingzoo")

from tests.release.other_pickles import objects


@pytest.mark.parametrize(
    "path",
    sorted(Path(__file__).parent.glob("*/others.pickle.xz")),
    ids=lambda path: path.parent.name,
)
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
