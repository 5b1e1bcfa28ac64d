"""The two promises, held against what each release recorded. Names and keys may be added."""

import base64
import json
import pickle
from pathlib import Path

import pytest

import trickrules
from tests.release import recording

PINS = sorted(Path(__file__).parent.glob("*/*.json.xz"))


def pin(path):
    game = path.name.removesuffix(".json.xz")
    is_slow = game in ("hearts", "cancellation_hearts", "agurk", "gurka", "bourre")
    return pytest.param(path, id=f"{path.parent.name}-{game}", marks=[pytest.mark.slow] * is_slow)


@pytest.fixture(scope="module", params=[*map(pin, PINS)])
def matches(request):
    """The recorded matches of one game, each with today's `states` for its moves."""
    return [{**match, "states": states_of(match)} for match in recording.read(request.param)]


def narrowed(today, released):
    """Today's data, without the keys that have been added since."""
    if isinstance(released, dict) and isinstance(today, dict):
        return {key: narrowed(today[key], released[key]) for key in released if key in today}
    if isinstance(released, list) and isinstance(today, list) and len(today) == len(released):
        return [narrowed(*pair) for pair in zip(today, released, strict=True)]
    return today


def assert_kept(today, released, where):
    # As JSON, because in Python `True == 1`.
    assert json.dumps(narrowed(today, released)) == json.dumps(released), where


def states_of(match):
    states = [trickrules.load(match["game"], **match["options"]).start(seed=recording.SEED)]
    for move in match["played"]:
        states.append(states[-1].apply(move))
    return states


def test_the_first_release_is_pinned_for_all_fourteen_games():
    assert sum(path.parent.name == "38db207" for path in PINS) == 14


def test_a_released_match_has_the_same_turns_moves_values_and_events(matches):
    for match in matches:
        states, since = match["states"], 0
        assert_kept(recording.describe(states[0].game), match["description"], match["options"])
        for at, (state, released) in enumerate(zip(states, match["moments"], strict=True)):
            today = recording.see(state, since)
            today["events"] = recording.of_released_types(today["events"])
            assert_kept(today, released, (match["options"], at))
            since = state.event_count


def test_a_released_match_has_the_same_observations(matches):
    pettingzoo = pytest.importorskip("trickrules.pettingzoo", exc_type=ImportError)
    for match in matches:
        states = match["states"]
        encoder = pettingzoo.Encoder(states[0].game)
        layout = {part: [span.start, span.stop] for part, span in encoder.layout.items()}
        assert layout == match["layout"]
        for at, seat, length, entries in match["observations"]:
            today = recording.observe(encoder, states[at].view(seat))
            assert today == (length, pytest.approx(entries, abs=2e-4)), (match["options"], at)


@pytest.mark.parametrize("kind", ["save", "pickle"])
def test_a_released_save_or_pickle_opens_and_plays_on_to_the_same_end(matches, kind):
    for match in matches:
        if kind == "save":
            state = trickrules.restore(match["save"])
        else:
            state = pickle.loads(base64.b64decode(match["pickle"]))
        at, moments = match["saved_at"], match["moments"]
        events = [event for moment in moments[: at + 1] for event in moment["events"]]
        assert [str(move) for _, move in state.history] == match["played"][:at]
        today = recording.of_released_types(event.to_dict() for event in state.events)
        assert [event["type"] for event in today] == [e["type"] for e in events]
        assert_kept(recording.see(state, 0)["values"], moments[at]["values"], match["options"])
        for move in match["played"][at:]:
            state = state.apply(move)
        assert_kept(recording.see(state, 0)["values"], moments[-1]["values"], match["options"])
