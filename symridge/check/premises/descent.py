"""An update that has the look of a gradient step is held to the objective in hand."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from symridge.check import defaults, names
from symridge.check.knowledge import Objective
from symridge.check.premises.line import Line, Premise
from symridge.check.wording import Says, says
from symridge.inference import habits
from symridge.notation.unicode import to_unicode
from symridge.proof.judge import seems_true
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY, ZERO, bare, multiply, rational, subtract
from symridge.terms.claims import Claim
from symridge.terms.context import size_term
from symridge.terms.tree import walk


@dataclass(frozen=True)
class _Step:
    objective: Objective
    start: n.Symbol
    size: n.Symbol

    def taken(self, scale: n.Term = UNITY) -> n.Term:
        gradient = n.Derivative(self.objective.term, self.objective.unknowns)
        return subtract(self.start, multiply(scale, self.size, self.at_start(gradient)))

    def at_start(self, term: n.Term) -> n.Term:
        """In wₜ − η∇J, the gradient is taken at wₜ."""
        (unknown,) = self.objective.unknowns
        return term if self.start == unknown else n.At(term, unknown, self.start)


def gradient_step(line: Line) -> n.Term | None:
    """What an update that the words call gradient descent should have been, if it is not that."""
    is_called_so = says(line.link, Says.DESCENT) and not says(line.link, Says.OTHER_DESCENT)
    step = _missed(line) if is_called_so else None
    return step.taken() if step else None


def other_update(line: Line) -> Premise | None:
    """Without those words it may be a slip, or another method."""
    if not (step := _missed(line)) or not isinstance(left := line.claim.left, n.Symbol):
        return None
    reason = (
        f"this is not a gradient step for {to_unicode(step.objective.term)}; "
        "later lines take it as given"
    )
    return Premise(reason, line.knowledge.defining(bare(left), line.claim.right), Verdict.UNCHECKED)


def _missed(line: Line) -> _Step | None:
    """The step for the latest loss, if the line is no step for any. Its size may absorb 2 or n."""
    left, context = line.claim.left, line.context
    if not line.opens_an_equation or not isinstance(left, n.Symbol) or left in context.definitions:
        return None
    steps = [step for each in line.knowledge.objectives if (step := _step(line, left, each))]
    if not steps or line.readings.unpenalized:
        return None
    design = line.readings.text.lexicon.design
    counts = [size_term(context.shapes[design].rows)] if design and design in context.shapes else []
    by_count = (UNITY, *counts, *(n.Divide(UNITY, count) for count in counts))
    for step, by_two, scale in product(steps, (UNITY, rational(Fraction(1, 2)), TWO), by_count):
        taken = step.taken(multiply(by_two, scale))
        if seems_true(Claim(taken, "=", step.at_start(line.claim.right)), context):
            return None
    is_loss = seems_true(Claim(steps[0].objective.term, "≥", ZERO), context)
    return steps[0] if is_loss else None


def _step(line: Line, following: n.Symbol, objective: Objective) -> _Step | None:
    """The line has an iterate, a step size, and otherwise only the letters of the objective."""
    unknown, context, right = objective.unknowns[0], line.context, line.claim.right
    is_next = following == defaults.hidden(unknown, "next")
    is_later = names.plain(following) == unknown and "+" in following.sub + following.sup
    is_newton = any(isinstance(node, n.Inverse) for node in walk(right))
    if len(objective.unknowns) > 1 or not (is_next or is_later) or is_newton:
        return None
    inputs = context.reached([objective.term])
    others = [
        s
        for s in context.reached([right])
        if not (s in inputs or s in context.definitions or context.is_size(s))
    ]
    starts = [unknown] if is_next else [s for s in others if names.plain(s) == unknown]
    match starts, [s for s in others if s not in starts]:
        case [start], [size] if size.name in habits.STEP_SIZES and line.is_scalar(size):
            return _Step(objective, start, size)
    return None
