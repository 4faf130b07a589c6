"""No wording lets a false line pass as a premise, and true premises still stand."""

import pytest

import symridge as sr

OBJECTIVE = r"$$J(w) = \|y - Xw\|^2 + \lambda\|w\|^2$$"
HAT = r"Let $H = X(X^TX + \lambda I)^{-1}X^T$."
SQUARE = r"Let $A$ and $B$ be $n \times n$"
BINOMIAL = "Then $$(A + B)^2 = A^2 + 2AB + B^2$$"
RIGHT, SLIP = (rf"(X^TX {sign} \lambda I)^{{-1}}X^Ty" for sign in "+-")


def last(*lines):
    return str(sr.check("\n".join(lines)).steps[-1].verdict)


@pytest.mark.parametrize(
    "words",
    [
        "By assumption,",
        "We start with",
        "Given that",
        "Let this be written as",
        "In the ridge regression case",
    ],
)
@pytest.mark.parametrize(
    "false",
    [
        r"$$(X^TX + \lambda I)^{-1} = (X^TX)^{-1} + \lambda^{-1}I$$",
        r"$$\|y - Xw\|^2 = y^Ty - w^TX^Ty + w^TX^TXw$$",
    ],
)
def test_a_false_identity_is_not_given_by_words_that_may_cite(words, false):
    assert last(OBJECTIVE, words, false) in ("unchecked", "wrong")


def test_by_assumption_must_follow_from_what_was_assumed():
    assumed = "Assume that $X$ has orthonormal columns. By assumption,"
    assert last(assumed, "$X^TX = I$.") == "proved"
    assert last(assumed, "$XX^T = I$.") == "unchecked"
    assert last(assumed, r"$$(X^TX + \lambda I)^{-1} = (1 + \lambda)I$$") == "unchecked"
    assert last(OBJECTIVE, "By assumption, $X^TX = I$.") == "given"


def test_an_assumption_that_nothing_meets_is_unchecked():
    assert last(OBJECTIVE, r"Assume that $$X^TX + \lambda I = X^TX$$") == "unchecked"


@pytest.mark.parametrize("words", [". Suppose that", " such that", " with"])
def test_an_outright_supposition_is_given(words):
    report = sr.check(f"{SQUARE}{words} $AB = BA$. {BINOMIAL}")
    assert [str(step.verdict) for step in report.steps] == ["given", "proved"]


@pytest.mark.parametrize(
    "remark",
    ["$H$ is idempotent.", "The matrix $H$ is a projection.", "Note that $I - H$ is idempotent."],
)
def test_a_false_remark_on_a_defined_matrix_proves_nothing(remark):
    step = "$$(I - H)(I - H)y = y - Hy$$"
    assert last(HAT, remark, step) == "unchecked"
    assert last("Let $H = X(X^TX)^{-1}X^T$.", remark, step) == "proved"


def test_a_ridge_hat_matrix_is_not_idempotent_because_of_the_penalty():
    step = sr.check(f"{HAT} Then $$H^2 = H$$").steps[-1]
    assert step.reason.startswith("The penalty has been ignored: this would hold if λ = 0.")


@pytest.mark.parametrize(
    "sentence",
    [
        r"We get $(X^TX + \lambda I)w = X^Ty$, or $w = {}$.",
        "The gradient vanishes only if $w = {}$.",
        r"Therefore $$\tilde w = {}$$",
        r"Therefore $$\hat\beta = {}$$",
        r"So the ridge estimator is $$\hat\beta = {}$$",
    ],
)
def test_the_solution_is_a_claim_however_it_is_led_in(sentence):
    assert last(OBJECTIVE, sentence.format(RIGHT)) in ("proved", "tested")
    assert last(OBJECTIVE, sentence.format(SLIP)) == "wrong"


def test_the_solution_may_have_any_penalty_as_its_label():
    problem = r"$$f(x) = \|Ax - b\|^2 + \mu^2\|x\|^2$$"
    assert last(problem, r"$$x_\mu = (A^TA + \mu^2 I)^{-1}A^Tb$$") in ("proved", "tested")
    assert last(problem, r"$$x_\mu = (A^TA + \mu I)^{-1}A^Tb$$") == "wrong"


@pytest.mark.parametrize(
    "sentence",
    [
        f"Let $w = {SLIP}$ be the minimiser.",
        f"The gradient is nonzero unless $w = {SLIP}$.",
        r"Therefore $$\hat w = (X^TX + \alpha I)^{-1}X^Ty$$",
    ],
)
def test_a_doubtful_formula_for_the_solution_is_unchecked(sentence):
    assert last(OBJECTIVE, sentence) == "unchecked"


def test_this_least_squares_problem_keeps_its_penalty():
    solved = r"Solving this least squares problem gives $$\hat w = (X^TX)^{-1}X^Ty$$"
    assert last(OBJECTIVE, solved) == "wrong"


@pytest.mark.parametrize(
    "step",
    [
        r"X^T(Xw - y) + \lambda w = \nabla J",
        r"\frac{1}{2} \nabla_w J = 2X^T(Xw - y) + 2\lambda w",
        r"-\nabla_w J = 2X^T(Xw - y) + 2\lambda w",
        r"2X^T(Xw - y) + 2\lambda w = X^TXw - X^Ty + \lambda w",
        r"y^Ty - y^TXw = J(w)",
    ],
)
def test_a_slip_does_not_pass_by_holding_at_the_solution(step):
    assert last(OBJECTIVE, f"$${step}$$") == "wrong"


@pytest.mark.parametrize(
    "text",
    [
        r"$$0 = 2X^T(Xw - y) + 2\lambda w = X^TXw - X^Ty + \lambda w$$",
        r"$$J(\hat w) = y^Ty - y^TX\hat w$$",
        r"If $\lambda = 0$, then $$X^T(y - Xw) = \lambda w$$",
        r"Let $\alpha = 2\lambda$. $$2X^T(Xw - y) + \alpha w = 0$$",
    ],
)
def test_a_line_about_the_solution_still_passes_there(text):
    assert last(OBJECTIVE, text) == "proved"


def test_a_result_in_declared_letters_is_no_factorisation():
    shapes = r"Let $A, Q, S \in \mathbb{R}^{p \times p}$ and $z \sim \mathcal{N}(0, S)$. We have"
    assert last(shapes, r"$$\operatorname{Var}(Qz + z) = ASA^T$$") == "wrong"


def test_a_value_that_is_only_put_in_is_not_called_the_only_solution():
    text = r"Let $a, b \in \mathbb{R}$. Suppose $(a - b)u = (a - b)v$. Then $$u = v$$"
    assert "may not be its only solution" in sr.check(text).steps[-1].warnings[0]
