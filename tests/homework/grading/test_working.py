"""Working above right answers, on sheets as the generator makes them today, in each notation."""

from functools import cache
from tempfile import TemporaryDirectory

import pytest
from sympy import Matrix, eye, sympify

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


HAT, NONSENSE = "(1/12)[4 4 0; 4 7 -3; 0 -3 3]", "[1 2 3; 4 5 6; 7 8 9]"
HAT_NAMES = "H =", "H is", "The hat matrix is", "hat matrix =", "Ĥ =", "H(λ) =", "H_λ ="


@pytest.mark.parametrize("notation", [None, ML, "alpha"])
@pytest.mark.parametrize(
    ("kind", "lead", "true", "false"),
    [
        *(("leave-one-out", name, HAT, NONSENSE) for name in HAT_NAMES),
        ("leave-one-out", "H_23 =", "-1/4", "1/4"),
        ("leave-one-out", "h_2 =", "7/12", "1/2"),
        ("leave-one-out", "leverages", "1/3, 7/12, 1/4", "1/3, 1/12, 1/4"),
        ("leave-one-out", "y_1 = 3, y_1 - ŷ_1 =", "5/3", "0"),
        ("by-hand", "X^T X =", "[4 2; 2 6]", "[4 2; 2 7]"),
        ("by-hand", "The Gram matrix is", "[4 2; 2 6]", "[4 2; 2 7]"),
        ("by-hand", "n =", "4", "5"),
        ("dual", "K =", "[6 3; 3 10]", "[6 3; 3 9]"),
        ("dual", "The kernel matrix is", "[7 3; 3 11]", "[7 3; 3 10]"),
        ("bias-variance", "n =", "3", "2"),
        ("shrinkage", "v_1 =", "(0.707, 0.707)", "(1, 2)"),
        ("shrinkage", "Q =", "[1 1; 1 -1]", "[1 1; 1 1]"),
        ("shrinkage", "Λ =", "diag(2, 12)", "diag(12, 5)"),
        ("shrinkage", "The eigenvectors are (1, 1) and", "(-2, 2)", "(1, -3)"),
        ("shrinkage", "The Hessian is", "[7 5; 5 7]", "[7 5; 5 8]"),
    ],
)
def test_a_quantity_on_the_way_is_held_to_its_value(kind, lead, true, false, notation, graded):
    assert graded(kind, notation, f"{lead} {true}").outcome == "right"
    result = graded(kind, notation, f"{lead} {false}")
    assert result.needs_a_person
    assert "wrong" in [step.verdict for step in result.steps]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_moments_of_the_estimator_are_held_to_their_values(notation, graded):
    asked = question("bias-variance", notation)
    x, (*_, lam) = Matrix(asked.X), asked.numbers.values()
    true, sigma = map(sympify, list(asked.numbers.values())[1:3])
    added = sympify(lam) * (x.rows if notation in ("mean", ML, *COURSES) else 1)
    smoother = (x.T * x + added * eye(2)).inv() * x.T
    values = {"E[θ̂] =": smoother * x * Matrix(true)}
    for name in "Var(θ̂) =", "Cov(ŵ) =", "V =", "The covariance matrix is":
        values[name] = sigma**2 * smoother * smoother.T
    for lead, value in values.items():
        assert graded("bias-variance", notation, f"{lead} {value.tolist()}").outcome == "right"
        assert graded("bias-variance", notation, f"{lead} {(2 * value).tolist()}").needs_a_person


@pytest.mark.parametrize("notation", [None, "alpha"])
@pytest.mark.parametrize("letter", ["x", "z", "k", "t", "σ", "λ"])
@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ("det(H - xI) = (7-x)(7-x) - 25 = 0", True),
        ("x^2 - 14x + 24 = 0, so x = 12 or x = 2", True),
        ("(7-x)^2 = 25, so 7 - x = 5", True),
        ("det(H - xI) = (7-x)(7-x) - 24 = 0", False),
        ("det(H - xI) = x^2 - 13x + 12", False),
        ("x^2 - 13x + 12 = 0", False),
        ("x^2 - 14x + 24 = 0, so x = 5", False),
    ],
)
def test_a_characteristic_equation_is_judged_by_its_roots(text, is_right, letter, notation, graded):
    assert graded("shrinkage", notation, text.replace("x", letter)).needs_a_person != is_right


