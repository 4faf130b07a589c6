"""Lines that give a name its meaning."""

from dataclasses import replace

from symridge.check import defaults, names, wording
from symridge.check.knowledge import Knowledge, Objective, Run
from symridge.check.objectives import objective_in
from symridge.check.premises.line import Line, Premise
from symridge.check.wording import Says, says
from symridge.inference import habits
from symridge.inference.densities import LIKELIHOOD, PRIOR
from symridge.inference.facts import stacked
from symridge.inference.prose.factorisations import letters
from symridge.inference.statements import Cue
from symridge.notation.unicode import to_unicode
from symridge.proof.judge import judge
from symridge.proof.rounding import is_literal
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, bare, factors, is_zero, summands
from symridge.terms.claims import Claim, Moments
from symridge.terms.context import terms_of
from symridge.terms.tree import substitute, symbols, walk

_DATA = (*habits.DESIGNS[:2], *habits.RESPONSES[:2], r"\lambda", "n")


def defined(line: Line, name: n.Term, symbol: n.Symbol, body: n.Term) -> Knowledge:
    """What is known once the name stands for the body: perhaps an objective, or a solution."""
    context, symbol = line.context, bare(symbol)
    arguments = symbols(*name.arguments) if isinstance(name, n.Call) else []
    # MSE(θ̂) is that of the estimate in hand, which keeps its formula.
    parameters = [s for s in arguments if not (names.is_estimate(s) and s in context.definitions)]
    if isinstance(name, n.Entry):
        body = stacked(body, name, context.shapes[symbol])
    knowledge = line.knowledge.undefining(parameters).defining(symbol, body, *parameters)
    is_response = symbol.name in habits.RESPONSES and not symbol.accent and not parameters
    # In "the constraint is active, θᵀθ = s", s stays a constant of the Lagrangian.
    is_budget = symbol in line.seen and line.is_scalar(symbol) and name is line.settled.claim.right
    if is_response or is_budget:
        return replace(
            knowledge, context=replace(knowledge.context, observed=context.observed | {symbol})
        )

    objective = None
    if isinstance(body, n.Optimum):
        objective = objective_in(body.body, body.body, context, body.variables)
    elif not isinstance(name, n.Entry) and (
        parameters or not any(map(defaults.is_moment, walk(body)))
    ):
        objective = objective_in(symbol, body, context, parameters)
        further = [s for s in knowledge.variables if s in symbols(body) and not parameters]
        objective = objective and replace(objective, unknowns=(*objective.unknowns, *further))
    if objective:
        outdated = knowledge.run is not None and knowledge.run.objective == objective
        return replace(knowledge, run=None if outdated else knowledge.run).minimising(objective)

    unknown = names.plain(symbol)
    solves = unknown.name in habits.UNKNOWNS[:4] and names.must_be_the_solution(symbol)
    explicit = unknown not in context.undefining(defaults.models(context)).reached([body])
    if solves and explicit and context.shapes.get(unknown) == context.shapes[symbol]:
        return replace(knowledge, run=Run((unknown,), solved={unknown: symbol}), objectives=())
    return knowledge


def _fixed(line: Line, unknown: n.Symbol, body: n.Term) -> Knowledge:
    """θ = … solves for θ, which stays free in identities."""
    return replace(
        line.knowledge, run=Run((bare(unknown),), solved={bare(unknown): body}), objectives=()
    )


def _shown(name: n.Term, line: Line) -> str:
    written = line.link.right if name is line.settled.claim.right else line.link.left
    return to_unicode(written if isinstance(written, n.Term) else name)


def definition(line: Line) -> Premise | None:
    """A name that has no meaning yet, and is not the solution of the problem in hand."""
    for name, symbol, body in line.namings():
        if not _is_free_to_define(line, name, symbol, body):
            continue
        shown = _shown(name, line)
        if isinstance(body, n.Optimum) and line.link in line.readings.text.constrained:
            opaque = line.knowledge.opaque | {symbol}
            return Premise(
                f"this defines {shown}, under a constraint", replace(line.knowledge, opaque=opaque)
            )
        if name == names.plain(symbol) and symbol.name in habits.UNKNOWNS[:4] and not line.is_cued:
            return Premise(f"this fixes {shown}", _fixed(line, symbol, body))
        if (
            line.settled.has_numbers
            and is_literal(body)
            and names.is_estimate(symbol)
            and not line.is_firmly_cued
        ):
            reason = f"the text does not say what {shown} minimises; later lines take it as given"
            return Premise(reason, defined(line, name, symbol, body), Verdict.UNCHECKED)
        if symbol in line.knowledge.opaque:
            reason = (
                f"the definition of {shown} could not be used; later lines take this one instead"
            )
            return Premise(reason, defined(line, name, symbol, body), Verdict.UNCHECKED)
        return Premise(f"this defines {shown}", defined(line, name, symbol, body))
    return None


