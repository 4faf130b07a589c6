"""The moves of matrix algebra."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from symridge.derivation.moves.kinds import (
    Move,
    Terms,
    brackets_kept,
    flat,
    inside_out,
    multiplied_out,
)
from symridge.derivation.products import Chain, Product, combined
from symridge.derivation.vocabulary import Vocabulary
from symridge.proof.judge import seems_true
from symridge.proof.signs import transposed
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, add, factors, multiply, negate, subtract, summands
from symridge.terms.claims import Claim, Property
from symridge.terms.context import Context
from symridge.terms.meaning import shape_of
from symridge.terms.sizes import SCALAR, Shape
from symridge.terms.tree import map_children

type Change = Callable[[Terms, list[Product]], Sequence[Product]]


def _in_each_sum(term: n.Term, context: Context, change: Change) -> n.Term:
    """Rewrite each sum of products, innermost first, and open no bracket."""
    terms = brackets_kept(context)

    def rewritten(part: n.Term) -> n.Term:
        if not isinstance(part, n.Add | n.Multiply | n.Negate | n.Transpose):
            return part
        return terms.written(change(terms, terms.expanded(part)), shape_of(part, context))

    return inside_out(term, context, rewritten)


def tidy(term: n.Term, known: Vocabulary) -> n.Term:
    """Scalars to the front, transposes onto single factors, and like terms added up."""
    return _in_each_sum(term, known.context, lambda _, products: combined(products))


def expand(term: n.Term, known: Vocabulary) -> n.Term:
    """Multiply out. Like terms are not yet added up."""
    terms = multiplied_out(known.context, term)
    return terms.written(terms.expanded(terms.as_products(term)), shape_of(term, known.context))


def distribute(term: n.Term, known: Vocabulary) -> n.Term:
    """c(a + b) → ca + cb for a scalar c. Other brackets stay."""

    def spread(terms: Terms, products: list[Product]) -> list[Product]:
        found = []
        for product in products:
            sums = [base for base, k in product.powers if k == 1 and isinstance(base, n.Add)]
            if len(product.chain) == 1 and isinstance(product.chain[0], n.Add):
                found += [part.scaled(product) for part in terms.expanded(product.chain[0])]
            elif sums and not product.chain:
                rest = product.scaled(Product(powers=((sums[0], Fraction(-1)),)))
                found += [part.scaled(rest) for part in terms.expanded(sums[0])]
            else:
                found.append(product)
        return found

    return _in_each_sum(term, known.context, spread)


def expand_in(symbol: str) -> Move:
    """Multiply out only the brackets that hold this symbol, and merge the cross terms."""

    def move(term: n.Term, known: Vocabulary) -> n.Term:
        terms = multiplied_out(known.context, known.term(symbol))

        def opened(part: n.Term) -> n.Term:
            if isinstance(part, n.Apply | n.IndexSum):
                return map_children(
                    part, lambda inner: opened(inner) if terms.varies(inner) else inner
                )
            products = terms.merged(terms.expanded(terms.as_products(part)))
            return terms.written(products, shape_of(part, known.context))

        return opened(term)

    return move


def cancel(term: n.Term, known: Vocabulary) -> n.Term:
    """Drop the neighbours whose product the facts make I, and the terms that they make zero."""
    context = known.context

    def shortened(terms: Terms, chain: Chain) -> Chain:
        for k in range(len(chain) - 1):
            pair, shape = multiply(*chain[k : k + 2]), terms.shape(chain[k : k + 2])
            one = n.Identity(shape.rows)
            if shape.is_square and shape.is_matrix and seems_true(Claim(pair, "=", one), context):
                return shortened(terms, chain[:k] + chain[k + 2 :])
        return chain

    def cancelled(terms: Terms, products: list[Product]) -> list[Product]:
        kept = []
        for p in products:
            loops = tuple(shortened(terms, loop) or loop for loop in p.loops)
            p = replace(p, loops=loops, chain=shortened(terms, p.chain))
            nothing = terms.sum([], terms.shape(p.chain))
            if not seems_true(Claim(terms.term(p), "=", nothing), context):
                kept.append(p)
        return combined(kept)

    return _in_each_sum(term, context, cancelled)


def gather(term: n.Term, known: Vocabulary) -> n.Term:
    """θ − ηλθ → (1 − ηλ)θ."""

    def gathered(terms: Terms, products: list[Product]) -> list[Product]:
        groups: dict[tuple[tuple[Chain, ...], Chain], list[Product]] = {}
        for product in products:
            groups.setdefault((product.loops, product.chain), []).append(product)
        return [
            Product(Fraction(1), ((terms.sum([p.coefficient for p in group]), Fraction(1)),), *key)
            if len(group) > 1
            else group[0]
            for key, group in groups.items()
        ]

    terms = brackets_kept(known.context)

    def change(part: n.Term) -> n.Term:
        if not isinstance(part, n.Add) or (shape := shape_of(part, known.context)).is_scalar:
            return part
        return terms.written(gathered(terms, terms.expanded(part)), shape)

    return inside_out(term, known.context, change)


def one_fraction(term: n.Term, known: Vocabulary) -> n.Term:
    """Bring each sum of scalar fractions over a common denominator."""
    context = known.context

    def joined(part: n.Term) -> n.Term:
        if not isinstance(part, n.Add) or not shape_of(part, context).is_scalar:
            return part
        kept = brackets_kept(context)
        products = kept.expanded(part)
        below: dict[n.Term, Fraction] = {}
        for base, exponent in (pair for product in products for pair in product.powers):
            if -exponent > below.get(base, 0):
                below[base] = -exponent
        if not below:
            return part
        denominator = Product(powers=tuple(below.items()))
        above = kept.sum([product.scaled(denominator) for product in products])
        return n.Divide(tidy(expand(above, known), known), kept.term(denominator))

    return inside_out(term, context, joined)


def inverse_of(factor: n.Term, context: Context) -> n.Term:
    match factor:
        case n.Inverse(inner):
            return inner
        case n.Symbol() | n.Transpose(n.Symbol()):
            symbol = factor.term if isinstance(factor, n.Transpose) else factor
            if Property.ORTHOGONAL in context.properties(symbol):
                return transposed(factor, context)
    return n.Inverse(factor)


def factor_out(left: str = "", right: str = "") -> Move:
    """Take factors out of the first sum that shows them. A term that lacks one gets its inverse."""

    def move(term: n.Term, known: Vocabulary) -> n.Term:
        context, terms = known.context, brackets_kept(known.context)
        (before,), (after,) = (terms.expanded(known.term(s) if s else UNITY) for s in (left, right))

        def inverses(chain: Chain) -> Chain:
            return tuple(inverse_of(factor, context) for factor in reversed(chain))

        def shows(p: Product) -> tuple[bool, bool]:
            end = p.chain[len(p.chain) - len(after.chain) :]
            return p.chain[: len(before.chain)] == before.chain, end == after.chain

        def rest(p: Product) -> Product:
            chain, (starts, ends) = p.chain, shows(p)
            chain = chain[len(before.chain) :] if starts else inverses(before.chain) + chain
            chain = (
                chain[: len(chain) - len(after.chain)] if ends else chain + inverses(after.chain)
            )
            return replace(p.scaled(before.reciprocal()), chain=chain)

        def factored(part: n.Term) -> n.Term:
            products = terms.expanded(part) if isinstance(part, n.Add) else []
            if not any(all(shows(product)) for product in products):
                inner = map_children(part, factored)
                return inner if inner is part else flat(inner, context)
            rows, columns = shape_of(part, context)
            shape = Shape(
                terms.shape(before.chain).columns if before.chain else rows,
                terms.shape(after.chain).rows if after.chain else columns,
            )
            middle = terms.written([rest(product) for product in products], shape)
            return multiply(terms.term(before), middle, terms.term(after))

        return factored(term)

    return move


def invert_product(term: n.Term, known: Vocabulary) -> n.Term:
    """(AB)⁻¹ → B⁻¹A⁻¹, with Qᵀ for the inverse of an orthogonal Q, and 1/c for a scalar c."""
    context = known.context

    def inverted(factor: n.Term) -> n.Term:
        if shape_of(factor, context) == SCALAR:
            return n.Divide(UNITY, factor)
        return factor if isinstance(factor, n.Identity) else inverse_of(factor, context)

    def change(part: n.Term) -> n.Term:
        match part:
            case n.Inverse(n.Multiply(parts)) if all(shape_of(p, context).is_square for p in parts):
                kept = [part for part in parts if not isinstance(part, n.Identity)]
                scalars = [part for part in kept if shape_of(part, context) == SCALAR]
                matrices = [part for part in reversed(kept) if part not in scalars]
                return multiply(*map(inverted, [*scalars, *(matrices or parts[-1:])]))
        return part

    return inside_out(term, context, change)


def sherman_morrison(term: n.Term, known: Vocabulary) -> n.Term:
    """(A − uvᵀ)⁻¹ → A⁻¹ + A⁻¹uvᵀA⁻¹/(1 − vᵀA⁻¹u), and likewise for A + uvᵀ."""
    context = known.context

    def change(part: n.Term) -> n.Term:
        if not isinstance(part, n.Inverse) or not isinstance(part.term, n.Add):
            return part
        *others, last = summands(part.term)
        removed = isinstance(last, n.Negate)
        u, *v = factors(negate(last) if removed else last)
        if not v or not shape_of(u, context).is_column:
            return part
        inverse = n.Inverse(add(*others))
        below = (subtract if removed else add)(UNITY, multiply(*v, inverse, u))
        update = multiply(n.Divide(UNITY, below), inverse, u, *v, inverse)
        return (add if removed else subtract)(inverse, update)

    return inside_out(term, context, change)


def push_through(term: n.Term, known: Vocabulary) -> n.Term:
    """(BC + λI)⁻¹B → B(CB + λI)⁻¹."""
    terms = brackets_kept(known.context)

    def change(part: n.Term) -> n.Term:
        match part:
            case n.Multiply((n.Inverse(inner), b, *rest)):
                products = terms.expanded(inner)
                if all(p.chain[:1] in ((), (b,)) for p in products):
                    turned = [replace(p, chain=p.chain[1:] + p.chain[:1]) for p in products]
                    size = terms.shape([b]).columns
                    return multiply(b, n.Inverse(terms.written(turned, Shape(size, size))), *rest)
        return part

    return inside_out(term, known.context, change)


def rotate_trace(term: n.Term, known: Vocabulary) -> n.Term:
    """tr(ABC) → tr(BCA)."""

    def change(part: n.Term) -> n.Term:
        match part:
            case n.Apply("tr", (n.Multiply((first, *rest)),)):
                return n.Apply("tr", (multiply(*rest, first),))
        return part

    return inside_out(term, known.context, change)
