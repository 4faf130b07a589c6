"""A slip does not pass because of the lines before it. «right¦slip» marks where twins differ."""

import re

import pytest

import symridge as sr

OBJECTIVE = r"$$J(w) = \|y - Xw\|^2 + \lambda\|w\|^2$$"
SOLVED = r"$$\hat w = (X^TX + \lambda I)^{-1}X^Ty$$"
GRADIENT = r"«2¦»X^T(Xw - y) + «2¦»\lambda w"


def verdicts(text):
    return [str(step.verdict) for step in sr.check(text).steps]


def assert_twins(*lines, slip="wrong"):
    right, slipped = (re.sub("«(.*?)¦(.*?)»", side, "\n".join(lines)) for side in (r"\1", r"\2"))
    assert set(verdicts(right)) <= {"given", "proved", "tested"}
    assert slip in verdicts(slipped)


@pytest.mark.parametrize(
    "chain",
    [
        rf"0 = \nabla_w J = {GRADIENT}",
        rf"{GRADIENT} = \nabla_w J = 0",
        rf"\nabla\|y - Xw\|^2 + \lambda\nabla\|w\|^2 = {GRADIENT} = 0",
    ],
)
def test_a_gradient_is_worked_out_wherever_the_zero_stands(chain):
    assert_twins(OBJECTIVE, f"$${chain}$$")


def test_a_scalar_rewriting_does_not_pass_as_zero_equals_zero():
    assert_twins("$$f(w) = (3 - 2w)^2 + w^2$$", "$$-4(3 - 2w) + 2w = «10w - 12¦5w - 6»$$")


@pytest.mark.parametrize(
    "line",
    [
        r"$$J(w) «\ge¦\le» J(\hat w)$$",
        r"For any $w$, $$J(w) «\ge \lambda\|w\|^2¦\le \|y\|^2»$$",
        r"$$\nabla J(w) = «2¦»(X^TX + \lambda I)(w - \hat w)$$",
    ],
)
def test_a_line_about_any_point_is_not_read_at_the_solution(line):
    assert_twins(OBJECTIVE, SOLVED, line)


@pytest.mark.parametrize(
    "line",
    [
        r"$$\|y - Xw\| \le \|y\|« + \|Xw\|¦»$$",
        r"$$\|y - Xw\|^2 + \lambda\|w\|^2 = y^Ty «- 2w^TX^Ty +¦-» w^T(X^TX + \lambda I)w$$",
        r"«At the minimum,¦» $$\lambda\|w\|^2 \le \|y\|^2$$",
    ],
)
def test_a_bound_or_an_expansion_does_not_put_the_unknown_at_the_minimiser(line):
    assert_twins(OBJECTIVE, line, slip="unchecked")


@pytest.mark.parametrize(
    "words",
    [
        "Least squares with an L2 penalty gives",
        "Least squares with regularization gives",
        "The least squares problem with weight decay has the solution",
        "The least squares term is quadratic, so",
    ],
)
def test_least_squares_with_a_penalty_keeps_it(words):
    assert_twins(OBJECTIVE, words, r"$$\hat w = (X^TX« + \lambda I¦»)^{-1}X^Ty$$")


def test_least_squares_with_no_penalty_drops_it():
    line = r"Least squares with no penalty gives $$\hat w = (X^TX)^{-1}X^Ty$$"
    assert verdicts(f"{OBJECTIVE} {line}")[-1] == "proved"


@pytest.mark.parametrize(
    "update",
    [
        r"w \leftarrow w «-¦+» \eta\nabla J(w)",
        r"w \leftarrow (1 - «\eta¦»\lambda)w - \eta X^T(Xw - y)",
        r"w := w - \frac{\alpha}{n}(X^T(Xw - y) «+¦-» \lambda w)",
        r"w_{t+1} = w_t - 2\eta(X^T(Xw_t - y) «+¦-» \lambda w_t)",
        r"w_{t+1} = w_t «-¦+» \eta\nabla_w J",
    ],
)
@pytest.mark.parametrize(
    ("words", "slip"), [("Gradient descent:", "wrong"), ("The update is", "unchecked")]
)
def test_an_update_is_held_to_the_objective(update, words, slip):
    assert_twins(OBJECTIVE, words, f"$${update}$$", slip=slip)


@pytest.mark.parametrize(
    "text",
    [
        r"Gradient descent with weight decay: $$w \leftarrow (1 - \lambda)w - \eta X^T(Xw - y)$$",
        r"Gradient descent: $$w_j \leftarrow w_j - \eta \frac{\partial J}{\partial w_j}$$",
    ],
)
def test_another_kind_of_update_is_unchecked(text):
    assert verdicts(f"{OBJECTIVE} {text}")[-1] == "unchecked"


@pytest.mark.parametrize("words", ["The fitted values are", f"{SOLVED} So"])
def test_fitted_values_are_a_claim(words):
    assert_twins(OBJECTIVE, words, r"$$\hat y = X(X^TX «+¦-» \lambda I)^{-1}X^Ty$$")


@pytest.mark.parametrize(
    "line",
    [
        r"The bias is $$b = «-¦»\lambda(X^TX + \lambda I)^{-1}w$$",
        r"$$\mathrm{MSE}(\hat w) = E\|\hat w - w\|^2"
        r" = \mathrm{tr}\,\mathrm{Var}(\hat w) «+¦-» \|E[\hat w] - w\|^2$$",
    ],
)
def test_a_moment_is_that_of_the_estimate_in_hand(line):
    assert_twins(r"Assume $y = Xw + \epsilon$. Let", SOLVED, line)


def test_a_new_constant_collects_what_is_free_of_the_unknown():
    expanded = r"$$J(w) = w^T(X^TX + \lambda I)w - {}y^TXw + C$$"
    assert_twins(OBJECTIVE, expanded.format("«2¦»"))
    assert_twins(OBJECTIVE, expanded.format(2), "where $C = «¦2»y^Ty$.")
    assert verdicts(f"{OBJECTIVE} {expanded.format(2)} So $$C = 2y^Ty$$")[1] == "unchecked"


def test_the_gradients_of_the_parts_balance_once_their_sum_is_zero():
    balance = r"$$\nabla\|y - Xw\|^2 = «-¦»2\lambda w$$"
    assert_twins(OBJECTIVE, r"$$\nabla J = 0$$", balance)
    assert verdicts(OBJECTIVE + r" $$\nabla\|y - Xw\|^2 = -2\lambda w$$")[-1] == "wrong"


def test_a_differential_is_not_refuted_as_a_product():
    differential = r"$$dJ = 2(X^T(Xw - y) + \lambda w)^T dw$$"
    assert verdicts(f"{OBJECTIVE} {differential}")[-1] == "unchecked"
