"""Ridge regression in mpmath at any precision, by iterative refinement.

The answer is where mpmath's residual of the normal equations vanishes. An approximate inverse
only steers the iteration there. Nothing is taken from the exact solver, not even XᵀWX.
"""

from collections.abc import Callable
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat
from flint import ctx as flint_context
from mpmath import MPContext

from symridge.ridge.model import Model

type Vector = list[Any]
"""Of mpmath's floats."""

_GUARD_DIGITS = 20
_LEAST_GAIN = 2**16
_NEWTON_STEPS = 200


class Equations:
    """(XᵀWX)θ and XᵀWy, formed by plain exact products."""

    def __init__(self, model: Model) -> None:
        self.model = model
        design, scale = model.design.whole_matrix()
        weighted, weighted_scale = (
            model.weighted(model.design).whole_matrix() if model.weights else (design, scale)
        )
        across = weighted.transpose()
        response, response_scale = model.response.whole_matrix()
        self.right = fmpq_mat(across * response) / (weighted_scale * response_scale)
        self.is_wide = 2 * model.design.rows < model.size and model.penalty.dense is None
        self.factors = (
            [fmpq_mat(across) / weighted_scale, fmpq_mat(design) / scale]
            if self.is_wide
            else [fmpq_mat(across * design) / (weighted_scale * scale)]
        )
        """Their product is XᵀWX."""


