"""The moves that multiply an objective out and merge its cross terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from symridge.derivation.products import HALF, Chain, Product, Products, combined
from symridge.errors import LimitError, UnsupportedError
from symridge.limits import MAX_EXPONENT, MAX_PRINTED_TERMS
from symridge.notation.unicode import to_unicode
from symridge.proof.signs import transposed
from symridge.terms import nodes as n
from symridge.terms.build import (
    TWO,
    add,
    bare,
    multiply,
    negate,
    rational,
    squared_norm,
    summands,
    transpose,
)
from symridge.terms.context import Context
from symridge.terms.meaning import FROBENIUS, INFINITY, shape_of
from symridge.terms.tree import map_children, symbols, walk


@dataclass(frozen=True)
class Expansion(Products):
    """Only what holds an unknown is multiplied out; a constant sum such as y − b stays whole."""

    unknowns: tuple[n.Symbol, ...]

    @staticmethod
    def of(term: n.Term, context: Context, *unknowns: n.Symbol) -> Expansion:
        """The moves for a term, which keep to decimals if it has any."""
        decimals = any(isinstance(t, n.Number) and t.value.denominator > 1 for t in walk(term))
        return Expansion(context, unknowns, decimals=decimals)

    def varies(self, *terms: n.Term) -> bool:
        return any(symbol in self.unknowns for symbol in symbols(*terms))

    def as_products(self, term: n.Term) -> n.Term:
        """‖a‖² → aᵀa, ‖a‖²_W → aᵀWa, ‖A‖²_F → tr(AᵀA), ⟨a, b⟩ → aᵀb."""
        term = map_children(term, self.as_products)
        match term:
            case n.Power(n.Norm(inner, kind), exponent) if exponent == TWO:
                weight = [] if kind is None or kind in (TWO, FROBENIUS) else [kind]
                if not any(isinstance(f, n.Number) or f == INFINITY for f in weight):
                    return self._paired(inner, multiply(*weight, inner))
            case n.Inner(left, right):
                return self._paired(left, right)
            case n.Power(n.Bars(inner), exponent) if exponent == TWO:
                return n.Power(inner, TWO)
            case n.Multiply(parts) if any(isinstance(p, n.Multiply) for p in parts[1:]):
                if all(shape_of(part, self.context).is_scalar for part in parts):
                    return replace(multiply(*parts), brackets=term.brackets)
        return term

    def as_norms(self, term: n.Term) -> n.Term:
        """θᵀθ → ‖θ‖², so that θ is written once."""
        match term:
            case n.Multiply((n.Transpose(left), right)) if left == right:
                return squared_norm(right)
            case n.Multiply((*front, n.Transpose(left), right)) if left == right:
                if all(shape_of(factor, self.context).is_scalar for factor in front):
                    return multiply(*front, squared_norm(right))
        return term

    def _paired(self, left: n.Term, right: n.Term) -> n.Term:
        if shape_of(left, self.context).is_row:
            return multiply(right, transpose(left))
        if shape_of(left, self.context).is_scalar:
            return n.Power(left, TWO) if left == right else multiply(left, right)
        grouped = isinstance(left, n.Multiply) and left == right
        product = (
            n.Multiply((transpose(left), replace(right, brackets="(")))
            if grouped
            else multiply(transpose(left), right)
        )
        return n.Apply("tr", (product,)) if shape_of(left, self.context).is_matrix else product

    def with_transposes_inside(self, term: n.Term) -> n.Term:
        """(y − Xθ)ᵀ → yᵀ − θᵀXᵀ."""
        term = map_children(term, self.with_transposes_inside)
        if isinstance(term, n.Transpose) and self.varies(term):
            parts = [transposed(part, self.context) for part in summands(term.term)]
            return add(*parts) if len(parts) > 1 else replace(parts[0], brackets="")
        return term

    def expanded(self, term: n.Term) -> list[Product]:
        match term:
            case n.Number():
                return [Product(term.value)] if term.value else []
            case n.Zero():
                return []
            case n.Identity():
                return [Product()]
            case n.Negate(inner):
                return [-product for product in self.expanded(inner)]
            case n.Multiply(parts):
                return reduce(self._distributed, map(self._factor, parts))
            case n.Add(parts):
                return [product for part in parts for product in self.expanded(part)]
            case n.Transpose(inner):
                return [replace(p, chain=self.reversed(p.chain)) for p in self._factor(inner)]
            case n.Divide(top, bottom):
                return self._distributed(self._factor(top), [self._raised(bottom, Fraction(-1))])
            case n.Apply("tr", (inner,)) if self.varies(inner):
                return [self._traced(product, inner) for product in self.expanded(inner)]
            case n.Power(base, n.Number() as k) if self.varies(base) and k.value.denominator == 1:
                if k.value > MAX_EXPONENT:
                    raise LimitError("this power is too large to multiply out", term.span)
                return reduce(self._distributed, [self._factor(base)] * int(k.value), [Product()])
        if self.varies(term) and not isinstance(term, n.Symbol):
            raise UnsupportedError(f"symridge cannot multiply out {to_unicode(term)}", term.span)
        if not shape_of(term, self.context).is_scalar:
            match self._factor(term.term) if isinstance(term, n.Inverse) else None:
                case [Product(loops=(), chain=()) as multiple]:  # Of the identity.
                    return [multiple.reciprocal()]
            return [Product(chain=(bare(term),))]
        match term:
            case n.Power(base, n.Number() as k) if (
                k.value.denominator == 1 and k.value <= MAX_EXPONENT
            ):
                return [self._raised(base, k.value)]
            case n.Power(base, n.Negate(n.Number() as k)) if (
                k.value.denominator == 1 and k.value <= MAX_EXPONENT
            ):
                return [self._raised(base, -k.value)]
            case n.Power(base, exponent) if exponent == rational(HALF):
                return [Product(powers=((bare(base), HALF),))]
            case n.Inverse(base):
                return [self._raised(base, Fraction(-1))]
            case n.Root(base):
                return [Product(powers=((bare(base), HALF),))]
        return [Product(powers=((bare(term), Fraction(1)),))]

    def _factor(self, term: n.Term) -> list[Product]:
        """Within a product, the constant summands of a sum stay together."""
        constants = [part for part in summands(term) if not self.varies(part)]
        if len(constants) < 2:
            return self.expanded(term)
        negative = all(isinstance(part, n.Negate) for part in constants)
        whole = add(*(map(negate, constants) if negative else constants))
        sign = Fraction(-1 if negative else 1)
        scalar = shape_of(whole, self.context).is_scalar
        kept = Product(sign, ((whole, Fraction(1)),)) if scalar else Product(sign, chain=(whole,))
        rest = [p for part in summands(term) if self.varies(part) for p in self.expanded(part)]
        return [*rest, kept] if self.varies(summands(term)[0]) else [kept, *rest]

    def _raised(self, base: n.Term, exponent: Fraction) -> Product:
        """A whole power of a constant scalar."""
        match self._factor(base):
            case [Product(number, powers, (), ())]:
                return Product(number ** int(exponent), tuple((b, k * exponent) for b, k in powers))
        return Product(powers=((bare(base), exponent),))

    def _distributed(self, left: Sequence[Product], right: Sequence[Product]) -> list[Product]:
        if len(left) * len(right) > MAX_PRINTED_TERMS:
            raise LimitError("this objective has too many terms to multiply out by hand")
        return [self.times(a, b) for a in left for b in right]

    def _traced(self, product: Product, matrix: n.Term) -> Product:
        shape = shape_of(matrix, self.context)
        if product.chain and self.shape(product.chain[:1]).is_column:  # tr(abᵀ) is bᵀa.
            first, *rest = product.chain
            return self.times(replace(product, chain=tuple(rest)), Product(chain=(first,)))
        loop = product.chain or (() if shape.is_scalar else (n.Identity(shape.rows),))
        return replace(product, loops=(*product.loops, *filter(None, [loop])), chain=())

    def turned(self, loop: Chain, unknown: n.Symbol | None = None) -> Chain:
        """The same scalar, transposed or rotated so that it starts with an unknown's transpose."""
        for wanted in [unknown] if unknown else self.unknowns:
            for chain in loop, self.reversed(loop):
                if transpose(wanted) in chain:
                    start = chain.index(transpose(wanted))
                    return chain[start:] + chain[:start]
        return loop

    def oriented(self, product: Product) -> Product:
        """yᵀXθ → θᵀXᵀy, and (aᵀθ)(bᵀθ) → θᵀa bᵀθ."""
        constant = [loop for loop in product.loops if not self.varies(*loop)]
        loops = [self.turned(loop) for loop in product.loops if self.varies(*loop)]
        if len(loops) == 2 and all(self.shape(loop).is_scalar for loop in loops):
            loops = [loops[0] + self.reversed(loops[1])]
        return replace(product, loops=(*constant, *loops))

    def merged(self, products: Sequence[Product]) -> list[Product]:
        """Like terms added up, and θᵀXᵀWy + θᵀXᵀWᵀy written as θᵀXᵀ(W + Wᵀ)y."""
        seen: set[Chain] = set()

        def as_first_seen(loop: Chain) -> Chain:
            mirror = self.turned(self.reversed(loop))
            seen.add(loop := mirror if mirror in seen else loop)
            return loop

        oriented = map(self.oriented, products)
        terms = combined(replace(p, loops=tuple(map(as_first_seen, p.loops))) for p in oriented)
        result: list[Product] = []
        for product in terms:
            for place, earlier in enumerate(result):
                if both := self._with_transpose(earlier, product):
                    result[place] = both
                    break
            else:
                result.append(product)
        return result

    def _with_transpose(self, first: Product, second: Product) -> Product | None:
        if (
            first.coefficient != second.coefficient
            or len(first.loops) != 1
            or len(second.loops) != 1
        ):
            return None
        (a,), (b,) = first.loops, second.loops
        differing = [k for k in range(len(a)) if a[k] != b[k]] if len(a) == len(b) else []
        if len(differing) != 1 or a[k := differing[0]] != transpose(b[k]) or self.varies(a[k]):
            return None
        plain = b[k] if isinstance(a[k], n.Transpose) else a[k]
        return replace(first, loops=((*a[:k], add(plain, transpose(plain)), *a[k + 1 :]),))
