"""The matrix P of the penalty λθᵀPθ."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from flint import fmpq, fmpq_mat

from symridge.errors import SymridgeError
from symridge.ridge.matrices import diagonal_matrix, is_semidefinite, scaled_rows

Intercept = Literal["free", "penalized", "none"]


@dataclass(frozen=True, eq=False)
class Penalty:
    """Symmetric and positive semidefinite."""

    diagonal: tuple[fmpq, ...]
    dense: fmpq_mat | None = None
    """The whole matrix, if it has an entry off the diagonal."""

    @staticmethod
    def plain(size: int, intercept: Intercept) -> Penalty:
        """The identity, with a zero for a free intercept."""
        return Penalty((fmpq(int(intercept != "free")), *[fmpq(1)] * (size - 1)))

    @cached_property
    def matrix(self) -> fmpq_mat:
        return diagonal_matrix(self.diagonal) if self.dense is None else self.dense

    def is_plain(self, intercept: Intercept) -> bool:
        plain = Penalty.plain(len(self.diagonal), intercept)
        return self.dense is None and self.diagonal == plain.diagonal

    def times(self, matrix: fmpq_mat) -> fmpq_mat:
        return scaled_rows(self.diagonal, matrix) if self.dense is None else self.dense * matrix

    def standardized(self, variances: list[fmpq]) -> Penalty:
        """The same penalty on coefficients of columns with unit variance."""
        if self.dense is not None:
            raise SymridgeError(
                "A penalty matrix that is not diagonal cannot be combined with standardizing. "
                "Give the matrix for the original units."
            )
        return Penalty(tuple(a * b for a, b in zip(self.diagonal, variances, strict=True)))


def checked_penalty(given: fmpq_mat, size: int, intercept: Intercept) -> Penalty:
    """A user's matrix, or its diagonal as a row or a column, with or without the intercept."""
    is_diagonal = 1 in (given.nrows(), given.ncols())
    order = max(given.nrows(), given.ncols())
    sizes = [size] if intercept == "none" else [size - 1, size]
    if order not in sizes or not (is_diagonal or given.nrows() == given.ncols()):
        needed = f"{sizes[0]}×{sizes[0]}"
        needed += "" if intercept == "none" else f", or {size}×{size} with the intercept first"
        raise SymridgeError(
            f"The penalty matrix is {given.nrows()}×{given.ncols()}, but it must be {needed}. "
            "For the penalty ‖Dθ‖², give DᵀD."
        )
    border = [fmpq(int(intercept == "penalized"))] * (size - order)
    if is_diagonal:
        penalty = Penalty((*border, *given.entries()))
    else:
        rows = [[fmpq(0)] * len(border) + row for row in given.tolist()]
        rows = [[corner, *[fmpq(0)] * order] for corner in border] + rows
        diagonal, dense = tuple(rows[i][i] for i in range(size)), fmpq_mat(rows)
        penalty = Penalty(diagonal, None if dense == diagonal_matrix(diagonal) else dense)
    _require_valid(penalty, intercept)
    return penalty


def _require_valid(penalty: Penalty, intercept: Intercept) -> None:
    dense = penalty.dense
    if dense is not None and dense != dense.transpose():
        raise SymridgeError(
            "The penalty matrix P is not symmetric. For the penalty θᵀPθ give (P + Pᵀ)/2, which "
            "has the same value; for ‖Pθ‖² give PᵀP."
        )
    if min(penalty.diagonal) < 0 or (dense is not None and not is_semidefinite(dense)):
        raise SymridgeError(
            "The penalty matrix is not positive semidefinite: θᵀPθ is negative for some θ, so it "
            "would reward large coefficients."
        )
    if intercept == "free" and penalty.diagonal[0]:
        raise SymridgeError(
            "The penalty matrix penalizes the intercept, which is free. Make the intercept "
            "penalized, or leave out the first row and column."
        )
    if not any(penalty.diagonal):
        raise SymridgeError("The penalty matrix is zero. For least squares, set λ to 0.")