class Refiner:
    """Solves the equations at one working precision.

    Unless `unique`, a vanishing penalty picks the minimiser: ε on θᵀPθ, then ε² on the length.
    """

    def __init__(self, equations: Equations, digits: int, unique: bool) -> None:
        self.equations, self.mp = equations, MPContext()
        self.mp.dps = digits if unique else 3 * digits
        self.tolerance = self.mp.mpf(10) ** (_GUARD_DIGITS - digits)
        self.epsilon = 0 if unique else self.mp.mpf(10) ** -digits
        self.inverse_bits = max(128, self.mp.prec // 8) if unique else self.mp.prec
        if equations.is_wide:
            self.inverse_bits *= 4  # Woodbury's identity cancels most of them.
        penalty = equations.model.penalty
        self.diagonal = list(map(self.number, penalty.diagonal))
        self.dense = None if penalty.dense is None else self._rows(penalty.dense)
        self.factors = list(map(self._rows, equations.factors))
        self.right = list(map(self.number, equations.right.entries()))
        free = equations.model.intercept == "free"
        self.lengths = [0] * free + [self.epsilon**2] * (len(self.right) - free)

    def number(self, value: fmpq) -> Any:
        top = self.mp.mpf(int(value.p))
        return top if value.q == 1 else top / int(value.q)

    def at(self, lam: Any) -> Vector:
        return self._solver(lam)(self.right)

    def spent(self, theta: Vector) -> Any:
        return self.mp.fdot(theta, self._penalty_times(theta))

    def within(self, budget: Any, start: float) -> tuple[Any, Vector]:
        """The λ > 0 that spends the budget, by Newton's method on 1/√(θᵀPθ), and its θ."""
        lam, previous = self.mp.mpf(start), self.mp.inf
        for _ in range(_NEWTON_STEPS):
            solve = self._solver(lam)
            theta = solve(self.right)
            spent, pull = self.spent(theta), self._penalty_times(theta)
            if spent <= 0 or (slope := self.mp.fdot(pull, solve(pull))) <= 0:
                break
            step = spent / slope * (self.mp.sqrt(spent / budget) - 1)
            is_noise = previous / 2 < abs(step) < lam / _LEAST_GAIN
            if abs(step) <= self.tolerance * lam or is_noise:
                break
            lam, previous = max(lam + step, lam / _LEAST_GAIN), abs(step)
        return lam, theta

    def _rows(self, matrix: fmpq_mat) -> list[Vector]:
        return [list(map(self.number, row)) for row in matrix.tolist()]

    def _times(self, rows: list[Vector], vector: Vector) -> Vector:
        return [self.mp.fdot(row, vector) for row in rows]

    def _penalty_times(self, theta: Vector) -> Vector:
        if self.dense:
            return self._times(self.dense, theta)
        return [entry * value for entry, value in zip(self.diagonal, theta, strict=True)]

    def _residual(self, right: Vector, lam: Any, theta: Vector) -> Vector:
        product = theta
        for factor in reversed(self.factors):
            product = self._times(factor, product)
        parts = zip(right, product, self._penalty_times(theta), self.lengths, theta, strict=True)
        return [b - data - lam * pull - length * value for b, data, pull, length, value in parts]

    def _solver(self, lam: Any) -> Callable[[Vector], Vector]:
        lam += self.epsilon
        inverses: dict[int, Callable[[Vector], Vector]] = {}

        def solve(right: Vector) -> Vector:
            while True:
                bits = self.inverse_bits
                try:
                    inverses[bits] = inverses.get(bits) or self._inverse(lam, bits)
                    theta, converged = self._refine(right, lam, inverses[bits])
                except ZeroDivisionError:
                    theta, converged = [self.mp.zero] * len(right), False
                if converged or bits > self.mp.prec:
                    return theta
                self.inverse_bits *= 2

        return solve

    def _refine(
        self, right: Vector, lam: Any, inverse: Callable[[Vector], Vector]
    ) -> tuple[Vector, bool]:
        theta = inverse(right)
        previous = max(map(abs, theta))
        while True:
            step = inverse(self._residual(right, lam, theta))
            theta = [value + change for value, change in zip(theta, step, strict=True)]
            size = max(map(abs, step))
            converged = size <= self.tolerance * max(map(abs, theta))
            if converged or size * _LEAST_GAIN > previous:
                return theta, converged
            previous = size

    def _inverse(self, lam: Any, bits: int) -> Callable[[Vector], Vector]:
        with flint_context.workprec(bits):
            apply = _approximate_inverse(self.equations, arb(lam), list(map(arb, self.lengths)))

        def inverse(vector: Vector) -> Vector:
            with flint_context.workprec(bits):
                image = apply(arb_mat(len(vector), 1, list(map(arb, vector))))
                return [self.mp.mpf(entry.mid()) for entry in image.entries()]

        return inverse


def _approximate_inverse(
    equations: Equations, lam: arb, lengths: list[arb]
) -> Callable[[arb_mat], arb_mat]:
    penalty = equations.model.penalty
    if not equations.is_wide:
        factors = list(map(arb_mat, equations.factors))
        inverse = _inverted(factors[0] + arb_mat(penalty.matrix) * lam, lengths)
        return lambda vector: inverse * vector

    # Woodbury's identity needs a diagonal with no zero, so a free direction gets a tiny entry.
    shifts = [(lam * a + b).mid() for a, b in zip(penalty.diagonal, lengths, strict=True)]
    tiny = lam.mid() * arb(2) ** -(flint_context.prec // 4)
    shifts = [shift if shift > 0 else tiny for shift in shifts]

    def divided(matrix: arb_mat) -> arb_mat:
        rows = zip(matrix.tolist(), shifts, strict=True)
        return arb_mat([[entry / shift for entry in row] for row, shift in rows])

    across, design = divided(arb_mat(equations.factors[0])), arb_mat(equations.factors[1])
    small = _inverted(design * across, [arb(1)] * design.nrows())
    return lambda vector: divided(vector) - across * (small * (design * divided(vector)))


def _inverted(matrix: arb_mat, added_to_diagonal: list[arb]) -> arb_mat:
    identity = arb_mat(matrix.nrows(), matrix.nrows())
    for index, entry in enumerate(added_to_diagonal):
        matrix[index, index] += entry
        identity[index, index] = 1
    return matrix.mid().solve(identity, algorithm="approx")
