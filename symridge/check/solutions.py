"""Contexts in which the unknowns, or their decorated names, stand for the solution of a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symridge.check import defaults, names
from symridge.check.knowledge import Knowledge, Run
from symridge.errors import UnsupportedError
from symridge.inference import habits
from symridge.terms import nodes as n
from symridge.terms.claims import Claim, Moments
from symridge.terms.context import Context, terms_of
from symridge.terms.sizes import SCALAR
from symridge.terms.tree import substitute, symbols, walk

type Aliases = Mapping[n.Symbol, n.Symbol]
"""Decorated names, each with the unknown whose solution it is."""


@dataclass(frozen=True)
class AtSolution:
    claim: Claim
    context: Context
    knowledge: Knowledge
    """What is known if the claim holds."""


def inputs(run: Run, context: Context) -> list[n.Symbol]:
    """The symbols that the solution depends on, and the unknowns."""
    equations = (term for equation in run.equations + run.conditions for term in terms_of(equation))
    return context.reached([*equations, *run.solved.values()])


def at_solution(
    run: Run, claim: Claim, context: Context, knowledge: Knowledge, stays_free: bool
) -> Iterator[AtSolution]:
    """θ̂ is the solution; so is θ, unless it `stays_free` or the line sets the two side by side."""
    fixed, written = inputs(run, context), symbols(*terms_of(claim))
    family = {names.plain(unknown): unknown for unknown in run.unknowns}
    if run is not knowledge.run and run.objective is not None:
        # θ̂ belongs to whichever problem is in hand.
        stale = [
            s
            for s in written
            if names.plain(s) in family and names.is_generic_solution(s) and s not in fixed
        ]
        context, knowledge = context.undefining(stale), knowledge.undefining(stale)
    reached = context.reached(terms_of(claim))
    variants = [s for s in reached if names.plain(s) in family and s not in run.unknowns]
    aliases = {
        symbol: family[names.plain(symbol)]
        for symbol in variants
        if symbol not in context.definitions
        and symbol not in fixed
        and _may_name(symbol, run, claim, fixed)
        if context.shapes.get(symbol) == context.shapes.get(family[names.plain(symbol)])
    }
    knowledge = replace(knowledge, run=_advanced(run, claim, aliases, context))
    bodies = [context.definitions[s] for s in reached if s in context.definitions]
    nodes = [node for term in (*terms_of(claim), *bodies) for node in walk(term)]
    averaged = any(map(defaults.is_moment, nodes))
    moving = averaged or _moves(nodes, {*family, *aliases})
    if aliases:
        yield AtSolution(claim, _named(context, run, aliases, moving), knowledge)

    estimates = any(
        names.is_estimate(s) and (s not in fixed or s in run.solved.values()) for s in variants
    )
    side_by_side = any(unknown in written for unknown in run.unknowns) and (
        estimates or bool(aliases)
    )
    bound = any(isinstance(node, n.Optimum) for side in terms_of(claim) for node in walk(side))
    concerned = bool(run.conditions) or (not bound and any(w in reached for w in run.unknowns))
    # θ − η∇J is about any θ, and at the solution would hide a slip in the gradient.
    stepping = any(
        s.name in habits.STEP_SIZES and s not in fixed and context.shapes.get(s) == SCALAR
        for s in reached
        if s not in context.definitions or set(context.reached([s])).isdisjoint(fixed)
    )
    if (
        concerned
        and not stays_free
        and not stepping
        and not side_by_side
        and not averaged
        and (run.is_solved or not moving)
    ):
        yield AtSolution(claim, _pinned(context, run, aliases), knowledge)


def by_substitution(
    run: Run, claim: Claim, context: Context, knowledge: Knowledge
) -> AtSolution | None:
    """For λ = …, that this value satisfies the one equation for λ, which need not be linear."""
    unknown = (
        next((w for w in run.unknowns if names.plain(w) == names.plain(claim.left)), None)
        if isinstance(claim.left, n.Symbol)
        else None
    )
    if unknown is None or claim.relation != "=" or unknown in run.solved:
        return None
    own = [e for e in run.equations if unknown in context.reached(terms_of(e))]
    others = replace(run, equations=tuple(e for e in run.equations if e not in own), conditions=())
    aliases = {name: names.plain(name) for name in run.names if names.plain(name) in run.unknowns}
    value = substitute(claim.right, aliases)
    if len(own) != 1 or unknown in context.reached([value]) or claim.left in context.definitions:
        return None
    rest = replace(others, unknowns=tuple(w for w in run.unknowns if w != unknown))
    tried = _pinned(context, rest, {}).defining(unknown, value)
    named = (
        {claim.left: unknown} if isinstance(claim.left, n.Symbol) and claim.left != unknown else {}
    )
    return AtSolution(own[0], tried, replace(knowledge, run=_advanced(run, claim, named, context)))


def _may_name(symbol: n.Symbol, run: Run, claim: Claim, fixed: Sequence[n.Symbol]) -> bool:
    variants = [s for s in symbols(*terms_of(claim)) if names.plain(s) == names.plain(symbol)]
    sole = symbol.accent == "tilde" and [
        s for s in variants if s not in fixed or s in run.unknowns
    ] == [symbol]
    introduced = names.may_be_the_solution(symbol) and (sole or symbol in terms_of(claim))
    return symbol in run.names or names.must_be_the_solution(symbol) or introduced


def _moves(nodes: Sequence[n.Term], unknowns: set[n.Symbol]) -> bool:
    """Whether something that the solution depends on is varied, by a limit or a derivative."""
    return any(
        isinstance(node, n.Limit)
        or (
            isinstance(node, n.Derivative)
            and not unknowns.issuperset(
                filter(None, map(names.named, filter(None, node.variables)))
            )
        )
        for node in nodes
    )


def _advanced(run: Run, claim: Claim, aliases: Aliases, context: Context) -> Run:
    """The run once this line is accepted: with its new names, and solved if the line solves it."""
    run = replace(run, names=tuple(dict.fromkeys((*run.names, *aliases))))
    unknown, body = terms_of(claim.mapped(lambda side: substitute(side, aliases)))
    if (
        claim.relation != "="
        or not isinstance(unknown, n.Symbol)
        or (run.conditions and run.solved)
    ):
        return run
    so_far = replace(context, definitions={**context.definitions, **run.solved})
    general = not any(isinstance(node, n.Matrix) for node in walk(body))
    if (
        unknown in run.unknowns
        and unknown not in (*run.solved, *so_far.reached([body]))
        and general
    ):
        return replace(run, solved={**run.solved, unknown: body})
    return run


def _pinned(context: Context, run: Run, aliases: Aliases) -> Context:
    """The unknowns at the solution. A model y = Xθ + ε is about another θ, and is set aside."""
    models = [
        s
        for s in defaults.models(context)
        if not set(run.unknowns).isdisjoint(context.reached([s]))
    ]
    context = context.undefining(models)
    facts = (
        f
        for f in context.facts
        if not isinstance(f, Moments) or set(run.unknowns).isdisjoint(symbols(*terms_of(f)))
    )
    return replace(
        context,
        definitions={**context.definitions, **run.solved, **aliases},
        facts=(*facts, *run.open_equations),
        unknowns=run.unknowns,
    )


def _named(context: Context, run: Run, aliases: Aliases, moving: bool) -> Context:
    """The aliases at the solution, while the unknowns themselves stay free."""
    first = {unknown: alias for alias, unknown in reversed(list(aliases.items()))}
    stand_ins = {w: first.get(w) or defaults.hidden(w, "solution") for w in run.unknowns}
    for unknown, stand_in in stand_ins.items():
        context = context.declaring(stand_in, context.shapes[unknown])
    apart_from_models = context.undefining(defaults.models(context))

    def there(term: n.Term) -> n.Term:
        present = apart_from_models.reached([term])
        for unknown in (w for w in run.unknowns if w in present):
            term = n.At(term, unknown, stand_ins[unknown])
        return term

    definitions = {stand_ins[unknown]: there(body) for unknown, body in run.solved.items()}
    equations = tuple(equation.mapped(there) for equation in run.open_equations)
    if moving and not run.is_solved:
        if run.objective is None or len(run.unknowns) > 1:
            raise UnsupportedError("the solution is needed in closed form here, and none was given")
        best = n.Optimum("argmin", run.unknowns, run.objective.term)
        definitions, equations = {stand_ins[run.unknowns[0]]: best}, ()
    definitions |= {alias: first[w] for alias, w in aliases.items() if alias != first[w]}
    return replace(
        context,
        definitions={**context.definitions, **definitions},
        facts=context.facts + equations,
        unknowns=tuple(stand_ins.values()),
    )
