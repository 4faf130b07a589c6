"""The ½ and 1/n conventions: the factors in front of the loss and of the penalty."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Factor:
    """A number times powers of n and λ. As a string it is LaTeX."""

    number: Fraction = Fraction(1)
    n: int = 0
    lam: int = 0

    def __mul__(self, other: Factor | int) -> Factor:
        other = other if isinstance(other, Factor) else Factor(Fraction(other))
        return Factor(self.number * other.number, self.n + other.n, self.lam + other.lam)

    def __truediv__(self, other: Factor | int) -> Factor:
        other = other if isinstance(other, Factor) else Factor(Fraction(other))
        return self * Factor(1 / other.number, -other.n, -other.lam)

    def of(self, above: str = "", below: str = "") -> str:
        """The LaTeX of the factor times `above` over `below`, as one fraction."""

        def side(number: int, sign: int, rest: str) -> str:
            powers = {"n": sign * self.n, r"\lambda": sign * self.lam}
            letters = [s if k == 1 else f"{s}^{k}" for s, k in powers.items() if k > 0]
            return " ".join(filter(None, [str(number) * (number != 1), *letters, rest])) or "1"

        top, bottom = (
            side(self.number.numerator, 1, above),
            side(self.number.denominator, -1, below),
        )
        return top if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}"

    @property
    def times(self) -> str:
        """To stand before a term, and so nothing for the factor one."""
        return "" if self == ONE else f"{self} "

    def __str__(self) -> str:
        return self.of()


ONE, HALF, ROWS, LAMBDA = Factor(), Factor(Fraction(1, 2)), Factor(n=1), Factor(lam=1)


@dataclass(frozen=True)
class Scale:
    """The objective a‖y − Xθ‖² + bλ‖θ‖²."""

    a: Factor = ONE
    b: Factor = ONE
    is_stated: bool = False
    """If not, each topic has the factors that are customary for it."""

    def or_halves(self) -> Scale:
        """For a topic about gradients, in which it is customary to halve both terms."""
        return self if self.is_stated else Scale(HALF, HALF)

    @property
    def loss(self) -> str:
        return self.a.times

    @property
    def penalty(self) -> str:
        return str(self.b * LAMBDA)

    @property
    def objective(self) -> str:
        return rf"{self.loss}\|y - X\theta\|^2 + {self.penalty} \|\theta\|^2"

    @property
    def rate(self) -> Factor:
        """b/a."""
        return self.b / self.a

    @property
    def ridge(self) -> Factor:
        """What the normal equations add to the diagonal of XᵀX."""
        return self.rate * LAMBDA

    def ratio(self, rows: int) -> Fraction:
        """What turns this λ into that of ‖y − Xθ‖² + λ‖θ‖²."""
        return self.rate.number * Fraction(rows) ** self.rate.n
