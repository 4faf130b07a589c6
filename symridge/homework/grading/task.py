"""A question of the key, read into terms and numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from symridge.check.reading.source import read_source
from symridge.homework.grading.arithmetic import Arithmetic, agree, column
from symridge.homework.grading.naming import (
    FREE,
    LEAST_SQUARES,
    PENALIZED,
    RIDGE,
    UNPENALIZED,
    Name,
    name_of,
)
from symridge.homework.key import Part, Question
from symridge.inference.prose.given import read_given
from symridge.inference.statements import Statement
from symridge.notation.formulas import read_formulas
from symridge.notation.latex import to_latex
from symridge.notation.passages import Formula, Passage
from symridge.notation.reader import read_term
from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.ridge.lettering import Letter, Lettering
from symridge.terms import nodes as n
from symridge.terms.claims import Has, Property
from symridge.terms.tree import symbols

INPUT = n.Symbol("x")
ROOT_LETTERS = r"\sigma", r"\lambda", r"\mu", "t", "s"
"""Those in which a characteristic polynomial is written."""

_MAY_MEAN: dict[str, list[tuple[str, ...]]] = {
    RIDGE: [(RIDGE, PENALIZED, FREE, "")],
    PENALIZED: [(PENALIZED,), (RIDGE, "")],
    FREE: [(FREE,), ("",)],
    UNPENALIZED: [(LEAST_SQUARES,), (FREE, "")],
}
"""The labels on the sheet that a student's label may stand for, the likeliest first."""

_BY_ENTRIES = {
    "e": r"(I - \operatorname{diag}(\operatorname{diag}(H)))^{-1} (y - \hat y)",
    "f": r"(\operatorname{diag}(\sigma) + \lambda I)^{-1} \sigma",
}
"""Formulas for the vectors that are found entry by entry, for which the key has none."""

term_of = lru_cache(maxsize=1024)(read_term)
_facts = lru_cache(maxsize=1024)(read_given)


def exact(numbers: Sequence[str]) -> Plain:
    return column(list(map(Fraction, numbers)))


def parts_of(question: Question) -> Sequence[Part]:
    return question.parts or (Part("a", r"\hat{\theta}", "numbers", question.answer),)


