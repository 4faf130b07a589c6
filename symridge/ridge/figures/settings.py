"""What a figure may be given beside its problem: the true β and σ², or several values of λ."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from symridge.errors import LimitError, SymridgeError
from symridge.notation.unicode import to_unicode
from symridge.ridge.figures.outline import require_moderate
from symridge.ridge.named_values import named_symbol, read_values
from symridge.terms.nodes import Symbol
lazy from symridge.ridge.inputs import read_grid

_MOST_LAMBDAS = 5
_BETA, _SIGMA, _VARIANCE = Symbol(r"\beta"), Symbol(r"\sigma"), Symbol(r"\sigma", sup="2")


@dataclass(frozen=True)
class Truth:
    """The defaults are those of the topic bias-variance."""

    beta: tuple[fmpq, ...] = ()
    """Without a free intercept. If empty, the least-squares estimate."""
    noise: fmpq = field(default_factory=lambda: fmpq(1))
    """σ²."""


def taken_by_truth(values: Mapping[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in values.items() if named_symbol(k) in (_BETA, _SIGMA, _VARIANCE)}


def read_truth(values: Mapping[str, Any], size: int) -> Truth:
    if not isinstance(values, Mapping):
        raise SymridgeError('The values are a dict, such as {"sigma^2": 4}.')
    given: dict[Symbol, tuple[fmpq, ...]] = {}
    for symbol, matrix in read_values(values).items():
        name, wanted = to_unicode(symbol), size if symbol == _BETA else 1
        if symbol not in (_BETA, _SIGMA, _VARIANCE):
            raise SymridgeError(f"This figure takes beta, and sigma^2 or sigma, but no {name}.")
        if 1 not in matrix.shape or len(matrix) != wanted or not all(e.is_Rational for e in matrix):
            count = "one number" if wanted == 1 else f"a list of {wanted} numbers"
            raise SymridgeError(f"Here {name} must be {count}.")
        if symbol != _BETA and matrix[0] <= 0:
            raise SymridgeError(f"Here {name} must be positive.")
        for entry in matrix:
            require_moderate(entry.p, entry.q, name, 30)
        given[symbol] = tuple(fmpq(entry.p, entry.q) for entry in matrix)
    if _SIGMA in given and _VARIANCE in given:
        raise SymridgeError("Give σ or σ², not both.")
    (sigma,) = given.get(_SIGMA, (fmpq(1),))
    return Truth(given.get(_BETA, ()), *given.get(_VARIANCE, (sigma**2,)))


def read_lambdas(grid: Any) -> list[fmpq] | None:
    """Without zero, since least squares is always drawn."""
    if grid is None:
        return None
    penalties = [lam for lam in read_grid(grid) if lam]
    if len(penalties) > _MOST_LAMBDAS:
        raise LimitError(f"A figure has room for {_MOST_LAMBDAS} values of λ above zero.")
    for lam in penalties:
        require_moderate(int(lam.p), int(lam.q), "A λ in the grid")
    return penalties
