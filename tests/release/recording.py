"""What a program can see of a match, as plain data. It uses public names only.

To pin a release, check it out and run `python -m tests.release.recording tests/release/COMMIT`.
A pin is never recorded again.
"""

import base64
import json
import lzma
import pickle
import random
import sys
from pathlib import Path

import attrs

import trickrules

SEED = 7
LONGEST = 1500
"""Random play can keep a match going for a very long time."""
ADDED_EVENTS = {"round_ended"}


def plain(value):
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return value if value is None or isinstance(value, int | str) else str(value)


def describe(game):
    return {
        "name": game.name,
        "seat_counts": plain(game.seat_counts),
        "teams": plain(game.teams),
        "deck": [[str(card), card.rank, card.suit, card.name] for card in game.deck],
        "options": dict(game.options),
        "declared": {
            name: {key: getattr(each, key) for key in attrs.asdict(each)}
            for name, each in game.declared.items()
        },
        "tables": {name: list(table.values()) for name, table in game.tables.items()},
        "moves": {str(move): move.id for move in game.all_moves},
    }


def see(state, since):
    """A moment, as the host and the seat to act see it. Sentences are left free to improve."""
    view = state.view(state.turn or 0).to_dict(since=since)
    return {
        "turn": state.turn,
        "round": state.round,
        "dealer": state.dealer,
        "players": plain(state.players),
        "winners": plain(state.winners),
        "moves": [[str(move), move.id] for move in state.moves],
        "refused": {each["move"]: each["rule"] for each in view["refused"]},
        "values": {name: plain(state[name]) for name in view["values"]},
        "seen": view["values"],
        "events": [{k: v for k, v in each.items() if k != "text"} for each in view["events"]],
    }


def of_released_types(events):
    """Types of event may be added too, and a program passes over those that it does not know."""
    return [event for event in events if event["type"] not in ADDED_EVENTS]


def observe(encoder, view):
    """The vector's length, and its entries that are not zero."""
    vector = encoder.encode(view)
    return len(vector), {str(i): round(float(vector[i]), 4) for i in vector.nonzero()[0]}


def record(name, options):
    from trickrules.pettingzoo import Encoder

    game, chance = trickrules.load(name, **options), random.Random(SEED)
    encoder, states, played = Encoder(game), [game.start(seed=SEED)], []
    while not states[-1].over and len(played) < LONGEST:
        played.append(str(chance.choice(states[-1].moves)))
        states.append(states[-1].apply(played[-1]))
    counts, middle = [0, *(state.event_count for state in states)], len(played) // 2
    return {
        "game": name,
        "options": options,
        "description": describe(game),
        "played": played,
        "moments": [see(state, since) for state, since in zip(states, counts, strict=False)],
        "layout": {part: [span.start, span.stop] for part, span in encoder.layout.items()},
        "observations": [
            [at, seat, *observe(encoder, states[at].view(seat))]
            for at in range(len(states))
            if at < 20 or at % 13 == 0 or at == len(played)
            for seat in {states[at].turn or 0, at % game.seat_count}
        ],
        "saved_at": middle,
        "save": states[middle].save(),
        "pickle": base64.b64encode(pickle.dumps(states[middle])).decode(),
    }


def setups(name):
    """The default game, its smallest and largest tables, and each switch the other way."""
    game = trickrules.load(name)
    yield {}
    for players in sorted({min(game.seat_counts), max(game.seat_counts)} - {game.seat_count}):
        yield {"players": players}
    for option, value in game.options.items():
        if isinstance(value, bool):
            yield {option: not value}


def read(path):
    return json.loads(lzma.decompress(path.read_bytes()))


if __name__ == "__main__":
    for name in trickrules.catalog():
        matches = [record(name, options) for options in setups(name)]
        Path(sys.argv[1], f"{name}.json.xz").write_bytes(
            lzma.compress(json.dumps(matches).encode())
        )
