"""The λ with the least leave-one-out or GCV error: on a grid, or among all λ by root isolation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from flint import ctx, fmpq
lazy from sympy import oo

from symridge.document.model import Block, Display, Document, Paragraph, Sentence, Table, say
from symridge.document.presentable import Presentable
from symridge.errors import SymridgeError
from symridge.limits import MAX_CURVE_DEGREE
from symridge.ridge.fit import Fit, fit_at
from symridge.ridge.model import Model
from symridge.ridge.numbers.roots import Root, positive_roots
from symridge.ridge.numbers.rounding import DEFAULT_DIGITS, bits_in, exponent_of
from symridge.ridge.numbers.values import (
    LAMBDA,
    Point,
    Rational,
    Real,
    Special,
    Value,
    evaluate,
    value_at,
)
from symridge.ridge.progress import tracked
from symridge.ridge.showing import decimal_of, given_term, lines_of, value_data
from symridge.ridge.statistics.leave_one_out import (
    curve_degree,
    leave_one_out,
    leave_one_out_quotient,
)
from symridge.ridge.statistics.measures import Quotient, UndefinedError, gcv, gcv_quotient
from symridge.terms.build import ZERO
from symridge.terms.claims import Claim
from symridge.terms.nodes import Symbol

_TIE_DOUBLINGS = 4
"""Errors that still overlap after this many doublings of the precision count as equal."""
_DECADES = range(-8, 4)
_STEPS = (1, 2, 5)


@dataclass(frozen=True)
class Criterion:
    symbol: Symbol
    label: str
    at: Callable[[Model, fmpq], Value]
    curve: Callable[[Fit], Quotient]
    degree: Callable[[Model], int]


CRITERIA = {
    "loo": Criterion(
        Symbol("LOO"), "leave-one-out error", leave_one_out, leave_one_out_quotient, curve_degree
    ),
    "gcv": Criterion(
        Symbol("GCV"),
        "GCV error",
        lambda model, lam: gcv(fit_at(model, lam)),
        gcv_quotient,
        lambda model: 4 * min(model.size, model.design.rows),
    ),
}


@dataclass(frozen=True, repr=False)
class Tuning(Presentable):
    """Of several equally good λ, the best is the smallest."""

    criterion: Criterion
    point: Point
    value: Value
    grid: tuple[tuple[fmpq, Value | None], ...]
    """Each λ with its error, if it has one. Empty if all λ were considered."""
    digits: int

    @property
    def lam(self) -> Any:
        """As a SymPy object; infinite if the error falls for ever."""
        return lam.sympy() if (lam := value_at(self.point)) else oo

    @property
    def error(self) -> Any:
        return self.value.sympy()

    def blocks(self) -> list[Block]:
        lam = value_at(self.point)
        lines = lines_of(LAMBDA, lam, self.digits) if lam and not self.grid else []
        lines += lines_of(self.criterion.symbol, self.value, self.digits, in_lambda=False)
        return [*self._table(), Paragraph(self._finding()), Display(tuple(lines))]

    def _finding(self) -> Sentence:
        least = f"the {self.criterion.label} is least"
        if self.grid and isinstance(self.point, fmpq):
            at_end = len(self.grid) > 1 and self.point in (self.grid[0][0], self.grid[-1][0])
            warning = ", an end of the grid, so a better value may lie beyond it" * (
                at_end and self.point > 0
            )
            best = Claim(LAMBDA, "=", given_term(self.point))
            return say(f"On this grid, {least} at {{best}}{warning}:", best=best)
        everywhere = say("Over all {positive}, ", positive=Claim(LAMBDA, ">", ZERO))
        if self.point is Special.INFINITY or self.point == 0:
            end = ZERO if self.point == 0 else Symbol(r"\infty")
            return everywhere + say(f"{least} in the limit {{end}}:", end=Claim(LAMBDA, "→", end))
        origin = "a root of its derivative"
        if isinstance(self.point, Root):
            origin += f" that is algebraic of degree {self.point.polynomial.degree()}"
        return (*everywhere, f"{least} at {origin}:")

    def _table(self) -> list[Block]:
        rows = tuple(
            ((given_term(lam),), (decimal_of(error, self.digits)[1] if error else "not defined",))
            for lam, error in self.grid
        )
        lead = Paragraph((f"The {self.criterion.label} on a grid:",))
        return [lead, Table(((LAMBDA,), (self.criterion.symbol,)), rows)] if rows else []

    def data(self) -> dict[str, Any]:
        lam = value_at(self.point)
        return {
            "lambda": lam and value_data(lam, self.digits),
            "error": value_data(self.value, self.digits),
            "grid": [
                {"lambda": str(point), "error": error and error.decimal(self.digits)}
                for point, error in self.grid
            ],
        }

    def document(self) -> Document:
        title = say("The best {lam} by the {label}", lam=LAMBDA, label=self.criterion.label)
        return Document(title, tuple(self.blocks()), self.data)

    def __repr__(self) -> str:
        return str(self)


def tune(model: Model, name: str, grid: Sequence[fmpq] | None, digits: int) -> Tuning:
    """With no grid: all λ for a small problem, and else a grid that suits the scale of the data."""
    if not (criterion := CRITERIA.get(name)):
        raise SymridgeError(f"The criterion is {' or '.join(CRITERIA)}, not {name!r}.")
    if grid is None and criterion.degree(model) <= MAX_CURVE_DEGREE:
        candidates = _critical_points(*criterion.curve(fit_at(model, Special.SYMBOL)))
        return Tuning(criterion, *_least(candidates), (), digits)
    rows: list[tuple[fmpq, Value | None]] = []
    for lam in tracked(grid or _default_grid(model), f"The {criterion.label} on a grid"):
        try:
            rows.append((lam, criterion.at(model, lam)))
        except UndefinedError as error:
            rows.append((lam, None))
            reason = error
    if not (defined := [(lam, value) for lam, value in rows if value]):
        raise reason
    return Tuning(criterion, *_least(defined), tuple(rows), digits)


def _critical_points(top: Any, bottom: Any) -> list[tuple[Point, Value]]:
    """Both ends, and between them the roots of the derivative."""
    common = top.gcd(bottom)
    top, bottom = top // common, bottom // common
    slope = top.derivative() * bottom - top * bottom.derivative()
    # The denominator has no positive root, so what it shares with the slope can go.
    roots = positive_roots(slope // slope.gcd(bottom)) if slope else []
    roots.sort(key=lambda root: root.low if isinstance(root, Root) else root)
    points: list[Point] = [*[fmpq(0)] * bool(bottom[0]), *roots, Special.INFINITY]
    return [(point, evaluate(top, bottom, point)) for point in points]


def _least(candidates: Sequence[tuple[Point, Value]]) -> tuple[Point, Value]:
    best = candidates[0]
    for candidate in candidates[1:]:
        best = candidate if _is_below(candidate[1], best[1]) else best
    return best


def _is_below(first: Value, second: Value) -> bool:
    if isinstance(first, Rational) and isinstance(second, Rational):
        return first.value < second.value
    assert isinstance(first, Real)
    assert isinstance(second, Real)
    for doubling in range(_TIE_DOUBLINGS + 1):
        with ctx.workprec((bits_in(DEFAULT_DIGITS) + 64) << doubling):
            a, b = first.enclose(), second.enclose()
            if a < b or b < a:
                return a < b
    return False


def _default_grid(model: Model) -> list[fmpq]:
    """Steps of 1, 2, 5 around the mean eigenvalue, which is the λ that halves a typical effect."""
    pairs = zip(model.variances(model.design), model.penalty.diagonal, strict=True)
    scales = [variance * model.total_weight / entry for variance, entry in pairs if entry]
    total = sum(scales, fmpq(0))
    middle = exponent_of(total / len(scales)) if total else 0
    return [step * fmpq(10) ** (middle + decade) for decade in _DECADES for step in _STEPS]
