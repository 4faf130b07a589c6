"""The two kinds of move, and the normal form that most of them work on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

from symridge.derivation.expand import Expansion
from symridge.derivation.products import Product
from symridge.derivation.vocabulary import Vocabulary
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, add, is_zero, multiply, negate, power, rational, transpose
from symridge.terms.claims import Claim
from symridge.terms.context import Context
from symridge.terms.meaning import shape_of
from symridge.terms.sizes import Shape
from symridge.terms.tree import map_children, symbols

type Move = Callable[[n.Term, Vocabulary], n.Term]
"""From a term to an equal one. On an equation it acts on both sides."""


@dataclass(frozen=True)
class Rearrangement:
    """From an equation to one that follows from it."""

    apply: Callable[[Claim, Vocabulary], Claim]


_ARITHMETIC = (
    n.Number | n.Zero | n.Identity | n.Negate | n.Multiply | n.Add | n.Transpose | n.Divide
)


@dataclass(frozen=True)
class Terms(Expansion):
    """An expansion in which an inverse, a call and the like are single factors."""

    def expanded(self, term: n.Term) -> list[Product]:
        match term:
            case n.Power(base, n.Number() as k) if not shape_of(base, self.context).is_scalar:
                return [Product(chain=(base,) * int(k.value))]
            case n.Power(base, n.Negate(n.Number() as k)) if self.shape([base]).is_matrix:
                return [Product(chain=(n.Inverse(base),) * int(k.value))]
            case n.Apply("tr") if self.varies(term):
                return super().expanded(term)
            case n.Power(n.Norm()) | n.Apply("tr"):
                return [Product(loops=((term,),))]
            case n.Power(n.Add(), n.Number()):
                return super().expanded(term)
        if isinstance(term, _ARITHMETIC):
            return super().expanded(term)
        return Expansion(self.context, ()).expanded(term)

    def written(self, products: Sequence[Product], shape: Shape) -> n.Term:
        """With scalars in the order of the alphabet, and A⁻¹A⁻¹ as A⁻²."""

        def as_powers(term: n.Term) -> n.Term:
            match term := map_children(term, as_powers):
                case n.Power(n.Inverse(inner), n.Number() as k):
                    return n.Power(inner, rational(-k.value))
                case n.Multiply(parts) if len(runs := _runs(parts)) < len(parts):
                    return multiply(*(as_powers(power(*run)) for run in runs))
            return term

        ordered = [replace(p, powers=tuple(sorted(p.powers, key=_alphabetical))) for p in products]
        return as_powers(self.sum(ordered, shape))


def _runs(parts: Sequence[n.Term]) -> list[tuple[n.Term, int]]:
    return [(part, len(list(run))) for part, run in groupby(parts)]


def _alphabetical(scalar: tuple[n.Term, Fraction]) -> list[str]:
    return [symbol.name for symbol in symbols(scalar[0])]


def brackets_kept(context: Context) -> Terms:
    return Terms(context, ())


def multiplied_out(context: Context, *terms: n.Term) -> Terms:
    """Opens every bracket that holds a symbol of the terms."""
    return Terms(context, tuple(symbols(*terms)))


def zero(shape: Shape) -> n.Term:
    return ZERO if shape.is_scalar else n.Zero(shape)


def inside_out(term: n.Term, context: Context, change: Callable[[n.Term], n.Term]) -> n.Term:
    """Change each part and then the whole, dropping the brackets that become needless."""
    if isinstance(term, n.Entry):
        return change(term)
    inner = map_children(term, lambda child: inside_out(child, context, change))
    return change(inner if inner is term else flat(inner, context))


def flat(term: n.Term, context: Context) -> n.Term:
    """A 1×1 product among matrices keeps its brackets, unless it comes last."""
    match term:
        case n.Add(parts):
            return add(*parts)
        case n.Negate(inner):
            return negate(inner)
        case n.Transpose(inner):
            return transpose(inner)
        case n.Divide(first) | n.Power(first, n.Number()) if is_zero(first):
            return first
        case n.Multiply(parts) if any(map(is_zero, parts)):
            return zero(shape_of(term, context))
        case n.Multiply(parts):
            loops = [p for p in parts[:-1] if isinstance(p, n.Multiply) and _is_loop(p, context)]
            return replace(term, brackets="") if loops else multiply(*parts)
    return term


def _is_loop(product: n.Multiply, context: Context) -> bool:
    return shape_of(product, context).is_scalar and not all(
        shape_of(factor, context).is_scalar for factor in product.factors
    )
