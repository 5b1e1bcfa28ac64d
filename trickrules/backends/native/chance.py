"""`splitmix` as LLVM instructions: the same outputs, cards and picks."""

from trickrules.backends import splitmix
from trickrules.backends.native.arithmetic import Arithmetic
from trickrules.backends.native.assembly import I64, Assembly, Value
from trickrules.backends.words import LIMB_BITS, signed


class Chance:
    """Keeps the generator's state at the address `state`."""

    def __init__(self, out: Assembly, words: Arithmetic, state: Value, *, has_pdep: bool) -> None:
        self._out, self._words, self._has_pdep = out, words, has_pdep
        self._word, self._state = words.word, state

    def start(self, origin: Value, index: Value) -> None:
        out = self._out
        step = out.op("mul", out.op("add", index, 1), signed(splitmix.GAMMA))
        out.store(self._state, self.mix(out.op("add", origin, step)))

    def below(self, size: Value) -> Value:
        return self._scale(self.next(), size)[0]

    def count(self, mask: Value) -> Value:
        return self._words.narrow(self._out.intrinsic("ctpop", mask, kind=self._word))

    def draw(self, source: Value, count: Value) -> Value:
        out, word = self._out, self._word
        rest, left = out.variable("undrawn", word), out.variable("undrawn_count")
        top, done = out.label(), out.label()
        size = self.count(source)
        target = out.op("sub", size, count)
        out.store(rest, 0, word)
        out.jump_if(out.compare("sle", target, 0), done)
        out.store(rest, source, word)
        out.store(left, size)
        out.enter(top)
        fraction: Value = self.next()
        for _ in range(splitmix.CARDS_AN_OUTPUT):
            pick, fraction = self._scale(fraction, out.load(left))
            cards = out.load(rest, word)
            out.store(rest, out.op("xor", cards, self.nth_bit(cards, pick), word), word)
            out.jump_if(out.compare("sle", out.add_to(left, -1), target), done)
        out.jump(top)
        out.enter(done)
        return out.op("xor", source, out.load(rest, word), word)

    def nth_bit(self, mask: Value, index: Value) -> Value:
        """One of a word's bits, counted from the lowest."""
        out, word = self._out, self._word
        found: Value = 0
        for shift in range(0, LIMB_BITS * self._words.limbs, LIMB_BITS):
            limb = self._words.narrow(out.op("lshr", mask, shift, word))
            size = out.intrinsic("ctpop", limb)
            bit = self._nth_bit_of_limb(limb, index)
            if word == I64:
                return bit
            bit = out.select(out.compare("ult", index, size), bit, 0)
            placed = out.op("shl", out.cast("zext", bit, I64, word), shift, word)
            found, index = out.op("or", found, placed, word), out.op("sub", index, size)
        return found

    def _nth_bit_of_limb(self, limb: Value, index: Value) -> Value:
        out = self._out
        if self._has_pdep:
            bit = out.op("shl", 1, out.op("and", index, LIMB_BITS - 1))
            return out.call(I64, "llvm.x86.bmi.pdep.64", (I64, bit), (I64, limb))
        # A binary search: at each width, skip the lower half if it holds too few bits.
        skipped: Value = 0
        for width in (32, 16, 8, 4, 2, 1):
            lower = out.op("and", out.op("lshr", limb, skipped), (1 << width) - 1)
            size = out.intrinsic("ctpop", lower)
            skips = out.compare("uge", index, size)
            index = out.op("sub", index, out.select(skips, size, 0))
            skipped = out.op("or", skipped, out.select(skips, width, 0))
        return out.op("shl", 1, skipped)

    def next(self) -> Value:
        return self.mix(self._out.add_to(self._state, signed(splitmix.GAMMA)))

    def mix(self, state: Value) -> Value:
        out = self._out
        for shift, factor in ((30, splitmix.FIRST_FACTOR), (27, splitmix.SECOND_FACTOR)):
            folded = out.op("xor", state, out.op("lshr", state, shift))
            state = out.op("mul", folded, signed(factor))
        return out.op("xor", state, out.op("lshr", state, 31))

    def _scale(self, fraction: Value, size: Value) -> tuple[Value, Value]:
        """The high and the low half of a product."""
        out = self._out
        left, right = (out.cast("zext", factor, I64, "i128") for factor in (fraction, size))
        product = out.op("mul", left, right, "i128")
        high = out.op("lshr", product, LIMB_BITS, "i128")
        return out.cast("trunc", high, "i128", I64), out.cast("trunc", product, "i128", I64)