@pytest.mark.parametrize(
    ("kind", "true", "false"),
    [
        ("kkt:budget=binding", "290/(4+x)^2 = 145/18", "(4+x)^2 = 49"),
        ("by-hand", "8a + 2b = 2\n\n2a + 10b = -10", "8a + 2b = 3"),
        ("dual", "[7 3; 3 11] z = (0, 4)", "[7 3; 3 11] z = (1, 4)"),
        ("shrinkage", "(H - 12 I) v = 0", "(H - 11 I) v = 0"),
    ],
)
def test_an_equation_in_fresh_letters_is_never_called_wrong(kind, true, false, graded):
    assert graded(kind, None, true).outcome == "right"
    assert graded(kind, None, false).outcome == "unread"


@pytest.mark.parametrize("notation", [None, "alpha"])
def test_shorthand_is_read(notation, graded):
    assert graded("dual", notation, "7 a1 + 3 a2 = 0\n3a1+11a2=4").outcome == "right"
    assert graded("dual", notation, "7 a1 + 3 a2 = 1").outcome == "unclear"
    text = "eigenvalues 12 and 2, factors 4/5 and 2/5, w = (2, -2/5)"
    assert graded("shrinkage", notation, text, with_answers=False).outcome == "right"


@pytest.mark.parametrize("notation", [None, ML])
@pytest.mark.parametrize(
    ("kind", "true", "false"),
    [
        ("leave-one-out", "theta = (-1/2, 11/6)", "theta = (100, 100)"),
        ("leave-one-out", "$e_i = (y_i - ŷ_i)/(1 - H_{ii})$", "$e_i = y_i (1 - H_{ii})$"),
        ("leave-one-out", "H =\n[1/3 1/3 0]\n[1/3 7/12 -1/4]\n[0 -1/4 1/4]", "H =\n[1 2]\n[3 4]"),
        ("shrinkage", "$f_j = σ_j/(σ_j + λ)$", "$f_j = λ/(σ_j + λ)$"),
        ("bias-variance", "Cov = [1/2 1/10; 1/10 9/10]", "Cov = [1 2; 3 4]"),
    ],
)
def test_false_working_gets_no_full_marks(kind, true, false, notation, graded):
    assert graded(kind, notation, true).outcome == "right"
    assert graded(kind, notation, false).needs_a_person


@pytest.mark.parametrize(
    ("kind", "text", "outcome"),
    [
        ("leave-one-out", f"H = {NONSENSE}\n\nŷ = (14, 35, 56)", "unclear"),
        ("leave-one-out", "H = [4 4 0; 4 8 -3; 0 -3 3]/12\n\nŷ = (4/3, 11/12, 1/2)", "slip"),
        ("by-hand", "X^T X = [0 0; 0 0]\n\ntheta = (1/2, -5/2)", "unclear"),
        ("by-hand", "X^T X = [4 0; 0 6]\n\ntheta = (1/4, -1)", "slip"),
    ],
)
def test_made_up_numbers_are_no_slip(kind, text, outcome, graded):
    assert graded(kind, None, text, with_answers=False).parts[0].outcome == outcome


@pytest.mark.parametrize(
    ("kind", "text", "outcome"),
    [
        (
            "kkt:budget=binding",
            "w_LS = (20/9, -4/9), 416/(9 + mu)^2 = 104/25, mu = 1, w = (2, -2/5)",
            "a: right; b: convention (μ/N in place of μ); c: right",
        ),
        ("by-hand", "w = (34/31, -54/31)", "a: convention (α/N in place of α); b: missing"),
        (
            "leave-one-out",
            "H = X (X^T X + alpha I)^{-1} X^T, df = 3/2",
            "a: missing; b: convention (α/N in place of α); c: missing",
        ),
        ("leave-one-out", f"H = {NONSENSE}, df = 3/2", "a: missing; b: unclear; c: missing"),
        (
            "minimiser",
            r"$\hat w = (X^TWX + 4\alpha I)^{-1}(X^TWy + 4\alpha m - 2c)$",
            "convention (a loss without its 1/N)",
        ),
    ],
)
def test_a_forgotten_mean_is_a_convention_in_the_courses_letters(kind, text, outcome, graded):
    assert graded(kind, "alpha", text, with_answers=False).outcome == outcome
