"""The part of the felt's payload that holds a seat's hand and moves. It needs no server."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import answers
from speech import Json, Speech

from trickrules import Card, Move, View
from trickrules.events import CardsMoved, Dealt, Event, Moved, Place

MOST_DIMMED = 3
"""More refused values than this would bury those that can be chosen, so none is shown."""


def choices(view: View, this_round: Sequence[Event], say: Speech) -> Json:
    owner, decision = answers.deciding_hand(view), view.decision
    cards = () if owner is None else view.in_order(view["hand"][owner])
    picked = Counter(decision.picked if decision else ())
    new, trumps = _received(view, this_round, owner), set(view.trumps)
    hand = [
        {
            "card": say.face(card),
            "trump": card in trumps,
            "picked": cards[:at].count(card) < picked[card],
            "new": cards[:at].count(card) < new[card],
        }
        for at, card in enumerate(cards)
    ]
    refused = view.to_dict(since=view.event_count)["refused"]
    offered = [*view.moves, *(view.game.move(each["move"]) for each in refused)]
    verbs = dict.fromkeys(move.verb for move in view.moves if answers.is_from_hand(view, move))
    others = [move for move in offered if not answers.is_from_hand(view, move)]
    return {
        "hand": hand,
        "card_moves": [_card_moves(view, verb, cards, say) for verb in verbs],
        "buttons": list(_buttons(view, others, say)),
    }


def _received(view: View, this_round: Sequence[Event], owner: int | None) -> Counter[Any]:
    """The cards that came to a hand after the deal, until it next plays to a trick."""
    received, is_dealt = Counter[Any](), False
    for event in this_round:
        if isinstance(event, Moved):
            is_dealt = True
            if answers.mover(event) == owner and view.game.kind_of(event.move) == "trick":
                received.clear()
        elif isinstance(event, Dealt | CardsMoved) and event.target == Place("hand", owner):
            received.update(event.cards if is_dealt else ())
    return received


def _offer(view: View, move: Move | str, say: Speech) -> Json:
    refusal = view.why_not(move)
    return {"move": str(move), "refusal": refusal and say.phrase(refusal)}


def _card_moves(view: View, verb: str, cards: Sequence[Card], say: Speech) -> Json:
    """What a tap on each card does: it plays at once, or else selects until `confirm`."""
    label = say.verb(verb, view)
    way = {
        "label": label,
        "moves": {str(card): _offer(view, f"{verb} {card}", say) for card in cards},
    }
    counts = answers.how_many(view, verb)
    if counts is None:
        return way
    least, most = counts
    out_of = f"/{most}" if least == most else ""
    confirm = [f"{label} ({count}{out_of})" if most > 1 else label for count in range(most + 1)]
    return way | {"least": least, "most": most, "confirm": confirm}


def _buttons(view: View, moves: Sequence[Move], say: Speech) -> Iterator[Json]:
    """One button for a bare verb; else a row for the moves that differ in their last argument."""
    legal = set(view.moves)
    for verb in dict.fromkeys(move.verb for move in sorted(moves, key=lambda m: bool(m.args))):
        own = sorted((move for move in moves if move.verb == verb), key=lambda move: move.id or 0)
        if not own[0].args:
            yield {"label": say.move(own[0], view), **_offer(view, own[0], say)}
            continue
        if len(own[0].args) > 1 or len(set(own) - legal) > MOST_DIMMED:
            own = [move for move in own if move in legal]
        rows: dict[tuple[Any, ...], Json] = {}
        for move in own:
            *first, last = say.arguments(move, view)
            label = [part for argument in first for part in (argument, " ")][:-1] or None
            row = rows.setdefault(move.args[:-1], {"label": label, "buttons": []})
            name = "".join(part["text"] for part in say.move(move, view))
            row["buttons"].append({"label": [last], "name": name, **_offer(view, move, say)})
        if rows:
            yield {"label": say.verb(verb, view), "rows": list(rows.values())}
