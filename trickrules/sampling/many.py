"""Many worlds at once for a search, which has no use for the rounds before the present one.

A `Mixer` guesses where the hidden cards went, and a `Plan` keeps the guesses that the game's own
code bears out. Both are routines. If it keeps too few, the puzzle's own search finds some more.
"""

from random import Random
from typing import Final

from trickrules import ir
from trickrules.backends.routines import Dice, Machine, Workshop, copy, ints
from trickrules.backends.words import LIMB_BITS
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.engine.view import View
from trickrules.errors import SampleError
from trickrules.ir import EventKind
from trickrules.ir.types import Kind
from trickrules.sampling import deadline, history, record, rehearsal, replay, tape
from trickrules.sampling.outcomes import Outcome
from trickrules.sampling.puzzle import Puzzle
from trickrules.sampling.replay import ENDS, RETIRES, UNKNOWN, Plan, Worlds
from trickrules.sampling.routing import Mixer

_TAPE_LENGTH: Final = 2048
_PATH_LIMBS: Final = 4
"""These two are enough for most rounds. A longer one has its code compiled for more."""
_BATCH: Final = {"native": 256, "python": 4}
"""Guesses between two looks at the clock: about a millisecond."""
_FIRST_GUESSES: Final = 64
_GUESSES_A_WORLD: Final = 16
"""Each world that is found pays for so many more guesses."""
_FEWEST: Final = 16
"""Each world from the puzzle's own search costs a millisecond or more, so it finds no more."""


def prepare(game: Game, workshop: Workshop) -> None:
    """Compile the code that `worlds` needs, which its first call otherwise waits for."""
    replay.table(internals.runtime(game), workshop, _TAPE_LENGTH)
    rehearsal.prepare(internals.runtime(game))
    workshop.compile(Plan.try_out, Plan)
    Workshop(workshop.engine, _PATH_LIMBS).compile(Mixer.guess, Mixer)


def worlds(view: View, machine: Machine, count: int, seed: int) -> Worlds:
    """Up to `count` worlds, in rows of a machine for the view's program or a rewrite of it.

    They depend on the view, the count and the seed alone. Views that reveal much give fewer, and so
    does a `deadline`. Raises `SampleError` if there is not even one.
    """
    maker, random = _Maker(view, machine, count), Random(b"%x" % seed)
    found = maker.worlds
    try:
        if maker.is_all_on_tape():
            maker.guess(random)
        solutions = maker.puzzle.solutions(random, is_rough=True)
        while found.count < min(count, _FEWEST):
            maker.add(next(solutions))
    except SampleError:
        if not found.count:
            raise
    return found


