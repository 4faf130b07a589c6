"""Symbolic sizes and shapes."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True, order=True)
class Size:
    """A sum of named sizes and a whole number: 3, n, p + 1, n + p."""

    names: tuple[str, ...] = ()
    offset: int = 0

    @staticmethod
    def of(size: str | int) -> Size:
        return Size((size,)) if isinstance(size, str) else Size((), size)

    def __add__(self, other: Size) -> Size:
        return Size(tuple(sorted(self.names + other.names)), self.offset + other.offset)

    def __str__(self) -> str:
        if not self.names:
            return str(self.offset)
        return "+".join(self.names) + (f"{self.offset:+}" if self.offset else "")


ONE = Size.of(1)


class Shape(NamedTuple):
    rows: Size
    columns: Size

    @staticmethod
    def of(rows: str | int, columns: str | int = 1) -> Shape:
        return Shape(Size.of(rows), Size.of(columns))

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)

    @property
    def is_scalar(self) -> bool:
        return self.rows == ONE and self.columns == ONE

    @property
    def is_column(self) -> bool:
        return self.rows != ONE and self.columns == ONE

    @property
    def is_row(self) -> bool:
        return self.rows == ONE and self.columns != ONE

    @property
    def is_matrix(self) -> bool:
        return self.rows != ONE and self.columns != ONE

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    def __str__(self) -> str:
        return "×".join(f"({size})" if len(size.names) + bool(size.offset) > 1 else str(size)
                        for size in self)  # fmt: skip


SCALAR = Shape(ONE, ONE)
