"""The text of one LLVM function. Only numbers from a program get into it, never a ruleset's text.

Text is several times quicker to build than llvmlite's own tree of objects.
"""

from typing import Final, NamedTuple, TypeAlias

Value: TypeAlias = str | int
"""A register's name or a constant."""

I64: Final = "i64"
ARRAY: Final = "{ptr, i64}"
"""An address and a length."""

_METADATA: Final = '!0 = !{}\n!1 = !{!"branch_weights", i32 1, i32 2000}'

_LONGEST_BLOCK: Final = 200
"""In lines. LLVM takes more than linear time to select the instructions of one basic block."""


class Source(NamedTuple):
    """A module that holds a game's code."""

    source: str
    lines: int
    heap_temps: int
    """How many words the caller must provide for temporaries."""


class Assembly:
    """Functions of one module share their `declarations`."""

    def __init__(self, declarations: dict[str, str] | None = None) -> None:
        self.lines: list[str] = []
        self._declarations = {} if declarations is None else declarations
        self._variables: dict[str, str] = {}
        self._names = 0
        self._is_open = False
        self._block_start = 0

    def function(self, name: str, parameters: str, result: str = I64) -> str:
        """The function's text. It starts at the label `entry`."""
        header = f'define {result} @{name}({parameters}) nounwind "no-builtins" {{'
        variables = (f"{name} = alloca {kind}" for name, kind in self._variables.items())
        return "\n".join((header, "variables:", *variables, "br label %entry", *self.lines, "}"))

    def module(self, *parts: str) -> str:
        return "\n".join((*parts, *self._declarations.values(), _METADATA))

    def emit(self, text: str) -> None:
        if not self._is_open:
            self.enter(self.label())
        self.lines.append(text)

    def value(self, text: str) -> str:
        if len(self.lines) - self._block_start > _LONGEST_BLOCK:
            self.enter(self.label())
        self._names += 1
        name = f"%v{self._names}"
        self.emit(f"{name} = {text}")
        return name

    # Control

    def label(self) -> str:
        self._names += 1
        return f"l{self._names}"

    def enter(self, label: str) -> None:
        """Begin a basic block, into which the last one falls unless it has ended."""
        self.jump(label)
        self.lines.append(f"{label}:")
        self._is_open, self._block_start = True, len(self.lines)

    def end(self, terminator: str) -> None:
        self.emit(terminator)
        self._is_open = False

    def jump(self, label: str) -> None:
        if self._is_open:
            self.end(f"br label %{label}")

    def branch(self, test: Value, then: str, otherwise: str) -> None:
        self.end(f"br i1 {test}, label %{then}, label %{otherwise}")

    def jump_if(self, test: Value, label: str, *, rarely: bool = False) -> None:
        onward, weights = self.label(), ", !prof !1" if rarely else ""
        self.end(f"br i1 {test}, label %{label}, label %{onward}{weights}")
        self.enter(onward)

    # Values

    def op(self, name: str, left: Value, right: Value, kind: str = I64) -> str:
        return self.value(f"{name} {kind} {left}, {right}")

    def compare(self, name: str, left: Value, right: Value, kind: str = I64) -> str:
        return self.op(f"icmp {name}", left, right, kind)

    def select(self, test: Value, then: Value, otherwise: Value, kind: str = I64) -> str:
        """Random play defeats branch prediction, so LLVM is told to keep this free of branches."""
        return self.value(f"select i1 {test}, {kind} {then}, {kind} {otherwise}, !unpredictable !0")

    def cast(self, name: str, value: Value, source: str, target: str) -> Value:
        return value if source == target else self.value(f"{name} {source} {value} to {target}")

    def call(self, result: str, name: str, *arguments: tuple[str, Value]) -> str:
        kinds = ", ".join(kind for kind, _ in arguments)
        self._declarations[name] = f"declare {result} @{name}({kinds})"
        return self.invoke(result, f"@{name}", *arguments)

    def invoke(self, result: str, callee: Value, *arguments: tuple[str, Value]) -> str:
        """Call a function of this module, or a pointer."""
        text = f"call {result} {callee}({', '.join(f'{kind} {v}' for kind, v in arguments)})"
        if result != "void":
            return self.value(text)
        self.emit(text)
        return ""

    def intrinsic(self, name: str, *values: Value, kind: str = I64) -> str:
        return self.call(kind, f"llvm.{name}.{kind}", *((kind, value) for value in values))

    def trailing_zeros(self, value: Value, kind: str = I64) -> str:
        return self.call(kind, f"llvm.cttz.{kind}", (kind, value), ("i1", 0))

    # Memory

    def variable(self, name: str, kind: str = I64) -> str:
        """The address of a local, which LLVM will keep in a register."""
        self._variables[f"%{name}"] = kind
        return f"%{name}"

    def element(self, base: Value, index: Value, kind: str = I64) -> str:
        return self.value(f"getelementptr inbounds {kind}, ptr {base}, i64 {index}")

    def array(self, first: Value, length: Value) -> str:
        start = self.value(f"insertvalue {ARRAY} poison, ptr {first}, 0")
        return self.value(f"insertvalue {ARRAY} {start}, i64 {length}, 1")

    def load(self, address: Value, kind: str = I64, align: int = 8) -> str:
        return self.value(f"load {kind}, ptr {address}, align {align}")

    def store(self, address: Value, value: Value, kind: str = I64, align: int = 8) -> None:
        self.emit(f"store {kind} {value}, ptr {address}, align {align}")

    def add_to(self, address: Value, amount: Value) -> str:
        total = self.op("add", self.load(address), amount)
        self.store(address, total)
        return total
