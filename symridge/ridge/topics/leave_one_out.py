"""Every leave-one-out residual from one fit, by the hat matrix and Sherman–Morrison."""

from symridge.derivation.moves import (
    expand,
    gather,
    one_fraction,
    recognise,
    sherman_morrison,
    substitute,
)
from symridge.derivation.steps import Derivation
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import DATA, begin, finish

WITHOUT = r"\hat\theta_{-i}"
SHORTCUT = r"\frac{y_i - \hat y_i}{1 - H_{ii}}"


def derive(request: Request) -> Derivation:
    k = request.scale.ridge
    kept = r"$\lambda$" + " and the same divisor $n$" * bool(k.n)
    lecture = begin("Leave-one-out errors from one fit", request)
    lecture.assume(
        rf"Let {DATA}, where [$x_i^T$ is row $i$ of $X$]. Assume that $\lambda > 0$. Ridge "
        f"regression minimises ${request.scale.objective}$, with the same {kept} when a row is "
        "left out."
    )
    lecture.define(
        "Define the matrix of the normal equations, the hat matrix and the fitted values.",
        f"A = X^T X + {k} I",
        "H = X A^{-1} X^T",
        r"\hat y = H y",
    )
    lecture.take("x_i^T A^{-1} x_i")
    lecture.step(
        "The diagonal entry of the hat matrix, the leverage, is the weight of a response in its "
        "own fitted value.",
        recognise("H_{ii}"),
    )
    lecture.define(
        "Define the estimator without row $i$, by removing that row's share from both sides of the "
        "normal equations.",
        f"{WITHOUT} = (A - x_i x_i^T)^{{-1}} (X^T y - y_i x_i)",
    )
    lecture.conclude(
        "The reduced matrix is that of a ridge problem too, so it is positive definite. By "
        "the matrix determinant lemma, its determinant is that of $A$ times $1 - H_{ii}$. Both "
        "determinants are positive, so the leverage is below one.",
        "H_{ii} < 1",
    )
    lecture.take("(A - x_i x_i^T)^{-1}")
    inverse = lecture.step(
        "The matrix has changed by rank one, so the Sherman–Morrison formula gives its inverse.",
        (sherman_morrison, recognise("H_{ii}")),
    )
    lecture.take("x_i^T (A - x_i x_i^T)^{-1}")
    row = lecture.step(
        "Multiply by the row on the left. The leverage appears again, and the two terms merge.",
        (substitute(inverse), expand, recognise("H_{ii}")),
        (gather, one_fraction),
    )
    lecture.take(f"x_i^T {WITHOUT}")
    prediction = lecture.step(
        "So the prediction for the row that was left out needs only the full fit.",
        substitute(WITHOUT, row),
        (expand, recognise(r"\hat y_i", "H_{ii}"), one_fraction),
    )
    lecture.take(f"y_i - x_i^T {WITHOUT}")
    shortcut = lecture.step(
        "Subtract it from the response, over a common denominator.",
        (substitute(prediction), one_fraction),
        boxed=True,
    )
    lecture.define(
        "Define the leave-one-out error.",
        rf"\mathrm{{CV}} = \frac{{1}}{{n}} \sum_{{i=1}}^n (y_i - x_i^T {WITHOUT})^2",
    )
    lecture.take(r"\mathrm{CV}")
    error = lecture.step("One fit does the work of $n$.", substitute(r"\mathrm{CV}", shortcut))

    def example(numbers: Numbers) -> None:
        numbers.require_few_rows()
        numbers.state_data("with ones")
        if numbers.data.intercept == "free":
            numbers.give(
                "Centring once would let each row affect its own prediction through the means. So "
                "keep the column of ones, and define the identity with its first entry masked.",
                "P",
                numbers.data.penalty,
            )
            lecture.define(
                "Redefine the matrix with it. With two rows or more, it stays positive definite "
                "when one is left out, so the algebra above holds as it stands.",
                f"A = X^T X + {k} P",
            )
        numbers.bind(A=numbers.value("A"), H=numbers.value("H"), yhat=numbers.value(r"\hat y"))
        numbers.by_index(
            "The last two columns are the shortcut and an actual fit without the row.",
            "i", r"y_i - \hat y_i", "H_{ii}", shortcut.right, shortcut.left,
        )  # fmt: skip
        numbers.statistic("Over all rows, the mean square of these errors is", "loo", error)
        numbers.agrees("The exact solver finds the same error and the same fit.", "A^{-1} X^T y")

    return finish(lecture, request, example)
