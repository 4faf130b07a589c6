"""The problem behind a figure, with the exact solutions that figures mark."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from symridge.numeric.convert import fraction
from symridge.numeric.values import to_fmpq
from symridge.ridge.course import Notation
from symridge.ridge.figures import curves
from symridge.ridge.figures.lettering import Letters, equals, text
from symridge.ridge.figures.outline import outline_of
from symridge.ridge.figures.settings import Truth
from symridge.ridge.fit import Fit, fit_at
from symridge.ridge.matrices import column_of, rows_of
from symridge.ridge.numbers.values import Rational, Special, Value
from symridge.ridge.path import penalty_along
from symridge.ridge.problem import Ridge

_DIGITS = 80
"""To which an irrational number is taken."""
_TELLING_SHARE = 0.36
"""Of the least-squares penalty, which a λ that we choose leaves."""


@dataclass(frozen=True)
class Solved:
    theta: fmpq_mat
    lam: fmpq | None
    """In ‖y − Xθ‖² + λ‖θ‖². None is the limit as λ grows."""
    unique: bool


def _number(value: Value) -> fmpq:
    if isinstance(value, Rational):
        return value.value
    return curves.rational(str(value.decimal(_DIGITS)))


class Scene:
    def __init__(
        self, problem: Ridge, truth: Truth, grid: list[fmpq] | None, notation: Notation
    ) -> None:
        """The problem's λ and the grid are in the notation's convention."""
        setting, outline = problem.setting, outline_of(problem)
        self.ratio = to_fmpq(notation.scale.ratio(setting.rows))
        """Our λ over the one that the reader sees."""
        if setting.parameter and not setting.convention:
            problem = problem.at(fraction(setting.parameter * self.ratio))
        self.problem, self.truth, self.grid = problem, truth, grid
        self.model, self.outline = problem.model, outline
        self.letters = Letters(notation)
        self.shown = range(self.outline.has_free_intercept, self.model.size)
        """The coefficients other than a free intercept."""

    def at(self, lam: fmpq) -> Solved:
        fit = fit_at(self.model, lam)
        return Solved(fit.numerators, lam, fit.unique)

    @cached_property
    def plain(self) -> Solved:
        """Least squares. Of many solutions, the one that ridge tends to."""
        return self.at(fmpq(0))

    @cached_property
    def given(self) -> Solved | None:
        """At the problem's own λ or budget."""
        if not self.outline.has_lambda:
            return None
        solution = self.problem.solve()
        theta, lam = column_of(list(map(_number, solution.values))), solution.multiplier
        return Solved(theta, None if lam is None else _number(lam), solution.unique)

    @cached_property
    def ridge(self) -> Solved:
        """With no λ given, at a round one that sets ridge well apart from least squares."""
        if self.given:
            return self.given
        path, start = self.path, self.size_of(self.plain.theta)
        size = penalty_along(self.model, path.numerators) / (start or 1)
        return self.at(self.round_lambda(size, path.denominator**2, _TELLING_SHARE))

    @cached_property
    def path(self) -> Fit:
        return fit_at(self.model, Special.SYMBOL)

    def round_lambda(
        self, top: fmpq_poly, bottom: fmpq_poly, wanted: float, digits: tuple[int, ...] = (1, 2, 5)
    ) -> fmpq:
        """The λ, round as the reader sees it, at which a quotient is nearest the wanted value."""
        low, high = (round(end - curves.order_of(self.ratio)) for end in curves.root_span(bottom))
        points = [
            self.ratio * digit * fmpq(10) ** power
            for power in (range(low - 1, high + 2) if top else [0])
            for digit in digits
        ]
        return points[int(np.argmin(abs(curves.quotient(top, bottom, points) - wanted)))]

    def size_of(self, theta: fmpq_mat) -> fmpq:
        """θᵀPθ."""
        return penalty_along(self.model, theta)[0]

    def without_intercept(self, matrix: fmpq_mat) -> fmpq_mat:
        """The quadratic form that is left once a free intercept takes its best value."""
        if self.outline.has_free_intercept and matrix[0, 0]:
            first = rows_of(matrix, [0])
            matrix = matrix - first.transpose() * first / matrix[0, 0]
        return rows_of(rows_of(matrix, self.shown).transpose(), self.shown)

    def lambda_label(self, lam: fmpq | None) -> str:
        value = r"\to \infty" if lam is None else equals(lam / self.ratio)
        return f"${self.letters.lam} {value}$"

    def plain_label(self) -> str:
        return "least squares" if self.plain.unique else "least squares,\nleast penalty"

    def symbol(self, index: int) -> str:
        return f"${self.letters.math(self.problem.setting.unknowns[index])}$"

    def column_name(self, index: int, longest: int) -> str:
        """Empty if it says no more than the symbol, or cannot be drawn."""
        name, symbol = self.problem.names[index], self.problem.setting.unknowns[index]
        return "" if name == f"x{symbol.sub}" else text(name, longest, powers=True)

    def coefficient_label(self, index: int, longest: int = 18) -> str:
        """Such as θ₁ (area)."""
        shown = self.column_name(index, longest)
        return self.symbol(index) + f" ({shown})" * bool(shown)
