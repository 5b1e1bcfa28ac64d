"""Runs a ruleset's own checks: its examples and its invariants."""

from collections.abc import Callable, Iterator, Sequence
from typing import assert_never

from attrs import evolve

from trickrules import ir
from trickrules.compiler.examples import LAST_ROUND, PAUSE, RESUME, options_of, scene
from trickrules.compiler.pipeline import compile_game
from trickrules.diagnostics import Diagnostic
from trickrules.engine import internals, state
from trickrules.engine.game import Game
from trickrules.engine.notation import words
from trickrules.engine.state import State
from trickrules.errors import OptionError, RuleFailure, RulesetError
from trickrules.explore.setups import Options
from trickrules.ir.program import Invariant
from trickrules.rules.sources import Sources
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Span

_LONGEST_SKIP = 20_000


class _Failed(Exception):
    def __init__(self, span: Span, message: str, hint: str) -> None:
        self.diagnostic = span.diagnostic("example-failed", message, hint)


def examples_of(files: Sources) -> list[nodes.Example]:
    """The ruleset's own examples. A parent's describe the parent, so they are not inherited."""
    return [item for item in parse(files.files[0]).items if isinstance(item, nodes.Example)]


def broken_invariant(position: State) -> Invariant | None:
    runtime = internals.runtime(position)
    invariants = runtime.program.invariants
    return next(
        (each for each in invariants if not runtime.holds(each.block, internals.slots(position))),
        None,
    )


def game_for(files: Sources, options: Options, group: Sequence[nodes.Example]) -> Game:
    return Game(files, compile_game(files, options, group))


def run_examples(
    files: Sources,
    examples: Sequence[nodes.Example] | None = None,
    build: Callable[[Sources, Options, Sequence[nodes.Example]], Game] = game_for,
) -> Iterator[tuple[nodes.Example, Diagnostic | None]]:
    """Each example with the reason that it fails, if it does."""
    for group in by_options(examples_of(files) if examples is None else examples):
        try:
            game = build(files, options_of(group[0]), group)
        except OptionError as error:
            for example in group:
                yield example, example.span.diagnostic("bad-example", str(error), "change `with`")
        except RulesetError as error:
            # The mistake may lie in just one of them.
            if len(group) == 1:
                yield group[0], error.diagnostics[0]
            else:
                for each in group:
                    yield from run_examples(files, [each], build)
        else:
            yield from ((example, run_example(game, example)) for example in group)


def by_options(examples: Sequence[nodes.Example]) -> list[list[nodes.Example]]:
    """Examples with the same options can share one compiled game."""
    groups: dict[str, list[nodes.Example]] = {}
    for example in examples:
        groups.setdefault(repr(sorted(options_of(example).items())), []).append(example)
    return list(groups.values())


def run_example(game: Game, example: nodes.Example) -> Diagnostic | None:
    """Why an example fails, if it does. The game must have been compiled with it."""
    early = scene(example, internals.program(game).declared)
    try:
        position = _checked(_start(game, example, early), example.span)
        for line in example.lines:
            if not any(line is each for each in early):
                position = _follow(position, line)
    except (_Failed, RuleFailure) as failure:
        return failure.diagnostic
    except OptionError as error:
        return example.span.diagnostic("bad-example", str(error), "change its `cards`")
    return None


def _start(game: Game, example: nodes.Example, early: Sequence[nodes.Given]) -> State:
    seed = next((line.value for line in example.lines if isinstance(line, nodes.Seed)), 0)
    if not early:
        return game.start(seed=seed, deals=_deals(example, 1))
    runtime = internals.runtime(game)
    program, slots = runtime.program, runtime.before_the_start(())
    slots[ir.RESULT] = PAUSE
    runtime.code.run(program.start, slots, internals.new_match(game, seed))
    for line in early:
        slots = runtime.probe(program.probes[line.span], slots)
    slots[ir.RESULT] = RESUME
    deals = _deals(example, slots[program.built_in["round_number"].slot])
    return state.begin(internals.new_match(game, seed, deals), slots)


def _deals(example: nodes.Example, first: int) -> list[dict[int | str, list[str]]]:
    """Cards for no round in particular are for the `first` that the example plays."""
    lines = [line for line in example.lines if isinstance(line, nodes.Cards)]
    lines = [evolve(line, round=first) if line.round == 1 else line for line in lines]
    if missed := [line.round for line in lines if 1 < line.round < first]:
        raise OptionError(f"the example begins in round {first}, after round {missed[0]}")
    last = min(max((line.round for line in lines), default=0), LAST_ROUND)
    deals: list[dict[int | str, list[str]]] = [{} for _ in range(last)]
    for line in (line for line in lines if 1 <= line.round <= last):
        target = line.target.value if isinstance(line.target, nodes.Number) else line.target.text
        deals[line.round - 1].setdefault(target, []).extend(card.text for card in line.cards)
    return deals


