"""Routines, read from their Python source, as LLVM functions. `routines` says what they may use."""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, get_type_hints

from trickrules.backends.native import shapes
from trickrules.backends.native.assembly import Assembly, Value
from trickrules.backends.native.primitives import Primitives, Unsupported, constant
from trickrules.backends.native.shapes import DICE, INT, NONE, Shape, Typed
from trickrules.backends.routines.basics import APART, Dice


class Signature(NamedTuple):
    name: str
    parameters: dict[str, Shape]
    result: Shape


class Module:
    """Some routines, and all that they call."""

    def __init__(
        self,
        limbs: int,
        find: Callable[[FunctionType, type | None], int] | None = None,
        *,
        has_pdep: bool,
    ) -> None:
        """`find` gives the address of a routine that is compiled `apart`."""
        self._limbs, self._find, self._has_pdep = limbs, find, has_pdep
        self._declarations: dict[str, str] = {}
        self._signatures: dict[tuple[FunctionType, type | None], Signature] = {}
        self._functions: list[str] = []

    def writer(self) -> tuple[Assembly, Primitives]:
        """For one more function."""
        out = Assembly(self._declarations)
        return out, Primitives(out, self._limbs, has_pdep=self._has_pdep)

    def routine(self, function: FunctionType, record: type | None) -> Signature:
        """Add a function, or a method of a record. The first may be called from outside."""
        if (function, record) not in self._signatures:
            is_first = not self._signatures
            signature = _signature(function, record, f"routine{len(self._signatures)}")
            self._signatures[function, record] = signature
            linkage = "" if is_first and function in APART else "internal "
            self._functions.append(_Function(self, function, signature).text(linkage))
        return self._signatures[function, record]

    def callee(self, function: FunctionType, record: type | None) -> Signature:
        """The same, with the name by which to call it."""
        if self._find and function in APART and (function, record) not in self._signatures:
            address = self._find(function, record)
            return _signature(function, record, f"inttoptr (i64 {address} to ptr)")
        signature = self.routine(function, record)
        return signature._replace(name=f"@{signature.name}")

    def text(self, *more: str) -> str:
        return Assembly(self._declarations).module(*self._functions, *more)


def _signature(function: FunctionType, record: type | None, name: str) -> Signature:
    hints, parameters = get_type_hints(function, include_extras=True), {}
    for index, parameter in enumerate((*inspect.signature(function).parameters, "return")):
        shape = shapes.shape_of(record if record and not index else hints.get(parameter))
        if shape is None:
            raise TypeError(f"`{parameter}` of {function.__qualname__} has no type of a routine")
        parameters[parameter] = shape
    result = parameters.pop("return")
    return Signature(name, parameters, result)


