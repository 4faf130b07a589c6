"""Right lines in hurried notes are not called wrong, and slips in them are still found."""

import pytest

import symridge as sr

LOSS = "J(w) = ||y - Xw||^2 + lam ||w||^2"
GRADIENT = "2X'(Xw - y) + 2 lam w"
NEEDS_SYMMETRY = "$$(X^TW)^T = WX$$"


def verdicts(*lines):
    return " ".join(str(step.verdict) for step in sr.check("\n".join(lines)).steps)


@pytest.mark.parametrize(
    "words",
    [
        "# The weights\n$W$ is diagonal.",
        "The weights\n---\nW is diagonal.",
        "**The weights**\n$W$ is diagonal.",
        "Weighted ridge\nW is diagonal.",
        "X is the data\nW is diagonal",
        "The disturbances have covariance $W$.",
        "We weight by $W$, symmetric and positive definite.",
        "We weight by a matrix $W$, which is symmetric.",
        "We weight by $W$ (symmetric).",
    ],
)
def test_a_fact_is_read_under_a_title_and_beside_an_object(words):
    assert verdicts(words, "", NEEDS_SYMMETRY) == "proved"


@pytest.mark.parametrize(
    "words",
    [
        "The square of\n$W$ is symmetric.",
        "Take the product of $A$ and $W$, which is symmetric.",
        "Take $A$ times $W$, which is symmetric.",
        "We weight by $W$, which is not symmetric.",
        "We weight by $W$, symmetric or not.",
    ],
)
def test_a_fact_about_something_else_is_not_taken(words):
    assert verdicts(words, "", NEEDS_SYMMETRY) == "wrong"


@pytest.mark.parametrize("lead", ["we want to min", "min_w", "minimize"])
def test_a_loss_may_be_defined_under_min(lead):
    assert verdicts(f"{lead} {LOSS}", f"dJ/dw = {GRADIENT}") == "given proved"
    assert verdicts(f"{lead} {LOSS}", "dJ/dw = 2X'(Xw - y) + lam w") == "given wrong"


def test_a_loss_may_be_defined_after_argmin():
    problem = r"$$\hat w = \arg\min_w J(w) = \|y - Xw\|^2 + \lambda\|w\|^2$$"
    assert verdicts(problem, r"$$\hat w = (X^TX + \lambda I)^{-1}X^Ty$$") == "given given proved"


def test_the_value_of_a_minimum_is_still_a_claim():
    assert verdicts(LOSS, "min_w J(w) = y'y") == "given wrong"


@pytest.mark.parametrize("words", ["set = 0", "put = 0", "set grad = 0"])
def test_set_before_a_sign_is_a_word(words):
    found = verdicts(LOSS, f"dJ/dw = {GRADIENT}", words, "X'Xw + lam w = X'y")
    assert found == "given proved given proved"


@pytest.mark.parametrize("name", ["grad", "gradient", "∇"])
def test_a_bare_gradient_is_that_of_the_loss(name):
    assert verdicts(LOSS, f"{name} = {GRADIENT} = 0") == "given proved given"
    assert verdicts(LOSS, f"{name} = 2X'(Xw - y) + lam w") == "given wrong"
    assert verdicts(f"{name} = {GRADIENT}") == "unchecked"


def test_rows_that_open_with_an_array_stay_apart():
    matrix = r"\left[\begin{{array}}{{cc}} {} \end{{array}}\right]".format
    upper, lower, inverse = map(matrix, (r"1 & 2 \\ 0 & 1", r"1 & 0 \\ 2 & 1", r"1 & -2 \\ 0 & 1"))
    rows = rf"{upper}^T &=& {lower} \\ {upper}^{{-1}} &=& {inverse}"
    assert verdicts(r"\begin{eqnarray*}", rows, r"\end{eqnarray*}") == "proved proved"


@pytest.mark.parametrize(
    "spaces", ["R^(m x d), y in R^m", "R^{m x d},\ny in R^m", "ℝ^{m×d}, y in ℝ^m"]
)
@pytest.mark.parametrize("end", [". Then", "."])
def test_a_space_may_follow_the_word_in(spaces, end):
    report = sr.check(f"Let X in {spaces}, k > 0{end}\n\n(X'X + kI)^-1 X'y = X'(XX' + kI)^-1 y")
    assert {str(step.verdict) for step in report.steps} == {"given", "proved"}
    assert "y ∈ ℝᵐ" in report.text()


def test_a_size_in_words_ends_at_its_comma():
    report = sr.check("Let X be m x d, y in R^m, k > 0. Then\n\n(kX'y)' = k y'X")
    assert {str(step.verdict) for step in report.steps} == {"given", "proved"}
    assert "X ∈ ℝᵐˣᵈ" in report.text()


def test_a_list_of_letters_shares_its_space():
    report = sr.check("Let a, b, c in R^m. Then\n\nb'b a = a b'b")
    assert "b, a ∈ ℝᵐ" in report.text()


def last_verdict(text):
    return str(sr.check(text).steps[-1].verdict)


@pytest.mark.parametrize("ones", ["11^T", "11'", r"1 1^\top", r"\mathbf{1}\mathbf{1}^T"])
def test_a_plain_one_may_be_the_vector_of_ones(ones):
    centring = rf"Let $C = I_n - \frac1n {ones}$."
    assert last_verdict(f"{centring} $$C^T C = C$$") == "proved"
    assert last_verdict(f"{centring} $$C^T C = I$$") == "wrong"


@pytest.mark.parametrize(
    "matrix", ["[1 0; 1 1; 1 2]", "[[1, 0], [1, 1], [1, 2]]", "[[1 0] [1 1] [1 2]]"]
)
def test_a_matrix_may_be_typed_as_a_program_prints_it(matrix):
    assert last_verdict(f"X = {matrix}\n\nX'X = [3 3; 3 5]") == "proved"
    assert last_verdict(f"X = {matrix}\n\nX'X = [3 3; 3 4]") == "wrong"


def test_a_matrix_may_be_defined_by_its_inverse():
    posterior = (
        r"Let $\alpha > 0$ and $\beta > 0$. "
        r"Put $S^{-1} = \alpha I + \beta \Phi^T \Phi$ and $m = \beta S \Phi^T t$."
    )
    solved = r"$$m = (\Phi^T \Phi + \frac{%s}{%s} I)^{-1} \Phi^T t$$"
    assert last_verdict(posterior + solved % (r"\alpha", r"\beta")) == "proved"
    assert last_verdict(posterior + solved % (r"\beta", r"\alpha")) == "wrong"


def test_a_vector_may_have_semicolons():
    assert last_verdict("$x = (1; 2)$, $x + x = 2x$") == "proved"
