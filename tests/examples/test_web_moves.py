"""The web table's server over whole matches: choices, waits, leaving, failures and old files."""

import json
import lzma
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.examples.web import DOOMED, KNOCKING, Client, Server
from tests.release.recording import of_released_types

pytestmark = pytest.mark.slow
# The server of commit 38db207 wrote this database, and sent these views to the seats' tokens.
RELEASED = Path(__file__).with_name("released")
PASSING = """\
game Passing "Both give two cards at once."
players 2
deck french
round:
    step deal: deal 4 to players
    step passing:
        ask players together:
            may give cs in 2 of hand: move cs to next(player).hand
    step play: play tricks
"""


def released(name):
    return lzma.decompress((RELEASED / name).read_bytes())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    own = {"passing": PASSING, "knocking": KNOCKING, "doomed": DOOMED, "edited": PASSING}
    for name, text in own.items():
        (folder / f"{name}.trick").write_text(text)
    (folder / "tables.sqlite3").write_bytes(released("tables.db.xz"))
    with Server(folder, *(f"{name}.trick" for name in own)) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def visit(server):
    with ExitStack() as sockets:
        yield lambda table, token=None, **hello: Client(
            sockets.enter_context(server.socket(table)), token, **hello
        )


def seated(visit, table, languages=(None, None)):
    clients = [visit(table, language=language) for language in languages]
    for seat, client in enumerate(clients):
        client.ask("sit", seat=seat, name=f"Player {seat}")
    return [client.until(lambda me: me.view) for client in clients]


def with_bots(visit, table, name="Ana"):
    client = visit(table, language="en")
    client.ask("sit", seat=0, name=name)
    client.ask("add_bots")
    return client.until(lambda me: me.view)


def names_at(client):
    return [player["name"] for player in client.update["seats"]]


