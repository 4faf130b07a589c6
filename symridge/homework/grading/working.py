"""Ruling on a student's steps with the numbers of their own sheet, and following each slip."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from symridge.homework.grading import eigenvectors
from symridge.homework.grading.answers import Answers
from symridge.homework.grading.arithmetic import Arithmetic, Swap, agree, widened
from symridge.homework.grading.meanings import Meanings, Values, is_a_name
from symridge.homework.grading.naming import name_of
from symridge.homework.grading.quantities import entry_by_entry
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import Task, exact, term_of
from symridge.homework.grading.unknowns import by_its_roots, solutions, unknowns_in
from symridge.homework.grading.values import fitted_line, is_model
from symridge.homework.key import Part
from symridge.numeric import values as v
from symridge.numeric.convert import to_term
from symridge.numeric.values import Plain
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.tree import symbols, walk

_EQUALS = "=", ":=", "≈"
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
    "≠": operator.ne,
}
_MOST_SLIPS = 6


@dataclass(eq=False)
class Line:
    """One relation sign of a statement. With no verdict, the numbers do not decide it."""

    statement: Statement
    position: int
    verdict: Verdict | None = None
    sides: tuple[Plain, Plain] | None = None
    """For a false line, what its left and right come to."""
    cause: Line | None = None
    """For a carried line, the slip."""
    swaps: list[Swap] = field(default_factory=list)
    """For a slip, the values that the student has had wrong since; the latest first."""
    is_by_convention: bool = False
    """Whether it holds only under the convention of the student's answer."""
    has_unknowns: bool = False
    """Whether it may be an equation to solve, which no counterexample makes wrong."""

    @property
    def relation(self) -> str:
        return self.statement.signs[self.position].relation

    @property
    def right(self) -> object:
        return self.statement.sides[self.position + 1]


def lines_of(statement: Statement) -> list[Line]:
    return [Line(statement, position) for position in range(len(statement.signs))]


