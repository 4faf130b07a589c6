"""Ridge for any smooth risk, through its quadratic model at the minimiser."""

from symridge.derivation.moves import (
    cancel,
    collect,
    differentiate,
    solve_for,
    substitute,
    tidy,
)
from symridge.derivation.steps import Derivation, Detail
from symridge.ridge.loss.section import work_on_loss
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.scale import LAMBDA
from symridge.ridge.syllabus import begin, finish, take_squared_error

RIDGE = r"\hat\theta_{\text{ridge}}"


def derive(request: Request) -> Derivation:
    scale = request.scale.or_halves()
    k = scale.b * 2 * LAMBDA
    is_halved = k == LAMBDA
    lecture = begin("Ridge regularisation of any smooth risk", request)
    lecture.assume(
        r"Let $R$ be a smooth risk of the parameters $\theta \in \mathbb{R}^p$, and let "
        r"$\hat\theta \in \mathbb{R}^p$ be a minimiser of $R$. Assume that $\lambda > 0$. In this "
        rf"topic the penalty is ${scale.penalty} \|\theta\|^2$"
        + ", with a half that the gradient removes" * is_halved
        + "."
    )
    lecture.any_smooth_function(r"R(\theta)", r"a^T \theta + \|B\theta\|^2 + \|\theta\|^4")
    lecture.define(
        r"Define the gradient and the Hessian of $R$ at $\hat\theta$.",
        r"g = \nabla R(\hat\theta)",
        r"H = \nabla^2 R(\hat\theta)",
    )
    lecture.define(
        r"Define the quadratic model of $R$. By Taylor's theorem, its error near $\hat\theta$ is "
        "of the third order in the distance.",
        r"\tilde R(\theta) = R(\hat\theta) + g^T (\theta - \hat\theta)"
        r" + \frac{1}{2} (\theta - \hat\theta)^T H (\theta - \hat\theta)",
    )

    lecture.heading("What a minimiser implies")
    lecture.assume(r"Let $t \in \mathbb{R}$ and $v \in \mathbb{R}^p$.")
    lecture.take(r"\tilde R(\hat\theta - t g) - R(\hat\theta)")
    lecture.step(
        "Take a step against the gradient, and see how the model changes.",
        (substitute(r"\tilde R"), tidy),
        at=Detail.NORMAL,
    )
    lecture.cite_existence(
        "Unless the gradient vanishes, a short step against it would lower $R$, which cannot "
        "happen at a minimiser. This is the first-order condition for a minimum.",
        "g = 0",
    )
    lecture.take(r"\tilde R(\theta)")
    model = lecture.step("So the linear term drops out.", (substitute(r"\tilde R"), cancel))
    lecture.take(r"\tilde R(\hat\theta + t v) - R(\hat\theta)")
    lecture.step(
        "Along any direction $v$, only the curvature is left.",
        (substitute(model), tidy),
        at=Detail.NORMAL,
    )
    lecture.cite_existence(
        "If the curvature were negative along some direction, a short step that way would lower "
        "$R$. So $H$ is positive semidefinite: this is the second-order condition for a minimum.",
        r"H \succeq 0",
    )

    lecture.heading("Adding the penalty")
    lecture.define(
        "Define the regularised model.",
        rf"J(\theta) = \tilde R(\theta) + {scale.penalty} \|\theta\|^2",
    )
    lecture.take(r"\nabla_\theta J(\theta)")
    gradient = lecture.step(
        f"Differentiate term by term. As $H$ is symmetric, {'each' if is_halved else 'the'} half "
        "cancels a factor of two.",
        (substitute("J", model), differentiate),
    )
    lecture.assume(rf"Let ${RIDGE} \in \mathbb{{R}}^p$ be a minimiser of $J$.")
    lecture.impose(
        "At a minimiser the gradient vanishes, so set it to zero.",
        rf"\nabla J({RIDGE}) = 0",
        solving_for=RIDGE,
        worked_out=(substitute(gradient), differentiate),
    )
    lecture.step(f"Collect the terms in ${RIDGE}$.", collect(RIDGE))
    lecture.conclude(
        "A positive semidefinite matrix plus a positive multiple of the identity is positive "
        "definite. So the matrix has an inverse, and $J$ has exactly one minimiser.",
        rf"H + {k} I \succ 0",
    )
    result = lecture.step("Multiply by the inverse on the left.", solve_for(RIDGE), boxed=True)
    lecture.remark(
        "So the penalty acts on the minimiser as a linear map, whatever the model. The formula is "
        "exact for a quadratic risk. For any other it is an approximation, which is good while "
        r"the penalty moves the minimiser only a little."
    )

    if request.loss:
        work_on_loss(lecture, request.loss, result, k.number)

    def example(numbers: Numbers) -> None:
        take_squared_error(numbers)
        numbers.work("Apply the formula.", f"(H + {k} I)^{{-1}}", result)
        numbers.agrees("These are the coefficients that the exact solver finds.", RIDGE)

    return finish(lecture, request, example)
