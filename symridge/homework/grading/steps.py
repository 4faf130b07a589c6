"""A student's steps on one question, each with a verdict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from symridge.check.diagnosis.result import Diagnosis
from symridge.check.report.steps import Step
from symridge.errors import Span
from symridge.homework.grading.algebra import checked
from symridge.homework.grading.sections import Section
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.values import is_rounded
from symridge.homework.grading.working import Line
from symridge.inference.habits import OBJECTIVES
from symridge.notation.passages import Unreadable
from symridge.numeric.convert import to_term
from symridge.proof.verdict import Counterexample, Verdict
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.tree import symbols, walk

_NOT_SOLVED = "no answer solves this equation, but its letters may stand for something else"


@dataclass(frozen=True, eq=False)
class Judged:
    statement: Statement
    step: Step
    line: Line | None = None
    """What the sheet's numbers say of it."""

    @property
    def verdict(self) -> Verdict:
        return self.step.verdict

    @property
    def is_false(self) -> bool:
        return self.verdict in (Verdict.WRONG, Verdict.CARRIED)


def judged(section: Section, lines: Sequence[Line]) -> list[Judged]:
    """Where the numbers have not decided a line, the checker does."""
    undecided = {_span(line) for line in lines if line.verdict is None and _claim(line)}
    needed = {line.statement for line in lines if line.verdict in (None, Verdict.GIVEN)}
    settled = {_span(line) for line in lines if line.statement not in needed}
    algebra = checked(section, undecided, settled)
    found = list(_unreadable(section))
    for line in lines:
        if line.verdict:
            found.append(Judged(line.statement, _step(section, line), line))
        elif step := algebra.get(_span(line)):
            if line.has_unknowns and not (step.verdict.passed or step.verdict == Verdict.GIVEN):
                step = Step(step.place, Verdict.UNCHECKED, _NOT_SOLVED, step.content)
            found.append(Judged(line.statement, step))
    return sorted(found, key=lambda each: (each.step.line, each.step.column))


def is_on_the_objective(terms: Iterable[n.Term]) -> bool:
    return any(
        isinstance(node, n.Derivative) or (isinstance(node, n.Symbol) and node.name in OBJECTIVES)
        for term in terms
        for node in walk(term)
    )


def _span(line: Line) -> Span:
    return line.statement.signs[line.position].span


def _claim(line: Line) -> Claim | None:
    left, right = line.statement.sides[line.position : line.position + 2]
    if isinstance(left, n.Term) and isinstance(right, n.Term):
        return Claim(left, line.statement.signs[line.position].relation, right)
    return None


def _unreadable(section: Section) -> Iterator[Judged]:
    for statement in section.statements:
        for side in statement.sides:
            is_remark = statement.is_inline and not statement.signs
            is_remark &= not any(map(str.isdigit, section.source.expanded(statement.span)))
            if isinstance(side, Unreadable) and not is_remark:
                marked = section.source.marked(side.span)
                step = Step(marked.place, Verdict.UNCHECKED, side.cause)
                step.diagnosis = Diagnosis(marked)
                yield Judged(statement, step)


def _step(section: Section, line: Line) -> Step:
    assert line.verdict
    locate, claim = section.source.locate, _claim(line)
    verdict, grounds = line.verdict, "by the numbers of the sheet"
    if line.is_by_convention:
        verdict, grounds = Verdict.GIVEN, "under the other convention"
    elif verdict == Verdict.UNCHECKED:
        grounds = "this does not fit the sheet's eigenvalues, but may mean something else"
    elif verdict == Verdict.GIVEN:
        grounds = "taken as written"
    elif verdict == Verdict.PROVED and claim and symbols(claim.left) and symbols(claim.right):
        verdict = Verdict.TESTED  # It holds for these numbers, which is no proof of a formula.
    cause = locate(_span(line.cause)[0]) if line.cause else None
    step = Step(locate(_span(line)[0]), verdict, grounds, claim or "", line.position > 0)
    step.cause = cause
    if line.verdict == Verdict.WRONG and line.sides and claim:
        left, right = line.sides
        is_exact = not any(map(is_rounded, line.sides))
        example = Counterexample({}, (to_term(left), to_term(right)), is_exact)
        step.diagnosis = Diagnosis(counterexample=example)
    return step
