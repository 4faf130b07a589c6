"""The leave-one-out error, (1/n) Σ wᵢ (eᵢ / (1 − hᵢ))², where hᵢ is the leverage of row i.

Its exact value has about n times the digits of a coefficient. So a long one is rounded from
ball arithmetic, and its fraction is worked out only if it is asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from operator import mul
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly

from symridge.errors import LimitError
from symridge.limits import MAX_CURVE_DEGREE, MAX_FRACTION_DIGITS
from symridge.ridge.fit import Fit, fit_at
from symridge.ridge.linear import dual_system, has_dual_form, pinned_gram
from symridge.ridge.matrices import column_of, null_space, pivots, row_polynomials, rows_of
from symridge.ridge.model import Model, once_per_model
from symridge.ridge.numbers.roots import Root
from symridge.ridge.numbers.rounding import DEFAULT_DIGITS, digits_in, rounded_ball
from symridge.ridge.numbers.values import ONE, Point, Rational, Real, Special, Value, evaluate
from symridge.ridge.path import reduction_of
from symridge.ridge.progress import announce
from symridge.ridge.statistics.measures import Quotient, UndefinedError, residual_numerators, rss
from symridge.terms.nodes import Term

_SHORT_DIGITS = 5_000
_SLOW_DIGITS = 100_000
_ATTEMPTS = 6
"""How often the precision is doubled before exact arithmetic takes over."""

type Pairs = list[tuple[Any, Any]]
"""For each row, two numbers whose quotient is its error when it is left out."""


@dataclass(frozen=True, eq=False)
class _Shortcut:
    """The matrix to invert is `system` + λ·`shift`. Its methods take fmpq_mat or arb_mat."""

    model: Model
    system: fmpq_mat
    shift: fmpq_mat
    right: fmpq_mat
    design: fmpq_mat | None
    """None in the dual form."""
    converted: dict[Any, Any] = field(default_factory=dict)
    """The design and its rows at the latest precision, which the points of a grid share."""

    @cached_property
    def shares(self) -> list[fmpq]:
        return self.model.shares()

    @cached_property
    def observed(self) -> list[fmpq]:
        return self.model.response.matrix().entries()

    def error(self, kind: Callable[[Any], Any], lam: Any) -> Any:
        """Raises ZeroDivisionError where a ball is too wide to divide by."""
        system = kind(self.system) + kind(self.shift) * lam
        inverse = system.inv() if system.nrows() else system
        pairs = self._dual(inverse, kind) if self.design is None else self._primal(inverse, kind)
        terms = []
        for row, (share, (top, bottom)) in enumerate(zip(self.shares, pairs, strict=False)):
            if share and not abs(bottom) > 0:
                self._require_determined(row)
                raise ZeroDivisionError
            if share:
                ratio = top / bottom
                terms.append(ratio * ratio * share)
        # In pairs, so that long fractions are added only a few times.
        while len(terms) > 1:
            terms = [sum(terms[i : i + 2]) for i in range(0, len(terms), 2)]
        return terms[0] / self.model.observations

    def _require_determined(self, row: int) -> None:
        """A leverage of 1 at one λ > 0 is 1 at all of them, so λ = 1 decides it exactly."""
        system = self.system + self.shift
        if self.design is None:
            unit = column_of([int(index == row) for index in range(system.nrows())])
            rest = system.solve(unit)[row, 0]
        else:
            x = rows_of(self.design, [row])
            rest = 1 - self.shares[row] * (x * system.solve(x.transpose()))[0, 0]
        if not rest:
            raise _undetermined(row)

    def _primal(self, inverse: Any, kind: Callable[[Any], Any]) -> Pairs:
        if (key := (kind, ctx.prec)) not in self.converted:
            self.converted.clear()
            self.converted[key] = (matrix := kind(self.design)), matrix.tolist()
        design, design_rows = self.converted[key]
        spread = design * inverse
        fitted = (spread * kind(self.right)).entries()
        rows = zip(self.observed, fitted, self.shares, spread.tolist(), design_rows, strict=True)
        return [(y - f, 1 - w * sum(map(mul, a, b, strict=True))) for y, f, w, a, b in rows]

    def _dual(self, inverse: Any, kind: Callable[[Any], Any]) -> Pairs:
        alpha = (inverse * kind(self.right)).entries()
        return [(alpha[i], share * inverse[i, i]) for i, share in enumerate(self.shares)]


def _undetermined(row: int) -> UndefinedError:
    return UndefinedError(f"the other rows do not determine a prediction for row {row + 1}")


@once_per_model
def _penalized(model: Model) -> _Shortcut:
    if has_dual_form(model):
        return _Shortcut(model, *dual_system(model), None)
    gram, design = pinned_gram(model), model.design.matrix()
    return _Shortcut(model, gram, model.penalty.matrix, model.moment, design)


def _unpenalized(model: Model, directions: fmpq_mat | None) -> _Shortcut:
    """Least squares on an independent set of the columns, or of their given combinations."""
    design, weighted = model.design.matrix(), model.weighted(model.design).matrix()
    if directions is not None:
        design, weighted = design * directions, weighted * directions
    chosen = pivots(weighted)
    design = rows_of(design.transpose(), chosen).transpose()
    across = rows_of(weighted.transpose(), chosen)
    gram = across * design
    return _Shortcut(model, gram, gram * 0, across * model.response.matrix(), design)


@dataclass(frozen=True, eq=False)
class LongError(Real):
    """A leave-one-out error whose exact form is far too long to print."""

    shortcut: _Shortcut
    lam: fmpq | Root

    @property
    def length(self) -> int:
        model, order = self.shortcut.model, self.shortcut.system.nrows()
        if isinstance(self.lam, Root):
            return MAX_FRACTION_DIGITS + 1
        return digits_in(
            4 * model.observations * order * (model.entry_bits + self.lam.height_bits())
        )

    @cached_property
    def exact(self) -> Rational:
        if self.length > MAX_FRACTION_DIGITS:
            raise LimitError(
                "The exact leave-one-out error would be past the limit of "
                f"{MAX_FRACTION_DIGITS:,} digits. Ask for its decimal."
            )
        announce("Writing out the leave-one-out error", is_long=self.length > _SLOW_DIGITS)
        return Rational(self.shortcut.error(fmpq_mat, self.lam))

    def text(self) -> str | None:
        return None if self.length > MAX_FRACTION_DIGITS else self.exact.text()

    def term(self) -> Term:
        return self.exact.term()

    def sympy(self, variable: Any = None) -> Any:
        return self.exact.sympy()

    @cached_property
    def _balls(self) -> dict[int, arb]:
        return {}

    def enclose(self) -> arb:
        if ctx.prec not in self._balls:
            lam = self.lam.enclose() if isinstance(self.lam, Root) else arb(self.lam)
            try:
                self._balls[ctx.prec] = arb(self.shortcut.error(arb_mat, lam))
            except ZeroDivisionError:
                return arb.nan()
        return self._balls[ctx.prec]

    def decimal(self, digits: int) -> str:
        return rounded_ball(self.enclose, digits, _ATTEMPTS) or self.exact.decimal(digits)


def curve_degree(model: Model) -> int:
    """A bound on the degree of the error as a function of λ."""
    return 2 * model.observations * min(sum(map(bool, model.penalty.diagonal)), model.design.rows)


def leave_one_out_quotient(fit: Fit) -> Quotient:
    """The error as a function of λ. The fit must be one too."""
    model, chi = fit.model, fit.denominator
    if curve_degree(model) > MAX_CURVE_DEGREE:
        raise LimitError(
            f"As a function of λ, the leave-one-out error has degree {curve_degree(model):,}, past "
            f"the limit of {MAX_CURVE_DEGREE}. Give a value of λ, or a grid."
        )
    design, top, bottom = model.design.matrix(), fmpq_poly(), ONE
    rows = zip(model.shares(), row_polynomials(residual_numerators(fit)), strict=True)
    for row, (share, residual) in enumerate(rows):
        if share:
            x = rows_of(design, [row])
            (leverage,) = row_polynomials(x * reduction_of(model).solve(x.transpose()))
            if not (rest := chi - leverage * share):
                raise _undetermined(row)
            top, bottom = top * rest**2 + residual**2 * bottom * share, bottom * rest**2
    return top, bottom * model.observations


def leave_one_out(model: Model, point: Point) -> Value:
    is_small = curve_degree(model) <= MAX_CURVE_DEGREE
    if point is Special.SYMBOL or (isinstance(point, Root) and is_small):
        return evaluate(*leave_one_out_quotient(fit_at(model, Special.SYMBOL)), point)
    if isinstance(point, Special):
        error = LongError(_unpenalized(model, null_space(model.penalty.matrix)), fmpq(0))
    else:
        error = LongError(_unpenalized(model, None) if point == 0 else _penalized(model), point)
    if error.length <= _SHORT_DIGITS:
        return error.exact
    if rounded_ball(error.enclose, DEFAULT_DIGITS, attempts=2):
        return error
    # No ball settles an error of exactly 0.
    zero = Rational(fmpq(0))
    return zero if rss(fit_at(model, point)) == zero else error
