"""A line, as the rules see it."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property

from symridge.check import names
from symridge.check.knowledge import Knowledge, Run
from symridge.check.links import Link
from symridge.check.memory import Memory
from symridge.check.readings import Readings
from symridge.check.settling import Settled
from symridge.check.solutions import inputs
from symridge.check.wording import Says, says
from symridge.inference import habits
from symridge.inference.statements import Cue
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.context import Context, terms_of
from symridge.terms.meaning import shape_of
from symridge.terms.tree import substitute, symbols

UNFOUNDED = "nothing stated so far implies this; later lines take it as given"


@dataclass(frozen=True)
class Premise:
    reason: str
    knowledge: Knowledge
    verdict: Verdict = Verdict.GIVEN
    """Unchecked, for a line that later ones build on although it may be a slip."""


@dataclass(frozen=True)
class Line:
    settled: Settled
    readings: Readings
    seen: Set[n.Symbol]
    """The symbols of the earlier lines."""
    memory: Memory | None = None
    """Only a long text has one."""

    @property
    def link(self) -> Link:
        return self.readings.link

    @property
    def knowledge(self) -> Knowledge:
        return self.readings.knowledge

    @property
    def context(self) -> Context:
        return self.readings.context

    @cached_property
    def claim(self) -> Claim:
        return self.settled.claim.mapped(self.readings.bound)

    @cached_property
    def head(self) -> n.Term:
        return self.readings.bound(self.settled.head)

    @cached_property
    def new(self) -> list[n.Symbol]:
        """The symbols that appear here for the first time."""
        written = symbols(*terms_of(self.claim))
        return [s for s in written if s not in self.seen and s not in self.context.indices]

    @cached_property
    def runs(self) -> list[Run]:
        return list(self.readings.runs(self.claim))

    @cached_property
    def inputs(self) -> set[n.Symbol]:
        """The symbols of the problem in hand."""
        return {symbol for run in self.runs for symbol in inputs(run, self.context)}

    @property
    def opens_an_equation(self) -> bool:
        return self.claim.relation == "=" and self.link.before is None

    @property
    def is_alone(self) -> bool:
        """A text of one line is there to be checked, so nothing in it is a premise by default."""
        return self.readings.text.is_one_line

    def has(self, *cues: Cue) -> bool:
        defining = (
            Cue.DEFINE in cues and self.link.sign is not None and self.link.sign.relation == ":="
        )
        return defining or not self.link.cues.isdisjoint(cues)

    @property
    def is_cued(self) -> bool:
        return self.has(Cue.DEFINE, Cue.ASSUME, Cue.CASE)

    @property
    def is_firmly_cued(self) -> bool:
        """ "Where" or "we write" can introduce something, but not overrule what is known."""
        return self.is_cued and not says(self.link, Says.IN_PASSING)

    @property
    def is_concluded(self) -> bool:
        """Whether a word such as "hence" presents it as a result."""
        is_led = bool(self.link.formula.connective) or says(self.link, Says.CONCLUSION)
        return is_led and not self.is_cued

    def is_declared(self, symbol: n.Symbol) -> bool:
        """Whether the text has brought it in as a symbol that may be anything of its shape."""
        return symbol in self.readings.text.declared_for(self.link, before=True)

    @property
    def rests_on_definitions(self) -> bool:
        factors = symbols(*(said.factors for said in self.readings.text.factorisations.values()))
        return any(
            s in self.context.definitions or s in factors for s in symbols(*terms_of(self.claim))
        )

    def is_scalar(self, term: n.Term) -> bool:
        return shape_of(term, self.context).is_scalar

    def is_unknown(self, symbol: n.Symbol) -> bool:
        """Whether it is an unknown of the problem in hand, or a decoration of one."""
        return any(names.plain(w) == names.plain(symbol) for run in self.runs for w in run.unknowns)

    def in_the_unknowns(self, claim: Claim) -> Claim:
        """With θ for θ̂."""
        decorated = (s for s in symbols(*terms_of(claim)) if names.must_be_the_solution(s))
        plain = {
            s: names.plain(s)
            for s in decorated
            if self.is_unknown(s) and s not in self.context.definitions and s not in self.inputs
        }
        return claim.mapped(lambda side: substitute(side, plain))

    def namings(self) -> Iterator[tuple[n.Term, n.Symbol, n.Term]]:
        """Each side that could be a name being defined, its symbol, and the other side."""
        left, right = terms_of(self.settled.claim)
        if self.claim.relation != "=":
            return
        match left:
            case n.Power(n.Symbol() as root, n.Number("2")) if not self.link.before:
                if root.accent == "hat" or (root.name in habits.SQUARED and self.is_cued):
                    yield root, root, n.Root(self.claim.right)
            case n.Inverse(n.Symbol() as matrix) if matrix in self.new and not self.link.before:
                is_claimed = self.is_alone or (self.is_concluded and self.is_declared(matrix))
                if habits.is_capital(matrix) and not is_claimed:
                    yield matrix, matrix, n.Inverse(self.claim.right)
        opens = not self.link.before or all(
            isinstance(side, n.Symbol) for side in (self.head, left)
        )
        if opens and (symbol := names.named(left)):
            yield left, symbol, self.claim.right
        symbol = names.named(right)
        is_result = symbol and self.is_concluded and self.is_declared(symbol)
        if symbol and (symbol not in self.seen or self.is_cued) and not is_result:
            yield right, symbol, self.claim.left
