"""What a typed objective means: a quadratic in matrix form, with its constraint and its facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from symridge.derivation.expand import Expansion
from symridge.derivation.shapes import interpreted
from symridge.derivation.stack import Stacked, Stacker
from symridge.derivation.typed import Typed, pointing_into, read_typed
from symridge.document.model import Sentence, say
from symridge.errors import ShapeError, SymridgeError
from symridge.inference import habits
from symridge.inference.interpretation import Interpretation
from symridge.inference.prose.given import read_given
from symridge.notation.unicode import to_unicode
from symridge.numeric.degree import degree
from symridge.proof.judge import require_evaluable, seems_true
from symridge.proof.signs import Sign, is_invertible, sign
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY, ZERO, add, bare, factors, negate, summands
from symridge.terms.claims import Claim, Has, Property
from symridge.terms.context import Context, terms_of
from symridge.terms.meaning import INFINITY, shape_of
from symridge.terms.tree import children, substitute, symbols, walk


@dataclass(frozen=True)
class Problem:
    objective: n.Term
    unknowns: tuple[n.Symbol, ...]
    context: Context
    name: n.Symbol | None = None
    constraint: Claim | None = None
    """With the relation ≤, and no unknown on its right."""
    notes: tuple[Sentence, ...] = ()
    """How the text was read, where that is not evident."""
    sums: tuple[Stacked, ...] = ()
    """The objective and the sides of the constraint that were written with index sums."""
    aliases: dict[n.Symbol, n.Symbol] = field(default_factory=dict)
    """For each vector of weights, its diagonal matrix."""


def read_problem(
    text: str, wrt: str | None = None, given: Sequence[str] = (), subject_to: str | None = None
) -> Problem:
    statements = [statement for fact in given for statement in read_given(fact)]
    typed = read_typed(text, wrt, subject_to)
    notes = [say("To find a maximum, minimise the negative.")] * typed.negated
    bound = typed.constraint and _with_unknowns_on_the_left(typed.constraint, typed)
    if bound and isinstance(bound.left, n.Norm) and bound.left.kind not in (UNITY, INFINITY):
        notes.append(say("Square both sides of the constraint {bound}.", bound=bound))
        radius = bound.right.term if isinstance(bound.right, n.Negate) else bound.right
        if radius != bound.right and not symbols(radius):
            raise SymridgeError("No point satisfies the constraint: a norm is never negative.")
        statements += [Has(bound.right, Property.POSITIVE)] * bool(symbols(radius))
        square = radius.term if isinstance(radius, n.Root) else n.Power(bound.right, TWO)
        bound = Claim(n.Power(bound.left, TWO, span=bound.left.span), "≤", bare(square))
    written = [typed.body, *(terms_of(bound) if bound else ())]
    interpretation, context = interpreted(written, statements, typed.unknowns)

    meanings = []
    for place, term in enumerate(written):
        what = "constraint" if place else "objective"
        with pointing_into(typed.constraint_text if place else typed.text):
            meaning, abuses = _quadratic(term, what, typed.unknowns, interpretation, context)
        meanings.append(meaning)
        notes += [say("In the {what}, {abuse}.", what=what, abuse=abuse) for abuse in abuses]
    context = replace(context, shapes=dict(context.shapes), indices=dict(context.indices))
    stacker = Stacker(context, typed.unknowns)
    with pointing_into(typed.text):
        notes += _namesakes(meanings[0], typed.unknowns, context)
        forms = stacker.in_matrix_form(written, meanings)
    objective, *sides = (form.stacked for form in forms)
    context = _with_presumptions(stacker.context, objective, *sides)
    moves = Expansion(context, typed.unknowns)
    for place, term in enumerate((objective, *sides)):
        with pointing_into(typed.constraint_text if place else typed.text):
            moves.expanded(moves.as_products(term))  # Here an error can still point at its term.
    spelled = {symbol: bare(symbol) for symbol in reversed(symbols(objective))}
    for unknown in typed.unknowns:
        if unknown not in spelled:
            raise SymridgeError(f"The objective does not contain {to_unicode(unknown)}.")
    if not seems_true(Claim(objective, "=", objective), context, instances=1):
        with pointing_into(typed.text):
            require_evaluable(objective, context)
        hint = "Do the facts contradict each other?" if given else "Declare the sizes with --given."
        raise SymridgeError(
            f"symridge found no numbers that meet the facts and give the objective a value. {hint}"
        )
    return Problem(
        objective,
        tuple(spelled[unknown] for unknown in typed.unknowns),
        context,
        typed.name,
        Claim(sides[0], "≤", sides[1]) if sides else None,
        (*notes, *stacker.legend(written, interpretation)),
        tuple(form for form in forms if form.indexed != form.stacked),
        stacker.aliases,
    )


def _with_unknowns_on_the_left(bound: Claim, typed: Typed) -> Claim:
    """‖w‖² − s ≤ 0 is ‖w‖² ≤ s."""
    if len(typed.unknowns) > 1:
        raise SymridgeError("symridge takes a constraint only with one unknown.")
    (unknown,) = typed.unknowns

    def varies(term: n.Term) -> bool:
        return any(s.name == unknown.name and s.sub != "0" for s in symbols(term))

    if not (varies(bound.left) or varies(bound.right)):
        return bound
    if all(map(varies, summands(bound.left))) and not varies(bound.right):
        return bound
    parts = [*summands(bound.left), *map(negate, summands(bound.right))]
    fixed = [negate(part) for part in parts if not varies(part)]
    fixed.sort(key=lambda part: isinstance(part, n.Negate))
    return Claim(add(*filter(varies, parts)), "≤", add(*fixed))


def _namesakes(term: n.Term, unknowns: Sequence[n.Symbol], context: Context) -> Iterator[Sentence]:
    """w₁ beside the unknown w is an entry of it, and no constant; w₀ is taken for an intercept."""
    letters = {index.name for index in context.indices}
    for unknown in (u for u in unknowns if not (u.sub or shape_of(u, context).is_scalar)):
        for symbol in symbols(term):
            if symbol in unknowns or replace(symbol, sub="") != unknown:
                continue
            is_place = symbol.sub.isdigit() or (letters & {*symbol.sub} and len(symbol.sub) < 4)
            if symbol.sub == "0" and shape_of(symbol, context).is_scalar:
                yield say(
                    "Here {s} is a constant, and not an entry of {w}.", s=bare(symbol), w=unknown
                )
            elif is_place and (shape_of(symbol, context).is_scalar or not symbol.sub.isdigit()):
                raise SymridgeError(
                    f"{to_unicode(bare(symbol))} is a single entry of the unknown. Write this term "
                    "with a vector or a matrix that picks the entries out",
                    symbol.span,
                )


def _with_presumptions(context: Context, *terms: n.Term) -> Context:
    """What writing a quotient, an inverse or a root takes for granted becomes a stated fact."""
    for fact in (fact for term in terms for fact in _presumed(term, context)):
        if fact.property in (Property.NONZERO, Property.INVERTIBLE):
            if not symbols(fact.term) and not seems_true(fact, context):
                raise SymridgeError("The objective divides by zero.")
            known = is_invertible(fact.term, context) or not symbols(fact.term)
        else:
            needed = Sign.POSITIVE if fact.property == Property.POSITIVE else Sign.NONNEGATIVE
            known = sign(fact.term, context) >= needed
        context = context if known else context.assuming(fact)
    return context


def _presumed(term: n.Term, context: Context) -> Iterator[Has]:
    def has(inner: n.Term, of_scalar: Property, of_matrix: Property) -> Has:
        return Has(bare(inner), of_scalar if shape_of(inner, context).is_scalar else of_matrix)

    for node in walk(term):
        match node:
            case n.Root(inner) | n.Power(inner, n.Divide() | n.Negate(n.Divide())):
                yield has(inner, Property.NONNEGATIVE, Property.POSITIVE_SEMIDEFINITE)
        match node:
            case n.Divide(_, inner) | n.Inverse(inner) | n.Power(inner, n.Negate()):
                parts = factors(inner)
                for part in (
                    parts if all(shape_of(f, context).is_square for f in parts) else [inner]
                ):
                    base = part.base if isinstance(part, n.Power) else part
                    is_count = isinstance(base, n.Symbol) and base.name in habits.OBSERVATION_COUNTS
                    yield has(
                        base,
                        Property.POSITIVE if is_count else Property.NONZERO,
                        Property.INVERTIBLE,
                    )


def _quadratic(
    written: n.Term,
    what: str,
    unknowns: Sequence[n.Symbol],
    interpretation: Interpretation,
    context: Context,
) -> tuple[n.Term, tuple[str, ...]]:
    """The meaning of a term, which must be a scalar of degree at most 2."""
    for part in summands(written):
        if not (shape := interpretation.meaning(part).shape).is_scalar:
            text = to_unicode(part.term if isinstance(part, n.Negate) else part)
            raise ShapeError(
                f"{text} is {shape}, but each term of the {what} must be a scalar", part.span
            )
    meaning = interpretation.meaning(written, ZERO)
    term = bare(meaning.terms[0])
    for unknown in unknowns:
        if unknown in context.definitions:
            raise SymridgeError(f"A fact fixes {to_unicode(unknown)}, so it cannot be an unknown")
    varying = {
        s: d for s, d in context.definitions.items() if set(unknowns) & set(context.reached([d]))
    }
    while varying.keys() & set(symbols(term)):
        term = substitute(term, varying)

    def excessive(part: n.Term) -> bool:
        return degree(part, set(unknowns), context) > 2

    if excessive(part := term):
        span = part.span
        while inner := next(filter(excessive, _parts(part)), None):
            part, span = inner, inner.span or span
        part = next((node for node in walk(written) if span and node.span == span), part)
        names = " and ".join(map(to_unicode, unknowns))
        is_length = isinstance(part, n.Norm) and part.kind in (None, TWO)
        raise SymridgeError(
            f"The {what} must be quadratic in {names}, and {to_unicode(bare(part))} is not"
            + "; did you mean its square?" * is_length,
            span,
        )
    return term, meaning.abuses


def _parts(term: n.Term) -> list[n.Term]:
    """A norm under a power is judged with its power."""
    return children(
        term.base if isinstance(term, n.Power) and isinstance(term.base, n.Norm) else term
    )
