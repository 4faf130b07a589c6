"""The value of a term as a student wrote it: with tuples for vectors, and decimals rounded."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import chain

from flint import arb, arb_mat, fmpq_mat

from symridge.errors import SymridgeError, UnsupportedError
from symridge.numeric import values as v
from symridge.numeric.evaluator import Evaluator
from symridge.numeric.values import Plain
from symridge.terms import nodes as n
from symridge.terms.context import Context
from symridge.terms.tree import map_children, symbols, walk

type Swap = tuple[Plain, Plain]
"""What a term comes to, and what the student made of it."""

_IDENTITY = ("I", r"\mathbb{I}")
_OF_OPERANDS = n.Divide | n.Inverse | n.Root | n.Power | n.Norm | n.Inner | n.Matrix | n.Apply
_MOST_DEPTH = 20


def column(numbers: Sequence[Fraction]) -> Plain:
    return fmpq_mat(len(numbers), 1, list(map(v.to_fmpq, numbers)))


def is_vector(value: Plain) -> bool:
    return 1 in v.dimensions(value)


def agree(left: Plain, right: Plain) -> bool:
    """A row is as good as a column, and 0 is a zero of any shape."""
    if v.dimensions(left) != v.dimensions(right):
        left, right = sorted((left, right), key=lambda value: len(value.entries()))
        if v.dimensions(left) == (1, 1) and left[0, 0] == 0:
            left = fmpq_mat(*v.dimensions(right))
        elif is_vector(left) and v.dimensions(left)[::-1] == v.dimensions(right):
            left = left.transpose()
        else:
            return False
    if isinstance(left, fmpq_mat) and isinstance(right, fmpq_mat):
        return left == right
    return bool(arb_mat(left).overlaps(arb_mat(right)))


def stands_for(number: n.Number) -> arb:
    """The values that are rounded to a decimal or, from two places on, cut to it."""
    unit = Fraction(10) ** int(Decimal(number.text).as_tuple().exponent)
    above = unit * Fraction(999_999, 1_000_000) if unit < Fraction(1, 10) else unit / 2
    return arb(v.to_fmpq(number.value - unit / 2)).union(arb(v.to_fmpq(number.value + above)))


def is_worked_out(term: n.Term) -> bool:
    """Numbers with no matrix left to invert or multiply."""
    nodes = list(walk(term))
    arrays = [node for node in nodes if isinstance(node, n.Matrix | n.Listing)]
    undone = n.Symbol | n.Words | n.Apply | n.Norm | n.Bars | n.Dots | n.Inverse
    return len(arrays) < 2 and not any(isinstance(node, undone) for node in nodes)


@dataclass(frozen=True)
class Arithmetic:
    meanings: Mapping[n.Term, n.Term | Plain]
    """What names stand for."""
    otherwise: Callable[[n.Term], n.Term | Plain | None] = lambda _: None
    rounded: bool = False
    """Whether a decimal stands for all that is rounded to it."""
    believed: Sequence[Swap] = ()
    """Take the student's value for each formula that has the true one."""
    mended: Sequence[Swap] = ()
    """Take the true value for the student's numbers."""
    depth: int = field(default=0, repr=False)

    def value(self, term: object) -> Plain | None:
        try:
            return self(term) if isinstance(term, n.Term) else None
        except SymridgeError, ArithmeticError, ValueError, TypeError, IndexError:
            return None

    def __call__(self, term: n.Term) -> Plain:
        return self._swapped(term, self._computed(term))

    def _swapped(self, term: n.Term, value: Plain) -> Plain:
        if self.believed and symbols(term):
            return next((taken for true, taken in self.believed if agree(true, value)), value)
        if self.mended and not symbols(term):
            return next((true for true, taken in self.mended if agree(taken, value)), value)
        return value

    def _computed(self, term: n.Term) -> Plain:
        meaning = self.meanings.get(term)
        if (meaning := self.otherwise(term) if meaning is None else meaning) is not None:
            if self.depth > _MOST_DEPTH:
                raise UnsupportedError("a name is defined by itself")
            is_term = isinstance(meaning, n.Term)
            return replace(self, depth=self.depth + 1)(meaning) if is_term else meaning
        match term:
            case n.Number(text):
                return v.scalar(stands_for(term) if self.rounded and "." in text else term.value)
            case n.Symbol(name, sub, "") if name in _IDENTITY and sub != "0":
                return v.scalar(1)  # It takes its size from what it is added to.
            case n.Negate(inner):
                return -self(inner)
            case n.Transpose(inner) | n.Prime(inner):
                return self(inner).transpose()
            case n.Listing(items):
                return self._listed(items)
            case n.Add(terms):
                return reduce(_sum, map(self, terms))
            case n.Multiply((n.Number() as whole, n.Divide(n.Number(), n.Number()) as part)) if (
                not part.brackets and not whole.brackets and self(part)[0, 0] < 1
            ):
                return self(whole) + self(part)
            case n.Multiply(factors):
                return self._product(factors)
            case n.Dot(left, right):
                return _times(self(left), self(right))
            case n.Bars(inner) if not is_vector(matrix := self(inner)):
                return v.determinant(matrix)
            case n.Bars(inner):
                return self(n.Norm(inner))
            case n.Power(n.Bars(inner), exponent) if is_vector(self(inner)):
                return self(n.Power(n.Norm(inner), exponent))
            case n.Entry(inner, (n.Number() as row, n.Number() as place)) if (
                min(row.value, place.value) >= 1
            ):
                return v.scalar(self(inner)[int(row.value) - 1, int(place.value) - 1])
            case n.Apply("diag", (inner,)) if not is_vector(matrix := self(inner)):
                size = matrix.nrows()
                return v.from_entries(size, 1, [matrix[k, k] for k in range(size)])
            case n.Apply("diag", items):
                entries = [entry for item in items for entry in self(item).entries()]
                places = range(len(entries))
                cells = [entries[i] * (i == j) for i in places for j in places]
                return v.from_entries(len(entries), len(entries), cells)
            case n.Apply("E" | "Var" | "Cov" | "Bias"):
                pass
            case _ if isinstance(term, _OF_OPERANDS):
                return self._from_operands(term)
        raise UnsupportedError("this has no value")

    def _listed(self, items: Sequence[n.Term]) -> Plain:
        """A list of numbers is a column, and a list of lists has them as its rows."""
        rows = [self(item).entries() for item in items]
        if len(set(map(len, rows))) > 1:
            raise UnsupportedError("the rows differ in length")
        return v.from_entries(len(rows), len(rows[0]), list(chain(*rows)))

    def _product(self, factors: Sequence[n.Term]) -> Plain:
        """A run of factors, such as the Xᵀy of A⁻¹Xᵀy, may have a believed value."""
        values = list(map(self, factors))
        if self.believed and len(factors) > 2:
            for start, end in _runs(len(factors)):
                run = reduce(_times, values[start:end])
                if (taken := self._swapped(n.Multiply(tuple(factors[start:end])), run)) is not run:
                    values[start:end] = [taken]
                    break
        return reduce(_times, values)

    def _from_operands(self, term: n.Term) -> Plain:
        operands: dict[n.Symbol, Plain] = {}

        def operand(inner: n.Term) -> n.Term:
            is_exact = isinstance(inner, n.Number) and not self.mended and "." not in inner.text
            if is_exact or (isinstance(term, n.Power | n.Norm) and isinstance(inner, n.Number)):
                return inner
            if isinstance(inner, n.Norm):  # Its square is to stay exact.
                return replace(inner, term=operand(inner.term))
            operands[name := n.Symbol("operand", str(len(operands)))] = self(inner)
            return name

        plain = map_children(term, operand)
        return Evaluator(Context(), operands, {})(plain)


def _runs(length: int) -> Iterator[tuple[int, int]]:
    for size in range(length - 1, 1, -1):
        yield from ((start, start + size) for start in range(length - size, -1, -1))


def widened(scalar: Plain, like: Plain) -> Plain:
    """λ as λI, beside a square matrix."""
    rows, columns = v.dimensions(like)
    is_short = v.dimensions(scalar) == (1, 1) and rows == columns > 1
    return v.multiply(scalar, v.identity(rows)) if is_short else scalar


def _sum(left: Plain, right: Plain) -> Plain:
    left, right = widened(left, right), widened(right, left)
    is_turned = is_vector(right) and v.dimensions(left) != v.dimensions(right)
    return v.add(left, right.transpose() if is_turned else right)


def _times(left: Plain, right: Plain) -> Plain:
    """A tuple is a row or a column, whichever fits."""
    (a, b), (c, d) = v.dimensions(left), v.dimensions(right)
    if b != c and (1, 1) not in ((a, b), (c, d)):
        if c == 1 and b == d:
            right = right.transpose()
        elif b == 1 and a == c:
            left = left.transpose()
    return v.multiply(left, right)
