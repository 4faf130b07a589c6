"""A lecture worked on a table: the numbers go into the very formulas that it derived."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from flint import fmpq, fmpq_mat

from symridge.derivation.lecture import Lecture, sentence
from symridge.derivation.vocabulary import as_written
from symridge.document.json import plain as in_words
from symridge.document.model import Display, Line, Sentence, Table, listed, say
from symridge.document.phrases import stated
from symridge.errors import LimitError, SymridgeError, UndefinedError
from symridge.inference.prose.given import read_given
from symridge.limits import MAX_SQUARED_ROWS, MAX_WORKED_COLUMNS, MAX_WORKED_ROWS
from symridge.notation.latex import to_latex
from symridge.notation.unicode import to_unicode
from symridge.numeric import values as v
from symridge.numeric.convert import to_term
from symridge.numeric.evaluator import Evaluator
from symridge.numeric.truth import holds
from symridge.ridge.legible import (
    MOST_COLUMNS,
    MOST_ROWS,
    are_decimals,
    decimals,
    forms_of,
    in_decimals,
    is_legible,
    one_cell,
)
from symridge.ridge.request import LAMBDA, Request, X, Y
from symridge.ridge.spectrum import Spectrum, spectrum
from symridge.terms import nodes as n
from symridge.terms.build import TWO, ZERO, add, factors, multiply, power, rational, subtract
from symridge.terms.claims import Claim, Moments
from symridge.terms.context import Context, size_symbol, terms_of
from symridge.terms.resize import sized, with_sizes
from symridge.terms.sizes import Shape, Size
from symridge.terms.tree import map_children, substitute
lazy from symridge.ridge.problem import Ridge

Design = Literal["centred", "with ones", "features"]
"""What X stands for under a free intercept. "features" drops the ones under any intercept."""

_DEFAULT_LAMBDA = Fraction(1)
_DIGITS = 6
_MOST_IN_A_TABLE = 12
_LONGEST_POLYNOMIAL = 4
_LONGEST_ROOT = 28
"""In characters."""


class Numbers:
    def __init__(self, lecture: Lecture, request: Request) -> None:
        assert request.data is not None
        self.lecture, self.board, self.data = lecture, lecture.board, _supported(request.data)
        self._settings, self._values = dict(request.values), dict[n.Symbol, fmpq_mat]()
        self._written: dict[n.Symbol, n.Term] = {}
        self._close: dict[n.Symbol, fmpq_mat] = {}
        """Such as eigenvectors, which are known to many digits and not exactly."""
        self._tolerance, self._skipped = fmpq(0), 0
        self.scale, self.ratio = request.scale, request.ratio
        lecture.heading("With the numbers")
        shapes = r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n"
        lecture.vocabulary.facts([statement for text in shapes for statement in read_given(text)])

    @cached_property
    def lam(self) -> Fraction:
        return self.data.lam or _DEFAULT_LAMBDA

    @cached_property
    def _has_decimals(self) -> bool:
        return are_decimals([*self.data.design.entries(), *self.data.response.entries()])

    def _as_typed(self, term: n.Term) -> n.Term:
        return in_decimals(term) if self._has_decimals else term

    def state_data(
        self, design: Design = "centred", lam: tuple[str, Fraction] | None = None
    ) -> None:
        """`lam` is a value of λ that the lecture has from elsewhere, after words that say so."""
        data, text = self.data, self.data.setting.described()
        x, y = data.design, data.response
        centred = design == "centred" and data.intercept == "free"
        self._skipped = int(centred or design == "features")
        if x.ncols() == self._skipped:
            raise SymridgeError("This topic needs at least one feature beside the intercept.")
        x = fmpq_mat([row[self._skipped :] for row in x.tolist()])
        if centred:
            ones = fmpq_mat(x.nrows(), 1, [1] * x.nrows())
            x, y = (m - ones * (ones.transpose() * m) / x.nrows() for m in (x, y))
            text += sentence(
                " So we work on the centred data, which have the same slopes: the ones are "
                "dropped, and every column and $y$ lose their mean."
            )
        elif design == "features":
            text += sentence(" From here on, $X$ holds the features alone.")
        if lam:
            self.lam, text = lam[1], (*text, " ", *sentence(lam[0]))
        elif data.lam is None:
            text += sentence(r" No value was given for $\lambda$, so we choose one.")
        self.board.write(text)
        self._keep({X: x, Y: y})
        shown = {X: x, Y: y} if x.nrows() <= MOST_ROWS else {}
        self._state(("Define the numbers of this example.",), shown | {LAMBDA: v.scalar(self.lam)})

    def setting(self, name: str) -> fmpq_mat | None:
        """What `--set` gives a symbol or its square."""
        symbol = self._symbol(name)
        for key in symbol, replace(symbol, sup=""):
            if (given := self._settings.pop(key, None)) is not None:
                if not all(entry.is_Rational for entry in given):
                    raise SymridgeError(f"The value of {to_unicode(key)} must be made of numbers.")
                value = fmpq_mat([[fmpq(e.p, e.q) for e in row] for row in given.tolist()])
                shape = self.board.context.shapes[replace(symbol, sup="")]
                wanted = 1 if shape.is_scalar else self._values[X].ncols()
                if 1 not in given.shape or len(given) != wanted:
                    count = "one number" if wanted == 1 else f"a list of {wanted} numbers"
                    raise SymridgeError(f"Here {to_unicode(key)} must be {count}.")
                value = fmpq_mat(wanted, 1, value.entries())
                if shape.is_scalar and value[0, 0] <= 0:
                    raise SymridgeError(f"Here {to_unicode(key)} must be positive.")
                return value if key == symbol else value * value
        return None

    def choose(self, name: str, default: str, why: str) -> None:
        """A quantity from `--set`, or else a default, which `why` puts in words."""
        value = self.setting(name)
        reason = f"Define ${name}$ as it was given."
        if value is None:
            value = self.value(default)
            reason = f"No value was given for ${name}$, so define it as {why}."
            if not is_legible(to_term(value)):
                symbol = self._symbol(name)
                self._values[symbol] = value
                self._written[symbol] = self._numeric(self._term(default))
                with self._sized():
                    self.board.define(sentence(reason), (symbol, self._written[symbol]))
                self.work("Work it out.", name)
                return
        self.give(reason, name, value)

    def give(self, reason: str, name: str, value: fmpq_mat) -> None:
        self._state(sentence(reason), {self._symbol(name): value})

    def _state(self, reason: Sentence, values: dict[n.Symbol, fmpq_mat]) -> None:
        self._keep(values)
        with self._sized():
            self.board.define(reason, *((s, self._written[s]) for s in values))

    def _keep(self, values: dict[n.Symbol, fmpq_mat]) -> None:
        self._values |= values
        self._written |= {s: self._as_typed(to_term(value)) for s, value in values.items()}

    def work(self, reason: str, *lines: str | n.Term | Claim) -> None:
        """The value of each term, or of each formula that was derived."""
        claims = []
        for line in lines:
            sides = [line.left, line.right] if isinstance(line, Claim) else [self._term(line)]
            if isinstance(line, Claim) and isinstance(line.left, n.Symbol):
                self.board.name(line.left, line.right)
            forms = forms_of(self.value(sides[-1]), self._has_decimals)
            left = self._numeric(sides[0])
            for relation, right in [*(("=", self._numeric(s)) for s in sides[1:]), *forms] * bool(
                forms
            ):
                claims.append(Claim(left, relation, right))
                left = right
        with self._sized():
            self.board.follows(sentence(reason), *claims)

    def spell(self, reason: str, *names: str) -> None:
        """Matrices of blocks in full, where a root of λ would spoil their exact values."""
        claims: list[Claim] = []
        for name in map(self._term, names):
            blocks = self.board.context.definitions[self._symbol(names[len(claims)])]
            assert isinstance(blocks, n.Matrix)
            rows = [row for (block,) in blocks.rows for row in self._rows(block)]
            claims.append(Claim(name, "=", self._as_typed(n.Matrix(tuple(rows)))))
        if sum(self._sizes().values()) <= MOST_ROWS and self._sizes()["p"] <= MOST_COLUMNS:
            with self._sized():
                self.board.follows(sentence(reason), *claims)

    def _rows(self, block: n.Term) -> list[tuple[n.Term, ...]]:
        *scale, matrix = factors(block)
        scale = [map_children(root, lambda inner: to_term(self.value(inner))) for root in scale]
        return [
            tuple(multiply(to_term(v.scalar(e)), *scale) if e else ZERO for e in row)
            for row in self.value(matrix).tolist()
        ]

    def is_less(self, small: str, large: str) -> bool:
        return bool(self.value(small)[0, 0] < self.value(large)[0, 0] - self._tolerance)

    def value(self, term: str | n.Term, **at: Fraction | int) -> fmpq_mat:
        """`at` gives an index, or `lam`, a value."""
        term, context = self._term(term), self._context()
        bound = {LAMBDA if k == "lam" else n.Symbol(k): v.scalar(x) for k, x in at.items()}
        evaluate = Evaluator(context, self._values | self._close | bound, {})
        self._require_assumptions(context)
        try:
            value = evaluate(self._numeric(term))
        except UndefinedError:
            name = to_unicode(self.lecture.vocabulary.spelled(term))
            raise SymridgeError(f"On these data {name} is not defined.") from None
        assert isinstance(value, fmpq_mat)
        return value

    def table(self, header: Sequence[str], rows: Sequence[Sequence[fmpq_mat | Sentence]]) -> None:
        def cell(value: fmpq_mat | Sentence) -> Sentence:
            return value if isinstance(value, tuple) else (one_cell(value, self._tolerance),)

        heads = tuple(sentence(text) for text in header)
        self.board.show(Table(heads, tuple(tuple(map(cell, row)) for row in rows)))

    def eigenvalues(self, matrix: str, name: str) -> Spectrum:
        """Show them, with the characteristic polynomial if that is short."""
        value, term = self.value(matrix), self._numeric(self._term(matrix))
        found = spectrum(value)
        size, t = value.nrows(), n.Symbol("t")

        def determinant(root: n.Term) -> n.Term:
            return n.Apply("det", (subtract(multiply(root, n.Identity(Size.of(size))), term),))

        monomials = reversed(list(enumerate(value.charpoly().coeffs())))
        polynomial = add(*(multiply(to_term(v.scalar(c)), power(t, k)) for k, c in monomials if c))
        with self._sized():
            if 1 < size <= _LONGEST_POLYNOMIAL and len(to_unicode(polynomial)) < 70:
                reason = (
                    f"The eigenvalues of ${matrix}$ are the roots of its characteristic polynomial."
                )
                self.board.equals(sentence(reason), determinant(t), polynomial)
            self.board.passed([Claim(determinant(root), "=", ZERO) for root in found.exact if root])
        self._tolerance = found.tolerance
        self.lecture.remark(f"The eigenvalues of ${matrix}$, largest first, are these.")
        short = [
            root if root and len(to_unicode(root)) <= _LONGEST_ROOT else None
            for root in found.exact
        ]
        rows: list[list[Sentence]] = [
            [
                (str(j + 1),),
                *([(root or "no short form",)] if any(short) else []),
                (decimals(v.scalar(found.values[j, j]), _DIGITS),),
            ]
            for j, root in enumerate(short)
        ]
        self.table(["$j$", f"${name}$", *["Decimal"] * any(short)], rows)
        return found

    def bind(self, **values: fmpq_mat) -> None:
        """Values for tables and comparisons, and not for steps. They may be approximate."""
        self._close |= {self._symbol(name): value for name, value in values.items()}

    def by_index(self, text: str, index: str, *columns: str | n.Term) -> None:
        """A table of terms with a row for each value of the index."""
        terms = [self._term(column) for column in columns]
        count = self._context().indices[n.Symbol(index)].offset
        first = f" Only the first {_MOST_IN_A_TABLE} rows are shown." * (count > _MOST_IN_A_TABLE)
        self.lecture.remark(text + first)
        rows: list[list[fmpq_mat | Sentence]] = [
            [(str(k),), *(self.value(term, **{index: k}) for term in terms)]
            for k in range(1, min(count, _MOST_IN_A_TABLE) + 1)
        ]
        titles = (to_latex(self.lecture.vocabulary.spelled(term)) for term in terms)
        self.table([f"${latex}$" for latex in (index, *titles)], rows)

    def by_penalty(self, penalties: Sequence[Fraction], *columns: str | tuple[str, n.Term]) -> None:
        """A table of terms, each perhaps with a title, with a row for each λ."""
        titled = [(f"${c}$", self._term(c)) if isinstance(c, str) else c for c in columns]
        rows = [[v.scalar(k), *(self.value(t, lam=k) for _, t in titled)] for k in penalties]
        self.table([r"$\lambda$", *(title for title, _ in titled)], rows)

    def agrees(self, text: str, coefficients: str | n.Term, lam: Fraction | None = None) -> None:
        """Compare a formula with the exact solver, and have that cross-checked."""
        solution = self.data.at((lam or self.lam) * self.ratio).solve(_DIGITS)
        found = self.value(coefficients).entries()
        solved = [fmpq(e.p, e.q) for e in solution.coefficients][-len(found) :]
        self._require_equal(found, solved)
        self.lecture.remark(f"{text} The fitted model is")
        self.board.show(Display((solution.fitted_equation(),)), solution.crosscheck(15).paragraph())

    def statistic(self, text: str, name: str, formula: Claim) -> None:
        """Show a formula's value, which must be the exact solver's statistic of that name."""
        value = self.value(formula.right)
        solved = self.data.at(self.lam * self.ratio).solve().statistic(name)
        self._require_equal(value.entries(), [fmpq(solved.p, solved.q)])
        first, *rest = (Line(None, *form) for form in forms_of(value, self._has_decimals))
        self.lecture.remark(text)
        self.board.show(Display((replace(first, left=formula.left), *rest)))

    def require_few_rows(self) -> None:
        """For a lecture that forms a matrix with a row and a column for each observation."""
        if self.data.setting.rows > MAX_SQUARED_ROWS:
            raise LimitError(
                f"This topic is worked on at most {MAX_SQUARED_ROWS} rows. For a larger table, "
                "use symridge solve."
            )

    def close(self) -> None:
        if self._settings:
            unused = listed(list(self._settings))
            self.board.write(say("What was given for {unused} plays no part here.", unused=unused))

    def _require_equal(self, found: list[fmpq], solved: list[fmpq]) -> None:
        if any(abs(a - b) > self._tolerance for a, b in zip(found, solved, strict=True)):
            raise SymridgeError("The worked example does not agree with the exact solver.")

    def _require_assumptions(self, context: Context) -> None:
        evaluate = Evaluator(context, self._values, {})
        context = context.undefining(self._values)
        for fact in self.board.context.facts:
            if isinstance(fact, Moments):
                continue
            sides = [self._numeric(term) for term in terms_of(fact)]
            if {*context.reached(sides)} <= {*context.definitions, *self._values}:
                if isinstance(fact, Claim):
                    met = holds(Claim(sides[0], fact.relation, sides[1]), evaluate)
                else:
                    met = holds(replace(fact, term=sides[0]), evaluate)
                if not met:
                    raise SymridgeError(
                        f"This topic assumes that {in_words(stated(fact))}, and with these numbers "
                        "that is not so."
                    )

    def _term(self, term: str | n.Term) -> n.Term:
        return self.lecture.vocabulary.term(term)

    def _symbol(self, name: str) -> n.Symbol:
        """σ² counts as one symbol, so that it may be rational where σ is not."""
        match as_written(name):
            case n.Power(n.Symbol() as symbol, exponent) if exponent == TWO:
                return replace(symbol, sup="2")
            case written:
                assert isinstance(written, n.Symbol)
                return written

    def _sizes(self) -> dict[str, int]:
        return dict(zip("np", v.dimensions(self._values[X]), strict=True))

    def _numeric(self, term: n.Term) -> n.Term:
        squares = {n.Power(replace(s, sup=""), TWO): s for s in self._values if s.sup == "2"}
        return with_sizes(substitute(term, squares), self._sizes())

    def _context(self) -> Context:
        """The lecture's symbols with the table's sizes and numbers, and no assumption."""
        symbolic, sizes = self.board.context, self._sizes()
        definitions = {s: self._numeric(term) for s, term in symbolic.definitions.items()}
        definitions |= {size_symbol(name): rational(size) for name, size in sizes.items()}
        return replace(
            symbolic,
            shapes={s: sized(shape, sizes) for s, shape in symbolic.shapes.items()},
            facts=(),
            definitions=definitions | self._written,
            indices={i: sized(Shape(k, k), sizes).rows for i, k in symbolic.indices.items()},
        )

    @contextmanager
    def _sized(self) -> Iterator[None]:
        symbolic, self.board.context = self.board.context, self._context()
        yield
        self.board.context = symbolic


def _supported(data: Ridge) -> Ridge:
    setting, model = data.setting, data.model
    options = {
        "weights": setting.weighted,
        "a penalty matrix": setting.penalty is not None,
        "standardizing": setting.standardized,
        "a budget": setting.budget is not None,
    }
    for option, is_used in options.items():
        if is_used:
            raise SymridgeError(
                f"This topic is worked for plain ridge with a given λ, so not with {option}. "
                "The topics normal-equations and kkt take that."
            )
    if data.lam == 0:
        raise SymridgeError("This topic assumes that λ > 0. For λ = 0, derive normal-equations.")
    if model.design.rows > MAX_WORKED_ROWS or model.size > MAX_WORKED_COLUMNS:
        raise LimitError(
            f"A worked example takes at most {MAX_WORKED_ROWS:,} rows and {MAX_WORKED_COLUMNS} "
            "coefficients. For a larger table, use symridge solve."
        )
    return data
