"""Problems whose entries are SymPy expressions: symbols, or irrational numbers such as √2.

Putting rationals for them gives an ordinary problem, the sample, which serves to validate the
input and to cross-check the answer.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from symridge.document.model import Block, Display, Document, Line, Paragraph
from symridge.errors import SymridgeError
from symridge.notation.reader import read_term
from symridge.numeric.symbolic import to_rational
from symridge.numeric.values import to_fmpq
from symridge.ridge.answer import estimates
from symridge.ridge.crosscheck.compare import Claimed, CrossCheck, compare
from symridge.ridge.elimination import minimiser
from symridge.ridge.model import Model
from symridge.ridge.numbers import to_sympy
from symridge.ridge.numbers.rounding import rounded
from symridge.ridge.numbers.values import LAMBDA, Rational, Value
from symridge.ridge.setting import Setting
from symridge.ridge.showing import lines_of
from symridge.ridge.solution import Solution
from symridge.tables.arrays import exact_expression, exact_expressions, exact_number
from symridge.terms.claims import Claim
from symridge.terms.nodes import Term

_SAMPLES = 20
_EXTRA_DIGITS = 60


@dataclass(frozen=True)
class Expression(Value):
    expression: Any

    @property
    def length(self) -> int:
        return 0  # It has no other form, so it is always printed.

    def text(self) -> str:
        return str(self.expression.xreplace({to_sympy.LAMBDA: sympy.Symbol("λ")}))

    def term(self) -> Term:
        return read_term(sympy.latex(self.expression))

    def sympy(self, variable: Any = None) -> Any:
        return self.expression

    def decimal(self, digits: int) -> str | None:
        if self.expression.free_symbols:
            return None
        return rounded(to_fmpq(_approximation(self.expression, digits)), digits)


def _value(expression: Any) -> Value:
    if expression.is_Rational:
        return Rational(fmpq(expression.p, expression.q))
    return Expression(expression)


def _approximation(number: Any, digits: int) -> Fraction:
    near = number if number.is_Rational else number.evalf(digits + _EXTRA_DIGITS, chop=False)
    if not (near.is_Number and near.is_finite):
        raise SymridgeError(f"{number} is not a real number.")
    return exact_number(sympy.Rational(near))


@dataclass(frozen=True, eq=False)
class SymbolicData:
    X: Any
    y: Any
    weights: Any
    lam: Any
    ordinary: Callable[..., Any]
    """Makes a Ridge with the user's options from rational X, y, weights and λ."""

    @cached_property
    def _arrays(self) -> list[Any]:
        named = {"X": self.X, "y": self.y, "the weights": self.weights}
        return [
            None if data is None else exact_expressions(data, what) for what, data in named.items()
        ]

    @property
    def _lam(self) -> Any:
        return to_sympy.LAMBDA if self.lam is None else self.lam

    def sample(self, digits: int) -> tuple[Any, dict[Any, Any]]:
        """An ordinary Ridge, and the values of the symbols in it."""
        entries = [
            self._lam,
            *(e for array in self._arrays if array is not None for e in array.flat),
        ]
        found = {s for entry in entries for s in getattr(entry, "free_symbols", ())}
        for seed in range(_SAMPLES):
            values = _draw(sorted(found, key=str), seed)

            def number(entry: Any, values: dict[Any, Any] = values) -> Any:
                if not isinstance(entry, sympy.Expr) or entry.is_Number:
                    return entry
                return _approximation(exact_expression(entry).xreplace(values), 2 * digits)

            each = np.vectorize(number, otypes=[object])
            try:
                arrays = [None if array is None else each(array) for array in self._arrays]
                return self.ordinary(*arrays, number(self._lam)), values
            except SymridgeError as error:
                refusal = error
        raise refusal

    def solve(self, digits: int) -> SymbolicSolution:
        sample, _ = self.sample(digits)
        setting: Setting = sample.setting
        X, y, weights = (
            None if array is None else sympy.Matrix(*array.shape, list(array.flat))
            for array in self._arrays
        )
        assert X is not None
        assert y is not None
        powers = range(1, setting.labels.degree + 1)
        columns = [X[:, j].applyfunc(lambda x, n=n: x**n) for j in range(X.cols) for n in powers]
        ones = sympy.ones(X.rows, int(setting.intercept != "none"))
        design = sympy.Matrix.hstack(ones, *columns)
        across = design.T if weights is None else design.T * sympy.diag(*weights)
        lam = exact_expression(self._lam)
        theta, unique = minimiser(across * design, _penalty(sample.model), across * y, lam)
        return SymbolicSolution(
            replace(setting, parameter=None), sample.solve(digits).fit, digits,
            source=self, answer=tuple(map(_value, theta)), given=_value(lam), is_unique=unique,
        )  # fmt: skip


def _draw(symbols: list[Any], seed: int) -> dict[Any, Any]:
    """Different values, mostly between 0 and 1, that keep to a symbol's sign and wholeness."""
    tops = random.Random(seed).sample(range(1, 100 + len(symbols)), len(symbols))
    return {
        symbol: sympy.Rational(
            -top if symbol.is_nonpositive else top, 1 if symbol.is_integer else 101
        )
        for symbol, top in zip(symbols, tops, strict=True)
    }


def _penalty(model: Model) -> Any:
    return sympy.Matrix([list(map(to_rational, row)) for row in model.penalty.matrix.tolist()])


@dataclass(frozen=True, repr=False, kw_only=True)
class SymbolicSolution(Solution):
    """Its `fit` is that of the sample."""

    source: SymbolicData
    answer: tuple[Value, ...]
    given: Value
    is_unique: bool

    @property
    def unique(self) -> bool:
        return self.is_unique

    @property
    def values(self) -> list[Value]:
        return list(self.answer)

    @property
    def multiplier(self) -> Value:
        return self.given

    def statistic(self, name: str) -> Any:
        raise SymridgeError("Statistics need data that are rational numbers.")

    def crosscheck(self, digits: int | None = None) -> CrossCheck:
        digits = self._digits(digits)
        sample, values = self.source.sample(digits)
        numbers = [_approximation(entry.xreplace(values), digits) for entry in self.coefficients]
        claimed = Claimed(list(map(to_fmpq, numbers)), to_fmpq(sample.lam), self.unique)
        where = (Claim(_value(s).term(), "=", _value(v).term()) for s, v in values.items())
        return compare(sample.model, None, claimed, digits, tuple(where))

    def coefficient_blocks(self) -> list[Block]:
        lines: list[Line] = []
        if not isinstance(self.given, Rational) and self.given.term() != LAMBDA:
            lines += lines_of(LAMBDA, self.given, self.digits)
        for name, value in zip(estimates(self.setting), self.answer, strict=True):
            lines += lines_of(name, value, self.digits)
        condition = (
            "Wherever no denominator is zero, the" if self.coefficients.free_symbols else "The"
        )
        many = " It is one of many: the limit as λ falls to 0." * (not self.unique)
        return [Paragraph((f"{condition} minimiser is as follows.{many}",)), Display(tuple(lines))]

    def document(self) -> Document:
        blocks = self.setting.blocks(self.given, self.digits) + self.coefficient_blocks()
        blocks += [self.check.paragraph()] if self.check else []
        return Document(self.setting.title(), tuple(blocks), self.data)