class Task:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.parts = parts_of(question)
        self.numeric = [part for part in self.parts if part.kind == "numbers"]
        self.names = {
            part: name_of(term_of(part.name)) or Name(part.name)
            for part in self.parts
            if part.kind != "proof"
        }

    @cached_property
    def _lettering(self) -> Lettering:
        written = {usual: term_of(theirs) for usual, theirs in self.question.letters.items()}
        return Lettering(
            {usual: Letter(symbols(t)[0], isinstance(t, n.Power)) for usual, t in written.items()}
        )

    def spelled(self, usual: n.Term) -> n.Term:
        """In the letters of the sheet."""
        return self._lettering(usual) if self.question.letters else usual

    def term(self, usual: str) -> n.Term:
        return self.spelled(term_of(usual))

    def name(self, usual: str) -> str:
        """The sheet's letter for a usual one."""
        return symbols(self.spelled(n.Symbol(usual)))[0].name

    @cached_property
    def setup(self) -> list[Passage]:
        return read_source(self.question.setup).passages

    @cached_property
    def given(self) -> list[Statement]:
        stated = [statement for fact in self.question.given for statement in _facts(fact)]
        if self.question.X and self.term("n") in self.symbols:
            stated += _facts(f"{to_latex(self.term('n'))} = {len(self.question.X)}")
        matrices = {name: _matrix(rows) for name, rows in self.question.numbers.items()}
        design = self.term("X")
        square = (name for name, m in matrices.items() if m.nrows() > 1 and m == m.transpose())
        return [
            *stated,
            *(Has(term_of(name), Property.SYMMETRIC) for name in square if term_of(name) != design),
        ]

    @cached_property
    def symbols(self) -> list[n.Symbol]:
        """Those that the question itself uses."""
        formulas = (passage for passage in self.setup if isinstance(passage, Formula))
        sides = [side for each in formulas for side in each.sides if isinstance(side, n.Term)]
        return symbols(*(term_of(part.name) for part in self.parts), *sides)

    @cached_property
    def letter(self) -> str:
        """That of the coefficients."""
        return self.name(r"\theta")

    @cached_property
    def penalty(self) -> n.Term:
        """Its weight, which under a budget is the multiplier."""
        return self.term(r"\mu" if self.has_budget else r"\lambda")

    @cached_property
    def has_budget(self) -> bool:
        return bool(self.kin(name_of(self.term(r"\mu"))))

    @cached_property
    def eigenvalues(self) -> list[Fraction]:
        """Those that the question asks for."""
        return [value for part in self.kin(name_of(self.term(r"\sigma"))) for value in part.numbers]

    @cached_property
    def start(self) -> n.Symbol | None:
        """The weights from which a step of descent is taken."""
        old = n.Symbol(self.letter, "old")
        return old if old in self.meanings else None

    def kin(self, name: Name | None, kind: str = "numbers") -> list[Part]:
        """The parts that this may be a name of."""
        same = [
            part
            for part, own in self.names.items()
            if name and part.kind == kind and own.base == name.base
            if own.entry is None or own.entry == name.entry
        ]
        if not name or not name.label:
            return same
        labels = _MAY_MEAN.get(name.label, [(name.label,)])
        found = ([part for part in same if self.names[part].label in each] for each in labels)
        return next(filter(None, found), [])

    @cached_property
    def meanings(self) -> dict[n.Term, n.Term | Plain]:
        """The numbers and definitions on the sheet, and the usual summaries of its data."""
        question, known = self.question, dict[n.Term, n.Term | Plain]()
        fixed: dict[str, Any] = {"X": question.X, "y": question.y, r"\lambda": question.lam}
        stated = question.numbers or fixed
        for name, numbers in stated.items():
            if numbers is not None:
                known[term_of(name)] = _matrix(numbers)
        if question.X:
            known.setdefault(self.term("X"), _matrix(question.X))
            known.setdefault(self.term("n"), v.scalar(len(question.X)))
        if question.y:
            known.setdefault(self.term("y"), exact(question.y))
            known.setdefault(n.Symbol("Y"), exact(question.y))
            known[self.term(r"\bar y")] = _mean(question.y)
            known |= {self.term(f"y_{k}"): exact([y]) for k, y in enumerate(question.y[:9], 1)}
        if question.lam is not None and not self.has_budget:
            known.setdefault(self.penalty, exact([question.lam]))
            if isinstance(self.penalty, n.Power):
                known[self.penalty.base] = n.Root(self.penalty)
        if self.points:
            known[n.Symbol("x", accent="bar")] = _mean([str(x) for x, _ in self.points])
        for left, right in self.equations():
            is_number = isinstance(left, n.Symbol) and not self.kin(name_of(left))
            if is_number and Arithmetic(known).value(right) is not None:
                known.setdefault(left, right)
        return known

    @cached_property
    def data(self) -> dict[n.Term, Plain]:
        """The vectors and matrices on the sheet."""
        numbers = ((k, each) for k, each in self.meanings.items() if not isinstance(each, n.Term))
        return {name: each for name, each in numbers if len(each.entries()) > 1}

    def equations(self) -> Iterator[tuple[n.Term, n.Term]]:
        return _equations(self.setup)

    @cached_property
    def quantities(self) -> dict[n.Term, list[n.Term]]:
        """What each usual name may stand for."""
        found = defaultdict(list)
        passages = (each for text in self.question.quantities for each in read_formulas(text))
        for left, right in _equations(passages):
            found[self.undecorated(left)].append(right)
        return dict(found)

    def undecorated(self, term: n.Term) -> n.Term:
        """Ĥ, H_λ and H(λ) are H, and Cov(θ̂) is Var(θ)."""
        match term:
            case n.Symbol(letter, sub) if (name := name_of(term)) and name.entry is None:
                is_bare = name.label in ("", RIDGE) or sub == self.name(r"\lambda")
                return n.Symbol(letter) if is_bare else term
            case n.Multiply((n.Symbol("H") as head, argument)) if argument.brackets:
                return self.undecorated(head) if argument == self.penalty else term
            case n.Apply(operator, (n.Symbol() as inner,)):
                return n.Apply("Var" if operator == "Cov" else operator, (self.undecorated(inner),))
        return term

    def formulas_for(self, name: n.Term) -> Sequence[n.Term]:
        """The likeliest first."""
        return self.quantities.get(self.undecorated(name), ()) if self.quantities else ()

    @cached_property
    def points(self) -> list[tuple[Fraction, Fraction]]:
        """The data as (x, y), if the model is a straight line."""
        rows, y = self.question.X or (), self.question.y or ()
        if not all(len(row) == 2 and row[0] == "1" for row in rows) or len(rows) != len(y):
            return []
        return [(Fraction(row[1]), Fraction(each)) for row, each in zip(rows, y, strict=True)]

    @cached_property
    def least_squares(self) -> Plain | None:
        return Arithmetic(self.meanings).value(self.term("(X^T X)^{-1} X^T y"))

    @cached_property
    def formulas(self) -> dict[Part, n.Term]:
        """Those that come to the key's numbers here."""
        written = {
            part: self.term(formula)
            for name, formula in _BY_ENTRIES.items()
            for part in self.kin(Name(self.name(name)))
        }
        written |= {part: term_of(part.formula) for part in self.numeric if part.formula}
        values = {part: self.true(formula) for part, formula in written.items()}
        return {
            p: written[p] for p, x in values.items() if x is not None and agree(x, exact(p.exact))
        }

    def true(self, term: n.Term) -> Plain | None:
        answers = {term_of(part.name): exact(part.exact) for part in self.numeric}
        return Arithmetic({**self.meanings, **answers}).value(term)


def _equations(passages: Iterable[Passage]) -> Iterator[tuple[n.Term, n.Term]]:
    for formula in passages:
        if isinstance(formula, Formula) and [s.relation for s in formula.signs[:1]] == ["="]:
            left, right = formula.sides[:2]
            if isinstance(left, n.Term) and isinstance(right, n.Term):
                yield left, right


def _matrix(numbers: Any) -> Plain:
    """From a number, a flat list or rows."""
    rows = [numbers] if isinstance(numbers, str) else numbers
    entries = [exact([row] if isinstance(row, str) else row).entries() for row in rows]
    return v.from_entries(len(rows), len(entries[0]), [e for row in entries for e in row])


def _mean(numbers: Sequence[str]) -> Plain:
    return v.scalar(sum(map(Fraction, numbers), Fraction()) / len(numbers))
