"""What would follow if a wrong line were true. A later line that does is carried, not wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symridge.check import names
from symridge.check.knowledge import Knowledge, Run
from symridge.check.links import Link
from symridge.check.premises.line import Line
from symridge.errors import Span
from symridge.numeric.degree import degree
from symridge.terms import nodes as n
from symridge.terms.build import bare, factors
from symridge.terms.claims import Claim
from symridge.terms.context import Context, terms_of
from symridge.terms.tree import symbols, walk

REMEMBERED = 4

type Pairs = set[tuple[n.Term, n.Term]]


def believed(line: Line, knowledge: Knowledge) -> Iterator[Knowledge]:
    """The ways in which an author may build on a wrong line."""
    if line.claim.relation not in "=≈":
        return
    # A chain says that its head equals its last side, unless only gradients were compared.
    rewritten = isinstance(line.claim.left, n.Derivative) and not isinstance(
        line.head, n.Derivative
    )
    claim = line.claim if rewritten else Claim(line.head, "=", line.claim.right)
    head, context = claim.left, line.context
    if (run := knowledge.run) and run.equations:
        knowledge = replace(knowledge, run=replace(run, solved={}))
    if (
        isinstance(head, n.Symbol)
        and head in context.definitions
        and head not in context.reached([claim.right])
    ):
        yield knowledge.defining(head, claim.right, *context.parameters.get(head, ()))
        return
    if (
        line.runs
        and not isinstance(head, n.Derivative)
        and (wrong := _instead(line.runs[0], claim, line))
    ):
        yield replace(
            knowledge, run=wrong, objectives=knowledge.objectives * (len(wrong.equations) > 1)
        )
    yield knowledge.rewriting(head, claim.right).rewriting(line.claim.left, claim.right)
    if not line.settled.has_numbers and _can_be_imposed(claim, context):
        yield replace(knowledge, assumed=(*knowledge.assumed, claim))


def _can_be_imposed(claim: Claim, context: Context) -> bool:
    """Whether instances of it are quickly found, by solving for one symbol."""
    bearing, _ = context.about(*terms_of(claim))
    if any(isinstance(fact, Claim) and fact.relation == "=" for fact in bearing.facts):
        return False
    reached = context.reached(terms_of(claim))
    bodies = [*terms_of(claim), *filter(None, map(context.definitions.get, reached))]
    return not any(isinstance(node, n.Optimum) for body in bodies for node in walk(body)) and any(
        max(degree(side, {symbol}, context) for side in terms_of(claim)) == 1
        for symbol in reached
        if symbol not in context.definitions
    )


def _bears_on(line: Line, later: Line) -> bool:
    """Only what a line says of a name or of the unknown outlasts its section."""
    same_problem = line.knowledge.objectives[:1] == later.knowledge.objectives[:1]
    subjects = [s for s in symbols(*terms_of(line.claim)) if same_problem and line.is_unknown(s)]
    subjects += symbols(line.head) if isinstance(line.head, n.Symbol | n.Apply) else []
    return not names.kin(later.context.reached(terms_of(later.claim))).isdisjoint(
        names.kin(subjects)
    )


def _instead(run: Run, claim: Claim, line: Line) -> Run | None:
    """The run with a wrong equation in place of its last right one."""
    equation, context = line.in_the_unknowns(claim), line.context
    left = bare(equation.left)
    if set(run.unknowns).isdisjoint(context.reached(terms_of(equation))):
        return replace(run, conditions=(equation,)) if run.conditions else None
    solves = (
        isinstance(left, n.Symbol)
        and left in run.unknowns
        and left not in context.reached([equation.right])
    )
    solved = {left: equation.right} if solves and isinstance(left, n.Symbol) else {}
    others = run.equations[:-1] if len(run.unknowns) > 1 else ()
    aliases = tuple(s for s in symbols(*terms_of(claim)) if s not in symbols(*terms_of(equation)))
    return Run(run.unknowns, (*others, equation), solved, run.names + aliases, run.objective)


def _neighbours(terms: Sequence[n.Term]) -> Pairs:
    """The factors that stand side by side."""
    products = (node for term in terms for node in walk(term) if isinstance(node, n.Multiply))
    return {
        pair
        for node in products
        for pair in pairwise(node.factors)
        if not isinstance(pair[0], n.Number)
    }


def _offender(claim: Claim, span: Span | None) -> tuple[n.Term, ...]:
    """The factors of the part that does not fit, without a sign or a number."""
    part = next(
        (node for side in terms_of(claim) for node in walk(side) if node.span == span), claim.right
    )
    part = part.term if isinstance(part, n.Negate) else part
    return tuple(factor for factor in factors(part) if not isinstance(factor, n.Number))


@dataclass
class Mistakes:
    """The latest wrong lines."""

    false: list[Line] = field(default_factory=list)
    misfits: list[tuple[Link, Claim, tuple[n.Term, ...]]] = field(default_factory=list)
    sound: Pairs = field(default_factory=set)

    def note_sound(self, written: Claim) -> None:
        self.sound |= _neighbours(terms_of(written))

    def note_false(self, line: Line) -> None:
        self.false = [*self.false, line][-REMEMBERED:]

    def note_misfit(self, link: Link, written: Claim, span: Span | None) -> None:
        self.misfits = [*self.misfits, (link, written, _offender(written, span))][-REMEMBERED:]

    def forget(self, link: Link) -> None:
        self.false = [line for line in self.false if line.link is not link]
        self.misfits = [misfit for misfit in self.misfits if misfit[0] is not link]

    def same_misfit(self, written: Claim, span: Span | None) -> Link | None:
        """The earlier line from which this one copies the part that does not fit."""
        offender, pairs = _offender(written, span), _neighbours(terms_of(written))
        for link, earlier, part in reversed(self.misfits):
            copied = bool(part) and part in (offender[: len(part)], offender[-len(part) :])
            if copied or pairs & (_neighbours(terms_of(earlier)) - self.sound):
                return link
        return None

    def worlds(self, later: Line) -> list[tuple[Link, Knowledge]]:
        """Each wrong line believed, alone or with those before it; the latest first."""
        found: list[tuple[Link, Knowledge]] = []
        knowledge = later.knowledge
        together = knowledge
        for line in self.false:
            if line.link.section != later.link.section and not _bears_on(line, later):
                continue
            own = list(believed(line, knowledge))
            if (joint := next(believed(line, together), None)) and together is not knowledge:
                own.append(joint)
            together = joint or together
            found[:0] = [(line.link, world) for world in own]
        return found
