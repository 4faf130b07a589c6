"""Equations between sizes. A name that starts with ? is a size that is still open."""

from collections.abc import Container, Sequence
from itertools import count

from symridge.terms.sizes import ONE, Shape, Size

_BLANK = "?_"


def is_open(name: str) -> bool:
    return name.startswith("?")


class Unifier:
    def __init__(self) -> None:
        self.bound: dict[str, Size] = {}
        self.apart: list[Shape] = []
        """Shapes that must not be made square to make a line fit."""
        self.by_example = False
        """Whether a named size may be given a number, as the matrices of a worked example do."""
        self.may_be_one: Container[str] = ()
        """The named sizes that such a matrix can make 1, as one feature does."""
        self._partitions: list[tuple[Size, Sequence[Size]]] = []
        self._numbers = count()

    def fresh(self, *, of_zero_block: bool = False) -> Size:
        return Size.of(f"{_BLANK if of_zero_block else '?'}{next(self._numbers)}")

    def size(self, size: Size) -> Size:
        if not any(name in self.bound for name in size.names):
            return size
        parts = (self.size(self.bound[n]) if n in self.bound else Size.of(n) for n in size.names)
        return sum(parts, Size((), size.offset))

    def shape(self, shape: Shape) -> Shape:
        return Shape(self.size(shape.rows), self.size(shape.columns))

    def unify(self, first: Size, second: Size) -> bool:
        """Make two sizes equal if that is possible. Only that of a zero block can become 1."""
        if first == second or (first := self.size(first)) == (second := self.size(second)):
            return True
        left, right = list(first.names), list(second.names)
        for name in first.names:
            if name in right:
                left.remove(name)
                right.remove(name)
        gap = second.offset - first.offset
        for mine, others, offset in (left, right, gap), (right, left, -gap):
            small = mine and (mine[0].startswith(_BLANK) or mine[0] in self.may_be_one)
            least = 1 if small else 2
            if len(mine) == 1 and is_open(mine[0]) and (others or offset >= least):
                return self._bind(mine[0], Size(tuple(others), offset))
            if len(mine) == 1 and self.by_example and not others and offset >= least:
                self.bound[mine[0]] = Size.of(offset)
                return True
        these, those = self._blocks(first) or (), self._blocks(second) or ()
        return len(these) == len(those) > 0 and all(map(self.unify, these, those, strict=True))

    def partitioned(self, parts: Sequence[Size]) -> Size:
        """The sum of the sizes of some blocks, whose order is kept for `unify`."""
        total = sum(parts, Size())
        if len(parts) > 1 and total.names:
            self._partitions.append((total, parts))
        return total

    def _blocks(self, total: Size) -> Sequence[Size] | None:
        return next(
            (parts for size, parts in reversed(self._partitions) if self.size(size) == total), None
        )

    def _bind(self, name: str, size: Size) -> bool:
        self.bound[name] = size
        if size.names and any(s.is_square and s.rows.names for s in map(self.shape, self.apart)):
            del self.bound[name]
            return False
        return True

    def unify_shapes(self, first: Shape, second: Shape) -> bool:
        return self.unify(first.rows, second.rows) and self.unify(first.columns, second.columns)

    @property
    def has_size_one(self) -> bool:
        """Only a table with one column or one row makes a named size 1."""
        return any(size == ONE and not name.startswith(_BLANK) for name, size in self.bound.items())

    def numbers(self, since: int) -> dict[str, int]:
        """The sizes that have become numbers since there were that many bindings."""
        recent = list(self.bound.items())[since:]
        sizes = ((name, self.size(size)) for name, size in recent if not name.startswith(_BLANK))
        return {name: size.offset for name, size in sizes if not size.names}

    def undo(self, kept: int) -> None:
        """Forget all but the first `kept` bindings."""
        while len(self.bound) > kept:
            self.bound.popitem()
