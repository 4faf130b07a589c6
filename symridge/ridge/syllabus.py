"""What the topics share: how a lecture opens, and the ridge estimator that most start from."""

from collections.abc import Callable

from symridge.derivation.lecture import Lecture
from symridge.derivation.moves import minimise
from symridge.derivation.steps import Derivation
from symridge.errors import SymridgeError
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.scale import Scale

DATA = r"$X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$ and $\theta \in \mathbb{R}^p$"
RIDGE = r"\hat\theta_\lambda"
LEAST_SQUARES = r"\hat\theta_{\text{LS}}"


def begin(title: str, request: Request, *, sized_identities: bool = False) -> Lecture:
    if request.given:
        raise SymridgeError("This topic states its own assumptions, so it takes no --given.")
    return Lecture(title, request.detail, sized_identities=sized_identities)


def define_ridge(lecture: Lecture, scale: Scale) -> None:
    lecture.define(
        f"Ridge regression minimises ${scale.objective}$. Define the estimator as the minimiser, "
        "which the normal equations give in closed form.",
        rf"{RIDGE} = \arg\min_\theta {scale.objective}",
        worked_out=minimise,
    )


def finish(lecture: Lecture, request: Request, example: Callable[[Numbers], None]) -> Derivation:
    """With data, `example` works the lecture on the numbers."""
    if request.data is not None:
        with lecture.board.case():
            numbers = Numbers(lecture, request)
            example(numbers)
            numbers.close()
    return lecture.finished()


def take_squared_error(numbers: Numbers) -> None:
    """For a lecture about any risk with Hessian H and minimiser θ̂."""
    numbers.state_data()
    factor = numbers.scale.or_halves().a
    numbers.lecture.define(
        rf"For the risk ${factor.times}\|y - X\theta\|^2$ the quadratic model is exact. Define "
        "its Hessian and, with the pseudoinverse, its shortest minimiser.",
        f"H = {(factor * 2).times}X^T X",
        r"\hat\theta = X^+ y",
    )
    numbers.work("Work these out.", "H", r"\hat\theta")
