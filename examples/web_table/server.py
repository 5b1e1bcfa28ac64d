"""A multiplayer card table for any ruleset: `python examples/web_table/server.py`."""

import argparse
import asyncio
import json
import mimetypes
import re
import secrets
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import trickrules

try:
    import uvicorn
    import websockets  # noqa: F401  (without it, uvicorn starts but turns every socket away)
    from starlette.applications import Starlette
    from starlette.requests import Request
    from starlette.responses import FileResponse, Response
    from starlette.routing import Mount, Route, WebSocketRoute
    from starlette.staticfiles import StaticFiles
    from starlette.websockets import WebSocket, WebSocketDisconnect
except ModuleNotFoundError as missing:
    raise SystemExit(
        f"this needs the `web` extra ({missing.name} is missing): "
        'run `pip install ".[web]"` in the trickrules checkout'
    ) from None

import lobby
import texts
from refusals import Refused, by_the_rules
from store import Store
from table import BotSettings, Table, Visitor, fails_at, log
from texts import N_

LARGEST_MESSAGE = 4096
STATIC = Path(__file__).parent / "static"
STATIC_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
PAGE_HEADERS = {
    # Even if some text did become markup, it could load and run nothing.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}
MARKED = re.compile(r'\b_\(\s*"([^"]+)"|\bdata-text>([^<]+)<')
NO_TABLE = N_("There is no such table")
NOT_STORED = N_("The server could not store that, so nothing has changed. Try again")
TYPES = "move, choose, speak, sit, add_bots, leave, play_again or ping"

KINDS: dict[type, str] = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}

T = TypeVar("T")


