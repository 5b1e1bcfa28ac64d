"""Writes a match as an `example` block, and tries the block as a user who pastes it would."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, Final

from attrs import evolve

from trickrules.compiler.examples import options_of
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.engine.notation import words
from trickrules.engine.redaction import slots_at_round_end
from trickrules.engine.state import State
from trickrules.errors import IllegalMove, OptionError, RulesetError
from trickrules.explore import examples
from trickrules.explore.traces import Trace, replay, round_of
from trickrules.ir import EventKind
from trickrules.ir.program import Field
from trickrules.ir.types import Kind
from trickrules.syntax import decode

_SHORTEST_SKIP: Final = 4
_LONG: Final = 30
"""Lines in an example."""


def write(
    trace: Trace,
    title: str,
    ending: Sequence[str],
    works: Callable[[str], bool],
    *,
    may_jump: bool = False,
) -> str:
    """The most readable example of a match that `works`, or else the `literal` one.

    If it `may_jump`, a long example sets the scores with `given` and plays just its last round.
    """
    drafts = [
        _block(title, [*_opening(each), *_moves(each, skips), *ending])
        for each in _with_cards_shown(trace)
        for skips in (True, False)
    ]

    def in_order() -> Iterator[str]:
        for draft in drafts:
            if may_jump and (length := draft.count("\n")) >= _LONG:
                yield from (jump for jump in jumps() if jump.count("\n") < length)
            yield draft

    @cache
    def jumps() -> list[str]:
        return [_block(title, [*jump, *ending]) for jump in _jumps(trace, ending)]

    # To try one is to compile it, so none is tried twice.
    return next(filter(cache(works), in_order()), drafts[-1])


def literal(trace: Trace, ending: Sequence[str]) -> str:
    """The example that is sure to play the very match, having no short cut."""
    return _block("Move by move", [*_opening(trace), *_moves(trace, skips=False), *ending])


def moves_from(trace: Trace, start: int) -> list[str]:
    """The lines for the moves of an example that begins at one of a match's states."""
    rest = evolve(trace, states=trace.states[start:], moves=trace.moves[start:])
    known = f"round_number == {round_of(rest.states[0])} and " if rest.states else ""
    return [line.replace(known, "") for line in _moves(rest, skips=True)]


def why_it_fails(game: Game, example: str) -> str | None:
    """Why an example fails at the end of a game's ruleset, or "". `None` if it does not load."""
    own, *parents = internals.sources(game).files
    try:
        pasted = decode(f"{own.text}\n\n{example}\n", own.name)
        files = evolve(internals.sources(game), files=(pasted, *parents))
        last = examples.examples_of(files)[-1]
        diagnostic = examples.run_example(examples.game_for(files, options_of(last), [last]), last)
    except (RulesetError, OptionError):
        return None
    except IllegalMove as error:
        return str(error)
    if diagnostic is None:
        return ""
    return None if diagnostic.code == "bad-example" else diagnostic.message


def passes(game: Game, example: str) -> bool | None:
    """Whether an example passes at the end of a game's ruleset. `None` if it does not load."""
    reason = why_it_fails(game, example)
    return None if reason is None else not reason


def settings(game: Game) -> list[str]:
    """The table size and each option that was changed, as a `with` line has them."""
    changed = ((n, v) for n, v in game.options.items() if v != game.option_info[n].default)
    named = (name if value is True else f"{name} = {words(value)}" for name, value in changed)
    return [f"players = {game.seat_count}", *named]


def place(field: Field, seat: int) -> str:
    """The expression for a seat's variable or pile."""
    return field.name if field.per == "game" else f"seat({seat}).{field.name}"


def equals(expression: str, field: Field, value: Any) -> str:
    """A condition that holds when an expression has a value, as `state[name]` gives it."""
    if isinstance(value, bool):
        return expression if value else f"not {expression}"
    return f"not any({expression})" if value == () else f"{expression} == {_spelt(field, value)}"


def _spelt(field: Field, value: Any) -> str:
    if isinstance(value, tuple):
        return f"{{{', '.join(_spelt(field, item) for item in value)}}}"
    forms = {Kind.PLAYER: "seat({})", Kind.TEAM: "seat({}).team"}
    return "none" if value is None else forms.get(field.type.kind, "{}").format(words(value))


