"""The web table's server, through its own sockets."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

import trickrules
from tests.examples.web import SERVER, Client, Server
from tests.needs import need

BROKEN = """\
game Broken "Divides by the number of tricks that nobody has won"
players 2
deck french
round:
    var share = 0
    step deal: deal 1 to players
    step bid:
        ask dealer:
            may divide: share = 1 // dealer.tricks
            may pass
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    (folder / "broken.trick").write_text(BROKEN)
    with Server(folder, "broken.trick") as running:
        yield running


@pytest.fixture
def visit(server):
    with ExitStack() as sockets:
        yield lambda table, token=None: Client(sockets.enter_context(server.socket(table)), token)


@pytest.fixture
def table(server):
    return server.create("cucumber", players=2, limit=1)


def seated(visit, table):
    ana, bo = visit(table), visit(table)
    assert ana.ask("sit", seat=0, name="Ana")["type"] == "ok"
    assert bo.ask("sit", seat=1, name="Bo")["type"] == "ok"
    return ana.until(lambda me: me.view), bo.until(lambda me: me.view)


@pytest.mark.slow
def test_the_menu_offers_every_bundled_game_and_the_hosts_own(server):
    assert [game["id"] for game in server.http.get("/api/games").json()] == [
        "broken",
        *trickrules.catalog(),
    ]


def test_a_client_gets_its_own_view_and_a_watcher_the_spectators(server, visit, table):
    ana, bo = seated(visit, table)
    watcher = visit(table).until(lambda me: me.view)
    (state,) = server.stored_states(table)
    assert ana.view == state.view(0).to_dict(since=ana.view["since"])
    assert bo.view == state.view(1).to_dict(since=bo.view["since"])
    assert watcher.view == state.spectator_view().to_dict()
    assert watcher.update.keys() == {"type", "seat", "seats", "view", "sentences"}
    assert watcher.update["sentences"] == [e.parts() for e in state.spectator_view().events]


def test_nobody_sees_a_card_or_moves_while_seats_can_change(visit, table):
    ana = visit(table)
    ana.ask("sit", seat=0, name="Ana")
    token = ana.token
    assert ana.ask("move", move="play AS", at=3)["rule"] == "not-started"
    assert ana.ask("sit", seat=1, name="Ana") == {"type": "ok"}
    again = visit(table, token).until(lambda me: True)
    assert (again.update["seat"], again.update["seats"][0], again.view) == (1, None, None)


@pytest.mark.parametrize("seat", [0, 1, 2, -1])
def test_a_seat_that_is_taken_or_does_not_exist_is_refused(visit, table, seat):
    ana, _ = seated(visit, table)
    assert visit(table).ask("sit", seat=seat, name="Cy")["rule"] == "seat-taken"
    assert ana.ask("sit", seat=seat, name="Ana")["rule"] == "seat-taken"


@pytest.mark.parametrize("name", ["", "  ", "x" * 25, "a\x00b", "\x1b[31m", "\ud800"])
def test_a_name_is_short_printable_text(visit, table, name):
    assert visit(table).ask("sit", seat=0, name=name)["rule"] == "bad-name"


def test_a_token_is_long_is_not_stored_and_opens_one_table_only(server, visit, table):
    ana, bo = seated(visit, table)
    assert ana.token != bo.token
    assert len(bytes.fromhex(ana.token)) == 32
    with closing(sqlite3.connect(server.db)) as db:
        assert ana.token not in "".join(db.iterdump())
    assert visit(server.create("cucumber"), ana.token).reply()["rule"] == "bad-token"
    for token in ("", ana.token[:-1], "\ud800"):
        assert visit(table, token).reply()["rule"] == "bad-token"


def test_a_watcher_can_change_nothing(visit, table):
    watcher = visit(table)
    assert watcher.ask("add_bots")["rule"] == "no-seat"
    ana, _ = seated(visit, table)
    move = {"move": ana.view["moves"][0], "at": ana.view["event_count"]}
    assert watcher.ask("move", **move)["rule"] == "no-seat"
    assert watcher.ask("play_again")["rule"] == "no-seat"


def test_a_move_out_of_turn_or_against_the_rules_is_refused_with_its_reason(server, visit, table):
    ana, bo = seated(visit, table)
    assert bo.move(f"play {bo.view['hand'][0]}") == {
        "type": "refused",
        "rule": "not-your-turn",
        "message": "It is seat 0's turn",
    }
    assert ana.move(f"play {bo.view['hand'][0]}")["rule"] == "not-in-hand"
    assert ana.move("juggle \ud800")["rule"] == "unknown-move"
    assert len(server.stored_states(table)) == 1


def test_a_move_sent_twice_counts_once(server, visit):
    table = server.create("broken")
    _, bo = seated(visit, table)
    move = {"move": "pass", "at": bo.view["event_count"]}
    assert bo.ask("move", **move) == {"type": "ok"}
    assert bo.ask("move", **move)["rule"] == "stale"
    assert len(server.stored_states(table)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "",
        "play AS",
        "[]",
        "[" * 4000,
        b"\xff\x00",
        '{"type": "shuffle"}',
        '{"type": ["move"]}',
        '{"type": "move", "move": "play AS"}',
        '{"type": "move", "move": 7, "at": 3}',
        '{"type": "move", "move": "play AS", "at": true}',
        '{"type": "choose", "moves": [], "at": 3}',
        '{"type": "choose", "moves": [["play AS"]], "at": 3}',
        '{"type": "leave", "retire": "yes"}',
        '{"type": "sit", "seat": "0", "name": "Ana"}',
    ],
    ids=lambda text: repr(text[:50]),
)
def test_a_malformed_message_is_refused_and_play_goes_on(visit, table, text):
    ana, _ = seated(visit, table)
    ana.socket.send(text)
    assert ana.reply()["rule"] == "malformed"
    assert ana.move() == {"type": "ok"}


