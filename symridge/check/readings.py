"""The ways to read a line: as an identity, at the solution in hand, or on an example's numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from symridge.check import defaults, names, solutions
from symridge.check.examples import on_numbers
from symridge.check.knowledge import Knowledge, Run
from symridge.check.links import Link
from symridge.check.rulings import Attempt
from symridge.check.settling import Settled
from symridge.check.solutions import AtSolution
from symridge.check.understanding import Understanding
from symridge.check.wording import Says, says
from symridge.inference import habits
from symridge.inference.facts import with_fact
from symridge.inference.lexicon import written_call
from symridge.notation.unicode import to_unicode
from symridge.proof.judge import is_vacuous
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, is_zero
from symridge.terms.claims import Claim, Fact, Has
from symridge.terms.context import Context, terms_of
from symridge.terms.meaning import FROBENIUS
from symridge.terms.sizes import SCALAR
from symridge.terms.tree import children, map_children, substitute, symbols, walk

_AS_LEAST_SQUARES = "this holds with no penalty, as the words before it suggest"
_ONE_SOLUTION = "this value solves the equation, but may not be its only solution"
_AS_USUAL = "the text does not define {}, so it is read as {}"
_FOR_THE_EXAMPLE = "this holds for the numbers of the example, but not in general"


@dataclass(frozen=True)
class Reading:
    attempt: Attempt
    knowledge: Knowledge
    """What is known if the line is right on this reading."""
    line: Settled
    at_solution: bool = False
    habits: tuple[Fact, ...] = ()
    notes: tuple[str, ...] = ()
    """What the reader must be told if the line passes on this reading."""


@dataclass(frozen=True)
class Readings:
    """The readings of lines that stand where `link` does."""

    text: Understanding
    knowledge: Knowledge
    link: Link
    unpenalized: bool = False
    """Whether the words say that this line is about plain least squares."""

    @cached_property
    def context(self) -> Context:
        knowledge = self.knowledge
        context, cased = knowledge.context, {claim.left for claim in knowledge.case}
        stated = (*self.text.facts_at(self.link.passage), *self.text.habits, *knowledge.assumed)
        for fact in (*stated, *(c for c in knowledge.case if c.left not in self._zero_entries)):
            overruled = isinstance(fact, Has) and fact.term in cased
            redefined = (
                isinstance(fact, Claim)
                and fact.relation == "="
                and fact.left in knowledge.context.definitions
            )
            if not overruled and not redefined:
                context = with_fact(context, fact)
        return context

    @cached_property
    def _zero_entries(self) -> dict[n.Term, n.Term]:
        """In the case dⱼ = 0, the other entries are not zero."""
        zeros = (claim.left for claim in self.knowledge.case if is_zero(claim.right))
        return {entry: ZERO for entry in zeros if isinstance(entry, n.Entry)}

    def bound(self, term: n.Term) -> n.Term:
        """J(w) is just J where w is its own parameter, or cannot be its argument."""
        if not self.text.lexicon.functions and FROBENIUS not in self.text.lexicon.symbols:
            return term
        term, context = map_children(term, self.bound), self.context
        if isinstance(term, n.Norm) and term.kind == FROBENIUS:  # F may also name a function.
            return replace(term, kind=None)
        if not isinstance(term, n.Call) or term.function.sub.endswith(habits.MEMBER):
            return term
        arguments = [argument for argument in term.arguments if isinstance(argument, n.Symbol)]
        usual = (
            ()
            if term.function in context.definitions
            else self.text.lexicon.functions[term.function]
        )
        parameters = list(context.parameters.get(term.function, usual))
        alike = [context.shapes.get(s) for s in parameters] == [
            context.shapes.get(s) for s in arguments
        ]
        return (
            term.function
            if len(arguments) == len(term.arguments) and (parameters == arguments or not alike)
            else term
        )

    def of(self, lines: Sequence[Settled]) -> Iterator[Reading]:
        """The identity first, since it is the strongest."""
        claims = [(line, line.claim.mapped(self.bound)) for line in lines]
        for line, claim in claims:
            yield from self._worlds(line, AtSolution(claim, self.context, self.knowledge), False)
        for line, claim in claims:
            stays_free = self._is_about_any_point(line)
            may_rest = stays_free or self._may_rest_on_solution(line, claim)
            for run in self.runs(claim) if may_rest else ():
                found = solutions.at_solution(run, claim, self.context, self.knowledge, stays_free)
                for each in found:
                    yield from self._worlds(line, each, True)

    def fallbacks(self, lines: Sequence[Settled]) -> Iterator[Reading]:
        """Readings that can show a line right, but whose failure shows nothing."""
        line, claim = lines[0], lines[0].claim.mapped(self.bound)
        for run in self.runs(claim):
            if found := solutions.by_substitution(run, claim, self.context, self.knowledge):
                for reading in self._worlds(line, found, True):
                    yield replace(reading, notes=(*reading.notes, _ONE_SOLUTION))
        text = self.text.interpretation
        if usual := defaults.usual_estimators(claim, self.context, self.knowledge, text):
            context = replace(self.context, definitions={**self.context.definitions, **usual})
            notes = tuple(_AS_USUAL.format(*map(to_unicode, each)) for each in usual.items())
            for reading in self._worlds(line, AtSolution(claim, context, self.knowledge), False):
                yield replace(reading, notes=reading.notes + notes)

    def with_fewer_facts(self, lines: Sequence[Settled]) -> Iterator[Reading]:
        """For when no instance meets all the facts: what holds under some of them holds."""
        simple = tuple(
            f
            for f in self.context.facts
            if not isinstance(f, Claim) and isinstance(terms_of(f)[0], n.Symbol)
        )
        free = tuple(fact for fact in simple if terms_of(fact)[0] not in self.context.definitions)
        plain = replace(self.context, facts=simple).undefining(
            [s for s in self.context.definitions if s not in self.context.parameters]
        )
        for context in replace(self.context, facts=free), plain:
            for line in lines:
                yield from self._worlds(
                    line, AtSolution(line.claim.mapped(self.bound), context, self.knowledge), False
                )

    def _is_about_any_point(self, line: Settled) -> bool:
        """ "For any w" says so, and so does J(w) ≥ J(ŵ), which sets w beside the solution."""
        if says(self.link, Says.FOR_ANY):
            return True
        calls = (written_call(node) for side in self.link.terms for node in walk(side))
        points = {argument for call in calls if call for argument in call[1]}
        estimates = filter(names.must_be_the_solution, symbols(*terms_of(line.claim)))
        return any(names.plain(estimate) in points for estimate in estimates)

    def _may_rest_on_solution(self, line: Settled, claim: Claim) -> bool:
        """A gradient or an objective that is worked out must be right everywhere."""
        if claim.relation != "=":
            return True
        head, objectives = self.bound(line.head), self.knowledge.objectives
        while isinstance(head, n.At | n.Transpose):
            head = head.body if isinstance(head, n.At) else head.term
        if isinstance(head, n.Derivative):
            variables = set(map(names.plain, symbols(*filter(None, head.variables))))
            if any(not variables.isdisjoint(objective.unknowns) for objective in objectives):
                # Once ∇J = 0 is imposed, the gradient of one part balances that of the rest.
                is_part = all(head.body != objective.term for objective in objectives)
                return is_zero(claim.right) or (is_part and self.knowledge.run is not None)
        run = self.knowledge.run
        if (
            run
            and not run.equations
            and not any(isinstance(body, n.Symbol) for body in run.solved.values())
        ):
            return True  # θ = Xᵀα is being put in.
        imposed = run and run.objective
        while isinstance(head, n.Negate | n.Apply) and not defaults.is_moment(head):
            head = children(head)[0]  # −log q(w) is worked out as q(w) is.
        parts = {head, *symbols(*terms_of(claim))}
        is_objective = any(each.term in parts for each in objectives if each != imposed)
        return not is_objective or any(map(names.is_estimate, symbols(*terms_of(claim))))

    def runs(self, claim: Claim) -> Iterator[Run]:
        """The run in hand, and those that setting an objective's gradient to zero would start."""
        run, objectives = self.knowledge.run, self.knowledge.objectives
        objectives = objectives if self.unpenalized else objectives[:1]
        if run:
            labelled = (
                s in run.names and not names.is_generic_solution(s)
                for s in symbols(*terms_of(claim))
            )
            if not objectives or run.objective in (None, *objectives) or any(labelled):
                yield run
        for objective in objectives:
            equations = objective.stationarity(self.context.shapes)
            if not run or run.objective != objective:
                yield Run(objective.unknowns, equations, objective=objective)
            elif not set(objective.unknowns) <= set(run.unknowns):
                unknowns = tuple(dict.fromkeys(run.unknowns + objective.unknowns))
                yield replace(run, unknowns=unknowns, equations=equations)

    def _worlds(self, line: Settled, found: AtSolution, at_solution: bool) -> Iterator[Reading]:
        """For all data, and where the text has numbers or speaks of least squares, also so."""
        example, bounds = self.knowledge.example, self.knowledge.bounds
        nearby = example.section == self.link.section or self._works_out_the_data(line)
        nearby = nearby and self._may_be_of_the_example(line)
        numeric = (True,) if line.has_numbers else (False, True) if nearby else (False,)
        for unpenalized in (False, True)[: 1 + self._may_be_least_squares(found.claim)]:
            for with_numbers in numeric:
                claim, context, rewrites = found.claim, found.context, dict(self.knowledge.rewrites)
                if self._zero_entries:
                    claim = claim.mapped(partial(_outside_sums, values=self._zero_entries))
                if claim.relation not in "=≈":
                    context = context.assuming(*bounds)
                if with_numbers:
                    claim, context = on_numbers(claim, context, example, line.sizes)
                    rewrites |= example.squares
                if unpenalized:
                    context, rewrites = self._without_penalty(context, rewrites)
                if rewrites:
                    claim, context = _rewritten(claim, context, rewrites)
                context, habitual = defaults.completed(
                    claim, context, self.text.interpretation, self.text.minimisers
                )
                context = _holding_only_involved(claim, context)
                if at_solution and self._is_rewriting(line) and is_vacuous(claim, context):
                    continue
                special = unpenalized or with_numbers or bool(self.knowledge.case)
                knowledge = self.knowledge if special else found.knowledge
                notes = (_AS_LEAST_SQUARES,) * unpenalized + (_FOR_THE_EXAMPLE,) * (
                    with_numbers and not line.has_numbers
                )
                yield Reading(
                    Attempt(claim, context),
                    knowledge,
                    line,
                    at_solution,
                    (*self.text.habits, *habitual),
                    notes,
                )

    def _is_rewriting(self, line: Settled) -> bool:
        """A gradient equals any multiple of itself at the solution, so 0 = 0 shows nothing of a
        line that works one out, or that rewrites one and never says that it is zero."""
        sides = [self.bound(side) for side in terms_of(line.claim)]
        written = (side for side in self.link.formula.sides if isinstance(side, n.Term))
        context = self.context
        left, right = (set(context.reached([side])) for side in sides)
        shared = [s for s in left & right if context.shapes.get(s, SCALAR) != SCALAR]
        derives = any(isinstance(node, n.Derivative) for side in sides for node in walk(side))
        return (
            line.claim.relation == "="
            and (len(shared) > 1 or left == right)
            and (derives or not any(map(is_zero, (line.head, *written))))
            and not any(map(names.is_estimate, symbols(*sides)))
        )

    def _may_be_of_the_example(self, line: Settled) -> bool:
        """A line may have 2 for λ, but not if it also has λ, or is called general."""
        values = self.knowledge.example.values
        mixed = any(
            s in values and self.context.shapes[s].is_scalar for s in symbols(line.claim.right)
        )
        return not mixed and not says(self.link, Says.IN_GENERAL)

    def _works_out_the_data(self, line: Settled) -> bool:
        """In det(tI − XᵀX) = t² − 34t + 20, numbers have taken the place of X."""
        context, values = self.context, self.knowledge.example.values
        left, right = (context.reached([side]) for side in terms_of(line.claim))
        return (
            any(s in values and not context.shapes[s].is_scalar for s in left)
            and all(context.shapes[s].is_scalar and not context.is_size(s) for s in right)
            and any(isinstance(node, n.Number) for node in walk(line.claim.right))
            and not any(isinstance(node, n.Identity) for node in walk(line.claim.right))
        )

    def _may_be_least_squares(self, claim: Claim) -> bool:
        """Only a statement about the solution, which itself shows no penalty, is read so."""
        if not self.unpenalized or (self.link.before and symbols(claim.right)):
            return False
        written = symbols(*terms_of(claim))
        about_the_solution = any(s.name in habits.UNKNOWNS[:4] for s in written)
        return about_the_solution and set(written).isdisjoint(symbols(*self.text.penalties))

    def _without_penalty(
        self, context: Context, rewrites: Mapping[n.Term, n.Term]
    ) -> tuple[Context, dict[n.Term, n.Term]]:
        off = dict.fromkeys(symbols(*self.text.penalties), ZERO)
        facts = tuple(f for f in context.facts if not (isinstance(f, Has) and f.term in off))
        kept = {old: new for old, new in rewrites.items() if old not in self.text.penalties}
        return replace(context, facts=facts, definitions={**context.definitions, **off}), kept


def _holding_only_involved(claim: Claim, context: Context) -> Context:
    """A derivative evaluates each symbol that it holds fixed, and the others have no values."""
    if not context.observed and context.definitions.keys().isdisjoint(context.unknowns):
        return context
    involved = context.about(*terms_of(claim))[1]
    unknowns = tuple(w for w in context.unknowns if w in involved or w not in context.definitions)
    return replace(context, observed=context.observed.intersection(involved), unknowns=unknowns)


def _outside_sums(term: n.Term, values: Mapping[n.Term, n.Term]) -> n.Term:
    if term in values or isinstance(term, n.IndexSum):
        return values.get(term, term)
    return map_children(term, partial(_outside_sums, values=values))


def _rewritten(
    claim: Claim, context: Context, rewrites: Mapping[n.Term, n.Term]
) -> tuple[Claim, Context]:
    def change(term: n.Term) -> n.Term:
        return substitute(term, rewrites)

    return claim.mapped(change), context.mapped(change)