def _with_cards_shown(trace: Trace) -> Iterator[Trace]:
    """A seed says nothing to a reader, so spell out the cards of the round that matters."""
    if trace.states:
        number = round_of(trace.states[max(len(trace.moves) - 1, 0)])
        fixed = [*trace.fixed, *[()] * (number - len(trace.fixed))]
        fixed[number - 1 : number] = trace.pinned().fixed[number - 1 : number] or [()]
        # The last move may deal another round, whose cards seldom matter.
        deals = dict.fromkeys((tuple(fixed[:number]), tuple(fixed)))
        for cards, seed in product(deals, dict.fromkeys((0, trace.seed))):
            shown = replay(trace.game, seed, cards, trace.moves)
            if _has_same_cards(shown, trace, number):
                yield shown
    yield trace


def _has_same_cards(one: Trace, other: Trace, rounds: int) -> bool:
    ours, theirs = ([d for d in each.draws() if d[0] <= rounds] for each in (one, other))
    return ours == theirs and len(one.states) == len(other.states)


def _opening(trace: Trace, first: int = 1) -> Iterator[str]:
    yield f"with {', '.join(settings(trace.game))}"
    if trace.seed:
        yield f"seed {trace.seed}"
    for number, deal in enumerate(trace.deals(), 1):
        when = f" in round {number}" if number > first else ""
        for target in sorted(deal, key=lambda key: (isinstance(key, str), key)):
            yield f"cards {target}{when}: {deal[target]}"


def _moves(trace: Trace, skips: bool) -> Iterator[str]:
    states, moves = trace.states, trace.moves
    landmarks = _landmarks(states[: len(moves)]) if skips else {}
    index = 0
    while index < len(moves):
        end = index
        while skips and end < len(moves) and moves[end] == states[end].moves[0]:
            end += 1
        reach = [at for at in range(index + _SHORTEST_SKIP, end + 1) if at in landmarks]
        if reach:
            index = reach[-1]
            yield f"skip until {landmarks[index]}"
        else:
            yield f"{states[index].turn}: {moves[index]}"
            index += 1


def _landmarks(states: Sequence[State]) -> dict[int, str]:
    """The moments at which a round or a trick begins, each with a condition that first holds."""
    found = {}
    before = (round_of(states[0]) if states else 1, 0)
    for index, state in enumerate(states):
        now = round_of(state), internals.built_in(state, "trick_number")
        if now[0] != before[0]:
            found[index] = f"round_number == {now[0]}"
        elif now != before:
            found[index] = f"round_number == {now[0]} and " * (now[0] > 1)
            found[index] += f"trick_number == {now[1]}"
        before = now
    return found


def _jumps(trace: Trace, ending: Sequence[str]) -> Iterator[list[str]]:
    """The last round alone, begun with the values that the round before it left."""
    if not trace.moves:
        return
    number, reached = (round_of(s) for s in (trace.states[len(trace.moves) - 1], trace.states[-1]))
    # With no `ending` it is the last move that fails, so that must stay.
    for first in dict.fromkeys([reached, number] if ending else [number]):
        if first == 1:
            return
        start = next(at for at, state in enumerate(trace.states) if round_of(state) == first)
        moves, givens = moves_from(trace, start), list(_givens(trace.states[start]))
        # Only the seed can repeat a card that is dealt twice in the round.
        dealings = (0, trace.pinned()), (trace.seed, trace)
        for last, (seed, dealt) in product((first, reached), dealings):
            fixed = ((),) * (first - 1) + dealt.fixed[first - 1 : last]
            yield [*_opening(evolve(trace, seed=seed, fixed=fixed), first), *givens, *moves]


def _givens(opened: State) -> Iterator[str]:
    """What the earlier rounds left to one that has just begun, before its antes and its deal."""
    program, value = internals.program(opened), internals.runtime(opened).notation.value
    ends = (entry for entry in internals.entries(opened) if entry[0] == EventKind.ROUND_ENDED)
    left = slots_at_round_end(list(ends)[-1])
    fields = [f for f in program.declared.values() if f.lasts and f.role in ("variable", "pot")]
    for field in fields + [program.built_in["chips"]] * program.has_betting:
        for seat in range(program.width(field)):
            own = value(field.type, left[field.slot + seat], optional=field.optional)
            yield f"given {place(field, seat)} = {_spelt(field, own)}"
    players = program.built_in["players"]
    still_in = value(players.type, left[players.slot])
    if len(still_in) < program.seat_count:
        yield f"given players = {_spelt(players, still_in)}"
    for name in ("dealer", "round_number"):
        if name not in program.declared:
            own = internals.built_in(opened, name)
            yield f"given {name} = {_spelt(program.built_in[name], own)}"


def _block(title: str, lines: Sequence[str]) -> str:
    return "\n    ".join([f'example "{title}":', *lines])
