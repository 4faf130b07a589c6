"""How the solution moves with λ: its length falls, its error rises, and where it starts."""

from fractions import Fraction

from symridge.derivation.moves import (
    calculate,
    cancel,
    differentiate,
    expand,
    recognise,
    substitute,
    tidy,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import DATA, RIDGE, begin, define_ridge, finish

RATE = r"\frac{d}{d\lambda}"
LENGTH, ERROR = rf"\|{RIDGE}\|^2", rf"\|y - X{RIDGE}\|^2"


def derive(request: Request) -> Derivation:
    rate = request.scale.rate.times
    lecture = begin("The regularisation path of ridge regression", request)
    lecture.assume(rf"Let {DATA}. Assume that $\lambda > 0$.")
    define_ridge(lecture, request.scale)
    lecture.define(
        "Define a name for its matrix, which is positive definite.",
        f"A = X^T X + {request.scale.ridge} I",
    )
    lecture.take(f"{RATE} {RIDGE}")
    lecture.step(
        rf"The derivative of $A$ by $\lambda$ is ${rate}I$. So by the rule for an inverse, the "
        f"derivative of $A^{{-1}}$ is $-{rate}A^{{-1}} I A^{{-1}}$.",
        (substitute(RIDGE), recognise("A")),
        (differentiate, tidy),
    )
    velocity = lecture.step(
        "Take out one factor $A^{-1}$. What is left, $A^{-1} X^T y$, is the solution itself.",
        (substitute("A^{-2} = A^{-1} A^{-1}"), recognise(RIDGE)),
        boxed=True,
    )

    lecture.heading("The length falls and the error rises")
    lecture.take(f"{RATE} {LENGTH}")
    falling = lecture.step(
        "Differentiate the squared length by the chain rule.",
        (differentiate, substitute(velocity), tidy),
    )
    lecture.sign(
        "The inverse of a positive definite matrix is positive definite, so the length never "
        "grows.",
        "≤",
    )
    lecture.take(f"X^T (y - X{RIDGE})")
    balance = lecture.step(
        rf"The normal equations, $X^T y = A {RIDGE}$, tie the residual to the solution.",
        expand,
        (substitute(f"X^T y = A {RIDGE}", "A"), expand, tidy),
    )
    lecture.take(f"{RATE} {ERROR}")
    rising = lecture.step(
        "Differentiate the residual sum of squares, and use the transpose of that equation. The "
        "same quadratic form appears with the other sign, so the error never falls.",
        (differentiate, substitute(velocity), tidy),
        (recognise(balance.right), tidy),
    )
    lecture.remark(
        "The quadratic form vanishes only if the solution does, that is, if $y$ is orthogonal to "
        "every column of $X$. In every other case the length falls strictly, and the error rises "
        "strictly."
    )

    lecture.heading("A single coefficient may grow")
    lecture.define(
        "Define a small example with two correlated columns.",
        r"Z = \begin{bmatrix} 1 & 1 \\ 0 & 1 \end{bmatrix}",
        r"z = \begin{bmatrix} 1 \\ 1 \end{bmatrix}",
    )
    lecture.take("(Z^T Z)^{-1} Z^T z")
    lecture.step("Least squares gives the first column no weight.", calculate)
    lecture.take("(Z^T Z + I)^{-1} Z^T z")
    lecture.step(
        "With the identity added, the vector is shorter, and yet its first entry has grown.",
        calculate,
    )

    lecture.heading("Where the path starts")
    lecture.cite(
        "By the limit formula for the pseudoinverse, the path has a starting point even where "
        "$X^T X$ is singular.",
        rf"\lim_{{\lambda \to 0^+}} {RIDGE} = X^+ y",
    )
    lecture.take("X^T (y - X X^+ y)")
    lecture.step(
        "That point solves the least-squares equations, because $X^T X X^+ = X^T$.",
        expand,
        (substitute("X^T X X^+ = X^T"), tidy),
        at=Detail.NORMAL,
    )
    with lecture.case(r"Let $v \in \mathbb{R}^p$, and suppose that $X v = 0$."):
        lecture.take(r"\|X^+ y + v\|^2 - \|X^+ y\|^2")
        lecture.step(
            "Every other least-squares solution differs by such a $v$. It is orthogonal to "
            "$X^+ y$, which lies in the row space, so the path starts at the shortest solution.",
            (expand, cancel),
        )

    def example(numbers: Numbers) -> None:
        numbers.state_data()
        numbers.work("Find the solution and its velocity.", "A", RIDGE, velocity)
        numbers.work("Work out the rates of the squared length and of the error.", falling, rising)
        numbers.work("The path starts at the shortest least-squares solution.", "X^+ y")
        lecture.remark("The table follows the squared length and the error along the path.")
        penalties = [numbers.lam * Fraction(10) ** k for k in range(-2, 3)]
        numbers.by_penalty(penalties, LENGTH, ERROR)
        numbers.agrees(r"At the given $\lambda$ the exact solver agrees.", RIDGE)

    return finish(lecture, request, example)
