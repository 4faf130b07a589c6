"""The push-through identity, the dual solution, and prediction from inner products alone."""

from symridge.derivation.moves import (
    as_sum,
    cancel,
    expand,
    factor_out,
    multiply_by,
    recognise,
    substitute,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import DATA, RIDGE, begin, define_ridge, finish


def derive(request: Request) -> Derivation:
    k = request.scale.ridge
    columns, rows = f"(X^T X + {k} I)", f"(X X^T + {k} I)"
    lecture = begin("The dual form of ridge regression", request, sized_identities=True)
    lecture.assume(rf"Let {DATA}. Assume that $\lambda > 0$.")
    define_ridge(lecture, request.scale)

    lecture.heading("The push-through identity")
    lecture.take(f"X^T {rows}")
    pushed = lecture.step(
        "Multiply out, and then take $X^T$ out on the other side. The identity changes its size.",
        expand,
        factor_out(right="X^T"),
    )
    lecture.conclude(
        "Like the bracket in the estimator, the new one is a Gram matrix plus a positive multiple "
        "of the identity. So both have inverses, whatever the rank of $X$.",
        rf"X X^T + {k} I \succ 0",
    )
    lecture.take(pushed)
    lecture.step(
        "Put one inverse on the left of each side, and the other on the right.",
        multiply_by(f"{columns}^{{-1}}", f"{rows}^{{-1}}"),
        at=Detail.FULL,
    )
    identity = lecture.step(
        "With the two sides multiplied by both inverses, one bracket cancels on each.", cancel
    )
    lecture.take(RIDGE)
    dual = lecture.step(
        r"The solution now needs a system of size $n$ and not $p$, which is a saving where there "
        "are more features than observations.",
        substitute(RIDGE, identity),
        boxed=True,
    )

    lecture.heading("Prediction with a kernel")
    lecture.define(
        "Define the kernel matrix, which holds the inner products of the rows, and the dual "
        r"coefficients $\alpha \in \mathbb{R}^n$.",
        "K = X X^T",
        rf"\alpha = (K + {k} I)^{{-1}} y",
    )
    lecture.assume(r"Here [$x_i^T$ is row $i$ of $X$]. Let $z \in \mathbb{R}^p$ be a new point.")
    lecture.take(RIDGE)
    combination = lecture.step(
        "The solution is a combination of the rows.", (substitute(dual), recognise(r"\alpha"))
    )
    lecture.take(f"z^T {RIDGE}")
    lecture.step(
        "So the prediction at $z$ is a weighted sum of its inner products with the rows.",
        substitute(combination),
        as_sum(r"\alpha_i", "x_i"),
    )
    lecture.remark(
        "The data enter both the fit and the prediction through inner products alone. Putting any "
        "positive semidefinite kernel in their place gives kernel ridge regression."
    )

    def example(numbers: Numbers) -> None:
        numbers.require_few_rows()
        numbers.state_data()
        numbers.work("Form the kernel matrix.", "K")
        numbers.work("Solve for the dual coefficients.", r"\alpha")
        numbers.work("Combine the rows with the dual coefficients as weights.", combination)
        numbers.agrees("The exact solver agrees.", combination.right)

    return finish(lecture, request, example)
