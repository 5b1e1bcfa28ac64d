import json
import random
from pathlib import Path

import pytest

import trickrules
from trickrules import RestoreError
from trickrules.engine import saves

GOLDEN = Path(__file__).with_name("saves")


def golden(name):
    return (GOLDEN / f"{name}-1.json").read_text(encoding="utf-8")


def test_the_golden_cucumber_save_opens():
    # The last trick was an eight under a king: 13 points.
    state = trickrules.restore(golden("cucumber"))
    assert (state.game.name, state.game.options["limit"]) == ("Cucumber", 21)
    assert (state.round, state.turn, state["score"], state["pozo"]) == (2, 1, (0, 13), 2)
    assert len(state.history) == 14


def test_the_golden_julepe_save_opens():
    # Three players put in 20 each, and the postre 20 more. All pass, and the next postre adds 20.
    state = trickrules.restore(golden("julepe"))
    assert (state.round, state.turn, state["plato"], state["chips"]) == (2, 2, 100, (960, 980, 960))
    assert [str(move) for _, move in state.history] == ["pass", "pass", "pass", "join"]
    assert {str(card) for card in state["hand"][1]} == {"AO", "3O", "RO", "CO", "SO"}


def test_a_save_opens_without_its_files(tmp_path):
    (tmp_path / "base.trick").write_text('game Base extends cucumber "A parent"\noption limit = 5')
    (tmp_path / "mine.trick").write_text('game Mío extends "base.trick" "Ñ"', encoding="utf-8")
    state = trickrules.load(tmp_path / "mine.trick", players=2).start()
    text = state.apply(state.moves[0]).save()
    for path in tmp_path.iterdir():
        path.unlink()
    assert trickrules.restore(text) == state.apply(state.moves[0])


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text + "\r\n",
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True, ensure_ascii=False),
    ],
)
def test_a_save_survives_other_tools(resave):
    state = (
        trickrules.load("julepe").start(deals=[{2: "AO", "turnup": "3O", 0: "RO"}]).apply("join")
    )
    assert trickrules.restore(resave(state.save())) == state


def test_a_newer_save_says_so():
    with pytest.raises(RestoreError, match="newer trickrules"):
        trickrules.restore(json.dumps({**json.loads(golden("julepe")), "version": 4}))


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", "null", "[" * 100_000, b"\xff\x00\x01", "9" * 9000]
)
def test_what_is_not_a_save_is_refused(text):
    with pytest.raises(RestoreError):
        trickrules.restore(text)


def test_any_damage_is_noticed():
    text, chooser = golden("cucumber"), random.Random(0)
    for _ in range(60):
        at = chooser.randrange(len(text) - 2)
        for damaged in (text[:at], text[:at] + ("7" if text[at] != "7" else "8") + text[at + 1 :]):
            with pytest.raises(RestoreError):
                trickrules.restore(damaged)


@pytest.mark.parametrize(
    "change",
    [
        {"moves": ["play AO"]},
        {"moves": [7]},
        {"dealt": []},
        {"dealt": ["AO"] * 8},
        {"dealt": ["nothing"]},
        {"seed": "seven"},
        {"deals": [{"9": "AO"}]},
        {"game": {"files": [], "decks": {}, "players": 3, "options": {}}},
        {
            "game": {
                "files": [{"name": "x", "text": "game"}],
                "decks": {},
                "players": 3,
                "options": {},
            }
        },
    ],
)
def test_an_impossible_save_is_refused_even_with_a_right_checksum(change):
    content = {**json.loads(golden("julepe")), **change}
    del content["checksum"]
    with pytest.raises(RestoreError, match="damaged"):
        trickrules.restore(json.dumps({**content, "checksum": saves._checksum(content)}))
