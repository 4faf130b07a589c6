"""Exact columns: whole numbers in a NumPy array, over one denominator a column."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq_mat, fmpz_mat
from numpy.typing import NDArray

from symridge.errors import LimitError
from symridge.limits import MAX_TABLE_CELLS, MAX_TABLE_DIGITS

type Integers = NDArray[Any]
"""An array of int64, or of Python integers where int64 might overflow."""

_WORD_LIMIT = 2**63


def require_room(cells: int, bits: int = 0) -> None:
    """Before making that many numbers, with that many bits in all."""
    if cells > MAX_TABLE_CELLS:
        raise LimitError(f"The data have more than the limit of {MAX_TABLE_CELLS:,} cells.")
    if bits > MAX_TABLE_DIGITS * 10 // 3:
        raise LimitError(
            f"Over a common denominator, the data would pass the limit of {MAX_TABLE_DIGITS:,} "
            "digits. Round them, or use a lower degree."
        )


def height(integers: Integers) -> int:
    """The largest absolute value."""
    return max(int(integers.max(initial=0)), -int(integers.min(initial=0)))


def narrowed(integers: Integers) -> Integers:
    """The same numbers as int64 if they fit, else as Python integers."""
    return integers.astype(np.int64 if height(integers) < _WORD_LIMIT else object, copy=False)


def times(left: Integers, right: Integers) -> Integers:
    """The product entry by entry, which never overflows."""
    fits = max(height(left), 1) * max(height(right), 1) < _WORD_LIMIT
    kind = np.int64 if fits else object
    product: Integers = left.astype(kind, copy=False) * right.astype(kind, copy=False)
    return product


def to_flint(integers: Integers) -> fmpz_mat:
    rows, columns = integers.shape
    return fmpz_mat(rows, columns, integers.ravel().tolist())


@dataclass(frozen=True, eq=False)
class Columns:
    numerators: Integers
    """Two-dimensional."""
    denominators: tuple[int, ...]

    @staticmethod
    def of_integers(integers: Integers, denominator: int = 1) -> Columns:
        """One column from a flat array, or several from a two-dimensional one."""
        numerators = narrowed(integers[:, None] if integers.ndim == 1 else integers)
        return Columns(numerators, (denominator,) * numerators.shape[1])

    @staticmethod
    def of_fractions(values: Sequence[Fraction]) -> Columns:
        """One column."""
        common = 1
        for denominator in {value.denominator for value in values}:
            common = lcm(common, denominator)
            require_room(len(values), len(values) * common.bit_length())
        whole = [value.numerator * (common // value.denominator) for value in values]
        return Columns.of_integers(np.array(whole, dtype=object), common)

    @staticmethod
    def ones(rows: int) -> Columns:
        return Columns.of_integers(np.ones(rows, dtype=np.int64))

    @staticmethod
    def joined(parts: Sequence[Columns]) -> Columns:
        """The parts side by side."""
        if len(parts) == 1:
            return parts[0]
        # Stacked as rows and then transposed, so that each column is copied in one piece.
        numerators = np.vstack([part.numerators.T for part in parts]).T
        return Columns(numerators, tuple(d for part in parts for d in part.denominators))

    @property
    def rows(self) -> int:
        return len(self.numerators)

    @property
    def width(self) -> int:
        return len(self.denominators)

    @cached_property
    def bits(self) -> int:
        """The length of the longest numerator."""
        return height(self.numerators).bit_length()

    def column(self, index: int) -> Columns:
        return Columns.of_integers(self.numerators[:, index], self.denominators[index])

    def powers(self, degree: int) -> list[Columns]:
        """The columns raised, entry by entry, to 1, 2, …, degree."""
        found = [self]
        while len(found) < degree:
            denominators = tuple(d ** (len(found) + 1) for d in self.denominators)
            found.append(Columns(times(found[-1].numerators, self.numerators), denominators))
        return found

    def weighted(self, weights: Columns) -> Columns:
        """Each row times its weight."""
        denominators = tuple(d * weights.denominators[0] for d in self.denominators)
        return Columns(times(self.numerators, weights.numerators), denominators)

    def is_all_ones(self) -> bool:
        return all(
            bool((self.numerators[:, index] == denominator).all())
            for index, denominator in enumerate(self.denominators)
        )

    def over_one_denominator(self) -> tuple[Integers, int]:
        common = lcm(*self.denominators)
        if all(denominator == common for denominator in self.denominators):
            return self.numerators, common
        require_room(0, self.numerators.size * (common // min(self.denominators)).bit_length())
        factors = np.array([common // d for d in self.denominators], dtype=object)
        return times(self.numerators, factors), common

    def whole_matrix(self) -> tuple[fmpz_mat, int]:
        numerators, denominator = self.over_one_denominator()
        return to_flint(numerators), denominator

    def matrix(self) -> fmpq_mat:
        whole, denominator = self.whole_matrix()
        return fmpq_mat(whole) if denominator == 1 else fmpq_mat(whole) / denominator

    def fractions(self) -> list[Fraction]:
        """The entries of the first column."""
        return [Fraction(top, self.denominators[0]) for top in self.numerators[:, 0].tolist()]

    def floats(self) -> NDArray[np.float64]:
        """Each entry as the nearest float64. Raises OverflowError where there is none."""
        both_exact = max(self.bits, max(self.denominators).bit_length()) <= 53
        kind = np.float64 if both_exact else object
        quotients = self.numerators.astype(kind) / np.array(self.denominators, dtype=kind)
        return np.asarray(quotients, dtype=np.float64)
