"""The slip by name, the corrected line, the marked place, the missing fact, the counterexample."""

from fractions import Fraction

import pytest

import symridge as sr
from symridge.check.diagnosis import diagnose, patience
from symridge.check.report import steps
from symridge.terms.nodes import Matrix, Negate, Number

DESIGN = [r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^p"]
SQUARE = [r"A, B \in \mathbb{R}^{n \times n}", r"u, v \in \mathbb{R}^n"]
LOSS = r"\nabla_w (\|y - Xw\|^2 + \lambda \|w\|^2)"
RIDGE = r"(X^TX + \lambda I)^{-1}"


@pytest.fixture(autouse=True)
def _untimed(monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", float("inf"))


def wrong_step(latex, given=()):
    (step,) = (s for s in sr.check(rf"\[ {latex} \]", given).steps if s.verdict == "wrong")
    return step


def marked(step):
    _, line, part = step.diagnosis.marked
    return line[slice(*part)]


def matrix(rows):
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


# The left side, the wrong right side, the slip, the marked part, the corrected right side.
ABOUT_THE_DESIGN = [
    (RIDGE + "X^T", r"X^T(XX^T + \lambda I)", "missing inverse", r"(XX^T + \lambda I)",
        r"X^T(XX^T + \lambda I)^{-1}"),
    (r"X^TXw + \lambda w", RIDGE + "w", "extra inverse", RIDGE, r"(X^TX + \lambda I) w"),
    (LOSS, r"-2X(y - Xw) + 2\lambda w", "missing transpose", "X", r"-2X^\top(y - Xw) + 2\lambda w"),
    (r"\|Xw\|^2", "w^TX^TX^Tw", "extra transpose", "X^T", "w^TX^TXw"),
    (r"\|\lambda w\|^2", r"\lambda w^Tw", "missing square", r"\lambda", r"\lambda^2 w^Tw"),
    ("w^Tw", r"\|w\|", "missing square", r"\|w\|", r"\|w\|^2"),
    (LOSS, r"2X^T(y - Xw) + 2\lambda w", "sign", "2X^T(y - Xw)", r"-2X^T(y - Xw) + 2\lambda w"),
    (LOSS, r"2X^T(Xw - y) + \lambda w", "missing factor", r"\lambda w",
        r"2X^T(Xw - y) + 2\lambda w"),
    (LOSS, "2X^T(Xw - y) + 2w", "missing factor", "2w", r"2X^T(Xw - y) + 2\lambda w"),
    (r"\nabla_w \frac12 \|w\|^2", "2w", "extra factor", "2", "w"),
    (r"\operatorname{tr}(XX^T + \lambda I)", r"\operatorname{tr}(X^TX) + \lambda",
        "missing factor", r"\lambda", r"\operatorname{tr}(X^TX) + n \lambda"),
    (r"\|y - Xw\|^2", "y^Ty - 2y^TXw + w^TXX^Tw", "transpose on the wrong factor", "XX^T",
        "y^Ty - 2y^TXw + w^TX^TXw"),
    (r"\nabla_w (y^TXw + w^Tw)", "y^TX + 2w", "transposed product", "y^TX", "X^Ty + 2w"),
    (r"X^TXw + \lambda w", r"w(X^TX + \lambda I)", "swapped factors", r"w(X^TX + \lambda I)",
        r"(X^TX + \lambda I) w"),
    (r"X^T(XX^T + \lambda I)^{-1}y", "X^Ty" + RIDGE, "wrong side", RIDGE, RIDGE + "X^Ty"),
    (r"\lambda \|w\|^2", r"\|\lambda w\|^2", "missing root", r"\lambda", r"\|\sqrt{\lambda} w\|^2"),
    (r"n\lambda w^Tw", r"\|n\lambda w\|^2", "missing root", r"n\lambda",
        r"\|\sqrt{n\lambda} w\|^2"),
    (r"X^T(XX^T + \lambda I)^{-1}y", "(X^TX)^{-1}X^Ty", "missing term", "X^TX", RIDGE + "X^Ty"),
    (r"X^TXw + \lambda w - X^Ty", "X^T(Xw - y)", "missing term", "X^T(Xw - y)",
        r"X^T(Xw - y) + \lambda w"),
    ("w^T(w - X^Ty)", "w^Tw - y^TXw + y^Ty", "extra term", "y^Ty", "w^Tw - y^TXw"),
    ("X^T(y - Xw)", "X^Ty - Xw", "one term only", "- Xw", "X^Ty - X^TXw"),
    (r"\operatorname{tr}(X^TX + I)", r"\|X\|_F^2 + n", "wrong letter", "n", r"\|X\|_F^2 + p"),
    (r"\nabla_w (3w^Tw)", "5w", "arithmetic", "5", "6w"),
]  # fmt: skip
ABOUT_NUMBERS = [
    (r"3 \cdot 5 + 1", "8", "arithmetic", "8", "16"),
    (matrix(r"1 & 2 \\ 3 & 4") + "^2", matrix(r"7 & 10 \\ 15 & 21"), "arithmetic", "21",
        matrix(r"7 & 10 \\ 15 & 22")),
    (matrix(r"3 & 1 \\ 1 & 2") + "^{-1}", r"\frac{1}{7}" + matrix(r"2 & -1 \\ -1 & 3"),
        "arithmetic", "7", r"\frac{1}{5}" + matrix(r"2 & -1 \\ -1 & 3")),
    (r"\frac{1}{23}" + matrix(r"13 \\ 6"), matrix(r"0.61 \\ 0.26"), "arithmetic", "0.61",
        matrix(r"0.57 \\ 0.26")),
]  # fmt: skip


@pytest.mark.parametrize(
    ("left", "wrong", "slip", "place", "right"), ABOUT_THE_DESIGN + ABOUT_NUMBERS
)
def test_a_slip_is_named_marked_and_corrected(left, wrong, slip, place, right):
    step = wrong_step(f"{left} = {wrong}", DESIGN)
    assert [each.name for each in step.diagnosis.slips] == [slip]
    assert marked(step) == place
    assert step.suggestion.replace(" ", "") == f"{left} = {right}".replace(" ", "")
    assert sr.check(rf"\[ {step.suggestion} \]", DESIGN).exit_status == 0


@pytest.mark.parametrize(
    ("latex", "slip"),
    [
        (RIDGE + r" = (X^TX)^{-1} + \frac{1}{\lambda} I", "inverse of a sum"),
        (RIDGE + "X^TXw = w", "penalty taken as 0"),
        (r"\|y - Xw\|^2 = \|y\|^2 + \|Xw\|^2", "cross terms"),
        (
            r"\operatorname{tr}(AB) = \operatorname{tr}(A) \operatorname{tr}(B)",
            "trace of a product",
        ),
        ("AB = BA", "swapped factors"),
    ],
)
def test_a_copy_of_the_left_side_is_no_correction(latex, slip):
    step = wrong_step(latex, DESIGN + SQUARE)
    assert [each.name for each in step.diagnosis.slips] == [slip]
    assert step.suggestion is None


@pytest.mark.parametrize(
    ("latex", "given", "fact"),
    [
        ("u^TAv = v^TAu", SQUARE, "A were symmetric"),
        ("(A + B)^2 = A^2 + 2AB + B^2", SQUARE, "A and B commuted"),
        (r"\|Au\|^2 = \|u\|^2", SQUARE, "A were orthogonal"),
        ("(X^TX)^{-1}X^T = X^{-1}", DESIGN, "X were square"),
        ("UU^Ty = y", [r"U \in \mathbb{R}^{n \times p}", "U has orthonormal columns"],
            "U were square"),
        (RIDGE + "X^TX = I", DESIGN, "λ = 0"),
    ],
)  # fmt: skip
def test_the_fact_that_would_save_a_step_is_named(latex, given, fact):
    assert fact in wrong_step(latex, given).reason


def test_a_lost_factor_is_not_excused_by_a_zero_penalty():
    assert wrong_step(LOSS + r" = 2X^T(Xw - y) + \lambda w", DESIGN).diagnosis.proviso is None


def test_an_equation_is_corrected_against_those_before_it():
    text = rf"""Setting the gradient to zero,
        \[ {LOSS} = 0 \]
        \[ X^TXw + w = X^Ty \]"""
    step = sr.check(text, DESIGN).steps[-1]
    assert (step.verdict, step.line) == ("wrong", 3)
    assert step.suggestion == r"X^TXw + \lambda w = X^Ty"


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        (r"$(\bm{A}\bm{B})^\intercal = \bm{B}\bm{A}^\intercal$",
            r"(\bm{A}\bm{B})^\intercal = \bm{B}^\intercal\bm{A}^\intercal"),
        ("$(AB)' = BA'$", "(AB)' = B'A'"),
        ("(AB)ᵀ = BAᵀ", "(AB)ᵀ = BᵀAᵀ"),
        (r"\newcommand{\m}[1]{\mathbf{#1}} $(\m A\m B)^T = \m B\m A^T$",
            r"(\mathbf{A}\mathbf{B})^T = \mathbf{B}^T\mathbf{A}^T"),
    ],
)  # fmt: skip
def test_a_correction_is_in_the_authors_notation(text, suggestion):
    assert sr.check(text, SQUARE).steps[0].suggestion == suggestion


