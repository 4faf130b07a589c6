"""The move that turns "gradient = 0" into a linear system, and what makes that system definite."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symridge.derivation.expand import Expansion
from symridge.derivation.products import Chain, Product, combined
from symridge.errors import SymridgeError
from symridge.notation.unicode import to_unicode
from symridge.proof.signs import Sign, is_injective, sign
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY, add, factors, multiply, squared_norm, transpose
from symridge.terms.claims import Claim, Has, Property
from symridge.terms.context import Context, size_term
from symridge.terms.meaning import FROBENIUS, shape_of
from symridge.terms.sizes import Shape


@dataclass(frozen=True)
class System:
    """A·unknown = b, or unknown·A = b. The gradient is `factor` times (A·unknown − b)."""

    moves: Expansion
    unknown: n.Symbol
    matrix: tuple[Product, ...]
    vector: tuple[Product, ...]
    factor: Product
    on_the_right: bool

    @property
    def shape(self) -> Shape:
        return self.moves.context.shapes[self.unknown]

    @property
    def has_coefficient(self) -> bool:
        """Whether a scalar multiplies the unknown, and not a matrix."""
        return not any(product.chain for product in self.matrix)

    @property
    def a(self) -> n.Term:
        return self.moves.sum(self.matrix) if self.has_coefficient else self.square

    @property
    def square(self) -> n.Term:
        """A as a matrix, also where it is a multiple of the identity."""
        size = self.shape[self.on_the_right]
        return self.moves.sum(self.matrix, Shape(size, size))

    @property
    def b(self) -> n.Term:
        return self.moves.sum(self.vector, self.shape)

    def applied(self, matrix: n.Term, to: n.Term) -> n.Term:
        if isinstance(matrix, n.Identity):
            return to
        after = self.on_the_right and not shape_of(matrix, self.moves.context).is_scalar
        return multiply(to, matrix) if after else multiply(matrix, to)

    def equation(self, at: n.Term) -> Claim:
        return Claim(self.applied(self.a, at), "=", self.b)

    def spread(self, at: n.Term) -> list[Product]:
        """A·at, term by term."""
        if self.shape.is_scalar:
            return [p.scaled(Product(powers=((at, Fraction(1)),))) for p in self.matrix]
        return [
            replace(p, chain=(at, *p.chain) if self.on_the_right else (*p.chain, at))
            for p in self.matrix
        ]

    def split_by(self, scalar: n.Symbol) -> tuple[System, System]:
        """The system of the terms without this scalar, and that of the terms that it multiplies."""

        def part(power: int) -> System:
            without = Product(powers=((scalar, Fraction(-power)),))
            matrix, vector = (
                tuple(p.scaled(without) for p in side if dict(p.powers).get(scalar, 0) == power)
                for side in (self.matrix, self.vector)
            )
            return replace(self, matrix=matrix, vector=vector)

        return part(0), part(1)

    def with_scalar(self, old: n.Symbol, new: n.Symbol) -> System:
        def renamed(product: Product) -> Product:
            powers = tuple((new if base == old else base, k) for base, k in product.powers)
            return replace(product, powers=powers)

        matrix, vector = (tuple(map(renamed, side)) for side in (self.matrix, self.vector))
        return replace(self, matrix=matrix, vector=vector)

    @property
    def solution(self) -> n.Term:
        if not self.vector or self.a == UNITY:
            return self.b
        if len(self.matrix) == len(self.vector) == 1 and not self.matrix[0].loops:
            (only,) = self.matrix
            if only.coefficient != Product():
                quotient = self.vector[0].scaled(only.reciprocal())
                bare = replace(self, matrix=(Product(chain=only.chain),), vector=(quotient,))
                return bare.solution
        if self.shape.is_scalar:
            return n.Divide(self.b, self.a)
        if self.has_coefficient:
            return multiply(n.Divide(UNITY, self.a), self.b)
        inverse = self.a.term if isinstance(self.a, n.Inverse) else n.Inverse(self.a)
        if len(self.vector) == 1:
            (product,) = self.vector
            chain = (*product.chain, inverse) if self.on_the_right else (inverse, *product.chain)
            return self.moves.term(replace(product, chain=chain))
        return self.applied(inverse, self.b)

    def form(self, v: n.Term, inverted: bool = False) -> n.Term:
        """vᵀAv or vᵀA⁻¹v; for a matrix v, its trace."""
        if self.has_coefficient:
            square = _squared(v, self.shape)
            return n.Divide(square, self.a) if inverted else multiply(self.a, square)
        matrix = n.Inverse(self.a) if inverted else self.a
        ends = (v, transpose(v)) if self.on_the_right else (transpose(v), v)
        last = replace(ends[1], brackets="(") if isinstance(ends[1], n.Multiply) else ends[1]
        product = n.Multiply((ends[0], *factors(matrix), last))
        return n.Apply("tr", (product,)) if self.shape.is_matrix else product

    def as_squares(self, v: n.Term) -> n.Term:
        """vᵀAv for a column v term by term, with vᵀXᵀXv written as ‖Xv‖²."""
        parts = []
        for product in self.matrix:
            middle, outer = split(product.chain)
            image = replace(multiply(*outer, v), brackets="(" if middle and outer else "")
            shape = self.moves.shape((*outer, self.unknown))
            square = (transpose(image), *middle, image) if middle else (_squared(image, shape),)
            scale = self.moves.term(replace(product, chain=()))
            whole = (*(factors(scale) if scale != UNITY else ()), *square)
            parts.append(n.Multiply(whole) if len(whole) > 1 else whole[0])
        return add(*parts)


def _squared(v: n.Term, shape: Shape) -> n.Term:
    if shape.is_matrix:
        return n.Power(n.Norm(v, FROBENIUS), TWO)
    return n.Power(v, TWO) if shape.is_scalar else squared_norm(v)


def split(chain: Chain) -> tuple[Chain, Chain]:
    """A symmetric chain as BᵀMB: M, which may be absent, and B."""
    half = len(chain) // 2
    return chain[half : len(chain) - half], chain[len(chain) - half :]


def collect(
    moves: Expansion, gradient: Sequence[Product], unknown: n.Symbol, kept: n.Symbol | None = None
) -> System:
    """The equation is not divided by the scalar `kept`."""
    linear = [p for p in gradient if unknown in p.chain or unknown in dict(p.powers)]
    if not linear:
        raise SymridgeError(
            f"The objective has no quadratic term in {to_unicode(unknown)}, so it has no single "
            "minimum."
        )
    scalar = moves.context.shapes[unknown].is_scalar
    on_the_right = not scalar and any(p.chain[-1] != unknown for p in linear)
    if on_the_right and any(p.chain[0] != unknown for p in linear):
        raise SymridgeError(
            f"The gradient multiplies {to_unicode(unknown)} by matrices on both sides, as in a "
            "Sylvester equation. symridge solves only equations with matrices on one side."
        )
    without = Product(powers=((unknown, Fraction(-1)),))
    matrix = combined(
        p.scaled(without) if scalar else replace(p, chain=tuple(f for f in p.chain if f != unknown))
        for p in linear
    )
    factor = _common_factor(moves, matrix, kept)
    matrix = [p.scaled(factor.reciprocal()) for p in matrix]
    vector = [(-p).scaled(factor.reciprocal()) for p in gradient if p not in linear]
    return System(moves, unknown, tuple(matrix), tuple(vector), factor, on_the_right)


def _common_factor(moves: Expansion, matrix: Sequence[Product], kept: n.Symbol | None) -> Product:
    """A positive factor whose removal leaves the data term bare, as in XᵀX + nλI."""
    data = [p for p in matrix if p.chain or p.loops] or list(matrix)
    lead = data[0]
    counts = [base for base, _ in lead.powers if not lead.chain and is_size(base, moves.context)]
    alone = len(matrix) <= 2 or all(p.powers == lead.powers for p in data[:2])
    powers = tuple(
        (base, exponent)
        for base, exponent in lead.powers
        if (alone and lead is matrix[0] and isinstance(base, n.Symbol) and lead.chain + lead.loops)
        or all((base, exponent) in p.powers for p in matrix)
        if base != kept
        and not (exponent > 0 and base in counts)
        and sign(moves.term(Product(powers=((base, exponent),))), moves.context) == Sign.POSITIVE
    )
    return Product(abs(lead.number), powers)


def is_size(term: n.Term, context: Context) -> bool:
    return any(size_term(size) == term for shape in context.shapes.values() for size in shape)


def sufficient_facts(system: System, wanted: Sign = Sign.POSITIVE) -> list[Has]:
    """Usual facts under which the system's matrix has that sign; none if none are found."""
    moves, context = system.moves, system.moves.context
    needed: dict[n.Term, Property] = {}
    options: list[dict[n.Term, Property]] = []
    for product in system.matrix:
        middle, outer = split(product.chain)
        strict: dict[n.Term, Property] = {}
        for base, exponent in product.powers:
            found = sign(moves.term(Product(powers=((base, exponent),))), context)
            if found == Sign.UNKNOWN:
                needed[base] = Property.POSITIVE
            elif found == Sign.NONNEGATIVE:
                strict[base] = Property.POSITIVE if exponent % 2 else Property.NONZERO
        for inner in (m.term if isinstance(m, n.Inverse) else m for m in middle):
            if sign(inner, context) == Sign.UNKNOWN:
                plain = inner is middle[0]
                needed[inner] = (
                    Property.POSITIVE_SEMIDEFINITE if plain else Property.POSITIVE_DEFINITE
                )
            if sign(middle[0], context) < Sign.POSITIVE:
                strict[inner] = Property.POSITIVE_DEFINITE
        if outer and not is_injective(multiply(*outer), context):
            if moves.shape(outer).is_row:
                continue
            strict[multiply(*outer)] = Property.FULL_COLUMN_RANK
        options.append(strict)
    for strict in sorted([{}, *reversed(options)], key=len):
        facts = [Has(*pair) for pair in (needed | strict).items()]
        if sign(system.a, context.assuming(*facts)) >= wanted:
            return facts
    return []
