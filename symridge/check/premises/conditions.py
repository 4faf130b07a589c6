"""Lines that impose a condition on the unknowns. These need no cue."""

from dataclasses import replace
from fractions import Fraction

from symridge.check import names, wording
from symridge.check.knowledge import Knowledge, Objective, Run
from symridge.check.premises.line import Line, Premise
from symridge.inference import habits
from symridge.inference.statements import Cue
from symridge.notation.unicode import to_unicode
from symridge.numeric.degree import degree
from symridge.proof.judge import seems_true
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import add, bare, factors, is_zero, multiply, rational, subtract, summands
from symridge.terms.claims import Claim
from symridge.terms.context import terms_of
from symridge.terms.meaning import shape_of
from symridge.terms.tree import substitute, symbols, walk

_SET_TO_ZERO = "a derivative is set to zero"
_SOLVED_FOR = (*habits.UNKNOWNS[:6], r"\alpha", "a", "c", "z", r"\gamma", "u", "x", "b")


def _derivative_in(part: n.Term) -> n.Term:
    """A summand without its sign, its coefficient and its transpose."""
    last = factors(part.term if isinstance(part, n.Negate) else part)[-1]
    return last.term if isinstance(last, n.Transpose) else last


def stationary(line: Line, passed: bool = False) -> Premise | None:
    """A derivative, or a sum that starts with one, is set to zero. It may have `passed` already."""
    claim, context = line.claim, line.context
    turned = is_zero(claim.left) and not line.link.before
    if claim.relation != "=" or not (turned or is_zero(claim.right)):
        return None
    is_derivative = isinstance(claim.left, n.Derivative) and not isinstance(line.head, n.Derivative)
    side = claim.right if turned else claim.left if is_derivative else line.head
    first = _derivative_in(summands(side)[0])
    at, derivative = (first.value, first.body) if isinstance(first, n.At) else (None, first)
    if not isinstance(derivative, n.Derivative) or len(derivative.variables) > 1:
        return None
    unknown, whole = names.named(derivative.variables[0] or side), len(summands(side)) == 1
    # ∇(yᵀXθ) = 0 is a false rule, not a condition.
    if unknown is None or (
        whole
        and isinstance(derivative.body, n.Multiply)
        and degree(derivative.body, {unknown}, context) < 2
    ):
        return None
    part_of_the_objective = not isinstance(derivative.body, n.Symbol) and line.inputs.issuperset(
        context.reached([side])
    )
    if part_of_the_objective and not passed and not line.has(Cue.STATIONARY):
        return None
    zero = n.Zero(shape_of(side, context))
    if at is not None and _is_about_a_fixed_point(line, derivative, at):
        is_open = isinstance(at, n.Symbol) and at not in context.definitions
        return (
            Premise(_SET_TO_ZERO, line.knowledge.assuming(Claim(side, "=", zero)))
            if is_open
            else None
        )
    equation = Claim(substitute(side, {first: derivative}), "=", zero)
    known = (o for o in line.knowledge.objectives if o.term == derivative.body)
    objective = next(known, Objective(derivative.body, (bare(unknown),))) if whole else None
    knowledge = _imposed(line, equation, bare(unknown), objective)
    if isinstance(at, n.Symbol) and knowledge.run:
        knowledge = replace(
            knowledge, run=replace(knowledge.run, names=(*knowledge.run.names, bare(at)))
        )
    return Premise(_SET_TO_ZERO, knowledge)


def _is_about_a_fixed_point(line: Line, derivative: n.Derivative, at: n.Term) -> bool:
    """∇R(θ̂) = 0 says something of θ̂ and starts no run, if R is arbitrary or θ̂ is already fixed."""
    context, functions = line.context, line.readings.text.lexicon.functions
    if not isinstance(at, n.Symbol) or (
        at in context.definitions and not names.is_generic_solution(at)
    ):
        return True
    reached = context.reached([derivative.body])
    arbitrary = any(s in functions and s not in context.definitions for s in reached)
    return at in reached or (arbitrary and derivative not in line.knowledge.rewrites)


def _imposed(
    line: Line, equation: Claim, unknown: n.Symbol, objective: Objective | None
) -> Knowledge:
    knowledge, run = line.knowledge, line.knowledge.run
    if run and objective and run.objective == objective:
        if unknown not in run.unknowns:
            run = replace(
                run, unknowns=(*run.unknowns, unknown), equations=(*run.equations, equation)
            )
    else:
        run = Run((unknown,), (equation,), objective=objective)
        used = line.context.reached(terms_of(equation))
        stale = [
            symbol
            for symbol, body in knowledge.context.definitions.items()
            if names.is_generic_solution(symbol) and names.plain(symbol) == unknown
            if symbol not in used and not isinstance(body, n.Optimum)
        ]
        knowledge = knowledge.undefining(stale)
    knowledge = knowledge.minimising(objective) if objective else replace(knowledge, objectives=())
    return replace(knowledge, run=run)


