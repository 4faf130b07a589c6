"""The value of a Term at given numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from math import inf
from time import thread_time

from flint import arb, fmpq_mat

from symridge.errors import LimitError, UnsupportedError
from symridge.limits import MAX_EVALUATION_STEPS
from symridge.numeric import analysis
from symridge.numeric import functions as f
from symridge.numeric import values as v
from symridge.numeric.convert import table_value
from symridge.numeric.degree import degree
from symridge.numeric.laws import laws_in
from symridge.numeric.values import InconclusiveError, Plain, Value
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY
from symridge.terms.claims import Property
from symridge.terms.context import Context, size_name
from symridge.terms.meaning import INFINITY, PI, spelled_out
from symridge.terms.sizes import Size

_ONE_SIDED = {Property.POSITIVE, Property.NONNEGATIVE}


@dataclass
class Meter:
    """The work at one instance. The deadline is in the processor time of this thread."""

    deadline: float = inf
    steps: int = 0

    def tick(self) -> None:
        self.steps += 1
        if self.steps > MAX_EVALUATION_STEPS or (
            self.steps % 16 == 0 and thread_time() > self.deadline
        ):
            raise LimitError("this takes too many operations to evaluate")


class Evaluator:
    """Evaluates terms, given a value for each free symbol and a number for each named size."""

    def __init__(
        self,
        context: Context,
        values: Mapping[n.Symbol, Value],
        sizes: Mapping[str, int],
        meter: Meter | None = None,
    ) -> None:
        self.context, self.values, self.sizes = context, values, sizes
        self._known = dict(values)
        self._meter = meter or Meter()

    def size(self, size: Size) -> int:
        return size.offset + sum(self.sizes[name] for name in size.names)

    def binding(self, values: Mapping[n.Symbol, Value]) -> Evaluator:
        return Evaluator(self.context, {**self.values, **values}, self.sizes, self._meter)

    def __call__(self, term: n.Term) -> Value:
        self._meter.tick()
        match term:
            case n.Symbol():
                if (value := self._known.get(term)) is None:
                    value = self._known[term] = self._symbol(term)
                return value
            case n.Multiply(factors):
                return v.multiply(*map(self, factors))
            case n.Transpose(inner):
                return v.transpose(self(inner))
            case n.Add(terms):
                return reduce(v.add, map(self, terms))
            case n.Negate(inner):
                return v.negate(self(inner))
            case n.Number():
                return v.scalar(term.value)
            case n.Inverse(inner):
                return v.inverse(self(inner))
            case n.Identity(size):
                return v.identity(self.size(size))
            case n.Zero(shape) | n.Ones(shape):
                rows, columns = map(self.size, shape)
                v.require_room(rows, columns)
                return fmpq_mat(rows, columns, [int(isinstance(term, n.Ones))] * (rows * columns))
            case n.Divide(numerator, denominator):
                return v.multiply(v.inverse(self(denominator)), self(numerator))
            case n.Power(n.Root(inner), exponent) if spelled_out(term) is not None:
                square = self(inner)
                if v.dimensions(square) == (1, 1):
                    f.square_root(v.plain(square))  # The root must exist, though it cancels.
                return f.power(square, self(n.Divide(exponent, TWO)))
            case n.Inner(left, right) if left is right:
                value = self(left)
                return v.trace(v.multiply(v.transpose(value), value))
            case _ if (meaning := spelled_out(term)) is not None:
                return self(meaning)
            case n.Power(base, exponent):
                return f.power(self(base), self(exponent))
            case n.Root(inner):
                return f.square_root(self(inner))
            case n.Entry(inner, indices):
                return self._entry(self(inner), indices)
            case n.Matrix() if (table := table_value(term)) is not None:
                return table
            case n.Matrix(rows):
                return f.assemble([[self(cell) for cell in row] for row in rows])
            case n.Bars(inner):
                return f.apply("abs", self(inner))
            case n.Norm(inner, kind):
                sizes = [cell for row in f.cells(f.apply("abs", self(inner))) for cell in row]
                return reduce(v.add, sizes) if kind == UNITY else f.largest(sizes)
            case n.Apply("E", (inner,)):
                return self._expectation(inner)
            case n.Apply(operator, arguments):
                return _apply(operator, [self(argument) for argument in arguments])
        return self._with_bound_symbols(term)

    def _with_bound_symbols(self, term: n.Term) -> Value:
        match term:
            case n.Call(function, arguments):
                parameters = self.context.parameters.get(function, ())
                if len(parameters) != len(arguments):
                    raise UnsupportedError(f"{function.name} is not defined for these arguments")
                return self._at(function, dict(zip(parameters, map(self, arguments), strict=True)))
            case n.At(body, n.Symbol() as variable, value):
                return self._at(body, {variable: self(value)})
            case n.IndexSum(body, n.Symbol() as index, n.Term() as lower, n.Term() as upper):
                skipped = term.skipped and self._whole(term.skipped)
                span = range(self._whole(lower), self._whole(upper) + 1)
                if span.stop - span.start > MAX_EVALUATION_STEPS:
                    raise LimitError(f"a sum here has more than {MAX_EVALUATION_STEPS:,} terms")
                parts = (self.binding({index: v.scalar(k)})(body) for k in span if k != skipped)
                if (first := next(parts, None)) is None:
                    raise InconclusiveError("a sum has no terms")
                combine = v.multiply if term.product else v.add
                return reduce(lambda a, b: v.require_short(combine(a, b)), parts, first)
            case n.Derivative(body, (*others, n.Term() as variable), flipped):
                inner = n.Derivative(body, tuple(others)) if others else body
                derivative = self._derivative(inner, variable)
                return v.transpose(derivative) if flipped else derivative
            case n.Optimum(kind, (n.Symbol() as variable,), body):
                objective = self._as_function(body, variable)
                point = kind.startswith("arg")
                best = analysis.optimiser(objective, self(variable), kind.endswith("min"), point)
                return best if point else objective(best)
            case n.Limit(body, n.Symbol() as variable, target, side):
                return self._limit(body, variable, target, side)
        raise UnsupportedError(f"symridge cannot evaluate this {type(term).__name__.lower()}")

    def _limit(self, body: n.Term, variable: n.Symbol, target: n.Term, side: str) -> Value:
        shapes = (self.context.shapes.get(s, ()) for s in self.context.reached([body]))
        if any(size_name(variable) in size.names for shape in shapes for size in shape):
            raise UnsupportedError("symridge does not take limits in the size of a matrix")
        function = self._as_function(body, variable)
        if target in (INFINITY, n.Negate(INFINITY)):
            return analysis.limit(function, None, [1 if target == INFINITY else -1])
        if not side and _ONE_SIDED & self.context.properties(variable):
            side = "+"
        return analysis.limit(function, self(target), {"+": [1], "-": [-1], "": [1, -1]}[side])

    def _symbol(self, symbol: n.Symbol) -> Value:
        if symbol in self.context.definitions:
            return v.require_short(self(self.context.definitions[symbol]))
        if size_name(symbol) in self.sizes:
            return v.scalar(self.sizes[size_name(symbol)])
        if symbol == PI:
            return v.scalar(arb.pi())
        raise UnsupportedError(f"{symbol.name} has no value")

    def _whole(self, term: n.Term) -> int:
        value = self(term)
        if not isinstance(value, fmpq_mat) or value[0, 0].q != 1:
            raise InconclusiveError("an index is not a whole number")
        return int(value[0, 0].p)

    def _selector(self, index: n.Term | None, length: int) -> Plain:
        if index is None:
            return v.identity(length)
        if not 1 <= (position := self._whole(index)) <= length:
            raise InconclusiveError("an index is out of range")
        return v.unit(length, 1, position - 1, 0)

    def _selectors(self, whole: Value, indices: tuple[n.Term | None, ...]) -> tuple[Plain, Plain]:
        rows, columns = v.dimensions(whole)
        column = indices[1] if len(indices) > 1 else None
        return self._selector(indices[0], rows), self._selector(column, columns)

    def _entry(self, whole: Value, indices: tuple[n.Term | None, ...]) -> Value:
        """An entry, or a whole row or column as a column."""
        left, right = self._selectors(whole, indices)
        part = v.multiply(left.transpose(), whole, right)
        return part if indices[0] is None else v.transpose(part)

    def _at(self, body: n.Term, values: Mapping[n.Symbol, Value]) -> Value:
        held = {s: self(s) for variable in values for s in self.context.held_fixed(variable)}
        return self.binding({**held, **values})(body)

    def _as_function(self, body: n.Term, variable: n.Symbol) -> analysis.Function:
        return lambda value: self._at(body, {variable: value})

    def _derivative(self, body: n.Term, variable: n.Term) -> Value:
        match variable:
            case n.Symbol():
                return analysis.derivative(self._as_function(body, variable), self(variable))
            case n.Entry(n.Symbol() as whole, indices) if None not in indices:
                left, right = self._selectors(self(whole), indices)
                direction = left * right.transpose()
                return analysis.slope(self._as_function(body, whole), self(whole), direction)
        raise UnsupportedError("symridge differentiates by a symbol or by one entry of it")

    def _expectation(self, body: n.Term) -> Value:
        laws = laws_in(body, self.context)
        order = degree(body, {law.symbol for law in laws}, self.context)
        if order == inf or (order > 2 and not all(law.gaussian for law in laws)):
            raise UnsupportedError("this expectation needs more than a mean and a covariance")
        free = {s: value for s, value in self.values.items() if s not in self.context.observed}

        def outcome(draws: list[Value]) -> Value:
            drawn = {law.symbol: draw for law, draw in zip(laws, draws, strict=True)}
            return Evaluator(self.context, free | drawn, self.sizes, self._meter)(body)

        moments = [(self(law.mean), self(law.covariance)) for law in laws]
        return analysis.expectation(outcome, moments, int(order))


def _apply(operator: str, arguments: list[Value]) -> Value:
    match operator, arguments:
        case "tr", [matrix]:
            return v.trace(matrix)
        case "det", [matrix]:
            return v.determinant(matrix)
        case "diag", [matrix]:
            return v.linear(f.diagonal, matrix)
        case "rank", [matrix]:
            return v.scalar(f.rank(v.plain(matrix)))
        case "pinv", [matrix]:
            return f.pseudoinverse(v.constant(matrix, "a pseudoinverse"))
        case "hadamard", _:
            return reduce(lambda left, right: v.bilinear(f.hadamard, left, right), arguments)
        case "max" | "min", _:
            return f.largest(arguments, 1 if operator == "max" else -1)
        case "exp" | "log" | "sin" | "cos" | "tanh" | "sign", [argument]:
            return f.apply(operator, argument)
    raise UnsupportedError(f"symridge cannot evaluate {operator} here")
