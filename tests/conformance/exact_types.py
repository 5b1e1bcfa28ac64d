"""The exact Python type of every value that leaves the engine.

`True == 1`, so comparing values cannot tell a seat or a number from a bool. The types here are the
manual's. A shape is a type, a set of types, `Each` for a sequence, or a dict of shapes.
"""

import json

from attrs import asdict, frozen

from trickrules import HIDDEN, Card, Move, events

NONE, SECRET = type(None), type(HIDDEN)
KINDS = {"int": int, "player": int, "team": int, "bool": bool, "card": Card}
KINDS |= dict.fromkeys(("suit", "rank", "symbol"), str)

MOST_EVENTS = 200
"""Of one step's events, the last so many are checked. One case has a loop that records 200,000."""

BUILT_IN = {
    **dict.fromkeys(("round_number", "trick_number", "seat_count"), ("int", "game")),
    **dict.fromkeys(("dealer", "leader", "winner"), ("player", "game")),
    **dict.fromkeys(("players", "finalists", "winners", "opened"), ("set of player", "game")),
    **dict.fromkeys(("led", "previous", "best"), ("card", "game")),
    **dict.fromkeys(("stock", "trick", "played_cards", "unclaimed"), ("set of card", "game")),
    **dict.fromkeys(("hand", "won", "laid"), ("set of card", "player")),
    **dict.fromkeys(("chips", "tricks"), ("int", "player")),
    "final_trick": ("bool", "game"),
    "played": ("card", "player"),
    "agent": ("player", "player"),
    "partner": ("player", "player"),
    "team": ("team", "player"),
    "teams": ("set of team", "game"),
    "ranks": ("set of rank", "game"),
    "suits": ("set of suit", "game"),
}


@frozen
class Each:
    item: object
    container: type = tuple


PLACE = {"name": str, "seat": {int, NONE}, "team": {int, NONE}}
TRANSFER = {"source": PLACE, "target": PLACE, "cards": Each({Card, SECRET})}
EVENTS = {
    events.RoundStarted: {"round": int, "dealer": int},
    events.RoundEnded: {"round": int},
    events.Moved: {"seat": int, "move": Move, "acting_for": {int, NONE}},
    events.Opened: {"pile": PLACE, "cards": Each(Card)},
    events.Acting: {"seat": int, "acting_for": int, "cards": Each({Card, SECRET})},
    events.Dealt: TRANSFER,
    events.CardsMoved: TRANSFER,
    events.Shown: {"pile": PLACE, "cards": Each(Card)},
    events.TrickWon: {
        "number": int,
        "seat": {int, NONE},
        "card": {Card, NONE},
        "cards": Each(Card),
    },
    events.Paid: {"source": PLACE, "target": PLACE, "amount": int},
    events.VariableSet: {"variable": PLACE},
    events.Retired: {"seat": int},
    events.Eliminated: {"seat": int},
    events.MatchOver: {"winners": Each(int)},
}
POSITION = {
    "over": bool,
    "turn": {int, NONE},
    "turns": Each(int),
    "round": int,
    "dealer": int,
    "winners": Each(int),
    "players": Each(int),
    "retiring": Each(int),
    "event_count": int,
    "moves": Each(Move),
}
DECISION = {
    **dict.fromkeys(("acting_for", "least", "most"), frozenset({int, NONE})),
    **dict.fromkeys(("step", "prompt"), str),
    "seat": int,
    "optional": bool,
    "picked": Each(Card),
}
REFUSAL = {"rule": str, "message": str, "file": {str, NONE}, "line": {int, NONE}}


def check(value, shape, where):
    if isinstance(shape, dict):
        assert value.keys() == shape.keys(), where
        for key in shape:
            check(value[key], shape[key], (where, key))
    elif isinstance(shape, Each):
        assert type(value) is shape.container, where
        for item in value:
            check(item, shape.item, where)
    else:
        assert type(value) in (shape if isinstance(shape, set | frozenset) else {shape}), (
            where,
            value,
        )
        if type(value) is Move:
            check(value.args, Each({int, str, Card, SECRET}), value)
            # A whole choice of several cards, or of none, is in the log but is no single move.
            is_choice = len(value.args) != 1 and all(type(arg) is Card for arg in value.args)
            check(
                value.id, NONE if HIDDEN in value.args else {int, NONE} if is_choice else int, value
            )


