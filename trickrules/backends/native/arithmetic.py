"""Words as LLVM values, with the operations on which the machine and Python differ."""

from trickrules.backends.native.assembly import I64, Assembly, Value
from trickrules.backends.words import LIMB_BITS


class Arithmetic:
    def __init__(self, out: Assembly, limbs: int) -> None:
        self._out, self.limbs = out, limbs
        self.word = f"i{LIMB_BITS * limbs}"
        self.cell = f"[{limbs} x i64]"
        """A word as an array's element: LLVM would pad the widest integer."""

    def narrow(self, word: Value) -> Value:
        return self._out.cast("trunc", word, self.word, I64)

    def widen(self, number: Value) -> Value:
        return self._out.cast("sext", number, I64, self.word)

    def divide(self, left: Value, right: Value) -> tuple[Value, Value]:
        """The floored quotient and remainder of two 64-bit numbers. The machine truncates."""
        out = self._out
        negates = out.compare("eq", right, -1)
        traps = out.op("or", negates, out.compare("eq", right, 0), "i1")
        divisor = out.select(traps, 1, right)
        quotient, remainder = out.op("sdiv", left, divisor), out.op("srem", left, divisor)
        signs_differ = out.compare("slt", out.op("xor", remainder, divisor), 0)
        rounded_up = out.op("and", signs_differ, out.compare("ne", remainder, 0), "i1")
        quotient = out.select(rounded_up, out.op("sub", quotient, 1), quotient)
        remainder = out.select(rounded_up, out.op("add", remainder, divisor), remainder)
        return out.select(negates, out.op("sub", 0, left), quotient), remainder

    def shift(self, name: str, mask: Value, distance: Value) -> Value:
        """LLVM leaves a shift past the word's width undefined, where the IR gives zero."""
        out, word = self._out, self.word
        fits = out.compare("ult", distance, LIMB_BITS * self.limbs, word)
        return out.select(fits, out.op(name, mask, distance, word), 0, word)

    def lowest(self, mask: Value) -> Value:
        """The index of a word's lowest bit, or -1 if it has none."""
        out, word = self._out, self.word
        is_empty = out.compare("eq", mask, 0, word)
        return out.select(is_empty, -1, out.trailing_zeros(mask, word), word)