def holds(new, old):
    """Whether some JSON has all that older JSON had, but for the wording of its events."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old.keys() - {"text"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("saved", json.loads(released("seats.json.xz")), ids=["julepe", "oh_hell"])
def test_a_released_table_opens_whole_and_goes_on(server, visit, saved):
    table = saved["table"]
    clients = [visit(table, seat["token"]).until(lambda me: me.view) for seat in saved["seats"]]
    for client, seat in zip(clients, saved["seats"], strict=True):
        events = of_released_types(client.view["events"])
        assert client.view["event_count"] == len(client.view["events"])
        assert holds(client.view | {"events": events, "event_count": len(events)}, seat["view"])
        assert [player["name"] for player in client.update["seats"]] == ["Ana", "Bo", "Cleo"]
    felt = visit(table, saved["seats"][0]["token"], language="es").until(lambda me: me.felt).felt
    assert sorted(held["card"]["id"] for held in felt["hand"]) == sorted(clients[0].view["hand"])
    assert len(felt["sheet"]["rounds"]) == clients[0].view["round"] - 1
    assert server.http.get(f"/api/tables/{table}/rules").json()[0]["title"] == "Players"
    before, mover = server.stored_states(table)[-1], clients[clients[0].view["turn"]]
    move = mover.view["moves"][0]
    assert mover.ask("move", move=move, at=mover.view["event_count"]) == {"type": "ok"}
    assert server.stored_states(table)[-1] == before.apply(move)


def test_a_pick_counts_once_and_nobody_else_hears_of_it(server, visit):
    table = server.create("passing")
    ana, bo = seated(visit, table)
    place, (first, second, *_) = ana.place, ana.view["moves"]
    assert bo.ask("play_again")["rule"] == "not-over"  # Any update on its way has come by now.
    assert ana.move(first) == {"type": "ok"}
    assert ana.view["decision"]["picked"] == [first.split()[1]]
    assert ana.ask("move", move=second, **place)["rule"] == "stale"
    bo.socket.send(json.dumps({"type": "play_again"}))
    assert bo.receive()["type"] == "refused"
    assert len(server.stored_states(table)) == 2


def test_two_picks_in_one_message_are_refused(server, visit):
    ana, _ = seated(visit, server.create("passing"))
    assert ana.move(f"give {' '.join(ana.view['hand'][:2])}")["rule"] == "unknown-move"


def test_answers_out_of_turn_survive_a_killed_server(server, visit):
    table = server.create("passing")
    ana, bo = seated(visit, table)
    given = bo.view["hand"][:2]
    for client, card in ((bo, given[0]), (ana, ana.view["hand"][0]), (bo, given[1])):
        assert client.move(f"give {card}") == {"type": "ok"}
    server.kill()
    server.start()
    ana = visit(table, ana.token).wait_for_turn()
    assert (ana.view["turns"], len(ana.view["decision"]["picked"])) == ([0], 1)
    assert ana.move() == {"type": "ok"}
    assert set(given) <= set(ana.view["hand"])


def test_a_bot_answers_without_waiting_for_the_person_before_it(server, visit):
    ana = visit(server.create("passing"))
    ana.ask("sit", seat=0, name="Ana")
    ana.ask("add_bots")
    assert ana.until(lambda me: me.view and me.view["turns"] == [0]).view["moves"]


def test_stored_moves_keep_their_order_whatever_numbers_they_have(server, visit):
    table = server.create("cucumber", players=2)
    ana, bo = seated(visit, table)
    ana.move()
    # The first release numbered a move by its count of events, which may be any number here.
    with closing(sqlite3.connect(server.db)) as db, db:
        db.execute("UPDATE moves SET at = 500 WHERE table_id = ?", (table,))
    assert bo.wait_for_turn().move() == {"type": "ok"}
    assert [seat for seat, _ in server.stored_states(table)[-1].history] == [0, 1]


def test_a_choice_of_cards_is_made_whole_or_not_at_all(server, visit):
    table = server.create("hearts")
    ana = with_bots(visit, table)
    gifts, theirs = ana.view["moves"], server.stored_states(table)[0]["hand"][1][0]
    for wrong in ([*gifts[:2], gifts[0]], [gifts[0], f"give {theirs}"], gifts[:4]):
        assert ana.ask("choose", moves=wrong, **ana.place)["type"] == "refused"
    assert len(server.stored_states(table)) == 1
    place = ana.place
    assert ana.ask("choose", moves=gifts[:3], **place) == {"type": "ok"}
    assert ana.ask("choose", moves=gifts[3:6], **place)["rule"] == "stale"
    assert [str(move) for _, move in server.stored_states(table)[3].history] == gifts[:3]


def test_the_table_waits_for_a_player_until_they_ask_to_speak(server, visit):
    table = server.create("knocking")
    ana, bo = seated(visit, table)
    assert ana.view["decision"]["optional"] is False
    assert ana.ask("speak", on=True) == {"type": "ok"}
    ana.move(f"play {ana.view['hand'][0]}")
    assert ana.view["moves"] == ["wait", "knock"]
    ana.move("wait")
    bo.wait_for_turn().move(f"play {bo.view['hand'][0]}")
    state = server.stored_states(table)[-1]
    assert (state["trick_number"], state.decision.optional) == (2, False)


def test_a_failure_on_a_bots_move_is_shown_with_its_line_and_ends_the_match(server, visit):
    ana = with_bots(visit, server.create("doomed")).until(lambda me: "failure" in me.update)
    failure = ana.update["failure"]
    assert (failure["file"], failure["line"]) == ("doomed.trick", 8)
    assert failure["source"] == "may divide: share = 1 // dealer.tricks"
    assert "zero" in failure["message"]
    assert ana.ask("move", move="divide", **ana.place)["rule"] == "rule-failure"
    assert ana.ask("play_again") == {"type": "ok"}


def test_a_typo_in_a_served_ruleset_spoils_only_that_game_until_it_is_mended(server):
    def menu():
        return {game["id"]: game for game in server.http.get("/api/games").json()}

    file = server.db.with_name("edited.trick")
    file.write_text(PASSING.replace("of hand", "of hnad"))
    games = menu()
    assert "edited.trick:8" in games["edited"]["error"]
    assert [id for id, game in games.items() if "error" in game] == ["edited"]
    assert games["hearts"]["seat_counts"] == [4]
    file.write_text(PASSING.replace("players 2", "players 2..3"))
    assert menu()["edited"]["seat_counts"] == [2, 3]


def test_a_damaged_catalog_of_a_served_ruleset_is_named(server, visit):
    table = server.create("knocking")
    catalog = server.db.with_name("knocking.es.po")
    catalog.write_text("msgid oops")
    assert "knocking.es.po" in server.http.get(f"/api/tables/{table}?language=es").json()["message"]
    assert visit(table, language="es").reply()["rule"] == "bad-catalog"
    catalog.unlink()


def test_no_two_at_a_table_share_a_name(server, visit):
    table = server.create("hearts")
    for seat, name in ((3, "María"), (1, "maria")):
        visit(table).ask("sit", seat=seat, name=name)
    assert names_at(with_bots(visit, table, "Ada")) == ["Ada", "maria 2", "Bruno", "María"]


def test_a_person_keeps_a_name_that_an_older_database_gave_a_bot_too(server, visit):
    table = server.create("cucumber", players=2)
    with closing(sqlite3.connect(server.db)) as db, db:
        rows = [(table, 0, "Ada", None), (table, 1, "Ada", "a hash")]
        db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?)", rows)
    assert names_at(visit(table).until(lambda me: True)) == ["Ada 2", "Ada"]


def test_the_last_result_and_its_log_outlast_play_again(server, visit):
    table = server.create("cucumber", players=2, limit=1)
    ana = with_bots(visit, table)
    while not ana.wait_for_turn().view["over"]:
        ana.move()
    with server.socket(table) as socket:
        ending = Client(socket, ana.token, language="en").until(lambda me: me.felt).felt
    assert ana.ask("play_again") == {"type": "ok"}
    # With nobody at the table, the next visitor gets what the database holds.
    ana.socket.close()
    back = visit(table, ana.token, language="en").until(lambda me: me.felt)
    assert not back.view["over"]
    assert ending["sheet"]["rounds"]
    for key in ("prompt", "sheet", "log"):
        assert back.update["last_match"][key] == ending[key]


def test_leaving_before_the_start_frees_the_seat(server, visit):
    table = server.create("hearts")
    ana = visit(table)
    ana.ask("sit", seat=2, name="Ana")
    assert ana.ask("leave") == {"type": "ok"}
    assert visit(table).until(lambda me: True).update["seats"] == [None] * 4
    assert visit(table, ana.token).reply()["rule"] == "bad-token"


@pytest.mark.parametrize("retire", [False, True])
def test_a_bot_plays_for_one_who_leaves_and_a_retired_seat_goes_out(server, visit, retire):
    table = server.create("cucumber", players=3, limit=999)
    bo = visit(table)
    bo.ask("sit", seat=1, name="Bo")
    ana = with_bots(visit, table)
    assert ana.ask("leave", retire=retire) == {"type": "ok"}
    assert ana.until(lambda me: me.update["seat"] is None).view["hand"] == []
    while bo.wait_for_turn().view["round"] == 1:
        bo.move()
    assert bo.update["seats"][0]["bot"]
    assert server.stored_states(table)[-1].players == ((1, 2) if retire else (0, 1, 2))


def test_each_player_is_told_things_in_their_own_language(server, visit):
    table = server.create("cucumber", players=2)
    ana, bo = seated(visit, table, languages=("es-AR", "../locales/es.po"))
    assert [ana.felt["round"], bo.felt["round"]] == ["Mano 1", "Round 1"]
    assert ana.ask("play_again")["message"] == "La partida aún no ha terminado"
    assert bo.move(f"play {bo.view['hand'][0]}")["message"] == "It is Player 0's turn"
    rules = [server.http.get(f"/api/tables/{table}/rules?language={code}") for code in ("es", "x")]
    assert [each.json()[0]["title"] for each in rules] == ["Jugadores", "Players"]
