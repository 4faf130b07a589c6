"""What the checker decides about each step, before any diagnosis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from symridge.check.links import Link
from symridge.errors import ShapeError, Span
from symridge.proof.verdict import Verdict
from symridge.terms.claims import Claim, Fact
from symridge.terms.context import Context
from symridge.terms.nodes import Symbol
from symridge.terms.sizes import Shape


@dataclass(frozen=True)
class Attempt:
    """One way to read a step: a claim whose meaning is settled, and what it is judged under."""

    claim: Claim
    context: Context


@dataclass(frozen=True)
class Trial:
    """A wrong step, and the means to try other lines in its place."""

    claim: Claim
    """As the reader made it."""
    attempts: Callable[[Claim], Sequence[Attempt]]
    """The readings of a line in this place, of which one must pass. The last assumes the most.
    Raises a SymridgeError if the line's shapes do not fit or it has no meaning."""
    misfit: ShapeError | None = None


@dataclass(frozen=True)
class Ruling:
    link: Link
    verdict: Verdict
    reason: str
    warnings: tuple[str, ...] = ()
    """Abuses of notation that were judged by their evident meaning."""
    conditions: tuple[Fact, ...] = ()
    facts: tuple[Fact, ...] = ()
    """The stated facts that bore on the step."""
    habits: tuple[Fact, ...] = ()
    """The facts that bore on it and were taken from the field's habits."""
    shapes: Mapping[Symbol, Shape] = field(default_factory=dict)
    marked: Span | None = None
    """The part that could not be read, or whose shape does not fit."""
    trial: Trial | None = None
    cause: Link | None = None
    """For a carried step, the wrong one that it inherits from."""

    @property
    def is_misfit(self) -> bool:
        return self.trial is not None and self.trial.misfit is not None
