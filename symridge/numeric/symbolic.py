"""Terms as SymPy expressions, and SymPy's rational functions as Terms."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import add
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from symridge.errors import SymridgeError, UnsupportedError
from symridge.numeric import values as v
from symridge.numeric.convert import table_value
from symridge.numeric.evaluator import Evaluator
from symridge.terms import build
from symridge.terms import nodes as n
from symridge.terms.build import multiply, power, rational
from symridge.terms.context import Context, size_name
from symridge.terms.meaning import PI, shape_of, spelled_out
from symridge.terms.sizes import SCALAR, Size

_FUNCTIONS = {
    "exp": sympy.exp,
    "log": sympy.log,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tanh": sympy.tanh,
    "sign": sympy.sign,
}


def plain_name(symbol: n.Symbol) -> str:
    r"""The name in SymPy's convention, by which it prints \hat{\theta}_0 from thetahat_0."""
    name = symbol.name.lstrip("\\") + symbol.accent
    return (
        name + (f"_{symbol.sub}" if symbol.sub else "") + (f"^{symbol.sup}" if symbol.sup else "")
    )


class Translator:
    """Scalars become SymPy expressions, and the rest matrix expressions or explicit matrices."""

    def __init__(
        self,
        context: Context,
        values: Mapping[n.Symbol, Any] | None = None,
        sizes: Mapping[str, int] | None = None,
    ) -> None:
        self.context, self.values, self.sizes = context, values or {}, sizes or {}

    def size(self, size: Size) -> Any:
        named = (self.sizes.get(name, sympy.Symbol(name)) for name in size.names)
        return sum(named, sympy.Integer(size.offset))

    def __call__(self, term: n.Term) -> Any:
        result = self._translated(term)
        if result.is_Matrix and shape_of(term, self.context).is_scalar:
            return result[0, 0] if isinstance(result, sympy.MatrixBase) else sympy.Trace(result)
        return result

    def _translated(self, term: n.Term) -> Any:
        match term:
            case n.Symbol():
                return self._symbol(term)
            case n.Number():
                return sympy.Rational(term.value)
            case n.Identity(size):
                count = self.size(size)
                return (
                    sympy.eye(count).as_immutable() if count.is_Integer else sympy.Identity(count)
                )
            case n.Zero(shape) | n.Ones(shape):
                kind = sympy.OneMatrix if isinstance(term, n.Ones) else sympy.ZeroMatrix
                filled = kind(*map(self.size, shape))
                return filled.as_explicit() if all(s.is_Integer for s in filled.shape) else filled
            case n.Add(terms):
                return reduce(add, map(self, terms))
            case n.Negate(inner):
                return -self(inner)
            case n.Multiply(factors):
                product = reduce(_product, map(self, factors))
                if self.sizes and not (product.is_Matrix or shape_of(term, self.context).is_scalar):
                    return sympy.ImmutableMatrix([product])  # A matrix whose sizes happen to be 1.
                return product
            case n.Transpose(inner):
                return value.T if (value := self(inner)).is_Matrix else value
            case n.Inverse(inner):
                return self(inner) ** -1
            case n.Divide(numerator, denominator):
                return self(denominator) ** -1 * self(numerator)
            case _ if (meaning := spelled_out(term)) is not None:
                return self(meaning)
            case n.Power(base, exponent):
                return self(base) ** self(exponent)
            case n.Root(inner):
                return self(inner) ** sympy.S.Half
            case n.Bars(inner):
                return abs(self(inner))
            case n.Apply("tr" | "det" as operator, (inner,)):
                function = sympy.trace if operator == "tr" else sympy.det
                return function(value) if (value := self(inner)).is_Matrix else value
            case n.Apply("diag", (n.Matrix() as inner,)) if len(inner.rows[0]) == 1:
                return sympy.diag(*self(inner)).as_immutable()
            case n.Apply(operator, (inner,)) if operator in _FUNCTIONS:
                return _FUNCTIONS[operator](self(inner))
            case n.Matrix() if (table := table_value(term)) is not None:
                return _explicit(table)
            case n.Matrix(rows):
                cells = [[self(cell) for cell in row] for row in rows]
                if any(cell.is_Matrix for row in cells for cell in row):
                    return sympy.BlockMatrix([list(map(_as_block, row)) for row in cells])
                return sympy.ImmutableMatrix(cells)
        raise UnsupportedError(f"SymPy has no form for this {type(term).__name__.lower()}")

    def _symbol(self, symbol: n.Symbol) -> Any:
        if symbol in self.values:
            return self.values[symbol]
        if symbol in self.context.definitions:
            return self(self.context.definitions[symbol])
        shape = self.context.shapes.get(symbol, SCALAR)
        if size_name(symbol) in self.sizes:
            return sympy.Integer(self.sizes[size_name(symbol)])
        if shape.is_scalar:
            return sympy.pi if symbol == PI else sympy.Symbol(plain_name(symbol))
        return sympy.MatrixSymbol(plain_name(symbol), *map(self.size, shape))


