"""What a document has established up to some line."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from symridge.terms import nodes as n
from symridge.terms.build import transpose
from symridge.terms.claims import Claim, Fact
from symridge.terms.context import Context
from symridge.terms.sizes import Shape


@dataclass(frozen=True)
class Objective:
    term: n.Term
    unknowns: tuple[n.Symbol, ...] = field(compare=False)

    def stationarity(self, shapes: Mapping[n.Symbol, Shape]) -> tuple[Claim, ...]:
        return tuple(
            Claim(n.Derivative(self.term, (w,)), "=", n.Zero(shapes[w])) for w in self.unknowns
        )


@dataclass(frozen=True)
class Run:
    """Equations that have been imposed on the unknowns, and what has come of them."""

    unknowns: tuple[n.Symbol, ...]
    equations: tuple[Claim, ...] = ()
    solved: Mapping[n.Symbol, n.Term] = field(default_factory=dict)
    names: tuple[n.Symbol, ...] = ()
    """The decorated symbols, such as θ̂, that the text has used for the solution."""
    objective: Objective | None = None
    conditions: tuple[Claim, ...] = ()
    """Further equations, such as complementary slackness, that do not determine the unknowns."""

    @property
    def is_solved(self) -> bool:
        return set(self.unknowns) <= set(self.solved)

    @property
    def open_equations(self) -> tuple[Claim, ...]:
        """Those that the solved forms do not already satisfy."""
        return (() if self.is_solved else self.equations) + self.conditions


@dataclass(frozen=True)
class Example:
    """The numbers of a worked example. They count only for the lines that contain numbers."""

    values: Mapping[n.Symbol, n.Term] = field(default_factory=dict)
    equations: tuple[Claim, ...] = ()
    squares: Mapping[n.Term, n.Term] = field(default_factory=dict)
    """δ² = 2 keeps a line exact, where δ = √2 would not."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    section: int | None = None
    """Where the text last gave a number; None if all are from a table."""

    def __bool__(self) -> bool:
        return bool(self.values or self.equations)


@dataclass(frozen=True)
class Knowledge:
    context: Context
    """The definitions, and the equations that are assumed throughout."""
    bounds: tuple[Claim, ...] = ()
    """Inequalities, which matter only to other inequalities."""
    rewrites: Mapping[n.Term, n.Term] = field(default_factory=dict)
    """Terms that stand for others, as the gradient of a function that is not given."""
    objectives: tuple[Objective, ...] = ()
    """The latest first."""
    run: Run | None = None
    example: Example = field(default_factory=Example)
    assumed: tuple[Fact, ...] = ()
    """Until the section ends."""
    case: tuple[Claim, ...] = ()
    """Until the text moves on."""
    variables: tuple[n.Symbol, ...] = ()
    """What a constraint brings in beside the unknown, for the Lagrangian to depend on."""
    opaque: frozenset[n.Symbol] = frozenset()
    """Symbols whose definitions could not be used."""

    def defining(self, symbol: n.Symbol, body: n.Term, *parameters: n.Symbol) -> Knowledge:
        context = self.context.undefining([symbol]).defining(symbol, body, *parameters)
        return replace(self, context=context, opaque=self.opaque - {symbol})

    def undefining(self, symbols: Collection[n.Symbol]) -> Knowledge:
        return replace(self, context=self.context.undefining(symbols))

    def assuming(self, fact: Fact) -> Knowledge:
        return replace(self, context=self.context.assuming(fact))

    def rewriting(self, old: n.Term, new: n.Term) -> Knowledge:
        """A derivative is rewritten in both its layouts."""
        rewrites = {**self.rewrites, old: new}
        if isinstance(old, n.Derivative):
            rewrites[replace(old, flipped=not old.flipped)] = transpose(new)
        return replace(self, rewrites=rewrites)

    def minimising(self, objective: Objective) -> Knowledge:
        others = (other for other in self.objectives if other != objective)
        return replace(self, objectives=(objective, *others)[:3])
