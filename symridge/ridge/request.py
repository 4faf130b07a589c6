"""What a topic is asked for, and the ridge problem in the symbols that the topics share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

lazy import sympy

from symridge.derivation.blackboard import Blackboard
from symridge.derivation.minimise import Minimum
from symridge.derivation.problem import Problem, read_problem
from symridge.derivation.steps import Detail
from symridge.errors import LimitError
from symridge.limits import MAX_WEIGHTED_ROWS
from symridge.ridge.scale import Scale
from symridge.terms.nodes import Symbol
lazy from symridge.derivation.values import exact_matrix
lazy from symridge.ridge.example import work_example

if TYPE_CHECKING:  # A dataclass would load a lazy name that annotates a field.
    from symridge.ridge.problem import Ridge

X, Y, W, P, THETA, LAMBDA = map(Symbol, ("X", "y", "W", "P", r"\theta", r"\lambda"))


@dataclass(frozen=True)
class Loss:
    """A smooth loss in LaTeX, with the λ and the digits at which to work it."""

    text: str
    lam: Fraction
    digits: int


@dataclass(frozen=True)
class Request:
    detail: Detail = Detail.NORMAL
    given: tuple[str, ...] = ()
    data: Ridge | None = None
    values: Mapping[Symbol, Any] = field(default_factory=dict)
    """Other quantities, as exact SymPy matrices."""
    loss: Loss | None = None
    scale: Scale = field(default_factory=Scale)

    @property
    def ratio(self) -> Fraction:
        """What the λ of this objective is multiplied by to give the exact solver's."""
        return self.scale.ratio(self.data.setting.rows) if self.data else Fraction(1)

    def ridge(self, *facts: str, constrained: bool = False) -> tuple[Blackboard, Problem]:
        """The objective that the data call for, or the plain one, and a blackboard for it."""
        loss, size = r"\|y - X\theta\|^2", r"\theta^T \theta" if constrained else r"\|\theta\|^2"
        known = [*facts, *self.given]
        if data := self.data:
            weights, penalty = data.weights, data.penalty
            if weights is not None:
                loss = r"(y - X\theta)^T W (y - X\theta)"
                known += [
                    "W diagonal",
                    "W positive definite" if all(weights.entries()) else "W psd",
                ]
            if penalty != penalty**0:
                size = r"\theta^T P \theta"
                known.append("P positive definite" if penalty.det() else "P psd")
            if (data.lam == 0 or not penalty.det()) and data.design.rank() == len(data.names):
                known.append("X has full column rank")
        loss, half = self.scale.loss + loss, self.scale.b.times
        if constrained:
            problem = read_problem(loss, THETA.name, known, rf"{half}{size} \le {half}s")
        else:
            problem = read_problem(f"{loss} + {self.scale.penalty} {size}", THETA.name, known)
        return Blackboard(problem.context, self.detail), problem

    def numbers(self) -> dict[Symbol, Any]:
        """The exact value of each symbol that has one."""
        assert self.data is not None
        data = self.data
        found = {
            X: data.design.tolist(),
            Y: data.response.tolist(),
            P: data.penalty.tolist(),
            LAMBDA: data.lam,
        }
        numbers = {
            s: exact_matrix(value, s.name) for s, value in found.items() if value is not None
        }
        if data.weights is not None:
            if data.weights.nrows() > MAX_WEIGHTED_ROWS:
                raise LimitError(
                    f"A worked example takes at most {MAX_WEIGHTED_ROWS} rows with weights. For a "
                    "larger table, use symridge solve."
                )
            numbers[W] = sympy.diag(*exact_matrix(data.weights.tolist(), "W")).as_immutable()
        return numbers | dict(self.values)

    def work_example(self, board: Blackboard, minimum: Minimum) -> None:
        if self.data is not None:
            work_example(board, minimum, self)
