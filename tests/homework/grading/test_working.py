"""Working above right answers, on sheets as the generator makes them today, in each notation."""

from functools import cache
from tempfile import TemporaryDirectory

import pytest

from symridge.homework.api import homework
from symridge.homework.grading.handins import files_in
from symridge.homework.grading.marking import marked

ML = "machine-learning"
COURSES = {
    "alpha": {"preset": ML, "lambda": r"\alpha"},
    "basis": {"theta": "a", "X": r"\Phi", "y": "t", "n": "m", "mu": r"\nu", "loss": "1/n"},
}
NOTATIONS = [None, "statistics", "delta", "mean", ML, *COURSES]


@cache
def question(kind, notation):
    """With seed 1 the data are the same in every notation, and so are the answers but for μ."""
    with TemporaryDirectory() as folder:
        course = COURSES.get(notation, notation)
        key = homework(questions=kind, seed=1, notation=course, output=folder).key
    return key.variants[0].questions[0]


@pytest.fixture
def graded(tmp_path):
    def result(kind, notation, text, with_answers=True):
        asked = question(kind, notation)
        answers = [f"${part.name} = ({', '.join(part.exact)})$" for part in asked.parts]
        lines = [text, *answers * with_answers]
        (file := tmp_path / "mine.md").write_text("\n\n".join(lines), encoding="utf-8")
        return marked([asked], files_in(file))[0]

    return result


@pytest.mark.parametrize(
    ("kind", "notation", "text"),
    [
        ("by-hand", ML, r"$$(X^T X + N\lambda I)w = X^T y$$"),
        ("by-hand", ML, r"$$(X^T X + n\lambda I)\hat\theta = X^T y$$"),
        ("by-hand", ML, r"$(\mathbf X^T \mathbf X + N\lambda \mathbf I)\vec w = X^T y$, $N = 4$"),
        ("by-hand:intercept=free", ML, r"$$(X^T X + N\lambda P)w = X^T y$$"),
        ("by-hand", "mean", r"$$(X^T X + N\lambda I)\beta = X^T Y$$"),
        ("by-hand", None, r"$$(\Phi^T \Phi + \alpha I)w = \Phi^T y$$"),
        ("by-hand", "delta", r"$(X^T X + \lambda I)w = X^T y$, $\delta = 2$"),
        ("by-hand", "alpha", r"$(X^T X + N\alpha I)w = X^T y$, $(X^T X + n\lambda I)w = X^T y$"),
        ("by-hand", "basis", r"$(\Phi^T \Phi + m\lambda I)a = \Phi^T t$"),
        ("by-hand", "basis", r"$(X^T X + n\lambda I)\theta = X^T y$"),
        ("dual", "alpha", r"$(XX^T + N\alpha I)a = y$, $w = X^T a$"),
        ("kkt:budget=binding", ML, r"$(X^T X + N\mu I)w = X^T y$, $\|w\|^2 = s$"),
        ("kkt:budget=binding", "alpha", r"$(X^T X + N\alpha I)w = X^T y$"),
        ("kkt:budget=binding", "basis", r"$(X^T X + n\mu I)w = X^T y$"),
        ("weight-decay", ML, r"$g = X^T(Xw - y)/N + \lambda w$"),
        ("bias-variance", ML, r"$b = -n\lambda (X^T X + n\lambda I)^{-1} \theta_{true}$"),
    ],
)
def test_fonts_hats_and_usual_letters_do_not_matter(kind, notation, text, graded):
    assert graded(kind, notation, text).outcome == "right"


@pytest.mark.parametrize("notation", [ML, "mean", *COURSES])
def test_a_dropped_factor_is_seen_in_any_letters(notation, graded):
    assert graded("by-hand", notation, r"$(X^T X + \lambda I)w = X^T y$").outcome == "unclear"


@pytest.mark.parametrize("notation", [ML, "mean", "alpha"])
def test_a_formula_may_be_derived_in_the_usual_letters(notation, graded):
    factor = 1 if notation == "mean" else 2
    text = rf"""$X^T W(X\theta - y) + 4n\lambda(\theta - m) + {factor}nc = 0$, so
    $\hat\theta = (X^T W X + 4n\lambda I)^{{-1}}(X^T W y + 4n\lambda m - {factor}nc)$"""
    assert graded("minimiser", notation, text, with_answers=False).outcome == "right"