def _is_free_to_define(line: Line, name: n.Term, symbol: n.Symbol, body: n.Term) -> bool:
    context = line.context
    if any(symbol in run.unknowns for run in line.runs):
        return False
    if symbol in context.definitions or symbol in context.indices or context.is_size(symbol):
        return False
    if isinstance(body, n.Optimum) and not line.link.before:
        return symbol != names.plain(symbol) and not (
            line.runs and judge(Claim(body, "=", body), context).verdict == Verdict.WRONG
        )
    if symbol in context.reached([body]) or (
        line.is_alone and not line.is_cued and name is line.settled.claim.right
    ):
        return False
    if isinstance(name, n.Entry) and (
        name.indices[0] is None or (None not in name.indices[1:] and len(name.indices) > 1)
    ):
        return False
    if line.is_unknown(symbol) and (
        symbol == names.plain(symbol) or names.may_be_the_solution(symbol)
    ):
        return False
    brings_news = line.is_cued or any(inner in line.new for inner in symbols(body))
    if _is_response(symbol) and not any(isinstance(node, n.Matrix) for node in walk(body)):
        return _is_noise(summands(body)[-1], line) or (line.has(Cue.ASSUME) and symbol in line.seen)
    return brings_news or not _is_tied_down(line, symbol)


def _is_response(symbol: n.Symbol) -> bool:
    return symbol == names.plain(symbol) and symbol.name in habits.RESPONSES[:2]


def _is_noise(term: n.Term, line: Line) -> bool:
    symbol = names.named(factors(term)[-1])
    random = any(isinstance(fact, Moments) and fact.symbol == symbol for fact in line.context.facts)
    return symbol is not None and (random or symbol.name in (*habits.NOISES, "e", r"\xi", "u", "r"))


def model(line: Line) -> Premise | None:
    """y = Xw, with no noise, is what is fitted. It is untrue of the data, so is never used."""
    left = names.named(line.claim.left)
    if not line.opens_an_equation or left is None or not _is_response(left) or line.is_alone:
        return None
    is_model = left not in line.context.definitions and (left not in line.seen or line.is_cued)
    return Premise("the form of the model", line.knowledge) if is_model else None


def _is_tied_down(line: Line, symbol: n.Symbol) -> bool:
    """Whether it is the data, or occurs in an equation that is in force."""
    equations = (f for f in line.context.facts if isinstance(f, Claim) and f.relation == "=")
    in_run = line.knowledge.run is not None and symbol in line.inputs and line.is_scalar(symbol)
    is_data = symbol == names.plain(symbol) and symbol.name in _DATA and symbol in line.seen
    return is_data or in_run or any(symbol in symbols(*terms_of(e)) for e in equations)


def update(line: Line) -> Premise | None:
    """w ← w − η∇J names the next iterate. A later line for the same step is a claim."""
    left, right, context = line.claim.left, line.claim.right, line.context
    if not isinstance(left, n.Symbol) or not defaults.is_hidden(left):
        return None
    old = {*context.reached([left]), *context.definitions}
    same_step = all(
        s in old or s.name in habits.OBSERVATION_COUNTS for s in context.reached([right])
    )
    if (
        left in context.definitions
        and same_step
        and not (line.is_firmly_cued and Cue.DEFINE in line.link.cues)
        and Cue.SECTION not in line.link.cues
    ):
        return None
    return Premise("an update rule", line.knowledge.defining(left, right))


def density(line: Line) -> Premise | None:
    """p(θ | y) ∝ …, where the text states no law that would determine it."""
    sides, context = line.settled.proportional, line.context
    if sides is None or line.link.before:
        return None
    lacking = [
        s for s in (LIKELIHOOD, PRIOR) if s in symbols(sides.left) and s not in context.definitions
    ]
    if not lacking or not set(lacking).isdisjoint(context.reached([sides.right])):
        return None
    rest = substitute(sides.left, dict.fromkeys(lacking, UNITY))
    knowledge = line.knowledge.defining(lacking[0], n.Divide(sides.right, rest))
    for other in lacking[1:]:
        knowledge = knowledge.defining(other, UNITY)
    return Premise("this defines the density", knowledge)


def factorisation(line: Line) -> Premise | None:
    """X = UDVᵀ, where the text calls it a factorisation."""
    said = line.readings.text.factorisations.get(line.link)
    names_of_factors = letters(line.claim.right) if line.opens_an_equation else None
    by_its_form = (
        names_of_factors
        and set(names_of_factors) <= set(line.new)
        and not (line.is_alone or isinstance(line.head, n.Symbol))
        and not (line.is_concluded and any(map(line.is_declared, names_of_factors)))
        and set(names_of_factors).isdisjoint(line.context.reached([line.head]))
    )
    if not line.new or not (said or by_its_form):
        return None
    whole, parts = (line.head, line.claim.right)[
        :: -1 if said and said.factors != line.link.right else 1
    ]
    if isinstance(whole, n.Symbol) and whole not in line.context.definitions:
        return Premise("a factorisation", line.knowledge.defining(bare(whole), parts))
    return Premise("a factorisation", line.knowledge.assuming(Claim(whole, "=", parts)))


