"""The part of a hand-in that answers one question."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from symridge.check.links import Side
from symridge.check.reading.places import Problem
from symridge.check.reading.source import Source
from symridge.homework.grading.eigenvectors import with_a_name
from symridge.homework.grading.letters import in_sheet_letters
from symridge.homework.grading.naming import Name
from symridge.homework.grading.quantities import named_by_words
from symridge.homework.grading.statements import Statement, statements_in
from symridge.homework.grading.task import Task
from symridge.homework.grading.values import EXACT
from symridge.notation.passages import Formula, Prose, Sign
from symridge.numeric.values import dimensions
from symridge.terms import nodes as n
from symridge.terms.tree import substitute, symbols


@dataclass
class Section:
    task: Task
    source: Source
    written: list[Prose | Formula] = field(default_factory=list)
    is_sure: bool = True
    """Whether it is known to hold all of the student's work on the question, and no other."""
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def passages(self) -> list[Prose | Formula]:
        statements = statements_in(self.written, self.source)
        return in_sheet_letters(self.written, statements, self.task)

    @cached_property
    def statements(self) -> list[Statement]:
        task, found = self.task, list[Statement]()
        for statement in statements_in(self.passages, self.source):
            named = with_a_name(named_by_words(statement, task), found[-1] if found else None, task)
            found.append(_as_equations(named, task))
        return found

    @cached_property
    def abbreviations(self) -> dict[n.Term, n.Term]:
        """The names that the student brings in, each written out in those of the sheet."""
        task, defined = self.task, dict[n.Term, n.Term]()
        for statement in self.statements:
            head, body = statement.head, statement.terms[1:2]
            is_new = isinstance(head, n.Symbol) and head.name != task.letter
            if is_new and isinstance(head, n.Term) and head not in task.symbols and body:
                defined.setdefault(head, substitute(body[0], defined))
        return defined

    @cached_property
    def words(self) -> str:
        return words_of(self.written)

    def words_after(self, statement: Statement) -> str:
        """Up to the next formula."""
        later = (passage for passage in self.written if passage.span[0] >= statement.span[1])
        return words_of(list(takewhile(lambda passage: isinstance(passage, Prose), later)))


def _as_equations(statement: Statement, task: Task) -> Statement:
    """A stage of elimination, [A | b], says that Aθ = b."""
    (matrix, *others), family = statement.sides, task.kin(Name(task.letter))
    if others or not family or not isinstance(matrix, n.Matrix) or symbols(matrix):
        return statement
    size, value = len(family[0].exact), EXACT.value(matrix)
    design = task.true(task.term("X^T"))
    if value is None or dimensions(value) != (size, size + 1) or value == design:
        return statement
    left, right = (
        n.Matrix(tuple(row[cut] for row in matrix.rows)) for cut in (slice(size), slice(size, None))
    )
    sides: list[Side] = [n.Multiply((left, n.Symbol(task.letter))), right]
    return replace(statement, sides=sides, signs=[Sign("=", matrix.span or statement.span)])


def words_of(passages: Sequence[Prose | Formula]) -> str:
    return " ".join(p.text if isinstance(p, Prose) else "…" for p in passages)