class Server:
    def __init__(self, rulesets: Mapping[str, str | Path], store: Store, bots: BotSettings) -> None:
        self._rulesets, self._store, self._bots = rulesets, store, bots
        self._open_tables: dict[str, Table] = {}
        # The Windows registry may call a script plain text, which a browser then refuses to run.
        for suffix, media_type in STATIC_TYPES.items():
            mimetypes.add_type(media_type, suffix)
        self.app = Starlette(
            routes=[
                Route("/", self.page),
                Route("/t/{table}", self.page),
                Route("/api/texts", self.page_texts),
                Route("/api/games", self.games),
                Route("/api/tables", self.create, methods=["POST"]),
                Route("/api/tables/{table}", self.describe),
                Route("/api/tables/{table}/rules", self.rules),
                WebSocketRoute("/api/tables/{table}/socket", self.socket),
                Mount("/static", StaticFiles(directory=STATIC)),
            ],
            exception_handlers={trickrules.TranslationError: bad_catalog},
        )

    async def page(self, request: Request) -> Response:
        return FileResponse(STATIC / "index.html", headers=PAGE_HEADERS)

    async def page_texts(self, request: Request) -> Response:
        words = words_for(request)
        # Translators: The name of the catalog's own language, in that language.
        names = {code: texts.narrator(code).text("English") for code in texts.languages()}
        translated = {text: words.text(text) for text in marked_in_pages()}
        return respond({"language": words.language, "languages": names, "texts": translated})

    async def games(self, request: Request) -> Response:
        language = language_of(request)
        menu = (lobby.entry(id, source, language) for id, source in self._rulesets.items())
        return respond(await asyncio.to_thread(list, menu))

    async def create(self, request: Request) -> Response:
        words = words_for(request)
        try:
            wanted = parse(await read_body(request))
            # A client picks from the menu. It never names a file.
            source = self._rulesets.get(need(wanted, "game", str))
            if source is None:
                raise Refused("no-game", N_("This server has no such game"))
            options = need({"options": {}} | wanted, "options", dict)
            opening = await asyncio.to_thread(lambda: trickrules.load(source, **options).start())
            id = secrets.token_urlsafe(12)
            self._store.begin_match(id, opening)
        except Refused as refused:
            return respond(refused.to_dict(words), 413 if refused.rule == "too-large" else 400)
        except trickrules.TrickrulesError as error:
            return respond(Refused("bad-options", "{why}", why=str(error)).to_dict(words), 400)
        except sqlite3.Error:
            log.exception("could not store a new table")
            return respond(Refused("not-stored", NOT_STORED).to_dict(words), 503)
        return respond({"table": id}, 201)

    async def describe(self, request: Request) -> Response:
        if table := self._table(request.path_params["table"]):
            return respond(lobby.described(table.state.game, language_of(request)))
        return respond(Refused("no-table", NO_TABLE).to_dict(words_for(request)), 404)

    async def rules(self, request: Request) -> Response:
        if table := self._table(request.path_params["table"]):
            words = texts.narrator(language_of(request), table.state.game)
            return respond(await asyncio.to_thread(words.rules))
        return respond(Refused("no-table", NO_TABLE).to_dict(words_for(request)), 404)

    async def socket(self, socket: WebSocket) -> None:
        await socket.accept()
        visitor = Visitor()
        with suppress(WebSocketDisconnect):
            try:
                hello = parse(await receive(socket))
                if hello.get("type") != "hello":
                    raise Refused("malformed", "The first message must be `hello`")
                token = None if hello.get("token") is None else need(hello, "token", str)
                if hello.get("language") is not None:
                    visitor.language = need(hello, "language", str)
                await self._visit(socket, visitor, token)
            except Refused as refused:
                await send(socket, refused.to_dict(texts.narrator(visitor.language or "en")))
                await socket.close(1008)

    async def _visit(self, socket: WebSocket, visitor: Visitor, token: str | None) -> None:
        table = self._table(socket.path_params["table"])
        if table is None:
            raise Refused("no-table", NO_TABLE)
        try:
            texts.narrator(visitor.language or "en", table.state.game)
        except trickrules.TranslationError as error:
            raise damaged(error) from None
        table.arrive(visitor, token)
        self._open_tables[table.id] = table
        updates = asyncio.create_task(send_updates(socket, table, visitor))
        try:
            while True:
                await send(socket, answer(table, visitor, await receive(socket)))
        finally:
            updates.cancel()
            table.disconnect(visitor)
            if not table.visitors:
                del self._open_tables[table.id]

    def _table(self, id: str) -> Table | None:
        """Only tables with visitors stay in memory, so a restart is no special case."""
        if id in self._open_tables:
            return self._open_tables[id]
        state = self._store.state(id)
        return None if state is None else Table(id, state, self._store, self._bots)


def answer(table: Table, visitor: Visitor, text: str | bytes) -> dict[str, Any]:
    """Every message gets one reply: `ok` once stored, `refused`, or `pong`."""
    words = texts.narrator(visitor.language or "en")
    try:
        return obey(table, visitor, parse(text))
    except Refused as refused:
        return refused.to_dict(words)
    except trickrules.IllegalMove as illegal:
        return by_the_rules(illegal.refusal, visitor.felt.say if visitor.felt else None)
    except trickrules.RuleFailure as failure:
        log.error("the ruleset failed at table %s\n%s", table.id, failure)
        # The match goes on, and the failure's own message could name a hidden card.
        return fails_at(failure.line).to_dict(words)
    except sqlite3.Error:
        log.exception("could not store a change to table %s", table.id)
        return Refused("not-stored", NOT_STORED).to_dict(words)


def obey(table: Table, visitor: Visitor, message: dict[str, Any]) -> dict[str, Any]:
    message = {"picked": 0, "retire": False} | message
    match message.get("type"):
        case "move":
            move, at = need(message, "move", str), need(message, "at", int)
            table.move(visitor, move, at, need(message, "picked", int))
        case "choose":
            moves, at = need(message, "moves", list), need(message, "at", int)
            if not moves or any(type(move) is not str for move in moves):
                raise Refused("malformed", "`moves` must hold one or more strings")
            table.choose(visitor, moves, at, need(message, "picked", int))
        case "speak":
            table.speak(visitor, need(message, "on", bool))
        case "sit":
            if token := table.sit(visitor, need(message, "seat", int), need(message, "name", str)):
                return {"type": "ok", "token": token}
        case "add_bots":
            table.add_bots(visitor)
        case "leave":
            table.leave(visitor, need(message, "retire", bool))
        case "play_again":
            table.play_again(visitor)
        case "ping":
            return {"type": "pong"}
        case _:
            raise Refused("malformed", f"`type` must be {TYPES}")
    return {"type": "ok"}


