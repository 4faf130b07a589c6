"""The squared bias, the variance and their sum against λ, with the best λ.

The error is (θ̂ − β)ᵀP(θ̂ − β), which for plain ridge is the topic's ‖θ̂ − β‖² of the slopes. Its
variance σ² tr(P A⁻¹ XᵀWX A⁻¹), with A = XᵀWX + λP, is −σ² d(df)/dλ for the degrees of freedom.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symridge.numeric.convert import fraction
from symridge.numeric.values import to_fmpq
from symridge.ridge.figures import curves
from symridge.ridge.figures.axes import (
    add_decade_ticks,
    add_ticks,
    given_lambda_line,
    lambda_axis,
    mark,
    with_given_lambda,
)
from symridge.ridge.figures.lettering import equals
from symridge.ridge.figures.modes import Modes, modes_of
from symridge.ridge.figures.scene import Scene
from symridge.ridge.figures.style import BLUE, GREY, INK, SERIES, SKY, Entry, add_legend
from symridge.ridge.matrices import column_of, row_polynomials, rows_of
from symridge.ridge.path import reduction_of

_POINTS, _SCOUTS, _BISECTIONS = 140, 200, 40
_BIAS: dict[str, Any] = SERIES[1] | {"linewidth": 1.2}
_VARIANCE: dict[str, Any] = SERIES[2] | {"linewidth": 1.2, "color": INK}
_STAR = {"marker": "*", "markersize": 12, "color": BLUE, "clip_on": False}
_LOPSIDED = 25
"""If the error ranges over this factor, its scale is logarithmic."""


@dataclass(frozen=True)
class Errors:
    """The squared bias and the variance, as polynomials in λ over the square of χ."""

    bias: fmpq_poly
    variance: fmpq_poly
    chi: fmpq_poly

    def at(self, points: list[fmpq]) -> curves.Floats:
        square = self.chi**2
        return np.array(
            [curves.quotient(top, square, points) for top in (self.bias, self.variance)]
        )

    def span(self) -> tuple[float, float]:
        return curves.root_span(self.chi)

    def at_zero(self) -> float:
        """The limit of the error as λ falls to zero."""
        square = self.chi**2
        lowest = next(k for k, c in enumerate(square.coeffs()) if c)
        return float((self.bias + self.variance)[lowest] / square[lowest])

    def best(self) -> fmpq | None:
        """The λ of the lowest of the minima. None if the error falls for ever, or is flat."""
        total, square = self.bias + self.variance, self.chi**2
        slope = total.derivative() * self.chi - 2 * total * self.chi.derivative()
        if not (minima := _minima(lambda lam: slope(lam) > 0, *curves.root_span(slope))):
            return None
        best = min(minima, key=lambda lam: total(lam) / square(lam))
        simple = to_fmpq(fraction(best).limit_denominator(10**5))
        return simple if simple and not slope(simple) else best


@dataclass(frozen=True)
class ModalErrors:
    """The same as sums over the eigenvalues σ: Σ λ²b²/(σ + λ)² and noise · Σ σ/(σ + λ)²."""

    modes: Modes
    squares: curves.Floats
    """b², for each component b of β."""
    unseen: float
    variance: float
    """Of the noise."""

    def at(self, points: list[fmpq]) -> curves.Floats:
        lam, values = curves.abscissae(points)[:, None], self.modes.values
        bias = (lam / (values + lam)) ** 2 @ self.squares + self.unseen
        return np.array([bias, self.variance * (values / (values + lam) / (values + lam)).sum(1)])

    def span(self) -> tuple[float, float]:
        return self.modes.span()

    def at_zero(self) -> float:
        return float(self.at([fmpq(0)]).sum())

    def best(self) -> fmpq | None:
        """Each summand is least at λ = noise / b², so the sum is least between those."""
        values, squares = self.modes.values, self.squares
        if not self.variance or not squares.any():
            return None

        def rises(at: fmpq) -> bool:
            lam = float(at)
            shares = (values.min() + lam) / (values + lam)
            return bool(shares**3 * values @ (lam * squares - self.variance) > 0)

        ends = np.log10(self.variance / squares[squares > 0])
        minima = _minima(rises, ends.min(), max(ends.max(), self.span()[1]) + 3)
        return min(minima, key=lambda lam: self.at([lam]).sum(), default=None)


def _minima(rises: Callable[[fmpq], bool], low: float, high: float) -> list[fmpq]:
    """Those between two powers of ten."""
    points = curves.spaced(low - 0.1, high + 0.1, _SCOUTS)
    rising = list(map(rises, points))
    return [
        curves.crossing(rises, points[k], points[k + 1], _BISECTIONS)
        for k in range(_SCOUTS - 1)
        if rising[k + 1] and not rising[k]
    ]


def errors_of(scene: Scene, beta: fmpq_mat, noise: fmpq) -> Errors | ModalErrors:
    if modes := modes_of(scene):
        components, unseen = modes.split(curves.floats(rows_of(beta, scene.shown)))
        return ModalErrors(modes, components**2, unseen, float(noise))
    model, reduction = scene.model, reduction_of(scene.model)
    chi, freedom = reduction.characteristic, reduction.degrees_of_freedom()
    bias = reduction.solve(model.gram * beta) - beta * fmpq_mat([chi.coeffs()])
    # With long coefficients, fast products of polynomials beat one product of matrices.
    rows = zip(row_polynomials(bias), row_polynomials(model.penalty.times(bias)), strict=True)
    variance = (freedom * chi.derivative() - freedom.derivative() * chi) * noise
    return Errors(sum((left * right for left, right in rows), fmpq_poly()), variance, chi)


def draw(figure: Figure, scene: Scene) -> None:
    truth = scene.truth
    free = [fmpq(0)] * scene.outline.has_free_intercept
    true = column_of([*free, *truth.beta]) if truth.beta else scene.plain.theta
    errors = errors_of(scene, true, truth.noise)
    best = errors.best()
    low, high = with_given_lambda(scene, *_span(errors, best))
    points = curves.spaced(low, high, _POINTS)
    x, (bias, variance) = curves.abscissae(lam / scene.ratio for lam in points), errors.at(points)
    total, plain = bias + variance, errors.at_zero()

    axes = figure.add_subplot()
    lambda_axis(axes, scene, low, high)
    entries: list[Entry] = [
        (axes.plot(x, bias, gid="bias", **_BIAS)[0], "squared bias"),
        (axes.plot(x, variance, gid="variance", **_VARIANCE)[0], "variance"),
        (axes.plot(x, total, gid="sum", color=SKY, linewidth=3, zorder=1.9)[0], "their sum"),
        (axes.axhline(plain, color=GREY, linewidth=0.8, dashes=(1, 2)), "least squares"),
    ]
    least, highest = errors.at([best]).sum() if best else total.min(), plain
    if best:
        star = mark(axes, (float(best / scene.ratio), least), _STAR, "best")
        entries.append((star, f"best, {scene.lambda_label(best)}"))
    elif errors.variance:
        entries.append((Line2D([], [], linestyle=""), f"best as {scene.lambda_label(None)}"))
    if given := given_lambda_line(axes, scene):
        entries.append(given[1])
        highest = max(plain, np.interp(given[0], x, total))
    if best and highest > _LOPSIDED * least:
        bottom, top = np.log10([least / 30, total.max() * 2])
        axes.set(yscale="log", ylim=(10**bottom, 10**top))
        add_decade_ticks(axes.yaxis, bottom, top)
    else:
        axes.set_ylim(0, 1.06 * (max(highest, min(total.max(), 2.5 * plain)) or 1))
        add_ticks(axes.yaxis)
    axes.set_ylabel("mean squared error")
    letters = scene.letters
    source = "as given" if truth.beta else "from least squares"
    noise, beta = letters.math(r"\sigma^2"), letters.math(r"\beta")
    axes.set_title(f"${noise} {equals(truth.noise)}$, ${beta}$ {source}", fontsize=8)
    add_legend(figure, entries)


def _span(errors: Errors | ModalErrors, best: fmpq | None) -> tuple[float, float]:
    """From where the error is still that of least squares to well past the best λ."""
    smallest, largest = errors.span()
    if best is None:
        return smallest - 1.5, largest + 1.5
    middle = curves.order_of(best)
    powers = np.linspace(middle, max(middle, largest) + 1.3, 40)
    total = errors.at(curves.spaced(powers[0], powers[-1], len(powers))).sum(axis=0)
    enough = min(4 * errors.at_zero(), total[0] + 0.95 * (total[-1] - total[0]))
    return min(middle, smallest) - 1.5, max(middle + 0.7, powers[np.argmax(total >= enough)])
