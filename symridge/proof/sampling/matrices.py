"""Random exact matrices with given properties."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from random import Random

from flint import fmpq, fmpq_mat

from symridge.errors import UndefinedError
from symridge.numeric import functions as f
from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.terms.claims import Property

_POSITIVE = {Property.POSITIVE, Property.POSITIVE_DEFINITE}
_NONNEGATIVE = {Property.NONNEGATIVE, Property.POSITIVE_SEMIDEFINITE}
_NOT_ZERO = {*_POSITIVE, Property.NONZERO, Property.INVERTIBLE}
_ORTHONORMAL = {Property.ORTHOGONAL, Property.ORTHONORMAL_COLUMNS, Property.ORTHONORMAL_ROWS}
_SYMMETRIC = {Property.SYMMETRIC, Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE}


@dataclass(frozen=True)
class Source:
    """Random numbers in one style."""

    random: Random
    reach: int = 9
    """The largest entry. With a reach of 1 or 2, coincidences such as equal columns are common."""
    scaled: bool = False
    """Whether symbols differ by orders of magnitude."""
    deficient: bool = False
    """Whether a matrix of which nothing is said has less than full rank, and whether what may
    be zero often is."""
    level: bool = False
    """Whether entries are nearly equal and projections keep everything, as makes bounds tight."""

    @property
    def small(self) -> bool:
        return self.reach <= 2

    def integers(self, rows: int, columns: int) -> Plain:
        lowest = self.reach - 1 if self.level else -self.reach if self.reach != 2 else 0
        choices = range(lowest, self.reach + 1)
        while not any(entries := self.random.choices(choices, k=rows * columns)):
            pass
        return fmpq_mat(rows, columns, entries)

    def number(self, properties: Set[Property]) -> fmpq:
        chance = 0.5 if self.deficient else 0.2 if self.small else 0
        if (
            properties & _NONNEGATIVE
            and not properties & _NOT_ZERO
            and self.random.random() < chance
        ):
            return fmpq(0)
        size = fmpq(self.random.randint(1, self.reach + 2), self.random.randint(1, self.reach))
        signed = not properties & (_POSITIVE | _NONNEGATIVE) and self.random.random() < 0.4
        return (-size if signed else size) * self.scale()

    def scale(self) -> fmpq:
        return fmpq(10) ** self.random.randint(-2, 2) if self.scaled else fmpq(1)

    def stretch(self, size: int) -> Plain:
        """A diagonal matrix that may make a product with it ill-conditioned."""
        if not self.scaled or self.random.random() < 0.3:
            return v.identity(size)
        return f.diagonal(fmpq_mat(size, 1, [4 ** self.random.randrange(3) for _ in range(size)]))


def _diagonal(source: Source, rows: int, columns: int, properties: Set[Property]) -> Plain:
    matrix = fmpq_mat(rows, columns)
    for k in range(min(rows, columns)):
        if Property.IDEMPOTENT in properties:
            matrix[k, k] = source.random.randrange(2)
        elif properties & _ORTHONORMAL:
            matrix[k, k] = source.random.choice((1, -1))
        else:
            matrix[k, k] = source.number(properties)
    return matrix


def _orthonormal(source: Source, rows: int, columns: int, properties: Set[Property]) -> Plain:
    """Columns of a Cayley transform, with random signs so that reflections occur too."""
    if rows < columns:
        raise UndefinedError("a wide matrix cannot have orthonormal columns")
    square, one = source.integers(rows, rows), v.identity(rows)
    skew = (square - square.transpose()) * (source.reach > 1)
    picked = fmpq_mat(rows, columns)
    for column, row in enumerate(source.random.sample(range(rows), columns)):
        picked[row, column] = source.random.choice((1, -1))
    rotation = (one - skew) * v.inverse(one + skew)
    if Property.SYMMETRIC in properties:
        return rotation * _diagonal(source, rows, rows, _ORTHONORMAL) * rotation.transpose()
    return rotation * picked


def _orthonormal_rows(source: Source, rows: int, columns: int, properties: Set[Property]) -> Plain:
    return _orthonormal(source, columns, rows, properties).transpose()


def _projection(source: Source, size: int, _: int, properties: Set[Property]) -> Plain:
    if source.level or (source.scaled and source.random.random() < 0.5):
        return v.identity(size)
    rank = source.random.randint(1, max(1, size - 1))
    onto = source.integers(size, rank)
    along = onto.transpose() if properties & _SYMMETRIC else source.integers(rank, size)
    return onto * v.inverse(along * onto) * along


def _definite(source: Source, size: int, _: int, properties: Set[Property]) -> Plain:
    strict = Property.POSITIVE_DEFINITE in properties
    rank = size if strict else source.random.randint(1, size + 1)
    factor = source.integers(size, rank) * source.stretch(rank)
    return (
        factor * factor.transpose() + v.identity(size) * strict * source.scale()
    ) * source.scale()


def _symmetric(source: Source, size: int, *_: object) -> Plain:
    half = source.integers(size, size)
    return (half + half.transpose()) * source.scale()


def _centred(source: Source, rows: int, columns: int, _: Set[Property]) -> Plain:
    centring = v.identity(rows) * rows - fmpq_mat(rows, rows, [1] * rows**2)
    return centring * source.integers(rows, columns)


def _centred_orthonormal(source: Source, rows: int, columns: int) -> Plain:
    """C(CᵀC)^(−1/2) for a centred C, in intervals."""
    centred = _centred(source, rows, columns, set())
    return centred * f.square_root(v.inverse(centred.transpose() * centred))


def _entrywise(source: Source, rows: int, columns: int, properties: Set[Property]) -> Plain:
    return fmpq_mat(rows, columns, [source.number(properties) for _ in range(rows * columns)])


SAMPLERS: dict[Property, Callable[[Source, int, int, Set[Property]], Plain]] = {
    Property.DIAGONAL: _diagonal,
    Property.ORTHOGONAL: _orthonormal,
    Property.ORTHONORMAL_COLUMNS: _orthonormal,
    Property.UNIT: _orthonormal,
    Property.ORTHONORMAL_ROWS: _orthonormal_rows,
    Property.IDEMPOTENT: _projection,
    Property.POSITIVE_DEFINITE: _definite,
    Property.POSITIVE_SEMIDEFINITE: _definite,
    Property.SYMMETRIC: _symmetric,
    Property.CENTRED: _centred,
    Property.POSITIVE: _entrywise,
    Property.NONNEGATIVE: _entrywise,
}
"""The first that applies is used. Any other property is met by drawing again."""


def draw(source: Source, rows: int, columns: int, properties: Set[Property]) -> Plain:
    v.require_room(rows, columns)
    if rows == columns == 1:
        if properties & {Property.UNIT, *_ORTHONORMAL}:
            return v.scalar(source.random.choice((1, -1)))
        return v.scalar(source.number(properties))
    if Property.CENTRED in properties and properties & {*_ORTHONORMAL, Property.UNIT}:
        return _centred_orthonormal(source, rows, columns)
    for wanted, sampler in SAMPLERS.items():
        if wanted in properties:
            return sampler(source, rows, columns, properties)
    if (
        source.deficient
        and min(rows, columns) > 1
        and not properties
        and source.random.random() < 0.7
    ):
        rank = source.random.randrange(1, min(rows, columns))
        return source.integers(rows, rank) * source.integers(rank, columns)
    return source.integers(rows, columns) * source.stretch(columns) * source.scale()
