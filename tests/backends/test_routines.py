"""Routines as machine code, against the same functions as Python runs them."""

import gc
import math
import weakref
from array import array
from random import Random

import pytest
from attrs import frozen

import trickrules
from tests.backends.helpers import WIDE_OFFERS, program_of, with_cards
from trickrules import ir
from trickrules.backends import splitmix
from trickrules.backends.playouts import playouts
from trickrules.backends.routines import (
    Bytes,
    Dice,
    Floats,
    Ints,
    Moves,
    Rows,
    Singles,
    Word,
    Words,
    Workshop,
    apart,
    bit,
    clear,
    copy,
    flat,
    floats,
    ints,
    low,
    mix,
    nth,
    signed,
    unpack,
)

pytest.importorskip("llvmlite")

SCALE = 0.25


def arithmetic(a: int, b: int, x: float, whole: Ints, parts: Floats) -> None:
    whole[0], whole[1] = a // (b or 7), a % (b or -7)
    whole[2] = signed(a * 0x1234567890ABCDE + b) ^ ~a >> (b & 127)
    whole[3] = (a and b) + 2 * (a < b <= 5) + 4 * (not a) + abs(-b) + min(a, b, 3) - max(a, b)
    whole[4] = mix(a) if a & 1 else int(x) + bool(b) + (a & 255).bit_count() + (1 << b % 60)
    parts[0] = a / (b or 1) + x * SCALE - -x if a > x else b
    parts[1] = math.exp(-abs(x)) + math.log(1 + abs(a)) + math.sqrt(x * x) * math.log1p(abs(b))


def test_numbers_are_as_in_python():
    native, random = Workshop("native", 1).bind(arithmetic), Random(1)
    for _ in range(500):
        given = random.randint(-9, 9) ** 3, random.randint(-9, 9), random.uniform(-9, 9)
        theirs, ours = (ints(5), floats(2)), (ints(5), floats(2))
        arithmetic(*given, *theirs)
        native(*given, *ours)
        assert ours == theirs, given


