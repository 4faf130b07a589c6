"""What the names in a student's arithmetic stand for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce

from flint import fmpq

from symridge.homework.grading.answers import first_index
from symridge.homework.grading.arithmetic import Arithmetic, agree
from symridge.homework.grading.naming import LEAST_SQUARES, Name, name_of
from symridge.homework.grading.quantities import as_entry
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import Task, exact
from symridge.homework.grading.unknowns import root_letters
from symridge.homework.key import Part
from symridge.inference.habits import OBJECTIVES
from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, rational
from symridge.terms.tree import symbols, walk

_ANY_POINT = [f"{(-1) ** k * (97 + 31 * k)}/{13 + 4 * k}" for k in range(20)]

type Values = Mapping[Part, Plain]


def is_a_name(side: object) -> bool:
    """A symbol or a word, perhaps with an argument."""
    return isinstance(side, n.Symbol | n.Words | n.Multiply) and name_of(side) is not None


def likeliest(formulas: Sequence[n.Term], numbers: n.Term, arithmetic: Arithmetic) -> n.Term:
    """The formula that comes to the numbers, or else the first."""
    written, values = replace(arithmetic, rounded=True)(numbers), map(arithmetic.value, formulas)
    pairs = zip(formulas, values, strict=True)
    return next(
        (f for f, value in pairs if value is not None and agree(value, written)), formulas[0]
    )


@dataclass
class Meanings:
    task: Task
    statements: Sequence[Statement]
    defined: dict[n.Term, n.Term] = field(default_factory=dict)
    """The student's own names, so far."""
    functions: dict[n.Term, n.Term] = field(default_factory=dict)
    """The objectives, as terms in the coefficients."""

    def __post_init__(self) -> None:
        for left, right in self.task.equations():
            if name := self._function(left):
                self.functions[name] = right

    def readings(self, part: Part | None, values: Values) -> list[Arithmetic]:
        """θ is the part that a statement answers. Elsewhere it may be any solution in hand.
        The parts have their true values, unless `values` has others."""
        task, known = self.task, {**self.task.meanings, **self.defined}
        family = task.kin(Name(task.letter))
        meant = [part] if part in family else [*family, None]
        found = [Arithmetic(known, partial(self._meaning, each, values)) for each in meant]
        is_plain = part is None or task.names[part].label == LEAST_SQUARES
        if is_plain and self._tries_no_penalty:
            found += [replace(each, meanings={**known, task.penalty: ZERO}) for each in found]
        if task.start:
            found.append(replace(found[0], meanings={**known, n.Symbol(task.letter): task.start}))
        for root in task.eigenvalues if part is None else ():
            roots = dict.fromkeys(self.roots, rational(root))
            found.append(replace(found[0], meanings={**known, **roots}))
        return found

    @cached_property
    def roots(self) -> set[n.Term]:
        """The letters that stand for an eigenvalue."""
        return root_letters(self.task, self.statements)

    @cached_property
    def _written(self) -> list[n.Symbol]:
        return symbols(*(term for statement in self.statements for term in statement.terms))

    def rescaled(self, reading: Arithmetic) -> Iterator[Arithmetic]:
        """With the penalty's weight as a ½ or a 1/n, dropped or added, would make it."""
        task, rows = self.task, len(self.task.question.X or "1")
        if (weight := task.true(task.penalty)) is not None:
            for factor in fmpq(2), fmpq(rows), fmpq(1, 2), fmpq(1, rows), fmpq(1, 2 * rows):
                yield replace(reading, meanings={**reading.meanings, task.penalty: weight * factor})

    def anywhere(self) -> Arithmetic | None:
        """With coefficients that solve nothing, for what must hold at every point."""
        if not (family := self.task.kin(Name(self.task.letter))):
            return None
        point = exact(_ANY_POINT[: len(family[0].exact)])
        return self.readings(family[0], dict.fromkeys(family, point))[0]

    def has_objective(self, side: object) -> bool:
        nodes = walk(side) if isinstance(side, n.Term) else ()
        return any(isinstance(node, n.Derivative) or node in self.functions for node in nodes)

    def _function(self, term: object) -> n.Symbol | None:
        """The J of J(θ) or J(θ₀, θ₁)."""
        match term:
            case n.Multiply((n.Symbol() as name, n.Symbol() | n.Listing() as argument)):
                is_of_theta = all(
                    (s.name, s.sup, s.sub.isalpha()) == (self.task.letter, "", False)
                    for s in symbols(argument)
                    if s != self.task.penalty
                )
                is_of_theta &= argument != self.task.penalty
                if argument.brackets and is_of_theta and name.name in OBJECTIVES:
                    return name
        return None

    def sets_no_penalty(self, statement: Statement) -> bool:
        return statement.sides == [self.task.penalty, ZERO]

    @cached_property
    def _tries_no_penalty(self) -> bool:
        return any(map(self.sets_no_penalty, self.statements))

    def define(self, statement: Statement) -> bool:
        """Whether it gives a name a meaning, as A = XᵀX + λI and det = 44 do."""
        head, arithmetic = statement.head, self.readings(None, {})[0]
        function = self._function(head)
        if not isinstance(head, n.Term) or not (function or is_a_name(head)):
            return False
        body, is_equation = statement.sides[1], statement.signs[0].relation in ("=", ":=", "≈")
        if not is_equation or not isinstance(body, n.Term) or arithmetic.value(body) is None:
            return False
        if function:
            return (
                function not in self.functions and self.functions.setdefault(function, body) is body
            )
        if head in self.roots and self._is_solved_for(head):
            return False
        if (formulas := self.task.formulas_for(head)) and head not in self.defined:
            return self._takes_usual_name(head, body, formulas, arithmetic)
        if head in self.defined:
            works_it_out = symbols(self.defined[head]) and not symbols(body)
            if works_it_out or head in symbols(body):
                return False
        elif arithmetic.value(head) is not None:
            return False
        self.defined[head] = body
        return True

    def _is_solved_for(self, letter: n.Term) -> bool:
        firsts = (each.terms[0] for each in self.statements if each.terms and each.signs)
        return any(first != letter and letter in symbols(first) for first in firsts)

    def _takes_usual_name(
        self, name: n.Term, body: n.Term, formulas: Sequence[n.Term], arithmetic: Arithmetic
    ) -> bool:
        """A formula may give K any meaning, but bare numbers must fit a usual one."""
        on_the_sheet = map(self.task.undecorated, self.task.symbols)
        if self.task.undecorated(name) in on_the_sheet or not isinstance(name, n.Symbol):
            return False
        if symbols(body):
            self.defined[name] = body
            return True
        self.defined[name] = likeliest(formulas, body, arithmetic)
        return False

    def _meaning(self, meant: Part | None, values: Values, term: n.Term) -> n.Term | Plain | None:
        task = self.task
        if isinstance(term, n.IndexSum) and task.points and not term.product:
            return self._sum(term.body, meant, values)
        if isinstance(term, n.Derivative):
            return self._slopes(term, meant, values)
        if (function := self._function(term) or term) in self.functions:
            return self.functions[function]
        if formulas := task.formulas_for(term):
            return formulas[0]
        if entry := as_entry(term, task, self._written):
            return entry
        if not isinstance(term, n.Symbol | n.Words | n.Multiply | n.Entry):
            return None
        if (name := name_of(term)) is None:
            return None
        parts = task.kin(name)
        part = meant if meant in parts else next(iter(parts), None)
        is_any = bool(parts) and not name.label and meant is None
        is_plain = is_any or (name.label == LEAST_SQUARES and not parts)
        if name.base == task.letter and is_plain:
            whole, size = task.least_squares, len((task.question.X or [()])[0])
        elif part and (len(part.exact) == 1 or name.base in [s.name for s in symbols(term)]):
            known = values or task.formulas  # Through its formula, a part follows a slip.
            whole = known.get(part, exact(part.exact))
            size = len(part.exact)
        else:
            return None
        if whole is None or name.entry is None or size == 1:
            return whole
        place = name.entry - (first_index(task, self.statements, part) if part else not task.points)
        if place not in range(size):
            return None
        if not isinstance(whole, n.Term):
            return v.scalar(whole[place, 0])
        return n.Multiply((n.Matrix((tuple(rational(k == place) for k in range(size)),)), whole))

    def _slopes(self, term: n.Derivative, meant: Part | None, values: Values) -> Plain | None:
        """By central differences, which are exact for a quadratic."""
        letter, family = n.Symbol(self.task.letter), self.task.kin(Name(self.task.letter))
        name = name_of(term.variables[0] or letter)
        if len(term.variables) > 1 or not family or not name or name.base != letter.name:
            return None
        known = {**self.task.meanings, **self.defined}
        here = Arithmetic(known, partial(self._meaning, meant, values))(letter)

        def at(there: Plain) -> Plain:
            meaning = partial(self._meaning, family[0], dict.fromkeys(family, there))
            return Arithmetic(known, meaning)(term.body)

        steps = [v.unit(here.nrows(), 1, k, 0) for k in range(here.nrows())]
        slopes = [(at(here + step) - at(here - step))[0, 0] / 2 for step in steps]
        if name.entry is not None:
            slopes = [slopes[name.entry - first_index(self.task, self.statements, family[0])]]
        return v.from_entries(len(slopes), 1, slopes)

    def _sum(self, body: n.Term, meant: Part | None, values: Values) -> Plain:
        """Over the points of the sheet."""
        parts = []
        for point in self.task.points:
            at: dict[n.Term, n.Term] = {
                n.Symbol(self.task.name(letter), index): rational(number)
                for letter, number in zip("xy", point, strict=True)
                for index in ("", "i", "j", "k")
            }
            known = {**self.task.meanings, **self.defined, **at}
            parts.append(Arithmetic(known, partial(self._meaning, meant, values))(body))
        return reduce(v.add, parts)
