"""`derive taylor --loss`."""

import math
from fractions import Fraction

import pytest
import sympy

import symridge as sr
from symridge.errors import LimitError
from symridge.notation.unicode import to_unicode
from symridge.ridge.loss.reading import read_loss
from symridge.ridge.loss.study import study
from symridge.ridge.loss.worker import study_in_time

LOGISTIC = r"2\log(1 + e^{-w}) + \ln(1 + e^{w})"


def studied(text, lam=1):
    return study(text, Fraction(lam), 15)


def test_a_logistic_loss_is_worked_exactly_and_set_beside_the_truth(compile_latex):
    derivation = sr.derive("taylor", loss=LOGISTIC, lam="1/2", digits=8)
    text = " ".join(str(derivation).split())
    assert all(part in text for part in ("θ̂ = log 2", "H = 2/3", "(4 log 2)/7", "0.39608410"))
    w = float(text.split("0.39608410")[1].split()[0])
    assert 1 / (1 + math.exp(-w)) - 2 / (1 + math.exp(w)) + w / 2 == pytest.approx(0, abs=1e-7)
    assert compile_latex(derivation.latex()).exists()


def test_the_model_is_exact_for_a_quadratic():
    found = studied(r"(\theta_1 - 1)^2 + (\theta_1 + \theta_2 - 3)^2", "1/2")
    assert to_unicode(found.approximation.exact) == "[32/29; 44/29]"
    assert float(found.regularised.close[1][0]) == pytest.approx(44 / 29, rel=1e-15)


def test_a_minimiser_with_no_closed_form_has_its_digits():
    found = studied(r"e^{w} + \frac{1}{2} w^2")
    w = float(found.minimiser.close[0][0])
    assert found.minimiser.exact is None
    assert math.exp(w) + w == pytest.approx(0, abs=1e-15)


@pytest.mark.parametrize(
    ("loss", "point", "is_flat", "is_lowest"),
    [
        ("(w - 1)^4", "[1]", True, True),
        ("(y - x^2)^2 + x^6", "[0; 0]", True, True),
        ("x^3 - 3x", "[1]", False, False),
        (r"w - \ln w", "[1]", False, True),
    ],
)
def test_the_kind_of_minimum_is_reported(loss, point, is_flat, is_lowest):
    found = studied(loss)
    assert (to_unicode(found.minimiser.exact), found.is_flat, found.is_lowest) == (
        point,
        is_flat,
        is_lowest,
    )


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (r"\ln(1 + e^{-w})", "No minimiser was found: "),
        ("(x - 1)^2 - (y - 2)^2", r"at \(1.0, 2.0\), but that is a saddle"),
        ("x^3", "saddle"),
        ("x^2 y^2 - x^3 y", "saddle"),
        ("(y - x^2)(y - 2x^2)", "saddle"),
        ("-w^2", "a maximum"),
        ("|w|", "must be smooth"),
        (r"\theta^T \theta", "in coordinates"),
        ("(w - 1)^2 + )", "cannot be read"),
        ("(w1 - 1)^2 + (w2 - 2)^2", "may be a subscript"),
        (r"\cosh(w) + w^10", "Write it in LaTeX"),
        ("tan(w - 1) + w^2", "tan is not known"),
        ("w = 2", "one expression"),
        ("3", "no parameter"),
        (r"(w - 1)^2 + \lambda w^2", "Leave the penalty out"),
    ],
)
def test_a_loss_that_cannot_be_expanded_is_refused(loss, message):
    with pytest.raises(sr.SymridgeError, match=message):
        studied(loss)


def test_a_regularised_minimiser_that_is_only_local_is_called_so():
    assert "only local" in str(sr.derive("taylor", loss="x^3 - 3x", lam=1))
    assert studied(LOGISTIC).is_regularised_lowest


def test_the_worker_is_stopped_in_time():
    with pytest.raises(LimitError, match="seconds"):
        study_in_time(LOGISTIC, Fraction(1), 15, seconds=0.01)


@pytest.mark.parametrize(
    ("topic", "options", "message"),
    [
        ("taylor", {"loss": "w^2"}, "go together"),
        ("svd", {"loss": "w^2", "lam": 1}, "the topic taylor"),
        ("taylor", {"loss": "w^2", "lam": 0}, "λ > 0"),
        ("taylor", {"loss": "w^2", "lam": 1, "digits": 51}, "at most 50 digits"),
    ],
)
def test_the_options_must_fit_together(topic, options, message):
    with pytest.raises(sr.SymridgeError, match=message):
        sr.derive(topic, **options)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ln(1 + e^(-w)) + log(1 + exp(2*w))", "log(1 + exp(-w)) + log(1 + exp(2*w))"),
        ("sqrt(1 + w**2) + w^10", "sqrt(1 + w**2) + w**10"),
        ("(θ₁ - 1)² + theta_2^2", "(theta_1 - 1)**2 + theta_2**2"),
        ("cosh(w)", "exp(w)/2 + exp(-w)/2"),
        (r"\log_2(1 + w^2)", "log(1 + w**2)/log(2)"),
        (r"1/2 w^2 + 1.5e-3 w + \sin^2 w", "w**2/2 + 3*w/2000 + sin(w)**2"),
    ],
)
def test_a_loss_may_be_typed_on_a_keyboard(typed, meant):
    loss, parameters = read_loss(typed)
    assert sympy.simplify(loss - sympy.sympify(meant, {s.name: s for s in parameters})) == 0
