"""What the web table's felt is given to draw, and the table's own texts. No server runs."""

import ast
import json
import random
import re
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

import trickrules
from tests.examples.web import SERVER, from_the_table
from tests.needs import need

payload, answers = from_the_table("payload"), from_the_table("answers")
NAMES = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit"]


def follower(game, seat, language="en"):
    names = NAMES[: game.seat_count]
    felt = payload.Felt(game, seat, names, language)
    return lambda state: felt.draw(state.view(seat), list(map(payload.Occupant, names)))


def drawn(state, seat=None):
    return follower(state.game, state.turn if seat is None else seat)(state)


def text(parts):
    return "".join(part if isinstance(part, str) else part["text"] for part in parts)


def offered(felt):
    offers = [offer for way in felt["card_moves"] for offer in way["moves"].values()]
    for group in felt["buttons"]:
        rows = group.get("rows", [{"buttons": [group]}])
        offers += [button for row in rows for button in row["buttons"]]
    return {offer["move"] for offer in offers if not offer["refusal"]}


def played_until(state, is_there):
    while not is_there(state):
        state = state.apply(state.moves[0])
    return state


@pytest.mark.parametrize("together", [False, True])
def test_hearts_asks_for_three_cards_and_marks_those_received(together):
    state = trickrules.load("hearts", pass_together=together).start(seed=1)
    felt = drawn(state)
    (way,) = felt["card_moves"]
    assert (way["least"], way["most"]) == (3, 3)
    assert "Give 3 cards to Bo" in text(felt["prompt"])
    assert not any(held["new"] for held in felt["hand"])
    state = played_until(state, lambda now: now.decision.step == "play")
    given = {str(move.args[0]) for seat, move in state.history if seat == 3}
    assert {held["card"]["id"] for held in drawn(state, 0)["hand"] if held["new"]} == given
    state = played_until(state, lambda now: now["trick_number"] == 2)
    assert not any(held["new"] for held in drawn(state, 0)["hand"])


def test_julepes_discards_are_one_choice_that_ends_with_done():
    state = trickrules.load("julepe", players=3).start(seed=1)
    state = played_until(state, lambda now: now.decision.step == "exchange")
    (way,) = drawn(state)["card_moves"]
    assert (way["least"], way["most"]) == (1, 5)
    discards = list(state.moves[:2])
    assert answers.choice(state, state.turn, discards) == [*discards, state.game.move("done")]


@pytest.mark.parametrize(("language", "said"), [("en", "I call truco"), ("es", "¡Truco!")])
def test_a_bubble_has_what_its_player_would_say(language, said):
    state = trickrules.load("truco").start(seed=1).apply("cantar truco")
    assert text(follower(state.game, 1, language)(state)["seats"][0]["said"]) == said


def test_a_card_to_a_trick_needs_no_confirming_and_cannot_begin_a_run_of_moves():
    state = trickrules.load("cucumber").start(seed=1)
    assert "confirm" not in drawn(state)["card_moves"][0]
    with pytest.raises(from_the_table("refusals").Refused):
        answers.choice(state, state.turn, state.moves[:2])


def test_hard_score_shows_the_penalty_points_and_the_limit():
    game = trickrules.load("cucumber", hard_score=True, limit=77)
    state = played_until(game.start(seed=1), lambda now: now.round == 3)
    felt = drawn(state)
    assert [seat["score"]["value"] for seat in felt["seats"]] == list(state["score"])
    assert "77" in [text(fact["value"]) for fact in felt["facts"]]
    first, second = (result["score"] for result in state.rounds)
    sheet = felt["sheet"]
    assert [row["values"] for row in sheet["rounds"]] == [list(first), list(second)]
    assert sheet["rounds"][1]["gains"] == [b - a for a, b in zip(first, second, strict=True)]
    assert sheet["totals"][-1] == {"label": "Chips", "values": [-1] * 4}


def test_labels_and_displays_are_shown_and_a_name_with_an_underscore_is_not():
    game = trickrules.loads(
        'game Shown extends cucumber\ndisplay left per player "Cards left" = count(hand)\n'
        'display _kept "Book-keeping" = 1\nround:\n    var rate "Going rate" = 4\n'
    )
    felt = drawn(game.start())
    assert list(map(text, felt["seats"][1]["tags"])) == ["Cards left 7"]
    facts = {fact["label"]: text(fact["value"]) for fact in felt["facts"]}
    assert facts["Going rate"] == "4"
    assert "Book-keeping" not in facts


@pytest.mark.slow
@pytest.mark.parametrize("name", trickrules.catalog())
def test_every_game_offers_just_its_legal_moves_and_can_be_played_by_them(name):
    game, chance = trickrules.load(name), random.Random(1)
    state, draw = game.start(seed=1), follower(game, 0, "es")
    for _ in range(150):
        if state.over or state.round > 1:
            break
        seat, moves = state.turn, [chance.choice(state.moves)]
        if seat == 0:
            felt = json.loads(json.dumps(draw(state)))
            assert offered(felt) == set(map(str, state.moves))
            for way in felt["card_moves"]:
                if "confirm" in way and str(moves[0]) in (m["move"] for m in way["moves"].values()):
                    moves = answers.choice(state, seat, moves[:1])
        for move in moves:
            state = state.apply(move, seat=seat)
    assert len(draw(state)["sheet"]["rounds"]) == len(state.rounds)
    rules = json.dumps(trickrules.Narrator(game).rules())
    assert '"title": "A round"' in rules
    assert "\\u0002" not in rules


@pytest.mark.slow
def test_the_payload_needs_no_server_database_or_thread():
    code = "import sys, trickrules; a = {*sys.modules}; import payload; print({*sys.modules} - a)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=SERVER.parent, capture_output=True, text=True, check=True
    )
    loaded = ast.literal_eval(done.stdout)
    assert {"payload", "answers"} <= loaded
    assert not loaded & {"starlette", "sqlite3", "asyncio", "threading", "table", "store"}


def test_the_felts_scripts_reach_nothing_outside_their_folder():
    for script in (SERVER.parent / "static" / "felt").glob("*.js"):
        assert not re.search(r'from "(?!\./\w+\.js")|WebSocket|fetch\(', script.read_text("utf-8"))


def marked_in_python():
    trees = (ast.parse(path.read_text("utf-8")) for path in SERVER.parent.glob("*.py"))
    for call in (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)):
        is_marked = ast.unparse(call.func).endswith(("N_", ".text"))
        if is_marked and isinstance(call.args[0], ast.Constant):
            yield call.args[0].value


def test_every_text_of_the_table_has_its_spanish_and_none_is_spare():
    need("starlette", "uvicorn", "websockets")
    wanted = {*marked_in_python(), *from_the_table("server").marked_in_pages()}
    with (SERVER.parent / "locales" / "es.po").open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id and not entry.fuzzy]
    forms = [(e.id, e.string) if e.pluralizable else ((e.id,), (e.string,)) for e in entries]
    assert {ids[0] for ids, strings in forms if all(strings)} == wanted


def test_every_text_in_the_page_is_marked_for_translation():
    page = (SERVER.parent / "static" / "index.html").read_text("utf-8")
    unmarked = re.findall(r"<(?![^>]*data-text)[^>]*>\s*([^<\s][^<]*)", page)
    assert unmarked == ["This card table needs JavaScript."]