def test_a_socket_must_begin_with_hello_at_a_table_that_exists(server, visit, table):
    with server.socket(table) as socket:
        socket.send('{"type": "add_bots"}')
        assert json.loads(socket.recv())["rule"] == "malformed"
    assert visit("nowhere").reply()["rule"] == "no-table"
    assert server.http.get("/api/tables/nowhere").status_code == 404


def test_a_message_over_4096_bytes_is_turned_away(server, visit, table):
    from websockets.exceptions import ConnectionClosed

    ana, _ = seated(visit, table)
    ana.socket.send(" " * 4096)
    assert ana.reply()["rule"] == "malformed"
    ana.socket.send(" " * 4097)
    with pytest.raises(ConnectionClosed) as closed:
        ana.reply()
    assert closed.value.rcvd.code == 1009
    assert server.http.post("/api/tables", json={"game": "x" * 4096}).status_code == 413


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ({"game": "broken.trick"}, "no-game"),
        ({"game": ["hearts"]}, "malformed"),
        ({"game": "hearts", "options": []}, "malformed"),
        ({"game": "hearts", "options": {"players": 9}}, "bad-options"),
        ({"game": "hearts", "options": {"limit": [1]}}, "bad-options"),
        ({"game": "hearts", "options": {"source": 1}}, "bad-options"),
    ],
)
def test_a_table_is_opened_only_from_the_menu(server, body, rule):
    response = server.http.post("/api/tables", json=body)
    assert (response.status_code, response.json()["rule"]) == (400, rule)


def test_a_plain_form_cannot_open_a_table(server):
    headers = {"content-type": "text/plain"}
    response = server.http.post("/api/tables", content='{"game": "hearts"}', headers=headers)
    assert response.status_code == 400


def test_a_move_that_cannot_be_stored_is_not_made(server, visit, table):
    ana, _ = seated(visit, table)
    with closing(sqlite3.connect(server.db)) as db:
        db.execute("BEGIN IMMEDIATE")
        assert ana.move()["rule"] == "not-stored"
    assert visit(table, ana.token).until(lambda me: me.view).view["turn"] == 0
    assert ana.move() == {"type": "ok"}


def test_a_failing_ruleset_refuses_the_move_and_keeps_the_table(server, visit):
    _, bo = seated(visit, server.create("broken"))
    assert bo.move("divide")["message"] == "The ruleset fails at line 9"
    assert bo.move("pass") == {"type": "ok"}


def test_an_acknowledged_move_survives_a_killed_server(server, visit, table):
    ana, bo = seated(visit, table)
    move = {"move": ana.view["moves"][0], "at": ana.view["event_count"]}
    assert ana.ask("move", **move) == {"type": "ok"}
    server.kill()
    server.start()
    bo = visit(table, bo.token).wait_for_turn()
    assert bo.events[-1]["move"] == move["move"]
    assert bo.update["seats"][0] == {"name": "Ana", "bot": False, "online": False}
    assert visit(table, ana.token).ask("move", **move)["rule"] == "stale"


@pytest.mark.slow
def test_bots_fill_the_table_and_a_finished_match_can_be_played_again(server, visit, table):
    ana = visit(table)
    ana.ask("sit", seat=1, name="Ana")
    assert ana.ask("play_again")["rule"] == "not-over"
    assert ana.ask("add_bots") == {"type": "ok"}
    while not ana.wait_for_turn().view["over"]:
        assert ana.move() == {"type": "ok"}
    end = server.stored_states(table)[-1]
    assert ana.events == end.view(1).to_dict()["events"]
    assert ana.ask("play_again") == {"type": "ok"}
    ana.until(lambda me: me.view["moves"])
    start, now = server.stored_states(table)
    assert start.seed != end.seed
    assert ana.events == now.view(1).to_dict()["events"]


def test_the_server_listens_on_loopback_and_keeps_its_file_private(server):
    # The test's server was given no --host, and it prints the one that it binds.
    assert f"Open http://127.0.0.1:{server.port}/" in server.log.read_text()
    if sys.platform != "win32":
        assert server.db.stat().st_mode & 0o077 == 0


def test_a_mistake_in_the_hosts_ruleset_stops_the_server_with_its_line(tmp_path):
    need("starlette", "uvicorn", "websockets")
    (tmp_path / "typo.trick").write_text(BROKEN.replace("dealer.tricks", "dealer.trciks"))
    command = [sys.executable, SERVER, "typo.trick"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert "typo.trick:9" in done.stderr
    assert "Traceback" not in done.stderr


def test_files_keep_their_types_whatever_the_windows_registry_says(tmp_path, monkeypatch):
    types = {".css": "text/css", ".html": "text/html", ".js": "text/javascript"}
    types[".svg"] = "image/svg+xml"
    (tmp_path / "sitecustomize.py").write_text(
        f"import mimetypes\nfor suffix in {list(types)}: mimetypes.add_type('text/plain', suffix)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with Server(tmp_path) as server:
        for file in (SERVER.parent / "static").rglob("*.*"):
            path = file.relative_to(SERVER.parent).as_posix()
            served = server.http.get(path).headers["content-type"]
            assert served.split(";")[0] == types[file.suffix]