class _Maker:
    def __init__(self, view: View, machine: Machine, count: int) -> None:
        self._view, self._runtime = view, internals.runtime(view)
        self._program, self._shop = program, shop = self._runtime.program, machine.workshop
        opening, self._entries, self._own = history.latest(view)
        self.puzzle = Puzzle(view.game, view.seat, opening, self._entries, self._own, view)
        written, places = tape.written(self._entries)
        self._end, first = len(written) - 1, program.size + tape.TAPE
        self._places = [first + place for place in places]
        self._hidden = self.puzzle.router.flow.unseen
        table = replay.table(self._runtime, shop, _enough(_TAPE_LENGTH, len(written)))
        viewer = program.seat_count if view.seat is None else view.seat
        start = [*opening.slots[: program.size], 0, viewer]
        stride = 2 * self._most_steps()
        self.worlds = Worlds(
            machine.rows(count),
            ints(1),
            table.moves.machine.row([*start, *written]),
            table,
            Dice(),
            shop.words(start),
            program.start if opening.block is None else opening.block,
            view.round,
            ints([self._places[event] for event in self._hidden]),
            shop.zeros(count * len(self._hidden)),
            ints(count * stride),
            stride,
        )

    def is_all_on_tape(self) -> bool:
        """Whether a replay that follows the tape and ends with the view's slots proves a world."""
        program = self._program
        if program.pack.has_copies and any(
            field.role == "variable" and field.seen_by == "owner" and field.type.kind is Kind.CARD
            for field in program.declared.values()
        ):
            return False
        return all(entry[0] != EventKind.ROUND_ENDED for entry in self._entries)

    def guess(self, random: Random) -> None:
        """Add worlds until there are enough, or it is plain that few guesses fit."""
        router, worlds, hidden = self.puzzle.router, self.worlds, self._hidden
        if (paths := self.puzzle.first_paths(random)) is None:
            return
        shop, limbs = self._shop, _enough(_PATH_LIMBS, len(router.allowed) // LIMB_BITS + 1)
        wide = Workshop(shop.engine, limbs)
        guess, try_out = wide.bind(router.mixer(paths, wide).guess), shop.bind(self._plan().try_out)
        nodes, lanes = sum([1 << node for node in hidden.values()]), -(-len(paths) // ir.LANE)
        # With dice of its own for each, the size of a batch changes no world.
        for_cards, for_moves = Dice(random.getrandbits(64)), Dice(random.getrandbits(64))
        tried, batch = 0, _BATCH[shop.engine]
        while True:
            allowed = _FIRST_GUESSES + _GUESSES_A_WORLD * worlds.count
            count = min(len(worlds.rows) - worlds.count, allowed - tried, batch)
            if not count:
                return
            deadline.check()
            guesses = ints(count * len(hidden) * lanes)
            guess(guesses, tried, count, nodes, lanes, for_cards)
            try_out(guesses, count, lanes, for_moves)
            tried += count

    def add(self, outcome: Outcome) -> None:
        """Add a world that has passed a rehearsal."""
        worlds, world, shop, size = self.worlds, self.worlds.count, self._shop, self._program.size
        deals = (i for i, entry in enumerate(self._entries) if entry[0] == EventKind.DEALT)
        dealt = dict(zip(deals, outcome.draws, strict=True))
        for hole, event in enumerate(self._hidden, world * len(self._hidden)):
            worlds.fillings[hole] = dealt.get(event, 0)
        steps = [(m, RETIRES) if isinstance(m, int) else (ir.NONE, m.id) for m in outcome.moves]
        steps += [*((seat, move.id) for seat, move in outcome.answers), (ir.NONE, ENDS)]
        line = ints([part or 0 for step in steps for part in step])
        copy(worlds.lines, world * worlds.stride, line, 0, len(line))
        slots = self._runtime.questions.facing(outcome.slots, self._view.seat) or outcome.slots
        copy(worlds.rows[world], 0, shop.words(slots[:size]), 0, size)
        worlds.found[0] += 1

    def _most_steps(self) -> int:
        program = self._program
        # Each answer or pick that is still to be told has a card of its own, or is a seat's last.
        pending = program.seat_count * (len(program.pack.cards) + 1) if program.has_asides else 0
        picks = [entry[3] for entry in self._entries if entry[0] == EventKind.PICKED]
        return len(self._entries) + sum(picks) + pending + 1

    def _plan(self) -> Plan:
        view = self._view
        steps: list[int] = []
        wishes = [ir.NONE]
        for index, entry in enumerate(self._entries):
            if entry[0] == EventKind.RETIRED:
                steps += (entry[1], RETIRES, 0, 0, 0)
            elif entry[0] not in record.MOVES:
                continue
            elif index in self._own or (entry[0] != EventKind.PICKED and entry[-1] is not None):
                for id in self._ids(self._own.get(index) or [(entry[1], entry[-1])]):
                    steps += (ir.NONE, id, ir.NONE, ir.NONE, ir.NONE)
            else:
                picks = entry[3] if entry[0] == EventKind.PICKED else ir.NONE
                steps += (ir.NONE, UNKNOWN, entry[1], picks, len(wishes))
                named = self.puzzle.transfers_named(index) if entry[-1] is None else [index]
                wishes += (*(self._places[event] for event in named), ir.NONE)
        own = self._ids(self._own.get(len(self._entries), ()))
        seat = ir.NONE if view.seat is None else view.seat
        return Plan.of(self.worlds, steps, wishes, own, seat, view.turns, self._end, self._seen())

    def _ids(self, script: record.Script) -> list[int]:
        by_verb = self._runtime.notation.by_verb
        return [by_verb[verb][element].id or 0 for verb, element in script]

    def _seen(self) -> dict[int, int]:
        program, piles = self._program, self._program.piles
        seen = {
            slot: value
            for slot, value in enumerate(internals.slots(self._view))
            if value is not None and (value >= 0 or slot not in piles)
        }
        # A view numbers the copies of a card in its own way, and the events tell of these anyway.
        for field in program.fields if program.pack.has_copies else ():
            for index in range(program.width(field) if field.type.kind is Kind.CARD else 0):
                seen.pop(field.slot + index, None)
        return seen


def _enough(usual: int, needed: int) -> int:
    while usual < needed:
        usual *= 4
    return usual
