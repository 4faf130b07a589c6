"""The formulas that merely declare something of a symbol."""

from collections.abc import Callable
from dataclasses import replace

from symridge.inference.prose.ellipses import diagonal, spelled_out
from symridge.inference.prose.forms import (
    dimensions,
    is_identity,
    is_one,
    is_zero,
    items,
    shaped,
    sizes_of,
    untransposed,
)
from symridge.inference.statements import Part, Statement
from symridge.terms.build import TWO, UNITY, ZERO, bare
from symridge.terms.claims import Claim, Has, Moments, Property, Relation
from symridge.terms.nodes import (
    Apply,
    Conditional,
    Dots,
    Inverse,
    Multiply,
    Norm,
    Power,
    Prime,
    Space,
    Symbol,
    Term,
)
from symridge.terms.tree import symbols

type Found = list[Statement] | None

_MIRRORED: dict[Relation, Relation] = {
    "=": "=", ":=": "=", "≠": "≠", "<": ">", "≤": "≥", "≺": "≻", "⪯": "⪰",
}  # fmt: skip

_AGAINST_ZERO: dict[Relation, Property] = {
    ">": Property.POSITIVE,
    "≥": Property.NONNEGATIVE,
    "≠": Property.NONZERO,
    "≻": Property.POSITIVE_DEFINITE,
    "⪰": Property.POSITIVE_SEMIDEFINITE,
}

# Authors differ on whether ℝ₊ holds 0, so it is read as the weaker fact.
_SIGNED_REALS = {
    "+": Property.NONNEGATIVE, "≥0": Property.NONNEGATIVE, "0+": Property.NONNEGATIVE,
    "++": Property.POSITIVE, ">0": Property.POSITIVE, "+*": Property.POSITIVE,
}  # fmt: skip
_SYMMETRIC_SETS = (r"\mathbb{S}", r"\mathcal{S}", "S")
_SYMMETRIC_CONES = {
    "": Property.SYMMETRIC,
    "+": Property.POSITIVE_SEMIDEFINITE,
    "++": Property.POSITIVE_DEFINITE,
}


def declared(claim: Claim) -> list[Statement] | None:
    """What the formula declares, or None if it is any other kind of claim."""
    relation = "=" if claim.relation == ":=" else claim.relation
    found = _declared(claim.left, relation, claim.right)
    if found is None and relation in _MIRRORED:
        return _declared(claim.right, _MIRRORED[relation], claim.left)
    return found


def _declared(left: Term, relation: Relation, right: Term) -> Found:
    subjects = [subject for subject in items(left) if not isinstance(subject, Dots)]
    if relation in _AGAINST_ZERO and is_zero(right):
        return [Has(bare(subject), _AGAINST_ZERO[relation]) for subject in subjects]
    for form in _FORMS.get(relation, ()):
        each = [form(subject, right) for subject in subjects]
        if each and all(each):
            return [statement for found in each for statement in found or ()]
    return None


def _member(symbol: Term, space: Term) -> Found:
    if not isinstance(symbol, Symbol) or not isinstance(space, Space):
        return None
    sizes = sizes_of(*space.sizes)
    return None if sizes is None or len(sizes) > 2 else [shaped(symbol, sizes)]


def _cone_member(symbol: Term, cone: Term) -> Found:
    """ℝ₊ and ℝ₊ⁿ, and the symmetric matrices Sⁿ, Sⁿ₊ and Sⁿ₊₊."""
    base, exponent = (cone.base, cone.exponent) if isinstance(cone, Power) else (cone, None)
    if not isinstance(symbol, Symbol) or not isinstance(base, Symbol):
        return None
    if base.sup.isupper():
        base, exponent = replace(base, sup=""), Symbol(base.sup)
    sizes = (dimensions(exponent) or sizes_of(exponent)) if exponent else ()
    if sizes is None:
        return None
    if base.name == r"\mathbb{R}" and (sign := _SIGNED_REALS.get(base.sub + base.sup)):
        return [shaped(symbol, sizes), Has(symbol, sign)]
    if base.name in _SYMMETRIC_SETS and len(sizes) == 1 and base.sub in _SYMMETRIC_CONES:
        return [shaped(symbol, sizes * 2), Has(symbol, _SYMMETRIC_CONES[base.sub])]
    return None


