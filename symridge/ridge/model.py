"""The data and the penalty of (y − Xθ)ᵀW(y − Xθ) + λθᵀPθ: all of a problem but its λ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps

from flint import fmpq, fmpq_mat

from symridge.ridge.penalty import Intercept, Penalty
from symridge.ridge.products import cross_product
from symridge.tables.columns import Columns, times


@dataclass(frozen=True, eq=False)
class Model:
    design: Columns
    """With its column of ones first, if there is an intercept."""
    response: Columns
    weights: Columns | None
    penalty: Penalty
    intercept: Intercept

    @property
    def size(self) -> int:
        return self.design.width

    @cached_property
    def observations(self) -> int:
        """The rows that have any weight."""
        return int((self.weights.numerators != 0).sum()) if self.weights else self.design.rows

    @cached_property
    def total_weight(self) -> fmpq:
        ones = Columns.ones(self.design.rows)
        return cross_product(ones, self.weighted(ones))[0, 0]

    @cached_property
    def gram(self) -> fmpq_mat:
        """XᵀWX."""
        return cross_product(self.design, self.weighted(self.design))

    @cached_property
    def moment(self) -> fmpq_mat:
        """XᵀWy."""
        return cross_product(self.design, self.weighted(self.response))

    @cached_property
    def energy(self) -> fmpq:
        """yᵀWy."""
        return cross_product(self.response, self.weighted(self.response))[0, 0]

    @cached_property
    def entry_bits(self) -> int:
        """About how long the entries of XᵀWX + P are, once they are whole numbers."""
        scales = self.design.denominators
        spread = max(scales).bit_length() - min(scales).bit_length()
        data = 2 * self.design.bits + spread + (self.weights.bits if self.weights else 0)
        penalty = max(entry.height_bits() for entry in self.penalty.diagonal)
        return max(data, penalty) + self.design.rows.bit_length()

    def weighted(self, columns: Columns) -> Columns:
        return columns.weighted(self.weights) if self.weights else columns

    def shares(self) -> list[fmpq]:
        """The weight of each row."""
        return self.weights.matrix().entries() if self.weights else [fmpq(1)] * self.design.rows

    def gram_times(self, matrix: fmpq_mat) -> fmpq_mat:
        """XᵀWX · matrix, without forming XᵀWX where that is larger than X."""
        if self.size <= self.design.rows:
            return self.gram * matrix
        return self.weighted(self.design).matrix().transpose() * (self.design.matrix() * matrix)

    def variances(self, columns: Columns) -> list[fmpq]:
        """Of each column, with the weights, and divided by n rather than n − 1."""
        shares = self.weighted(Columns.ones(columns.rows))
        squares = Columns(
            times(columns.numerators, columns.numerators),
            tuple(denominator**2 for denominator in columns.denominators),
        )
        means, mean_squares = (
            (cross_product(part, shares) / self.total_weight).entries()
            for part in (columns, squares)
        )
        return [square - mean**2 for mean, square in zip(means, mean_squares, strict=True)]


def once_per_model[Derived](derive: Callable[[Model], Derived]) -> Callable[[Model], Derived]:
    """Keep the result on the model, as cached_property does, so that every λ shares it."""

    @wraps(derive)
    def remembered(model: Model) -> Derived:
        if derive.__name__ not in vars(model):
            vars(model)[derive.__name__] = derive(model)
        result: Derived = vars(model)[derive.__name__]
        return result

    return remembered
