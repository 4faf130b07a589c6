"""Bias, covariance and mean squared error, and why some λ > 0 beats least squares."""

from fractions import Fraction

from symridge.derivation.moves import (
    by_continuity,
    cancel,
    differentiate,
    expand,
    factor_out,
    recognise,
    rotate_trace,
    substitute,
    take_moments,
    tidy,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import LEAST_SQUARES, RIDGE, begin, define_ridge, finish
from symridge.terms.build import summands

VARIANCE = rf"\operatorname{{Var}}({RIDGE})"


def derive(request: Request) -> Derivation:
    k, rate = request.scale.ridge, request.scale.rate
    lecture = begin("The bias and the variance of ridge regression", request)
    lecture.assume(
        r"Let $X \in \mathbb{R}^{n \times p}$ be fixed. Let $\beta \in \mathbb{R}^p$ hold the "
        r"true coefficients, and let $\theta \in \mathbb{R}^p$ be a candidate for them. Let "
        r"$\varepsilon \in \mathbb{R}^n$ be noise with "
        r"$\mathbb{E}[\varepsilon] = 0$ and $\operatorname{Var}(\varepsilon) = \sigma^2 I$. Assume "
        r"that [$X$ has full column rank], $\sigma > 0$ and $\lambda > 0$."
    )
    lecture.define("Define the response by the linear model.", r"y = X\beta + \varepsilon")
    define_ridge(lecture, request.scale)
    lecture.define("Define two positive definite matrices.", "S = X^T X", f"A = S + {k} I")
    lecture.take(RIDGE)
    split = lecture.step(
        "Put in the model. The estimator is a fixed part plus a linear function of the noise.",
        (substitute(RIDGE, "y"), recognise("A")),
        (expand, recognise("S")),
    )

    lecture.heading("Bias and covariance")
    lecture.take(rf"\mathbb{{E}}[{RIDGE}] - \beta")
    lecture.step("The noise has mean zero.", (substitute(split), take_moments))
    bias = lecture.step(
        f"Factor out the inverse and use $S - A = -{k} I$. The bias pulls the estimate "
        "towards zero.",
        factor_out("A^{-1}", r"\beta"),
        (substitute(f"S - A = -{k} I"), tidy),
    )
    lecture.take(VARIANCE)
    variance = lecture.step(
        "A fixed part adds no variance, and a linear map multiplies the covariance on both sides.",
        (substitute(split), take_moments),
        (tidy, recognise("S")),
    )
    lecture.define("Define the least-squares estimator.", f"{LEAST_SQUARES} = S^{{-1}} X^T y")
    lecture.take(rf"\operatorname{{Var}}({LEAST_SQUARES})")
    plain = lecture.step(
        "The same rule gives its covariance.",
        (substitute(LEAST_SQUARES, "y"), take_moments),
        (tidy, recognise("S"), cancel),
    )
    inside = f"A S^{{-1}} A = S + {k * 2} I + {k * k} S^{{-1}}"
    lecture.take(rf"\operatorname{{Var}}({LEAST_SQUARES}) - {VARIANCE}")
    lecture.step(
        f"Subtract, and take out the outer factors. Inside, ${inside}$.",
        (substitute(plain, variance), factor_out(r"\sigma^2 A^{-1}", "A^{-1}")),
        (substitute(inside), tidy),
    )
    lecture.sign(
        "A positive definite matrix stays so between an invertible matrix and its transpose. So "
        "ridge has less variance than least squares in every direction.",
        "≻",
    )

    lecture.heading("The mean squared error")
    lecture.define("Define the mean squared error.", rf"M = \mathbb{{E}}[\|{RIDGE} - \beta\|^2]")
    lecture.take(rf"{RIDGE} - \beta")
    error = lecture.step(
        "The error is the bias plus the part that the noise contributes.",
        (substitute(split), recognise(bias.right)),
        at=Detail.NORMAL,
    )
    lecture.take("M")
    mean_square = lecture.step(
        "The cross terms have mean zero, and the mean of a quadratic form in the noise is a trace. "
        "So the mean squared error is the squared bias plus the total variance.",
        (substitute("M", error), take_moments, rotate_trace, recognise("S")),
        boxed=True,
    )
    lecture.take(r"\frac{dM}{d\lambda}")
    slope = lecture.step(
        f"Differentiate. Each factor $A^{{-1}}$ has the derivative $-{rate.times}A^{{-2}}$.",
        (substitute(mean_square), differentiate, tidy),
    )
    lecture.take(r"\lim_{\lambda \to 0^+} \frac{dM}{d\lambda}")
    lecture.step(
        "As the penalty fades, $A$ tends to $S$, and the terms from the bias vanish.",
        (substitute(slope, "A"), by_continuity, cancel),
    )
    lecture.sign(
        "The trace of a positive definite matrix is positive. So the error starts from that of "
        "least squares with a negative slope, and every small enough penalty beats least squares. "
        "How small it must be depends on the true coefficients.",
        "<",
    )

    def example(numbers: Numbers) -> None:
        numbers.state_data()
        numbers.choose(r"\beta", "X^+ y", "the least-squares estimate")
        numbers.choose(r"\sigma^2", "1", "one")
        numbers.work("Work out the bias.", bias.right)
        numbers.work(
            "Work out the covariances of ridge and of least squares.", variance.right, plain.right
        )
        lecture.remark("The squared bias and the total variance add up to the mean squared error.")
        penalties = [Fraction(0), *(numbers.lam * Fraction(10) ** k for k in range(-2, 2))]
        parts = zip(("Squared bias", "Variance"), summands(mean_square.right), strict=True)
        numbers.by_penalty(penalties, *parts, ("$M$", mean_square.right))
        numbers.work("Apply the estimator to the observed response.", RIDGE)
        numbers.agrees("The exact solver agrees.", RIDGE)

    return finish(lecture, request, example)
