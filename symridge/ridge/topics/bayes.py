"""Ridge as the most probable θ under a Gaussian prior, and the whole posterior."""

from symridge.derivation.moves import (
    cancel,
    complete_square,
    distribute,
    expand_in,
    minimise,
    multiply_by,
    recognise,
    substitute,
    take_logarithms,
    tidy,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.errors import SymridgeError
from symridge.numeric.convert import fraction
from symridge.numeric.values import scalar
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.scale import HALF, ONE
from symridge.ridge.syllabus import (
    DATA,
    begin,
    finish,
)


def derive(request: Request) -> Derivation:
    a, rate = request.scale.a, request.scale.rate
    lam = (ONE / rate).of(r"\sigma^2", r"\tau^2")
    scaled = "-" + (a * 2).of(r"\sigma^2") + r" \log f(\theta)"
    lecture = begin("Ridge regression as a Bayesian estimate", request)
    lecture.assume(
        rf"Let {DATA}. Assume that $\sigma > 0$ and $\tau > 0$. In the model, the response is "
        r"$X\theta$ plus independent Gaussian errors of variance $\sigma^2$. Under the prior, the "
        r"coefficients are independent Gaussians of mean zero and variance $\tau^2$."
    )
    lecture.define(
        "Define the product of the likelihood and the prior, without their constant factors. By "
        "Bayes' theorem, the posterior density is proportional to it.",
        r"f(\theta) = \exp(-\frac{1}{2\sigma^2} \|y - X\theta\|^2) \exp(-\frac{1}{2\tau^2} "
        r"\|\theta\|^2)",
    )
    lecture.define(
        "Define the ratio of the two variances"
        + ("." if rate == ONE else ", with the factor that our objective needs."),
        rf"\lambda = {lam}",
    )

    lecture.heading("The most probable coefficients")
    lecture.take(r"\log f(\theta)")
    logarithm = lecture.step(
        "The logarithm turns the product into a sum.", (substitute("f"), take_logarithms)
    )
    lecture.take(scaled)
    objective = lecture.step(
        "Multiply by a negative constant, which turns the maximum into a minimum. What is left is "
        "the ridge objective.",
        (substitute(logarithm), distribute, recognise(request.scale.penalty)),
    )
    lecture.define(
        "Define the maximum a posteriori estimate.",
        rf"\hat\theta = \arg\min_\theta ({scaled})",
    )
    lecture.take(r"\hat\theta")
    estimate = lecture.step(
        "The normal equations give the minimiser. So a tighter prior or noisier data act as a "
        "larger penalty.",
        (substitute(r"\hat\theta", objective), minimise),
        boxed=True,
    )

    lecture.heading("The whole posterior")
    lecture.define(
        "Define a name for the matrix, which is positive definite.",
        rf"A = X^T X + {request.scale.ridge} I",
    )
    lecture.take(objective.left)
    lecture.step(
        r"Multiply out, and collect the quadratic terms in $\theta$.",
        (substitute(objective), expand_in(r"\theta")),
        recognise(rf"{a.times}\theta^T A \theta"),
    )
    square = lecture.step(
        "Complete the square. Its centre is the estimate above.",
        (complete_square(r"\theta"), recognise(r"\hat\theta")),
    )
    lecture.take(square)
    exponent = lecture.step(
        "Divide both sides by the constant in front of the logarithm.",
        (multiply_by("-" + (HALF / a).of(below=r"\sigma^2")), tidy),
        at=Detail.FULL,
    )
    lecture.define(r"Define the scaled inverse.", r"\Sigma = \sigma^2 A^{-1}")
    lecture.take(r"\log f(\theta) - \log f(\hat\theta)")
    lecture.step(
        r"The terms without $\theta$ only scale the density, and cancel here. This is the exponent "
        r"of a Gaussian, so the posterior is Gaussian with mean $\hat\theta$ and covariance "
        r"$\Sigma$.",
        (substitute(exponent), distribute, cancel),
        (substitute(r"A = \sigma^2 \Sigma^{-1}"), tidy),
        boxed=True,
    )

    def example(numbers: Numbers) -> None:
        noise, prior = numbers.setting(r"\sigma^2"), numbers.setting(r"\tau^2")
        ratio = None
        if noise is not None and prior is not None and prior[0, 0]:
            ratio = fraction(noise[0, 0] / prior[0, 0]) / numbers.ratio
            if numbers.data.lam not in (None, ratio):
                raise SymridgeError(
                    f"σ² and τ² make λ {ratio}, but λ is {numbers.data.lam}. Give two of the three."
                )
        numbers.state_data(lam=(r"The two variances fix $\lambda$.", ratio) if ratio else None)
        if noise is None and prior is not None:
            numbers.give("Define the variance of the prior as it was given.", r"\tau^2", prior)
            numbers.give(
                "Define the variance of the errors to match.",
                r"\sigma^2",
                prior * scalar(numbers.lam * numbers.ratio),
            )
        else:
            if noise is None:
                numbers.choose(r"\sigma^2", "1", "one")
            else:
                numbers.give(
                    "Define the variance of the errors as it was given.", r"\sigma^2", noise
                )
            how = "to match" if prior is None else "as it was given"
            numbers.give(
                f"Define the variance of the prior {how}.",
                r"\tau^2",
                prior
                if prior is not None
                else numbers.value((ONE / request.scale.ridge).of(r"\sigma^2")),
            )
        if numbers.data.intercept == "free":
            lecture.remark(
                "A free intercept has a flat prior. Integrating it out leaves the posterior of the "
                "slopes, which is that of the centred data."
            )
        numbers.work("The posterior has this mean and this covariance.", estimate, r"\Sigma")
        numbers.agrees("The posterior mean agrees with the exact solver.", r"\hat\theta")

    return finish(lecture, request, example)