@apart
def digits(value: int, found: Ints) -> int:
    found[0] += 1
    return 0 if value == 0 else value % 10 + digits(value // 10, found)


def twice_the_digits(value: int, found: Ints) -> int:
    return digits(value, found) + digits(value, found)


def test_a_routine_compiled_apart_can_be_called_by_others_and_by_itself():
    calls, shop = ints(1), Workshop("native", 1)
    assert shop.bind(twice_the_digits)(1234, calls) == 20
    assert shop.bind(digits)(99, calls) == 18
    assert calls[0] == 2 * 5 + 3


@frozen(eq=False)
class Sieve:
    marks: Bytes
    shares: Singles
    note: str

    @property
    def size(self) -> int:
        return len(self.marks)

    def primes(self) -> int:
        found = 0
        for number in range(2, self.size):
            if self.marks[number]:
                continue
            found += 1
            multiple = number
            while True:
                multiple += number
                if multiple >= self.size:
                    break
                self.marks[multiple] = True
        for index in range(len(self.shares) - 1, -1, -2):
            self.shares[index] += found / 3
        return found


def test_a_record_has_methods_and_loops():
    sieve = Sieve(memoryview(bytearray(100)), flat(array("f", [1, 1, 1]), "f"), "for Python")
    assert Workshop("native", 1).bind(sieve.primes)() == 25
    assert sieve.shares.tolist() == array("f", [28 / 3, 1, 28 / 3]).tolist()


def with_sets(rows: Rows, mask: Word, dice: Dice, found: Ints) -> float:
    first, second = rows[0], rows[len(rows) - 1]
    taken: Word = 0
    taken |= dice.pick(mask, 3)
    first[0], first[1], first[2] = taken, mask & ~taken | bit(2), -5
    copy(second, 1, first, 0, 3)
    clear(first, 1, 1)
    found[0], found[1], found[2] = low(taken), nth(mask, 3), int(second[3]) + low(0)
    dice.load(dice.save() ^ 5)
    found[3] = dice.below(1000) + second[2].bit_count() + int(mask >> 200)
    dice.start(-3, 4)
    return dice.fraction()


@pytest.mark.parametrize("limbs", [1, 3])
def test_sets_and_dice_are_as_in_python(limbs):
    mask, results = Random(limbs).getrandbits(64 * limbs - 1), []
    for engine in ("python", "native"):
        workshop, dice, found = Workshop(engine, limbs), Dice(9), ints(4)
        rows = workshop.rows(2, [7] * 4)
        fraction = workshop.bind(with_sets)(rows, mask, dice, found)
        slots = [rows[row][slot] for row in range(2) for slot in range(4)]
        results.append((fraction, slots, found, dice.state))
    assert results[0] == results[1]


def unpacking(target: Singles, at: int, source: Ints, count: int) -> None:
    unpack(target, at, source, count)


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("count", [0, 5, 32, 64, 125])
def test_bits_are_unpacked_as_numbers(engine, count):
    number, target = Random(count).getrandbits(128) | 1 << 63, array("f", [7] * 130)
    source = ints([signed(number), signed(number >> 64)])
    Workshop(engine, 1).bind(unpacking)(flat(target, "f"), 3, source, count)
    flags = [number >> index & 1 for index in range(count)]
    assert target.tolist() == [7] * 3 + flags + [7] * (127 - count)


def out_of_range(values: Ints, index: int) -> int:
    values[index] = 9
    clear(values, index, 1000)
    copy(values, 1, values, index, 1000)
    return values[index]


@pytest.mark.parametrize("index", [-1, 3, 2**62])
def test_an_index_out_of_range_touches_nothing_outside_its_array(index):
    memory = ints([1] * 7)
    assert Workshop("native", 1).bind(out_of_range)(memory[2:5], index) == 9
    assert memory.tolist() == [1, 1, 1, 1, 9, 1, 1]
    assert Workshop("native", 1).bind(out_of_range)(ints(0), index) == 9


def loses_cards(row: Words) -> int:
    return row[0]


def weighs_cards(row: Words) -> float:
    """A wide word would need a function of the C compiler's own library."""
    return float(row[0])


def makes_a_list(size: int) -> int:
    return len([size])


def untyped(size):
    return size


@pytest.mark.parametrize(
    ("routine", "message"),
    [
        (loses_cards, r"loses_cards, line \d+: this needs int, and is word"),
        (weighs_cards, "this needs float, and is word"),
        (makes_a_list, r"cannot use `\[size\]`"),
        (untyped, "`size` of untyped has no type"),
    ],
)
def test_what_cannot_be_compiled_is_refused(routine, message):
    with pytest.raises(TypeError, match=message):
        Workshop("native", 1).bind(routine)


def test_an_array_of_another_type_is_refused():
    with pytest.raises(TypeError, match="needs q here"):
        Workshop("native", 1).bind(out_of_range)(floats(3), 0)


def play_out(moves: Moves, row: Words, dice: Dice, found: Ints) -> int:
    """A random match, in which each move goes through its id."""
    failure = moves.machine.begin(row, dice)
    while row[ir.POINT] >= 0 and failure < 0:
        choice = found[dice.below(moves.choices(row, found))]
        failure = moves.make(row, moves.find(row, moves.id(row, choice)), dice)
    return failure


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    "load",
    [lambda: trickrules.loads(WIDE_OFFERS), lambda: with_cards(128)],
    ids=["lanes", "128 cards"],
)
def test_single_steps_make_the_match_that_a_playout_makes(load, engine):
    game = load()
    moves = game._runtime.moves(engine)
    play, row, dice = moves.machine.workshop.bind(play_out), moves.machine.row(), Dice()
    for index, ending in enumerate(playouts(program_of(game), "python").run(3, seed=5).positions()):
        dice.start(splitmix.key(5), index)
        assert play(moves, row, dice, ints(moves.most)) == ir.NONE
        assert moves.machine.position(row) == ending


def test_machine_code_that_is_left_in_a_cycle_is_freed_without_a_crash():
    program = program_of(with_cards(8))
    for _ in range(2):
        cycle = [Workshop.of("native", program).machine(program)]
        cycle.append(cycle)
        machine = weakref.ref(cycle[0])
        del cycle
        gc.collect()
        assert machine() is None