def _follow(position: State, line: nodes.ExampleLine) -> State:
    runtime = internals.runtime(position)
    match line:
        case nodes.Act():
            return _act(position, line)
        case nodes.Moves():
            _check_moves(position, line)
        case nodes.Expect(condition=condition):
            if not runtime.holds(runtime.program.probes[line.span], internals.slots(position)):
                raise _Failed(condition.span, "this does not hold", facts(position, condition))
        case nodes.Given():
            slots = runtime.probe(runtime.program.probes[line.span], internals.slots(position))
            return state.at(internals.match(position), runtime.reoffered(slots))
        case nodes.Skip():
            return _skip(position, line)
        case nodes.With() | nodes.Seed() | nodes.Cards():
            pass  # These were read before the match began.
        case _:
            assert_never(line)
    return position


def _act(position: State, line: nodes.Act) -> State:
    move, seat = line.move.text, line.seat.value
    refusal = position.why_not(move, seat=seat)
    _report_refusals(position, seat)
    if refusal is None and not line.refused:
        return _checked(position.apply(move, seat=seat), line.span)
    if refusal is None:
        raise _Failed(line.span, f"`{move}` is legal here", _legal(position, seat))
    wanted = line.rule and line.rule.text
    # A misspelt move is always refused, and so would prove nothing.
    if not line.refused or refusal.rule != (wanted or refusal.rule.replace("unknown-move", "")):
        instead = f", not by {wanted}" if wanted else ""
        raise _Failed(line.span, f"`{move}` is refused by {refusal.rule}{instead}", refusal.message)
    return position


def _check_moves(position: State, line: nodes.Moves) -> None:
    listed = {internals.runtime(position).notation.move(move.text) for move in line.moves}
    seat = line.seat.value
    _report_refusals(position, seat)
    if seat not in position.turns or listed != set(position.view(seat).moves):
        raise _Failed(line.span, "these are not the legal moves", _legal(position, seat))


def _report_refusals(position: State, seat: int) -> None:
    """Play tells an observer nothing of offers after a `given`, or to a seat out of order."""
    if observer := internals.runtime(position).observer:
        for reason in internals.refused(position.view(seat)).values():
            observer.dropped(reason.site, 0, 1)


def _skip(position: State, line: nodes.Skip) -> State:
    runtime = internals.runtime(position)
    for _ in range(_LONGEST_SKIP):
        if runtime.holds(runtime.program.probes[line.span], internals.slots(position)):
            return position
        if position.over:
            break
        position = _checked(position.apply(position.moves[0]), line.span)
    hint = "the match ended first" if position.over else f"not in {_LONGEST_SKIP:,} moves"
    raise _Failed(line.condition.span, "this never came to hold", hint)


def _checked(position: State, span: Span) -> State:
    if broken := broken_invariant(position):
        hint = f"{broken.message} ({broken.span.source.name}:{broken.span.line})"
        raise _Failed(span, f"the invariant `{broken.name}` does not hold after this", hint)
    return position


def _legal(position: State, seat: int) -> str:
    if position.over:
        return "the match is over"
    view = position.view(seat if seat in position.turns else position.turns[0])
    assert view.decision
    whose = "" if view.decision.acting_for is None else f", for seat {view.decision.acting_for},"
    return f"seat {view.seat}{whose} may: {', '.join(map(str, view.moves))}"


def facts(position: State, condition: nodes.Expression) -> str:
    """The present value of each name that a condition reads."""
    names = (node.text for node in nodes.walk(condition) if isinstance(node, nodes.Name))
    per_seat = {field.name for field in internals.program(position).fields if field.per != "game"}
    said = []
    for name in dict.fromkeys(names):
        if name in per_seat:
            values = (
                f"{words(value)} for seat {seat}" for seat, value in enumerate(position[name])
            )
            said.append(f"{name} is {', '.join(values)}")
        elif name in position and name != "deck":
            said.append(f"{name} is {words(position[name])}")
        elif name in ("turn", "over"):
            said.append(f"{name} is {words(getattr(position, name))}")
    return "; ".join(said) or "it is false here"
