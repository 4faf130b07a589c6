"""A question of the key, read into terms and numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from symridge.check.reading.source import read_source
from symridge.homework.grading.arithmetic import Arithmetic, agree, column
from symridge.homework.grading.naming import (
    COEFFICIENTS,
    FREE,
    LEAST_SQUARES,
    PENALIZED,
    RIDGE,
    UNPENALIZED,
    Name,
    name_of,
    relettered,
)
from symridge.homework.key import Part, Question
from symridge.inference.prose.given import read_given
from symridge.inference.statements import Statement
from symridge.notation.passages import Formula, Passage, Prose
from symridge.notation.reader import read_term
from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.terms import nodes as n
from symridge.terms.claims import Has, Property
from symridge.terms.tree import map_children, symbols

DESIGN, RESPONSE, PENALTY, INPUT, BUDGET = map(n.Symbol, ("X", "y", r"\lambda", "x", "s"))
MULTIPLIER, EIGENVALUE = n.Symbol(r"\mu"), n.Symbol(r"\sigma")
ROOT_LETTERS = r"\sigma", r"\lambda", r"\mu", "t", "s"
"""Those in which a characteristic polynomial is written."""

_MAY_MEAN: dict[str, list[tuple[str, ...]]] = {
    RIDGE: [(RIDGE, PENALIZED, FREE, "")],
    PENALIZED: [(PENALIZED,), (RIDGE, "")],
    FREE: [(FREE,), ("",)],
    UNPENALIZED: [(LEAST_SQUARES,), (FREE, "")],
}
"""The labels on the sheet that a student's label may stand for, the likeliest first."""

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
    def setup(self) -> list[Passage]:
        return read_source(self.question.setup).passages

    @cached_property
    def given(self) -> list[Statement]:
        stated = [statement for fact in self.question.given for statement in _facts(fact)]
        matrices = {name: _matrix(rows) for name, rows in self.question.numbers.items()}
        square = (name for name, m in matrices.items() if m.nrows() > 1 and m == m.transpose())
        return [
            *stated,
            *(Has(term_of(name), Property.SYMMETRIC) for name in square if name != "X"),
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
        return next((s.name for s in self.symbols if s.name in COEFFICIENTS), COEFFICIENTS[0])

    @cached_property
    def penalty(self) -> n.Symbol:
        """Students call a multiplier λ too."""
        return MULTIPLIER if self.has_budget and PENALTY not in self.symbols else PENALTY

    @cached_property
    def has_budget(self) -> bool:
        return bool(self.kin(name_of(MULTIPLIER)) or self.kin(name_of(PENALTY)))

    @cached_property
    def eigenvalues(self) -> list[Fraction]:
        """Those that the question asks for."""
        return [value for part in self.kin(name_of(EIGENVALUE)) for value in part.numbers]

    @cached_property
    def start(self) -> n.Symbol | None:
        """The weights from which a step of descent is taken."""
        old = n.Symbol(self.letter, "old")
        return old if old in self.meanings else None

    @cached_property
    def _synonyms(self) -> dict[n.Term, n.Term]:
        """What students write for the sheet's names, where the sheet has no other use for it."""
        pairs: list[tuple[str, str]] = []
        if self.has_budget:
            pairs += [(each, self.penalty.name) for each in (r"\lambda^*", r"\hat\lambda")]
        if self.kin(Name(r"\alpha")):
            pairs += [(f"a{entry}", rf"\alpha{entry}") for entry in ("", "_1", "_2", "_3")]
        for letter in COEFFICIENTS if self.start else ():
            for marks, label in (("^{(0)}",), "old"), (("'", "^+", "^{(1)}"), "new"):
                pairs += [(letter + mark, rf"{self.letter}_\mathrm{{{label}}}") for mark in marks]
        terms = ((term_of(theirs), term_of(ours)) for theirs, ours in pairs)
        return {theirs: ours for theirs, ours in terms if theirs not in self.symbols}

    def in_own_letters(
        self, passage: Prose | Formula, others: Mapping[n.Term, n.Term]
    ) -> Prose | Formula:
        taken, others = {symbol.name for symbol in self.symbols}, {**self._synonyms, **others}

        def changed(term: n.Term) -> n.Term:
            if term in others:
                return replace(others[term], span=term.span)
            if term == PENALTY:
                return replace(self.penalty, span=term.span, brackets=term.brackets)
            if isinstance(term, n.Symbol) and self.eigenvalues and term.sub.isdigit():
                term = replace(term, name=EIGENVALUE.name) if term.name in ROOT_LETTERS else term
            if isinstance(term, n.Symbol):
                return term if term.name in taken else relettered(term, self.letter)
            return map_children(term, changed)

        if isinstance(passage, Prose):
            return passage
        sides = (changed(side) if isinstance(side, n.Term) else side for side in passage.sides)
        return replace(passage, sides=tuple(sides))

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
        if question.X and question.y:
            known.setdefault(DESIGN, _matrix(question.X))
            known.setdefault(RESPONSE, exact(question.y))
            known.setdefault(n.Symbol("Y"), exact(question.y))
            known.setdefault(n.Symbol("n"), v.scalar(len(question.y)))
            known[n.Symbol("y", accent="bar")] = _mean(question.y)
        if question.lam is not None and not self.has_budget:
            known.setdefault(PENALTY, exact([question.lam]))
        if self.points:
            known[n.Symbol("x", accent="bar")] = _mean([str(x) for x, _ in self.points])
        for left, right in self.equations():
            is_number = isinstance(left, n.Symbol) and not self.kin(name_of(left))
            if is_number and Arithmetic(known).value(right) is not None:
                known.setdefault(left, right)
        return known

    def equations(self) -> Iterator[tuple[n.Term, n.Term]]:
        for formula in self.setup:
            if isinstance(formula, Formula) and [s.relation for s in formula.signs[:1]] == ["="]:
                left, right = formula.sides[:2]
                if isinstance(left, n.Term) and isinstance(right, n.Term):
                    yield left, right

    @cached_property
    def points(self) -> list[tuple[Fraction, Fraction]]:
        """The data as (x, y), if the model is a straight line."""
        rows, y = self.question.X or (), self.question.y or ()
        if not all(len(row) == 2 and row[0] == "1" for row in rows) or len(rows) != len(y):
            return []
        return [(Fraction(row[1]), Fraction(each)) for row, each in zip(rows, y, strict=True)]

    @cached_property
    def least_squares(self) -> Plain | None:
        return Arithmetic(self.meanings).value(term_of("(X^T X)^{-1} X^T y"))

    @cached_property
    def formulas(self) -> dict[Part, n.Term]:
        """Those of the key that come to its numbers here."""
        written = {part: term_of(part.formula) for part in self.numeric if part.formula}
        values = {part: self.true(formula) for part, formula in written.items()}
        return {
            p: written[p] for p, x in values.items() if x is not None and agree(x, exact(p.exact))
        }

    def true(self, term: n.Term) -> Plain | None:
        answers = {term_of(part.name): exact(part.exact) for part in self.numeric}
        return Arithmetic({**self.meanings, **answers}).value(term)


def _matrix(numbers: Any) -> Plain:
    """From a number, a flat list or rows."""
    rows = [numbers] if isinstance(numbers, str) else numbers
    entries = [exact([row] if isinstance(row, str) else row).entries() for row in rows]
    return v.from_entries(len(rows), len(entries[0]), [e for row in entries for e in row])


def _mean(numbers: Sequence[str]) -> Plain:
    return v.scalar(sum(map(Fraction, numbers), Fraction()) / len(numbers))