async def send_updates(socket: WebSocket, table: Table, visitor: Visitor) -> None:
    """A slow client holds up nobody else, and catches up in a single update."""
    with suppress(WebSocketDisconnect):
        while await visitor.behind.wait():
            visitor.behind.clear()
            await send(socket, table.update_for(visitor))


async def receive(socket: WebSocket) -> str | bytes:
    frame = await socket.receive()
    if frame["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return frame.get("text") or frame.get("bytes") or ""


async def send(socket: WebSocket, message: dict[str, Any]) -> None:
    try:
        await socket.send_text(json.dumps(message))
    except RuntimeError:  # How Starlette reports a socket that has already closed.
        raise WebSocketDisconnect from None


async def read_body(request: Request) -> bytes:
    # Another site's page cannot send this type without asking first.
    if request.headers.get("content-type", "").split(";")[0].strip() != "application/json":
        raise Refused("malformed", "The content type must be application/json")
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_MESSAGE:
            raise Refused("too-large", f"A request has at most {LARGEST_MESSAGE} bytes")
    return body


def language_of(request: Request) -> str:
    return request.query_params.get("language", "en")


def words_for(request: Request) -> trickrules.Narrator:
    return texts.narrator(language_of(request))


@cache
def marked_in_pages() -> list[str]:
    """The texts of `_("…")` in the scripts, and of the elements that have `data-text`."""
    pages = (path.read_text("utf-8") for path in (STATIC / "index.html", *STATIC.glob("*.js")))
    return [a or b for page in pages for a, b in MARKED.findall(page)]


async def bad_catalog(request: Request, error: Exception) -> Response:
    return respond(damaged(error).to_dict(texts.narrator("en")), 500)


def damaged(error: Exception) -> Refused:
    return Refused("bad-catalog", "{why}", why=str(error))


def respond(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def parse(text: str | bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(text), dict):
            return message
    raise Refused("malformed", "A message must be a JSON object")


def need(message: Mapping[str, Any], key: str, kind: type[T]) -> T:
    value = message.get(key)
    if type(value) is not kind:
        raise Refused("malformed", f"`{key}` must be {KINDS[kind]}")
    return value


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="A multiplayer card table for any ruleset.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("rulesets", nargs="*", type=Path, metavar="FILE.trick", help="games of your own to offer")
    add("--host", default="127.0.0.1", help="the address to listen on")
    add("--port", type=int, default=8000, help="the port to listen on")
    add("--db", type=Path, default="tables.sqlite3", help="where tables are kept")
    add("--rollouts", type=int, default=1000, help="how hard a bot thinks about each move")
    add("--pause", type=float, default=0.8, help="seconds between the bots' moves")
    return parser


def main() -> None:
    parser = arguments()
    args = parser.parse_args()
    if args.rollouts < 1:
        parser.error("--rollouts must be at least 1")
    try:
        for path in args.rulesets:
            trickrules.load(path)
    except trickrules.TrickrulesError as error:
        raise SystemExit(str(error)) from None
    try:
        store = Store(args.db)
    except (OSError, sqlite3.Error) as error:
        parser.error(f"cannot keep tables in {args.db}: {error}")
    with closing(store):
        server = Server(lobby.sources(args.rulesets), store, BotSettings(args.rollouts, args.pause))
        print(f"Open http://{args.host}:{args.port}/ to play. Ctrl-C stops the server.", flush=True)
        uvicorn.run(
            server.app,
            host=args.host,
            port=args.port,
            ws_max_size=LARGEST_MESSAGE,
            log_level="warning",
        )


if __name__ == "__main__":
    main()