def test_an_inequality_is_only_turned_round():
    step = wrong_step(r"\|u\|^2 \geq \|u\|^2 + \|v\|^2", SQUARE)
    assert step.suggestion == r"\|u\|^2 \leq \|u\|^2 + \|v\|^2"
    assert marked(step) == r"\geq"


def whole_numbers(term):
    if isinstance(term, Matrix):
        return [[whole_numbers(cell) for cell in row] for row in term.rows]
    if isinstance(term, Negate):
        return -whole_numbers(term.term)
    assert isinstance(term, Number)
    assert abs(term.value) < 100
    return Fraction(int(term.text))


def test_a_counterexample_can_be_verified_by_hand():
    example = wrong_step("AB = BA", SQUARE).diagnosis.counterexample
    values = {symbol.name: whole_numbers(value) for symbol, value in example.values.items()}

    def times(left, right):
        columns = list(zip(*right, strict=True))
        return [
            [sum(map(Fraction.__mul__, row, column, strict=True)) for column in columns]
            for row in left
        ]

    sides = [times(values["A"], values["B"]), times(values["B"], values["A"])]
    assert list(map(whole_numbers, example.sides)) == sides
    assert sides[0] != sides[1]


def test_a_clash_names_both_shapes():
    step = wrong_step("X^Ty + y = w", DESIGN)
    assert "n×1" in step.reason
    assert "p×1" in step.reason
    assert step.diagnosis.counterexample is None


def test_nothing_is_diagnosed_until_it_is_asked_for(monkeypatch):
    calls, real = [], diagnose.diagnose
    monkeypatch.setattr(steps, "diagnose", lambda *given: calls.append(1) or real(*given))
    report = sr.check("$(AB)^T = A^T B^T$", SQUARE)
    (step,) = report.steps
    assert (report.exit_status, step.verdict, step.line, calls) == (1, "wrong", 1, [])
    assert step.suggestion
    assert step.reason
    assert calls == [1]


def test_no_fact_is_offered_that_the_counterexample_already_meets():
    limit = r"$$\lim_{\lambda \to 0^+} (A + B + \lambda I)^{-1} (A + B) = I$$"
    (step,) = sr.check(limit, [SQUARE[0], "A positive definite", r"\lambda > 0"]).steps
    assert step.verdict == "wrong"
    assert "commuted" not in step.reason
