"""A problem as it is stated to a reader: its data, its objective and its convention."""

import re
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpq_mat

from symridge.document.model import Block, Display, Line, Paragraph, Sentence, listed, say
from symridge.notation.latex import to_latex
from symridge.ridge.conventions import PARAMETER, ROWS, Convention
from symridge.ridge.dataset import Labels
from symridge.ridge.numbers.values import LAMBDA, Rational, Value
from symridge.ridge.penalty import Intercept
from symridge.ridge.showing import given_term, lines_of
from symridge.terms.build import TWO, UNITY, add, multiply, squared_norm, subtract, transpose
from symridge.terms.claims import Claim
from symridge.terms.nodes import IndexSum, Matrix, Number, Power, Symbol, Term, Words
from symridge.terms.tree import symbols

X, Y, W, P, THETA = map(Symbol, ("X", "y", "W", "P", r"\theta"))
THETA_HAT = Symbol(r"\theta", accent="hat")

_MOST_LISTED = 8
_LETTER_AND_INDEX = re.compile(r"([A-Za-z])_?([0-9]*)")
_INTERCEPTS: dict[Intercept, str] = {
    "free": "The intercept {first} is not penalized.",
    "penalized": "The intercept {first} is penalized too.",
    "none": "",
}


def name_term(name: str, power: int = 1) -> Term:
    """A name such as x or x2 is a letter; any other stays text."""
    letter = _LETTER_AND_INDEX.fullmatch(name)
    base: Term = Words(name)
    if letter and name[-1] != "_":
        base = Symbol(letter[1], sub=letter[2], is_column=name != Y.name)
    return base if power == 1 else Power(base, Number(str(power)))


def name_inline(name: str, power: int = 1) -> Term | str:
    term = name_term(name, power)
    return name if isinstance(term, Words) else term


