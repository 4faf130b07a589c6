"""Ridge as ordinary least squares on data with the extra rows √λ·I."""

from symridge.derivation.moves import by_blocks, minimise, recognise, substitute
from symridge.derivation.steps import Derivation
from symridge.ridge.on_numbers import Numbers
from symridge.ridge.request import Request
from symridge.ridge.syllabus import DATA, begin, finish


def derive(request: Request) -> Derivation:
    k = request.scale.ridge
    lecture = begin("Ridge as augmented least squares", request)
    lecture.assume(
        rf"Let {DATA}. Assume that $\lambda > 0$. Ridge regression minimises "
        f"${request.scale.objective}$."
    )
    lecture.define(
        r"Define $\tilde X \in \mathbb{R}^{(n+p) \times p}$ and $\tilde y \in \mathbb{R}^{n+p}$ by "
        "adding one made-up observation for each coefficient, with a response of zero.",
        rf"\tilde X = \begin{{bmatrix}} X \\ \sqrt{{{k}}} I \end{{bmatrix}}",
        r"\tilde y = \begin{bmatrix} y \\ 0 \end{bmatrix}",
    )
    lecture.take(r"\tilde y - \tilde X \theta")
    residual = lecture.step(
        "The residual of each new row is a multiple of one coefficient.",
        substitute(r"\tilde y", r"\tilde X"),
        by_blocks,
    )
    lecture.take(r"\|\tilde y - \tilde X \theta\|^2")
    lecture.step(
        "A squared norm is the sum over its blocks. So the new rows supply exactly the penalty."
        + f" This is our objective divided by ${request.scale.a}$." * bool(request.scale.loss),
        (substitute(residual), by_blocks),
        recognise(rf"{k} \|\theta\|^2"),
    )
    lecture.take(r"\tilde X^T \tilde X")
    gram = lecture.step(
        "In the Gram matrix, the new rows add to the diagonal.",
        (substitute(r"\tilde X"), by_blocks),
    )
    lecture.sign(
        "This is positive definite, so the new rows make the columns independent, even if those "
        "of $X$ are not.",
        "≻",
    )
    lecture.take(r"\tilde X^T \tilde y")
    moment = lecture.step(
        "The new rows add nothing to the right-hand side.",
        (substitute(r"\tilde X", r"\tilde y"), by_blocks),
    )
    lecture.define(
        "Define the ordinary least-squares estimator of the augmented data.",
        r"\hat\theta = \arg\min_\theta \|\tilde y - \tilde X \theta\|^2",
        worked_out=minimise,
    )
    lecture.take(r"\hat\theta")
    result = lecture.step(
        "It is the ridge estimator. So any least-squares routine can fit ridge regression.",
        substitute(r"\hat\theta", gram, moment),
        boxed=True,
    )

    def example(numbers: Numbers) -> None:
        numbers.state_data()
        numbers.spell("Add the new rows.", r"\tilde X", r"\tilde y")
        numbers.work("Form the normal equations of the augmented data.", gram, moment)
        numbers.work("Solve them.", result)
        numbers.agrees("The exact solver agrees.", result.right)

    return finish(lecture, request, example)
