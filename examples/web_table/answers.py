"""Moves that a table puts together for a player, and the pace of its bots. It needs no server."""

from collections.abc import Collection, Iterator, Sequence

from refusals import Refused
from texts import N_

from trickrules import IllegalMove, Move, RuleFailure, SampleError, State, View
from trickrules.events import Moved, TrickWon


def mover(event: Moved) -> int:
    """Whose move it was, whoever made it."""
    return event.seat if event.acting_for is None else event.acting_for


def deciding_hand(view: View) -> int | None:
    """The seat whose cards are this view's to play now: its own, or one such as the dummy."""
    decision = view.decision
    if view.moves and decision and decision.acting_for is not None:
        return decision.acting_for
    return view.seat


def is_from_hand(view: View, move: Move) -> bool:
    seat = deciding_hand(view)
    return seat is not None and len(move.args) == 1 and move.args[0] in view["hand"][seat]


def how_many(view: View, verb: str) -> tuple[int, int] | None:
    """The least and the most cards to select for a verb; `None` for one card to a trick.

    A ruleset may ask for three cards by asking for one three times. Only playing on shows that,
    and doing it in a sample of the view gives no secret away.
    """
    decision, seat = view.decision, view.seat
    assert decision is not None and seat is not None
    is_a_play = any(m.verb == verb and view.game.kind_of(m) == "trick" for m in view.moves)
    if is_a_play and decision.most in (None, 1):
        return None
    if decision.least is not None and decision.most is not None:
        done = len(decision.picked)
        return max(decision.least - done, 1), decision.most - done
    least, most = None, 0
    try:
        state = view.sample(0)
        now = view
        while picks := [move for move in now.moves if move.verb == verb and move in view.moves]:
            most += 1
            state = state.apply(picks[0], seat=seat)
            now = state.view(seat)
            if not _goes_on(view, now):
                break
            if least is None and any(move.verb != verb for move in now.moves):
                least = most
    except (SampleError, RuleFailure):
        return 1, 1
    return least or most, most


def choice(state: State, seat: int, moves: Sequence[Move]) -> list[Move]:
    """Some cards for one verb, and the `done` that ends them. Raises `IllegalMove` or `Refused`."""
    view, first = state.view(seat), moves[0]
    if refusal := view.why_not(first):
        raise IllegalMove(refusal)
    # Trying any other run of moves on the true state could find out what is hidden.
    is_a_run = all(move.verb == first.verb and is_from_hand(view, move) for move in moves)
    counts = how_many(view, first.verb) if is_a_run else None
    if counts is None or len(moves) > counts[1]:
        raise Refused("not-offered", N_("Those cards cannot be chosen together"))
    for move in moves:
        state = state.apply(move, seat=seat)
    now = state.view(seat)
    ends = [move for move in now.moves if view.game.kind_of(move) == "done"]
    return [*moves, *ends] if _goes_on(view, now) else list(moves)


def waits(state: State, speaking: Collection[int]) -> Iterator[tuple[int, Move]]:
    """The `wait`s that are due from seats that cannot speak, or have not asked to."""
    while (decision := state.decision) and decision.optional:
        if decision.seat in speaking and len(state.moves) > 1:
            return
        wait = next(move for move in state.moves if state.game.kind_of(move) == "wait")
        state = state.apply(wait)
        yield decision.seat, wait


def pace(view: View) -> float:
    """Linger over a finished trick, and hurry through one bot's run of discards or picks."""
    decision = view.decision
    if decision and (decision.picked or len(view.turns) > 1):
        return 0.1
    for event in reversed(view.events_since(max(0, view.event_count - 50))):
        if isinstance(event, TrickWon):
            return 2.5
        if isinstance(event, Moved):
            is_quick = event.seat == view.seat or (decision and decision.optional)
            return 0.3 if is_quick else 1
    return 1


def _goes_on(before: View, now: View) -> bool:
    """Whether a seat is still making the same choice, from the same cards."""
    asked, asking, owner = before.decision, now.decision, deciding_hand(before)
    if not (asked and asking and now.moves) or owner is None:
        return False
    if asked.most is not None:
        return bool(asking.picked)
    is_same = (asked.step, asked.acting_for, None) == (asking.step, asking.acting_for, asking.most)
    has_drawn = not set(now["hand"][owner]) <= set(before["hand"][owner])
    return is_same and before.round == now.round and not has_drawn
