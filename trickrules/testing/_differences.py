"""Plays a second game along a match of the first, and says where they part."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any, Final

from trickrules.engine import internals
from trickrules.engine import state as states
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.notation import words
from trickrules.engine.state import State
from trickrules.errors import RuleFailure
from trickrules.explore.following import Following
from trickrules.explore.traces import Fault, Trace
from trickrules.explore.writing import equals, place
from trickrules.ir.program import Field
from trickrules.present.rulebook import english

_MOST_LISTED: Final = 8
_FACTS: Final = {"players": "those still in are", "winners": "the match is won by"}


class Comparison:
    """A judge of matches of either game. Its faults always speak of `a` first."""

    def __init__(self, a: Game, b: Game, names: tuple[str, str]) -> None:
        self._a, self._b, self._names = a, b, names
        ours, theirs = internals.program(a), internals.program(b)
        self.fields = list(shared_fields(a, b))
        self._read_a, self._read_b = (
            itemgetter(*(f.slot + i for f in side for i in range(internals.program(game).width(f))))
            for game, side in zip((a, b), zip(*self.fields, strict=True), strict=True)
        )
        self._agreed: object = None
        self._same_numbers = (ours.pack, ours.symbols) == (theirs.pack, theirs.symbols) and all(
            (one.type, one.per) == (other.type, other.per) for one, other in self.fields
        )

    def __call__(self, trace: Trace) -> Fault | None:
        leads = trace.game is self._a
        game = self._b if leads else self._a
        follower: State | None = None
        for at in range(len(trace.moves) + 1):
            failure = None
            try:
                follower = (
                    follower.apply(trace.moves[at - 1])
                    if follower
                    else states.begin(Following(game, trace))
                )
            except RuleFailure as error:
                failure = error
            if failure or at == len(trace.states):
                own = trace.crash if at == len(trace.states) else None
                return self._failures(at, *((own, failure) if leads else (failure, own)))
            assert follower
            a, b = (trace.states[at], follower) if leads else (follower, trace.states[at])
            if found := self._between(a, b):
                return Fault(at, *found)
        return None

    def _failures(self, at: int, a: Exception | None, b: Exception | None) -> Fault | None:
        if a and b:
            return None
        name, error = (self._names[0], a) if a else (self._names[1], b)
        assert isinstance(error, RuleFailure)
        message = f"only {name} fails: {error.message} ({error.file}:{error.line})"
        return Fault(at, "failure", message)

    def _between(self, a: State, b: State) -> tuple[str, str, tuple[str, ...]] | None:
        numbers = (
            self._read_a(internals.slots(a)),
            self._read_b(internals.slots(b)),
            a.over and b.over,
        )
        # Reading values is slow, and most moves change none.
        if numbers != self._agreed and not (self._same_numbers and numbers[0] == numbers[1]):
            if found := self._values(a, b):
                return found
            self._agreed = numbers
        if found := self._turns(a, b):
            return found
        if set(map(str, a.moves)) != set(map(str, b.moves)):
            line = f"moves {a.turn}: {', '.join(map(str, a.moves))}"
            said = [*self._only(a, b, self._names), *self._only(b, a, self._names[::-1])]
            return "moves", "; ".join(said), (line,)
        return None

    def _values(self, a: State, b: State) -> tuple[str, str, tuple[str, ...]] | None:
        for ours, theirs in self.fields:
            is_winners = ours.role == "fact" and ours.name == "winners"
            # A round's variables start afresh only in the game that plays on.
            if (is_winners and not (a.over and b.over)) or (a.over != b.over and not ours.lasts):
                continue
            seats = range(a.game.seat_count)
            pairs = zip(_by_seat(a, ours), _by_seat(b, theirs), strict=True)
            for seat, (one, other) in zip(seats, pairs, strict=True):
                if one != other and not (isinstance(one, tuple) and _same_set(one, other)):
                    shared = ours.per == theirs.per == "game"
                    what = f"`{ours.name}`" if shared else f"seat {seat}'s `{ours.name}`"
                    verb = _FACTS.get(ours.name) if ours.role == "fact" else None
                    values = self._both(_shown(ours, one), _shown(theirs, other))
                    message = f"{verb or what + ' is'} {values}"
                    kind = ours.name if ours.role == "fact" else "variable"
                    return kind, message, (f"expect {equals(place(ours, seat), ours, one)}",)
        return None

    def _turns(self, a: State, b: State) -> tuple[str, str, tuple[str, ...]] | None:
        if a.turn == b.turn:
            return None
        now = ("the match is over" if s.over else f"seat {s.turn} is to act" for s in (a, b))
        line = "expect over" if a.over else f"expect not over and turn == seat({a.turn})"
        return "turn", self._both(*now), (line,)

    def _both(self, one: str, other: str) -> str:
        return f"{one} in {self._names[0]}, but {other} in {self._names[1]}"

    def _only(self, has: State, lacks: State, names: tuple[str, ...]) -> Iterator[str]:
        theirs = {str(move) for move in lacks.moves}
        if extra := [move for move in has.moves if str(move) not in theirs]:
            refusal = lacks.why_not(str(extra[0]))
            assert refusal
            why = ""
            if refusal.line:
                rule = f"`{refusal.rule}` ({refusal.file}:{refusal.line})"
                why = f", and {names[1]} refuses that by {rule}"
            elif refusal.rule == "not-in-hand":
                why = f", as the seat holds other cards in {names[1]}"
            yield f"seat {has.turn} may {listed(extra)} only in {names[0]}{why}"


def is_same_code(a: Game, b: Game) -> bool:
    """Whether two games are sure to play alike, as when a change lies in a variant that is off."""

    def code(game: Game) -> tuple[object, ...]:
        own = internals.program(game)
        fields = [(f.name, f.slot, f.type, f.per, f.optional) for f in own.fields]
        verbs = [(verb.name, verb.argument, verb.runs, verb.parts) for verb in own.verbs]
        return (
            own.seat_count,
            own.pack,
            own.symbols,
            fields,
            verbs,
            own.points,
            own.tables,
            own.blocks,
        )

    return code(a) == code(b)


def listed(moves: list[Move] | list[str]) -> str:
    """Moves as they follow "may": `play 2H, 3H or 4H`."""
    parts, verb = [], ""
    for move in map(str, moves[:_MOST_LISTED]):
        parts.append(move.removeprefix(f"{verb} "))
        verb = move.partition(" ")[0]
    parts += [f"{len(moves) - _MOST_LISTED} more"] * (len(moves) > _MOST_LISTED)
    return english.listed(parts, "or")


def shared_fields(a: Game, b: Game) -> Iterator[tuple[Field, Field]]:
    """The variables and pots that both declare, the chips, who is in, and the winners."""
    ours, theirs = internals.program(a), internals.program(b)
    names = [n for n, f in ours.declared.items() if f.role != "pile" and n in theirs.declared]
    declared = [(ours.declared[name], theirs.declared[name]) for name in names]
    # What lasts is what a player cares about, so it is named before a round's own bookkeeping.
    # Who is in decides the next deal and its antes, so that comes before both.
    yield from (pair for pair in declared if pair[0].lasts and pair[0].role != "pot")
    yield ours.built_in["players"], theirs.built_in["players"]
    yield from (pair for pair in declared if pair[0].lasts and pair[0].role == "pot")
    yield from (pair for pair in declared if not pair[0].lasts)
    for name in ("chips", "winners"):
        if name in ours.built_in and name in theirs.built_in:
            yield ours.built_in[name], theirs.built_in[name]


def _by_seat(state: State, field: Field) -> tuple[Any, ...]:
    value = internals.read(state, field)
    return (value,) * state.game.seat_count if field.per == "game" else tuple(value)


def _same_set(one: tuple[Any, ...], other: object) -> bool:
    return isinstance(other, tuple) and sorted(map(str, one)) == sorted(map(str, other))


def _shown(field: Field, value: Any) -> str:
    kind = field.type.kind.name.lower()
    if kind in ("player", "team") and value not in (None, ()):
        label = "seat" if kind == "player" else "team"
        many = isinstance(value, tuple) and len(value) > 1
        return f"{label}{'s' * many} {', '.join(words(value).split())}"
    return "nobody" if kind == "player" and value == () else words(value)
