"""Proofs by other routes than the model's, and texts whose true steps prove nothing."""

import pytest

from symridge.homework.api import homework
from symridge.homework.grading.handins import files_in
from symridge.homework.grading.marking import marked

RIDGE = r"(X^TX + \lambda I)^{-1}X^Ty"
DUAL = r"X^T(XX^T + \lambda I)^{-1}y"
NORMAL = r"$(X^TX + \lambda I)\hat\theta = X^Ty$"
GRADIENT = r"$\nabla J(\theta) = 2X^T(X\theta - y) + 2\lambda\theta$"
CLAIM = rf"$\hat\theta = {RIDGE}$"
SQUARE = (
    r"Put $A = X^TX + \lambda I$ and $u = A^{-1}X^Ty$. Then "
    r"$J(\theta) = (\theta - u)^TA(\theta - u) + y^Ty - u^TAu$ and $A \succ 0$, "
    r"so $\hat\theta = u$."
)
RESIDUALS = (
    r"Let $\alpha = (y - X\hat\theta_\lambda)/\lambda$. Then $\hat\theta_\lambda = X^T\alpha$ and "
    rf"$(XX^T + \lambda I)\alpha = y$, so $\hat\theta_\lambda = {DUAL}$."
)

CASES = {
    "normal-equations": [
        ("", f"{GRADIENT}, so {NORMAL} and {CLAIM}."),
        ("", f"We want to show {CLAIM}. Now {GRADIENT}, so {NORMAL}. Hence {CLAIM}."),
        ("", SQUARE),
        ("assumed", f"Take {CLAIM}. Then {NORMAL} and {GRADIENT}, so {CLAIM}."),
        ("backwards", rf"{NORMAL}, or $X^TX\hat\theta + \lambda\hat\theta = X^Ty$. So {CLAIM}."),
        ("not reached", f"We want to show {CLAIM}. Now {GRADIENT}, so {NORMAL}."),
        ("leap", rf"{GRADIENT} and $\theta^T\theta = \|\theta\|^2$, so {CLAIM}."),
        ("little", rf"$(X^TX + \lambda I)^T = X^TX + \lambda I$, $(y^TX)^T = X^Ty$, so {CLAIM}."),
    ],
    "dual": [
        ("", RESIDUALS),
        ("little", rf"$\hat\theta_\lambda = {RIDGE} = {DUAL}$, clearly."),
        (
            "leap",
            rf"$(X^TX + \lambda I)\hat\theta_\lambda = X^Ty$, so "
            rf"$\hat\theta_\lambda = {RIDGE} = {DUAL}$.",
        ),
    ],
}


@pytest.mark.parametrize("topic", CASES)
def test_full_marks_only_if_the_steps_lead_to_the_claim(topic, tmp_path):
    key = homework(questions=f"prove:topic={topic}", seed=1, output=tmp_path).key
    file = tmp_path / "mine.md"
    for gap, text in CASES[topic]:
        file.write_text(text, encoding="utf-8")
        (part,) = marked(key.variants[0].questions, files_in(file))[0].parts
        assert part.outcome == ("unclear" if gap else "right"), (text, part.remark)
        assert gap in part.remark, text
