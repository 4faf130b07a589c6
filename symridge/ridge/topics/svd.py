"""The coefficients and the fitted values in the singular basis, and the degrees of freedom."""

from symridge.derivation.moves import (
    as_sum,
    cancel,
    factor_out,
    invert_product,
    one_fraction,
    rotate_trace,
    substitute,
    tidy,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.numeric.functions import pseudoinverse
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import (
    DATA,
    RIDGE,
    begin,
    define_ridge,
    finish,
)

TAKE_OUT_V = substitute("I = V I V^T"), factor_out(left="V", right="V^T")


def derive(request: Request) -> Derivation:
    k = request.scale.ridge
    factor = rf"\frac{{d_j^2}}{{d_j^2 + {k}}}"
    lecture = begin("Ridge regression through the SVD", request)
    lecture.assume(rf"Let {DATA}. Assume that $n \ge p$ and $\lambda > 0$.")
    define_ridge(lecture, request.scale)
    lecture.cite_existence(
        r"Take the thin singular value decomposition, in which "
        r"[$U \in \mathbb{R}^{n \times p}$ has orthonormal columns], "
        r"[$V \in \mathbb{R}^{p \times p}$ is orthogonal] and "
        r"[$D \in \mathbb{R}^{p \times p}$ is diagonal with nonnegative entries].",
        "X = U D V^T",
    )
    lecture.take("X^T X")
    gram = lecture.step("In the Gram matrix, $U^T U = I$ cancels.", (substitute("X"), tidy), cancel)
    lecture.take(RIDGE)
    lecture.step(
        "Put this in. Since $V V^T = I$, the factors $V$ and $V^T$ come out of the bracket.",
        (substitute(RIDGE, gram, "X"), tidy),
        TAKE_OUT_V,
    )
    lecture.step("Invert the product factor by factor.", invert_product, at=Detail.NORMAL)
    coefficients = lecture.step("Now $V^T V = I$ cancels.", cancel, boxed=True)
    lecture.assume(
        "Here [$u_j$ is column $j$ of $U$], [$v_j$ is column $j$ of $V$], and the singular value "
        "[$d_j$ is diagonal entry $j$ of $D$]."
    )
    lecture.step(
        "The matrices in the middle are diagonal, so this is a sum over the singular directions.",
        as_sum("d_j", "u_j", "v_j"),
    )

    lecture.heading("Fitted values and degrees of freedom")
    lecture.take(f"X {RIDGE}")
    lecture.step("Multiply by $X$, and cancel once more.", (substitute(coefficients, "X"), cancel))
    lecture.step(
        f"So ridge takes the component of $y$ along each $u_j$ and shrinks it by ${factor}$. The "
        "directions in which the data vary least are shrunk the most.",
        as_sum("d_j", "u_j"),
    )
    lecture.define(
        "Define the hat matrix, which maps the response to the fitted values.",
        f"H = X (X^T X + {k} I)^{{-1}} X^T",
    )
    lecture.take(r"\operatorname{tr}(H)")
    lecture.step(
        "Its trace counts the effective degrees of freedom. Decompose it in the same way, and "
        "rotate the factors of the trace so that $U$ cancels.",
        (substitute("H", gram, "X"), tidy, *TAKE_OUT_V, invert_product, cancel),
        (rotate_trace, cancel),
    )
    lecture.step("The trace of a diagonal matrix is the sum of its entries.", as_sum("d_j"))
    lecture.take(f"1 - {factor}")
    lecture.step("See how far each direction falls short of counting in full.", one_fraction)
    lecture.sign(
        "The penalty takes this positive share from each direction. So the total falls from the "
        r"rank of $X$ towards zero as $\lambda$ grows.",
        ">",
    )

    def example(numbers: Numbers) -> None:
        numbers.state_data()
        numbers.work("The squared singular values are the eigenvalues of the Gram matrix.", "X^T X")
        found = numbers.eigenvalues("X^T X", "d_j^2")
        left = numbers.value("X") * found.vectors * pseudoinverse(found.roots)
        numbers.bind(U=left, D=found.roots, V=found.vectors)
        numbers.by_index("These give the shrinkage factors.", "j", "d_j", factor)
        intercept = " The free intercept adds one more." * (numbers.data.intercept == "free")
        numbers.work(
            f"The factors add up to the degrees of freedom.{intercept}",
            rf"\operatorname{{tr}}((X^T X + {k} I)^{{-1}} X^T X)",
        )
        numbers.work("The coefficients are as follows.", RIDGE)
        numbers.agrees(
            "The formula in the singular basis agrees with the exact solver.", coefficients.right
        )

    return finish(lecture, request, example)
