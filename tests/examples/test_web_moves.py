"""The web table's server with picks and answers given together, and with a released database."""

import json
import lzma
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.examples.web import Client, Server
from tests.release.recording import of_released_types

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
    (folder / "passing.trick").write_text(PASSING)
    (folder / "tables.sqlite3").write_bytes(released("tables.db.xz"))
    with Server(folder, "passing.trick") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def visit(server):
    with ExitStack() as sockets:
        yield lambda table, token=None: Client(sockets.enter_context(server.socket(table)), token)


def seated(visit, table):
    clients = visit(table), visit(table)
    for seat, client in enumerate(clients):
        client.ask("sit", seat=seat, name=f"Player {seat}")
    return [client.wait_for_turn() for client in clients]


def holds(new, old):
    """Whether some JSON has all that older JSON had."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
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
