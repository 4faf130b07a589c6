"""Noise in the inputs acts as a ridge penalty, of n times its variance."""

from symridge.derivation.moves import (
    distribute,
    expand_in,
    minimise,
    recognise,
    split_sum,
    substitute,
    take_moments,
)
from symridge.derivation.steps import Derivation
from symridge.numeric.convert import fraction
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.scale import LAMBDA, ROWS
from symridge.ridge.syllabus import DATA, begin, finish

ROW = r"\mathbb{E}[(y_i - (x_i + \delta)^T \theta)^2]"


def derive(request: Request) -> Derivation:
    loss, penalty = request.scale.loss, str(ROWS * LAMBDA / request.scale.rate)
    lecture = begin("Noise in the inputs as a ridge penalty", request)
    lecture.assume(
        rf"Let {DATA}, where [$x_i^T$ is row $i$ of $X$]. Each time that a row is used, fresh "
        r"noise $\delta \in \mathbb{R}^p$ is added to it. Assume that $\mathbb{E}[\delta] = 0$, "
        r"$\operatorname{Var}(\delta) = \lambda I$ and $\lambda > 0$. So in this topic $\lambda$ "
        "is the variance of the noise in each feature."
    )
    lecture.define("Define the residuals without noise.", r"r = y - X\theta")
    lecture.take(ROW)
    lecture.step(
        "Separate the noise from the residual of one row, and multiply out.",
        recognise(r"r_i - \delta^T \theta"),
        expand_in(r"\delta"),
    )
    one_row = lecture.step(
        r"The cross term has mean zero. The last term is the square of $\delta^T \theta$, so its "
        "mean is the variance of that product.",
        take_moments,
    )
    lecture.define(
        "Define the expected sum of squared errors" + ", scaled as our loss is" * bool(loss) + ".",
        rf"J(\theta) = {loss}\sum_{{i=1}}^n {ROW}",
    )
    lecture.take(r"J(\theta)")
    lecture.step(
        "Every one of the $n$ rows contributes the same penalty.",
        substitute("J", one_row),
        (split_sum, *[distribute] * bool(loss)),
    )
    objective = lecture.step(
        f"This is the ridge objective with the penalty ${penalty}$."
        + (
            r" Dividing by $n$ gives the mean squared error with the penalty $\lambda$, which has "
            "the same minimiser."
        )
        * (not request.scale.is_stated),
        recognise(r"\|y - X\theta\|^2", r"\|\theta\|^2"),
        boxed=True,
    )
    lecture.take(r"\arg\min_\theta J(\theta)")
    estimator = lecture.step(
        "So minimising the expected error on noisy inputs is ridge regression on the clean ones.",
        (substitute(objective), minimise),
    )

    def example(numbers: Numbers) -> None:
        numbers.state_data()
        numbers.work("The noise amounts to this penalty.", penalty)
        numbers.work("Minimise the expected error.", estimator.right)
        value = fraction(numbers.value(penalty)[0, 0])
        numbers.agrees(
            f"The exact solver agrees, given the penalty ${penalty}$.", estimator.right, value
        )

    return finish(lecture, request, example)
