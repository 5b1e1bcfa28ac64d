"""Tables in SQLite. Each method that writes has reached the disk by the time it returns."""

import sqlite3
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

import trickrules

# A match is a save, which holds the ruleset and the seed, plus one row for each move since.
# `at` only puts the moves in order: it may have gaps, and is never compared with a count of events,
# which a new release may change. A `seat` of NULL is whichever seat was to move.
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS tables (id TEXT PRIMARY KEY, opening TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS seats (
    table_id TEXT NOT NULL, seat INTEGER NOT NULL, name TEXT NOT NULL, token_hash TEXT,
    PRIMARY KEY (table_id, seat)
);
CREATE TABLE IF NOT EXISTS moves (
    table_id TEXT NOT NULL, at INTEGER NOT NULL, move TEXT NOT NULL, seat INTEGER,
    PRIMARY KEY (table_id, at)
);
CREATE TABLE IF NOT EXISTS last_matches (
    table_id TEXT PRIMARY KEY, number INTEGER NOT NULL, ending TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS failures (
    table_id TEXT PRIMARY KEY, file TEXT, line INTEGER, message TEXT, source TEXT
);
"""


@dataclass(frozen=True)
class Player:
    name: str
    token_hash: str | None = None
    """`None` for a bot."""

    @property
    def is_bot(self) -> bool:
        return self.token_hash is None


@dataclass(frozen=True)
class Failure:
    """Where and how the ruleset went wrong on a bot's move, which ends the match."""

    file: str
    line: int
    message: str
    source: str


@dataclass(frozen=True)
class LastMatch:
    number: int
    """How many matches the table has finished."""
    ending: trickrules.State


class Store:
    def __init__(self, path: Path) -> None:
        # The file gives away every hand, so only its owner may read it.
        path.touch(mode=0o600)
        # A short timeout, because the whole server waits while another program holds the lock.
        self._db = sqlite3.connect(path, timeout=0.25)
        self._db.executescript(SCHEMA)
        # A file from a server that took no move out of turn has no such column.
        if ("seat",) not in self._db.execute(
            "SELECT name FROM pragma_table_info('moves')"
        ).fetchall():
            self._db.execute("ALTER TABLE moves ADD COLUMN seat INTEGER")

    def close(self) -> None:
        self._db.close()

    def begin_match(
        self, table: str, opening: trickrules.State, last: LastMatch | None = None
    ) -> None:
        with self._db:
            self._write_match(table, opening)
            self._db.execute("DELETE FROM failures WHERE table_id = ?", (table,))
            if last:
                row = table, last.number, last.ending.save()
                self._db.execute("REPLACE INTO last_matches VALUES (?, ?, ?)", row)

    def set_players(
        self, table: str, players: dict[int, Player], state: trickrules.State | None = None
    ) -> None:
        """With a `state`, the match changes too, in a way that no move stands for."""
        rows = [(table, seat, p.name, p.token_hash) for seat, p in players.items()]
        with self._db:
            self._db.execute("DELETE FROM seats WHERE table_id = ?", (table,))
            self._db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?)", rows)
            if state:
                self._write_match(table, state)

    def add_moves(self, table: str, moves: Iterable[tuple[int, trickrules.Move]]) -> None:
        after_the_last = "SELECT :id, coalesce(max(at) + 1, 0), :move, :seat FROM moves"
        with self._db:
            self._db.executemany(
                f"INSERT INTO moves {after_the_last} WHERE table_id = :id",
                [{"id": table, "move": str(move), "seat": seat} for seat, move in moves],
            )

    def set_failure(self, table: str, failure: Failure) -> None:
        row = table, *astuple(failure)
        with self._db:
            self._db.execute("REPLACE INTO failures VALUES (?, ?, ?, ?, ?)", row)

    def state(self, table: str) -> trickrules.State | None:
        """The table's match as it stands, or `None` if there is no such table."""
        row = self._db.execute("SELECT opening FROM tables WHERE id = ?", (table,)).fetchone()
        if row is None:
            return None
        state = trickrules.restore(row[0])
        query = "SELECT move, seat FROM moves WHERE table_id = ? ORDER BY at"
        for move, seat in self._db.execute(query, (table,)).fetchall():
            state = state.apply(move, seat=None if seat == state.turn else seat)
        return state

    def players(self, table: str) -> dict[int, Player]:
        query = "SELECT seat, name, token_hash FROM seats WHERE table_id = ? ORDER BY seat"
        return {seat: Player(*rest) for seat, *rest in self._db.execute(query, (table,))}

    def failure(self, table: str) -> Failure | None:
        query = "SELECT file, line, message, source FROM failures WHERE table_id = ?"
        row = self._db.execute(query, (table,)).fetchone()
        return Failure(*row) if row else None

    def last_match(self, table: str) -> LastMatch | None:
        query = "SELECT number, ending FROM last_matches WHERE table_id = ?"
        row = self._db.execute(query, (table,)).fetchone()
        return LastMatch(row[0], trickrules.restore(row[1])) if row else None

    def _write_match(self, table: str, state: trickrules.State) -> None:
        self._db.execute("REPLACE INTO tables VALUES (?, ?)", (table, state.save()))
        self._db.execute("DELETE FROM moves WHERE table_id = ?", (table,))
