"""New names that the words give a meaning, so that their formulas are claims and not definitions:
"the Hessian is H = …", "the solution is …", "the bias is …", "ridge with λ = σ²/τ²"."""

from dataclasses import replace

from symridge.check import defaults, names
from symridge.check.knowledge import Run
from symridge.check.objectives import effective_penalty
from symridge.check.premises.descent import gradient_step
from symridge.check.premises.line import Line
from symridge.check.readings import Readings
from symridge.check.settling import Settled
from symridge.check.wording import Says, says
from symridge.inference import habits
from symridge.inference.statements import Cue
from symridge.proof.judge import seems_true
from symridge.terms import nodes as n
from symridge.terms.build import multiply, subtract
from symridge.terms.claims import Claim
from symridge.terms.context import size_term
from symridge.terms.meaning import shape_of
from symridge.terms.tree import symbols, walk


def evident_meaning(line: Line) -> tuple[n.Symbol, n.Term] | None:
    symbol, right, context = line.claim.left, line.claim.right, line.context
    if (
        not (line.opens_an_equation and line.runs and isinstance(symbol, n.Symbol))
        or symbol in context.definitions
    ):
        return None
    if step := gradient_step(line):
        return symbol, step
    familiar = {*line.inputs, *context.definitions, *line.runs[0].unknowns, *line.runs[0].names}
    if (
        not symbols(right)
        or not familiar.issuperset(context.reached([right]))
        or (line.is_firmly_cued and symbol.name != r"\lambda")
    ):
        return None
    for rule in _derivative, _solution, _renamed_solution, _of_the_estimate, _penalty:
        meaning = rule(line, symbol)
        if meaning and shape_of(meaning, context) == context.shapes[symbol]:
            return symbol, meaning
    return None


def _derivative(line: Line, symbol: n.Symbol) -> n.Term | None:
    objective = line.runs[0].objective
    order = 2 if says(line.link, Says.HESSIAN) else int(says(line.link, Says.GRADIENT))
    if not objective or not order or len(objective.unknowns) > 1 or symbol in line.seen:
        return None
    if (
        line.has(Cue.STATIONARY)
        or line.is_unknown(symbol)
        or isinstance(line.claim.right, n.Derivative | n.At)
    ):
        return None
    return n.Derivative(objective.term, objective.unknowns * order)


def _estimate(run: Run | None) -> n.Term | None:
    if run is None or len(run.unknowns) > 1:
        return None
    best = n.Optimum("argmin", run.unknowns, run.objective.term) if run.objective else None
    return run.solved.get(run.unknowns[0]) or best


def _solution(line: Line, symbol: n.Symbol) -> n.Term | None:
    """A name that is announced as the solution, or that ends the run with no word before it."""
    ends_the_run = (
        line.is_unknown(symbol) and not line.link.words.strip() and not names.is_estimate(symbol)
    )
    unusual = not line.is_unknown(symbol) or not names.must_be_the_solution(symbol)
    announced = says(line.link, Says.SOLUTION) and not line.readings.unpenalized
    explicit = not any(map(line.is_unknown, line.context.reached([line.claim.right])))
    fits = symbol not in line.seen and unusual and explicit and (announced or ends_the_run)
    run = line.knowledge.run
    return _estimate(run) if fits and run and run.equations else None


def _renamed_solution(line: Line, symbol: n.Symbol) -> n.Term | None:
    """x_μ, with the penalty as its label; or a w̃ or β̂ whose formula is drawn as the result."""
    run, right = line.runs[0], line.claim.right
    if symbol in line.seen or line.is_cued or line.readings.unpenalized or not run.objective:
        return None
    reached = line.context.reached([right])
    if any(map(line.is_unknown, reached)) or not any(isinstance(t, n.Inverse) for t in walk(right)):
        return None
    is_own = line.is_unknown(symbol)
    if symbol in run.unknowns or (is_own and names.must_be_the_solution(symbol)):
        return None  # These are claims in any case.
    scalars = {s for s in line.inputs if line.is_scalar(s) and not line.context.is_size(s)}
    if is_own and not symbol.sup and symbol.sub in {s.name for s in scalars}:
        return _estimate(run)
    is_named = (is_own or symbol.name in habits.UNKNOWNS[:4]) and names.must_be_the_solution(
        replace(symbol, accent="hat")
    )
    is_led = line.is_concluded or says(line.link, Says.SOLUTION)
    is_result = line.has(Cue.STATIONARY) or (is_led and not scalars.isdisjoint(reached))
    return _estimate(run) if is_named and is_result else None


def _of_the_estimate(line: Line, symbol: n.Symbol) -> n.Term | None:
    design, context = line.readings.text.lexicon.design, line.context
    estimate = _estimate(line.knowledge.run or line.runs[0])
    if estimate is None or symbol in line.seen or line.readings.unpenalized:
        return None
    unknown, is_random = line.runs[0].unknowns[0], bool(defaults.models(context))
    if is_random and (symbol.name.lower() == "bias" or says(line.link, Says.BIAS)):
        return subtract(n.Apply("E", (estimate,)), unknown)
    closed = not any(map(line.is_unknown, symbols(line.claim.right))) and design in symbols(
        line.claim.right
    )
    is_fit = says(line.link, Says.FITTED) or line.is_concluded
    if symbol == n.Symbol("y", accent="hat") and design and closed and is_fit:
        return multiply(design, estimate)
    return None


def _penalty(line: Line, symbol: n.Symbol) -> n.Term | None:
    """With the loss summed, or else averaged if that is what the line says."""
    context, design, objective = (
        line.context,
        line.readings.text.lexicon.design,
        line.runs[0].objective,
    )
    response = next(
        (s for name in habits.RESPONSES if (s := n.Symbol(name)) in context.shapes), None
    )
    if (
        symbol != n.Symbol(r"\lambda")
        or symbol in line.inputs
        or not (objective and design and response)
    ):
        return None
    if not (penalty := effective_penalty(objective, design, response, context)):
        return None
    averaged = n.Divide(penalty, size_term(context.shapes[design].rows))
    return averaged if seems_true(Claim(averaged, "=", line.claim.right), context) else penalty


def gradient_after_words(term: n.Term, readings: Readings) -> list[Settled]:
    """A display with no sign in it, after "differentiating gives", claims to be the gradient."""
    link, context = readings.link, readings.context
    objective = next(iter(readings.knowledge.objectives), None)
    if (
        not objective
        or link.formula.inline
        or not says(link, Says.GRADIENT)
        or says(link, Says.HESSIAN)
    ):
        return []
    gradient = n.Derivative(objective.term, objective.unknowns[:1])
    whole = isinstance(term, n.Add) and set(context.reached([objective.term])) - set(
        context.definitions
    ) == set(context.reached([term])) - set(context.definitions)
    if (
        not whole
        or shape_of(term, context) != shape_of(gradient, context)
        or shape_of(term, context).is_scalar
    ):
        return []
    return [Settled(Claim(gradient, "=", term), gradient, (), {}, False)]
