"""Ridge regression in NumPy's float64, by the singular value decomposition."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symridge.limits import MAX_UNKNOWNS
from symridge.ridge.model import Model

type Floats = NDArray[np.float64]

_EPSILON = float(np.finfo(np.float64).eps)
_BISECTIONS = 80


@dataclass(frozen=True)
class FloatSolution:
    coefficients: Floats
    lam: float
    condition: float | None
    """Of XᵀWX + λP, without the directions in which it is singular."""


def solve_in_float64(
    model: Model, lam: float | None, budget: float | None, unique: bool
) -> FloatSolution:
    """Give a λ or a budget. Unless `unique`, singular values at rounding level count as zero."""
    roots = np.sqrt(model.weights.floats()) if model.weights else 1.0
    design, response = model.design.floats() * roots, model.response.floats() * roots
    eigenvalues, basis = _eigenbasis(model)
    rotated = design if basis is None else design @ basis
    penalized = np.flatnonzero(eigenvalues > 0)
    scales = np.sqrt(eigenvalues[penalized])
    free = np.flatnonzero(eigenvalues <= 0)
    groups = [free[:1], free[1:]] if model.intercept == "free" else [free]

    # Project the free columns out of the others: the intercept first, which centres them.
    work = np.hstack([rotated, response])
    noise = 0 if unique else _EPSILON * max(design.shape)
    regressions = []
    for group in filter(len, groups):
        left, values, right = _svd(work[:, group], noise * np.linalg.norm(rotated[:, group]))
        along = left.T @ work
        regressions.append((group, right.T / values @ along))
        work = work - left @ along

    floor = noise * np.linalg.norm(rotated[:, penalized] / scales)
    left, values, right = _svd(work[:, penalized] / scales, floor)
    pull = values * (left.T @ work[:, -1])
    if lam is None:
        lam = _multiplier(values, pull, budget or 0.0)
    theta = np.zeros(model.size)
    theta[penalized] = right.T @ (pull / (values**2 + lam)) / scales
    for group, regression in reversed(regressions):
        theta[group] = regression[:, -1] - regression[:, :-1] @ theta
    condition = _condition(rotated, lam * eigenvalues, noise) if np.isfinite(lam) else None
    return FloatSolution(theta if basis is None else basis @ theta, lam, condition)


def _eigenbasis(model: Model) -> tuple[Floats, Floats | None]:
    """The eigenvalues of P, and its eigenvectors unless it is diagonal."""
    penalty, start = model.penalty, int(model.intercept == "free")
    if penalty.dense is None:
        return np.array(list(map(float, penalty.diagonal))), None
    matrix = np.array([list(map(float, row)) for row in penalty.dense.tolist()])
    eigenvalues, basis = np.zeros(model.size), np.eye(model.size)
    eigenvalues[start:], basis[start:, start:] = np.linalg.eigh(matrix[start:, start:])
    eigenvalues[eigenvalues < _EPSILON * model.size * eigenvalues.max()] = 0
    return eigenvalues, basis


def _svd(matrix: Floats, floor: float | np.floating) -> tuple[Floats, Floats, Floats]:
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    rank = int((values > floor).sum())
    return left[:, :rank], values[:rank], right[:rank]


def _multiplier(values: Floats, pull: Floats, budget: float) -> float:
    def overspends(lam: float) -> bool:
        return bool(((pull / (values**2 + lam)) ** 2).sum() > budget)

    if not overspends(0):
        return 0.0
    if not budget:
        return np.inf
    low, high = 1e-150, 1e150
    for _ in range(_BISECTIONS):
        middle = float(np.sqrt(low * high))
        low, high = (middle, high) if overspends(middle) else (low, middle)
    return high


def _condition(design: Floats, shifts: Floats, noise: float) -> float | None:
    if len(shifts) > MAX_UNKNOWNS:
        return None
    values = np.linalg.svd(np.vstack([design, np.diag(np.sqrt(shifts))]), compute_uv=False)
    values = values[values > noise * values[0]]
    condition = float((values[0] / values[-1]) ** 2) if len(values) else np.inf
    return condition if np.isfinite(condition) else None