def _as_block(cell: Any) -> Any:
    return cell if cell.is_Matrix else sympy.ImmutableMatrix([cell])


def _product(left: Any, right: Any) -> Any:
    product = left * right
    if product.is_Matrix and product.shape == (1, 1) and left.is_Matrix and right.is_Matrix:
        return product[0, 0] if isinstance(product, sympy.MatrixBase) else sympy.Trace(product)
    return product


def to_rational(value: fmpq) -> Any:
    """Without SymPy's search for a common factor, which is slow for long numbers."""
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


def from_sympy(value: Any, names: Mapping[Any, n.Term]) -> n.Term:
    """A matrix or a ratio of polynomials, in the symbols that `names` gives the Terms of."""
    if value.is_Matrix:
        return n.Matrix(tuple(tuple(from_sympy(e, names) for e in row) for row in value.tolist()))
    if value.is_Rational:
        return rational(Fraction(value.p, value.q))
    top, bottom = sympy.fraction(sympy.cancel(value))
    if not bottom.is_Rational:
        return n.Divide(from_sympy(top, names), from_sympy(bottom, names))
    monomials = sympy.Poly(value, *names).terms()
    return build.add(
        *(
            multiply(from_sympy(c, names), *map(power, names.values(), k, strict=True))
            for k, c in monomials
        )
    )


class _Folding(Translator):
    """Multiplies factors that are numbers in flint, as SymPy takes minutes over a long table."""

    def _translated(self, term: n.Term) -> Any:
        if not isinstance(term, n.Multiply):
            return super()._translated(term)
        parts: list[Any] = []
        pairs = ((factor, self._number(factor)) for factor in term.factors)
        for is_symbolic, run in groupby(pairs, key=lambda pair: pair[1] is None):
            factors, numbers = zip(*run, strict=True)
            parts += map(self, factors) if is_symbolic else [_explicit(v.multiply(*numbers))]
        return reduce(_product, parts)

    def _number(self, term: n.Term) -> fmpq_mat | None:
        with suppress(SymridgeError):
            value = Evaluator(self.context, {}, {})(term)
            return value if isinstance(value, fmpq_mat) else None
        return None


def _explicit(matrix: fmpq_mat) -> Any:
    rows = [list(map(to_rational, row)) for row in matrix.tolist()]
    return rows[0][0] if v.dimensions(matrix) == (1, 1) else sympy.ImmutableMatrix(rows)


def equal_as_rational_functions(left: n.Term, right: n.Term, context: Context) -> bool:
    """For explicit matrices with scalar symbols in their entries."""
    translate = _Folding(context)
    try:
        gap = translate(left) - translate(right)
    except UnsupportedError, ValueError, TypeError, NotImplementedError:
        return False
    if gap.is_Matrix and not isinstance(gap, sympy.MatrixBase):
        return False
    return all(sympy.cancel(entry) == 0 for entry in (gap if gap.is_Matrix else [gap]))
