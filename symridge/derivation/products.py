"""A sum of products as a person writes it: a number, then scalars, then matrices in their order.

The moves work on this form. They are not trusted: the judge checks each line that they produce.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import groupby

from symridge.proof.signs import transposed
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, ZERO, add, bare, factors, multiply, negate, power, rational
from symridge.terms.context import Context, size_term
from symridge.terms.meaning import product_shape, shape_of
from symridge.terms.sizes import SCALAR, Shape

type Chain = tuple[n.Term, ...]
HALF = Fraction(1, 2)
_COUNTS = tuple(map(n.Symbol, "nNm"))
"""These come first in a product, as in nλ."""


@dataclass(frozen=True)
class Product:
    number: Fraction = Fraction(1)
    powers: tuple[tuple[n.Term, Fraction], ...] = ()
    """Scalars with their exponents."""
    loops: tuple[Chain, ...] = ()
    """Scalars that are products of matrices: 1×1 products, and traces."""
    chain: Chain = ()

    def scaled(self, other: Product) -> Product:
        """Times the scalar part of another."""
        powers = dict(self.powers)
        for base, exponent in other.powers:
            powers[base] = powers.get(base, Fraction(0)) + exponent
        kept = tuple((base, exponent) for base, exponent in powers.items() if exponent)
        return Product(self.number * other.number, kept, self.loops + other.loops, self.chain)

    def reciprocal(self) -> Product:
        return Product(1 / self.number, tuple((base, -k) for base, k in self.powers))

    def __neg__(self) -> Product:
        return replace(self, number=-self.number)

    @property
    def coefficient(self) -> Product:
        return Product(self.number, self.powers)

    @property
    def kind(self) -> object:
        """Equal for like terms."""
        return (
            frozenset(self.powers),
            frozenset((k, self.loops.count(k)) for k in self.loops),
            self.chain,
        )


def _power(base: n.Term, exponent: Fraction) -> n.Term:
    if exponent == HALF:
        return n.Root(base)
    return base if exponent == 1 else n.Power(base, rational(exponent))


@dataclass(frozen=True)
class Products:
    """Arithmetic on products, given the shapes and facts."""

    context: Context
    decimals: bool = field(default=False, kw_only=True)
    """Whether to write 0.2 for 1/5, as an author does who typed decimals."""

    def shape(self, chain: Iterable[n.Term]) -> Shape:
        return reduce(product_shape, (shape_of(factor, self.context) for factor in chain), SCALAR)

    def reversed(self, chain: Chain) -> Chain:
        return tuple(transposed(factor, self.context) for factor in reversed(chain))

    def times(self, left: Product, right: Product) -> Product:
        product, chain = left.scaled(right), list(left.chain)
        for factor in right.chain:
            if chain and chain[-1] == factor and (square := _square(factor)):
                chain[-1] = square
            else:
                chain.append(factor)
            if not shape_of(factor, self.context).is_column:
                continue
            rows = [k for k, f in enumerate(chain) if shape_of(f, self.context).is_row]
            if rows:
                product = product.scaled(_closed(tuple(chain[rows[-1] :])))
                del chain[rows[-1] :]
        return replace(product, chain=tuple(chain))

    def loop_term(self, loop: Chain) -> n.Term:
        product = multiply(*loop)
        return product if self.shape(loop).is_scalar else n.Apply("tr", (product,))

    def term(self, product: Product, shape: Shape = SCALAR) -> n.Term:
        """`shape` says whether an empty chain is 1 or I."""
        number = abs(product.number)
        powers = sorted(product.powers, key=lambda pair: pair[0] not in _COUNTS)
        above = [_power(base, k) for base, k in powers if k > 0]
        below = [_power(base, -k) for base, k in powers if k < 0]
        over, under = map(rational, number.as_integer_ratio())
        if self.decimals and (decimal := _decimal(number)):
            over, under = decimal, UNITY
        top, bottom = multiply(over, *above), multiply(under, *below)
        coefficient = top if bottom == UNITY else n.Divide(top, bottom)
        repeats = (power(factor, len(list(run))) for factor, run in groupby(product.chain))
        chain = tuple(repeats) or (() if shape.is_scalar else (n.Identity(shape.rows),))
        runs = groupby(product.loops)
        loops = [power(self.loop_term(loop), len(list(run))) for loop, run in runs]
        whole = multiply(coefficient, *loops, *chain)
        if loops and len(loops) + bool(chain) > 1:  # Each loop keeps its brackets.
            whole = n.Multiply(
                (*(factors(coefficient) if coefficient != UNITY else ()), *loops, *chain)
            )
        return negate(whole) if product.number < 0 else whole

    def sum(self, products: Sequence[Product], shape: Shape = SCALAR) -> n.Term:
        if not products:
            return ZERO if shape.is_scalar else n.Zero(shape)
        return add(*(self.term(product, shape) for product in products))


def _closed(loop: Chain) -> Product:
    """A 1×1 product, where 𝟏ᵀ𝟏 is the number of entries."""
    match loop:
        case n.Transpose(n.Ones()), n.Ones(shape) if shape.rows.names:
            return Product(powers=((size_term(shape.rows), Fraction(1)),))
        case n.Transpose(n.Ones()), n.Ones(shape):
            return Product(Fraction(shape.rows.offset))
    return Product(loops=(loop,))


def _decimal(number: Fraction) -> n.Number | None:
    """The number as a decimal, if it is exactly one with a few places."""
    text = format(Decimal(number.numerator) / number.denominator, "f")
    return n.Number(text) if len(text) <= 16 and Fraction(text) == number else None


def _square(factor: n.Term) -> n.Term | None:
    """W, for a factor that is its square root."""
    match factor:
        case n.Root(inner):
            return bare(inner)
        case n.Power(inner, exponent) if exponent == rational(HALF):
            return bare(inner)
        case n.Power(inner, exponent) if exponent == rational(-HALF):
            return n.Inverse(inner)
    return None


def combined(products: Iterable[Product]) -> list[Product]:
    """Like terms added up, in order of first appearance."""
    total: dict[object, Product] = {}
    for product in products:
        first = total.get(product.kind)
        total[product.kind] = (
            replace(first, number=first.number + product.number) if first else product
        )
    return [product for product in total.values() if product.number]