def as_json(shape):
    if isinstance(shape, dict):
        return {key: as_json(part) for key, part in shape.items()}
    if isinstance(shape, Each):
        return Each(as_json(shape.item), list)
    types = shape if isinstance(shape, set | frozenset) else {shape}
    return {str if each in (Card, Move, SECRET) else each for each in types}


class Types:
    """Checks the states of one match, and all that can be had from them."""

    def __init__(self, game):
        self._events = 0
        declared = {
            name: (each.type, each.per) for name, each in {**game.declared, **game.displays}.items()
        }
        self._one, self._values = {}, {}
        for name, (kind, per) in (BUILT_IN | declared).items():
            element = {KINDS[kind.removeprefix("set of ")], SECRET}
            shape = Each(element) if kind.startswith("set of ") else element | {NONE}
            self._one[name] = shape
            self._values[name] = shape if per == "game" else Each(shape)

    def checked(self, state):
        """The next state of a match, having checked it, its new events and its mover's view."""
        count = state.event_count
        since, self._events = max(self._events, count - MOST_EVENTS), count
        # Playouts, samples and observations read slots directly.
        check(state._slots[: state._runtime.program.size], Each(int, list), "slots")
        self._position(state, since)
        self._view(state.spectator_view() if state.over else state.view(state.turn), since)
        return state

    def check_end(self, state):
        self._view(state.view(0), max(state.event_count - MOST_EVENTS, 0))
        for seat, move in state.history:
            check(seat, int, "history")
            check(move, Move, "history")
        game, save = state.game, json.loads(state.save())
        options = {name: type(option.default) for name, option in game.option_info.items()}
        check(dict(game.options), options, "options")
        check(save["game"]["options"], options, "saved options")
        check((state.seed, save["version"], save["game"]["players"]), Each(int), "save")
        check(save["moves"] + save["dealt"], Each(str, list), "save")
        for name, table in game.tables.items():
            check(tuple(table.values()), Each(int), name)

    def _position(self, position, since):
        check({name: getattr(position, name) for name in POSITION}, POSITION, "position")
        for name in filter(position.__contains__, self._values):
            check(position[name], self._values[name], name)
        if not position.over:
            check(asdict(position.decision, recurse=False), DECISION, "decision")
        for event in position.events_since(since):
            self._event(event)
        for move in (*position.game.all_moves[:20], "no such move"):
            if refusal := position.why_not(move):
                check(asdict(refusal), REFUSAL, refusal)

    def _event(self, event):
        shape = EVENTS[type(event)] | {"step": {str, NONE}}
        if isinstance(event, events.VariableSet):
            shape = shape | {"value": self._one[event.variable.name]}
        values = {name: getattr(event, name) for name in shape}
        values |= {name: asdict(values[name]) for name in shape if shape[name] is PLACE}
        check(values, shape, event)
        check(event.to_dict(), as_json(shape | {"type": str, "text": str}), event)

    def _view(self, view, since):
        self._position(view, since)
        check(view.seat, {int, NONE}, "seat")
        data = view.to_dict(since=since)
        assert json.dumps(data.pop("events")) == json.dumps(
            [event.to_dict() for event in view.events_since(since)]
        )
        shape = POSITION | {
            **dict.fromkeys(("format", "game"), str),
            **dict.fromkeys(("version", "since"), int),
            **dict.fromkeys(("hand", "sorted_hand", "trumps_in_hand"), Each(Card)),
            "seat": {int, NONE},
            "decision": NONE if view.over else DECISION,
            "values": {name: self._values[name] for name in data["values"]},
            "displays": {name: self._values[name] for name in view.game.displays},
            "refused": Each(dict.fromkeys(("move", "rule", "message"), str)),
        }
        by_name = {key: shape[key] for key in ("values", "displays")}
        shape["rounds"] = Each({"number": int, "dealer": int, **by_name})
        trick = {"plays": Each(Each({int, Card})), "winner": {int, NONE}}
        shape["last_trick"] = trick if view.last_trick else NONE
        check(data, as_json(shape), "to_dict")
