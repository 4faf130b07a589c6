"""An intercept that is not penalized: the masked identity, and why centring does the same."""

from symridge.derivation.moves import (
    block_row,
    by_blocks,
    collect,
    expand,
    recognise,
    solve_for,
    substitute,
    tidy,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.errors import SymridgeError
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import DATA, begin, finish


def derive(request: Request) -> Derivation:
    loss, penalty = request.scale.loss, request.scale.penalty
    system = f"Z^T Z + {request.scale.ridge} P"
    lecture = begin("Ridge regression with a free intercept", request)
    lecture.assume(
        rf"Let {DATA}, and let $b \in \mathbb{{R}}$ be the intercept. Here "
        r"[$\mathbf{1} \in \mathbb{R}^n$ is the vector of ones]. Assume that $\lambda > 0$. We "
        rf"minimise ${loss}\|y - b\mathbf{{1}} - X\theta\|^2 + {penalty} \|\theta\|^2$, which "
        "leaves $b$ free."
    )
    lecture.define(
        "Define the design with its column of ones, the vector of all the coefficients, and the "
        r"masked identity $P \in \mathbb{R}^{(p+1) \times (p+1)}$, whose first diagonal entry is "
        "zero.",
        r"Z = \begin{bmatrix} \mathbf{1} & X \end{bmatrix}",
        r"\beta = \begin{bmatrix} b \\ \theta \end{bmatrix}",
        r"P = \begin{bmatrix} 0 & 0_p^T \\ 0_p & I_p \end{bmatrix}",
    )
    lecture.take(rf"{loss}\|y - Z\beta\|^2 + {penalty} \beta^T P \beta")
    lecture.step(
        "The mask hides the intercept from the penalty, so this is our objective.",
        (substitute("Z", r"\beta", "P"), by_blocks),
    )

    lecture.heading("The system is invertible")
    lecture.take(rf"\beta^T ({system}) \beta")
    lecture.step(
        "The quadratic form of the normal equations is a sum of two squares.",
        (expand, recognise(r"\|Z\beta\|^2")),
        (substitute("Z", r"\beta", "P"), by_blocks),
    )
    lecture.conclude(
        r"The second square vanishes only for zero slopes, and the first is then $n b^2$, which "
        "vanishes only for a zero intercept. So the matrix is positive definite for any $X$. "
        "Without a penalty, it would be invertible only for independent columns of $Z$.",
        rf"{system} \succ 0",
    )

    lecture.heading("Eliminating the intercept")
    lecture.assume(
        r"Let $\hat b \in \mathbb{R}$ and $\hat\theta \in \mathbb{R}^p$ be the minimising values."
    )
    lecture.impose(
        "Set the gradient to zero. These are the normal equations, with $P$ in place of $I$.",
        rf"({system}) \begin{{bmatrix}} \hat b \\ \hat\theta \end{{bmatrix}} = Z^T y",
        solving_for=r"\hat b, \hat\theta",
    )
    blocks = lecture.step(
        "Multiply block by block. In the corner, the ones add up to $n$.",
        (substitute("Z", "P"), by_blocks, substitute(r"\mathbf{1}^T \mathbf{1} = n"), tidy),
    )
    lecture.define(
        "Define the means, and the matrix that subtracts its mean from each column.",
        r"\bar x = \frac{1}{n} X^T \mathbf{1}",
        r"\bar y = \frac{1}{n} \mathbf{1}^T y",
        r"C = I_n - \frac{1}{n} \mathbf{1} \mathbf{1}^T",
    )
    lecture.take(blocks)
    intercept = lecture.step(
        "The first row has no penalty in it. Solve it for the intercept.",
        (block_row(1), solve_for(r"\hat b")),
    )
    through_means = lecture.step(
        "So the fitted plane passes through the means.", (expand, recognise(r"\bar y", r"\bar x"))
    )
    lecture.take(blocks)
    lecture.step(
        r"Put the intercept into the second row, and collect the terms in $\hat\theta$.",
        (block_row(2), substitute(intercept), collect(r"\hat\theta")),
    )
    lecture.step(
        "On each side, the terms with the data differ from the usual ones by the factor $C$.",
        recognise("X^T C X", "X^T C y"),
        at=Detail.NORMAL,
    )
    lecture.define("Define the centred data.", "X_c = C X", "y_c = C y")
    lecture.step(
        "Centring twice is centring once, so $C^T C = C$, and only centred data remain.",
        recognise("X_c^T X_c", "X_c^T y_c"),
    )
    slopes = lecture.step(
        "So the slopes are those of plain ridge regression on the centred data.",
        solve_for(r"\hat\theta"),
        boxed=True,
    )

    def example(numbers: Numbers) -> None:
        if numbers.data.intercept != "free":
            raise SymridgeError(
                "This topic is about a free intercept, so it needs --intercept free."
            )
        numbers.require_few_rows()
        numbers.state_data("features")
        numbers.work("Form the system with the masked identity.", system, "Z^T y")
        numbers.work("Solve it.", masked := f"({system})^{{-1}} Z^T y")
        numbers.work("Now centre the data instead.", r"\bar x", r"\bar y", "X_c^T X_c", "X_c^T y_c")
        numbers.work("The slopes and the intercept come out the same.", slopes, through_means)
        numbers.agrees("Both routes agree with the exact solver.", masked)

    return finish(lecture, request, example)
