"""The judge: refute first, then prove, and otherwise test more widely."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from time import thread_time

from flint import ctx, fmpq_mat

from symridge.errors import LimitError, ShapeError, UndefinedError, UnsupportedError
from symridge.numeric import values as v
from symridge.numeric.functions import OutOfDomainError
from symridge.proof.conditions import conditions
from symridge.proof.prover import Proof, prove
from symridge.proof.refuter import Refuter
from symridge.proof.rounding import RoundingRefuter, rounded_side
from symridge.proof.signs import Sign, is_invertible, sign
from symridge.proof.verdict import Counterexample, Judgement, Verdict
from symridge.terms import nodes as n
from symridge.terms.build import TWO, ZERO, is_zero, subtract
from symridge.terms.claims import Claim, Has, Property
from symridge.terms.context import Context, terms_of
from symridge.terms.meaning import shape_of
lazy from symridge.numeric.symbolic import equal_as_rational_functions

BEFORE_PROOF, FOR_EQUATIONS, FOR_INEQUALITIES, AT_LEAST = 2, 16, 160, 6
"""Numbers of instances. An inequality can fail on a small set, so it gets many more."""

_UNDECIDED = LimitError, UnsupportedError, RecursionError
_PIECEWISE = "max", "min", "sign", "rank", "pinv"
_LARGEST_FOR_SYMPY = 4, 5
"""The symbols, and the rows of an inverse or the exponent, that SymPy is given."""


def judge(claim: Claim | Has, context: Context) -> Judgement:
    try:
        if isinstance(claim, Claim) and claim.relation in "=≈":
            return _equation(claim, context)
        return _decide(claim, Refuter(claim, context))
    except ShapeError as error:
        return Judgement(Verdict.WRONG, f"the shapes do not fit: {error}")
    except (LimitError, UnsupportedError) as error:
        return Judgement(Verdict.UNCHECKED, str(error))
    except RecursionError:
        return Judgement(Verdict.UNCHECKED, "this is nested too deeply to evaluate")


def counterexample(claim: Claim | Has, context: Context) -> Counterexample | None:
    try:
        refuter = _refuter(claim, context)
        if isinstance(refuter, RoundingRefuter):
            _search_digits(refuter)
        else:
            _decide(refuter.claim, refuter)
        return refuter.counterexample()
    except (*_UNDECIDED, ShapeError):
        return None


def is_refuted(claim: Claim | Has, context: Context) -> bool:
    """A short search, to guard what is taken from a theorem."""
    with suppress(*_UNDECIDED):
        return Refuter(claim, context).search(AT_LEAST)
    return False


def seems_true(claim: Claim | Has, context: Context, instances: int = BEFORE_PROOF) -> bool:
    """A quick filter for guesses, which must still be judged."""
    try:
        refuter = _refuter(claim, context)
        return not refuter.search(instances) and bool(refuter.witnesses)
    except (*_UNDECIDED, ShapeError):
        return False


def is_vacuous(claim: Claim, context: Context) -> bool:
    """Whether a step that holds does so only because both its sides have become zero."""
    doubled = Claim(n.Add((claim.left, claim.left)), "=", claim.left)
    return not any(map(is_zero, terms_of(claim))) and seems_true(doubled, context)


def require_evaluable(term: n.Term, context: Context) -> None:
    """Raises the LimitError of a term that is too large, which `seems_true` would swallow."""
    with suppress(UnsupportedError, ShapeError, RecursionError):
        Refuter(Claim(term, "=", term), context).search(1)


def is_satisfiable(about: Sequence[n.Term], context: Context) -> bool:
    """Whether an instance is found that meets the facts about these terms."""
    nothing = n.Multiply((ZERO, *(n.Inner(term, term) for term in about), ZERO))
    return seems_true(Claim(nothing, "=", ZERO), context, instances=1)


def _refuter(claim: Claim | Has, context: Context) -> Refuter:
    if isinstance(claim, Claim) and claim.relation in "=≈":
        if rounded_side(claim) is not None:
            return RoundingRefuter(claim, context)
        claim = replace(claim, relation="=")
    return Refuter(claim, context)


def _equation(claim: Claim, context: Context) -> Judgement:
    """Exactly if possible, and otherwise at the digits shown."""
    equation = replace(claim, relation="=")
    exact = _decide(equation, Refuter(equation, context))
    if exact.verdict != Verdict.WRONG:
        return exact
    if rounded_side(claim) is None:
        if claim.relation == "=":
            return exact
        return Judgement(Verdict.UNCHECKED, "symridge judges an approximation only by its digits")
    refuter = RoundingRefuter(claim, context)
    if _search_digits(refuter) or not refuter.witnesses:
        return exact
    verdict = Verdict.PROVED if _is_closed(refuter) else Verdict.TESTED
    return Judgement(verdict, "right to the digits shown", (), exact.facts)


def _is_closed(refuter: Refuter) -> bool:
    """Whether the claim is about given numbers alone."""
    return not refuter.sampler.free and not refuter.sampler.names


def _has_cases(nodes: Collection[n.Term]) -> bool:
    """A root or a norm hides a sign, as |a| does, unless it is squared."""
    squared = {node.base for node in nodes if isinstance(node, n.Power) and node.exponent == TWO}
    return any(
        (isinstance(node, n.Bars | n.Root | n.Norm) and node not in squared)
        or (isinstance(node, n.Apply) and node.operator in _PIECEWISE)
        or (isinstance(node, n.Power) and isinstance(node.exponent, n.Divide))
        for node in nodes
    )


def _search_widely(refuter: Refuter) -> bool:
    """An equation between functions that are defined by cases can fail on a small set too."""
    claim, by_cases = refuter.claim, _has_cases(refuter.sampler.nodes)
    if isinstance(claim, Claim) and claim.relation in "=≈" and not by_cases:
        return refuter.search(FOR_EQUATIONS, varied=True) or refuter.search_far()
    return (
        refuter.search(FOR_INEQUALITIES, varied=True)
        or refuter.climb(2 * FOR_INEQUALITIES)
        or refuter.search_far(is_bound=True)
    )


def _search_digits(refuter: RoundingRefuter) -> bool:
    """The slack in one decimal can hide a slip in another, until a symbol is large or small."""
    is_equation = isinstance(refuter.claim, Claim) and refuter.claim.relation == "="
    return refuter.search(FOR_EQUATIONS) or (
        is_equation and (refuter.search(2 * FOR_EQUATIONS, varied=True) or refuter.search_far())
    )


def _decide(claim: Claim | Has, refuter: Refuter) -> Judgement:
    context = refuter.sampler.context

    def judgement(verdict: Verdict, reason: str, proof: Proof | None = None) -> Judgement:
        needed = conditions(refuter.sampler, proof) if verdict.passed else ()
        return Judgement(verdict, reason, needed, context.facts)

    if refuter.search(BEFORE_PROOF):
        return judgement(Verdict.WRONG, "there is a counterexample")
    if not refuter.witnesses:
        return judgement(*_never_defined(refuter))
    if _is_closed(refuter) and all(isinstance(s, fmpq_mat) for s in refuter.witnesses[0].sides):
        return judgement(Verdict.PROVED, "exact arithmetic")

    start = thread_time()
    proof, ordered = _proof(claim, refuter), isinstance(claim, Claim) and claim.relation != "="
    refuter.sampler.deadline += thread_time() - start  # A slow proof leaves the search its time.
    how = "holds at every size, " + (
        "as a sum of squares" if ordered else "by a checked certificate"
    )
    if proof and not proof.divisors:
        return judgement(Verdict.PROVED, how, proof)
    if _evident(claim, context):
        return judgement(Verdict.CITED, "sums and products of nonnegative terms are nonnegative")
    # A proof that divides by a scalar says nothing of where that is zero, so look there too.
    zeros = (Claim(divisor, "=", ZERO) for divisor in (proof.divisors if proof else ()))
    refuted = refuter.search(AT_LEAST, varied=True) if proof else _search_widely(refuter)
    if refuted or any(map(refuter.search_where, zeros)):
        return judgement(Verdict.WRONG, "there is a counterexample")
    if proof:
        return judgement(Verdict.PROVED, how, proof)
    if _is_closed(refuter):
        return judgement(Verdict.TESTED, "holds in interval arithmetic")
    if (count := len(refuter.witnesses)) < AT_LEAST:
        return judgement(Verdict.UNCHECKED, "too few random instances meet the facts in force")
    return judgement(Verdict.TESTED, f"no proof was found, but it held on {count} random instances")


def _never_defined(refuter: Refuter) -> tuple[Verdict, str]:
    """A side with no value anywhere is wrong. One whose value was only not found is not."""
    places, failures = range(len(terms_of(refuter.claim))), refuter.failures
    failed = [place for place in places if place in failures]
    for error in (failures[place] for place in failed):
        certain = isinstance(error, OutOfDomainError) and _is_closed(refuter)
        if isinstance(error, v.InconclusiveError) and not certain:
            return Verdict.UNCHECKED, str(error)
    enough = refuter.undefined >= (1 if _is_closed(refuter) else AT_LEAST)
    if not enough or refuter.undecided:
        return Verdict.UNCHECKED, str(failures.get(None, "this takes too long to evaluate"))
    if never := [place for place in failed if place not in refuter.defined]:
        side = "" if len(never) == len(places) else f" on the {('left', 'right')[never[0]]}"
        return Verdict.WRONG, f"{failures[never[0]]}{side}"
    return Verdict.WRONG, "the two sides are not both defined, unless two different sizes are equal"


def _proof(claim: Claim | Has, refuter: Refuter) -> Proof | None:
    """A proof, with those of its divisors that the facts leave open."""
    sampler, witness = refuter.sampler, refuter.witnesses[0]
    context = sampler.context
    if isinstance(claim, Has):
        relation = None if _evident(claim, context) else _as_relation(claim, context)
        return _proof(relation, refuter) if relation else None
    if (proof := prove(claim, context, witness.solved)) is None:
        return Proof([], []) if _equal_entry_by_entry(claim, refuter) else None
    left_open = [divisor for divisor in proof.divisors if not is_invertible(divisor, context)]
    # Where the facts force a divisor to be zero, it is zero at the witness.
    with ctx.workprec(v.PRECISION), suppress(UndefinedError, *_UNDECIDED):
        if not any(v.is_zero(witness.value(divisor)) for divisor in left_open):
            return replace(proof, divisors=left_open)
    return None


def _as_relation(claim: Has, context: Context) -> Claim | None:
    term, shape = claim.term, shape_of(claim.term, context)
    match claim.property:
        case Property.SYMMETRIC:
            return Claim(n.Transpose(term), "=", term)
        case Property.IDEMPOTENT:
            return Claim(n.Multiply((term, term)), "=", term)
        case Property.ORTHONORMAL_COLUMNS | Property.UNIT:
            return Claim(n.Multiply((n.Transpose(term), term)), "=", n.Identity(shape.columns))
        case Property.POSITIVE_SEMIDEFINITE:
            return Claim(term, "⪰", n.Zero(shape))
        case Property.POSITIVE_DEFINITE | Property.INVERTIBLE:
            return Claim(term, "≻", n.Zero(shape))
    return None


def _equal_entry_by_entry(claim: Claim, refuter: Refuter) -> bool:
    """For small explicit matrices with scalar symbols in them, by SymPy."""
    sampler, (most_symbols, largest) = refuter.sampler, _LARGEST_FOR_SYMPY
    context, nodes = sampler.context, sampler.nodes
    if claim.relation != "=" or sampler.names or sampler.equations:
        return False
    if not any(isinstance(node, n.Matrix) for node in nodes) or len(sampler.free) > most_symbols:
        return False
    if not all(shape_of(symbol, context).is_scalar for symbol in sampler.free):
        return False
    degree = 1
    for node in nodes:
        match node:
            case n.Inverse(inner) | n.Apply("det", (inner,)):
                if shape_of(inner, context).rows.offset > largest:
                    return False
            case n.Power(_, n.Number() as k) | n.Power(_, n.Negate(n.Number() as k)):
                degree = degree * int(k.value) if k.value > 2 else degree
    if degree > largest:
        return False
    return equal_as_rational_functions(claim.left, claim.right, context)


def _evident(claim: Claim | Has, context: Context) -> bool:
    """Whether an inequality or a property follows from the signs of the parts."""
    if isinstance(claim, Has):
        if claim.property == Property.INVERTIBLE:
            return is_invertible(claim.term, context)
        needed = {
            Property.POSITIVE_DEFINITE: Sign.POSITIVE,
            Property.POSITIVE_SEMIDEFINITE: Sign.NONNEGATIVE,
        }.get(claim.property)
        return needed is not None and sign(claim.term, context) >= needed
    if claim.relation not in "<≤≺⪯>≥≻⪰":
        return False
    large, small = terms_of(claim)[:: 1 if claim.relation in ">≥≻⪰" else -1]
    gap = large if is_zero(small) else subtract(large, small)
    return sign(gap, context) >= (Sign.POSITIVE if claim.relation in "<≺>≻" else Sign.NONNEGATIVE)
