"""What a line adds to the knowledge besides its own claim."""

from symridge.check import names
from symridge.check.knowledge import Knowledge
from symridge.check.objectives import extended, objective_in
from symridge.check.premises.line import Line
from symridge.terms import nodes as n
from symridge.terms.build import bare


def with_least_squares(line: Line, known: Knowledge) -> Knowledge:
    """θ̂_LS keeps the formula that was right for it without the penalty."""
    name, body, context = line.claim.left, line.claim.right, known.context
    if (
        isinstance(name, n.Symbol)
        and line.claim.relation == "="
        and names.is_least_squares(name)
        and name not in context.definitions
        and {name, names.plain(name)}.isdisjoint(context.reached([body]))
    ):
        return known.defining(bare(name), body)
    return known


def with_objective(line: Line, known: Knowledge) -> Knowledge:
    """What has just been differentiated is what "set this to zero" will refer to."""
    match line.head:
        case n.Derivative(body, (n.Symbol() | n.Entry() as variable,)):
            unsame = names.named(variable)
            same = next((o for o in known.objectives if o.term == body), None)
            whole = isinstance(body, n.Symbol | n.Add) or not (
                isinstance(body, n.Multiply) or line.runs
            )
            if (
                unsame
                and (objective := objective_in(body, body, line.context, (unsame,)))
                and (same or whole)
            ):
                return known.minimising(extended(same, objective))
    return known
