"""The moves that differentiate, minimise and take logarithms."""

from dataclasses import replace

from symridge.derivation.moves.algebra import tidy
from symridge.derivation.moves.equations import linear_system
from symridge.derivation.moves.kinds import Move, brackets_kept, inside_out, multiplied_out, zero
from symridge.derivation.products import Product, combined
from symridge.derivation.vocabulary import Vocabulary
from symridge.errors import UnsupportedError
from symridge.notation.unicode import to_unicode
from symridge.proof.signs import transposed
from symridge.terms import nodes as n
from symridge.terms.build import (
    TWO,
    UNITY,
    add,
    factors,
    is_zero,
    multiply,
    negate,
    subtract,
    transpose,
)
from symridge.terms.context import Context
from symridge.terms.meaning import shape_of
from symridge.terms.tree import substitute, symbols


def differentiate(term: n.Term, known: Vocabulary) -> n.Term:
    """Carry out each derivative. That of a name is left standing, unless it is a constant."""
    context = known.context

    def change(part: n.Term) -> n.Term:
        match part:
            case n.Derivative(body, (n.Symbol() as variable,)):
                if context.shapes[variable].is_scalar:
                    return _rate(body, part, known)
                return _gradient(body, variable, context)
            case n.At(body, variable, point) if variable in symbols(body):
                return substitute(body, {variable: point})
        return part

    return inside_out(term, context, change)


def _gradient(body: n.Term, w: n.Symbol, context: Context) -> n.Term:
    """Of a sum of 1×1 products whose outer factors are affine in w, by the chain rule."""
    kept, opened = brackets_kept(context), multiplied_out(context, w)
    found = []
    for product in kept.expanded(kept.as_products(body)):
        for k, loop in enumerate(product.loops):
            constants = replace(product, loops=product.loops[:k] + product.loops[k + 1 :])
            for first, *rest in loop, kept.reversed(loop):
                for part in opened.expanded(transposed(first, context)):
                    if part.chain[-1:] == (w,):
                        chain = (*kept.reversed(part.chain[:-1]), *rest)
                        found.append(replace(part.scaled(constants), chain=chain))
    return kept.written(combined(found), context.shapes[w])


def _rate(body: n.Term, derivative: n.Derivative, known: Vocabulary) -> n.Term:
    context, (variable,) = known.context, derivative.variables

    def of(inner: n.Term) -> n.Term:
        return _rate(inner, derivative, known)

    if variable not in context.reached([body]):
        return zero(shape_of(body, context))
    terms = brackets_kept(context)
    match body:
        case n.Symbol() if body == variable:
            return UNITY
        case n.Symbol():
            rate = of(context.definitions[body])
            is_constant = all(map(context.is_size, symbols(rate)))
            return rate if is_constant else replace(derivative, body=body)
        case n.Add(parts):
            return add(*map(of, parts))
        case n.Negate(inner):
            return negate(of(inner))
        case n.Transpose(inner):
            return transpose(of(inner))
        case n.Multiply(parts):
            rates = ((k, of(part)) for k, part in enumerate(parts))
            return add(
                *(multiply(*parts[:k], d, *parts[k + 1 :]) for k, d in rates if not is_zero(d))
            )
        case n.Divide(above, below) if variable not in context.reached([below]):
            return tidy(multiply(n.Divide(UNITY, below), of(above)), known)
        case n.Inverse(inner):
            return negate(multiply(body, of(inner), body))
        case n.Apply("tr", (inner,)):
            rate = tidy(of(inner), known)
            traces = [
                Product(p.number, p.powers, (*p.loops, p.chain)) for p in terms.expanded(rate)
            ]
            return terms.written(traces, shape_of(body, context))
        case n.Power(n.Norm(inner), exponent) if exponent == TWO:
            return multiply(TWO, transpose(inner), of(inner))
        case n.Power(base, n.Number() as k):
            return tidy(of(n.Multiply((base,) * int(k.value))), known)
        case n.Power(base, n.Negate(n.Number() as k)):
            return tidy(of(n.Multiply((n.Inverse(base),) * int(k.value))), known)
    raise UnsupportedError(f"symridge cannot differentiate {to_unicode(body)}")


def minimise(term: n.Term, known: Vocabulary) -> n.Term:
    """The argmin of a quadratic → the solution of its normal equations."""

    def change(part: n.Term) -> n.Term:
        match part:
            case n.Optimum("argmin", (n.Symbol() as w,), body):
                return linear_system(_gradient(body, w, known.context), w, known.context).solution
        return part

    return inside_out(term, known.context, change)


def complete_square(unknown: str) -> Move:
    """θᵀAθ − 2θᵀb + c → (θ − A⁻¹b)ᵀA(θ − A⁻¹b) + c − bᵀA⁻¹b."""

    def move(term: n.Term, known: Vocabulary) -> n.Term:
        (w,), context = symbols(known.term(unknown)), known.context
        terms, system = (
            multiplied_out(context, w),
            linear_system(_gradient(term, w, context), w, context),
        )
        half = terms.term(replace(system.factor, number=system.factor.number / 2))
        constants = [p for p in terms.expanded(term) if not terms.varies(terms.term(p))]
        square = multiply(half, system.form(subtract(w, system.solution)))
        excess = multiply(half, transposed(system.b, context), system.solution)
        return subtract(add(square, terms.sum(constants)), excess)

    return move


def take_logarithms(term: n.Term, known: Vocabulary) -> n.Term:
    """The logarithm of a product is a sum of logarithms, and log(exp a) is a."""

    def logarithm(factor: n.Term) -> n.Term:
        match factor:
            case n.Apply("exp", (exponent,)):
                return exponent
        return n.Apply("log", (factor,))

    def change(part: n.Term) -> n.Term:
        match part:
            case n.Apply("log", (product,)):
                return add(*map(logarithm, factors(product)))
        return part

    return inside_out(term, known.context, change)