class _Function:
    def __init__(self, module: Module, function: FunctionType, signature: Signature) -> None:
        self._module, self._function, self._signature = module, function, signature
        self._out, self._do = module.writer()
        self._primitives = self._do.functions()
        self._variables: dict[str, Shape] = {}
        self._loops: list[tuple[str, str]] = []
        """For each open loop, where `continue` and `break` go."""
        self._line = 0

    def text(self, linkage: str) -> str:
        out, kind, (name, parameters, result) = self._out, self._do.kind, self._signature
        lines, first = inspect.getsourcelines(self._function)
        (tree,) = ast.parse(textwrap.dedent("".join(lines))).body
        assert isinstance(tree, ast.FunctionDef)
        out.enter("entry")
        for parameter, shape in parameters.items():
            self._set(parameter, Typed(shape, f"%given.{parameter}"))
        try:
            self._block(tree.body)
        except Unsupported as error:
            place = f"{self._function.__qualname__}, line {first + self._line - 1}"
            raise TypeError(f"{place}: {error}") from None
        out.end("ret void" if result == NONE else "unreachable")
        listed = ", ".join(f"{kind(shape)} %given.{each}" for each, shape in parameters.items())
        return out.function(name, listed, linkage + kind(result))

    # Statements

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._line = statement.lineno
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        out, do = self._out, self._do
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, typed in zip(targets, [*map(self._value, values)], strict=True):
                    self._assign(target, typed)
            case ast.Assign(targets, value):
                typed = self._value(value)
                for target in targets:
                    self._assign(target, typed)
            case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                if not (shape := shapes.shape_of(self._global(annotation))):
                    raise Unsupported(f"`{name}` has no type of a routine")
                self._set(name, Typed(shape, do.to(shape, self._value(value))))
            case ast.AugAssign(ast.Subscript(whole, part), operator, value):
                array, index = self._value(whole), self._value(part)
                old = do.read(array, index)
                do.write(array, index, do.binary(operator, old, self._value(value)))
            case ast.AugAssign(target, operator, value):
                self._assign(target, do.binary(operator, self._value(target), self._value(value)))
            case ast.If(test, body, otherwise):
                labels, join = (out.label(), out.label()), out.label()
                out.branch(self._test(test), *labels)
                for label, arm in zip(labels, (body, otherwise), strict=True):
                    out.enter(label)
                    self._block(arm)
                    out.jump(join)
                out.enter(join)
            case ast.While(test, body, []):
                self._loop(lambda: self._test(test), body)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), bounds, []), body, []):
                self._for(name, [do.to(INT, self._value(bound)) for bound in bounds], body)
            case ast.Continue() | ast.Break():
                out.jump(self._loops[-1][isinstance(statement, ast.Break)])
            case ast.Return(None):
                out.end("ret void")
            case ast.Return(ast.expr() as value):
                result = self._signature.result
                out.end(f"ret {do.kind(result)} {do.to(result, self._value(value))}")
            case _:
                raise Unsupported("a routine cannot have this statement")

    def _assign(self, target: ast.expr, typed: Typed) -> None:
        match target:
            case ast.Name(name):
                self._set(name, typed)
            case ast.Subscript(array, index):
                self._do.write(self._value(array), self._value(index), typed)
            case _:
                raise Unsupported("only a variable or an array's element can be set")

    def _set(self, name: str, typed: Typed) -> None:
        shape = self._variables.setdefault(name, typed.shape)
        kind = self._do.kind(shape)
        self._out.store(self._out.variable(f"own.{name}", kind), self._do.to(shape, typed), kind)

    def _for(self, name: str, bounds: list[Value], body: list[ast.stmt]) -> None:
        out = self._out
        start, stop, step = (*([0] * (len(bounds) == 1)), *bounds, 1)[:3]
        if not isinstance(step, int):
            raise Unsupported("the step of a range must be a constant")
        counter = out.variable(f"counter.{out.label()}")
        out.store(counter, start)

        def goes_on() -> Value:
            return out.compare("slt" if step > 0 else "sgt", out.load(counter), stop)

        def begin() -> None:
            self._set(name, Typed(INT, out.load(counter)))
            out.add_to(counter, step)

        self._loop(goes_on, body, begin)

    def _loop(
        self, test: Callable[[], Value], body: list[ast.stmt], begin: Callable[[], object] = tuple
    ) -> None:
        out = self._out
        top, inside, done = out.label(), out.label(), out.label()
        out.enter(top)
        out.branch(test(), inside, done)
        out.enter(inside)
        begin()
        self._loops.append((top, done))
        self._block(body)
        self._loops.pop()
        out.jump(top)
        out.enter(done)

    # Expressions

    def _test(self, node: ast.expr) -> Value:
        return self._do.truth(self._value(node))

    def _value(self, node: ast.expr) -> Typed:
        do = self._do
        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name() | ast.Attribute() if self._is_global(node):
                return constant(self._global(node))
            case ast.Name(name) if name in self._variables:
                shape = self._variables[name]
                return Typed(shape, self._out.load(f"%own.{name}", do.kind(shape)))
            case ast.Attribute(whole, name):
                owner = self._value(whole)
                getter = getattr(getattr(owner.shape.record, name, None), "fget", None)
                if found := self._call(getter, [owner], owner) if getter else do.field(owner, name):
                    return found
            case ast.Subscript(array, index):
                return do.read(self._value(array), self._value(index))
            case ast.BinOp(left, operator, right):
                return do.binary(operator, self._value(left), self._value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return do.flag(self._out.op("xor", self._test(operand), 1, "i1"))
            case ast.UnaryOp(ast.USub(), operand):
                return do.negate(self._value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return do.binary(ast.BitXor(), self._value(operand), constant(-1))
            case ast.Compare(left, operators, rights):
                return self._comparison(self._value(left), operators, rights)
            case ast.BoolOp(operator, [first, *rest]):
                return self._short_circuit(operator, self._value(first), rest)
            case ast.IfExp(test, then, otherwise):
                arms = (lambda: self._value(then)), (lambda: self._value(otherwise))
                return self._either(self._test(test), *arms)
            case ast.Call(callee, arguments, []) if self._is_global(callee):
                return self._call(self._global(callee), [*map(self._value, arguments)])
            case ast.Call(ast.Attribute(whole, name), arguments, []):
                owner = self._value(whole)
                holder = owner.shape.record or (Dice if owner.shape == DICE else int)
                given = [owner, *map(self._value, arguments)]
                return self._call(getattr(holder, name, None), given, owner)
        raise Unsupported(f"a routine cannot use `{ast.unparse(node)}`")

    def _comparison(self, left: Typed, operators: list[ast.cmpop], rest: list[ast.expr]) -> Typed:
        right = self._value(rest[0])
        test = self._do.compare(operators[0], left, right)
        if len(rest) == 1:
            return self._do.flag(test)
        return self._either(
            test, lambda: self._comparison(right, operators[1:], rest[1:]), lambda: constant(0)
        )

    def _short_circuit(self, operator: ast.boolop, first: Typed, rest: list[ast.expr]) -> Typed:
        if not rest:
            return first
        arms = [
            lambda: first,
            lambda: self._short_circuit(operator, self._value(rest[0]), rest[1:]),
        ]
        if isinstance(operator, ast.And):
            arms.reverse()
        return self._either(self._do.truth(first), *arms)

    def _either(self, test: Value, *arms: Callable[[], Typed]) -> Typed:
        out, do = self._out, self._do
        labels, ends, join = [out.label() for _ in arms], [out.label() for _ in arms], out.label()
        out.branch(test, *labels)
        found = []
        for label, arm, end in zip(labels, arms, ends, strict=True):
            out.enter(label)
            found.append(arm())
            out.jump(end)
        # The type is known only once both arms are written, so each is converted afterwards.
        shape = do.common(*(typed.shape for typed in found))
        result = out.variable(f"either.{join}", do.kind(shape))
        for end, typed in zip(ends, found, strict=True):
            out.enter(end)
            out.store(result, do.to(shape, typed), do.kind(shape))
            out.jump(join)
        out.enter(join)
        return Typed(shape, out.load(result, do.kind(shape)))

    def _call(self, function: Any, given: list[Typed], owner: Typed | None = None) -> Typed:
        do = self._do
        if function in self._primitives:
            return self._primitives[function](*given)
        if not isinstance(function, FunctionType):
            raise Unsupported(f"a routine cannot call {function!r}")
        name, parameters, result = self._module.callee(function, owner and owner.shape.record)
        if len(given) != len(parameters):
            raise Unsupported(f"{function.__name__} takes {len(parameters)} arguments")
        pairs = zip(parameters.values(), given, strict=True)
        arguments = [(do.kind(shape), do.to(shape, typed)) for shape, typed in pairs]
        return Typed(result, self._out.invoke(do.kind(result), name, *arguments))

    def _is_global(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Attribute):
            return self._is_global(node.value)
        return isinstance(node, ast.Name) and node.id not in self._function.__code__.co_varnames

    def _global(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self._global(node.value), node.attr)
        names = vars(builtins) | self._function.__globals__
        if not isinstance(node, ast.Name) or node.id not in names:
            raise Unsupported(f"`{ast.unparse(node)}` is not a global name")
        return names[node.id]
