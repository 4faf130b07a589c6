"""Gradient descent on the ridge objective: its decay, its fixed point, and its step size."""

from symridge.derivation.moves import (
    collect,
    differentiate,
    distribute,
    expand,
    factor_out,
    gather,
    recognise,
    solve_for,
    substitute,
    tidy,
)
from symridge.derivation.steps import Derivation
from symridge.numeric.values import scalar
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.scale import LAMBDA, ONE
from symridge.ridge.syllabus import DATA, begin, finish

ETA = r"\eta"
STEPS_SHOWN = 5


def derive(request: Request) -> Derivation:
    scale = request.scale.or_halves()
    hessian, k = f"{(scale.a * 2).times}X^T X", scale.b * 2 * LAMBDA
    decay, bound = rf"{(scale.b * 2).times}\eta \lambda", rf"\frac{{2}}{{s + {k}}}"
    lecture = begin("Ridge regression as weight decay", request)
    lecture.assume(rf"Let {DATA}. Assume that $\lambda > 0$, and let $\eta > 0$ be the step size.")
    lecture.define(
        "Define the objective."
        + " Halving both terms leaves the minimiser as it is." * (not request.scale.is_stated),
        rf"J(\theta) = {scale.objective}",
    )
    lecture.take(r"\nabla_\theta J(\theta)")
    gradient = lecture.step("Differentiate by the chain rule.", (substitute("J"), differentiate))
    lecture.define(
        "Define one step of gradient descent.", r"F(\theta) = \theta - \eta \nabla_\theta J(\theta)"
    )
    lecture.take(r"F(\theta)")
    update = lecture.step(
        rf"Gather the multiples of $\theta$. Each step scales the weights by $1 - {decay}$, "
        "which gives weight decay its name, and then adds the usual least-squares step.",
        substitute("F", gradient),
        (distribute, gather),
        boxed=True,
    )

    lecture.heading("The fixed point")
    lecture.assume(r"Let $\hat\theta \in \mathbb{R}^p$.")
    lecture.impose(
        r"Suppose that a step leaves $\hat\theta$ where it is.",
        r"\hat\theta = F(\hat\theta)",
        solving_for=r"\hat\theta",
    )
    lecture.step(
        rf"Collect the terms in $\hat\theta$, and divide by ${(scale.a * 2).of(ETA)}$. These are "
        "the normal equations.",
        (substitute(update), collect(r"\hat\theta")),
    )
    fixed_point = lecture.step(
        "So the one fixed point is the ridge estimator, whatever the step size.",
        solve_for(r"\hat\theta"),
    )

    lecture.heading("The step sizes that converge")
    lecture.define("Define the matrix of one step.", rf"M = I - \eta ({hessian} + {k} I)")
    lecture.take(r"F(\theta) - \hat\theta")
    lecture.step(
        r"Since $\hat\theta = F(\hat\theta)$, the constant terms cancel. So each step multiplies "
        "the error by $M$.",
        (substitute(r"\hat\theta = F(\hat\theta)", update), expand, tidy),
        (recognise(r"M \theta", r"-M \hat\theta"), factor_out("M")),
    )
    lecture.assume(
        rf"Let $s \ge 0$ be an eigenvalue of ${hessian}$, and let $q \in \mathbb{{R}}^p$."
    )
    with lecture.case(f"Suppose that ${hessian} q = s q$."):
        lecture.take("M q")
        lecture.step(
            "Along this eigenvector, a step only scales the error.",
            (substitute("M"), expand),
            (substitute(f"X^T X q = {(ONE / (scale.a * 2)).times}s q"), gather),
        )
    with lecture.case(rf"Suppose that $\eta < {bound}$."):
        lecture.conclude(
            "Then the factor lies strictly between minus one and one, and that part of the error "
            "dies out geometrically.",
            rf"(1 - \eta s - {decay})^2 < 1",
        )
    lecture.remark(
        "The eigenvectors form a basis. So gradient descent converges from every start exactly "
        rf"when $\eta$ is below ${bound}$ for the largest eigenvalue $s$. At that "
        "bound or beyond, the part of the error along its eigenvector never shrinks."
    )

    def example(numbers: Numbers) -> None:
        numbers.state_data()
        trace = rf"\operatorname{{tr}}({hessian} + {k} I)"
        numbers.choose(
            r"\eta", rf"\frac{{1}}{{{trace}}}", f"one over ${trace}$, which is always safe"
        )
        numbers.work("Find the fixed point.", fixed_point)
        largest = numbers.eigenvalues(hessian, "s").values[0, 0]
        numbers.bind(s=scalar(largest))
        lecture.remark(
            "The step size is below the bound for the largest eigenvalue, so descent converges."
            if numbers.is_less(r"\eta", bound)
            else "The step size is not below the bound for the largest eigenvalue, so from almost "
            "every start descent fails to converge."
        )
        numbers.table([r"$\eta$", f"${bound}$"], [[numbers.value(r"\eta"), numbers.value(bound)]])
        lecture.remark("From zero, the first steps are these.")
        rows, point = [], numbers.value(r"\hat\theta") * 0
        for count in range(STEPS_SHOWN + 1):
            numbers.bind(theta=point)
            rows.append(
                [
                    scalar(count),
                    numbers.value(r"J(\theta)"),
                    numbers.value(r"\|\theta - \hat\theta\|^2"),
                ]
            )
            point = numbers.value(update.right)
        numbers.table(["Step", r"$J(\theta)$", r"$\|\theta - \hat\theta\|^2$"], rows)
        numbers.agrees("The fixed point agrees with the exact solver.", fixed_point.right)

    return finish(lecture, request, example)