def _normal(term: Term, law: Term) -> Found:
    match term.term if isinstance(term, Conditional) else term, law:
        case Symbol() as symbol, Apply("Normal", (mean, covariance)) if symbol not in symbols(law):
            return [Moments(symbol, _moment(mean), covariance, gaussian=True)]
    return None


def _moment(term: Term) -> Term:
    return ZERO if is_zero(term) else term


def _moments(left: Term, value: Term) -> Found:
    match left:
        case Multiply((Symbol("E", "", "", ""), Symbol() as symbol)) if symbol.brackets:
            return [Moments(replace(symbol, brackets=""), ZERO)] if is_zero(value) else None
        case Apply(operator, (Conditional(term), *_)):
            return _moments(Apply(operator, (term,)), value)
        case Apply("E", (Symbol() as symbol,)):
            return [Moments(symbol, mean=_moment(value))]
        case Apply("Var" | "Cov", (Symbol() as symbol, *others)) if others in ([], [symbol]):
            return [Moments(symbol, covariance=value)]
        case Apply("E", (Multiply((Symbol() as symbol, other)),)) if untransposed(other) == symbol:
            return [Moments(symbol, ZERO, value)]
    return None


def _of_one_symbol(left: Term, right: Term) -> Found:
    """W = Wᵀ, Q⁻¹ = Qᵀ and P² = P."""
    match left:
        case Symbol() if untransposed(right) == left:
            return [Has(left, Property.SYMMETRIC)]
        case Inverse(Symbol() as symbol) if untransposed(right) == symbol:
            return [Has(symbol, Property.ORTHOGONAL)]
    if isinstance(right, Symbol) and left in (Power(right, TWO), Multiply((right, right))):
        return [Has(right, Property.IDEMPOTENT)]
    return None


def _product(left: Term, right: Term) -> Found:
    """UᵀU = I, UUᵀ = I, uᵀu = 1, Xᵀ1 = 0 and 1ᵀX = 0."""
    if not isinstance(left, Multiply) or len(left.factors) != 2:
        return None
    first, second = left.factors
    turned = untransposed(first)
    if isinstance(second, Symbol) and turned == second:
        if is_identity(right):
            return [Has(second, Property.ORTHONORMAL_COLUMNS)]
        return [Has(second, Property.UNIT)] if right == UNITY else None
    if isinstance(first, Symbol) and untransposed(second) == first and is_identity(right):
        return [Has(first, Property.ORTHONORMAL_ROWS)]
    if turned and is_zero(untransposed(right) or right):
        for data, ones in ((turned, second), (second, turned)):
            if isinstance(data, Symbol) and is_one(ones):
                return [Has(data, Property.CENTRED)]
    return None


def _unit_length(left: Term, right: Term) -> Found:
    match left.base if isinstance(left, Power) and left.exponent == TWO else left:
        case Norm(Symbol() as symbol, kind) if kind in (None, TWO) and right == UNITY:
            return [Has(symbol, Property.UNIT)]
    return None


def _listed(whole: Term, term: Term) -> Found:
    is_masked_identity = isinstance(whole, Prime) and is_identity(whole.term)
    if not isinstance(whole, Symbol) and not is_masked_identity:
        return None
    match term:
        case Apply("diag", entries) if any(isinstance(entry, Dots) for entry in entries):
            return diagonal(whole, entries)
        case Apply("diag", (Symbol() as entry,)) if entry.sub in ("i", "j", "k") and isinstance(
            whole, Symbol
        ):
            return [Has(whole, Property.DIAGONAL), Part(entry, whole, "diagonal")]
    return spelled_out(whole, term)


_FORMS: dict[Relation, tuple[Callable[[Term, Term], Found], ...]] = {
    "∈": (_member, _cone_member),
    "∼": (_normal,),
    "=": (_moments, _of_one_symbol, _product, _unit_length, _listed),
}