def gradient_of_unknown_function(line: Line) -> Premise | None:
    """∇J = …, where the text never says what J is."""
    left, context = line.claim.left, line.context
    if not line.opens_an_equation or line.is_alone or not isinstance(left, n.Derivative):
        return None
    function, variable = left.body, left.variables[0]
    if (
        not isinstance(function, n.Symbol)
        or function in context.definitions
        or left in line.knowledge.rewrites
    ):
        return None
    if function in (variable, *context.reached([line.claim.right])) or names.is_estimate(function):
        return None
    if is_zero(line.claim.right):
        return None
    knowledge = line.knowledge.rewriting(left, line.claim.right)
    if len(left.variables) == 1 and isinstance(variable, n.Symbol):
        knowledge = knowledge.minimising(Objective(function, (bare(variable),)))
    if line.is_cued:
        return Premise("an assumption", knowledge)
    reason = f"the text does not say what {to_unicode(function)} is; later lines take this as given"
    return Premise(reason, knowledge, Verdict.UNCHECKED)


def redefinition(line: Line) -> Premise | None:
    """A name gets another meaning: by a cue, or because it is evidently about another problem."""
    name, symbol, body = next(line.namings(), (None, None, None))
    if (
        name is not line.settled.claim.left
        or symbol is None
        or body is None
        or isinstance(name, n.Entry)
    ):
        return None
    context, solution = line.context, line.is_unknown(symbol)
    cleared = context.undefining([symbol])
    if (
        defaults.is_hidden(symbol)
        or symbol in cleared.reached([body])
        or not (solution or symbol in context.definitions)
    ):
        return None
    old = {
        *context.reached([symbol]),
        *(line.inputs if solution else ()),
        *cleared.definitions,
        *cleared.indices,
    }
    other_symbols = any(s not in old and not context.is_size(s) for s in cleared.reached([body]))
    is_plain = solution and symbol == names.plain(symbol)
    after = _fixed(line, symbol, body) if is_plain else defined(line, name, symbol, body)
    shown, fresh = _shown(name, line), symbol not in line.seen
    if fresh and (other_symbols or _names_another_solution(line, symbol)):
        if not line.is_cued and _is_meant_to_minimise(line, symbol):
            reason = (
                f"this formula for {shown} has a letter that the objective lacks; "
                "later lines take it as given"
            )
            return Premise(reason, after, Verdict.UNCHECKED)
        return Premise(f"this defines {shown}", after)
    if (
        line.has(Cue.DEFINE)
        and (line.is_firmly_cued or other_symbols)
        and not line.has(Cue.STATIONARY)
    ):
        if solution and not other_symbols and _is_meant_to_minimise(line, symbol):
            reason = f"this defines {shown}, but not as the minimiser of the objective in hand"
            return Premise(reason, after, Verdict.UNCHECKED)
        return Premise(f"this {'defines' if fresh else 'redefines'} {shown}", after)
    moved_on = other_symbols or (line.has(Cue.SECTION) and not solution)
    link = line.link
    # A table or a list gives one name a formula for each of several methods.
    listed = other_symbols and not solution and link.formula.inline and bool(link.words.strip())
    remote = line.memory and line.memory.is_remote(symbol, link)
    concluded = link.formula.connective or ((listed or remote) and says(link, Says.CONCLUSION))
    if ((moved_on and wording.starts_afresh(link)) or listed or remote) and not concluded:
        reason = (
            f"this differs from the earlier {shown}, and the text does not say that it "
            "redefines it; later lines use the new meaning"
        )
        return Premise(reason, after, Verdict.UNCHECKED)
    return None


def _is_meant_to_minimise(line: Line, symbol: n.Symbol) -> bool:
    """Whether "the estimator is defined by ŵ = …" may be a slip in solving for it."""
    explicit = not any(isinstance(node, n.Optimum) for node in walk(line.claim.right))
    has_objective = any(run.objective for run in line.runs) and not line.readings.unpenalized
    is_called_so = any(role.symbol == symbol for role in line.readings.text.minimisers)
    is_solution = names.must_be_the_solution(symbol) or is_called_so
    return explicit and has_objective and is_solution and symbol not in line.context.definitions


def _names_another_solution(line: Line, symbol: n.Symbol) -> bool:
    """θ_OLS is not the solution of a penalized problem, but is that of a plain one."""
    if names.must_be_the_solution(symbol) or symbol == names.plain(symbol):
        return False
    penalized = not line.inputs.isdisjoint(symbols(*line.readings.text.penalties))
    return penalized or not names.is_estimate(replace(symbol, accent=""))
