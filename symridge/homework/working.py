"""A model answer: the theory, which is derived once, and then one student's numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from symridge.derivation import moves
from symridge.derivation.blackboard import Blackboard, RefusedStepError
from symridge.derivation.lecture import Lecture
from symridge.derivation.minimise import Minimum, minimise
from symridge.derivation.problem import read_problem
from symridge.derivation.steps import Detail, Step
from symridge.document.model import Block, Display, Line, Sentence
from symridge.homework.paper import LAMBDA, Results
from symridge.homework.posing import (
    Ask,
    Brief,
    Drawn,
    OtherAnswer,
    Posed,
    displayed,
    formula,
    prose,
    symbol,
    words,
)
from symridge.numeric.convert import fraction, to_term
from symridge.numeric.symbolic import to_rational
from symridge.ridge.problem import Ridge
from symridge.ridge.scale import Scale
from symridge.ridge.solution import Solution
from symridge.ridge.syllabus import DATA
from symridge.ridge.worked import Worked
from symridge.terms import nodes as n
from symridge.terms.build import add, factors, negate, summands
from symridge.terms.claims import Claim
from symridge.terms.resize import with_sizes
from symridge.terms.sizes import SCALAR
from symridge.terms.tree import symbols

THETA, RIDGE, LEAST_SQUARES = r"\theta", r"\hat\theta", r"\hat\theta_{\text{LS}}"
LOSS, SIZE = r"\|y - X\theta\|^2", r"\|\theta\|^2"
POSITIVE = r"\lambda > 0"
OPENING = f"Let {DATA}, and let ${POSITIVE}$."
WITH_MEAN, WITHOUT_MEAN = "a loss with $1/n$", "a loss without its $1/n$"
_CROSSCHECKED_DIGITS = 15


class Theory(Lecture):
    """The general part of a solution. It must declare every symbol that the numbers will use."""

    minimum: Minimum

    def __init__(self, detail: Detail = Detail.BRIEF) -> None:
        super().__init__("", detail)
        self._terms_read: dict[str, n.Term] = {}
        self._contents: tuple[Step | Block, ...] = ()

    @classmethod
    def minimising(cls, objective: str, *facts: str, detail: Detail = Detail.BRIEF) -> Theory:
        theory, problem = cls(detail), read_problem(objective, THETA, facts)
        theory.board.context = problem.context
        theory.minimum = minimise(theory.board, problem, equations="the normal equations")
        return theory

    def define_estimator(self, scale: Scale) -> None:
        self.define(
            "The normal equations give the minimiser in closed form.",
            rf"{RIDGE} = \arg\min_\theta ({scale.objective})",
            worked_out=moves.minimise,
        )

    def term(self, latex: str | n.Term) -> n.Term:
        if isinstance(latex, n.Term):
            return latex
        if latex not in self._terms_read:
            self._terms_read[latex] = self.vocabulary.term(latex)
        return self._terms_read[latex]

    def contents(self) -> tuple[Step | Block, ...]:
        if not self._contents:
            self._contents = tuple(map(self._respelled, contents_of(self.board)))
        return self._contents


def contents_of(board: Blackboard) -> tuple[Step | Block, ...]:
    return board.finished((), n.Dots()).contents


class Working(Worked):
    """SymPy computes each number, and the judge confirms it in arithmetic of its own."""

    def __init__(self, theory: Theory, drawn: Drawn, brief: Brief) -> None:
        values = {symbol(name): _in_sympy(value) for name, value in drawn.numbers.items()}
        super().__init__(Blackboard(theory.board.context), values)
        self.theory, self.drawn, self.brief = theory, drawn, brief
        self.rows = drawn.numbers["X"].nrows() if "X" in drawn.numbers else 1
        self.asks: list[Ask] = []
        self.quantities: list[Sentence] = []

    @property
    def added(self) -> fmpq:
        """What the normal equations add to the diagonal."""
        return self.drawn.numbers[LAMBDA][0, 0] * self.brief.ratio(self.rows)

    def read(self, latex: str | n.Term) -> n.Term:
        return with_sizes(self.theory.term(latex), self.sizes)

    def state(self, *terms: n.Term) -> None:
        """The question has stated the numbers."""

    def number(self, term: str | n.Term) -> n.Term:
        return self.term(self.value(self.read(term)))

    def in_numbers(self, term: n.Term) -> n.Term:
        """The last operation of a term, with its operands worked out."""
        if isinstance(term, n.Negate):
            return negate(self.in_numbers(term.term))
        if isinstance(term, n.Add):
            return add(*map(self._signed, summands(term)))
        return n.Multiply(tuple(self.over_denominator(self.matrix(f)) for f in factors(term)))

    def evaluate(self, reason: str, *terms: str | n.Term) -> None:
        """The values of several terms, side by side."""
        read = map(self.read, terms)
        claims = [Claim(term, "=", self.over_denominator(self.matrix(term))) for term in read]
        self.board.follows(words(reason), *claims)

    def define(self, reason: str, named: Mapping[str, n.Term]) -> None:
        self.board.define(words(reason), *((symbol(name), term) for name, term in named.items()))

    def work(self, reason: str, name: str, *steps: str | n.Term) -> None:
        """A symbol equals each of these terms, and so its value. The first term defines it."""
        sides = [self.read(step) for step in steps]
        value = self.value(sides[0])
        self.board.name(symbol(name), sides[0])
        self._entries[symbol(name)] = value
        self.chain("{why}", symbol(name), *sides, self.term(value), why=words(reason))

    def solve_again(self, reason: str, name: str, matrix: str | n.Term, vector: str) -> None:
        """A second system, in one step."""
        inverse, right = n.Inverse(self.read(matrix)), self.read(vector)
        numbers = (self.over_denominator(self.matrix(inverse)), self.number(right))
        whole = n.Multiply((*factors(numbers[0]), numbers[1]))
        self.work(reason, name, n.Multiply((inverse, *factors(right))), whole)

    def crosscheck(self, name: str, lam: fmpq | None, penalty: fmpq_mat | None = None) -> Solution:
        """Compare coefficients with the exact solver's, which NumPy and mpmath confirm.

        With no λ, the problem is that of the budget s.
        """
        x, y = (self.drawn.numbers[letter] for letter in "Xy")
        rows = [[int(entry.p) for entry in row] for row in x.tolist()]
        mask = None if penalty is None else [list(map(fraction, row)) for row in penalty.tolist()]
        budget = fraction(self.drawn.numbers["s"][0, 0]) if lam is None else None
        weight = None if lam is None else fraction(lam)
        problem = Ridge(rows, [int(e.p) for e in y.entries()], weight, budget=budget, penalty=mask)
        solution = problem.solve(_CROSSCHECKED_DIGITS).checked()
        require_agreement(self.matrix(symbol(name)), solution.coefficients)
        return solution

    def ask(self, text: str, name: str, by: str | n.Term | None = None, first: int = 1) -> None:
        """The next part asks for this symbol, given `by` a formula. Entries count from `first`."""
        result, whole = self.drawn.results[len(self.asks)], symbol(name)
        require_agreement(self.matrix(whole), _in_sympy(result))
        count = len(result.entries())
        labels = (f"{whole.sub},{k}".lstrip(",") for k in range(first, first + count))
        entries = tuple(replace(whole, sub=label) for label in labels) * (count > 1)
        body = None if by is None else self.read(by)
        self.asks.append(Ask(words(text), whole, "numbers", _exact(result), (), entries, body))

    def expect(self, name: str, *formulas: str) -> None:
        """Numbers that a student gives for this name must be those of one of the formulas."""
        self.quantities += (words(f"${name} = {each}$") for each in formulas)

    def stated(self, lead: str, objective: str) -> list[Block]:
        """The objective in full, and then the numbers."""
        rows = f" $n = {self.rows}$ and" * (symbol("n") in symbols(self.theory.term(objective)))
        shown = formula(rf"J(\theta) = {objective}")
        return [prose(lead), shown, prose(f"with{rows}"), displayed(self.drawn.numbers)]

    def other_lambdas(self, results: Results) -> dict[str, Sequence[fmpq_mat]]:
        return {how: results(self.added * factor) for how, factor in self.rescalings(LAMBDA)}

    def rescalings(self, weight: str) -> Iterator[tuple[str, fmpq]]:
        """The multiples of the penalty's weight that a ½ or a 1/n, dropped or added, leads to."""
        rows = fmpq(self.rows)
        multiples = {"{}/2": fmpq(1, 2), "2 {}": fmpq(2), "n {}": rows, "{}/n": 1 / rows}
        if self.brief.ratio(self.rows) == 2 * rows:
            multiples["{}/(2 n)"] = 1 / (2 * rows)
        for multiple, factor in multiples.items():
            if factor != 1:
                yield f"${multiple.format(weight)}$ in place of ${weight}$", factor

    def _steps(self) -> list[Step | Block]:
        """With short chains on one line, and each step that answers a part saying so."""
        steps, labels = (
            [],
            dict(zip((ask.name for ask in self.asks), ascii_lowercase, strict=False)),
        )
        for step in contents_of(self.board):
            if isinstance(step, Step):
                label = labels.get(step.display.lines[0].left or n.Dots())
                reason = step.explanation + (f" This answers ({label}).",) * bool(label)
                step = replace(
                    step, explanation=reason, display=replace(step.display, flowing=True)
                )
            steps.append(step)
        return steps

    def posed(
        self,
        title: str,
        statement: Sequence[Block],
        objective: str,
        setup: str,
        others: Mapping[str, Sequence[fmpq_mat]],
        main: int = 0,
        given: Sequence[str] = (POSITIVE,),
    ) -> Posed:
        """`others` holds the results under each other convention."""
        asks = []
        for place, ask in enumerate(self.asks):
            found = (OtherAnswer(words(how), _exact(each[place])) for how, each in others.items())
            asks.append(replace(ask, alternatives=tuple(a for a in found if a.exact != ask.exact)))
        pairs = zip(asks, self.drawn.results, strict=True)
        answers = tuple(Line(ask.name, "=", to_term(result)) for ask, result in pairs)
        ending = prose("The final answers are"), Display(answers, boxed=True, flowing=True)
        solution = (*self.theory.contents(), *self._steps(), *ending)
        facts: list[Sentence] = [words(f"${fact}$") for fact in given]
        entries = {e: SCALAR for ask in asks for e in ask.entries if isinstance(e, n.Symbol)}
        return Posed(
            title, tuple(statement), tuple(asks), solution, words(setup),
            {**self.board.context.shapes, **entries}, self.theory.term(objective), tuple(facts),
            self.drawn.numbers, main, quantities=tuple(self.quantities),
        )  # fmt: skip


def require_agreement(found: Any, expected: Any) -> None:
    if list(found) != list(expected):
        raise RefusedStepError(
            f"A worked solution gives {list(found)}, and its cross-check {list(expected)}. The "
            "homework is withheld. Please report this problem."
        )


def _in_sympy(value: fmpq_mat) -> Any:
    return sympy.ImmutableMatrix([list(map(to_rational, row)) for row in value.tolist()])


def _exact(value: fmpq_mat) -> tuple[str, ...]:
    return tuple(map(str, value.entries()))