class Working:
    def __init__(
        self,
        task: Task,
        statements: Sequence[Statement],
        answers: Answers,
        conventions: Values,
        taken: Values,
    ) -> None:
        """`conventions` has the parts that are answered under another one, and `taken` the
        student's own final values where they are not the true ones."""
        self.task, self.answers, self.meanings = task, answers, Meanings(task, statements)
        self.conventions, self.taken = conventions, taken
        self.slips: list[Line] = []

    def lines(self) -> Iterator[Line]:
        for statement in self.meanings.statements:
            part = self.answers.part_of(statement)
            defines = part is None and self.meanings.define(statement)
            if statement in self.answers.withdrawn or statement.span[0] < self.answers.corrected_at:
                continue
            lines = lines_of(statement)
            if defines or (part is None and self._is_a_case(statement)):
                lines[0].verdict = Verdict.GIVEN
            if lines and part is None:
                lines[0].verdict = eigenvectors.verdict_on(statement, self.task) or lines[0].verdict
            if is_model(statement):
                self._model(lines, part)
            else:
                self._chain(lines, part)
            yield from lines

    def slip_behind(self, part: Part, answer: Plain) -> Line | None:
        """The slip from which an answer follows, though the steps between are not shown."""
        reading, name = self.meanings.readings(part, {})[0], term_of(part.name)
        solved = self.meanings.readings(part, {part: answer})[0]
        for slip in self.slips[-_MOST_SLIPS:]:
            if slip.sides is None or self.answers.part_of(slip.statement):
                continue
            first, *_, last = slip.statement.sides
            is_for_it = len(part.exact) == 1 and name in _nodes(n.Symbol, first)
            if is_for_it and _holds(first, "=", last, solved):
                return slip
            for swap in self._spread(*slip.sides):
                value = replace(reading, believed=[swap]).value(name)
                is_answer = agree(swap[0], exact(part.exact))
                if value is not None and agree(value, answer) and not is_answer:
                    return slip
        return None

    def _spread(self, true: Plain, taken: Plain) -> Iterator[Swap]:
        """A wrong sum, such as Σxy, is also a wrong entry of XᵀX or Xᵀy."""
        yield true, taken
        moments = (self.task.true(self.task.term(each)) for each in ("X^T X", "X^T y"))
        for whole in moments if v.dimensions(true) == v.dimensions(taken) == (1, 1) else ():
            entries = [] if whole is None else whole.entries()
            hits = [k for k, entry in enumerate(entries) if entry == true[0, 0]]
            for places in filter(None, [hits, *([k] for k in hits)]):
                changed = [taken[0, 0] if k in places else e for k, e in enumerate(entries)]
                yield whole, v.from_entries(*v.dimensions(whole), changed)

    def _is_a_case(self, statement: Statement) -> bool:
        """λ = 0, or a budget that is used up, is tried whether or not it turns out to hold."""
        sides = [symbols(side) for side in statement.terms[:2]]
        others = {symbol.name for side in sides for symbol in side} - {self.task.letter}
        is_tight = self.task.has_budget and all(sides) and others == {self.task.name("s")}
        is_tight = is_tight and [sign.relation for sign in statement.signs[:1]] == ["="]
        return is_tight or self.meanings.sets_no_penalty(statement)

    def _model(self, lines: list[Line], part: Part | None) -> None:
        """A fitted line says what its coefficients are."""
        for line in lines:
            line.verdict = Verdict.GIVEN
        if part and (value := fitted_line(lines[0].statement, self.task)):
            true = self.conventions.get(part, exact(part.exact))
            if agree(value.range, true):
                lines[-1].verdict = Verdict.PROVED
                lines[-1].is_by_convention = part in self.conventions
            else:
                self._rule(lines[-1], term_of(part.name), to_term(value.exact), part)

    def _chain(self, lines: list[Line], part: Part | None) -> None:
        if not lines:
            return
        arithmetic = self.meanings.readings(part, self.conventions)[0]
        anchor: object = lines[0].statement.sides[0]
        is_taken = anchor in self.task.meanings or arithmetic.value(anchor) is None
        is_named = part in self.task.kin(name_of(anchor)) or isinstance(anchor, n.Derivative)
        is_taken |= isinstance(anchor, n.Apply) and anchor.operator == "Var" and bool(part)
        if part and (is_taken or isinstance(anchor, n.Derivative)) and is_named:
            # The student's name for the answer has another meaning, or none.
            anchor = term_of(part.name)
        elif part and isinstance(anchor, n.Words) and arithmetic.value(anchor) is None:
            lines[0].verdict, anchor = Verdict.GIVEN, lines[0].right  # As in "slope = …".
        slip = None
        for line in lines:
            if line.verdict is None:
                self._rule(line, anchor, line.right, part)
            if line.verdict is None and _quotes_a_rule(line, anchor, arithmetic, self.task):
                line.verdict = Verdict.GIVEN
            elif line.relation not in _EQUALS or arithmetic.value(line.right) is not None:
                anchor = line.right
            if slip and line.verdict == Verdict.PROVED:
                line.verdict, line.cause = Verdict.CARRIED, slip
            slip = line if line.verdict == Verdict.WRONG else line.cause or slip

    def _rule(self, line: Line, left: object, right: object, part: Part | None) -> None:
        readings = self.meanings.readings(part, self.conventions)
        holds = partial(_holds, left, line.relation, right)
        if self.meanings.has_objective(left) or self.meanings.has_objective(right):
            # The checker is better at saying what is wrong with a gradient.
            anywhere = self.meanings.anywhere() if _nodes(n.Symbol, right) else None
            if any(map(holds, [anywhere] if anywhere else readings)):
                line.verdict = Verdict.PROVED
            return
        if part is None and line.relation in _EQUALS and not holds(readings[0]):
            line.is_by_convention = self._is_rescaled(left, right, readings[0])
            line.verdict = (
                Verdict.PROVED
                if line.is_by_convention
                else self._for_each_entry(left, right, readings[0])
                or self._solving(line, left, right, readings[0])
            )
            if line.verdict:
                return
        false = []
        for reading in readings:
            if outcome := holds(reading):
                line.verdict = Verdict.PROVED
                line.is_by_convention = bool(self.conventions) and not any(
                    map(holds, self.meanings.readings(part, {}))
                )
                return
            false += [(reading.value(left), reading.value(right))] * (outcome is not None)
        if line.relation not in _EQUALS or not false:
            return
        line.sides, swaps = false[0], false
        line.cause = next(
            (
                s
                for s in self.slips[: -_MOST_SLIPS - 1 : -1]
                if any(map(holds, _worlds(s, readings)))
            ),
            None,
        )
        unknowns = (self.task.kin(name_of(each)) for each in _nodes(n.Symbol, right))
        is_equation = not is_a_name(left) or any(unknowns)
        if is_equation and self.taken and any(map(holds, self.meanings.readings(part, self.taken))):
            # It is the student's own solution that solves this equation.
            line.cause = line.cause or next(reversed(self.slips), None)
            swaps = [(exact(each.exact), value) for each, value in self.taken.items()]
        line.verdict = Verdict.CARRIED if line.cause else Verdict.WRONG
        (line.cause or line).swaps[:0] = swaps
        self.slips += [line] * (line.cause is None)

    def _is_rescaled(self, left: object, right: object, reading: Arithmetic) -> bool:
        """Whether it gives a quantity, such as H, as the student's convention may have it."""
        formulas = self.task.formulas_for(left) if isinstance(left, n.Term) else ()
        if not self.conventions or not formulas:
            return False
        values = (each.value(f) for each in self.meanings.rescaled(reading) for f in formulas)
        return any(x is not None and _holds(to_term(x), "=", right, reading) for x in values)

    def _for_each_entry(self, left: object, right: object, reading: Arithmetic) -> Verdict | None:
        pairs = [] if self.conventions else entry_by_entry(left, right, self.task)
        outcomes = {_holds(entry, "=", formula, reading) for entry, formula in pairs}
        if not outcomes or None in outcomes:
            return None
        return Verdict.PROVED if all(outcomes) else Verdict.WRONG

    def _solving(
        self, line: Line, left: object, right: object, reading: Arithmetic
    ) -> Verdict | None:
        """On an equation in unknowns of the student's own, where its roots decide it."""
        if not isinstance(left, n.Term) or not isinstance(right, n.Term):
            return None
        unknowns, roots = unknowns_in(reading, left, right), self.meanings.roots
        letters = unknowns or list(roots.intersection(_nodes(n.Term, left)))
        if roots and len(letters) == 1:
            verdict = by_its_roots(left, right, letters[0], reading, self.task.eigenvalues)
            if verdict == Verdict.WRONG and letters[0] not in roots:
                return Verdict.UNCHECKED
            if verdict == Verdict.PROVED and _nodes(n.Power, left):
                roots.add(letters[0])
            if verdict or letters[0] in roots:
                return verdict
        for solution in solutions(unknowns, self.task):
            solved = replace(reading, meanings={**reading.meanings, **solution})
            if holds := _holds(left, "=", right, solved):
                return Verdict.PROVED
            line.has_unknowns |= holds is not None
        return None