@dataclass(frozen=True)
class Setting:
    labels: Labels
    rows: int
    intercept: Intercept
    weighted: bool
    standardized: bool
    penalty: fmpq_mat | None
    """P, if the user gave one."""
    notes: tuple[str, ...]
    budget: fmpq | None = None
    convention: Convention | None = None
    parameter: fmpq | None = None
    """λ as it was given, which under a convention is the library's parameter."""
    variable: Any = None
    """The SymPy expression that the user gave for λ."""

    @property
    def names(self) -> tuple[str, ...]:
        powers = (name if n == 1 else f"{name}^{n}" for name, n in self.labels.powers)
        return (*["intercept"] * (self.intercept != "none"), *powers)

    @property
    def unknowns(self) -> list[Symbol]:
        """θ₀ for an intercept, then θ₁, θ₂, …"""
        first = int(self.intercept == "none")
        return [Symbol(THETA.name, sub=str(j)) for j in range(first, first + len(self.names))]

    @property
    def column_labels(self) -> list[Sentence]:
        features: list[Sentence] = [(name_inline(*power),) for power in self.labels.powers]
        return features if self.intercept == "none" else [("intercept",), *features]

    def title(self) -> Sentence:
        features = self.labels.features
        named = listed(list(map(name_inline, features)))
        return say(
            "Ridge regression of {target} on {features}",
            target=name_inline(self.labels.target),
            features=named if 0 < len(features) <= 3 else f"{len(features):,} features",
        )

    def loss(self, theta: Symbol = THETA) -> Term:
        residual = subtract(Y, multiply(X, theta))
        if self.weighted:
            return multiply(transpose(residual), W, residual)
        return squared_norm(residual)

    def size(self, theta: Symbol = THETA) -> Term:
        """What λ multiplies, and the budget bounds."""
        if self.penalty is not None:
            return multiply(transpose(theta), P, theta)
        if self.intercept != "free" and not self.standardized:
            return squared_norm(theta)

        def square(index: str) -> Term:
            return Power(Symbol(theta.name, sub=index, accent=theta.accent), TWO)

        def part(index: str) -> Term:
            return multiply(Symbol("v", sub=index) if self.standardized else UNITY, square(index))

        count = len(self.labels.powers)
        parts = [part(str(j)) for j in range(1, count + 1)]
        if count > 2:
            parts = [IndexSum(part("j"), Symbol("j"), UNITY, Number(str(count)))]
        return add(*[square("0")] * (self.intercept == "penalized"), *parts)

    def objective(self) -> Term:
        if self.budget is not None:
            return self.loss()
        return add(self.loss(), multiply(LAMBDA, self.size()))

    def constraint(self) -> Claim | None:
        return None if self.budget is None else Claim(self.size(), "≤", given_term(self.budget))

    def blocks(self, lam: Value | None, digits: int) -> list[Block]:
        """`lam` is the value of λ in the objective, if it has one."""
        blocks: list[Block] = [Paragraph(self.described())]
        blocks += [Paragraph((" ".join(self.notes),))] if self.notes else []
        opening: Sentence = ("The coefficients minimise",)
        if self.variable is not None and str(self.variable) != "lambda":
            opening = say(
                "With {lam} for {given}, the coefficients minimise",
                lam=LAMBDA,
                given=str(self.variable),
            )
        if self.convention:
            blocks += self._conversion(self.convention, lam, digits)
        elif isinstance(lam, Rational):
            stated = Claim(LAMBDA, "=", given_term(lam.value))
            opening = say("With {lam}, the coefficients minimise", lam=stated)
        if constraint := self.constraint():
            opening = say(
                "Subject to {constraint}, the coefficients minimise", constraint=constraint
            )
        blocks += [Paragraph(opening), Display((Line(None, None, self.objective()),))]
        return blocks + self._symbols()

    def described(self, with_penalty: bool = True) -> Sentence:
        features = self.column_labels[self.intercept != "none" :]
        if len(features) > _MOST_LISTED:
            features = [(f"{len(features):,} features",)]
        ones: list[Sentence] = [("a column of ones",)] * (self.intercept != "none")
        target = name_inline(self.labels.target)
        return say(
            "The data have {rows}. The design matrix {X} holds {columns}"
            + (". " if target == Y else ", and {y} is {target}. ")
            + _INTERCEPTS[self.intercept] * with_penalty,
            rows="one row" if self.rows == 1 else f"{self.rows:,} rows",
            X=X, y=Y, target=target, columns=listed(ones + features), first=self.unknowns[0],
        )  # fmt: skip

    def _conversion(self, convention: Convention, lam: Value | None, digits: int) -> list[Block]:
        known = [Claim(ROWS, "=", Number(str(self.rows)))] * (ROWS in symbols(convention.formula))
        known += (
            [] if self.parameter is None else [Claim(PARAMETER, "=", given_term(self.parameter))]
        )
        text = say(
            "This is the problem of {call}. {reason}. " + ("With {known}, our" if known else "Our")
            + " parameter is therefore",
            call=convention.call, reason=convention.reason, known=listed(known),
        )  # fmt: skip
        lines = [Line(LAMBDA, "=", convention.formula)]
        lines += lines_of(None, lam, digits) if lam else []
        return [Paragraph(text), Display(tuple(lines))]

    def _symbols(self) -> list[Block]:
        """What W, v and P stand for."""
        parts: list[Sentence] = []
        if self.weighted:
            column = self.labels.weights
            source = say(" in {name}", name=name_inline(column)) if column else ""
            parts.append(
                say("{W} is the diagonal matrix of the weights{source}", W=W, source=source)
            )
        variance = "weighted variance" if self.weighted else "variance"
        divisor = "the total weight" if self.weighted else "the number of rows"
        if self.standardized and self.penalty is None:
            text = f"{{v}} is the {variance} of feature {{j}}, with {divisor} as its divisor"
            parts.append(say(text, v=Symbol("v", sub="j"), j=Symbol("j")))
        elif self.standardized:
            text = f"{{P}} is the given penalty matrix times the {variance} of each feature"
            parts.append(say(text, P=P))
        shown = None if self.standardized else self.penalty
        if shown is not None and shown.nrows() > _MOST_LISTED:
            parts.append(say("{P} is the given penalty matrix", P=P))
            shown = None
        units = " The coefficients are in the original units." * self.standardized
        blocks: list[Block] = [Paragraph(("where ", *listed(parts), "." + units))] if parts else []
        if shown is not None:
            matrix = Matrix(tuple(tuple(map(given_term, row)) for row in shown.tolist()))
            lead = "The penalty matrix is" if parts else "with the penalty matrix"
            blocks += [Paragraph((lead,)), Display((Line(P, "=", matrix),))]
        return blocks

    def data(self) -> dict[str, Any]:
        constraint, convention = self.constraint(), self.convention
        return {
            "objective": to_latex(self.objective()),
            "constraint": constraint and to_latex(constraint),
            "target": self.labels.target,
            "rows": self.rows,
            "intercept": self.intercept,
            "convention": convention and {
                "name": convention.name,
                "parameter": None if self.parameter is None else str(self.parameter),
                "lambda": to_latex(convention.formula),
            },
            "notes": list(self.notes),
        }  # fmt: skip
