"""Ruling on the numbers that a student gives for eigenvectors, which have no one true value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from flint import fmpq_mat

from symridge.homework.grading import wording
from symridge.homework.grading.arithmetic import agree, is_vector
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import Task
from symridge.homework.grading.values import EXACT, ROUNDED, flat
from symridge.notation.passages import Sign
from symridge.numeric import values as v
from symridge.numeric.values import Plain
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n

_LETTERS = "q", "u", "v", "e", "Q", "U", "V"
_UNNAMED, _OF_EIGENVALUES = n.Words("eigenvector"), n.Symbol(r"\Lambda")
_SPOKEN_OF = re.compile(r"(?i)eigen-?vectors?\b")


def with_a_name(statement: Statement, last: Statement | None, task: Task) -> Statement:
    """For the vectors of "the eigenvectors are (1, 1) and (1, −1)"."""
    follows = last and last.head == _UNNAMED and statement.before.strip() in ("", ",", "and")
    value = EXACT.value(statement.sides[0])
    if not task.eigenvalues or value is None or len(value.entries()) == 1 or statement.signs:
        return statement
    if not (follows or _is_announced(statement)):
        return statement
    sign = Sign("=", statement.terms[0].span or statement.span)
    return replace(statement, sides=[_UNNAMED, *statement.sides], signs=[sign])


def _is_announced(statement: Statement) -> bool:
    """By the last words, and so not in "along the eigenvectors the factors are"."""
    *earlier, rest = _SPOKEN_OF.split(wording.last_sentence(statement.before))
    return bool(earlier) and bool(re.fullmatch(r"(?:[\W\d_]|is|are|for|of|H)*", rest))


def _hessian(task: Task) -> Plain | None:
    return task.true(task.term("H")) if task.eigenvalues else None


def true_ones(task: Task) -> Iterator[Plain]:
    """One for each eigenvalue that the question asks for."""
    if (hessian := _hessian(task)) is not None:
        size = hessian.nrows()
        for root in task.eigenvalues:
            kernel = (hessian - v.identity(size) * v.to_fmpq(root)).numer_denom()[0].nullspace()[0]
            yield fmpq_mat(size, 1, [kernel[k, 0] for k in range(size)])


def verdict_on(statement: Statement, task: Task) -> Verdict | None:
    """None unless it gives numbers for an eigenvector, or for the Q or Λ of H = QΛQᵀ."""
    head, hessian = statement.head, _hessian(task)
    if hessian is not None and head == _OF_EIGENVALUES:
        value = EXACT.value(statement.sides[1])
        if isinstance(value, fmpq_mat) and v.dimensions(value) == v.dimensions(hessian):
            return Verdict.PROVED if value.charpoly() == hessian.charpoly() else Verdict.WRONG
    is_usual = isinstance(head, n.Symbol) and head.name in _LETTERS
    if hessian is None or not (is_usual or head == _UNNAMED or _is_announced(statement)):
        return None
    value, size = ROUNDED.value(statement.sides[1]), hessian.nrows()
    if value is None or len(value.entries()) not in (size, size * size):
        return None
    roots = list(map(v.scalar, task.eigenvalues))
    if not is_vector(value):
        # A list of vectors reads as the rows of a matrix.
        sides = (
            [m * v.unit(size, 1, k, 0) for k in range(size)] for m in (value, value.transpose())
        )
        holds = any(_are_paired(side, roots, hessian) for side in sides)
        return Verdict.PROVED if holds else Verdict.WRONG
    places = [k for k, root in enumerate(roots, 1) if _belongs(flat(value), root, hessian)]
    if not places:
        return Verdict.WRONG
    index = head.sub if isinstance(head, n.Symbol) else ""
    is_misnumbered = index.isdigit() and 0 < int(index) <= size and int(index) not in places
    return Verdict.UNCHECKED if is_misnumbered else Verdict.PROVED


def _belongs(vector: Plain, root: Plain, hessian: Plain) -> bool:
    is_scaled = agree(v.multiply(hessian, vector), v.multiply(root, vector))
    return is_scaled and not agree(vector, v.scalar(0))


def _are_paired(vectors: Sequence[Plain], roots: Sequence[Plain], hessian: Plain) -> bool:
    return all(any(_belongs(vector, root, hessian) for vector in vectors) for root in roots)
