"""What the names in a student's arithmetic stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce

from symridge.homework.grading.answers import first_index
from symridge.homework.grading.arithmetic import Arithmetic
from symridge.homework.grading.naming import LEAST_SQUARES, Name, name_of
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import ROOT_LETTERS, Task, exact
from symridge.homework.key import Part
from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, rational
from symridge.terms.tree import symbols

Values = Mapping[Part, Plain]


def is_a_name(side: object) -> bool:
    """A symbol or a word, perhaps with an argument."""
    return isinstance(side, n.Symbol | n.Words | n.Multiply) and name_of(side) is not None


@dataclass
class Meanings:
    task: Task
    statements: Sequence[Statement]
    defined: dict[n.Term, n.Term] = field(default_factory=dict)
    """The student's own names, so far."""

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
        for root in task.eigenvalues if part is None else ():
            roots: dict[n.Term, n.Term] = {
                n.Symbol(letter): rational(root) for letter in ROOT_LETTERS
            }
            found.append(replace(found[0], meanings={**known, **roots}))
        return found

    def sets_no_penalty(self, statement: Statement) -> bool:
        return statement.sides == [self.task.penalty, ZERO]

    @cached_property
    def _tries_no_penalty(self) -> bool:
        return any(map(self.sets_no_penalty, self.statements))

    def define(self, statement: Statement) -> bool:
        """Whether it gives a name a meaning, as A = XᵀX + λI and det = 44 do."""
        head, arithmetic = statement.head, self.readings(None, {})[0]
        if not isinstance(head, n.Term) or not is_a_name(head):
            return False
        body, is_equation = statement.sides[1], statement.signs[0].relation in ("=", ":=", "≈")
        if not is_equation or not isinstance(body, n.Term) or arithmetic.value(body) is None:
            return False
        if head in self.defined:
            works_it_out = symbols(self.defined[head]) and not symbols(body)
            if works_it_out or head in symbols(body):
                return False
        elif arithmetic.value(head) is not None:
            return False
        self.defined[head] = body
        return True

    def _meaning(self, meant: Part | None, values: Values, term: n.Term) -> n.Term | Plain | None:
        task = self.task
        if isinstance(term, n.IndexSum) and task.points and not term.product:
            return self._sum(term.body, meant, values)
        if not isinstance(term, n.Symbol | n.Words | n.Multiply | n.Entry):
            return None
        if (name := name_of(term)) is None:
            return None
        parts = task.kin(name)
        part = meant if meant in parts else next(iter(parts), None)
        is_plain = not parts if name.label == LEAST_SQUARES else not name.label and meant is None
        if name.base == task.letter and is_plain:
            whole, size = task.least_squares, len((task.question.X or [()])[0])
        elif part:
            whole = values[part] if part in values else task.formulas.get(part, exact(part.exact))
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

    def _sum(self, body: n.Term, meant: Part | None, values: Values) -> Plain:
        """Over the points of the sheet."""
        parts = []
        for point in self.task.points:
            at: dict[n.Term, n.Term] = {
                n.Symbol(letter, index): rational(number)
                for letter, number in zip("xy", point, strict=True)
                for index in ("", "i", "j", "k")
            }
            known = {**self.task.meanings, **self.defined, **at}
            parts.append(Arithmetic(known, partial(self._meaning, meant, values))(body))
        return reduce(v.add, parts)
