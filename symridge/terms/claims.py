"""What can be said about terms: relations, properties and moments."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from symridge.terms.nodes import Symbol, Term

Relation = Literal[
    "=", ":=", "←", "≈", "∝", "≠", "<", "≤", ">", "≥", "≺", "⪯", "≻", "⪰", "∈", "∼", "→"
]


@dataclass(frozen=True, slots=True)
class Claim:
    left: Term
    relation: Relation
    right: Term

    def mapped(self, change: Callable[[Term], Term]) -> Claim:
        return Claim(change(self.left), self.relation, change(self.right))


class Property(StrEnum):
    """Each value completes the sentence "A is …"."""

    SYMMETRIC = "symmetric"
    DIAGONAL = "diagonal"
    POSITIVE_DEFINITE = "positive definite"
    POSITIVE_SEMIDEFINITE = "positive semidefinite"
    INVERTIBLE = "invertible"
    ORTHOGONAL = "orthogonal"
    ORTHONORMAL_COLUMNS = "a matrix with orthonormal columns"
    ORTHONORMAL_ROWS = "a matrix with orthonormal rows"
    FULL_COLUMN_RANK = "of full column rank"
    FULL_ROW_RANK = "of full row rank"
    IDEMPOTENT = "idempotent"
    CENTRED = "centred"
    UNIT = "a unit vector"
    POSITIVE = "positive"
    NONNEGATIVE = "nonnegative"
    NONZERO = "nonzero"


@dataclass(frozen=True, slots=True)
class Has:
    """A term has a property. Definiteness includes symmetry; signs hold entry by entry."""

    term: Term
    property: Property


@dataclass(frozen=True, slots=True)
class Moments:
    """A random scalar or column. A moment that is None was not stated."""

    symbol: Symbol
    mean: Term | None = None
    covariance: Term | None = None
    gaussian: bool = False


Fact = Claim | Has | Moments
