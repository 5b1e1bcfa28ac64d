"""Routines that play a round again on a `tape`: to test a guess, or to follow a known line."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final, Self

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import (
    Dice,
    Ints,
    Moves,
    Rows,
    Word,
    Words,
    Workshop,
    bit,
    copy,
    ints,
    low,
)
from trickrules.engine.runtime import Runtime
from trickrules.sampling import record, tape

# A step of a line is two numbers: the seat that decides, and a move's id or one of these.
RETIRES: Final = -1
ENDS: Final = -2

# A step of a plan is five numbers: the same two, and three that depend on the kind of move.
# - With `UNKNOWN` for the id: the verb, how many picks or -1 for a single move, and where the
#   `Plan.wishes` that name its cards begin.
# - With the id of a card's move: the decision, offer and card that it had in the last world. These
#   begin as -1, and spare the next world a search.
UNKNOWN: Final = -3
_STEP: Final = 5


@frozen(eq=False)
class Table:
    """A game that follows a tape. It keeps nothing between calls."""

    moves: Moves
    size: int
    seats: int
    mover: int
    agent: int
    retired: int
    round_number: int
    waiting: Ints
    """By decision, or -1."""
    most: Ints
    """By offer: the slot of the most cards that its picks may come to, or -1."""
    takes_cards: Ints
    has_copies: bool
    copies: Words

    def face(self, row: Words, seat: int, dice: Dice) -> bool:
        """As `Questions.facing`, in place. False if the seat may not move."""
        point = int(row[ir.POINT])
        if point < 0 or row[ir.TURN] == seat:
            return point >= 0
        first = int(row[self.mover])
        for step in range(self.seats if self.waiting[point] >= 0 else 0):
            mover = (first + step) % self.seats
            if row[self.waiting[point]] >> mover & 1 and self.decider(row, mover) == seat:
                row[self.mover] = mover
                return self.moves.machine.run(row, point, 0, dice) < 0
        return False

    def decider(self, row: Words, mover: int) -> int:
        if self.agent < 0 or row[self.agent + mover] < 0:
            return mover
        return int(row[self.agent + mover])


@lru_cache(maxsize=16)
def table(runtime: Runtime, workshop: Workshop, length: int) -> Table:
    """For a tape of up to some length."""
    program = runtime.program
    together = [key for key, point in program.points.items() if point.waiting]
    entries = (record.round_block(program), *together)
    moves = runtime.moves_on(workshop.machine(tape.following_a_tape(program, length), entries))
    waiting = {key: program.points[key].waiting or ir.NONE for key in together}
    agent = program.built_in.get("agent")
    return Table(
        moves,
        program.size,
        program.seat_count,
        program.mover,
        agent.slot if agent else ir.NONE,
        program.retired,
        program.built_in["round_number"].slot,
        ints(waiting.get(key, ir.NONE) for key in range(len(moves.first_offer))),
        ints(offer.several.most if offer.several else ir.NONE for offer in moves.offers),
        ints(program.verbs[offer.verb].takes_cards for offer in moves.offers),
        program.pack.has_copies,
        workshop.words(program.pack.copies),
    )


@frozen(eq=False)
class Worlds:
    """Positions that fit a view, each with the line of play that led to it in the present round.

    `rows` has the positions, with the offers of the view's seat if that may move. A routine follows
    a line like this, in `row`, whose first slots are a position:

        step = worlds.first(world)
        while step >= 0:
            ...  # `worlds.row` is at a decision, and `worlds.move(step)` is made there
            step = worlds.after(step)

    It has memory to work in, so each thread needs its own.
    """

    rows: Rows
    found: Ints
    row: Words
    table: Table
    dice: Dice
    opening: Words
    block: int
    round: int
    holes: Ints
    """Their slots in `row`."""
    fillings: Words
    """By world, then by hole."""
    lines: Ints
    stride: int

    @property
    def count(self) -> int:
        """How many of the rows hold a world: at least one."""
        return self.found[0]

    def first(self, world: int) -> int:
        """Go to the round's first decision in a world. The result is its step, or -1 if none."""
        self.begin(world)
        step = self._reach(world * self.stride)
        # Where secrets outlast a round, a line begins with the match.
        while step >= 0 and self.row[self.table.round_number] != self.round:
            step = self.after(step)
        return step

    def move(self, step: int) -> int:
        """The id of the move made at a step."""
        return self.lines[step + 1]

    def after(self, step: int) -> int:
        """Make a step's move, with the world's own draws. The result is the next step, or -1."""
        moves = self.table.moves
        moves.make(self.row, moves.find(self.row, self.lines[step + 1]), self.dice)
        return self._reach(step + 2)

    def begin(self, world: int) -> bool:
        """Fill in the tape and deal. False if that goes against the events."""
        row, holes = self.row, self.holes
        copy(row, 0, self.opening, 0, len(self.opening))
        for hole in range(len(holes)):
            row[holes[hole]] = self.fillings[world * len(holes) + hole]
        return self.table.moves.machine.run(row, self.block, 0, self.dice) < 0

    def _reach(self, step: int) -> int:
        while self.lines[step + 1] == RETIRES:
            self.row[self.table.retired] |= bit(self.lines[step])
            step += 2
        if self.lines[step + 1] == ENDS:
            return ir.NONE
        if self.lines[step] >= 0:
            self.table.face(self.row, self.lines[step], self.dice)
        return step


