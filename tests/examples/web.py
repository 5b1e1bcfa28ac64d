"""A web table in its own process, and a plain client for it."""

import json
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

import trickrules
from tests.needs import need

EXAMPLES = Path(__file__).parents[2] / "examples"
SERVER = EXAMPLES / "web_table" / "server.py"
PATIENCE = 60
KNOCKING = """\
game Knocking "Anyone may knock before a card."
players 2
deck french
lead, follow:
    may knock by players where not knocked: player.knocked = true
round:
    var knocked per player = false
    step deal: deal 3 to players
    step play: play tricks
"""
DOOMED = """\
game Doomed "The dealer's only move divides by nothing."
players 2
deck french
round:
    var share = 0
    step bid:
        ask dealer:
            may divide: share = 1 // dealer.tricks
"""


def from_the_table(name, *beside):
    """One of the table's modules. They import each other by bare names, as scripts do."""
    with pytest.MonkeyPatch.context() as patch:
        for folder in (SERVER.parent, *beside):
            patch.syspath_prepend(folder)
        return import_module(name)


class Server:
    def __init__(self, folder, *arguments):
        need("starlette", "uvicorn", "websockets", "httpx")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.db, self.log = folder / "tables.sqlite3", folder / "server.log"
        self._folder = folder
        self._arguments = ["--port", str(self.port), "--pause", "0", "--rollouts", "4", *arguments]

    def __enter__(self):
        import httpx

        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=PATIENCE)
        self.start()
        return self

    def __exit__(self, *_):
        self.http.close()
        self.kill()

    def start(self):
        with self.log.open("a") as log:
            command = [sys.executable, SERVER, *self._arguments]
            self.process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        self.kill()
        pytest.fail(f"the server did not start:\n{self.log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def create(self, game, **options):
        response = self.http.post("/api/tables", json={"game": game, "options": options})
        assert response.status_code == 201, response.text
        return response.json()["table"]

    def socket(self, table):
        from websockets.sync.client import connect

        plain = socket.create_connection(("127.0.0.1", self.port))
        address = f"ws://127.0.0.1:{self.port}/api/tables/{table}/socket"
        # With a bounded queue, a client that has left updates unread is slow to close.
        return connect(address, sock=plain, max_queue=None)

    def stored_states(self, table):
        """Every true state of a table's match so far, from what is on the disk."""
        with closing(sqlite3.connect(self.db)) as db:
            (opening,) = db.execute("SELECT opening FROM tables WHERE id = ?", (table,)).fetchone()
            query = "SELECT move, seat FROM moves WHERE table_id = ? ORDER BY at"
            moves = db.execute(query, (table,)).fetchall()
        states = [trickrules.restore(opening)]
        for move, seat in moves:
            states.append(states[-1].apply(move, seat=seat))
        return states


class Client:
    def __init__(self, socket, token=None, **hello):
        self.socket, self.token = socket, token
        self.update, self.events = None, []
        socket.send(json.dumps({"type": "hello", "token": token, **hello}))

    @property
    def view(self):
        return self.update and self.update["view"]

    @property
    def felt(self):
        return self.update and self.update.get("felt")

    @property
    def place(self):
        """The fields that say which view a move answers."""
        decision = self.view["decision"]
        return {
            "at": self.view["event_count"],
            "picked": len(decision["picked"]) if decision else 0,
        }

    def receive(self):
        frame = json.loads(self.socket.recv(PATIENCE))
        if frame["type"] == "update":
            self.update = frame
            if self.view:
                self.events[self.view["since"] :] = self.view["events"]
        return frame

    def until(self, condition):
        while not (self.update and condition(self)):
            assert self.receive()["type"] == "update"
        return self

    def reply(self):
        while (frame := self.receive())["type"] == "update":
            pass
        self.token = frame.get("token", self.token)
        return frame

    def ask(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))
        return self.reply()

    def move(self, move=None):
        """Make a move, by default the last one offered, and wait to see it made."""
        before = self.place
        reply = self.ask("move", move=move or self.view["moves"][-1], **before)
        if reply["type"] == "ok":
            self.until(lambda me: me.place != before or not me.view["moves"])
        return reply

    def wait_for_turn(self):
        return self.until(lambda me: me.view and (me.view["moves"] or me.view["over"]))