def slackness(line: Line) -> Premise | None:
    """μ·g = 0, where μ multiplies g in the Lagrangian if there is one."""
    claim, context = line.in_the_unknowns(line.claim), line.context
    match claim.left:
        case n.Multiply((n.Symbol() as multiplier, n.Add() as constraint)) if is_zero(claim.right):
            if not (
                line.opens_an_equation
                and line.runs
                and line.is_scalar(multiplier)
                and line.is_scalar(constraint)
            ):
                return None
        case _:
            return None
    run = line.runs[0]
    if run.objective and multiplier in context.reached([run.objective.term]):
        term = multiply(multiplier, n.Derivative(run.objective.term, (multiplier,)))
        multiples = (multiply(rational(factor), term) for factor in (1, -1, 2, -2))
        if not any(seems_true(Claim(claim.left, "=", multiple), context) for multiple in multiples):
            return None
    elif not (line.is_cued or line.has(Cue.STATIONARY) or multiplier in line.inputs):
        return None
    run = replace(run, conditions=(*run.conditions, claim))
    return Premise("complementary slackness", replace(line.knowledge, run=run))


def active(line: Line) -> Premise | None:
    """A constraint with an equals sign, where the words say that it is active."""
    claim = line.in_the_unknowns(line.claim)
    if not (line.opens_an_equation and line.runs and wording.says_active(line.link)):
        return None
    tight = (line.context.assuming(replace(bound, relation="=")) for bound in line.knowledge.bounds)
    if not any(seems_true(claim, context) for context in tight):
        return None
    run = replace(line.runs[0], conditions=(*line.runs[0].conditions, claim))
    return Premise("the constraint is active", replace(line.knowledge, run=run))


def implied_lagrangian(line: Line) -> Objective | None:
    """The objective plus a new multiplier times the constraint, for a text that never writes it."""
    knowledge, context = line.knowledge, line.context
    multipliers = [
        s
        for s in line.new
        if line.is_scalar(s) and not context.is_size(s) and not line.is_unknown(s)
    ]
    if not (knowledge.objectives and knowledge.bounds and len(multipliers) == 1) or knowledge.run:
        return None
    objective, bound = knowledge.objectives[0], knowledge.bounds[-1]
    if (
        line.claim.relation != "="
        or line.is_scalar(line.claim.left)
        or not any(map(line.is_unknown, symbols(*terms_of(line.claim))))
    ):
        return None
    size, claim = (
        bound.left if bound.relation in "<≤" else bound.right,
        line.in_the_unknowns(line.claim),
    )
    scales = (rational(scale) for scale in (1, Fraction(1, 2), 2))
    candidates = [
        replace(objective, term=add(objective.term, multiply(scale, multipliers[0], size)))
        for scale in scales
    ]
    stationary_at = (
        replace(context.assuming(*c.stationarity(context.shapes)), unknowns=c.unknowns)
        for c in candidates
    )
    return next(
        (c for c, there in zip(candidates, stationary_at, strict=True) if seems_true(claim, there)),
        candidates[0],
    )


def first_equation(line: Line) -> Premise | None:
    """The equation that first pins an unknown down, where no objective says what it must be."""
    claim, context, knowledge = line.claim, line.context, line.knowledge
    cued = line.has(Cue.STATIONARY, Cue.ASSUME, Cue.DEFINE)
    if not line.opens_an_equation or (line.is_alone and not cued):
        return None
    free = [
        s
        for s in symbols(*terms_of(claim))
        if s.name in _SOLVED_FOR
        and s not in context.definitions
        and s.accent != "bar"
        and (cued or not s.sub.isdigit())
    ]
    linear = [s for s in free if max(degree(side, {s}, context) for side in terms_of(claim)) == 1]
    usual = [s for s in linear if s.name in habits.UNKNOWNS[:4]]
    usual = [s for s in usual if not s.sub.isdigit()] or usual
    fresh = [
        s
        for s in linear
        if s in line.new and not line.is_unknown(s) and (s in usual or not line.is_scalar(s))
    ]
    candidates = (
        (usual or fresh)
        if cued and not line.runs
        else [s for s in fresh if cued or (_is_system(line, s) and _is_needed(line, s))]
    )
    if not candidates:
        return None
    symbol = bare(min(candidates, key=lambda s: _SOLVED_FOR.index(s.name)))
    reason = f"this is the equation for {to_unicode(symbol)}"
    *matrix, last = factors(claim.left)
    if (
        symbol.sub.strip("-()") in ("i", "j")
        and matrix
        and last == symbol
        and symbol not in symbols(claim.right)
    ):
        # The fit without point i is a different vector for each i.
        return Premise(
            reason, knowledge.defining(symbol, multiply(n.Inverse(multiply(*matrix)), claim.right))
        )
    if not any(map(line.is_unknown, free)):
        components = [
            bare(s) for s in usual if s.sub.isdigit() and symbol.sub.isdigit() and line.is_scalar(s)
        ]
        components += map(bare, symbols(last)) if isinstance(last, n.Matrix) else ()
        return Premise(
            reason,
            replace(knowledge, run=Run(tuple(components) or (symbol,), (claim,)), objectives=()),
        )
    if (
        not knowledge.run
        and isinstance(claim.left, n.Symbol)
        and claim.left == names.plain(claim.left)
    ):
        # θ = Xᵀα before any condition is a change of variable.
        return Premise(
            reason, replace(knowledge.defining(bare(claim.left), claim.right), objectives=())
        )
    run, equation = line.runs[0], line.in_the_unknowns(claim)
    run = replace(run, unknowns=(*run.unknowns, symbol), equations=(*run.equations, equation))
    return Premise(reason, replace(knowledge, run=run))


