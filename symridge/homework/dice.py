"""Random choices that are the same on every machine and in every version of Python."""

import json
from collections.abc import Sequence
from hashlib import sha256
from random import Random

from flint import fmpq_mat


class Dice:
    """Of the module `random`, only `random()` is promised to stay as it is."""

    def __init__(self, *words: str | int) -> None:
        digest = sha256(json.dumps(words).encode()).digest()
        self._next = Random(int.from_bytes(digest, "big")).random
        self._first = self._next()

    def lasting(self, count: int) -> int:
        """One of 0 to count − 1, the same at each call, so that rejected draws do not bias it."""
        return int(self._first * count)

    def between(self, least: int, most: int) -> int:
        return least + int(self._next() * (most - least + 1))

    def pick[T](self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def sample[T](self, items: Sequence[T], count: int) -> list[T]:
        left = list(items)
        return [left.pop(self.between(0, len(left) - 1)) for _ in range(count)]

    def matrix(self, rows: int, columns: int, least: int, most: int) -> fmpq_mat:
        return fmpq_mat(rows, columns, [self.between(least, most) for _ in range(rows * columns)])