@frozen(eq=False)
class Plan:
    """What a view tells of its round's moves. It turns guesses at the hidden cards into worlds."""

    worlds: Worlds
    steps: Ints
    wishes: Ints
    """The slots in `worlds.row` of the transfers that name a move's cards, each run ended by -1."""
    own: Ints
    """The ids of the seat's moves that no event tells of yet."""
    seat: int
    turns: int
    end: int
    """Where the tape ends."""
    seen: Ints
    """Slots that the view shows. Events do not tell all: a seat's own variable may have none."""
    values: Words
    written: Ints
    """Where the line that is being played has got to."""

    @classmethod
    def of(
        cls,
        worlds: Worlds,
        steps: Sequence[int],
        wishes: Sequence[int],
        own: Sequence[int],
        seat: int,
        turns: Sequence[int],
        end: int,
        seen: dict[int, int],
    ) -> Self:
        moves = worlds.table.moves
        return cls(
            worlds,
            *(ints(steps), ints(wishes), ints(own)),
            *(seat, sum([1 << each for each in turns]), end),
            *(ints(seen), moves.machine.workshop.words([*seen.values()])),
            ints(1),
        )

    def try_out(self, guesses: Ints, count: int, lanes: int, dice: Dice) -> None:
        """Add the guesses that the rules bear out, for all of which there must be room.

        Each has the cards of every hole, in some lanes.
        """
        worlds, table = self.worlds, self.worlds.table
        holes, at = len(worlds.holes), 0
        for _ in range(count):
            world = worlds.found[0]
            for hole in range(world * holes, world * holes + holes):
                cards: Word = 0
                for lane in range(lanes):
                    part: Word = guesses[at + lane]
                    cards |= part << lane * ir.LANE
                worlds.fillings[hole] = cards
                at += lanes
            self.written[0] = world * worlds.stride
            if worlds.begin(world) and self._play(dice) and self._catch_up(dice) and self._fits():
                self._write(ir.NONE, ENDS)
                if self.seat >= 0:
                    table.face(worlds.row, self.seat, dice)
                copy(worlds.rows[world], 0, worlds.row, 0, table.size)
                worlds.found[0] = world + 1

    def _play(self, dice: Dice) -> bool:
        steps, row, table = self.steps, self.worlds.row, self.worlds.table
        moves, machine = table.moves, table.moves.machine
        for step in range(0, len(steps), _STEP):
            id, offer, card = steps[step + 1], steps[step + 3], steps[step + 4]
            if id == UNKNOWN:
                if not self._guess(steps[step + 2], offer, card, dice):
                    return False
                continue
            self._write(steps[step], id)
            if id == RETIRES:
                row[table.retired] |= bit(steps[step])
                continue
            if (
                card < 0
                or row[ir.POINT] != steps[step + 2]
                or not row[moves.slot[offer]] >> card & 1
            ):
                choice = moves.find(row, id)
                if choice < 0:
                    return False
                offer, card = moves.offer(choice), moves.element(row, choice)
                if table.takes_cards[offer]:
                    steps[step + 2], steps[step + 3] = int(row[ir.POINT]), offer
                    steps[step + 4] = card
            if machine.run(row, moves.block[offer], card, dice) >= 0:
                return False
        return True

    def _guess(self, verb: int, picks: int, wish: int, dice: Dice) -> bool:
        """Make a secret move, or a choice of several cards, in any order that is legal."""
        row, table, moves = self.worlds.row, self.worlds.table, self.worlds.table.moves
        wanted: Word = 0
        while self.wishes[wish] >= 0:
            wanted |= row[self.wishes[wish]]
            wish += 1
        is_short = picks >= 0
        for made in range(1 if picks < 0 else picks):
            choice = self._any(verb, wanted, dice)
            if choice < 0:
                return False
            offer = moves.offer(choice)
            if table.takes_cards[offer]:
                alike = wanted & table.copies[moves.element(row, choice)]
                wanted ^= alike & -alike
            is_short = table.most[offer] >= 0 and made + 1 < row[table.most[offer]]
            if not self._make(ir.NONE, moves.id(row, choice), choice, dice):
                return False
        if not is_short:
            return True
        # `done` is a decision's last move. If it is not on offer, the events will differ.
        last = moves.count(row) - 1
        choice = moves.choice(row, last) if last >= 0 else ir.NONE
        return choice >= 0 and self._make(ir.NONE, moves.id(row, choice), choice, dice)

    def _any(self, verb: int, wanted: Word, dice: Dice) -> int:
        """A legal move with a verb, and with a wanted card if there is one; or -1."""
        row, table, moves = self.worlds.row, self.worlds.table, self.worlds.table.moves
        point, before = int(row[ir.POINT]), 0
        if point < 0:
            return ir.NONE
        for offer in range(moves.first_offer[point], moves.first_offer[point + 1]):
            count = 0
            for lane in range(moves.lanes[offer]):
                count += row[moves.slot[offer] + lane].bit_count()
            if count and moves.verb[offer] == verb:
                legal, alike = row[moves.slot[offer]], wanted
                while wanted and table.has_copies:
                    alike |= table.copies[low(wanted)]
                    wanted &= wanted - 1
                if not (table.takes_cards[offer] and legal & alike):
                    return moves.choice(row, before + dice.below(count))
                card = dice.pick(legal & alike, 1)
                return moves.choice(row, before + (legal & card - 1).bit_count())
            before += count
        return ir.NONE

    def _catch_up(self, dice: Dice) -> bool:
        """Make the seat's own moves since the last event, and invent the answers that are in."""
        row, table, moves = self.worlds.row, self.worlds.table, self.worlds.table.moves
        point, first, repeated = int(row[ir.POINT]), int(row[table.mover]), 0
        if point < 0:
            return True
        for step in range(table.seats if table.waiting[point] >= 0 else 1):
            seat = table.decider(row, (first + step) % table.seats)
            while seat == self.seat and repeated < len(self.own) and table.face(row, seat, dice):
                id = self.own[repeated]
                if not self._make(seat, id, moves.find(row, id), dice):
                    return False
                repeated += 1
            while seat != self.seat and not self.turns >> seat & 1 and table.face(row, seat, dice):
                choice = moves.random(row, dice)
                if not self._make(seat, moves.id(row, choice), choice, dice):
                    return False
        return repeated == len(self.own)

    def _fits(self) -> bool:
        row, seen, values = self.worlds.row, self.seen, self.values
        for index in range(len(seen)):
            if row[seen[index]] != values[index]:
                return False
        return row[self.worlds.table.size + tape.CURSOR] == self.end

    def _make(self, seat: int, id: int, choice: int, dice: Dice) -> bool:
        self._write(seat, id)
        return choice >= 0 and self.worlds.table.moves.make(self.worlds.row, choice, dice) < 0

    def _write(self, seat: int, id: int) -> None:
        at, lines = self.written[0], self.worlds.lines
        lines[at], lines[at + 1], self.written[0] = seat, id, at + 2