def block_system(line: Line) -> Premise | None:
    """A system for (b̂, θ̂), where the objective was not known to have both as its unknowns."""
    last = factors(line.claim.left)[-1]
    parts = tuple(map(bare, symbols(last))) if isinstance(last, n.Matrix) else ()
    estimates = all(names.is_estimate(part) and part in line.new for part in parts)
    has_objective = any(run.objective for run in line.runs)
    if not (line.opens_an_equation and has_objective and parts and estimates) or all(
        map(line.is_unknown, parts)
    ):
        return None
    knowledge = replace(line.knowledge, run=Run(parts, (line.claim,)), objectives=())
    reason = "the objective does not name all these unknowns; later lines take this as given"
    return Premise(reason, knowledge, Verdict.UNCHECKED)


def next_equation(line: Line) -> Premise | None:
    """A system that no objective gives has as many equations as unknowns."""
    run = line.knowledge.run
    if (
        not line.opens_an_equation
        or not run
        or run.objective
        or not 0 < len(run.equations) < len(run.unknowns)
        or not line.is_scalar(run.equations[0].left)
    ):
        return None
    if (
        line.link.words.strip(" \n,") not in ("", "and")
        or line.link.formula.connective
        or not line.is_scalar(line.claim.left)
    ):
        return None
    run = replace(run, equations=(*run.equations, line.claim))
    return Premise("the next equation of the system", replace(line.knowledge, run=run))


def _is_system(line: Line, unknown: n.Symbol) -> bool:
    """Whether it has the look of an equation to solve: it is about the data, or like Aw = b."""
    sides = terms_of(line.claim)
    # With y on both sides, as in Xᵀ(Xw − y) = Xᵀy − XᵀXw, one side is a rewriting of the other.
    if all(any(s.name in habits.RESPONSES for s in symbols(side)) for side in sides):
        return False
    is_result = line.is_declared(unknown) and (line.is_concluded or habits.is_capital(unknown))
    letters = {symbol.name for symbol in line.context.reached(sides)}
    if not letters.isdisjoint(habits.DESIGNS) and not letters.isdisjoint(habits.RESPONSES):
        return not is_result or _is_like_normal_equations(line, unknown)
    if is_result:
        return False
    own, other = sorted(map(symbols, sides), key=lambda side: unknown not in side)
    is_scalar = line.is_scalar(sides[0])
    known = [s for s in other if s not in own and (is_scalar or not line.is_scalar(s))]
    return bool(known) or not other


def _is_like_normal_equations(line: Line, unknown: n.Symbol) -> bool:
    """A usual unknown, with one equation for each of its entries, and nothing left to work out."""
    sides, shape = terms_of(line.claim), line.context.shapes[unknown]
    operations = n.Derivative | n.Limit | n.Optimum
    return (
        unknown.name in (*habits.UNKNOWNS, r"\alpha", "a", "b", "c")
        and not shape.is_square
        and shape_of(sides[0], line.context) in (shape, shape.transposed)
        and not any(isinstance(part, operations) for side in sides for part in walk(side))
    )


def _is_needed(line: Line, unknown: n.Symbol) -> bool:
    """Aw = Bw, which w = 0 satisfies, is a false identity, and so is a + w = b + w. Aw = b is an
    equation."""
    zero, gap = n.Zero(line.context.shapes[unknown]), subtract(*terms_of(line.claim))
    at_zero = line.claim.mapped(lambda side: substitute(side, {unknown: zero}))
    cancels = Claim(gap, "=", subtract(*terms_of(at_zero)))
    return not (seems_true(at_zero, line.context) or seems_true(cancels, line.context))
