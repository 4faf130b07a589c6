"""Orthonormal columns shrink by 1/(1 + λ), and duplicate columns share their weight."""

from symridge.derivation.moves import (
    by_blocks,
    cancel,
    gather,
    invert_product,
    push_through,
    recognise,
    substitute,
    tidy,
)
from symridge.derivation.steps import Derivation
from symridge.numeric.values import is_zero
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import DATA, LEAST_SQUARES, RIDGE, begin, define_ridge, finish


def derive(request: Request) -> Derivation:
    k = request.scale.ridge
    lecture = begin("Orthonormal and duplicate columns", request)
    lecture.assume(rf"Let {DATA}. Assume that $\lambda > 0$.")
    define_ridge(lecture, request.scale)

    lecture.heading("Orthonormal columns")
    lecture.define(
        "Define the least-squares estimator, for a design with independent columns.",
        f"{LEAST_SQUARES} = (X^T X)^{{-1}} X^T y",
    )
    with lecture.case("Suppose that [$X$ has orthonormal columns]."):
        lecture.take(RIDGE)
        lecture.step(
            "Then $X^T X = I$, so the matrix of ridge is a multiple of the identity, and its "
            "inverse is a division.",
            (substitute(RIDGE), cancel),
            (gather, invert_product, tidy),
        )
    with lecture.case("If [$X$ has orthonormal columns],"):
        lecture.step(
            "then least squares has nothing to invert and gives $X^T y$. So ridge shrinks every "
            "coefficient by the same factor.",
            recognise(LEAST_SQUARES),
            boxed=True,
        )

    lecture.heading("Duplicate columns")
    lecture.define(
        "Now let $X$ be any matrix. Define a design that has each of its columns twice, so that "
        "least squares cannot tell the copies apart.",
        r"Z = \begin{bmatrix} X & X \end{bmatrix}",
    )
    lecture.define(
        "Define the ridge estimator for the single columns, under half the penalty.",
        f"w = (X^T X + {k / 2} I)^{{-1}} X^T y",
    )
    lecture.take(f"(Z^T Z + {k} I)^{{-1}} Z^T y")
    lecture.step(
        "Push $Z^T$ through the inverse in the ridge estimator for this design.", push_through
    )
    lecture.step(
        "Multiply block by block. The two blocks are the same, so the copies get equal weights.",
        (substitute("Z"), by_blocks),
    )
    shared = lecture.step(
        "Take the factor two out of each bracket, and push $X^T$ back: each block is half of $w$. "
        "So the copies share their weight, and duplicating the columns halves the penalty.",
        recognise(r"\frac{1}{2} w"),
    )

    def example(numbers: Numbers) -> None:
        numbers.state_data()
        numbers.work("See whether the columns are orthonormal.", "X^T X")
        shrunk = rf"\frac{{1}}{{1 + {k}}} X^T y"
        if is_zero(numbers.value("X^T X - I")):
            numbers.work("They are, so one division gives the coefficients.", shrunk)
            numbers.agrees("The exact solver agrees.", shrunk)
        else:
            lecture.remark("They are not, so the shortcut for orthonormal columns does not apply.")
        numbers.work("If each column were there twice, these would be the coefficients.", shared)
        numbers.agrees(
            "The two copies together agree with the exact solver at half the penalty.",
            "w",
            numbers.lam / 2,
        )

    return finish(lecture, request, example)
