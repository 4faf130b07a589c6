"""The small made-up problems that figures show where there is no table."""

from dataclasses import dataclass, replace
from typing import Any

from symridge.ridge.figures.outline import Outline
lazy from symridge.ridge.problem import Ridge


@dataclass(frozen=True)
class Example:
    rows: str
    """Parted by semicolons, each with its features and then its response."""
    intercept: str = "none"
    degree: int = 1

    def outline(self) -> Outline:
        features = len(self.rows.partition(";")[0].split()) - 1
        return Outline(features * self.degree, features, self.intercept == "free", self.degree)

    def problem(self, **options: Any) -> Ridge:
        """The options are those of Ridge."""
        rows = [row.split() for row in self.rows.split(";")]
        options = {"intercept": self.intercept, "degree": self.degree, **options}
        return Ridge([row[:-1] for row in rows], [row[-1] for row in rows], **options)


# XᵀX = [3 2; 2 6] has the eigenvalues 7 and 2, and least squares is (4, 1).
_PLANE = Example("1 2 6; 1 1 5; 1 -1 3")
_CORRELATED = Example(
    "2 2 1 0 4; 1 2 0 1 3; -1 -1 1 1 0; -2 -1 -1 0 -5; 0 1 1 -1 -1; 1 0 -1 -1 1; -1 -2 0 1 2"
)
_WAVE = Example(
    "-1 0.9; -0.8 0.6; -0.6 0.3; -0.4 1.1; -0.2 0.9; 0 2.1; 0.2 2.9; 0.4 2.6; 0.6 3.6; 0.8 2.9; "
    "1 3.1",
    "free",
)
POLYNOMIAL = replace(_WAVE, degree=9)

EXAMPLES = {
    "geometry": _PLANE,
    "spectral": _PLANE,
    "path": _CORRELATED,
    "bias-variance": Example("1 1 2; 1 0 0; 0 1 1; 1 1 1"),
    "fit": _WAVE,
}
