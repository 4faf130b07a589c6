"""The true coefficients and the noise, which the figure of bias and variance assumes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from symridge.errors import SymridgeError
from symridge.notation.unicode import to_unicode
from symridge.ridge.derive import _name, _values
from symridge.ridge.figures.outline import require_moderate
from symridge.terms.nodes import Symbol

_BETA, _SIGMA, _VARIANCE = Symbol(r"\beta"), Symbol(r"\sigma"), Symbol(r"\sigma", sup="2")


@dataclass(frozen=True)
class Truth:
    """The defaults are those of the topic bias-variance."""

    beta: tuple[fmpq, ...] = ()
    """Without a free intercept. If empty, the least-squares estimate."""
    noise: fmpq = field(default_factory=lambda: fmpq(1))
    """σ²."""


def taken_by_truth(values: Mapping[str, Any]) -> dict[str, Any]:
    return {k: value for k, value in values.items() if _name(k) in (_BETA, _SIGMA, _VARIANCE)}


def read_truth(values: Mapping[str, Any], size: int) -> Truth:
    given: dict[Symbol, tuple[fmpq, ...]] = {}
    for symbol, matrix in _values(values).items():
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
    (sigma,) = given.get(_SIGMA, (fmpq(1),))
    return Truth(given.get(_BETA, ()), *given.get(_VARIANCE, (sigma**2,)))
