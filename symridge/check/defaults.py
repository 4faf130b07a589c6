"""What a text need not say: the usual signs, the usual noise, and functions left arbitrary."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from symridge.check.knowledge import Knowledge
from symridge.check.names import is_least_squares, plain
from symridge.errors import UnsupportedError
from symridge.inference import habits
from symridge.inference.interpretation import Interpretation
from symridge.inference.statements import Role
from symridge.notation.unicode import to_unicode
from symridge.terms import nodes as n
from symridge.terms.build import TWO, add, bare, factors, multiply, power, transpose
from symridge.terms.claims import Claim, Fact, Has, Moments, Property
from symridge.terms.context import Context, size_name, size_term, terms_of
from symridge.terms.sizes import ONE, SCALAR, Shape
from symridge.terms.tree import children, walk

HIDDEN = "·"
"""Ends the label of a symbol that stands for something the text leaves open."""

_SIGMA = n.Symbol(r"\sigma")


def hidden(of: n.Symbol, label: str) -> n.Symbol:
    return replace(of, sup=f"{of.sup}{label}{HIDDEN}", brackets="")


def is_hidden(symbol: n.Symbol) -> bool:
    return symbol.sup.endswith(HIDDEN)


def models(context: Context) -> list[n.Symbol]:
    """The responses that a model such as y = Xθ + ε defines."""
    return [
        symbol
        for symbol in context.observed
        if symbol.name in habits.RESPONSES[:2] or not context.shapes[symbol].is_scalar
    ]


def penalties(interpretation: Interpretation) -> list[n.Term]:
    """The scalars that multiply I or a squared length: λ, α, δ², σ²/τ²."""
    found: list[n.Term] = []
    for node in interpretation.lexicon.nodes:
        match factors(node):
            case (*scalars, n.Symbol("I") | n.Power(n.Norm(n.Symbol()))) if scalars:
                found += scalars
            case (*scalars, n.Transpose(n.Symbol() as left), right) if left == right:
                found += scalars
            case (scalar, n.Transpose(n.Symbol() as left), n.Symbol(), right) if left == right:
                found.append(scalar)
    plain = (term.base if isinstance(term, n.Power) else term for term in found)
    return [
        term
        for term, base in dict(zip(found, plain, strict=True)).items()
        if isinstance(base, n.Symbol) and (base.name[0] == "\\" or base.name == "k")
        if interpretation.shapes.get(base) == SCALAR
        and base.name not in (r"\sigma", r"\tau", r"\eta")
    ]


def _multipliers(interpretation: Interpretation) -> list[n.Term]:
    """The μ of μ(θᵀθ − s), which may be zero."""
    found: list[n.Term] = []
    for node in interpretation.lexicon.nodes:
        match factors(node)[-2:]:
            case (
                n.Symbol() as multiplier,
                n.Add((size, n.Negate(n.Symbol() | n.Power(n.Symbol())))),
            ):
                squared = isinstance(size, n.Power) or n.Transpose(factors(size)[-1]) in factors(
                    size
                )
                found += [multiplier] * (squared and multiplier in interpretation.shapes)
    return found


def usual_signs(interpretation: Interpretation, stated: Sequence[Fact]) -> list[Has]:
    """Penalties, variances, step sizes and counts are positive, unless the text gives a sign."""
    shapes = interpretation.shapes
    signed = {
        fact.term
        for fact in stated
        if isinstance(fact, Has) and fact.property == Property.NONNEGATIVE
    }
    multipliers = _multipliers(interpretation)
    sizes = {name for shape in shapes.values() for size in shape for name in size.names}
    usual = (
        s
        for s in shapes
        if s.name in (*habits.POSITIVES, "n", "N") and not s.sub.endswith(habits.MEMBER)
    )
    weights = (
        term.base if isinstance(term, n.Power) else term for term in penalties(interpretation)
    )
    return [
        Has(symbol, Property.NONNEGATIVE if symbol in multipliers else Property.POSITIVE)
        for symbol in dict.fromkeys([*usual, *weights, *multipliers])
        if isinstance(symbol, n.Symbol) and shapes[symbol] == SCALAR
        if symbol not in signed
        and size_name(symbol) not in sizes
        and symbol not in interpretation.lexicon.functions
    ]


def usual_means(interpretation: Interpretation, defined: Collection[n.Term]) -> list[Claim]:
    """ȳ and x̄ are the means of y and of the rows of X, unless they are defined."""
    shapes, found = interpretation.shapes, []
    given = {
        s for term in defined if isinstance(term, n.Symbol) for s in (term, replace(term, sub=""))
    }
    for mean in (
        s for s in shapes if s.accent == "bar" and not (s.sub or s.sup) and s not in given
    ):
        for data in plain(mean), n.Symbol(habits.capital(mean)):
            if (
                data in shapes
                and not shapes[data].is_scalar
                and shapes[mean] == (shapes[data].columns, ONE)
            ):
                total = multiply(transpose(data), n.Ones(Shape(shapes[data].rows, ONE)))
                found.append(Claim(mean, "=", n.Divide(total, size_term(shapes[data].rows))))
    return found


def usual_estimators(
    claim: Claim, context: Context, known: Knowledge, interpretation: Interpretation
) -> dict[n.Symbol, n.Term]:
    """θ̂_OLS that the text never defines; and θ̂_ridge, if it states no problem either."""
    design, shapes, found = interpretation.lexicon.design, context.shapes, {}
    response = next((s for s in map(n.Symbol, habits.RESPONSES[:2]) if s in shapes), None)
    if (
        not design
        or design not in shapes
        or not response
        or shapes[response] != (shapes[design].rows, ONE)
    ):
        return {}
    gram, width = multiply(transpose(design), design), shapes[design].columns
    for s in context.reached(terms_of(claim)):
        if s in context.definitions or s in known.opaque or shapes.get(s) != (width, ONE):
            continue
        if s.name in habits.UNKNOWNS[:4] and is_least_squares(s):
            found[bare(s)] = multiply(n.Inverse(gram), transpose(design), response)
        elif "ridge" in (s.sub + s.sup).lower() and not (known.objectives or known.run):
            for penalty in penalties(interpretation)[:1]:
                ridge = add(gram, multiply(penalty, n.Identity(width)))
                found[bare(s)] = multiply(n.Inverse(ridge), transpose(design), response)
    return found


def masked_identities(interpretation: Interpretation, defined: Collection[n.Term]) -> list[Has]:
    """I′, I* and I₀ are the identity with some ones turned to zeros, unless they are defined."""
    masks = [
        s
        for s, shape in interpretation.shapes.items()
        if s.name == "I" and shape.is_matrix and (s.sup or s.accent or s.sub == "0")
    ]
    defined = {term.term if isinstance(term, n.Prime) else term for term in defined}
    return [
        Has(s, wanted)
        for s in masks
        if defined.isdisjoint((s, plain(s)))
        for wanted in (Property.DIAGONAL, Property.IDEMPOTENT)
    ]


def completed(
    claim: Claim, context: Context, interpretation: Interpretation, minimisers: Sequence[Role]
) -> tuple[Context, list[Fact]]:
    """The context with all that evaluating the claim needs, and the moments taken from habit."""
    terms = terms_of(claim)
    if interpretation.lexicon.functions:
        equations = (
            term for fact in context.facts if isinstance(fact, Claim) for term in terms_of(fact)
        )
        context = _with_functions(context, context.reached([*terms, *equations]), interpretation)
        context = context.assuming(*_at_minimisers(context, minimisers, claim))
        bodies = (
            context.definitions[s] for s in context.reached(terms) if s in context.definitions
        )
        for node in (node for term in (*terms, *bodies) for node in walk(term)):
            if isinstance(node, n.Call) and len(context.parameters.get(node.function, ())) != len(
                node.arguments
            ):
                raise UnsupportedError(
                    f"the text does not say what {to_unicode(node)} is", node.span
                )
    return _with_randomness(context, terms)


def _at_minimisers(context: Context, minimisers: Sequence[Role], claim: Claim) -> Iterator[Fact]:
    """The gradient of an arbitrary function vanishes at what the text calls its minimiser, and
    the Hessian there is semidefinite, which matters only to an inequality."""
    for role in minimisers:
        for function in context.arbitrary:
            parameter, *others = context.parameters[function]
            if (
                role.of in (None, function)
                and not others
                and plain(role.symbol) == plain(parameter)
            ):
                gradient = n.Derivative(n.Call(function, (parameter,)), (parameter,))
                yield Claim(
                    n.At(gradient, parameter, role.symbol), "=", n.Zero(context.shapes[parameter])
                )
                if claim.relation not in "=≈":
                    hessian = replace(gradient, variables=(parameter, parameter))
                    yield Has(n.At(hessian, parameter, role.symbol), Property.POSITIVE_SEMIDEFINITE)


def _with_functions(
    context: Context, reached: Sequence[n.Symbol], interpretation: Interpretation
) -> Context:
    """A scalar function that is never defined is any smooth one. A cubic serves as its sample."""
    for function in reached:
        parameters = interpretation.lexicon.functions.get(function)
        if (
            not parameters
            or function in context.definitions
            or context.shapes.get(function) != SCALAR
        ):
            continue
        if any(parameter not in context.shapes for parameter in parameters):
            continue
        context = context.declaring(constant := hidden(function, "c"), SCALAR)
        terms: list[n.Term] = [constant]
        cubed = []
        for k, parameter in enumerate(parameters):
            shape = context.shapes[parameter]
            slope, bend, twist = (hidden(function, f"{label}{k}") for label in "gAh")
            context = context.declaring(slope, shape).declaring(twist, shape)
            context = context.declaring(bend, Shape(shape.rows, shape.rows))
            terms += [n.Inner(slope, parameter), n.Inner(parameter, multiply(bend, parameter))]
            cubed.append(n.Inner(twist, parameter))
        context = context.defining(function, add(*terms, power(add(*cubed), 3)), *parameters)
        context = replace(context, arbitrary=context.arbitrary | {function})
    return context


def _with_randomness(context: Context, terms: Sequence[n.Term]) -> tuple[Context, list[Fact]]:
    """Say what is random in each expectation. Also returns the moments taken from habit."""
    bodies = list(_averaged([*terms, *map(context.definitions.get, context.reached(terms))]))
    if not bodies:
        return context, []
    said = {fact.symbol: fact for fact in context.facts if isinstance(fact, Moments)}
    free = [
        s
        for s in context.reached(bodies)
        if s in context.shapes and s not in context.definitions and not is_hidden(s)
    ]
    usual = [s for s in free if s.name in habits.NOISES]
    if not usual and not said.keys() & set(free):
        for names in habits.RESPONSES, ("z", "x", "u", "e", "Z"):
            usual = usual or [s for s in free if s.name in names and not s.accent]
        usual = usual or [s for s in free if s.accent == "hat"]
        if not usual:
            raise UnsupportedError("the text does not say what is random here")
    habitual = {s: _usual_moments(s, context) for s in usual if s not in said}
    facts: list[Fact] = [fact for fact in context.facts if not isinstance(fact, Moments)]
    for symbol, moments in (said | habitual).items():
        if symbol in context.definitions or symbol not in context.shapes:
            continue
        shape, mean, spread = context.shapes[symbol], hidden(symbol, "mean"), hidden(symbol, "cov")
        length = shape.columns if shape.is_matrix else shape.rows
        context = context.declaring(mean, shape).declaring(spread, Shape(length, length))
        covariance = moments.covariance or spread
        facts.append(replace(moments, mean=moments.mean or mean, covariance=covariance))
        if isinstance(covariance, n.Symbol):
            scalar = context.shapes.get(covariance, SCALAR) == SCALAR
            facts.append(
                Has(covariance, Property.POSITIVE if scalar else Property.POSITIVE_SEMIDEFINITE)
            )
    return replace(context, facts=tuple(facts)), [m for m in habitual.values() if m.mean]


def _averaged(terms: Sequence[n.Term | None]) -> Iterator[n.Term]:
    for node in (node for term in terms if term for node in walk(term)):
        if is_moment(node):
            yield from children(node)


def is_moment(term: n.Term) -> bool:
    return isinstance(term, n.Apply) and term.operator in ("E", "Var", "Cov")


def _usual_moments(symbol: n.Symbol, context: Context) -> Moments:
    """Noise has mean 0, and y has mean Xβ; both have variance σ² where the text has a σ."""
    shape, x = context.shapes[symbol], n.Symbol("X")
    spread: n.Term | None = None
    if _SIGMA in context.shapes and not shape.is_matrix:
        spread = multiply(n.Power(_SIGMA, TWO), *[n.Identity(shape.rows)] * shape.is_column)
    if symbol.name in habits.NOISES:
        return Moments(symbol, n.Zero(shape), spread)
    truths = [s for name in habits.UNKNOWNS[:3] if (s := n.Symbol(name)) in context.shapes]
    if symbol.name in habits.RESPONSES and x in context.shapes and (truths or spread):
        fits = truths and context.shapes[x] == Shape(shape.rows, context.shapes[truths[0]].rows)
        return Moments(symbol, multiply(x, truths[0]) if fits else None, spread)
    return Moments(symbol)