def _worlds(slip: Line, readings: Sequence[Arithmetic]) -> Iterator[Arithmetic]:
    """A line follows from a slip if it holds once the slip is believed, or once it is mended."""
    for reading in readings:
        yield replace(reading, believed=slip.swaps)
        yield replace(reading, mended=slip.swaps)


def _nodes(kind: Any, side: object) -> list[n.Term]:
    return (
        [node for node in walk(side) if isinstance(node, kind)] if isinstance(side, n.Term) else []
    )


def _quotes_a_rule(line: Line, anchor: object, arithmetic: Arithmetic, task: Task) -> bool:
    """As 1/(ad − bc) does, between two sides that are then compared with each other."""
    later = line.statement.sides[line.position + 2 :]
    return (
        line.relation == "="
        and any(arithmetic.value(symbol) is None for symbol in _nodes(n.Symbol, line.right))
        and not any(s in task.symbols or task.kin(name_of(s)) for s in _nodes(n.Symbol, line.right))
        and not _nodes(n.Derivative | n.Optimum, line.right)
        and arithmetic.value(anchor) is not None
        and any(arithmetic.value(side) is not None for side in later)
    )


def _holds(left: object, relation: str, right: object, arithmetic: Arithmetic) -> bool | None:
    """None if it has no value."""
    for each in arithmetic, replace(arithmetic, rounded=True):
        first, second = each.value(left), each.value(right)
        if first is None or second is None:
            return None
        if relation not in _EQUALS:
            is_scalar = v.dimensions(first) == v.dimensions(second) == (1, 1)
            order = _ORDERS.get(relation) if is_scalar else None
            return bool(order(first[0, 0], second[0, 0])) if order else None
        if agree(widened(first, second), widened(second, first)):
            return True
    return False
