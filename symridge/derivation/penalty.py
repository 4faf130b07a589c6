"""The steps that relate a constraint's budget to the penalty with the same minimiser."""

from dataclasses import replace

from symridge.derivation.blackboard import Blackboard
from symridge.derivation.collect import System
from symridge.derivation.definite import definiteness
from symridge.derivation.minimise import Minimum
from symridge.derivation.problem import Problem
from symridge.derivation.products import Product
from symridge.document.model import say
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, add, multiply, negate
from symridge.terms.claims import Claim, Has, Property
from symridge.terms.tree import substitute


def relate_to_penalty(
    board: Blackboard, problem: Problem, minimum: Minimum, simplest: System
) -> None:
    """`simplest` has the same solution as the minimum's system, which is the Lagrangian's."""
    budget, best, bound = minimum.budget, minimum.point, problem.constraint
    assert budget is not None
    assert bound is not None
    mu, lam = budget.multiplier, budget.penalty
    board.heading("Budget and penalty")
    board.assume(Has(lam, Property.POSITIVE))
    board.conditions = [
        replace(fact, term=substitute(fact.term, {mu: lam})) if isinstance(fact, Has) else fact
        for fact in board.conditions
    ]
    system = minimum.system.with_scalar(mu, lam)
    path = board.new_symbol(system.shape, replace(best, sub=f"{best.sub},{lam.name}".lstrip(",")))
    reason = say(
        "With {same}, the Lagrangian is the penalized objective {penalized} less a constant. For "
        "{sign}, define its minimiser.",
        same=Claim(mu, "=", lam),
        penalized=add(problem.objective, _weighted(lam, bound.left)),
        sign=Claim(lam, ">", ZERO),
    )
    board.define(reason, (path, simplest.with_scalar(mu, lam).solution))

    size = substitute(system.moves.as_norms(budget.size), {best: path})
    reason = say(
        "It meets all four conditions exactly when {limit} is {size}. Differentiate to see how "
        "that changes with {lam}.",
        limit=budget.limit if isinstance(budget.limit, n.Multiply) else "the budget",
        size=size,
        lam=lam,
    )
    inside = size if isinstance(size, n.Power) else replace(size, brackets="(")
    derivative = n.Derivative(inside, (lam,), sign="d")
    scale, push = _gradient_of_size(system, lam, path)
    rate = multiply(system.moves.term(scale), system.form(push, inverted=True))
    board.equals(reason, derivative, negate(rate))
    reason = say(
        "{why}, so this rate is negative unless {push} is zero, in which case the penalty has no "
        "effect.",
        why="The denominator is positive"
        if system.has_coefficient
        else "By the spectral theorem, this inverse is positive definite too",
        push=push,
    )
    premises = [] if board.conditions else [definiteness(system)]
    board.cite(reason, Claim(derivative, "≤", ZERO), premises=premises)

    text = say(
        "So while the constraint binds, budgets and penalties correspond one to one: a larger "
        "{lam} is a smaller budget.",
        lam=lam,
    )
    if system.split_by(lam)[0].matrix:
        text += (
            " Once the budget is large enough to admit a minimiser of the objective alone, the "
            "correspondence ends: every such budget has the multiplier zero.",
        )
    board.write(text)


def _weighted(lam: n.Symbol, size: n.Term) -> n.Term:
    """λ times the size, with a fraction such as ½ kept in front."""
    match size:
        case n.Multiply((n.Divide(top, bottom), *rest)):
            return multiply(n.Divide(multiply(top, lam), bottom), *rest)
    return multiply(lam, size)


def _gradient_of_size(system: System, lam: n.Symbol, at: n.Symbol) -> tuple[Product, n.Term]:
    """c and g, such that the size changes with λ at the rate −c gᵀA⁻¹g."""
    pull = system.split_by(lam)[1]
    terms = [*pull.spread(at), *(-product for product in pull.vector)]
    lead = (pull.matrix or pull.vector)[0].coefficient
    push = system.moves.sum([term.scaled(lead.reciprocal()) for term in terms])
    return system.factor.scaled(lead).scaled(lead), push
