"""Many coefficients in float64, in the eigenbasis. Their exact curves would take many seconds."""

from dataclasses import dataclass

import numpy as np
from flint import fmpq_mat

from symridge.ridge.figures.curves import Floats, floats
from symridge.ridge.figures.scene import Scene
from symridge.ridge.matrices import rows_of

MOST_EXACT = 30
"""Up to so many coefficients, the curves are exact."""
_WORST_CONDITION = 1e9
"""It leaves six digits, and a drawing shows three."""


@dataclass(frozen=True)
class Modes:
    """With P = LLᵀ, ridge scales each component of Lᵀθ along `vectors` by σ/(σ + λ)."""

    root: Floats
    """L."""
    vectors: Floats
    values: Floats
    """The σ that are not zero."""

    def span(self) -> tuple[float, float]:
        """Powers of ten around the σ."""
        return np.log10(self.values.min() / 2), np.log10(self.values.max() * 2)

    def split(self, theta: Floats) -> tuple[Floats, float]:
        """The components of θ, and the penalty of the rest, which the data cannot see."""
        components = self.vectors.T @ (whole := self.root.T @ theta)
        rest = whole - self.vectors @ components
        return components, float(rest @ rest) * (len(components) < len(whole))

    def paths(self, plain: Floats, lambdas: Floats) -> Floats:
        """θ at each λ, as columns, from a least-squares θ."""
        values = self.values[:, None]
        shrunk = self.split(plain)[0][:, None] * values / (values + lambdas)
        return np.linalg.solve(self.root.T, self.vectors @ shrunk).astype(np.float64)


def modes_of(scene: Scene) -> Modes | None:
    """None where there are few coefficients, or where float64 could bend a curve."""
    if scene.outline.size <= MOST_EXACT or scene.outline.penalty == "singular":
        return None
    penalty = rows_of(rows_of(scene.model.penalty.matrix, scene.shown).transpose(), scene.shown)
    root, factor = _factor(penalty), _factor(scene.without_intercept(scene.model.gram))
    if root is None or factor is None:
        return None
    vectors, roots, _ = np.linalg.svd(np.linalg.solve(root, factor), full_matrices=False)
    return Modes(root, vectors, roots**2) if roots[0] < _WORST_CONDITION * roots[-1] else None


def _factor(matrix: fmpq_mat) -> Floats | None:
    """F with FFᵀ = matrix and independent columns. Unequal units do it no harm."""
    square, rank = floats(matrix).reshape(matrix.nrows(), -1), matrix.numer_denom()[0].rank()
    units = np.sqrt(square.diagonal())
    if matrix.numer_denom()[0].is_diagonal() and rank == len(square):
        return np.diag(units)
    divisors = np.where(units, units, 1)
    values, vectors = np.linalg.eigh(square / divisors / divisors[:, None])
    if not rank or values[-1] > _WORST_CONDITION * values[-rank]:
        return None
    factor: Floats = units[:, None] * vectors[:, -rank:] * np.sqrt(values[-rank:])
    return factor
