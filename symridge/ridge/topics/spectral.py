"""Ridge in the eigenbasis of the Hessian: rotate, scale each component, and rotate back."""

from symridge.derivation.moves import (
    as_sum,
    cancel,
    factor_out,
    invert_product,
    substitute,
    take_limit,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.scale import LAMBDA
from symridge.ridge.syllabus import begin, finish, take_squared_error

RIDGE = r"\hat\theta_{\text{ridge}}"


def derive(request: Request) -> Derivation:
    scale = request.scale.or_halves()
    k = scale.b * 2 * LAMBDA
    factor = rf"\frac{{\sigma_j}}{{\sigma_j + {k}}}"
    lecture = begin("Ridge in the Hessian's eigenbasis", request)
    lecture.assume(
        r"Let $\hat\theta \in \mathbb{R}^p$ minimise a smooth risk, whose Hessian there is "
        r"$H \in \mathbb{R}^{p \times p}$. Assume that [$H$ is positive semidefinite] and "
        rf"$\lambda > 0$. In this topic the penalty is ${scale.penalty} \|\theta\|^2$."
    )
    lecture.define(
        "Define the minimiser of the risk's quadratic model plus the penalty.",
        rf"{RIDGE} = (H + {k} I)^{{-1}} H \hat\theta",
    )
    lecture.cite_existence(
        r"By the spectral theorem, $H$ has an eigendecomposition with "
        r"$Q, \Sigma \in \mathbb{R}^{p \times p}$, where [$Q$ is orthogonal] and "
        r"[$\Sigma$ is diagonal with nonnegative entries].",
        r"H = Q \Sigma Q^T",
        "H is symmetric",
    )
    lecture.take(RIDGE)
    lecture.step("Put the decomposition into the formula.", substitute(RIDGE, "H"))
    lecture.step(
        "Since $Q Q^T = I$, both terms in the bracket have the outer factors $Q$ and $Q^T$.",
        substitute("I = Q I Q^T"),
        factor_out(left="Q", right="Q^T"),
    )
    lecture.step(
        "The inverse of a product reverses its factors, and the inverse of $Q$ is $Q^T$.",
        invert_product,
    )
    lecture.step("In the middle, $Q^T Q = I$ cancels.", cancel, boxed=True)

    lecture.heading("Rotate, scale, rotate back")
    lecture.assume(
        r"Here the eigenvector [$q_j$ is column $j$ of $Q$], and the eigenvalue "
        r"[$\sigma_j$ is diagonal entry $j$ of $\Sigma$]."
    )
    by_direction = lecture.step(
        "The matrices in the middle are diagonal, so the product is a sum over the eigenvectors.",
        as_sum(r"\sigma_j", "q_j"),
    )
    lecture.remark(
        rf"Read the formula from the right. First $Q^T$ rotates $\hat\theta$ into the eigenbasis, "
        rf"where its components are $q_j^T \hat\theta$. Each is then scaled by ${factor}$, and $Q$ "
        "rotates the result back. So directions of high curvature are nearly kept, and flat "
        "directions are shrunk the most."
    )

    lecture.heading("The two limits")
    lecture.take(rf"\lim_{{\lambda \to \infty}} {factor}")
    lecture.step("A heavy penalty removes every component.", take_limit)
    with lecture.case(r"Suppose that $\sigma_j \ne 0$."):
        lecture.take(rf"\lim_{{\lambda \to 0^+}} {factor}")
        lecture.step("As the penalty fades, this component is restored in full.", take_limit)
    with lecture.case(r"Suppose instead that $\sigma_j = 0$."):
        lecture.take(factor)
        lecture.step(
            "The quadratic model is flat along this direction, and any penalty removes the "
            "component.",
            substitute(r"\sigma_j = 0"),
        )
    lecture.remark(
        rf"So as the penalty fades, ${RIDGE}$ tends to the projection of $\hat\theta$ on the "
        r"eigenvectors with positive eigenvalues. For an invertible Hessian, that is $\hat\theta$ "
        "itself.",
        at=Detail.NORMAL,
    )

    def example(numbers: Numbers) -> None:
        take_squared_error(numbers)
        found = numbers.eigenvalues("H", r"\sigma_j")
        numbers.bind(Q=found.vectors, Sigma=found.values)
        component = r"q_j^T \hat\theta"
        numbers.by_index("Rotate and scale.", "j", component, factor, f"{factor} {component}")
        numbers.work("Rotating back gives the same as the formula that we started from.", RIDGE)
        numbers.agrees(
            "The sum over the eigenvectors agrees with the exact solver.", by_direction.right
        )

    return finish(lecture, request, example)
